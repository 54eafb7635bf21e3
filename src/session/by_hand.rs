//! A game that a person plays, and that nobody judges.

use super::program_spec::ProgramSpec;
use super::run_context::RunContext;
use super::seat::converse;
use crate::error::Result;
use crate::event::{Cue, Event, Wait};
use crate::system::process::TurnLimit;

/// A program that writes more than this without asking anything is taken to loop.
const MOST_OUTPUT: usize = 8 << 20;

/// The terminal of a person who plays.
pub(crate) trait UserTerminal {
    fn show(&mut self, output: &str);
    /// Shows what the program was sent, unless the person has just typed it.
    fn echo(&mut self, typed: &str);
    fn say(&mut self, words: &str);
    /// A line from the person, at the program's prompt or at `own`. `None` if they have left.
    fn ask(&mut self, own: Option<&str>) -> Option<String>;
}

pub(crate) async fn play_by_hand(
    spec: &ProgramSpec,
    context: &RunContext,
    terminal: &mut dyn UserTerminal,
) -> Result<()> {
    terminal.say("What you type goes to the program, until it ends or you type quit.");
    let (program, mut written) = (spec.program(), 0);
    let mut react = |event: &Event| {
        written = match event {
            Event::Output(output) => written + output.len(),
            _ if event.typed().is_some() => 0,
            _ => written,
        };
        let cue = relay(terminal, event, |_, line| Some(line));
        match event {
            Event::Exited(exit) => terminal.say(&format!("It {exit}.")),
            _ if written > MOST_OUTPUT => terminal.say("It writes without end, so it is stopped."),
            _ => return Ok(cue),
        }
        Ok(Cue::End)
    };
    let turn_limit = TurnLimit { real_time: true, ..context.limits.timeout.into() };
    match context.in_slot(converse(&*program, turn_limit, &mut react)).await? {
        Some(Ok((_, child))) => child.stop().await,
        Some(Err(cause)) => terminal.say(&cause),
        None => {}
    }
    Ok(())
}

/// Shows `event`, and asks the person if the program waits. `pass_on` may keep a line back, and another is then read.
pub(super) fn relay(
    terminal: &mut dyn UserTerminal,
    event: &Event,
    pass_on: impl Fn(&mut dyn UserTerminal, String) -> Option<String>,
) -> Cue {
    display(terminal, event);
    match event {
        Event::Waiting(Wait::Quiet(quiet)) if *quiet < Wait::LONG => Cue::Listen,
        Event::Waiting(_) | Event::TimedOut => {
            while let Some(line) = terminal.ask(None).filter(|line| line.trim() != "quit") {
                if let Some(line) = pass_on(terminal, line) {
                    return Cue::Give(Event::Answer(line));
                }
            }
            Cue::End
        }
        Event::Exited(_) | Event::Left => Cue::End,
        _ => Cue::Listen,
    }
}

pub(super) fn display(terminal: &mut dyn UserTerminal, event: &Event) {
    match event {
        Event::Output(output) => terminal.show(output),
        _ => event.typed().into_iter().for_each(|typed| terminal.echo(typed)),
    }
}
