//! Learning, hunting and auditing, against simulated programs whose truth is known.

mod auditing;
mod hunting;
mod learning;
mod pace;
