//! The readings that an account allows for a turn: one for each move that some slot gives.

use std::sync::Arc;

use super::account::Account;
use super::flow::Flow;
use super::reading::Reading;
use super::slot::{Roles, Trust};
use super::turn::Turn;
use super::witness::{Witness, trust};
use crate::game::{Bid, Family, IllegalMove, Player};

/// Of more legal amounts than this, a program is taken to cut an illegal one down only to the largest.
const MOST_SUBSTITUTES: usize = 64;

/// The readings of the turn after a reply of ours.
pub(super) fn after_reply(account: &Arc<Account>, turn: &Turn, bid: Bid) -> Vec<Reading> {
    let (rules, position, refused) = (account.game.rules(), account.game.position(), account.flow(Some(bid)));
    let is_offer = rules.objection_to(position, bid).is_some();
    let mut amounts = vec![bid.take];
    if let Some(size) = position.size_of(bid.heap).filter(|&size| is_offer && (size > 0 || bid.heap.is_none())) {
        let legal = || rules.moves(position).filter(|one| one.heap == bid.heap).map(|one| i64::from(one.take));
        let substitutes = legal().take(MOST_SUBSTITUTES).chain(legal().last()).chain([0, size.cast_signed()]);
        amounts.extend(substitutes.filter(|&take| take != bid.take));
    }
    let mut readings = Vec::new();
    for flow in amounts.into_iter().map(|ours| Flow { ours: Some(ours), ..refused }) {
        readings.push(Reading::test(account, turn, flow));
        // Where its moves have been shown well, or the game may be over, a bare number in a new place is no move.
        let is_wary = account.slots.habits.shows_moves || turn.is_closing;
        // Many programs skip a forced last move, so no bare number is taken for it.
        let is_decided = turn.is_closing && rules.decided(flow.position_between(), Player::Computer).is_some();
        let is_heard = |reading: &Reading| {
            let mut witnesses = reading.pile.into_iter().chain(reading.stated);
            let is_usual =
                |one: Witness| !is_wary || (one.trust > Trust::Echo && account.slots.records.contains_key(&one.slot));
            reading.told() >= Some(Trust::Likely) || (!is_decided && witnesses.any(is_usual))
        };
        readings.extend(with_its_move(account, turn, flow).filter(is_heard));
    }
    let refusal = Reading::test(account, turn, refused);
    readings.extend((is_offer || turn.may_refuse || refusal.shows_refusal(turn).is_some()).then_some(refusal));
    readings
}

/// A reading for each move that a slot gives. An illegal move has to be stated, and to be borne out.
pub(super) fn with_its_move(account: &Arc<Account>, turn: &Turn, flow: Flow) -> impl Iterator<Item = Reading> + use<> {
    let (rules, left) = (account.game.rules(), flow.position_between());
    let most = left.sources().map(|(heap, _)| rules.limit(left, heap).cast_signed()).max().unwrap_or(0);
    let in_range = move |take: &i64| (1..=most).contains(take);
    let mut takes = Vec::new();
    for shown in &turn.slots {
        let record = account.slots.record(shown);
        let falls = (record.roles & Roles::POSITION)
            .iter()
            .map(|role| flow.between() - if shown.boards.is_empty() { flow.shown(shown, role) } else { shown.value });
        takes.extend(falls.filter(in_range));
        if record.roles.contains(Roles::ITS_MOVE) {
            // A count that starts at 0 has stated no move.
            let is_idle = shown.value == 0
                && (flow.typed.is_none() || account.slots.get(&shown.place).is_some_and(|known| known.moves == 0));
            let one_by_one = shown.earlier.iter().all(|&take| take == 1) && shown.value == 1;
            takes.extend(Some(shown.value.abs()).filter(in_range));
            takes.extend(i64::try_from(shown.earlier.len() + 1).ok().filter(|take| one_by_one && in_range(take)));
            takes.extend(Some(shown.value).filter(|_| !is_idle && record.trust_as_move(shown) >= Trust::Likely));
        }
    }
    // With no move left, it may say that it takes 0.
    takes.retain(|&take| take != 0 || !rules.is_stuck(rules.forgetful(left)));
    takes.sort_unstable();
    takes.dedup();
    let flows = takes
        .into_iter()
        .flat_map(move |take| left.sources().map(move |(its_heap, _)| Flow { its: Some(take), its_heap, ..flow }));
    let mut readings: Vec<_> = flows.map(|flow| Reading::test(account, turn, flow)).collect();
    // Slots that have agreed so far can swap roles, so a legal move that all of them fit is the one that was made.
    let is_explained =
        readings.iter().any(|one| one.breach.is_none() && !one.is_blemished() && one.checked() >= Some(Trust::Likely));
    readings.retain(|reading| {
        // "CPU: -2" may be the change in the pile.
        let (stated, is_change) = (trust(reading.stated), reading.flow.its.is_some_and(|take| in_range(&-take)));
        let is_proven =
            (stated >= Some(Trust::Firm) && !is_change) || stated.min(trust(reading.pile)) >= Some(Trust::Likely);
        // Any heap that is too small would do to make a move illegal, so words have to name it.
        let is_guess = matches!(reading.breach, Some((Player::Computer, IllegalMove::MoreThanPile)))
            && reading.flow.its <= Some(left.largest().cast_signed())
            && turn.naming(reading) < 2;
        (is_proven && !is_guess && !is_explained) || !matches!(reading.breach, Some((Player::Computer, _)))
    });
    readings.into_iter()
}

impl Reading {
    /// How well the turn shows that our reply changed nothing.
    pub(super) fn shows_refusal(&self, turn: &Turn) -> Option<Trust> {
        // In "2 left. You take 1" the pile is from before our move.
        let is_later =
            |pile: &Witness| self.restated.is_none_or(|ours| ours.trust < Trust::Likely || ours.order < pile.order);
        let unchanged = trust(self.pile.filter(is_later)).filter(|&trust| trust >= Trust::Firm);
        unchanged.max(turn.refusal.map(|_| Trust::Likely)).filter(|_| self.is_refusal())
    }
}
