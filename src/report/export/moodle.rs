//! Moodle's grading worksheet, filled in. Every cell but a mark or a comment stays as it is.

use std::collections::HashSet;
use std::io::{self, Write};

use super::moodle_columns::{Columns, participant};
use super::table::Table;
use super::{Plan, Roll, Row, Work, comment, names, number};
use crate::class::Platform;
use crate::text::quote;

/// What "Grade can be changed" says of a locked row.
const NO: [&str; 25] = [
    "no",
    "nein",
    "non",
    "não",
    "nee",
    "nej",
    "nei",
    "ei",
    "nie",
    "ne",
    "nem",
    "nu",
    "ez",
    "hayır",
    "tidak",
    "không",
    "нет",
    "ні",
    "не",
    "όχι",
    "לא",
    "لا",
    "いいえ",
    "否",
    "아니오",
];

pub(crate) struct Worksheet {
    table: Table,
    columns: Columns,
    has_decimal_comma: bool,
    pub roll: Roll,
}

impl Worksheet {
    /// `works` show whether a column in another language is that of the groups.
    pub fn parse(text: &str, grade_title: Option<&str>, works: &[Work]) -> Result<Self, String> {
        let table = Table::parse(text)?;
        let columns = Columns::find(&table, grade_title, works)?;
        let row = |(index, cells): (usize, &Vec<String>)| {
            let (alias, id) = participant(&cells[columns.identifier])?;
            let cell = |at: usize| cells[at].trim().to_owned();
            let is_locked = columns.can_change.is_some_and(|at| NO.contains(&&*names::plain(&cells[at])));
            Some(Row {
                index,
                id: id.to_owned(),
                name: columns.name.map(cell),
                alias: alias.to_owned(),
                group: columns.group.map(cell),
                grade: cell(columns.grade),
                frozen: is_locked.then_some("has a grade that Moodle does not let a worksheet change"),
            })
        };
        let rows: Vec<_> = table.rows.iter().enumerate().filter_map(row).collect();
        let maxima = || rows.iter().map(|row| (row, &table.rows[row.index][columns.maximum]));
        let maximum = number::maximum(maxima().next().map_or("", |(_, cell)| cell))?;
        if let Some((row, cell)) = maxima().find(|(_, cell)| number::parse(cell) != Some(maximum)) {
            return Err(format!("the maximum is {maximum} in the first row, but {} for {}", quote(cell), row.label()));
        }
        let numbers = maxima().map(|(_, cell)| cell).chain(rows.iter().map(|row| &row.grade));
        let decimal_mark = numbers.filter_map(|cell| cell.rmatches(['.', ',']).next()).next();
        let has_decimal_comma = decimal_mark == Some(",");
        let roll = Roll { platform: Platform::Moodle, maximum, rows, may_hide_groups: !columns.is_english };
        Ok(Self { table, columns, has_decimal_comma, roll })
    }

    pub fn write(&self, plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
        let mut table = self.table.clone();
        for entry in &plan.entries {
            let cells = &mut table.rows[entry.row.index];
            if entry.is_new() {
                let grade = number::show(entry.grade);
                cells[self.columns.grade] = if self.has_decimal_comma { grade.replace('.', ",") } else { grade };
            }
            if let Some((at, comment)) = self.columns.comments.zip(entry.work.mark.comment()) {
                cells[at] = comment::add(&cells[at], comment);
            }
        }
        // Moodle accepts it, and without it Excel does not read UTF-8.
        out.write_all("\u{feff}".as_bytes())?;
        table.write(out)
    }

    /// Sentences on where the marks went, and on what could spoil the upload.
    pub fn advice(&self, plan: &Plan) -> Vec<String> {
        let title = |at: usize| quote(&self.table.header[at]);
        let has_comments = plan.entries.iter().any(|entry| entry.work.mark.comment().is_some());
        let comments = match self.columns.comments {
            Some(at) => format!("Your comments are in {}.", title(at)),
            None => "It has no column for comments, so yours are only on the feedback pages.".to_owned(),
        };
        let has_unread_locks = |&at: &usize| {
            let words: HashSet<_> = self.roll.rows.iter().map(|row| self.table.rows[row.index][at].trim()).collect();
            words.len() > 1 && self.roll.rows.iter().all(|row| row.frozen.is_none())
        };
        let locks = self.columns.can_change.filter(has_unread_locks);
        let separator = match self.table.separator {
            b';' => Some("semicolon"),
            b'\t' => Some("tab"),
            _ => None,
        };
        let sentences = [
            Some(format!("The marks are in {}, out of {}.", title(self.columns.grade), self.roll.maximum)),
            has_comments.then_some(comments),
            locks.map(|at| format!("Some rows are locked, as {} shows, and Moodle will skip those.", title(at))),
            separator.map(|name| format!("When you upload it, choose {name} as the separator.")),
            (self.has_decimal_comma && self.columns.is_english).then(|| {
                "It has decimal commas, which Moodle in English may misread; check the marks that it asks you to confirm."
                    .to_owned()
            }),
        ];
        sentences.into_iter().flatten().collect()
    }
}
