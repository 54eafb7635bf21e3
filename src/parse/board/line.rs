//! A line cut into its numbers and lone letters, and the words between them.

use super::{Label, Style};
use crate::parse::drawing::{GLYPH_LETTERS, is_rule};
use crate::parse::words::senses::{BOARD, HEAP, HEAPS, sense};
use crate::parse::words::{Kind, Lexeme, letter_runs, lex};

pub(super) struct SplitLine<'a> {
    pub text: &'a str,
    pub fields: Vec<Field>,
}

/// A number, or a letter that could be a label.
pub(super) struct Field {
    pub start: usize,
    pub end: usize,
    pub number: Option<u32>,
    pub label: Option<Label>,
}

impl<'a> SplitLine<'a> {
    pub fn new(text: &'a str, most_heaps: usize) -> Self {
        let mut fields: Vec<Field> = Vec::new();
        for Lexeme { kind, text: written, start, end } in lex(text) {
            if kind == Kind::Number {
                let number = written.parse::<u32>().ok();
                let label = number.map(|index| Label { zero: '0', index: index as usize });
                fields.push(Field { start, end, number, label: label.filter(|label| label.index <= most_heaps) });
            } else if let (Kind::Word, &[letter]) = (kind, written.as_bytes()) {
                let zero = if letter.is_ascii_uppercase() { b'A' } else { b'a' };
                let label = Label { zero: zero.into(), index: (letter - zero).into() };
                let is_glyph = GLYPH_LETTERS.contains(written)
                    && !text[end..].starts_with([':', '=', ')'])
                    && !fields.last().and_then(|last| last.label).is_some_and(|last| label.follows(last));
                if label.index < most_heaps && !text[..start].ends_with('\'') && !is_glyph {
                    fields.push(Field { start, end, number: None, label: Some(label) });
                }
            }
        }
        Self { text, fields }
    }

    /// The text between the field at `index` and the one before; past the last field, the rest of the line.
    pub fn gap(&self, index: usize) -> &'a str {
        let start = index.checked_sub(1).and_then(|before| self.fields.get(before)).map_or(0, |field| field.end);
        &self.text[start..self.fields.get(index).map_or(self.text.len(), |field| field.start)]
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Whether it could stand between two rows of a board.
    pub fn is_filler(&self) -> bool {
        self.is_blank() || is_rule(self.text)
    }

    /// The labels on a line that holds nothing else but a caption, or the same word before each.
    pub fn labels(&self) -> Option<Vec<Label>> {
        let lead = last_word(self.gap(0));
        let is_bare = (1..=self.fields.len()).all(|index| words(self.gap(index)).all(|word| word == lead));
        let labels: Vec<Label> =
            self.fields.iter().map(|field| field.label.filter(|_| is_bare)).collect::<Option<_>>()?;
        (!labels.is_empty() && labels.is_sorted_by(|before, after| after.follows(*before))).then_some(labels)
    }
}

/// The words of a text, without drawings made of letters and words that change with a number.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_word =
        |word: &&str| !word.chars().all(|c| GLYPH_LETTERS.contains(c)) && !matches!(*word, "is" | "are" | "s");
    letter_runs(text).filter(is_word)
}

pub(super) fn last_word(text: &str) -> &str {
    words(text).next_back().unwrap_or("")
}

/// The same for a word's singular and plural.
pub(super) fn stem(word: &str) -> Style {
    word.chars().take(3).flat_map(char::to_lowercase).fold(Style::EMPTY, Style::with)
}

pub(super) fn is_heap_noun(word: &str) -> bool {
    sense(word).any(HEAP | HEAPS | BOARD)
}
