//! Files that appear whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::draft::Draft;
use crate::error::{Error, Result};
use crate::system::process::SignalsHeld;

/// Fills a draft beside `path`, then moves it into place.
pub(crate) fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || {
        // A rename would replace a device or a pipe, such as /dev/stdout, with a plain file.
        if is_stream(path) {
            return fill(&mut fs::OpenOptions::new().append(true).open(path)?);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let draft = Draft::beside(&target, fill)?;
        let held = SignalsHeld::new();
        draft.named(&held)?.persist(target).map_err(|failure| failure.error)
    };
    write().map_err(|cause| Error::file("write", path, cause))
}

/// Finds out before any long work that `path` cannot be written.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let checked = if path.is_dir() {
        Err(io::ErrorKind::IsADirectory.into())
    } else if is_stream(path) {
        Ok(())
    } else {
        Draft::beside(path, |_| Ok(())).map(drop)
    };
    checked.map_err(|cause| Error::file("write", path, cause))
}

pub(super) fn is_stream(path: &Path) -> bool {
    let Ok(found) = fs::metadata(path) else { return false };
    // /dev/stdout leads to a plain file when output is redirected to one.
    let is_ours = |own: &str| fs::metadata(own).is_ok_and(|own| (own.dev(), own.ino()) == (found.dev(), found.ino()));
    !found.is_dir() && (!found.is_file() || is_ours("/proc/self/fd/1") || is_ours("/proc/self/fd/2"))
}
