//! Running a command that reads no input, such as a compiler, to its end.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::event::{Event, Exit};
use crate::parse::view::Screen;
use crate::system::process::Program;

const MOST_OUTPUT: usize = 1 << 20;

pub(super) struct Finished {
    /// The error is a sentence on the limit that stopped it, or on why it did not start.
    pub exit: Result<Exit, String>,
    /// What it wrote, without escape codes.
    pub lines: Vec<String>,
}

pub(super) async fn run_to_end(program: &dyn Program, limit: Duration) -> Result<Finished> {
    let mut child = match program.start(limit.into()).await? {
        Ok(child) => child,
        Err(cause) => return Ok(Finished { exit: Err(cause), lines: Vec::new() }),
    };
    let (mut screen, mut lines, mut written) = (Screen::without_grid(), Vec::new(), 0);
    let exit = loop {
        match child.next().await.map_err(|error| Error::io("read from a build", error))? {
            Event::Output(output) if written < MOST_OUTPUT => {
                written += output.len();
                screen.push(&output);
                lines.extend(screen.take_lines());
            }
            Event::Exited(exit) => break child.breach().map_or(Ok(exit), Err),
            Event::TimedOut => break Err(format!("It took longer than the limit of {} s.", limit.as_secs_f64())),
            _ => {}
        }
    };
    lines.extend(Some(screen.unfinished()).filter(|line| !line.is_empty()));
    Ok(Finished { exit, lines })
}
