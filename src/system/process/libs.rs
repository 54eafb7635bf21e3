//! `--libs`: running a program with libraries that were unpacked into a folder instead of installed.
//!
//! Where it can, it names them on the loader's command line, so that no other process sees them.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use elf::file::Class;

use super::OWN_FILE;
use super::diagnose::Binary;
use super::launch::is_executable;

/// Each is searched, and so are its subfolders named like `i386-linux-gnu`.
const USUAL: [&str; 8] = ["", "lib", "lib32", "lib64", "usr/lib", "usr/lib32", "usr/lib64", "usr/local/lib"];

/// How to make a program find the libraries.
#[derive(Debug, Default)]
pub(super) struct Loading {
    /// A loader and its options, to go before the program.
    pub words: Vec<OsString>,
    /// For `LD_LIBRARY_PATH`.
    pub search_path: Option<OsString>,
}

pub(super) struct Libs {
    pub root: PathBuf,
    /// Each folder with libraries, and what they are built for.
    folders: Vec<(PathBuf, Vec<Target>)>,
}

impl Libs {
    pub fn open(given: &Path) -> Result<Self, String> {
        let problem = |what| format!("--libs {} {what}", given.display());
        let root = given.canonicalize().ok().filter(|root| root.is_dir()).ok_or_else(|| problem("is not a folder"))?;
        if root.as_os_str().as_bytes().iter().any(|byte| b":;".contains(byte)) {
            return Err(problem("has a colon or a semicolon in its path, which a loader cannot take"));
        }
        let with_subfolders = |usual| {
            let folder: PathBuf = root.join(usual).components().collect();
            entries(&folder, "-linux").into_iter().chain([folder])
        };
        let describe = |folder: PathBuf| {
            let libraries = entries(&folder, ".so").into_iter().filter_map(|file| target_of(&within(&root, file)?));
            let targets: Vec<_> = libraries.collect();
            (!targets.is_empty()).then_some((folder, targets))
        };
        let folders: Vec<_> = USUAL.into_iter().flat_map(with_subfolders).filter_map(describe).collect();
        if folders.is_empty() {
            return Err(problem("holds no shared library; unpack each package there with `dpkg -x FILE.deb DIR`"));
        }
        Ok(Self { root, folders })
    }

    pub fn loading(&self, program: &Path, is_interpreter: bool) -> Result<Loading, String> {
        let native = target_of(Path::new(OWN_FILE));
        // The system's own programs pass over a library that is built for another processor.
        let is_harmless = |targets: &[Target]| targets.iter().all(|&target| Some(target) != native);
        let inherited = || Loading { words: Vec::new(), search_path: self.search_path(is_harmless) };
        let Some(target) = target_of(program).filter(|&target| !is_interpreter || Some(target) != native) else {
            return Ok(inherited());
        };
        let wanted = Binary::read(program).and_then(|binary| binary.loader).map(PathBuf::from);
        let (Some(wanted), Some(path)) = (wanted, self.search_path(|targets| targets.contains(&target))) else {
            return Ok(Loading::default());
        };
        let unpacked = |(folder, _): &(PathBuf, _)| within(&self.root, folder.join(wanted.file_name()?));
        // The loader of libc5 takes no command line.
        let is_usable = |loader: &PathBuf| !wanted.ends_with("ld-linux.so.1") && target_of(loader) == Some(target);
        match self.folders.iter().filter_map(unpacked).chain([wanted.clone()]).find(is_usable) {
            Some(loader) if !is_executable(&loader) => {
                Err(format!("The loader {} has no execute bit. Run chmod +x on it.", loader.display()))
            }
            Some(loader) => {
                Ok(Loading { words: vec![loader.into(), "--library-path".into(), path], search_path: None })
            }
            // A wrapper may bring a loader of its own.
            None => Ok(inherited()),
        }
    }

    /// The chosen folders, ahead of those that the user has set.
    fn search_path(&self, choose: impl Fn(&[Target]) -> bool) -> Option<OsString> {
        let chosen = self.folders.iter().filter(|(_, targets)| choose(targets));
        let mut folders: Vec<OsString> = chosen.map(|(folder, _)| folder.into()).collect();
        folders.first()?;
        folders.extend(std::env::var_os("LD_LIBRARY_PATH").filter(|path| !path.is_empty()));
        Some(folders.join(":".as_ref()))
    }
}

fn entries(folder: &Path, part_of_name: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = all.filter(|entry| entry.file_name().to_string_lossy().contains(part_of_name));
    let mut paths: Vec<_> = named.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The file that `path` leads to. A package's absolute link means a place in the package.
fn within(root: &Path, path: PathBuf) -> Option<PathBuf> {
    let moved = fs::read_link(&path).ok().and_then(|target| Some(root.join(target.strip_prefix("/").ok()?)));
    moved.into_iter().chain([path]).find(|path| path.is_file())
}

/// The word size and the processor.
type Target = (Class, u16);

fn target_of(path: &Path) -> Option<Target> {
    Binary::read(path).map(|binary| (binary.class, binary.machine))
}
