//! A program that fails after we have kept it from writing is not to blame.

use super::game::Played;
use super::seat::converse;
use crate::error::Result;
use crate::event::{Cue, Event};
use crate::outcome::{Ending, Verdict};
use crate::system::process::{Child, Program, Refusal, TurnLimit};

/// Withdraws the game's verdict if a refused write may be its cause.
pub(super) async fn excuse_refused_write(
    program: &dyn Program,
    turn_limit: TurnLimit,
    played: &mut Played,
    child: &dyn Child,
) -> Result<()> {
    use Verdict::{CannotStart, Crash, Flood, Fragile, NotUnderstood, Timeout};
    let verdict = played.ending.verdict;
    if !matches!(verdict, Crash | Timeout | Flood | Fragile | CannotStart | NotUnderstood) {
        return Ok(());
    }
    program.keep_watching();
    let refusal = match child.refusal() {
        Refusal::Unwatched if verdict != NotUnderstood => repeat(program, turn_limit, played).await?,
        known => known,
    };
    if let Refusal::Of(why) = refusal {
        played.ending =
            Ending::new(if verdict == CannotStart { verdict } else { NotUnderstood }, &played.ending.detail).and(why);
        (played.complaint, played.fault, played.later_fault) = (None, None, None);
    }
    Ok(())
}

/// Types the same lines again, with the program's writes watched.
async fn repeat(program: &dyn Program, turn_limit: TurnLimit, played: &Played) -> Result<Refusal> {
    let mut lines = played.events.iter().filter_map(|(_, event)| event.typed());
    // The number of events is bounded, since the program may flood.
    let mut events_left = 0..2 * played.events.len() + 100;
    let mut react = |event: &Event| {
        Ok(match event {
            _ if events_left.next().is_none() => Cue::End,
            Event::Waiting(_) => lines.next().map_or(Cue::End, |line| Cue::Give(Event::Answer(line.to_owned()))),
            Event::Exited(_) | Event::TimedOut => Cue::End,
            _ => Cue::Listen,
        })
    };
    let Ok((_, child)) = converse(program, turn_limit, &mut react).await? else { return Ok(Refusal::None) };
    let refusal = child.refusal();
    child.stop().await;
    Ok(refusal)
}
