//! The folder of an audit's findings, in which users also keep files of their own.

use std::path::{Path, PathBuf};

use super::names::{is_numbered, numbered};
use super::pair::{Saved, names_in, stems_in};
use crate::reader::record::Header;

/// The folder that holds this program's findings, or else the first that holds no other's.
pub(super) fn folder_for(out: &Path, stem: &str, is_own: impl Fn(&Header) -> bool) -> PathBuf {
    let base = format!("{stem}.findings");
    let owner = |folder: &Path| all_in(folder).next().map(|(_, header)| header);
    let is_free = |folder: &PathBuf| folder.symlink_metadata().is_err() || (folder.is_dir() && owner(folder).is_none());
    let mut present = names_in(out, |name| is_numbered(name, &base)).into_iter().map(|name| out.join(name));
    (present.find(|folder| owner(folder).is_some_and(|header| is_own(&header))))
        .or_else(|| numbered(&base).map(|name| out.join(name)).find(is_free))
        .unwrap_or_default()
}

pub(super) fn all_in(folder: &Path) -> impl Iterator<Item = (Saved, Header)> {
    stems_in(folder, |_| true).into_iter().filter_map(move |stem| {
        let saved = Saved::at(folder, &stem);
        saved.header().filter(|header| is_one(&stem, header)).map(|header| (saved, header))
    })
}

/// Whether an audit saved this recording as `stem`. A copy under another name is the user's.
pub(super) fn is_one(stem: &str, header: &Header) -> bool {
    if header.identity.is_some() {
        return header.finding.as_deref() == Some(stem);
    }
    // Older recordings do not note their name, so it has to be one that 0.1 could have given.
    const WORDS: [&str; 11] = ["", "at", "after", "signal", "exit", "zero", "repeat", "over", "max", "pile", "gap"];
    let rest = stem.strip_prefix("mistake").or_else(|| stem.strip_prefix(header.verdict.name()));
    let is_known = |word: &str| WORDS.contains(&word) || word.bytes().all(|byte| byte.is_ascii_digit());
    header.is_from_audit() && rest.is_some_and(|rest| rest.split('-').all(is_known))
}
