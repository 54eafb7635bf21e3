//! The shapes that a line of text may have. Nothing here knows the state of a game.

pub(crate) mod drawing;
pub(crate) mod menu;
pub(crate) mod range;
#[cfg(test)]
mod tests;
