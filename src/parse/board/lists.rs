//! Heaps in a list: numbers on one line, perhaps under their labels, a number a line, or groups of glyphs.

use super::line::{SplitLine, is_heap_noun, last_word, stem, words};
use super::{Found, Style, may_follow};
use crate::parse::drawing::{Drawing, shared_glyph};

pub(super) fn find(lines: &[SplitLine], found: &mut Found) {
    let mut done = 0;
    for (at, line) in lines.iter().enumerate() {
        let table = under_labels(lines, at, found);
        // Without captions, the labels and the sizes would be two boards of one style.
        done = table
            .filter(|&end| [line, &lines[end - 1]].iter().all(|line| last_word(line.gap(0)).is_empty()))
            .unwrap_or(done);
        if at >= done {
            numbers(line, at, table.is_some(), found);
        }
        // A prompt may end in a noun and a colon too.
        if at + 1 < lines.len() || line.text.contains('[') {
            emptied(line, at, found);
        }
        groups(lines, at, found);
    }
    let mut at = 0;
    for run in lines.chunk_by(|a, b| a.fields.len() == 1 && b.fields.len() == 1 && a.gap(0).trim() == b.gap(0).trim()) {
        lone_numbers(run, at, found);
        at += run.len();
    }
}

/// Proposes numbers under a line of labels. Returns where they end, if the lines can be nothing else.
fn under_labels(lines: &[SplitLine], at: usize, found: &mut Found) -> Option<usize> {
    let below = at + 1 + usize::from(lines.get(at + 1)?.is_filler());
    let (head, row) = (&lines[at], lines.get(below).filter(|row| row.fields.len() >= lines[at].fields.len())?);
    let labels = head.labels().filter(|labels| labels.len() > 1 || labels[0].zero != '0')?;
    let sizes: Vec<u32> = row.fields[..labels.len()].iter().map(|field| field.number).collect::<Option<_>>()?;
    if (1..labels.len())
        .any(|index| !row.gap(index).contains([' ', '\t', '|']) || !last_word(row.gap(index)).is_empty())
    {
        return None;
    }
    let as_sizes: Vec<u32> = head.fields.iter().filter_map(|field| field.number).collect();
    let has_one_caption = last_word(head.gap(0)) == last_word(row.gap(0));
    let may_be_two_boards = !as_sizes.is_empty() && has_one_caption && may_follow(&as_sizes, &sizes);
    let (cells, before): (Vec<_>, _) = (labels.into_iter().zip(sizes).collect(), found.boards.len());
    found.add_labelled(Style::of("numbers under labels"), &cells, at..below + 1, if may_be_two_boards { 1 } else { 2 });
    (found.boards.len() > before && found.is_whole(cells.len()) && !may_be_two_boards).then_some(below + 1)
}

/// A list is known by the word and bracket before it, since a prompt may follow it.
fn list_style(before: &str) -> Style {
    let style = Style::of("numbers").and(stem(last_word(before)));
    before.trim_end().chars().next_back().filter(|c| "[({:=".contains(*c)).map_or(style, |mark| style.with(mark))
}

fn numbers(line: &SplitLine, at: usize, is_heading: bool, found: &mut Found) {
    let (fields, mut end) = (&line.fields, 0);
    let link = |index: usize| line.gap(index).trim();
    // The same noun may follow each number.
    let unit = |index: usize| words(line.gap(index)).next().map(stem);
    while end + 1 < fields.len() {
        let start = end;
        let continues = |index: usize| {
            let is_worded = unit(index).is_some() && words(link(index)).nth(1).is_none();
            let is_like = link(index) == link(start + 1) && unit(index).is_none() && !link(index).contains([':', '=']);
            let is_last = link(index).trim_start_matches([',', ' ']) == "and";
            is_like
                || is_last
                || is_worded && unit(index) == unit(index + 1)
                || is_worded && unit(index) == unit(index - 1)
        };
        end += 1
            + (start + 1..fields.len()).take_while(|&index| fields[index].number.is_some() && continues(index)).count();
        let heaps: Option<Vec<u32>> = fields[start..end].iter().map(|field| field.number).collect();
        let Some(heaps) = heaps.filter(|heaps| heaps.len() > 1) else { continue };
        let (before, lead) = (line.gap(start), last_word(line.gap(start)));
        let is_range = heaps.len() == 2 && matches!(link(start + 1), "-" | "/" | "." | ".." | "and");
        let is_ruler = heaps[0] <= 1 && heaps.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
        let is_set_off = start == 0 && (lead.is_empty() || before.trim_end().ends_with([':', '[']));
        let is_sure = is_heap_noun(lead) || is_set_off && !is_ruler && (lead.is_empty() || heaps.len() > 2);
        // "Row 1, 3" is a move.
        let is_move =
            heaps.len() == 2 && is_heap_noun(lead) && !lead.ends_with(['s', 'S']) && before.trim_end().ends_with(lead);
        let is_unlikely =
            is_heading || is_range || is_move || lead.to_lowercase().starts_with("score") || is_ruler && !is_set_off;
        if !is_range || found.is_whole(2) {
            found.add(list_style(before), heaps, at..at + 1, if is_unlikely { 0 } else { 1 + u8::from(is_sure) });
        }
    }
}

