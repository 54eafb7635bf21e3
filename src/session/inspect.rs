//! An audit for marks: it keeps the shortest game for each way of failing, and stops when more can show little.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::attempts::{Attempt, Campaign, Next};
use super::examine::{Examined, examine};
use super::exhibit::{Candidate, Exhibit};
use super::fairness::Charge;
use super::game::{Leftover, Played};
use super::lock;
use super::opponent::{Entrant, Opponent};
use super::pool::MOST_SLEEPERS;
use super::survey::{Errand, Probe, Survey};
use super::syllabus::{Offers, Syllabus};
use super::venue::Venue;
use crate::error::Result;
use crate::outcome::{Coverage, Ending, Mistake, Verdict};
use crate::referee::Fault;
use crate::talk::Setup;

/// So many games in a row, before any was read, that fail to begin or are not understood end it.
const BARREN_GAMES: u32 = 3;
/// A game that takes this long, nearly all of it asleep, is worth playing several at once.
const SLOW_GAME: Duration = Duration::from_millis(250);

/// All that the games showed of one program.
#[derive(Default)]
pub(crate) struct Dossier {
    /// The shortest legal game with a fault.
    pub fault: Option<Exhibit>,
    pub accepted: Option<Exhibit>,
    pub broken: Option<Exhibit>,
    pub mistake: Option<Exhibit>,
    /// A legal game that was not understood, or else one with a bad reply.
    pub unread: Option<Exhibit>,
    pub tally: Tally,
    pub has_begun_a_game: bool,
    /// Play ended because more could show little, and not for want of time.
    pub is_complete: bool,
    pub coverage: Coverage,
    pub amounts: Offers,
    pub junk: Offers,
    /// Why games were not understood or none began, and what to try, for the teacher.
    pub doubt: Option<String>,
    /// Tells of the faults that were not counted.
    pub uncounted: Option<String>,
    pub plays: Option<Vec<String>>,
    /// The sentence for a program that plays other rules than those given.
    pub other_game: Option<String>,
}

/// Counts of the legal games.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub finished: u64,
    pub faulty: u64,
    pub unread: u64,
}

#[derive(Default)]
struct Notes {
    syllabus: Syllabus,
    fault: Option<Candidate>,
    accepted: Option<Candidate>,
    broken: Option<Candidate>,
    mistake: Option<Candidate>,
    unread: Option<Candidate>,
    tally: Tally,
    has_begun_a_game: bool,
    barren: u32,
    is_complete: bool,
}

struct Inspector {
    survey: Survey,
    notes: Mutex<Notes>,
    venue: Venue,
}

struct Aim {
    probe: Option<Probe>,
    was_drowsy: bool,
}

/// `command` is how the program's author would start it. `None` if it was interrupted.
pub(crate) async fn inspect(entrant: Entrant, command: &[String], venue: &Venue) -> Result<Option<Dossier>> {
    let opponent = match Opponent::prepare(entrant, venue.limits.timeout)? {
        Ok(opponent) => opponent,
        Err(report) => return Ok(Some(Dossier { doubt: Some(report.detail), ..Dossier::default() })),
    };
    let begin = |opponent: Opponent| {
        let survey = Survey::new(opponent, venue.limits.rng());
        let notes = Notes { syllabus: Syllabus::new(survey.probe_kinds(true)), ..Notes::default() };
        Inspector { survey, notes: Mutex::new(notes), venue: venue.clone() }
    };
    let examined = examine(opponent, venue, true, begin).await?;
    let mut dossier = Dossier::of(&examined, command)?;
    // A wrong pile or starter fails one check, and would hide all that the others ask about.
    if let Some(setup) = as_it_opens(&examined).filter(|_| dossier.tally.finished == 0 && !venue.pool.is_interrupted())
    {
        let opponent = examined.campaign.opponent().retold(setup, Arc::default())?;
        venue.progress.attempts.store(0, Ordering::Relaxed);
        let Dossier { fault, plays, other_game, .. } = dossier;
        dossier = Dossier {
            fault,
            plays,
            other_game,
            ..Dossier::of(&examine(opponent, venue, true, begin).await?, command)?
        };
    }
    Ok(Some(dossier).filter(|_| !venue.pool.is_interrupted()))
}

fn as_it_opens(examined: &Examined<Inspector>) -> Option<Setup> {
    let Inspector { survey, notes, .. } = &*examined.campaign;
    let fault = lock(notes).fault.as_ref().and_then(|kept| kept.played.fault);
    let any_starter = || Setup { first: None, ..survey.opponent.entrant.setup.clone() };
    examined.own_opening().or_else(|| matches!(fault, Some(Fault::WrongStarter(_))).then(any_starter))
}

impl Dossier {
    fn of(examined: &Examined<Inspector>, command: &[String]) -> Result<Self> {
        let Inspector { survey: Survey { opponent, explorer }, notes, .. } = &*examined.campaign;
        let notes = lock(notes);
        let exhibit = |kept: &Option<Candidate>| {
            kept.as_ref()
                .filter(|kept| !kept.played.events.is_empty())
                .map(|kept| kept.exhibit(opponent, command))
                .transpose()
        };
        let unread = notes.unread.as_ref().map(|unread| unread.played.ending.detail.clone());
        let ending = Ending::new(Verdict::NotUnderstood, unread.clone().unwrap_or_default());
        let report = examined.annotate(opponent.entrant.report(ending), command);
        Ok(Self {
            fault: exhibit(&notes.fault)?,
            accepted: exhibit(&notes.accepted)?,
            broken: exhibit(&notes.broken)?,
            mistake: exhibit(&notes.mistake)?,
            unread: exhibit(&notes.unread)?,
            tally: notes.tally,
            has_begun_a_game: notes.has_begun_a_game,
            is_complete: notes.is_complete,
            coverage: lock(explorer).coverage(),
            amounts: notes.syllabus.offers(false),
            junk: notes.syllabus.offers(true),
            doubt: unread.map(|_| report.detail),
            uncounted: examined.uncounted.clone(),
            plays: report.plays,
            other_game: examined.other_game(),
        })
    }
}

