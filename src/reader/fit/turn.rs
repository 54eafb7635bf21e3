//! What the program showed between two of our replies, gathered by slot.

use std::sync::Arc;

use super::role::{self, Scores, worth};
use super::sighting::{Layout, Part, Place, Sighting, sightings};
use super::turn_moves::{TurnMoves, Typed};
use super::wording::Wording;
use crate::parse::board::Board;
use crate::parse::dialect::{Label, Line, Mention, Subject};
use crate::theory::game::Player;

/// More slots than this in one game are chatter.
const MOST_SLOTS: usize = 400;

/// How a turn begins and ends.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Context {
    pub typed: Typed,
    pub end: End,
    /// Our reply was meant to be no legal move.
    pub is_offer: bool,
    /// The prompt that we replied to is known to ask for a move.
    pub asked_for_move: bool,
    /// A new line has the words of a refusal.
    pub complains: bool,
    /// So many lines of the opening came before our last answer, and hold no move.
    pub answered_lines: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum End {
    /// It waits at a prompt at which we have moved before.
    #[default]
    AsksOn,
    /// It waits at another.
    Waits,
    /// It has ended, named a winner or gone on to another game.
    Stops,
}

/// A slot of this game, with the scores of the roles that do not depend on the moves.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub id: u64,
    pub place: Place,
    pub last: Option<i64>,
    has_changed: bool,
    constant: f32,
    counter: f32,
    /// It has come in a turn of play, in this game or an earlier one.
    is_usual: bool,
    /// It has come only in closing words, which say the same in every game and so can fit a role by chance.
    pub is_closing: bool,
    /// In this game it has come only in the opening, of which the same holds.
    pub is_opening: bool,
}

/// One number, drawing or board.
#[derive(Clone, Debug)]
pub(super) struct Seen {
    pub value: i64,
    /// Where it ends if it counts aloud.
    pub counts_to: i64,
    pub worth: f32,
    pub board: Option<Board>,
}

/// All that one slot showed in a turn.
#[derive(Clone, Debug)]
pub(super) struct Shown {
    /// Its place among the game's slots.
    pub index: usize,
    pub earlier: Vec<Seen>,
    pub last: Seen,
    /// The lines of the first sighting and of the last.
    pub first_line: usize,
    pub line: usize,
    /// No game has shown it before.
    pub is_new: bool,
    /// Its words call it a move of the computer's, or of somebody named.
    pub is_worded: bool,
    pub is_drawn: bool,
    /// It is in the opening, where it can be no move: above an answer, or after a move of ours in an example.
    pub is_preamble: bool,
    /// What the turn adds to its score as a constant or a counter.
    pub idle_gain: f32,
    /// In this game it has had no other value until now, or none at all.
    pub is_first_change: bool,
}

#[derive(Debug)]
pub(super) struct Turn {
    pub context: Context,
    pub slots: Vec<Shown>,
    /// The scores of the slots that this game had not shown before, in order.
    pub priors: Vec<Scores>,
    /// The slots that earlier turns of play have shown.
    pub usual: Vec<usize>,
    /// Those of them whose line has come with a fraction in place of the number.
    pub fractional: Vec<usize>,
    pub lines: Vec<Box<str>>,
    /// The last lines whose words tell of the program's move, and of ours.
    pub its_line: Option<usize>,
    pub our_line: Option<usize>,
}

impl Turn {
    /// Adds the turn's new slots to `slots`.
    pub fn new(
        lines: &[Arc<Line>],
        layout: Layout,
        context: Context,
        slots: &mut Vec<Slot>,
        earlier: &Wording,
    ) -> Self {
        let (mut shown, mut priors) = (Vec::<Shown>::new(), Vec::new());
        let usual: Vec<_> = (0..slots.len()).filter(|&index| slots[index].is_usual).collect();
        for Sighting { place, value, line, board } in without_board_numbers(sightings(lines, layout), slots) {
            // Numbers in a question may happen to stand as the heaps will.
            if line < context.answered_lines && board.as_ref().is_some_and(|board| board.likeness == 0) {
                continue;
            }
            let (id, is_worded) = (place.slot(), place.mention().is_some_and(is_called_move));
            let is_drawn = matches!(place.part, Part::Row(_) | Part::Drawing(_));
            let is_preamble =
                context.typed == Typed::Nothing && (line < context.answered_lines || follows_our_move(&place));
            let seen = Seen::new(value, place.mention(), board);
            let index = slots.iter().position(|slot| slot.id == id).unwrap_or(slots.len());
            if let Some(again) = shown.iter_mut().find(|shown| shown.index == index) {
                again.earlier.push(std::mem::replace(&mut again.last, seen));
                (again.line, again.is_preamble) = (line, is_preamble);
            } else if index < MOST_SLOTS {
                let carried = earlier.scores_of(id).filter(|_| index == slots.len());
                let is_new = index == slots.len() && carried.is_none();
                if index == slots.len() {
                    // Closing words are full of scores and codes.
                    let doubt = if context.end == End::Stops && !is_worded { 2.0 } else { 0.0 };
                    priors.push(carried.unwrap_or_else(|| role::priors(&place).map(|score| score - doubt)));
                    slots.push(Slot {
                        id,
                        place,
                        last: None,
                        has_changed: false,
                        constant: -0.5,
                        counter: -1.0,
                        is_usual: !is_new,
                        is_closing: is_new && context.end == End::Stops,
                        is_opening: true,
                    });
                }
                shown.push(Shown {
                    index,
                    earlier: Vec::new(),
                    last: seen,
                    first_line: line,
                    line,
                    is_new,
                    is_worded,
                    is_drawn,
                    is_preamble,
                    idle_gain: 0.0,
                    is_first_change: false,
                });
            }
        }
        for shown in &mut shown {
            let slot = &mut slots[shown.index];
            shown.is_first_change = !slot.has_changed && slot.last != Some(shown.last.value);
            shown.idle_gain = slot.note(shown, context.typed);
        }
        let is_ours = |mention: &Mention| context.typed.bid().is_some_and(|bid| bid.take == mention.value);
        let is_its = |mention: &Mention| {
            is_called_move(mention) && (mention.mover == Some(Subject::Seat(Player::Computer)) || !is_ours(mention))
        };
        let is_fractional = |&index: &usize| {
            let is_its_line = |line: &Arc<Line>| line.shape == slots[index].place.line.shape && line.has_fraction();
            shown.iter().all(|shown| shown.index != index) && lines.iter().any(is_its_line)
        };
        Self {
            context,
            fractional: usual.iter().copied().filter(is_fractional).collect(),
            slots: shown,
            priors,
            usual,
            lines: lines.iter().map(|line| line.text.as_str().into()).collect(),
            its_line: lines.iter().rposition(|line| line.mentions.iter().any(is_its)),
            our_line: lines
                .iter()
                .rposition(|line| line.mentions.iter().any(|one| one.mover.is_some() && is_ours(one))),
        }
    }

