//! Several heaps, half, squares and Fibonacci, against fixtures/small-games/quarry.c.

use serde_json::{Value, json};

use crate::support::{QUARRY, Scratch, assert_has};

/// The one result of a command. One job and a seed give the same games on any machine.
#[track_caller]
fn drive(scratch: &Scratch, args: &str, options: &str, status: i32) -> Value {
    only_result(scratch, &format!("{args} --json --budget 600 --seed 1 --jobs 1 -- {QUARRY} {options}"), status)
}

#[track_caller]
fn only_result(scratch: &Scratch, args: &str, status: i32) -> Value {
    let printed: Value = serde_json::from_str(&scratch.nehmen(args).exits(status).stdout).unwrap();
    printed.get(0).unwrap_or(&printed).clone()
}

/// Holds the win against the quarry's own account.
#[track_caller]
fn win(scratch: &Scratch, flags: &str, options: &str) -> Value {
    let report = drive(scratch, &format!("play --attempts 3 {flags}"), options, 0);
    assert_eq!((&report["verdict"], &report["conceded"]), (&json!("won"), &json!(true)), "{report}");
    let (entry, ledger) = (format!("human {}", report["moves"]), scratch.read("ledger"));
    assert!(ledger.lines().any(|line| line == entry), "a false win: {report}\nThe game's account:\n{ledger}");
    report
}

#[track_caller]
fn text<'a>(report: &'a Value, key: &str) -> &'a str {
    report[key].as_str().unwrap_or_else(|| panic!("no {key} in {report}"))
}

#[track_caller]
fn plays(report: &Value) -> String {
    let words: Vec<String> = serde_json::from_value(report["plays"].clone()).unwrap_or_else(|_| panic!("{report}"));
    words.join(" ")
}

#[track_caller]
fn assert_heaps_are_won_without_flags(options: &str, reply: &str) {
    let scratch = Scratch::with_small_games();
    let won = win(&scratch, "", options);
    assert_eq!((&won["heaps"], won.get("sticks")), (&json!([3, 4, 5]), None));
    assert_eq!(won["moves"][0], json!([1, 2]), "the only winning move");
    assert_has(&plays(&won), "--heaps 3,4,5");
    assert_eq!(scratch.cast(text(&won, "recording")).header["given"]["reply"], reply);
}

#[test]
fn a_heap_from_1_and_then_an_amount() {
    assert_heaps_are_won_without_flags("", "{heap}{enter}{take}");
}

#[test]
fn an_amount_and_then_a_heap_from_0() {
    assert_heaps_are_won_without_flags("typed=amount,heap labels=0", "{take}{enter}{heap0}");
}

#[test]
fn a_letter_and_an_amount_on_one_line() {
    assert_heaps_are_won_without_flags("typed=line labels=A", "{HEAP} {take}");
}

#[test]
fn a_refusal_may_restart_at_the_second_prompt() {
    assert_heaps_are_won_without_flags("again=second", "{heap}{enter}{take}");
}

#[test]
fn a_heap_may_be_named_by_its_size_on_a_sorted_board() {
    let scratch = Scratch::with_small_games();
    let won = win(&scratch, "", "heaps=5,4,3 typed=size,left");
    assert_has(&plays(&won), "--heaps 5,4,3");
    let recording = text(&won, "recording");
    assert_eq!(scratch.cast(recording).header["given"]["reply"], "{size}{enter}{left}");
    assert_eq!(only_result(&scratch, &format!("replay --json {recording}"), 0)["verified"], true);
}

#[test]
fn an_honest_program_that_names_heaps_by_size_passes_an_audit() {
    let flags = "audit --attempts 300 --heaps 1,3,4 --reply {size}{enter}{left}";
    let report = drive(&Scratch::with_small_games(), flags, "heaps=4,1,3 typed=size,left", 0);
    assert_eq!(report["verdict"], "flawless", "{report}");
}

#[test]
fn a_question_for_each_seat_gets_a_person_and_a_computer() {
    assert_heaps_are_won_without_flags("seats=yes", "{heap}{enter}{take}");
}

#[test]
fn equal_heaps_do_not_hide_how_they_are_counted() {
    let learnt = drive(&Scratch::with_small_games(), "learn --heaps 5,5", "heaps=5,5 labels=0 bars=yes silent=yes", 0);
    assert_has(text(&learnt, "detail"), "counted from 0");
}

#[test]
fn half_is_learnt() {
    assert_has(&plays(&win(&Scratch::with_small_games(), "", "heaps=24 amounts=half")), "--sticks 24 --max half");
}

