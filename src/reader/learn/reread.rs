//! Reading a walk's transcript as a game that begins after some of its answers.

use std::sync::Arc;

use super::trial::{Trial, outlook};
use super::walk::{Dialogue, PromptVisit};
use crate::event::{Event, Reply, Wait};
use crate::parse::dialect::Form;
use crate::parse::question::Topic;
use crate::reader::fit::Wording;
use crate::reader::talk::{Conversation, RuleSources, Setup, Step};
use crate::theory::game::{Amounts, Family, Opening, Rules};

/// For a game that begins after the first `split` prompts, and in which any move may be tried.
pub(super) fn for_trial(dialogue: &Dialogue, split: usize, base: &Setup, opening: Opening) -> Setup {
    let answers = dialogue.visits[..split].iter().map(|visit| visit.typed.clone()).collect();
    let (rules, sources) = (
        Rules::of(Amounts::Any).two_players(base.rules.has_two_players()),
        RuleSources { opening: base.sources.opening, ..RuleSources::UNKNOWN },
    );
    Setup { rules, sources, opening, answers, has_all_answers: true, is_audit: false, ..base.clone() }
}

/// Whether this visit's prompt comes back. A menu may end in the same "> " as the moves do, but is about something else.
pub(super) fn recurs(dialogue: &Dialogue, split: usize) -> bool {
    let visit = &dialogue.visits[split];
    let is_vague = matches!(visit.question.topic, Topic::Unknown | Topic::Pile | Topic::Limit | Topic::Other);
    let is_same =
        |later: &PromptVisit| later.key == visit.key && (is_vague || later.question.topic == visit.question.topic);
    dialogue.visits[split + 1..].iter().any(is_same)
}

/// Follows the transcript for as long as what was typed makes sense. A walk makes no sense of heaps, so there it stops
/// at the first move.
pub(super) fn reread(dialogue: &Dialogue, setup: &Setup, guesses: Vec<u64>) -> Option<(Trial, Wording)> {
    let mut talk = Conversation::new(Arc::new(setup.clone()), Wording::default()).guessing(guesses);
    let (mut step, first_move) = (Step::Listen, dialogue.visits[setup.answers.len()].at);
    for (at, event) in dialogue.events.iter().enumerate() {
        let next = dialogue.events.get(at + 1);
        let event = match (&step, event) {
            (Step::Listen, Event::Waiting(_)) if next.is_some_and(|next| next.typed().is_none()) => continue,
            (Step::Listen, Event::Waiting(_)) => Event::Waiting(Wait::Settled),
            (Step::Listen, event) if event.typed().is_none() => event.clone(),
            // A pause ignores what is typed.
            (Step::Answer(wanted), Event::Answer(typed))
                if wanted == typed || (wanted.is_empty() && at > first_move) =>
            {
                event.clone()
            }
            (Step::Move, Event::Answer(typed)) if at >= first_move && !setup.opening.has_heaps() => {
                let Some(event) = as_move(&talk, typed) else { break };
                event
            }
            (Step::Move, _) if at < first_move => return None,
            _ => break,
        };
        step = talk.feed(&event, &outlook);
    }
    let facts = if let Step::Done(facts) = step { *facts } else { talk.broken_off() };
    Some((Trial::of(&facts)?, talk.into_wording(&facts).unwrap_or_default()))
}

fn as_move(talk: &Conversation, typed: &str) -> Option<Event> {
    let game = talk.game()?;
    let takes = Form::amounts_in(typed, game.position().sticks(), game.sticks());
    let listed = talk.listed_moves().into_iter().map(i64::from);
    listed.chain(takes).map(|take| talk.event_for(Reply::Take(take.into()))).find(|event| event.typed() == Some(typed))
}
