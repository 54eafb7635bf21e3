//! Who a game's closing words call the winner.
//!
//! A clause is read surely only if every word in it is in one language's vocabulary, or is a name whose seat the game
//! has shown. Anything less can only lean.

mod clauses;
mod context;
mod glued;
mod grammar;
mod names;
mod own;
mod runs;
mod scores;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use context::Context;
use grammar::{Claim, Sentence, Weight};
use names::Names;

use super::patterns::{Key, Patterns};
use crate::parse::words::symbols::{COLON, COMMA, STOP, Symbol};
use crate::parse::words::tags::{TAGS, Tag};
use crate::theory::game::Player;

/// What the game has shown of how the program speaks of its players.
#[derive(Debug, Default)]
pub(crate) struct Seen<'a> {
    /// Each wording in which the computer was proven to state a move, up to the number.
    pub computer: Vec<&'a str>,
    /// The same for the human.
    pub human: Vec<&'a str>,
    /// Lines that asked for our move.
    pub prompts: Vec<&'a str>,
    /// Every other kind of line seen during play.
    pub asides: Vec<&'a str>,
    /// The lines of the latest turn that ended in a prompt for our move, in order.
    pub turn: Vec<&'a str>,
    /// What we typed before play. A name among them may be ours, or one that we gave to the opponent.
    pub answers: &'a [String],
}

/// What the program said of the result, with the index of the line that says it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Said {
    Nothing,
    Winner(Player, usize),
    /// Praise, consolation or an unsure reading.
    Hint(Player, usize),
    /// A draw, two winners, or one whom we cannot place.
    Ambiguous(usize),
}

/// Reads the new lines of a closing turn.
pub(super) fn read(patterns: &Patterns, lines: &[&str], seen: &Seen<'_>, misere: bool) -> Said {
    decide(&claims(patterns, lines, seen, misere))
}

/// How one line reads by itself, for `replay --explain`.
pub(super) fn explain(patterns: &Patterns, line: &str) -> Vec<String> {
    let describe = |claim: Claim| {
        let about = claim.about.and_then(|(start, end, wins)| Some((line.get(start..end)?.to_lowercase(), wins)));
        let about = about.map(|(who, wins)| match (claim.winner, who.as_str()) {
            (Some(_), "you" | "i") => (who, wins),
            _ => (format!("\"{who}\""), wins),
        });
        match (claim.weight, about, claim.winner) {
            (Weight::Void, ..) => "a draw, or a result taken back".to_owned(),
            (Weight::Stuck, Some((who, _)), _) => format!("{who}: cannot move"),
            (Weight::Sure | Weight::Unplaced, Some((who, wins)), _) => {
                format!("{who}: {}", if wins { "wins" } else { "loses" })
            }
            (Weight::Sure, _, Some(winner)) => format!("the {winner} wins"),
            (Weight::Guess | Weight::Unplaced, ..) | (.., None) => "result words that were not read".to_owned(),
            (.., Some(winner)) => format!("hints that the {winner} wins"),
        }
    };
    claims(patterns, &[line], &Seen::default(), false).into_iter().map(describe).collect()
}

/// The weightiest claims decide, and must agree.
fn decide(claims: &[Claim]) -> Said {
    let Some(top) = claims.iter().min_by_key(|claim| std::cmp::Reverse(claim.weight)) else { return Said::Nothing };
    let Some(winner) = top.winner else { return Said::Ambiguous(top.line) };
    let against = claims.iter().filter(|claim| claim.winner == Some(winner.other())).max_by_key(|claim| claim.weight);
    match (top.weight, against.map(|claim| (claim.weight, claim.line))) {
        (Weight::Sure, Some((Weight::Sure, line))) => Said::Ambiguous(line),
        (Weight::Sure, Some((Weight::Aimed, line))) if top.is_to_you => Said::Hint(winner.other(), line),
        (Weight::Sure, Some((Weight::Guess | Weight::Score, _))) => Said::Hint(winner, top.line),
        (Weight::Sure, _) => Said::Winner(winner, top.line),
        (Weight::Boast, Some(_)) | (Weight::Hint, Some((Weight::Hint, _))) => Said::Nothing,
        (weight, Some((other, line))) if weight == other => Said::Ambiguous(line),
        _ => Said::Hint(winner, top.line),
    }
}

