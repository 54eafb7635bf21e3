//! Every way in which a turn's lines could show several heaps. This only proposes: arithmetic over
//! the turns of a game tells which style is the board.

mod columns;
mod labelled;
mod line;
mod lists;
mod rows;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::parse::drawing::{BLOCK, Tiles};
use line::SplitLine;

/// The most heaps that a dealt game is taken to have.
const MOST_DEALT: usize = 16;

/// One reading of some lines as heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    /// The same for the same way of reading the same kind of board, in every turn, whatever the
    /// sizes, and when heaps are empty or gone. FNV-1a of a description, so it can be stored in files.
    pub style: u64,
    /// In the order shown (by label, where labels show that one has vanished), 0 for an empty one.
    pub heaps: Vec<u32>,
    /// Empty heaps left no trace, so `heaps` holds only the others, in order (fewer than `count`).
    pub is_compact: bool,
    pub lines: Range<usize>,
    /// The label of the first heap, if labels are shown: '0', '1', 'A' or 'a'.
    pub first_label: Option<char>,
    /// How much it looks like a board and not like a menu, banner, ruler, frame, score or sentence:
    /// 0 unlikely, 1 plausible, 2 surely.
    pub likeness: u8,
}

impl Board {
    /// Whether it has no labels, and shows the heaps in order of size.
    pub fn is_sorted(&self) -> bool {
        self.first_label.is_none()
            && self.heaps.len() > 2
            && (self.heaps.is_sorted() || self.heaps.iter().rev().is_sorted())
    }
}

/// In order of their lines, and the likeliest first among those that start on one line. `count` is
/// the number of heaps, `None` at the opening of a dealt game. A style may come several times.
pub(crate) fn boards(lines: &[&str], count: Option<usize>) -> Vec<Board> {
    if count == Some(0) {
        return Vec::new();
    }
    let mut all = proposals(lines, count);
    if let Some(tiles) = Tiles::of(lines) {
        let narrow = proposals(&tiles.lines.iter().map(String::as_str).collect::<Vec<_>>(), count);
        let narrow = narrow.into_iter().map(|board| Board { style: Style(board.style).with(BLOCK).0, ..board });
        let wide = all.len();
        all.extend(narrow);
        let (by_cell, by_tile) = all.split_at_mut(wide);
        if tiles.stand_apart { by_cell } else { by_tile }.iter_mut().for_each(|board| board.likeness = 0);
    }
    all.sort_by_key(|board| (board.lines.start, std::cmp::Reverse(board.likeness)));
    if count.is_none() {
        mark_shrunken(&mut all);
    }
    all
}

fn proposals(lines: &[&str], count: Option<usize>) -> Vec<Board> {
    let lines: Vec<SplitLine> = lines.iter().map(|text| SplitLine::new(text, count.unwrap_or(MOST_DEALT))).collect();
    let mut found = Found { count, boards: Vec::new(), claims: vec![0..0; lines.len() + 1] };
    found.claiming(|found| labelled::find(&lines, found));
    lists::find(&lines, &mut found);
    rows::find(&lines, &mut found);
    columns::find(&lines, &mut found);
    found.boards.retain(|Board { lines, heaps, .. }| {
        let claim = &found.claims[lines.start];
        let is_part = lines.end <= claim.end && lines != claim;
        let is_heading = heaps.is_empty() && !found.claims[lines.end].is_empty();
        !is_part && !is_heading
    });
    found.boards
}

/// A board with fewer heaps than the one before it in its style may be that one, less a heap that a move has emptied.
fn mark_shrunken(boards: &mut [Board]) {
    let left = |board: &Board| board.heaps.iter().copied().filter(|&heap| heap > 0).collect::<Vec<_>>();
    for at in 1..boards.len() {
        let Some(whole) = boards[..at].iter().rfind(|before| before.style == boards[at].style).map(left) else {
            continue;
        };
        let rest = left(&boards[at]);
        let without = |gone| whole.iter().enumerate().filter(move |&(heap, _)| heap != gone).map(|(_, size)| size);
        if boards[at].heaps.len() < whole.len() && (0..whole.len()).any(|gone| without(gone).eq(&rest)) {
            (boards[at].heaps, boards[at].is_compact) = (rest, true);
        }
    }
}

