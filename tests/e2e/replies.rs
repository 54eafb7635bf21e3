//! What an audit makes of a program's answer to illegal amounts and, with `--strict`, to junk.

use crate::support::{RULES, Report, Scratch, assert_has};

/// Enough games to offer each kind of reply twice.
const GAMES: &str = "--attempts 40";

const JUNK: [&str; 4] = ["", "1.5", "99999999999999999999", "abc"];

/// Also replays each finding, offline and live, and gives the amounts that got through.
#[track_caller]
fn accepts(scratch: &Scratch, options: &str) -> (Report, Vec<i64>) {
    let report = scratch.audit(GAMES, options).is("accepts-illegal");
    assert!(report.mistakes.is_empty(), "{report:?}");
    let mut offers = Vec::new();
    for fault in &report.faults {
        let recording = fault.recording.as_ref().unwrap();
        scratch.verify_live(recording, options).is("accepts-illegal");
        offers.push(scratch.cast(recording).header["offered"].as_i64().unwrap());
    }
    (report, offers)
}

#[test]
fn a_warning_does_not_excuse_playing_on() {
    let scratch = Scratch::new();
    let (report, mut offers) = accepts(&scratch, "fault=warns");
    offers.sort_unstable();
    assert!(matches!(offers[..], [1..=5, 6, 12]), "{report:?}");
    assert_has(&scratch.read(&report.transcript.unwrap()), "That is against the rules.");
}

#[test]
fn a_second_bad_reply_must_be_refused_too() {
    let scratch = Scratch::new();
    let (report, offers) = accepts(&scratch, "fault=checks-once");
    let [offer] = offers[..] else { panic!("{report:?}") };
    let offer = offer.to_string();
    assert!(scratch.cast(report.cast()).typed().ends_with(&[&offer, &offer]), "{report:?}");
}

#[test]
fn a_negative_amount_must_be_refused() {
    assert_eq!(accepts(&Scratch::new(), "fault=negative").1, [-1]);
}

#[test]
fn taking_0_is_found_though_the_programs_answer_is_illegal_too() {
    let (report, offers) = accepts(&Scratch::new(), "fault=zero");
    assert_eq!(offers, [0]);
    assert!(!report.says("The machine removes 6.").moves.iter().any(|take| [0, 6].contains(take)));
}

#[test]
fn a_live_replay_of_an_offer_fails_once_the_program_is_mended() {
    let scratch = Scratch::new();
    let report = scratch.audit(GAMES, "fault=negative").is("accepts-illegal");
    let ran = scratch.nehmen(&format!("replay --json {} -- ./game", report.cast()));
    assert_eq!(ran.exits(1).only_report().verified, Some(false));
}

#[test]
fn a_game_that_goes_on_after_two_refusals_replays() {
    let scratch = Scratch::new();
    // An audit keeps its first sound game, and offers nothing in game 1, so that one is spoilt.
    let report = scratch.audit("--attempts 3", "first=computer fault=mumbles once=mumbled").is("flawless");
    let cast = scratch.cast(report.cast());
    let offer = cast.header["offered"].to_string();
    assert!(cast.typed().windows(3).any(|typed| typed[..2] == [&offer, &offer]), "{report:?}");
    assert_eq!(scratch.verify_live(report.cast(), "first=computer").is("lost").moves, report.moves);
}

/// The kinds of junk that the game says it got.
fn junk_received(scratch: &Scratch) -> Vec<String> {
    let ledger = scratch.read("ledger");
    let mut junk: Vec<_> = ledger.lines().filter_map(|line| line.strip_prefix("junk ")).map(str::to_owned).collect();
    junk.sort();
    junk.dedup();
    junk
}

#[track_caller]
fn is_fragile(scratch: &Scratch, flags: &str, options: &str, evidence: &str) -> Report {
    let report = scratch.audit(&format!("{GAMES} --strict {flags}"), options).is("fragile");
    let mut typed = Vec::new();
    for fault in &report.faults {
        assert_eq!(fault.verdict, "fragile", "{report:?}");
        assert_has(&fault.detail, evidence);
        let cast = scratch.cast(fault.recording.as_ref().unwrap());
        assert!(cast.markers().contains(&"junk"));
        typed.extend(cast.typed().pop().map(str::to_owned));
    }
    typed.sort();
    assert_eq!(typed, JUNK);
    report
}

#[test]
fn a_crash_on_junk_is_fragile_and_replays() {
    let scratch = Scratch::new();
    for fault in is_fragile(&scratch, "", "junk=crash", "signal 11").faults {
        scratch.verify_live(&fault.recording.unwrap(), "junk=crash").is("fragile");
    }
    let mended = scratch.nehmen("replay --json sessions/game.fragile.cast -- ./game junk=refuse");
    assert_eq!(mended.exits(1).only_report().verified, Some(false));
}

#[test]
fn a_loop_on_junk_is_fragile() {
    let scratch = Scratch::new();
    let report = is_fragile(&scratch, "--timeout 100", "junk=loop", "1 MiB");
    scratch.verify(report.cast()).is("fragile");
}

#[test]
fn a_hang_on_junk_is_fragile() {
    let scratch = Scratch::new();
    let report = is_fragile(&scratch, "--timeout 2", "junk=hang pids=pids", "neither asked nor ended");
    scratch.verify(report.cast()).is("fragile");
    scratch.assert_no_survivors();
}

#[track_caller]
fn survives_junk(options: &str) {
    let scratch = Scratch::new();
    let report = scratch.audit(&format!("{GAMES} --strict"), options).is("flawless");
    assert!(report.faults.is_empty(), "{report:?}");
    assert_eq!(junk_received(&scratch), JUNK);
}

#[test]
fn refusing_junk_is_fine() {
    survives_junk("junk=refuse");
}

#[test]
fn using_the_leading_number_is_fine() {
    survives_junk("junk=leading");
}

#[test]
fn waiting_for_more_is_fine() {
    survives_junk("junk=wait");
}

#[test]
fn leaving_with_a_message_of_its_own_is_fine() {
    survives_junk("junk=leave");
}

#[test]
fn only_a_strict_audit_types_junk() {
    for options in ["junk=crash", "junk=loop", "junk=hang"] {
        let scratch = Scratch::new();
        scratch.audit(GAMES, options).is("flawless");
        assert_eq!(junk_received(&scratch), [""; 0]);
    }
}

#[test]
fn fail_on_fragile_fails_only_fragile_programs() {
    let audit = |fail_on: &str, options: &str| {
        let flags = format!("{RULES} {GAMES} --json --seed 1 --jobs 1 --budget 600 --strict --fail-on {fail_on}");
        Scratch::new().nehmen(&format!("audit {flags} -- ./game {options}"))
    };
    audit("fragile", "junk=crash").exits(1).only_report().is("fragile");
    audit("fragile", "junk=refuse fault=lax").exits(0).only_report().is("accepts-illegal");
    // A graver verdict does not hide it, and a crash on junk is no `crash`.
    audit("fragile", "junk=crash fault=lax").exits(1).only_report().is("accepts-illegal");
    audit("crash", "junk=crash").exits(0).only_report().is("fragile");
}
