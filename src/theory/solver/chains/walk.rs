//! Whether a pile is single, found by walking down the chains that feed it.

use super::blocks::{Blocks, Spot};
use crate::theory::solver::limits::CHAIN_FORKS;

/// Every method gives up, with `None`, once the steps are spent.
pub(super) struct Walker {
    steps_left: u64,
}

pub(super) struct Walk {
    pub single: bool,
    /// The walk read the lengths of blocks from the one below this.
    pub lowest_block: u64,
    /// How many blocks down the walk met its own starting point in the pattern.
    lap: Option<u64>,
}

impl Walker {
    pub fn new(steps: u64) -> Self {
        Self { steps_left: steps }
    }

    /// Follows every chain to its end. The offset must be from 1 to M.
    pub fn walk(&mut self, blocks: &Blocks, spot: Spot) -> Option<Walk> {
        self.walk_assuming(blocks, spot, None)
    }

    /// The same answer as [`Self::walk`], but leaps a chain that goes round and round the pattern.
    pub fn is_single(&mut self, blocks: &Blocks, spot: Spot) -> Option<bool> {
        let if_not = self.walk_assuming(blocks, spot, Some(false))?;
        let (Some(lap), Some(pattern)) = (if_not.lap, blocks.pattern()) else { return Some(if_not.single) };
        let if_single = self.walk_assuming(blocks, spot, Some(true))?;
        if if_single.single == if_not.single {
            return Some(if_not.single);
        }
        // A lap keeps the answer or flips it, so two change nothing, as long as they stay within the pattern.
        let room = if_not.lowest_block.min(if_single.lowest_block).saturating_sub(pattern.start + 1);
        let leap = room / lap / 2 * 2 * lap;
        Some(self.walk(blocks, Spot { block: spot.block - leap, ..spot })?.single)
    }

    /// A pile is single when no feeder is. `a_lap_below` stands in for the answer where the walk meets itself.
    fn walk_assuming(&mut self, blocks: &Blocks, top: Spot, a_lap_below: Option<bool>) -> Option<Walk> {
        let (mut lowest_block, mut lap) = (top.block, None);
        // Each link of a chain flips the answer. A fork holds its second feeder, and the flips above it.
        let (mut spot, mut flipped, mut forks) = (top, false, Vec::new());
        loop {
            self.steps_left = self.steps_left.checked_sub(1).filter(|_| forks.len() < CHAIN_FORKS)?;
            lowest_block = lowest_block.min(spot.block);
            let end_is_single = if let Some(assumed) = a_lap_below.filter(|_| is_a_lap_below(blocks, spot, top)) {
                lap = Some(top.block - spot.block);
                assumed
            } else if blocks.given_move(spot).is_some() {
                false
            } else {
                match blocks.feeders(spot) {
                    [None, None] => true,
                    [Some(only), None] | [None, Some(only)] => {
                        (spot, flipped) = (only, !flipped);
                        continue;
                    }
                    [Some(first), Some(second)] => {
                        forks.push((second, flipped));
                        (spot, flipped) = (first, false);
                        continue;
                    }
                }
            };

            let mut single = end_is_single != flipped;
            (spot, flipped) = loop {
                match forks.pop() {
                    None => return Some(Walk { single, lowest_block, lap }),
                    // One single feeder settles a fork: it is not single.
                    Some((_, flipped_above)) if single => single = flipped_above,
                    Some((second, flipped_above)) => break (second, !flipped_above),
                }
            };
        }
    }
}

fn is_a_lap_below(blocks: &Blocks, spot: Spot, top: Spot) -> bool {
    spot.offset == top.offset
        && spot.block < top.block
        && blocks.pattern().is_some_and(|pattern| pattern.fold(spot.block) == pattern.fold(top.block))
}
