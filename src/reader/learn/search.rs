//! The search through a program's questions for answers that lead to a game against the computer.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::Entry;
use super::walk::{FIRST_MOVES, Identity, PromptVisit, Walker};
use super::{Goal, Learnt, TwoPlayers, WhyUnknown};
use crate::parse::question::{GivenFlags, OWN_NAME, Topic};
use crate::reader::talk::Setup;

/// The search ends after so many walks that meet no new prompt.
const WALKS_WITHOUT_NEWS: usize = 24;
/// An entry that may be chance waits for so many more walks, in case a better one turns up.
const PATIENCE: usize = 8;
/// The most questions of one walk whose other answers are tried.
const DEEPEST: usize = 14;
const LARGER_PILES: [u64; 3] = [22, 100, 50];
/// The most walks in search of a start that we can win.
const MOST_VARIATIONS: usize = 16;

pub(crate) struct Search {
    setup: Arc<Setup>,
    flags: GivenFlags,
    /// The ways to begin a walk, by how far they stray from the likeliest answers.
    open: BinaryHeap<Reverse<(usize, Vec<String>)>>,
    costs: FxHashMap<Vec<String>, usize>,
    walked: FxHashSet<Vec<String>>,
    habits: Arc<FxHashMap<Identity, String>>,
    walks_left: usize,
    strong: VecDeque<Entry>,
    /// Each with the walks that were left when it was found.
    weak: VecDeque<(usize, Entry)>,
    found: FxHashSet<String>,
    prompts: FxHashSet<u64>,
    is_varying: bool,
    pub two_players: TwoPlayers,
    why_unknown: Option<WhyUnknown>,
}

impl Search {
    /// The answers in `setup` are the user's, and begin every walk.
    pub fn new(setup: Setup, goal: &Goal) -> Self {
        let given = setup.answers.clone();
        let mut search = Self {
            setup: Arc::new(setup),
            flags: goal.flags,
            open: BinaryHeap::new(),
            costs: FxHashMap::default(),
            walked: FxHashSet::default(),
            habits: Arc::default(),
            walks_left: if goal.knows_way { PATIENCE } else { WALKS_WITHOUT_NEWS },
            strong: VecDeque::new(),
            weak: VecDeque::new(),
            found: FxHashSet::default(),
            prompts: FxHashSet::default(),
            is_varying: false,
            two_players: TwoPlayers::default(),
            why_unknown: None,
        };
        search.plan(0, given);
        search
    }

    /// The next entry to study, if one is worth that before more walks.
    pub fn take_entry(&mut self) -> Option<Entry> {
        let is_due = |&(found_at, _): &(usize, Entry)| {
            self.open.iter().all(|Reverse((_, prefix))| self.walked.contains(prefix))
                || self.walks_left <= found_at.saturating_sub(PATIENCE)
        };
        let is_due = self.weak.front().is_some_and(is_due);
        self.strong.pop_front().or_else(|| is_due.then(|| self.weak.pop_front()).flatten().map(|(_, entry)| entry))
    }

    pub fn next_walk(&mut self) -> Option<Walker> {
        self.walks_left = self.walks_left.checked_sub(1)?;
        let mut cheapest = std::iter::from_fn(|| self.open.pop()).map(|Reverse((_, prefix))| prefix);
        let prefix = cheapest.find(|prefix| self.walked.insert(prefix.clone()))?;
        Some(self.walker(prefix))
    }

    /// A walk that gives the entry's answers without those that were refused, if any were.
    pub fn shortcut(&self, entry: &Entry) -> Option<Walker> {
        entry.pruned().map(|prefix| self.walker(prefix))
    }

    /// The entry at the end of a [`Search::shortcut`], if that led to the game.
    pub fn after_shortcut(&self, walker: &Walker, long: &Entry) -> Option<Entry> {
        let mut entries = Entry::all_in(&walker.dialogue, &self.setup, &self.flags).into_iter();
        entries.find(|entry| entry.answers() == walker.prefix && entry.setup.form == long.setup.form)
    }

