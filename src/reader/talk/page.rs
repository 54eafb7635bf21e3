//! The output of one turn, as lines.

use std::sync::Arc;

use super::frame::{frame_lines, frame_of, standing_rows};
use crate::parse::dialect::{Dialect, Key, Line};
use crate::parse::question::{GivenFlags, Question};
use crate::parse::view::{Frame, Screen};
use crate::reader::fit::Prompt;
use crate::text::quote;

/// The most that a program may write in one turn.
pub(crate) const FLOOD_BYTES: usize = 1 << 20;
/// The most before its first question, where some log the training of their player.
const OPENING_BYTES: usize = 32 << 20;

/// Of a very long turn only so many lines are read: the first few, and the last.
const FIRST_LINES: usize = 200;
const LAST_LINES: usize = 800;

#[derive(Default)]
pub(crate) struct Page {
    screen: Screen,
    lines: Vec<String>,
    /// How many of `lines` came before our last input.
    answered: usize,
    bytes: usize,
    after_return: bool,
    has_asked: bool,
}

impl Page {
    pub fn on(screen: Screen) -> Self {
        Self { screen, ..Self::default() }
    }

    /// Takes output up to the flood limit, and tells whether all of it fitted.
    pub fn push(&mut self, text: &str) -> bool {
        let limit = if self.has_asked { FLOOD_BYTES } else { OPENING_BYTES };
        let fitting = text.char_indices().find_map(|(at, c)| {
            // The terminal, not the program, put the CR before each LF.
            self.bytes += if c == '\n' && self.after_return { 0 } else { c.len_utf8() };
            self.after_return = c == '\r';
            (self.bytes > limit).then_some(at)
        });
        self.screen.push(&text[..fitting.unwrap_or(text.len())]);
        for line in self.screen.take_lines() {
            self.lines.push(line);
            if self.lines.len() >= FIRST_LINES + 2 * LAST_LINES {
                self.lines.drain(FIRST_LINES..FIRST_LINES + LAST_LINES);
                self.answered = self.answered.min(FIRST_LINES);
            }
        }
        fitting.is_none()
    }

    /// We typed something that leaves the turn open, such as Enter at a pause. Gives the lines so far.
    pub fn answered(&mut self) -> usize {
        match self.screen.grid().map(|grid| grid.frame(|_| true)) {
            Some(frame) => self.lines.extend(frame.news),
            None => self.lines.push(self.screen.unfinished()),
        }
        self.screen.replied();
        (self.answered, self.bytes, self.has_asked) = (self.lines.len(), 0, true);
        self.answered
    }

    /// We moved, so a new turn begins.
    pub fn turn_over(&mut self) {
        self.lines.clear();
        self.screen.replied();
        (self.answered, self.bytes, self.has_asked) = (0, 0, true);
    }

    pub fn text(&self, dialect: &Dialect) -> Text {
        if let Some(grid) = self.screen.grid() {
            return self.with_frame(&frame_of(grid, dialect), dialect);
        }
        let unfinished = self.screen.unfinished();
        let open_line = !unfinished.trim().is_empty();
        let lines = self.lines.iter().chain(open_line.then_some(&unfinished)).map(|line| dialect.read(line)).collect();
        Text { lines, answered: self.answered, open_line }
    }

    /// The text of a program that no longer waits. A prompt that a grid still shows is left over from the last turn.
    pub fn last_text(&self, dialect: &Dialect) -> Text {
        let Some(grid) = self.screen.grid() else { return self.text(dialect) };
        self.with_frame(&Frame { shown: Vec::new(), at_cursor: None, ..frame_of(grid, dialect) }, dialect)
    }

    /// The text, with the rows of a grid that have not changed. `None` if there are none to read.
    pub fn text_with_repeats(&self, dialect: &Dialect) -> Option<Text> {
        let mut frame = frame_of(self.screen.grid()?, dialect);
        let standing = Some(standing_rows(&frame, dialect)).filter(|standing| !standing.is_empty())?;
        frame.news.extend(standing);
        Some(self.with_frame(&frame, dialect))
    }

