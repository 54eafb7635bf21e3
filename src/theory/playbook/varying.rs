//! The known rules for one pile with amounts that are not fixed: half, Fibonacci and squares.

use std::iter::successors;

use crate::error::Result;
use crate::text::list;
use crate::theory::game::Amounts;
use crate::theory::solver::Outcomes;

const OTHERWISE: &str = "If you cannot, you lose unless your opponent makes a mistake.";

/// Up to half the pile: each safe pile is twice the one before, and one more.
#[derive(Debug)]
pub(super) struct Doubling {
    first: u64,
    pub takes_last_stick: bool,
}

impl Doubling {
    pub fn new(misere: bool) -> Self {
        Self { first: if misere { 1 } else { 2 }, takes_last_stick: !misere }
    }

    pub fn safe_piles(&self) -> impl Iterator<Item = u64> {
        successors(Some(self.first), |pile| pile.checked_mul(2)?.checked_add(1))
    }

    pub fn paragraphs(&self) -> Vec<String> {
        let piles: Vec<_> = self.safe_piles().take(7).map(|pile| pile.to_string()).collect();
        let finish = if self.takes_last_stick { " When just 1 stick is left, take it." } else { "" };
        vec![
            format!(
                "Safe piles to leave for your opponent: {} and so on. Double one and add 1 to get the next.",
                piles.join(", ")
            ),
            format!("On your turn, take just enough to leave a safe pile. {OTHERWISE}{finish}"),
        ]
    }
}

/// Whinihan's rule: take the least Zeckendorf part.
#[derive(Debug)]
pub(super) struct Fibonacci {
    /// The sticks that are left out of the sum.
    pub set_aside: u64,
}

impl Fibonacci {
    pub fn new(misere: bool) -> Self {
        Self { set_aside: misere.into() }
    }

    pub fn paragraphs(&self) -> Vec<String> {
        let pile =
            if self.set_aside > 0 { "Set one stick aside for your opponent. Write the rest" } else { "Write the pile" };
        vec![
            "The Fibonacci numbers are 1, 2, 3, 5, 8, 13, 21, 34, 55, 89 and so on: each is the sum of the two before."
                .to_owned(),
            format!("{pile} as a sum of them, always using the largest that fits, as in 20 = 13 + 5 + 2."),
            format!("Take the smallest number in the sum, here 2, and start afresh on each turn. {OTHERWISE}"),
        ]
    }
}

#[derive(Debug)]
pub(super) struct Squares {
    /// All of them up to [`Self::LARGEST`].
    pub safe_piles: Vec<u64>,
}

impl Squares {
    pub const LARGEST: u64 = 100;

    pub fn new(misere: bool) -> Result<Self> {
        let outcomes = Outcomes::new(&Amounts::Squares, misere, &[Self::LARGEST])?;
        Ok(Self { safe_piles: (0..=Self::LARGEST).filter(|&pile| !outcomes.wins(&[pile], None)).collect() })
    }

    pub fn paragraphs(&self) -> Vec<String> {
        vec![
            format!(
                "This game has no repeating pattern. Up to {}, the safe piles to leave for your opponent are {}.",
                Self::LARGEST,
                list(&self.safe_piles, "and")
            ),
            format!("On your turn, take a square that leaves a safe pile. {OTHERWISE}"),
        ]
    }
}
