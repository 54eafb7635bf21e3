//! A command, found and checked once so that it can be started many times.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use super::child::PtyChild;
use super::diagnose;
use super::ffi::{self, Exec};
use super::interface::{BoxFuture, Program, Started, Unstartable};
use super::launch::{Launch, is_executable, is_interpreter, on_path};
use super::libs::{Libs, Loading};
use super::pty::Terminals;
use super::sandbox::{Confinement, Reach, Sleeps, is_passed_on};
use super::scratch::Scratch;
use super::turn_limit::TurnLimit;
use super::workdir::{Layout, Room, Workdirs};
use crate::digest;
use crate::error::Result;

const MOST_SIBLINGS: usize = 10_000;

/// Watching writes and sleeps slows a fast game down, so it stops after this many unless one has failed or slept.
const WATCHED_STARTS: u32 = 8;

#[derive(Debug)]
pub(crate) struct PtyProgram {
    pub(super) exec: Exec,
    pub(super) confinement: Confinement,
    pub(super) place: Place,
    pub(super) terminals: Terminals,
    /// The file that the kernel is asked to run, before any copying: the wrapper, if there is one.
    pub(super) executable: PathBuf,
    /// The game's own file, and the folder that its paths start from.
    game: (PathBuf, PathBuf),
    sha256: Option<String>,
    watched_starts_left: AtomicU32,
    skips_sleeps: AtomicBool,
    has_slept: Arc<AtomicBool>,
    _runnable_copy: Option<Scratch>,
}

/// Where it runs.
#[derive(Debug)]
pub(super) enum Place {
    /// With no path, in our own working folder.
    Real(Option<PathBuf>),
    Private(Arc<Workdirs>),
}

/// If `launch` cannot work, each start of the program says why.
pub(crate) fn prepare(launch: &Launch) -> Arc<dyn Program> {
    match PtyProgram::prepare(launch) {
        Ok(program) => Arc::new(program),
        Err(cause) => Arc::new(Unstartable(cause)),
    }
}

