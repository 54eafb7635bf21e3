//! What one command may read besides the system, and its words as they must be in another working folder.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::installation;
use crate::system::process::launch::{Launch, is_interpreter, on_path};

const CLASS_PATH: [&str; 3] = ["-cp", "-classpath", "--class-path"];

#[derive(Debug, Default)]
pub(in crate::system::process) struct Reach {
    pub readable: Vec<PathBuf>,
    /// The folder whose contents the private one starts with.
    pub home: Option<PathBuf>,
}

impl Reach {
    /// `file` is where the command's first word was found. Also gives the launch with its paths made absolute.
    pub fn of(launch: &Launch, file: &Path) -> (Self, Launch) {
        let (mut reach, mut moved) = (Self::default(), launch.clone());
        let real = |word: &OsStr| launch.in_folder(word.as_ref()).canonicalize().ok().filter(|_| !word.is_empty());
        let (origin, script) = (real(".".as_ref()), launch.script().and_then(|path| std::path::absolute(path).ok()));
        let is_installed = launch.command.first().is_some_and(|word| on_path(word).is_some());
        let is_outside = launch.is_self_contained && launch.command.first().is_some_and(|word| file == word);
        if is_installed || is_outside || is_interpreter(file) {
            reach.add_tool(file);
        }
        let own = script.as_deref().or((!is_installed && !is_interpreter(file)).then_some(file));
        own.into_iter().for_each(|own| reach.add_program(own));
        if launch.is_self_contained {
            reach.home.clone_from(&origin);
            reach.readable.extend(origin);
        } else {
            let classes = reach.add_class_path(&mut moved);
            if own.is_none() && (file.ends_with("java") || launch.command.iter().any(|word| word == "-m")) {
                // A class or a module is looked for in the working folder, unless a class path is given.
                reach.home = classes.or(origin.clone());
                reach.readable.extend(reach.home.clone());
            } else if own.is_none() && !is_interpreter(file) {
                // An installed game may have its data beside it, but all of /usr/bin is too much to lay out.
                reach.readable.extend(file.parent().map(Path::to_owned));
            }
            for word in moved.command.iter_mut().skip(1) {
                // In its own folder a word is left alone: `nim` may be a module as well as a folder.
                let is_its_own =
                    |path: &PathBuf| reach.home != origin && reach.home.iter().any(|home| path.starts_with(home));
                let path = if word == launch.game_path() { script.clone() } else { real(word).filter(is_its_own) };
                path.into_iter().for_each(|path| *word = path.into());
            }
        }
        // The wrapper is the user's own, and so is a folder that it is given, as in `qemu-i386 -L DIR`.
        for word in moved.wrapper.iter_mut().skip(1) {
            if let Some(tool) = on_path(word) {
                reach.add_tool(&tool);
            } else if let Some(path) = real(word) {
                *word = path.clone().into();
                reach.readable.push(path);
            }
        }
        (reach, moved)
    }

    /// Adds an interpreter, a compiler or a wrapper.
    pub fn add_tool(&mut self, tool: &Path) {
        let tools = installation::named_in(tool).into_iter().chain([tool.to_owned()]);
        self.readable.extend(tools.flat_map(|tool| installation::of(&tool)));
    }

    fn add_program(&mut self, file: &Path) {
        self.home = file.parent().and_then(|folder| folder.canonicalize().ok());
        self.readable.extend(self.home.clone());
        self.readable.extend(file.canonicalize().ok().as_deref().and_then(Path::parent).map(Path::to_owned));
        self.readable.extend(installation::named_in(file).iter().flat_map(|tool| installation::of(tool)));
    }

    /// Gives the first folder on a Java class path.
    fn add_class_path(&mut self, launch: &mut Launch) -> Option<PathBuf> {
        launch.command.first().filter(|word| Path::new(word).ends_with("java"))?;
        let at = launch.command.iter().position(|word| CLASS_PATH.iter().any(|flag| word == flag))? + 1;
        let absolute = |entry: PathBuf| std::path::absolute(launch.in_folder(&entry)).ok();
        let entries: Vec<_> = std::env::split_paths(launch.command.get(at)?).filter_map(absolute).collect();
        let joined: OsString = std::env::join_paths(&entries).ok()?;
        *launch.command.get_mut(at)? = joined;
        let real = |entry: &PathBuf| if entry.ends_with("*") { entry.parent()? } else { entry }.canonicalize().ok();
        let places: Vec<_> = entries.iter().filter_map(real).collect();
        self.readable.extend(places.iter().cloned());
        places.into_iter().find(|place| place.is_dir())
    }
}
