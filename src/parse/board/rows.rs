//! A heap a line, drawn without a label, with or without a frame.

use unicode_width::UnicodeWidthStr;

use super::line::SplitLine;
use super::{Found, Style, may_follow};
use crate::parse::drawing::{Drawing, is_rule, shared_glyph};

/// Banners are made of these too, so a board of one has a style that boards of other glyphs do not share.
const BANNER_GLYPHS: [&str; 2] = ["*", "#"];

pub(super) fn find(lines: &[SplitLine], found: &mut Found) {
    let rows: Vec<_> = lines.iter().enumerate().map(|(at, line)| row(line, at + 1 == lines.len())).collect();
    let mut at = 0;
    while at < rows.len() {
        let glyph =
            rows[at..].iter().map_while(|row| *row).map(|row| row.glyph).find(|glyph| !glyph.is_empty()).unwrap_or("");
        let run = rows[at..].iter().map_while(|row| row.filter(|row| row.size == 0 || row.glyph == glyph));
        let sizes: Vec<u32> = run.map(|row| row.size).collect();
        if !sizes.is_empty() {
            bare(&lines[at..at + sizes.len()], &sizes, glyph, at, found);
        }
        at += sizes.len().max(1);
    }
    ruled(lines, &rows, found);
    at = 0;
    for run in lines.chunk_by(|a, b| frame(a.text).is_some_and(|a| frame(b.text).is_some_and(|b| a.0 == b.0))) {
        found.claiming(|found| framed(run, at, found));
        at += run.len();
    }
}

fn row<'a>(line: &SplitLine<'a>, may_hold_prompt: bool) -> Option<Drawing<'a>> {
    let drawing = Drawing::at(line.text);
    let has_prompt =
        may_hold_prompt && drawing.size > 0 && drawing.rest.starts_with(|c: char| c.is_uppercase() || c == '>');
    let is_dots = drawing.size == 0 && line.text.contains("...");
    ((drawing.is_alone() || has_prompt) && !is_rule(line.text) && !is_dots && drawing.glyph != ">").then_some(drawing)
}

/// Proposes a run of rows and blank lines.
fn bare(lines: &[SplitLine], sizes: &[u32], glyph: &str, at: usize, found: &mut Found) {
    let style = |kind, glyph| Style::of(kind).and(Style::of(if BANNER_GLYPHS.contains(&glyph) { glyph } else { "" }));
    let (Some(first), Some(last)) = (sizes.iter().position(|&size| size > 0), sizes.iter().rposition(|&size| size > 0))
    else {
        if let Some(count) = found.count.filter(|&count| sizes.len() >= count) {
            for glyph in BANNER_GLYPHS.into_iter().chain([""]) {
                found.add(style("rows", glyph), vec![0; count], at..at + count, 0);
            }
        }
        return;
    };
    let drawn = &sizes[first..=last];
    let is_even = drawn.iter().all(|&size| size == drawn[0] || size == 0);
    let is_banner = is_even && drawn[0] > 9 || sizes.iter().any(|&size| size > 40);
    let has_holes = lines.iter().any(|line| line.text.trim().contains("   "));
    let likeness = if is_banner { 0 } else { 2 - u8::from(is_even || has_holes) };
    let count = found.count.or_else(|| shown_twice(sizes, first)).unwrap_or(drawn.len());
    let layouts = layouts(sizes, first, last, count);
    let read = |starts: &[usize]| starts.iter().map(|&start| &sizes[start..start + count]).collect::<Vec<_>>();
    if let Some(starts) = layouts.first() {
        let is_placed = layouts.iter().all(|other| read(other) == read(starts));
        for (heaps, start) in read(starts).into_iter().zip(starts) {
            let has_gap = found.count.is_none() && starts.len() == 1 && heaps.contains(&0);
            let likeness = likeness.min(if has_gap { 1 } else { 2 });
            let heaps = heaps.iter().copied().filter(|&heap| is_placed || heap > 0).collect();
            found.add(style("rows", glyph), heaps, at + start..at + start + count, likeness);
        }
    }
    // A program that prints nothing for an empty heap may still leave blank lines around its board.
    let is_spaced = drawn.len() > 2 && drawn.iter().enumerate().all(|(index, &size)| (size == 0) == (index % 2 == 1));
    if is_spaced || drawn.len() == 1 && lines.len() > 1 {
        let heaps = drawn.iter().copied().step_by(2).collect();
        found.add(style("spaced rows", glyph), heaps, at + first..at + last + 1, likeness);
    }
    let mut start = at;
    for piece in sizes.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
        let is_double = piece.len() > count && piece.len() <= 2 * count;
        let (older, newer) = piece.split_at(if is_double { piece.len().div_ceil(2) } else { 0 });
        for heaps in [older, newer] {
            if heaps.first().is_some_and(|&heap| heap > 0) {
                found.add(
                    style("rows that vanish", glyph),
                    heaps.to_vec(),
                    start..start + heaps.len(),
                    likeness.min(1),
                );
            }
            start += heaps.len();
        }
    }
}

/// The number of heaps, if the rows from `first` on are one board and then the same after a move. With two heaps that
/// would be too likely a deal.
fn shown_twice(sizes: &[u32], first: usize) -> Option<usize> {
    (3..=(sizes.len() - first) / 2).find(|&count| {
        let (before, rest) = sizes[first..].split_at(count);
        let (after, below) = rest.split_at(count);
        before != after && may_follow(before, after) && !before.contains(&0) && below.iter().all(|&size| size == 0)
    })
}

