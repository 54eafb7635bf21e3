//! What a simulated program is like: its game, its wording, its questions and its faults.

use fastrand::Rng;

use super::{Habit, Question, Voice};
use crate::outcome::Verdict;
use crate::parse::dialect::for_tests;
use crate::reader::talk::{RuleSources, Setup};
use crate::theory::game::{Opening, Player, Position, Rules};
use crate::theory::strategy::Strength;

/// A fault that legal play shows. It strikes once in each game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    IllegalMove,
    WrongPile,
    WrongWinner,
    Crash,
    AsksWithNothingLeft,
    RefusesLegalMove,
}

impl Fault {
    /// Whether a program with this voice would give the fault away.
    pub fn shows_in(self, voice: &Voice) -> bool {
        match self {
            Self::IllegalMove => voice.states_moves,
            Self::WrongPile => voice.states_moves && !voice.board.is_empty(),
            Self::WrongWinner => voice.names_winner,
            Self::Crash | Self::AsksWithNothingLeft | Self::RefusesLegalMove => true,
        }
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::IllegalMove => Verdict::IllegalMove,
            Self::Crash => Verdict::Crash,
            _ => Verdict::Misreport,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Design {
    pub rules: Rules,
    pub opening: Position,
    pub first: Player,
    pub strength: Strength,
    pub voice: Voice,
    /// The game is that of `nehmen host`, which has its own words, and no fault or habit.
    pub is_host: bool,
    /// The computer makes no move, and both turns are typed.
    pub has_two_players: bool,
    /// They are asked in order, and their answers change the fields above.
    pub questions: Vec<Question>,
    pub habits: Vec<Habit>,
    /// With the number of moves before it strikes.
    pub fault: Option<(Fault, usize)>,
    pub crashes_at_start: bool,
}

impl Design {
    /// An honest program that plays perfectly, asks nothing and lets the human start.
    pub fn new(rules: Rules, opening: Position, voice: Voice) -> Self {
        Self {
            rules,
            opening,
            first: Player::Human,
            strength: Strength::Perfect,
            voice,
            is_host: false,
            has_two_players: false,
            questions: Vec::new(),
            habits: Vec::new(),
            fault: None,
            crashes_at_start: false,
        }
    }

    /// The same in the voice that `seed` gives. Seed 0 gives the words of `nehmen host`.
    pub fn in_voice(&self, seed: u64) -> Self {
        let voice = Voice::for_game(&mut Rng::with_seed(seed), &self.rules, self.opening);
        Self { voice, is_host: seed == 0, ..self.clone() }
    }

    /// Takes an answer to the first question that is left. A question that refuses it stays.
    pub fn answer(&mut self, answer: &str) {
        if self.questions.first().copied().is_some_and(|question| (question.apply)(self, answer.trim()).is_some()) {
            self.questions.remove(0);
        }
    }

    /// What a user tells nehmen who gives all the rules as flags.
    pub fn given_setup(&self) -> Setup {
        Setup::new(self.rules.clone(), Opening::Fixed(self.opening), for_tests())
    }

    /// The same for an audit or for marks.
    pub fn audit_setup(&self) -> Setup {
        Setup { is_audit: true, ..self.given_setup() }
    }

    /// What a user tells nehmen who gives no flag.
    pub fn unknown_setup() -> Setup {
        Setup { sources: RuleSources::UNKNOWN, ..Setup::new(Rules::up_to(3).unwrap(), Opening::DealtPile, for_tests()) }
    }
}