/// The proposals so far.
struct Found {
    count: Option<usize>,
    boards: Vec<Board>,
    /// For each line, the lines of a board so plain that no part of it is a board too.
    claims: Vec<Range<usize>>,
}

impl Found {
    /// Runs a search whose sure boards claim their lines.
    fn claiming(&mut self, search: impl FnOnce(&mut Self)) {
        let known = self.boards.len();
        search(self);
        for board in self.boards[known..].iter().filter(|board| board.likeness == 2) {
            self.claims[board.lines.clone()].fill(board.lines.clone());
        }
    }

    fn is_whole(&self, heaps: usize) -> bool {
        self.count.map_or((2..=MOST_DEALT).contains(&heaps), |count| count == heaps)
    }

    /// Proposes heaps without labels. Too few of them are taken for those that are not empty.
    fn add(&mut self, style: Style, mut heaps: Vec<u32>, lines: Range<usize>, likeness: u8) {
        let is_compact = self.count.is_some_and(|count| heaps.len() < count);
        if is_compact {
            heaps.retain(|&heap| heap > 0);
        } else if !self.is_whole(heaps.len()) || self.count.is_none() && heaps.iter().all(|&heap| heap == 0) {
            return;
        }
        let likeness = if is_compact { likeness.min(u8::from(heaps.len() > 1)) } else { likeness };
        self.boards.push(Board { style: style.0, heaps, is_compact, lines, first_label: None, likeness });
    }

    /// Proposes heaps with rising labels. If some have vanished, the labels may start from 0 or from 1.
    fn add_labelled(&mut self, style: Style, cells: &[(Label, u32)], lines: Range<usize>, likeness: u8) {
        let (Some((low, _)), Some((high, _))) = (cells.first(), cells.last()) else { return };
        let count = self.count.unwrap_or(cells.len());
        let firsts = if low.zero == '0' { &[(1, '1'), (0, '0')][..] } else { &[(0, low.zero)] };
        for &(offset, first) in firsts {
            if low.index >= offset && high.index - offset < count && self.is_whole(count) {
                let mut heaps = vec![0; count];
                cells.iter().for_each(|(label, heap)| heaps[label.index - offset] = *heap);
                let likeness = if cells.len() < count { likeness.min(u8::from(cells.len() > 1)) } else { likeness };
                let (style, lines) = (style.with(first).0, lines.clone());
                self.boards.push(Board { style, heaps, is_compact: false, lines, first_label: Some(first), likeness });
            }
        }
    }
}

/// The `index`th label after `zero`, which is '0', 'A' or 'a'.
#[derive(Clone, Copy)]
struct Label {
    zero: char,
    index: usize,
}

impl Label {
    fn follows(self, other: Self) -> bool {
        self.zero == other.zero && self.index > other.index
    }
}

/// A description, hashed as it is made.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Style(u64);

impl Style {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    fn of(kind: &str) -> Self {
        kind.bytes().fold(Self::EMPTY, Self::with_byte)
    }

    fn with_byte(self, byte: u8) -> Self {
        Self((self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }

    fn with(self, letter: char) -> Self {
        letter.encode_utf8(&mut [0; 4]).bytes().fold(self, Self::with_byte)
    }

    fn and(self, part: Self) -> Self {
        part.0.to_le_bytes().into_iter().fold(self, Self::with_byte)
    }
}

/// Whether one move, or none, leads from one board to the other.
fn may_follow(before: &[u32], after: &[u32]) -> bool {
    let pairs = || before.iter().zip(after);
    pairs().all(|(old, new)| old >= new) && pairs().filter(|(old, new)| old != new).count() <= 1
}
