//! A zip file, with its names made safe to unpack.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::result::ZipResult;

use super::names::{ENVIRONMENT_MARK, is_nobodys};
use crate::parse::view::encoding_of;

/// More than any submission may have, so cutting a name here only bounds the work of refusing it.
const MOST_PARTS: usize = 64;

pub(super) struct Archive(Mutex<ZipArchive<BufReader<File>>>);

#[derive(Clone, Debug)]
pub(super) struct Member {
    index: usize,
    /// Its folders and its name. None is empty or leads upwards.
    pub parts: Vec<String>,
    pub is_folder: bool,
    /// What the archive claims.
    pub size: u64,
}

pub(super) fn is_zip(name: impl AsRef<Path>) -> bool {
    name.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// `name` without the ending of an archive that we unpack, if it has one.
pub(super) fn without_archive_ending(name: &str) -> Option<&str> {
    let stem = |ending: &str| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    };
    [".zip", ".tar.gz", ".tgz", ".tar"].into_iter().find_map(stem)
}

impl Archive {
    /// Also gives its members, without links and litter.
    pub fn open(path: &Path) -> ZipResult<(Self, Vec<Member>)> {
        let (mut zip, mut members) = (ZipArchive::new(BufReader::new(File::open(path)?))?, Vec::new());
        // One name is too short to show its encoding, but the same computer wrote them all.
        let names = (0..zip.len()).map(|index| Ok([zip.by_index_raw(index)?.name_raw(), b"\n"].concat()));
        let encoding = encoding_of(
            &names
                .collect::<ZipResult<Vec<_>>>()?
                .into_iter()
                .filter(|name| str::from_utf8(name).is_err())
                .flatten()
                .collect::<Vec<_>>(),
        );
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index)?;
            let name = str::from_utf8(file.name_raw()).map_or_else(|_| encoding.decode(file.name_raw()).0, Into::into);
            let parts = parts_of(&name);
            if !file.is_symlink() && !parts.is_empty() && !parts.iter().any(|part| is_nobodys(part)) {
                members.push(Member { index, parts, is_folder: name.ends_with(['/', '\\']), size: file.size() });
            }
        }
        let marks = members.iter().filter_map(|member| member.parts.split_last());
        let is_environment = |(name, folder): &(&String, &[String])| *name == ENVIRONMENT_MARK && !folder.is_empty();
        let environments: HashSet<_> = marks.filter(is_environment).map(|(_, folder)| folder.to_vec()).collect();
        members.retain(|Member { parts, .. }| !(1..=parts.len()).any(|depth| environments.contains(&parts[..depth])));
        Ok((Self(Mutex::new(zip)), members))
    }

    pub fn read<T>(&self, member: &Member, consume: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        let mut zip = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(consume(&mut zip.by_index(member.index)?))
    }
}

pub(super) fn parts_of(name: &str) -> Vec<String> {
    let parts = name.split(['/', '\\', '\0']).filter(|part| !matches!(*part, "" | "." | ".."));
    parts.take(MOST_PARTS).map(|part| part.nfc().collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_the_folder() {
        for name in ["../../src/a.c", "/src/a.c", r"..\src\a.c", "./src//../a.c", "src/\0/a.c"] {
            assert_eq!(parts_of(name), ["src", "a.c"], "{name}");
        }
    }
}
