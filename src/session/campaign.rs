//! Playing one program again and again, several games at once, within a count and a budget.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;
use tracing::{Instrument, debug, debug_span};

use super::deadline::Deadline;
use super::game::{Played, WithChild};
use super::lock;
use super::pool::Slot;
use super::prepared_program::PreparedProgram;
use super::recheck_alone::{Rechecks, SuspectedFault};
use super::run_context::RunContext;
use super::scheduler::{Width, run_all};
use crate::error::Result;
use crate::event::Event;
use crate::outcome::Verdict;
use crate::reader::referee::Fault;
use crate::system::process::Child;
use crate::theory::strategy::Explorer;

/// After this many games with nothing new, only the clock or luck can change the program's play.
const STALE_GAMES: u64 = 2000;
const LONGEST_REST: Duration = Duration::from_millis(50);

/// The most games that are played alone to see a fault again. A program may fail only now and then.
const MOST_RECHECKS: usize = 40;

/// How play goes on after a game.
#[derive(Clone, Copy, Debug)]
pub(super) enum Next {
    Stop,
    /// Games keep running one at a time, unless an earlier one has already started parallel play.
    Alone,
    /// The program mostly sleeps, so several of its games may share a slot.
    MostlySleeping,
    Continue,
}

/// A game, with the campaign's own notes on what it was played for.
pub(super) struct Attempt<Aim> {
    pub played: Played,
    pub aim: Aim,
}

pub(super) trait Campaign: Send + Sync + 'static {
    type Aim: Send + Sync;

    /// Whether a program's first time-out has to recur even if no other game ran, since other work may load the
    /// machine.
    const DOUBTS_FIRST_TIMEOUT: bool;

    fn prepared(&self) -> &PreparedProgram;

    fn explorer(&self) -> &Mutex<Explorer>;

    /// Plays game `number`, counted from 1. With a `model`, it gives that game's replies wherever it meets its positions.
    fn play(
        &self,
        number: u64,
        model: Option<&Attempt<Self::Aim>>,
        deadline: Deadline,
    ) -> impl Future<Output = Result<WithChild<Attempt<Self::Aim>>>> + Send;

    /// What would be held against the program if this game were entered.
    fn suspected_fault(&self, number: u64, attempt: &Attempt<Self::Aim>) -> Option<SuspectedFault>;

    fn enter(&self, number: u64, attempt: Attempt<Self::Aim>) -> Result<Next>;

    /// Notes what a game showed although its fault does not count.
    fn set_aside(&self, played: &Played) -> Result<Next>;
}

/// The games that went against the rules or could not be read, which may mean that the given rules are wrong.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mismatches {
    pub accusations: u64,
    /// Those of the accusations that the opposite ending would explain.
    pub other_winners: u64,
    /// Those in which its own numbers did not add up.
    pub miscounts: u64,
    pub unread: u64,
}

impl Mismatches {
    /// One unread game is not enough, since the next may be read with what it taught.
    pub fn suggest_other_rules(self) -> bool {
        self.accusations > 0 || self.unread > 1
    }
}

/// How a run of games ended.
#[derive(Debug, Default)]
pub(super) struct Run {
    /// Tells of the faults that were not counted.
    pub caveat: Option<String>,
    pub mismatches: Mismatches,
    /// It stopped because of its mismatches, and could go on.
    pub is_paused: bool,
    is_over: bool,
}

struct CampaignRunner<C> {
    campaign: Arc<C>,
    context: RunContext,
    pauses: bool,
    run: Mutex<Run>,
    rechecks: Mutex<Rechecks>,
    /// Held for each game of a program whose copies disturb each other.
    one_at_a_time: tokio::sync::Mutex<()>,
}

/// Returns once no process of the campaign is left. If it `pauses`, mismatches end it early.
pub(super) async fn run<C: Campaign>(campaign: &Arc<C>, context: &RunContext, pauses: bool) -> Result<Run> {
    let runner = Arc::new(CampaignRunner {
        campaign: Arc::clone(campaign),
        context: context.clone(),
        pauses,
        run: Mutex::default(),
        rechecks: Mutex::default(),
        one_at_a_time: tokio::sync::Mutex::default(),
    });
    if let Some(width) = context.pool.unless_interrupted(runner.play_alone()).await.transpose()?.flatten() {
        let workers = (0..width.games).map(|_| Arc::clone(&runner).work(width)).collect();
        run_all(&context.pool, workers, |&has_stopped| has_stopped).await?;
    }
    Ok(Run { caveat: lock(&runner.rechecks).caveat(), ..std::mem::take(&mut lock(&runner.run)) })
}

