//! A position of any size in a game with several heaps, or with amounts that are not fixed.

use std::str::FromStr;

use crate::cli::rule_flags::parse_number;
use crate::error::{Error, Result};
use crate::text::count;
use crate::theory::game::{Amounts, IllegalMove};

pub(super) const ONE_PILE: &str = "names a heap, but there is one pile";

/// A move of `--after`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// Counted from 1.
    pub heap: Option<u64>,
    pub take: u64,
}

impl FromStr for Step {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text| parse_number(text).ok_or("a move is a whole number, or with --heaps, HEAP:AMOUNT");
        Ok(match text.split_once(':') {
            Some((heap, take)) => Self { heap: Some(number(heap)?), take: number(take)? },
            None => Self { heap: None, take: number(text)? },
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Board {
    /// Or the one pile.
    pub heaps: Vec<u64>,
    /// Kept only where it matters.
    pub last: Option<u64>,
}

impl Board {
    /// Just after the moves `last`, oldest first.
    pub fn new(amounts: &Amounts, heaps: Vec<u64>, last: &[u64]) -> Result<Self> {
        if !last.is_empty() && *amounts != Amounts::Fibonacci {
            return Err(Error::Invalid("these rules remember no move, so --last means nothing".to_owned()));
        }
        let last = last.iter().try_fold(None, |before, &take| {
            let refusal = || super::bad_last(take, IllegalMove::Amount);
            amounts.allows(u64::MAX, before, take).then_some(Some(take)).ok_or_else(refusal)
        })?;
        Ok(Self { heaps, last })
    }

    pub fn pile(&self) -> Option<u64> {
        if let [pile] = self.heaps[..] { Some(pile) } else { None }
    }

    /// The error says what the move does wrong.
    pub fn play(&mut self, amounts: &Amounts, Step { heap, take }: Step) -> Result<(), String> {
        let index = match (heap, self.heaps.len()) {
            (None, 1) => 0,
            (Some(_), 1) => return Err(ONE_PILE.to_owned()),
            (None, _) => return Err(format!("names no heap; write HEAP:AMOUNT, as in 1:{take}")),
            (Some(heap), heaps) if (1..=heaps as u64).contains(&heap) => heap as usize - 1,
            (Some(heap), heaps) => return Err(format!("names heap {heap}, but the heaps are 1 to {heaps}")),
        };
        let size = self.heaps[index];
        if take > size || !amounts.allows(size, self.last, take) {
            let why = if take > size { IllegalMove::MoreThanPile } else { IllegalMove::Amount };
            return Err(format!("takes {take} of {}, but {why}", count(size, "stick")));
        }
        self.heaps[index] -= take;
        self.last = (*amounts == Amounts::Fibonacci).then_some(take);
        Ok(())
    }

    pub fn is_stuck(&self, amounts: &Amounts) -> bool {
        self.heaps.iter().all(|&heap| amounts.takes(heap, self.last).next().is_none())
    }
}
