//! Whether a recording, read again with no process and no clock, is the game that its header says.

use std::sync::Arc;

use super::rerun::{Blame, Rerun, Trace};
use super::{Cast, Entry, Header};
use crate::advice;
use crate::dialect::Dialect;
use crate::game::Game;
use crate::outcome::{Ending, Report, Verdict};
use crate::referee::{Event, Reply, Step};
use crate::text::list;

/// What the referee made of a recording.
#[derive(Debug)]
pub(crate) struct Replay {
    pub game: Option<Game>,
    ending: Option<Ending>,
    /// Where it first departs from the header.
    departure: Option<Departure>,
    /// Its last event is one at which a game can end.
    is_complete: bool,
    pub trace: Vec<Trace>,
    /// Our replies to the move prompts, in order.
    pub replies: Vec<Reply>,
}

#[derive(Debug)]
struct Departure {
    line: usize,
    problem: String,
    /// Every recorded reply had been played as the header has it.
    in_last_turn: bool,
}

impl Replay {
    /// `recorded` is the recording's own dialect, in which its replies were typed; `dialect` reads the output.
    pub fn of(cast: &Cast, recorded: &Dialect, dialect: Arc<Dialect>) -> Self {
        let mut run = Rerun::new(cast, recorded, dialect);
        let last_reply = cast.entries.iter().rposition(|(_, entry)| matches!(entry, Entry::Reply { .. }));
        let failure = (0..cast.entries.len()).find_map(|index| Some((index, run.feed(index).err()?)));
        if failure.is_none() && cast.header.is_from_0_1() {
            run.end_as_0_1_did();
        }
        run.show_unfinished_line();
        let ending = if let Step::Done(ruling) = &run.step { Some(advice::explain(ruling)) } else { None };
        let failure = failure.or_else(|| Some((usize::MAX, finish(&run, cast, ending.as_ref()).err()?)));
        let departure = failure.map(|(index, blame)| {
            let in_last_turn = run.astray.is_none() && last_reply.is_none_or(|last| index > last);
            let (line, problem) = run.astray.take().unwrap_or(blame);
            Departure { line, problem, in_last_turn }
        });
        let is_complete = matches!(
            cast.entries.last(),
            Some((_, Entry::Event(Event::Waiting(_) | Event::Exited(_) | Event::TimedOut)))
        );
        Self { game: run.game().cloned(), ending, departure, is_complete, trace: run.trace, replies: run.replies }
    }

    /// Whether the game is the header's, as far as both go.
    fn fits(&self, header: &Header) -> bool {
        let Some(game) = &self.game else { return header.moves.len() <= 2 };
        game.moves().iter().zip(&header.moves).all(|(take, wanted)| take == wanted)
            && header.opening().is_none_or(|opening| opening == game.opening())
            && header.first.is_none_or(|first| first == game.first())
    }

    /// `other_dialect` says that the output was not read with the recording's own dialect.
    pub fn report(&self, header: &Header, other_dialect: bool) -> Report {
        let verdict = self.ending.as_ref().map_or(Verdict::NotUnderstood, |ending| ending.verdict);
        let (verified, ending) = match &self.departure {
            None => (true, self.ending.clone().unwrap_or_else(|| Ending::new(verdict, &header.detail))),
            Some(departure) => match self.as_read_before(departure, header, other_dialect) {
                Some(ending) => (true, ending),
                None => (false, Ending::new(verdict, format!("line {}: {}", departure.line, departure.problem))),
            },
        };
        let report = Report::new(header.game.clone(), header.command.clone(), ending);
        let plays = header.learnt_plays().map(|plays| plays.words());
        Report { attempts: 1, plays, stand_in: header.stand_in, verified: Some(verified), ..report }
    }

    /// The result where the recording is sound, and only its reading has changed. A win is never taken on trust.
    fn as_read_before(&self, departure: &Departure, header: &Header, other_dialect: bool) -> Option<Ending> {
        let (is_old, differs_at_end) = (header.is_from_0_1(), departure.in_last_turn && self.fits(header));
        let moves = self.game.as_ref().map_or(&[][..], Game::moves);
        let now = match &self.ending {
            Some(ending) => format!("as {}. {}", ending.verdict, ending.detail.trim_end_matches('.')),
            None if moves.len() > header.moves.len() => format!("play goes on, after the moves {}", list(moves, "and")),
            None => format!("at line {}, {}", departure.line, departure.problem),
        };
        let sure = self.ending.as_ref().filter(|ending| ending.verdict != Verdict::NotUnderstood);
        match header.verdict {
            _ if !self.is_complete => None,
            Verdict::NotUnderstood if is_old || other_dialect || differs_at_end => {
                let detail = format!("It was not understood when recorded, and reads differently now: {now}.");
                Some(
                    Ending::new(header.verdict, detail)
                        .but("Play the program again to see how far it gets.".to_owned()),
                )
            }
            old if is_old && differs_at_end && sure.is_some_and(|ending| ending.verdict == old) => sure.cloned(),
            old if is_old && differs_at_end && old != Verdict::Won => Some(match sure {
                Some(ending) => ending.clone().but(format!("Release 0.1 recorded it as {old}.")),
                None => Ending::new(old, &header.detail)
                    .but(format!("So said release 0.1. It reads less surely now: {now}.")),
            }),
            _ => None,
        }
    }
}

fn finish(run: &Rerun<'_>, cast: &Cast, ending: Option<&Ending>) -> Result<(), Blame> {
    let (header, game) = (&cast.header, run.game());
    let Some(ending) = ending else {
        let due = if run.step == Step::Listen { "the game is still going on" } else { "a reply is due" };
        return Err((cast.last_line, format!("the recording ends, but {due}")));
    };
    if ending.verdict != header.verdict {
        let problem =
            format!("the header says {}, but the game ends as {}: {}", header.verdict, ending.verdict, ending.detail);
        return Err(run.blame(&ending.detail, problem));
    }
    if header.conceded && !ending.conceded {
        return Err(run.blame(&ending.detail, format!("the header says that it conceded: {}", ending.detail)));
    }
    let played = (game.map(Game::opening), game.map(Game::first), game.map_or(&[][..], Game::moves));
    if played != (header.opening(), header.first, &header.moves) {
        return Err((1, "the header's pile, starter or moves are not those of the game".to_owned()));
    }
    Ok(())
}
