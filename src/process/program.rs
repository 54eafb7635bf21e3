//! A command, found and checked once so that it can be started many times.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::diagnose;
use super::ffi::{self, Exec};
use super::libs::{Libs, Loading};
use super::sandbox::{self, Reach};

/// Programs whose first argument is the game. Version numbers after the name do not matter.
const INTERPRETERS: [&str; 20] = [
    "python", "pypy", "node", "nodejs", "deno", "ruby", "perl", "php", "lua", "luajit", "tclsh", "sh", "bash", "dash",
    "zsh", "java", "mono", "dotnet", "awk", "gawk",
];

const MOST_SIBLINGS: usize = 10_000;

/// What the user asked to have run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launch {
    pub command: Vec<OsString>,
    pub wrapper: Vec<OsString>,
    pub cwd: Option<PathBuf>,
    pub libs: Option<PathBuf>,
    /// Only for the command: the sandbox starts this process's own file as its shim.
    pub sandbox: bool,
    /// `cwd` holds all of the program, so the sandbox runs the command as it is, in a copy of that folder.
    pub is_self_contained: bool,
}

#[derive(Debug)]
pub(crate) struct Program {
    exec: Exec,
    is_confined: bool,
    /// The file that the kernel is asked to run, before any copying: the wrapper, if there is one.
    executable: PathBuf,
    /// The game's own file, and the folder that it runs in.
    game: (PathBuf, PathBuf),
    sha256: Option<String>,
    _private_copy: Option<TempDir>,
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
    fn find(&self, word: &OsStr) -> Option<PathBuf> {
        let local = || [self.in_folder(word.as_ref()), PathBuf::from(word)].into_iter().find(|path| path.exists());
        on_path(word).or_else(|| std::path::absolute(local()?).ok())
    }

    /// The wrapper, then the loader, then `runnable` with the command's arguments.
    fn exec(&self, wrapper: Option<&Path>, loading: Loading, runnable: &OsStr) -> Result<Exec, String> {
        let path = wrapper.map(Path::as_os_str).or(loading.words.first().map(AsRef::as_ref));
        // Interpreters find their libraries from the name that they were started by.
        let keeps_name = path.is_none() && self.cwd.is_none() && !self.sandbox;
        let name = self.command.first().filter(|_| keeps_name).map_or(runnable, AsRef::as_ref);
        let leading = self.wrapper.iter().chain(&loading.words).map(AsRef::as_ref).chain([name]);
        let arguments = leading.chain(self.command.iter().skip(1).map(AsRef::as_ref));
        Ok(Exec {
            path: c_string(path.unwrap_or(runnable))?,
            arguments: arguments.map(c_string).collect::<Result<_, _>>()?,
            environment: environment(loading.search_path),
            folder: self.cwd.as_ref().map(|folder| c_string(folder.as_os_str())).transpose()?,
            withheld: ffi::inheritable(),
        })
    }
}

impl Program {
    /// The error says why it cannot start, and what would cure that.
    pub fn prepare(launch: &Launch) -> Result<Self, String> {
        let word = launch.command.first().ok_or("No command was given.")?;
        let file = launch.find(word).ok_or_else(|| diagnose::missing(Path::new(word)))?;
        diagnose::check_file(&file, Path::new(word))?;
        let private_copy = (!is_executable(&file)).then(|| copy_privately(&file)).transpose().map_err(|error| {
            format!(
                "{} has no execute bit, and no private copy could be made: {error}. Run chmod +x on it.",
                word.display()
            )
        })?;
        let runnable = private_copy.as_ref().map_or(file.as_path(), |(_, copy)| copy).as_os_str();
        let game = (launch.script().unwrap_or(file.clone()), launch.cwd.clone().unwrap_or_default());
        let sha256 = sha256(&game.0).ok();
        let libs = launch.libs.as_deref().map(Libs::open).transpose()?;
        let loading = libs.as_ref().map(|libs| libs.loading(&file, is_interpreter(&file))).transpose()?;
        let find = |word: &OsString| launch.find(word).ok_or_else(|| diagnose::missing_wrapper(Path::new(word)));
        let wrapper = launch.wrapper.first().map(find).transpose()?;
        let exec = if launch.sandbox {
            let (mut reach, moved) = Reach::of(launch, &file);
            wrapper.iter().for_each(|wrapper| reach.add_tool(wrapper));
            reach.readable.extend(libs.map(|libs| libs.root));
            reach.readable.extend(private_copy.iter().map(|(folder, _)| folder.path().to_owned()));
            sandbox::confine(moved.exec(wrapper.as_deref(), loading.unwrap_or_default(), runnable)?, reach)?
        } else {
            launch.exec(wrapper.as_deref(), loading.unwrap_or_default(), runnable)?
        };
        let (executable, _private_copy) = (wrapper.unwrap_or(file), private_copy.map(|(folder, _)| folder));
        Ok(Self { exec, is_confined: launch.sandbox, executable, game, sha256, _private_copy })
    }

