//! Each fault gets its verdict, with the evidence quoted and a recording that replays.

use crate::support::{Scratch, assert_has};

#[track_caller]
fn convicts(flags: &str, options: &str, verdict: &str, evidence: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    let report = scratch.play_once(flags, options).is(verdict);
    for words in evidence {
        assert_has(&report.detail, words);
    }
    assert_eq!(report.cast(), format!("sessions/game.{verdict}.cast"));
    assert_eq!(scratch.verify(report.cast()).is(verdict).moves, report.moves);
    assert_has(&scratch.read(&format!("sessions/game.{verdict}.txt")), "PEBBLES");
    assert!(!scratch.has("sessions/game.txt"));
    scratch
}

#[test]
fn a_repeat_is_an_illegal_move() {
    convicts("", "fault=repeat", "illegal-move", &["repeats", "\"The machine removes "]);
}

#[test]
fn taking_too_many_is_an_illegal_move() {
    convicts("", "fault=too-many", "illegal-move", &["took 6", "\"The machine removes 6.\""]);
}

#[test]
fn an_illegal_move_is_not_listed_among_the_moves() {
    let report = Scratch::new().play_once("", "fault=too-many").is("illegal-move");
    assert!(report.moves.len() == 3 && !report.moves.contains(&6), "{report:?}");
}

#[test]
fn a_wrong_pile_is_a_misreport() {
    convicts("", "fault=wrong-pile", "misreport", &["shows a pile of", "\"The heap holds "]);
}

#[test]
fn a_wrong_winner_is_a_misreport() {
    convicts("", "fault=wrong-winner", "misreport", &["\"The machine has won.\""]);
}

#[test]
fn refusing_a_legal_move_is_a_misreport() {
    let scratch = Scratch::new();
    let report = scratch.play_once("", "voice=latin-1 fault=refuse").is("misreport").says("Ungültiger Zug.");
    scratch.verify(report.cast()).is("misreport");
}

#[test]
fn a_refused_move_is_not_listed_among_the_moves() {
    let report = Scratch::new().play_once("", "voice=latin-1 fault=refuse").is("misreport");
    assert_eq!(report.moves.len(), 2, "{report:?}");

    let report = Scratch::new().play("--sticks 18 --max 9 --rule plain --attempts 1", "sticks=18 ban=no voice=latin-1");
    assert_eq!(report.says("`--max 5`, not 9").moves, [0; 0]);
}

#[test]
fn a_refusal_in_unfamiliar_words_is_quoted() {
    let report = Scratch::new().play_once("", "fault=refuse").says("That is against the rules.");
    assert!(["misreport", "not-understood"].contains(&report.verdict.as_str()), "{report:?}");
}

#[test]
fn a_signal_is_a_crash() {
    convicts("", "fault=crash", "crash", &["signal 11"]);
}

#[test]
fn quitting_mid_game_is_a_crash() {
    convicts("", "fault=quit", "crash", &["status 3", "Out of memory"]);
}

#[test]
fn a_hang_is_a_timeout_and_is_ended_though_it_ignores_sigterm() {
    convicts("--timeout 2", "fault=hang pids=pids", "timeout", &["Pondering", "--timeout"]).assert_no_survivors();
}

#[test]
fn endless_output_is_a_flood() {
    let scratch = convicts("--timeout 100", "fault=flood", "flood", &["1 MiB", "All work and no play"]);
    assert!(scratch.read("sessions/game.flood.cast").len() < 4 << 20);
}

#[test]
fn a_helper_in_its_own_session_neither_spoils_a_win_nor_survives() {
    let scratch = Scratch::new();
    scratch.play_once("", "fault=setsid pids=pids").is("won");
    scratch.assert_no_survivors();
}

#[test]
fn a_crash_is_seen_though_a_helper_holds_the_terminal() {
    convicts("", "fault=setsid,crash pids=pids", "crash", &["signal 11"]).assert_no_survivors();
}

#[test]
fn play_offers_no_illegal_reply_to_a_lax_program() {
    let report = Scratch::new().play_once("", "fault=lax").is("won");
    assert!(report.moves.iter().all(|take| (1..=5).contains(take)), "{report:?}");
    assert!(report.moves.windows(2).all(|pair| pair[0] != pair[1]), "{report:?}");
}
