//! Each rule is followed as its words say, against every reply, and the solver judges every move.

use std::iter::successors;

use rustc_hash::FxHashSet;

use super::*;
use crate::theory::solver::Table;

const BANS: [&[usize]; 8] = [&[], &[1], &[2], &[1, 2], &[3], &[1, 3], &[2, 3], &[1, 2, 3]];

fn nehmen(max: u32) -> Rules {
    Rules::up_to(max).unwrap().forbid_ago(&[1]).unwrap()
}

fn fixed_rules() -> Vec<Rules> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut all = Vec::new();
    for bans in BANS {
        let (largest, sets) = if bans.iter().all(|&ago| ago == 1) { (17, 20) } else { (5, 4) };
        let ranges = (1..=largest).map(Rules::up_to);
        let sets: Vec<_> = (0..sets).map(|n| Rules::with_moves((0..=n % 4).map(|_| random.u32(1..=9)))).collect();
        for rules in ranges.chain(sets).map(|rules| rules.unwrap().forbid_ago(bans).unwrap()) {
            all.extend([rules.clone().misere(true), rules]);
        }
    }
    all
}

/// Follows `rule` from the positions `ours`, and after each reply to the positions `theirs`, to every end.
fn assert_wins(
    table: &Table,
    mut ours: Vec<Position>,
    mut theirs: Vec<Position>,
    rule: impl Fn(Position) -> Option<Move>,
) {
    let (rules, mut seen) = (table.rules(), FxHashSet::default());
    while !(ours.is_empty() && theirs.is_empty()) {
        for position in theirs.drain(..) {
            assert!(table.covers(position) && !table.wins(position), "{rules}: left {position:?}");
            ours.extend(rules.moves(position).map(|reply| rules.after(position, reply)).filter(|&p| seen.insert(p)));
        }
        for position in ours.drain(..).filter(|&position| !(rules.is_misere() && rules.is_stuck(position))) {
            let chosen = rule(position).unwrap_or_else(|| panic!("{rules}: no advice for {position:?}"));
            theirs.push(rules.try_move(position, chosen).unwrap());
        }
    }
}

fn assert_wins_openings(rules: &Rules, largest: u64, rule: impl Fn(Position) -> Option<Move>) {
    let table = Table::new(rules, largest).unwrap();
    let (won, lost) = (0..=largest).map(Position::opening).partition(|&opening| table.wins(opening));
    assert_wins(&table, won, lost, rule);
}

/// Every move to a pile of the pattern that does not lose on the spot.
fn arrivals(rules: &Rules, safe: &Pattern, largest: u64) -> Vec<Position> {
    let piles = (0..=largest).filter(|&pile| safe.contains(pile));
    let all = piles.flat_map(|pile| rules.amounts().iter().map(move |&take| rules.position(pile, &[take]).unwrap()));
    all.filter(|&position| !(plan::can_trap_oneself(rules) && rules.is_stuck(position))).collect()
}

fn assert_pairing_wins(table: &Table, total: u32) {
    let multiples = (0..=table.sticks()).step_by(total as usize).map(Position::opening).collect();
    assert_wins(table, Vec::new(), multiples, |position| Some((total - position.ago(1)?).into()));
}

#[test]
fn every_claim_about_fixed_amounts_holds() {
    const LARGEST: u64 = 120;
    let (mut plans, mut hints) = (0, 0);
    for rules in fixed_rules().into_iter().chain([nehmen(23)]) {
        let table = Table::new(&rules, LARGEST).unwrap();
        let lost = match Rule::of(&rules, false).unwrap() {
            Rule::Plan(plan) => {
                plans += 1;
                let rule = |position| plan.choose(&rules, position).map(Move::from);
                assert_wins_openings(&rules, LARGEST, rule);
                if rules.memory() <= 1 {
                    assert_wins(&table, Vec::new(), arrivals(&rules, &plan.safe, 60), rule);
                }
                plan.pair_total.filter(|_| rules.memory() > 0).inspect(|&total| assert_pairing_wins(&table, total));
                plan.safe
            }
            Rule::Hints(Hints { lost: Some(lost), are_safe_to_leave, pair_total }) => {
                hints += 1;
                if are_safe_to_leave {
                    assert!(arrivals(&rules, &lost, LARGEST).into_iter().all(|left| !table.wins(left)), "{rules}");
                }
                pair_total.inspect(|&total| assert_pairing_wins(&table, total));
                lost
            }
            other => panic!("{rules}: {other:?}"),
        };
        assert!((0..=LARGEST).all(|pile| lost.contains(pile) != table.wins(Position::opening(pile))), "{rules}");
    }
    assert!(plans > 2 * hints && hints > 0, "{plans} plans, {hints} hints");
}

