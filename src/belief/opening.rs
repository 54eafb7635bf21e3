//! The accounts that a game begins with: each pile that the opening may show, with either starter.
//!
//! Instructions are full of numbers, so the opening only puts the accounts in order. The first
//! exchange tells them apart.

use std::cmp::Reverse;
use std::sync::Arc;

use super::account::Account;
use super::candidates::with_its_move;
use super::flow::Flow;
use super::profile::Slots;
use super::reading::Reading;
use super::sighting::Shown;
use super::slot::{Roles, Trust, words_for_move, words_for_position};
use super::turn::Turn;
use super::witness::{Testimony, Witness, trust};
use crate::board::Board;
use crate::game::{Game, Opening, Player, Position, Rules};

/// The largest pile that is played against a program.
pub(crate) const MAX_STICKS: u64 = 1_000_000;

/// The most piles, besides the given one, that an opening is tried with.
const MOST_PILES: usize = 12;

/// What the user said of the game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Given<'a> {
    pub rules: &'a Rules,
    pub opening: Opening,
    pub first: Option<Player>,
    /// The numbers among our answers, one of which may have set the pile.
    pub answered: &'a [i64],
    /// The given pile is written somewhere in the opening. A game that counts up shows it nowhere else.
    pub is_mentioned: bool,
    /// A bare number up to this is more likely an amount than the pile.
    pub usual_take: u32,
}

pub(super) fn readings(given: Given<'_>, slots: &Slots, turn: &Turn) -> Vec<Reading> {
    let has_pile = |reading: &Reading| reading.pile.is_some_and(|pile| pile.is_telling());
    let mut readings = Vec::new();
    let openings = if given.opening.has_heaps() {
        heaps(given, slots, turn)
    } else {
        piles(given, slots, turn).into_iter().map(Position::opening).collect()
    };
    for opening in openings {
        let account = |first| {
            let game = Game::from(given.rules.clone(), opening, first);
            let account = Account::new(game, slots.clone(), given.opening.fixed() == Some(opening));
            Arc::new(Account { knows_pile: account.is_given && given.is_mentioned, ..account })
        };
        let (ours, its) = (account(Player::Human), account(Player::Computer));
        let its_starts = with_its_move(&its, turn, its.flow(None))
            .filter(|reading| reading.stated.is_some() || (has_pile(reading) && !is_cut_from_board(reading, turn)))
            .filter(|reading| !is_undone(reading, turn));
        let starts = its_starts.chain([Reading::test(&ours, turn, ours.flow(None))]);
        for mut reading in starts.filter(|reading| !(ours.is_given && is_belied(reading, turn))) {
            let proviso = match size(&reading, given, turn) {
                Size::Bare if given.opening.fixed().is_some() => Proviso::PileFalls,
                _ if is_silent(&reading, given) => Proviso::StaysSilent,
                _ if is_barely_stated(&reading) => Proviso::StatesAgain,
                _ if reading.dissent.is_some() => Proviso::Leads,
                _ => Proviso::None,
            };
            Arc::make_mut(&mut reading.account).proviso = proviso;
            readings.push(reading);
        }
    }
    readings
}

/// Sorts the likeliest reading of an opening last.
pub(super) fn prior(reading: &Reading, given: Given<'_>, turn: &Turn) -> impl Ord + use<> {
    let (pile, stated, agree) = (trust(reading.pile), trust(reading.stated), agrees(reading, given));
    let shown = match reading.flow.its {
        _ if agree => Some(Trust::Likely).max(pile).max(stated),
        Some(_) => pile.max(stated.filter(|&stated| stated > Trust::Bare)),
        None => pile.max(Some(Trust::Bare)),
    };
    // The whole pile stands before a first move, and what is left after it.
    let at = reading.stated.map(|stated| stated.order);
    let is_in_order =
        reading.between.is_some_and(|whole| at.is_none_or(|at| whole.order < at && stated > Some(Trust::Bare)))
            || (agree && reading.pile.map(|pile| pile.order) > at);
    let board = reading.position.has_heaps().then(|| (reading.pile.map(|pile| pile.order), turn.naming(reading)));
    // Only plain words make a move of the whole pile.
    let is_credible = reading.flow.now() != 0 || stated >= Some(Trust::Likely);
    (
        is_credible,
        size(reading, given, turn),
        Reverse(trust(reading.dissent)),
        shown,
        is_in_order,
        agree,
        reading.flow.its.is_none(),
        board,
        reading.breach.is_none(),
    )
}

