//! A line cut into its numbers and lone letters, and the words between them.

use super::glyphs::{GLYPH_LETTERS, is_rule};
use super::{Label, Style};

/// How the words for a heap begin.
const HEAP_NOUNS: [&str; 27] = [
    "heap", "pile", "row", "line", "stack", "pack", "col", "board", "bag", "group", "tower", "reihe", "haufen",
    "stapel", "ligne", "tas", "rang", "fila", "pila", "pilha", "linha", "mont", "riga", "rij", "rad", "ряд", "куч",
];

pub(super) struct Line<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
}

/// A number, or a letter that could be a label.
pub(super) struct Token {
    pub start: usize,
    pub end: usize,
    pub number: Option<u32>,
    pub label: Option<Label>,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str, most_heaps: usize) -> Self {
        let (bytes, mut tokens, mut end) = (text.as_bytes(), Vec::new(), 0);
        while let Some(&byte) = bytes.get(end) {
            let start = end;
            let length = |belongs: fn(&u8) -> bool| bytes[start..].iter().take_while(|byte| belongs(byte)).count();
            if byte.is_ascii_digit() {
                end += length(u8::is_ascii_digit);
                let number = text[start..end].parse::<u32>().ok();
                let label = number.map(|index| Label { zero: '0', index: index as usize });
                tokens.push(Token { start, end, number, label: label.filter(|label| label.index <= most_heaps) });
                continue;
            }
            end += length(u8::is_ascii_alphabetic).max(1);
            if byte.is_ascii_alphabetic() && end == start + 1 {
                let zero = if byte.is_ascii_uppercase() { b'A' } else { b'a' };
                let label = Label { zero: zero.into(), index: (byte - zero).into() };
                let is_in_word = text[..start].ends_with(|c: char| c.is_alphabetic() || c == '\'')
                    || text[end..].starts_with(char::is_alphabetic);
                let is_glyph = GLYPH_LETTERS.contains(char::from(byte))
                    && !text[end..].starts_with([':', '=', ')'])
                    && !tokens.last().and_then(|last: &Token| last.label).is_some_and(|last| label.follows(last));
                if label.index < most_heaps && !is_in_word && !is_glyph {
                    tokens.push(Token { start, end, number: None, label: Some(label) });
                }
            }
        }
        Self { text, tokens }
    }

    /// The text between the token at `index` and the one before; past the last token, the rest of the line.
    pub fn gap(&self, index: usize) -> &'a str {
        let start = index.checked_sub(1).and_then(|before| self.tokens.get(before)).map_or(0, |token| token.end);
        &self.text[start..self.tokens.get(index).map_or(self.text.len(), |token| token.start)]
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
        let is_bare = (1..=self.tokens.len()).all(|index| words(self.gap(index)).all(|word| word == lead));
        let labels: Vec<Label> =
            self.tokens.iter().map(|token| token.label.filter(|_| is_bare)).collect::<Option<_>>()?;
        (!labels.is_empty() && labels.is_sorted_by(|before, after| after.follows(*before))).then_some(labels)
    }
}

/// The words of a text, without drawings made of letters and words that change with a number.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_word =
        |word: &&str| !word.chars().all(|c| GLYPH_LETTERS.contains(c)) && !matches!(*word, "is" | "are" | "s");
    text.split(|c: char| !c.is_alphabetic()).filter(is_word)
}

pub(super) fn last_word(text: &str) -> &str {
    words(text).next_back().unwrap_or("")
}

/// The same for a word's singular and plural.
pub(super) fn stem(word: &str) -> Style {
    word.chars().take(3).flat_map(char::to_lowercase).fold(Style::EMPTY, Style::with)
}

pub(super) fn is_heap_noun(word: &str) -> bool {
    let begins_with = |noun: &&str| {
        let mut letters = word.chars().flat_map(char::to_lowercase);
        word.len() >= noun.len() && noun.chars().all(|letter| letters.next() == Some(letter))
    };
    HEAP_NOUNS.iter().any(begins_with)
}
