//! The fast paths against the reference DP.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;

use super::*;
use crate::error::Error;

fn nehmen(max: u32) -> Rules {
    Rules::up_to(max).unwrap().forbid_ago(&[1]).unwrap()
}

fn any_rules(largest: u32) -> impl Strategy<Value = Rules> {
    let ranges = (1..=largest.min(6)).prop_map(|max| (1..=max).collect());
    let amounts = prop_oneof![ranges, subsequence((1..=largest).collect::<Vec<_>>(), 1..=4)];
    (amounts, subsequence(vec![1, 2, 3], 0..=3), any::<bool>()).prop_map(|(amounts, bans, misere)| {
        Rules::with_moves(amounts).unwrap().forbid_ago(&bans).unwrap().misere(misere)
    })
}

/// The position after the legal moves that `picks` choose, with the pile set to `sticks`.
fn position_after(rules: &Rules, picks: &[usize], sticks: u64) -> Position {
    let play = |position, pick: &usize| {
        let legal: Vec<_> = rules.legal_moves(position).collect();
        legal.get(pick % legal.len().max(1)).map_or(position, |&take| rules.after(position, take.into()))
    };
    picks.iter().fold(Position::opening(u64::MAX), play).with_sticks(sticks)
}

/// The reference's solutions for the recent moves of `top`, by pile up to its own.
fn reference_solutions(rules: &Rules, top: Position) -> Vec<Solution> {
    let mut reference = Reference::new(rules, top).unwrap();
    let solve_pile = |pile| {
        reference.advance_to(pile, &mut |_, _| {});
        let wins = |position| reference.value(position).unwrap().grundy > 0;
        let position = top.with_sticks(pile);
        Solution { wins: wins(position), winning_moves: moves_to_a_loss(rules, position, wins) }
    };
    (0..=top.sticks()).map(solve_pile).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(2004),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Small piles leave some amounts unusable; large ones are past the first cycle of most of these rules.
    #[test]
    fn table_and_sweep_agree_with_the_reference(
        rules in any_rules(12),
        picks in prop::collection::vec(0..12_usize, 0..5),
        sticks in prop_oneof![0..15_u64, 0..400_u64],
    ) {
        let top = position_after(&rules, &picks, sticks);
        let expected = reference_solutions(&rules, top);
        let solved = solve(&rules, top).unwrap();
        prop_assert_eq!(Some(&solved), expected.last());
        prop_assert_eq!(solve_by_sweep(&rules, top, &mut |_, _| {}).unwrap(), solved);

        let table = Table::new(&rules, sticks).unwrap();
        let mut sweep = Sweep::new(&rules, sticks).unwrap();
        for (pile, expected) in (0..).zip(expected) {
            let position = top.with_sticks(pile);
            prop_assert_eq!(table.wins(position), expected.wins, "pile {}", pile);
            prop_assert_eq!(table.winning_moves(position), expected.winning_moves, "pile {}", pile);
            if pile % 7 < 2 {
                sweep.advance_to(pile, &mut |_, _| {}).unwrap();
                prop_assert_eq!(sweep.wins(position), expected.wins, "pile {}", pile);
            }
        }
    }

    /// Larger amounts can give periods that are too long for the reference to check quickly.
    #[test]
    fn the_period_holds_and_is_the_least(rules in any_rules(5)) {
        let period = Period::find(&rules, &mut |_, _| {}).unwrap();
        let (start, length) = (period.start as usize, period.length as usize);
        let top = Position::opening(period.start + 3 * period.length + 50);
        let wins: Vec<_> = reference_solutions(&rules, top).iter().map(|solution| solution.wins).collect();

        let repeats = |from: usize, gap: usize| wins[from..].iter().zip(&wins[from + gap..]).all(|(a, b)| a == b);
        prop_assert!(repeats(start, length));
        prop_assert!(start == 0 || !repeats(start - 1, length));
        prop_assert!(!(1..length).any(|shorter| repeats(start, shorter)));
        for (pile, wins) in (0..).zip(wins) {
            let listed = if pile < period.start {
                period.losing_before.contains(&pile)
            } else {
                period.losing_residues.contains(&(pile % period.length))
            };
            prop_assert_eq!(listed, !wins, "pile {}", pile);
        }
    }
}

#[test]
fn the_table_can_repeat_far_later_than_the_opening_outcome() {
    let period = Period::find(&nehmen(30), &mut |_, _| {}).unwrap();
    assert_eq!((period.length, period.table_length), (31, Some(744)));
}

#[test]
fn a_cycle_that_starts_late_is_not_taken_early() {
    let rules = Rules::up_to(29).unwrap().forbid_ago(&[1, 2]).unwrap();
    let cycle = Sweep::new(&rules, u64::MAX).unwrap().find_cycle(u64::MAX, |_| {}, &mut |_, _| {}).unwrap().unwrap();
    assert!(cycle.start > 19_000, "{cycle:?}");
}

#[test]
fn a_table_covers_a_huge_pile_through_its_cycle() {
    let table = Table::new(&nehmen(5), u64::MAX).unwrap();
    assert!(!table.wins(Position::opening(13 << 50)));
    assert_eq!(table.winning_moves(Position::opening((13 << 50) + 2000)), [4]);
}

#[test]
fn a_table_claims_nothing_past_its_pile() {
    let table = Table::new(&nehmen(5), 9).unwrap();
    for sticks in [10, u64::MAX] {
        assert!(!table.wins(Position::opening(sticks)));
        assert!(table.winning_moves(Position::opening(sticks)).is_empty());
    }
}

#[test]
fn a_table_can_be_shared_between_threads() {
    let table = Table::new(&nehmen(15), 100).unwrap();
    let moves = std::thread::scope(|scope| scope.spawn(|| table.winning_moves(Position::opening(100))).join());
    assert_eq!(moves.unwrap(), [4]);
}

#[test]
fn only_amounts_that_fit_in_the_pile_cost_memory() {
    let rules = Rules::up_to(1_000_000).unwrap().forbid_ago(&[1, 2, 3]).unwrap();
    assert!(Table::new(&rules, 20).unwrap().winning_moves(Position::opening(20)).contains(&20.into()));
    assert!(matches!(Table::new(&rules, 1_000_000), Err(Error::Limit(_))));
    assert!(matches!(Reference::new(&rules, Position::opening(1_000_000)), Err(Error::Limit(_))));
}

#[test]
fn a_long_sweep_reports_its_progress() {
    let mut reports = Vec::new();
    solve_by_sweep(&nehmen(1000), Position::opening(1_500_000), &mut |done, total| reports.push((done, total)))
        .unwrap();
    assert!(!reports.is_empty() && reports.iter().all(|(done, total)| done <= total), "{reports:?}");
}
