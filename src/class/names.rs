//! Whose an entry of a download is, going by the names that Moodle and Canvas give.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

const LONGEST_FOLDER_NAME: usize = 40;

/// What editors and systems leave about. Hidden names count too.
const LITTER: [&str; 5] = ["__macosx", "__pycache__", "thumbs.db", "desktop.ini", "cmakefiles"];
const LITTER_ENDINGS: [&str; 5] = ["~", ".bak", ".swp", ".orig", ".dsym"];

/// Marks a Python environment: thousands of files that work only where they were made.
pub(super) const ENVIRONMENT_MARK: &str = "pyvenv.cfg";

static MOODLE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?is)^(.+?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?$").ok());
/// A name has no digits there, unlike `lab3_2024_1001_ann.c`. A file that was handed in again has a number added.
static CANVAS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?is)^(\D+?)(?:_late)?_(\d{3,})_\d{3,}_(.+?)(?:-\d+)?(\.[^.]+)?$").ok());

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Owner {
    pub student: String,
    /// The learning platform's number for them, which tells namesakes apart.
    pub id: Option<String>,
    /// What the student called the entry.
    pub file_name: String,
}

pub(super) fn owner(entry: &str, is_folder: bool) -> Owner {
    let entry: String = entry.nfc().collect();
    let captures = [&MOODLE, &CANVAS].into_iter().find_map(|pattern| pattern.as_ref()?.captures(&entry));
    let Some(captures) = captures else {
        let stem = entry.rsplit_once('.').filter(|_| !is_folder).map_or(&*entry, |(stem, _)| stem);
        return Owner { student: stem.trim_end_matches(".tar").to_owned(), id: None, file_name: entry.clone() };
    };
    let part = |index| captures.get(index).map_or("", |found| found.as_str());
    let file_name = Some([part(3), part(4)].concat()).filter(|name| !is_litter(name) && !name.is_empty());
    let file_name = file_name.unwrap_or_else(|| "submission".to_owned());
    Owner { student: part(1).trim().to_owned(), id: Some(part(2).to_owned()), file_name }
}

pub(super) fn is_litter(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_hidden = name.starts_with('.') || (name.starts_with('#') && name.ends_with('#'));
    is_hidden || LITTER.contains(&&*name) || LITTER_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A student whom the platform names is in the class, even if all that they handed in is litter.
pub(super) fn is_nobodys(name: &str) -> bool {
    is_litter(name) && (name.starts_with('.') || owner(name, false).id.is_none())
}

/// A folder's name for each student, distinct even where letter case is not.
pub(crate) fn folder_names<'a>(students: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |student: &str| {
        let words: Vec<_> = student.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let base: String = words.join("-").chars().take(LONGEST_FOLDER_NAME).collect();
        let base = if base.is_empty() { "student".to_owned() } else { base };
        let mut numbered = [base.clone()].into_iter().chain((2..).map(|number| format!("{base}-{number}")));
        numbered.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    students.map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_are_named_as_their_platform_does() {
        for (entry, is_folder, student, file_name) in [
            ("Ana Pe\u{301}rez_101_assignsubmission_file", true, "Ana Pérez", "submission"),
            ("de_la_Cruz_7_assignsubmission_file_", true, "de_la_Cruz", "submission"),
            ("Bo Li_12_assignsubmission_file_my_game.c", false, "Bo Li", "my_game.c"),
            ("doejane_4821_99310_Flags.java", false, "doejane", "Flags.java"),
            ("doejane_LATE_4821_99310_lab_2-1.py", false, "doejane", "lab_2.py"),
            ("lab3_2024_1001_ann.c", false, "lab3_2024_1001_ann", "lab3_2024_1001_ann.c"),
            ("ann.PY", false, "ann", "ann.PY"),
            ("ann.tar.gz", false, "ann", "ann.tar.gz"),
            ("j.doe", true, "j.doe", "j.doe"),
            ("team_1_2_flags.c", false, "team_1_2_flags", "team_1_2_flags.c"),
        ] {
            let owner = owner(entry, is_folder);
            assert_eq!((&*owner.student, &*owner.file_name), (student, file_name), "{entry}");
        }
    }

    #[test]
    fn folders_are_plain_and_distinct() {
        let students = ["Ana Pérez", "ana pérez", "../..", "=1+1", "?"];
        assert_eq!(folder_names(students.into_iter()), ["Ana-Pérez", "ana-pérez-2", "student", "1-1", "student-2"]);
    }
}
