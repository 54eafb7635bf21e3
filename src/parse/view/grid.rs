//! The screen of a program that addresses the cursor, and what each turn changes on it.

use avt::ansi::{DecMode, EdScope, Function};
use avt::{Parser, ScreenKind, Terminal};

use super::news::News;
use super::row::{self, Piece};
use super::{COLUMNS, ROWS};

pub(crate) struct Grid {
    parser: Parser,
    terminal: Terminal,
    /// Off the alternate screen, a reply takes the cursor to the next row.
    echoes: bool,
    stroke: Option<Stroke>,
    news: News,
    /// The cursor's row at our last reply.
    prompt_row: Option<usize>,
    /// Whether the first thing that the turn did to the cursor was to put it in a fixed place.
    began_by_addressing: Option<bool>,
    /// The alternate screen as the program left it, if it had drawn there since our last reply.
    parting: Vec<String>,
}

/// One pass over a row, from left to right. Until it ends, the row may be half old and half new.
struct Stroke {
    row: usize,
    column: usize,
    before: Vec<Piece>,
}

/// A grid's text, without boxes, as a turn has left it.
pub(crate) struct Frame {
    /// What was drawn since our last reply, even if it is gone again, and the rest of any board that changed.
    pub news: Vec<String>,
    /// What is on the screen, from the top.
    pub shown: Vec<String>,
    /// The text that the cursor is in or after.
    pub at_cursor: Option<String>,
    pub shows_cursor: bool,
}

