//! Which amounts may be taken, which repeats are banned, and who wins at the end.

use std::collections::VecDeque;
use std::fmt;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Amounts, Bid, Family, Move, Position};
use crate::text::list;

/// The furthest back that a ban can reach, in moves.
pub(crate) const MAX_MEMORY: usize = 3;

/// The largest amount that any rules may allow.
const MAX_TAKE: u32 = 1_000_000;

/// What most games allow at once.
pub(crate) const USUAL_TAKE: u32 = 4;

/// Rules that are spelt differently, and reach more positions than this, are taken to differ.
const MOST_COMPARED: usize = 100_000;

/// The names that `--rule` takes, each with the turns ago that it bans.
pub(crate) const NAMED_RULES: [(&str, &[usize]); 5] =
    [("nehmen", &[1]), ("plain", &[]), ("own-last", &[2]), ("last-two", &[1, 2]), ("opponent-last-two", &[1, 3])];

/// The rules of a take-away game on one pile.
///
/// ```
/// use nehmen::{Position, Rules};
///
/// // Nehmen: take 1 to 5, but not what the opponent just took.
/// let rules = Rules::up_to(5)?.forbid_ago(&[1])?;
/// let position = rules.play(Position::opening(7), 3)?;
/// assert_eq!(rules.legal_moves(position).collect::<Vec<_>>(), [1, 2, 4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Rules {
    amounts: Amounts,
    /// Index 0 bans the move made one turn ago.
    bans: [bool; MAX_MEMORY],
    misere: bool,
    two_players: bool,
}

/// Why some rules make no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// No amount may be taken.
    #[error("the rules must allow at least one move")]
    NoMoves,
    /// An amount is 0 or over a million.
    #[error("a move must be between 1 and {MAX_TAKE}, not {0}")]
    Amount(u32),
    /// A ban reaches 0 turns back, or more than three.
    #[error("a ban can reach 1 to {MAX_MEMORY} turns back, not {0}")]
    Reach(usize),
}

/// Why a move is against the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The rules never allow this amount.
    #[error("that is not an amount the rules allow")]
    Amount,
    /// The pile is smaller than the amount.
    #[error("that is more than the pile holds")]
    MoreThanPile,
    /// It equals the move made this many turns ago.
    #[error("that repeats {}", describe_ago(*.0))]
    Repeat(usize),
    /// In a game with several heaps, it names none of them.
    #[error("there is no such heap")]
    NoSuchHeap,
}

impl Rules {
    /// Take 1 to `max`, with no ban; whoever cannot move loses.
    ///
    /// # Errors
    /// If `max` is 0 or over a million.
    pub fn up_to(max: u32) -> Result<Self, RulesError> {
        check_amount(max)?;
        Self::with_moves(1..=max)
    }

    /// Take any of `amounts`, with no ban; whoever cannot move loses.
    ///
    /// # Errors
    /// If there is no amount, or one is 0 or over a million.
    pub fn with_moves(amounts: impl IntoIterator<Item = u32>) -> Result<Self, RulesError> {
        let mut amounts = amounts.into_iter().map(check_amount).collect::<Result<Vec<_>, _>>()?;
        amounts.sort_unstable();
        amounts.dedup();
        if amounts.is_empty() {
            return Err(RulesError::NoMoves);
        }
        Ok(Self::of(Amounts::Set(amounts.into())))
    }

    /// With no ban; whoever cannot move loses.
    pub(crate) fn of(amounts: Amounts) -> Self {
        Self { amounts, bans: [false; MAX_MEMORY], misere: false, two_players: false }
    }

    /// Bans a move equal to the one made any of `turns` ago, in place of any earlier ban.
    /// `&[1]` is the Nehmen rule.
    ///
    /// # Errors
    /// If one of `turns` is not 1, 2 or 3.
    pub fn forbid_ago(mut self, turns: &[usize]) -> Result<Self, RulesError> {
        self.bans = [false; MAX_MEMORY];
        for &ago in turns {
            *self.bans.get_mut(ago.wrapping_sub(1)).ok_or(RulesError::Reach(ago))? = true;
        }
        Ok(self)
    }