impl PtyProgram {
    /// The error says why it cannot start, and what would cure that.
    fn prepare(launch: &Launch) -> Result<Self, String> {
        let word = launch.command.first().ok_or("No command was given.")?;
        let file = launch.find(word).ok_or_else(|| diagnose::missing(Path::new(word)))?;
        diagnose::check_file(&file, Path::new(word))?;
        let libs = launch.libs.as_deref().map(Libs::open).transpose()?;
        let loading = libs.as_ref().map(|libs| libs.loading(&file, is_interpreter(&file))).transpose()?;
        let find = |word: &OsString| launch.find(word).ok_or_else(|| diagnose::missing_wrapper(Path::new(word)));
        let wrapper = launch.wrapper.first().map(find).transpose()?;

        let (mut reach, mut moved) =
            if launch.sandbox { Reach::of(launch, &file) } else { (Reach::default(), launch.clone()) };
        let is_private = launch.sandbox || launch.is_self_contained || (launch.cwd.is_none() && !launch.is_stand_in);
        let origin =
            if launch.sandbox { reach.home.take() } else { launch.in_folder(".".as_ref()).canonicalize().ok() };
        let (script, is_installed) = (launch.script(), on_path(word).is_some());
        let own = script.as_deref().or(Some(&*file).filter(|file| !is_installed && !is_interpreter(file)));
        let in_copy = own.zip(origin.as_deref()).filter(|_| is_private).and_then(|(own, origin)| within(origin, own));
        let mut runnable = file.clone();
        if is_private {
            // The path as it was typed could lead back to the original, or nowhere.
            let path =
                in_copy.as_ref().map(|path| Path::new(".").join(path)).or_else(|| std::path::absolute(own?).ok());
            let at = launch.command.iter().position(|word| word == launch.game_path()).filter(|_| script.is_some());
            match (at, path) {
                (Some(at), Some(path)) => moved.command[at] = path.into(),
                (None, Some(path)) => runnable = path,
                (_, None) => {}
            }
        }
        let runnable_copy = (runnable.is_absolute() && !is_executable(&file)).then(|| copy_to_run(&file)).transpose();
        let runnable_copy = runnable_copy.map_err(|error| {
            format!(
                "{} has no execute bit, and no private copy could be made: {error}. Run chmod +x on it.",
                word.display()
            )
        })?;
        let (_runnable_copy, copy) = runnable_copy.unzip();

        let layout = |origin: &Path| {
            let room = if launch.is_self_contained { Room::SUBMISSION } else { Room::CURRENT_FOLDER };
            let layout = Layout::of(origin, in_copy.as_deref(), room);
            if launch.sandbox || launch.is_self_contained { layout } else { layout.with_parents(origin) }
        };
        let layout = origin.as_deref().filter(|_| is_private).map(layout).unwrap_or_default();
        let confinement = if launch.sandbox {
            wrapper.iter().for_each(|wrapper| reach.add_tool(wrapper));
            reach.readable.extend(libs.map(|libs| libs.root));
            reach.readable.extend(_runnable_copy.iter().map(|folder| folder.path().to_owned()));
            Confinement::sandbox(reach)
        } else if is_private {
            Confinement::write_guard(origin.iter().flat_map(|origin| layout.linked_in(origin)))
        } else {
            Confinement::None
        };
        let place = match is_private {
            true => Place::Private(Workdirs::new(layout)),
            false => Place::Real(launch.cwd.as_deref().map(real_folder)),
        };
        let exec = exec(&moved, wrapper.as_deref(), loading.unwrap_or_default(), &copy.unwrap_or(runnable), &place)?;
        let game = (script.unwrap_or(file.clone()), launch.cwd.clone().unwrap_or_default());
        // A filter would keep a wrapper such as sudo from gaining its rights.
        let skips_sleeps = !launch.real_time && !launch.is_stand_in && (is_private || wrapper.is_none());
        Ok(Self {
            exec,
            confinement,
            place,
            terminals: Terminals::default(),
            executable: wrapper.unwrap_or(file),
            sha256: digest::of_file(&game.0).ok(),
            game,
            watched_starts_left: WATCHED_STARTS.into(),
            skips_sleeps: skips_sleeps.into(),
            has_slept: Arc::default(),
            _runnable_copy,
        })
    }

    /// A command that works on the files in `folder` and reads no input, such as a compiler. In the sandbox it may read
    /// the installations of `tools` too.
    pub fn for_build(command: &[OsString], folder: &Path, tools: &[PathBuf], sandbox: bool) -> Result<Self, String> {
        const SHELL: &str = "/bin/sh";
        // Go ignores a module that lies right in the temporary folder.
        const RUN: &str = r#"mkdir .tmp; export TERM=dumb TMPDIR="$PWD/.tmp"; exec "$@" </dev/null"#;
        let command = [SHELL, "-c", RUN, SHELL].map(OsString::from).into_iter().chain(command.to_vec()).collect();
        let launch = Launch { command, sandbox, is_self_contained: true, ..Launch::default() };
        let (mut reach, place) = (Reach::default(), Place::Real(Some(folder.to_owned())));
        tools.iter().filter(|_| sandbox).for_each(|tool| reach.add_tool(tool));
        Ok(Self {
            exec: exec(&launch, None, Loading::default(), SHELL.as_ref(), &place)?,
            confinement: if sandbox { Confinement::sandbox(reach) } else { Confinement::None },
            place,
            terminals: Terminals::default(),
            executable: SHELL.into(),
            game: (SHELL.into(), folder.to_owned()),
            sha256: None,
            watched_starts_left: 0.into(),
            skips_sleeps: false.into(),
            has_slept: Arc::default(),
            _runnable_copy: None,
        })
    }

    /// Counts a start, and tells whether its writes and sleeps are to be watched.
    pub(super) fn watches_next_start(&self) -> bool {
        self.watched_starts_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_ok()
            || self.has_slept.load(Ordering::Relaxed)
    }

    pub(super) fn sleeps_of_next_start(&self, real_time: bool) -> Arc<Sleeps> {
        let skips = !real_time && self.skips_sleeps.load(Ordering::Relaxed);
        Sleeps::new(skips.then(|| Arc::clone(&self.has_slept)))
    }
}

