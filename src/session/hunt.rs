//! The hunt: play until one game is won.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::Duration;

use tokio::time::Instant;

use super::campaign::{Attempt, Campaign, Next};
use super::confirm::confirm;
use super::deadline::Deadline;
use super::game::{Played, WithChild};
use super::learn_then_play::learn_then_play;
use super::lock;
use super::one_word_name::with_readable_name;
use super::prepared_program::PreparedProgram;
use super::program_spec::ProgramSpec;
use super::recheck_alone::SuspectedFault;
use super::run_context::RunContext;
use crate::error::Result;
use crate::event::Reply;
use crate::outcome::{Ending, Report, Verdict};
use crate::reader::advice;
use crate::system::process::TurnLimit;
use crate::text::count;
use crate::theory::game::Family;
use crate::theory::strategy::{Explorer, Goal, Observer, Plan};

const FAULTS_IN_A_ROW: usize = 3;
/// A fault that is only suspected settles nothing, and another game may be won or show it plainly.
const SUSPICIONS_IN_A_ROW: usize = 100;
/// Where more games than this were in doubt for each sure one, the sure ones may be misread too.
const SUSPICIONS_TO_FAULT: usize = 4;
/// Games in doubt are spaced so that a row of them lasts two seconds, since a program may be seeded by the clock.
const SUSPICION_SPACING: Duration = Duration::from_millis(21);
/// This is more games than can run at once.
const FAULTS_REMEMBERED: usize = 10_000;

struct Hunter {
    prepared: PreparedProgram,
    explorer: Mutex<Explorer>,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    /// The game that ended the hunt: a win, or the last of several faults in a row.
    decisive: Option<Played>,
    last_loss: Option<Played>,
    disputed: Option<Played>,
    /// The first game with each kind of fault, and how many there were.
    faults: BTreeMap<Verdict, (Played, u64)>,
    /// The numbers of the latest games with a fault, and whether it was only suspected. A row goes by these numbers,
    /// since faulty games end early and would seem consecutive if taken as they end.
    faulty: BTreeMap<u64, bool>,
    observer: Observer,
    /// The seconds of the clock in which the games that `observer` saw began.
    seconds: BTreeSet<u64>,
}

/// `None` if it was interrupted before any game ended.
pub(crate) async fn hunt(spec: ProgramSpec, context: RunContext) -> Result<Option<Report>> {
    let prepared = with_readable_name(PreparedProgram::prepare(spec, context.limits.timeout)?, &context).await?;
    let explorer = || Mutex::new(Explorer::new(Goal::Win, context.limits.rng()));
    let begin = |prepared| Hunter { prepared, explorer: explorer(), tally: Mutex::default() };
    let result = Box::pin(learn_then_play(prepared, &context, false, begin)).await?;
    let (hunter, attempts) = (&result.campaign, context.progress.attempts());
    let mut tally = std::mem::take(&mut *lock(&hunter.tally));
    if hunter.prepared.setup.rules.has_two_players() || result.lacks_computer_player() {
        let report = hunter.prepared.spec.report(Ending::new(Verdict::NotUnderstood, advice::NOBODY_TO_BEAT));
        return Ok(Some(result.annotate(report, &hunter.prepared.spec.command())));
    }
    let report = if result.may_play_other_rules() {
        hunter.report_other_rules(tally, attempts)?
    } else {
        if let Some(win) = tally.decisive.take_if(|played| played.provisional_verdict() == Verdict::Won) {
            match confirm(&hunter.prepared, win, attempts, &context).await? {
                Ok(win) => tally.decisive = Some(win),
                Err(other_ending) => return Ok(Some(other_ending)),
            }
        }
        hunter.report(tally, attempts, context.pool.is_interrupted(), result.uncounted.clone())?
    };
    let mut report = report.map(|report| result.annotate(report, &hunter.prepared.spec.command()));
    if let Some(unread) = report.as_mut().filter(|report| report.verdict == Verdict::NotUnderstood)
        && !result.may_play_other_rules()
    {
        unread.detail = format!("{} {}", unread.detail, advice::BY_HAND);
    }
    Ok(report)
}

