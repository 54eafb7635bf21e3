//! One game with a person in the human's seat.

use std::cell::RefCell;
use std::time::Duration;

use tokio::time::Instant;

use super::confirm::confirm;
use super::game::{Played, play};
use super::learn::learn_afresh;
use super::opponent::{Entrant, Opponent};
use super::seat::{converse, resume};
use super::venue::Venue;
use crate::advice;
use crate::coach::{Coach, Response, hint_for_words};
use crate::error::Result;
use crate::event::{Cue, Event, Reply, Wait};
use crate::game::Game;
use crate::outcome::{Coverage, Ending, Report, Verdict};
use crate::process::Child;
use crate::record::passages;
use crate::referee::Referee;
use crate::talk::Setup;

/// Where the person sits.
pub(crate) trait Desk {
    fn show(&mut self, output: &str);
    /// Shows what the program was sent, unless the person has just typed it.
    fn echo(&mut self, typed: &str);
    fn say(&mut self, words: &str);
    /// A line from the person, at the program's prompt or at `own`. `None` if they have left.
    fn ask(&mut self, own: Option<&str>) -> Option<String>;
}

/// With `may_learn`, a program that cannot be read from the start is given up at once, and there is no report.
pub(crate) async fn coach(
    entrant: Entrant,
    venue: &Venue,
    may_learn: bool,
    desk: &mut dyn Desk,
) -> Result<Option<Report>> {
    let opponent = Opponent::prepare(entrant, venue.limits.timeout)?;
    if opponent.entrant.needs_learning() {
        return unfollowed(&opponent, desk).await.map(Some);
    }
    let setup = &opponent.setup;
    desk.say("At your move, type ? for a hint, auto to let the solver finish, or quit.");
    let (desk, mut coach) = (RefCell::new(desk), Coach::new(setup.form().first_label()));
    let choose =
        |game: &Game, referee: &Referee| ask_for_move(&opponent, &mut coach, *desk.borrow_mut(), game, referee);
    let watch = |event: &Event| display(*desk.borrow_mut(), event);
    let (mut played, _, mut child) =
        play(&*opponent.program, setup, opponent.wording(), opponent.timeout.into(), choose, watch).await?;
    played.chosen_by = coach.chosen_by;
    let (desk, is_unread) = (desk.into_inner(), played.ending.verdict == Verdict::NotUnderstood);
    let needs_learning = is_unread && may_learn && played.chosen_by.is_empty();
    let is_running = matches!(played.events.last(), Some((_, Event::Waiting(_) | Event::TimedOut)));
    if needs_learning || !is_unread || played.is_unproven || !is_running {
        // Only once it has stopped are the files that it wrote known.
        child.stop().await;
        return if needs_learning {
            Ok(None)
        } else {
            judge(&opponent, played, venue, may_learn, desk).await.map(Some)
        };
    }
    let mut report = opponent.conclude(&played, played.ending.clone(), 1, Coverage::default())?;
    desk.say(&format!("I cannot follow this game any more. {}", by_hand_usage(setup)));
    let cue = relay(desk, setup);
    let rest = resume(&mut *child, Instant::now(), cue, &mut |event: &Event| Ok(by_hand(desk, setup, event))).await?;
    keep_by_hand(&opponent, Some(&played), (&rest, child), &mut report).await?;
    Ok(Some(report))
}

/// As in a hunt, a win is confirmed, and a game is not held against a program that plays other rules than those given.
async fn judge(
    opponent: &Opponent,
    mut played: Played,
    venue: &Venue,
    may_learn: bool,
    desk: &mut dyn Desk,
) -> Result<Report> {
    let (told, mut lesson) = (&opponent.setup, None);
    match (played.provisional_verdict(), &played.game) {
        (Verdict::IllegalMove | Verdict::Misreport, _) if may_learn => {
            desk.say("That went against the rules, so I am checking whether it plays others.");
            let seen = learn_afresh(&opponent.program, told, true, venue).await?;
            if !seen.differences(told).is_empty() {
                let detail = format!("{} Start again with those flags, or with none.", advice::contrast(&seen, told));
                let plays = seen.plays().map(|plays| plays.words());
                return Ok(Report { detail, plays, ..opponent.conclude_unjudged(played, 1)? });
            }
        }
        (Verdict::Won, _) => match confirm(opponent, played, 1, venue).await? {
            Ok(win) => played = win,
            Err(other_ending) => return Ok(other_ending),
        },
        (Verdict::Lost, Some(game)) => lesson = advice::coached_loss(game, &*opponent.table_for(game)?),
        _ => {}
    }
    opponent.conclude(&played, played.ending.clone().and(lesson), 1, Coverage::default())
}

