//! The losing opening piles of every size, read off the proven pattern of blocks.

use super::largest_move;
use super::pattern::find_blocks;
use super::walk::Walker;
use crate::theory::game::{Family, Rules};
use crate::theory::solver::limits::{CHAIN_STEPS, ENDLESS};

/// From `start` on, opening piles that are `length` apart have the same outcome. Both are the least possible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ColdPiles {
    pub start: u64,
    pub length: u64,
    /// The losing piles below `start`, ascending.
    pub losing_before: Vec<u64>,
    /// The losing piles from `start` on, modulo `length`, ascending.
    pub losing_residues: Vec<u64>,
}

/// Nothing if chains do not cover the rules, or prove no pattern within their limits.
pub(crate) fn proven_cold_piles(rules: &Rules) -> Option<ColdPiles> {
    let blocks = find_blocks(largest_move(rules)?, rules.is_misere(), ENDLESS, &mut Walker::new(CHAIN_STEPS))?;
    let round_blocks = blocks.pattern()?.length as usize;
    // In misère one stick loses too, though it starts no block.
    let losing: Vec<_> = rules.is_misere().then_some(1).into_iter().chain(blocks.cold_piles()).collect();
    let (&round_end, earlier) = losing.split_last()?;
    let round = &earlier[earlier.len() - round_blocks..];
    let length = round_end - round[0];

    // Of two piles a round apart that differ, one is in the list. The period may start within a block.
    let loses = |pile| losing.binary_search(&pile).is_ok();
    let suspects = losing.iter().flat_map(|&pile| [Some(pile), pile.checked_sub(length)]).flatten();
    let last_misfit = suspects.filter(|&pile| pile < round[0] && loses(pile) != loses(pile + length)).max();
    let start = last_misfit.map_or(0, |pile| pile + 1);

    let mut losing_residues: Vec<_> = round.iter().map(|pile| pile % length).collect();
    losing_residues.sort_unstable();
    let losing_before = losing.iter().copied().take_while(|&pile| pile < start).collect();
    Some(ColdPiles { start, length, losing_before, losing_residues })
}
