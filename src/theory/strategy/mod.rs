//! Choosing a move: perfect play, the hunter, and the stand-ins' weaknesses.

mod explorer;
mod probes;
mod randomness;
mod strength;

pub(crate) use explorer::{Explorer, Goal, Plan};
pub(crate) use probes::ProbeKind;
pub(crate) use randomness::{Observer, Randomness};
pub(crate) use strength::{Engine, Strength};

use crate::theory::game::{Family, Move, Position};
use crate::theory::solver::Table;

/// Whether the player to move has both a winning move and a losing one.
fn can_err(table: &Table, position: Position) -> bool {
    table.wins(position) && losing_moves(table, position).next().is_some()
}

fn losing_moves(table: &Table, position: Position) -> impl Iterator<Item = Move> + '_ {
    let rules = table.rules();
    rules.moves(position).filter(move |&take| table.wins(rules.after(position, take)))
}

/// Any legal move, each as likely as the next.
pub(crate) fn random_move(table: &Table, position: Position, rng: &mut fastrand::Rng) -> Option<Move> {
    rng.choice(table.rules().moves(position).collect::<Vec<_>>())
}
