//! What the user asked to have run, and where its files are.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use super::libs::Libs;
use super::sandbox;

/// Programs whose first argument is the game. Version numbers after the name do not matter.
const INTERPRETERS: [&str; 20] = [
    "python", "pypy", "node", "nodejs", "deno", "ruby", "perl", "php", "lua", "luajit", "tclsh", "sh", "bash", "dash",
    "zsh", "java", "mono", "dotnet", "awk", "gawk",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    pub command: Vec<OsString>,
    pub wrapper: Vec<OsString>,
    /// Without one, each game runs in a private copy of the current folder.
    pub cwd: Option<PathBuf>,
    pub libs: Option<PathBuf>,
    pub sandbox: bool,
    /// Its sleeps are kept.
    pub real_time: bool,
    /// `cwd` holds all of the program, so the command runs as it is, in a copy of that folder.
    pub is_self_contained: bool,
    /// It is nehmen itself, which touches no file and so needs no private folder.
    pub is_stand_in: bool,
}

impl Launch {
    /// Refuses what would keep any program from starting.
    pub fn check(&self) -> Result<(), String> {
        self.libs.as_deref().map(Libs::open).transpose()?;
        if self.sandbox { sandbox::check() } else { Ok(()) }
    }

    /// The whole command line, for people and for recordings.
    pub fn words(&self) -> Vec<String> {
        self.wrapper.iter().chain(&self.command).map(|word| word.to_string_lossy().into_owned()).collect()
    }

    /// The word that stands for the game: the script in `python3 game.py`, else the program.
    pub fn game_path(&self) -> &Path {
        let Some((program, arguments)) = self.command.split_first() else { return Path::new("") };
        let is_interpreter = is_interpreter(program.as_ref());
        let is_installed = !program.as_bytes().contains(&b'/');
        let mut plain = arguments.iter().map(Path::new).filter(|word| !word.as_os_str().as_bytes().starts_with(b"-"));
        let script = plain.clone().find(|word| (is_interpreter || is_installed) && self.in_folder(word).is_file());
        // A Java class or a Python module is no file.
        let is_identifier = |word: &Path| {
            word.to_str().is_some_and(|word| word.chars().all(|c| c.is_alphanumeric() || "._".contains(c)))
        };
        let module = || plain.find(|word| is_interpreter && is_identifier(word) && !self.in_folder(word).is_dir());
        script.or_else(module).unwrap_or(Path::new(program))
    }

    /// The game's file, if that is an argument of the command.
    pub(super) fn script(&self) -> Option<PathBuf> {
        let game = Some(self.game_path()).filter(|game| self.command.first().is_some_and(|word| game != word))?;
        Some(self.in_folder(game)).filter(|script| script.is_file())
    }

    pub(super) fn in_folder(&self, path: &Path) -> PathBuf {
        self.cwd.as_deref().unwrap_or(Path::new("")).join(path)
    }

    /// As a shell would find it, and failing that in the program's folder, then the current one.
    pub(super) fn find(&self, word: &OsStr) -> Option<PathBuf> {
        let local = || [self.in_folder(word.as_ref()), PathBuf::from(word)].into_iter().find(|path| path.exists());
        on_path(word).or_else(|| std::path::absolute(local()?).ok())
    }
}

pub(super) fn is_interpreter(program: &Path) -> bool {
    let name = program.file_name().and_then(OsStr::to_str).unwrap_or_default();
    INTERPRETERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

pub(crate) fn on_path(word: &OsStr) -> Option<PathBuf> {
    let search_path = std::env::var_os("PATH").filter(|_| !word.as_bytes().contains(&b'/'))?;
    let mut installed = std::env::split_paths(&search_path).map(|folder| folder.join(word));
    std::path::absolute(installed.find(|path| path.is_file() && is_executable(path))?).ok()
}

pub(super) fn is_executable(path: &Path) -> bool {
    access(path, Access::EXEC_OK).is_ok()
}
