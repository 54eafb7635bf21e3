//! Printing results, and the exit status that follows from them.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::{TROUBLE, console};
use crate::error::Result;
use crate::report::{Graded, Kind, junit, table};
use crate::system::store;

const WIDEST_TEXT: usize = 80;

#[derive(Args, Debug)]
#[command(next_help_heading = "Output")]
pub(super) struct ResultFlags {
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,

    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

/// All that a command has to report.
#[derive(Default)]
pub(super) struct Batch {
    pub results: Vec<Graded>,
    /// Each program or recording that the harness could not finish with, and why.
    pub unfinished: Vec<(String, String)>,
    /// The signal that cut the command short.
    pub signal: Option<i32>,
}

/// Whether the JSON is one object or an array of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    One,
    Many,
}

impl ResultFlags {
    /// Fails now, and not after the games, if the results could not be written.
    pub fn check(&self) -> Result<()> {
        self.junit.as_deref().map_or(Ok(()), |path| store::Kind::Junit.check(path))
    }

    pub fn publish(&self, batch: &Batch, kind: Kind, shape: Shape) -> Result<ExitCode> {
        let reports: Vec<_> = batch.results.iter().map(|result| &result.report).collect();
        match (self.json, shape, reports.first()) {
            (true, Shape::One, Some(report)) => console::print_json(report)?,
            (true, Shape::Many, _) => console::print_json(&reports)?,
            (false, _, Some(_)) => console::print(&table::render(&batch.results, kind, text_width()))?,
            (_, _, None) => {}
        }
        for (name, why) in &batch.unfinished {
            console::tell(&format!("error: {name}: {why}"));
        }
        if let Some(path) = &self.junit {
            store::Kind::Junit.write(path, |out| junit::write(&batch.results, &batch.unfinished, kind, out))?;
        }
        Ok(match batch.signal {
            Some(signal) => {
                console::tell("Interrupted. Every game that was won before that is saved.");
                interrupted(signal)
            }
            None if !batch.unfinished.is_empty() => ExitCode::from(TROUBLE),
            None if batch.results.iter().all(|result| result.passed) => ExitCode::SUCCESS,
            None => ExitCode::FAILURE,
        })
    }
}

/// The exit status after a signal.
pub(super) fn interrupted(signal: i32) -> ExitCode {
    ExitCode::from(u8::try_from(128 + signal).unwrap_or(TROUBLE))
}

pub(super) fn text_width() -> usize {
    terminal_size::terminal_size_of(std::io::stdout()).map_or(WIDEST_TEXT, |(width, _)| WIDEST_TEXT.min(width.0.into()))
}
