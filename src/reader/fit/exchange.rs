//! The facts of one turn under a reading: what happened, and which slots bear that out or go against it.

use super::role::{self, Kind, Outcome, Role, Scores};
use super::turn::{Context, Seen, Shown, Turn};
use super::turn_moves::TurnMoves;
use crate::parse::board::Board;

/// A slot that an exception has left with less than this never had its role.
const DOUBTED: f32 = -1.5;
/// One that has fallen to this has missed more often than a fault would explain.
const DISPROVEN: f32 = -6.0;
/// A slot whose role leads by this much is believed.
pub(super) const LIKELY: f32 = 2.0;
/// One that leads by this much can accuse. A slot that contradicts has to do so after paying for that exception.
pub(super) const SURE: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Witness {
    pub testimony: Testimony,
    /// The lead of its role.
    weight: f32,
    pub line: usize,
    /// Its words call it a move.
    pub is_worded: bool,
    /// It is one number, and no drawing or board.
    pub is_number: bool,
    is_new: bool,
}

impl Witness {
    /// Whether it contradicts a turn, and had earned its role in others. That will do where play can go no further.
    pub fn has_record(self) -> bool {
        !self.is_new && self.weight >= 0.5
    }

    /// Whether it has shown so many moves that it needs no position to bear it out.
    pub fn is_proven(self) -> bool {
        self.weight >= if self.is_worded { SURE } else { 3.0 * SURE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Testimony {
    Pile(i64),
    Total(i64),
    ItsMove(i64),
    OurMove(i64),
}

pub(crate) fn is_likely(witness: Option<Witness>) -> bool {
    weight(witness) >= LIKELY
}

pub(crate) fn is_sure(witness: Option<Witness>) -> bool {
    weight(witness) >= SURE
}

fn weight(witness: Option<Witness>) -> f32 {
    witness.map_or(0.0, |witness| witness.weight)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Exchange<'a> {
    pub turn_moves: TurnMoves,
    /// The best witness to the position that the turn leaves.
    pub pile: Option<Witness>,
    /// To the position that the program moved from.
    pub between: Option<Witness>,
    /// To the program's move.
    pub stated: Option<Witness>,
    /// To our move.
    pub restated: Option<Witness>,
    /// The best witness against the reading that no other outweighs.
    pub against: Option<Witness>,
    /// A fraction stands where the program states its moves (corpus: moves/takes-a-fraction).
    pub takes_fraction: bool,
    /// A number that shows neither a move nor the position has stood still until now, and has changed, as a score does
    /// (corpus: endings/a-score-that-stood-still-names-the-winner).
    pub has_changed_constant: bool,
    /// Some number in the turn could be the program's move, even if it does not fit.
    pub may_state_move: bool,
    /// A board that goes against the reading has no labels and is in order of size, so its heaps may have changed places
    /// (corpus: guards/a-sorted-board-is-no-miscount).
    pub may_sort_heaps: bool,
    turn: &'a Turn,
}

impl<'a> Exchange<'a> {
    pub(super) fn new(turn_moves: TurnMoves, turn: &'a Turn, scores: &[Scores]) -> Self {
        let mut roles = turn.fractional.iter().map(|&index| role::leading(&scores[index]));
        let takes_fraction = roles.any(|(role, weight)| role == Role::ItsMove && weight >= LIKELY);
        let mut this = Self {
            turn_moves,
            pile: None,
            between: None,
            stated: None,
            restated: None,
            against: None,
            takes_fraction,
            has_changed_constant: false,
            may_state_move: false,
            may_sort_heaps: false,
            turn,
        };
        let (mut misses, mut cut_down) = (Vec::new(), None);
        for shown in &turn.slots {
            let (role, weight) = role::leading(&scores[shown.index]);
            let is_of_play = weight > 0.0 && role.kind() != Kind::Other;
            this.has_changed_constant |= shown.idle_gain <= -LIKELY || (shown.is_first_change && !is_of_play);
            this.may_state_move |=
                scores[shown.index][Role::ItsMove as usize] > DISPROVEN || !(is_of_play || shown.idle_gain > 0.0);
            // Words that call a number its move do not cease to by being wrong again and again, unless another role fits
            // (corpus: moves/every-sum-is-wrong).
            let is_false_claim = weight <= DOUBTED
                && shown.is_worded
                && turn_moves.ours.and(turn_moves.its).is_some()
                && Role::ItsMove.outcome(shown, turn_moves, turn) == Outcome::Miss;
            let (role, weight) = if is_false_claim { (Role::ItsMove, SURE) } else { (role, weight) };
            let testimony = match role.kind() {
                _ if weight <= DOUBTED => continue,
                Kind::Position if role.is_total() => Testimony::Total(shown.last.value),
                Kind::Position => Testimony::Pile(shown.last.value),
                Kind::ItsMove => Testimony::ItsMove(shown.last.value),
                Kind::OurMove => Testimony::OurMove(shown.first().value),
                Kind::Other => continue,
            };
            let (line, is_number) = (shown.line, !shown.is_drawn && shown.last.board.is_none());
            let witness =
                Witness { testimony, weight, line, is_worded: shown.is_worded, is_number, is_new: shown.is_new };
            // The last pile can fit although the one before it shows less than our move taken
            // (corpus: guards/a-move-that-is-cut-down-is-no-skipped-turn).
            if let (Role::Pile, [only]) = (role, &shown.earlier[..])
                && weight >= LIKELY
                && (turn_moves.between() + 1..turn_moves.before).contains(&only.value)
            {
                let (testimony, line) = (Testimony::Pile(only.value), shown.first_line);
                cut_down = Some(Witness { testimony, weight: LIKELY, line, ..witness });
            }
            match role.outcome(shown, turn_moves, turn) {
                Outcome::Hit(_) if weight > 0.0 => this.hear(witness, role, shown),
                Outcome::Miss => {
                    this.between = this.between.or(role.shown_between(shown, turn_moves).map(|_| witness));
                    // A full screen may redraw only some rows, and the others would seem to have vanished.
                    let may_omit = |board: &Board| board.likeness < 2 && (board.is_compact || board.heaps.contains(&0));
                    let weight = if shown.last.board.as_ref().is_some_and(may_omit) { weight.min(0.0) } else { weight };
                    this.may_sort_heaps |= !turn_moves.is_unordered
                        && shown.all().all(|seen| seen.board.as_ref().is_some_and(Board::is_sorted));
                    misses.push(Witness { weight, ..witness });
                }
                Outcome::Hit(_) | Outcome::Excused(_) => {}
            }
        }
        // A stated move that fits as well shows that ours was taken whole.
        let cut_down = cut_down.filter(|_| this.stated.is_none());
        this.between = this.between.filter(|_| cut_down.is_none());
        let standing = misses.into_iter().filter(|&miss| !this.outweighs(miss));
        this.against = standing.chain(cut_down).max_by(|a, b| a.weight.total_cmp(&b.weight));
        this
    }

    fn hear(&mut self, witness: Witness, role: Role, shown: &Shown) {
        let (turn_moves, is_position) = (self.turn_moves, role.kind() == Kind::Position);
        let has_moved = turn_moves.ours.or(turn_moves.its).is_some();
        for (best, is_shown) in [
            (&mut self.pile, is_position && role.moments(&shown.last, turn_moves)[2]),
            (&mut self.between, is_position && has_moved && shown.all().any(|seen| role.moments(seen, turn_moves)[1])),
            (&mut self.stated, role.kind() == Kind::ItsMove && turn_moves.its.is_some()),
            (&mut self.restated, matches!(role, Role::OurMove | Role::BothMoves) && !turn_moves.is_opening()),
        ] {
            if is_shown && witness.weight >= weight(*best) {
                *best = Some(witness);
            }
        }
    }

    /// Whether a slot that shows the same thing agrees with the reading (corpus: moves/beside-a-clock).
    fn outweighs(&self, against: Witness) -> bool {
        let rival = match against.testimony {
            Testimony::Pile(_) | Testimony::Total(_) => weight(self.pile),
            Testimony::ItsMove(_) => weight(self.stated),
            Testimony::OurMove(_) => weight(self.between).max(weight(self.restated)),
        };
        (rival > 0.0 && rival >= against.weight.min(SURE)) || (is_likely(self.pile) && is_likely(self.stated))
    }

    pub fn context(&self) -> Context {
        self.turn.context
    }

    pub fn line(&self, witness: Witness) -> &'a str {
        self.turn.lines.get(witness.line).map_or("", |line| line)
    }

    /// Whether a stated move and the position after it bear each other out.
    fn is_checked(&self) -> bool {
        self.pile.is_some() && self.stated.is_some()
    }

    /// Whether the turn shows that the program took our reply as the reading says.
    pub fn shows_ours(&self) -> bool {
        self.turn_moves.ours.is_some() && (is_likely(self.between) || is_likely(self.restated) || self.is_checked())
    }

    pub fn shows_its(&self) -> bool {
        self.turn_moves.its.is_some() && (is_likely(self.pile) || is_likely(self.stated) || self.is_checked())
    }

    /// Whether it shows what is left. A total says nothing of how large the pile is.
    pub fn shows_pile(&self) -> bool {
        let is_pile = |witness: &Witness| matches!(witness.testimony, Testimony::Pile(_));
        is_likely(self.pile.filter(is_pile)) || is_likely(self.between.filter(is_pile))
    }

    /// Whether it shows less than nothing left after our move.
    pub fn shows_overdraft(&self) -> bool {
        self.between.is_some_and(|witness| witness.testimony != Testimony::Pile(0))
    }

    /// Whether the heaps are shown as our move left them, and then less an amount from each of several, which add up
    /// to what the program states.
    pub fn takes_from_several(&self) -> bool {
        let stated = || self.turn.slots.iter().filter(|shown| shown.is_worded).flat_map(Shown::all);
        self.turn.slots.iter().any(|shown| {
            let Some((before, after)) =
                shown.earlier.last().and_then(|seen| seen.board.as_ref()).zip(shown.last.board.as_ref())
            else {
                return false;
            };
            let fallen = before.heaps.iter().zip(&after.heaps).filter(|(old, new)| old != new).count();
            let is_as_stated =
                stated().map(|seen: &Seen| seen.value).sum::<i64>() == self.turn_moves.between() - shown.last.value;
            self.turn_moves.moments_on(before)[1]
                && !after.is_compact
                && (2..=stated().count()).contains(&fallen)
                && is_as_stated
        })
    }
}