impl Campaign for Hunter {
    type Aim = ();

    /// One time-out does no harm here, since only several faults in a row end a hunt.
    const DOUBTS_FIRST_TIMEOUT: bool = false;

    fn prepared(&self) -> &PreparedProgram {
        &self.prepared
    }

    fn explorer(&self) -> &Mutex<Explorer> {
        &self.explorer
    }

    async fn play(
        &self,
        _number: u64,
        model: Option<&Attempt<()>>,
        mut deadline: Deadline,
    ) -> Result<WithChild<Attempt<()>>> {
        let (mut plan, began) = (Plan::default(), Instant::now());
        let real_time = model.is_some_and(|model| model.played.needs_real_time());
        let played =
            self.prepared.play(TurnLimit { real_time, ..self.prepared.timeout.into() }, |table, game, telling| {
                let position = game.position();
                let is_sure_win = || self.prepared.setup.sources.is_complete() && table.wins(position);
                if !deadline.allows_turn() && !is_sure_win() {
                    return None;
                }
                let own =
                    || telling.or_else(|| lock(&self.explorer).choose(table, position, &mut plan)).map(Reply::from);
                model.and_then(|model| model.played.reply_in(position)).cloned().or_else(own)
            });
        let (played, child) = played.await?;
        self.prepared.teach(&mut lock(&self.explorer), &played, plan)?;
        if played.provisional_verdict().is_fault() && !played.is_first_contact() {
            lock(&self.explorer).vary_wins();
        }
        if played.is_suspect {
            tokio::time::sleep_until(began + SUSPICION_SPACING).await;
        }
        Ok((Attempt { played, aim: () }, child))
    }

    fn suspected_fault(&self, number: u64, attempt: &Attempt<()>) -> Option<SuspectedFault> {
        let verdict = Some(attempt.played.provisional_verdict()).filter(|verdict| verdict.is_fault())?;
        // The fault that ends the hunt has to recur alone, even if its kind has been proven before.
        let ends_hunt = lock(&self.tally).completes_row(number, &attempt.played);
        let label = if ends_hunt { format!("{verdict}-in-game-{number}") } else { verdict.to_string() };
        Some(SuspectedFault { verdict, kind: verdict.to_string(), label })
    }

    fn enter(&self, number: u64, attempt: Attempt<()>) -> Result<Next> {
        Ok(lock(&self.tally).enter(number, attempt.played))
    }

    fn set_aside(&self, _played: &Played) -> Result<Next> {
        Ok(lock(&self.tally).next())
    }
}

impl Tally {
    /// Whether the faulty game `number` completes a row. Suspected faults are counted apart from the others.
    fn completes_row(&self, number: u64, played: &Played) -> bool {
        let earlier = (0..number).rev().map_while(|game| self.faulty.get(&game));
        let later = (number + 1..).map_while(|game| self.faulty.get(&game));
        let row: Vec<_> = earlier.chain(later).chain([&played.is_suspect]).collect();
        let suspected = row.iter().filter(|&&&is_suspect| is_suspect).count();
        if played.is_suspect {
            suspected >= SUSPICIONS_IN_A_ROW
        } else {
            row.len() - suspected >= FAULTS_IN_A_ROW.max(suspected / SUSPICIONS_TO_FAULT)
        }
    }

