//! Winning games that are lost in theory, and knowing when to stop.

use crate::support::{RULES, Scratch};

const GAME_5: &str = "sticks=100 max=30 first=computer";

/// The human starts from a pile that loses.
const LOST_RULES: &str = "--sticks 20 --max 5 --rule nehmen";

#[test]
fn a_single_flaw_in_game_5_is_found_within_600_games() {
    for (sticks, last, jobs) in [(15, 4, 1), (56, 6, 4)] {
        let flags = format!("--game nehmen5 --attempts 600 --seed 1 --jobs {jobs}");
        let report = Scratch::new().play(&flags, &format!("{GAME_5} flaw={sticks},{last}"));
        let report = report.is("won").says(&format!("from {sticks}, after a move of {last}"));
        assert_eq!(report.forced_win, Some(false));
    }
}

#[test]
fn six_hundred_games_visit_every_place_where_game_5_could_hide_a_flaw() {
    let report = Scratch::new().play("--game nehmen5 --attempts 600 --seed 2 --jobs 2", GAME_5).is("lost");
    assert!(report.coverage.total > 500 && report.coverage.seen == report.coverage.total, "{report:?}");
}

#[test]
fn a_loss_to_perfect_play_is_explained_and_kept() {
    let scratch = Scratch::new();
    let report = scratch.play(&format!("{LOST_RULES} --attempts 30"), "sticks=20").is("lost").says("needs a mistake");
    assert_eq!((report.attempts, report.forced_win), (30, Some(false)));
    assert!(scratch.read("ledger").lines().map(|line| &line[..8]).eq(["computer"; 30]));
    let coverage = format!("{} of the {}", report.coverage.seen, report.coverage.total);
    assert_eq!(report.says(&coverage).cast(), "sessions/game.lost.cast");
    scratch.verify("sessions/game.lost.cast").is("lost");
}

#[test]
fn the_budget_ends_a_hunt() {
    let ran = Scratch::new().nehmen(&format!("play --json {LOST_RULES} --budget 0.2 -- ./game sticks=20"));
    ran.exits(1).report().is("lost");
}

#[test]
fn a_stray_crash_does_not_end_the_hunt() {
    let report = Scratch::new().play(&format!("{RULES} --attempts 9 --jobs 1"), "fault=crash once=crashed").is("won");
    assert_eq!(report.attempts, 2);
}

#[test]
fn three_faults_in_a_row_end_the_hunt() {
    let report = Scratch::new().play(&format!("{RULES} --attempts 9 --jobs 1"), "fault=crash").is("crash");
    assert_eq!(report.attempts, 3);
}

#[test]
fn a_seed_repeats_a_hunt() {
    let games = || {
        let scratch = Scratch::new();
        scratch.play(&format!("{LOST_RULES} --attempts 10 --jobs 1 --seed 7"), "sticks=20").is("lost");
        scratch.read("ledger")
    };
    assert_eq!(games(), games());
}

#[test]
fn a_later_games_recording_holds_what_the_earlier_ones_settled() {
    let scratch = Scratch::new();
    let play = |attempts| scratch.play(&format!("{LOST_RULES} --jobs 1 --attempts {attempts}"), "sticks=20").is("lost");
    assert!(!scratch.cast(play(1).cast()).has_profile());

    let later = play(3);
    assert!(scratch.cast(later.cast()).has_profile());
    assert_eq!(scratch.verify_live(later.cast(), "sticks=20").is("lost").moves, later.moves);
}

#[test]
fn a_game_that_was_not_understood_adds_no_coverage() {
    let play = |options| Scratch::new().play(&format!("{LOST_RULES} --attempts 1 --seed 1"), options);
    assert!(play("sticks=20").is("lost").coverage.seen > 0);
    let report = play("sticks=20 fault=mumbles").is("not-understood");
    assert!(report.moves.len() >= 2 && report.coverage.seen == 0, "{report:?}");
}

#[test]
fn a_short_hunt_counts_its_seconds_and_does_not_call_a_longer_one_hopeless() {
    let ran = Scratch::new().nehmen("play --json --sticks 7 --max 5 --rule nehmen --budget 3 -- ./game sticks=7");
    let report = ran.exits(1).report().is("lost").says("seconds tried").says("can help");
    assert!(!report.detail.contains("unlikely"), "{report:?}");
}

#[test]
fn a_row_of_faults_that_ends_in_an_unread_game_goes_by_the_others() {
    let scratch = Scratch::new();
    let script =
        "#!/bin/sh\necho >>starts\n[ $(wc -l <starts) = 3 ] && exec ./game voice=cipher\nexec ./game fault=crash\n";
    scratch.write_executable("mixed", script);
    let flags = format!("{RULES} --jobs 1 --cwd .");
    scratch.play_command(&flags, "./mixed").is("crash").says("1 other game ended as not-understood");
}
