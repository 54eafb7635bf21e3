//! A turn of a full-screen program, as the lines that a scrolling one would have printed.

use std::sync::Arc;

use crate::parse::dialect::{Dialect, Key, Line, Said, Seen};
use crate::parse::view::{Frame, Grid};

pub(crate) fn frame_of(grid: &Grid, dialect: &Dialect) -> Frame {
    grid.frame(|text| tells_of_move(&dialect.read(text)))
}

/// The frame's news with its prompt last, and whether it has a prompt.
///
/// Other rows that have not changed are left out: they may be instructions, or tell of the turn before.
pub(crate) fn frame_lines(frame: &Frame, dialect: &Dialect) -> (Vec<Arc<Line>>, bool) {
    let prompt = prompt(frame, dialect);
    let news = frame.news.iter().filter(|&text| Some(text) != prompt);
    (news.chain(prompt).map(|text| dialect.read(text)).collect(), prompt.is_some())
}

/// The cursor is at the prompt, unless the program has hidden it and left it wherever it drew last.
fn prompt<'a>(frame: &'a Frame, dialect: &Dialect) -> Option<&'a String> {
    let asks = |text: &&String| {
        let line = dialect.read(text);
        let keys = [Key::Request, Key::Prompt, Key::Pause, Key::AnotherGame];
        text.ends_with('?') || keys.iter().any(|&key| dialect.matches(key, &line))
    };
    let is_new = |text: &&String| frame.news.contains(text);
    let is_neutral = |text: &&String| {
        !tells_of_move(&dialect.read(text)) && dialect.result(&[text], &Seen::default(), false) == Said::Nothing
    };
    let at_cursor = frame.at_cursor.as_ref();
    let is_awaited = |text: &&String| frame.shows_cursor && is_neutral(text);
    (at_cursor.filter(|text| asks(text) || text.ends_with([':', '>'])))
        .or_else(|| frame.shown.iter().filter(is_new).rfind(asks))
        .or_else(|| at_cursor.filter(is_awaited).filter(|text| !text.contains(char::is_numeric)))
        .or_else(|| frame.shown.iter().rfind(|text| asks(text) && is_neutral(text)))
        .or_else(|| at_cursor.filter(|text| is_new(text) || is_awaited(text)))
}

fn tells_of_move(line: &Line) -> bool {
    line.mentions.iter().any(|mention| mention.mover.is_some() || mention.about.is_some())
}

/// The rows that have not changed and hold a number or a drawing.
pub(super) fn standing_rows(frame: &Frame, dialect: &Dialect) -> Vec<String> {
    let counts = |line: Arc<Line>| !line.mentions.is_empty() || !line.glyphs.is_empty();
    frame.shown.iter().filter(|text| !frame.news.contains(text) && counts(dialect.read(text))).cloned().collect()
}
