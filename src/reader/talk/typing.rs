//! A move that goes to two prompts. Either may refuse it, and the program may then ask again at either.

use rustc_hash::FxHashSet;

use super::page::Text;
use crate::parse::dialect::{Dialect, Key};

/// Prompts are told apart by their words, since both may end in the same "> ".
type Wording = Option<u64>;

#[derive(Debug, Default)]
pub(super) struct Typing {
    first_prompt: Wording,
    second_prompts: FxHashSet<Wording>,
    /// What is still to be typed of our move.
    rest: Option<String>,
    /// What the program holds from the first prompt.
    held: Option<String>,
    /// It asks again at the second prompt.
    is_resuming: bool,
}

impl Typing {
    /// It asks for a new move.
    pub fn begin(&mut self, text: &Text) {
        (self.first_prompt, self.held, self.is_resuming) = (wording(text), None, false);
    }

    /// It has refused our move, and asks again.
    pub fn begin_again(&mut self, text: &Text) {
        self.held.take_if(|_| wording(text) == self.first_prompt);
        self.is_resuming = self.held.is_some();
    }

    /// What to type now of a move in these parts. `None` if the program holds another first part.
    pub fn opening_of(&self, (first, second): (String, Option<String>)) -> Option<String> {
        if self.is_resuming { second.filter(|_| self.held == Some(first)) } else { Some(first) }
    }

    /// We have typed the opening of a move in these parts.
    pub fn opened(&mut self, (first, second): (String, Option<String>)) {
        if !self.is_resuming {
            (self.held, self.rest) = (second.as_ref().map(|_| first), second);
        }
    }

    /// The rest of our move, if that is what the program now waits for.
    pub fn rest(&mut self, text: &Text, dialect: &Dialect) -> Option<String> {
        let (rest, now) = (self.rest.take()?, wording(text));
        let is_new = !self.second_prompts.contains(&now);
        let complains = || text.latest().any(|line| dialect.matches(Key::Refusal, line));
        if is_new && ((now.is_some() && now == self.first_prompt) || complains() || text.is_pause(dialect)) {
            self.held = None;
            return None;
        }
        self.second_prompts.insert(now);
        Some(rest)
    }

    /// An answer has been typed, which is the rest of our move if any was due.
    pub fn finish(&mut self) {
        self.rest = None;
    }

    pub fn is_half_done(&self) -> bool {
        self.rest.is_some()
    }
}

fn wording(text: &Text) -> Wording {
    text.question().map(|line| line.last_sentence)
}
