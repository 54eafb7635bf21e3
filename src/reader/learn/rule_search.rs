//! The trials of one set-up: what is still needed, and what has been settled.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ending::{Endings, closings};
use super::entry::Entry;
use super::evidence::{End, Evidence, OurReplies};
use super::moves::{Theories, lax_ceiling};
use super::openings::{EQUAL_OPENINGS, Openings};
use super::seat::{Aim, Seat};
use super::seconds::Seconds;
use super::trial::{Trial, TrialEnd};
use super::{Experiment, Learnt, WhyUnknown};
use crate::parse::dialect::{Form, Said};
use crate::parse::question::GivenFlags;
use crate::reader::fit::Wording;
use crate::reader::talk::{Conversation, RuleSource, RuleSources, Setup};
use crate::text::numbers_in;
use crate::theory::game::{Family, Opening, Player, Position, Rules};

const MOST_TRIALS: usize = 90;
/// After so many trials that add nothing, what is still untried cannot be reached.
const IDLE_TRIALS: usize = 8;
/// A program that plays well may never let a game end both ways.
const ENDING_TRIALS: usize = 8;
/// So many moves have to go as meant before a form is believed.
const FORM_MOVES: usize = 3;
/// How often a form is tried again because the program hung.
const MOST_STALLS: usize = 6;
/// How often the evidence is thrown away, and how many more games must then agree each time.
const FRESH_STARTS: usize = 2;
const RETRIALS: usize = 6;

/// What the next trials are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Form,
    Moves,
    Ending,
    Opening,
    /// An opening that was dealt in another second, since many programs seed their dice by the clock.
    LaterOpening,
}

pub(crate) struct RuleSearch {
    entry: Entry,
    told: Setup,
    flags: GivenFlags,
    profile: Arc<Wording>,
    evidence: Evidence,
    theories: Theories,
    openings: Openings,
    trials: usize,
    idle: usize,
    ending_trials: usize,
    opening_trials: usize,
    /// How many games went wrong though they were played by the settled rules.
    mispredicted: usize,
    seconds: Seconds,
    /// Its openings were all alike, but the clock may yet deal others.
    is_opening_unsettled: bool,
    /// A move has been typed with success.
    can_type: bool,
    form_moves: FxHashMap<Form, usize>,
    stalls: usize,
    fresh_starts: usize,
    rng: fastrand::Rng,
}

impl RuleSearch {
    /// Of `told`, the parts whose source is unknown are to be learnt.
    pub fn new(entry: Entry, told: Setup, flags: GivenFlags, rng: fastrand::Rng) -> Self {
        let mut evidence = Evidence::default();
        evidence.enter(&entry.trial, &OurReplies::default());
        // Its opening was read before anything was known of the wording.
        evidence.openings.clear();
        let (theories, profile) = (Theories::fit(&evidence, &told, entry.has_heaps()), Arc::clone(&entry.profile));
        let (trials, idle, ending_trials, opening_trials) = (0, 0, 0, 0);
        Self {
            form_moves: FxHashMap::default(),
            can_type: !entry.has_heaps(),
            openings: Openings::of(&evidence, None, None, entry.start().0),
            entry,
            told,
            flags,
            profile,
            evidence,
            theories,
            trials,
            idle,
            ending_trials,
            opening_trials,
            mispredicted: 0,
            seconds: Seconds::default(),
            is_opening_unsettled: false,
            fresh_starts: 0,
            stalls: 0,
            rng,
        }
    }

