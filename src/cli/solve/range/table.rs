//! The rows of a range as text. The columns are set beforehand, so that a row need not wait for the others.

use crate::cli::solve::SolveArgs;
use crate::cli::solve::answer::Answer;
use crate::cli::solve::finding::{Finding, GRUNDY_MEANS, REMOTENESS_MEANS, after_moves, situation};
use crate::cli::solve::words::{COLUMNS, fitted, hanging, wrapped};
use crate::theory::game::Rules;
use crate::theory::solver::Period;

const GAP: &str = "  ";

/// Before the rest of a row that is too long for one line.
const OVERFLOW: &str = "      ";

const WINS: &str = "wins: take ";

/// The width of the outcome, where the period's columns follow it.
const NARROW_OUTCOME: usize = 22;

const PERIOD_KEY: &str = "Starting with at least `from` sticks, the first player loses just when the pile, divided by \
                          `period`, leaves one of the losing remainders. This is proven, however large the pile.";
const MID_GAME_KEY: &str = "mid-game: the period of all positions, counting those where an amount is banned.";

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Max,
    Sticks,
    Grundy,
    Remoteness,
    Outcome,
    Period,
    From,
    MidGame,
    Remainders,
}

impl Column {
    fn title(self) -> &'static str {
        match self {
            Self::Max => "max",
            Self::Sticks => "sticks",
            Self::Grundy => "Grundy",
            Self::Remoteness => "remoteness",
            Self::Outcome => "the player to move",
            Self::Period => "period",
            Self::From => "from",
            Self::MidGame => "mid-game",
            Self::Remainders => "losing remainders",
        }
    }
}

pub(super) struct Table {
    /// With their widths.
    columns: Vec<(Column, usize)>,
    /// What all the rows share, and the titles.
    pub heading: String,
    /// What the titles mean.
    pub key: String,
}

impl Table {
    /// `rules` are those of the first row.
    pub fn new(args: &SolveArgs, rules: &Rules, openings: &[Vec<u64>]) -> Self {
        let (maxes, piles) = (args.rules.max_range(), args.rules.pile_range());
        let opening = openings.last().filter(|opening| !opening.is_empty());
        let has_periods = args.period && maxes.is_some();
        let has_remoteness = args.values && rules.is_fixed() && !args.rules.has_heaps();
        let has_mid_game = has_periods && rules.memory() > 0;
        let max_digits = maxes.as_ref().map_or(0, |range| range.end().to_string().len());
        let pile_digits = opening.and_then(|sizes| sizes.iter().max()).map_or(0, |size| size.to_string().len());
        let wanted = [
            (Column::Max, maxes.is_some(), max_digits),
            (Column::Sticks, piles.is_some(), pile_digits),
            (Column::Grundy, args.values, if rules.is_fixed() { max_digits } else { pile_digits }),
            (Column::Remoteness, has_remoteness, 0),
            (Column::Outcome, opening.is_some(), NARROW_OUTCOME),
            (Column::Period, has_periods, 0),
            (Column::From, has_periods, 6),
            (Column::MidGame, has_mid_game, 0),
            (Column::Remainders, has_periods, 0),
        ];
        let shown = wanted.into_iter().filter(|&(_, is_shown, _)| is_shown);
        let mut columns: Vec<_> = shown.map(|(column, _, width)| (column, width.max(column.title().len()))).collect();
        if let Some(((Column::Outcome | Column::Remainders, width), others)) = columns.split_last_mut() {
            *width = COLUMNS.saturating_sub(others.iter().map(|(_, width)| width + GAP.len()).sum()).max(*width);
        }

        let amounts = if maxes.is_some() { "1 to max".to_owned() } else { rules.describe_amounts() };
        let mut heading =
            wrapped(&format!("Rules: {}.", rules.to_string().replacen(&rules.describe_amounts(), &amounts, 1)));
        match opening {
            Some(opening) if piles.is_none() => {
                heading += &wrapped(&format!("With {}:", situation(opening, &args.last)))
            }
            _ if !args.last.is_empty() => heading += &wrapped(&format!("With each pile{}:", after_moves(&args.last))),
            _ => {}
        }
        let key = [
            args.values.then(|| format!("Grundy: {GRUNDY_MEANS}.")),
            has_remoteness.then(|| format!("remoteness: {REMOTENESS_MEANS}.")),
            has_periods.then(|| PERIOD_KEY.to_owned()),
            has_mid_game.then(|| MID_GAME_KEY.to_owned()),
        ];
        let mut table = Self { columns, heading, key: key.iter().flatten().map(|note| wrapped(note)).collect() };
        let titles = table.line(|column, _| Some(column.title().to_owned()), "");
        table.heading = if table.is_bare() { String::new() } else { format!("{}\n{titles}", table.heading) };
        table
    }

    /// With --strategy alone a row would hold only its name, so there is no table.
    fn is_bare(&self) -> bool {
        self.columns.len() == 1
    }

    pub fn row(&self, opening: &[u64], answer: &Answer) -> String {
        if self.is_bare() {
            return String::new();
        }
        let cell = |column, width| {
            (name_cell(column, answer.rules, opening))
                .or_else(|| finding_cell(column, answer.finding.as_ref()?, width))
                .or_else(|| period_cell(column, answer.overview.period.as_ref()?, width))
        };
        self.line(cell, "")
    }

    pub fn refusal(&self, rules: &Rules, opening: &[u64], limit: &str) -> String {
        self.line(|column, _| name_cell(column, rules, opening), &format!("not solved: {limit}"))
    }

    fn line(&self, cell: impl Fn(Column, usize) -> Option<String>, remark: &str) -> String {
        let padded = self.columns.iter().filter_map(|&(column, width)| {
            let (text, is_words) = (cell(column, width)?, matches!(column, Column::Outcome | Column::Remainders));
            Some(if is_words { format!("{text:<width$}{GAP}") } else { format!("{text:>width$}{GAP}") })
        });
        hanging((padded.collect::<String>() + remark).trim_end(), OVERFLOW)
    }
}

fn name_cell(column: Column, rules: &Rules, opening: &[u64]) -> Option<String> {
    match column {
        Column::Max => Some(rules.max_take().to_string()),
        Column::Sticks => opening.first().map(u64::to_string),
        _ => None,
    }
}

fn finding_cell(column: Column, finding: &Finding, width: usize) -> Option<String> {
    Some(match column {
        Column::Grundy => finding.grundy?.to_string(),
        Column::Remoteness => finding.remoteness?.to_string(),
        Column::Outcome if !finding.wins => "loses".to_owned(),
        Column::Outcome if finding.is_stuck => "wins: cannot move".to_owned(),
        Column::Outcome => WINS.to_owned() + &fitted(&finding.winning_moves, "or", width.saturating_sub(WINS.len())),
        _ => return None,
    })
}

fn period_cell(column: Column, period: &Period, width: usize) -> Option<String> {
    Some(match column {
        Column::Period => period.length.to_string(),
        Column::From => period.start.to_string(),
        Column::MidGame => period.table_length.map_or_else(|| "unknown".to_owned(), |length| length.to_string()),
        Column::Remainders if period.losing_residues.is_empty() => "none".to_owned(),
        Column::Remainders => fitted(&period.losing_residues, "and", width),
        _ => return None,
    })
}
