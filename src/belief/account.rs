//! A hypothesis: one whole account of a game, with which slots show what.

use std::sync::Arc;

use super::flow::{Flow, Past};
use super::opening::Proviso;
use super::profile::Slots;
use super::reading::Reading;
use super::sighting::{Layout, Shown};
use super::slot::{Record, Roles, Trust, is_called_move_of, words_for_move, words_for_position};
use super::turn::Turn;
use crate::game::{Bid, Game, Opening, Player, Position};

#[derive(Clone, Debug)]
pub(crate) struct Account {
    pub game: Game,
    pub(super) slots: Slots,
    /// It opens with the pile that the user gave.
    pub is_given: bool,
    /// How many of the moves rest on more than a bare number.
    pub sure_moves: usize,
    /// The program has shown a pile that this account agrees with, so it may be held to it.
    pub knows_pile: bool,
    pub(super) proviso: Proviso,
    /// Its place among the accounts when the last turn ended; 0 leads.
    pub(super) rank: usize,
    pub(super) our_tally: i64,
}

impl Account {
    pub(super) fn new(game: Game, slots: Slots, is_given: bool) -> Self {
        Self { game, slots, is_given, sure_moves: 0, knows_pile: false, proviso: Proviso::None, rank: 0, our_tally: 0 }
    }

    /// Whether a reply above 1 has been seen to take that many. A menu's first entry and a first total are 1 as well.
    pub fn takes_amounts(&self) -> bool {
        self.slots.habits.takes_amounts
    }

    pub fn was_in_reserve(&self) -> bool {
        self.rank > 0
    }

    /// Whether some slot has given the program's moves.
    pub fn states_moves(&self) -> bool {
        self.slots.records.values().any(|(_, record)| record.roles.contains(Roles::ITS_MOVE) && record.moves > 0)
    }

    /// The turn after we typed `typed`, if nothing came of it.
    pub fn flow(&self, typed: Option<Bid>) -> Flow {
        let (sticks, before) = (self.game.sticks().cast_signed(), self.game.position().sticks().cast_signed());
        let (at, our_heap) = (self.game.position(), typed.and_then(|bid| bid.heap));
        Flow { at, our_heap, sticks, before, typed: typed.map(|bid| bid.take), ..Flow::default() }
    }

    pub fn layout(&self) -> Layout {
        Opening::Fixed(self.game.opening()).into()
    }

    /// Whether the turn shows the heaps as they are in `left`, and then less a stated amount from each of several.
    pub(super) fn shows_several_taken(&self, turn: &Turn, left: Position) -> bool {
        let falls = |shown: &Shown| {
            let [.., before, after] = shown.boards.as_slice() else { return None };
            // At the end some programs take the forced last one for us.
            let is_trusted = self.slots.record(shown).trust_as_position(shown, Roles::PILE) >= Trust::Likely
                && after.heaps.iter().any(|&heap| heap > 0);
            let is_left = before.heaps.iter().copied().map(u64::from).eq(left.sizes()) && !after.is_compact;
            let falls = before.heaps.iter().zip(&after.heaps).map(|(&old, &new)| i64::from(old) - i64::from(new));
            (is_trusted && is_left).then(|| falls.filter(|&fall| fall != 0).collect::<Vec<_>>())
        };
        let is_stated = |shown: &&Shown| {
            let record = self.slots.record(shown);
            is_called_move_of(&shown.place, Player::Computer) && record.trust_as_move(shown) >= Trust::Likely
        };
        let stated =
            || turn.slots.iter().filter(is_stated).flat_map(|shown| shown.earlier.iter().chain([&shown.value]));
        let mut several = turn.slots.iter().filter_map(falls).filter(|falls| falls.len() > 1);
        several.any(|falls| stated().count() >= falls.len() && stated().sum::<i64>() == falls.iter().sum::<i64>())
    }

    pub(super) fn past(&self, turn: &Turn) -> Past {
        Past {
            moves: i64::try_from(self.game.moves().len()).unwrap_or(0),
            its_last: self.game.moves().last().map(|chosen| chosen.take.into()),
            our_tally: self.our_tally,
            max_take: self.game.rules().max_take().into(),
            is_closing: turn.is_closing,
        }
    }
}

