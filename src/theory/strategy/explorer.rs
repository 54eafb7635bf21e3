//! The hunter: it remembers the program's answers, and steers to where it has not been tested.
//!
//! What is known forms a graph. At a *fork* we move; each move leads to a *spot*, where the program
//! moves; each answer seen there leads to another fork. A spot is worth most while it is untried,
//! and a game follows the line whose spots are worth most together.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use super::{can_err, random_move};
use crate::outcome::Coverage;
use crate::theory::game::{Family, Game, Move, Player, Position};
use crate::theory::playbook::Guide;
use crate::theory::solver::Table;

/// Past these sizes nothing more is remembered, and play in new places is random.
const MOST_SPOTS: usize = 200_000;
const MOST_BRANCHES: usize = 2_000_000;
/// Of more legal moves than this, a fork keeps a random sample.
const WIDEST_FORK: usize = 1024;
/// The branches that may be valued anew for each game. A larger graph is revalued less often.
const BRANCHES_A_GAME: usize = 8192;

/// What an untried spot is worth, if the program can err there and if it cannot.
const UNTRIED: f32 = 1.0;
const UNTRIED_FORCED: f32 = 0.2;
/// The share of that worth left after one try. Programs may be random, so it never falls to nothing.
const TRIED: f32 = 0.01;
/// What a position is worth from which we can force a win.
const WIN: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Play perfectly once the game can be won.
    Win,
    /// See the program in as many positions as possible, whoever wins.
    Cover,
}

struct Fork {
    /// Each move, with the spot that it leads to.
    branches: Vec<(Move, usize)>,
    position: Position,
    worth: f32,
}

struct Spot {
    can_err: bool,
    /// The games that reached it or are on their way.
    tries: u32,
    /// Each fork that an answer led to (`None` if not remembered), and how often.
    answers: Vec<(Option<usize>, u32)>,
    /// The worth of what comes after it: a guess, until an answer has been seen.
    beyond: f32,
}

impl Spot {
    fn worth(&self) -> f32 {
        let untried = if self.can_err { UNTRIED } else { UNTRIED_FORCED };
        self.beyond + if self.tries == 0 { untried } else { untried * TRIED / self.tries as f32 }
    }
}

/// The line that one game has reserved, so that games in parallel take different ones.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// Each fork ahead, the move there, and its spot.
    steps: VecDeque<(usize, Move, usize)>,
    begun: bool,
}

pub(crate) struct Explorer {
    goal: Goal,
    forks: Vec<Fork>,
    /// Smallest pile first, which is the order in which worth can be worked out.
    fork_at: BTreeMap<Position, usize>,
    spots: Vec<Spot>,
    spot_at: FxHashMap<Position, usize>,
    branches: usize,
    credit: usize,
    coverage: Coverage,
    games_without_news: u64,
    /// Chooses among winning moves. Without it, chance does.
    guide: Option<Guide>,
    rng: fastrand::Rng,
}

