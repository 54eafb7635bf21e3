//! Finds the ranges, lists and bounds that a sentence states.

use std::ops::Range;

use crate::parse::words::lex;
use crate::parse::words::senses::*;

#[derive(Debug)]
pub(crate) struct Span {
    pub at: Range<usize>,
    pub low: Option<u64>,
    pub high: Option<u64>,
    /// Empty unless the numbers were named one by one.
    pub listed: Vec<u64>,
}

impl Span {
    pub(crate) fn allows(&self, number: u64) -> bool {
        (self.low.unwrap_or(0)..=self.high.unwrap_or(u64::MAX)).contains(&number)
            && (self.listed.is_empty() || self.listed.contains(&number))
    }

    /// The first `limit` numbers, without 0 unless it was written.
    pub(crate) fn values(&self, limit: usize) -> Vec<u64> {
        if self.listed.is_empty() {
            (self.low.unwrap_or(1)..=self.high.unwrap_or(u64::MAX)).take(limit).collect()
        } else {
            self.listed.iter().copied().take(limit).collect()
        }
    }
}

pub(crate) fn spans(tokens: &[Token]) -> Vec<Span> {
    let (mut found, mut at) = (Vec::<Span>::new(), 0);
    while at < tokens.len() {
        let Some(span) = span_at(tokens, at, found.last().map_or(0, |span| span.at.end)) else {
            at += 1;
            continue;
        };
        at = span.at.end;
        match found.last_mut() {
            // "At least 1 and at most 3" is one statement.
            Some(last) if last.high.is_none() && span.low.is_none() => (last.high, last.at.end) = (span.high, at),
            Some(last) if last.low.is_none() && span.high.is_none() => (last.low, last.at.end) = (span.low, at),
            _ => found.push(span),
        }
    }
    found
}

/// The statement whose first number is at `at`. Tokens before `free` belong to another.
fn span_at(tokens: &[Token], at: usize, free: usize) -> Option<Span> {
    let first = tokens[at].number?;
    let before = &tokens[free..at];
    if before.last().is_some_and(|token| token.sense.any(HUMAN) && !token.sense.any(TO)) {
        return None;
    }
    // The next number and what joins it, past a counter word as in "1 stick or 2".
    let next = |from: usize| {
        let gap = tokens[from + 1..].iter().take(4).position(|token| token.number.is_some())?;
        let joint = &tokens[from + 1..from + 1 + gap];
        let joins = joint.iter().all(|token| token.sense.any(TO | AND | OR | COMMA | THING | BETWEEN));
        Some((from + 1 + gap, tokens[from + 1 + gap].number?, union(joint))).filter(|_| joins)
    };
    if let Some((end, last, joint)) = next(at).filter(|next| next.1 > first) {
        let around = union(&tokens[at.saturating_sub(2)..tokens.len().min(end + 3)]);
        if joint.any(TO) || (joint.any(AND) && around.any(BETWEEN)) {
            return Some(Span { at: at..end + 1, low: Some(first), high: Some(last), listed: Vec::new() });
        }
    }
    let (mut listed, mut end, mut last) = (vec![first], at, first);
    while let Some((to, number, _)) = next(end).filter(|next| next.1 > last && next.2.any(OR | COMMA)) {
        listed.push(number);
        (end, last) = (to, number);
    }
    if end > at {
        return Some(Span { at: at..end + 1, low: Some(first), high: Some(last), listed });
    }
    let is_bound = |&i: &usize| tokens.get(i).is_some_and(|token| token.sense.any(MAX | MIN | ABOVE | BELOW));
    let word = (at.saturating_sub(4).max(free)..at).rev().chain(at + 1..at + 3).find(is_bound)?;
    let (bound, denied) = (tokens[word].sense, union(&tokens[..word]).any(NOT));
    let (low, high) = match (bound.any(MAX), bound.any(MIN), bound.any(ABOVE), denied) {
        (true, ..) | (_, false, true, true) => (None, Some(first)),
        (_, true, ..) | (_, _, false, true) => (Some(first), None),
        (_, _, true, _) => (Some(first.saturating_add(1)), None),
        _ => (None, Some(first.saturating_sub(1))),
    };
    Some(Span { at: word.min(at)..word.max(at) + 1, low, high, listed: Vec::new() })
}

/// The tokens outside all spans: "max 3" states a limit and asks for none.
pub(crate) fn unstated(tokens: &[Token]) -> Vec<Token> {
    let mut rest = tokens.to_vec();
    for span in spans(tokens) {
        rest[span.at].iter_mut().for_each(|token| *token = Token { sense: token.sense & (THING | TAKE), number: None });
    }
    rest
}

/// The first label of a range or list of labels, such as "(0-2)" or "A to C".
pub(crate) fn first_label(text: &str) -> Option<char> {
    let labels: Vec<char> =
        lex(text).filter_map(|one| one.text.parse().ok().filter(char::is_ascii_alphanumeric)).collect();
    let rises = |low: char, high: char| low < high && low.is_ascii_digit() == high.is_ascii_digit();
    labels.windows(2).find(|pair| "01Aa".contains(pair[0]) && rises(pair[0], pair[1])).map(|pair| pair[0])
}

/// The line with "1..3" as "1-3", since the dots would pass for the end of a sentence or of a menu's key.
pub(crate) fn dashed(line: String) -> String {
    let has_number = |rest: &str| rest.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
    if line.split("..").skip(1).any(has_number) { line.replace("...", "-").replace("..", "-") } else { line }
}
