//! A class's marks for a terminal, a spreadsheet, Gradescope and CI.

pub(crate) mod feedback;
pub(crate) mod gradescope;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod review;
pub(crate) mod sheet;
pub(crate) mod table;