impl Explorer {
    pub fn new(goal: Goal, rng: fastrand::Rng) -> Self {
        Self {
            goal,
            forks: Vec::new(),
            fork_at: BTreeMap::new(),
            spots: Vec::new(),
            spot_at: FxHashMap::default(),
            branches: 0,
            credit: 0,
            coverage: Coverage::default(),
            games_without_news: 0,
            guide: Some(Guide::default()),
            rng,
        }
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// The games since the program last gave an answer not seen before.
    pub fn games_without_news(&self) -> u64 {
        self.games_without_news
    }

    pub fn rng(&mut self) -> &mut fastrand::Rng {
        &mut self.rng
    }

    /// From now on any winning move may be taken, since the playbook's would meet the same fault again.
    pub fn vary_wins(&mut self) {
        self.guide = None;
    }

    /// Our move, or `None` if there is none.
    pub fn choose(&mut self, table: &Table, position: Position, plan: &mut Plan) -> Option<Move> {
        if plan.steps.front().is_none_or(|&(fork, ..)| self.forks[fork].position != position) {
            self.release(plan);
            if self.goal == Goal::Win && table.wins(position) {
                return match &self.guide {
                    Some(guide) => guide.winning_move(table, position),
                    None => self.rng.choice(table.winning_moves(position)),
                };
            }
            if !std::mem::replace(&mut plan.begun, true) {
                self.revalue_if_due();
            }
            let fork = self.fork(table, position);
            self.reserve(fork, plan);
        }
        plan.steps.pop_front().map(|(_, take, _)| take).or_else(|| random_move(table, position, &mut self.rng))
    }

    /// Remembers the program's answers in a game that has ended, however it did.
    pub fn learn(&mut self, table: &Table, game: &Game, mut plan: Plan) {
        self.release(&mut plan);
        self.games_without_news += 1;
        let mut path = Vec::new();
        for turn in game.turns().filter(|turn| turn.player == Player::Computer) {
            let Some(index) = self.spot(table, turn.before) else { continue };
            let fork = self.fork(table, game.rules().after(turn.before, turn.chosen));
            let spot = &mut self.spots[index];
            self.coverage.seen += u64::from(spot.can_err && spot.answers.is_empty());
            spot.tries = spot.tries.max(1);
            if let Some((_, count)) = spot.answers.iter_mut().find(|(known, _)| *known == fork) {
                *count = count.saturating_add(1);
            } else {
                spot.answers.push((fork, 1));
                self.games_without_news = 0;
            }
            path.extend(fork);
        }
        // If the program stopped without answering, the guess at what follows would make us return there for ever.
        if let Some(&index) = self.spot_at.get(&game.position()).filter(|_| game.to_move() == Player::Computer)
            && self.spots[index].answers.is_empty()
        {
            self.spots[index].beyond = 0.0;
        }
        path.into_iter().rev().for_each(|fork| self.revalue(fork));
    }

    /// Follows the best branches and the likeliest answers, as far as answers are known.
    fn reserve(&mut self, mut next: Option<usize>, plan: &mut Plan) {
        while let Some(fork) = next {
            let branches = &self.forks[fork].branches;
            // Starting anywhere breaks ties by chance.
            let (head, tail) = branches.split_at(self.rng.usize(..=branches.len()));
            let worth = |&&(_, spot): &&(Move, usize)| self.spots[spot].worth();
            let Some(&(take, index)) = tail.iter().chain(head).max_by(|a, b| worth(a).total_cmp(&worth(b))) else {
                break;
            };
            plan.steps.push_back((fork, take, index));
            let spot = &mut self.spots[index];
            spot.tries = spot.tries.saturating_add(1);
            next = spot.answers.iter().max_by_key(|(_, count)| *count).and_then(|(fork, _)| *fork);
        }
    }

    /// Gives up what is left of a plan.
    pub fn release(&mut self, plan: &mut Plan) {
        for (_, _, spot) in plan.steps.drain(..) {
            self.spots[spot].tries = self.spots[spot].tries.saturating_sub(1);
        }
    }

    fn revalue_if_due(&mut self) {
        self.credit += BRANCHES_A_GAME;
        if self.credit >= self.branches {
            self.credit = 0;
            let order: Vec<_> = self.fork_at.values().copied().collect();
            order.into_iter().for_each(|fork| self.revalue(fork));
        }
    }

    fn revalue(&mut self, fork: usize) {
        let mut best: Option<f32> = None;
        for &(_, index) in &self.forks[fork].branches {
            let spot = &mut self.spots[index];
            let (sum, count) = spot.answers.iter().fold((0.0, 0.0), |(sum, total), &(next, count)| {
                (sum + next.map_or(0.0, |next| self.forks[next].worth) * count as f32, total + count as f32)
            });
            if count > 0.0 {
                spot.beyond = sum / count;
            }
            best = Some(spot.worth().max(best.unwrap_or(0.0)));
        }
        if let Some(best) = best {
            self.forks[fork].worth = best;
        }
    }

    fn fork(&mut self, table: &Table, position: Position) -> Option<usize> {
        if let Some(&known) = self.fork_at.get(&position) {
            return Some(known);
        }
        if self.branches >= MOST_BRANCHES || self.forks.len() >= MOST_SPOTS {
            return None;
        }
        let (rules, is_won) = (table.rules(), self.goal == Goal::Win && table.wins(position));
        let mut moves: Vec<_> = rules.moves(position).take_while(|_| !is_won).collect();
        if moves.len() > WIDEST_FORK {
            self.rng.shuffle(&mut moves);
            moves.truncate(WIDEST_FORK);
        }
        let branches: Vec<_> =
            moves.into_iter().filter_map(|take| Some((take, self.spot(table, rules.after(position, take))?))).collect();
        let index = self.forks.len();
        self.branches += branches.len();
        self.forks.push(Fork { branches, position, worth: if is_won { WIN } else { 0.0 } });
        self.fork_at.insert(position, index);
        self.revalue(index);
        Some(index)
    }

    fn spot(&mut self, table: &Table, position: Position) -> Option<usize> {
        if let Some(&known) = self.spot_at.get(&position) {
            return Some(known);
        }
        if self.spots.len() >= MOST_SPOTS {
            return None;
        }
        let can_err = can_err(table, position);
        self.coverage.total += u64::from(can_err);
        // Two moves take about one more than the largest amount, so this many turns may follow.
        let turns_left = position.sticks() as f32 / (table.rules().usual_take() + 1) as f32;
        self.spots.push(Spot { can_err, tries: 0, answers: Vec::new(), beyond: UNTRIED * turns_left.floor() });
        self.spot_at.insert(position, self.spots.len() - 1);
        Some(self.spots.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::game::Preset;
    use crate::theory::strategy::strength::places_to_err;
    use crate::theory::strategy::{Engine, Strength};

    /// Plays rounds of `jobs` games, all planned before any is learnt from. Gives the games played once `done`.
    fn games_until(
        preset: Preset,
        strength: Strength,
        jobs: usize,
        seed: u64,
        done: impl Fn(&Explorer, &Game) -> bool,
    ) -> usize {
        let opening = Game::new(preset.rules().unwrap(), preset.sticks, preset.first);
        let table = || Table::new(opening.rules(), opening.sticks()).unwrap();
        let (mut engine, table) = (Engine::new(table(), &opening, strength, Some(seed)), table());
        let mut explorer = Explorer::new(Goal::Win, fastrand::Rng::with_seed(seed));
        for round in 1..=5000 / jobs {
            let mut games: Vec<_> = (0..jobs).map(|_| (opening.clone(), Plan::default())).collect();
            while games.iter().any(|(game, _)| game.winner().is_none()) {
                for (game, plan) in games.iter_mut().filter(|(game, _)| game.winner().is_none()) {
                    let take = match game.to_move() {
                        Player::Computer => engine.choose(game.position()),
                        Player::Human => explorer.choose(&table, game.position(), plan),
                    };
                    game.play(take.unwrap()).unwrap();
                }
            }
            for (game, plan) in games {
                explorer.learn(&table, &game, plan);
                if done(&explorer, &game) {
                    return round * jobs;
                }
            }
        }
        panic!("not done after 5000 games");
    }

    #[test]
    fn every_place_to_err_in_game_5_is_seen_within_600_games() {
        let preset = Preset::ASSIGNMENT[4];
        let opening = Game::new(preset.rules().unwrap(), preset.sticks, preset.first);
        let places = places_to_err(&Table::new(opening.rules(), preset.sticks).unwrap(), &opening).len() as u64;
        for (seed, jobs) in [(1, 1), (2, 4), (3, 16)] {
            let all_seen =
                |explorer: &Explorer, _: &Game| explorer.coverage() == Coverage { seen: places, total: places };
            let games = games_until(preset, Strength::Perfect, jobs, seed, all_seen);
            println!("{places} places in {games} games with {jobs} jobs");
            assert!(games <= 600, "{games} games with {jobs} jobs");
        }
    }

    #[test]
    fn a_won_game_is_played_as_the_playbook_says_until_it_is_to_vary() {
        // From 100, both 7 and 19 win, and the rule is to leave a multiple of 31.
        let table = Table::new(&Preset::ASSIGNMENT[4].rules().unwrap(), 100).unwrap();
        let takes = |explorer: &mut Explorer| -> std::collections::BTreeSet<_> {
            let mut choose = || explorer.choose(&table, Position::opening(100), &mut Plan::default());
            (0..30).map(|_| choose().unwrap().take).collect()
        };
        let mut explorer = Explorer::new(Goal::Win, fastrand::Rng::with_seed(1));
        assert_eq!(takes(&mut explorer), [7].into());
        explorer.vary_wins();
        assert_eq!(takes(&mut explorer), [7, 19].into());
    }

    #[test]
    fn each_stand_in_is_harder_to_beat_than_the_one_before() {
        let total = |index: usize, strength| -> usize {
            let won = |_: &Explorer, game: &Game| game.winner() == Some(Player::Human);
            (0..10).map(|seed| games_until(Preset::ASSIGNMENT[index], strength, 1, seed, won)).sum()
        };
        let totals = [total(0, Strength::Careless), total(3, Strength::Superstitious), total(4, Strength::BlindSpot)];
        println!("{totals:?}");
        assert!(2 * totals[0] < totals[1] && 2 * totals[1] < totals[2], "{totals:?}");
    }
}
