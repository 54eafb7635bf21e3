//! A hint for a position that the person describes, where the program cannot be followed.

use super::hint::hint;
use super::numbers;
use crate::theory::game::{Position, Rules};
use crate::theory::solver::Table;

/// `words` are the heaps, or the pile and then the latest moves, oldest first.
pub(crate) fn hint_for_words(rules: &Rules, has_heaps: bool, words: &str) -> String {
    let numbers = numbers(words).unwrap_or_default();
    let position = match numbers.split_first() {
        _ if has_heaps => Position::of_heaps(&numbers),
        Some((&pile, last)) => {
            let last: Option<Vec<u32>> = last.iter().map(|&take| take.try_into().ok()).collect();
            u64::try_from(pile).ok().zip(last).and_then(|(pile, last)| rules.position(pile, &last).ok())
        }
        None => None,
    };
    let usage = match rules.memory() {
        _ if has_heaps => "Type ? and the heaps, as in: ? 3 4 5",
        0 => "Type ? and what is left, as in: ? 17",
        _ => "Type ?, what is left, and the latest moves, oldest first, as in: ? 17 3",
    };
    let advise = |position| {
        Table::of(rules, position)
            .map_or_else(|error| format!("{error}."), |table| hint(&table, position, |_, chosen| chosen.to_string()))
    };
    position.filter(|position| position.sticks() <= crate::reader::fit::MAX_STICKS).map_or(usage.to_owned(), advise)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_move_counts() {
        let rules = Rules::up_to(30).unwrap().forbid_ago(&[1]).unwrap();
        let advise = |words| hint_for_words(&rules, false, words);
        assert!(advise("81").starts_with("Take 19."));
        assert!(advise("81 19").starts_with("Against perfect play"));
        assert!(["", "x", "-4", "81 99"].into_iter().all(|words| advise(words).starts_with("Type ?")));
    }
}
