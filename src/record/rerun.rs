//! Feeding a recording's events to the referee, and noting where they depart from its header.

use std::sync::Arc;

use super::{Cast, Entry};
use crate::advice;
use crate::dialect::{Dialect, Form};
use crate::game::{Bid, Game, Player};
use crate::outcome::Verdict;
use crate::referee::{Event, Referee, Reply, Step, Wait, frame_lines, frame_of};
use crate::text::quote;
use crate::view::Screen;

/// One item of the story that `--explain` tells.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Trace {
    /// A line of output, with the line of the recording that completes it.
    Shown(usize, String),
    Typed(usize, String),
    Decided(String),
}

/// The line to blame, and what is wrong there.
pub(super) type Blame = (usize, String);

pub(super) struct Rerun<'a> {
    cast: &'a Cast,
    /// The dialect in which the replies were typed.
    recorded: &'a Dialect,
    referee: Referee,
    pub step: Step,
    screen: Screen,
    /// A grid has had output that `trace` does not show yet.
    is_frame_due: bool,
    pub trace: Vec<Trace>,
    pub replies: Vec<Reply>,
    /// Where in `trace` the output since our last move begins.
    turn_start: usize,
    /// The line of the latest output.
    line: usize,
    /// Where the moves left the header's. A later turn may bring them back, by putting another account first.
    pub astray: Option<Blame>,
}

impl<'a> Rerun<'a> {
    pub fn new(cast: &'a Cast, recorded: &'a Dialect, dialect: Arc<Dialect>) -> Self {
        let mut profile = cast.header.profile(&dialect);
        // Every answer that 0.1 typed is in the recording.
        profile.answers_needed = profile.answers_needed.or(cast.header.is_from_0_1().then_some(0));
        let screen = if cast.has_grid { Screen::default } else { Screen::teleprinter };
        Self {
            cast,
            recorded,
            referee: Referee::new(Arc::new(cast.header.setup_for_replay(dialect)), Arc::new(profile)).on(screen()),
            step: Step::Listen,
            screen: screen(),
            is_frame_due: false,
            trace: Vec::new(),
            replies: Vec::new(),
            turn_start: 0,
            line: 1,
            astray: None,
        }
    }

    pub fn game(&self) -> Option<&Game> {
        if let Step::Done(ruling) = &self.step { ruling.game.as_ref() } else { self.referee.game() }
    }

    /// Feeds the entry at `index`.
    pub fn feed(&mut self, index: usize) -> Result<(), Blame> {
        let (line, entry) = (self.cast.entries[index].0, &self.cast.entries[index].1);
        let is_old = self.cast.header.is_from_0_1();
        let event = match (&self.step, entry) {
            (Step::Done(ruling), _) => {
                let ending = advice::explain(ruling);
                return Err(
                    self.blame(&ending.detail, format!("the game ends here as {}: {}", ending.verdict, ending.detail))
                );
            }
            (Step::Listen, Entry::Event(Event::Waiting(_))) if is_old => {
                // That reader waited and pressed Enter at other times, so this one is asked only where it moved or ruled.
                if matches!(self.cast.entries.get(index + 1), Some((_, Entry::Event(_)))) {
                    return Ok(());
                }
                Event::Waiting(Wait::Settled)
            }
            (Step::Move, Entry::Reply { typed, take }) => {
                self.move_of(typed, *take).map_err(|problem| (line, problem))?
            }
            (Step::Move, Entry::Event(event @ (Event::Junk(_) | Event::Left))) => event.clone(),
            (Step::Answer(wanted), Entry::Event(event @ Event::Answer(typed))) if wanted == typed => event.clone(),
            // Release 0.1 answered by other rules: an audit took the easiest level, for one.
            (Step::Listen | Step::Answer(_), Entry::Event(event @ Event::Answer(_))) if is_old => event.clone(),
            (Step::Listen, Entry::Event(event)) if event.typed().is_none() && *event != Event::Left => event.clone(),
            (Step::Listen, _) => {
                let doubt = self.referee.doubt().map(|doubt| advice::explain(doubt).detail);
                let doubt = doubt.as_deref().unwrap_or("it was not seen to wait for one");
                let problem = format!("the reply on line {line} follows output that does not call for it: {doubt}");
                return Err(self.blame(doubt, problem));
            }
            (Step::Move, _) => return Err((line, "a move is due here, and the recording has none".to_owned())),
            (Step::Answer(wanted), _) => return Err((line, format!("the answer {} is due here", quote(wanted)))),
        };
        self.apply(line, &event);
        Ok(())
    }

    /// Release 0.1 ended some games where today's reader would go on: after an offer, and before trying Enter.
    pub fn end_as_0_1_did(&mut self) {
        let line = self.cast.last_line;
        if self.step == Step::Answer(String::new()) && self.cast.header.verdict == Verdict::Won {
            self.apply(line, &Event::Answer(String::new()));
            self.apply(line, &Event::Waiting(Wait::Settled));
        }
        if self.step == Step::Move && self.cast.header.verdict == Verdict::Lost && self.cast.header.offered.is_some() {
            self.apply(line, &Event::Left);
        }
    }

