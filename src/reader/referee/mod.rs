//! The referee: a conversation whose facts are held against the rules. It sees no text but what it quotes.

mod case;
mod finding;
mod offer;
mod ruling;
mod table;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use case::Case;
pub(crate) use finding::{Doubt, Evidence, Fault, Finding, Ground, Note, Reaction, Ruling, Shows};
pub(crate) use ruling::ALL_TRIED;

use crate::event::{Event, Exit};
use crate::parse::view::Screen;
use crate::reader::fit::{Reading, Wording};
use crate::reader::talk::{Conversation, Facts, Outlook, Setup, Step, Stop, TurnSummary};

pub(crate) struct Referee {
    setup: Arc<Setup>,
    /// What earlier games have shown.
    earlier: Arc<Wording>,
    pub talk: Conversation,
    /// Those of a game that has ended.
    facts: Option<Box<Facts>>,
}

impl Referee {
    pub fn new(setup: Arc<Setup>, earlier: Arc<Wording>) -> Self {
        Self { talk: Conversation::new(Arc::clone(&setup), Wording::clone(&earlier)), setup, earlier, facts: None }
    }

    /// Reads the program on `screen`.
    pub fn on(self, screen: Screen) -> Self {
        Self { talk: self.talk.on(screen), ..self }
    }

    pub fn feed(&mut self, event: &Event) -> Step<Ruling> {
        let (setup, earlier) = (&*self.setup, &*self.earlier);
        let assess = |reading: &Reading, summary: &TurnSummary| match Case::new(setup, earlier, reading, summary)
            .as_ref()
            .map(table::judge)
        {
            Some(Finding::Asks) => Outlook::Asks,
            Some(finding) if finding == Finding::Doubt(Doubt::Unproven) || !finding.is_unsure() => Outlook::Final,
            _ => Outlook::Unsure,
        };
        match self.talk.feed(event, &assess) {
            Step::Listen => Step::Listen,
            Step::Move => Step::Move,
            Step::Answer(answer) => Step::Answer(answer),
            Step::Done(facts) => Step::Done(Box::new(ruling::rule(setup, earlier, self.facts.insert(facts)))),
        }
    }

    /// What the next game should begin with, unless this one, which ended in `ruling`, may have been misread.
    pub fn lesson(self, ruling: &Ruling) -> Option<Wording> {
        let is_read = !ruling.finding.is_unsure()
            || matches!(ruling.finding, Finding::Doubt(Doubt::Unproven | Doubt::Unconceded | Doubt::Disputed));
        let facts = self.facts.filter(|_| is_read)?;
        let mut wording = self.talk.into_wording(&facts)?;
        if matches!(ruling.finding, Finding::Won(_) | Finding::Lost) {
            wording.add_closing(&facts.summary.text.lines);
        }
        wording.habits = ruling.game.iter().fold(wording.habits, |habits, game| habits.after(game));
        if let (Finding::Lost, Some(Stop::Exited(Exit::Status(status)))) = (ruling.finding, facts.summary.stop) {
            wording.habits.usual_status = status;
        }
        Some(wording)
    }
}
