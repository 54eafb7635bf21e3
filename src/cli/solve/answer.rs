//! What `solve` found, as sentences and as JSON.

use std::fmt;

use serde::Serialize;

use crate::game::{Family, Player, Position, Rules};
use crate::solver::{Period, Solution, Value};
use crate::text::{count, list};

/// The most piles or moves that a sentence lists. The JSON has them all.
const MOST_LISTED: usize = 24;

pub(super) struct Answer<'a> {
    pub rules: &'a Rules,
    pub position: Position,
    /// Known when a preset says who starts.
    pub to_move: Option<Player>,
    pub solution: Solution,
    pub value: Option<Value>,
    pub period: Option<Period>,
}

#[derive(Serialize)]
struct Json<'a> {
    rules: &'a Rules,
    sticks: u64,
    last: Vec<u32>,
    wins: bool,
    winning_moves: &'a [u32],
    #[serde(flatten)]
    value: Option<Value>,
    #[serde(flatten)]
    period: Option<PeriodJson<'a>>,
}

#[derive(Serialize)]
struct PeriodJson<'a> {
    period: Span,
    table_period: u64,
    losing_before_start: &'a [u64],
    losing_residues: &'a [u64],
}

#[derive(Serialize)]
struct Span {
    start: u64,
    length: u64,
}

impl Answer<'_> {
    pub fn json(&self) -> impl Serialize {
        Json {
            rules: self.rules,
            sticks: self.position.sticks(),
            last: self.position.recent(),
            wins: self.solution.wins,
            winning_moves: &self.solution.winning_moves,
            value: self.value,
            period: self.period.as_ref().map(|period| PeriodJson {
                period: Span { start: period.start, length: period.length },
                table_period: period.table_length,
                losing_before_start: &period.losing_before,
                losing_residues: &period.losing_residues,
            }),
        }
    }

    fn situation(&self) -> String {
        let pile = count(self.position.sticks(), "stick");
        match self.position.recent().as_slice() {
            [] => pile,
            [last] => format!("{pile} after a move of {last}"),
            recent => format!("{pile} after moves of {}", list(recent, "and")),
        }
    }

    fn outcome(&self) -> String {
        outcome(self.rules.is_stuck(self.position), self.solution.wins, &list(&self.solution.winning_moves, "or"))
    }
}

pub(super) fn outcome(is_stuck: bool, wins: bool, winning_moves: &str) -> String {
    match (is_stuck, wins) {
        (true, true) => "is stuck, and so wins".to_owned(),
        (true, false) => "is stuck, and so loses".to_owned(),
        (false, true) => format!("wins by taking {winning_moves}"),
        (false, false) => "loses against perfect play".to_owned(),
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Rules: {}.", self.rules)?;
        let seat = self.to_move.map(|player| format!(" (the {player})")).unwrap_or_default();
        writeln!(f, "With {}, the player to move{seat} {}.", self.situation(), self.outcome())?;
        if let Some(Value { grundy, remoteness }) = self.value {
            writeln!(
                f,
                "Grundy value {grundy}. Remoteness {remoteness}: the moves left if the winner hurries and the loser stalls."
            )?;
        }
        if let Some(period) = &self.period {
            writeln!(f, "Losing piles: {}.", losing_piles(period))?;
            let Period { start, length, table_length, .. } = period;
            writeln!(
                f,
                "Proven period of the opening pile: {length}, from pile {start}. Of the whole table: {table_length}."
            )?;
        }
        Ok(())
    }
}

/// "0 and 7 mod 13", or "0 and 2; then from 11 on, 2 and 5 mod 11".
fn losing_piles(period: &Period) -> String {
    let repeating = match (period.losing_residues.as_slice(), period.length) {
        ([], _) => "none".to_owned(),
        (_, 1) => "all".to_owned(),
        (residues, length) => format!("{} mod {length}", shortened(residues, "and")),
    };
    match (period.start, period.losing_before.as_slice()) {
        (0, _) => repeating,
        (start, []) => format!("none below {start}; from there on, {repeating}"),
        (start, before) => format!("{}; from {start} on, {repeating}", shortened(before, "and")),
    }
}

pub(super) fn shortened(items: &[impl ToString], conjunction: &str) -> String {
    let mut words: Vec<_> = items.iter().take(MOST_LISTED).map(ToString::to_string).collect();
    if items.len() > MOST_LISTED {
        words.push(format!("{} more", items.len() - MOST_LISTED));
    }
    list(&words, conjunction)
}