impl Program for PtyProgram {
    fn start(&self, turn_limit: TurnLimit) -> BoxFuture<'_, Result<Started>> {
        Box::pin(PtyChild::start(self, turn_limit))
    }

    fn sha256(&self) -> Option<&str> {
        self.sha256.as_deref()
    }

    fn cure_for(&self, message: &str) -> Option<String> {
        let (file, folder) = &self.game;
        diagnose::cure_for_complaint(message, file, folder)
    }

    fn keep_sleeps(&self) -> bool {
        self.skips_sleeps.store(false, Ordering::Relaxed);
        self.has_slept.swap(false, Ordering::Relaxed)
    }

    fn keep_watching(&self) {
        self.watched_starts_left.store(u32::MAX, Ordering::Relaxed);
    }
}

/// The path of `file` from `folder`, if it lies under that. The file itself may be a link to anywhere.
fn within(folder: &Path, file: &Path) -> Option<PathBuf> {
    Some(real_folder(file.parent()?).strip_prefix(folder).ok()?.join(file.file_name()?))
}

fn real_folder(folder: &Path) -> PathBuf {
    folder.join(".").canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// The wrapper, then the loader, then `runnable` with the command's arguments.
fn exec(
    launch: &Launch,
    wrapper: Option<&Path>,
    loading: Loading,
    runnable: &Path,
    place: &Place,
) -> Result<Exec, String> {
    let c_string = |word: &OsStr| CString::new(word.as_bytes()).map_err(|_| "The command holds a NUL byte.".to_owned());
    let path = wrapper.map(Path::as_os_str).or(loading.words.first().map(AsRef::as_ref));
    let leading = launch.wrapper.iter().chain(&loading.words).map(AsRef::as_ref).chain([runnable.as_os_str()]);
    let arguments = leading.chain(launch.command.iter().skip(1).map(AsRef::as_ref));
    Ok(Exec {
        path: c_string(path.unwrap_or(runnable.as_os_str()))?,
        arguments: arguments.map(c_string).collect::<Result<_, _>>()?,
        environment: environment(launch, loading.search_path, place),
        withheld: ffi::inheritable(),
    })
}

/// Ours, but describing the terminal that the program really gets. Each start adds what depends on its folder.
fn environment(launch: &Launch, library_path: Option<OsString>, place: &Place) -> Vec<CString> {
    let is_stale =
        |name: &OsStr| name == "LINES" || name == "COLUMNS" || (name == "PWD" && !matches!(place, Place::Real(None)));
    let is_kept = |(name, _): &(OsString, _)| !is_stale(name) && (!launch.sandbox || is_passed_on(name));
    let mut all: BTreeMap<_, _> = std::env::vars_os().filter(is_kept).collect();
    all.insert("TERM".into(), "xterm".into());
    all.extend(library_path.map(|path| ("LD_LIBRARY_PATH".into(), path)));
    // Python's cache would count as a change to the folder in every game.
    all.extend(matches!(place, Place::Private(_)).then(|| ("PYTHONDONTWRITEBYTECODE".into(), "1".into())));
    // A mark must not depend on the teacher's locale. Without UTF-8, Java cannot even find a class called Práctica.
    all.extend(launch.is_self_contained.then(|| ("LC_ALL".into(), "C.UTF-8".into())));
    all.iter()
        .filter_map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()).ok())
        .collect()
}

/// The user's file keeps its mode.
fn copy_to_run(file: &Path) -> io::Result<(Scratch, PathBuf)> {
    let folder = Scratch::new()?;
    let copy = folder.path().join(file.file_name().unwrap_or(OsStr::new("program")));
    fs::copy(file, &copy)?;
    fs::set_permissions(&copy, Permissions::from_mode(0o700))?;
    // A script looks for its modules and data beside itself.
    for sibling in
        file.parent().and_then(|home| fs::read_dir(home).ok()).into_iter().flatten().flatten().take(MOST_SIBLINGS)
    {
        let _the_copy_has_that_name =
            std::os::unix::fs::symlink(sibling.path(), folder.path().join(sibling.file_name()));
    }
    Ok((folder, copy))
}
