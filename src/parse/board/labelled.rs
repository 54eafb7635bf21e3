//! Heaps that each have a label, in rows or side by side.

use super::line::{SplitLine, is_heap_noun, last_word, stem, words};
use super::{Found, Label, Style};
use crate::parse::drawing::{BARS, Drawing, shared_glyph};

/// A label and its heap.
struct Cell<'a> {
    style: Style,
    label: Label,
    heap: Drawing<'a>,
    line: usize,
    likeness: u8,
}

pub(super) fn find(lines: &[SplitLine], found: &mut Found) {
    let numbered = |is_label_first| (0..lines.len()).flat_map(move |at| numbered(&lines[at], at, is_label_first));
    for cells in [numbered(true), numbered(false)] {
        for chain in chains(lines, &cells.collect::<Vec<_>>()) {
            propose(chain, chain[0].style, chain[0].likeness, found);
        }
    }
    for is_barred in [false, true] {
        let cells: Vec<Cell> = (0..lines.len()).flat_map(|at| drawn(lines, at, is_barred)).collect();
        chains(lines, &cells).for_each(|chain| propose_drawn(chain, is_barred, lines.len(), found));
    }
}

/// Runs of like cells with rising labels. Between two there may be rules, and rows that show no number.
fn chains<'c, 'a>(lines: &[SplitLine], cells: &'c [Cell<'a>]) -> impl Iterator<Item = &'c [Cell<'a>]> {
    let is_skipped = |line: &SplitLine| {
        line.is_filler()
            || Drawing::at(line.text).is_alone()
            || line.fields.len() == 1 && line.fields[0].label.is_some()
    };
    cells.chunk_by(move |a, b| {
        let between = lines.get(a.line + 1..b.line).unwrap_or_default();
        a.style == b.style && b.label.follows(a.label) && between.iter().all(is_skipped)
    })
}

fn propose(chain: &[Cell], style: Style, likeness: u8, found: &mut Found) {
    let (first, last) = (&chain[0], &chain[chain.len() - 1]);
    let cells: Vec<_> = chain.iter().map(|cell| (cell.label, cell.heap.size)).collect();
    found.add_labelled(style, &cells, first.line..last.line + 1, likeness);
}

fn propose_drawn(chain: &[Cell], is_barred: bool, line_count: usize, found: &mut Found) {
    let heaps = || chain.iter().map(|cell| cell.heap);
    let Some(glyph) = shared_glyph(heaps()) else { return };
    let is_empty = |cell: &Cell| {
        let is_said = words(cell.heap.rest).next().is_some_and(|word| word.eq_ignore_ascii_case("empty"));
        cell.heap.is_alone() || is_said || chain.len() > 1 && cell.line + 1 == line_count
    };
    let is_number = |heap: Drawing| heap.rest.starts_with(|c: char| c.is_ascii_digit()) && !heap.is_alone();
    if heaps().any(is_number) {
        return;
    }
    // One row is enough to show that a bar is no part of the heap.
    let likenesses = chain.iter().map(|cell| cell.likeness);
    let likeness = if is_barred { likenesses.max() } else { likenesses.min() }.unwrap_or(0);
    // "Row 2, 1" may be a drawing in digits, but must not pass for a row of a board that is drawn in something else.
    let (style, in_digits) = (chain[0].style, chain[0].style.and(Style::of("digits")));
    let usual = likeness.min(1 + u8::from(heaps().all(|heap| heap.is_alone())));
    match glyph {
        "" if found.count == Some(chain.len()) && chain.iter().all(is_empty) => {
            propose(chain, style, likeness.min(1), found);
            propose(chain, in_digits, 0, found);
        }
        "" => {}
        "0" | "1" => propose(chain, in_digits, if heaps().all(|heap| heap.size < 3) { 0 } else { usual }, found),
        _ => propose(chain, style, usual, found),
    }
}

/// A line's fields taken two by two, as a label and a number.
fn numbered<'a>(line: &SplitLine, at: usize, is_label_first: bool) -> Vec<Cell<'a>> {
    let fields = &line.fields;
    // A stray number, such as the turn's, may come first.
    let is_label = |index: usize| fields.get(index).is_some_and(|field| field.label.is_some());
    let is_glued = |index: usize| line.gap(index) == "=";
    let start = usize::from(fields.len() > 2 && (fields[1].number.is_none() || is_glued(2)) && is_label_first);
    let lead = last_word(line.gap(0));
    let cell = |first: usize| {
        let (label, size) = if is_label_first { (first, first + 1) } else { (first + 1, first) };
        let (label, size) = (fields[label].label?, fields[size].number?);
        let (link, is_numeral) = (line.gap(first + 1), label.zero == '0');
        let (before, between) = (last_word(line.gap(first)), last_word(link));
        let is_named = is_heap_noun(if is_label_first { before } else { between });
        let is_list = is_numeral && fields.len() > 2 && link.trim() == line.gap(start + 2).trim() && !is_named;
        let is_other_named = between != before && is_heap_noun(between) && is_label_first && !is_named;
        let is_backwards = !is_label_first && (between.is_empty() || !is_named && is_heap_noun(before));
        if is_list || is_other_named || is_backwards || is_numeral && matches!(link, "-" | "." | "/") {
            return None;
        }
        let kind = Style::of(if is_label_first { "label, number" } else { "number, label" }).and(stem(lead));
        let style = words(link).map(stem).fold(kind, Style::and);
        let style = link.chars().find(|c| matches!(c, ':' | '=')).map_or(style, |mark| style.with(mark));
        let is_stranger = !before.is_empty() && is_numeral || link.trim() == ",";
        let likeness = if is_named || !is_stranger && between.is_empty() { 2 } else { u8::from(!is_score(before)) };
        Some(Cell { style, label, heap: Drawing { glyph: "", size, rest: "" }, line: at, likeness })
    };
    let firsts = (start..fields.len().saturating_sub(1)).step_by(2);
    let mut cells: Vec<Cell> = firsts.filter(|&first| is_label(first) || is_label(first + 1)).map_while(cell).collect();
    // What else a row says, or a prompt after it, must not part it from the next row.
    let style = cells.first().map(|cell| cell.style);
    cells.retain(|cell| Some(cell.style) == style);
    cells
}

