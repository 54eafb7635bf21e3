//! One game from its opening: who started, and the legal moves made since.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Family, IllegalMove, Position, Rules};

/// A seat at the game. As in the games themselves, the driven program is the computer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// The driven program.
    Computer,
    /// The seat that the solver takes.
    Human,
}

impl Player {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Computer => Self::Human,
            Self::Human => Self::Computer,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Computer => "computer",
            Self::Human => "human",
        })
    }
}

/// A game so far. Every move in it is legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Game<F: Family = Rules> {
    rules: F,
    opening: F::Position,
    first: Player,
    moves: Vec<F::Move>,
    position: F::Position,
}

/// One move of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn<F: Family = Rules> {
    pub player: Player,
    pub before: F::Position,
    pub chosen: F::Move,
}

impl Game {
    pub fn new(rules: Rules, sticks: u64, first: Player) -> Self {
        Self::from(rules, Position::opening(sticks), first)
    }

    pub fn from(rules: Rules, opening: Position, first: Player) -> Self {
        let first = if rules.has_two_players() { Player::Human } else { first };
        Self { rules, opening, first, moves: Vec::new(), position: opening }
    }

    pub fn opening(&self) -> Position {
        self.opening
    }

    /// The amount of each move.
    pub fn takes(&self) -> Vec<u32> {
        self.moves.iter().map(|chosen| chosen.take).collect()
    }

    /// The opening pile, or all the heaps together.
    pub fn sticks(&self) -> u64 {
        self.opening.sticks()
    }
}

impl<F: Family> Game<F> {
    pub fn play(&mut self, take: F::Move) -> Result<(), IllegalMove> {
        self.rules.objection(self.position, take).map_or(Ok(()), Err)?;
        self.position = self.rules.after(self.position, take);
        self.moves.push(take);
        Ok(())
    }

    /// Undoes all but the first `moves` moves.
    pub fn truncate(&mut self, moves: usize) {
        let undone = self.turns().nth(moves);
        self.position = undone.map_or(self.position, |turn| turn.before);
        self.moves.truncate(moves);
    }

    pub fn rules(&self) -> &F {
        &self.rules
    }

    pub fn first(&self) -> Player {
        self.first
    }

    pub fn moves(&self) -> &[F::Move] {
        &self.moves
    }

    pub fn position(&self) -> F::Position {
        self.position
    }

    pub fn to_move(&self) -> Player {
        if self.moves.len().is_multiple_of(2) { self.first } else { self.after(self.first) }
    }

    fn after(&self, player: Player) -> Player {
        if self.rules.has_two_players() { player } else { player.other() }
    }

    /// The winner, once the player to move is stuck.
    pub fn winner(&self) -> Option<Player> {
        self.rules.winner(self.position, self.to_move())
    }

    pub fn turns(&self) -> impl Iterator<Item = Turn<F>> + '_ {
        let mut next = (self.first, self.opening);
        self.moves.iter().map(move |&chosen| {
            let (player, before) = next;
            next = (self.after(player), self.rules.after(before, chosen));
            Turn { player, before, chosen }
        })
    }
}
