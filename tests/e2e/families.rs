//! Several heaps, half, squares and Fibonacci, against fixtures/games/quarry.py.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, assert_has, fixture};

const QUARRY: &str = "./python3 -IS quarry.py ledger=ledger";

fn quarry() -> Scratch {
    let scratch = Scratch::with_parlour();
    scratch.write("quarry.py", fs::read(fixture("games/quarry.py")).unwrap());
    scratch
}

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
    let scratch = quarry();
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
fn half_is_learnt() {
    assert_has(&plays(&win(&quarry(), "", "heaps=24 amounts=half")), "--sticks 24 --max half");
}

#[test]
fn fibonacci_is_learnt() {
    assert_has(&plays(&win(&quarry(), "", "heaps=24 amounts=fibonacci")), "--sticks 24 --rule fibonacci");
}

#[test]
fn squares_are_learnt() {
    assert_has(&plays(&win(&quarry(), "", "heaps=29 amounts=squares")), "--sticks 29 --moves squares");
}

#[test]
fn a_recording_of_heaps_replays_unless_a_move_is_changed() {
    let scratch = quarry();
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
    let scratch = quarry();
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
    let scratch = quarry();
    let report = drive(&scratch, AUDIT, "lax=yes", 1);
    assert_eq!(report["verdict"], "accepts-illegal", "{report}");
    let [fault] = &report["faults"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_has(text(fault, "recording"), "empty-heap");
    let replayed = only_result(&scratch, &format!("replay --json {}", text(fault, "recording")), 0);
    assert_eq!(replayed["verdict"], "accepts-illegal");
}

#[test]
fn an_audit_clears_an_honest_program_wherever_it_asks_again() {
    for again in ["again=first", "again=second"] {
        let scratch = quarry();
        let report = drive(&scratch, AUDIT, again, 0);
        assert_eq!(report["verdict"], "flawless", "{report}");
        assert!(scratch.count_in_ledger("refused") > 0);
    }
}

#[test]
fn wrong_heaps_are_diagnosed() {
    let scratch = quarry();
    let played = drive(&scratch, "play --attempts 10 --heaps 3,4,6", "", 1);
    assert_eq!(played["verdict"], "not-understood", "{played}");
    for report in [played, drive(&scratch, "learn --heaps 3,4,6", "", 0)] {
        assert_has(text(&report, "detail"), "It plays `--heaps 3,4,5`, not 3,4,6");
        assert_has(&plays(&report), "--heaps 3,4,5");
    }
}

#[test]
fn enter_is_not_pressed_to_overwrite_a_file_even_with_all_rules_given() {
    let (scratch, rules) = (quarry(), "--sticks 24 --max half --rule plain");
    let report =
        drive(&scratch, &format!("play --attempts 3 {rules}"), "heaps=24 amounts=half 'pause=overwrite scores.txt'", 1);
    assert_eq!(report["verdict"], "not-understood", "{report}");
    assert_eq!(scratch.count_in_ledger("entered"), 0);

    win(&scratch, rules, "heaps=24 amounts=half pause=begin");
    assert!(scratch.count_in_ledger("entered") > 0);
}