/// What an account's opening pile rests on, the best last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    /// A number that may be a title, and a smaller one.
    Unsupported,
    Bare,
    Given,
    Worded,
    GivenAndShown,
    Proven,
}

/// Whether the whole pile, a first move and what that leaves are all there, in that order.
fn is_proven(reading: &Reading) -> bool {
    let (Some(whole), Some(stated), Some(left)) = (reading.between, reading.stated, reading.pile) else { return false };
    // A slot is known by its last sighting, so a board that comes twice seems to come late.
    let came_twice = whole.testimony == Testimony::Pile(reading.flow.now());
    let is_in_order = (whole.order < stated.order || came_twice) && stated.order < left.order;
    reading.agreement().is_some() && whole.trust >= Trust::Likely && is_in_order && reading.dissent.is_none()
}

/// Whether the first move rests on a number that no words call a move. Any such number adds up with some pile.
fn is_barely_stated(reading: &Reading) -> bool {
    let is_total = |one: Witness| one.is_telling() && matches!(one.testimony, Testimony::Total(_));
    trust(reading.stated).is_some_and(|stated| stated < Trust::Likely)
        && !is_proven(reading)
        && !reading.pile.is_some_and(is_total)
}

fn size(reading: &Reading, given: Given<'_>, turn: &Turn) -> Size {
    let is_answered = reading.flow.at.sources().all(|(_, size)| given.answered.contains(&size.cast_signed()));
    let piles = reading.pile.into_iter().chain(reading.between);
    let of_pile = piles.filter(|one| matches!(one.testimony, Testimony::Pile(_))).map(|one| one.trust).max();
    let is_counted = |shown: &Shown| {
        shown.value == reading.flow.sticks && words_for_position(&shown.place, Roles::PILE) >= Trust::Hinted
    };
    let is_known = is_answered
        || turn.slots.iter().any(is_counted)
        || (reading.account.is_given && trust(reading.pile) >= Some(Trust::Firm) && !given.opening.has_heaps());
    // "20 of 21" that comes only once shows no change.
    let comes_once = |left: Witness| turn.slots.iter().any(|shown| shown.slot == left.slot && shown.earlier.is_empty());
    let is_beside = (reading.pile.zip(reading.between))
        .is_some_and(|(left, whole)| left.line == whole.line && left.trust > Trust::Bare && comes_once(left));
    match reading.account.is_given {
        _ if is_proven(reading) && trust(reading.stated) >= Some(Trust::Likely) => Size::Proven,
        _ if is_silent(reading, given) && (!is_known || is_beside) => Size::Unsupported,
        true if is_answered || agrees(reading, given) || of_pile >= Some(Trust::Likely) => Size::GivenAndShown,
        true => Size::Given,
        false if is_answered || of_pile >= Some(Trust::Hinted) => Size::Worded,
        false => Size::Bare,
    }
}

/// Whether a first move and a pile agree. They add up to some opening pile whatever they are, so that must be known.
fn agrees(reading: &Reading, given: Given<'_>) -> bool {
    let is_known =
        reading.account.is_given || reading.between.is_some() || given.answered.contains(&reading.flow.sticks);
    reading.agreement().is_some() && (is_known || trust(reading.stated) >= Some(Trust::Likely))
}

