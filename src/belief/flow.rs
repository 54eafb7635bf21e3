//! The arithmetic of one turn: our move, and then the program's.

use super::sighting::Shown;
use super::slot::{Record, Roles, is_called_move_of};
use crate::board::Board;
use crate::game::{Bid, Player, Position};

/// What a reading says happened in a turn. Amounts are signed, since a faulty program's can be anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flow {
    /// The position before our move.
    pub at: Position,
    /// The heaps that we and the program took from, if there are several.
    pub our_heap: Option<u8>,
    pub its_heap: Option<u8>,
    /// The opening pile. Here and below, heaps count as one pile.
    pub sticks: i64,
    /// The pile before our move.
    pub before: i64,
    /// The amount that we typed; none in the opening.
    pub typed: Option<i64>,
    /// What that took from the pile; none if it was refused.
    pub ours: Option<i64>,
    pub its: Option<i64>,
}

/// What else the numbers of a turn may refer to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Past {
    pub moves: i64,
    pub its_last: Option<i64>,
    /// All that we took in earlier turns. The rest of what is gone was the program's.
    pub our_tally: i64,
    pub max_take: i64,
    /// The game may end in this turn.
    pub is_closing: bool,
}

/// Stands for the pile of a board that fits no moment of the turn.
const ASTRAY: i64 = i64::MIN / 4;

impl Default for Flow {
    fn default() -> Self {
        let (our_heap, its_heap, typed, ours, its) = (None, None, None, None, None);
        Self { at: Position::opening(0), our_heap, its_heap, sticks: 0, before: 0, typed, ours, its }
    }
}

impl Flow {
    pub fn typed_bid(self) -> Option<Bid> {
        self.typed.map(|take| Bid { heap: self.our_heap, take })
    }

    pub fn our_bid(self) -> Option<Bid> {
        self.ours.map(|take| Bid { heap: self.our_heap, take })
    }

    pub fn its_bid(self) -> Option<Bid> {
        self.its.map(|take| Bid { heap: self.its_heap, take })
    }

    /// The position that the program moves from.
    pub fn position_between(self) -> Position {
        self.our_bid().map_or(self.at, |bid| self.at.after_any(bid.or_nothing()))
    }

    pub fn position_now(self) -> Position {
        let between = self.position_between();
        self.its_bid().map_or(between, |bid| between.after_any(bid.or_nothing()))
    }

    /// The pile at the latest moment of the turn at which the heaps were as on `board`.
    fn moment_of(self, board: &Board) -> i64 {
        let shows = |bids: &[Option<Bid>]| {
            let taken = |heap| bids.iter().flatten().filter(|bid| bid.heap == heap).map(|bid| bid.take).sum::<i64>();
            let sizes = self.at.sources().map(|(heap, size)| (size.cast_signed() - taken(heap)).max(0));
            sizes.filter(|&size| size > 0 || !board.is_compact).eq(board.heaps.iter().copied().map(i64::from))
        };
        let bids = [self.our_bid(), self.its_bid()];
        [(2, self.now()), (1, self.between()), (0, self.before)]
            .into_iter()
            .find(|&(made, _)| shows(&bids[..made]))
            .map_or(ASTRAY, |(_, pile)| pile)
    }

    /// The pile that the program moves from.
    pub fn between(self) -> i64 {
        self.before - self.ours.unwrap_or(0)
    }

    /// The pile that the turn leaves.
    pub fn now(self) -> i64 {
        self.between() - self.its.unwrap_or(0)
    }

    /// The pile that `value` stands for, where `role` is `PILE` or `TOTAL`.
    pub(super) fn pile(self, value: i64, role: Roles) -> i64 {
        if role == Roles::TOTAL { self.sticks - value } else { value }
    }

    /// The pile that a slot ends on.
    pub(super) fn shown(self, shown: &Shown, role: Roles) -> i64 {
        if let Some(board) = shown.boards.last() {
            return self.moment_of(board);
        }
        self.pile(if role == Roles::TOTAL { shown.total() } else { shown.value }, role)
    }

    /// Whether the slot gives `take` as a move: as it is, as a change such as "-3", or a stick at a time.
    pub(super) fn states(shown: &Shown, take: i64) -> bool {
        shown.value == take || shown.value == -take || shown.value + shown.earlier.iter().sum::<i64>() == take
    }

    /// The roles that the slot still has if this is what happened. `is_due` says that the program had a move to make.
    pub(super) fn roles_left(self, shown: &Shown, record: &Record, past: Past, is_due: bool) -> Roles {
        let (value, is_called_its) = (shown.value, is_called_move_of(&shown.place, Player::Computer));
        // Some programs take the forced last one for whoever is left with it.
        let passes = |pile| {
            [self.before, self.between(), self.now()].contains(&pile)
                || (past.is_closing && self.ours.is_some() && pile == 0)
        };
        let its_tally = self.sticks - self.before - past.our_tally;
        let is_tally = |so_far, take: Option<i64>| value == so_far + take.unwrap_or(0);
        let is_taken = |role| (self.now()..=self.between()).contains(&self.shown(shown, role));
        let fits = |&role: &Roles| match role {
            // "I play 7" may give the new total, but not an old one.
            Roles::PILE | Roles::TOTAL if is_called_its => self.its.is_some() && self.shown(shown, role) == self.now(),
            Roles::PILE | Roles::TOTAL => passes(self.shown(shown, role)),
            Roles::ITS_MOVE => match self.its {
                Some(take) => Self::states(shown, take),
                None => self.typed.is_some() && !is_due && (value == 0 || Some(value) == past.its_last),
            },
            // The same words may go on to tell of our moves too.
            Roles::OUR_MOVE if self.typed.is_none() => self.its.is_some_and(|take| Self::states(shown, take)),
            Roles::OUR_MOVE => {
                self.ours.or(self.typed).map(i64::abs) == Some(shown.earlier.first().unwrap_or(&value).abs())
            }
            Roles::TALLY => is_tally(its_tally, self.its) || (!is_called_its && is_tally(past.our_tally, self.ours)),
            Roles::STICK => value > past.max_take && Roles::POSITION.iter().any(is_taken),
            Roles::HEAP => [self.our_heap, self.its_heap]
                .into_iter()
                .flatten()
                .any(|heap| (0..=1).contains(&(value - i64::from(heap)))),
            Roles::CONSTANT => record.last.is_none_or(|last| last == value),
            _ => (0..=past.moves + 3).contains(&value) && record.last.is_none_or(|last| Record::counts_on(last, value)),
        };
        record.roles.iter().filter(fits).collect()
    }
}
