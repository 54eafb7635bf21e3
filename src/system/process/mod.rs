//! What a game needs of a program, and one child on a pty: start, read, write, stop, and why it would not start.

mod activity;
mod channel;
mod child;
mod diagnose;
mod ffi;
mod interface;
mod launch;
mod leader;
mod libs;
mod orphans;
mod process_tree;
mod procfs;
mod program;
mod pty;
mod queries;
mod quiet_timer;
mod sandbox;
mod scratch;
mod syscall;
mod turn_limit;
mod waiting;
mod watchdog;
mod workdir;

pub(crate) use ffi::{SignalsHeld, survive_file_size_limit};
#[cfg(test)]
pub(crate) use interface::{BoxFuture, Started};
pub(crate) use interface::{Child, NoChild, Program};
pub(crate) use launch::{Launch, on_path};
pub(crate) use orphans::OrphanReaper;
pub(crate) use procfs::{is_signal_ignored, work_so_far};
pub(crate) use program::{PtyProgram, prepare};
pub(crate) use pty::most_jobs;
pub(crate) use sandbox::Refusal;
pub(crate) use scratch::Scratch;
pub(crate) use turn_limit::TurnLimit;
pub(crate) use watchdog::{Watchdog, run_as_watchdog};
pub(crate) use workdir::GameFiles;

/// This path leads to the running build, even if its file has been replaced since.
const OWN_FILE: &str = "/proc/self/exe";