    pub fn enter(&mut self, walker: Walker) {
        let Walker { prefix, mut dialogue, .. } = walker;
        let known = self.prompts.len();
        self.prompts.extend(dialogue.visits.iter().map(|visit| visit.key));
        if self.prompts.len() > known && !self.is_varying && known > 0 {
            self.walks_left = self.walks_left.max(WALKS_WITHOUT_NEWS);
        }
        let mut entries = Entry::all_in(&dialogue, &self.setup, &self.flags);
        let has_rival = entries.iter().any(Entry::is_firm_pile);
        // The other seat's prompt can pass for a pause and its move for the program's, so a first entry is no proof.
        if !self.flags.two_players && (!has_rival || self.found.is_empty()) {
            let mut for_two = Entry::all_in(&dialogue, &self.setup.for_two_players(), &self.flags).into_iter();
            // Moves that were typed as answers leave both sides' moves to be read as ours.
            let has_moved =
                |entry: &Entry| matches!(&entry.visits[..], [.., last, prompt] if last.may_have_asked_move(prompt));
            if let Some(entry) = for_two.find(|entry| entry.is_firm_pile() && !has_moved(entry)) {
                self.two_players = self.two_players.max(entry.odds_of_two_players());
                // All that followed was play for two, whatever else it may be read as.
                if !has_rival {
                    dialogue.visits.truncate(entry.answers().len());
                    entries.clear();
                    self.walks_left = if self.two_players == TwoPlayers::Likely { 0 } else { self.walks_left };
                }
            }
        }
        let questions = match entries.first() {
            Some(entry) if entry.is_strong() => entry.answers().len(),
            _ => dialogue.visits.len(),
        };
        for pair in dialogue.visits.windows(2).take(questions).filter(|pair| !pair[0].is_repeated_by(&pair[1])) {
            Arc::make_mut(&mut self.habits).entry(pair[0].identity()).or_insert_with(|| pair[0].typed.clone());
        }
        if !self.is_varying {
            let cost = self.costs.get(&prefix).copied().unwrap_or(0);
            self.branch(&dialogue.visits[..questions], prefix.len(), cost, |topic| match topic {
                Topic::Name | Topic::Level => Some(4),
                _ => Some(0),
            });
        }
        // A game that is over at once may come of too small an answer, whatever the question seemed to be.
        if let Some((entry, at)) =
            entries.first().filter(|entry| !entry.is_strong()).and_then(|entry| Some((entry, entry.size_answer()?)))
        {
            self.plan_piles(entry, at, &LARGER_PILES);
        }
        for entry in entries {
            tracing::debug!("after the answers {:?}, a game may be read {}", entry.answers(), entry.trial);
            if !self.found.insert(format!("{:?}", (entry.answers(), entry.setup.opening, &entry.setup.form))) {
                continue;
            }
            if entry.is_strong() { self.strong.push_back(entry) } else { self.weak.push_back((self.walks_left, entry)) }
        }
        self.why_unknown.get_or_insert(
            dialogue.unanswered.map_or(WhyUnknown::NoGame(dialogue.last_words), WhyUnknown::Unanswerable),
        );
    }

    /// After a search for the rules that found no limit: the pile may have been too small to show one.
    pub fn enlarge(&mut self, entry: &Entry) {
        if let Some(at) = entry.size_answer() {
            self.plan_piles(entry, at, &LARGER_PILES);
        }
    }

    fn plan_piles(&mut self, entry: &Entry, at: usize, piles: &[u64]) {
        let is_free = at >= self.setup.answers.len() && self.flags.sticks.is_none();
        for (rank, pile) in piles.iter().filter(|&&pile| is_free && pile > entry.start().0.sticks()).enumerate() {
            self.plan(rank + 1, entry.answers()[..at].iter().cloned().chain([pile.to_string()]).collect());
        }
    }

