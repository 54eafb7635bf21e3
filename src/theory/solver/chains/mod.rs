//! Nehmen with moves 1 to M, solved without visiting every pile. docs/solver.md gives the proofs.
//!
//! A pile is *cold* if it has no winning move, and *single* if it has one. A cold pile gives each of the next M
//! piles a move. A single pile with move t gives one more to the pile t above it, so the piles form *chains*.

mod blocks;
mod cold_piles;
mod pattern;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use cold_piles::{ColdPiles, proven_cold_piles};

use super::Solution;
use super::limits::CHAIN_STEPS;
use crate::theory::game::{Family, Position, Rules};
use blocks::{Blocks, Spot};
use pattern::find_blocks;
use walk::Walker;

/// Nothing if chains do not cover the rules or the pile, or if they reach a limit.
pub(super) fn solve(rules: &Rules, position: Position) -> Option<Solution> {
    let mut walker = Walker::new(CHAIN_STEPS);
    let blocks = find_blocks(largest_move(rules)?, rules.is_misere(), position.sticks(), &mut walker)?;
    let mut winning_moves = opening_moves(&blocks, blocks.locate(position.sticks())?, &mut walker)?;
    winning_moves.retain(|&take| Some(take) != position.ago(1));
    winning_moves.sort_unstable();
    Some(Solution { wins: !winning_moves.is_empty(), winning_moves })
}

/// M, if these are Nehmen's rules. With M = 1 no cold pile follows the first, so there are no blocks.
fn largest_move(rules: &Rules) -> Option<u32> {
    (rules.is_range() && rules.bans().eq([1]) && rules.max_take() > 1).then(|| rules.max_take())
}

/// The winning moves when none is banned, in no order.
fn opening_moves(blocks: &Blocks, spot: Spot, walker: &mut Walker) -> Option<Vec<u32>> {
    if spot.offset == 0 {
        return Some(Vec::new());
    }
    if spot.offset > blocks.max() {
        return Some(vec![blocks.middle()]);
    }
    let mut moves = vec![spot.offset];
    moves.extend(blocks.given_move(spot));
    for feeder in blocks.feeders(spot).into_iter().flatten() {
        if walker.is_single(blocks, feeder)? {
            moves.push(feeder.offset);
        }
    }
    Some(moves)
}
