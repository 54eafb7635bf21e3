//! `nehmen coach`, with a program and without one.

use std::fs::File;
use std::process::Stdio;

use serde_json::json;

use crate::hand_in::install_asking;
use crate::support::{RULES, Ran, Scratch, assert_has};

fn coach(scratch: &Scratch, args: &str, typed: &str) -> Ran {
    scratch.write("typed", typed);
    let input = Stdio::from(File::open(scratch.path("typed")).unwrap());
    scratch.command(&format!("coach {args}")).stdin(input).output().unwrap().into()
}

#[test]
fn a_coached_win_is_saved_with_who_chose_its_moves() {
    let scratch = Scratch::new();
    let ran = coach(&scratch, &format!("{RULES} --json -- ./game ledger=ledger"), "9\n1\n?\n3\nauto\n").exits(0);
    for said in ["The heap holds 23 pebbles", "not an amount the rules allow", "throws your win away", "Take 3."] {
        assert_has(&ran.stderr, said);
    }
    let report = ran.report().is("won");
    scratch.confirm_win(&report);
    scratch.verify(report.cast()).is("won");
    let chosen_by = &scratch.cast(report.cast()).header["chosen_by"];
    assert_eq!([&chosen_by[0], &chosen_by[1]], [&json!("person-with-help"), &json!("solver")]);

    scratch.nehmen("report sessions").exits(0);
    assert_has(&scratch.read("sessions/report.html"), "0 unaided, 1 with help");
}

#[test]
fn no_hint_is_given_unasked_and_leaving_wins_nothing() {
    let scratch = Scratch::new();
    let ran = coach(&scratch, &format!("{RULES} -- ./game"), "").exits(1);
    assert!(!ran.stdout.contains("Take 5"), "{}", ran.stdout);
    assert_has(&ran.stdout, "left unfinished");
}

#[test]
fn what_is_not_told_is_learnt_first() {
    let scratch = Scratch::with_small_games();
    let ran = coach(&scratch, "--budget 600 -- ./quarry labels=A", "?\na\n2\nauto\n").exits(0);
    assert_has(&ran.stdout, "Take 2 from heap A (type A, then 2).");
    assert_has(&ran.stdout, "You win!");
}

#[test]
fn a_program_that_cannot_be_read_is_relayed_with_hints_on_request() {
    let scratch = Scratch::new();
    let args = format!("{RULES} --json -- ./game fault=mumbles");
    let ran = coach(&scratch, &args, "auto\n? 23\n1\nquit\n").exits(1);
    assert_has(&ran.stderr, "I cannot follow this game any more");
    assert_has(&ran.stderr, "Take 3.");
    let report = ran.report().is("not-understood");
    assert_eq!(report.transcript.as_deref(), Some("sessions/game.by-hand.txt"));
    assert!(scratch.read("sessions/game.by-hand.txt").len() > scratch.read("sessions/game.not-understood.txt").len());
}

#[test]
fn wrong_flags_are_named_and_not_held_against_the_program() {
    let scratch = Scratch::new();
    let ran = coach(&scratch, "--sticks 23 --max 4 --rule plain --budget 600 --json -- ./game", "auto\n").exits(1);
    scratch.verify(ran.report().is("not-understood").says("It plays `--max 5`, not 4").cast());
}

#[test]
fn a_loss_says_whose_doing_it_was() {
    let lose = |args, typed| {
        coach(&Scratch::new(), &format!("--max 5 --rule nehmen --json {args}"), typed).report().is("lost")
    };
    lose("--sticks 20 -- ./game sticks=20", "auto\n").says("Perfect play beats you from this start");
    lose("--sticks 23 -- ./game", "1\n1\nauto\n").says("You took 1 from 23, when taking");
}

#[test]
fn a_programs_escape_codes_do_not_reach_a_file() {
    let ran = coach(&Scratch::new(), &format!("{RULES} -- ./game fault=escapes"), "auto\n");
    assert_has(&ran.stdout, "Boo");
    assert!(!ran.stdout.contains('\x1b'), "{:?}", ran.stdout);
}

#[test]
fn without_a_program_the_person_types_both_sides() {
    let ran = coach(&Scratch::new(), "--sticks 9 --max 3 --rule plain", "\n3\n1\n= 2\n\n").exits(0);
    assert_has(&ran.stdout, "Left: 9. Take 1.");
    assert_has(&ran.stdout, "You have won.");
}

#[test]
fn the_person_answers_the_questions_with_rules_given_or_learnt() {
    for rules in [RULES, ""] {
        let scratch = Scratch::new();
        install_asking(&scratch, "asks", &["name", "roll", "level"], "");
        let ran =
            coach(&scratch, &format!("{rules} --budget 600 --json -- ./asks"), "Bo\n7\n0412\n?\n2\nauto\n").exits(0);
        assert_has(&ran.stderr, "I would type \"1\".");
        let report = ran.report().is("won");
        scratch.confirm_win(&report);
        assert!(!report.detail.contains("--answer"), "{report:?}");
        let transcript = scratch.read("sessions/asks.txt");
        ["Name : Bo", "Try again: 0412", "fierce): 2"].iter().for_each(|line| assert_has(&transcript, line));
        scratch.nehmen("replay sessions/asks.cast -- ./asks").exits(0);
    }
}

#[test]
fn what_a_flag_answers_is_not_asked_and_auto_answers_the_rest() {
    for rules in [RULES, ""] {
        let scratch = Scratch::new();
        install_asking(&scratch, "asks", &["roll", "name", "level"], "");
        coach(&scratch, &format!("{rules} --budget 600 --roll 0412 -- ./asks"), "Bo\nauto\n").exits(0);
        assert_has(&scratch.read("sessions/asks.txt"), "Roll no : 0412\nName : Bo\nLevel (1 = gentle, 2 = fierce): 1");
    }
}

#[test]
fn leaving_at_a_question_saves_nothing() {
    for (rules, typed) in [(RULES, "quit\n"), ("", "")] {
        let scratch = Scratch::new();
        install_asking(&scratch, "asks", &["roll"], "");
        let ran = coach(&scratch, &format!("{rules} --json -- ./asks"), typed).exits(1);
        assert_eq!(ran.report().is("lost").says("before play began").recording, None);
    }
}

#[test]
fn a_roll_number_that_was_refused_is_not_typed_again_after_learning() {
    let scratch = Scratch::new();
    let script =
        "#!/bin/sh\nuntil [ \"$roll\" = 0412 ]; do printf 'Roll no: '; read -r roll || exit; done\nexec ./game\n";
    scratch.write_executable("asks", script);
    let ran = coach(&scratch, "--budget 600 -- ./asks", "7\n0412\nauto\n").exits(0);
    assert!(!ran.stdout.contains("--answer"), "{}", ran.stdout);
    assert_eq!(scratch.cast("sessions/asks.cast").header["given"]["answers"], json!(["0412"]));
}
