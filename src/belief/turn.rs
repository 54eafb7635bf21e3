//! What the program showed between two of our moves.

use std::sync::Arc;

use super::account::Account;
use super::reading::Reading;
use super::sighting::{Layout, Shown, Sighting, by_slot, sightings};
use super::slot::{Record, Roles, Trust, is_called_move_of, words_for_position};
use crate::dialect::{Line, label};
use crate::game::{Bid, Player};

#[derive(Debug)]
pub(crate) struct Turn {
    pub(super) slots: Vec<Shown>,
    /// The amount that we typed; none in the opening.
    pub(super) typed: Option<Bid>,
    /// The game may have ended in this turn; the program asks for no more moves.
    pub(super) is_closing: bool,
    pub(super) has_stopped: bool,
    /// A line that refuses our reply, in words that the dialect knows.
    pub(super) refusal: Option<usize>,
    /// The rank of the first number that repeats what we typed.
    first_echo: Option<usize>,
    pub(super) questions: usize,
    /// The rules are not known, so asking again may be a refusal, in whatever words.
    pub(super) may_refuse: bool,
    /// What the first heap is called, with the lines in which to look for labels.
    labels: Option<(char, Vec<Arc<Line>>)>,
}

/// How a turn ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    AsksOn,
    /// It waits at a new prompt, where the game can be over.
    MayStop,
    Stops,
}

impl Turn {
    pub fn new(lines: &[Arc<Line>], layout: Layout, typed: Option<Bid>, end: End, refusal: Option<usize>) -> Self {
        let (is_closing, has_stopped) = (end != End::AsksOn, end == End::Stops);
        let all = sightings(lines, layout);
        let repeats = |seen: &Sighting| {
            seen.place.mention().is_some() && Some(seen.value.abs()) == typed.map(|bid| bid.take.abs())
        };
        let first_echo = all.iter().position(repeats);
        let slots = by_slot(all.into_iter());
        Self {
            slots,
            typed,
            is_closing,
            has_stopped,
            refusal,
            first_echo,
            questions: 0,
            may_refuse: false,
            labels: None,
        }
    }

    pub fn with_labels(self, first: Option<char>, lines: &[Arc<Line>]) -> Self {
        Self { labels: first.map(|first| (first, lines.to_vec())), ..self }
    }

    /// How closely the words of the program's move name the heap that a reading takes it from. A board says so better.
    pub(super) fn naming(&self, reading: &Reading) -> usize {
        let Some((((first, lines), bid), stated)) =
            self.labels.as_ref().zip(reading.flow.its_bid()).zip(reading.stated)
        else {
            return 0;
        };
        let label = label(*first, bid.heap.unwrap_or(0));
        let times = |line: Option<usize>| {
            let Some(line) = line.and_then(|line| lines.get(line)) else { return 0 };
            match label.parse::<i64>() {
                Ok(number) => line.mentions.iter().filter(|mention| mention.value == number).count(),
                Err(_) => line
                    .text
                    .split(|c: char| !c.is_alphabetic())
                    .filter(|word| word.eq_ignore_ascii_case(&label))
                    .count(),
            }
        };
        let is_own = times(Some(stated.line)) > usize::from(label == bid.take.to_string());
        let is_near = |line| {
            times(line) > 0
                && line
                    .is_none_or(|line| reading.between.into_iter().chain(reading.pile).all(|board| board.line != line))
        };
        if is_own { 2 } else { usize::from(is_near(stated.line.checked_sub(1))) }
    }

    pub fn on_trial(self) -> Self {
        Self { may_refuse: !self.has_stopped, ..self }
    }

    /// The opening. Its first `questions` lines were answered, so they hold no move, and only a plain board.
    pub fn opening(lines: &[Arc<Line>], layout: Layout, questions: usize) -> Self {
        let mut turn = Self { questions, ..Self::new(lines, layout, None, End::AsksOn, None) };
        let is_unlike_board = |shown: &Shown| shown.boards.iter().map(|board| board.likeness).max() == Some(0);
        turn.slots.retain(|shown| shown.line >= questions || !is_unlike_board(shown));
        turn
    }

    /// Whether the slot may be repeating our move, and not stating the program's.
    pub(super) fn may_be_echo(&self, shown: &Shown, record: &Record) -> bool {
        self.first_echo == Some(shown.order)
            && record.roles.contains(Roles::OUR_MOVE)
            && !is_called_move_of(&shown.place, Player::Computer)
    }
}

/// Where the end of a game gives way to something else, whose numbers are no part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Aftermath {
    /// The first line on which the pile has grown back: a new game, or the old one retold.
    pub refill: Option<usize>,
    /// The first line with a move of ours that is not the one we typed.
    pub recap: Option<usize>,
}

impl Account {
    pub(super) fn aftermath(&self, lines: &[Arc<Line>], bid: Bid) -> Aftermath {
        let (flow, typed, mut aftermath, mut restated) = (self.flow(Some(bid)), bid.take, Aftermath::default(), false);
        for Sighting { place, value, line, .. } in sightings(lines, self.layout()) {
            let known = self.slots.get(&place);
            let is_position = |role| match known {
                // The 23 of "8 of 23" has never fallen, so it has not grown back.
                Some(record) if record.roles.contains(Roles::CONSTANT) && record.positions > 1 => false,
                Some(record) => record.roles.contains(role) && record.positions > 0,
                None => words_for_position(&place, role) >= Trust::Likely && role == Roles::PILE,
            };
            let has_grown = |role| is_position(role) && flow.pile(value, role) > flow.before - typed.min(0);
            if Roles::POSITION.iter().any(has_grown) {
                aftermath.refill.get_or_insert(line);
            }
            let is_ours = known.map_or_else(
                || is_called_move_of(&place, Player::Human) && bid.heap.is_none(),
                |record| record.roles & (Roles::MOVE | Roles::IDLE) == Roles::OUR_MOVE,
            );
            if is_ours && (std::mem::replace(&mut restated, true) || value.abs() != typed.abs()) {
                aftermath.recap.get_or_insert(line);
            }
        }
        aftermath
    }
}
