//! Chains against the sweep.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::theory::solver::limits::ENDLESS;
use crate::theory::solver::{Period, Sweep, moves_to_a_loss};

fn nehmen(max: u32, misere: bool) -> Rules {
    Rules::up_to(max).unwrap().forbid_ago(&[1]).unwrap().misere(misere)
}

/// Compares each pile as an opening, after each of its winning moves, and after `other_last`.
fn assert_agrees_with_the_sweep(rules: &Rules, piles: std::ops::RangeInclusive<u64>, other_last: u32) {
    let mut sweep = Sweep::new(rules, *piles.end()).unwrap();
    for pile in piles {
        sweep.advance_to(pile, &mut |_, _| {}).unwrap();
        let swept = |position| Solution {
            wins: sweep.wins(position),
            winning_moves: moves_to_a_loss(rules, position, |next| sweep.wins(next)),
        };
        let opening = Position::opening(pile);
        let after = |last| rules.play(Position::opening(u64::MAX), last).unwrap().with_sticks(pile);
        for position in swept(opening).winning_moves.into_iter().chain([other_last]).map(after).chain([opening]) {
            assert_eq!(solve(rules, position), Some(swept(position)), "{rules}: {position:?}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(2004),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Up to 300 blocks: before the pattern is proven, and far enough past that to leap.
    #[test]
    fn chains_agree_where_the_sweep_visits_every_pile(
        max in 2..500_u32,
        misere: bool,
        blocks in prop_oneof![0..10_u64, 0..300_u64],
        offset in 2..500_u64,
        pick: u32,
    ) {
        let pile = blocks * u64::from(max) + offset;
        assert_agrees_with_the_sweep(&nehmen(max, misere), pile..=pile + 3, pick % max + 1);
    }

    #[test]
    fn chains_agree_where_both_leap(max in 2..60_u32, misere: bool, pile in 2..u64::MAX - 200, pick: u32) {
        assert_agrees_with_the_sweep(&nehmen(max, misere), pile..=pile + u64::from(max), pick % max + 1);
    }
}

#[test]
fn chains_agree_at_the_least_and_the_largest_piles() {
    for (max, misere) in (2..=20).flat_map(|max| [(max, false), (max, true)]) {
        assert_agrees_with_the_sweep(&nehmen(max, misere), 2 * u64::from(misere)..=150, 1);
        let top = Position::opening(u64::MAX);
        let swept = crate::theory::solver::solve_by_sweep(&nehmen(max, misere), top, &mut |_, _| {}).unwrap();
        assert_eq!(solve(&nehmen(max, misere), top), Some(swept), "M = {max}");
    }
}

/// The pattern for M = 481 starts late, and that for 919 is long.
#[test]
fn cold_piles_are_those_of_the_sweeps_period() {
    for (max, misere) in (2..=60).chain([73, 481, 919]).flat_map(|max| [(max, false), (max, true)]) {
        let rules = nehmen(max, misere);
        let Period { start, length, losing_before, losing_residues, .. } =
            Period::by_sweep(&rules, &mut |_, _| {}).unwrap();
        let expected = ColdPiles { start, length, losing_before, losing_residues };
        assert_eq!(proven_cold_piles(&rules), Some(expected), "{rules}");
    }
}

#[test]
fn other_rules_and_stuck_misere_piles_are_left_to_the_sweep() {
    let plain = Rules::up_to(5).unwrap();
    let banning = |turns| plain.clone().forbid_ago(turns).unwrap();
    let gapped = Rules::with_moves([1, 2, 4]).unwrap().forbid_ago(&[1]).unwrap();
    for rules in [plain.clone(), banning(&[2]), banning(&[1, 2]), gapped, nehmen(1, false)] {
        assert_eq!((solve(&rules, Position::opening(100)), proven_cold_piles(&rules)), (None, None), "{rules}");
    }
    for pile in [0, 1] {
        assert_eq!(solve(&nehmen(5, true), Position::opening(pile)), None);
    }
}

#[test]
fn a_walk_gives_up_when_its_steps_are_spent() {
    assert!(find_blocks(919, false, ENDLESS, &mut Walker::new(10)).is_none());
    let blocks = find_blocks(1000, false, ENDLESS, &mut Walker::new(0)).unwrap();
    assert_eq!(Walker::new(10).is_single(&blocks, Spot { block: 1 << 40, offset: 1 }), None);
}

#[test]
#[ignore = "a million proofs take too long for every run"]
fn every_odd_m_has_a_proven_pattern() {
    for misere in [false, true] {
        let (mut latest, mut longest) = ((0, 0), (0, 0));
        for max in (3..1_000_000).step_by(2) {
            let blocks = find_blocks(max, misere, ENDLESS, &mut Walker::new(CHAIN_STEPS));
            let pattern = blocks.and_then(|blocks| blocks.pattern()).unwrap_or_else(|| panic!("M = {max}"));
            (latest, longest) = (latest.max((pattern.start, max)), longest.max((pattern.length, max)));
        }
        println!("misère {misere}: (blocks, M) of the latest start {latest:?}, and of the longest round {longest:?}");
    }
}
