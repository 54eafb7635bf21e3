//! From events to verdicts and learnt rules. Nothing here does I/O or reads a clock.

pub(crate) mod advice;
pub(crate) mod fit;
pub(crate) mod learn;
pub(crate) mod record;
pub(crate) mod referee;
pub(crate) mod talk;
