//! Who wins, and with which moves. docs/solver.md gives the recurrence and the proofs.

mod chains;
mod cycle;
mod families;
mod layout;
mod limits;
mod period;
mod reference;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod window;

pub(crate) use chains::{ColdPiles, proven_cold_piles};
pub(crate) use families::{GrundyValues, Outcomes};
pub(crate) use limits::Progress;
pub(crate) use period::Period;
pub(crate) use reference::{Reference, Value};
pub(crate) use sweep::Sweep;
pub(crate) use table::Table;

use crate::error::Result;
use crate::theory::game::{Family, Position, Rules};

/// What a position is worth to the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether the player to move can force a win.
    pub wins: bool,
    /// Every move that forces it, ascending. A stuck player in a misère game wins with none.
    pub winning_moves: Vec<u32>,
}

/// Solves one position exactly. A huge pile is answered from a period that has been proven.
///
/// ```
/// use nehmen::{Position, Rules, solve};
///
/// // Nehmen: take 1 to 5, but not what the opponent just took.
/// let rules = Rules::up_to(5)?.forbid_ago(&[1])?;
/// assert_eq!(solve(&rules, Position::opening(2000))?.winning_moves, [4]);
/// assert!(!solve(&rules, Position::opening(13 * 10_u64.pow(16)))?.wins);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Error::Limit`](crate::Error::Limit) if the rules need too much memory, or if the pile is too
/// large to reach one stick at a time and a short search finds no period.
pub fn solve(rules: &Rules, position: Position) -> Result<Solution> {
    solve_with_progress(rules, position, &mut |_, _| {})
}

pub(crate) fn solve_with_progress(rules: &Rules, position: Position, progress: Progress) -> Result<Solution> {
    chains::solve(rules, position).map_or_else(|| solve_by_sweep(rules, position, progress), Ok)
}

fn solve_by_sweep(rules: &Rules, position: Position, progress: Progress) -> Result<Solution> {
    let mut sweep = Sweep::new(rules, position.sticks())?;
    sweep.advance_to(position.sticks(), progress)?;
    let winning_moves = moves_to_a_loss(rules, position, |next| sweep.wins(next));
    Ok(Solution { wins: sweep.wins(position), winning_moves })
}

fn moves_to_a_loss(rules: &Rules, position: Position, wins: impl Fn(Position) -> bool) -> Vec<u32> {
    rules.legal_moves(position).filter(|&take| !wins(rules.after(position, take.into()))).collect()
}
