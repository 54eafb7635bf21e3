//! `grades.csv`: a row for each student.

use std::io::{self, Write};

use csv::{QuoteStyle, Terminator, WriterBuilder};

use crate::class::{Check, Mark, Points};
use crate::text::inert;

/// A spreadsheet shows a longer number with an exponent.
const LONGEST_NUMBER: usize = 11;

pub(crate) fn write(marks: &[Mark], out: &mut dyn Write) -> io::Result<()> {
    // Without it, Excel does not read UTF-8.
    out.write_all("\u{feff}".as_bytes())?;
    // Quotes keep a text whole where the separator is taken to be a semicolon.
    let mut sheet =
        WriterBuilder::new().quote_style(QuoteStyle::NonNumeric).terminator(Terminator::CRLF).from_writer(out);
    let first = ["student", "score", "max_score", "needs_review"];
    sheet.write_record(
        first.into_iter().chain(Check::ALL.map(Check::name)).chain(["verdict", "note", "feedback", "id"]),
    )?;
    let number = |points: Option<Points>| points.map(|points| points.to_string()).unwrap_or_default();
    for mark in marks {
        let first = [
            as_text(&mark.student),
            number(mark.score()),
            mark.max_score().to_string(),
            mark.needs_review().to_string(),
        ];
        let decided = mark.decision.iter().flat_map(|one| one.sentences().into_iter().chain(one.comment.clone()));
        let note = no_formula(&mark.note().map(str::to_owned).into_iter().chain(decided).collect::<Vec<_>>().join(" "));
        let feedback = no_formula(mark.feedback.as_deref().unwrap_or_default());
        let id = mark.id.as_deref().map(as_text).unwrap_or_default();
        let points_for = |name| mark.checks.iter().find(|check| check.name == name)?.points;
        let points = Check::ALL.map(|name| number(points_for(name)));
        sheet.write_record(first.into_iter().chain(points).chain([mark.verdict.to_string(), note, feedback, id]))?;
    }
    sheet.flush()
}

/// A name that a spreadsheet would turn into a formula, a date or another number gets an apostrophe.
fn as_text(name: &str) -> String {
    let is_plain_number = name.len() <= LONGEST_NUMBER && name.parse::<u64>().is_ok_and(|id| id.to_string() == name);
    let is_safe = is_plain_number || name.starts_with(char::is_alphabetic);
    format!("{}{}", if is_safe { "" } else { "'" }, inert(name))
}

fn no_formula(text: &str) -> String {
    format!("{}{}", if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" }, inert(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        for name in ["=1+1", "+A1", "-2", "@x", " =1", "007", "3/4", "1e5", "123456789012", "＝1"] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in ["Ana Pérez", "李雷", "20260123"] {
            assert_eq!(as_text(name), name);
        }
    }
}
