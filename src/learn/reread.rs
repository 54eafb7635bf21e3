//! Reading a walk's transcript as a game that begins after some of its answers.

use std::sync::Arc;

use super::trial::{Trial, outlook};
use super::walk::{Dialogue, Halt};
use crate::dialect::Form;
use crate::event::{Event, Reply, Wait};
use crate::fit::Wording;
use crate::game::{Amounts, Opening, Rules};
use crate::question::Topic;
use crate::talk::{Basis, Conversation, Setup, Step};

/// For a game that begins after the first `split` halts, and in which any move may be tried.
pub(super) fn for_trial(dialogue: &Dialogue, split: usize, base: &Setup, opening: Opening) -> Setup {
    let answers = dialogue.halts[..split].iter().map(|halt| halt.typed.clone()).collect();
    let (rules, basis) = (Rules::of(Amounts::Any), Basis { opening: base.basis.opening, ..Basis::UNKNOWN });
    Setup { rules, basis, opening, answers, has_all_answers: true, enforce_first: false, ..base.clone() }
}

/// Whether the halt's prompt comes back. A menu may end in the same "> " as the moves do, but is about something else.
pub(super) fn recurs(dialogue: &Dialogue, split: usize) -> bool {
    let halt = &dialogue.halts[split];
    let is_vague = matches!(halt.question.topic, Topic::Unknown | Topic::Pile | Topic::Limit | Topic::Other);
    let is_same = |later: &Halt| later.key == halt.key && (is_vague || later.question.topic == halt.question.topic);
    dialogue.halts[split + 1..].iter().any(is_same)
}

/// Follows the transcript for as long as what was typed makes sense. A walk makes no sense of heaps, so there it stops
/// at the first move.
pub(super) fn reread(dialogue: &Dialogue, setup: &Setup, guesses: Vec<u64>) -> Option<(Trial, Wording)> {
    let mut talk = Conversation::new(Arc::new(setup.clone()), Wording::default()).guessing(guesses);
    let (mut step, first_move) = (Step::Listen, dialogue.halts[setup.answers.len()].at);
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
