//! The readings that a game begins with: each position that the opening may show, with either starter.
//!
//! Instructions are full of numbers, so the opening only puts the readings in order. The first exchange tells them apart.

use std::sync::Arc;

use super::Expected;
use super::candidates::its_moves;
use super::exchange::SURE;
use super::reading::{Reading, worth_of};
use super::role::{Kind, Outcome, Role, is_hopeless};
use super::turn::{Shown, Turn};
use super::turn_moves::TurnMoves;
use crate::theory::game::{Player, Position};

/// The largest pile that is played against a program.
pub(crate) const MAX_STICKS: u64 = 1_000_000;

/// The most numbers that are tried as the pile, and as a first move.
const MOST_PILES: usize = 16;
const MOST_FIRST_MOVES: usize = 4;
/// The cost of another opening or starter than the given one.
const NOT_AS_GIVEN: f32 = 3.0;
/// The cost of a first move that stands on the wrong side of the piles that it would lie between.
const MISPLACED: f32 = 7.0;

pub(super) fn readings(turn: &Arc<Turn>, expected: &Expected<'_>) -> Vec<Reading> {
    let given = expected.opening.fixed();
    let shown = if expected.opening.has_heaps() { boards(turn) } else { piles(turn, expected) };
    let mut openings: Vec<_> = given.map(|given| (given, 0.0)).into_iter().collect();
    for (opening, cost) in shown {
        let opening = if expected.is_unordered { opening.in_order_of(given) } else { opening };
        if (1..=MAX_STICKS).contains(&opening.sticks()) && openings.iter().all(|&(other, _)| other != opening) {
            openings.push((opening, cost + if given.is_some() { NOT_AS_GIVEN } else { 0.0 }));
        }
    }
    let mut readings = Vec::new();
    for (opening, cost) in openings {
        let start = |first| {
            let surprise = if expected.first.is_some_and(|given| given != first) { NOT_AS_GIVEN } else { 0.0 };
            Reading::new(opening, first, cost + surprise)
        };
        let Expected { has_two_players, is_unordered, .. } = *expected;
        let unmoved = TurnMoves { has_two_players, is_unordered, ..TurnMoves::opening(opening) };
        readings.push(start(Player::Human).with(turn, unmoved, 0.0, true));
        if has_two_players {
            continue;
        }
        for (turn_moves, cost, is_expected) in its_moves(unmoved, turn, &turn.priors, expected) {
            let mut reading = start(Player::Computer);
            reading.unproven = unproven(turn_moves, turn).filter(|_| expected.first != Some(Player::Computer));
            // Only plain words make a first move of the whole pile.
            let cost = cost
                + if turn_moves.now() == 0 { 2.0 } else { 0.0 }
                + if is_misplaced(turn_moves, turn) { MISPLACED } else { 0.0 };
            readings.push(reading.with(turn, turn_moves, cost, is_expected));
        }
    }
    readings
}

/// Whether the whole pile is shown below the first move (corpus: instructions/supposed-move), or what that would leave
/// only well above it (corpus: piles/a-target-is-not-what-the-first-move-leaves).
fn is_misplaced(turn_moves: TurnMoves, turn: &Turn) -> bool {
    let lines_of = |value| turn.slots.iter().filter(move |shown| shown.last.value == value).map(|shown| shown.line);
    let (left, stated) = (lines_of(turn_moves.now()), lines_of(turn_moves.before - turn_moves.now()));
    let moved_on = left.clone().chain(stated.clone()).max();
    let is_whole =
        |shown: &Shown| shown.last.value == turn_moves.sticks && turn.priors[shown.index][Role::Pile as usize] >= SURE;
    let is_undone = turn.slots.iter().any(|shown| Some(shown.line) > moved_on && is_whole(shown));
    let is_foretold = left.max().zip(stated.min()).is_some_and(|(left, stated)| left + 2 < stated);
    !turn_moves.at.has_heaps() && (is_undone || (is_foretold && lines_of(turn_moves.sticks).next().is_none()))
}

