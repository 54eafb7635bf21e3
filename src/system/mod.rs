//! Processes and files. Nothing here knows the rules of a game.

pub(crate) mod process;
pub(crate) mod store;
