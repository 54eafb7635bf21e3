//! Closing words that follow the last move with no line break, as in "I take 2 from pile BYou win!".

use super::Seen;
use crate::parse::words::symbols::{self, STOP, Symbol};
use crate::parse::words::tags::{Role, TAGS, Tag};
use crate::parse::words::{Kind, Lexeme, lex};

/// The symbols of the line with this `index`, with a stop where the break is missing.
pub(super) fn split(line: &str, index: usize, seen: &Seen<'_>) -> Vec<Symbol> {
    let mut words = lex(line).filter(|word| word.kind == Kind::Word);
    let Some(at) = words.find_map(|word| glued_pronoun(line, word, seen)) else { return symbols::split(line, index) };
    let rest = symbols::split(&line[at..], index).into_iter();
    let rest = rest.map(|symbol| Symbol { start: symbol.start + at, end: symbol.end + at, ..symbol });
    symbols::split(&line[..at], index).into_iter().chain([Symbol::at(STOP, index, at)]).chain(rest).collect()
}

/// Where `word` ends in a capitalised pronoun that touches a letter or a digit. A name may do that too.
fn glued_pronoun(line: &str, word: Lexeme<'_>, seen: &Seen<'_>) -> Option<usize> {
    let at = word.start + word.text.rfind(char::is_uppercase)?;
    let (head, tail) = (&line[..at], &line[at..word.end]);
    // The last letter of "AI" is no pronoun.
    let is_glued = head.ends_with(char::is_alphanumeric) && tail.contains(char::is_lowercase);
    let is_pronoun = || {
        let (rest, tail) = (symbols::split(&line[at..], 0), symbols::split(tail, 0));
        let is_person = |tag: &Tag| matches!(tag, Tag::Who(Role::I | Role::You));
        TAGS.cued(&rest).any(|language| TAGS.phrase(language, &tail).1.iter().any(is_person))
    };
    let is_name = || {
        let known = seen.computer.iter().chain(&seen.human).chain(&seen.prompts).copied();
        known.chain(seen.answers.iter().map(String::as_str)).any(|text| at > word.start && text.contains(word.text))
    };
    (is_glued && is_pronoun() && !is_name()).then_some(at)
}
