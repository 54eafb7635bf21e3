//! One game to show to a program's author. As evidence, it is cut off after the fault or the mistake.

use std::time::Duration;

use super::our_paths::without_our_paths;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::outcome::{Mistake, Verdict};
use crate::parse::words::plain;
use crate::reader::advice::Complaint;
use crate::reader::record::{Recording, passages};
use crate::reader::referee::{Fault, Shows};
use crate::session::game::Played;
use crate::session::prepared_program::PreparedProgram;
use crate::theory::game::{IllegalMove, Player};

type Timed = (Duration, Event);

pub(crate) struct ExampleGame {
    pub verdict: Verdict,
    /// Each line that was typed, answers before play included.
    pub typed: Vec<String>,
    /// `None` for a game that was not understood, or that has no fault.
    pub complaint: Option<Complaint>,
    /// The session as a person would have seen it.
    pub lines: Vec<String>,
    /// The one of `lines` that shows the mistake.
    pub mistaken_line: Option<usize>,
    pub has_begun: bool,
    /// Under other rules its fault would be none.
    pub depends_on_rules: bool,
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
        let (mut header, events) = (prepared.recording(played).header, for_the_author(&played.events));
        (header.command, header.cwd) = (command.to_vec(), None);
        let mut cast = Vec::new();
        let written = Recording::new(header, played.timestamp, &events).write_cast(&mut cast);
        written.map_err(|error| Error::io("encode a recording", error))?;
        let cast = String::from_utf8_lossy(&cast);
        let (header, rows) = cast.split_once('\n').unwrap_or_default();
        let shown = || events_until(&events, played, mistake);
        let passages = passages(shown(), false);
        Ok(Self {
            verdict: if mistake.is_some() { Verdict::Flawed } else { played.ending.verdict },
            typed: shown().filter_map(Event::typed).map(str::to_owned).collect(),
            complaint: mistake.map(Complaint::from).or_else(|| played.complaint.clone()),
            lines: passages.concat(),
            mistaken_line: mistake.and_then(|mistake| line_of(mistake, played, &passages)),
            has_begun: played.game.is_some(),
            depends_on_rules: mistake.is_none() && depends_on_rules(played),
            cast: format!("{}\n{rows}", without_our_paths(header)).into_bytes(),
        })
    }
}

/// Of two games that show the same, the one with fewer lines to type is easier to follow.
pub(super) fn lines_to_type(played: &Played, mistake: Option<&Mistake>) -> usize {
    events_until(&played.events, played, mistake).filter_map(Event::typed).count()
}

/// The `events` of `played` before our reply to the mistake, or all of them if there is no mistake.
fn events_until<'a>(
    events: &'a [Timed],
    played: &Played,
    mistake: Option<&Mistake>,
) -> impl Iterator<Item = &'a Event> + use<'a> {
    let human_starts = played.game.as_ref().is_some_and(|game| game.first() == Player::Human);
    let ours_before = mistake.map_or(usize::MAX, |mistake| (mistake.index + usize::from(human_starts)) / 2);
    let mut replies = 0;
    events.iter().map(|(_, event)| event).take_while(move |event| {
        replies += usize::from(event.reply().is_some());
        replies <= ours_before
    })
}

/// The line that names the move, or else the one that shows what the move left. It is in the last passage.
fn line_of(mistake: &Mistake, played: &Played, passages: &[Vec<String>]) -> Option<usize> {
    let (last, earlier) = passages.split_last()?;
    let read = played.evidence.iter().filter(|read| read.after == mistake.index + 1 && read.shows != Shows::Verdict);
    let read = read.min_by_key(|read| read.shows != Shows::Move)?;
    let at = last.iter().rposition(|line| plain(line).contains(&read.line))?;
    Some(earlier.iter().map(Vec::len).sum::<usize>() + at)
}

fn depends_on_rules(played: &Played) -> bool {
    let is_a_rule = |why| matches!(why, IllegalMove::Amount | IllegalMove::Repeat(_));
    match played.fault {
        Some(Fault::IllegalMove(why)) => is_a_rule(why),
        // No rules allow a move of nothing.
        Some(Fault::Accepted(why)) => is_a_rule(why) && played.offered.is_some_and(|bid| bid.take > 0),
        Some(Fault::RefusedMove | Fault::WrongWinner(_) | Fault::WrongStarter(_) | Fault::SkippedTurn) => true,
        Some(Fault::EndedEarly | Fault::AsksWithNoMoveLeft) => true,
        _ => false,
    }
}

/// A path may come in two pieces, so output that has one is joined.
fn for_the_author(events: &[Timed]) -> Vec<Timed> {
    fn output((_, event): &Timed) -> Option<&str> {
        if let Event::Output(text) = event { Some(text) } else { None }
    }
    let hide = |run: &[Timed]| {
        let text: String = run.iter().filter_map(output).collect();
        let hidden = without_our_paths(&text);
        if hidden == text { run.to_vec() } else { vec![(run[0].0, Event::Output(hidden))] }
    };
    events.chunk_by(|a, b| output(a).and(output(b)).is_some()).flat_map(hide).collect()
}