#[test]
fn the_games_of_the_assignment_have_whole_rules() {
    for max in [5, 10, 15, 20, 25, 30] {
        let rules = nehmen(max);
        let Ok(Rule::Plan(plan)) = Rule::of(&rules, false) else { panic!("no plan for {max}") };
        assert_wins_openings(&rules, 250, |position| plan.choose(&rules, position).map(Move::from));
    }
}

#[test]
fn the_words_give_each_detour() {
    let words = in_words(&nehmen(25), false).unwrap().join("\n");
    for said in ["remainder of 0 or 27 when divided by 53", "with remainder 26, take 13", "with remainder 40, take 20"]
    {
        assert!(words.contains(said), "{words}");
    }
}

#[test]
fn huge_amounts_get_a_rule_or_an_admission() {
    assert!(in_words(&nehmen(1_000_000), false).unwrap()[1].contains("add up to 1000001"));
    let words = in_words(&nehmen(1_000_000).forbid_ago(&[1, 3]).unwrap(), false).unwrap();
    assert!(words[0].starts_with("No short rule") && words[1].contains("limits"), "{words:?}");
}

#[test]
fn the_rules_for_half_fibonacci_and_squares_win() {
    let leaving = |rules: &Rules, position: Position, safe: &[u64]| {
        rules.moves(position).find(|chosen| safe.contains(&(position.sticks() - u64::from(chosen.take))))
    };
    let numbers: Vec<u64> = successors(Some((1, 2)), |&(a, b)| Some((b, a + b))).map(|(a, _)| a).take(15).collect();
    for misere in [false, true] {
        let (half, doubling) = (Rules::of(Amounts::Half).misere(misere), Doubling::new(misere));
        let safe: Vec<_> = doubling.safe_piles().chain(doubling.takes_last_stick.then_some(0)).collect();
        assert_wins_openings(&half, 130, |position| leaving(&half, position, &safe));

        let (squares, safe) = (Rules::of(Amounts::Squares).misere(misere), Squares::new(misere).unwrap().safe_piles);
        assert_wins_openings(&squares, Squares::LARGEST, |position| leaving(&squares, position, &safe));

        let fibonacci = Rules::of(Amounts::Fibonacci).misere(misere);
        let table = Table::new(&fibonacci, 100).unwrap();
        assert_wins_openings(&fibonacci, 100, |position| {
            let mut rest = position.sticks() - Fibonacci::new(misere).set_aside;
            while !numbers.contains(&rest) {
                rest -= numbers.iter().rfind(|&&number| number < rest)?;
            }
            assert_eq!(Guide::default().winning_move(&table, position), Some((rest as u32).into()));
            Some((rest as u32).into())
        });
    }
}

fn value(worth: &Worth, heap: u64) -> u64 {
    match (worth, heap) {
        (Worth::Size, _) | (Worth::Half, 0 | 1) => heap,
        (Worth::Remainder(divisor), _) => heap % divisor,
        (Worth::Half, 2) => 0,
        (Worth::Half, _) if heap.is_multiple_of(2) => heap / 2,
        (Worth::Half, _) => value(worth, heap / 2),
        (Worth::Listed { values, repeat }, _) => {
            values.get(heap as usize).copied().unwrap_or_else(|| value(worth, heap - repeat.unwrap() as u64))
        }
    }
}

