//! Terminal bytes to what a person sees.

mod decode;
mod grid;
mod keys;
mod mirror;
mod news;
mod paper;
mod row;
mod screen;

#[cfg(test)]
mod tests;

pub(crate) use decode::{Decoder, decode_file, encoding_of};
pub(crate) use grid::{Frame, Grid};
pub(crate) use keys::Keys;
pub(crate) use mirror::{LEAVE_ALTERNATE, Mirror, RESET};
pub(crate) use screen::Screen;

/// The size of the terminal that programs are given.
pub(crate) const COLUMNS: u16 = 120;
pub(crate) const ROWS: u16 = 40;
