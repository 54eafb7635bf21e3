//! How the host plays: perfectly, at random, or with one of the stand-ins' weaknesses.

use std::collections::BTreeSet;

use super::{can_err, losing_moves, random_move};
use crate::theory::game::{Family, Game, Move, Player, Position};
use crate::theory::solver::Table;

/// How far the search for a blind spot goes, in moves tried.
const MOST_STEPS: usize = 200_000;

const UNLUCKY_PILE: u64 = 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Strength {
    /// Never gives up a won position
    Perfect,
    /// Takes any legal amount
    Random,
    /// Perfect, but takes a random amount on one move in ten (stand-in 1)
    Careless,
    /// Perfect, but errs whenever exactly 13 are left (stand-in 4)
    Superstitious,
    /// Perfect in all positions but one, which --seed moves (stand-in 5)
    BlindSpot,
}

pub(crate) struct Engine {
    table: Table,
    strength: Strength,
    rng: fastrand::Rng,
    blind_spot: Option<Position>,
}

impl Engine {
    /// `table` must cover `opening`, a game with no moves yet.
    pub fn new(table: Table, opening: &Game, strength: Strength, seed: Option<u64>) -> Self {
        let rng = seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
        // Unlike chance, a blind spot has to be the same in every game.
        let blind_spot = (strength == Strength::BlindSpot)
            .then(|| fastrand::Rng::with_seed(seed.unwrap_or(0)).choice(places_to_err(&table, opening)))
            .flatten();
        Self { table, strength, rng, blind_spot }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// A legal move, or `None` if there is none.
    pub fn choose(&mut self, position: Position) -> Option<Move> {
        let (table, best) = (&self.table, perfect(&self.table, position));
        let errs = match self.strength {
            Strength::Random => return random_move(table, position, &mut self.rng),
            Strength::Careless if self.rng.u8(..10) == 0 => return random_move(table, position, &mut self.rng),
            Strength::Perfect | Strength::Careless => false,
            Strength::Superstitious => position.sticks() == UNLUCKY_PILE,
            Strength::BlindSpot => self.blind_spot == Some(position),
        };
        if errs { losing_moves(table, position).next().or(best) } else { best }
    }
}

/// The smallest winning move. In a lost position the smallest move leaves the most time for a slip.
fn perfect(table: &Table, position: Position) -> Option<Move> {
    table.winning_moves(position).first().copied().or_else(|| table.rules().moves(position).next())
}

/// The positions in which a perfect computer can be brought to choose between winning and losing.
pub(super) fn places_to_err(table: &Table, opening: &Game) -> Vec<Position> {
    let rules = table.rules();
    let replies = |position| rules.moves(position).map(move |take| rules.after(position, take));
    let mut open: Vec<_> = match opening.first() {
        Player::Computer => vec![opening.position()],
        Player::Human => replies(opening.position()).collect(),
    };
    let mut reached = BTreeSet::new();
    let mut steps = 0;
    while let Some(position) = open.pop().filter(|_| steps < MOST_STEPS) {
        if reached.insert(position) {
            steps += rules.moves(position).count();
            open.extend(perfect(table, position).into_iter().flat_map(|take| replies(rules.after(position, take))));
        }
    }
    reached.into_iter().filter(|&position| can_err(table, position)).collect()
}
