//! `nehmen host`: be the computer.

use std::io::{self, BufRead, Read};
use std::process::ExitCode;

use clap::Args;

use super::console;
use super::drive_flags::First;
use super::rule_flags::RuleFlags;
use crate::error::{Error, Result};
use crate::theory::game::{Game, Opening, Player, Position, Preset, Rules};
use crate::theory::host::Host;
use crate::theory::solver::Table;
use crate::theory::strategy::{Engine, Strength};

const EXAMPLES: &str = "\
Examples:
  nehmen host --game flags21
  nehmen host --sticks 20 --max 5 --first computer --strength random
  nehmen host --sticks 40 --moves 1,3,4 --rule last-two --misere
  nehmen host --heaps 3,4,5 --misere
  nehmen host --sticks 20 --max 2 --rule plain --two-players";

/// The rest of a longer line is skipped.
const LONGEST_LINE: u64 = 4096;

/// Where the amounts grow with the pile, the computer may try each of them at every turn.
const LARGEST_GROWING_PILE: u64 = 1_000_000;

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct HostArgs {
    /// Who starts; auto is a preset's starter, or else the human
    #[arg(long, value_name = "WHO", ignore_case = true, default_value = "auto")]
    first: First,

    /// How well the computer plays
    #[arg(long, ignore_case = true, default_value = "perfect")]
    strength: Strength,

    /// The seed of the computer's random choices
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Open by saying that this is a stand-in, as `nehmen run` has it do
    #[arg(long)]
    stand_in: bool,

    #[command(flatten)]
    rules: RuleFlags,
}

pub(super) fn run(args: &HostArgs) -> Result<ExitCode> {
    let (rules, heaps) = args.rules.own_game()?;
    let opening = opening(&rules, &heaps)?;
    let first = args.first.player().or(args.rules.game.map(|preset| preset.first)).unwrap_or(Player::Human);
    let game = Game::from(rules, opening, first);
    let engine = Engine::new(Table::of(game.rules(), opening)?, &game, args.strength, args.seed);
    let mut host = Host::new(game, engine, if args.rules.game == Some(Preset::FLAGS21) { "flag" } else { "stick" });
    if args.stand_in {
        console::print("This is a stand-in built into nehmen, not one of the original programs.\n")?;
    }
    console::print(&host.open())?;
    while !host.is_over() {
        let Some(line) = read_line().map_err(|error| Error::io("read standard input", error))? else {
            console::print("\nThe input ended before the game did.\n")?;
            return Ok(ExitCode::FAILURE);
        };
        if !console::print_to_reader(&host.respond(&line))? {
            break;
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn opening(rules: &Rules, heaps: &[u64]) -> Result<Position> {
    match *heaps {
        [pile] if !rules.is_fixed() && pile > LARGEST_GROWING_PILE => Err(Error::Limit(format!(
            "with these amounts a pile is played up to a limit of {LARGEST_GROWING_PILE}; `nehmen solve` takes more"
        ))),
        [pile] => Ok(Position::opening(pile)),
        _ => (Opening::stored(None, Some(heaps)).map_err(Error::Limit)?.fixed())
            .ok_or_else(|| Error::Invalid("give the size of each heap".to_owned())),
    }
}

fn read_line() -> io::Result<Option<String>> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    if input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64 == LONGEST_LINE && !line.ends_with(b"\n")
    {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| crate::parse::view::decode_file(&line)))
}
