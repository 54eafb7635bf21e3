//! The solved table as CSV: a line for each pile and each run of recent moves.

use std::fmt::Display;
use std::io::{self, Write};

use crate::error::{Error, Result};
use crate::theory::game::{Family, Position, Rules};
use crate::theory::solver::{Progress, Reference, Table};

pub(super) const MAX_LINES: u128 = 10_000_000;

/// Each line tries every amount.
pub(super) const MAX_MOVES_TRIED: u128 = 1_000_000_000;

/// A table that is known to be within the limits, so that only writing it can fail.
pub(crate) struct Csv {
    table: Table,
    values: Option<Reference>,
}

impl Csv {
    pub fn new(rules: &Rules, sticks: u64, with_values: bool) -> Result<Self> {
        let opening = Position::opening(sticks);
        let amounts = rules.legal_moves(opening).count() as u128;
        let lines = (u128::from(sticks) + 1).saturating_mul(count_histories(rules, amounts));
        let limit = MAX_LINES.min(MAX_MOVES_TRIED / amounts.max(1));
        if lines > limit {
            return Err(Error::Limit(format!(
                "the table would have up to {lines} lines, past its limit of {limit}; \
                 give a smaller pile, or ask for --period"
            )));
        }
        let values = with_values.then(|| Reference::new(rules, opening)).transpose()?;
        Ok(Self { table: Table::new(rules, sticks)?, values })
    }

    pub fn write(mut self, out: &mut dyn Write, progress: Progress) -> io::Result<()> {
        let histories = histories(self.table.rules(), self.table.sticks());
        let value_columns = if self.values.is_some() { ",grundy,remoteness" } else { "" };
        writeln!(out, "sticks,last,wins,winning_moves{value_columns}")?;
        for pile in 0..=self.table.sticks() {
            if let Some(values) = &mut self.values {
                values.advance_to(pile, &mut |_, _| {});
            }
            histories.iter().try_for_each(|history| self.write_line(out, history.with_sticks(pile)))?;
            progress(pile, self.table.sticks());
        }
        Ok(())
    }

    fn write_line(&self, out: &mut dyn Write, position: Position) -> io::Result<()> {
        write!(out, "{},", position.sticks())?;
        write_spaced(out, &position.recent())?;
        write!(out, ",{},", self.table.wins(position))?;
        write_spaced(out, &self.table.winning_moves(position).into_iter().map(|one| one.take).collect::<Vec<_>>())?;
        if let Some(value) = self.values.as_ref().and_then(|values| values.value(position)) {
            write!(out, ",{},{}", value.grundy, value.remoteness)?;
        }
        writeln!(out)
    }
}

pub(super) fn write_spaced(out: &mut dyn Write, moves: &[impl Display]) -> io::Result<()> {
    moves.iter().enumerate().try_for_each(|(index, take)| write!(out, "{}{take}", if index == 0 { "" } else { " " }))
}

/// Every legal run of moves up to the rules' memory, shortest first, of amounts that fit in `sticks`.
fn histories(rules: &Rules, sticks: u64) -> Vec<Position> {
    let mut longest = vec![Position::opening(sticks)];
    let mut all = longest.clone();
    for _ in 0..rules.memory() {
        longest = (longest.iter())
            .flat_map(|&run| rules.legal_moves(run).map(move |take| rules.after(run, take.into()).with_sticks(sticks)))
            .collect();
        all.extend(&longest);
    }
    all
}

/// At least as many as [`histories`] lists, without listing them.
fn count_histories(rules: &Rules, amounts: u128) -> u128 {
    let choices = |moves_made| amounts.saturating_sub(rules.bans().any(|ago| ago <= moves_made).into());
    (0..=rules.memory()).map(|length| (0..length).map(choices).product::<u128>()).sum()
}
