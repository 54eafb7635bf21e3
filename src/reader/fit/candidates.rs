//! What may have happened in a turn, and what each possibility costs before the slots are heard.

use std::sync::Arc;

use super::Expected;
use super::exchange::{LIKELY, SURE};
use super::reading::Reading;
use super::role::{self, Kind, Outcome, Role, Scores, is_hopeless, worth};
use super::turn::{End, Turn};
use super::turn_moves::{TurnMoves, Typed};
use crate::theory::game::{Bid, Family, Player};

/// The cost of a move that the expected rules forbid, and of a prompt for ours when the program has made none.
const UNEXPECTED: f32 = 4.0;
/// The cost of a move that only new words show, in a program that has its usual ones.
const UNUSUAL: f32 = 3.0;
/// The cost of a move that is not stated, in a program that states them.
const UNSTATED: f32 = 2.0;
/// Of more legal amounts than this, a program is taken to cut an illegal one down only to the largest.
const MOST_SUBSTITUTES: usize = 64;

pub(super) fn after_reply(reading: &Reading, turn: &Arc<Turn>, expected: &Expected<'_>) -> Vec<Reading> {
    let (last, context) = (reading.turn_moves(), turn.context);
    let refused = last.next(context.typed);
    let scores = [&reading.scores[..], &turn.priors].concat();
    let mut readings =
        vec![reading.with(turn, refused, refusal_cost(turn, expected) + end_cost(refused, turn, expected), true)];
    for (ours, cost) in our_moves(refused, turn, &scores, expected) {
        // If it had not moved, then our reply came out of turn.
        let is_in_turn = last.to_move() == Player::Human;
        let is_regular = is_in_turn && expected.allows(refused.at, ours);
        let (turn_moves, cost) =
            (TurnMoves { ours: Some(ours), ..refused }, cost + if is_in_turn { 0.0 } else { UNEXPECTED });
        if expected.has_two_players {
            let cost = cost + end_cost(turn_moves, turn, expected) + unshown_cost(turn_moves, turn, &scores, expected);
            readings.push(reading.with(turn, turn_moves, cost, is_regular));
            continue;
        }
        let no_answer = end_cost(turn_moves, turn, expected) + denial_cost(turn_moves, turn, &scores);
        readings.push(reading.with(turn, turn_moves, cost + no_answer, is_regular));
        for (turn_moves, its_cost, is_expected) in its_moves(turn_moves, turn, &scores, expected) {
            let cost = cost + its_cost + novelty_cost(turn_moves, turn, &scores) + end_cost(turn_moves, turn, expected);
            readings.push(reading.with(turn, turn_moves, cost, is_regular && is_expected));
        }
    }
    readings
}

fn refusal_cost(turn: &Turn, expected: &Expected<'_>) -> f32 {
    let context = turn.context;
    match context.end {
        _ if context.is_offer || context.typed == Typed::Junk => 0.0,
        // A program that has stopped may say anything (corpus: endings/a-taunt-that-reads-like-a-refusal).
        End::Stops => 5.0,
        _ if expected.rules.is_none() => 1.0 - f32::from(context.complains),
        _ if !context.asked_for_move => 2.5 - 1.5 * f32::from(context.complains),
        _ => 5.0 - 4.0 * f32::from(context.complains),
    }
}

/// With two players a prompt follows a move as it does a refusal, so only the position tells the two apart.
fn unshown_cost(turn_moves: TurnMoves, turn: &Turn, scores: &[Scores], expected: &Expected<'_>) -> f32 {
    let (context, position) = (turn.context, turn_moves.position_now());
    match context.end {
        End::Stops => 0.0,
        End::Waits if !context.is_offer && !context.complains && expected.is_decided(position) => 0.0,
        End::Waits if turn.usual.is_empty() => 1.5,
        End::Waits | End::AsksOn => novelty_cost(turn_moves, turn, scores),
    }
}

/// What our reply may have taken. A program may cut an illegal amount down, or let the turn lapse.
fn our_moves(turn_moves: TurnMoves, turn: &Turn, scores: &[Scores], expected: &Expected<'_>) -> Vec<(Bid, f32)> {
    let typed = turn_moves.typed.bid();
    let is_unforeseen = |bid| !turn.context.is_offer && !expected.allows(turn_moves.at, bid);
    let mut moves = Vec::from_iter(typed.map(|bid| (bid, if is_unforeseen(bid) { UNEXPECTED } else { 0.0 })));
    if let Some(rules) = expected.rules.filter(|_| turn.context.is_offer) {
        let heap = typed.map_or(turn_moves.at.has_heaps().then_some(0), |bid| bid.heap);
        let legal = || rules.moves(turn_moves.at).map(Bid::from).filter(|one| typed.is_none() || one.heap == heap);
        let extremes = [0, turn_moves.at.size_of(heap).unwrap_or(0).cast_signed()].map(|take| Bid { heap, take });
        for bid in legal().take(MOST_SUBSTITUTES).chain(legal().last()).chain(extremes) {
            if moves.iter().all(|&(other, _)| other != bid) {
                moves.push((bid, 1.0));
            }
        }
    } else if let Some(typed) = typed.filter(|_| expected.rules.is_none()) {
        // Where the rules are still to be learnt, any amount may be illegal, and only the program's word shows the cut.
        let restated = turn.slots.iter().filter(|shown| scores[shown.index][Role::OurMove as usize] >= LIKELY);
        let smaller = restated.map(|shown| shown.first().value).filter(|take| (1..typed.take).contains(take));
        moves.extend(smaller.take(1).map(|take| (Bid { take, ..typed }, UNUSUAL)));
    }
    moves
}

