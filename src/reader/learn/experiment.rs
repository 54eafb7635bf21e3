//! One trial: a conversation with the learner in the human's seat.

use super::seat::Seat;
use super::trial::{Trial, TrialEnd, outlook};
use crate::event::{Cue, Event};
use crate::reader::fit::Wording;
use crate::reader::talk::{Conversation, Facts, Step};

pub(crate) struct Experiment {
    talk: Conversation,
    seat: Seat,
    facts: Option<Box<Facts>>,
}

impl Experiment {
    pub(super) fn new(talk: Conversation, seat: Seat) -> Self {
        Self { talk, seat, facts: None }
    }

    pub fn feed(&mut self, event: &Event) -> Cue {
        match self.talk.feed(event, &outlook) {
            Step::Listen => Cue::Listen,
            Step::Answer(answer) => Cue::Give(Event::Answer(answer)),
            Step::Move => {
                Cue::Give(self.seat.reply(&self.talk).map_or(Event::Left, |reply| self.talk.event_for(reply)))
            }
            Step::Done(facts) => {
                self.facts = Some(facts);
                Cue::End
            }
        }
    }

    /// What it has shown, and the wording for the next trial unless this one may have been misread.
    pub(super) fn finish(self) -> (Seat, Option<Trial>, Option<Wording>) {
        let trial = self.facts.as_deref().and_then(Trial::of).inspect(|trial| tracing::debug!("{trial}"));
        let is_sound = |trial: &Trial| trial.end != TrialEnd::Spoilt && trial.our_moves() > 1;
        let facts = self.facts.filter(|_| trial.as_ref().is_some_and(is_sound));
        (self.seat, trial, facts.and_then(|facts| self.talk.into_wording(&facts)))
    }
}