    /// From now on, only changes one answer of `entry` at a time, in search of another seat or pile.
    pub fn vary(&mut self, entry: &Entry, learnt: &Learnt, goal: &Goal) {
        if std::mem::replace(&mut self.is_varying, true) {
            return;
        }
        let seeks_rules = goal.told.is_some();
        (self.walks_left, self.habits) = (MOST_VARIATIONS, Arc::default());
        self.open.clear();
        self.strong.clear();
        self.weak.clear();
        let questions = &entry.visits[..entry.answers().len()];
        Arc::make_mut(&mut self.habits).extend(questions.iter().map(|visit| (visit.identity(), visit.typed.clone())));
        self.costs.clear();
        for at in entry.numbers_for_names(self.setup.answers.len()).filter(|_| learnt.may_lack_name) {
            self.plan(0, entry.answers()[..at].iter().cloned().chain([OWN_NAME.to_owned()]).collect());
        }
        if let Some(at) = entry.pile_answer() {
            self.plan_piles(entry, at, &goal.good_piles(learnt, entry.start()));
        }
        self.branch(questions, self.setup.answers.len(), 0, |topic| match topic {
            Topic::Seat if seeks_rules => None,
            Topic::Seat => Some(0),
            Topic::Limit | Topic::Ending if seeks_rules => Some(0),
            Topic::Pile | Topic::Ending | Topic::Unknown | Topic::Other => Some(1),
            Topic::Mode => Some(2),
            Topic::Name | Topic::Level | Topic::Limit => None,
        });
    }

    pub fn give_up(&mut self, why_unknown: WhyUnknown) {
        (self.why_unknown, self.walks_left) = (Some(why_unknown), 0);
    }

    /// Why no game was found.
    pub fn why_unknown(&self) -> Option<WhyUnknown> {
        self.why_unknown.clone()
    }

    /// Plans a walk for each other answer at the visits from `start` on. `topic_cost` gives the cost of a topic, or bars it.
    fn branch(
        &mut self,
        visits: &[PromptVisit],
        start: usize,
        cost: usize,
        topic_cost: impl Fn(Topic) -> Option<usize>,
    ) {
        for (at, visit) in visits.iter().enumerate().skip(start).take(DEEPEST) {
            let returns = visits[..=at].windows(2).rev().take_while(|pair| pair[0].is_repeated_by(&pair[1])).count();
            let Some(topic_cost) = topic_cost(visit.question.topic).filter(|_| returns < 2) else { continue };
            // Whatever it seemed to ask, it may have been the first move.
            let moves = FIRST_MOVES.map(str::to_owned);
            let has_come_back = visits.get(at + 1).is_some_and(|next| visit.may_have_asked_move(next));
            let wished =
                self.flags.sticks.into_iter().chain(self.flags.max.map(u64::from)).map(|number| number.to_string());
            let others = wished
                .filter(|_| visit.question.topic == Topic::Unknown)
                .chain(moves.first().filter(|_| has_come_back).cloned())
                .chain(visit.question.answers.clone())
                .chain(moves);
            let others = others.filter(|answer| *answer != visit.typed && visit.question.is_safe(answer));
            for (rank, other) in others.enumerate() {
                let prefix = visits[..at].iter().map(|visit| visit.typed.clone()).chain([other]).collect();
                self.plan(cost + 2 + topic_cost + rank + 3 * returns, prefix);
            }
        }
    }

    fn plan(&mut self, cost: usize, prefix: Vec<String>) {
        if !self.walked.contains(&prefix) && self.costs.get(&prefix).is_none_or(|&planned| cost < planned) {
            self.open.push(Reverse((cost, prefix.clone())));
            self.costs.insert(prefix, cost);
        }
    }

    fn walker(&self, prefix: Vec<String>) -> Walker {
        Walker::new(Arc::clone(&self.setup), self.flags, prefix, Arc::clone(&self.habits))
    }
}
