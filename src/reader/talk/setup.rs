//! What is known of a game before it begins.

use std::sync::Arc;

use super::sources::{RuleSource, RuleSources};
use super::student::Student;
use crate::parse::dialect::{Dialect, Form};
use crate::parse::question::GivenFlags;
use crate::theory::game::{Family, Opening, Player, Plays, Rules};

#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub rules: Rules,
    pub opening: Opening,
    /// `None` goes by what the program shows.
    pub first: Option<Player>,
    /// The program is held to `first`, and to ending a game in order.
    pub is_audit: bool,
    /// Who is to start if `first` is open and the program asks. By default it is whoever lets us win.
    pub preferred_first: Option<Player>,
    pub answers: Vec<String>,
    /// How a move is typed. `None` leaves that to the dialect.
    pub form: Option<Form>,
    /// A form can fit a few moves by chance, so if it is our own guess, a refusal is not held against the program.
    pub is_form_learnt: bool,
    pub dialect: Arc<Dialect>,
    pub sources: RuleSources,
    /// `answers` are known to be all that it asks for before play.
    pub has_all_answers: bool,
    pub student: Student,
    /// `answers` hold some name and roll number, as a profile's do, and the student's are typed in their place.
    /// Otherwise the student's come on top of them.
    pub student_replaces_answers: bool,
}

impl Setup {
    /// For rules that the user gave.
    pub fn new(rules: Rules, opening: Opening, dialect: Arc<Dialect>) -> Self {
        let (first, answers, form, sources) = (None, Vec::new(), None, RuleSources::default());
        let (is_audit, is_form_learnt, has_all_answers) = (false, false, false);
        Self {
            rules,
            opening,
            first,
            preferred_first: None,
            is_audit,
            answers,
            form,
            is_form_learnt,
            dialect,
            sources,
            has_all_answers,
            student: Student::default(),
            student_replaces_answers: false,
        }
    }

    /// The same, with the answers and the form of a move that led into the game of `found`.
    pub fn entered_like(&self, found: &Self) -> Self {
        let is_form_learnt = self.is_form_learnt || found.form() != self.form();
        let (answers, has_all_answers) = (found.answers.clone(), found.has_all_answers);
        Self { answers, has_all_answers, form: found.form.clone(), is_form_learnt, ..self.clone() }
    }

    /// The rules, as far as the moves are known.
    pub fn known_rules(&self) -> Option<&Rules> {
        Some(&self.rules).filter(|_| self.sources.amounts.max(self.sources.bans) < RuleSource::Unknown)
    }

    /// What its questions should be told.
    pub fn given_flags(&self) -> GivenFlags {
        let known = |source| source != RuleSource::Unknown;
        GivenFlags {
            sticks: self.opening.sticks().filter(|_| known(self.sources.opening)),
            heaps: self.opening.fixed().filter(|fixed| fixed.has_heaps()),
            max: Some(self.rules.max_take()).filter(|_| known(self.sources.amounts) && self.rules.is_fixed()),
            misere: Some(self.rules.is_misere()).filter(|_| known(self.sources.ending)),
            first: self.first,
            is_audit: self.is_audit,
            two_players: self.rules.has_two_players(),
        }
    }

    pub fn plays(&self) -> Plays {
        Plays { opening: self.opening, rules: self.rules.clone() }
    }

    pub fn learnt_plays(&self) -> Option<Plays> {
        self.sources.was_learnt().then(|| self.plays())
    }

    /// The same, but with nothing of the rules taken for known.
    pub fn blank(&self) -> Self {
        Self { sources: RuleSources::UNKNOWN, first: None, has_all_answers: false, ..self.clone() }
    }

    /// The same game with people in both seats.
    pub fn for_two_players(&self) -> Self {
        Self { rules: self.rules.clone().two_players(true), first: None, ..self.clone() }
    }

    /// Whether a move can be typed. Heaps are named in too many ways for one to be assumed.
    pub fn has_form(&self) -> bool {
        self.opening.has_heaps() == self.form().names_heap()
    }

    pub fn form(&self) -> &Form {
        self.form.as_ref().unwrap_or(self.dialect.form())
    }
}
