//! Whether a full-screen program acts on keys, or edits a line and waits for Enter.

use super::Screen;

/// Output is only stored until a reply is typed in raw mode, or until there is this much.
const MOST_UNSEEN_BYTES: usize = 64 << 10;

#[derive(Default)]
pub(crate) struct Keys {
    unseen: String,
    screen: Option<Box<Screen>>,
    typing: Option<Typing>,
}

/// A reply, and the grid as it was before.
struct Typing {
    text: String,
    cursor: (usize, usize),
    glyphs: Vec<Vec<Option<char>>>,
}

impl Keys {
    pub fn push(&mut self, output: &str) {
        self.unseen.push_str(output);
        if self.unseen.len() > MOST_UNSEEN_BYTES {
            self.catch_up();
        }
    }

    /// Notes that `text` is typed without Enter, if the program is on a grid. Tells whether it is.
    pub fn type_on_grid(&mut self, text: &str) -> bool {
        self.catch_up();
        let grid = self.screen.as_ref().and_then(|screen| screen.grid()).filter(|_| !text.is_empty());
        self.typing = grid.map(|grid| Typing { text: text.to_owned(), cursor: grid.cursor(), glyphs: grid.glyphs() });
        self.typing.is_some()
    }

    /// Whether the program, which waits again, has taken what was typed on the grid into a field.
    pub fn want_enter(&mut self) -> bool {
        let Some(Typing { text, cursor: (row, column), glyphs: before }) = self.typing.take() else { return false };
        self.catch_up();
        let Some(grid) = self.screen.as_ref().and_then(|screen| screen.grid()) else { return false };
        let (after, cursor) = (grid.glyphs(), grid.cursor());
        // A field may be too short for the reply, or take only digits.
        let is_typed = |c: &char| text.contains(*c);
        let passed = after.get(row).and_then(|glyphs| glyphs.get(column..cursor.1)).unwrap_or_default();
        if cursor.0 == row && !passed.is_empty() && passed.iter().flatten().all(is_typed) {
            return true;
        }
        // With a cursor of the program's own, the sign is that the reply has filled blanks and nothing else changed.
        let is_blank = |c: &char| matches!(c, ' ' | '_' | '.' | '█');
        let changes: Vec<_> = before.iter().flatten().zip(after.iter().flatten()).filter(|(a, b)| a != b).collect();
        let only_fills =
            changes.iter().all(|(old, new)| old.iter().all(is_blank) && new.iter().all(|c| is_typed(c) || is_blank(c)));
        let shows_reply = changes.iter().any(|(_, new)| new.iter().any(is_typed));
        only_fills && (shows_reply || text.chars().count() > 1)
    }

    fn catch_up(&mut self) {
        if self.screen.is_some() || self.unseen.contains('\x1b') {
            let screen = self.screen.get_or_insert_default();
            screen.push(&self.unseen);
            screen.take_lines();
        }
        self.unseen.clear();
    }
}