impl Campaign for Inspector {
    type Aim = Aim;

    const DOUBTS_FIRST_TIMEOUT: bool = true;

    fn opponent(&self) -> &Opponent {
        &self.survey.opponent
    }

    async fn play(&self, _number: u64, model: Option<&Attempt<Aim>>) -> Result<(Attempt<Aim>, Leftover)> {
        let (errand, patience) = {
            let syllabus = &mut lock(&self.notes).syllabus;
            let errand =
                model.map_or_else(|| syllabus.next_errand(), |model| Errand::Repeat(&model.played, model.aim.probe));
            (errand, syllabus.patience(errand, self.opponent().timeout))
        };
        let began = Instant::now();
        let (played, probe, leftover) = self.survey.play(errand, patience).await?;
        let time = began.elapsed();
        let is_slow = time >= SLOW_GAME && !played.ending.verdict.is_fault() && played.breakdown().is_none();
        let was_drowsy = is_slow && leftover.work().is_some_and(|work| work * MOST_SLEEPERS as u32 <= time);
        Ok((Attempt { played, aim: Aim { probe, was_drowsy } }, leftover))
    }

    fn charge(&self, _number: u64, attempt: &Attempt<Aim>) -> Option<Charge> {
        // One game alone is enough for each verdict, since only one is shown.
        let verdict = Some(attempt.played.ending.verdict).filter(|verdict| verdict.is_fault())?;
        let label = format!("{verdict}{}", if attempt.aim.probe.is_some() { "-after-offer" } else { "" });
        Some(Charge { verdict, kind: label.clone(), label })
    }

    fn enter(&self, _number: u64, Attempt { played, aim }: Attempt<Aim>) -> Result<Next> {
        let coverage = lock(&self.survey.explorer).coverage();
        *lock(&self.venue.progress.coverage) = coverage;
        let (mut notes, verdict) = (lock(&self.notes), played.ending.verdict);
        self.note_mistake(&mut notes, &played)?;
        let is_barren = played.game.is_none() || verdict == Verdict::NotUnderstood;
        notes.has_begun_a_game |= !is_barren;
        notes.barren = if is_barren { notes.barren + 1 } else { 0 };
        match aim.probe {
            Some(probe) => notes.enter_offer(played, probe),
            None => notes.enter_legal_game(played, coverage),
        }
        let is_hopeless = matches!(verdict, Verdict::CannotStart | Verdict::Timeout) || notes.barren >= BARREN_GAMES;
        notes.is_complete = notes.syllabus.is_done() || (is_hopeless && !notes.has_begun_a_game);
        Ok(match aim.was_drowsy {
            _ if notes.is_complete => Next::Stop,
            true => Next::Drowsy,
            false => Next::Alone,
        })
    }

    fn set_aside(&self, played: &Played) -> Result<Next> {
        self.note_mistake(&mut lock(&self.notes), played).map(|()| Next::Alone)
    }
}

impl Inspector {
    fn note_mistake(&self, notes: &mut Notes, played: &Played) -> Result<()> {
        let Some(game) = played.understood() else { return Ok(()) };
        if let Some(mistake) = Mistake::all(&*self.opponent().table_for(game)?, game).next() {
            notes.syllabus.has_mistake = true;
            Candidate { played: played.clone(), mistake: Some(mistake) }.keep_if_shorter(&mut notes.mistake);
        }
        Ok(())
    }
}

impl Notes {
    fn enter_legal_game(&mut self, played: Played, coverage: Coverage) {
        let verdict = played.ending.verdict;
        let has_stalled = verdict == Verdict::Timeout;
        // Only the first hang was waited for in full.
        let is_hasty = has_stalled && self.syllabus.has_stalled();
        self.syllabus.enter_legal_game(coverage.seen, played.slowest_turn(), has_stalled);
        let (is_first_contact, has_run) = (played.is_first_contact(), !played.events.is_empty());
        let candidate = Candidate { played, mistake: None };
        if verdict == Verdict::NotUnderstood || !has_run {
            // Later games may settle what the first could not.
            self.tally.unread += u64::from(!is_first_contact);
            if self.tally.unread <= 1 {
                self.unread = Some(candidate);
            }
        } else if verdict.is_fault() {
            self.tally.faulty += 1;
            self.syllabus.has_fault = true;
            if !is_hasty {
                candidate.keep_if_shorter(&mut self.fault);
            }
        } else {
            self.tally.finished += 1;
        }
    }

    fn enter_offer(&mut self, played: Played, probe: Probe) {
        let (verdict, has_stalled) = (played.ending.verdict, played.breakdown() == Some(Verdict::Timeout));
        let has_failed = matches!(verdict, Verdict::AcceptsIllegal | Verdict::Fragile);
        self.syllabus.enter_offer(probe.kind, has_failed || !verdict.is_fault(), has_stalled);
        let candidate = Candidate { played, mistake: None };
        if has_failed {
            self.syllabus.drop_sort_of(probe.kind);
            candidate.keep_if_shorter(if verdict == Verdict::Fragile { &mut self.broken } else { &mut self.accepted });
        } else if verdict.is_fault() {
            self.unread.get_or_insert(candidate);
        }
    }
}
