//! What a slot may show: how likely its words make each role, and how a turn scores for it.

use serde::{Deserialize, Serialize};

use super::sighting::{Part, Place};
use super::turn::{End, Seen, Shown, Turn};
use super::turn_moves::TurnMoves;
use crate::parse::dialect::{Label, Mention, Subject};
use crate::theory::game::{Bid, Player, Position};

/// What a slot loses when it goes against its role. Instructions are full of examples, so it is less in the opening.
const EXCEPTION: f32 = 4.0;
const EXAMPLE: f32 = 2.5;
/// What it loses in the opening where no example would stand.
const NO_EXAMPLE: f32 = 5.5;
/// The prior of a number about which its words say nothing.
const BARE: f32 = -1.0;
const IMPOSSIBLE: f32 = -1000.0;
/// The prior of a role that the user's own pattern gives. Arithmetic does not overrule that.
const OWN: f32 = 1000.0;
/// The scores that pass from game to game lie in this range, so that a later game can still change a role.
const CARRIED: (f32, f32) = (-8.0, 9.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Role {
    /// What is left after both moves, after ours, and before it.
    Pile,
    PileBetween,
    PileBefore,
    /// What has been taken, after both moves and after ours.
    Total,
    TotalBetween,
    /// The opening pile, or the target.
    Whole,
    ItsMove,
    OurMove,
    /// Our move and then the program's, in the same words.
    BothMoves,
    /// All that one player has taken.
    ItsTally,
    OurTally,
    /// The label of the heap that a player took from, counted from 0 or from 1.
    ItsHeap0,
    ItsHeap1,
    OurHeap0,
    OurHeap1,
    /// What the heap that the program took from held before that, and after.
    ItsHeapBefore,
    ItsHeapAfter,
}

/// How much better each role explains a slot than a constant, a counter or noise does.
pub(super) type Scores = [f32; Role::ALL.len()];

/// Roles of one kind bear witness to the same thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Position,
    ItsMove,
    OurMove,
    Other,
}

/// How a turn scores for a role.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    Hit(f32),
    /// It neither bears the role out nor contradicts it, at this cost.
    Excused(f32),
    Miss,
}

impl Role {
    pub const ALL: [Self; 17] = [
        Self::Pile,
        Self::PileBetween,
        Self::PileBefore,
        Self::Total,
        Self::TotalBetween,
        Self::Whole,
        Self::ItsMove,
        Self::OurMove,
        Self::BothMoves,
        Self::ItsTally,
        Self::OurTally,
        Self::ItsHeap0,
        Self::ItsHeap1,
        Self::OurHeap0,
        Self::OurHeap1,
        Self::ItsHeapBefore,
        Self::ItsHeapAfter,
    ];

    pub fn kind(self) -> Kind {
        match self {
            Self::Pile | Self::PileBetween | Self::PileBefore | Self::Total | Self::TotalBetween => Kind::Position,
            Self::ItsMove | Self::BothMoves => Kind::ItsMove,
            Self::OurMove => Kind::OurMove,
            _ => Kind::Other,
        }
    }

    pub fn is_total(self) -> bool {
        matches!(self, Self::Total | Self::TotalBetween)
    }

    /// The pile that a position's value stands for.
    pub fn pile(self, value: i64, turn_moves: TurnMoves) -> i64 {
        if self.is_total() { turn_moves.sticks - value } else { value }
    }

    /// Whether a sighting is the position before our move, between the moves, and after them.
    pub fn moments(self, seen: &Seen, turn_moves: TurnMoves) -> [bool; 3] {
        let value = if self.is_total() { seen.counts_to } else { seen.value };
        seen.board
            .as_ref()
            .map_or_else(|| turn_moves.moments_of(self.pile(value, turn_moves)), |board| turn_moves.moments_on(board))
    }

    pub fn gain(self, shown: &Shown, turn_moves: TurnMoves, turn: &Turn) -> f32 {
        match self.outcome(shown, turn_moves, turn) {
            Outcome::Hit(gain) => gain,
            Outcome::Excused(cost) => -cost,
            Outcome::Miss => {
                self.shown_between(shown, turn_moves).map_or(0.0, |seen| seen.worth.min(EXCEPTION)) - EXCEPTION
            }
        }
    }

    /// An earlier sighting of the position that our move left. It stands whatever the program does next.
    pub fn shown_between(self, shown: &Shown, turn_moves: TurnMoves) -> Option<&Seen> {
        let has_moved = self.kind() == Kind::Position && turn_moves.ours.is_some() && turn_moves.at.has_heaps();
        shown.earlier.iter().find(|seen| has_moved && self.moments(seen, turn_moves)[1])
    }

