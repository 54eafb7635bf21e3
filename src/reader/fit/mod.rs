//! All the guessing: which slots show the position and the moves, and so what happened.
//!
//! A [`Reading`] is one hypothesis of a whole game: its opening, its moves, and a score for each role of each slot. A
//! slot scores when its role predicts what it shows, and loses a fixed amount when it does not. So one wrong number
//! cannot cost a slot its role, and a faulty program is a good fit with an exception. A beam search keeps the best
//! readings. Scores are log odds, in nats.

mod candidates;
mod exchange;
mod opening;
mod reading;
mod role;
mod sighting;
mod stored;
mod turn;
mod turn_moves;
mod wording;

use std::sync::Arc;

pub(crate) use exchange::{Exchange, Testimony, Witness, is_likely, is_sure};
pub(crate) use opening::MAX_STICKS;
pub(crate) use reading::Reading;
use role::{Kind, Role};
use sighting::{Layout, Sighting};
pub(crate) use stored::StoredWording;
pub(crate) use turn::{Context, End};
use turn::{Slot, Turn};
pub(crate) use turn_moves::{TurnMoves, Typed};
pub(crate) use wording::{Prompt, Wording};

use crate::parse::dialect::Line;
use crate::theory::game::{Bid, Family, Opening, Player, Position, Rules};

/// Readings within this of the best are not ruled out.
const NEAR: f32 = 2.5;
/// Readings within this of the best are kept, since later turns may favour them.
const BEAM: f32 = 9.0;
const MOST_READINGS: usize = 24;

/// What is expected of a game. It makes a reading likelier, and rules none out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expected<'a> {
    pub rules: Option<&'a Rules>,
    pub has_two_players: bool,
    pub is_unordered: bool,
    pub opening: Opening,
    pub first: Option<Player>,
    /// The numbers among our answers, which may have set the pile.
    pub answered: &'a [u64],
    /// Piles to try though the opening does not show them, the likeliest first.
    pub guesses: &'a [u64],
}

impl Expected<'_> {
    fn allows(&self, position: Position, bid: Bid) -> bool {
        let is_there = || position.size_of(bid.heap).is_some_and(|size| (1..=size.cast_signed()).contains(&bid.take));
        self.rules.map_or_else(is_there, |rules| rules.objection_to(position, bid).is_none())
    }

    fn is_over(&self, position: Position) -> bool {
        self.rules.map_or(position.sticks() == 0, |rules| rules.is_stuck(position))
    }

    fn is_decided(&self, position: Position) -> bool {
        self.rules.map_or(position.sticks() <= 1, |rules| rules.decided(position, Player::Human).is_some())
    }
}

/// The readings of a game so far. It is empty until the opening has been read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fit {
    slots: Vec<Slot>,
    /// The best first.
    readings: Vec<Reading>,
}

/// Where the end of a game gives way to something else, whose numbers are no part of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Aftermath {
    /// The first line on which the pile has grown back: a new game, or the old one retold.
    pub refill: Option<usize>,
    /// The first line with a move of ours that is not the one we typed.
    pub recap: Option<usize>,
}

impl Fit {
    /// The fit after one more turn, which is the opening if nothing was typed.
    pub fn read(&self, lines: &[Arc<Line>], context: Context, expected: &Expected<'_>, earlier: &Wording) -> Self {
        let mut slots = self.slots.clone();
        // A range in a prompt can pass for a board, so the number of heaps is open while readings differ on it.
        let mut layouts = self.readings.iter().map(|reading| Layout::from(Opening::Fixed(reading.opening)));
        let layout = match layouts.next() {
            Some(first) if expected.opening.fixed().is_some() || layouts.all(|other| other == first) => first,
            _ => expected.opening.into(),
        };
        let turn = Arc::new(Turn::new(lines, layout, context, &mut slots, earlier));
        let mut readings = match context.typed {
            Typed::Nothing => opening::readings(&turn, expected),
            _ => self.readings.iter().flat_map(|reading| candidates::after_reply(reading, &turn, expected)).collect(),
        };
        readings.sort_by(|a, b| b.score.total_cmp(&a.score));
        let floor = readings.first().map_or(0.0, |best| best.score - BEAM);
        readings.truncate(readings.partition_point(|reading| reading.score >= floor).min(MOST_READINGS));
        Self { slots, readings }
    }