fn balancing_move(rules: &Rules, balance: &Balance, position: Position) -> Option<Move> {
    let values = |position: Position| position.sizes().iter().map(|&heap| value(&balance.worth, heap)).collect();
    let left = |chosen: &Move| -> Vec<u64> { values(rules.after(position, *chosen)) };
    let endings: Vec<_> = rules.moves(position).filter(|chosen| left(chosen).iter().all(|&value| value <= 1)).collect();
    if balance.misere && !endings.is_empty() {
        return endings.into_iter().find(|chosen| left(chosen).iter().sum::<u64>() % 2 == 1);
    }
    let now = values(position);
    let unpaired = now.iter().fold(0, |xor, value| xor ^ value);
    let largest_power = 1 << unpaired.checked_ilog2()?;
    let heap = now.iter().position(|value| value & largest_power > 0)?;
    rules.moves(position).find(|chosen| left(chosen)[heap] == now[heap] ^ unpaired)
}

#[test]
fn the_rule_for_heaps_wins() {
    let sets = [&[1, 2, 3][..], &[1], &[1, 3, 4], &[2, 4, 7], &[2, 5], &[3, 40]];
    let sets = sets.map(|set| Rules::with_moves(set.iter().copied()).unwrap());
    for rules in [Amounts::Any, Amounts::Half, Amounts::Squares].map(Rules::of).into_iter().chain(sets) {
        for rules in [rules.clone().misere(true), rules] {
            let balance = Balance::of(&rules).unwrap();
            let table = Table::of(&rules, Position::of_heaps(&[3, 5, 17]).unwrap()).unwrap();
            let openings = (0..4 * 6 * 18).filter_map(|n| Position::of_heaps(&[n % 4, n / 4 % 6, n / 24]));
            let (won, lost) = openings.partition(|&opening| table.wins(opening));
            assert_wins(&table, won, lost, |position| balancing_move(&rules, &balance, position));
        }
    }
}

#[test]
fn the_guide_takes_what_the_rule_says_wherever_that_wins() {
    let (mut choices, mut detours) = (0, 0);
    for rules in fixed_rules().into_iter().chain((18..=61).map(nehmen)) {
        let Rule::Plan(plan) = Rule::of(&rules, false).unwrap() else { continue };
        let (table, guide) = (Table::new(&rules, 130).unwrap(), Guide::default());
        let mut open: Vec<_> = (110..=130).map(Position::opening).collect();
        let mut seen = FxHashSet::default();
        while let Some(position) = open.pop() {
            open.extend(rules.moves(position).map(|one| rules.after(position, one)).filter(|&next| seen.insert(next)));
            let (winning, chosen) = (table.winning_moves(position), guide.winning_move(&table, position));
            assert_eq!(chosen.is_some_and(|chosen| winning.contains(&chosen)), !winning.is_empty());
            if let Some(said) = plan.choose(&rules, position).map(Move::from).filter(|said| winning.contains(said)) {
                assert_eq!(chosen, Some(said), "{rules}: {position:?}");
                choices += usize::from(winning.len() > 1);
                detours += usize::from(said != winning[0] && plan.move_to_safety(&rules, position).is_none());
            }
        }
    }
    assert!(choices > 1000 && detours > 0, "{choices} choices, {detours} detours");
}

#[test]
fn only_the_further_help_names_a_command() {
    let others = [Amounts::Half, Amounts::Squares, Amounts::Fibonacci, Amounts::Any].map(Rules::of);
    let piles = [nehmen(23), nehmen(4).forbid_ago(&[1, 2]).unwrap()].into_iter().chain(others);
    for (rules, has_heaps) in piles.map(|rules| (rules, false)).chain([(Rules::of(Amounts::Squares), true)]) {
        let words = Playbook::of(&rules, has_heaps).unwrap().paragraphs(&rules).join(" ");
        assert!(!words.contains("nehmen") && !words.contains("--"), "{words}");
    }
}
