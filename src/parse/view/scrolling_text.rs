//! Terminal text to plain lines: colours and titles go, and overwriting within a line is applied.
//!
//! Nothing is ever taken off: clearing or jumping to another row starts a new line, so
//! that nothing the program showed is lost.

use vte::{Params, Perform};

use super::ROWS;

/// Keeps a short escape code from padding a line without bound.
const WIDEST_JUMP: usize = 200;

#[derive(Default)]
pub(super) struct ScrollingText {
    finished: Vec<String>,
    line: Vec<char>,
    column: usize,
    cursor_up: CursorUp,
    is_addressed: bool,
    has_no_grid: bool,
}

/// Whether the cursor has gone up since our last reply.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum CursorUp {
    #[default]
    None,
    Arrived,
    Written,
}

impl ScrollingText {
    /// One that never asks for a grid.
    pub fn without_grid() -> Self {
        Self { has_no_grid: true, ..Self::default() }
    }

    /// Whether the program has begun to draw in a way that only a grid can follow.
    pub fn needs_grid(&self) -> bool {
        self.is_addressed && !self.has_no_grid
    }

    pub fn take_lines(&mut self) -> std::vec::Drain<'_, String> {
        self.finished.drain(..)
    }

    pub fn unfinished(&self) -> String {
        self.line.iter().collect()
    }

    pub fn clear_line(&mut self) {
        self.line.clear();
        self.column = 0;
    }

    pub fn replied(&mut self) {
        self.clear_line();
        self.cursor_up = CursorUp::None;
    }

    /// Going home is part of clearing the screen, and lines that are written again in full read well as scrolling text.
    fn watch_cursor(&mut self, action: char, first: usize) {
        match (action, first) {
            ('h', 47 | 1047 | 1049) => self.is_addressed = true,
            ('H' | 'f' | 'd', 2..) => self.is_addressed |= first <= ROWS.into(),
            ('A' | 'F', _) => self.cursor_up = CursorUp::Arrived,
            ('C', _) | ('G', 2..) => self.is_addressed |= self.cursor_up == CursorUp::Arrived,
            ('B' | 'E' | 'u', _) => self.is_addressed |= self.cursor_up == CursorUp::Written,
            _ => {}
        }
    }

    fn finish_line(&mut self) {
        self.finished.push(self.line.drain(..).collect());
        self.column = 0;
    }

    pub fn leave_row(&mut self) {
        if self.line.iter().any(|c| !c.is_whitespace()) {
            self.finish_line();
        }
        self.line.clear();
        self.column = 0;
    }

    fn jump_to(&mut self, column: usize) {
        self.column = column.min(self.line.len().max(WIDEST_JUMP));
    }
}

impl Perform for ScrollingText {
    fn print(&mut self, c: char) {
        if c.is_control() {
            return;
        }
        if self.column >= self.line.len() {
            self.line.resize(self.column + 1, ' ');
        }
        self.line[self.column] = c;
        self.column += 1;
        if self.cursor_up == CursorUp::Arrived {
            self.cursor_up = CursorUp::Written;
        }
    }

    fn terminated(&self) -> bool {
        self.needs_grid()
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' | 0x0b | 0x0c => self.finish_line(),
            b'\r' => self.column = 0,
            0x08 => self.column = self.column.saturating_sub(1),
            b'\t' => self.column = (self.column / 8 + 1) * 8,
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: char) {
        let first = params.iter().flatten().next().map_or(0, |&value| usize::from(value));
        self.watch_cursor(action, first);
        match (action, first) {
            ('C', _) => self.jump_to(self.column + first.max(1)),
            ('D', _) => self.column = self.column.saturating_sub(first.max(1)),
            ('G', _) => self.jump_to(first.saturating_sub(1)),
            ('J' | 'K', 0) => self.line.truncate(self.column),
            ('K', 2) => self.line.clear(),
            // Full-screen programs shorten a run of one character, such as a drawn pile, to "repeat".
            ('b', _) if self.column < WIDEST_JUMP => {
                if let Some(&c) = self.line.get(self.column.wrapping_sub(1)) {
                    (0..first.clamp(1, WIDEST_JUMP)).for_each(|_| self.print(c));
                }
            }
            ('A' | 'B' | 'E' | 'F' | 'H' | 'J' | 'd' | 'f', _) => self.leave_row(),
            _ => {}
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'M') => self.watch_cursor('A', 1),
            ([], b'8') => self.watch_cursor('u', 0),
            _ => {}
        }
        if intermediates.is_empty() && matches!(byte, b'c' | b'D' | b'E' | b'M') {
            self.leave_row();
        }
    }
}
