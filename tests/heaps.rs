//! The library's solver for heaps, against a search that shares no code with it.

use std::collections::HashMap;

use nehmen::heaps::{Rules, solve, value};
use nehmen::{Error, RulesError};

/// Whether an amount may be taken, given the heap and the last move.
type Allows = fn(u64, u64, Option<u64>) -> bool;

struct BruteForce {
    allows: Allows,
    misere: bool,
    known: HashMap<(Vec<u64>, Option<u64>), u64>,
}

impl BruteForce {
    fn new(allows: Allows, misere: bool) -> Self {
        Self { allows, misere, known: HashMap::new() }
    }

    /// Each legal move, with the Grundy value that it leaves.
    fn options(&mut self, heaps: &[u64], last: Option<u64>) -> Vec<((usize, u64), u64)> {
        let allows = self.allows;
        let moves = heaps.iter().enumerate().flat_map(|(heap, &size)| (1..=size).map(move |take| (heap, take)));
        let with_value = |(heap, take): (usize, u64)| {
            let mut left = heaps.to_vec();
            left[heap] -= take;
            ((heap, take), self.grundy(left, Some(take)))
        };
        moves.filter(|&(heap, take)| allows(take, heaps[heap], last)).map(with_value).collect()
    }

    fn grundy(&mut self, heaps: Vec<u64>, last: Option<u64>) -> u64 {
        let position = (heaps, last);
        if let Some(&grundy) = self.known.get(&position) {
            return grundy;
        }
        let options = self.options(&position.0, last);
        let least_free = (0..).find(|&free| options.iter().all(|&(_, taken)| taken != free)).unwrap();
        let grundy = if options.is_empty() { self.misere.into() } else { least_free };
        self.known.insert(position, grundy);
        grundy
    }

    #[track_caller]
    fn check(&mut self, rules: &Rules, heaps: &[u64], last: Option<u64>) {
        let rules = rules.clone().misere(self.misere);
        let (solution, grundy) = (solve(&rules, heaps).unwrap(), self.grundy(heaps.to_vec(), last));
        let moves: Vec<_> = solution.winning_moves.iter().map(|chosen| ((chosen.heap, chosen.take), 0)).collect();
        let winning: Vec<_> = self.options(heaps, last).into_iter().filter(|&(_, left)| left == 0).collect();
        assert_eq!((solution.wins, moves), (grundy > 0, winning), "{rules:?}: {heaps:?}");
        assert_eq!(value(&rules, heaps).unwrap().grundy, grundy, "{rules:?}: {heaps:?}");
    }
}

#[test]
fn sums_agree_with_brute_force() {
    let games: [(Rules, Allows); 5] = [
        (Rules::any(), |_, _, _| true),
        (Rules::half(), |take, size, _| take == 1 || 2 * take <= size),
        (Rules::squares(), |take, _, _| [1, 4, 9].contains(&take)),
        (Rules::up_to(3).unwrap(), |take, _, _| take <= 3),
        (Rules::with_moves([2, 3, 7]).unwrap(), |take, _, _| [2, 3, 7].contains(&take)),
    ];
    for (rules, allows) in games {
        let (mut normal, mut misere) = (BruteForce::new(allows, false), BruteForce::new(allows, true));
        for all in (0..12 * 6 * 4).map(|index| [index % 12, index / 12 % 6, index / 72]) {
            for heaps in (0..=3).map(|count| &all[..count]) {
                normal.check(&rules, heaps, None);
                misere.check(&rules, heaps, None);
            }
            let alone = all.map(|heap| normal.grundy(vec![heap], None));
            assert_eq!(value(&rules.clone().misere(true), &all).unwrap().heap_values, alone, "{rules:?}");
        }
    }
}

#[test]
fn fibonacci_agrees_with_brute_force() {
    for misere in [false, true] {
        let mut brute = BruteForce::new(|take, size, last| last.map_or(take < size, |last| take <= 2 * last), misere);
        for pile in 0..40 {
            for last in [None, Some(1), Some(2), Some(5), Some(30)] {
                brute.check(&Rules::fibonacci(last).unwrap(), &[pile], last);
            }
        }
    }
}

#[test]
fn fibonacci_needs_one_heap_and_a_last_move_that_took_something() {
    assert_eq!(Rules::fibonacci(Some(0)), Err(RulesError::Amount(0)));
    let rules = Rules::fibonacci(Some(u64::MAX)).unwrap();
    assert!(solve(&rules, &[u64::MAX]).unwrap().wins);
    for heaps in [&[][..], &[3, 4]] {
        assert!(matches!(
            (solve(&rules, heaps), value(&rules, heaps)),
            (Err(Error::Invalid(_)), Err(Error::Invalid(_)))
        ));
    }
}

#[test]
fn the_library_solves_any_number_of_heaps() {
    let rules = Rules::any().misere(true);
    assert_eq!([0, 999, 1000].map(|count| solve(&rules, &vec![1; count]).unwrap().wins), [true, false, true]);
    assert!(matches!(solve(&Rules::squares(), &[u64::MAX]), Err(Error::Limit(_))));
    assert!(Rules::with_moves([0]).is_err());
}
