//! The library's solver against the assignment, and against a search that shares no code with it.

use std::collections::HashMap;

use nehmen::{Error, Position, Rules, period, solve, value};

/// Plays out the game tree from the statement of the rules.
struct BruteForce<'a> {
    amounts: &'a [u32],
    bans: &'a [usize],
    misere: bool,
    known: HashMap<(u32, Vec<u32>), bool>,
    values: HashMap<(u32, Vec<u32>), (u32, u32)>,
}

impl<'a> BruteForce<'a> {
    fn new(amounts: &'a [u32], bans: &'a [usize], misere: bool) -> Self {
        Self { amounts, bans, misere, known: HashMap::new(), values: HashMap::new() }
    }

    fn rules(&self) -> Rules {
        Rules::with_moves(self.amounts.iter().copied()).unwrap().forbid_ago(self.bans).unwrap().misere(self.misere)
    }

    fn remembered(&self, take: u32, played: &[u32]) -> Vec<u32> {
        [take].iter().chain(played).copied().take(self.bans.last().copied().unwrap_or(0)).collect()
    }

    /// `played` is newest first.
    fn legal(&self, pile: u32, played: &[u32]) -> Vec<u32> {
        let repeats = |take: &u32| self.bans.iter().any(|ago| played.get(ago - 1) == Some(take));
        self.amounts.iter().copied().filter(|take| *take <= pile && !repeats(take)).collect()
    }

    fn winning_moves(&mut self, pile: u32, played: &[u32]) -> Vec<u32> {
        let mut moves = self.legal(pile, played);
        moves.retain(|&take| !self.wins(pile - take, self.remembered(take, played)));
        moves
    }

    fn wins(&mut self, pile: u32, played: Vec<u32>) -> bool {
        let position = (pile, played);
        if let Some(&wins) = self.known.get(&position) {
            return wins;
        }
        let stuck = self.legal(pile, &position.1).is_empty();
        let wins = if stuck { self.misere } else { !self.winning_moves(pile, &position.1).is_empty() };
        self.known.insert(position, wins);
        wins
    }

    /// The Grundy value and the remoteness.
    fn value(&mut self, pile: u32, played: Vec<u32>) -> (u32, u32) {
        if let Some(&value) = self.values.get(&(pile, played.clone())) {
            return value;
        }
        let moves = self.legal(pile, &played).into_iter();
        let options: Vec<_> = moves.map(|take| self.value(pile - take, self.remembered(take, &played))).collect();
        let grundy = (0..).find(|&free| options.iter().all(|&(taken, _)| taken != free)).unwrap();
        let lengths = options.iter().filter(|option| grundy == 0 || option.0 == 0).map(|option| option.1 + 1);
        let remoteness = if grundy == 0 { lengths.max() } else { lengths.min() };
        let value = remoteness.map_or((self.misere.into(), 0), |remoteness| (grundy, remoteness));
        self.values.insert((pile, played), value);
        value
    }
}

fn small_games() -> impl Iterator<Item = BruteForce<'static>> {
    let all_bans: [&[usize]; 8] = [&[], &[1], &[2], &[3], &[1, 2], &[1, 3], &[2, 3], &[1, 2, 3]];
    let some_amounts: [&[u32]; 7] = [&[1], &[1, 2], &[1, 2, 3], &[1, 2, 3, 4, 5], &[4], &[2, 3, 7], &[1, 4, 9, 10]];
    let endings = all_bans.into_iter().flat_map(|bans| [(bans, false), (bans, true)]);
    endings.flat_map(move |(bans, misere)| some_amounts.map(|amounts| BruteForce::new(amounts, bans, misere)))
}

fn nehmen(max: u32) -> Rules {
    Rules::up_to(max).unwrap().forbid_ago(&[1]).unwrap()
}

#[test]
fn every_position_of_random_games_agrees_with_brute_force() {
    let mut random = fastrand::Rng::with_seed(2004);
    for mut brute in small_games() {
        let rules = brute.rules();
        for opening in [3, 11, 26, 60] {
            let (mut pile, mut played, mut position) = (opening, Vec::new(), Position::opening(opening.into()));
            loop {
                let solution = solve(&rules, position).unwrap();
                let expected = (brute.wins(pile, played.clone()), brute.winning_moves(pile, &played));
                assert_eq!((solution.wins, solution.winning_moves), expected, "{rules}: {position:?}");
                let value = value(&rules, position).unwrap();
                assert_eq!(
                    (value.grundy, value.remoteness),
                    brute.value(pile, played.clone()),
                    "{rules}: {position:?}"
                );

                let Some(take) = random.choice(brute.legal(pile, &played)) else { break };
                position = rules.play(position, take).unwrap();
                played.insert(0, take);
                pile -= take;
            }
        }
    }
}

