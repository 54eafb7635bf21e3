//! What the user's own patterns make of a line. Their reading is final.

use std::collections::BTreeMap;

use super::grammar::{Claim, Weight};
use super::names::{Item, Names};
use crate::parse::dialect::patterns::{Key, Patterns};
use crate::parse::dialect::subject::{self, Subject};
use crate::parse::words::symbols::{self, Symbol};
use crate::parse::words::tags::{ENGLISH, Role, TAGS, Tag};
use crate::theory::game::Player::{Computer, Human};

/// Whole phrases come before single verbs, and "did not win" before "win".
const RESULTS: [Key; 7] =
    [Key::HumanWins, Key::ComputerWins, Key::Loses, Key::Wins, Key::Stuck, Key::Praise, Key::Consolation];

/// Finding a subject scans the line, so only so many matches of a key are read.
const MOST_MATCHES: usize = 16;

/// `None` if no pattern of the user's matches.
pub(super) fn claims(patterns: &Patterns, text: &str, line: usize, names: &Names, misere: bool) -> Option<Vec<Claim>> {
    let (mut taken, mut claims) = (Vec::<std::ops::Range<usize>>::new(), Vec::new());
    for key in RESULTS.into_iter().filter(|&key| patterns.is_preferred(key)) {
        for found in patterns.captures(key, text).take(MOST_MATCHES) {
            let span = found.whole().range();
            if taken.iter().any(|other| other.start < span.end && span.start < other.end) {
                continue;
            }
            taken.push(span.clone());
            let last_in = |text: &str| {
                let symbols = symbols::split(text, 0);
                names.tag(TAGS.likeliest(&symbols), &symbols, |_| None).iter().rev().find_map(Item::role)
            };
            let near = || last_in(found.name("who").map_or(&text[..span.end], |who| who.text));
            let is_given = |seat| patterns.is_preferred(if seat == Human { Key::Human } else { Key::Computer });
            let subject = || match subject::of(patterns, text, &found) {
                // The built-in patterns take "Player I" for the computer, whoever moved under it.
                Subject::Seat(seat) => match near().filter(|&role| !is_given(seat) && names.is_proper(role)) {
                    Some(role) => names.seat(role).or(Some((seat, true))),
                    None => Some((seat, true)),
                },
                Subject::Named(name) => names
                    .seat(last_in(&name).or_else(|| near().filter(|&r| names.is_proper(r))).unwrap_or(Role::Stranger)),
                Subject::Nobody => Some((Human, false)),
            };
            let is_score =
                text[span.end..].trim_start_matches([' ', ':', '=', '-']).starts_with(|c: char| c.is_ascii_digit());
            let (seat, wins, most) = match key {
                Key::HumanWins | Key::ComputerWins => (Some((Human, true)), key == Key::HumanWins, Weight::Sure),
                Key::Wins | Key::Loses if is_score => continue,
                Key::Wins | Key::Loses => (subject(), key == Key::Wins, Weight::Sure),
                Key::Stuck => (subject(), misere, Weight::Stuck),
                _ => (Some((Human, true)), key == Key::Praise, Weight::Hint),
            };
            let winner = seat.map(|(seat, _)| if wins { seat } else { seat.other() });
            let weight = if matches!(seat, Some((_, true))) { most } else { most.min(Weight::Unplaced) };
            claims.push(Claim { winner, weight, line, is_to_you: false, key, about: None });
        }
    }
    (!taken.is_empty()).then_some(claims)
}

/// The stretches that the user's patterns call a player, a filler or a clause's end, by line and start.
#[derive(Default)]
pub(super) struct Given(BTreeMap<(usize, usize), (usize, Tag)>);

impl Given {
    pub fn note(&mut self, patterns: &Patterns, text: &str, symbols: &[Symbol]) {
        let Some(line) = symbols.first().map(|symbol| symbol.line) else { return };
        if patterns.is_preferred(Key::Filler) {
            let unknown =
                symbols.iter().filter(|&&it| !it.is_mark() && TAGS.phrase(ENGLISH, &[it]).1 == [Tag::Unknown]);
            let fillers = unknown.filter(|word| patterns.is_match(Key::Filler, &text[word.start..word.end]));
            self.0.extend(fillers.map(|symbol| ((line, symbol.start), (symbol.end, Tag::Filler))));
        }
        let who = |seat| Tag::Who(Role::Given(seat));
        for (key, tag) in [(Key::Clause, Tag::So), (Key::Human, who(Human)), (Key::Computer, who(Computer))] {
            if patterns.is_preferred(key) {
                self.0.extend(patterns.spans(key, text).map(|span| ((line, span.start), (span.end, tag))));
            }
        }
    }

    /// How many of the next symbols a pattern covers, and as what.
    pub fn at(&self, symbols: &[Symbol]) -> Option<(usize, Tag)> {
        let first = symbols.first()?;
        let &(end, tag) = self.0.get(&(first.line, first.start))?;
        let length =
            symbols.iter().take_while(|symbol| symbol.line == first.line && symbol.start < end && symbol.end <= end);
        Some((length.count(), tag)).filter(|&(length, _)| length > 0)
    }
}