    pub fn outcome(self, shown: &Shown, turn_moves: TurnMoves, turn: &Turn) -> Outcome {
        let value = shown.last.value;
        let hit_if = |holds: bool| holds.then_some(Outcome::Hit(shown.last.worth));
        let labels = |bid: Option<Bid>, first| match bid.and_then(|bid| bid.heap) {
            Some(heap) => hit_if(value == i64::from(heap) + first),
            None => turn_moves.is_opening().then_some(Outcome::Excused(0.0)),
        };
        let its_heap = |position: fn(TurnMoves) -> Position| match turn_moves.its {
            Some(bid) => hit_if(position(turn_moves).size_of(bid.heap).map(u64::cast_signed) == Some(value)),
            None => turn_moves.is_opening().then_some(Outcome::Excused(0.0)),
        };
        let ours = turn_moves.ours.or(turn_moves.typed.bid());
        let outcome = match self {
            Self::ItsMove | Self::BothMoves | Self::ItsTally if shown.is_preamble => Some(Outcome::Excused(0.0)),
            Self::Pile | Self::Total => self.as_position(2, shown, turn_moves, turn),
            Self::PileBetween | Self::TotalBetween => self.as_position(1, shown, turn_moves, turn),
            Self::PileBefore => self.as_position(0, shown, turn_moves, turn),
            Self::Whole => hit_if(value == turn_moves.sticks),
            Self::ItsMove => as_its_move(shown, turn_moves, turn),
            Self::OurMove if ours.is_none() => Some(Outcome::Excused(0.0)),
            Self::OurMove => hit_if(ours.is_some_and(|bid| shown.first().value.abs() == bid.take.abs())),
            Self::BothMoves => {
                let moves = ours.into_iter().chain(turn_moves.its).map(|bid| bid.take.abs());
                let is_both = shown.all().map(|seen| seen.value.abs()).eq(moves);
                is_both.then(|| Outcome::Hit(shown.all().map(|seen| seen.worth).sum()))
            }
            Self::ItsTally => hit_if(value == turn_moves.tally(Player::Computer)),
            Self::OurTally => hit_if(value == turn_moves.tally(Player::Human)),
            Self::ItsHeap0 => labels(turn_moves.its, 0),
            Self::ItsHeap1 => labels(turn_moves.its, 1),
            Self::OurHeap0 => labels(ours, 0),
            Self::OurHeap1 => labels(ours, 1),
            Self::ItsHeapBefore => its_heap(TurnMoves::position_between),
            Self::ItsHeapAfter => its_heap(TurnMoves::position_now),
        };
        outcome.unwrap_or(match turn.context.end {
            // An example does not stand at the prompt (corpus: flags/title-says-21-moves-unstated).
            _ if turn_moves.is_opening() && self == Self::Pile && turn.lines.len() - shown.line <= 2 => {
                Outcome::Excused(NO_EXAMPLE)
            }
            _ if turn_moves.is_opening() => Outcome::Excused(EXAMPLE),
            // New words at the end may sum the game up (corpus: endings/totals-before-the-result).
            End::Stops if shown.is_new => Outcome::Excused(0.0),
            _ => Outcome::Miss,
        })
    }

