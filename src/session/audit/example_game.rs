//! One game as evidence against a program, cut off after the fault or the mistake.

use crate::error::{Error, Result};
use crate::event::Event;
use crate::outcome::{Mistake, Verdict};
use crate::reader::advice::Complaint;
use crate::reader::record::passages;
use crate::session::game::Played;
use crate::session::prepared_program::PreparedProgram;
use crate::theory::game::Player;

pub(crate) struct ExampleGame {
    pub verdict: Verdict,
    /// Each line that was typed, answers before play included.
    pub typed: Vec<String>,
    /// `None` for a game that was not understood.
    pub complaint: Option<Complaint>,
    /// The session as a person would have seen it.
    pub lines: Vec<String>,
    /// The whole game's recording.
    pub cast: Vec<u8>,
}

impl ExampleGame {
    /// The recording names `command` in place of the real one, whose folder is gone by the time it is read.
    /// With a `mistake`, the game is evidence of that, and not of how it ended.
    pub(super) fn new(
        played: &Played,
        mistake: Option<&Mistake>,
        prepared: &PreparedProgram,
        command: &[String],
    ) -> Result<Self> {
        let (mut recording, mut cast) = (prepared.recording(played), Vec::new());
        (recording.header.command, recording.header.cwd) = (command.to_vec(), None);
        recording.write_cast(&mut cast).map_err(|error| Error::io("encode a recording", error))?;
        Ok(Self {
            verdict: if mistake.is_some() { Verdict::Flawed } else { played.ending.verdict },
            typed: events_until(played, mistake).filter_map(Event::typed).map(str::to_owned).collect(),
            complaint: mistake.map(Complaint::from).or_else(|| played.complaint.clone()),
            lines: passages(events_until(played, mistake), false).concat(),
            cast,
        })
    }
}

/// Of two games that show the same, the one with fewer lines to type is easier to follow.
pub(super) fn lines_to_type(played: &Played, mistake: Option<&Mistake>) -> usize {
    events_until(played, mistake).filter_map(Event::typed).count()
}

/// The events before our reply to the mistake, or all of them if there is no mistake.
fn events_until<'a>(played: &'a Played, mistake: Option<&Mistake>) -> impl Iterator<Item = &'a Event> + use<'a> {
    let human_starts = played.game.as_ref().is_some_and(|game| game.first() == Player::Human);
    let ours_before = mistake.map_or(usize::MAX, |mistake| (mistake.index + usize::from(human_starts)) / 2);
    let mut replies = 0;
    played.events.iter().map(|(_, event)| event).take_while(move |event| {
        replies += usize::from(event.reply().is_some());
        replies <= ours_before
    })
}
