//! Fibonacci Nim, by Whinihan's rule: a pile is won exactly when its least Zeckendorf part is within reach.
//!
//! In misère nobody takes the last stick by choice, so it is the normal game on the others, with the same reach.

use super::too_large;
use crate::error::Result;
use crate::theory::game::Amounts;

/// The table of Grundy values grows with the square of the pile.
const LARGEST_VALUED: u64 = 5_000;

/// Every Fibonacci number from 1, 2 on that fits in a `u64`.
const NUMBERS: [u64; 92] = {
    let mut numbers = [1; 92];
    numbers[1] = 2;
    let mut index = 2;
    while index < numbers.len() {
        numbers[index] = numbers[index - 1] + numbers[index - 2];
        index += 1;
    }
    numbers
};

pub(super) fn wins(pile: u64, last: Option<u64>, misere: bool) -> bool {
    let reach = reach(pile, last);
    if reach == 0 {
        return misere;
    }
    parts(pile - u64::from(misere)).last().is_some_and(|least| least <= reach)
}

/// Ascending. A move wins if the next part is over twice as large, so it takes all the parts below some part.
pub(super) fn winning_takes(pile: u64, last: Option<u64>, misere: bool) -> Vec<u64> {
    let mut take = pile.saturating_sub(misere.into());
    let mut takes = Vec::new();
    for part in parts(take) {
        if take <= reach(pile, last) && !wins(pile - take, Some(take), misere) {
            takes.push(take);
        }
        take -= part;
    }
    takes.reverse();
    takes
}

fn reach(pile: u64, last: Option<u64>) -> u64 {
    Amounts::Fibonacci.limit(pile, last).min(pile)
}

/// The Fibonacci numbers, no two of them neighbours, that add up to `number`, largest first.
fn parts(mut number: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let part = *NUMBERS[..NUMBERS.partition_point(|&part| part <= number)].last()?;
        number -= part;
        Some(part)
    })
}

/// Grundy values, by pile and then by the largest amount within reach.
pub(super) struct Values(Vec<Vec<u16>>);

impl Values {
    pub fn up_to(largest: u64, misere: bool) -> Result<Self> {
        if largest > LARGEST_VALUED {
            return Err(too_large("Grundy values of Fibonacci Nim are found for piles", LARGEST_VALUED, largest));
        }
        let mut rows: Vec<Vec<u16>> = Vec::new();
        for pile in 0..=largest as usize {
            let (mut row, mut reached, mut least_free) = (vec![misere.into()], vec![false; pile + 2], 0);
            for take in 1..=pile {
                let left = pile - take;
                reached[usize::from(rows[left][left.min(2 * take)])] = true;
                while reached[usize::from(least_free)] {
                    least_free += 1;
                }
                row.push(least_free);
            }
            rows.push(row);
        }
        Ok(Self(rows))
    }

    pub fn of(&self, pile: u64, last: Option<u64>) -> u64 {
        self.0[pile as usize][reach(pile, last) as usize].into()
    }
}