/// A list of which only the caption or the brackets are left.
fn emptied(line: &SplitLine, at: usize, found: &mut Found) {
    let before = line.gap(0).trim_end();
    let emptied = before.strip_suffix("[]").map(|caption| &before[..=caption.len()]);
    let emptied = emptied.or((before.ends_with(':') && is_heap_noun(last_word(before))).then_some(before));
    if let Some(caption) = emptied.filter(|_| line.fields.is_empty()) {
        found.add(list_style(caption), Vec::new(), at..at + 1, 0);
    }
}

/// Lines with one number each: a heap a line, or all that is left of a list.
fn lone_numbers(run: &[SplitLine], at: usize, found: &mut Found) {
    let (before, size) = (run[0].gap(0).trim_end(), |line: &SplitLine| line.fields.first()?.number);
    if run[0].fields.len() != 1 || run.len() > 2 * found.count.unwrap_or(super::MOST_DEALT) {
        return;
    }
    let Some(sizes) = run.iter().map(size).collect::<Option<Vec<u32>>>() else { return };
    let is_bare = |line: &SplitLine| {
        words(line.gap(1)).nth(1).is_none() && line.gap(1).chars().all(|c| c.is_alphabetic() || c == ' ')
    };
    let count = found.count.unwrap_or(run.len());
    if count > 1 && run.len().is_multiple_of(count) && before.is_empty() && run[..run.len() - 1].iter().all(is_bare) {
        for (heaps, start) in sizes.chunks(count).zip((at..).step_by(count)) {
            let is_ruler = heaps.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
            found.add(Style::of("a number a line"), heaps.to_vec(), start..start + count, u8::from(!is_ruler));
        }
    }
    if run.len() <= 3 && (before.ends_with([':', '[']) || before.is_empty() && run[0].gap(1).trim().is_empty()) {
        for (size, at) in sizes.into_iter().zip(at..) {
            found.add(list_style(before), vec![size], at..at + 1, 0);
        }
    }
}

/// Groups of glyphs on one line, after a caption or none.
fn groups(lines: &[SplitLine], at: usize, found: &mut Found) {
    let line = &lines[at];
    let (caption, body) =
        line.gap(0).split_once(':').filter(|(caption, _)| !last_word(caption).is_empty()).unwrap_or(("", line.gap(0)));
    let prompt = words(body).next().and_then(|word| body.find(word));
    if (prompt.is_some() || !line.fields.is_empty()) && at + 1 < lines.len() || line.is_filler() {
        return;
    }
    if prompt == Some(0) {
        return;
    }
    let body = body[..prompt.unwrap_or(body.len())].trim();
    let is_drawn =
        |at: usize| lines.get(at).map(|line| Drawing::at(line.text)).is_some_and(|row| row.size > 0 && row.is_alone());
    let is_among_rows = caption.is_empty() && (is_drawn(at + 1) || is_drawn(at.wrapping_sub(1)));
    for separator in [" ", "  ", ",", ";", "/", "|", "-", "]"] {
        let is_space = separator.starts_with(' ');
        let is_emptied = is_heap_noun(last_word(caption)) && at + 1 < lines.len();
        if !is_space && !body.contains(separator) || body.is_empty() && !is_emptied {
            continue;
        }
        let body = if separator == "]" { body.strip_suffix(']').unwrap_or(body) } else { body };
        let parts = body.split(separator).filter(|part| !is_space || !part.trim().is_empty());
        let drawings: Vec<Drawing> = parts
            .map(|part| Drawing::at(if separator == "]" { part.trim_start_matches([' ', '[']) } else { part }))
            .collect();
        let Some(glyph) = shared_glyph(drawings.iter().copied()) else { continue };
        let heaps: Vec<u32> = drawings.iter().map(|drawing| drawing.size).collect();
        let is_one_row = glyph.is_empty() && !is_space && (!body.contains(' ') || !found.is_whole(heaps.len()));
        let is_other_style = separator == "  " && heaps.len() == 1 && heaps[0] > 1 && !body.contains(' ');
        let is_split_glyph =
            separator == "  " && heaps.len() > 1 && !body.split("  ").any(|part| part.trim().contains(' '));

        if drawings.iter().all(|drawing| drawing.rest.is_empty()) && !is_one_row && !is_other_style {
            let is_even = heaps.iter().all(|&heap| heap == heaps[0]);
            let likeness = if is_even || is_split_glyph { 0 } else { 2 - u8::from(is_among_rows) };
            let style = Style::of("groups").and(Style::of(separator)).and(stem(last_word(caption)));
            found.add(style, heaps, at..at + 1, likeness);
        }
    }
}
