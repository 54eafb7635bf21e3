//! What was typed in a session where the program asked who plays.

use super::passages;
use crate::event::Event;
use crate::parse::question::{GivenFlags, Personal, Question};

pub(crate) struct PersonalAnswer {
    pub wanted: Personal,
    /// The whole line, which may answer for both the name and the roll number.
    pub typed: String,
    /// It is the user's own value, and that alone: not one that nehmen makes up.
    pub is_own: bool,
}

pub(crate) fn personal_answers(events: &[Event]) -> Vec<PersonalAnswer> {
    let mut found = Vec::new();
    for turn in events.split_inclusive(|event| event.typed().is_some()) {
        let Some((Event::Answer(typed), shown)) = turn.split_last() else { break };
        let lines = passages(shown, false).concat();
        let question = Question::read(&lines.iter().map(String::as_str).collect::<Vec<_>>(), &GivenFlags::default());
        let is_own = question.personal.len() == 1 && !typed.trim().is_empty() && !question.answers.contains(typed);
        found.extend(question.personal.iter().map(|&wanted| PersonalAnswer { wanted, typed: typed.clone(), is_own }));
    }
    found
}