#[test]
fn a_period_fits_the_brute_force_and_neither_starts_sooner_nor_is_shorter() {
    for mut brute in small_games() {
        let rules = brute.rules();
        let period = period(&rules).unwrap();
        let (start, length) = (period.start as usize, period.length as usize);
        let wins: Vec<_> = (0..start + 3 * length + 50).map(|pile| brute.wins(pile as u32, Vec::new())).collect();
        assert!((0..).zip(&wins).all(|(pile, &wins)| period.wins(pile) == wins), "{rules}: {period:?}");

        let repeats = |from: usize, after: usize| wins[from + after..] == wins[from..wins.len() - after];
        assert!(start == 0 || !repeats(start - 1, length), "{rules}: {period:?}");
        assert!(!(1..length).any(|shorter| repeats(start, shorter)), "{rules}: {period:?}");
        assert_eq!(period.table_length.unwrap() % period.length, 0, "{rules}");
        assert_eq!(period.wins(u64::MAX), solve(&rules, Position::opening(u64::MAX)).unwrap().wins, "{rules}");
    }
}

#[test]
fn the_five_games_have_their_known_first_moves() {
    for (max, expected) in [(10, &[1][..]), (15, &[4]), (20, &[16]), (25, &[20]), (30, &[7, 19])] {
        assert_eq!(solve(&nehmen(max), Position::opening(100)).unwrap().winning_moves, expected, "M = {max}");
    }
}

#[test]
fn the_student_plays_only_winning_moves_in_the_sample_games() {
    let rules = nehmen(5);
    for (moves, left) in [([5, 4, 5, 3, 2, 1], 0), ([3, 5, 1, 4, 5, 1], 1)] {
        let mut position = Position::opening(20);
        for turn in moves.chunks(2) {
            assert!(!solve(&rules, position).unwrap().wins, "the computer at {position:?}");
            position = rules.play(position, turn[0]).unwrap();
            assert!(solve(&rules, position).unwrap().winning_moves.contains(&turn[1]), "the student at {position:?}");
            position = rules.play(position, turn[1]).unwrap();
        }
        assert_eq!((position.sticks(), rules.legal_moves(position).count()), (left, 0));
    }
}

#[test]
fn huge_piles_play_like_small_ones_a_whole_number_of_periods_below() {
    for (max, bans, settled, period) in
        [(5, &[1][..], 50, 13), (30, &[1], 50, 744), (6, &[1, 2], 100, 217), (6, &[1, 3], 200, 14)]
    {
        let rules = Rules::up_to(max).unwrap().forbid_ago(bans).unwrap();
        let amounts: Vec<_> = (1..=max).collect();
        let mut brute = BruteForce::new(&amounts, bans, false);
        for huge in [10_u64.pow(18), 10_u64.pow(18) - 5, u64::MAX] {
            let small = settled + (huge - settled) % period;
            let expected = brute.winning_moves(small as u32, &[]);
            assert_eq!(solve(&rules, Position::opening(huge)).unwrap().winning_moves, expected, "{rules}: {huge}");
        }
    }
}

/// The moves come from an independent program.
#[test]
fn nehmen_is_settled_at_a_huge_pile_with_a_huge_largest_move() {
    const HUGE: u64 = 10_u64.pow(18);
    for (max, pile, expected) in [
        (1000, HUGE, &[1, 501][..]),
        (999, HUGE, &[41, 82]),
        (1_000_000, HUGE - 2, &[499_999, 999_998]),
        (524_287, HUGE, &[180_533, 361_066, 442_677]),
        (65_535, HUGE, &[]),
    ] {
        let solution = solve(&nehmen(max), Position::opening(pile)).unwrap();
        assert_eq!((solution.wins, &solution.winning_moves[..]), (!expected.is_empty(), expected), "M = {max}");
    }
}

#[test]
fn nehmen_is_settled_at_a_huge_pile_for_every_largest_move_to_1000() {
    for (max, misere) in (1..=1000).flat_map(|max| [(max, false), (max, true)]) {
        assert!(solve(&nehmen(max).misere(misere), Position::opening(10_u64.pow(18))).is_ok(), "M = {max}");
    }
}

#[test]
fn rules_past_the_memory_limit_are_refused() {
    let rules = Rules::up_to(1_000_000).unwrap().forbid_ago(&[1, 2, 3]).unwrap();
    assert_eq!(refusals(&rules).map(|refusal| is_limit(&refusal, "memory limit of 512 MiB")), [true; 3]);
}

#[test]
fn values_past_the_work_limit_are_refused() {
    let refusal = value(&nehmen(100), Position::opening(u64::MAX)).unwrap_err();
    assert!(is_limit(&refusal, "work limit"), "{refusal}");
}

#[test]
fn rules_from_json_whose_amounts_are_not_fixed_are_refused() {
    for amounts in ["any", "half", "squares", "fibonacci"] {
        let stored = serde_json::json!({"amounts": amounts, "forbid_ago": [], "misere": false});
        for refusal in refusals(&serde_json::from_value(stored).unwrap()) {
            assert!(matches!(&refusal, Error::Invalid(why) if why.contains("nehmen::heaps")), "{refusal}");
        }
    }
}

fn refusals(rules: &Rules) -> [Error; 3] {
    let huge = Position::opening(10_u64.pow(18));
    [solve(rules, huge).unwrap_err(), value(rules, huge).unwrap_err(), period(rules).unwrap_err()]
}

fn is_limit(refusal: &Error, words: &str) -> bool {
    matches!(refusal, Error::Limit(why) if why.contains(words))
}
