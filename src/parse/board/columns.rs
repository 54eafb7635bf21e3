//! Heaps drawn as columns: over or under their labels, in a frame, or bare.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::line::SplitLine;
use super::{Found, Style};
use crate::parse::drawing::{BARS, Drawing, shared_glyph};

/// How many glyphs start in each column of the screen.
type Heights = BTreeMap<usize, u32>;

pub(super) fn find(lines: &[SplitLine], found: &mut Found) {
    let levels: Vec<Option<Drawing>> = lines.iter().map(level).collect();
    let mut at = 0;
    for run in levels.chunk_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a.glyph == b.glyph)) {
        if run[0].is_some() {
            bare(&lines[at..at + run.len()], at, found);
        }
        at += run.len();
    }
    for at in 0..lines.len() {
        labelled(lines, &levels, at, found);
    }
    let walls = |line: &SplitLine| line.text.matches(BARS).count();
    at = 0;
    for run in lines.chunk_by(|a, b| !a.is_filler() && !b.is_filler() && walls(a) > 1 && walls(a) == walls(b)) {
        let is_boxed =
            run.len() > 1 && lines.get(at + run.len()).is_some_and(|floor| floor.is_filler() && !floor.is_blank());
        for panel in (1..walls(&run[0]).min(8)).step_by(2).filter(|_| is_boxed) {
            let levels: Vec<&str> = run.iter().filter_map(|line| line.text.split(BARS).nth(panel)).collect();
            found.claiming(|found| framed(&levels, at, found));
        }
        at += run.len();
    }
}

fn level<'a>(line: &SplitLine<'a>) -> Option<Drawing<'a>> {
    Some(Drawing::at(line.text)).filter(|level| level.size > 0 && level.rest.is_empty() && !line.is_filler())
}

/// The heights, if every level stands on the next or every level hangs from the one before.
fn heights(levels: &[&str]) -> Option<Heights> {
    let drawings = || levels.iter().map(|level| Drawing::at(level));
    let glyph = shared_glyph(drawings()).filter(|_| drawings().all(|drawing| drawing.rest.is_empty()))?;
    let mut spans = BTreeMap::<usize, (usize, usize, u32)>::new();
    for (depth, level) in levels.iter().enumerate().filter(|_| !glyph.is_empty()) {
        let (mut column, mut measured) = (0, 0);
        for (start, _) in level.match_indices(glyph) {
            column = level[measured..start].split('\t').enumerate().fold(column, |column, (tabs, piece)| {
                (if tabs > 0 { column / 8 * 8 + 8 } else { column }) + piece.width()
            });
            measured = start;
            let span = spans.entry(column).or_insert((depth, depth, 0));
            *span = (span.0, depth, span.2 + 1);
        }
    }
    let stands = spans.values().all(|&(top, _, height)| top + height as usize == levels.len());
    let hangs = spans.values().all(|&(_, bottom, height)| bottom + 1 == height as usize);
    (stands || hangs).then(|| spans.into_iter().map(|(column, span)| (column, span.2)).collect())
}

fn texts<'a>(lines: &[SplitLine<'a>]) -> Vec<&'a str> {
    lines.iter().map(|line| line.text).collect()
}

/// The heights at `count` places `pitch` apart, if no column is elsewhere.
fn place(heights: &Heights, first: usize, pitch: usize, count: usize) -> Option<Vec<u32>> {
    let fits =
        |&column: &usize| column >= first && (column - first).is_multiple_of(pitch) && (column - first) / pitch < count;
    let height = |index: usize| heights.get(&(first + index * pitch)).copied().unwrap_or(0);
    heights.keys().all(fits).then(|| (0..count).map(height).collect())
}

fn bare(lines: &[SplitLine], at: usize, found: &mut Found) {
    let are_apart =
        |line: &SplitLine| level(line).is_some_and(|level| line.text.split_whitespace().count() == level.size as usize);
    let Some(heights) = lines.iter().all(are_apart).then(|| heights(&texts(lines))).flatten() else { return };
    let columns: Vec<usize> = heights.keys().copied().collect();
    let pitch = columns.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1).max(1);
    let Some((first, last)) = columns.first().zip(columns.last()) else { return };
    let spanned = (last - first) / pitch + 1;
    let placed = found.is_whole(spanned).then(|| place(&heights, *first, pitch, spanned)).flatten();
    let heaps = placed.unwrap_or_else(|| heights.into_values().collect());
    // Rows that grow or shrink in order make such a staircase too.
    let is_staircase = heaps.is_sorted_by(|a, b| a >= b);
    found.add(
        Style::of("columns"),
        heaps,
        at..at + lines.len(),
        if is_staircase { u8::from(lines.len() > 1) } else { 2 },
    );
}

fn labelled(lines: &[SplitLine], levels: &[Option<Drawing>], at: usize, found: &mut Found) {
    let line = &lines[at];
    let Some(labels) = (line.fields.len() > 1 && found.is_whole(line.fields.len())).then(|| line.labels()).flatten()
    else {
        return;
    };
    let is_level = |index: &usize| levels.get(*index).is_some_and(Option::is_some);
    let is_filler = |index: usize| usize::from(lines.get(index).is_some_and(SplitLine::is_filler));
    let (floor, ceiling) = (at - is_filler(at.wrapping_sub(1)), at + 1 + is_filler(at + 1));
    let above = floor - (0..floor).rev().take_while(is_level).count()..floor;
    let below = ceiling..ceiling + (ceiling..).take_while(is_level).count();
    let places: Vec<usize> = line.fields.iter().map(|field| line.text[..field.start].width()).collect();
    for (kind, drawn) in [("columns over labels", above), ("columns under labels", below)] {
        let Some(heights) = heights(&texts(&lines[drawn.clone()])) else { continue };
        let mut cells: Vec<_> = labels.iter().map(|&label| (label, 0)).collect();
        let mut is_clear = true;
        for (column, height) in heights {
            let nearest = (0..places.len()).min_by_key(|&index| places[index].abs_diff(column)).unwrap_or(0);
            is_clear &= std::mem::replace(&mut cells[nearest].1, height) == 0;
        }
        let (span, likeness) =
            if drawn.is_empty() { (at..at + 1, 0) } else { (drawn.start.min(at)..drawn.end.max(at + 1), 2) };
        if is_clear && (found.count.is_some() || !drawn.is_empty()) {
            found.add_labelled(Style::of(kind), &cells, span, likeness);
        }
    }
}

/// Columns between two walls, whose distance tells where the empty ones are.
fn framed(levels: &[&str], at: usize, found: &mut Found) {
    let Some(heights) = heights(levels) else { return };
    let (width, leftmost) = (levels[0].width(), heights.keys().next().copied().unwrap_or(1));
    let placed = (2..=8).find_map(|pitch| {
        let first = leftmost.checked_sub(1).map_or(0, |inside| inside % pitch + 1);
        let count = width.checked_sub(first + 1 + usize::from(first > 0))? / pitch + 1;
        place(&heights, first, pitch, found.is_whole(count).then_some(count)?)
    });
    if let Some(heaps) = placed {
        found.add(Style::of("framed columns"), heaps, at..at + levels.len(), if heights.is_empty() { 0 } else { 2 });
    }
}
