//! An audit accuses no honest program, and finds planted faults.

use crate::outcome::Verdict;
use crate::session::audit;
use crate::simulation::{
    Design, Fault, Habit, SimulatedProgram, every_family, habits, in_several_voices, with_each_question,
};
use crate::theory::game::Player;
use crate::theory::strategy::Strength;

/// Enough to offer each kind of bad reply.
const GAMES: u64 = 24;
const FEW_GAMES: u64 = 6;

async fn assert_audit_finds(verdict: Verdict, name: &str, design: &Design, games: u64) {
    let program = SimulatedProgram::new(design);
    let (spec, context) = program.job(design.audit_setup(), games);
    let report = audit(spec, true, context).await.unwrap().unwrap();
    assert_eq!(report.verdict, verdict, "{name}: {}\n{}", report.detail, program.story());
}

#[tokio::test(start_paused = true)]
async fn a_perfect_program_of_any_family_is_flawless() {
    for (name, design) in in_several_voices() {
        assert_audit_finds(Verdict::Flawless, &name, &design, FEW_GAMES).await;
    }
}

#[tokio::test(start_paused = true)]
async fn our_own_answers_are_not_held_against_a_program() {
    for (name, design) in with_each_question() {
        assert_audit_finds(Verdict::Flawless, name, &design, FEW_GAMES).await;
    }
}

#[tokio::test(start_paused = true)]
async fn faults_of_legal_play_are_found() {
    use Fault::{AsksWithNothingLeft, Crash, IllegalMove, RefusesLegalMove, WrongPile, WrongWinner};
    // Each accusation has the rules learnt afresh, which is too slow for every pair of a family and a fault.
    let faults =
        [WrongPile, WrongWinner, IllegalMove, RefusesLegalMove, AsksWithNothingLeft, Crash, WrongWinner, IllegalMove];
    for ((name, design), fault) in every_family().into_iter().zip(faults) {
        let faulty = Design { fault: Some((fault, 2)), ..design };
        assert_audit_finds(fault.verdict(), &format!("{name} with {fault:?}"), &faulty, FEW_GAMES).await;
    }
}

#[tokio::test(start_paused = true)]
async fn weak_play_is_found_in_every_family() {
    for (name, design) in every_family() {
        let weak = Design { strength: Strength::Random, first: Player::Computer, ..design };
        assert_audit_finds(Verdict::Flawed, name, &weak, FEW_GAMES).await;
    }
}

#[tokio::test(start_paused = true)]
async fn bad_replies_show_what_it_does_not_check() {
    let cases: [(Habit, _); 3] = [
        (habits::accepts_any_amount, Verdict::AcceptsIllegal),
        (habits::crashes_on_junk, Verdict::Fragile),
        (habits::hangs_on_junk, Verdict::Fragile),
    ];
    for (name, design) in every_family() {
        // From a heap, any amount is legal.
        for &(habit, verdict) in &cases[usize::from(design.opening.has_heaps())..] {
            assert_audit_finds(verdict, name, &Design { habits: vec![habit], ..design.clone() }, GAMES).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn neither_an_echo_nor_closing_words_pass_for_a_last_move() {
    let [plain, .., heaps] = every_family();
    for ((name, design), seed, games) in [(plain, 3, GAMES), (heaps, 0, 8 * GAMES)] {
        assert_audit_finds(Verdict::Flawless, name, &design.in_voice(seed), games).await;
    }
}
