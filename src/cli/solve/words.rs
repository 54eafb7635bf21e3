//! Lists and paragraphs that fit a plain terminal.

use textwrap::{Options, WordSplitter};

use crate::text::list;

pub(super) const COLUMNS: usize = 80;

/// The most piles or moves that a sentence lists. The JSON has them all.
const MOST_LISTED: usize = 24;

/// With a newline at the end.
pub(super) fn wrapped(paragraph: &str) -> String {
    hanging(paragraph, "")
}

/// The same, with `indent` before each line but the first.
pub(super) fn hanging(paragraph: &str, indent: &str) -> String {
    let options = Options::new(COLUMNS).word_splitter(WordSplitter::NoHyphenation).subsequent_indent(indent);
    textwrap::fill(paragraph, options) + "\n"
}

pub(super) fn shortened(items: &[impl ToString], conjunction: &str) -> String {
    first_of(items, MOST_LISTED, conjunction)
}

/// As many items as fit in `width`, and at least one.
pub(super) fn fitted(items: &[impl ToString], conjunction: &str, width: usize) -> String {
    let mut attempts = (2..=items.len().min(MOST_LISTED)).rev().map(|most| first_of(items, most, conjunction));
    attempts.find(|text| text.len() <= width).unwrap_or_else(|| first_of(items, 1, conjunction))
}

fn first_of(items: &[impl ToString], most: usize, conjunction: &str) -> String {
    let mut words: Vec<_> = items.iter().take(most).map(ToString::to_string).collect();
    if items.len() > most {
        words.push(format!("{} more", items.len() - most));
    }
    list(&words, conjunction)
}
