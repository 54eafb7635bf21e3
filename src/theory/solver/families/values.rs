//! Grundy values of a fixed set of amounts, heap by heap, until they are proven to repeat.

use super::too_large;
use crate::error::{Error, Result};
use crate::theory::game::Amounts;
use crate::theory::solver::cycle::{Cycle, FINGERPRINT_BASE};

/// A step tries one move.
const MOST_STEPS: u64 = 1_000_000_000;

/// 128 MiB of values.
const MOST_HEAPS: u64 = 1 << 25;

/// Takes two thirds of [`MOST_STEPS`].
const LARGEST_WITH_SQUARES: u64 = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(super) struct ValueTable {
    /// From heap 0, up to the largest or past the end of the cycle.
    values: Vec<u32>,
    cycle: Option<Cycle>,
}

impl ValueTable {
    pub fn of_squares(largest: u64) -> Result<Self> {
        if largest > LARGEST_WITH_SQUARES {
            return Err(too_large("Grundy values of squares are found for heaps", LARGEST_WITH_SQUARES, largest));
        }
        let squares: Vec<_> = Amounts::Squares.takes(largest, None).map(|take| take as u32).collect();
        let (mut table, mut marks) = (Self::default(), vec![usize::MAX; squares.len() + 1]);
        (0..=largest).for_each(|_| table.extend(&squares, &mut marks));
        Ok(table)
    }

    pub fn of_set(set: &[u32], largest: u64) -> Result<Self> {
        let set = &set[..set.partition_point(|&take| u64::from(take) <= largest)];
        let (mut table, mut marks) = (Self::default(), vec![usize::MAX; set.len() + 1]);
        let mut finder = RepeatFinder::new(set.last().map_or(1, |&max| max as usize));
        let reach = MOST_HEAPS.min(MOST_STEPS / set.len().max(1) as u64);
        for _ in 0..=largest.min(reach) {
            table.extend(set, &mut marks);
            table.cycle = finder.observe(&table.values);
            if table.cycle.is_some() {
                return Ok(table);
            }
        }
        if largest > reach {
            return Err(Error::Limit(format!(
                "no period of the Grundy values was proven, and without one \
                 these amounts are solved for heaps up to a limit of {reach}, not {largest}"
            )));
        }
        Ok(table)
    }

    pub fn of(&self, heap: u64) -> u64 {
        self.values[self.cycle.map_or(heap, |cycle| cycle.fold(heap)) as usize].into()
    }

    /// Adds the next heap. `marks` holds, by value, the last heap that had a move to it.
    fn extend(&mut self, set: &[u32], marks: &mut [usize]) {
        let heap = self.values.len();
        for left in set.iter().map_while(|&take| heap.checked_sub(take as usize)) {
            marks[self.values[left] as usize] = heap;
        }
        self.values.push(marks.iter().take_while(|&&mark| mark == heap).count() as u32);
    }
}

/// Brent's method on runs of `width` values, each of which decides all that follow.
struct RepeatFinder {
    width: usize,
    /// A rolling hash of the last run, which only says when to compare.
    fingerprint: u64,
    leaving_weight: u64,
    /// The start and the fingerprint of an earlier run.
    saved: Option<(usize, u64)>,
}

impl RepeatFinder {
    fn new(width: usize) -> Self {
        Self { width, fingerprint: 0, leaving_weight: FINGERPRINT_BASE.wrapping_pow(width as u32), saved: None }
    }

    /// Must see the values each time that one is added.
    fn observe(&mut self, values: &[u32]) -> Option<Cycle> {
        let leaving = values.len().checked_sub(self.width + 1).map_or(0, |heap| values[heap]);
        let change = u64::from(*values.last()?).wrapping_sub(self.leaving_weight.wrapping_mul(leaving.into()));
        self.fingerprint = self.fingerprint.wrapping_mul(FINGERPRINT_BASE).wrapping_add(change);

        let run = values.len().checked_sub(self.width)?;
        if let Some((start, fingerprint)) = self.saved
            && fingerprint == self.fingerprint
            && values[start..][..self.width] == values[run..]
        {
            return Some(Cycle { start: start as u64, length: (run - start) as u64 });
        }
        if run.is_power_of_two() {
            self.saved = Some((run, self.fingerprint));
        }
        None
    }
}
