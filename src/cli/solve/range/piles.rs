//! Solves a run of piles under one set of rules, in one pass.

use super::{Limited, within_limits};
use crate::cli::solve::SolveArgs;
use crate::cli::solve::board::Board;
use crate::cli::solve::finding::{BoardSolver, Finding};
use crate::cli::solve::progress::with_progress;
use crate::error::Result;
use crate::theory::game::{Family, Position, Rules};
use crate::theory::solver::{Reference, Solution, Sweep, solve_with_progress};

/// `openings` ascend. An empty one stands for no pile, and has no finding.
pub(super) fn solve_each(
    args: &SolveArgs,
    rules: &Rules,
    openings: &[Vec<u64>],
) -> Result<Vec<Limited<Option<Finding>>>> {
    let findings = match openings.first().map_or(0, Vec::len) {
        0 => return Ok(vec![Ok(None)]),
        1 if rules.is_fixed() => {
            let positions = openings.iter().flatten().map(|&pile| args.position_after_last(rules, pile));
            solve_fixed_piles(rules, &positions.collect::<Result<Vec<_>>>()?, args.values)?
        }
        _ => {
            let boards = openings.iter().map(|sizes| Board::new(rules.kind(), sizes.clone(), &args.last));
            share(
                &boards.collect::<Result<Vec<_>>>()?,
                |largest| BoardSolver::new(rules, &largest.heaps, args.values),
                |solver, board| Ok(Ok(Finding::of_board(rules, board, solver))),
            )?
        }
    };
    Ok(findings.into_iter().map(|finding| finding.map(Some)).collect())
}

/// Prepares once, for the largest item that the limits allow, and answers all up to that one in order.
fn share<Item, Solver>(
    items: &[Item],
    prepare: impl Fn(&Item) -> Result<Solver>,
    mut answer: impl FnMut(&mut Solver, &Item) -> Result<Limited<Finding>>,
) -> Result<Vec<Limited<Finding>>> {
    let (mut answers, mut refusals) = (Vec::new(), Vec::new());
    for (index, largest) in items.iter().enumerate().rev() {
        match within_limits(prepare(largest))? {
            Ok(mut solver) => {
                answers = items[..=index].iter().map(|item| answer(&mut solver, item)).collect::<Result<_>>()?;
                break;
            }
            Err(limit) => refusals.push(Err(limit)),
        }
    }
    answers.extend(refusals.into_iter().rev());
    Ok(answers)
}

fn solve_fixed_piles(rules: &Rules, positions: &[Position], with_values: bool) -> Result<Vec<Limited<Finding>>> {
    let prepare = |largest: &Position| {
        let reference = with_values.then(|| Reference::new(rules, *largest)).transpose()?;
        let method = if positions.len() == 1
            || (largest.sticks() > SWEPT_TOGETHER && rules.is_range() && rules.bans().eq([1]))
        {
            Method::OneByOne
        } else {
            Method::Sweep(Box::new(Sweep::new(rules, largest.sticks())?))
        };
        Ok((method, reference))
    };
    share(positions, prepare, |(method, reference), &position| {
        Ok(method.solve(rules, position)?.map(|solution| {
            let value = reference.as_mut().and_then(|reference| {
                with_progress("Finding the values", |progress| reference.reach(position, progress))
            });
            Finding::of_pile(rules, position, solution, value)
        }))
    })
}

/// Above this, following the chains of Nehmen to each pile beats one sweep to all.
const SWEPT_TOGETHER: u64 = 100_000_000;

enum Method {
    Sweep(Box<Sweep>),
    /// As a single run does it, which may reach piles that a sweep to the end of the range does not.
    OneByOne,
    /// Larger piles would only take as long again to meet the same limit.
    GivenUp(String),
}

impl Method {
    fn solve(&mut self, rules: &Rules, position: Position) -> Result<Limited<Solution>> {
        match self {
            Self::Sweep(sweep) => {
                if with_progress("Solving", |progress| sweep.advance_to(position.sticks(), progress)).is_err() {
                    *self = Self::OneByOne;
                    return self.solve(rules, position);
                }
                let winning =
                    rules.legal_moves(position).filter(|&take| !sweep.wins(rules.after(position, take.into())));
                Ok(Ok(Solution { wins: sweep.wins(position), winning_moves: winning.collect() }))
            }
            Self::OneByOne => {
                let solution = with_progress("Solving", |progress| solve_with_progress(rules, position, progress));
                Ok(within_limits(solution)?.inspect_err(|limit| *self = Self::GivenUp(limit.clone())))
            }
            Self::GivenUp(limit) => Ok(Err(limit.clone())),
        }
    }
}
