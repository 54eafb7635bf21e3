//! `nehmen solve`: who wins, with which moves, and the tables and pictures that show why.

mod answer;
mod board;
mod families;
mod finding;
mod overview;
mod progress;
mod range;
mod words;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use self::answer::Answer;
use self::board::Step;
use self::finding::Finding;
use self::overview::Overview;
use self::progress::with_progress;
use self::words::{COLUMNS, wrapped};
use super::console;
use super::rule_flags::{RuleFlags, parse_number};
use crate::error::{Error, Result};
use crate::report::csv::Csv;
use crate::report::map::{Map, Route};
use crate::system::store::Kind;
use crate::text::count;
use crate::theory::game::{Game, IllegalMove, Player, Position, Rules};
use crate::theory::solver::{Progress, Reference, solve_with_progress};

/// The file name that stands for standard output.
const STDOUT: &str = "-";

const EXAMPLES: &str = "\
Examples:
  nehmen solve --game nehmen2                      Who wins, and with which moves
  nehmen solve --game nehmen2 --after 4,7          The same, two moves later
  nehmen solve --max 25 --strategy                 How to win, as a rule to follow
  nehmen solve --max 5 --period                    The losing piles, for every size
  nehmen solve --sticks 1..20 --max 5              A row for each pile
  nehmen solve --max 1..40 --period                A row for each largest move
  nehmen solve --sticks 60 --max 5 --map           Won and lost positions, drawn
  nehmen solve --game nehmen1 --table --values     Every position, as CSV
  nehmen solve --heaps 3,4,5 --after 1:2           Nim, after taking 2 from heap 1
  nehmen solve --sticks 1e18 --rule fibonacci      Up to twice the last move
  nehmen solve --sticks 1_000_000_000_000 --max 30 --rule last-two";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct SolveArgs {
    #[command(flatten)]
    rules: RuleFlags,

    /// Play these moves from the opening first, as in 3,5; with --heaps each is HEAP:AMOUNT
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with = "last", help_heading = "Position")]
    after: Vec<Step>,

    /// The recent moves, oldest first, with --sticks as the pile now
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_last, help_heading = "Position")]
    last: Vec<u64>,

    /// Add the Grundy value, and for one pile with fixed amounts the remoteness
    #[arg(long, help_heading = "Output")]
    values: bool,

    /// Say how to win, as a rule that a person can follow; needs no pile
    #[arg(long, help_heading = "Output")]
    strategy: bool,

    /// Say which starting piles lose, and how that pattern repeats; needs no pile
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

    /// Print the answer as JSON; a range gives an array
    #[arg(long, help_heading = "Output")]
    json: bool,
}