    /// A command that works on the files in `folder` and reads no input, such as a compiler. In the sandbox it gets a
    /// copy of them in its private folder, and may read the installations of `tools`.
    pub fn for_build(command: &[OsString], folder: &Path, tools: &[PathBuf], sandbox: bool) -> Result<Self, String> {
        const SHELL: &str = "/bin/sh";
        // The locale keeps messages in the words that the languages' patterns expect.
        const RUN: &str = r#"export TERM=dumb LC_ALL=C.UTF-8; exec "$@" </dev/null"#;
        let script = if sandbox { format!(r#"cp -Rp "$0"/. . || exit; {RUN}"#) } else { RUN.to_owned() };
        let words = [SHELL.into(), "-c".into(), script.into(), folder.into()].into_iter().chain(command.to_vec());
        let launch = Launch { command: words.collect(), cwd: Some(folder.to_owned()), ..Launch::default() };
        let mut exec = launch.exec(None, Loading::default(), SHELL.as_ref())?;
        if sandbox {
            let mut reach = Reach { readable: vec![folder.to_owned()], ..Reach::default() };
            tools.iter().for_each(|tool| reach.add_tool(tool));
            exec = sandbox::confine(exec, reach)?;
        }
        let (executable, game) = (PathBuf::from(SHELL), (PathBuf::from(SHELL), folder.to_owned()));
        Ok(Self { exec, is_confined: sandbox, executable, game, sha256: None, _private_copy: None })
    }

    pub(super) fn is_confined(&self) -> bool {
        self.is_confined
    }

    /// Of the game's own file; `None` if that may be run but not read.
    pub fn sha256(&self) -> Option<&str> {
        self.sha256.as_deref()
    }

    /// What to do about a loader's or a wrapper's complaint, which `message` quotes.
    pub fn cure_for(&self, message: &str) -> Option<String> {
        let (file, folder) = &self.game;
        diagnose::cure_for_complaint(message, file, folder)
    }

    pub(super) fn exec(&self) -> &Exec {
        &self.exec
    }

    pub(super) fn executable(&self) -> &Path {
        &self.executable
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

/// The user's file keeps its mode.
fn copy_privately(file: &Path) -> io::Result<(TempDir, PathBuf)> {
    let folder = tempfile::Builder::new().prefix("nehmen-").permissions(Permissions::from_mode(0o700)).tempdir()?;
    let copy = std::path::absolute(folder.path().join(file.file_name().unwrap_or(OsStr::new("program"))))?;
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

/// Ours, but describing the terminal that the program really gets.
fn environment(library_path: Option<OsString>) -> Vec<CString> {
    let mut all: BTreeMap<_, _> =
        std::env::vars_os().filter(|(name, _)| name != "LINES" && name != "COLUMNS").collect();
    all.insert("TERM".into(), "xterm".into());
    all.extend(library_path.map(|path| ("LD_LIBRARY_PATH".into(), path)));
    all.iter()
        .filter_map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()).ok())
        .collect()
}

pub(super) fn c_string(word: &OsStr) -> Result<CString, String> {
    CString::new(word.as_bytes()).map_err(|_| "The command holds a NUL byte.".to_owned())
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 64 << 10]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            length => hasher.update(&buffer[..length]),
        }
    }
}
