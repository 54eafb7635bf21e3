//! The audit: see a program in as many positions as the budget allows, and offer it bad replies.

use std::sync::Mutex;

use super::attempts::{Attempt, Campaign, Next};
use super::examine::examine;
use super::fairness::Charge;
use super::game::{Leftover, Played};
use super::ledger::{Ledger, Probe, fault_label};
use super::lock;
use super::opponent::{Entrant, Opponent};
use super::venue::Venue;
use crate::error::Result;
use crate::game::Family;
use crate::outcome::{Fault, Findings, Recorded, Report, Verdict};
use crate::referee::Reply;
use crate::strategy::{Explorer, Goal, Plan, ProbeKind, random_move};

struct Auditor {
    opponent: Opponent,
    explorer: Mutex<Explorer>,
    ledger: Mutex<Ledger>,
}

/// A `strict` audit also types replies that are no amount. `None` if it was interrupted before any game ended.
pub(crate) async fn audit(entrant: Entrant, strict: bool, venue: Venue) -> Result<Option<Report>> {
    let opponent = match Opponent::prepare(entrant, venue.limits.timeout)? {
        Ok(opponent) => opponent,
        Err(mut report) => {
            let fault =
                Recorded { finding: Fault { verdict: report.verdict, detail: report.detail.clone() }, recording: None };
            report.findings = Some(Findings { mistakes: Vec::new(), faults: vec![fault] });
            return Ok(Some(*report));
        }
    };
    let begin = |opponent: Opponent| Auditor {
        explorer: Mutex::new(Explorer::new(Goal::Survey, venue.limits.rng())),
        ledger: Mutex::new(Ledger::new(ProbeKind::all(
            &opponent.entrant.setup.rules,
            opponent.entrant.setup.opening.has_heaps(),
            strict,
        ))),
        opponent,
    };
    let examined = examine(opponent, &venue, true, begin).await?;
    let Auditor { opponent, explorer, ledger } = &*examined.campaign;
    let (ledger, coverage) = (std::mem::take(&mut *lock(ledger)), lock(explorer).coverage());
    let (attempts, was_interrupted) = (venue.progress.attempts(), venue.pool.is_interrupted());
    let report = ledger.report(opponent, attempts, coverage, was_interrupted, examined.uncounted.clone())?;
    Ok(report.map(|report| examined.annotate(report, &opponent.entrant.command())))
}

impl Campaign for Auditor {
    /// The bad reply that was offered, if one was.
    type Aim = Option<Probe>;

    const DOUBTS_FIRST_TIMEOUT: bool = true;

    fn opponent(&self) -> &Opponent {
        &self.opponent
    }

    async fn play(&self, number: u64, model: Option<&Attempt<Self::Aim>>) -> Result<(Attempt<Self::Aim>, Leftover)> {
        let kind =
            model.map_or_else(|| lock(&self.ledger).probe_for(number), |model| model.aim.map(|probe| probe.kind));
        let (mut plan, mut offer, mut probe) = (Plan::default(), None, None::<Probe>);
        let played = self.opponent.play(|table, game, telling| {
            let (mut explorer, position) = (lock(&self.explorer), game.position());
            if let Some(probe) = &mut probe {
                // It refused. Some programs check only the first reply, so it gets the same once more.
                return offer.take().inspect(|_| probe.times += 1);
            }
            let copied = model.and_then(|model| model.played.reply_in(position)).cloned();
            let was_offer = model.and_then(|model| model.aim).is_some_and(|probe| probe.position == position);
            if !was_offer && let Some(reply) = copied.clone().or(telling.map(Reply::from)) {
                return Some(reply);
            }
            let Some(kind) = kind else { return explorer.choose(table, position, &mut plan).map(Reply::from) };
            let rng = explorer.rng();
            // Mostly after an exchange or two, when the program's wording is known, but before the game can end.
            let is_late =
                position.sticks() <= 2 * game.rules().moves(position).map(|one| u64::from(one.take)).max()? + 1;
            let is_time = matches!(kind, ProbeKind::OverPile | ProbeKind::EmptyHeap)
                || (is_late && rng.bool())
                || rng.u8(..4) < if game.moves().len() < 2 { 1 } else { 3 };
            offer = copied.or_else(|| kind.reply(game.rules(), position, rng).filter(|_| is_time));
            probe = offer.is_some().then_some(Probe { kind, position, times: 1 });
            offer.clone().or_else(|| random_move(table, position, rng).map(Reply::from))
        });
        let (played, leftover) = played.await?;
        self.opponent.teach(&mut lock(&self.explorer), &played, plan)?;
        Ok((Attempt { played, aim: probe }, leftover))
    }

    fn charge(&self, _number: u64, attempt: &Attempt<Self::Aim>) -> Option<Charge> {
        let (played, verdict) = (&attempt.played, attempt.played.ending.verdict);
        if let Some(label) = fault_label(played, attempt.aim) {
            let names_position = matches!(verdict, Verdict::IllegalMove | Verdict::Misreport);
            return Some(Charge {
                verdict,
                kind: if names_position { verdict.to_string() } else { label.clone() },
                label,
            });
        }
        // A breakdown after a bad reply is no fault, but it hides whether the reply would have been accepted.
        let (probe, verdict) = attempt.aim.zip(played.breakdown())?;
        let label = format!("{verdict}-after-{}", probe.kind.name());
        Some(Charge { verdict, kind: label.clone(), label })
    }

    fn enter(&self, _number: u64, attempt: Attempt<Self::Aim>) -> Result<Next> {
        let is_judged = lock(&self.ledger).enter(&self.opponent, attempt.played, attempt.aim)?;
        Ok(if is_judged { Next::Stop } else { Next::after(&lock(&self.explorer)) })
    }

    fn set_aside(&self, played: &Played) -> Result<Next> {
        lock(&self.ledger).enter_mistakes(&self.opponent, played)?;
        Ok(Next::after(&lock(&self.explorer)))
    }
}
