//! What the referee is told before a game.

use std::sync::Arc;

use super::basis::Basis;
use crate::dialect::{Dialect, Form};
use crate::game::{Opening, Player, Plays, Rules};

#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub rules: Rules,
    pub opening: Opening,
    /// `None` goes by what the program shows.
    pub first: Option<Player>,
    /// Another starter than `first` is the program's fault, not our misreading.
    pub enforce_first: bool,
    pub answers: Vec<String>,
    /// How a move is typed. `None` leaves that to the dialect.
    pub form: Option<Form>,
    /// A form can fit a few moves by chance, so if it is our own guess, a refusal is not held against the program.
    pub is_form_learnt: bool,
    pub dialect: Arc<Dialect>,
    pub basis: Basis,
    /// The rules only bound the amounts. Any move of ours may be refused, and nothing is judged.
    pub is_trial: bool,
}

impl Setup {
    /// For rules that the user gave.
    pub fn new(rules: Rules, opening: Opening, dialect: Arc<Dialect>) -> Self {
        let (first, answers, form, basis) = (None, Vec::new(), None, Basis::default());
        let (enforce_first, is_form_learnt, is_trial) = (false, false, false);
        Self { rules, opening, first, enforce_first, answers, form, is_form_learnt, dialect, basis, is_trial }
    }

    /// The same, with the answers and the form of a move that led into the game of `found`.
    pub fn entered_like(&self, found: &Self) -> Self {
        let is_form_learnt = self.is_form_learnt || found.form() != self.form();
        Self { answers: found.answers.clone(), form: found.form.clone(), is_form_learnt, ..self.clone() }
    }

    pub fn plays(&self) -> Plays {
        Plays { opening: self.opening, rules: self.rules.clone() }
    }

    pub fn learnt_plays(&self) -> Option<Plays> {
        self.basis.was_learnt().then(|| self.plays())
    }

    /// The same, but with nothing of the rules taken for known.
    pub fn blank(&self) -> Self {
        Self { basis: Basis::UNKNOWN, first: None, ..self.clone() }
    }

    /// Whether a move can be typed. Heaps are named in too many ways for one to be assumed.
    pub fn has_form(&self) -> bool {
        self.opening.has_heaps() == self.form().first_label().is_some()
    }

    pub fn form(&self) -> &Form {
        self.form.as_ref().unwrap_or(self.dialect.form())
    }
}
