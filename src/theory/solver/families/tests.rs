//! The closed forms and tables against a search of the whole game, and against published values.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use rustc_hash::FxHashMap;

use super::*;

const HUGE: u64 = 10_u64.pow(18);

struct BruteForce {
    amounts: Amounts,
    misere: bool,
    known: FxHashMap<(Vec<u64>, Option<u64>), u64>,
}

impl BruteForce {
    fn new(amounts: &Amounts, misere: bool) -> Self {
        Self { amounts: amounts.clone(), misere, known: FxHashMap::default() }
    }

    /// Each legal move, with the value that it leaves.
    fn options(&mut self, heaps: &[u64], last: Option<u64>) -> Vec<((usize, u64), u64)> {
        let (amounts, mut options) = (self.amounts.clone(), Vec::new());
        for (index, &heap) in heaps.iter().enumerate() {
            for take in amounts.takes(heap, last) {
                let mut next = heaps.to_vec();
                next[index] -= take;
                next.sort_unstable();
                options.push(((index, take), self.value(next, (amounts == Amounts::Fibonacci).then_some(take))));
            }
        }
        options
    }

    fn value(&mut self, heaps: Vec<u64>, last: Option<u64>) -> u64 {
        let key = (heaps, last);
        if let Some(&value) = self.known.get(&key) {
            return value;
        }
        let options = self.options(&key.0, last);
        let least_free = (0..).find(|&value| options.iter().all(|option| option.1 != value)).unwrap();
        let value = if options.is_empty() { self.misere.into() } else { least_free };
        self.known.insert(key, value);
        value
    }

    fn check(&mut self, outcomes: &Outcomes, values: &GrundyValues, heaps: &[u64], last: Option<u64>) {
        let value = self.value(heaps.to_vec(), last);
        let moves = self.options(heaps, last).into_iter().filter(|option| option.1 == 0).map(|option| option.0);
        assert_eq!(
            (outcomes.wins(heaps, last), outcomes.winning_moves(heaps, last), values.of(heaps, last)),
            (value != 0, moves.collect(), value),
            "{heaps:?} after {last:?}, {:?}, misère {}",
            self.amounts,
            self.misere
        );
    }
}

fn solved(amounts: &Amounts, misere: bool, opening: &[u64]) -> (Outcomes, GrundyValues) {
    (Outcomes::new(amounts, misere, opening).unwrap(), GrundyValues::new(amounts, misere, opening).unwrap())
}

fn set(amounts: &[u32]) -> Amounts {
    Amounts::Set(amounts.into())
}

fn any_set() -> impl Strategy<Value = Vec<u32>> {
    prop_oneof![(1..6_u32).prop_map(|max| (1..=max).collect()), subsequence((1..=11).collect::<Vec<_>>(), 1..=5)]
}

fn any_heap_amounts() -> impl Strategy<Value = Amounts> {
    prop_oneof![
        1 => Just(Amounts::Any),
        2 => Just(Amounts::Half),
        2 => Just(Amounts::Squares),
        5 => any_set().prop_map(|amounts| set(&amounts))
    ]
}

fn lost_piles(amounts: &Amounts, misere: bool, largest: u64) -> Vec<u64> {
    let outcomes = Outcomes::new(amounts, misere, &[largest]).unwrap();
    (0..=largest).filter(|&pile| !outcomes.wins(&[pile], None)).collect()
}

fn winning_moves(amounts: &Amounts, misere: bool, heaps: &[u64]) -> Vec<(usize, u64)> {
    Outcomes::new(amounts, misere, heaps).unwrap().winning_moves(heaps, None)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1901),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_position_below_an_opening_agrees_with_brute_force(
        amounts in any_heap_amounts(),
        misere: bool,
        opening in prop_oneof![
            prop::collection::vec(0..36_u64, 2),
            prop::collection::vec(0..15_u64, 3),
            prop::collection::vec(0..7_u64, 4..=6),
        ],
    ) {
        let (outcomes, values) = solved(&amounts, misere, &opening);
        let mut brute = BruteForce::new(&amounts, misere);
        brute.check(&outcomes, &values, &opening, None);
        for (heaps, _) in brute.known.clone().into_keys() {
            brute.check(&outcomes, &values, &heaps, None);
        }
    }

    #[test]
    fn a_proven_period_gives_the_values_of_every_heap(amounts in any_set(), misere: bool) {
        let (outcomes, values) = solved(&set(&amounts), misere, &[HUGE]);
        let mut brute = BruteForce::new(&set(&amounts), misere);
        (0..500).for_each(|heap| brute.check(&outcomes, &values, &[heap], None));
    }

    #[test]
    fn on_huge_piles_a_win_has_legal_moves_to_a_loss(pile in prop_oneof![2..HUGE, Just(u64::MAX)], misere: bool) {
        for amounts in [Amounts::Any, Amounts::Half, Amounts::Fibonacci, set(&[1, 2, 3]), set(&[2, 5, 7])] {
            let outcomes = Outcomes::new(&amounts, misere, &[pile]).unwrap();
            let moves = outcomes.winning_moves(&[pile], None);
            prop_assert_eq!(outcomes.wins(&[pile], None), !moves.is_empty());
            for (_, take) in moves {
                prop_assert!(amounts.allows(pile, None, take) && !outcomes.wins(&[pile - take], Some(take)));
            }
        }
    }
}

