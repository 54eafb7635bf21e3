//! Games whose amounts depend on the pile or the last move, and games on several heaps.
//!
//! docs/solver.md gives the proofs.

mod fibonacci;
mod grundy;
mod half;
mod squares;
mod sum;
#[cfg(test)]
mod tests;
mod values;

use self::grundy::Grundy;
use self::squares::LostPiles;
use self::sum::Sum;
use crate::error::{Error, Result};
use crate::theory::game::Amounts;

/// Who wins every position in which no heap is larger than the opening's largest. One heap is one pile.
#[derive(Clone, Debug)]
pub(crate) struct Outcomes {
    amounts: Amounts,
    misere: bool,
    largest: u64,
    method: Method,
}

#[derive(Clone, Debug)]
enum Method {
    Fibonacci,
    /// One pile needs no Grundy values, and so can be far larger.
    Squares(LostPiles),
    Sum(Grundy),
}

impl Outcomes {
    pub fn new(amounts: &Amounts, misere: bool, opening: &[u64]) -> Result<Self> {
        let largest = opening.iter().copied().max().unwrap_or(0);
        let method = match (amounts, opening) {
            (Amounts::Fibonacci, [_]) => Method::Fibonacci,
            (Amounts::Squares, [_]) => Method::Squares(LostPiles::up_to(largest)?),
            _ => Method::Sum(Grundy::new(amounts, largest)?),
        };
        Ok(Self { amounts: amounts.clone(), misere, largest, method })
    }

    /// Whether the player to move can force a win. Outside what is covered, no win is claimed.
    pub fn wins(&self, heaps: &[u64], last: Option<u64>) -> bool {
        self.covers(heaps)
            && match (&self.method, heaps) {
                (Method::Fibonacci, &[pile]) => fibonacci::wins(pile, last, self.misere),
                (Method::Squares(lost), &[pile]) => !lost.contains(pile, self.misere),
                (Method::Sum(grundy), _) => Sum::of(grundy, heaps).value(self.misere) != 0,
                _ => false,
            }
    }

    /// Every move that forces a win, ascending, as the index of a heap and an amount.
    pub fn winning_moves(&self, heaps: &[u64], last: Option<u64>) -> Vec<(usize, u64)> {
        if !self.wins(heaps, last) {
            return Vec::new();
        }
        match (&self.method, heaps) {
            (Method::Fibonacci, &[pile]) => {
                fibonacci::winning_takes(pile, last, self.misere).into_iter().map(|take| (0, take)).collect()
            }
            (Method::Squares(lost), &[pile]) => (self.amounts.takes(pile, last))
                .filter(|take| lost.contains(pile - take, self.misere))
                .map(|take| (0, take))
                .collect(),
            (Method::Sum(grundy), _) => {
                let sum = Sum::of(grundy, heaps);
                let moves_from = |(index, &heap): (usize, &u64)| {
                    let wanted = sum.without(grundy.of(heap)).losing_complement(self.misere);
                    grundy.takes_to(heap, wanted).into_iter().map(move |take| (index, take))
                };
                heaps.iter().enumerate().flat_map(moves_from).collect()
            }
            _ => Vec::new(),
        }
    }

    fn covers(&self, heaps: &[u64]) -> bool {
        heaps.iter().all(|&heap| heap <= self.largest)
    }
}

/// The Grundy value of every position that [`Outcomes`] would cover. A stuck misère position has the value 1.
pub(crate) struct GrundyValues {
    misere: bool,
    source: Source,
}

enum Source {
    Fibonacci(fibonacci::Values),
    Sum(Grundy),
}

impl GrundyValues {
    pub fn new(amounts: &Amounts, misere: bool, opening: &[u64]) -> Result<Self> {
        let source = match (amounts, opening) {
            (Amounts::Fibonacci, &[pile]) => Source::Fibonacci(fibonacci::Values::up_to(pile, misere)?),
            _ => Source::Sum(Grundy::new(amounts, opening.iter().copied().max().unwrap_or(0))?),
        };
        Ok(Self { misere, source })
    }

    /// The position must be covered.
    pub fn of(&self, heaps: &[u64], last: Option<u64>) -> u64 {
        match &self.source {
            Source::Fibonacci(values) => values.of(heaps.iter().sum(), last),
            Source::Sum(grundy) => Sum::of(grundy, heaps).value(self.misere),
        }
    }

    /// The value of each heap alone in normal play, where a position is a sum of heaps.
    pub fn of_each(&self, heaps: &[u64]) -> Option<Vec<u64>> {
        let Source::Sum(grundy) = &self.source else { return None };
        Some(heaps.iter().map(|&heap| grundy.of(heap)).collect())
    }
}

fn too_large(what: &str, limit: u64, size: u64) -> Error {
    Error::Limit(format!("{what} up to a limit of {limit}, not {size}"))
}
