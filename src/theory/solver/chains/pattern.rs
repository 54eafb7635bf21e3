//! Finding the blocks' lengths one by one, until they are proven to repeat.
//!
//! The walk that decides a block's length reads nothing but the lengths of some blocks below it. Once the
//! walks of a whole round have read only lengths that repeat, the next round's walks must go the same way.

use super::blocks::{Blocks, Spot};
use super::walk::Walker;
use crate::theory::solver::cycle::Cycle;
use crate::theory::solver::limits::CHAIN_BLOCKS;

/// The blocks up to the one that holds `pile`, or all of them if their pattern is proven sooner.
pub(super) fn find_blocks(max: u32, misere: bool, pile: u64, walker: &mut Walker) -> Option<Blocks> {
    let mut blocks = Blocks::new(max, misere);
    if max.is_multiple_of(2) {
        blocks.push(false);
        blocks.repeat(Cycle { start: 0, length: 1 });
        return Some(blocks);
    }
    let mut lowest_blocks = Vec::new();
    for block in 0..=pile / (u64::from(max) + 1) {
        if block == CHAIN_BLOCKS {
            return None;
        }
        let walk = walker.walk(&blocks, Spot { block, offset: blocks.middle() })?;
        blocks.push(walk.single);
        lowest_blocks.push(walk.lowest_block);
        if lowest_blocks.len().is_power_of_two()
            && let Some(pattern) = proven_pattern(blocks.known(), &lowest_blocks)
        {
            blocks.repeat(pattern);
            break;
        }
    }
    Some(blocks)
}

/// Guesses a period from the later half of the blocks, and keeps it only if the last round's walks prove it.
/// Its start and length are then the least possible.
fn proven_pattern(long: &[bool], lowest_blocks: &[u64]) -> Option<Cycle> {
    let length = least_shift(&long[long.len() / 2..]);
    let last_round = long.len() - length;
    let start = (0..last_round).rfind(|&block| long[block] != long[block + length]).map_or(0, |block| block + 1) as u64;
    let proven = lowest_blocks[last_round..].iter().all(|&lowest| lowest > start);
    proven.then_some(Cycle { start, length: length as u64 })
}

/// The least shift after which `run` agrees with itself where the two overlap, by Knuth, Morris and Pratt.
fn least_shift(run: &[bool]) -> usize {
    let (mut borders, mut border) = (vec![0; run.len()], 0);
    for (index, &next) in run.iter().enumerate().skip(1) {
        while border > 0 && run[border] != next {
            border = borders[border - 1];
        }
        border += usize::from(run[border] == next);
        borders[index] = border;
    }
    run.len() - border
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_is_no_proof_while_a_walk_reads_below_it() {
        let long = [true, true, true, false, true, false, true, false];
        assert_eq!(proven_pattern(&long, &[0, 0, 0, 0, 0, 0, 3, 3]), Some(Cycle { start: 2, length: 2 }));
        assert_eq!(proven_pattern(&long, &[0, 0, 0, 0, 0, 0, 2, 7]), None);
    }
}