    pub fn best(&self) -> Option<&Reading> {
        self.readings.first()
    }

    /// The best reading, and those that the evidence does not rule out.
    pub fn near(&self) -> &[Reading] {
        let floor = self.best().map_or(0.0, |best| best.score - NEAR);
        &self.readings[..self.readings.partition_point(|reading| reading.score > floor)]
    }

    pub fn aftermath(&self, lines: &[Arc<Line>], typed: Bid) -> Aftermath {
        let (mut aftermath, mut is_restated) = (Aftermath::default(), false);
        let Some(best) = self.best() else { return aftermath };
        let (turn_moves, layout) = (best.turn_moves(), Layout::from(Opening::Fixed(best.opening)));
        for Sighting { place, value, line, .. } in sighting::sightings(lines, layout) {
            let known = self.slots.iter().position(|slot| slot.id == place.slot());
            let (role, weight) = role::leading(&known.map_or_else(|| role::priors(&place), |index| best.scores[index]));
            if weight < exchange::LIKELY || (known.is_none() && typed.heap.is_some()) {
                continue;
            }
            // The 23 of "8 of 23" has never fallen, so it has not grown back.
            let has_changed = known.is_none_or(|index| self.slots[index].last != Some(value));
            if role.kind() == Kind::Position
                && has_changed
                && role.pile(value, turn_moves) > turn_moves.now() - typed.take.min(0)
            {
                aftermath.refill.get_or_insert(line);
            }
            if role == Role::OurMove && (std::mem::replace(&mut is_restated, true) || value.abs() != typed.take.abs()) {
                aftermath.recap.get_or_insert(line);
            }
        }
        aftermath
    }

    /// The words under which `player` has been seen to move, up to the number.
    pub fn leads_of(&self, player: Player, is_prompt: impl Fn(&Line) -> bool) -> Vec<&str> {
        let wanted = if player == Player::Computer { Role::ItsMove } else { Role::OurMove };
        let slots = self.slots.iter().zip(self.best().into_iter().flat_map(|best| &best.scores));
        let proven = slots.filter(|(slot, scores)| {
            let (role, weight) = role::leading(scores);
            // Words alone prove nothing, and two moves outweigh them (corpus: names/the-program-is-called-you).
            let gain = scores[role as usize] - role::priors(&slot.place)[role as usize];
            role == wanted && weight > 0.0 && gain > if weight >= exchange::LIKELY { 0.0 } else { exchange::SURE }
        });
        let leads = proven.filter_map(|(Slot { place, .. }, _)| {
            // "Your move (not 4)" shows the program's move, but not under its name.
            let mention = place.mention().filter(|mention| mention.mover.is_some() || !is_prompt(&place.line))?;
            Some(place.line.lead_of(mention))
        });
        leads.collect()
    }

    /// Adds what the best reading makes of each slot to what earlier games have shown.
    pub fn teach(&self, wording: &mut Wording) {
        let slots = self.slots.iter().zip(self.best().into_iter().flat_map(|best| &best.scores));
        for (slot, scores) in slots.filter(|(slot, _)| !slot.is_closing) {
            let mut carried = role::carried(&slot.place, scores);
            // The 2 of "Nim 2.0" matches every first move of a program that always opens with 2.
            if slot.is_opening {
                let before = wording.scores_of(slot.id).unwrap_or_else(|| role::priors(&slot.place));
                for role in [Role::ItsMove, Role::BothMoves, Role::ItsTally, Role::Total].map(|role| role as usize) {
                    carried[role] = carried[role].min(before[role]);
                }
            }
            wording.add_slot(&slot.place, carried);
        }
    }
}
