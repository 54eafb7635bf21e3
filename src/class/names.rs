//! Which names are litter, and what a student's folder is called.

use std::collections::HashSet;

use super::platforms::owner;
use crate::system::store::numbered;

const LONGEST_FOLDER_NAME: usize = 40;

/// What editors, build tools and systems leave about. Hidden names count too.
const LITTER: [&str; 8] =
    ["__macosx", "__pycache__", "thumbs.db", "desktop.ini", "cmakefiles", "gradlew", "gradle-wrapper.jar", "mvnw"];
/// VS Code's Code Runner saves the selected lines under this name, with the extension of their language.
const SELECTION: &str = "tempcoderunnerfile";
const LITTER_ENDINGS: [&str; 5] = ["~", ".bak", ".swp", ".orig", ".dsym"];

/// Marks a Python environment: thousands of files that work only where they were made.
pub(super) const ENVIRONMENT_MARK: &str = "pyvenv.cfg";

pub(super) fn is_litter(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_hidden = name.starts_with('.') || (name.starts_with('#') && name.ends_with('#'));
    is_hidden
        || name.starts_with(SELECTION)
        || LITTER.contains(&&*name)
        || LITTER_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A student whom the platform names is in the class, even if all that they handed in is litter.
pub(super) fn is_nobodys(name: &str) -> bool {
    is_litter(name) && (name.starts_with('.') || owner(name, false).student.platform.is_none())
}

/// A name that is not among those `taken`, even where letter case does not count.
pub(super) fn folder_name(student: &str, taken: &mut HashSet<String>) -> String {
    let words: Vec<_> = student.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let base: String = words.join("-").chars().take(LONGEST_FOLDER_NAME).collect();
    numbered(if base.is_empty() { "student" } else { &base })
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_plain_and_distinct() {
        let mut taken = HashSet::new();
        let folders = ["Ana Pérez", "ana pérez", "../..", "=1+1", "?"].map(|student| folder_name(student, &mut taken));
        assert_eq!(folders, ["Ana-Pérez", "ana-pérez-2", "student", "1-1", "student-2"]);
    }
}
