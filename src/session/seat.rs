//! The loop between a running program and whoever answers it.

use std::time::Duration;

use tokio::time::Instant;
use tracing::debug;

use crate::error::{Error, Result};
use crate::event::{Cue, Event};
use crate::system::process::{Child, Program, TurnLimit};
use crate::text::inert;

/// What passed between us and a program, each with the time since the conversation began.
pub(super) type Events = Vec<(Duration, Event)>;

/// Whoever answers a program: a referee with a player, one of the learner's experiments, or a person.
pub(super) trait Seat {
    /// Is shown every event, its own too, and says what to do next.
    fn react(&mut self, event: &Event) -> Result<Cue>;
}

impl<F: FnMut(&Event) -> Result<Cue>> Seat for F {
    fn react(&mut self, event: &Event) -> Result<Cue> {
        self(event)
    }
}

/// Starts the program, and runs it until `seat` ends the conversation. The inner error says why it cannot start.
pub(super) async fn converse(
    program: &dyn Program,
    turn_limit: TurnLimit,
    seat: &mut impl Seat,
) -> Result<Result<(Events, Box<dyn Child>), String>> {
    let began = Instant::now();
    Ok(match program.start(turn_limit).await? {
        Ok(mut child) => Ok((resume(&mut *child, began, Cue::Listen, seat).await?, child)),
        Err(cause) => Err(cause),
    })
}

/// Goes on with a running program, from `cue`.
pub(super) async fn resume(
    child: &mut dyn Child,
    began: Instant,
    mut cue: Cue,
    seat: &mut impl Seat,
) -> Result<Events> {
    let mut events = Vec::new();
    loop {
        let event = match cue {
            Cue::End => return Ok(events),
            Cue::Listen => child.next().await.map_err(|error| Error::io("read from the program", error))?,
            Cue::Give(event) => event,
        };
        if let Some(typed) = event.typed() {
            child.send(typed).map_err(|error| Error::io("write to the program", error))?;
        }
        trace(&event);
        let at = began.elapsed();
        cue = seat.react(&event)?;
        events.push((at, event));
    }
}

fn trace(event: &Event) {
    match event {
        Event::Output(output) => debug!("< {}", inert(output)),
        Event::Move { typed, .. } | Event::Junk(typed) | Event::Answer(typed) => debug!("> {}", inert(typed)),
        Event::Waiting(wait) => tracing::trace!("it waits: {wait:?}"),
        Event::Exited(exit) => debug!("it {exit}"),
        Event::TimedOut => debug!("the turn timed out"),
        Event::Left => debug!("we leave the game"),
    }
}
