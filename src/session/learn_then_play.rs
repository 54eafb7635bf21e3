//! Running a campaign: learn what was not given first, and learn afresh if the games do not fit the given rules.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::campaign::{self, Campaign, Run};
use super::learn::{learn, learn_afresh};
use super::prepared_program::PreparedProgram;
use super::run_context::{Limits, RunContext};
use super::starts::starts;
use crate::error::Result;
use crate::outcome::{Report, Verdict};
use crate::reader::advice;
use crate::reader::learn::{Goal, Learnt, WhyUnknown};
use crate::reader::talk::{RuleSource, RuleSources, Setup};
use crate::theory::game::{Family, Opening};

/// A campaign that has ended.
pub(super) struct CampaignResult<C> {
    pub campaign: Arc<C>,
    /// Tells of the faults that were not counted.
    pub uncounted: Option<String>,
    told: Setup,
    /// What the games were played by, if that was not all given.
    learnt: Option<Learnt>,
    /// The rules that the program plays, if they are not those that were given.
    other: Option<Learnt>,
    /// It names the winners of the opposite ending, and experiments could neither confirm that nor rule it out.
    may_end_otherwise: bool,
    /// It seemed to go against the given rules, and experiments could neither confirm those nor find others.
    has_untested_rules: bool,
}

/// If `holds_to_rules`, the campaign goes on even where the program turns out to play others.
pub(super) async fn learn_then_play<C: Campaign>(
    prepared: PreparedProgram,
    context: &RunContext,
    holds_to_rules: bool,
    begin: impl Fn(PreparedProgram) -> C,
) -> Result<CampaignResult<C>> {
    let told = prepared.spec.setup.clone();
    let (mut prepared, mut learnt) = (prepared, None);
    // Only a search of its questions can tell whether an open pile is ours to choose.
    let may_ask_pile = holds_to_rules && told.opening == Opening::DealtPile && !told.has_all_answers;
    if prepared.spec.needs_learning() || may_ask_pile {
        let mut lessons = learn(&prepared.program, &told, &Goal::win(&told), context).await?;
        if !holds_to_rules {
            lessons = context.with_ending_asked(lessons).await;
        }
        prepared = prepared.with_setup(lessons.setup.clone(), Arc::clone(&lessons.profile))?;
        learnt = Some(lessons);
    }
    if holds_to_rules {
        prepared.starts = starts(&prepared, &told, learnt.as_ref(), context).await?;
    }
    let (campaign, may_be_wrong) = (Arc::new(begin(prepared)), told.sources != RuleSources::UNKNOWN);
    let has_no_opponent = !holds_to_rules && campaign.prepared().setup.rules.has_two_players();
    let run = if has_no_opponent { Run::default() } else { play(&campaign, context, may_be_wrong).await? };
    let Run { mismatches, is_paused, .. } = run;
    let mut result = CampaignResult {
        campaign,
        uncounted: run.caveat,
        told,
        learnt,
        other: None,
        may_end_otherwise: false,
        has_untested_rules: false,
    };
    let has_read_nothing = mismatches.unread > 0 && mismatches.unread >= context.progress.attempts();
    let is_lost = result.learnt.as_ref().is_some_and(|learnt| learnt.asked.is_none())
        && result.told.sources.opening == RuleSource::Unknown;
    if !may_be_wrong
        || is_lost
        || !(mismatches.suggest_other_rules() || has_read_nothing)
        || context.pool.is_interrupted()
    {
        return Ok(result);
    }

    let (prepared, told) = (result.campaign.prepared(), &result.told);
    let share = if mismatches.accusations > 0 { context.with_half_the_time() } else { context.clone() };
    let seen = learn_afresh(&prepared.program, told, mismatches.accusations > 0 || !has_read_nothing, &share).await?;
    // Rules that forbid a move which it has let pass only describe a fault.
    let rules = &seen.setup.rules;
    let is_refuted = seen.setup.sources.knows_moves()
        && rules.is_fixed()
        && rules.max_take() < prepared.wording().habits.largest_take;
    // A program that miscounts spoils the experiments too, unless some game of theirs was read to its end.
    let is_spoilt = mismatches.miscounts > 0
        && seen.setup.opening == prepared.spec.setup.opening
        && seen.setup.rules.has_two_players() == told.rules.has_two_players()
        && matches!(seen.why_unknown, Some(WhyUnknown::Unfinished | WhyUnknown::OutOfTime));
    let differs = !is_refuted && !is_spoilt && !seen.differences(told).is_empty();
    result.has_untested_rules = !differs && !seen.setup.sources.knows_moves();
    result.other = differs.then(|| seen.clone());
    let is_ending_open =
        seen.setup.sources.ending == RuleSource::Unknown && seen.why_unknown != Some(WhyUnknown::Contradictory);
    result.may_end_otherwise = !holds_to_rules && !differs && is_ending_open && mismatches.other_winners > 0;
    if (differs && !holds_to_rules) || result.may_end_otherwise || result.lacks_computer_player() {
        return Ok(result);
    }
    let current = &prepared.spec.setup;
    // If our own answers led to other rules than those given, the fault is ours.
    let is_new_way = seen.asked.is_some()
        && (mismatches.accusations == 0 || (!differs && seen.plays().is_some() && !current.has_all_answers))
        && told.sources.is_complete()
        && seen.setup.opening.has_heaps() == told.opening.has_heaps();
    if is_new_way
        && (has_read_nothing || (&seen.setup.answers, seen.setup.form()) != (&current.answers, current.form()))
    {
        let setup = told.entered_like(&seen.setup);
        result.campaign = Arc::new(begin(prepared.with_setup(setup.clone(), Arc::clone(&seen.profile))?));
        // The games so far were spent on finding the way in.
        context.progress.attempts.store(0, Ordering::Relaxed);
        result.learnt = Some(Learnt { setup, why_unknown: None, ..seen });
        result.uncounted = play(&result.campaign, context, false).await?.caveat;
    } else if is_paused {
        let later = play(&result.campaign, context, false).await?.caveat;
        result.uncounted = later.or(result.uncounted);
    }
    Ok(result)
}

