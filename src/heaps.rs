//! Games on several heaps, where a move takes from one of them.
//!
//! ```
//! use nehmen::heaps::{Rules, solve};
//!
//! // Nim with heaps of 3, 4 and 5 is won only by taking 2 from the first.
//! let solution = solve(&Rules::any(), &[3, 4, 5])?;
//! let moves: Vec<_> = solution.winning_moves.iter().map(|chosen| (chosen.heap, chosen.take)).collect();
//! assert_eq!(moves, [(0, 2)]);
//!
//! // Take 1 to 3, and whoever takes the last one loses.
//! assert!(!solve(&Rules::up_to(3)?.misere(true), &[10_u64.pow(18), 5])?.wins);
//! # Ok::<(), nehmen::Error>(())
//! ```

use crate::error::Error;
use crate::theory::game::{self, Amounts, Family, RulesError};
use crate::theory::solver::Outcomes;

/// How many may be taken from a heap, and who wins at the end. By default whoever cannot move loses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules(game::Rules);

impl Rules {
    /// Take any amount, as in Nim.
    pub fn any() -> Self {
        Self(game::Rules::of(Amounts::Any))
    }

    /// Take 1 to half the heap, rounded down, and always at least 1.
    pub fn half() -> Self {
        Self(game::Rules::of(Amounts::Half))
    }

    /// Take any perfect square.
    pub fn squares() -> Self {
        Self(game::Rules::of(Amounts::Squares))
    }

    /// Take 1 to `max`.
    ///
    /// # Errors
    /// If `max` is 0 or over a million.
    pub fn up_to(max: u32) -> Result<Self, RulesError> {
        game::Rules::up_to(max).map(Self)
    }

    /// Take any of `amounts`.
    ///
    /// # Errors
    /// If there is no amount, or one is 0 or over a million.
    pub fn with_moves(amounts: impl IntoIterator<Item = u32>) -> Result<Self, RulesError> {
        game::Rules::with_moves(amounts).map(Self)
    }

    /// In a misère game whoever cannot move wins, so the last mover loses.
    #[must_use]
    pub fn misere(self, misere: bool) -> Self {
        Self(self.0.misere(misere))
    }
}

/// An amount, and the heap that it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Move {
    /// An index into the heaps, so counted from 0.
    pub heap: usize,
    /// How many are taken.
    pub take: u64,
}

/// What a position is worth to the player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether the player to move can force a win.
    pub wins: bool,
    /// Every move that forces it, ascending by heap and then amount. A stuck player in a misère game wins with none.
    pub winning_moves: Vec<Move>,
}

/// Solves a position of any number of heaps exactly.
///
/// # Errors
/// [`Error::Limit`] if a heap is too large for squares, or for amounts whose values are not proven to repeat in time.
pub fn solve(rules: &Rules, heaps: &[u64]) -> Result<Solution, Error> {
    let outcomes = Outcomes::new(rules.0.kind(), rules.0.is_misere(), heaps)?;
    let winning_moves = outcomes.winning_moves(heaps, None).into_iter().map(|(heap, take)| Move { heap, take });
    Ok(Solution { wins: outcomes.wins(heaps, None), winning_moves: winning_moves.collect() })
}
