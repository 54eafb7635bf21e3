//! Canvas's gradebook, cut down to one assignment and the students who get a mark.
//!
//! Canvas takes every further column for an assignment, and an empty cell for a mark that is withdrawn.

use std::io::{self, Write};

use super::names::plain;
use super::table::Table;
use super::{Plan, Roll, Row, number};
use crate::class::Platform;
use crate::text::{list, quote};

/// The columns that identify a student, in the order and the spelling that the importer wants.
const IDENTITY: [&str; 9] = [
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
];
const POINTS_POSSIBLE: &str = "Points Possible";

pub(crate) struct Gradebook {
    table: Table,
    identity: Vec<(&'static str, usize)>,
    assignment: usize,
    pub roll: Roll,
}

impl Gradebook {
    pub fn parse(text: &str, title: Option<&str>) -> Result<Self, String> {
        let table = Table::parse(text)?;
        let mut identity = Vec::new();
        for title in IDENTITY {
            identity.extend(table.column(title)?.map(|at| (title, at)));
        }
        let needed = |title| {
            table
                .column(title)?
                .ok_or_else(|| format!("it has no column {title}; give the export of Canvas's gradebook"))
        };
        let names = match table.column("LastName")? {
            Some(last) => vec![last, needed("FirstName")?],
            None => vec![needed("Student")?],
        };
        let (id, _) = (needed("ID")?, needed("Section")?);
        let assignment = find_assignment(&table, title)?;
        let is_points = |cells: &&Vec<String>| plain(&cells[names[0]]).contains(&plain(POINTS_POSSIBLE));
        let points = table.rows.iter().filter(|cells| cells[id].trim().is_empty()).find(is_points);
        let points = points.ok_or("it has no row \"Points Possible\", so the maximum is unknown; export it again")?;
        let maximum = number::maximum(&points[assignment])?;
        let mut rows = Vec::new();
        for (index, cells) in table.rows.iter().enumerate().filter(|(_, cells)| !cells[id].trim().is_empty()) {
            let name = names.iter().map(|&at| cells[at].trim()).collect::<Vec<_>>().join(", ");
            let (id, grade) = (cells[id].trim().to_owned(), cells[assignment].trim().to_owned());
            if !id.chars().all(|c| c.is_ascii_digit()) {
                return Err(format!(
                    "the ID of {} is {}, and not plain digits; export it again",
                    quote(&name),
                    quote(&id)
                ));
            }
            let frozen = match &*plain(&grade) {
                "ex" => Some("is excused"),
                "n/a" => Some("does not have this assignment"),
                _ => None,
            };
            rows.push(Row { index, id, name: Some(name), grade, frozen, ..Row::default() });
        }
        Ok(Self {
            table,
            identity,
            assignment,
            roll: Roll { platform: Platform::Canvas, maximum, rows, may_hide_groups: false },
        })
    }

    /// With commas and decimal points, whatever a spreadsheet made of them. The importer strips no byte order mark.
    pub fn write(&self, plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
        let line = |cell: &dyn Fn(&str, usize) -> String, last: String| {
            self.identity.iter().map(|&(title, at)| cell(title, at)).chain([last]).collect::<Vec<_>>()
        };
        let header = line(&|title, _| title.to_owned(), self.title().to_owned());
        let mut points = line(&|_, _| String::new(), self.roll.maximum.to_string());
        points[0] = POINTS_POSSIBLE.to_owned();
        let mut entries: Vec<_> = plan.entries.iter().collect();
        entries.sort_by_key(|entry| entry.row.index);
        let marks = entries.iter().map(|entry| {
            line(&|_, at| self.table.rows[entry.row.index][at].trim().to_owned(), number::show(entry.grade))
        });
        Table { separator: b',', header, rows: [points].into_iter().chain(marks).collect() }.write(out)
    }

    /// Sentences on where the marks went.
    pub fn advice(&self, plan: &Plan) -> Vec<String> {
        let mut sentences = vec![format!("The marks are in {}, out of {}.", quote(self.title()), self.roll.maximum)];
        if plan.entries.iter().any(|entry| entry.work.mark.comment().is_some()) {
            sentences.push("Canvas imports no comments, so yours are only on the feedback pages.".to_owned());
        }
        sentences
    }

    fn title(&self) -> &str {
        self.table.header[self.assignment].trim()
    }
}

/// Only an assignment's title ends in its id. Canvas would offer to make a new assignment of any other.
fn find_assignment(table: &Table, wanted: Option<&str>) -> Result<usize, String> {
    let bare = |at: usize| {
        let (title, id) = table.header[at].trim().strip_suffix(')')?.rsplit_once('(')?;
        id.parse::<u64>().is_ok().then(|| plain(title))
    };
    let all: Vec<_> = (0..table.header.len()).filter(|&at| bare(at).is_some()).collect();
    let titles = |columns: &[usize]| list(&Vec::from_iter(columns.iter().map(|&at| quote(&table.header[at]))), "or");
    if all.is_empty() {
        return Err("no column is an assignment's, with a title such as \"Lab 3 (880)\"".to_owned());
    }
    let wanted = wanted.ok_or_else(|| format!("name the assignment with --column: {}", titles(&all)))?;
    if let Some(at) = table.column(wanted)?.filter(|at| all.contains(at)) {
        return Ok(at);
    }
    match &Vec::from_iter(all.iter().copied().filter(|&at| bare(at) == Some(plain(wanted))))[..] {
        [] => Err(format!("no assignment is called {}; give {}", quote(wanted), titles(&all))),
        &[only] => Ok(only),
        several => Err(format!("{} could be {}; give it with its number", quote(wanted), titles(several))),
    }
}
