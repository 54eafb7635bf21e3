//! The summary for `nehmen grade`, with the shortest game for each way of failing.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::audit_findings::{AuditFindings, Tally};
use super::example_game::lines_to_type;
use super::{Auditor, ExampleGame, ProbesTried, Settings};
use crate::error::Result;
use crate::outcome::{Coverage, Ending, Verdict};
use crate::reader::learn::WhyUnknown;
use crate::reader::referee::Fault;
use crate::reader::talk::Setup;
use crate::session::game::Played;
use crate::session::learn_then_play::CampaignResult;
use crate::session::prepared_program::PreparedProgram;
use crate::session::{ProgramSpec, RunContext, lock};

const FOR_MARKS: Settings = Settings { strict: true, stops_early: true, keeps_shortest: true };

/// All that the games showed of one program.
#[derive(Default)]
pub(crate) struct AuditSummary {
    /// The verdict that `nehmen audit` gives for these games.
    pub verdict: Option<Verdict>,
    /// The shortest legal game with a fault.
    pub fault: Option<ExampleGame>,
    /// One in which it accepted an illegal amount or broke down on one, and one in which junk broke it.
    pub accepted: Option<ExampleGame>,
    pub broken: Option<ExampleGame>,
    /// One in which it did not ask again after an illegal amount, and one after junk.
    pub lenient: [Option<ExampleGame>; 2],
    pub mistake: Option<ExampleGame>,
    /// A legal game that was not understood, or else one with a bad reply.
    pub unread: Option<ExampleGame>,
    /// A legal game with no fault, to its end.
    pub sample: Option<ExampleGame>,
    pub tally: Tally,
    pub has_begun_a_game: bool,
    /// Play ended because more games could show little, and not because the time ran out.
    pub is_complete: bool,
    pub coverage: Coverage,
    /// Sentences on the starts and the endings that legal play could not reach or read.
    pub untested: Vec<String>,
    pub amounts: ProbesTried,
    pub junk: ProbesTried,
    /// Why games were not understood or none began, and what to try, for the teacher.
    pub doubt: Option<String>,
    /// What experiments could not settle, and its closings if that is the ending.
    pub unsettled: (Option<WhyUnknown>, [Option<String>; 2]),
    /// Tells of the faults that were not counted.
    pub uncounted: Option<String>,
    pub plays: Option<Vec<String>>,
    /// The sentence for a program that plays other rules than those given.
    pub other_game: Option<String>,
    /// It is a game for two people, and none was asked for.
    pub lacks_computer_player: bool,
}

/// `command` is how the program's author would start it. `None` if it was interrupted.
pub(crate) async fn audit_for_marks(
    spec: ProgramSpec,
    command: &[String],
    context: &RunContext,
) -> Result<Option<AuditSummary>> {
    let prepared = PreparedProgram::prepare(spec, context.limits.timeout)?;
    let result = Auditor::run(prepared, FOR_MARKS, context).await?;
    let mut summary = summarize(&result, command)?;
    // A wrong pile or starter fails one check, and would hide all that the others ask about.
    if let Some(setup) = as_it_opens(&result).filter(|_| summary.tally.finished == 0 && !context.pool.is_interrupted())
    {
        let prepared = result.campaign.player.prepared.with_setup(setup, Arc::default())?;
        context.progress.attempts.store(0, Ordering::Relaxed);
        let again = summarize(&Auditor::run(prepared, FOR_MARKS, context).await?, command)?;
        let AuditSummary { fault, plays, other_game, .. } = summary;
        summary = AuditSummary { fault, plays, other_game, ..again };
    }
    Ok(Some(summary).filter(|_| !context.pool.is_interrupted()))
}

fn as_it_opens(result: &CampaignResult<Auditor>) -> Option<Setup> {
    let Auditor { player, findings, .. } = &*result.campaign;
    if result.lacks_computer_player() {
        return None;
    }
    let fault = shortest_fault(&lock(findings)).and_then(|played| played.fault);
    let any_starter = || Setup { first: None, ..player.prepared.spec.setup.clone() };
    result.own_opening().or_else(|| matches!(fault, Some(Fault::WrongStarter(_))).then(any_starter))
}

/// The faults of legal play are the verdicts before `NotUnderstood`. A program that never ran is not to blame.
fn shortest_fault(findings: &AuditFindings) -> Option<&Played> {
    let faulty = findings.examples.range(..Verdict::NotUnderstood).map(|(_, played)| played);
    faulty.filter(|played| !played.events.is_empty()).min_by_key(|played| lines_to_type(played, None))
}

fn summarize(result: &CampaignResult<Auditor>, command: &[String]) -> Result<AuditSummary> {
    let (auditor, prepared) = (&result.campaign, &result.campaign.player.prepared);
    let (is_complete, coverage) = (auditor.is_complete(), lock(&auditor.player.explorer).coverage());
    let (findings, schedule) = (lock(&auditor.findings), lock(&auditor.schedule));
    let example = |played: Option<&Played>, mistake| {
        let played = played.filter(|played| !played.events.is_empty());
        played.map(|played| ExampleGame::new(played, mistake, prepared, command)).transpose()
    };
    let tried = |of_junk| ProbesTried {
        reactions: findings.reactions.iter().filter(|one| one.0 == of_junk).map(|one| one.1).collect(),
        ..schedule.tried(of_junk, |kind| findings.unread_probes.contains(kind))
    };
    let after = |is_junk, verdict| findings.after_probes.get(&(is_junk, verdict));
    let endings = findings.endings.untested(&prepared.setup.rules, &lock(&auditor.player.last_takes));
    let (erred, mistake) = findings.shortest_mistake.as_ref().map(|(played, mistake)| (played, mistake)).unzip();
    let never_ran = findings.examples.values().find(|played| played.events.is_empty());
    let unread = findings.examples.get(&Verdict::NotUnderstood).or(never_ran);
    let ending = Ending::new(Verdict::NotUnderstood, unread.map_or("", |played| &played.ending.detail));
    let report = result.annotate(prepared.spec.report(ending), command);
    Ok(AuditSummary {
        verdict: findings.examples.keys().next().copied(),
        fault: example(shortest_fault(&findings), None)?,
        accepted: example(after(false, Verdict::AcceptsIllegal).or(after(false, Verdict::Fragile)), None)?,
        broken: example(after(true, Verdict::Fragile), None)?,
        lenient: [example(after(false, Verdict::Lost), None)?, example(after(true, Verdict::Lost), None)?],
        untested: [prepared.starts.untried.clone(), endings].concat(),
        mistake: example(erred, mistake)?,
        unread: example(unread, None)?,
        sample: example(findings.sample.as_ref(), None)?,
        tally: findings.tally,
        has_begun_a_game: findings.has_begun_a_game,
        is_complete,
        coverage,
        amounts: tried(false),
        junk: tried(true),
        doubt: unread.map(|_| report.detail),
        unsettled: result.unsettled(),
        uncounted: result.uncounted.clone(),
        plays: report.plays,
        other_game: result.other_game(),
        lacks_computer_player: result.lacks_computer_player(),
    })
}
