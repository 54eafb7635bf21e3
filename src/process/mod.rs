//! One child on a pty: start, read, write, stop, and why it would not start.

mod activity;
mod channel;
mod child;
mod diagnose;
mod family;
mod ffi;
mod helper;
mod kin;
mod leader;
mod libs;
mod lull;
mod orphans;
mod patience;
mod procfs;
mod program;
mod pty;
mod queries;
mod sandbox;
mod syscall;
mod waiting;
mod watchdog;

pub(crate) use child::{Child, StartError};
pub(crate) use ffi::{SignalsHeld, survive_file_size_limit};
pub(crate) use helper::run_as_helper;
pub(crate) use orphans::Orphanage;
pub(crate) use patience::Patience;
pub(crate) use procfs::{is_signal_ignored, work_so_far};
pub(crate) use program::{Launch, Program, on_path};
pub(crate) use pty::most_jobs;
pub(crate) use watchdog::Watchdog;