    fn enter(&mut self, number: u64, played: Played) -> Next {
        // Words that vetoed one win veto the next, even if that game showed too little to read them.
        let is_unconceded = played.provisional_verdict() == Verdict::Won && !played.ending.conceded;
        let played = self.disputed.clone().filter(|_| is_unconceded).unwrap_or(played);
        if played.is_disputed() {
            self.disputed = Some(played.clone());
        }
        let verdict = played.ending.verdict;
        played.understood().into_iter().for_each(|game| self.observer.note(game, played.seeded_in));
        self.seconds.extend(played.understood().map(|_| played.timestamp));
        self.faulty.extend(verdict.is_fault().then_some((number, played.is_suspect)));
        if self.faulty.len() > FAULTS_REMEMBERED {
            self.faulty.pop_first();
        }
        if matches!(played.provisional_verdict(), Verdict::Won | Verdict::CannotStart)
            || (verdict.is_fault() && self.completes_row(number, &played))
        {
            // Games that end together may both get here, and a win outranks a fault.
            if self.decisive.as_ref().is_none_or(|earlier| earlier.ending.verdict != Verdict::Won) {
                self.decisive = Some(played);
            }
            return Next::Stop;
        }
        if verdict.is_fault() {
            self.faults.entry(verdict).or_insert((played, 0)).1 += 1;
        } else {
            self.last_loss = Some(played);
        }
        self.next()
    }

    /// A row that happens to end in an unread game goes by the fault that more of its games showed.
    fn with_usual_fault(mut self) -> Self {
        let unread = 1 + self.faults.get(&Verdict::NotUnderstood).map_or(0, |&(_, games)| games);
        let usual = self.faults.values().find(|&&(_, games)| games > unread).map(|(played, _)| played.clone());
        if let Some(usual) = usual
            && let Some(last) = self.decisive.take_if(|last| last.ending.verdict == Verdict::NotUnderstood)
        {
            self.faults.entry(Verdict::NotUnderstood).or_insert((last, 0)).1 += 1;
            self.decisive = Some(usual);
        }
        self
    }

    /// Games run one at a time until one has been played to its end.
    fn next(&self) -> Next {
        if self.last_loss.is_some() { Next::Continue } else { Next::Alone }
    }
}

impl Hunter {
    /// The report for a program that plays other rules than those given. No game is held against it, and only a
    /// conceded win stands.
    fn report_other_rules(&self, tally: Tally, attempts: u64) -> Result<Option<Report>> {
        if tally.decisive.as_ref().is_some_and(|played| played.ending.conceded) {
            return self.report(Tally { decisive: tally.decisive, ..Tally::default() }, attempts, false, None);
        }
        let Some(played) = tally.faults.into_values().map(|(played, _)| played).next().or(tally.decisive) else {
            return Ok(None);
        };
        self.prepared.conclude_unjudged(played, attempts).map(Some)
    }

    fn report(
        &self,
        tally: Tally,
        attempts: u64,
        interrupted: bool,
        uncounted: Option<String>,
    ) -> Result<Option<Report>> {
        let Tally { decisive, last_loss, mut faults, observer, seconds, .. } = tally.with_usual_fault();
        let usual = || faults.values().rev().max_by_key(|&&(_, games)| games).map(|(played, _)| played.clone());
        let Some(played) = decisive.or(last_loss).or_else(usual) else {
            return Ok(None);
        };
        faults.remove(&played.ending.verdict);
        let coverage = lock(&self.explorer).coverage();
        let mut report = self.prepared.conclude(&played, played.ending.clone(), attempts, coverage)?;
        let won = |why: String| Ending { detail: format!("{why} {}", played.ending.detail), ..played.ending.clone() };
        let mut ending = match (report.verdict, &report.decisive_mistake) {
            (Verdict::Lost, _) => Ending::new(
                Verdict::Lost,
                advice::loss(&report, observer.randomness(), seconds.len() as u64, interrupted),
            ),
            (Verdict::Won, Some(mistake)) => won(format!("Its decisive mistake: it {}.", mistake.in_words())),
            (Verdict::Won, None) => won("The win was forced from the start.".to_owned()),
            _ => played.ending,
        };
        for (verdict, (fault, games)) in faults {
            let saved =
                self.prepared.save(&fault, verdict)?.map(|saved| format!("See {}.", saved.transcript.display()));
            ending = ending
                .but(format!("{} ended as {verdict}: {}", count(games, "other game"), fault.ending.detail))
                .and(saved);
        }
        let ending = ending.but(uncounted);
        (report.detail, report.has_caveat) = (ending.detail, ending.has_caveat);
        Ok(Some(report))
    }
}