fn ask_for_move(
    opponent: &Opponent,
    coach: &mut Coach,
    desk: &mut dyn Desk,
    game: &Game,
    referee: &Referee,
) -> Result<Option<Reply>> {
    let (table, position, mut own_prompt) = (opponent.table_for(game)?, game.position(), None);
    if let Some(chosen) = coach.automatic_move(&table, position) {
        return Ok(Some(chosen.into()));
    }
    while let Some(line) = desk.ask(own_prompt.take()) {
        match coach.respond(&line, &table, position, |chosen| referee.talk.parts(chosen.into())) {
            Response::Play(chosen) => return Ok(Some(chosen.into())),
            Response::Say(words) => desk.say(&words),
            Response::AskOn(prompt) => own_prompt = Some(prompt),
            Response::Quit => break,
        }
    }
    Ok(None)
}

fn display(desk: &mut dyn Desk, event: &Event) {
    match event {
        Event::Output(output) => desk.show(output),
        _ => event.typed().into_iter().for_each(|typed| desk.echo(typed)),
    }
}

/// A game that is only relayed, as its rules or its way of typing a move are unknown.
async fn unfollowed(opponent: &Opponent, desk: &mut dyn Desk) -> Result<Report> {
    let setup = &opponent.entrant.setup;
    desk.say(&format!("I cannot follow this program. {}", by_hand_usage(setup)));
    match converse(&*opponent.program, opponent.timeout.into(), &mut |event: &Event| Ok(by_hand(desk, setup, event)))
        .await?
    {
        Ok((events, child)) => {
            let ending = Ending::new(Verdict::NotUnderstood, "The game was not judged.");
            let mut report = Report { attempts: 1, ..opponent.entrant.report(ending) };
            keep_by_hand(opponent, None, (&events, child), &mut report).await.map(|()| report)
        }
        Err(cause) => Ok(opponent.entrant.report(Ending::new(Verdict::CannotStart, cause))),
    }
}

fn by_hand_usage(setup: &Setup) -> String {
    format!("What you type now goes to it as it is, until you type quit. {}", hint_by_hand(setup, ""))
}

fn hint_by_hand(setup: &Setup, words: &str) -> String {
    if setup.basis.is_complete() {
        hint_for_words(&setup.rules, setup.opening.has_heaps(), words)
    } else {
        "For hints, start again with its rules as flags.".to_owned()
    }
}

fn by_hand(desk: &mut dyn Desk, setup: &Setup, event: &Event) -> Cue {
    display(desk, event);
    match event {
        Event::Waiting(Wait::Quiet(quiet)) if *quiet < Wait::LONG => Cue::Listen,
        Event::Waiting(_) | Event::TimedOut => relay(desk, setup),
        Event::Exited(_) | Event::Left => Cue::End,
        _ => Cue::Listen,
    }
}

fn relay(desk: &mut dyn Desk, setup: &Setup) -> Cue {
    while let Some(line) = desk.ask(None).filter(|line| line.trim() != "quit") {
        match line.trim_start().strip_prefix('?') {
            Some(words) => desk.say(&hint_by_hand(setup, words)),
            None => return Cue::Give(Event::Answer(line)),
        }
    }
    Cue::End
}

/// Nobody judged such a game, so it gets a transcript and no recording.
async fn keep_by_hand(
    opponent: &Opponent,
    judged: Option<&Played>,
    (rest, child): (&[(Duration, Event)], Box<dyn Child>),
    report: &mut Report,
) -> Result<()> {
    let files = child.files();
    child.stop().await;
    let Some(shelf) = opponent.shelf.as_ref().filter(|_| !rest.is_empty()) else { return Ok(()) };
    let events = judged.into_iter().flat_map(|played| &played.events).chain(rest).map(|(_, event)| event);
    let path = shelf.save_unjudged(&passages(events, false).concat(), &files)?;
    report.detail += &format!(" All that you played by hand is in {}.", path.display());
    report.transcript = Some(path);
    Ok(())
}
