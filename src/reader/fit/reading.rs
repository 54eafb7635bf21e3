//! One hypothesis of a whole game, and its score.

use std::sync::Arc;

use super::exchange::{Exchange, LIKELY};
use super::role::{self, Kind, Outcome, Role, Scores, worth};
use super::turn::Turn;
use super::turn_moves::TurnMoves;
use crate::parse::words::senses::{COMPUTER, HUMAN, ME, YOU, sense};
use crate::theory::game::{Game, Player, Position, Rules};

/// The cost of a first move that no words state.
const UNSTATED_FIRST_MOVE: f32 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct Reading {
    /// How much better it explains the output than noise does.
    pub score: f32,
    pub opening: Position,
    pub first: Player,
    /// The players have taken turns, with moves that were expected.
    pub is_regular: bool,
    /// For each of the game's slots.
    pub(super) scores: Vec<Scores>,
    /// What its opening and its moves have cost.
    pub(super) cost: f32,
    /// If its first move rests on little, the slots that may have stated that. One of them has to state another.
    pub(super) unproven: Option<Arc<[usize]>>,
    step: Option<Arc<Step>>,
}

/// Readings share their past, so a turn costs the same however long the game is.
#[derive(Debug)]
struct Step {
    turn_moves: TurnMoves,
    turn: Arc<Turn>,
    previous: Option<Arc<Step>>,
}

/// The default would recurse once for each turn.
impl Drop for Step {
    fn drop(&mut self) {
        let mut previous = self.previous.take();
        while let Some(mut step) = previous.and_then(Arc::into_inner) {
            previous = step.previous.take();
        }
    }
}

impl Reading {
    pub(super) fn new(opening: Position, first: Player, cost: f32) -> Self {
        Self { score: 0.0, opening, first, is_regular: true, scores: Vec::new(), cost, unproven: None, step: None }
    }

