//! `nehmen solve`: who wins, with which moves, and the tables and pictures that show why.

mod answer;
mod progress;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use self::answer::Answer;
use self::progress::with_progress;
use super::console;
use super::rule_flags::RuleFlags;
use crate::error::{Error, Result};
use crate::game::{Game, Player, Position, Rules};
use crate::report::csv::Csv;
use crate::report::map::{Map, Route};
use crate::solver::{Period, Reference, solve_with_progress};
use crate::store::{check_writable, write_whole};
use crate::text::count;

/// The file name that stands for standard output.
const STDOUT: &str = "-";

/// For a map that goes to a file or a pipe.
const DEFAULT_COLUMNS: usize = 120;

const EXAMPLES: &str = "\
Examples:
  nehmen solve --game nehmen2                      Who wins, and with which moves
  nehmen solve --game nehmen2 --after 4,7          The same, two moves later
  nehmen solve --sticks 2000 --max 5 --period      The losing piles, for every size
  nehmen solve --sticks 60 --max 5 --map           Won and lost positions, drawn
  nehmen solve --game nehmen1 --table --values     Every position, as CSV
  nehmen solve --sticks 1_000_000_000_000 --max 30 --rule last-two";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct SolveArgs {
    #[command(flatten)]
    rules: RuleFlags,

    /// Play these moves from the opening pile first, as in 3,5
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with = "last", help_heading = "Position")]
    after: Vec<u32>,

    /// The recent moves, oldest first, with --sticks as the pile now
    #[arg(long, value_name = "LIST", value_delimiter = ',', help_heading = "Position")]
    last: Vec<u32>,

    /// Add the Grundy value and the remoteness
    #[arg(long, help_heading = "Output")]
    values: bool,

    /// Add the losing opening piles of every size, with their proven period
    #[arg(long, help_heading = "Output")]
    period: bool,

    /// Draw the won and lost positions in the terminal
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    map: bool,

    /// Draw them as a picture, with the moves of --after (- for stdout)
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    svg: Option<PathBuf>,

    /// Write every position up to the pile as CSV, to FILE or else to stdout
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = STDOUT, help_heading = "Output")]
    table: Option<PathBuf>,

    /// Print the answer as JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub(super) fn run(args: SolveArgs) -> Result<ExitCode> {
    let (rules, sizes) = args.rules.own_game()?;
    let sticks = sizes.iter().sum();
    let game = args.play_after(&rules, sticks)?;
    let position = if args.last.is_empty() { game.position() } else { args.position_after_last(&rules, sticks)? };
    args.check_outputs()?;

    // Whatever can be refused is refused before anything is written.
    let csv = args.table.as_ref().map(|_| Csv::new(&rules, sticks, args.values)).transpose()?;
    let answer = (!args.file_takes_stdout()).then(|| args.answer(&game, position)).transpose()?;
    let map = (args.map || args.svg.is_some()).then(|| args.chart(&game, position)).transpose()?;

    if let (Some(path), Some(csv)) = (&args.table, csv) {
        if is_stdout(path) {
            console::print_with(|out| csv.write(out, &mut |_, _| {}))?;
        } else {
            with_progress("Writing the table", |progress| write_whole(path, |out| csv.write(out, progress)))?;
        }
    }
    if let (Some(path), Some(map)) = (&args.svg, &map) {
        let fill = |out: &mut dyn Write| -> io::Result<()> { write!(out, "{}", map.svg()) };
        if is_stdout(path) { console::print_with(fill) } else { write_whole(path, fill) }?;
    }
    match answer {
        Some(answer) if args.json => console::print_json(&answer.json())?,
        Some(answer) => console::print(&answer.to_string())?,
        None => {}
    }
    if let Some(map) = map.filter(|_| args.map) {
        console::print(&format!("\n{}", map.text(terminal_columns())))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl SolveArgs {
    fn play_after(&self, rules: &Rules, sticks: u64) -> Result<Game> {
        let mut game = Game::new(rules.clone(), sticks, self.rules.game.map_or(Player::Human, |preset| preset.first));
        for (number, &take) in (1..).zip(&self.after) {
            let pile = count(game.position().sticks(), "stick");
            game.play(take.into())
                .map_err(|why| Error::Invalid(format!("move {number} of --after takes {take} of {pile}, but {why}")))?;
        }
        Ok(game)
    }

    fn position_after_last(&self, rules: &Rules, sticks: u64) -> Result<Position> {
        (rules.position(sticks, &self.last))
            .map_err(|(take, why)| Error::Invalid(format!("--last holds a move of {take}, but {why}")))
    }

    /// A preset names the players, unless `--last` leaves open whose turn it is.
    fn players_are_known(&self) -> bool {
        self.rules.game.is_some() && self.last.is_empty()
    }

    fn files(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let files = [("--table", &self.table), ("--svg", &self.svg)];
        files.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)))
    }

    fn file_takes_stdout(&self) -> bool {
        self.files().any(|(_, path)| is_stdout(path))
    }

    fn check_outputs(&self) -> Result<()> {
        if self.table.is_some() && self.table == self.svg {
            return Err(Error::Invalid("--table and --svg need a FILE each".to_owned()));
        }
        let printed = [
            ("--json", self.json),
            ("--map", self.map),
            ("--period", self.period),
            ("--values", self.values && self.table.is_none()),
        ];
        for (flag, path) in self.files() {
            if !is_stdout(path) {
                check_writable(path)?;
            } else if let Some((rival, _)) = printed.iter().find(|(_, asked)| *asked) {
                return Err(Error::Invalid(format!(
                    "{flag} and {rival} would both print to stdout; give {flag} a FILE"
                )));
            }
        }
        Ok(())
    }

    fn answer<'a>(&self, game: &'a Game, position: Position) -> Result<Answer<'a>> {
        let rules = game.rules();
        let reference = self.values.then(|| Reference::new(rules, position)).transpose()?;
        let find_period = || with_progress("Looking for a period", |progress| Period::find(rules, progress));
        let period = self.period.then(find_period).transpose()?;
        let solution = with_progress("Solving", |progress| solve_with_progress(rules, position, progress))?;
        let value = reference.and_then(|mut reference| {
            with_progress("Finding the values", |progress| reference.advance_to(position.sticks(), progress));
            reference.value(position)
        });
        let to_move = self.players_are_known().then(|| game.to_move());
        Ok(Answer { rules, position, to_move, solution, value, period })
    }

    fn chart(&self, game: &Game, position: Position) -> Result<Map> {
        let route = match (self.last.is_empty(), self.players_are_known()) {
            (false, _) => Route::at(position),
            (true, true) => Route::of(game, None),
            (true, false) => Route::of(game, None).anonymous(),
        };
        with_progress("Drawing the map", |progress| Map::new(game.rules(), route, progress))
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new(STDOUT)
}

fn terminal_columns() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(DEFAULT_COLUMNS, |(width, _)| width.0.into())
}
