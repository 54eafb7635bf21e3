//! The rule for replacing: nehmen replaces only files that it wrote and that nobody has changed since.
//!
//! A file that the user names with a flag may also be replaced if it is empty or of the kind that the flag writes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::{Map, Value};

use super::atomic::{check_writable, is_stream, write_whole};
use super::names::numbered;
use crate::digest;
use crate::error::{Error, Result};
use crate::parse::view::decode_file;

/// No more of a file is read to tell its kind.
const LONGEST_SAMPLE: u64 = 16 << 20;

/// A page ends with the digest of all that comes before, so it needs no other file to show that it is unchanged.
const SEAL: (&str, &str) = ("<!-- nehmen sha256 ", " -->\n");

/// What a flag writes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Profile,
    Junit,
    Page,
    Svg,
    Gradescope,
    Table,
}

/// A file that was in the way, and its new name.
#[derive(Debug)]
pub(crate) struct Renamed(pub PathBuf, pub PathBuf);

impl std::fmt::Display for Renamed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self(from, to) = self;
        write!(f, "{} was edited or is not this release's, so it is kept as {}.", from.display(), to.display())
    }
}

impl Kind {
    /// Finds out before any long work that `path` cannot be written, or must not be.
    pub fn check(self, path: &Path) -> Result<()> {
        check_writable(path)?;
        if is_stream(path) || !path.exists() {
            return Ok(());
        }
        let mut sample = Vec::new();
        let read = File::open(path).and_then(|file| file.take(LONGEST_SAMPLE).read_to_end(&mut sample));
        read.map_err(|cause| Error::file("read", path, cause))?;
        if sample.is_empty() || (!sample.starts_with(b"\x7fELF") && self.fits(&decode_file(&sample))) {
            return Ok(());
        }
        let kind =
            ["a profile", "JUnit XML", "a web page", "an SVG picture", "Gradescope's results", "a table from solve"];
        Err(Error::Invalid(format!(
            "{} exists and is not {}, so it is not replaced; give another name",
            path.display(),
            kind[self as usize]
        )))
    }

    pub fn write(self, path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.check(path).and_then(|()| write_whole(path, fill))
    }

    fn fits(self, text: &str) -> bool {
        let has_key = |keys: &[&str]| {
            serde_json::from_str::<Map<String, Value>>(text)
                .is_ok_and(|all| keys.iter().any(|&key| all.contains_key(key)))
        };
        let begins = |start: &str| {
            Regex::new(&format!(r"(?is)\A(?:\s|<\?xml.*?>|<!--.*?-->|<!doctype.*?>)*{start}"))
                .is_ok_and(|start| start.is_match(text))
        };
        match self {
            Self::Profile => has_key(&["nehmen_profile"]),
            Self::Gradescope => has_key(&["tests", "score"]),
            Self::Junit => begins(r"<testsuites?\b"),
            Self::Page => begins(r"<html\b"),
            Self::Svg => begins(r"<svg\b"),
            Self::Table => begins("(?:sticks|heaps),last,wins,"),
        }
    }
}

/// Whether `path` is a plain file with this digest.
pub(crate) fn is_as_written(path: &Path, written: &str) -> bool {
    is_plain(path) && digest::of_file(path).is_ok_and(|found| found == written)
}

/// Writes `contents`. What is there is replaced if it has the digest `written`, and otherwise gets another name.
pub(crate) fn put(path: &Path, contents: &[u8], written: Option<&str>) -> Result<Option<Renamed>> {
    let is_ours = written.into_iter().chain([&*digest::of(contents)]).any(|known| is_as_written(path, known));
    let renamed = (!is_ours && path.symlink_metadata().is_ok()).then(|| rename_aside(path)).transpose()?;
    write_whole(path, |out| out.write_all(contents)).map(|()| renamed)
}

/// As [`put`], for a page that stands alone.
pub(crate) fn put_page(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Option<Renamed>> {
    let mut page = Vec::new();
    fill(&mut page).map_err(|cause| Error::file("write", path, cause))?;
    page.push(b'\n');
    let page = sealed(&page);
    if is_stream(path) {
        return write_whole(path, |out| out.write_all(&page)).map(|()| None);
    }
    let old = is_plain(path).then(|| fs::read(path).ok()).flatten();
    let is_sealed =
        |old: &&Vec<u8>| old.is_empty() || **old == sealed(&old[..old.len().saturating_sub(sealed(&[]).len())]);
    put(path, &page, old.as_ref().filter(is_sealed).map(digest::of).as_deref())
}

fn sealed(body: &[u8]) -> Vec<u8> {
    [body, SEAL.0.as_bytes(), digest::of(body).as_bytes(), SEAL.1.as_bytes()].concat()
}

fn is_plain(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
}

/// `report.html` becomes `report-2.html`, or the next that is free.
fn rename_aside(path: &Path) -> Result<Renamed> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let mut names = numbered(&stem).map(|stem| path.with_file_name(stem + &extension));
    let free = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    fs::rename(path, &free).map_err(|cause| Error::file("rename", path, cause))?;
    Ok(Renamed(path.to_owned(), free))
}
