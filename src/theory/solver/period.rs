//! The least period of winning and losing by opening pile.
//!
//! It divides the proven period of the whole table, and can be far shorter.

use std::ops::Range;

use super::layout::{Layout, Row};
use super::limits::{ENDLESS, Progress};
use super::{ColdPiles, Sweep, proven_cold_piles};
use crate::error::Result;
use crate::theory::game::{Position, Rules};

/// From `start` on, opening piles that are `length` apart have the same outcome. Both are the least possible.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The pile at which the pattern begins.
    pub start: u64,
    /// The number of piles after which it repeats.
    pub length: u64,
    /// The period of every position's outcome, whatever the recent moves. It may begin later than `start`.
    /// It is `None` where that table repeats too late to be found, and only the openings' pattern is proven.
    pub table_length: Option<u64>,
    /// The losing piles below `start`, ascending.
    pub losing_before: Vec<u64>,
    /// The losing piles from `start` on, modulo `length`, ascending.
    pub losing_residues: Vec<u64>,
}

impl Period {
    /// Whether the player who starts with `sticks` can force a win.
    pub fn wins(&self, sticks: u64) -> bool {
        let residue = sticks.checked_rem(self.length).filter(|_| sticks >= self.start);
        residue
            .map_or_else(|| self.losing_before.binary_search(&sticks), |at| self.losing_residues.binary_search(&at))
            .is_err()
    }

    /// The sweep goes first, as only it finds the table's period.
    pub(crate) fn find(rules: &Rules, progress: Progress) -> Result<Self> {
        Self::by_sweep(rules, progress).or_else(|refusal| {
            let ColdPiles { start, length, losing_before, losing_residues } =
                proven_cold_piles(rules).ok_or(refusal)?;
            Ok(Self { start, length, table_length: None, losing_before, losing_residues })
        })
    }

    pub(super) fn by_sweep(rules: &Rules, progress: Progress) -> Result<Self> {
        // With no last pile, only a cycle or the search limit ends this.
        loop {
            if let Some(period) = Self::up_to(rules, ENDLESS, progress)? {
                return Ok(period);
            }
        }
    }

    /// The same period, if a sweep of so many rows proves it.
    pub fn within(rules: &Rules, rows: u64) -> Option<Self> {
        let piles = rows / Layout::new(rules, ENDLESS).rows_per_layer() as u64;
        // A proof compares two runs of piles, each as long as the largest move.
        (piles > 2 * u64::from(rules.max_take())).then(|| Self::up_to(rules, piles, &mut |_, _| {}).ok()?)?
    }

    fn up_to(rules: &Rules, last_pile: u64, progress: Progress) -> Result<Option<Self>> {
        let layout = Layout::new(rules, ENDLESS);
        let mut sweep = Sweep::new(rules, ENDLESS)?;
        let mut wins = Vec::new();
        let mut record = |layer: &[Row]| wins.push(layout.wins(layer, Position::opening(wins.len() as u64)));
        let Some(cycle) = sweep.find_cycle(last_pile, &mut record, progress)? else { return Ok(None) };

        let proven_start = cycle.start as usize;
        let length = least_period(&wins[proven_start..][..cycle.length as usize]);
        let start = (0..proven_start).rfind(|&pile| wins[pile] != wins[pile + length]).map_or(0, |pile| pile + 1);

        let losing = |piles: Range<usize>| piles.filter(|&pile| !wins[pile]).map(|pile| pile as u64);
        let mut losing_residues: Vec<_> = losing(start..start + length).map(|pile| pile % length as u64).collect();
        losing_residues.sort_unstable();
        Ok(Some(Self {
            start: start as u64,
            length: length as u64,
            table_length: Some(cycle.length),
            losing_before: losing(0..start).collect(),
            losing_residues,
        }))
    }
}

/// The least period of `round` repeated for ever.
fn least_period(round: &[bool]) -> usize {
    let repeats_after =
        |&length: &usize| round.len().is_multiple_of(length) && round[length..] == round[..round.len() - length];
    (1..=round.len() / 2).find(repeats_after).unwrap_or(round.len())
}
