//! The headers that stand in for Turbo C's and Microsoft's.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use regex::Regex;

use super::language::Language;
use super::sources::files_in;

/// Hidden, so that it is not copied out of the build.
pub(super) const FOLDER: &str = ".compat";
const HEADERS: [(&str, &str); 5] = [
    ("compat.h", include_str!("compat/compat.h")),
    ("conio.h", include_str!("compat/conio.h")),
    ("windows.h", include_str!("compat/windows.h")),
    ("Windows.h", include_str!("compat/windows.h")),
    ("dos.h", include_str!("compat/windows.h")),
];

/// A function with its body, a type, a constant, or the members of an enum.
const DEFINITION: &str = concat!(
    r"(\w+)\s*\([^;{}()]*\)\s*\{",
    r"|\benum\b(\s*\w*\s*\{[^}]*\}\s*\w*)",
    r"|\btypedef\b[^;{]*?(\w+)\s*;",
    r"|\bconst\s+\w+\s+(true|false)\s*=",
);

/// Writes the headers into `top`, without the stand-in for any name that the sources there define themselves.
pub(super) fn write_headers(top: &Path, language: &Language) -> io::Result<()> {
    let is_source = |file: &Path| {
        let extension = file.extension().unwrap_or_default();
        language.extensions.iter().chain(&language.headers).any(|known| extension.eq_ignore_ascii_case(known))
    };
    let mut own = HashSet::new();
    for file in files_in(top)?.iter().filter(|file| is_source(file)) {
        own.extend(defined_in(&language.code(&String::from_utf8_lossy(&fs::read(top.join(file))?))));
    }
    let is_kept = |line: &&str| {
        !line.strip_prefix("#define ").and_then(|rest| words(rest).next()).is_some_and(|name| own.contains(name))
    };
    fs::create_dir(top.join(FOLDER))?;
    HEADERS.iter().try_for_each(|(name, text)| {
        fs::write(top.join(FOLDER).join(name), text.split_inclusive('\n').filter(is_kept).collect::<String>())
    })
}

/// Whether a compiler's line is about the headers, which the student has never seen.
pub(super) fn is_mentioned_in(line: &str) -> bool {
    line.contains("nehmen_") || line.contains(&format!("{FOLDER}/"))
}

fn defined_in(code: &str) -> Vec<String> {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(DEFINITION).ok());
    let definitions = PATTERN.iter().flat_map(|pattern| pattern.captures_iter(code));
    let names = definitions.filter_map(|found| found.iter().skip(1).flatten().next());
    names.flat_map(|names| words(names.as_str())).map(str::to_owned).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_is_told_from_a_use() {
        let code = "typedef enum {false, true} bool; typedef unsigned char byte; void delay(int n)\n{ Sleep(n); \
                    while (!kbhit()) { clrscr(); } }";
        assert_eq!(defined_in(code), ["false", "true", "bool", "byte", "delay"]);
    }
}
