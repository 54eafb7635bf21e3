//! The marks in a terminal: a row for each student, and then what the teacher has to look at.

use anstyle::{AnsiColor, Style};

use crate::class::{Mark, trends};
use crate::report::columns::Columns;
use crate::report::table::wrap;
use crate::text::inert;

const BOLD: Style = Style::new().bold();

pub(crate) fn render(marks: &[Mark], width: usize) -> String {
    let mut text = Columns::new(&["student", "score", "failed"], marks.iter().map(row).collect()).render(width);
    for mark in marks {
        if let Some(note) = mark.note() {
            text += &format!("\n{BOLD}{}{BOLD:#}\n{}", inert(&mark.student), wrap(note, "  ", width));
        }
    }
    text.extend(trends(marks).iter().map(|trend| format!("\n{}", wrap(trend, "", width))));
    text
}

fn row(mark: &Mark) -> (Vec<String>, Style) {
    let failed: Vec<_> = mark.failures().map(|check| check.name.name()).collect();
    let (score, colour) = match mark.score() {
        None => ("review".to_owned(), AnsiColor::Yellow),
        Some(score) if failed.is_empty() => (format!("{score}/{}", mark.max_score()), AnsiColor::Green),
        Some(score) => (format!("{score}/{}", mark.max_score()), AnsiColor::Red),
    };
    let failed = match failed[..] {
        [] => "-".to_owned(),
        ["builds", ..] => "builds".to_owned(),
        [_, _, _, _] => "all but builds".to_owned(),
        _ => failed.join(", "),
    };
    (vec![inert(&mark.student), score, failed], colour.on_default())
}
