//! The audit: see a program in as many positions as possible, and offer it bad replies.
//!
//! `nehmen audit` and `nehmen grade` run this one campaign, so that they judge a game in the same way.

mod audit_findings;
mod audit_game;
mod endings_seen;
mod example_game;
mod our_paths;
mod probe_schedule;
mod report;
mod summary;

pub(crate) use example_game::ExampleGame;
pub(crate) use our_paths::{without_our_folders, without_our_paths};
pub(crate) use probe_schedule::ProbesTried;
pub(crate) use report::audit;
pub(crate) use summary::{AuditSummary, audit_for_marks};

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use self::audit_findings::{AuditFindings, fault_label};
use self::audit_game::{AuditGame, AuditPlayer, GamePurpose, Probe};
use self::probe_schedule::ProbeSchedule;
use super::campaign::{Attempt, Campaign, Next};
use super::deadline::Deadline;
use super::game::{Played, WithChild};
use super::learn_then_play::{CampaignResult, learn_then_play};
use super::lock;
use super::pool::{MOST_SLEEPERS, Pool};
use super::prepared_program::PreparedProgram;
use super::recheck_alone::SuspectedFault;
use super::run_context::RunContext;
use super::scheduler::games_per_slot;
use crate::error::Result;
use crate::outcome::Verdict;
use crate::theory::strategy::Explorer;

/// Games that take this long, nearly all of it asleep, are worth playing several at once.
const SLOW_GAME: Duration = Duration::from_millis(250);

/// All that differs between `audit` and `grade`.
#[derive(Clone, Copy, Default)]
struct Settings {
    /// Replies that are no amount are offered too.
    strict: bool,
    /// Play ends when more games can show little, and not with the budget.
    stops_early: bool,
    /// Only the shortest game of each kind is shown, and not the first game of every finding.
    keeps_shortest: bool,
}

struct Auditor {
    settings: Settings,
    player: AuditPlayer,
    schedule: Mutex<ProbeSchedule>,
    findings: Mutex<AuditFindings>,
    pool: Arc<Pool>,
}

struct Aim {
    /// The bad reply that was offered, if one was.
    probe: Option<Probe>,
    mostly_slept: bool,
    /// The budget ended it before it showed a fault, so it passes nothing.
    was_left: bool,
}

impl Auditor {
    async fn run(prepared: PreparedProgram, settings: Settings, context: &RunContext) -> Result<CampaignResult<Self>> {
        let begin = |prepared| {
            let player = AuditPlayer::new(prepared, context.limits.rng());
            let schedule = Mutex::new(ProbeSchedule::new(player.probe_kinds(settings.strict), settings.stops_early));
            let findings = Mutex::new(AuditFindings::new(settings));
            Self { settings, player, schedule, findings, pool: Arc::clone(&context.pool) }
        };
        let result = Box::pin(learn_then_play(prepared, context, true, begin)).await?;
        lock(&result.campaign.findings).count_undecided_games(result.campaign.prepared())?;
        Ok(result)
    }

    /// For a fault that came later than a bad reply: the same moves without that reply, if they show a fault too, and
    /// otherwise the whole game once more. So the reply is blamed only for what recurs with it alone.
    async fn find_cause(&self, (played, probe, child): AuditGame) -> Result<AuditGame> {
        child.stop().await;
        let again = async |probe| {
            let purpose = GamePurpose::Repeat(&played, probe);
            let turn_limit = lock(&self.schedule).turn_limit(purpose, self.prepared().timeout);
            self.player.play(purpose, turn_limit, &mut Deadline::default()).await
        };
        let control = again(None).await?;
        if control.0.fault.is_some() {
            return Ok(control);
        }
        control.2.stop().await;
        again(probe).await
    }

    /// Whether more games would add nothing, whatever is left of the budget.
    fn is_complete(&self) -> bool {
        let findings = lock(&self.findings);
        findings.is_final() || lock(&self.schedule).is_done()
    }

    fn next(&self, mostly_slept: bool) -> Next {
        match (self.settings.stops_early, mostly_slept) {
            _ if self.is_complete() => Next::Stop,
            (false, _) => Next::Continue,
            (true, true) => Next::MostlySleeping,
            // When play stops depends on the order of the games, so they run one at a time for a seed to repeat it.
            (true, false) => Next::Alone,
        }
    }
}

