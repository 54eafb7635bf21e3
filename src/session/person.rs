//! The person in a coached game: what they are shown, and what they are asked.

use super::by_hand::{UserTerminal, display};
use super::game::{Onlooker, Played};
use crate::coach::{AtQuestion, NO_PROPOSAL, at_question};
use crate::event::Event;
use crate::reader::talk::OpenQuestion;

/// What a person has said so far. It holds when the program is started again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wishes {
    /// Their answers to the questions before play, by flag or typed.
    pub answers: Vec<String>,
    /// They have left the rest to the solver.
    pub is_automatic: bool,
}

pub(super) struct Person<'a> {
    pub terminal: &'a mut dyn UserTerminal,
    pub wishes: &'a mut Wishes,
    /// Events that are shown only if a question comes.
    held_back: Option<Vec<Event>>,
    last_answer: Option<String>,
    pub has_quit: bool,
}

impl<'a> Person<'a> {
    pub fn new(terminal: &'a mut dyn UserTerminal, wishes: &'a mut Wishes) -> Self {
        Self { terminal, wishes, held_back: None, last_answer: None, has_quit: false }
    }

    /// For a start that is made only to hear the program's questions.
    pub fn for_questions_only(self) -> Self {
        Self { held_back: Some(Vec::new()), ..self }
    }

    /// Notes their answers in `played` for the next start.
    pub fn keep_answers(&mut self, played: &Played) {
        if let Some(last) = &self.last_answer {
            // What we chose after they had handed over is left to the learner.
            let answers = &played.setup.answers;
            let count = answers.iter().rposition(|answer| answer == last).map_or(0, |at| at + 1);
            self.wishes.answers = answers[..count].to_vec();
        }
    }

    pub fn has_answered(&self) -> bool {
        self.last_answer.is_some()
    }
}

impl Onlooker for Person<'_> {
    fn watch(&mut self, event: &Event) {
        match &mut self.held_back {
            Some(events) => events.push(event.clone()),
            None => display(self.terminal, event),
        }
    }

    fn own_answers(&self) -> Option<Vec<String>> {
        Some(self.wishes.answers.clone())
    }

    fn answer(&mut self, OpenQuestion { proposal }: &OpenQuestion) -> Option<String> {
        if let Some(events) = self.held_back.take() {
            self.terminal.say("Answer its questions yourself. Type ? for my answer, auto to leave all to me, or quit.");
            events.iter().for_each(|event| display(self.terminal, event));
        }
        loop {
            if self.wishes.is_automatic {
                match proposal {
                    Some(proposal) => return Some(proposal.clone()),
                    None => self.terminal.say(NO_PROPOSAL),
                }
            }
            match self.terminal.ask(None).map_or(AtQuestion::Quit, |line| at_question(line, proposal.as_deref())) {
                AtQuestion::Type(answer) => {
                    self.last_answer = Some(answer.clone());
                    return Some(answer);
                }
                AtQuestion::Say(words) => self.terminal.say(&words),
                AtQuestion::Auto => self.wishes.is_automatic = true,
                AtQuestion::Quit => {
                    self.has_quit = true;
                    return None;
                }
            }
        }
    }
}