    /// `due` is the moment of the turn that the slot's last sighting shows.
    fn as_position(self, due: usize, shown: &Shown, turn_moves: TurnMoves, turn: &Turn) -> Option<Outcome> {
        let (at, worth) = (self.moments(&shown.last, turn_moves), shown.last.worth);
        let is_cut_short = turn.context.end != End::AsksOn && !turn_moves.is_opening();
        // An empty pile is not drawn (corpus: moves/an-overdraw-as-a-bare-number).
        let is_cut_short = is_cut_short || (shown.is_drawn && turn_moves.its.is_some() && turn_moves.now() < 0);
        let mut gain = if at[due] {
            // An older pile is not expected below its move (corpus: guards/a-pile-one-larger-than-given-is-no-pile-that-lags).
            if !at[2] && turn.its_line.is_some_and(|line| line < shown.line) { 0.0 } else { worth }
        } else if is_cut_short && (at[1] || at[2] || (at[0] && turn.our_line >= Some(shown.line))) {
            worth - 0.3
        } else {
            // Some programs take the last one for us (corpus: misere/takes-the-last-for-us).
            let is_forced = turn_moves.now() == 1 && (turn_moves.its.is_some() || turn.its_line.is_none());
            let is_emptied = is_cut_short && is_forced && self.pile(shown.last.value, turn_moves) == 0;
            return is_emptied.then_some(Outcome::Excused(0.0));
        };
        // It may count aloud, a number to a line (corpus: piles/counted-under-short-labels).
        let counted_aloud = shown.all().map(|seen| seen.value).eq(shown.first().value..=shown.last.value);
        let mover = if due == 2 { turn_moves.its } else { turn_moves.ours };
        if self.is_total()
            && counted_aloud
            && mover.is_some_and(|bid| bid.take == shown.last.value - shown.first().value + 1)
        {
            gain += 2.0 * shown.earlier.len() as f32;
        }
        let (mut counted, mut is_stray) = (at, false);
        for seen in &shown.earlier {
            let at = self.moments(seen, turn_moves);
            is_stray |= !at.contains(&true);
            if at.iter().zip(counted).any(|(&is_at, was_counted)| is_at && !was_counted) {
                (counted, gain) = (std::array::from_fn(|moment| counted[moment] || at[moment]), gain + seen.worth);
            }
        }
        // A position that has just fallen is no example (corpus: guards/a-board-that-falls-to-the-given-one-shows-a-first-move).
        let has_fallen = shown.earlier.last().is_some_and(|seen| self.pile(seen.value, turn_moves) > turn_moves.sticks);
        let stray_cost = if has_fallen && !shown.is_drawn { NO_EXAMPLE } else { EXAMPLE };
        Some(Outcome::Hit(gain - if is_stray && turn_moves.is_opening() { stray_cost } else { 0.0 }))
    }
}

fn as_its_move(shown: &Shown, turn_moves: TurnMoves, turn: &Turn) -> Option<Outcome> {
    let value = shown.last.value;
    let is_stale = || turn_moves.at.ago(1).map(i64::from) == Some(value);
    let is_other_pile =
        |other: &Shown| turn.priors[other.index][Role::Pile as usize] > 2.0 && other.last.value != turn_moves.sticks;
    let is_above_prompt = || {
        turn.lines.len() - shown.line <= 3
            && !turn.slots.iter().any(|other| other.line >= shown.line && is_other_pile(other))
    };
    match turn_moves.its {
        Some(bid) => shown.amounts().any(|take| take == bid.take).then(|| Outcome::Hit(worth(bid.take))),
        // An example does not stand right above the prompt (corpus: guards/a-first-move-down-to-the-given-pile-is-still-a-move).
        None if turn_moves.is_opening() && value != 0 && is_above_prompt() => Some(Outcome::Excused(NO_EXAMPLE)),
        None if turn_moves.ours.is_none() && value == 0 => Some(Outcome::Excused(0.0)),
        None if turn_moves.ours.is_none() => {
            is_stale().then_some(Outcome::Excused(if shown.is_new { 0.0 } else { 1.0 }))
        }
        None if turn.context.end == End::AsksOn => None,
        // With no move left, it may say that it takes 0, or show its last one again.
        None if value == 0 => Some(Outcome::Excused(0.0)),
        None if shown.is_new && (1..=turn_moves.now()).contains(&value) => Some(Outcome::Excused(2.0)),
        None => (is_stale() && !shown.is_worded && turn_moves.now() <= 1).then_some(Outcome::Excused(if value == 1 {
            2.0
        } else {
            0.0
        })),
    }
}

/// What it is worth to predict a number. Small ones are often right by chance.
pub(super) fn worth(value: i64) -> f32 {
    (2.0 * (value.unsigned_abs() as f32 + 1.0)).ln()
}

/// The best role, and its lead over noise and over the roles of other kinds.
pub(super) fn leading(scores: &Scores) -> (Role, f32) {
    let (mut best, mut top, mut by_kind) = (Role::Pile, scores[0], [0.0; 4]);
    for (role, &score) in Role::ALL.into_iter().zip(scores) {
        if score > top {
            (best, top) = (role, score);
        }
        if role != Role::Whole && score > by_kind[role.kind() as usize] {
            by_kind[role.kind() as usize] = score;
        }
    }
    by_kind[best.kind() as usize] = 0.0;
    (best, top - by_kind.into_iter().fold(0.0, f32::max))
}

