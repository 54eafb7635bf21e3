//! A command that is no game, such as a compiler, run to its end in a slot of the pool.

use std::time::Duration;

use super::venue::Venue;
use crate::error::{Error, Result};
use crate::event::{Event, Exit};
use crate::process::Program;
use crate::view::Screen;

const MOST_OUTPUT: usize = 1 << 20;

pub(crate) struct Chore {
    /// The error is a sentence on the limit that stopped it, or on why it did not start.
    pub exit: Result<Exit, String>,
    /// What it wrote, without escape codes.
    pub lines: Vec<String>,
}

/// `None` if it was interrupted. The program's budget for games does not run meanwhile.
pub(crate) async fn chore(program: &dyn Program, limit: Duration, venue: &Venue) -> Result<Option<Chore>> {
    let in_turn = async {
        let _slot = venue.pool.slot().await;
        run(program, limit).await
    };
    venue.pool.unless_interrupted(in_turn).await.transpose()
}

async fn run(program: &dyn Program, limit: Duration) -> Result<Chore> {
    let mut child = match program.start(limit.into()).await? {
        Ok(child) => child,
        Err(cause) => return Ok(Chore { exit: Err(cause), lines: Vec::new() }),
    };
    let (mut screen, mut lines, mut written) = (Screen::teleprinter(), Vec::new(), 0);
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
    Ok(Chore { exit, lines })
}
