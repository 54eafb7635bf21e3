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
pub use period::Period;
pub(crate) use reference::Reference;
pub use reference::Value;
pub(crate) use sweep::Sweep;
pub(crate) use table::Table;

use crate::error::{Error, Result};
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
/// [`Error::Limit`] if the rules need too much memory, or if the pile is too
/// large to reach one stick at a time and a short search finds no period.
pub fn solve(rules: &Rules, position: Position) -> Result<Solution> {
    solve_with_progress(with_fixed_amounts(rules)?, position, &mut |_, _| {})
}

/// The Grundy value and the remoteness of one position, as `nehmen solve --values` gives them.
///
/// ```
/// use nehmen::{Position, Rules, value};
///
/// // Take 1 to 3. From 10 the winner leaves 8, 4 and 0, so five moves are left.
/// let value = value(&Rules::up_to(3)?, Position::opening(10))?;
/// assert_eq!((value.grundy, value.remoteness), (2, 5));
/// # Ok::<(), nehmen::Error>(())
/// ```
///
/// # Errors
/// [`Error::Limit`] if the rules need too much memory, or the pile too much work. Every smaller pile
/// is solved in full, so this limit comes far sooner than that of [`solve`].
pub fn value(rules: &Rules, position: Position) -> Result<Value> {
    let value = Reference::new(with_fixed_amounts(rules)?, position)?.reach(position, &mut |_, _| {});
    value.ok_or_else(|| Error::Invalid("these rules do not lead to that position".to_owned()))
}

/// The losing opening piles of every size, as `nehmen solve --period` gives them.
///
/// ```
/// use nehmen::{Rules, period};
///
/// // Nehmen with moves 1 to 5 is lost from 0, 7, 13, 20, 26 and so on.
/// let period = period(&Rules::up_to(5)?.forbid_ago(&[1])?)?;
/// assert_eq!((period.start, period.length), (0, 13));
/// assert_eq!(period.losing_residues, [0, 7]);
/// assert!(period.wins(2000) && !period.wins(2002));
/// # Ok::<(), nehmen::Error>(())
/// ```
///
/// # Errors
/// [`Error::Limit`] if the rules need too much memory, or if no period is proven within the search limit.
pub fn period(rules: &Rules) -> Result<Period> {
    Period::find(with_fixed_amounts(rules)?, &mut |_, _| {})
}

/// No public constructor gives other amounts, but rules that were read from JSON may have them.
fn with_fixed_amounts(rules: &Rules) -> Result<&Rules> {
    if rules.is_fixed() {
        return Ok(rules);
    }
    Err(Error::Invalid("these amounts are not fixed, so solve them with `nehmen::heaps`".to_owned()))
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
