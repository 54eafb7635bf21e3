//! Proposes answers to a question that an unknown game asks before play.

mod amounts;
mod choices;
mod numbers;
mod ranking;
mod safety;
mod screen;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use amounts::stated_amounts;

use crate::game::Player;
use safety::Guard;
use screen::Screen;

const MAX_ANSWERS: usize = 12;

/// What the user's flags said.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wish {
    pub sticks: Option<u64>,
    pub max: Option<u32>,
    pub misere: Option<bool>,
    pub first: Option<Player>,
    pub is_audit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Name,
    Mode,
    Level,
    Seat,
    Pile,
    Limit,
    Ending,
    Other,
    /// Nothing marks it as a set-up question, so it may be the move prompt.
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub topic: Topic,
    /// Best first and distinct. Empty if nothing is safe to type.
    pub answers: Vec<String>,
    guard: Guard,
}

impl Question {
    /// `lines` is the plain text shown since our last input; the last non-blank line is the prompt.
    pub fn read(lines: &[&str], wish: &Wish) -> Self {
        let screen = Screen::read(lines);
        let topic = screen.topic();
        let guard = Guard::of(&screen, topic);
        let mut answers = Vec::new();
        for answer in ranking::candidates(&screen, topic, wish) {
            if answers.len() < MAX_ANSWERS && !answers.contains(&answer) && guard.allows(&answer) {
                answers.push(answer);
            }
        }
        Self { topic, answers, guard }
    }

    /// Whether typing this here looks harmless.
    pub fn is_safe(&self, answer: &str) -> bool {
        self.guard.allows(answer)
    }
}