/// What a slot's words say of it, before any arithmetic.
pub(super) fn priors(place: &Place) -> Scores {
    let mut scores = [IMPOSSIBLE; Role::ALL.len()];
    let mut set = |roles: &[(Role, f32)]| roles.iter().for_each(|&(role, score)| scores[role as usize] = score);
    let positions = |pile: f32, total: f32, between: f32| {
        let piles = [(Role::Pile, pile), (Role::PileBetween, pile + between), (Role::PileBefore, pile - 2.5)];
        [&piles[..], &[(Role::Total, total), (Role::TotalBetween, total + between)]].concat()
    };
    match (place.part, place.mention()) {
        (Part::Board(_, likeness), _) => {
            set(&positions([-5.0, 1.0, 4.0][usize::from(likeness.min(2))], IMPOSSIBLE, -1.0));
        }
        (Part::Letter(_), _) => set(&[(Role::ItsHeap0, BARE), (Role::OurHeap0, BARE)]),
        (_, None) => set(&positions(BARE, -2.5, -1.0)),
        (part, Some(mention)) => {
            let [pile, total, its, ours] = by_words(mention, place.line.is_captioned(mention));
            let tally = |of_move: f32| of_move.min(1.0) - 1.5;
            set(&[(Role::ItsMove, its), (Role::OurMove, ours), (Role::BothMoves, its.min(ours) - 1.0)]);
            set(&[(Role::ItsTally, tally(its)), (Role::OurTally, tally(ours))]);
            if let Part::Aside(_) = part {
                let label = if mention.mover.is_some() { -3.0 } else { BARE };
                set(&[Role::ItsHeap0, Role::ItsHeap1, Role::OurHeap0, Role::OurHeap1].map(|role| (role, label)));
                set(&[(Role::ItsHeapBefore, label), (Role::ItsHeapAfter, label)]);
            } else {
                set(&positions(pile, total, if mention.follows_our_move { 1.0 } else { -1.0 }));
                set(&[(Role::Whole, if mention.label == Label::Start { 3.0 } else { pile.min(1.0) - 0.5 })]);
            }
        }
    }
    scores
}

/// The priors of the pile, the total, the program's move and ours.
fn by_words(mention: &Mention, is_captioned: bool) -> [f32; 4] {
    use Player::{Computer, Human};
    match (&mention.mover, mention.label) {
        (_, Label::Pile | Label::Total) if mention.is_own => [OWN, OWN - 1.0, IMPOSSIBLE, IMPOSSIBLE],
        (Some(Subject::Seat(Computer)), Label::None) if mention.is_own => [IMPOSSIBLE, IMPOSSIBLE, OWN, IMPOSSIBLE],
        // "I play 7" may give the new total.
        (Some(Subject::Seat(Computer)), Label::None) => [-2.0, 0.0, 6.0, -4.0],
        (Some(Subject::Seat(Human)), Label::None) => [-2.0, -1.0, -3.0, 3.0],
        (Some(Subject::Named(_)), Label::None) => [-2.0, -1.0, 3.0, 3.0],
        (Some(Subject::Nobody), Label::None) => [-2.0, -2.0, 0.0, 0.0],
        (Some(_), _) => [1.0, 2.0, 1.0, 0.0],
        (None, Label::Pile) => [5.0, -2.0, -5.0, -5.0],
        (None, Label::Total) => [2.0, 2.0, -5.0, -5.0],
        (None, Label::Start) => [1.0, -3.0, -5.0, -5.0],
        (None, label) => {
            let (its, ours) = match mention.about {
                Some(Computer) => (2.0, -3.0),
                Some(Human) => (-3.0, 1.0),
                None if is_captioned => (0.0, 0.0),
                None => (BARE, BARE),
            };
            [if label == Label::Count { 1.0 } else { BARE }, -2.0, its, ours]
        }
    }
}

/// The scores with which a slot begins the next game.
pub(super) fn carried(place: &Place, scores: &Scores) -> Scores {
    let (priors, (least, most)) = (priors(place), CARRIED);
    if priors.contains(&OWN) {
        return priors;
    }
    let excess = (scores.iter().copied().fold(most, f32::max)) - most;
    let mut carried =
        scores.map(|score| if score < IMPOSSIBLE / 2.0 { IMPOSSIBLE } else { (score - excess).max(least) });
    // A toss may give the players each other's names in the next game.
    let (its, ours) = (Role::ItsMove as usize, Role::OurMove as usize);
    if priors[its] == priors[ours] && priors[its] > BARE {
        let either = carried[its].max(carried[ours]);
        (carried[its], carried[ours]) = (either, either);
    }
    carried
}

/// Whether no evidence is likely to bring the role back.
pub(super) fn is_hopeless(score: f32) -> bool {
    score <= CARRIED.0
}
