//! Games on several heaps, where a move takes from one of them. One heap is one pile, so this is also
//! where to solve a pile whose amounts are not fixed.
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
use crate::theory::solver::{GrundyValues, Outcomes};

/// How many may be taken from a heap, and who wins at the end. By default whoever cannot move loses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    game: game::Rules,
    /// Only the Fibonacci rule depends on it.
    last: Option<u64>,
}

impl Rules {
    fn of(game: game::Rules) -> Self {
        Self { game, last: None }
    }

    /// Take any amount, as in Nim.
    pub fn any() -> Self {
        Self::of(game::Rules::of(Amounts::Any))
    }

    /// Take 1 to half the heap, rounded down, and always at least 1.
    pub fn half() -> Self {
        Self::of(game::Rules::of(Amounts::Half))
    }

    /// Take any perfect square.
    pub fn squares() -> Self {
        Self::of(game::Rules::of(Amounts::Squares))
    }

    /// Fibonacci Nim, which is for one heap: take up to twice the `last` move, or less than all if there was none.
    ///
    /// ```
    /// use nehmen::heaps::{Rules, solve};
    ///
    /// // Taking 2 wins from 20, since it leaves the opponent no way to reach 13.
    /// assert_eq!(solve(&Rules::fibonacci(None)?, &[20])?.winning_moves[0].take, 2);
    /// assert!(!solve(&Rules::fibonacci(Some(2))?, &[18])?.wins);
    /// # Ok::<(), nehmen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `last` is 0.
    pub fn fibonacci(last: Option<u64>) -> Result<Self, RulesError> {
        if last == Some(0) {
            return Err(RulesError::Amount(0));
        }
        Ok(Self { game: game::Rules::of(Amounts::Fibonacci), last })
    }

    /// Take 1 to `max`.
    ///
    /// # Errors
    /// If `max` is 0 or over a million.
    pub fn up_to(max: u32) -> Result<Self, RulesError> {
        game::Rules::up_to(max).map(Self::of)
    }

    /// Take any of `amounts`.
    ///
    /// # Errors
    /// If there is no amount, or one is 0 or over a million.
    pub fn with_moves(amounts: impl IntoIterator<Item = u32>) -> Result<Self, RulesError> {
        game::Rules::with_moves(amounts).map(Self::of)
    }

    /// In a misère game whoever cannot move wins, so the last mover loses.
    #[must_use]
    pub fn misere(self, misere: bool) -> Self {
        Self { game: self.game.misere(misere), ..self }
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

/// The Grundy values of a position and of its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// It is 0 exactly when the player to move loses, so a stuck player in a misère game has 1.
    pub grundy: u64,
    /// The value of each heap alone, in normal play. Fibonacci Nim is no sum of heaps, and has none.
    pub heap_values: Vec<u64>,
}

/// Solves a position of any number of heaps exactly.
///
/// # Errors
/// [`Error::Limit`] if a heap is too large for squares, or for amounts whose values are not proven to repeat in time.
/// [`Error::Invalid`] if the Fibonacci rule is not given exactly one heap.
pub fn solve(rules: &Rules, heaps: &[u64]) -> Result<Solution, Error> {
    let outcomes = Outcomes::new(rules.game.kind(), rules.game.is_misere(), heaps)?;
    let winning_moves = outcomes.winning_moves(heaps, rules.last).into_iter().map(|(heap, take)| Move { heap, take });
    Ok(Solution { wins: outcomes.wins(heaps, rules.last), winning_moves: winning_moves.collect() })
}

/// The Grundy values of a position, as `nehmen solve --heaps … --values` gives them.
///
/// ```
/// use nehmen::heaps::{Rules, value};
///
/// // Take 1 to 3. A heap is worth its remainder by 4, and a position the XOR of those.
/// let value = value(&Rules::up_to(3)?, &[5, 10, 16])?;
/// assert_eq!((value.grundy, value.heap_values), (3, vec![1, 2, 0]));
/// # Ok::<(), nehmen::Error>(())
/// ```
///
/// # Errors
/// As for [`solve`], but a single heap has a lower limit: a million for squares, and 5,000 for Fibonacci Nim.
pub fn value(rules: &Rules, heaps: &[u64]) -> Result<Value, Error> {
    let values = GrundyValues::new(rules.game.kind(), rules.game.is_misere(), heaps)?;
    Ok(Value { grundy: values.of(heaps, rules.last), heap_values: values.of_each(heaps).unwrap_or_default() })
}
