//! Who a verb is about: the computer, the human, somebody named, or nobody.

use super::patterns::{Key, Patterns};
use crate::parse::lazy_regex::Captures;
use crate::theory::game::Player;

pub(super) const SENTENCE_ENDS: [char; 4] = ['.', '!', '?', '。'];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Seat(Player),
    /// In lower case. Only the course of the game can tell which seat has this name.
    Named(String),
    Nobody,
}

/// The subject of the verb that `found` matched in `text`.
pub(super) fn of(patterns: &Patterns, text: &str, found: &Captures<'_>) -> Subject {
    if let Some(who) = found.name("who").map(|who| who.text) {
        return known_in(patterns, who).pop().or_else(|| named(patterns, who)).unwrap_or(Subject::Nobody);
    }
    let verb = found.whole();
    let sentence = text[..verb.start].rfind(SENTENCE_ENDS).unwrap_or(0);
    let joints = patterns.spans(Key::Clause, &text[sentence..verb.start]);
    let mut starts: Vec<_> = joints.map(|span| sentence + span.start..sentence + span.end).collect();
    starts.push(sentence..sentence);
    starts.sort_by_key(|span| span.start);

    // "Ada cannot move and loses": a clause with no subject borrows from the one before it.
    let (mut words_end, mut end) = (verb.start, verb.end);
    for boundary in starts.into_iter().rev() {
        let clause = |end: usize| text.get(boundary.end..end).unwrap_or_default();
        // In "you left me one and won" the subject comes first; in "you watch as I win", last.
        let mut known = known_in(patterns, clause(end));
        let known = if end == verb.end { known.pop() } else { known.into_iter().next() };
        if let Some(subject) = known.or_else(|| named(patterns, clause(words_end))) {
            return subject;
        }
        (words_end, end) = (boundary.start, boundary.start);
    }
    Subject::Nobody
}

/// The seat that the last clause of `text` is about.
pub(super) fn seat_in(patterns: &Patterns, text: &str) -> Option<Player> {
    let clause = text.rsplit(SENTENCE_ENDS).next()?.rsplit([',', ';']).next()?;
    if let Subject::Seat(seat) = known_in(patterns, clause).pop()? { Some(seat) } else { None }
}

/// The seats that `text` mentions, in order, or else its names such as "player 2".
fn known_in(patterns: &Patterns, text: &str) -> Vec<Subject> {
    let spans = |key, seat| patterns.spans(key, text).map(move |span| (span, seat));
    let mut found: Vec<_> = (spans(Key::Computer, Some(Player::Computer)))
        .chain(spans(Key::Human, Some(Player::Human)))
        .chain(spans(Key::Name, None))
        .collect();
    // Of overlapping matches the longer counts: "player I" and "your opponent" are not the human.
    found.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    found.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    if found.iter().any(|(_, seat)| seat.is_some()) {
        found.into_iter().filter_map(|(_, seat)| seat.map(Subject::Seat)).collect()
    } else {
        let letters = |name: &str| name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
        found.into_iter().map(|(span, _)| Subject::Named(letters(&text[span]))).collect()
    }
}

/// The first word that is more than filler.
fn named(patterns: &Patterns, text: &str) -> Option<Subject> {
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.chars().any(char::is_alphabetic));
    words.find(|word| !patterns.is_match(Key::Filler, word)).map(|word| Subject::Named(word.to_lowercase()))
}
