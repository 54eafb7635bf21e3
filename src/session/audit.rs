//! The audit: see a program in as many positions as the budget allows, and offer it bad replies.

use std::sync::Mutex;

use super::attempts::{Attempt, Campaign, Next};
use super::examine::examine;
use super::fairness::Charge;
use super::game::{Leftover, Played};
use super::ledger::{Ledger, fault_label};
use super::lock;
use super::opponent::{Entrant, Opponent};
use super::survey::{Errand, Probe, Survey};
use super::venue::Venue;
use crate::error::Result;
use crate::outcome::{Fault, Findings, Recorded, Report, Verdict};

struct Auditor {
    survey: Survey,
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
    let begin = |opponent: Opponent| {
        let survey = Survey::new(opponent, venue.limits.rng());
        Auditor { ledger: Mutex::new(Ledger::new(survey.probe_kinds(strict))), survey }
    };
    let examined = examine(opponent, &venue, true, begin).await?;
    let Auditor { survey: Survey { opponent, explorer }, ledger } = &*examined.campaign;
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
        &self.survey.opponent
    }

    async fn play(&self, number: u64, model: Option<&Attempt<Self::Aim>>) -> Result<(Attempt<Self::Aim>, Leftover)> {
        let errand = match model {
            Some(model) => Errand::Repeat(&model.played, model.aim),
            None => lock(&self.ledger).probe_for(number).map_or(Errand::Explore, Errand::Offer),
        };
        let (played, probe, leftover) = self.survey.play(errand, self.opponent().timeout.into()).await?;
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
        let is_judged = lock(&self.ledger).enter(self.opponent(), attempt.played, attempt.aim)?;
        Ok(if is_judged { Next::Stop } else { Next::after(&lock(&self.survey.explorer)) })
    }

    fn set_aside(&self, played: &Played) -> Result<Next> {
        lock(&self.ledger).enter_mistakes(self.opponent(), played)?;
        Ok(Next::after(&lock(&self.survey.explorer)))
    }
}
