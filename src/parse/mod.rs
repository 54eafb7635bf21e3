//! From a terminal's bytes to lines, words, numbers, boards, menus and questions. Nothing here knows a game's state.

pub(crate) mod board;
pub(crate) mod dialect;
pub(crate) mod drawing;
mod lazy_regex;
pub(crate) mod menu;
pub(crate) mod question;
pub(crate) mod range;
#[cfg(test)]
mod tests;
pub(crate) mod view;
pub(crate) mod words;
