//! Cuts text into words, numbers and signs.

use unicode_normalization::char::is_combining_mark;

use super::plain::{folded, narrow};

/// The hash of a folded word, so that reading allocates no strings. A sign's is its code point.
pub(crate) type WordId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// One Chinese, Japanese or Korean character, since spaces do not show where those words end.
    Cjk,
    Number,
    /// Any other character, even a space.
    Sign(char),
}

impl Kind {
    fn of(c: char) -> Self {
        match narrow(c) {
            '0'..='9' => Self::Number,
            c if !c.is_alphanumeric() => Self::Sign(c),
            '\u{2e80}'.. => Self::Cjk,
            _ => Self::Word,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
}

impl Lexeme<'_> {
    pub fn id(&self) -> WordId {
        if let Kind::Sign(sign) = self.kind { sign.into() } else { self.id_after(0) }
    }

    /// The id of the word that `head` begins and this ends.
    pub fn id_after(&self, head: WordId) -> WordId {
        folded(self.text).fold(head, mix)
    }
}

/// Extends a hash: a word's by a letter, or a phrase's by a word.
pub(super) fn mix(hash: u64, next: impl Into<u64>) -> u64 {
    (hash.rotate_left(23) ^ next.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Every character of `text` is in exactly one lexeme.
pub(crate) fn lex(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, mut chars) = (end, text[end..].chars());
        let first = chars.next()?;
        let kind = Kind::of(first);
        end += first.len_utf8();
        if let Kind::Word | Kind::Number = kind {
            let goes_on = |&c: &char| Kind::of(c) == kind || kind == Kind::Word && is_combining_mark(c);
            end += chars.take_while(goes_on).map(char::len_utf8).sum::<usize>();
        }
        Some(Lexeme { kind, text: &text[start..end], start, end })
    })
}

/// The runs of letters in any script. Recordings hold hashes of these, so the way of cutting them must not change.
pub(crate) fn letter_runs(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty())
}
