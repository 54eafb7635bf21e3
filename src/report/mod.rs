//! What people and other programs read: tables, JUnit, CSV, pictures and pages.

pub(crate) mod board_csv;
pub(crate) mod columns;
pub(crate) mod csv;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod junit;
pub(crate) mod map;
pub(crate) mod marks;
pub(crate) mod pages;
pub(crate) mod table;

use crate::outcome::Report;

/// A report, and whether it counts as a success for the exit status.
pub(crate) struct Graded {
    pub report: Report,
    pub passed: bool,
}

/// Which command the reports come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Hunt,
    Audit,
    Replay,
}
