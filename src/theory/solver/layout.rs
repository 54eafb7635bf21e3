//! Rows, and where a position finds its own.
//!
//! The oldest remembered move bans one amount and is forgotten with the next move. So positions that
//! differ only in it share a *row*, and are lost exactly when it bans every winning move of that row.
//! The other remembered moves are the row's *key*, and the rows of one pile are a *layer*.

use crate::theory::game::{Family, Position, Rules};

/// An amount's place among the amounts, from 1.
pub(super) type Slot = u32;

/// No move, or one too large to ban anything.
pub(super) const NO_MOVE: Slot = 0;

/// The winning moves of a row: none, the slot of the only one, or several.
pub(super) type Row = u32;

/// Zero, so that fresh memory holds empty rows.
pub(super) const NO_WINNER: Row = 0;
pub(super) const SEVERAL_WINNERS: Row = Row::MAX;

#[derive(Clone, Debug)]
pub(super) struct Layout {
    rules: Rules,
    /// How many amounts fit in the largest pile, and at least one. The others are never legal.
    usable: usize,
    memory: usize,
}

impl Layout {
    pub fn new(rules: &Rules, largest_pile: u64) -> Self {
        let usable = rules.amounts().partition_point(|&take| u64::from(take) <= largest_pile).max(1);
        Self { rules: rules.clone(), usable, memory: rules.memory() }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn amounts(&self) -> &[u32] {
        &self.rules.amounts()[..self.usable]
    }

    /// How many piles down a move can lead.
    pub fn reach(&self) -> usize {
        self.amounts()[self.usable - 1] as usize
    }

    /// How many values a remembered move can have.
    pub fn slots(&self) -> usize {
        self.usable + 1
    }

    pub fn key_length(&self) -> usize {
        self.memory.saturating_sub(1)
    }

    pub fn rows_per_layer(&self) -> usize {
        self.slots().saturating_pow(self.key_length() as u32)
    }

    /// Whether the player to move wins, given the layer of the position's pile.
    pub fn wins(&self, layer: &[Row], position: Position) -> bool {
        if self.rules.is_misere() && self.rules.is_stuck(position) {
            return true;
        }
        let key = (1..self.memory).fold(0, |key, ago| key * self.slots() + self.slot(position.ago(ago)) as usize);
        layer[key] != NO_WINNER && layer[key] != self.slot(position.ago(self.memory))
    }

    fn slot(&self, take: Option<u32>) -> Slot {
        match take {
            Some(take) if self.rules.is_range() && take as usize <= self.usable => take,
            Some(take) => self.amounts().binary_search(&take).map_or(NO_MOVE, |index| index as Slot + 1),
            None => NO_MOVE,
        }
    }
}
