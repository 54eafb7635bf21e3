//! Which questions before play are put to a person who is at hand.

use super::Setup;
use super::answers::{question_at, shows_position};
use super::page::Text;
use crate::parse::dialect::Key;
use crate::parse::question::{GivenFlags, Topic};

/// A question that waits for the person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OpenQuestion {
    /// What would be typed if nobody were there.
    pub proposal: Option<String>,
}

#[derive(Debug)]
pub(super) struct Attendance {
    /// Those of the set-up's answers that the person gave. The others were learnt.
    own: Vec<String>,
    /// Whether the last question was about the person.
    was_personal: bool,
    has_shown_position: bool,
}

/// How a wait stands to the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Concern {
    /// It asks who they are.
    Personal,
    /// It follows such a question, and nothing shows that play has begun, as with "Try again:".
    FollowUp,
    /// A flag holds its answer.
    Flagged,
    Other,
}

impl Attendance {
    pub fn new(own: Vec<String>) -> Self {
        Self { own, was_personal: false, has_shown_position: false }
    }

    pub fn gave(&self, answer: &String) -> bool {
        self.own.contains(answer)
    }

    pub fn concern(&mut self, setup: &Setup, text: &Text) -> Concern {
        let flags = setup.given_flags();
        let question = question_at(setup, text, &GivenFlags::default());
        self.has_shown_position |= shows_position(setup, text);
        let has_moved = text.latest().flat_map(|line| &line.mentions).any(|mention| mention.mover.is_some());
        let may_be_move = self.has_shown_position || has_moved || text.question_matches(&setup.dialect, Key::Prompt);
        let concern = match question.topic {
            _ if !question.personal.is_empty() => Concern::Personal,
            Topic::Unknown if self.was_personal && !may_be_move && text.question().is_some() => Concern::FollowUp,
            Topic::Pile if flags.sticks.is_some() || flags.heaps.is_some() => Concern::Flagged,
            Topic::Limit if flags.max.is_some() => Concern::Flagged,
            Topic::Ending if flags.misere.is_some() => Concern::Flagged,
            Topic::Seat if flags.first.is_some() => Concern::Flagged,
            _ => Concern::Other,
        };
        self.was_personal = matches!(concern, Concern::Personal | Concern::FollowUp);
        concern
    }
}
