//! The numbers and drawings of a turn, gathered by slot.
//!
//! A *slot* is a place for a number, known by the words around it. It is the same from turn to turn
//! in any language, which is what lets arithmetic find out what it shows.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::parse::board::{Board, boards};
use crate::parse::dialect::{Line, Mention, Subject};
use crate::theory::game::{Opening, Player};

/// Where in a line a slot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Part {
    /// The line's numbers are counted from 0.
    Number(usize),
    /// How often the line draws this character.
    Row(char),
    /// The same, added up over the rows of one drawing.
    Drawing(char),
    /// In a game with heaps, a number that is no part of a board: an amount or a heap's label, but never the position.
    Aside(usize),
    /// In a game with heaps, the letter that is this word of the line, which may be a heap's label.
    Letter(usize),
    /// All the heaps, read in one way, and how much that looks like a board.
    Board(u64, u8),
}

/// What the position is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Pile,
    /// With their number, once that is known.
    Heaps(Option<usize>),
}

impl From<Opening> for Layout {
    fn from(opening: Opening) -> Self {
        if opening.has_heaps() { Self::Heaps(opening.fixed().map(|fixed| fixed.heaps().len())) } else { Self::Pile }
    }
}

/// A slot, by an example of it.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub line: Arc<Line>,
    pub part: Part,
}

impl Place {
    /// `None` for a drawing.
    pub fn mention(&self) -> Option<&Mention> {
        if let Part::Number(index) | Part::Aside(index) = self.part { self.line.mentions.get(index) } else { None }
    }

    pub fn slot(&self) -> u64 {
        match self.part {
            Part::Board(style, _) => style,
            Part::Number(_) | Part::Aside(_) => self.mention().map_or(0, |mention| mention.slot),
            Part::Letter(index) => {
                let before = words(&self.line).take(index).last().unwrap_or_default();
                before.bytes().fold(index as u64, |hash, byte| hash.rotate_left(8) ^ u64::from(byte))
            }
            // The length of a row of letters changes its words, so those rows all share a slot.
            Part::Row(glyph) if glyph.is_alphabetic() => glyph.into(),
            Part::Row(glyph) => self.line.shape.rotate_left(32) ^ u64::from(glyph),
            Part::Drawing(glyph) => !u64::from(glyph),
        }
    }
}

fn words(line: &Line) -> impl Iterator<Item = &str> {
    line.text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// One number or drawing.
pub(super) struct Sighting {
    pub place: Place,
    pub value: i64,
    pub line: usize,
    pub board: Option<Board>,
}

pub(super) fn sightings(lines: &[Arc<Line>], layout: Layout) -> Vec<Sighting> {
    match layout {
        Layout::Pile => of_pile(lines),
        Layout::Heaps(count) => of_heaps(lines, count),
    }
}

/// Each board stands where the pile would, so that the same arithmetic finds out which is the real one.
fn of_heaps(lines: &[Arc<Line>], count: Option<usize>) -> Vec<Sighting> {
    let boards = boards(&lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>(), count);
    let mut is_in_board = vec![false; lines.len()];
    for board in boards.iter().filter(|board| board.likeness > u8::from(board.lines.len() < 2)) {
        is_in_board.iter_mut().take(board.lines.end).skip(board.lines.start).for_each(|is| *is = true);
    }
    let at = |line: usize, part, value, board| {
        Some(Sighting { place: Place { line: Arc::clone(lines.get(line)?), part }, value, line, board })
    };
    // Two moves in a row look like two labelled heaps.
    let tells_move = |line: &Line| line.mentions.iter().any(|one| one.mover == Some(Subject::Seat(Player::Computer)));
    let others = lines.iter().enumerate().filter(|&(index, line)| !is_in_board[index] || tells_move(line));
    let numbers = others.flat_map(|(index, line)| {
        line.mentions
            .iter()
            .enumerate()
            .filter_map(move |(nth, mention)| at(index, Part::Aside(nth), mention.value, None))
    });
    let mut all: Vec<_> = numbers.collect();
    for (index, line) in
        lines.iter().enumerate().filter(|&(index, line)| !is_in_board[index] && !line.mentions.is_empty())
    {
        for (nth, word) in words(line).enumerate().skip(1) {
            if let &[letter @ b'A'..=b'P'] = word.as_bytes() {
                all.extend(at(index, Part::Letter(nth), (letter - b'A').into(), None));
            }
        }
    }
    all.extend(boards.into_iter().filter_map(|board| {
        let sum = board.heaps.iter().copied().map(i64::from).sum();
        at(board.lines.start, Part::Board(board.style, board.likeness), sum, Some(board))
    }));
    all.sort_by_key(|sighting| sighting.line);
    all
}

fn of_pile(lines: &[Arc<Line>]) -> Vec<Sighting> {
    let mut all = Vec::new();
    let mut drawing: Vec<(char, i64)> = Vec::new();
    let is_row = |line: &Line| !line.glyphs.is_empty() && line.mentions.is_empty();
    for (index, line) in lines.iter().enumerate() {
        let at =
            |part, value| Sighting { place: Place { line: Arc::clone(line), part }, value, line: index, board: None };
        all.extend(line.mentions.iter().enumerate().map(|(nth, mention)| at(Part::Number(nth), mention.value)));
        for &(glyph, count) in &line.glyphs {
            all.push(at(Part::Row(glyph), count));
            match drawing.iter_mut().find(|(known, _)| *known == glyph) {
                Some((_, sum)) => *sum += count,
                None => drawing.push((glyph, count)),
            }
        }
        if !(is_row(line) && lines.get(index + 1).is_some_and(|next| is_row(next))) {
            all.extend(drawing.drain(..).map(|(glyph, sum)| at(Part::Drawing(glyph), sum)));
        }
    }
    all
}
