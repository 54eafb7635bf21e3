//! Today's reader on a recording: the story that `--explain` tells, and a second opinion on the verdict.

use std::sync::Arc;

use super::{Cast, Entry};
use crate::event::{Event, Reply, Wait};
use crate::parse::dialect::{Dialect, Form};
use crate::parse::view::Screen;
use crate::reader::referee::{Referee, Ruling};
use crate::reader::talk::{Setup, Step, frame_lines, frame_of};
use crate::theory::game::{Bid, Family, Game, Player};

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

pub(super) struct Rerun {
    dialect: Arc<Dialect>,
    referee: Referee,
    /// `None` once the reader has ended the game, or has lost its way.
    step: Option<Step<Ruling>>,
    pub ruling: Option<Box<Ruling>>,
    screen: Screen,
    /// A grid has had output that `trace` does not show yet.
    is_frame_due: bool,
    pub trace: Vec<Trace>,
    pub replies: Vec<Reply>,
    /// Where in `trace` the opening and the output after each reply begin.
    turns: Vec<usize>,
    /// The line of the latest output.
    line: usize,
}

impl Rerun {
    /// What was typed comes from the recording, so the reader is asked only where a move or the end follows.
    pub fn of(cast: &Cast, dialect: Arc<Dialect>) -> Self {
        let (header, screen) = (&cast.header, if cast.has_grid { Screen::default } else { Screen::without_grid });
        let (answers, student) = Default::default();
        let setup = Setup { answers, student, has_all_answers: true, ..header.setup(Arc::clone(&dialect)) };
        let mut this = Self {
            referee: Referee::new(Arc::new(setup), Arc::new(header.profile(&dialect))).on(screen()),
            dialect,
            step: Some(Step::Listen),
            ruling: None,
            screen: screen(),
            is_frame_due: false,
            trace: Vec::new(),
            replies: Vec::new(),
            turns: vec![0],
            line: 1,
        };
        let step = if header.rules.has_two_players() { 1 } else { 2 };
        let mut ours = header.moves.iter().skip(usize::from(header.first == Some(Player::Computer))).step_by(step);
        for (index, (line, entry)) in cast.entries.iter().enumerate() {
            let event = match (entry, cast.entries.get(index + 1).map(|(_, next)| next)) {
                (Entry::Reply { typed, take }, _) => {
                    let meant = ours.next().map(|&chosen| Bid::from(chosen)).or(*take).or(header.offered);
                    let bid = take
                        .or_else(|| Form::amounts_in(typed, 0, 0).next().map(Bid::from).filter(|_| meant.is_none()));
                    Event::Move { bid: bid.or(meant).unwrap_or_default(), typed: typed.clone() }
                }
                (Entry::Event(Event::Waiting(_)), Some(Entry::Event(next)))
                    if next.reply().is_none() && *next != Event::Left =>
                {
                    continue;
                }
                (Entry::Event(Event::Waiting(_)), _) => Event::Waiting(Wait::Settled),
                (Entry::Event(event), _) => event.clone(),
            };
            this.feed(*line, &event);
        }
        this.show_unfinished_line();
        this
    }

    fn game(&self) -> Option<&Game> {
        self.ruling.as_ref().map_or(self.referee.talk.game(), |ruling| ruling.game.as_ref())
    }

    fn feed(&mut self, line: usize, event: &Event) {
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
            self.turns.push(self.trace.len());
            self.step.take_if(|step| *step != Step::Move);
        }
        let before = self.game().map(|game| game.moves().len());
        self.step = self.step.take().map(|_| self.referee.feed(event));
        let decision = match self.step.take_if(|step| matches!(step, Step::Done(_))) {
            Some(Step::Done(ruling)) => format!("the game ends as {}", self.ruling.insert(ruling).finding.verdict()),
            _ if self.step != Some(Step::Move) => return,
            _ if self.referee.talk.telling_moves().is_empty() => "it waits for a move".to_owned(),
            _ => "it waits for a move, and other readings are still open".to_owned(),
        };
        self.show_unfinished_line();
        let opening = self.game().filter(|_| before.is_none()).map(|game| {
            let lead = if game.opening().has_heaps() { "there are" } else { "the pile is" };
            format!("{lead} {}, and the {} starts", game.opening().describe(), game.first())
        });
        let has_moved = |game: &&Game| game.to_move() == Player::Human && game.moves().len() > before.unwrap_or(0);
        let its_move = self.game().filter(has_moved).and_then(|game| {
            let mover = if game.rules().has_two_players() { "the last player" } else { "the computer" };
            Some(format!("{mover} took {}, leaving {}", game.moves().last()?, game.position().describe()))
        });
        self.trace.extend([opening, its_move, Some(decision)].into_iter().flatten().map(Trace::Decided));
    }

    /// The line of the recording whose output is most like `text`, after so many of our replies.
    pub fn line_like(&self, turn: usize, text: &str) -> usize {
        let start = self.turns.get(turn).or(self.turns.last()).copied().unwrap_or(0);
        let items = &self.trace[start..self.turns.get(turn.saturating_add(1)).copied().unwrap_or(self.trace.len())];
        let shown = items
            .iter()
            .filter_map(|item| if let Trace::Shown(line, shown) = item { Some((*line, shown)) } else { None });
        let likeness = |shown: &str| strsim::sorensen_dice(shown.trim(), text);
        shown.rev().max_by(|a, b| likeness(a.1).total_cmp(&likeness(b.1))).map_or(self.line, |(line, _)| line)
    }

    fn show_unfinished_line(&mut self) {
        if let Some(grid) = self.screen.grid().filter(|_| self.is_frame_due) {
            let (lines, _) = frame_lines(&frame_of(grid, &self.dialect), &self.dialect);
            self.trace.extend(lines.into_iter().map(|line| Trace::Shown(self.line, line.text.clone())));
        }
        self.is_frame_due = false;
        let unfinished = Some(self.screen.unfinished()).filter(|text| !text.is_empty());
        self.trace.extend(unfinished.map(|text| Trace::Shown(self.line, text)));
        self.screen.clear_line();
    }
}