#[test]
fn one_pile_agrees_with_brute_force() {
    for amounts in [Amounts::Any, Amounts::Half, Amounts::Squares, Amounts::Fibonacci] {
        for misere in [false, true] {
            let (outcomes, values) = solved(&amounts, misere, &[130]);
            let mut brute = BruteForce::new(&amounts, misere);
            let lasts = if amounts == Amounts::Fibonacci { 1..70 } else { 0..0 };
            for pile in 0..=130 {
                lasts.clone().map(Some).chain([None]).for_each(|last| brute.check(&outcomes, &values, &[pile], last));
            }
        }
    }
}

#[test]
fn boutons_safe_combinations_are_lost_in_both_kinds_of_play() {
    let safe = [[1, 2, 3], [1, 4, 5], [1, 6, 7], [2, 4, 6], [2, 5, 7], [3, 4, 7], [3, 5, 6], [5, 9, 12]];
    for misere in [false, true] {
        let outcomes = Outcomes::new(&Amounts::Any, misere, &[15; 3]).unwrap();
        assert!(safe.iter().all(|heaps| !outcomes.wins(heaps, None)));
        assert_eq!([[1, 1, 0], [1, 1, 1]].map(|heaps| outcomes.wins(&heaps, None)), [misere, !misere]);
    }
}

#[test]
fn whinihans_lost_openings_are_the_fibonacci_numbers() {
    assert_eq!(lost_piles(&Amounts::Fibonacci, false, 400), [0, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377]);
    assert_eq!(winning_moves(&Amounts::Fibonacci, false, &[679_891_637_638_612_258 + 8]), [(0, 8)]);
}

#[test]
fn the_lost_piles_of_squares_are_oeis_a030193() {
    let published = [0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44, 52, 57, 62, 65, 67, 72, 85, 95, 109, 119, 124];
    assert_eq!(lost_piles(&Amounts::Squares, false, 124), published);
}

#[test]
fn the_sieve_agrees_with_the_grundy_values() {
    let (outcomes, values) = solved(&Amounts::Squares, true, &[20_000]);
    assert!((0..=20_000).all(|pile| outcomes.wins(&[pile], None) == (values.of(&[pile], None) != 0)));
}

#[test]
fn misere_half_is_lost_one_below_a_power_of_two() {
    assert_eq!(lost_piles(&Amounts::Half, true, 300), [1, 3, 7, 15, 31, 63, 127, 255]);
    assert_eq!(winning_moves(&Amounts::Half, true, &[(1 << 59) + 100]), [(0, 101)]);
}

#[test]
fn nothing_is_claimed_outside_what_is_covered() {
    for amounts in [Amounts::Any, Amounts::Half, Amounts::Squares, Amounts::Fibonacci, set(&[1, 3, 4])] {
        let outcomes = Outcomes::new(&amounts, false, &[9]).unwrap();
        for heaps in [&[10][..], &[u64::MAX], &[1, 64], &[]] {
            assert!(!outcomes.wins(heaps, None) && outcomes.winning_moves(heaps, Some(u64::MAX)).is_empty());
        }
    }
}

#[test]
fn requests_past_a_limit_are_refused() {
    assert!(matches!(Outcomes::new(&Amounts::Squares, false, &[HUGE]), Err(Error::Limit(_))));
    assert!(matches!(Outcomes::new(&Amounts::Squares, false, &[1, 2_000_000]), Err(Error::Limit(_))));
    assert!(matches!(GrundyValues::new(&Amounts::Fibonacci, false, &[HUGE]), Err(Error::Limit(_))));
    assert!(matches!(Outcomes::new(&Amounts::Fibonacci, false, &[3, 4]), Err(Error::Invalid(_))));
}
