//! Closing words that follow the last move with no line break, as in "I take 2 from pile BYou win!".

use crate::parse::words::symbols::{self, STOP, Symbol};
use crate::parse::words::tags::{Role, TAGS, Tag};
use crate::parse::words::{Kind, Lexeme, lex};

/// The symbols of the line with this `index`, with a stop where the break is missing.
pub(super) fn split(line: &str, index: usize) -> Vec<Symbol> {
    let mut words = lex(line).filter(|word| word.kind == Kind::Word);
    let Some(at) = words.find_map(|word| glued_pronoun(line, word)) else { return symbols::split(line, index) };
    let rest = symbols::split(&line[at..], index).into_iter();
    let rest = rest.map(|symbol| Symbol { start: symbol.start + at, end: symbol.end + at, ..symbol });
    symbols::split(&line[..at], index).into_iter().chain([Symbol::at(STOP, index, at)]).chain(rest).collect()
}

/// Where `word` ends in a capitalised pronoun that touches a move: its amount, its noun or its heap's letter.
fn glued_pronoun(line: &str, word: Lexeme<'_>) -> Option<usize> {
    let at = word.start + word.text.rfind(char::is_uppercase)?;
    let (before, head, tail) = (&line[..at], &line[word.start..at], &line[at..word.end]);
    // "AI" and "BeatYou" are names.
    let is_name = !tail.contains(char::is_lowercase) || (head.contains(char::is_uppercase) && head.chars().count() > 1);
    let follows_amount =
        || before.chars().rev().take_while(|&c| c.is_alphanumeric() || c == ' ').any(|c| c.is_ascii_digit());
    let is_pronoun = || {
        let (rest, tail) = (symbols::split(&line[at..], 0), symbols::split(tail, 0));
        let is_person = |tag: &Tag| matches!(tag, Tag::Who(Role::I | Role::You));
        TAGS.cued(&rest).any(|language| TAGS.phrase(language, &tail).1.iter().any(is_person))
    };
    (before.ends_with(char::is_alphanumeric) && !is_name && follows_amount() && is_pronoun()).then_some(at)
}