/// The slots that may state the first move, unless words call it the computer's, or one slot shows the position before and after.
fn unproven(turn_moves: TurnMoves, turn: &Turn) -> Option<Arc<[usize]>> {
    let prior = |shown: &Shown, role: Role| turn.priors[shown.index][role as usize];
    let is_hit = |shown: &Shown, role: Role| matches!(role.outcome(shown, turn_moves, turn), Outcome::Hit(_));
    let is_proven = turn.slots.iter().any(|shown| {
        let falls = |role: Role| {
            // The two rules of a banner may be drawn like the pile.
            let before = shown.earlier.iter().filter(|seen| role.moments(seen, turn_moves)[0]).count();
            (before == 1 || (before > 1 && !shown.is_drawn)) && role.moments(&shown.last, turn_moves)[2]
        };
        let roles = Role::ALL.into_iter().filter(|&role| !is_hopeless(prior(shown, role)) && is_hit(shown, role));
        roles.into_iter().any(|role| match role.kind() {
            Kind::Position => falls(role) || (role == Role::Total && prior(shown, role) >= 1.0),
            kind => kind == Kind::ItsMove && prior(shown, role) > SURE,
        })
    });
    let stating = turn.slots.iter().filter(|shown| is_hit(shown, Role::ItsMove));
    (!is_proven).then(|| stating.map(|shown| shown.index).collect())
}

/// The slots that may have `role`, the likeliest first, and of those alike the last.
fn likeliest(turn: &Turn, role: Role) -> Vec<&Shown> {
    let prior = |shown: &Shown| turn.priors[shown.index][role as usize];
    let mut slots: Vec<_> = turn.slots.iter().rev().filter(|shown| !is_hopeless(prior(shown))).collect();
    slots.sort_by(|a, b| prior(b).total_cmp(&prior(a)));
    slots
}

fn first_moves(turn: &Turn) -> impl Iterator<Item = u64> + Clone {
    let stated = likeliest(turn, Role::ItsMove).into_iter().take(MOST_FIRST_MOVES);
    stated.filter_map(|shown| u64::try_from(shown.last.value).ok())
}

/// The piles that were answered, shown or guessed, and those that a first move would have left so, each with its cost.
fn piles(turn: &Turn, expected: &Expected<'_>) -> Vec<(Position, f32)> {
    let priced = |size: u64, cost: f32| (Position::opening(size), cost + if size < 5 { 1.5 } else { 0.0 });
    let any = |size: u64| priced(size, worth_of(Position::opening(size)));
    let slots = likeliest(turn, Role::Pile)
        .into_iter()
        .take(MOST_PILES)
        .chain(likeliest(turn, Role::Whole).into_iter().take(1));
    let shown = slots.flat_map(|shown| shown.earlier.last().into_iter().chain([&shown.last]));
    let shown = shown.filter_map(|seen| u64::try_from(seen.value).ok());
    let takes: Vec<_> = [0].into_iter().chain(first_moves(turn)).collect();
    let answered = expected.answered.iter().copied();
    let guessed = expected.guesses.iter().zip(0_u8..).map(|(&size, rank)| priced(size, 4.0 + 0.15 * f32::from(rank)));
    let all = answered
        .map(|size| priced(size, 2.0))
        .chain(shown.flat_map(|left| takes.iter().map(move |take| any(left + take))));
    all.chain(guessed).collect()
}

/// The heaps on the likeliest boards, and those that a first move would have left so, each with its cost.
fn boards(turn: &Turn) -> Vec<(Position, f32)> {
    let is_plausible = |shown: &&Shown| turn.priors[shown.index][Role::Pile as usize] > 0.0;
    let slots = likeliest(turn, Role::Pile).into_iter().filter(is_plausible);
    let boards = slots.flat_map(|shown| shown.all().filter_map(|seen| seen.board.as_ref()));
    let shown = boards.filter(|board| !board.is_compact).filter_map(|board| Position::of_heaps(&board.heaps));
    let mut openings: Vec<_> = shown.take(MOST_PILES).collect();
    if let Some(&left) = openings.first() {
        for (take, (heap, _)) in first_moves(turn).take(2).flat_map(|take| left.sources().map(move |heap| (take, heap)))
        {
            let sizes: Vec<_> =
                left.sources().map(|(other, size)| if other == heap { size + take } else { size }).collect();
            openings.extend(Position::of_heaps(&sizes));
        }
    }
    openings.into_iter().map(|opening| (opening, worth_of(opening))).collect()
}
