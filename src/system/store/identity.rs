//! Whether two commands are one program, however their paths are spelled.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::reader::record::Header;

/// A digest of the command with its paths resolved. They are made relative to the `out` folder, so that the digest
/// tells nothing of the folders above, and still holds when the programs and their sessions are moved together.
pub(super) fn digest(command: &[impl AsRef<OsStr>], cwd: Option<&Path>, out: &Path) -> String {
    let out = real(out);
    let home = real(cwd.unwrap_or(Path::new("")));
    let mut parts = Vec::new();
    let mut add = |part: &OsStr| parts.extend([part.as_bytes(), b"\0"].concat());
    // A program may read its settings from the folder it runs in, but that counts only where it was chosen.
    add(cwd.filter(|_| home != real(Path::new(""))).map(|_| relative(&home, &out)).unwrap_or_default().as_os_str());
    for (index, word) in command.iter().map(Path::new).enumerate() {
        // A bare first word is looked for on the PATH before anywhere else.
        let is_bare = index == 0 && !word.as_os_str().as_bytes().contains(&b'/');
        let is_installed = is_bare && std::env::var_os("PATH").is_some_and(|path| is_on(&path, word));
        let places = [home.join(word), word.to_owned()].into_iter();
        let file =
            places.filter(|_| !is_installed && word != Path::new("")).find_map(|path| fs::canonicalize(path).ok());
        match file {
            Some(file) => {
                add(relative(&file, &out).as_os_str());
                // One file may play several games, and choose by the name of the link that it was started by.
                add(word.file_name().filter(|_| file.is_file()).unwrap_or_default());
            }
            None => [OsStr::new(""), word.as_os_str()].into_iter().for_each(&mut add),
        }
    }
    crate::digest::of(parts).chars().take(32).collect()
}

/// Whether `old`, found in `out`, was recorded from the program of `new`.
pub(super) fn is_same_program(old: &Header, new: &Header, out: &Path) -> bool {
    // A stand-in is the same wherever nehmen is installed.
    if old.stand_in && new.stand_in {
        return old.command == new.command;
    }
    if old.identity.is_some() && old.identity == new.identity {
        return true;
    }
    // The old words may have been typed in another folder, where they meant another file.
    // They are read as if typed here only if the recording has no identity, or the program's file is the same.
    let read_here = |header: &Header| digest(&header.command, header.cwd.as_deref().map(Path::new), out);
    (old.identity.is_none() || (old.sha256.is_some() && old.sha256 == new.sha256)) && read_here(old) == read_here(new)
}

fn is_on(search_path: &OsStr, name: &Path) -> bool {
    std::env::split_paths(search_path).any(|folder| folder.join(name).is_file())
}

/// An empty path is the current folder.
pub(super) fn real(folder: &Path) -> PathBuf {
    fs::canonicalize(folder.join(".")).unwrap_or_else(|_| folder.to_owned())
}

fn relative(path: &Path, base: &Path) -> PathBuf {
    let shared = path.iter().zip(base).take_while(|(a, b)| a == b).count();
    let up = base.iter().skip(shared).map(|_| OsStr::new(".."));
    [OsStr::new(".")].into_iter().chain(up).chain(path.iter().skip(shared)).collect()
}
