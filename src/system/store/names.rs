//! Names that tell programs apart, and that are safe as file names.

use std::collections::HashSet;
use std::path::{Component, Path};

use super::identity::real;
use crate::error::{Error, Result};
use crate::system::process::Launch;
use crate::text;

/// Leaves room in a 255-byte file name for a number, a verdict and an extension.
const LONGEST_STEM: usize = 200;

/// A file name that says so little that its folder's is added.
const NAMELESS: &str = "a.out";

/// The name of a program that is played alone, which is the same for every spelling of its path.
pub(crate) fn name_of(launch: &Launch) -> String {
    let path = launch.game_path();
    let folder = path.parent().filter(|_| path.ends_with(NAMELESS)).map(|folder| {
        Some(real(&launch.cwd.clone().unwrap_or_default().join(folder))).filter(|folder| *folder != real(Path::new("")))
    });
    distinct_names(&[&folder.map_or(path.to_owned(), |folder| folder.unwrap_or_default().join(NAMELESS))]).concat()
}

/// Several programs are told apart by their paths as typed, as a link may be all that names a student.
pub(crate) fn names_of(launches: &[Launch]) -> Vec<String> {
    match launches {
        [alone] => vec![name_of(alone)],
        _ => distinct_names(&launches.iter().map(Launch::game_path).collect::<Vec<_>>()),
    }
}

/// For each path, the shortest tail that no other shares.
fn distinct_names(paths: &[&Path]) -> Vec<String> {
    let parts_of = |path: &&Path| -> Vec<String> {
        let named = path.components().filter(|part| matches!(part, Component::Normal(_)));
        named.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect()
    };
    let all: Vec<_> = paths.iter().map(parts_of).collect();
    let mut stems = HashSet::new();
    let name = |parts: &Vec<String>| {
        let tail = |length: usize| &parts[parts.len().saturating_sub(length)..];
        let is_shared = |length| all.iter().any(|other| other != parts && other.ends_with(tail(length)));
        let shortest = if parts.last().is_some_and(|name| name == NAMELESS) { 2 } else { 1 };
        let length = (shortest..parts.len()).find(|&length| !is_shared(length)).unwrap_or(parts.len());
        let base = if parts.is_empty() { "program".to_owned() } else { tail(length).join("/") };
        // Paths may be equal, or differ only in what a file name cannot hold.
        numbered(&base).find(|name| stems.insert(file_stem(name))).unwrap_or_default()
    };
    all.iter().map(name).collect()
}

/// `base`, `base-2`, `base-3` and so on.
pub(crate) fn numbered(base: &str) -> impl Iterator<Item = String> + '_ {
    std::iter::once(base.to_owned()).chain((2..).map(move |number| format!("{base}-{number}")))
}

/// Whether `numbered` gives `name` for `base`.
pub(super) fn is_numbered(name: &str, base: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok_and(|number| number >= 2 && number.to_string() == text);
    name.strip_prefix(base).is_some_and(|rest| rest.is_empty() || rest.strip_prefix('-').is_some_and(is_number))
}

pub(super) fn file_stem(name: &str) -> String {
    let safe: String = name.chars().map(|c| if c == '/' || c.is_control() { '-' } else { c }).collect();
    // The end of a path says more than its start.
    text::tail(&safe, LONGEST_STEM).to_owned()
}

/// Refuses a `--name` that would not be used as it is given.
pub(crate) fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || file_stem(name) != name {
        return Err(Error::Invalid(format!(
            "--name takes a plain file name of up to {LONGEST_STEM} bytes; choose the folder with --out"
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_just_enough_of_the_path() {
        let paths =
            ["class/ann/bin/game", "class/bo/bin/game", "./nim.py", "x/cy/a.out", "nim.py", "cy-a.out"].map(Path::new);
        assert_eq!(
            distinct_names(&paths),
            ["ann/bin/game", "bo/bin/game", "nim.py", "cy/a.out", "nim.py-2", "cy-a.out-2"]
        );
    }
}