    /// In a misère game whoever cannot move wins, so the last mover loses.
    #[must_use]
    pub fn misere(self, misere: bool) -> Self {
        Self { misere, ..self }
    }

    /// In a game for two people the program has no player of its own.
    #[must_use]
    pub(crate) fn two_players(self, two_players: bool) -> Self {
        Self { two_players, ..self }
    }

    /// The moves open to the player to move, ascending.
    pub fn legal_moves(&self, position: Position) -> impl Iterator<Item = u32> + '_ {
        self.moves(position).map(|chosen| chosen.take)
    }

    /// The position after a move.
    ///
    /// # Errors
    /// If the move is against the rules.
    pub fn play(&self, position: Position, take: u32) -> Result<Position, IllegalMove> {
        self.try_move(position, take.into())
    }

    pub(crate) fn try_move(&self, position: Position, chosen: Move) -> Result<Position, IllegalMove> {
        self.objection(position, chosen).map_or_else(|| Ok(self.after(position, chosen)), Err)
    }

    /// Why a move of any amount is against the rules, if it is.
    pub(crate) fn objection_to(&self, position: Position, bid: Bid) -> Option<IllegalMove> {
        bid.as_move().map_or(Some(IllegalMove::Amount), |chosen| self.objection(position, chosen))
    }

    /// The position with `sticks` left just after the moves `last`, oldest first.
    /// The error holds the move that could not have been made.
    pub(crate) fn position(&self, sticks: u64, last: &[u32]) -> Result<Position, (u32, IllegalMove)> {
        let end = last.iter().try_fold(Position::opening(u64::MAX), |position, &take| {
            self.play(position, take).map_err(|why| (take, why))
        })?;
        Ok(end.with_sticks(sticks))
    }

    /// The position without the moves that these rules have no use for.
    pub(crate) fn forgetful(&self, position: Position) -> Position {
        position.forgetting(self.memory())
    }

    /// Whether both allow the same moves in every game from `opening`, wherever more than one is left.
    pub(crate) fn has_same_moves(&self, other: &Self, opening: Position) -> bool {
        if (&self.amounts, self.bans) == (&other.amounts, other.bans) {
            return true;
        }
        let (mut seen, mut open) = (FxHashSet::default(), VecDeque::from([opening]));
        while let Some(position) = open.pop_front() {
            if seen.len() > MOST_COMPARED || !self.moves(position).eq(other.moves(position)) {
                return false;
            }
            let next =
                self.moves(position).map(|take| position.after_any(take).forgetting(self.memory().max(other.memory())));
            open.extend(next.filter(|&next| next.sticks() > 1 && seen.insert(next)));
        }
        true
    }

    pub(crate) fn kind(&self) -> &Amounts {
        &self.amounts
    }

    /// Empty unless they are the same in every position.
    pub(crate) fn amounts(&self) -> &[u32] {
        if let Amounts::Set(amounts) = &self.amounts { amounts } else { &[] }
    }

    pub(crate) fn is_fixed(&self) -> bool {
        matches!(self.amounts, Amounts::Set(_))
    }

    /// No move in any position is larger.
    pub(crate) fn max_take(&self) -> u32 {
        self.amounts().last().copied().unwrap_or(MAX_TAKE)
    }

    /// The largest of fixed amounts, or else one that is typical of short moves.
    pub(crate) fn usual_take(&self) -> u32 {
        self.amounts().last().copied().unwrap_or(USUAL_TAKE)
    }

    /// The most that the rules allow from a heap of `position`, though the heap may hold less.
    pub(crate) fn limit(&self, position: Position, heap: Option<u8>) -> u64 {
        self.amounts.limit(position.size_of(heap).unwrap_or(0), position.ago(1).map(u64::from))
    }

    /// Whether the amounts are 1 to the largest, with no gap.
    pub(crate) fn is_range(&self) -> bool {
        self.max_take() as usize == self.amounts().len()
    }

    /// The banned turns ago, ascending.
    pub(crate) fn bans(&self) -> impl Iterator<Item = usize> + '_ {
        (1..=MAX_MEMORY).filter(|ago| self.bans[ago - 1])
    }

    /// How many recent moves matter.
    pub(crate) fn memory(&self) -> usize {
        self.bans().last().unwrap_or(usize::from(self.amounts == Amounts::Fibonacci))
    }

    /// "1 to 5" or "1, 3 or 4".
    pub(crate) fn describe_amounts(&self) -> String {
        match &self.amounts {
            Amounts::Set(_) if self.is_range() && self.max_take() > 2 => format!("1 to {}", self.max_take()),
            Amounts::Set(amounts) => list(amounts, "or"),
            Amounts::Any => "any amount".to_owned(),
            Amounts::Half => "1 to half of what is there".to_owned(),
            Amounts::Squares => "a square number".to_owned(),
            Amounts::Fibonacci => "less than all at first, and then up to twice the last move".to_owned(),
        }
    }

    /// "take 1 to 5, never the opponent's last move".
    pub(crate) fn describe_moves(&self) -> String {
        let banned: Vec<_> = self.bans().map(describe_ago).collect();
        let ban = if banned.is_empty() { String::new() } else { format!(", never {}", list(&banned, "or")) };
        format!("take {}{ban}", self.describe_amounts())
    }

    /// The legal moves that leave less than `bound` in the pile, or in their heap.
    fn moves_leaving_under(&self, bound: u64, position: Position) -> impl Iterator<Item = Move> {
        let last = position.ago(1).map(u64::from);
        position.sources().flat_map(move |(heap, size)| {
            let takes = self.amounts.takes_over(size.saturating_sub(bound), size, last);
            let takes = takes.map_while(|take| u32::try_from(take).ok());
            takes.filter(move |&take| self.ban_on(position, take).is_none()).map(move |take| Move { heap, take })
        })
    }

    fn ban_on(&self, position: Position, take: u32) -> Option<usize> {
        self.bans().find(|&ago| position.ago(ago) == Some(take))
    }
}