impl Grid {
    /// A grid that has been sent `turns`, with a reply between each two. None of that is news.
    pub(super) fn showing<'a>(turns: impl Iterator<Item = &'a str>, echoes: bool) -> Self {
        let terminal = Terminal::new(COLUMNS.into(), ROWS.into()).expect("the size is not zero");
        let (parser, news, parting) = (Parser::new(), News::default(), Vec::new());
        let mut grid =
            Self { parser, terminal, echoes, stroke: None, news, prompt_row: None, began_by_addressing: None, parting };
        for (index, turn) in turns.enumerate() {
            if index > 0 {
                grid.replied();
            }
            grid.push(turn);
        }
        grid.end_stroke();
        grid.news.drawn.clear();
        grid
    }

    pub(super) fn push(&mut self, text: &str) {
        let mut parser = std::mem::replace(&mut self.parser, Parser::new());
        for function in parser.feed(text) {
            match function {
                // One at a time, so that no wrap is missed.
                Function::Print(text) if self.cursor().1 + text.len() > COLUMNS.into() => {
                    text.chars().for_each(|c| self.apply(Function::Print(c.to_string().into())));
                }
                // Keeps a short escape code from costing without bound.
                Function::Rep(count) => self.apply(Function::Rep(count.min(COLUMNS))),
                function => self.apply(function),
            }
        }
        self.parser = parser;
    }

    fn apply(&mut self, function: Function<'_>) {
        use Function::{
            Cpl, Cup, Cuu, Dch, Decrst, Decset, Dl, Ech, Ed, El, Ich, Il, Lf, Nel, Print, Rep, Ri, Ris, Sd, Su,
        };

        let (row, column) = self.cursor();
        if matches!(function, Cup(..) | Cuu(_) | Cpl(_) | Print(_) | Lf) {
            self.began_by_addressing.get_or_insert(matches!(function, Cup(..)));
        }
        let switches = |mode: &DecMode| matches!(mode, DecMode::AltScreenBuffer | DecMode::SaveCursorAltScreenBuffer);
        match &function {
            Print(_) | Rep(_) if column >= COLUMNS.into() => {
                self.end_stroke();
                self.terminal.execute(function);
                self.stroke = Some(Stroke { row: self.cursor().0, column: 0, before: Vec::new() });
            }
            Print(_) | Rep(_) | El(_) | Ech(_) | Dch(_) | Ich(_) | Ed(EdScope::Below) => {
                if self.stroke.as_ref().is_none_or(|stroke| stroke.row != row || column < stroke.column) {
                    self.end_stroke();
                    self.stroke = Some(Stroke { row, column, before: self.pieces(row) });
                }
                // Erasing may take away what this very stroke has written.
                let wipes = matches!(function, El(avt::ansi::ElScope::All));
                if wipes {
                    self.end_stroke();
                }
                self.terminal.execute(function);
                let column = self.cursor().1;
                self.stroke.iter_mut().for_each(|stroke| stroke.column = column);
            }
            Decset(modes) | Decrst(modes) if modes.as_slice().iter().any(switches) => {
                self.end_stroke();
                if self.is_alternate() && !self.news.drawn.is_empty() {
                    self.parting = self.picture();
                }
                self.news.scrolled();
                self.terminal.execute(function);
            }
            Lf | Nel | Ri | Il(_) | Dl(_) | Su(_) | Sd(_) | Ed(_) | Ris => {
                self.end_stroke();
                let (feeds, erases) = (matches!(function, Lf | Nel | Ri), matches!(function, Ed(_) | Ris));
                self.terminal.execute(function);
                if !erases && (!feeds || self.cursor().0 == row) {
                    self.news.scrolled();
                }
            }
            _ => self.terminal.execute(function),
        }
    }

    fn end_stroke(&mut self) {
        if let Some(stroke) = self.stroke.take() {
            let after = self.pieces(stroke.row);
            self.news.note(&stroke.before, after);
        }
    }

    pub(super) fn replied(&mut self) {
        let cursor = self.cursor();
        if self.expects_echo() {
            self.terminal.execute([Function::Cr, Function::Lf]);
        }
        self.news = News::since(self.all_pieces(), Some(cursor));
        self.began_by_addressing = None;
        (self.stroke, self.prompt_row, self.parting) = (None, Some(cursor.0), Vec::new());
    }

    /// Whether the turn went on from where our Enter would have left the cursor.
    pub fn needed_echo(&self) -> bool {
        self.expects_echo() && self.began_by_addressing != Some(true)
    }

    fn expects_echo(&self) -> bool {
        self.echoes && !self.is_alternate() && self.terminal.cursor().visible
    }

    pub fn is_alternate(&self) -> bool {
        self.terminal.active_screen_kind() == ScreenKind::Alternate
    }

    pub(super) fn is_back_at_prompt(&self) -> bool {
        self.prompt_row == Some(self.cursor().0)
    }

    /// The row and the column.
    pub(super) fn cursor(&self) -> (usize, usize) {
        let cursor = self.terminal.cursor();
        (cursor.row, cursor.col)
    }

    pub(super) fn glyphs(&self) -> Vec<Vec<Option<char>>> {
        (0..ROWS.into()).map(|row| row::glyphs(self.terminal.screen(), row)).collect()
    }

    fn pieces(&self, row: usize) -> Vec<Piece> {
        row::pieces(self.terminal.screen(), row)
    }

    fn all_pieces(&self) -> Vec<Piece> {
        (0..ROWS.into()).flat_map(|row| self.pieces(row)).collect()
    }

    /// The news, with that of the stroke under way.
    fn news(&self) -> News {
        let mut news = self.news.clone();
        self.stroke.iter().for_each(|stroke| news.note(&stroke.before, self.pieces(stroke.row)));
        news
    }

    /// Rows that `tell_of_move` are never taken for a board.
    pub fn frame(&self, tell_of_move: impl Fn(&str) -> bool) -> Frame {
        let (News { mut drawn, old, .. }, shown, (row, column)) = (self.news(), self.all_pieces(), self.cursor());
        complete_boards(&mut drawn, &old, &shown, tell_of_move);
        let at_cursor = shown.iter().rfind(|piece| piece.row == row && piece.columns.start <= column);
        let texts = |pieces: Vec<Piece>| pieces.into_iter().map(|piece| piece.text).collect();
        Frame {
            at_cursor: at_cursor.map(|piece| piece.text.clone()),
            news: texts(drawn),
            shown: texts(shown),
            shows_cursor: self.terminal.cursor().visible,
        }
    }

    /// The rows as they look, with no more than one blank row at a time.
    fn picture(&self) -> Vec<String> {
        let text = |row: Vec<Option<char>>| row.into_iter().flatten().collect::<String>().trim_end().to_owned();
        let mut rows: Vec<_> = self.glyphs().into_iter().map(text).skip_while(String::is_empty).collect();
        rows.dedup_by(|a, b| a.is_empty() && b.is_empty());
        rows.pop_if(|last| last.is_empty());
        rows
    }

    /// The turn for a transcript: what came and went, and then the screen. `None` if nothing new was drawn.
    pub fn story(&self) -> Option<Vec<String>> {
        let drawn = Some(self.news().drawn).filter(|drawn| !drawn.is_empty())?;
        let mut picture = self.parting.clone();
        picture.extend(self.picture());
        let is_gone = |text: &String| !picture.iter().any(|row| row.contains(text));
        let mut story: Vec<_> = drawn.into_iter().map(|piece| piece.text).filter(is_gone).collect();
        story.extend((!story.is_empty() && !picture.is_empty()).then(String::new));
        story.extend(picture);
        Some(story)
    }
}

/// Rows that follow each other in the same words are one board: heaps, or a drawing. If one changes, all are read.
fn complete_boards(drawn: &mut Vec<Piece>, old: &[Piece], shown: &[Piece], tell_of_move: impl Fn(&str) -> bool) {
    let is_alike =
        |a: &Piece, b: &Piece| a.row < b.row && a.is_like(b) && !tell_of_move(&a.text) && !tell_of_move(&b.text);
    for board in old.chunk_by(is_alike).filter(|board| board.len() > 1) {
        let is_in_board = |piece: &Piece| board.iter().any(|row| row.overlaps(piece) && row.is_like(piece));
        let now: Vec<_> = shown.iter().filter(|piece| is_in_board(piece)).cloned().collect();
        // A list of moves in the same words grows or scrolls, and so its first row stays or takes the second's text.
        let is_list = board[0].words().next().is_some()
            && now.first().is_some_and(|first| board[1..].iter().any(|row| row.text == first.text));
        if now != board && !is_list {
            let at = drawn.iter().rposition(is_in_board).map_or(drawn.len(), |last| last + 1);
            let later = drawn.split_off(at);
            drawn.retain(|piece| !is_in_board(piece));
            drawn.extend(now.into_iter().chain(later));
        }
    }
}