pub(super) fn run(args: SolveArgs) -> Result<ExitCode> {
    if args.rules.has_range() {
        return range::solve(&args);
    }
    let (rules, heaps) = args.game(&args.rules)?;
    match heaps[..] {
        [] => args.show(&Answer { rules: &rules, finding: None, overview: &Overview::new(&args, &rules)? }, None)?,
        [sticks] if rules.is_fixed() => solve_fixed_pile(&args, &rules, sticks)?,
        _ => families::solve(&args, &rules, heaps)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn solve_fixed_pile(args: &SolveArgs, rules: &Rules, sticks: u64) -> Result<()> {
    let game = args.play_after(rules, sticks)?;
    let position = if args.last.is_empty() { game.position() } else { args.position_after_last(rules, sticks)? };
    args.check_outputs()?;

    // Whatever can be refused is refused before anything is written.
    let csv = args.table.as_ref().map(|_| Csv::new(rules, sticks, args.values)).transpose()?;
    let finding = (!args.file_takes_stdout()).then(|| args.finding(&game, position)).transpose()?;
    let overview = Overview::new(args, rules)?;
    let map = args.draws().then(|| args.chart(&game, position)).transpose()?;

    if let Some(csv) = csv {
        args.write_table(|out, progress| csv.write(out, progress))?;
    }
    args.show(&Answer { rules, finding, overview: &overview }, map)
}

impl SolveArgs {
    /// The rules, with the heaps or the one pile. There is none if only the game as a whole is asked about.
    fn game(&self, flags: &RuleFlags) -> Result<(Rules, Vec<u64>)> {
        let (rules, sizes) = if flags.has_opening() || !(self.period || self.strategy) {
            flags.own_game()?
        } else if let Some(flag) = self.flag_that_needs_a_pile() {
            return Err(Error::Invalid(format!("{flag} needs a pile; give one with --sticks N")));
        } else {
            (flags.own_rules()?, Vec::new())
        };
        Overview::check(self, &rules)?;
        Ok((rules, sizes))
    }

    fn flag_for_one_position(&self) -> Option<&'static str> {
        let drawn_or_played = self.map.then_some("--map").or((!self.after.is_empty()).then_some("--after"));
        drawn_or_played.or_else(|| self.files().next().map(|(flag, _)| flag))
    }

    fn flag_that_needs_a_pile(&self) -> Option<&'static str> {
        self.flag_for_one_position()
            .or(self.values.then_some("--values"))
            .or((!self.last.is_empty()).then_some("--last"))
    }

    fn write_table(&self, write: impl FnOnce(&mut dyn Write, Progress) -> io::Result<()>) -> Result<()> {
        match &self.table {
            Some(path) if is_stdout(path) => console::print_with(|out| write(out, &mut |_, _| {})),
            Some(path) => {
                with_progress("Writing the table", |progress| Kind::Table.write(path, |out| write(out, progress)))
            }
            None => Ok(()),
        }
    }

    fn show(&self, answer: &Answer, map: Option<Map>) -> Result<()> {
        if let (Some(path), Some(map)) = (&self.svg, &map) {
            let fill = |out: &mut dyn Write| -> io::Result<()> { write!(out, "{}", map.svg()) };
            if is_stdout(path) { console::print_with(fill) } else { Kind::Svg.write(path, fill) }?;
        }
        if self.json {
            console::print_json(answer)?;
        } else if !self.file_takes_stdout() {
            console::print(&answer.to_string())?;
        }
        if let Some(map) = map.filter(|_| self.map) {
            let text = map.text(terminal_columns()).to_string();
            let (caption, drawing) = text.split_once('\n').unwrap_or((&text, ""));
            console::print(&format!("\n{}{drawing}", wrapped(caption)))?;
        }
        Ok(())
    }

    fn draws(&self) -> bool {
        self.map || self.svg.is_some()
    }

    fn first(&self) -> Player {
        self.rules.game.map_or(Player::Human, |preset| preset.first)
    }

    fn play_after(&self, rules: &Rules, sticks: u64) -> Result<Game> {
        let mut game = Game::new(rules.clone(), sticks, self.first());
        for (number, &Step { heap, take }) in (1..).zip(&self.after) {
            if heap.is_some() {
                return Err(bad_step(number, board::ONE_PILE));
            }
            let pile = count(game.position().sticks(), "stick");
            (u32::try_from(take).map_or(Err(IllegalMove::Amount), |take| game.play(take.into())))
                .map_err(|why| bad_step(number, &format!("takes {take} of {pile}, but {why}")))?;
        }
        Ok(game)
    }

    fn position_after_last(&self, rules: &Rules, sticks: u64) -> Result<Position> {
        let narrowed = |&take: &u64| u32::try_from(take).map_err(|_| bad_last(take, IllegalMove::Amount));
        let last = self.last.iter().map(narrowed).collect::<Result<Vec<_>>>()?;
        rules.position(sticks, &last).map_err(|(take, why)| bad_last(take.into(), why))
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
            ("--strategy", self.strategy),
            ("--values", self.values && self.table.is_none()),
        ];
        for (flag, path) in self.files() {
            if !is_stdout(path) {
                if flag == "--svg" { Kind::Svg } else { Kind::Table }.check(path)?;
            } else if let Some((rival, _)) = printed.iter().find(|(_, asked)| *asked) {
                return Err(Error::Invalid(format!(
                    "{flag} and {rival} would both print to stdout; give {flag} a FILE"
                )));
            }
        }
        Ok(())
    }

    fn finding(&self, game: &Game, position: Position) -> Result<Finding> {
        let rules = game.rules();
        let reference = self.values.then(|| Reference::new(rules, position)).transpose()?;
        let solution = with_progress("Solving", |progress| solve_with_progress(rules, position, progress))?;
        let value = reference.and_then(|mut reference| {
            with_progress("Finding the values", |progress| reference.reach(position, progress))
        });
        let to_move = self.players_are_known().then(|| game.to_move());
        Ok(Finding::of_pile(rules, position, solution, value).for_player(to_move))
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

fn parse_last(text: &str) -> Result<u64, &'static str> {
    parse_number(text).ok_or("a move is a whole number")
}

fn bad_step(number: usize, fault: &str) -> Error {
    Error::Invalid(format!("move {number} of --after {fault}"))
}

fn bad_last(take: u64, why: IllegalMove) -> Error {
    Error::Invalid(format!("--last holds a move of {take}, but {why}"))
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new(STDOUT)
}

fn terminal_columns() -> usize {
    terminal_size::terminal_size_of(io::stdout()).map_or(COLUMNS, |(width, _)| width.0.into())
}