impl Family for Rules {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: Position) -> impl Iterator<Item = Move> {
        self.moves_leaving_under(u64::MAX, position)
    }

    fn closing_moves(&self, position: Position) -> impl Iterator<Item = Move> {
        // Some move up to this size is never banned, so twice as many are enough for two more moves.
        let unbanned = if self.is_fixed() { self.amounts().get(self.bans().count()).copied() } else { Some(1) };
        self.moves_leaving_under(unbanned.map_or(u64::MAX, |take| 2 * u64::from(take)), position)
    }

    fn objection(&self, position: Position, Move { heap, take }: Move) -> Option<IllegalMove> {
        let Some(size) = position.size_of(heap) else { return Some(IllegalMove::NoSuchHeap) };
        let is_over_pile = u64::from(take) > size;
        if !self.amounts.allows(size, position.ago(1).map(u64::from), take.into()) && (self.is_fixed() || !is_over_pile)
        {
            Some(IllegalMove::Amount)
        } else if is_over_pile {
            Some(IllegalMove::MoreThanPile)
        } else {
            self.ban_on(position, take).map(IllegalMove::Repeat)
        }
    }

    fn after(&self, position: Position, chosen: Move) -> Position {
        self.forgetful(position.after_any(chosen))
    }

    fn is_misere(&self) -> bool {
        self.misere
    }

    fn has_two_players(&self) -> bool {
        self.two_players
    }
}

