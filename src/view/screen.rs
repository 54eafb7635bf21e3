//! A program's terminal: paper while it scrolls, and a grid once it addresses the cursor.

use vte::Parser;

use super::grid::Grid;
use super::paper::Paper;

/// More than a screenful of colourful text.
const BACKLOG_BYTES: usize = 16 << 10;

/// Marks a reply in the backlog. It is not a character, so no text holds it.
const REPLY: char = '\u{ffff}';

#[derive(Default)]
pub(crate) struct Screen {
    parser: Parser,
    paper: Paper,
    /// The latest output on paper, from which a grid learns what is on the screen.
    backlog: String,
    /// Echo is off, but a program that reads lines counts on the newline that Enter would have shown.
    /// So there is a grid with that newline and one without, until a turn tells which the program draws for.
    grids: Vec<Grid>,
}

impl Screen {
    /// One that stays on paper whatever it is sent, as releases before the grid did.
    pub fn teleprinter() -> Self {
        Self { paper: Paper::endless(), ..Self::default() }
    }

    pub fn push(&mut self, mut text: &str) {
        if self.grids.is_empty() {
            let read = self.parser.advance_until_terminated(&mut self.paper, text.as_bytes());
            let (on_paper, rest) = text.split_at_checked(read).unwrap_or((text, ""));
            if self.backlog.len() > 2 * BACKLOG_BYTES {
                self.backlog = tail(&self.backlog).to_owned();
            }
            self.backlog.push_str(on_paper);
            if !self.paper.is_outgrown() {
                return;
            }
            self.paper.leave_row();
            self.grids = [true, false].map(|echoes| Grid::showing(tail(&self.backlog).split(REPLY), echoes)).into();
            self.drop_rival_on_alternate();
            text = rest;
        }
        self.grids.iter_mut().for_each(|grid| grid.push(text));
    }

    /// The grid, if the program has addressed the cursor. No more lines come on paper then.
    pub fn grid(&self) -> Option<&Grid> {
        self.grids.iter().find(|grid| grid.is_back_at_prompt()).or(self.grids.first())
    }

    /// The lines finished on paper since the last call.
    pub fn take_lines(&mut self) -> std::vec::Drain<'_, String> {
        self.paper.take_lines()
    }

    /// The line of paper that the cursor is on.
    pub fn unfinished(&self) -> String {
        self.paper.unfinished()
    }

    /// Forgets the line of paper that the cursor is on.
    pub fn clear_line(&mut self) {
        self.paper.clear_line();
    }

    /// We typed something. That ends the cursor's line, and all that a grid shows is no longer news.
    pub fn replied(&mut self) {
        if self.grids.is_empty() {
            self.paper.replied();
            self.backlog.push(REPLY);
        } else if self.grids.iter().any(Grid::is_back_at_prompt) {
            self.grids.retain(Grid::is_back_at_prompt);
        }
        self.drop_rival_on_alternate();
        self.grids.iter_mut().for_each(Grid::replied);
    }

    /// No program counts on an echo on the alternate screen.
    fn drop_rival_on_alternate(&mut self) {
        if self.grids.iter().all(Grid::is_alternate) {
            self.grids.truncate(1);
        }
    }
}

fn tail(text: &str) -> &str {
    (text.len().saturating_sub(BACKLOG_BYTES)..text.len()).find_map(|start| text.get(start..)).unwrap_or("")
}