    fn apply(&mut self, line: usize, event: &Event) {
        let had_begun = self.game().is_some();
        let moves_before = self.game().map_or(0, |game| game.moves().len());
        self.step = self.referee.feed(event);
        self.narrate(line, event, had_begun, moves_before);
        let (header, moves) = (&self.cast.header, self.game().map_or(&[][..], Game::moves));
        let differs = match event {
            Event::Move { bid: take, .. } => {
                let wanted = header.moves.get(moves.len()).map(|&wanted| Bid::from(wanted));
                wanted.is_some_and(|wanted| wanted != *take).then(|| (moves.len(), take.to_string(), true))
            }
            _ if self.step == Step::Listen => return,
            _ => (moves.iter().zip(&header.moves).position(|(take, wanted)| take != wanted))
                .map(|at| (at, moves[at].to_string(), false)),
        };
        let astray = differs.map(|(at, take, is_ours)| {
            let problem = format!("move {} is {take} here, but the header has {}", at + 1, header.moves[at]);
            if is_ours { (line, problem) } else { self.blame(&take, problem) }
        });
        if self.astray.is_none() || (astray.is_none() && self.step == Step::Move) {
            self.astray = astray;
        }
    }

    /// The move that `typed` stands for. `noted` is the amount that the recording gives for it, if it gives one.
    fn move_of(&self, typed: &str, noted: Option<Bid>) -> Result<Event, String> {
        let no_move = || format!("the reply {} is no move", quote(typed));
        let game = self.referee.game().ok_or_else(no_move)?;
        let (pile, sticks) = (game.position().sticks(), game.sticks());
        // Format 1 notes no amounts, so there the dialect's form of reply has to be undone.
        let undone = Form::amounts_in(typed, pile, sticks);
        let event = |take| Event::Move { bid: take, typed: typed.to_owned() };
        let gives = |&take: &Bid| {
            self.recorded.form().fill(take, game.position(), sticks).0 == typed
                || self.referee.event_for(Reply::Take(take)) == event(take)
        };
        let take = noted
            .into_iter()
            .chain(typed.parse::<i32>().ok().map(i64::from).into_iter().chain(undone).map(Bid::from))
            .find(gives)
            .ok_or_else(no_move)?;
        let may_be_illegal = self.cast.header.offered.is_some() || self.cast.header.verdict == Verdict::NotUnderstood;
        match game.rules().objection_to(game.position(), take).filter(|_| !may_be_illegal) {
            Some(why) => Err(format!("the reply {take} is illegal: {why}")),
            None => Ok(event(take)),
        }
    }

    /// Blames the first line of this turn's output that `evidence` quotes, or else the turn's first line.
    pub fn blame(&self, evidence: &str, problem: String) -> Blame {
        let shown = self.trace[self.turn_start..].iter().filter_map(|item| match item {
            Trace::Shown(line, text) if !text.trim().is_empty() => Some((*line, text.trim())),
            _ => None,
        });
        let is_quoted = |(_, text): &(usize, &str)| evidence.contains(text) || text.contains(evidence);
        let mut quoted = shown.clone().filter(is_quoted).map(|(line, _)| line);
        let first = quoted.next().or_else(|| shown.clone().next().map(|(line, _)| line)).unwrap_or(self.line);
        match quoted.find(|&line| line != first) {
            Some(other) => (first, format!("{problem} (see also line {other})")),
            None => (first, problem),
        }
    }

    fn narrate(&mut self, line: usize, event: &Event, had_begun: bool, moves_before: usize) {
        if let Event::Output(output) = event {
            self.screen.push(output);
            (self.line, self.is_frame_due) = (line, true);
            self.trace.extend(self.screen.take_lines().map(|text| Trace::Shown(line, text)));
        }
        if let Some(typed) = event.typed() {
            self.show_unfinished_line();
            self.screen.replied();
            self.trace.push(Trace::Typed(line, typed.to_owned()));
        }
        if let Some(reply) = event.reply() {
            self.replies.push(reply);
            self.turn_start = self.trace.len();
        }
        let decision = match &self.step {
            Step::Listen => return,
            Step::Done(ruling) if ruling.finding.verdict() == Verdict::Won => "the game is won".to_owned(),
            Step::Done(ruling) => format!("the game ends as {}", ruling.finding.verdict()),
            Step::Answer(_) => "it waits for something that is not a move".to_owned(),
            Step::Move if self.referee.telling_moves().is_empty() => "it waits for a move".to_owned(),
            Step::Move => "it waits for a move, and other readings are still open".to_owned(),
        };
        self.show_unfinished_line();
        let opening = (self.game().filter(|_| !had_begun)).map(|game| {
            let lead = if game.opening().has_heaps() { "there are" } else { "the pile is" };
            format!("{lead} {}, and the {} starts", game.opening().describe(), game.first())
        });
        let its_move = (self
            .game()
            .filter(|game| game.to_move() == Player::Human && game.moves().len() > moves_before))
        .and_then(|game| {
            Some(format!("the computer took {}, leaving {}", game.moves().last()?, game.position().describe()))
        });
        self.trace.extend([opening, its_move, Some(decision)].into_iter().flatten().map(Trace::Decided));
    }

    pub fn show_unfinished_line(&mut self) {
        if let Some(grid) = self.screen.grid().filter(|_| self.is_frame_due) {
            let (lines, _) = frame_lines(&frame_of(grid, self.recorded), self.recorded);
            self.trace.extend(lines.into_iter().map(|line| Trace::Shown(self.line, line.text.clone())));
        }
        self.is_frame_due = false;
        self.trace.extend(
            Some(self.screen.unfinished()).filter(|text| !text.is_empty()).map(|text| Trace::Shown(self.line, text)),
        );
        self.screen.clear_line();
    }
}
