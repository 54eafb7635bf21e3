//! A line as a grammar sees it: words, and the marks that part its clauses.

use super::lexer::{Kind, Lexeme, WordId, lex};

pub(crate) const COMMA: WordId = ',' as WordId;
/// Also a dash, an arrow or an ellipsis: something is about to be announced.
pub(crate) const COLON: WordId = ':' as WordId;
/// The space between a table's columns.
pub(crate) const GAP: WordId = '|' as WordId;
pub(crate) const STOP: WordId = '!' as WordId;
pub(crate) const ASK: WordId = '?' as WordId;

/// A word or a mark.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Symbol {
    pub word: WordId,
    pub line: usize,
    pub start: usize,
    pub end: usize,
    pub is_number: bool,
    pub is_capital: bool,
    pub is_bracketed: bool,
    pub is_ellipsis: bool,
}

impl Symbol {
    pub fn at(word: WordId, line: usize, start: usize) -> Self {
        Self { word, line, start, end: start, ..Self::default() }
    }

    fn of(lexeme: Lexeme<'_>, line: usize) -> Self {
        let (is_number, is_capital) = (lexeme.kind == Kind::Number, lexeme.text.starts_with(char::is_uppercase));
        Self { end: lexeme.end, is_number, is_capital, ..Self::at(lexeme.id(), line, lexeme.start) }
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.word, COMMA | COLON | GAP | STOP | ASK)
    }

    pub fn ends_sentence(&self) -> bool {
        matches!(self.word, STOP | ASK)
    }
}

pub(crate) fn split(text: &str, line: usize) -> Vec<Symbol> {
    // A banner: "Y O U  W I N".
    let is_spread = text.split(' ').all(|word| word.chars().filter(|c| c.is_alphabetic()).nth(1).is_none())
        && text.chars().filter(|c| c.is_alphabetic()).nth(3).is_some();
    let mut symbols: Vec<Symbol> = Vec::with_capacity(16);
    let (mut last_kind, mut in_aside, mut is_bracketed) = (Kind::Cjk, false, false);
    for lexeme @ Lexeme { kind, start, end, .. } in lex(text) {
        let Kind::Sign(sign) = kind else {
            let goes_on = is_spread && kind == last_kind && kind != Kind::Cjk;
            match symbols.last_mut().filter(|last| goes_on && &text[last.end..start] == " ") {
                Some(last) => (last.word, last.end) = (lexeme.id_after(last.word), end),
                None => symbols.push(Symbol { is_bracketed, ..Symbol::of(lexeme, line) }),
            }
            last_kind = kind;
            continue;
        };
        let (before, after) = (&text[..start], &text[end..]);
        let mark = match sign {
            '.' if after.starts_with('.') || before.ends_with('.') => COLON,
            '.' if symbols.last().is_some_and(|last| is_abbreviated(last, before, after)) => continue,
            '.' | '!' | '。' => STOP,
            '?' => ASK,
            ',' | ';' | '、' => COMMA,
            ':' | '=' | '>' | '…' | '—' | '–' | '→' => COLON,
            '-' if before.ends_with([' ', '-']) => COLON,
            '|' | '\t' | '│' | '║' => GAP,
            ' ' if !is_spread && after.starts_with("  ") => GAP,
            // Short brackets hold a second name, as in "Player 2 (CPU) wins"; long ones a remark.
            '(' if after.bytes().take(40).take_while(|&b| b != b')').filter(|&b| b == b' ').count() > 1 => {
                in_aside = true;
                COMMA
            }
            ')' if std::mem::take(&mut in_aside) => COMMA,
            '(' | '[' | ')' | ']' => {
                is_bracketed = matches!(sign, '(' | '[');
                continue;
            }
            _ => continue,
        };
        let is_ellipsis = mark == COLON && matches!(sign, '.' | '…');
        match symbols.last_mut() {
            Some(last) if !last.is_mark() => symbols.push(Symbol { is_ellipsis, ..Symbol::at(mark, line, start) }),
            // Several marks in a row are one, and the end of a sentence outranks the others.
            Some(last) if matches!(mark, STOP | ASK) && last.word != ASK => last.word = mark,
            _ => {}
        }
    }
    symbols
}

/// Whether the full stop between `before` and `after` ends no sentence, as in "A.I.", "0.5" and "Dr. Nim".
fn is_abbreviated(last: &Symbol, before: &str, after: &str) -> bool {
    let is_short = last.end == before.len() && (last.is_number || last.start + 1 == last.end);
    let goes_on = after.starts_with(char::is_alphanumeric) && !after.chars().nth(1).is_some_and(char::is_alphabetic);
    is_short && (goes_on || before.bytes().nth_back(1) == Some(b'.'))
        || ["Mr", "Mrs", "Ms", "Dr"].contains(&&before[last.start..])
}
