//! Finds the amounts that a text says a move may take.

use super::Topic;
use super::screen::{Screen, sentences, tidy};
use crate::parse::menu::entries;
use crate::parse::range::{Span, spans};
use crate::parse::words::senses::*;

/// A longer range is left out, not cut short.
const MAX_AMOUNTS: usize = 10_000;

/// Each statement of what a move may take, as an ascending list. Ranges of piles, heaps and menu keys are left out.
pub(crate) fn stated_amounts(lines: &[&str]) -> Vec<Vec<u32>> {
    let (mut found, mut menu, mut has_menu) = (Vec::new(), Vec::new(), false);
    for line in tidy(lines) {
        let offered = entries(&line).1;
        for entry in offered.iter().filter(|entry| !entry.sense.any(QUIT | HELP)) {
            has_menu = true;
            let label = tokens(&entry.label);
            let numbers: Vec<_> = label.iter().filter_map(|token| token.number).collect();
            if entry.sense.any(TAKE) && numbers.len() == 1 && spans(&label).is_empty() {
                menu.extend(numbers);
            }
        }
        for sentence in sentences(&line) {
            let tokens = tokens(&sentence);
            let stated = spans(&tokens).into_iter().filter(|span| is_about_a_move(&tokens, span, has_menu));
            let is_set_up = || {
                let asks = sentence.contains('?') || sentence.ends_with(':') || union(&tokens).any(PRESS);
                asks && !matches!(Screen::read(&[&sentence]).topic(), Topic::Unknown | Topic::Pile)
            };
            found.extend(stated.filter(|_| !is_set_up()).map(|span| span.values(MAX_AMOUNTS + 1)));
        }
    }
    if menu.len() > 1 {
        menu.sort_unstable();
        menu.dedup();
        found.push(menu);
    }
    let amounts =
        |list: Vec<u64>| list.into_iter().filter(|&amount| amount > 0).map(|amount| amount.try_into().ok()).collect();
    found
        .into_iter()
        .filter(|list| list.len() <= MAX_AMOUNTS)
        .filter_map(amounts)
        .filter(|list: &Vec<u32>| !list.is_empty())
        .collect()
}

fn is_about_a_move(tokens: &[Token], span: &Span, has_menu: bool) -> bool {
    let (all, before) = (union(tokens), &tokens[..span.at.start]);
    let counts_things = tokens.get(span.at.end).is_some_and(|token| token.sense.any(THING));
    let subject = before.iter().rev().find(|token| token.sense.any(HEAP | HEAPS | THING | COUNT | TAKE | SIZE));
    let subject = subject.map_or(Sense::empty(), |token| token.sense);
    let is_heap = subject.any(HEAP | HEAPS) || subject.any(COUNT) && union(before).any(HEAP);
    let asks_amount = union(before).contains(COUNT | TAKE) && !all.any(MENU) || union(before).contains(COUNT | THING);
    let is_key = has_menu && all.any(MENU) && !all.any(COUNT | THING);
    if span.high.is_none() || is_key || subject.any(SIZE) || is_heap && !(asks_amount || counts_things && all.any(TAKE))
    {
        return false;
    }
    let is_small = span.low.unwrap_or(1) == 1 && span.high <= Some(if all.any(THING) { 9 } else { 30 });
    let is_board =
        !span.listed.is_empty() && !union(&tokens[span.at.clone()]).any(OR) && !all.any(COUNT | PRESS | MENU);
    let is_left = union(&tokens[..tokens.len().min(span.at.end + 2)]).any(LEFT);
    all.any(TAKE | REMOVE | EACH)
        || !has_menu && all.any(TURN)
        || !has_menu
            && is_small
            && !is_board
            && !is_left
            && !all.any(START | LEVEL | MODE | ROUNDS | HEAP | HEAPS | DATA)
}
