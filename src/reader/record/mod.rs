//! Recordings: the asciicast, the transcript, and replay through the referee.
//! Encoders return text, and someone else writes it.

mod cast;
mod header;
mod personal;
mod replay;
mod rerun;
mod saved_profile;
mod transcript;
mod verify;

#[cfg(test)]
mod tests;

use std::time::Duration;

pub(crate) use cast::{Cast, CastError, Entry, MAX_CAST_BYTES};
pub(crate) use header::{Chooser, Header};
pub(crate) use personal::{PersonalAnswer, personal_answers};
pub(crate) use replay::Replay;
pub(crate) use rerun::Trace;
pub(crate) use saved_profile::{MAX_PROFILE_BYTES, SavedProfile};
pub(crate) use transcript::passages;

use crate::event::Event;
pub(crate) use crate::parse::view::{COLUMNS, ROWS};
use crate::parse::view::{Grid, Screen};

/// One game, ready to be saved.
pub(crate) struct Recording<'a> {
    pub header: Header,
    /// Seconds since 1970 when the game began.
    pub timestamp: u64,
    pub events: &'a [(Duration, Event)],
}

impl<'a> Recording<'a> {
    /// Keeps of the header's evidence what a reader of the transcript can check.
    pub fn new(mut header: Header, timestamp: u64, events: &'a [(Duration, Event)]) -> Self {
        verify::keep_checkable(&mut header, &passages(events.iter().map(|(_, event)| event), false));
        Self { header, timestamp, events }
    }

    /// The index of the output with which the program began to draw on a grid, and the replies there
    /// whose echo would tear it.
    fn on_grid(&self) -> (Option<usize>, Vec<usize>) {
        if !self.events.iter().any(|(_, event)| matches!(event, Event::Output(output) if output.contains('\x1b'))) {
            return (None, Vec::new());
        }
        let (mut screen, mut start, mut unechoed, mut reply) = (Screen::default(), None, Vec::new(), None);
        for (index, (_, event)) in self.events.iter().enumerate() {
            if let Event::Output(output) = event {
                screen.push(output);
                screen.take_lines();
                start = start.or(screen.grid().map(|_| index));
                continue;
            }
            // Only the turn that follows a reply shows whether the program counted on its echo.
            if let Some((at, was_alternate)) =
                reply.take_if(|_| event.typed().is_some() || index + 1 == self.events.len())
            {
                let is_torn = was_alternate || screen.grid().is_some_and(|grid| !grid.needed_echo());
                unechoed.extend(is_torn.then_some(at));
            }
            if event.typed().is_some() {
                reply = Some((index, screen.grid().is_some_and(Grid::is_alternate)));
                screen.replied();
            }
        }
        (start, unechoed)
    }
}

/// What the terminal would have shown of a reply that `later` follows. Echo is off, so we supply it,
/// unless the program shows the reply itself, as line editors do.
fn echo<'a>(typed: &str, later: impl Iterator<Item = &'a Event>) -> String {
    let mut screen = Screen::without_grid();
    for event in later.filter(|event| !matches!(event, Event::Waiting(_))) {
        let Event::Output(output) = event else { break };
        screen.push(output);
        if let Some(line) = screen.take_lines().next() {
            let echoed = !typed.is_empty() && line.trim() == typed;
            return if echoed { String::new() } else { full_echo(typed) };
        }
    }
    full_echo(typed)
}

fn full_echo(typed: &str) -> String {
    format!("{typed}\r\n")
}
