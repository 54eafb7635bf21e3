//! The arithmetic of one turn: our reply, and then the program's move.

use crate::parse::board::Board;
use crate::theory::game::{Bid, Player, Position};

/// What we typed before a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Typed {
    /// No reply to a move prompt yet, so the turn is the opening.
    #[default]
    Nothing,
    Move(Bid),
    /// Something that was not meant as a move, or not taken for one.
    Junk,
}

impl Typed {
    pub fn bid(self) -> Option<Bid> {
        if let Self::Move(bid) = self { Some(bid) } else { None }
    }
}

/// What a reading says happened in a turn. Amounts are signed, since a faulty program's can be anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TurnMoves {
    /// The position before our reply.
    pub at: Position,
    /// The opening pile. Here and below, heaps count as one pile.
    pub sticks: i64,
    /// The pile before our reply.
    pub before: i64,
    /// All that we took in earlier turns.
    pub our_tally: i64,
    pub typed: Typed,
    /// What our reply took; none if it was refused.
    pub ours: Option<Bid>,
    pub its: Option<Bid>,
    /// The program has no player of its own, so the next move is ours too.
    pub has_two_players: bool,
    /// Heaps are known only by their sizes, so a board may show them in any order.
    pub is_unordered: bool,
}

impl Default for TurnMoves {
    fn default() -> Self {
        Self::opening(Position::opening(0))
    }
}

impl TurnMoves {
    pub(super) fn opening(at: Position) -> Self {
        let sticks = at.sticks().cast_signed();
        Self {
            at,
            sticks,
            before: sticks,
            our_tally: 0,
            typed: Typed::Nothing,
            ours: None,
            its: None,
            has_two_players: false,
            is_unordered: false,
        }
    }

    /// The turn after this one, if nothing comes of what we type.
    pub fn next(self, typed: Typed) -> Self {
        let our_tally = self.our_tally + amount(self.ours);
        Self { at: self.position_now(), before: self.now(), our_tally, typed, ours: None, its: None, ..self }
    }

    pub fn is_opening(self) -> bool {
        self.typed == Typed::Nothing
    }

    pub fn is_refusal(self) -> bool {
        !self.is_opening() && self.ours.is_none()
    }

    pub fn to_move(self) -> Player {
        if self.ours.is_some() && self.its.is_none() && !self.has_two_players {
            Player::Computer
        } else {
            Player::Human
        }
    }

    /// The position that the program moves from.
    pub fn position_between(self) -> Position {
        self.ours.map_or(self.at, |bid| self.at.after_any(bid.or_nothing()))
    }

    pub fn position_now(self) -> Position {
        let between = self.position_between();
        self.its.map_or(between, |bid| between.after_any(bid.or_nothing()))
    }

    pub fn between(self) -> i64 {
        self.before - amount(self.ours)
    }

    pub fn now(self) -> i64 {
        self.between() - amount(self.its)
    }

    /// All that `player` has taken by the end of the turn.
    pub(super) fn tally(self, player: Player) -> i64 {
        let ours = self.our_tally + amount(self.ours);
        if player == Player::Human { ours } else { self.sticks - self.now() - ours }
    }

    /// Whether `pile` is that before our move, between the moves, and after them. Many a program shows 0 for less.
    pub(super) fn moments_of(self, pile: i64) -> [bool; 3] {
        [self.before, self.between(), self.now()].map(|moment| moment == pile || moment.max(0) == pile)
    }

    /// The same for a board. One from which empty heaps vanish is compared without them.
    pub(super) fn moments_on(self, board: &Board) -> [bool; 3] {
        [[None, None], [self.ours, None], [self.ours, self.its]].map(|bids| {
            let taken = |heap| bids.iter().flatten().filter(|bid| bid.heap == heap).map(|bid| bid.take).sum::<i64>();
            let sizes = self.at.sources().map(|(heap, size)| (size.cast_signed() - taken(heap)).max(0));
            let sizes = sizes.filter(|&size| size > 0 || !board.is_compact);
            let shown = board.heaps.iter().copied().map(i64::from);
            if self.is_unordered { sorted(sizes) == sorted(shown) } else { sizes.eq(shown) }
        })
    }

    /// The heaps that the program's move may be from. Of equal heaps with no order, one stands for all.
    pub(super) fn its_sources(self) -> impl Iterator<Item = Option<u8>> + Clone {
        let left = self.position_between();
        let has_twin = move |heap, size| left.sources().any(|(other, its_size)| other < heap && its_size == size);
        left.sources().filter(move |&(heap, size)| !(self.is_unordered && has_twin(heap, size))).map(|(heap, _)| heap)
    }
}

fn amount(bid: Option<Bid>) -> i64 {
    bid.map_or(0, |bid| bid.take)
}

fn sorted(sizes: impl Iterator<Item = i64>) -> Vec<i64> {
    let mut sizes: Vec<_> = sizes.collect();
    sizes.sort_unstable();
    sizes
}