/// `turn_moves` with each move of the program's that some slot gives, its cost, and whether it is expected.
pub(super) fn its_moves(
    turn_moves: TurnMoves,
    turn: &Turn,
    scores: &[Scores],
    expected: &Expected<'_>,
) -> Vec<(TurnMoves, f32, bool)> {
    let left = turn_moves.position_between();
    let is_there = |take: &i64| (1..=left.largest().cast_signed()).contains(take);
    let mut takes = Vec::new();
    for shown in &turn.slots {
        let score = |role: Role| scores[shown.index][role as usize];
        let given = [
            (Role::Pile, turn_moves.between() - shown.last.value),
            (Role::Total, turn_moves.between() - (turn_moves.sticks - shown.last.counts_to)),
            (Role::ItsTally, shown.last.value - turn_moves.tally(Player::Computer)),
            (Role::BothMoves, shown.last.value),
        ];
        takes.extend(
            given.into_iter().filter(|&(role, _)| !is_hopeless(score(role))).map(|(_, take)| take).filter(is_there),
        );
        takes.extend((score(Role::BothMoves) >= LIKELY && !shown.earlier.is_empty()).then_some(shown.last.value));
        if score(Role::ItsHeapAfter) >= LIKELY {
            takes.extend(left.sources().map(|(_, size)| size.cast_signed() - shown.last.value).filter(is_there));
        }
        if !is_hopeless(score(Role::ItsMove)) {
            takes.extend(shown.amounts().filter(|take| is_there(take) || score(Role::ItsMove) >= LIKELY));
        }
    }
    takes.sort_unstable();
    takes.dedup();
    let choice = (left.sources().count() as f32).ln() - 0.7;
    let bids = takes.into_iter().flat_map(|take| turn_moves.its_sources().map(move |heap| Bid { heap, take }));
    let priced = bids.map(|bid| {
        let is_expected = expected.allows(left, bid);
        // A program that plays on with an illegal amount may well answer with one.
        let is_off_course =
            turn.context.is_offer && turn.context.end == End::AsksOn && turn_moves.ours == turn_moves.typed.bid();
        let cost = worth(bid.take) + choice + if is_expected || is_off_course { 0.0 } else { UNEXPECTED };
        (TurnMoves { its: Some(bid), ..turn_moves }, cost, is_expected)
    });
    priced.collect()
}

/// A program asks when it is our turn, and stops when the game is decided.
fn end_cost(turn_moves: TurnMoves, turn: &Turn, expected: &Expected<'_>) -> f32 {
    let position = turn_moves.position_now();
    match (turn.context.end, turn_moves.to_move()) {
        (End::AsksOn, _) if expected.is_over(position) => 2.0,
        (End::AsksOn, Player::Computer) => UNEXPECTED,
        (End::AsksOn | End::Waits, Player::Human) => 0.0,
        _ if turn.context.is_offer || expected.is_over(position) => 0.0,
        _ if expected.is_decided(position) => 0.5,
        (End::Waits, Player::Computer) => {
            if turn.context.complains {
                UNEXPECTED
            } else {
                1.5
            }
        }
        // Given the rules, this alone rules no reading out. Without them it has to tell the pile.
        (End::Stops, _) if expected.rules.is_some() => 2.0,
        (End::Stops, _) => (worth(turn_moves.now()) + 0.5).min(5.0),
    }
}

/// A move that the program states in its usual words is not explained away by saying that it made none
/// (corpus: moves/an-illegal-last-move-with-no-pile-after-it).
fn denial_cost(turn_moves: TurnMoves, turn: &Turn, scores: &[Scores]) -> f32 {
    let is_denied = turn.slots.iter().filter(|shown| shown.is_worded && !shown.is_new).any(|shown| {
        let (role, weight) = role::leading(&scores[shown.index]);
        role == Role::ItsMove && weight >= SURE && role.outcome(shown, turn_moves, turn) == Outcome::Miss
    });
    if is_denied { UNUSUAL } else { 0.0 }
}

/// A move costs more if the slots that usually show one do not, as after a refusal that lists the legal amounts
/// (corpus: offers/a-refusal-that-lists-the-amounts).
fn novelty_cost(turn_moves: TurnMoves, turn: &Turn, scores: &[Scores]) -> f32 {
    let is_shown = |kind: Kind| {
        turn.slots.iter().any(|shown| {
            // The echo of our move does not show the program's, even if the two are equal.
            let floor = (scores[shown.index].into_iter().fold(0.0, f32::max) - SURE).max(0.0);
            let mut known =
                Role::ALL.into_iter().filter(|&role| role.kind() == kind && scores[shown.index][role as usize] > floor);
            known.any(|role| {
                let is_after = kind != Kind::Position || role.moments(&shown.last, turn_moves)[2];
                is_after && matches!(role.outcome(shown, turn_moves, turn), Outcome::Hit(_))
            })
        })
    };
    let is_usual = |kind: Kind| {
        turn.usual
            .iter()
            .map(|&index| role::leading(&scores[index]))
            .any(|(role, weight)| role.kind() == kind && weight >= SURE)
    };
    match (is_shown(Kind::ItsMove), is_shown(Kind::Position)) {
        (false, false) if is_usual(Kind::ItsMove) || is_usual(Kind::Position) => UNUSUAL,
        (false, true) if is_usual(Kind::ItsMove) => UNSTATED,
        _ => 0.0,
    }
}
