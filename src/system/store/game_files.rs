//! `NAME.files/`: what the game that is saved as `NAME` made or changed in its private folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::replace::{is_as_written, put};
use crate::digest;
use crate::error::{Error, Result};
use crate::system::process::GameFiles;

/// Each file's digest, by its path. The recording keeps these, so that a later game replaces only untouched files.
pub(super) fn digests(files: &GameFiles) -> BTreeMap<String, String> {
    let entry = |(name, kept): (PathBuf, PathBuf)| Some((name.to_str()?.to_owned(), digest::of_file(&kept).ok()?));
    files.list().into_iter().filter_map(entry).collect()
}

pub(super) fn save(files: &GameFiles, folder: &Path) -> Result<()> {
    for (name, kept) in files.list() {
        let contents = fs::read(&kept).map_err(|cause| Error::file("read", &name, cause))?;
        put(&folder.join(name), &contents, None)?.into_iter().for_each(|renamed| tracing::warn!("{renamed}"));
    }
    Ok(())
}

/// Removes those of an earlier game's files that are as it left them.
pub(super) fn remove(digests: &BTreeMap<String, String>, folder: &Path) {
    // A recording may come from anybody.
    let stays_inside = |name: &Path| name.components().all(|part| matches!(part, Component::Normal(_)));
    for (name, written) in digests.iter().map(|(name, written)| (Path::new(name), written)) {
        if stays_inside(name) && is_as_written(&folder.join(name), written) {
            let _then_it_gets_a_number = fs::remove_file(folder.join(name));
            name.ancestors().skip(1).for_each(|inner| _ = fs::remove_dir(folder.join(inner)));
        }
    }
}
