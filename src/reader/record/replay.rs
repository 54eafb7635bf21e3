//! A recording, checked with no process and no clock: `verify` decides, and today's reader gives a second opinion.

use std::sync::Arc;

use super::rerun::{Blame, Rerun, Trace};
use super::verify::{Defect, verify};
use super::{Cast, Header};
use crate::event::Reply;
use crate::outcome::{Ending, Report, Verdict};
use crate::parse::dialect::Dialect;
use crate::reader::advice;
use crate::reader::referee::Ruling;
use crate::text::quote;
use crate::theory::game::{Game, Player};

#[derive(Debug)]
pub(crate) struct Replay {
    /// The header's game, if the recording is sound.
    pub game: Option<Game>,
    defect: Option<Blame>,
    /// What today's reader makes of it.
    opinion: Option<Ending>,
    pub trace: Vec<Trace>,
    /// Our replies to the move prompts, in order.
    pub replies: Vec<Reply>,
}

impl Replay {
    /// `recorded` is the recording's own dialect, in which its replies were typed; `dialect` reads the output.
    pub fn of(cast: &Cast, recorded: &Dialect, dialect: Arc<Dialect>) -> Self {
        let (header, run) = (&cast.header, Rerun::of(cast, dialect));
        let checked = verify(cast, recorded.form()).map_err(|defect| match defect {
            Defect::At(blame) => blame,
            Defect::Missing(turn, line) => (
                run.line_like(turn, &line),
                format!("the header cites {}, which the program did not write here", quote(&line)),
            ),
        });
        let objection = run
            .ruling
            .as_ref()
            .filter(|_| header.verdict == Verdict::Won)
            .and_then(|ruling| objection(header, ruling, &run));
        let (game, defect) = match (checked, objection) {
            (Err(blame), _) | (_, Some(blame)) => (None, Some(blame)),
            (Ok(game), None) => (game, None),
        };
        // Moves are vouched for by the reader that recorded them, and format 1 lists guesses for a game that it did not understand.
        let game = game.map(|mut game| {
            game.truncate(if header.version < 2 && header.verdict == Verdict::NotUnderstood { 0 } else { usize::MAX });
            game
        });
        Self {
            game,
            defect,
            opinion: run.ruling.as_deref().map(advice::explain),
            trace: run.trace,
            replies: run.replies,
        }
    }

    pub fn report(&self, header: &Header) -> Report {
        let ending = match &self.defect {
            Some((line, problem)) => Ending::new(Verdict::NotUnderstood, format!("line {line}: {problem}")),
            None => Ending { conceded: header.conceded, ..Ending::new(header.verdict, &header.detail) }
                .but(self.remark(header)),
        };
        let report = Report::new(header.game.clone(), header.command.clone(), ending);
        let plays = header.learnt_plays().map(|plays| plays.words());
        Report { attempts: 1, plays, stand_in: header.stand_in, verified: Some(self.defect.is_none()), ..report }
    }

    fn remark(&self, header: &Header) -> Option<String> {
        let now = self.opinion.as_ref().filter(|now| now.verdict != header.verdict)?;
        let next = if header.verdict == Verdict::NotUnderstood {
            " Play the program again to see how far it gets."
        } else {
            ""
        };
        Some(format!("It reads differently now: as {}. {}{next}", now.verdict, now.detail))
    }
}

/// What the reader surely has against a recorded win: a fault of the program's, or another move.
fn objection(header: &Header, ruling: &Ruling, run: &Rerun) -> Option<Blame> {
    let (verdict, game) = (ruling.finding.verdict(), ruling.game.as_ref()?);
    let turn_of = |moves: usize| (moves + usize::from(game.first() == Player::Human)) / 2;
    let other = game.moves().iter().zip(&header.moves).position(|(read, recorded)| read != recorded);
    match other {
        Some(at) if verdict != Verdict::NotUnderstood => {
            let cited =
                ruling.evidence.iter().find(|evidence| evidence.after == at + 1).map_or("", |evidence| &evidence.line);
            let problem =
                format!("move {} is {} here, but the header has {}", at + 1, game.moves()[at], header.moves[at]);
            Some((run.line_like(turn_of(at + 1), cited), problem))
        }
        _ if matches!(verdict, Verdict::IllegalMove | Verdict::Misreport) => {
            let problem =
                format!("the header says won, but the game ends as {verdict}: {}", advice::explain(ruling).detail);
            Some((run.line_like(turn_of(game.moves().len()), &ruling.words), problem))
        }
        _ => None,
    }
}
