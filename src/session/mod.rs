//! The async loop for one game, and many attempts at once for a hunt or an audit.

mod attempts;
mod audit;
mod builder;
mod coach;
mod confirm;
mod examine;
mod fairness;
mod game;
mod hunt;
mod learn;
mod live;
mod opponent;
mod pool;
mod refusal;
mod scheduler;
mod seat;
#[cfg(test)]
mod tests;
mod venue;

pub(crate) use audit::{AuditSummary, ExampleGame, ProbesTried, audit, audit_for_marks};
pub use builder::Hunt;
pub(crate) use coach::{Desk, coach};
pub(crate) use hunt::hunt;
pub(crate) use learn::learn_entrant;
pub(crate) use live::replay_live;
pub(crate) use opponent::Entrant;
pub(crate) use pool::Pool;
pub(crate) use venue::{EndingQuestion, Limits, Progress, Venue};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic elsewhere ends the whole run, so a poisoned lock needs no handling of its own.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
