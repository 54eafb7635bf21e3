//! Values that others have published, each with its source.

use std::process::Command;

use nehmen::{Position, Rules};
use serde_json::{Value, json};

fn solve(args: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_nehmen")).arg("solve").args(args.split(' ')).output().unwrap();
    assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The columns of each line of `--table`.
fn table(args: &str) -> Vec<Vec<String>> {
    let csv = solve(&format!("{args} --table --values"));
    csv.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn grundy_by_pile(args: &str) -> Vec<u32> {
    table(args).iter().filter(|line| line[1].is_empty()).map(|line| line[4].parse().unwrap()).collect()
}

/// Each lost position's pile and last move, with 0 for none.
fn lost_positions(args: &str) -> Vec<(u32, u32)> {
    let lost = table(args).into_iter().filter(|line| line[2] == "false");
    lost.map(|line| (line[0].parse().unwrap(), line[1].parse().unwrap_or(0))).collect()
}

/// The start and length of the period of a game with no ban, on which the command and the library must agree.
fn period(amounts: &[u64]) -> (u64, u64) {
    let moves = amounts.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
    let answer: Value =
        serde_json::from_str(&solve(&format!("--sticks 0 --moves {moves} --rule plain --period --json"))).unwrap();
    let period = nehmen::period(&Rules::with_moves(amounts.iter().map(|&take| take as u32)).unwrap()).unwrap();
    assert_eq!(answer["period"], json!({"start": period.start, "length": period.length}));
    (period.start, period.length)
}

fn winning_moves_up_to_five(pile: u64) -> Vec<u32> {
    let rules = Rules::up_to(5).unwrap().forbid_ago(&[1]).unwrap();
    nehmen::solve(&rules, Position::opening(pile)).unwrap().winning_moves
}

/// Iberoamerican Olympiad 2000, problem B2, in Kalva's solution:
/// <http://www.kalva.demon.co.uk/ibero/isoln/isol005.html>. Its losing positions are not meant to be all.
#[test]
fn the_olympiad_problem() {
    assert_eq!(winning_moves_up_to_five(2000), [4]);
    let lost = lost_positions("--sticks 200 --max 5");
    for (pile, last) in (0..=200).flat_map(|pile| (0..=5).map(move |last| (pile, last))) {
        if matches!((pile % 13, last), (0 | 7, _) | (3, 3) | (5, 5)) {
            assert!(lost.contains(&(pile, last)), "{pile} after {last}");
        }
    }
}

/// An answer at <https://imathworks.com/math/what-should-be-the-strategy-for-this-nim-game>.
#[test]
fn winning_moves_of_small_piles() {
    let published: [&[u32]; 11] = [&[], &[1], &[1, 2], &[3], &[4], &[5], &[3], &[], &[1, 4], &[2, 3], &[3, 5]];
    assert_eq!((0..=10).map(winning_moves_up_to_five).collect::<Vec<_>>(), published);
}

/// An answer at <https://quiz-tairiku.com/m.cgi?f=13404&mode=view2&no=5>, from which the rule is inferred.
#[test]
fn all_lost_positions_with_moves_up_to_three() {
    let positions = (0..=100).flat_map(|pile| (0..=3).map(move |last| (pile, last)));
    let published: Vec<_> =
        positions.filter(|&(pile, last)| matches!((pile % 4, last), (0, _) | (1, 1) | (3, 3))).collect();
    assert_eq!(lost_positions("--sticks 100 --max 3"), published);
}

/// <https://oeis.org/A131469>: any amount may be taken, but not the opponent's last.
#[test]
fn grundy_values_with_no_largest_move() {
    let published = [
        0, 1, 1, 2, 3, 3, 2, 4, 5, 5, 6, 7, 7, 6, 4, 8, 9, 9, 8, 10, 11, 11, 12, 13, 13, 14, 15, 15, 16, 17, 17, 14,
        18, 19, 16, 17, 18, 20, 10, 19, 20, 21, 21, 22, 23, 23, 24, 25, 25, 24, 26, 27, 27, 28,
    ];
    assert_eq!(grundy_by_pile("--sticks 53 --max 1000000"), published);
    let rules = Rules::up_to(1_000_000).unwrap().forbid_ago(&[1]).unwrap();
    let grundy = |pile| nehmen::value(&rules, Position::opening(pile)).unwrap().grundy;
    assert_eq!((0..=53).map(grundy).collect::<Vec<_>>(), published);
}

/// CGSuite's test expectations, in `lib/core/src/test/scala/org/cgsuite/lang/GameHeapTest.scala` of
/// <https://github.com/aaron-siegel/cgsuite> at e909ab8.
#[test]
fn grundy_values_of_two_three_and_seven() {
    let game = "--sticks 20 --moves 2,3,7 --rule plain";
    assert_eq!(grundy_by_pile(game)[1..], [0, 1, 1, 2, 0].repeat(4));
    assert_eq!(period(&[2, 3, 7]), (0, 5));
    let misere = [1, 1, 0, 0, 2, 1, 1, 0, 0, 2, 1, 1, 0, 0, 2, 1, 1, 0, 0, 2, 1];
    assert_eq!(grundy_by_pile(&format!("{game} --misere")), misere);
}

/// The examples of <https://oeis.org/A389690> (Grundy values) and <https://oeis.org/A389689> (outcomes).
#[test]
fn head_and_cycle_of_one_four_and_ten() {
    let grundy = grundy_by_pile("--sticks 70 --moves 1,4,10 --rule plain");
    assert_eq!(grundy[..16], [0, 1, 0, 1, 2, 0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 3]);
    assert_eq!(grundy[16..], [0, 1, 0, 1, 2, 0, 1, 2, 0, 1, 2].repeat(5));

    let lost = lost_positions("--sticks 65 --moves 1,4,10 --rule plain");
    let wins: Vec<_> = (0..=65).map(|pile| u8::from(!lost.contains(&(pile, 0)))).collect();
    assert_eq!(wins[..11], [0, 1, 0, 1, 1, 0, 1, 0, 1, 1, 1]);
    assert_eq!(wins[11..], [1, 1, 0, 1, 1, 0, 1, 0, 1, 1, 0].repeat(5));
    assert_eq!(period(&[1, 4, 10]), (11, 11));
}

/// <https://oeis.org/A389689>. Each further term would double the number of games.
#[test]
fn longest_period_by_largest_move() {
    for (largest, published) in (1..).zip([2, 4, 6, 8, 10, 12, 22, 25]) {
        let sets = (1_u32 << (largest - 1)..1 << largest)
            .map(|bits| (1..=largest).filter(|take| bits >> (take - 1) & 1 == 1).collect::<Vec<u64>>());
        assert_eq!(sets.map(|set| period(&set).1).max(), Some(published), "largest move {largest}");
    }
}

/// Althöfer and Bültermann (1995), by the formula quoted in <https://oeis.org/A389689>.
#[test]
fn cubic_periods() {
    for s in (1..=10).chain([26]) {
        let published = 56 * s * s * s + 52 * s * s + 9 * s + 1;
        assert_eq!(period(&[s, 4 * s, 12 * s + 1, 16 * s + 1]).1, published, "s = {s}");
    }
}

/// The last flag loses in <https://qammunity.org/8381366>, and wins in the television game, as told at
/// <http://mathforum.org/library/drmath/view/61616.html>.
#[test]
fn twenty_one_flags() {
    let losing_piles = |args| lost_positions(args).into_iter().map(|(pile, _)| pile).collect::<Vec<_>>();
    assert_eq!(losing_piles("--game flags21"), [1, 5, 9, 13, 17, 21]);
    assert_eq!(losing_piles("--game flags21 --misere=false --sticks 12"), [0, 4, 8, 12]);
}