/// The ways to lay boards over the rows from `first` to `last`, each as the lines where its boards start.
fn layouts(sizes: &[u32], first: usize, last: usize, count: usize) -> Vec<Vec<usize>> {
    let fits = |starts: &Vec<usize>| {
        let is_next = |pair: &[usize]| {
            let (before, after) = (&sizes[pair[0]..pair[1]], &sizes[pair[1]..]);
            before[count..].iter().all(|&size| size == 0) && may_follow(&before[..count], after)
        };
        starts.last().is_some_and(|start| last < start + count && start + count <= sizes.len())
            && starts.windows(2).all(is_next)
    };
    if count == 0 || count > sizes.len() {
        return Vec::new();
    }
    let tiles = (0..sizes.len()).step_by(count).collect();
    if fits(&tiles) {
        return vec![tiles];
    }
    let from = |start: usize| (0..3).map(move |gap| (start..=last).step_by(count + gap).collect());
    (first.saturating_sub(count - 1)..=first).flat_map(from).filter(fits).collect()
}

/// Rows with a rule between each two. The first and the last may have one outside them too, or not.
fn ruled(lines: &[SplitLine], rows: &[Option<Drawing>], found: &mut Found) {
    let is_rule_at = |at: usize| lines.get(at).is_some_and(|line| is_rule(line.text));
    let row_at = |at: usize| rows.get(at).copied().flatten();
    let is_ruled_off = |at: usize| row_at(at).is_some() && is_rule_at(at.wrapping_sub(1)) && is_rule_at(at + 1);
    for top in (0..lines.len()).filter(|&at| is_rule_at(at) && !is_ruled_off(at.wrapping_sub(1))) {
        let bottom = top + 2 * (top + 1..).step_by(2).take_while(|&at| is_ruled_off(at)).count();
        // A line outside the rules must be taken if it is drawn, and may be if it is blank.
        let choices = |at: usize| match row_at(at) {
            Some(row) if row.size > 0 => &[true][..],
            Some(_) if found.count.is_some() => &[false, true],
            _ => &[false],
        };
        let (aboves, belows) = (choices(top.wrapping_sub(1)), choices(bottom + 1));
        for (&above, &below) in aboves.iter().flat_map(|above| belows.iter().map(move |below| (above, below))) {
            let span = if above { top - 1 } else { top + 1 }..if below { bottom + 2 } else { bottom };
            let run: Vec<Drawing> = span.clone().step_by(2).filter_map(row_at).collect();
            let heaps: Vec<u32> = run.iter().map(|row| row.size).collect();
            let is_board = found.is_whole(heaps.len()) || !heaps.is_empty() && !heaps.contains(&0);
            if is_board && shared_glyph(run).is_some() {
                let likeness = if heaps.iter().any(|&heap| heap > 0) { 2 } else { 0 };
                found.add(
                    Style::of("ruled rows").with_byte(above.into()).with_byte(below.into()),
                    heaps,
                    span,
                    likeness,
                );
            }
        }
    }
}

/// A framed line's edge and width, and what is inside.
fn frame(text: &str) -> Option<((char, usize), &str)> {
    let text = text.trim_start();
    let edge = text.chars().next().filter(|&c| ":*|#+[│║┃".contains(c))?;
    let inside = &text[edge.len_utf8()..];
    let inside = &inside[..inside.rfind(if edge == '[' { ']' } else { edge })?];
    Some(((edge, inside.width()), inside))
}

fn framed(run: &[SplitLine], at: usize, found: &mut Found) {
    let Some(((edge, _), _)) = frame(run[0].text) else { return };
    let insides: Vec<&str> = run.iter().filter_map(|line| Some(frame(line.text)?.1)).collect();
    let is_solid = |inside: &str| inside.chars().all(|c| c == edge) || is_rule(inside);
    let is_of_edge = insides.iter().any(|inside| (edge == '|' || !is_solid(inside)) && inside.contains(edge));
    let is_unframed = insides.iter().all(|inside| is_solid(inside));
    let has_lid = edge != '|' && matches!(insides[..], [top, _, .., bottom] if is_solid(top) && is_solid(bottom));
    let is_one_board = has_lid && found.count == Some(insides.len() - 2);
    let mut propose = |rows: &[&str], start: usize| {
        let drawings: Vec<Drawing> = rows.iter().map(|inside| Drawing::at(inside)).collect();
        let count = found.count.unwrap_or(rows.len()).max(1);
        let is_drawn = drawings.iter().all(Drawing::is_alone) && shared_glyph(drawings.iter().copied()).is_some();
        let is_board = rows.len().is_multiple_of(count) || rows.len() < count && !is_of_edge && !is_unframed;
        for (board, start) in drawings.chunks(count).zip((start..).step_by(count)).filter(|_| is_drawn && is_board) {
            let heaps: Vec<u32> = board.iter().map(|drawing| drawing.size).collect();
            let is_even = heaps.iter().all(|&heap| heap == heaps[0]);
            let likeness = if is_even && (is_of_edge || is_unframed || heaps[0] == 0) { 0 } else { 2 };
            found.add(Style::of("framed rows").with(edge), heaps, start..start + board.len(), likeness);
        }
    };
    // A full row looks like the lid, so only the outermost lines can be told for it.
    let lid = usize::from(has_lid);
    if is_of_edge || is_unframed || is_one_board {
        return propose(&insides[lid..insides.len() - lid], at + lid);
    }
    let mut start = at;
    for rows in insides.split(|inside| is_solid(inside)) {
        propose(rows, start);
        start += rows.len() + 1;
    }
}