impl Campaign for Auditor {
    type Aim = Aim;

    const DOUBTS_FIRST_TIMEOUT: bool = true;

    fn prepared(&self) -> &PreparedProgram {
        &self.player.prepared
    }

    fn explorer(&self) -> &Mutex<Explorer> {
        &self.player.explorer
    }

    async fn play(
        &self,
        number: u64,
        model: Option<&Attempt<Aim>>,
        mut deadline: Deadline,
    ) -> Result<WithChild<Attempt<Aim>>> {
        let purpose = match model {
            Some(model) => GamePurpose::Repeat(&model.played, model.aim.probe),
            None => lock(&self.schedule).purpose_of(number),
        };
        let (turn_limit, began) = (lock(&self.schedule).turn_limit(purpose, self.prepared().timeout), Instant::now());
        let mut game = self.player.play(purpose, turn_limit, &mut deadline).await?;
        let was_left = deadline.was_reached && !game.0.ending.verdict.is_fault();
        if was_left && let GamePurpose::Offer { kind, .. } = purpose {
            lock(&self.schedule).enter_offer(kind, Verdict::NotUnderstood, None);
        }
        if model.is_none() && lock(&self.findings).is_new_later_fault(&game.0, game.1) {
            game = self.find_cause(game).await?;
        }
        let (played, probe, child) = game;
        let time = began.elapsed();
        let is_slow = time >= SLOW_GAME && !played.ending.verdict.is_fault() && played.breakdown().is_none();
        let mostly_slept = is_slow && games_per_slot(&self.pool, time, child.work()) == MOST_SLEEPERS;
        Ok((Attempt { played, aim: Aim { probe, mostly_slept, was_left } }, child))
    }

    fn suspected_fault(&self, _number: u64, Attempt { played, aim }: &Attempt<Aim>) -> Option<SuspectedFault> {
        let label = fault_label(played, aim.probe)?;
        let verdict = played.ending.verdict;
        let names_position = matches!(verdict, Verdict::IllegalMove | Verdict::Misreport);
        let kind = if names_position { verdict.to_string() } else { label.clone() };
        // Where only one game of a kind is shown, it is enough that one has recurred alone.
        Some(SuspectedFault { verdict, label: if self.settings.keeps_shortest { kind.clone() } else { label }, kind })
    }

    fn enter(&self, _number: u64, Attempt { played, aim }: Attempt<Aim>) -> Result<Next> {
        if aim.was_left {
            lock(&self.findings).enter_unfinished(self.prepared(), played)?;
        } else {
            let positions_seen = self.player.positions_seen();
            let endings_tried = lock(&self.player.last_takes).len() as u64;
            let (mut findings, mut schedule) = (lock(&self.findings), lock(&self.schedule));
            let was_cut_short = played.ending.verdict == Verdict::Timeout && schedule.shortens_waits();
            match aim.probe {
                // A later fault may yet turn out to be one of legal play, so it settles nothing of the other replies.
                Some(probe) if played.later_fault.is_some() => {
                    schedule.enter_offer(probe.kind, Verdict::Lost, played.breakdown());
                }
                Some(probe) => schedule.enter_offer(probe.kind, played.ending.verdict, played.breakdown()),
                None => schedule.enter_legal_game(
                    positions_seen + endings_tried,
                    played.slowest_turn(),
                    played.ending.verdict,
                ),
            }
            if was_cut_short {
                // This turn had a shortened limit and might yet have ended, so an earlier hang stays the example.
                findings.enter_mistakes(self.prepared(), &played)?;
            } else {
                findings.enter(self.prepared(), played, aim.probe, positions_seen)?;
            }
            schedule.has_mistake = findings.shortest_mistake.is_some();
        }
        Ok(self.next(aim.mostly_slept))
    }

    fn set_aside(&self, played: &Played) -> Result<Next> {
        lock(&self.findings).enter_mistakes(self.prepared(), played)?;
        Ok(self.next(false))
    }
}