    /// `None` once more trials could settle nothing.
    pub fn need(&self) -> Option<Need> {
        let is_open = self.idle < IDLE_TRIALS;
        if !self.can_type || self.told.sources.is_complete() {
            return (!self.can_type && !self.entry.forms.is_empty()).then_some(Need::Form);
        }
        if self.trials >= MOST_TRIALS || self.theories.count() == 0 {
            return None;
        }
        let rules = match self.moves() {
            _ if is_open && (self.open_questions() > 0 || self.evidence.games.len() < self.fresh_starts * RETRIALS) => {
                return Some(Need::Moves);
            }
            Ok((rules, _)) => rules,
            Err(why_unknown) => return (is_open && why_unknown == WhyUnknown::Unbounded).then_some(Need::Moves),
        };
        let endings = Endings::read(&self.evidence, &rules);
        let is_guess = self.may_miss_pile() && self.ending_trials < ENDING_TRIALS / 2;
        let may_be_chance = is_guess || (self.told.sources.ending == RuleSource::Unknown && endings.are_few());
        if (!endings.are_complete() || may_be_chance) && self.ending_trials < ENDING_TRIALS {
            return Some(Need::Ending);
        }
        // Some trials are kept for a later second, however many this one has used.
        let wants_more = self.openings.are_few() && self.opening_trials < 2 * EQUAL_OPENINGS;
        if !self.may_be_dealt() || self.openings.are_plainly_dealt() || self.opening_trials >= 3 * EQUAL_OPENINGS {
            None
        } else if wants_more || self.openings.is_latest_odd() {
            Some(Need::Opening)
        } else {
            (!self.is_opening_unsettled && !self.seconds.are_enough(&self.evidence)).then_some(Need::LaterOpening)
        }
    }

    /// In place of a [`Need::LaterOpening`], has each game's opening read. Tells whether those were read alike enough for that.
    pub fn leave_opening_unsettled(&mut self) -> bool {
        self.is_opening_unsettled = self.openings.were_all_read_alike();
        self.is_opening_unsettled
    }

    /// One more trial, if there is one to play.
    pub fn next_trial(&mut self, need: Need) -> Option<Experiment> {
        let known = self.moves().ok().map(|(rules, _)| rules).filter(|_| need != Need::Moves);
        let its_largest = self.evidence.its_largest();
        let bound = match &known {
            Some(rules) => rules.is_fixed().then(|| rules.max_take().max(its_largest)),
            None => self.theories.horizon().map(|horizon| horizon.max(2 * its_largest)),
        };
        let form = if need == Need::Form {
            Some(self.entry.forms.drain(..1.min(self.entry.forms.len())).next()?)
        } else {
            None
        };
        self.trials += usize::from(form.is_none());
        let aim = match (known, need) {
            (_, Need::Form) => Aim::Form(form.clone()?),
            (Some(rules), Need::Ending) => {
                self.ending_trials += 1;
                // Perfect play in both seats would give every game to the same one.
                let is_complete = Endings::read(&self.evidence, &rules).are_complete() && !self.may_miss_pile();
                if is_complete || self.told.rules.has_two_players() {
                    Aim::AnyEnding(rules)
                } else {
                    Aim::Ending(rules.misere(self.ending_trials.is_multiple_of(2)))
                }
            }
            (Some(rules), _) => {
                self.opening_trials += 1;
                Aim::Opening(rules)
            }
            // Some programs allow only a few tries.
            (None, _) => Aim::Moves { insists: self.trials.is_multiple_of(2) },
        };
        let said = self.entry.stated.first().into_iter().flatten().copied();
        let likely = self.evidence.its_moves(u32::MAX).map(|(_, chosen)| chosen.take).chain(said).collect();
        let setup = Setup { form: form.or_else(|| self.entry.setup.form.clone()), ..self.entry.setup.clone() };
        let seat = Seat::new(
            self.theories.clone(),
            aim,
            likely,
            self.ceiling().min(bound.unwrap_or(u32::MAX)),
            self.rng.fork(),
        );
        Some(Experiment::new(Conversation::new(Arc::new(setup), Wording::clone(&self.profile)), seat))
    }