/// "take 1 to 5, never the opponent's last move; whoever cannot move loses".
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let loser = if self.misere { "makes the last move" } else { "cannot move" };
        write!(f, "{}; whoever {loser} loses", self.describe_moves())
    }
}

fn describe_ago(turns: usize) -> &'static str {
    match turns {
        1 => "the opponent's last move",
        2 => "one's own last move",
        _ => "the opponent's last move but one",
    }
}

fn check_amount(take: u32) -> Result<u32, RulesError> {
    if (1..=MAX_TAKE).contains(&take) { Ok(take) } else { Err(RulesError::Amount(take)) }
}

/// The form in recordings and JSON, named after the command-line flags.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    moves: Vec<u32>,
    /// In place of both: "any", "half", "squares" or "fibonacci".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    amounts: Option<String>,
    forbid_ago: Vec<usize>,
    misere: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    two_players: bool,
}

impl From<Rules> for Stored {
    fn from(rules: Rules) -> Self {
        let max = rules.is_range().then(|| rules.max_take());
        let moves = if max.is_some() { Vec::new() } else { rules.amounts().to_vec() };
        Self {
            max,
            moves,
            amounts: rules.amounts.name().map(str::to_owned),
            forbid_ago: rules.bans().collect(),
            misere: rules.misere,
            two_players: rules.two_players,
        }
    }
}

impl TryFrom<Stored> for Rules {
    type Error = String;

    fn try_from(stored: Stored) -> Result<Self, String> {
        let rules = match stored.amounts {
            Some(_) if !stored.forbid_ago.is_empty() => return Err("only fixed amounts can have a ban".to_owned()),
            Some(name) => Ok(Self::of(Amounts::named(&name).ok_or("`amounts` is any, half, squares or fibonacci")?)),
            None => stored.max.map_or_else(|| Self::with_moves(stored.moves), Self::up_to),
        };
        let rules = rules.and_then(|rules| rules.forbid_ago(&stored.forbid_ago));
        Ok(rules.map_err(|error| error.to_string())?.misere(stored.misere).two_players(stored.two_players))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nonsense_rules_are_refused() {
        assert_eq!(Rules::up_to(0), Err(RulesError::Amount(0)));
        assert_eq!(Rules::up_to(u32::MAX), Err(RulesError::Amount(u32::MAX)));
        assert_eq!(Rules::with_moves([]), Err(RulesError::NoMoves));
        for ago in [0, 4] {
            assert_eq!(Rules::up_to(3).unwrap().forbid_ago(&[ago]), Err(RulesError::Reach(ago)));
        }
    }

    #[test]
    fn each_illegal_move_has_its_reason() {
        let rules = Rules::up_to(5).unwrap().forbid_ago(&[1, 3]).unwrap();
        let position = rules.position(4, &[1, 2, 3]).unwrap();
        assert_eq!(rules.play(position, 0), Err(IllegalMove::Amount));
        assert_eq!(rules.play(position, 5), Err(IllegalMove::MoreThanPile));
        assert_eq!(rules.play(position, 3), Err(IllegalMove::Repeat(1)));
        assert_eq!(rules.play(position, 1), Err(IllegalMove::Repeat(3)));
        assert_eq!(rules.legal_moves(position).collect::<Vec<_>>(), [2, 4]);
    }

    #[test]
    fn moves_past_the_memory_are_forgotten() {
        let rules = Rules::up_to(5).unwrap().forbid_ago(&[1]).unwrap();
        assert_eq!(rules.position(9, &[4, 2]), rules.position(9, &[5, 2]));
    }

    #[test]
    fn rules_survive_json() {
        for rules in [Rules::up_to(7), Rules::with_moves([4, 1, 3])] {
            let rules = rules.unwrap().forbid_ago(&[2]).unwrap().misere(true);
            let json = serde_json::to_string(&rules).unwrap();
            assert_eq!(serde_json::from_str::<Rules>(&json).unwrap(), rules);
        }
    }
}