fn claims(patterns: &Patterns, lines: &[&str], seen: &Seen<'_>, misere: bool) -> Vec<Claim> {
    let names = Names::learn(seen);
    let (mut claims, mut given, mut text) = (Vec::new(), own::Given::default(), Vec::new());
    for (index, &line) in lines.iter().enumerate() {
        let line = if patterns.is_preferred(Key::Ignore) { Cow::Owned(patterns.masked(line)) } else { line.into() };
        if let Some(own) = own::claims(patterns, &line, index, &names, misere) {
            claims.extend(own);
            text.push(Symbol::at(STOP, index, 0));
            continue;
        }
        let symbols = glued::split(&line, index);
        given.note(patterns, &line, &symbols);
        text.extend_from_slice(&symbols);
        if !runs_on(&symbols) {
            text.push(Symbol::at(STOP, index, line.len()));
        }
    }
    let (mut previous, mut context, mut heard): (&[Symbol], _, _) = (&[], Context::default(), Vec::new());
    for sentence in text.split_inclusive(Symbol::ends_sentence).filter(|sentence| sentence.len() > 1) {
        let tag = |language, symbols| names.tag(language, symbols, |rest| given.at(rest));
        let mut readings = Vec::new();
        for language in TAGS.cued(sentence) {
            let items = tag(language, sentence);
            let before = clauses::cut(&tag(language, previous)).pop();
            let is_terse = sentence.iter().filter(|symbol| !symbol.is_mark()).count() <= 3;
            let clauses = clauses::cut(&items);
            let reader = Sentence { clauses: &clauses, before: before.as_ref(), names: &names, misere, is_terse };
            let found: Vec<_> = (0..clauses.len()).filter_map(|index| reader.claim(index)).collect();
            readings.push((items.iter().filter(|item| item.tag == Tag::Unknown).count(), found));
        }
        // A word may be a result in one language and something else in another, so only the best fit is heard.
        let least = readings.iter().map(|(unknown, _)| *unknown).min();
        let best = readings.into_iter().filter(|(unknown, _)| Some(*unknown) == least).flat_map(|(_, found)| found);
        let likeliest = TAGS.likeliest(sentence);
        let is_foreign = least > Some(0) && !TAGS.cued(sentence).any(|language| language == likeliest);
        let best = best.filter(|claim| !patterns.is_preferred(claim.key) || claim.key == Key::Ignore);
        heard.extend(best.filter(|claim| !is_foreign && !context.clouds(claim)));
        context.hear(&tag(likeliest, sentence), &names);
        previous = sentence;
    }
    claims.extend(heard.into_iter().filter(|claim| context.allows(claim)));
    claims.extend(scores::claim(&text, &names).filter(|claim| !patterns.is_preferred(claim.key)));
    claims.sort_by_key(|claim| claim.line);
    claims
}

/// Whether the next line goes on with this one's sentence, as after "And the winner is...".
fn runs_on(symbols: &[Symbol]) -> bool {
    let Some(last) = symbols.last() else { return true };
    if last.word == COMMA || last.ends_sentence() {
        return true;
    }
    let tail = &symbols[symbols.len().saturating_sub(8)..];
    TAGS.cued(tail).any(|language| {
        let items = Names::default().tag(language, tail, |_| None);
        let mut tags = items.iter().rev().map(|item| item.tag).filter(|tag| !matches!(tag, Tag::Filler | Tag::Game));
        let is_open = |tag: &Tag| matches!(tag, Tag::Mark(COLON) | Tag::Be | Tag::To);
        tags.next().is_some_and(|tag| is_open(&tag)) && tags.find(|tag| !is_open(tag)).is_some_and(Tag::is_result)
    })
}