impl Reading {
    /// The account's game, with the legal moves of this turn.
    pub fn game(&self) -> Game {
        let mut game = self.account.game.clone();
        self.flow.enter(&mut game);
        game
    }

    /// The account that this reading leads to.
    pub(super) fn into_account(self, turn: &Turn, rank: usize) -> Account {
        let (past, flow, told) = (self.account.past(turn), self.flow, self.told());
        let learnt: Vec<_> = turn.slots.iter().map(|shown| (shown, self.record_after(shown, turn, past))).collect();
        let is_confirmed = self.confirms_our_move();
        let knows_pile = self.knows_pile();
        let words_hold = self.checked().is_some() && self.stated.is_some_and(|stated| stated.is_called_its);
        let mut account = Arc::unwrap_or_clone(self.account);
        learnt.into_iter().for_each(|(shown, record)| account.slots.insert(shown, record));
        flow.enter(&mut account.game);
        if told >= Some(Trust::Likely) {
            account.sure_moves = account.game.moves().len();
        }
        let habits = &mut account.slots.habits;
        habits.shows_moves |= told >= Some(Trust::Likely) && flow.ours.is_some();
        habits.takes_amounts |= is_confirmed && flow.ours > Some(1);
        habits.words_hold |= words_hold && flow.ours.is_some();
        account.our_tally += flow.ours.unwrap_or(0);
        Account { rank, knows_pile, ..account }
    }

    fn record_after(&self, shown: &Shown, turn: &Turn, past: Past) -> Record {
        let before = self.account.slots.record(shown);
        let mut roles = self.flow.roles_left(shown, &before, past, true);
        // Words that tell of both moves would have come twice.
        if before.opened && roles.contains(Roles::ITS_MOVE) && shown.earlier.is_empty() {
            roles.remove(Roles::OUR_MOVE);
        }
        let is_trusted = (Roles::POSITION.iter().map(|role| words_for_position(&shown.place, role)))
            .chain([words_for_move(&shown.place)])
            .any(|words| words >= Trust::Likely);
        // An example in the instructions must not discredit the words that tell of real moves.
        if self.flow.typed.is_none() && is_trusted && !roles.intersects(Roles::POSITION | Roles::ITS_MOVE) {
            return Record { idle_in_opening: true, ..before };
        }
        // Nor must numbers in a question that happen to stand as the heaps will.
        if self.flow.typed.is_none() && !shown.boards.is_empty() && !roles.contains(Roles::PILE) {
            return before;
        }
        let count = |so_far: u8, fits: bool| so_far.saturating_add(fits.into()).min(Record::ENOUGH);
        let states = roles.contains(Roles::ITS_MOVE) && !turn.may_be_echo(shown, &before);
        // Every score starts at 0 too, and at first a total is the same as a move or the number of the round.
        let is_total = words_for_position(&shown.place, Roles::TOTAL) > Trust::Bare
            || (shown.value != 0 && !roles.contains(Roles::COUNTER));
        let is_position = !roles.intersects(Roles::MOVE)
            && (roles.contains(Roles::PILE) || (roles.contains(Roles::TOTAL) && is_total));
        Record {
            roles,
            positions: count(before.positions, is_position),
            lags: before.lags || !Roles::POSITION.iter().any(|role| self.flow.shown(shown, role) == self.flow.now()),
            moves: count(before.moves, states),
            checked: count(before.checked, states && self.checked().is_some()),
            last: Some(shown.value),
            opened: before.opened || (states && self.flow.typed.is_none()),
            ..before
        }
    }
}

impl Flow {
    /// Plays the turn's moves, up to any that is illegal.
    fn enter(self, game: &mut Game) {
        for (player, take) in [(Player::Human, self.our_bid()), (Player::Computer, self.its_bid())] {
            if let Some(take) = take.and_then(Bid::as_move).filter(|_| game.to_move() == player) {
                let _illegal_moves_stay_out = game.play(take);
            }
        }
    }
}