    fn with_frame(&self, frame: &Frame, dialect: &Dialect) -> Text {
        let (latest, open_line) = frame_lines(frame, dialect);
        let lines = self.lines.iter().map(|line| dialect.read(line)).chain(latest).collect();
        Text { lines, answered: self.answered, open_line }
    }
}

/// A turn's lines so far, as the dialect reads them.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub lines: Vec<Arc<Line>>,
    answered: usize,
    /// The last line has no newline yet.
    open_line: bool,
}

impl Text {
    /// The lines since our last input that are not blank, last first.
    pub fn latest(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().skip(self.answered).rev().map(Arc::as_ref).filter(|line| !line.is_blank())
    }

    /// The last line with words in it: a question may be followed by a bare "> ".
    pub fn question(&self) -> Option<&Line> {
        self.latest().take(2).find(|line| line.has_words())
    }

    /// Whether our last input in this turn answered a question.
    pub fn was_asked(&self) -> bool {
        self.lines.iter().take(self.answered).rfind(|line| !line.is_blank()).is_some_and(|line| line.text.contains('?'))
    }

    pub fn question_matches(&self, dialect: &Dialect, key: Key) -> bool {
        self.question().is_some_and(|line| dialect.matches(key, line))
    }

    /// The lines since our last input.
    pub fn plain_lines(&self) -> Vec<&str> {
        self.lines.iter().skip(self.answered).map(|line| line.text.as_str()).collect()
    }

    /// Whether typing `answer` here looks harmless.
    pub fn is_harmless(&self, answer: &str) -> bool {
        Question::read(&self.plain_lines(), &GivenFlags::default()).is_safe(answer)
    }

    /// Whether it wants Enter and nothing else.
    pub fn is_pause(&self, dialect: &Dialect) -> bool {
        self.question().is_some_and(|line| dialect.is_pause(line))
    }

    pub fn prompt(&self) -> Option<Prompt> {
        let last = self.lines.iter().skip(self.answered).rfind(|line| !line.is_blank())?;
        Some(Prompt { line: Arc::clone(last), is_open: self.open_line })
    }

    /// The lines that may say whom the program asks: the prompt, and the words above one that has none.
    pub fn addresses(&self) -> impl Iterator<Item = Prompt> {
        let latest = self.lines.iter().skip(self.answered).rev().filter(|line| !line.is_blank());
        let above = latest.take(2).find(|line| line.has_words());
        self.prompt().into_iter().chain(above.map(|line| Prompt { line: Arc::clone(line), is_open: self.open_line }))
    }

    /// The same for all output since our last input that differs only in its numbers.
    pub fn screen_key(&self) -> u64 {
        self.latest().fold(0, |key, line| key.rotate_left(7) ^ line.shape)
    }

    /// Whether the output ends the way a request for input does.
    pub fn ends_in_request(&self, dialect: &Dialect) -> bool {
        self.latest().next().is_some_and(|last| {
            let trails_off = last.text.trim_end().ends_with(['.', '…']);
            (self.open_line && !trails_off)
                || [Key::Request, Key::Prompt, Key::Pause, Key::AnotherGame]
                    .iter()
                    .any(|&key| dialect.matches(key, last))
        })
    }

    pub fn quote_line(&self, index: usize) -> String {
        quote(self.lines.get(index).map_or("", |line| &line.text))
    }

    /// The last few lines, as evidence; "nothing" if there are none.
    pub fn quote_end(&self) -> String {
        let mut last: Vec<_> =
            self.lines.iter().rev().filter(|line| !line.is_blank()).take(3).map(|line| line.text.trim()).collect();
        last.reverse();
        if last.is_empty() { "nothing".to_owned() } else { quote(&last.join(" / ")) }
    }
}