fn is_score(word: &str) -> bool {
    ["player", "turn", "round", "game", "level"].iter().any(|noun| word.eq_ignore_ascii_case(noun))
}

/// The labels of a line with what is drawn after each. If `is_barred`, a bar or bracket opens the drawing.
fn drawn<'a>(lines: &[SplitLine<'a>], at: usize, is_barred: bool) -> Vec<Cell<'a>> {
    let line = &lines[at];
    if line.fields.first().is_none_or(|field| field.label.is_none()) {
        return Vec::new();
    }
    let opens_cell = |&index: &usize| {
        let is_marked = line.gap(index + 1).trim_start().starts_with([':', '=', '[']);
        index == 0 || is_marked && line.fields[index].label.is_some()
    };
    let starts: Vec<usize> = (0..line.fields.len()).filter(opens_cell).collect();
    let (before, lead) = (line.gap(0), last_word(line.gap(0)));
    let cell = |(nth, &index): (usize, &usize)| {
        let end = starts.get(nth + 1).map_or(line.text.len(), |&next| line.fields[next].start);
        let text = &line.text[line.fields[index].end..end];
        let text = text.strip_prefix(['.', ']', ')']).unwrap_or(text).trim_end();
        let text = text.strip_suffix(lead).unwrap_or(text);
        let marks = [":", "->", "=>", "-->", "= ", "- ", "> ", "→"];
        let marked = marks.iter().find_map(|mark| {
            let text = text.trim_start();
            text.strip_prefix(mark).or((text == mark.trim_end()).then_some(""))
        });
        let mut body = marked.or(text.strip_prefix('=')).unwrap_or(text).trim();
        let mut likeness = if lead.is_empty() || is_heap_noun(lead) { 2 } else { u8::from(!is_score(lead)) };
        let is_set_off = marked.is_none()
            && body.strip_prefix(BARS).is_some_and(|rest| {
                rest.starts_with(' ')
                    && (text.starts_with(BARS) || rest.split_whitespace().any(|group| group.chars().count() > 1))
            });
        if is_barred {
            body = match body.strip_prefix('[') {
                Some(inside) => inside.split(']').next()?,
                None => body.strip_prefix(BARS).filter(|_| marked.is_none())?,
            };
            body = body.strip_suffix(BARS).filter(|_| before.contains(BARS)).unwrap_or(body);
            // Bars alone are likelier to be all heap, unless the first stands apart.
            let is_all_bars = body.chars().all(|c| BARS.contains(&c) || c == ' ');
            likeness = if is_all_bars && !is_set_off { u8::from(body.starts_with(' ')) } else { likeness };
        }
        let mut heap = Drawing::at(body);
        if !is_barred && is_set_off {
            likeness = 0;
        } else if !is_barred && heap.size == 0 && heap.is_alone() && starts.len() == 1 {
            // The drawing may come before its label, or under it.
            let under = lines.get(at + 1).filter(|next| !lead.is_empty() && !next.is_filler()).map(|next| next.text);
            // A lone sign on the last line is the prompt.
            let under = under.filter(|text| at + 2 < lines.len() || text.trim().chars().nth(1).is_some());
            let others = [before.strip_suffix([' ', '(', '[']), under].into_iter().flatten().map(Drawing::at);
            heap = others.into_iter().find(|other| other.size > 0 && other.is_alone()).unwrap_or(heap);
        }
        let style = Style::of(if is_barred { "label, bar, drawing" } else { "label, drawing" }).and(stem(lead));
        let is_sentence =
            marked.is_none() && heap.size == 0 && (!heap.is_alone() || !lead.is_empty() && !is_heap_noun(lead));
        let is_sentence = is_sentence || words(before).nth(2).is_some() && heap.size == 0 && starts.len() == 1;
        (!is_sentence).then_some(Cell { style, label: line.fields[index].label?, heap, line: at, likeness })
    };
    starts.iter().enumerate().filter_map(cell).collect()
}
