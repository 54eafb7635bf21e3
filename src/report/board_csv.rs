//! Every position up to an opening as CSV, for several heaps or for amounts that are not fixed.

use std::io::{self, Write};

use super::csv::{MAX_LINES, MAX_MOVES_TRIED, write_spaced};
use crate::error::{Error, Result};
use crate::theory::game::{Amounts, Family, Rules};
use crate::theory::solver::{GrundyValues, Outcomes, Progress};

/// A table that is known to be within the limits, so that only writing it can fail.
pub(crate) struct BoardCsv {
    opening: Vec<u64>,
    by_last_move: bool,
    positions: u64,
    outcomes: Outcomes,
    values: Option<GrundyValues>,
}

impl BoardCsv {
    pub fn new(rules: &Rules, opening: &[u64], with_values: bool) -> Result<Self> {
        let (amounts, misere) = (rules.kind(), rules.is_misere());
        let by_last_move = *amounts == Amounts::Fibonacci;
        let positions = opening.iter().fold(1_u128, |product, &heap| product.saturating_mul(u128::from(heap) + 1));
        let lines = if by_last_move { positions + positions.saturating_mul(positions) / 4 } else { positions };
        let moves_tried = |&heap: &u64| match amounts {
            Amounts::Set(set) if !rules.is_range() => set.len() as u128,
            Amounts::Squares => u128::from(heap.isqrt()) + 1,
            _ => 1,
        };
        let limit = MAX_LINES.min(MAX_MOVES_TRIED / opening.iter().map(moves_tried).sum::<u128>().max(1));
        if lines > limit {
            let smaller = if opening.len() == 1 { "a smaller pile" } else { "fewer or smaller heaps" };
            return Err(Error::Limit(format!("the table would be past its limit of {limit} lines; give {smaller}")));
        }
        let values = with_values.then(|| GrundyValues::new(amounts, misere, opening)).transpose()?;
        let outcomes = Outcomes::new(amounts, misere, opening)?;
        Ok(Self { opening: opening.to_vec(), by_last_move, positions: positions as u64, outcomes, values })
    }

    pub fn write(&self, out: &mut dyn Write, progress: Progress) -> io::Result<()> {
        let position = if self.opening.len() == 1 { "sticks" } else { "heaps" };
        writeln!(out, "{position},last,wins,winning_moves{}", if self.values.is_some() { ",grundy" } else { "" })?;
        let mut heaps = vec![0; self.opening.len()];
        for done in 0..self.positions {
            self.write_line(out, &heaps, None)?;
            if let (true, &[pile]) = (self.by_last_move, &heaps[..]) {
                // After any larger move, too, the whole pile is within reach.
                (1..=pile.div_ceil(2)).try_for_each(|last| self.write_line(out, &heaps, Some(last)))?;
            }
            self.advance(&mut heaps);
            progress(done, self.positions);
        }
        Ok(())
    }

    /// Counts up, with the last heap as the lowest digit.
    fn advance(&self, heaps: &mut [u64]) {
        for (heap, &largest) in heaps.iter_mut().zip(&self.opening).rev() {
            *heap = (*heap + 1) % (largest + 1);
            if *heap > 0 {
                break;
            }
        }
    }

    fn write_line(&self, out: &mut dyn Write, heaps: &[u64], last: Option<u64>) -> io::Result<()> {
        write_spaced(out, heaps)?;
        write!(out, ",")?;
        write_spaced(out, last.as_slice())?;
        write!(out, ",{},", self.outcomes.wins(heaps, last))?;
        let spelt = |(index, take): (usize, u64)| match heaps {
            [_] => take.to_string(),
            _ => format!("{}:{take}", index + 1),
        };
        write_spaced(out, &self.outcomes.winning_moves(heaps, last).into_iter().map(spelt).collect::<Vec<_>>())?;
        if let Some(values) = &self.values {
            write!(out, ",{}", values.of(heaps, last))?;
        }
        writeln!(out)
    }
}
