//! The positions that a game went through, as a map needs them.

use crate::text::count;
use crate::theory::game::{Game, Player, Position};

pub(crate) struct Route {
    /// Before each move, so the piles fall.
    before: Vec<Position>,
    end: Position,
    /// The first mover, then the other.
    players: [&'static str; 2],
    /// The index of a move.
    mistake: Option<usize>,
}

impl Route {
    /// One position, with no moves to draw.
    pub fn at(position: Position) -> Self {
        Self::through(Vec::new(), position, None)
    }

    pub fn of(game: &Game, mistake: Option<usize>) -> Self {
        let before = game.turns().map(|turn| turn.before).collect();
        let mistake = mistake.filter(|&index| index < game.moves().len());
        Self { mistake, ..Self::through(before, game.position(), Some(game.first())) }
    }

    /// `before` holds the position before each move. With no `first`, neither seat is the computer's.
    pub fn through(before: Vec<Position>, end: Position, first: Option<Player>) -> Self {
        let players = match first {
            Some(Player::Computer) => ["computer", "human"],
            Some(Player::Human) => ["human", "computer"],
            None => ["first player", "second player"],
        };
        Self { before, end, players, mistake: None }
    }

    /// For a game in which neither seat is the computer's.
    pub fn anonymous(self) -> Self {
        Self { players: Self::at(self.end).players, ..self }
    }

    pub(super) fn plies(&self) -> usize {
        self.before.len()
    }

    pub(super) fn ends_at_opening(&self) -> bool {
        self.end.ago(1).is_none()
    }

    /// The pile at the start.
    pub(super) fn sticks(&self) -> u64 {
        self.pile(0)
    }

    /// The pile that a map must not leave out.
    pub(super) fn focus(&self) -> u64 {
        self.pile(self.mistake.unwrap_or(self.plies()))
    }

    pub(super) fn visit_to(&self, pile: u64) -> Option<(usize, Position)> {
        let ply = self.before.partition_point(|position| position.sticks() > pile);
        Some((ply, self.position(ply))).filter(|(_, position)| position.sticks() == pile)
    }

    pub(super) fn player(&self, ply: usize) -> &'static str {
        self.players[ply % 2]
    }

    /// 0 for the computer and 1 for the human, whoever starts. With no computer, 0 is the first player.
    pub(super) fn side(&self, ply: usize) -> usize {
        (ply + usize::from(self.players[0] == "human")) % 2
    }

    pub(super) fn take(&self, ply: usize) -> u64 {
        self.pile(ply) - self.pile(ply + 1)
    }

    pub(super) fn mistake(&self) -> Option<usize> {
        self.mistake
    }

    pub(super) fn describe(&self, ply: usize) -> String {
        format!(
            "move {}, the {} takes {} of {}",
            ply + 1,
            self.player(ply),
            self.take(ply),
            count(self.pile(ply), "stick")
        )
    }

    fn position(&self, ply: usize) -> Position {
        self.before.get(ply).copied().unwrap_or(self.end)
    }

    fn pile(&self, ply: usize) -> u64 {
        self.position(ply).sticks()
    }
}
