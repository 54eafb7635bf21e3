//! A program's terminal: scrolling text at first, and a grid once it addresses the cursor.

use vte::Parser;

use super::grid::Grid;
use super::scrolling_text::ScrollingText;

/// More than a screenful of colourful text.
const BACKLOG_BYTES: usize = 16 << 10;

/// Marks a reply in the backlog. It is not a character, so no text holds it.
const REPLY: char = '\u{ffff}';

#[derive(Default)]
pub(crate) struct Screen {
    parser: Parser,
    scrolling: ScrollingText,
    /// The latest scrolling output, from which a grid learns what is on the screen.
    backlog: String,
    /// Echo is off, but a program that reads lines counts on the newline that Enter would have shown.
    /// So there is a grid with that newline and one without, until a turn tells which the program draws for.
    grids: Vec<Grid>,
}

impl Screen {
    /// One that treats all output as scrolling text, as releases before the grid did.
    pub fn without_grid() -> Self {
        Self { scrolling: ScrollingText::without_grid(), ..Self::default() }
    }

    pub fn push(&mut self, mut text: &str) {
        if self.grids.is_empty() {
            let read = self.parser.advance_until_terminated(&mut self.scrolling, text.as_bytes());
            let (scrolled, rest) = text.split_at_checked(read).unwrap_or((text, ""));
            if self.backlog.len() > 2 * BACKLOG_BYTES {
                self.backlog = tail(&self.backlog).to_owned();
            }
            self.backlog.push_str(scrolled);
            if !self.scrolling.needs_grid() {
                return;
            }
            self.scrolling.leave_row();
            self.grids = [true, false].map(|echoes| Grid::showing(tail(&self.backlog).split(REPLY), echoes)).into();
            self.keep_one_grid_on_alternate();
            text = rest;
        }
        self.grids.iter_mut().for_each(|grid| grid.push(text));
    }

    /// The grid, if the program has addressed the cursor. No more scrolling lines come then.
    pub fn grid(&self) -> Option<&Grid> {
        self.grids.iter().find(|grid| grid.is_back_at_prompt()).or(self.grids.first())
    }

    /// The scrolling lines finished since the last call.
    pub fn take_lines(&mut self) -> std::vec::Drain<'_, String> {
        self.scrolling.take_lines()
    }

    /// The scrolling line that the cursor is on.
    pub fn unfinished(&self) -> String {
        self.scrolling.unfinished()
    }

    /// Forgets the scrolling line that the cursor is on.
    pub fn clear_line(&mut self) {
        self.scrolling.clear_line();
    }

    /// We typed something. That ends the cursor's line, and all that a grid shows is no longer news.
    pub fn replied(&mut self) {
        if self.grids.is_empty() {
            self.scrolling.replied();
            self.backlog.push(REPLY);
        } else if self.grids.iter().any(Grid::is_back_at_prompt) {
            self.grids.retain(Grid::is_back_at_prompt);
        }
        self.keep_one_grid_on_alternate();
        self.grids.iter_mut().for_each(Grid::replied);
    }

    /// No program counts on an echo on the alternate screen, so only one grid is needed there.
    fn keep_one_grid_on_alternate(&mut self) {
        if self.grids.iter().all(Grid::is_alternate) {
            self.grids.truncate(1);
        }
    }
}

fn tail(text: &str) -> &str {
    (text.len().saturating_sub(BACKLOG_BYTES)..text.len()).find_map(|start| text.get(start..)).unwrap_or("")
}
