//! The moves that would tell the readings of a game apart.

use crate::reader::fit::Reading;
use crate::theory::game::{Family, Move, Rules};

/// Only so many of a position's moves are considered for telling readings apart.
const MOST_TELLING: usize = 128;

/// Where readings differ on the position, the moves that are legal in all of them. Slots agree by chance when an
/// amount is 1 or recurs, so a new and larger one comes first.
pub(super) fn moves(rules: &Rules, readings: &[Reading]) -> Vec<Move> {
    let positions: Vec<_> =
        readings.iter().map(|reading| rules.forgetful(reading.turn_moves().position_now())).collect();
    let Some(&first) = positions.first().filter(|&first| positions.iter().any(|other| other != first)) else {
        return Vec::new();
    };
    let is_safe = |&chosen: &Move| positions.iter().all(|&position| rules.objection(position, chosen).is_none());
    let recent = || {
        readings
            .iter()
            .map(Reading::turn_moves)
            .flat_map(|turn_moves| turn_moves.ours.into_iter().chain(turn_moves.its))
    };
    let mut moves: Vec<_> = rules.moves(first).take(MOST_TELLING).filter(is_safe).collect();
    moves.sort_by_key(|&Move { take, .. }| (recent().any(|bid| bid.take == i64::from(take)), take == 1));
    moves
}
