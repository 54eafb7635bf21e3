//! The games themselves: rules, solutions and ways to play. Nothing here knows of programs or their output.

pub(crate) mod game;
#[cfg(feature = "referee")]
pub(crate) mod host;
#[cfg(feature = "referee")]
pub(crate) mod playbook;
pub(crate) mod solver;
#[cfg(feature = "referee")]
pub(crate) mod strategy;
