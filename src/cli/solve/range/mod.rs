//! `solve` for a range of `--max` or `--sticks`: a row for each value, printed as soon as it is known.

mod piles;
mod table;

use std::process::ExitCode;

use serde::Serialize;

use self::table::Table;
use super::SolveArgs;
use super::answer::Answer;
use super::finding::Stock;
use super::overview::Overview;
use super::words::wrapped;
use crate::cli::console;
use crate::error::{Error, Result};
use crate::theory::game::Rules;

const MOST_ROWS: u128 = 10_000;

pub(super) fn solve(args: &SolveArgs) -> Result<ExitCode> {
    check(args)?;
    let maxes = args.rules.max_range().map_or(vec![None], |range| range.map(Some).collect());
    let (first_rules, opening) = args.game(&args.rules.narrowed(maxes.first().copied().flatten()))?;
    // A bad end of the range is refused before any row is printed.
    args.game(&args.rules.narrowed(maxes.last().copied().flatten()))?;
    let openings = args.rules.pile_range().map_or(vec![opening], |range| range.map(|pile| vec![pile]).collect());

    let mut rows = Rows { table: Table::new(args, &first_rules, &openings), json: args.json, printed: 0, refused: 0 };
    let mut afterword = String::new();
    for &max in &maxes {
        let (rules, _) = args.game(&args.rules.narrowed(max))?;
        let overview = within_limits(Overview::new(args, &rules))?;
        if !rows.print_all(args, &rules, &overview, &openings)? {
            return Ok(ExitCode::SUCCESS);
        }
        match overview {
            Ok(overview) if max.is_none() => {
                afterword = overview.period_in_words(&rules) + &overview.strategy_in_words()
            }
            Ok(overview) if args.strategy => {
                afterword += &format!("\n{}{}", wrapped(&format!("Rules: {rules}.")), overview.strategy_in_words());
            }
            _ => {}
        }
    }
    rows.finish(&afterword)
}

fn check(args: &SolveArgs) -> Result<()> {
    if let Some(flag) = args.flag_for_one_position() {
        return Err(Error::Invalid(format!(
            "{flag} is about one game, so it cannot go with a range; give --sticks and --max one number each"
        )));
    }
    let maxes = args.rules.max_range().map_or(1, |range| u128::from(range.end() - range.start()) + 1);
    let piles = args.rules.pile_range().map_or(1, |range| u128::from(range.end() - range.start()) + 1);
    match maxes * piles {
        rows if rows > MOST_ROWS => {
            Err(Error::Limit(format!("that makes {rows} rows, past the limit of {MOST_ROWS}; give a shorter range")))
        }
        _ => Ok(()),
    }
}

/// A result, or the words of the limit that it is past. That costs only its own row.
type Limited<T> = Result<T, String>;

fn within_limits<T>(result: Result<T>) -> Result<Limited<T>> {
    match result {
        Err(Error::Limit(limit)) => Ok(Err(limit)),
        other => other.map(Ok),
    }
}

#[derive(Serialize)]
struct Refusal<'a> {
    rules: &'a Rules,
    #[serde(flatten)]
    stock: Option<Stock>,
    error: &'a str,
}

struct Rows {
    table: Table,
    json: bool,
    printed: u64,
    refused: u64,
}

impl Rows {
    /// The rows of one set of rules. Tells whether anybody is still reading.
    fn print_all(
        &mut self,
        args: &SolveArgs,
        rules: &Rules,
        overview: &Limited<Overview>,
        openings: &[Vec<u64>],
    ) -> Result<bool> {
        let findings = match overview {
            Ok(_) => piles::solve_each(args, rules, openings)?,
            Err(limit) => openings.iter().map(|_| Err(limit.clone())).collect(),
        };
        for (opening, finding) in openings.iter().zip(findings) {
            let answer = finding
                .and_then(|finding| Ok(Answer { rules, finding, overview: overview.as_ref().map_err(String::clone)? }));
            let row = match &answer {
                Ok(answer) if self.json => array_item(answer)?,
                Ok(answer) => self.table.row(opening, answer),
                Err(error) if self.json => {
                    array_item(&Refusal { rules, stock: (!opening.is_empty()).then(|| Stock::of(opening)), error })?
                }
                Err(limit) => self.table.refusal(rules, opening, limit),
            };
            let before = match (self.json, self.printed) {
                (true, 0) => "[\n",
                (true, _) => ",\n",
                (false, 0) => &self.table.heading,
                (false, _) => "",
            };
            if !console::print_to_reader(&format!("{before}{row}"))? {
                return Ok(false);
            }
            self.printed += 1;
            self.refused += u64::from(answer.is_err());
        }
        Ok(true)
    }

    fn finish(self, afterword: &str) -> Result<ExitCode> {
        let notes = self.table.key + afterword;
        let notes = notes.trim_start();
        let why_unknown = if notes.is_empty() || self.table.heading.is_empty() { "" } else { "\n" };
        console::print(&if self.json { "\n]\n".to_owned() } else { format!("{why_unknown}{notes}") })?;
        match self.refused {
            0 => Ok(ExitCode::SUCCESS),
            refused => Err(Error::Limit(format!("a limit was reached in {refused} of {} rows", self.printed))),
        }
    }
}

fn array_item(item: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(item).map_err(|error| Error::io("write the answer as JSON", error))?;
    Ok(textwrap::indent(&json, "  "))
}
