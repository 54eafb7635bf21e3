//! Games against a program: one at a time for a person, or many at once for learning, a hunt, an audit or marks.

mod audit;
mod builder;
mod by_hand;
mod campaign;
mod coach;
mod confirm;
mod deadline;
mod game;
mod hunt;
mod learn;
mod learn_then_play;
mod live;
mod one_word_name;
mod person;
mod pool;
mod prepared_program;
mod program_spec;
mod recheck_alone;
mod refusal;
mod run_context;
mod scheduler;
mod seat;
mod starts;
#[cfg(test)]
mod tests;

pub(crate) use audit::{
    AuditSummary, ExampleGame, ProbesTried, audit, audit_for_marks, without_our_folders, without_our_paths,
};
pub use builder::Hunt;
pub(crate) use by_hand::{UserTerminal, play_by_hand};
pub(crate) use coach::{coach, hear_questions};
pub(crate) use hunt::hunt;
pub(crate) use learn::learn_program;
pub(crate) use live::replay_live;
pub(crate) use person::Wishes;
pub(crate) use pool::Pool;
pub(crate) use program_spec::ProgramSpec;
pub(crate) use run_context::{EndingQuestion, Limits, Progress, RunContext};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic elsewhere ends the whole run, so a poisoned lock needs no handling of its own.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