    /// The lines that stand above the position that `turn_moves` leaves.
    pub fn lines_above(&self, turn_moves: TurnMoves) -> impl Iterator<Item = &str> {
        let shows =
            |shown: &&Shown| [turn_moves.now(), turn_moves.sticks - turn_moves.now()].contains(&shown.last.value);
        let end = self.slots.iter().filter(shows).map(|shown| shown.line).max().unwrap_or(0);
        self.lines.iter().take(end).skip(self.context.answered_lines).map(|line| &**line)
    }
}

/// A list that has lost heaps looks less like a board, but under the same caption its numbers are still no moves.
fn without_board_numbers(mut all: Vec<Sighting>, slots: &[Slot]) -> Vec<Sighting> {
    let was_plain = |style| slots.iter().any(|slot| slot.place.part == Part::Board(style, 2));
    let is_board = |one: &&Sighting| {
        matches!(one.place.part, Part::Board(style, ..2) if was_plain(style))
            && one.board.as_ref().is_some_and(|board| board.is_compact && board.lines.len() == 1)
            && one.place.line.has_words()
    };
    let lines: Vec<_> = all.iter().filter(is_board).map(|one| one.line).collect();
    all.retain(|one| one.board.is_some() || !lines.contains(&one.line));
    all
}

fn follows_our_move(place: &Place) -> bool {
    place.mention().is_some_and(|mention| mention.follows_our_move)
}

fn is_called_move(mention: &Mention) -> bool {
    matches!(mention.mover, Some(Subject::Seat(Player::Computer) | Subject::Named(_))) && mention.label == Label::None
}

impl Slot {
    /// Scores the slot as a constant and as a counter of rounds or moves. Gives the change in the better of them.
    fn note(&mut self, shown: &Shown, typed: Typed) -> f32 {
        let idle = |slot: &Self| slot.constant.max(slot.counter).max(0.0);
        let (before, value, worth) = (idle(self), shown.last.value, shown.last.worth);
        self.has_changed |= self.last.is_some_and(|last| last != value);
        // A number that is called a move is one, even if it is always 1 (corpus: moves/always-one).
        if let Some(last) = self.last.replace(value).filter(|_| !shown.is_worded) {
            self.constant += if value == last { worth } else { -4.0 };
            self.counter += match value - last {
                0 => 0.0,
                1 | 2 if shown.last.board.is_none() => worth - 0.7,
                _ => -4.0,
            };
        }
        self.is_usual |= typed != Typed::Nothing;
        self.is_opening &= typed == Typed::Nothing;
        idle(self) - before
    }
}

impl Seen {
    fn new(value: i64, mention: Option<&Mention>, board: Option<Board>) -> Self {
        let of_heaps = |board: &Board| board.heaps.iter().map(|&heap| worth(heap.into())).sum();
        let counts_to = mention.map_or(value, |mention| mention.counts_to);
        Self { value, counts_to, worth: board.as_ref().map_or_else(|| worth(value), of_heaps), board }
    }
}

impl Shown {
    pub fn all(&self) -> impl Iterator<Item = &Seen> {
        self.earlier.iter().chain([&self.last])
    }

    pub fn first(&self) -> &Seen {
        self.earlier.first().unwrap_or(&self.last)
    }

    /// The moves that it may state: as it is, as a change such as "-3", or a stick at a time.
    pub fn amounts(&self) -> impl Iterator<Item = i64> {
        let one_by_one = i64::try_from(self.earlier.len() + 1).ok().filter(|_| self.all().all(|seen| seen.value == 1));
        [self.last.value, self.last.value.abs()].into_iter().chain(one_by_one)
    }
}
