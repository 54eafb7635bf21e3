//! Several heaps, played as Nim on their Grundy values.
//!
//! Bouton's misère rule carries over to any game in which a heap of value 0, unless it is stuck, has a move to the
//! value 1. That holds for half, and by Ferguson's pairing for every fixed set of amounts, finite or not.

use super::grundy::Grundy;

#[derive(Clone, Copy)]
pub(super) struct Sum {
    xor: u64,
    /// How many heaps have a value above 1.
    large: usize,
}

impl Sum {
    pub fn of(grundy: &Grundy, heaps: &[u64]) -> Self {
        heaps.iter().map(|&heap| grundy.of(heap)).fold(Self { xor: 0, large: 0 }, |sum, value| Self {
            xor: sum.xor ^ value,
            large: sum.large + usize::from(value > 1),
        })
    }

    /// The other heaps, given the value of one.
    pub fn without(self, value: u64) -> Self {
        Self { xor: self.xor ^ value, large: self.large - usize::from(value > 1) }
    }

    /// 0 exactly when the player to move loses.
    pub fn value(self, misere: bool) -> u64 {
        self.xor ^ u64::from(misere && self.large == 0)
    }

    /// The only value of one more heap that makes a lost position of these.
    pub fn losing_complement(self, misere: bool) -> u64 {
        self.value(misere)
    }
}
