//! Running the learner's experiments on a program, several at once if it is slow.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use tracing::{Instrument, debug, debug_span};

use super::game::CLOCK_LAG;
use super::one_word_name::with_readable_name;
use super::pool::MOST_SLEEPERS;
use super::prepared_program::PreparedProgram;
use super::program_spec::ProgramSpec;
use super::run_context::{Limits, RunContext};
use super::scheduler::{Width, games_per_slot, run_all};
use super::seat::{Seat, converse};
use crate::error::Result;
use crate::event::{Cue, Event};
use crate::reader::learn::{Entry, Experiment, Goal, Learnt, Need, RuleSearch, Search, TwoPlayers, Walker, WhyUnknown};
use crate::reader::talk::{RuleSource, RuleSources, Setup};
use crate::system::process::{Program, Refusal, work_so_far};
use crate::text::{count, quote};
use crate::theory::game::Family;

/// Games that take less than this are played one by one, so that each uses what the last one showed.
const QUICK: Duration = Duration::from_millis(120);
const MOST_GAMES: u64 = 300;
const MOST_STUDIES: usize = 8;
/// How many more set-ups are studied once the moves are known. They can only be a little better.
const LATER_STUDIES: usize = 2;
const LATER_SECONDS: usize = 2;

struct Learner<'a> {
    program: &'a Arc<dyn Program>,
    context: &'a RunContext,
    games: u64,
    /// How many games the next round has.
    width: usize,
    rng: fastrand::Rng,
    refused_write: Option<String>,
    /// Some walk has met a question, or has not ended of itself.
    was_asked: bool,
    /// The time of day at an instant of the runtime's clock, which tests can pause.
    epoch: (Duration, Instant),
}

/// Works out what `spec` leaves unknown, as `nehmen learn` does. Also gives the rules that the program plays, if they
/// are not those that were given.
pub(crate) async fn learn_program(mut spec: ProgramSpec, context: RunContext) -> Result<(Learnt, Option<Learnt>)> {
    if spec.setup.student.name.is_some() {
        spec = with_readable_name(PreparedProgram::prepare(spec, context.limits.timeout)?, &context).await?.spec;
    }
    let (told, program) = (&spec.setup, spec.program());
    let learnt = context.with_ending_asked(learn(&program, told, &Goal::win(told), &context).await?).await;
    if told.sources == RuleSources::UNKNOWN || learnt.games == 0 {
        return Ok((learnt, None));
    }
    let seen = learn_afresh(&program, told, learnt.asked.is_some(), &context).await?;
    let games = learnt.games + seen.games;
    Ok((Learnt { games, ..learnt }, Some(Learnt { games, ..seen }).filter(|seen| !seen.differences(told).is_empty())))
}

/// Looks for the game of `told` with none of its rules taken for known, so that the two can be compared.
/// `has_played` says that games have been read already.
pub(super) async fn learn_afresh(
    program: &Arc<dyn Program>,
    told: &Setup,
    has_played: bool,
    context: &RunContext,
) -> Result<Learnt> {
    let goal = Goal::find(told, has_played);
    let context = &RunContext { limits: Limits { prints_plays: true, ..context.limits }, ..context.clone() };
    let seen = learn(program, &told.blank(), &goal, context).await?;
    // Experiments could not settle its moves. They may still be as given, so test the ending alone.
    let is_unproven =
        !seen.setup.sources.knows_moves() && seen.why_unknown != Some(WhyUnknown::Irregular) && seen.asked.is_some();
    if has_played && is_unproven && told.sources.is_complete() && seen.differences(told).is_empty() {
        let setup = Setup {
            sources: RuleSources { ending: RuleSource::Unknown, ..told.sources },
            ..told.entered_like(&seen.setup)
        };
        let by_ending = learn(program, &setup, &goal, &context.with_half_the_time()).await?;
        if !by_ending.differences(told).is_empty() {
            return Ok(by_ending);
        }
    }
    Ok(seen)
}

/// Works out the parts of `told` whose source is unknown, and how to get to the game.
pub(super) async fn learn(
    program: &Arc<dyn Program>,
    told: &Setup,
    goal: &Goal,
    context: &RunContext,
) -> Result<Learnt> {
    let mut learner = Learner {
        program,
        context,
        games: 0,
        width: 1,
        rng: context.limits.rng(),
        refused_write: None,
        was_asked: false,
        epoch: (program.clock(), Instant::now()),
    };
    let mut learnt = learner.learn(told, goal).await;
    // A program that seeds its dice by the clock may deal no game for a whole second, and end without a question.
    for _ in 0..LATER_SECONDS {
        let is_mute = |learnt: &Learnt| matches!(learnt.why_unknown, Some(WhyUnknown::NoGame(_))) && !learner.was_asked;
        if learnt.as_ref().is_ok_and(is_mute) && context.has_time() {
            learner.next_second().await;
            learnt = learner.learn(told, goal).await;
        }
    }
    // It may depend on its sleeps.
    if learnt.as_ref().is_ok_and(|learnt| learnt.asked.is_none()) && context.has_time() && program.keep_sleeps() {
        learnt = learner.learn(told, goal).await;
    }
    context.announce(None);
    learnt.map(|learnt| Learnt { games: learner.games, refused_write: learner.refused_write, ..learnt })
}

