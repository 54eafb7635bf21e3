//! One game with a person in the human's seat.

use std::time::Duration;

use tokio::time::Instant;

use super::by_hand::{UserTerminal, relay};
use super::confirm::confirm;
use super::game::{Played, play};
use super::learn::learn_afresh;
use super::one_word_name::with_readable_name;
use super::person::{Person, Wishes};
use super::prepared_program::PreparedProgram;
use super::program_spec::ProgramSpec;
use super::run_context::RunContext;
use super::seat::{converse, resume};
use crate::coach::{Coach, Response, hint_for_words};
use crate::error::Result;
use crate::event::{Cue, Event, Reply, Wait};
use crate::outcome::{Coverage, Ending, Report, Verdict};
use crate::reader::advice;
use crate::reader::record::passages;
use crate::reader::referee::Referee;
use crate::reader::talk::Setup;
use crate::system::process::{Child, TurnLimit};
use crate::theory::game::Game;

const LEFT_BEFORE_PLAY: &str = "The game was left before play began.";

/// Starts a program that is yet to be learnt, so that the person can answer its questions first. There is a report
/// only if they leave.
pub(crate) async fn hear_questions(
    spec: ProgramSpec,
    context: &RunContext,
    terminal: &mut dyn UserTerminal,
    wishes: &mut Wishes,
) -> Result<Option<Report>> {
    let prepared = with_readable_name(PreparedProgram::prepare(spec, context.limits.timeout)?, context).await?;
    let mut person = Person::new(terminal, wishes).for_questions_only();
    let (setup, limit) = (&prepared.setup, prepared.timeout.into());
    let (played, _, child) =
        play(&*prepared.program, setup, prepared.wording(), limit, |_, _, _| Ok(None), &mut person).await?;
    child.stop().await;
    if person.has_quit {
        return Ok(Some(prepared.spec.report(Ending::new(Verdict::Lost, LEFT_BEFORE_PLAY))));
    }
    person.keep_answers(&played);
    Ok(None)
}

/// With `may_learn`, a program that cannot be read from the start is given up at once, and there is no report.
pub(crate) async fn coach(
    spec: ProgramSpec,
    context: &RunContext,
    may_learn: bool,
    terminal: &mut dyn UserTerminal,
    wishes: &mut Wishes,
) -> Result<Option<Report>> {
    let prepared = with_readable_name(PreparedProgram::prepare(spec, context.limits.timeout)?, context).await?;
    if prepared.spec.needs_learning() {
        return unfollowed(&prepared, terminal).await.map(Some);
    }
    let setup = &prepared.setup;
    terminal.say("At a question or your move, type ? for a hint, auto to let the solver finish, or quit.");
    let (mut person, mut coach) = (Person::new(terminal, wishes), Coach::new(setup.form().first_label()));
    let choose = |person: &mut Person<'_>, game: &Game, referee: &Referee| {
        coach.is_automatic |= person.wishes.is_automatic;
        ask_for_move(&prepared, &mut coach, person.terminal, game, referee)
    };
    let (mut played, _, mut child) =
        play(&*prepared.program, setup, prepared.wording(), in_real_time(&prepared), choose, &mut person).await?;
    if person.has_quit {
        child.stop().await;
        return Ok(Some(prepared.spec.report(Ending::new(Verdict::Lost, LEFT_BEFORE_PLAY))));
    }
    person.keep_answers(&played);
    played.chosen_by = coach.chosen_by;
    let is_unread = played.ending.verdict == Verdict::NotUnderstood;
    let is_running = matches!(played.events.last(), Some((_, Event::Waiting(_) | Event::TimedOut)));
    // An answer that made it stop would do so again.
    let needs_learning =
        is_unread && may_learn && played.chosen_by.is_empty() && (is_running || !person.has_answered());
    let (terminal, prepared) = (person.terminal, prepared.with_setup(Setup::clone(&played.setup), prepared.wording())?);
    let setup = &prepared.setup;
    if needs_learning || !is_unread || played.is_unproven || !is_running {
        // The files that it wrote are known only once it has stopped.
        child.stop().await;
        return if needs_learning {
            Ok(None)
        } else {
            judge(&prepared, played, context, may_learn, terminal).await.map(Some)
        };
    }
    let mut report = prepared.conclude(&played, played.ending.clone(), 1, Coverage::default())?;
    terminal.say(&format!("I cannot follow this game any more. {}", by_hand_usage(setup)));
    let cue = by_hand(terminal, setup, &Event::Waiting(Wait::Settled));
    let rest =
        resume(&mut *child, Instant::now(), cue, &mut |event: &Event| Ok(by_hand(terminal, setup, event))).await?;
    keep_by_hand(&prepared, Some(&played), (&rest, child), &mut report).await?;
    Ok(Some(report))
}

