//! `solve` for several heaps, and for one pile with amounts that are not fixed.

use super::answer::Answer;
use super::board::Board;
use super::finding::{BoardSolver, Finding};
use super::overview::Overview;
use super::{SolveArgs, bad_step};
use crate::error::{Error, Result};
use crate::report::board_csv::BoardCsv;
use crate::report::map::{Map, Route, refuse_heaps};
use crate::theory::game::{Family, Position, Rules};

pub(super) fn solve(args: &SolveArgs, rules: &Rules, opening: Vec<u64>) -> Result<()> {
    let mut board = Board::new(rules.kind(), opening.clone(), &args.last)?;
    let mut route = Vec::new();
    for (number, &step) in (1..).zip(&args.after) {
        route.extend(args.draws().then(|| on_map(rules, &board)).transpose()?);
        board.play(rules.kind(), step).map_err(|fault| bad_step(number, &fault))?;
    }
    let end = args.draws().then(|| on_map(rules, &board)).transpose()?;
    args.check_outputs()?;

    let first = args.players_are_known().then(|| args.first());
    let to_move = first.map(|first| if args.after.len().is_multiple_of(2) { first } else { first.other() });

    // Whatever can be refused is refused before anything is written.
    let csv = args.table.as_ref().map(|_| BoardCsv::new(rules, &opening, args.values)).transpose()?;
    let solver = (!args.file_takes_stdout()).then(|| BoardSolver::new(rules, &board.heaps, args.values)).transpose()?;
    let finding = solver.map(|solver| Finding::of_board(rules, &board, &solver).for_player(to_move));
    let overview = Overview::new(args, rules)?;
    let map = end.map(|end| Map::new(rules, Route::through(route, end, first), &mut |_, _| {})).transpose()?;

    if let Some(csv) = csv {
        args.write_table(|out, progress| csv.write(out, progress))?;
    }
    args.show(&Answer { rules, finding, overview: &overview }, map)
}

fn on_map(rules: &Rules, board: &Board) -> Result<Position> {
    let pile = board.pile().ok_or_else(refuse_heaps)?;
    let Some(last) = board.last else { return Ok(Position::opening(pile)) };
    let last = u32::try_from(last)
        .map_err(|_| Error::Limit(format!("a map shows last moves up to a limit of {}, not {last}", u32::MAX)))?;
    Ok(rules.after(Position::opening(0), last.into()).with_sticks(pile))
}
