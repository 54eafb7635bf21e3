//! When the user gives the wrong rules, the result names the flag to check.
//!
//! The piles are such that every winning line runs into the disagreement.

use crate::support::{RULES, Scratch, assert_has};

const PLAIN: &str = "--sticks 23 --max 5 --rule plain";

#[track_caller]
fn hints(rules: &str, options: &str, hint: &str) {
    let report = Scratch::new().play(&format!("{rules} --attempts 1 --seed 1"), options).says(hint);
    assert_ne!(report.verdict, "won");
}

#[track_caller]
fn diagnoses(rules: &str, options: &str, contrast: &str, plays: &str) {
    let report = Scratch::new().play(&format!("{rules} --attempts 1 --seed 1"), options);
    assert_eq!(report.is("not-understood").says(contrast).plays.unwrap().join(" "), plays);
}

#[test]
fn misere_was_left_out() {
    let (given, seen) = ("--sticks 6 --max 3 --rule plain", "--sticks 6 --max 3 --rule plain --misere");
    diagnoses(given, "sticks=6 max=3 ban=no misere=yes", "`--misere`, which was not given", seen);
}

#[test]
fn misere_was_given_for_a_normal_game() {
    let (given, seen) = ("--sticks 6 --max 3 --rule plain --misere", "--sticks 6 --max 3 --rule plain");
    diagnoses(given, "sticks=6 max=3 ban=no", "without `--misere`", seen);
}

#[test]
fn a_ban_was_given_that_a_game_too_short_to_learn_lacks() {
    hints("--sticks 6 --max 5 --rule nehmen", "sticks=6 ban=no", "could not confirm the given rules");
}

#[test]
fn the_ban_was_left_out() {
    hints(PLAIN, "voice=latin-1", "--rule nehmen");
}

#[test]
fn the_ban_was_left_out_and_the_refusal_is_in_unfamiliar_words() {
    hints(PLAIN, "", "--rule nehmen");
}

#[test]
fn max_is_too_low() {
    diagnoses(PLAIN, "max=8 ban=no", "`--max 8`, not 5", "--sticks 23 --max 8 --rule plain");
}

#[test]
fn max_is_too_high() {
    let (given, seen) = ("--sticks 18 --max 9 --rule plain", "--sticks 18 --max 5 --rule plain");
    diagnoses(given, "sticks=18 ban=no voice=latin-1", "`--max 5`, not 9", seen);
}

#[test]
fn max_is_too_high_and_the_refusal_is_in_unfamiliar_words() {
    hints("--sticks 18 --max 9 --rule plain", "sticks=18 ban=no", "--max");
}

#[test]
fn the_pile_is_another() {
    hints(RULES, "sticks=30", "--sticks");
}

#[test]
fn play_and_audit_learn_a_rule_that_was_left_out() {
    for command in ["play", "audit"] {
        let args = format!("{command} --sticks 23 --max 5 --attempts 2 --budget 600 --json -- ./game");
        let json: String = Scratch::new().nehmen(&args).exits(0).stdout.split_whitespace().collect();
        assert_has(&json, r#""plays":["--sticks","23","--max","5","--rule","nehmen"]"#);
    }
}