/// Whether its first move shows only as a smaller pile, with no board before it.
fn is_silent(reading: &Reading, given: Given<'_>) -> bool {
    let has_board = reading.between.is_some_and(|board| board.testimony == Testimony::Pile(reading.flow.now()));
    let is_smaller = reading.pile.is_some_and(|pile| matches!(pile.testimony, Testimony::Pile(_)));
    reading.flow.its.is_some()
        && is_smaller
        && reading.stated.is_none()
        && !has_board
        && given.first != Some(Player::Computer)
}

/// What has to hold for an account whose opening rests on little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proviso {
    None,
    /// A program that puts its moves into words would have done so for its first.
    StaysSilent,
    /// A bare number beats the given pile only if it goes on to fall as a pile does.
    PileFalls,
    /// A bare number was its first move only if the same slot gives the next ones, until it has varied.
    StatesAgain,
    /// It takes trusted words for an example, so the first exchange has to speak for it.
    Leads,
}

impl Proviso {
    pub fn is_met_by(self, reading: &Reading, turn: &Turn) -> bool {
        let is_worded =
            |slot| turn.slots.iter().any(|shown| shown.slot == slot && words_for_move(&shown.place) > Trust::Bare);
        let slots = &reading.account.slots;
        let falls = |one: Witness| slots.records.contains_key(&one.slot) && matches!(one.testimony, Testimony::Pile(_));
        let states = |take| turn.slots.iter().any(|shown| slots.record(shown).opened && Flow::states(shown, take));
        match self {
            Self::None | Self::Leads => true,
            Self::StaysSilent => !reading.stated.is_some_and(|one| one.trust > Trust::Echo && is_worded(one.slot)),
            Self::PileFalls => {
                reading.account.game.moves().len() > 1 || reading.pile.into_iter().chain(reading.between).any(falls)
            }
            Self::StatesAgain => {
                slots.records.values().any(|(_, record)| record.opened && !record.roles.intersects(Roles::IDLE))
                    || reading.flow.its.map_or(reading.account.game.moves().len() > 1, states)
            }
        }
    }
}

/// The given pile, and the likeliest others: those shown or answered, and those that a first move would have left.
fn piles(given: Given<'_>, slots: &Slots, turn: &Turn) -> Vec<u64> {
    let (max, usual) = (i64::from(given.rules.max_take()), i64::from(given.usual_take));
    let (mut found, mut takes) = (Vec::new(), Vec::new());
    for shown in &turn.slots {
        let record = slots.record(shown);
        let as_pile = record.trust_as_position(shown, Roles::PILE);
        let is_worded = words_for_position(&shown.place, Roles::PILE) > Trust::Hinted;
        let sizes = shown.earlier.iter().rev().take(1).chain([&shown.value]).filter(|&&size| size > usual || is_worded);
        found.extend(sizes.map(|&size| (Some(as_pile).filter(|_| record.roles.contains(Roles::PILE)), size)));
        if record.roles.contains(Roles::ITS_MOVE) && (1..=max).contains(&shown.value) {
            takes.push((record.trust_as_move(shown), shown.value, words_for_move(&shown.place) > Trust::Bare));
        }
    }
    found.extend(given.answered.iter().filter(|&&size| size > usual).map(|&size| (Some(Trust::Hinted), size)));
    let stated = takes.into_iter().max_by_key(|&(trust, ..)| trust);
    // A pile that is both drawn and counted is not half taken.
    let whole = |left| stated.filter(|&(_, take, is_worded)| is_worded || take != left).map(|(_, take, _)| left + take);
    found.sort_by_key(|&(trust, _)| trust);
    let sizes = found.into_iter().rev().flat_map(|(_, size)| [Some(size), whole(size)]).flatten();
    let mut piles: Vec<_> = given.opening.sticks().into_iter().collect();
    for size in sizes.filter_map(|size| u64::try_from(size).ok()).filter(|size| (1..=MAX_STICKS).contains(size)) {
        if piles.len() <= MOST_PILES && !piles.contains(&size) {
            piles.push(size);
        }
    }
    piles
}

