//! A hunt wins where a win exists, and claims no other.

use crate::outcome::Verdict;
use crate::reader::talk::Setup;
use crate::session::hunt;
use crate::simulation::{Design, Fault, SimulatedProgram, Voice, every_family, in_several_voices, with_each_question};
use crate::theory::game::{Player, Position, Rules};
use crate::theory::strategy::Strength;

async fn assert_hunt_ends_as(verdict: Verdict, name: &str, design: &Design, setup: Setup, attempts: u64) {
    let program = SimulatedProgram::new(design);
    let (spec, context) = program.job(setup, attempts);
    let report = hunt(spec, context).await.unwrap().unwrap();
    let is_true = program.has_lost(&report.moves) == (verdict == Verdict::Won);
    assert!(
        report.verdict == verdict && is_true,
        "{name}: {} by {:?}. {}\n{}",
        report.verdict,
        report.moves,
        report.detail,
        program.story()
    );
}

#[tokio::test(start_paused = true)]
async fn a_won_start_is_won_in_every_family() {
    for (name, design) in in_several_voices() {
        assert_hunt_ends_as(Verdict::Won, &name, &design, design.given_setup(), 5).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_lost_start_is_won_only_against_a_program_that_errs() {
    for (name, design) in every_family() {
        let perfect = Design { first: Player::Computer, ..design };
        assert_hunt_ends_as(Verdict::Lost, name, &perfect, perfect.given_setup(), 4).await;
        let careless = Design { strength: Strength::Careless, ..perfect };
        assert_hunt_ends_as(Verdict::Won, name, &careless, careless.given_setup(), 200).await;
    }
}

#[tokio::test(start_paused = true)]
async fn with_no_rules_given_it_finds_the_answers_that_win() {
    let [who_starts, pile, level, ending, _, all] = with_each_question();
    for (name, design) in [who_starts, pile, level, ending, all] {
        assert_hunt_ends_as(Verdict::Won, name, &design, Design::unknown_setup(), 10).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_for_two_players_is_no_way_to_win() {
    let [.., (name, design), _] = with_each_question();
    assert_hunt_ends_as(Verdict::Lost, name, &design, Design::unknown_setup(), 4).await;
}

/// Its third move is illegal, and shows only in the pile.
fn silent_cheat(board_every_move: bool) -> Design {
    let opening = Position::opening(30);
    let voice = Voice { moves: &["Done.\n"], states_moves: false, board_every_move, ..Voice::plain(opening) };
    Design { fault: Some((Fault::IllegalMove, 5)), ..Design::new(Rules::up_to(3).unwrap(), opening, voice) }
}

#[tokio::test(start_paused = true)]
async fn a_fault_that_is_only_suspected_gets_more_games_than_a_sure_one() {
    for (board_every_move, verdict, games) in [(true, Verdict::IllegalMove, 3), (false, Verdict::NotUnderstood, 100)] {
        let design = silent_cheat(board_every_move);
        let (spec, context) = SimulatedProgram::new(&design).job(design.given_setup(), 1000);
        let report = hunt(spec, context).await.unwrap().unwrap();
        assert_eq!((report.verdict, report.attempts), (verdict, games), "{}", report.detail);
    }
}

#[tokio::test(start_paused = true)]
async fn a_suspected_fault_in_most_games_does_not_hide_the_win_in_another() {
    // Only the shortest games are over before it cheats.
    let rules = Rules::with_moves([1, 2, 9]).unwrap();
    let design = Design { rules, opening: Position::opening(71), strength: Strength::Random, ..silent_cheat(false) };
    let design = Design { fault: Some((Fault::IllegalMove, 15)), ..design };
    let program = SimulatedProgram::new(&design);
    let (spec, context) = program.job(design.given_setup(), 1000);
    let report = hunt(spec, context).await.unwrap().unwrap();
    assert!(program.has_lost(&report.moves) && report.attempts > 3, "{} games. {}", report.attempts, report.detail);
}
