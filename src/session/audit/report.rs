//! The report of `nehmen audit`, which uses its whole budget and lists every finding.

use super::audit_findings::{AuditFindings, MOST_FAULTS, MOST_MISTAKES};
use super::{Auditor, Settings};
use crate::error::Result;
use crate::outcome::{Ending, Findings, Report, Verdict};
use crate::reader::advice;
use crate::session::prepared_program::PreparedProgram;
use crate::session::{ProgramSpec, RunContext, lock};
use crate::text::count;
use crate::theory::game::Family;

/// Closing words that vary from game to game would otherwise fill the detail.
const MOST_EXCUSES: usize = 3;

/// A `strict` audit also types replies that are no amount. `None` if it was interrupted before any game ended.
pub(crate) async fn audit(spec: ProgramSpec, strict: bool, context: RunContext) -> Result<Option<Report>> {
    let prepared = PreparedProgram::prepare(spec, context.limits.timeout)?;
    let result = Auditor::run(prepared, Settings { strict, ..Settings::default() }, &context).await?;
    let Auditor { player, findings, .. } = &*result.campaign;
    let (mut findings, coverage) = (std::mem::take(&mut *lock(findings)), lock(&player.explorer).coverage());
    let (prepared, attempts, was_interrupted) =
        (&player.prepared, context.progress.attempts(), context.pool.is_interrupted());
    // Those games were read as if it had a player, so they show nothing.
    if result.lacks_computer_player() && !prepared.setup.rules.has_two_players() {
        let report = prepared.spec.report(Ending::new(Verdict::NotUnderstood, advice::NO_COMPUTER_PLAYER));
        return Ok(Some(result.annotate(Report { attempts, ..report }, &prepared.spec.command())));
    }
    let extent = if prepared.setup.rules.has_two_players() {
        format!("{} with both seats filled", count(attempts, "game"))
    } else {
        coverage.describe(attempts)
    };
    let unchecked = findings.endings.unchecked_winner().filter(|_| prepared.setup.rules.has_two_players());
    let (played, gravest) = match (findings.examples.pop_first(), findings.unfinished.take()) {
        (Some((_, played)), _) => (played.clone(), played.ending),
        (None, Some(left)) => (left, Ending::new(Verdict::NotUnderstood, "No game ended in the time. Raise --budget.")),
        (None, None) => return Ok(None),
    };
    let Findings { mistakes, faults } = &mut findings.listed;
    mistakes.sort_by(|a, b| (b.finding.sticks, &a.finding.last).cmp(&(a.finding.sticks, &b.finding.last)));
    faults.sort_by_key(|fault| fault.finding.verdict);
    let excuses = findings.excuses.iter().take(MOST_EXCUSES);
    let caveats = result.uncounted.iter().chain(excuses);
    let limit = format!("The audit stopped at its limit of {MOST_FAULTS} faults or {MOST_MISTAKES} mistakes.");
    let ending = overall_ending(&findings, &gravest, &extent)
        .but(unchecked)
        .but(caveats.cloned().reduce(|first, second| format!("{first} {second}")))
        .and(findings.is_full().then_some(limit))
        .and(was_interrupted.then(|| "The audit was interrupted.".to_owned()));
    let report = Report { findings: Some(findings.listed), ..prepared.conclude(&played, ending, attempts, coverage)? };
    if !was_interrupted {
        prepared.replace_earlier_audits(&played, report.verdict);
    }
    Ok(Some(result.annotate(report, &prepared.spec.command())))
}

fn overall_ending(findings: &AuditFindings, gravest: &Ending, extent: &str) -> Ending {
    let Findings { mistakes, faults } = &findings.listed;
    let thrown_away = mistakes.first().map(|first| {
        let positions = count(mistakes.len() as u64, "won position");
        format!("It threw away {positions} in {extent}. For one, it {}.", first.finding.in_words())
    });
    match (gravest.verdict.is_fault(), thrown_away) {
        (true, thrown_away) => (gravest.clone())
            .and((faults.len() > 1).then(|| format!("That is one of {} distinct faults.", faults.len())))
            .and(thrown_away),
        (false, Some(sentence)) => Ending::new(Verdict::Flawed, sentence),
        (false, None) => {
            let offered = findings.probes_offered;
            let replies = if offered == 1 { "reply" } else { "replies" };
            let detail =
                format!("No fault or mistake was seen in {extent}. It was offered {offered} illegal {replies}.");
            Ending::new(Verdict::Flawless, detail)
                .and("That is no proof: it may go wrong elsewhere, or by chance.".to_owned())
        }
    }
}