/// The given heaps, those on the likeliest boards, and those that a stated first move would have left so.
fn heaps(given: Given<'_>, slots: &Slots, turn: &Turn) -> Vec<Position> {
    let is_board = |shown: &&Shown| slots.record(shown).roles.contains(Roles::PILE);
    let boards =
        || turn.slots.iter().filter(is_board).flat_map(|shown| shown.boards.iter().map(move |board| (shown, board)));
    let merit = |(shown, board): (&Shown, &Board)| (slots.record(shown).positions > 1, board.likeness);
    let best = boards().map(merit).max();
    let likeliest =
        boards().filter(|&found| Some(merit(found)) == best && merit(found) > (false, 0) && !found.1.is_compact);
    let shown: Vec<_> = likeliest.rev().filter_map(|(_, board)| Position::of_heaps(&board.heaps)).collect();
    let is_stated = |shown: &&Shown| {
        slots.record(shown).trust_as_move(shown) >= Trust::Likely && slots.record(shown).roles.contains(Roles::ITS_MOVE)
    };
    let stated = turn.slots.iter().rfind(is_stated).and_then(|shown| u64::try_from(shown.value).ok());
    let undone = shown.first().filter(|_| shown.len() == 1).zip(stated).into_iter().flat_map(|(left, take)| {
        let with = move |heap| {
            left.sources().map(|(other, size)| if other == heap { size + take } else { size }).collect::<Vec<_>>()
        };
        left.sources().filter_map(move |(heap, _)| Position::of_heaps(&with(heap)))
    });
    let mut openings = Vec::new();
    for opening in given.opening.fixed().into_iter().chain(shown.iter().copied()).chain(undone) {
        if openings.len() <= MOST_PILES && opening.sticks() > 0 && !openings.contains(&opening) {
            openings.push(opening);
        }
    }
    openings
}

/// Whether the heaps after the supposed first move are only some rows of the board before it.
fn is_cut_from_board(reading: &Reading, turn: &Turn) -> bool {
    let Some((whole, left)) = reading.between.zip(reading.pile).filter(|(whole, left)| whole.slot != left.slot) else {
        return false;
    };
    let board = turn.slots.iter().find(|shown| shown.slot == whole.slot).and_then(|shown| shown.boards.last());
    board.is_some_and(|board| board.lines.len() > 1 && board.lines.contains(&left.line))
}

/// Whether a line below the supposed first move calls the pile whole.
fn is_undone(reading: &Reading, turn: &Turn) -> bool {
    let moved_on = reading.pile.into_iter().chain(reading.stated).map(|witness| witness.line).max();
    turn.slots.iter().filter(|shown| Some(shown.line) > moved_on).any(|shown| {
        shown.value == reading.flow.sticks && words_for_position(&shown.place, Roles::PILE) >= Trust::Likely
    })
}

/// Whether the opening plainly shows a first move from another pile than the reading's.
fn is_belied(reading: &Reading, turn: &Turn) -> bool {
    let (flow, is_move) = (reading.flow, |take: i64| (1..=reading.rules().max_take().into()).contains(&take));
    let has_fallen = |shown: &Shown| {
        let is_board = (turn.questions..shown.line).contains(&shown.first_line) && shown.value == flow.now();
        let is_large = shown.value > reading.rules().usual_take().into()
            || reading.pile.is_some_and(|pile| pile.slot == shown.slot);
        is_board
            && is_large
            && matches!(shown.earlier.as_slice(), &[before] if before != flow.sticks && is_move(before - shown.value))
    };
    // An example in the instructions does not stand right above the pile.
    let was_stated = reading.dissent.zip(reading.pile).is_some_and(|(stated, pile)| {
        let is_above = stated.order < pile.order && stated.line + 1 >= pile.line && stated.line >= turn.questions;
        let mut between = turn.slots.iter().filter(|shown| (stated.order + 1..pile.order).contains(&shown.order));
        is_above
            && between.all(|shown| shown.value == flow.sticks)
            && stated.is_called_its
            && matches!(stated.testimony, Testimony::ItsMove(take) if is_move(take))
    });
    was_stated || turn.slots.iter().any(has_fallen)
}