impl Seat for Walker {
    fn react(&mut self, event: &Event) -> Result<Cue> {
        Ok(self.feed(event))
    }
}

impl Seat for Experiment {
    fn react(&mut self, event: &Event) -> Result<Cue> {
        Ok(self.feed(event))
    }
}

impl Learner<'_> {
    /// A game against the computer is preferred, unless `told` is for two people.
    async fn learn(&mut self, told: &Setup, goal: &Goal) -> Result<Learnt> {
        let mut search = Search::new(told.clone(), goal);
        let learnt = self.search(&mut search, None, told, goal, true).await?;
        if learnt.has_found_game() || search.two_players == TwoPlayers::Unseen {
            return Ok(learnt);
        }
        let (for_two, goal_for_two) = (told.for_two_players(), goal.for_two_players());
        let mut other_search = Search::new(for_two.clone(), &goal_for_two);
        let other = self.search(&mut other_search, None, &for_two, &goal_for_two, false).await?;
        match search.two_players {
            _ if other.has_found_game() => Ok(other),
            TwoPlayers::Likely if learnt.asked.is_some() => {
                self.search(&mut search, Some(learnt), told, goal, false).await
            }
            _ => Ok(learnt),
        }
    }

    /// Looks for something better than `best`. If it `pauses`, it ends once the game seems to be only for two people.
    async fn search(
        &mut self,
        search: &mut Search,
        mut best: Option<Learnt>,
        told: &Setup,
        goal: &Goal,
        pauses: bool,
    ) -> Result<Learnt> {
        let mut studies = 0..MOST_STUDIES;
        while let Some(entry) = self.find_entry(search).await? {
            if best.as_ref().is_some_and(|best| best.plays().is_some() && !goal.is_worth(best, &entry)) {
                continue;
            }
            let entry = self.shortened(entry, search).await?;
            let is_known = |best: &Learnt| best.setup.answers == entry.answers() && best.setup.sources.knows_moves();
            if entry.answers_move_prompt()
                || best.as_ref().is_some_and(|best| is_known(best) && best.why_unknown != Some(WhyUnknown::Unfinished))
            {
                continue;
            }
            let rule_search = RuleSearch::new(entry.clone(), told.clone(), goal.flags, self.rng.fork());
            let learnt = self.rule_search(rule_search).await?;
            // Heaps have followed our moves, and yet no game against the computer came of it.
            let has_followed = entry.start().0.has_heaps() && learnt.asked.is_some();
            if has_followed && !learnt.has_found_game() && !told.rules.has_two_players() {
                search.two_players = search.two_players.max(entry.odds_of_two_players());
            }
            debug!(
                "with the answers {:?}: {:?}, {:?}",
                learnt.setup.answers,
                learnt.setup.plays().words(),
                learnt.why_unknown
            );
            if goal.is_met_by(&learnt) {
                return Ok(learnt);
            }
            if learnt.why_unknown == Some(WhyUnknown::Unbounded) {
                search.enlarge(&entry);
            }
            if best.as_ref().is_none_or(|best| goal.merit(best) < goal.merit(&learnt)) {
                if learnt.setup.sources.knows_moves() {
                    search.vary(&entry, &learnt, goal);
                    studies.start = studies.start.max(MOST_STUDIES - LATER_STUDIES);
                }
                best = Some(learnt);
            }
            let may_be_for_two =
                search.two_players == TwoPlayers::Likely && !best.as_ref().is_some_and(Learnt::has_found_game);
            if studies.next().is_none() || (pauses && may_be_for_two) {
                break;
            }
        }
        let why_unknown =
            || search.why_unknown().filter(|_| self.may_go_on() || self.games > 1).unwrap_or(WhyUnknown::OutOfTime);
        Ok(best.unwrap_or_else(|| Learnt::nothing(told.clone(), why_unknown())))
    }

    async fn find_entry(&mut self, search: &mut Search) -> Result<Option<Entry>> {
        loop {
            if let Some(entry) = search.take_entry() {
                return Ok(Some(entry));
            }
            let walkers: Vec<_> =
                (0..self.width).filter(|_| self.may_go_on()).map_while(|_| search.next_walk()).collect();
            let Some(first) = walkers.first() else { return Ok(None) };
            let answers: Vec<_> = first.prefix().iter().map(|answer| quote(answer)).collect();
            self.tell(&if answers.is_empty() {
                "looking for a game".to_owned()
            } else {
                format!("answering {}", answers.join(", "))
            });
            for walked in self.walk(walkers).await? {
                match walked {
                    Ok(walker) => {
                        self.was_asked |= !walker.has_only_left();
                        search.enter(walker);
                    }
                    Err(cause) => search.give_up(WhyUnknown::CannotStart(cause)),
                }
            }
        }
    }

    /// Tries the entry again without the answers that were refused, and keeps the shorter one if it works.
    async fn shortened(&mut self, entry: Entry, search: &Search) -> Result<Entry> {
        let walked = self.walk(search.shortcut(&entry).into_iter().collect()).await?;
        Ok(walked.iter().flatten().find_map(|walker| search.after_shortcut(walker, &entry)).unwrap_or(entry))
    }

    async fn walk(&mut self, walkers: Vec<Walker>) -> Result<Vec<Result<Walker, String>>> {
        let walked = self.play_round(walkers).await?.into_iter().map(|(mut walker, reads_keys)| {
            walker.note_keys(reads_keys?);
            Ok(walker)
        });
        Ok(walked.collect())
    }

    async fn rule_search(&mut self, mut rule_search: RuleSearch) -> Result<Learnt> {
        while let Some(need) = rule_search.need().filter(|_| self.may_go_on()) {
            self.tell(match need {
                Need::Form => "trying how a move is typed",
                Need::Moves => "trying which moves it allows",
                Need::Ending => "ending games both ways",
                Need::Opening | Need::LaterOpening => "seeing whether it deals the pile",
            });
            if need == Need::LaterOpening {
                if !self.context.limits.prints_plays && rule_search.leave_opening_unsettled() {
                    break;
                }
                self.next_second().await;
            }
            let width = if need == Need::LaterOpening { 1 } else { self.width };
            let began = self.now().saturating_sub(CLOCK_LAG).as_secs();
            let trials = self.play_round((0..width).map_while(|_| rule_search.next_trial(need)).collect()).await?;
            rule_search
                .enter(trials.into_iter().map(|(experiment, _)| experiment).collect(), &(began..=self.now().as_secs()));
        }
        Ok(rule_search.conclude())
    }

    /// Plays a game for each seat, all at once. Gives each back with whether the program reads single keys, or with
    /// why it did not start. An interruption or the end of the budget leaves some out.
    async fn play_round<S: Seat + Send + 'static>(&mut self, seats: Vec<S>) -> Result<Vec<(S, Result<bool, String>)>> {
        let (pool, timeout) = (&self.context.pool, self.context.limits.timeout);
        let width = Width { games: seats.len(), share_a_slot: seats.len() > pool.jobs() };
        let games = seats.into_iter().map(|mut seat| {
            let (context, program) = (self.context.clone(), Arc::clone(self.program));
            let game = async move {
                let _slot = width.slot(&context.pool).await;
                let child =
                    match context.within_budget(converse(&*program, timeout.into(), &mut seat)).await.transpose()? {
                        Some(Ok((_, child))) => child,
                        Some(Err(cause)) => return Ok(Some((seat, Err(cause), Refusal::None))),
                        None => return Ok(None),
                    };
                let (reads_keys, refusal) = (child.reads_keys(), child.refusal());
                child.stop().await;
                Ok(Some((seat, Ok(reads_keys), refusal)))
            };
            self.games += 1;
            game.instrument(debug_span!("learning", game = self.games))
        });
        let (games, began, worked) = (games.collect(), Instant::now(), work_so_far());
        let results = run_all(pool, games, |_| false).await?;
        if began.elapsed() >= QUICK {
            let work = work_so_far()
                .zip(worked)
                .and_then(|(now, before)| now.saturating_sub(before).checked_div(width.games as u32));
            let fitting = games_per_slot(pool, began.elapsed(), work).max(pool.jobs().min(MOST_SLEEPERS));
            // The width never falls, since a short game says little of the long ones.
            self.width = self.width.max(fitting);
        }
        let seats = results.into_iter().flatten().map(|(seat, reads_keys, refusal)| {
            if let Refusal::Of(why) = refusal {
                self.refused_write.get_or_insert(why);
            }
            // A program that never ran has played no game.
            self.games -= u64::from(reads_keys.is_err());
            (seat, reads_keys)
        });
        Ok(seats.collect())
    }

    fn now(&self) -> Duration {
        self.epoch.0 + self.epoch.1.elapsed()
    }

    async fn next_second(&self) {
        let gone = Duration::from_nanos(self.now().subsec_nanos().into());
        tokio::time::sleep(Duration::from_secs(1) + CLOCK_LAG - gone).await;
    }

    fn may_go_on(&self) -> bool {
        if self.games == 0 {
            !self.context.pool.is_interrupted()
        } else {
            self.games < MOST_GAMES && self.context.has_time()
        }
    }

    fn tell(&self, doing: &str) {
        self.context.announce(Some(format!("{doing} ({} so far)", count(self.games, "game"))));
    }
}
