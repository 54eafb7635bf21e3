//! One row of a grid, as the separate things that a person reads on it.

use std::collections::BTreeSet;
use std::ops::Range;

use avt::{Cell, Color, Row, Screen};

/// Stands for a blank that is seen by its colour.
const BLOCK: char = '█';

/// This many blanks separate two fields of a status line.
const GAP: usize = 3;

/// The text of one pane or field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub row: usize,
    pub columns: Range<usize>,
    pub text: String,
}

impl Piece {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.row == other.row && self.columns.start < other.columns.end && other.columns.start < self.columns.end
    }

    /// Its words. Labels and drawings are left out, as they have only one letter.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().any(|c| !word.starts_with(c)))
    }

    /// Whether the two differ only in numbers, labels and the length of a drawing.
    pub fn is_like(&self, other: &Self) -> bool {
        let marks = |text: &str| text.chars().filter(|c| !c.is_alphanumeric() && *c != ' ').collect::<BTreeSet<_>>();
        self.words().eq(other.words()) && (self.words().next().is_some() || marks(&self.text) == marks(&other.text))
    }
}

/// What each column shows; nothing for the second half of a wide character.
pub(super) fn glyphs(screen: Screen<'_>, row: usize) -> Vec<Option<char>> {
    let cells = screen.row(row).map_or(&[][..], Row::cells);
    // A colour that lies behind text, or reaches the margin, is a window's.
    let mut backgrounds = vec![(false, None), (false, Some(Color::Indexed(0)))];
    for paint in cells.iter().filter(|cell| cell.char() != ' ').chain(cells.last()).map(paint) {
        if !backgrounds.contains(&paint) {
            backgrounds.push(paint);
        }
    }
    let mut glyphs = Vec::with_capacity(cells.len());
    for run in cells.chunk_by(|a, b| paint(a) == paint(b)) {
        let is_object = run.first().is_some_and(|cell| !backgrounds.contains(&paint(cell)));
        let shown = |c: char| if c.is_control() { ' ' } else { c };
        glyphs.extend(
            run.iter().map(|cell| (cell.width() > 0).then(|| if is_object { BLOCK } else { shown(cell.char()) })),
        );
    }
    glyphs
}

/// The colour that a blank has in this cell.
fn paint(cell: &Cell) -> (bool, Option<Color>) {
    let pen = cell.pen();
    if pen.is_inverse() { (true, pen.foreground()) } else { (false, pen.background()) }
}

/// The row without its boxes, cut at their sides and between fields.
pub(super) fn pieces(screen: Screen<'_>, row: usize) -> Vec<Piece> {
    let glyphs = glyphs(screen, row);
    let is_edge = glyphs.iter().flatten().any(|&c| is_joint(c));
    let (mut pieces, mut is_open, mut blanks) = (Vec::<Piece>::new(), false, 0);
    for (column, glyph) in glyphs.into_iter().enumerate() {
        let Some(c) = glyph else { continue };
        if c == ' ' {
            blanks += 1;
        } else if is_joint(c) || (is_edge && is_level(c)) || (is_upright(c) && hangs_from_joint(screen, row, column)) {
            is_open = false;
        } else {
            let begins_field = |last: &Piece| blanks >= GAP && c.is_alphabetic() && is_whole_field(&last.text);
            match pieces.last_mut().filter(|last| is_open && !begins_field(last)) {
                Some(last) => {
                    last.text.extend(std::iter::repeat_n(' ', blanks).chain([c]));
                    last.columns.end = column + 1;
                }
                None => pieces.push(Piece { row, columns: column..column + 1, text: c.into() }),
            }
            (is_open, blanks) = (true, 0);
        }
    }
    pieces
}

/// A caption with its number, or a sentence.
fn is_whole_field(text: &str) -> bool {
    text.contains(char::is_alphabetic)
        && !text.ends_with([':', '='])
        && (text.contains(char::is_numeric) || text.ends_with(['.', '!']))
}

fn is_upright(c: char) -> bool {
    matches!(c, '|' | '│' | '┃' | '║')
}

fn is_level(c: char) -> bool {
    matches!(c, '─' | '━' | '═')
}

fn is_joint(c: char) -> bool {
    matches!(c, '┌'..='╋' | '╒'..='╰')
}

/// Sticks are drawn with the same character as the side of a box, but have no corner above them.
fn hangs_from_joint(screen: Screen<'_>, row: usize, column: usize) -> bool {
    let at = |row, column: usize| screen.row(row).and_then(|row| row.cells().get(column)).map_or(' ', Cell::char);
    (0..row).rfind(|&above| !is_upright(at(above, column))).is_some_and(|top| {
        let beside = [at(top, column.wrapping_sub(1)), at(top, column + 1)];
        is_joint(at(top, column)) || (at(top, column) == '+' && beside.contains(&'-'))
    })
}
