//! Terminal bytes to what a person sees.

mod decode;
mod grid;
mod keys;
mod news;
mod passthrough;
mod row;
mod screen;
mod scrolling_text;

#[cfg(test)]
mod tests;

pub(crate) use decode::{Decoder, decode_file, encoding_of};
pub(crate) use grid::{Frame, Grid};
pub(crate) use keys::Keys;
pub(crate) use passthrough::{LEAVE_ALTERNATE, Passthrough, RESET};
pub(crate) use screen::Screen;

/// The size of the terminal that programs are given.
pub(crate) const COLUMNS: u16 = 120;
pub(crate) const ROWS: u16 = 40;
