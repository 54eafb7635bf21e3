//! What a grid has come to show since our last reply, in the order in which it was drawn.

use super::ROWS;
use super::row::Piece;

/// Only the first and the last pieces of an animation are kept.
const FIRST_PIECES: usize = 200;
const LAST_PIECES: usize = 400;

#[derive(Clone, Default)]
pub(super) struct News {
    pub drawn: Vec<Piece>,
    /// The screen at our reply.
    pub old: Vec<Piece>,
    /// The last text in each place, even if it has been erased. To draw that again says nothing new.
    latest: Vec<Piece>,
    /// The row and column at which our reply would be echoed.
    echo_at: Option<(usize, usize)>,
}

impl News {
    pub fn since(screen: Vec<Piece>, echo_at: Option<(usize, usize)>) -> Self {
        Self { drawn: Vec::new(), latest: screen.clone(), old: screen, echo_at }
    }

    /// Rows have moved, so the positions noted so far no longer hold the same text.
    pub fn scrolled(&mut self) {
        self.latest.clear();
    }

    /// One pass over a row has turned `before` into `after`.
    pub fn note(&mut self, before: &[Piece], after: Vec<Piece>) {
        for piece in &after {
            let is_same = |other: &Piece| other.row == piece.row && other.text == piece.text;
            if before.iter().chain(&self.latest).any(is_same) {
                continue;
            }
            let replaced = before.iter().find(|old| old.overlaps(piece));
            if let Some(added) = self.added_at_prompt(piece, replaced) {
                self.echo_at = None;
                let is_echo = added.chars().count() == 1 || added.parse::<i64>().is_ok();
                self.drawn.extend((!is_echo).then(|| Piece { text: added.to_owned(), ..piece.clone() }));
            } else if !self.has_moved(piece, replaced.is_some()) {
                self.add(piece, replaced);
            }
        }
        self.latest.retain(|old| !after.iter().any(|new| new.overlaps(old)));
        self.latest.extend(after);
    }

    fn add(&mut self, piece: &Piece, replaced: Option<&Piece>) {
        // A caption whose value is filled in later was only half a line.
        let half = replaced.filter(|old| piece.text.starts_with(&old.text) && !old.text.ends_with(char::is_numeric));
        if let Some(at) = half.and_then(|half| self.drawn.iter().rposition(|old| old == half)) {
            self.drawn.remove(at);
        }
        if self.drawn.len() >= FIRST_PIECES + 2 * LAST_PIECES {
            self.drawn.drain(FIRST_PIECES..FIRST_PIECES + LAST_PIECES);
        }
        self.drawn.push(piece.clone());
    }

    /// What was written on from the place where we typed.
    fn added_at_prompt<'a>(&self, piece: &'a Piece, prompt: Option<&Piece>) -> Option<&'a str> {
        let (_, column) = self.echo_at.filter(|&(row, _)| row == piece.row)?;
        let Some(prompt) = prompt else { return (piece.columns.start == column).then_some(&piece.text) };
        let is_open =
            prompt.columns.end < column || (prompt.columns.end == column && !prompt.text.ends_with(char::is_numeric));
        let is_asking = is_open && prompt.words().next().is_some() || prompt.text == ">";
        piece.text.strip_prefix(&prompt.text).filter(|_| is_asking).map(str::trim)
    }

    /// A list of past moves is often scrolled by drawing each entry over its neighbour.
    /// Only a list that grows at its end puts a new entry on a blank row, below one that stays.
    fn has_moved(&self, piece: &Piece, replaces_text: bool) -> bool {
        let recent = || self.drawn.iter().rev().take(ROWS.into());
        let is_source = |old: &Piece| {
            let is_covered = || recent().any(|new| new.overlaps(old) && new.text != old.text);
            (old.row != piece.row && old.columns == piece.columns && old.text == piece.text)
                && (replaces_text || old.row > piece.row || is_covered())
        };
        piece.words().next().is_some() && self.old.iter().chain(recent()).any(is_source)
    }
}
