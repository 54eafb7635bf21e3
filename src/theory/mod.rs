//! The games themselves: rules, solutions and ways to play. Nothing here knows of programs or their output.

pub(crate) mod game;
pub(crate) mod host;
pub(crate) mod playbook;
pub(crate) mod solver;
pub(crate) mod strategy;