/// If the moves are unknown no game can be judged, so only one is played.
async fn play<C: Campaign>(campaign: &Arc<C>, context: &RunContext, pauses: bool) -> Result<Run> {
    let knows_moves = campaign.prepared().spec.setup.sources.knows_moves();
    let limits = if knows_moves { context.limits } else { Limits { attempts: Some(1), ..context.limits } };
    campaign::run(campaign, &RunContext { limits, ..context.clone() }, pauses).await
}

impl<C> CampaignResult<C> {
    pub fn may_play_other_rules(&self) -> bool {
        self.other.is_some() || self.may_end_otherwise
    }

    /// Whether it turned out to be a game for two people, though none was asked for.
    pub fn lacks_computer_player(&self) -> bool {
        let is_for_two = |learnt: &Learnt| learnt.setup.rules.has_two_players();
        !self.told.rules.has_two_players() && self.other.iter().chain(&self.learnt).any(is_for_two)
    }

    /// What experiments could not settle, and its closings if that is the ending.
    pub fn unsettled(&self) -> (Option<WhyUnknown>, [Option<String>; 2]) {
        self.learnt.as_ref().map(|learnt| (learnt.why_unknown.clone(), learnt.closings.clone())).unwrap_or_default()
    }

    /// How the program really opens, and the way to get there, if that alone keeps the given rules from applying.
    pub fn own_opening(&self) -> Option<Setup> {
        let (seen, told) = (&self.other.as_ref()?.setup, &self.told);
        let opening = seen.opening;
        let differs = seen.sources.opening != RuleSource::Unknown && opening != told.opening;
        (differs && opening.has_heaps() == told.opening.has_heaps()).then(|| Setup {
            opening,
            first: None,
            ..told.entered_like(seen)
        })
    }

    /// A sentence for the program's author, if it plays other rules than those that were given.
    pub fn other_game(&self) -> Option<String> {
        self.other.as_ref().map(|other| advice::other_game(other, &self.told))
    }

    /// Adds to a report what was learnt.
    pub fn annotate(&self, mut report: Report, command: &[String]) -> Report {
        let is_unread = report.verdict == Verdict::NotUnderstood;
        let (before, after) = match (&self.other, &self.learnt) {
            _ if self.may_end_otherwise && is_unread => (Some(advice::other_ending(&self.told)), None),
            (Some(other), _) if is_unread && !self.lacks_computer_player() => {
                (Some(advice::other_rules(other, &self.told, command)), None)
            }
            (Some(other), _) => (None, Some(advice::other_rules(other, &self.told, command))),
            (None, Some(learnt)) if learnt.why_unknown.is_some() && is_unread => {
                (Some(advice::learnt(learnt, &self.told)), None)
            }
            (None, Some(learnt)) if learnt.asked.is_some() => (None, Some(advice::learnt(learnt, &self.told))),
            (None, _)
                if self.has_untested_rules && matches!(report.verdict, Verdict::IllegalMove | Verdict::Misreport) =>
            {
                (None, Some(advice::UNTESTED_RULES.to_owned()))
            }
            (None, _) => (None, None),
        };
        // Moves that were worked out from a wrong opening may never have been made.
        if is_unread && self.other.as_ref().is_some_and(|other| other.setup.opening != self.told.opening) {
            report.forget_game();
        }
        report.has_caveat |= after.is_some();
        let refused_write = self.learnt.as_ref().and_then(|learnt| learnt.refused_write.clone());
        let refused_write = refused_write.filter(|why| is_unread && !report.detail.contains(why));
        let parts =
            [before, Some(report.detail), after, refused_write].into_iter().flatten().filter(|part| !part.is_empty());
        report.detail = parts.collect::<Vec<_>>().join(" ");
        let setup = self.learnt.as_ref().map_or(&self.told, |learnt| &learnt.setup);
        report.plays =
            self.other.as_ref().map_or_else(|| setup.learnt_plays(), Learnt::plays).map(|plays| plays.words());
        report
    }
}