impl<C: Campaign> CampaignRunner<C> {
    /// Plays one game at a time until the campaign allows more, and tells how many. `None` if play is over.
    async fn play_alone(&self) -> Result<Option<Width>> {
        loop {
            match self.attempt(Width::ONE).await? {
                None | Some(Next::Stop) => return Ok(None),
                Some(Next::Alone) => {}
                Some(Next::MostlySleeping) => return Ok(Some(Width::SLEEPERS)),
                Some(Next::Continue) => return Ok(Some(Width::whole_pool(&self.context.pool))),
            }
        }
    }

    /// Plays until told to stop, and gives `true` if the campaign said so. At a limit it gives `false`, so that running
    /// games finish.
    async fn work(self: Arc<Self>, width: Width) -> Result<bool> {
        let is_stale = || lock(self.campaign.explorer()).games_without_news() > STALE_GAMES;
        loop {
            let began = Instant::now();
            match self.attempt(width).await? {
                None => return Ok(false),
                Some(Next::Stop) => return Ok(true),
                // Full coverage proves nothing, so play goes on, at a slower pace. With `--attempts` it keeps full
                // speed.
                Some(Next::Continue) if self.context.limits.attempts.is_none() && is_stale() => {
                    tokio::time::sleep((2 * began.elapsed()).min(LONGEST_REST)).await;
                }
                Some(_) => {}
            }
        }
    }

    /// Waits for a slot of the pool, and for the program's other games to end if its copies disturb each other.
    async fn wait_for_turn(&self, width: Width) -> Option<(Option<tokio::sync::MutexGuard<'_, ()>>, Slot<'_>)> {
        let is_disturbed = || lock(&self.rechecks).is_disturbed();
        loop {
            let turn = if is_disturbed() { Some(self.one_at_a_time.lock().await) } else { None };
            let slot = width.slot(&self.context.pool).await?;
            if turn.is_some() || !is_disturbed() {
                return Some((turn, slot));
            }
        }
    }

    /// `None` once a limit is reached.
    async fn attempt(&self, width: Width) -> Result<Option<Next>> {
        let Some((turn, slot)) = self.wait_for_turn(width).await else { return Ok(None) };
        let Some(number) = self.next_number() else { return Ok(None) };
        let span = debug_span!("game", name = ?self.campaign.prepared().spec.name, attempt = number);
        let (attempt, child) =
            self.campaign.play(number, None, self.context.deadline()).instrument(span.clone()).await?;
        if let [.., (at, Event::TimedOut)] = attempt.played.events[..] {
            slot.book_stall(&self.context.clock, at.min(self.context.limits.timeout));
        }
        let next = if let Some(suspected) = self.fault_to_recheck(number, &attempt, slot.has_been_alone()) {
            lock(&self.rechecks).set_aside(&suspected);
            let next = self.campaign.set_aside(&attempt.played)?;
            child.stop().await;
            drop(slot);
            self.recheck(number, &attempt, &suspected, turn.is_none()).instrument(span).await?.unwrap_or(next)
        } else {
            self.enter(number, attempt, child).await?
        };
        *lock(&self.context.progress.coverage) = lock(self.campaign.explorer()).coverage();
        Ok(Some(next))
    }

    /// The number of the next game, if the limits allow one.
    fn next_number(&self) -> Option<u64> {
        let (has_time, most) = (self.context.has_time(), self.context.limits.attempts.unwrap_or(u64::MAX));
        let allowed = |played: u64| (played == 0 || (has_time && played < most)).then_some(played + 1);
        let played = self.context.progress.attempts.fetch_update(Ordering::Relaxed, Ordering::Relaxed, allowed);
        played.ok().map(|played| played + 1)
    }

