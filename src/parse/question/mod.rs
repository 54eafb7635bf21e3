//! Proposes answers to a question that an unknown game asks before play.

mod amounts;
mod ranking;
mod safety;
mod screen;
#[cfg(test)]
mod tests;

pub(crate) use amounts::stated_amounts;

use crate::parse::range::spans;
use crate::parse::words::senses::*;
use crate::theory::game::{Player, Position};
use safety::Guard;
use screen::Screen;

const MAX_ANSWERS: usize = 12;
/// What we call ourselves.
pub(crate) const OWN_NAME: &str = "Student";

/// What the user's flags said.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GivenFlags {
    pub sticks: Option<u64>,
    pub heaps: Option<Position>,
    pub max: Option<u32>,
    pub misere: Option<bool>,
    pub first: Option<Player>,
    pub is_audit: bool,
    pub two_players: bool,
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

impl Topic {
    /// "How many may there be at most?" can be about the pile too.
    pub fn may_set_pile(self) -> bool {
        matches!(self, Self::Pile | Self::Limit | Self::Unknown)
    }
}

/// What a question may want to know of the person who plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Personal {
    Name,
    Roll,
}

impl Personal {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Name => "--student",
            Self::Roll => "--roll",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub topic: Topic,
    /// In the order in which it asks for them.
    pub personal: Vec<Personal>,
    /// Best first and distinct. Empty if nothing is safe to type.
    pub answers: Vec<String>,
    /// Its words would also suit a move prompt, as "How many sticks?" does.
    pub may_ask_move: bool,
    /// The answer with which a game goes on, if it asks whether we are sure, or want help or to give up.
    pub to_play_on: Option<String>,
    /// It asks for the size of a heap that it names.
    pub is_about_one_heap: bool,
    /// As a move prompt, it asks how many before it asks from where.
    pub asks_amount_first: bool,
    guard: Guard,
}

impl Question {
    /// `lines` is the plain text shown since our last input; the last non-blank line is the prompt.
    pub fn read(lines: &[&str], flags: &GivenFlags) -> Self {
        let screen = Screen::read(lines);
        let topic = screen.topic();
        let guard = Guard::of(&screen, topic);
        let mut answers = Vec::new();
        for answer in ranking::candidates(&screen, topic, flags) {
            if answers.len() < MAX_ANSWERS && !answers.contains(&answer) && guard.allows(&answer) {
                answers.push(answer);
            }
        }
        let tokens = tokens(&screen.ask);
        // "Row (1-3):" asks which, and "Row 1 (1-9):" how many.
        let range = spans(&tokens).first().map_or(tokens.len(), |span| span.at.start);
        let is_label = |token: &Token| token.number.is_some_and(|number| number < 10);
        let names_heap = tokens[..range].windows(2).any(|pair| {
            (pair[0].sense.any(HEAP) && is_label(&pair[1]))
                || (pair[0].sense.any(FIRST | SECOND) && pair[1].sense.any(HEAP))
        });
        // Above a bare "> ", "Row 3: | |" is the board.
        let is_bare = screen.lines.last().is_some_and(|prompt| !prompt.contains(char::is_alphabetic));
        let names_heap = names_heap && (!is_bare || screen.ask.ends_with([':', '?', ')', '.']));
        let asked = tokens.iter().find(|token| token.sense.any(COUNT | HEAP | HEAPS));
        let asks_amount_first = asked.is_some_and(|token| token.sense.any(COUNT));
        let wanted = if screen.sense.any(QUIT | HELP) { NO } else { YES };
        let goes_on = screen.choices.iter().filter(|_| screen.is_yes_no && screen.sense.any(QUIT | HELP | SURE));
        let to_play_on = goes_on.filter(|choice| choice.sense == wanted).map(|choice| choice.key.to_lowercase()).next();
        Self {
            topic,
            personal: screen.personal(topic),
            may_ask_move: screen.may_ask_move(topic),
            to_play_on: to_play_on.filter(|answer| guard.allows(answer)),
            answers,
            is_about_one_heap: names_heap && !screen.sense.any(TAKE | REMOVE),
            asks_amount_first,
            guard,
        }
    }

    /// For a question that only seems to ask for Enter.
    pub fn without_pause(mut self) -> Self {
        if self.topic == Topic::Other && self.answers.first().is_some_and(String::is_empty) {
            (self.topic, self.may_ask_move) = (Topic::Unknown, true);
            self.answers = ["1", "2"].map(str::to_owned).into_iter().filter(|answer| self.is_safe(answer)).collect();
        }
        self
    }

    /// If it asks for a name, with those that are `taken` last. Two seats with one name could not be told apart.
    pub fn for_new_name<'a>(mut self, taken: impl Iterator<Item = &'a String> + Clone) -> Self {
        if self.topic == Topic::Name {
            self.answers.sort_by_key(|answer| taken.clone().any(|other| other == answer));
        }
        self
    }

    /// Whether typing this here looks harmless.
    pub fn is_safe(&self, answer: &str) -> bool {
        self.guard.allows(answer)
    }
}
