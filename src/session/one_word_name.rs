//! Whether a program reads a whole name. One that reads a word, as `scanf("%s")` does, takes the rest for the next reply.

use std::sync::Arc;

use super::game::Played;
use super::prepared_program::PreparedProgram;
use super::run_context::RunContext;
use crate::error::Result;
use crate::event::Event;
use crate::parse::question::Personal;
use crate::reader::record::{passages, personal_answers};
use crate::reader::talk::{Setup, Student};

/// How a set-up went, apart from its words, which may quote the name.
#[derive(PartialEq)]
struct Course {
    names: usize,
    answers: usize,
    /// How often its last line was written. A word that is left over for the first move has that asked for again.
    prompts: usize,
    has_ended: bool,
}

/// The same program, with the name typed as one word if its spaces change how the set-up goes.
pub(super) async fn with_readable_name(prepared: PreparedProgram, context: &RunContext) -> Result<PreparedProgram> {
    let student = &prepared.setup.student;
    if student.is_name_joined || !student.name.as_ref().is_some_and(|name| name.contains(' ')) {
        return Ok(prepared);
    }
    let joined =
        Setup { student: Student { is_name_joined: true, ..student.clone() }, ..Setup::clone(&prepared.setup) };
    let Some(spaced) = course(&prepared, &prepared.setup, context).await?.filter(|course| course.names > 0) else {
        return Ok(prepared);
    };
    match course(&prepared, &joined, context).await? {
        // One that asks for the name again has refused it.
        Some(course) if course != spaced && course.names <= spaced.names => {
            prepared.with_setup(joined, prepared.wording())
        }
        _ => Ok(prepared),
    }
}

async fn course(prepared: &PreparedProgram, setup: &Setup, context: &RunContext) -> Result<Option<Course>> {
    // A copy keeps what a derailed game seems to show from the real ones.
    let trial = prepared.with_setup(setup.clone(), Arc::default())?;
    let opening = Box::pin(async {
        let (played, child) = trial.play(trial.timeout.into(), |_, _, _| None).await?;
        child.stop().await;
        Ok(Course::of(&played))
    });
    Ok(context.in_slot(async { context.within_budget(opening).await.transpose() }).await?.flatten())
}

impl Course {
    fn of(played: &Played) -> Self {
        let events: Vec<_> = played.events.iter().map(|(_, event)| event.clone()).collect();
        let lines = passages(&events, false).concat();
        let last = lines.iter().rfind(|line| !line.is_empty());
        Self {
            names: personal_answers(&events).iter().filter(|answer| answer.wanted == Personal::Name).count(),
            answers: events.iter().filter_map(Event::typed).count(),
            prompts: last.map_or(0, |last| lines.iter().map(|line| line.matches(last).count()).sum()),
            has_ended: events.iter().any(|event| matches!(event, Event::Exited(_))),
        }
    }
}