    fn suspected_fault(&self, number: u64, attempt: &Attempt<C::Aim>) -> Option<SuspectedFault> {
        self.campaign.suspected_fault(number, attempt).filter(|_| attempt.played.may_be_disturbed())
    }

    /// The game's fault, if that has to recur alone or in real time before it counts.
    fn fault_to_recheck(&self, number: u64, attempt: &Attempt<C::Aim>, was_alone: bool) -> Option<SuspectedFault> {
        let (suspected, mut rechecks) = (self.suspected_fault(number, attempt)?, lock(&self.rechecks));
        let is_first_timeout = attempt.played.ending.verdict == Verdict::Timeout && !rechecks.has_set_aside(&suspected);
        if was_alone && !attempt.played.needs_real_time() && !(is_first_timeout && C::DOUBTS_FIRST_TIMEOUT) {
            rechecks.prove(suspected);
            return None;
        }
        Some(suspected).filter(|suspected| !rechecks.is_proven(suspected))
    }

    /// Enters the game before it stops the program, so that an interruption cannot lose a win.
    async fn enter(&self, number: u64, attempt: Attempt<C::Aim>, child: Box<dyn Child>) -> Result<Next> {
        let verdict = attempt.played.provisional_verdict();
        lock(&self.run).mismatches.miscounts += u64::from(matches!(attempt.played.fault, Some(Fault::Discord(_))));
        lock(&self.run).mismatches.other_winners +=
            u64::from(matches!(attempt.played.fault, Some(Fault::WrongWinner(_))));
        let next = self.campaign.enter(number, attempt).map(|next| self.note(verdict, next));
        child.stop().await;
        next
    }

    /// Counts a mismatch, and pauses once they suggest that the program plays other rules.
    fn note(&self, verdict: Verdict, next: Next) -> Next {
        let mut run = lock(&self.run);
        run.mismatches.accusations += u64::from(matches!(verdict, Verdict::IllegalMove | Verdict::Misreport));
        run.mismatches.unread += u64::from(verdict == Verdict::NotUnderstood);
        let is_over = matches!(next, Next::Stop);
        run.is_paused = !is_over && !run.is_over && self.pauses && run.mismatches.suggest_other_rules();
        run.is_over |= is_over;
        if run.is_paused { Next::Stop } else { next }
    }

    /// Plays like `model` with no other game running and in real time, until its fault recurs. These games count in its place.
    ///
    /// Gives `None` if the recheck of a parallel game has settled the same fault meanwhile.
    async fn recheck(
        &self,
        number: u64,
        model: &Attempt<C::Aim>,
        suspected: &SuspectedFault,
        had_copies: bool,
    ) -> Result<Option<Next>> {
        let is_settled = || {
            let rechecks = lock(&self.rechecks);
            rechecks.is_proven(suspected) || (had_copies && rechecks.is_unrepeated(suspected))
        };
        let Some(_alone) = self.context.pool.reserve(&self.context.clock, || !is_settled()).await else {
            return Ok(None);
        };
        debug!("playing again, with no other game running");
        let (began, mut next) = (Instant::now(), None);
        let has_timed_out = |played: &Played| played.breakdown() == Some(Verdict::Timeout);
        for _ in (0..MOST_RECHECKS).take_while(|_| began.elapsed() < self.context.limits.timeout) {
            let (again, child) = self.campaign.play(number, Some(model), Deadline::default()).await?;
            // A long sleep is no time-out.
            if model.played.needs_real_time() && has_timed_out(&again.played) && !has_timed_out(&model.played) {
                child.stop().await;
                break;
            }
            let shown = self.suspected_fault(number, &again);
            let has_recurred = shown.as_ref().is_some_and(|shown| shown.kind == suspected.kind);
            shown.into_iter().for_each(|suspected| lock(&self.rechecks).prove(suspected));
            next = Some(self.enter(number, again, child).await?);
            if has_recurred {
                return Ok(next);
            } else if matches!(next, Some(Next::Stop)) {
                break;
            }
            // It may depend on its sleeps. If it only fails now and then, later games in real time will show that.
            if model.played.needs_real_time() {
                self.campaign.prepared().program.keep_sleeps();
            }
        }
        lock(&self.rechecks).did_not_recur(suspected);
        Ok(next)
    }
}
