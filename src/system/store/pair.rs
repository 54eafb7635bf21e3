//! A recording and its transcript, which come and go together.
//!
//! The transcript is the last to come and the first to go, so none is ever beside another game's recording.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::{game_files, read_text};
use crate::error::{Error, Result};
use crate::parse::view::decode_file;
use crate::reader::record::{Cast, Header, MAX_CAST_BYTES, Recording};
use crate::system::process::SignalsHeld;

/// No header that nehmen writes is longer.
const LONGEST_HEADER: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Saved {
    pub transcript: PathBuf,
    pub recording: PathBuf,
}

impl Saved {
    pub(super) fn at(folder: &Path, stem: &str) -> Self {
        Self { transcript: folder.join(format!("{stem}.txt")), recording: folder.join(format!("{stem}.cast")) }
    }

    /// Whether nothing has either name, not even a broken link.
    pub(super) fn is_free(&self) -> bool {
        [&self.recording, &self.transcript].iter().all(|path| path.symlink_metadata().is_err())
    }

    /// `None` unless these are files as nehmen saves them. A link, a pipe or a folder is the user's.
    pub(super) fn header(&self) -> Option<Header> {
        let is_plain = |path: &Path| path.symlink_metadata().map(|found| found.is_file());
        if !is_plain(&self.recording).ok()? || !is_plain(&self.transcript).unwrap_or(true) {
            return None;
        }
        let mut line = Vec::new();
        BufReader::new(File::open(&self.recording).ok()?.take(LONGEST_HEADER)).read_until(b'\n', &mut line).ok()?;
        Header::parse(&decode_file(&line)).ok()
    }

    /// Whether the recording is whole, and any transcript is still its own. Otherwise somebody has edited them.
    pub(super) fn is_untouched(&self) -> bool {
        let read = |path| read_text(path, MAX_CAST_BYTES).ok();
        let Some(cast) = read(&self.recording).and_then(|text| Cast::parse(&text).ok()) else { return false };
        !self.transcript.exists() || read(&self.transcript).is_some_and(|text| cast.first_difference(&text).is_none())
    }

    /// The folder for what the game wrote.
    pub fn files(&self) -> PathBuf {
        self.recording.with_extension("files")
    }

    /// Tells whether it was written: without `replaces`, another run may have taken the name meanwhile.
    pub(super) fn write(&self, game: &Recording<'_>, replaces: bool) -> Result<bool> {
        let write = || {
            // Both are whole before anything is replaced, so that a full disk costs no earlier game.
            let cast = Draft::beside(&self.recording, |out| game.write_cast(out))?;
            let text = Draft::beside(&self.transcript, |out| game.write_transcript(out))?;
            let held = SignalsHeld::new();
            let (cast, text) = (cast.named(&held)?, text.named(&held)?);
            if replaces {
                self.remove_files();
                remove_if_there(&self.transcript)?;
                cast.persist(&self.recording)?;
            } else if let Err(failure) = cast.persist_noclobber(&self.recording) {
                if failure.error.kind() == ErrorKind::AlreadyExists {
                    return Ok(false);
                }
                // Some file systems have only the plain rename.
                failure.path.persist(&self.recording)?;
            }
            text.persist(&self.transcript)?;
            Ok(true)
        };
        write().map_err(|cause| Error::file("write", &self.recording, cause))
    }

    /// An old game that cannot be removed is no reason to withhold the new result.
    pub(super) fn discard(&self) {
        if !self.is_untouched() {
            return;
        }
        self.remove_files();
        if let Err(error) = remove_if_there(&self.transcript).and_then(|()| remove_if_there(&self.recording)) {
            tracing::warn!("cannot remove {:?}: {error}", self.recording);
        }
    }

    fn remove_files(&self) {
        self.header().into_iter().for_each(|header| game_files::remove(&header.files, &self.files()));
    }
}

/// The wanted names in `folder`, shortest first so that numbers are in order.
pub(super) fn names_in(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| is_wanted(name)).collect();
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    names
}

/// The wanted stems of the recordings in `folder`.
pub(super) fn stems_in(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let names = names_in(folder, |name| name.strip_suffix(".cast").is_some_and(&is_wanted));
    names.iter().filter_map(|name| name.strip_suffix(".cast")).map(str::to_owned).collect()
}

fn remove_if_there(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