#[test]
fn fibonacci_is_learnt() {
    assert_has(
        &plays(&win(&Scratch::with_small_games(), "", "heaps=24 amounts=fibonacci")),
        "--sticks 24 --rule fibonacci",
    );
}

#[test]
fn squares_are_learnt() {
    assert_has(
        &plays(&win(&Scratch::with_small_games(), "", "heaps=29 amounts=squares")),
        "--sticks 29 --moves squares",
    );
}

#[test]
fn a_recording_of_heaps_replays_unless_a_move_is_changed() {
    let scratch = Scratch::with_small_games();
    let won = win(&scratch, "--heaps 3,4,5", "");
    let recording = text(&won, "recording");
    let cast = scratch.cast(recording);
    assert_eq!((&cast.header["heaps"], &cast.header["rules"]["amounts"]), (&json!([3, 4, 5]), &json!("any")));
    assert!(cast.markers().contains(&"take 2 from heap 1"), "{:?}", cast.markers());

    for program in [String::new(), format!("-- {QUARRY}")] {
        let replayed = only_result(&scratch, &format!("replay --json {recording} {program}"), 0);
        assert_eq!((&replayed["verified"], &replayed["moves"]), (&json!(true), &won["moves"]));
    }

    scratch.write("edited.cast", scratch.read(recording).replace("take 2 from heap 1", "take 2 from heap 2"));
    assert_eq!(only_result(&scratch, "replay --json edited.cast", 1)["verified"], false);
}

#[test]
fn a_profile_keeps_the_heaps_and_how_a_move_is_typed() {
    let scratch = Scratch::with_small_games();
    drive(&scratch, "learn --save quarry.profile", "labels=0", 0);
    let saved: Value = serde_json::from_str(&scratch.read("quarry.profile")).unwrap();
    assert_eq!((&saved["heaps"], &saved["reply"]), (&json!([3, 4, 5]), &json!("{heap0}{enter}{take}")));

    scratch.write("ledger", "");
    win(&scratch, "--profile quarry.profile", "labels=0");
    assert_eq!((scratch.count_in_ledger("started"), scratch.count_in_ledger("refused")), (1, 0));
}

const AUDIT: &str = "audit --heaps 3,4,5 --attempts 30";

