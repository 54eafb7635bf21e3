//! Temporary folders that are removed whatever a program has done to them, and however nehmen ends.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::watchdog::MARK;

const OWNER_ONLY: u32 = 0o700;

/// A folder that only its owner can enter. Its name holds the watchdog's mark.
#[derive(Debug)]
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let (prefix, mut builder) = (prefix(&MARK.to_string()), tempfile::Builder::new());
        builder.prefix(&prefix).permissions(Permissions::from_mode(OWNER_ONLY));
        Ok(Self(builder.tempdir_in(temporary_folder())?.keep()))
    }

    /// It is absolute, and holds no link.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_tree(&self.0);
    }
}

pub(super) fn temporary_folder() -> PathBuf {
    let named = std::env::temp_dir();
    named.canonicalize().unwrap_or(named)
}

pub(super) fn remove_all_marked(mark: &str) {
    let (prefix, entries) = (prefix(mark), fs::read_dir(temporary_folder()).into_iter().flatten().flatten());
    let marked = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()));
    marked.for_each(|entry| remove_tree(&entry.path()));
}

fn prefix(mark: &str) -> String {
    format!("nehmen-{mark}-")
}

fn remove_tree(top: &Path) {
    if fs::remove_dir_all(top).is_ok() {
        return;
    }
    // A program may have taken our rights to a folder away.
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        if folder.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            let _then_it_stays = fs::set_permissions(&folder, Permissions::from_mode(OWNER_ONLY));
            folders.extend(fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path()));
        }
    }
    let _nothing_more_can_be_done = fs::remove_dir_all(top);
}