    /// Takes the trials of one round, which was played `during` those seconds of the clock.
    pub fn enter(&mut self, round: Vec<Experiment>, during: &RangeInclusive<u64>) {
        for (seat, trial, lesson) in round.into_iter().map(Experiment::finish) {
            if let Aim::Form(form) = &seat.aim {
                let moves = trial.as_ref().map_or(0, moves_borne_out);
                let so_far = self.form_moves.entry(form.clone()).or_default();
                *so_far += moves;
                // A program that thinks for too long has refused nothing.
                let has_stalled = trial.as_ref().is_some_and(|trial| trial.has_stalled) && self.stalls < MOST_STALLS;
                self.stalls += usize::from(has_stalled);
                if (moves > 0 || has_stalled) && *so_far < FORM_MOVES {
                    self.entry.forms.insert(0, form.clone());
                }
                if self.can_type || *so_far < FORM_MOVES {
                    continue;
                }
                (self.can_type, self.entry.setup.form) = (true, Some(form.clone()));
                self.evidence = Evidence::default();
            }
            let before = self.open_questions();
            if let Some(trial) = trial {
                self.mispredicted +=
                    usize::from(matches!(seat.aim, Aim::Ending(_)) && !matches!(trial.end, TrialEnd::Over { .. }));
                self.evidence.enter(&trial, &seat.our_replies);
                if trial.has_read_opening() {
                    self.seconds.note(&trial.game, during);
                }
                self.theories = Theories::fit(&self.evidence, &self.told, self.entry.has_heaps());
            }
            self.idle = if before == self.open_questions() { self.idle + 1 } else { 0 };
            if let Some(lesson) = lesson {
                self.profile = Arc::new(lesson);
            }
        }
        if self.idle >= IDLE_TRIALS {
            self.theories.heed_its_moves(&self.evidence);
        }
        // One misread game is enough to contradict every theory. Rules that we do not know will do so again.
        if self.theories.count() == 0 && self.fresh_starts < FRESH_STARTS {
            (self.evidence, self.idle, self.fresh_starts) = (Evidence::default(), 0, self.fresh_starts + 1);
            self.theories = Theories::fit(&self.evidence, &self.told, self.entry.has_heaps());
        }
        let (rules, wished) = (self.moves().ok(), self.flags.sticks.map(Position::opening).or(self.flags.heaps));
        let rules = rules.as_ref().map(|(rules, _)| rules);
        self.openings = Openings::of(&self.evidence, rules, wished, self.entry.start().0);
    }

    /// What has been settled. The rest keeps the guess in `told`.
    pub fn conclude(&self) -> Learnt {
        let entry = &self.entry.setup;
        if !self.can_type {
            return Learnt::nothing(
                self.told.clone(),
                if self.need().is_some() { WhyUnknown::OutOfTime } else { WhyUnknown::Untypable },
            );
        }
        let mut setup = self.told.entered_like(entry);
        let why_unknown = self
            .settle(&mut setup)
            .err()
            .map(|why_unknown| if self.need().is_some() { WhyUnknown::OutOfTime } else { why_unknown });
        let mut starters = self.evidence.games.iter().filter(|game| !game.moves().is_empty()).map(|game| game.first());
        let first = starters.next().filter(|&first| starters.all(|other| other == first));
        let mut profile = Wording::clone(&self.profile);
        if setup.sources.is_complete() {
            profile.concessions = Endings::read(&self.evidence, &setup.rules).concessions(&self.evidence, &setup.rules);
        }
        let is_unread = matches!(why_unknown, Some(WhyUnknown::Unread(_)));
        let closings = if is_unread { closings(&self.evidence, &setup.rules) } else { [None, None] };
        let concedes = self.evidence.ends.iter().any(|end| matches!(end.said, Said::Winner(Player::Human, _)));
        let may_lack_name = !concedes
            && !setup.rules.has_two_players()
            && self.entry.numbers_for_names(self.told.answers.len()).next().is_some();
        Learnt {
            may_lack_name: may_lack_name && setup.sources.ending != RuleSource::Given,
            setup,
            profile: Arc::new(profile),
            asked: Some(self.entry.asked()),
            opening: Some(self.openings.usual).filter(|_| !self.openings.are_dealt()),
            is_pile_unseen: self.may_miss_pile() && self.entry.pile_answer().is_none(),
            first,
            pile_answer: self.entry.pile_answer().filter(|&at| at >= self.told.answers.len()),
            other_starter: self.entry.other_starter().filter(|&(at, _)| at >= self.told.answers.len()),
            why_unknown,
            closings,
            refused_write: None,
            games: 0,
        }
    }

