//! Subtract-a-square on one pile, by a sieve: each lost pile marks those a square above it as won.

use super::too_large;
use crate::error::Result;

const LARGEST_PILE: u64 = 50_000_000;

#[derive(Clone, Debug)]
pub(super) struct LostPiles {
    /// A bit for each pile, in normal play.
    won: Vec<u64>,
}

impl LostPiles {
    pub fn up_to(largest: u64) -> Result<Self> {
        if largest > LARGEST_PILE {
            return Err(too_large("squares have no known formula, and a pile is solved", LARGEST_PILE, largest));
        }
        let mut won = vec![0_u64; largest as usize / 64 + 1];
        for word in 0..won.len() {
            let mut unvisited = u64::MAX;
            while unvisited & !won[word] != 0 {
                let bit = (unvisited & !won[word]).trailing_zeros();
                unvisited &= !(1 << bit);
                let (mut pile, mut odd) = (word * 64 + bit as usize + 1, 3);
                while let Some(bits) = won.get_mut(pile / 64) {
                    *bits |= 1 << (pile % 64);
                    pile += odd;
                    odd += 2;
                }
            }
        }
        Ok(Self { won })
    }

    /// Misère is the normal game on all but the last stick.
    pub fn contains(&self, pile: u64, misere: bool) -> bool {
        pile.checked_sub(misere.into()).is_some_and(|pile| self.won[pile as usize / 64] >> (pile % 64) & 1 == 0)
    }
}