/// As in a hunt, a win is confirmed, and a game is not held against a program that plays other rules than those given.
async fn judge(
    prepared: &PreparedProgram,
    mut played: Played,
    context: &RunContext,
    may_learn: bool,
    terminal: &mut dyn UserTerminal,
) -> Result<Report> {
    let (told, mut lesson) = (&prepared.setup, None);
    match (played.provisional_verdict(), &played.game) {
        (Verdict::IllegalMove | Verdict::Misreport, _) if may_learn => {
            terminal.say("That went against the rules, so I am checking whether it plays others.");
            let seen = learn_afresh(&prepared.program, told, true, context).await?;
            if !seen.differences(told).is_empty() {
                let detail = format!("{} Start again with those flags, or with none.", advice::contrast(&seen, told));
                let plays = seen.plays().map(|plays| plays.words());
                return Ok(Report { detail, plays, ..prepared.conclude_unjudged(played, 1)? });
            }
        }
        (Verdict::Won, _) => match confirm(prepared, played, 1, context).await? {
            Ok(win) => played = win,
            Err(other_ending) => return Ok(other_ending),
        },
        (Verdict::Lost, Some(game)) => lesson = advice::coached_loss(game, &*prepared.table_for(game)?),
        _ => {}
    }
    prepared.conclude(&played, played.ending.clone().and(lesson), 1, Coverage::default())
}

fn ask_for_move(
    prepared: &PreparedProgram,
    coach: &mut Coach,
    terminal: &mut dyn UserTerminal,
    game: &Game,
    referee: &Referee,
) -> Result<Option<Reply>> {
    let (table, position, mut own_prompt) = (prepared.table_for(game)?, game.position(), None);
    if let Some(chosen) = coach.automatic_move(&table, position) {
        return Ok(Some(chosen.into()));
    }
    while let Some(line) = terminal.ask(own_prompt.take()) {
        match coach.respond(&line, &table, position, |chosen| referee.talk.parts(chosen.into())) {
            Response::Play(chosen) => return Ok(Some(chosen.into())),
            Response::Say(words) => terminal.say(&words),
            Response::AskOn(prompt) => own_prompt = Some(prompt),
            Response::Quit => break,
        }
    }
    Ok(None)
}

/// A person reads along, so the program keeps its own pace.
fn in_real_time(prepared: &PreparedProgram) -> TurnLimit {
    TurnLimit { real_time: true, ..prepared.timeout.into() }
}

/// A game that is only relayed, as its rules or its way of typing a move are unknown.
async fn unfollowed(prepared: &PreparedProgram, terminal: &mut dyn UserTerminal) -> Result<Report> {
    let setup = &prepared.spec.setup;
    terminal.say(&format!("I cannot follow this program. {}", by_hand_usage(setup)));
    match converse(&*prepared.program, in_real_time(prepared), &mut |event: &Event| Ok(by_hand(terminal, setup, event)))
        .await?
    {
        Ok((events, child)) => {
            let ending = Ending::new(Verdict::NotUnderstood, "The game was not judged.");
            let mut report = Report { attempts: 1, ..prepared.spec.report(ending) };
            keep_by_hand(prepared, None, (&events, child), &mut report).await.map(|()| report)
        }
        Err(cause) => Ok(prepared.spec.report(Ending::new(Verdict::CannotStart, cause))),
    }
}

fn by_hand_usage(setup: &Setup) -> String {
    format!("What you type now goes to it as it is, until you type quit. {}", hint_by_hand(setup, ""))
}

fn hint_by_hand(setup: &Setup, words: &str) -> String {
    if setup.sources.is_complete() {
        hint_for_words(&setup.rules, setup.opening.has_heaps(), words)
    } else {
        "For hints, start again with its rules as flags.".to_owned()
    }
}

fn by_hand(terminal: &mut dyn UserTerminal, setup: &Setup, event: &Event) -> Cue {
    relay(terminal, event, |terminal, line| {
        let Some(words) = line.trim_start().strip_prefix('?') else { return Some(line) };
        terminal.say(&hint_by_hand(setup, words));
        None
    })
}

/// Nobody judged such a game, so it gets a transcript and no recording.
async fn keep_by_hand(
    prepared: &PreparedProgram,
    judged: Option<&Played>,
    (rest, child): (&[(Duration, Event)], Box<dyn Child>),
    report: &mut Report,
) -> Result<()> {
    let files = child.files();
    child.stop().await;
    let Some(folder) = prepared.folder.as_ref().filter(|_| !rest.is_empty()) else { return Ok(()) };
    let events = judged.into_iter().flat_map(|played| &played.events).chain(rest).map(|(_, event)| event);
    let path = folder.save_unjudged(&passages(events, false).concat(), &files)?;
    report.detail += &format!(" All that you played by hand is in {}.", path.display());
    report.transcript = Some(path);
    Ok(())
}
