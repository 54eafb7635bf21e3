//! Reading a walk's dialogue again, through the referee, as if it had been a trial.

use std::sync::Arc;

use super::walk::{Dialogue, Halt, MOST_REFUSALS};
use crate::belief::Profile;
use crate::dialect::Form;
use crate::game::{Opening, Rules};
use crate::question::Topic;
use crate::referee::{Event, Referee, Reply, Setup, Step, Trial, Wait};

/// For a game that begins after the first `split` halts.
pub(super) fn for_trial(dialogue: &Dialogue, split: usize, base: &Setup, rules: Rules, opening: Opening) -> Setup {
    let answers = dialogue.halts[..split].iter().map(|halt| halt.typed.clone()).collect();
    Setup { rules, opening, answers, enforce_first: false, is_trial: true, ..base.clone() }
}

/// Whether the halt's prompt comes back. A menu may end in the same "> " as the moves do, but is about something else.
pub(super) fn recurs(dialogue: &Dialogue, split: usize) -> bool {
    let halt = &dialogue.halts[split];
    let is_vague = matches!(halt.question.topic, Topic::Unknown | Topic::Pile | Topic::Limit | Topic::Other);
    let is_same = |later: &Halt| later.key == halt.key && (is_vague || later.question.topic == halt.question.topic);
    dialogue.halts[split + 1..].iter().any(is_same)
}

/// Feeds the dialogue to a referee for as long as that wants what was typed. A walk makes no sense of heaps, so there it
/// stops at the first move.
pub(super) fn rehearse(dialogue: &Dialogue, setup: &Setup) -> Option<(Trial, Profile)> {
    let mut referee = Referee::new(Arc::new(setup.clone()), Arc::new(Profile::with_answers(setup.answers.len())));
    let mut step = Step::Listen;
    for (at, event) in dialogue.events.iter().enumerate() {
        let next = dialogue.events.get(at + 1);
        let event = match (&step, event) {
            (Step::Listen, Event::Waiting(_)) if next.is_some_and(|next| next.typed().is_none()) => continue,
            (Step::Listen, Event::Waiting(_)) => Event::Waiting(Wait::Settled),
            (Step::Listen, event) if event.typed().is_none() => event.clone(),
            (Step::Answer(wanted), Event::Answer(typed)) if wanted == typed => event.clone(),
            (Step::Move, _) if setup.opening.has_heaps() => {
                let is_due = at == dialogue.halts[setup.answers.len()].at;
                return referee
                    .trial(None)
                    .filter(|_| is_due)
                    .map(|trial| (trial, Profile::with_answers(setup.answers.len())));
            }
            (Step::Move, _) if referee.refusals_in_a_row() > MOST_REFUSALS => break,
            (Step::Move, Event::Answer(typed)) if at >= dialogue.halts[setup.answers.len()].at => {
                let Some(event) = as_move(&referee, typed) else { break };
                event
            }
            _ => break,
        };
        step = referee.feed(&event);
    }
    referee.trial(if let Step::Done(ruling) = &step { Some(ruling) } else { None }).zip(referee.profile())
}

fn as_move(referee: &Referee, typed: &str) -> Option<Event> {
    let game = referee.game()?;
    let takes = Form::amounts_in(typed, game.position().sticks(), game.sticks());
    let listed = referee.listed_moves().into_iter().map(i64::from);
    listed
        .chain(takes)
        .map(|take| referee.event_for(Reply::Take(take.into())))
        .find(|event| event.typed() == Some(typed))
}
