//! Simulated programs for tests. They run in-process, repeat from a seed, and know the truth about their games.
//!
//! A [`Design`] says what a program is like, and a [`SimulatedProgram`] lets `session` start it. To give one a new
//! habit, write a [`Question`] for before play or a [`Habit`] for the move prompt; `habits` and `questions` have examples.

mod design;
mod game;
pub(crate) mod habits;
mod program;
pub(crate) mod questions;
mod samples;
mod voice;

pub(crate) use design::{Design, Fault};
pub(crate) use game::SimulatedGame;
pub(crate) use habits::Habit;
pub(crate) use program::SimulatedProgram;
pub(crate) use questions::Question;
pub(crate) use samples::{every_family, in_several_voices, with_each_question};
pub(crate) use voice::{Voice, pick};