    /// This reading with one more turn, whose moves cost `cost`.
    pub(super) fn with(&self, turn: &Arc<Turn>, turn_moves: TurnMoves, cost: f32, is_regular: bool) -> Self {
        let mut scores = [&self.scores[..], &turn.priors].concat();
        let mut unproven = self.unproven.clone().filter(|_| !self.was_announced(turn, turn_moves));
        for shown in &turn.slots {
            for (role, score) in
                Role::ALL.into_iter().zip(&mut scores[shown.index]).filter(|(_, score)| **score > -100.0)
            {
                *score += role.gain(shown, turn_moves, turn) - shown.idle_gain;
            }
        }
        // Only the best witness counts, since the 3 of "Take 1 to 3" may match every move by chance.
        let states_another = |slots: &mut Arc<[usize]>| {
            let hits = turn
                .slots
                .iter()
                .filter(|shown| matches!(Role::ItsMove.outcome(shown, turn_moves, turn), Outcome::Hit(_)));
            let leads = hits.map(|shown| (shown.index, role::leading(&scores[shown.index])));
            let stating = leads.filter(|(_, (role, _))| role.kind() == Kind::ItsMove);
            let best = stating.max_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b));
            !turn_moves.is_opening() && best.is_some_and(|(index, _)| slots.contains(&index))
        };
        unproven.take_if(states_another);
        let step = Some(Arc::new(Step { turn_moves, turn: Arc::clone(turn), previous: self.step.clone() }));
        let (cost, is_regular) = (self.cost + cost, self.is_regular && is_regular);
        let mut next = Self { scores, cost, unproven, step, is_regular, ..*self };
        let explained: f32 = next.scores.iter().map(|scores| scores.iter().copied().fold(0.0, f32::max)).sum();
        next.score = explained - cost - next.doubt_of_first_move();
        next
    }

    /// A program that tells of its moves would have told of its first, and one that never does gives no ground for
    /// one. So a smaller opening is likelier (corpus: flags/pile-one-smaller).
    fn doubt_of_first_move(&self) -> f32 {
        match self.unproven {
            None => 0.0,
            Some(_) if self.turn_moves().is_opening() && !self.opening.has_heaps() => UNSTATED_FIRST_MOVE,
            Some(_) => 2.0 * UNSTATED_FIRST_MOVE + worth_of(self.opening),
        }
    }

    /// Whether words that tell of a move of its own, such as "I have moved.", stood above the opening position too.
    fn was_announced(&self, turn: &Turn, turn_moves: TurnMoves) -> bool {
        let Some(opening) = self.steps().last().filter(|_| turn_moves.its.is_some()) else { return false };
        let was_first = |line: &&str| opening.turn.lines_above(opening.turn_moves).any(|first| first == *line);
        turn.lines_above(turn_moves).filter(was_first).any(speaks_of_itself)
    }

    pub fn states_moves(&self) -> bool {
        self.scores.iter().map(role::leading).any(|(role, weight)| role.kind() == Kind::ItsMove && weight >= LIKELY)
    }

    /// That of the latest turn.
    pub fn turn_moves(&self) -> TurnMoves {
        self.step.as_ref().map_or_else(|| TurnMoves::opening(self.opening), |step| step.turn_moves)
    }

    /// The latest first.
    pub fn all_moves(&self) -> impl Iterator<Item = TurnMoves> {
        self.steps().map(|step| step.turn_moves)
    }

    /// Each turn in the light of the whole game, the latest first.
    pub fn exchanges(&self) -> impl Iterator<Item = Exchange<'_>> {
        self.steps().map(|step| Exchange::new(step.turn_moves, &step.turn, &self.scores))
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        std::iter::successors(self.step.as_deref(), |step| step.previous.as_deref())
    }

    /// Whether this is `other` with one more turn.
    pub fn follows(&self, other: &Self) -> bool {
        let previous = self.step.as_ref().and_then(|step| step.previous.as_ref());
        previous.zip(other.step.as_ref()).is_some_and(|(previous, step)| Arc::ptr_eq(previous, step))
    }

    /// Whether the opening shows the pile that this reading begins with.
    pub fn shows_opening(&self) -> bool {
        self.steps().last().is_some_and(|Step { turn_moves, turn, .. }| {
            turn.slots.iter().any(|shown| {
                let role = role::leading(&self.scores[shown.index]).0;
                let is_pile = role == Role::Whole || (role.kind() == Kind::Position && !role.is_total());
                let is_hit = matches!(role.outcome(shown, *turn_moves, turn), Outcome::Hit(_));
                is_pile && is_hit && self.scores[shown.index][role as usize] > 0.0
            })
        })
    }

    /// Whether the position has been shown after a reply of ours, so that the opening pile is borne out.
    pub fn shows_pile(&self) -> bool {
        self.exchanges().any(|exchange| exchange.turn_moves.ours.is_some() && exchange.shows_pile())
    }

    /// The moves, up to the first that `rules` forbid or that is out of turn.
    pub fn game(&self, rules: &Rules) -> Game {
        let mut game = Game::from(rules.clone(), self.opening, self.first);
        let all_moves: Vec<_> = self.all_moves().collect();
        all_moves.into_iter().rev().all(|turn_moves| turn_moves.enter(&mut game));
        game
    }
}

impl TurnMoves {
    /// Plays the turn's moves, and tells whether all of them could be.
    pub fn enter(self, game: &mut Game) -> bool {
        let mut moves = [(Player::Human, self.ours), (Player::Computer, self.its)].into_iter();
        moves.all(|(player, bid)| {
            bid.is_none_or(|bid| game.to_move() == player && bid.as_move().is_some_and(|one| game.play(one).is_ok()))
        })
    }
}

/// A heading stands above the position whoever has moved, and so does a row of a drawing such as "I I I".
fn speaks_of_itself(line: &str) -> bool {
    let (sense, letters) = (sense(line), || line.matches(char::is_alphabetic));
    sense.any(COMPUTER | ME) && !sense.any(HUMAN | YOU) && letters().min() != letters().max()
}

/// What it is worth to predict a whole position.
pub(super) fn worth_of(position: Position) -> f32 {
    position.sources().map(|(_, size)| worth(size.cast_signed())).sum()
}