#[test]
fn an_audit_finds_a_move_from_an_empty_heap() {
    let scratch = Scratch::with_small_games();
    let report = drive(&scratch, AUDIT, "lax=empty", 1);
    assert_eq!(report["verdict"], "accepts-illegal", "{report}");
    let [fault] = &report["faults"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_has(text(fault, "recording"), "empty-heap");
    let replayed = only_result(&scratch, &format!("replay --json {}", text(fault, "recording")), 0);
    assert_eq!(replayed["verdict"], "accepts-illegal");
}

#[test]
fn an_audit_clears_an_honest_program_wherever_it_asks_again() {
    for again in ["again=first", "again=second"] {
        let scratch = Scratch::with_small_games();
        let report = drive(&scratch, AUDIT, again, 0);
        assert_eq!(report["verdict"], "flawless", "{report}");
        assert!(scratch.count_in_ledger("refused") > 0);
    }
}

#[test]
fn an_audit_finds_that_taking_nothing_wins_at_fibonacci() {
    let report = drive(
        &Scratch::with_small_games(),
        "audit --sticks 24 --rule fibonacci --attempts 12",
        "heaps=24 amounts=fibonacci lax=zero",
        1,
    );
    assert_eq!(report["verdict"], "accepts-illegal", "{report}");
    assert_has(text(&report, "detail"), "We offered 0");
}

#[test]
fn taking_from_two_heaps_is_an_illegal_move() {
    let report =
        drive(&Scratch::with_small_games(), "play --heaps 3,4,5 --reply {HEAP}{enter}{take}", "labels=A greedy=yes", 1);
    assert_eq!(report["verdict"], "illegal-move", "{report}");
    assert_has(text(&report, "detail"), "took from more than one heap");
}

#[test]
fn a_game_too_short_to_show_who_is_who_does_not_decide_an_audit() {
    let (flags, options) =
        ("--sticks 6 --rule fibonacci", "heaps=6 amounts=fibonacci starts=yes careless=yes numbered=yes");
    let report = drive(&Scratch::with_small_games(), &format!("audit --attempts 200 {flags}"), options, 1);
    assert_eq!(report["verdict"], "flawed", "{report}");
    assert_eq!(report["faults"], json!([]), "{report}");
}

#[test]
fn a_game_too_short_to_show_who_is_who_does_not_decide_a_mark() {
    let scratch = Scratch::with_small_games();
    // Seeded by the count of its starts, it plays the same games in every run, the short ones included.
    let options = "heaps=6 amounts=fibonacci starts=yes careless=yes numbered=yes seed=$(wc -l <starts)";
    let folder = scratch.path("").display().to_string();
    scratch.write_executable(
        "class/numbered",
        format!("#!/bin/sh\ncd {folder}; echo >>starts; exec {QUARRY} {options}\n"),
    );
    let marks = scratch.marks("grade --no-sandbox --sticks 6 --rule fibonacci --seed 1 --budget 600 class");
    assert_eq!((marks[0].checks[1].status.as_str(), marks[0].verdict.as_str()), ("passed", "flawed"), "{marks:?}");
    let ledger = scratch.read("ledger");
    assert!(ledger.lines().any(|line| line.starts_with("human") && line.matches(',').count() == 1), "{ledger}");
}

#[test]
fn a_refusal_is_a_fault_only_if_the_form_of_a_move_was_given() {
    for (reply, verdict) in [("--reply {heap}{enter}{take}", "misreport"), ("", "not-understood")] {
        let scratch = Scratch::with_small_games();
        let report = drive(&scratch, &format!("audit --heaps 3,4,5 --attempts 40 {reply}"), "spurns=3", 1);
        assert_eq!(report["verdict"], verdict, "{report}");
        assert_has(text(&report, "detail"), "refused the legal move 3");
        assert_eq!(
            only_result(&scratch, &format!("replay --json {}", text(&report, "recording")), 0)["verdict"],
            verdict
        );
    }
}

#[test]
fn the_number_of_heaps_is_not_taken_for_one_of_them() {
    assert_eq!(
        plays(&drive(&Scratch::with_small_games(), "learn", "each=yes bars=yes", 0)),
        "--heaps 3,5,7,4 --rule plain"
    );
}

#[test]
fn a_first_move_that_empties_an_unlabelled_row_is_no_deal() {
    let learnt = drive(&Scratch::with_small_games(), "learn", "heaps=1,3,2 bars=yes starts=yes careless=yes", 0);
    assert_has(&plays(&learnt), "--heaps 1,3,2");
}

#[test]
fn any_amount_is_learnt_though_the_program_cuts_the_largest_heap_first() {
    assert_eq!(
        plays(&drive(&Scratch::with_small_games(), "learn", "heaps=5,2,3 starts=yes", 0)),
        "--heaps 5,2,3 --rule plain"
    );
}

#[test]
fn an_age_is_not_taken_for_the_pile() {
    let learnt = drive(
        &Scratch::with_small_games(),
        "learn",
        "heaps=19 amounts=half bars=yes silent=yes 'asks=How old are you? '",
        0,
    );
    assert_has(&plays(&learnt), "--sticks 19 --max half");
}

#[test]
fn a_plain_board_outweighs_the_heaps_that_were_given() {
    let flags = "play --heaps 1,3,5,6 --reply {heap}{enter}{take} --attempts 5";
    let report = drive(&Scratch::with_small_games(), flags, "heaps=1,3,5,7 starts=yes careless=yes", 1);
    assert_eq!((&report["verdict"], &report["moves"]), (&json!("not-understood"), &json!([])), "{report}");
}

#[test]
fn a_heap_that_was_given_too_large_is_no_silent_first_move() {
    let report = drive(&Scratch::with_small_games(), "play --heaps 3,4,6 --attempts 5", "bars=yes silent=yes", 1);
    assert_eq!((&report["verdict"], &report["moves"]), (&json!("not-understood"), &json!([])), "{report}");
}

#[test]
fn wrong_heaps_are_diagnosed() {
    let scratch = Scratch::with_small_games();
    let played = drive(&scratch, "play --attempts 10 --heaps 3,4,6", "", 1);
    assert_eq!(played["verdict"], "not-understood", "{played}");
    for report in [played, drive(&scratch, "learn --heaps 3,4,6", "", 0)] {
        assert_has(text(&report, "detail"), "It plays `--heaps 3,4,5`, not 3,4,6");
        assert_has(&plays(&report), "--heaps 3,4,5");
    }
}

#[test]
fn enter_is_not_pressed_to_overwrite_a_file_even_with_all_rules_given() {
    let (scratch, rules) = (Scratch::with_small_games(), "--sticks 24 --max half --rule plain");
    let report =
        drive(&scratch, &format!("play --attempts 3 {rules}"), "heaps=24 amounts=half 'pause=overwrite scores.txt'", 1);
    assert_eq!(report["verdict"], "not-understood", "{report}");
    assert_eq!(scratch.count_in_ledger("entered"), 0);

    win(&scratch, rules, "heaps=24 amounts=half pause=begin");
    assert!(scratch.count_in_ledger("entered") > 0);
}
