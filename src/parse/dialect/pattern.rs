//! One pattern: checking it cheaply, and compiling it. Each error is a sentence for whoever wrote it.

use std::cmp::Reverse;

use regex_syntax::ast::parse::Parser;
use regex_syntax::hir::{Hir, HirKind};

use crate::parse::lazy_regex::LazyRegex;
use crate::parse::words::plain_pattern;

const MOST_PATTERNS: usize = 250;
const MOST_BYTES: usize = 50_000;

/// A count of patterns, taken before any is compiled so that too many are refused quickly.
#[derive(Default)]
pub(super) struct Tally {
    patterns: usize,
    bytes: usize,
}

impl Tally {
    pub fn add(&mut self, pattern: &str) -> Result<(), String> {
        (self.patterns, self.bytes) = (self.patterns + 1, self.bytes + pattern.len());
        if self.patterns > MOST_PATTERNS || self.bytes > MOST_BYTES {
            return Err(format!(
                "the patterns are too many or too long; the limit is {MOST_PATTERNS}, of {MOST_BYTES} bytes in all"
            ));
        }
        Ok(())
    }
}

/// A pattern for plain text that is known to be sound.
pub(super) fn unchecked(pattern: &str) -> LazyRegex {
    LazyRegex::new(normal(pattern).into())
}

/// Compiles a pattern for plain text.
pub(super) fn compile(pattern: &str, group: Option<&str>) -> Result<LazyRegex, String> {
    let regex = unchecked(pattern);
    regex.check()?;
    match group {
        Some(group) if !regex.group_names().any(|name| name == group) => {
            Err(format!("the pattern needs a group (?<{group}>...) around what it finds"))
        }
        _ => Ok(regex),
    }
}

/// Refuses what `compile` would, and also a pattern that cannot match.
pub(super) fn check(pattern: &str, group: Option<&str>) -> Result<(), String> {
    let text = normal(pattern);
    if text.is_empty() {
        return Err("an empty pattern would match every line; write [] to turn a key off".to_owned());
    }
    compile(pattern, group)?;
    match regex_syntax::parse(&text).ok().as_ref().and_then(needed_control) {
        Some('\n') => Err("it needs a line break, and patterns see one line at a time; \
                           to spread one over several lines, begin it with (?x)"
            .to_owned()),
        Some('\t') => Err(r"it needs a tab, and a line shows tabs as spaces; write \s+".to_owned()),
        Some(control) => Err(format!(
            "it needs the control character U+{:04X}, which is taken out of every line; write regexes in 'single quotes'",
            u32::from(control)
        )),
        None => Ok(()),
    }
}

/// The pattern that finds any of `words`.
pub(super) fn any_word(words: impl Iterator<Item = impl AsRef<str>>) -> String {
    let mut words: Vec<_> = words.map(|word| regex::escape(word.as_ref())).collect();
    // Longest first, so that "twenty one" is not read as "twenty".
    words.sort_by_key(|word| Reverse(word.len()));
    format!(r"\b(?:{})\b", words.join("|"))
}

/// The pattern for plain text, unless that would break it, as by turning a range upside down.
fn normal(pattern: &str) -> String {
    let plain = plain_pattern(pattern);
    if plain == pattern || Parser::new().parse(&plain).is_ok() { plain.into_owned() } else { pattern.to_owned() }
}

/// A control character, if there is no match without one. No line holds any.
fn needed_control(pattern: &Hir) -> Option<char> {
    match pattern.kind() {
        HirKind::Literal(text) => String::from_utf8_lossy(&text.0).chars().find(|c| c.is_control()),
        HirKind::Repetition(repeated) if repeated.min == 0 => None,
        HirKind::Alternation(any) => any.iter().map(needed_control).reduce(|all, next| next.and(all))?,
        kind => kind.subs().iter().find_map(needed_control),
    }
}