    fn settle(&self, setup: &mut Setup) -> Result<(), WhyUnknown> {
        let (Setup { rules, opening, sources, .. }, told) = (setup, &self.told);
        let learnt = |source: RuleSource| source.min(RuleSource::Learnt);
        if sources.opening == RuleSource::Unknown {
            let usual = self.openings.usual;
            *opening = if self.openings.are_dealt() || self.is_opening_unsettled {
                Opening::dealt_like(usual)
            } else {
                Opening::Fixed(usual)
            };
            // Moves that fit no rules may have been misread, and the opening with them.
            if !self.may_miss_pile() && (usual.has_heaps() || self.moves().err() != Some(WhyUnknown::Irregular)) {
                sources.opening = RuleSource::Learnt;
            }
        }
        if told.sources.is_complete() {
            return Ok(());
        }
        let (moves, amounts) = self.moves()?;
        // A program that breaks down on every move seems to leave on the larger ones, and one exchange may be no game.
        if self.evidence.games.iter().all(|game| game.moves().len() <= 2) {
            return Err(WhyUnknown::Unfinished);
        }
        *rules = moves.misere(told.rules.is_misere()).two_players(told.rules.has_two_players());
        *sources = RuleSources { amounts, bans: learnt(sources.bans), ..*sources };
        // A larger pile that only a forbidden first move leads down from is likelier a banner or a title.
        if told.sources.opening == RuleSource::Unknown && self.evidence.always_opens_against(rules) {
            sources.opening = RuleSource::Unknown;
            return Err(WhyUnknown::ForbiddenFirstMove);
        }
        let endings = Endings::read(&self.evidence, rules);
        if endings.are_proper() && (!self.may_miss_pile() || self.has_confirmed_pile(&endings)) {
            sources.opening = learnt(sources.opening);
        }
        // Who moved last depends on where the pile ends.
        if sources.ending == RuleSource::Unknown && sources.opening != RuleSource::Unknown {
            *rules = rules.clone().misere(endings.misere(&self.evidence, rules, self.flags.misere)?);
            sources.ending = RuleSource::Learnt;
        }
        if sources.is_complete() { Ok(()) } else { Err(WhyUnknown::Unfinished) }
    }

    fn moves(&self) -> Result<(Rules, RuleSource), WhyUnknown> {
        self.theories.rules(&self.evidence, &self.entry.stated, &self.told)
    }

    fn ceiling(&self) -> u32 {
        // With heaps, a range in the prompt is as likely to be that of their labels.
        let stated = if self.entry.has_heaps() { &[][..] } else { &self.entry.stated };
        self.entry.ceiling.min(lax_ceiling(&self.evidence, stated).unwrap_or(u32::MAX))
    }

    fn open_questions(&self) -> usize {
        self.theories.open_questions(self.evidence.room().min(self.ceiling()))
    }

    /// Whether the pile rests on a number that the program has not shown to fall, so that only the end can confirm it.
    fn may_miss_pile(&self) -> bool {
        self.told.sources.opening == RuleSource::Unknown && !self.evidence.shows_openings()
    }

    /// A pile that is never shown is believed only once it has predicted where games end. A game that stops after our
    /// move may hide a last move of the program's, so then its words have to name that pile as well.
    fn has_confirmed_pile(&self, endings: &Endings) -> bool {
        let shows_end =
            |end: &End| end.game.to_move() == Player::Human || matches!(end.said, Said::Winner(Player::Human, _));
        let written = self.entry.visits.iter().flat_map(|visit| visit.lines.iter().chain([&visit.typed]));
        let is_named = written.flat_map(|text| numbers_in(text)).any(|size| size == self.openings.usual.sticks());
        let is_wished = self.flags.sticks == Some(self.openings.usual.sticks()) || self.entry.has_heaps();
        let is_shown = self.entry.trial.shows_rest;
        endings.outnumber(self.mispredicted)
            && (is_named || is_wished || is_shown || self.evidence.ends.iter().any(shows_end))
    }

    fn may_be_dealt(&self) -> bool {
        let usual = self.openings.usual;
        let is_answer =
            |size: &u64| self.entry.answers().iter().flat_map(|one| numbers_in(one)).any(|one| one == *size);
        let is_chosen = self.told.opening.fixed() == Some(usual) || usual.sizes().iter().all(is_answer);
        self.told.sources.opening == RuleSource::Unknown && !self.may_miss_pile() && !is_chosen
    }
}

/// How many of our moves the boards followed, as they would not if those had been typed wrongly.
fn moves_borne_out(trial: &Trial) -> usize {
    let is_shown = match trial.end {
        TrialEnd::Over { is_confirmed, .. } => is_confirmed || trial.our_moves() > 1,
        TrialEnd::Open => trial.has_read_opening(),
        TrialEnd::Spoilt => false,
    };
    // What went wrong after a board had shown our move is the program's doing.
    let moves = if is_shown { trial.our_moves() } else { trial.moves_on_board };
    if trial.refusals.is_empty() { moves } else { 0 }
}
