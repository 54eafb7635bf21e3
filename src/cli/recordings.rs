//! The recordings that the user's paths stand for, and reading them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Result};
use crate::parse::dialect::{Dialect, Source};
use crate::reader::record::{Cast, CastError, Header, MAX_CAST_BYTES};
use crate::system::store::read_text;

/// Why a file is no usable recording.
pub(super) struct Unread {
    pub why: String,
    /// Otherwise the trouble is ours, and says nothing of the recording.
    pub is_damaged: bool,
}

/// Recordings mostly share one dialect, and compiling it costs more than replaying them.
#[derive(Default)]
pub(super) struct Dialects(Vec<Arc<Dialect>>);

impl Dialects {
    pub fn of(&mut self, header: &Header) -> Result<Arc<Dialect>, String> {
        (header.source().map_err(Error::from))
            .and_then(|source| self.compiled(&source))
            .map_err(|error| format!("line 1: the header's dialect is damaged: {error}"))
    }

    pub fn compiled(&mut self, source: &Source) -> Result<Arc<Dialect>> {
        const KEPT: usize = 8;
        if let Some(known) = self.0.iter().find(|dialect| dialect.source() == source) {
            return Ok(Arc::clone(known));
        }
        let dialect = Arc::new(Dialect::compile(source.clone())?);
        self.0.truncate(KEPT);
        self.0.insert(0, Arc::clone(&dialect));
        Ok(dialect)
    }
}

pub(super) fn read_cast(file: &Path) -> Result<Cast, Unread> {
    let text = read_text(file, MAX_CAST_BYTES).map_err(|error| Unread { why: error.to_string(), is_damaged: false })?;
    Cast::parse(&text).map_err(|error| {
        let is_damaged = matches!(error, CastError::Damaged(..));
        let why = if is_damaged && is_transcript(file) && !text.trim_start().starts_with('{') {
            let cast = file.with_extension("cast");
            format!("A transcript is verified through the recording beside it, and {} is missing.", cast.display())
        } else {
            error.to_string()
        };
        Unread { why, is_damaged }
    })
}

/// Those right in `folder`, and none if that cannot be listed.
pub(super) fn recordings_in(folder: &Path) -> Vec<PathBuf> {
    let files = WalkDir::new(folder).max_depth(1).sort_by_file_name().into_iter().flatten();
    files.map(DirEntry::into_path).filter(|file| has_extension(file, "cast") && file.is_file()).collect()
}

pub(super) fn find_recordings(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let found_before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|error| {
                let place = error.path().unwrap_or(path).to_owned();
                Error::file(
                    "read",
                    &place,
                    error.into_io_error().unwrap_or_else(|| std::io::Error::other("a loop of links")),
                )
            })?;
            let is_cast = has_extension(entry.path(), "cast");
            if (is_cast && entry.path().is_file()) || (entry.depth() == 0 && !entry.path().is_dir()) {
                files.push(entry.into_path());
            }
        }
        if files.len() == found_before {
            return Err(Error::Invalid(format!("{} holds no recording (*.cast)", path.display())));
        }
    }
    // `sessions/*` names each game twice.
    let named: HashSet<_> = files.iter().cloned().collect();
    let recording = |file: PathBuf| match cast_beside(&file) {
        Some(cast) => Some(cast).filter(|cast| !named.contains(cast)),
        None => Some(file),
    };
    Ok(files.into_iter().filter_map(recording).collect())
}

fn is_transcript(file: &Path) -> bool {
    has_extension(file, "txt")
}

pub(super) fn cast_beside(file: &Path) -> Option<PathBuf> {
    let casts = ["cast", "CAST"].map(|extension| file.with_extension(extension));
    casts.into_iter().find(|cast| is_transcript(file) && cast.is_file())
}

fn has_extension(file: &Path, wanted: &str) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
