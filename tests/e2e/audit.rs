//! `nehmen audit`: grading one program, or a class's worth.

use crate::support::{RULES, Ran, Scratch, assert_has, junit_cases};

/// Enough games to reach every position under the default rules.
fn audit(scratch: &Scratch, args: &str) -> Ran {
    scratch.nehmen(&format!("audit {RULES} --json --seed 1 --budget 600 --attempts 80 {args}"))
}

#[test]
fn a_perfect_program_is_flawless_but_not_proven_so() {
    let scratch = Scratch::new();
    let report = audit(&scratch, "-- ./game").exits(0).only_report().is("flawless").says("no proof");
    assert!(report.coverage.total > 0 && report.coverage.seen == report.coverage.total, "{report:?}");
    assert!(report.mistakes.is_empty() && report.faults.is_empty());
    scratch.verify(report.cast());
}

#[test]
fn the_one_mistake_is_found_once_and_its_recording_shows_it() {
    let scratch = Scratch::new();
    let report = audit(&scratch, "-- ./game flaw=12,3").exits(1).only_report().is("flawed");
    let [mistake] = &report.mistakes[..] else { panic!("{report:?}") };
    assert_eq!(
        (mistake.sticks, &mistake.last[..], mistake.took, &mistake.winning_moves[..]),
        (12, &[3][..], 4, &[5][..])
    );

    let moves = scratch.verify(&mistake.recording).moves;
    let made_it = |turn: usize| moves[..turn].iter().sum::<u32>() == 23 - 12 && moves[turn - 1..=turn] == [3, 4];
    assert!((1..moves.len()).step_by(2).any(made_it), "{moves:?}");
    scratch.nehmen(&format!("replay {} -- ./game flaw=12,3", mistake.recording)).exits(0);
}

#[test]
fn a_lax_program_accepts_illegal_replies() {
    let scratch = Scratch::new();
    let report = audit(&scratch, "-- ./game fault=lax").exits(1).only_report().is("accepts-illegal");
    // It does refuse 0, and more than the pile.
    assert_eq!(report.faults.len(), 4, "{report:?}");
    for offer in ["repeats", "offered 6", "offered 12", "offered 23"] {
        assert!(report.faults.iter().any(|fault| fault.detail.contains(offer)), "{report:?}");
    }
    for fault in &report.faults {
        scratch.verify(fault.recording.as_ref().unwrap()).is("accepts-illegal");
    }
}

#[test]
fn no_voice_is_falsely_accused() {
    let scratch = Scratch::new();
    let voices = [
        "again",
        "counting",
        "cursor",
        "curt",
        "drawn",
        "latin-1",
        "menu",
        "only-move",
        "only-pile",
        "pause",
        "restart",
        "single-key",
        "toss",
    ];
    for voice in voices {
        scratch.install(voice, &format!("voice={voice}"));
    }
    let paths = voices.map(|voice| format!("./{voice}")).join(" ");
    let ran = scratch.nehmen(&format!("audit {RULES} --json --seed 1 --budget 600 --attempts 20 {paths}"));
    assert_eq!(ran.verdicts(), voices.map(|voice| format!("{voice} flawless")), "{}", ran.stdout);
}

#[test]
fn a_class_is_graded_in_order_past_its_broken_members() {
    let scratch = Scratch::new();
    scratch.install("class/perfect", "");
    scratch.install("class/crashes", "fault=crash");
    scratch.write("class/empty", "");
    scratch.install("class/cheats", "fault=repeat");
    scratch.install("class/errs", "flaw=12");
    let ran = audit(&scratch, "class/perfect class/crashes class/empty class/cheats class/errs").exits(1);
    assert_eq!(
        ran.verdicts(),
        ["perfect flawless", "crashes crash", "empty cannot-start", "cheats illegal-move", "errs flawed"]
    );

    let reports = ran.reports();
    assert!(!reports[1].faults.is_empty() && !reports[3].faults.is_empty() && !reports[4].mistakes.is_empty());
    let replayed = scratch.nehmen("replay sessions --json").exits(0).reports();
    let verdict_of = |path: &str| &replayed.iter().find(|report| report.cast() == path).unwrap().verdict;
    for fault in reports[1].faults.iter().chain(&reports[3].faults) {
        assert_eq!(verdict_of(fault.recording.as_ref().unwrap()), &fault.verdict);
    }
    for mistake in &reports[4].mistakes {
        assert!(["won", "lost"].contains(&verdict_of(&mistake.recording).as_str()));
    }
}

#[test]
fn programs_of_the_same_name_keep_their_own_results() {
    let scratch = Scratch::new();
    scratch.install("class/01/a.out", "fault=crash");
    scratch.install("class/02/a.out", "fault=quit");
    let reports = audit(&scratch, "class/01/a.out class/02/a.out").exits(1).reports();
    assert_eq!(reports.len(), 2);
    for (report, (folder, evidence)) in reports.iter().zip([("01", "signal 11"), ("02", "status 3")]) {
        assert_has(&report.game, folder);
        scratch.verify(report.cast()).says(evidence);
    }
}

#[test]
fn a_timeout_is_reported_only_if_it_happens_again_alone() {
    let scratch = Scratch::new();
    let args = |options| format!("audit {RULES} --json --budget 600 --timeout 2 --jobs 2 {options}");
    let once = scratch.nehmen(&args("--attempts 10 -- ./game fault=hang once=hung pids=pids"));
    assert_eq!(scratch.pids().len(), 1);
    once.exits(0).only_report().is("flawless").says("timed out in 1 game");

    scratch.nehmen(&args("--attempts 1 -- ./game fault=hang pids=pids")).exits(1).only_report().is("timeout");
    assert_eq!(scratch.pids().len(), 1 + 2);
    scratch.assert_no_survivors();
}

#[test]
fn fail_on_narrows_what_fails() {
    let scratch = Scratch::new();
    audit(&scratch, "--fail-on illegal-move,crash -- ./game flaw=12").exits(0).only_report().is("flawed");
    audit(&scratch, "--fail-on crash,flawed -- ./game flaw=12").exits(1).only_report().is("flawed");
    // A graver verdict does not hide the one asked about.
    audit(&scratch, "--fail-on flawed -- ./game flaw=12 fault=lax").exits(1).only_report().is("accepts-illegal");
}

#[test]
fn junit_tells_our_errors_from_the_programs_failures() {
    let scratch = Scratch::new();
    scratch.install("perfect", "");
    scratch.install("crashes", "fault=crash");
    scratch.install("unreadable", "voice=cipher");
    audit(&scratch, "--junit grades.xml ./perfect ./crashes ./unreadable").exits(1);
    assert_eq!(junit_cases(&scratch.read("grades.xml")), ["perfect passed", "crashes failure", "unreadable error"]);
}

#[test]
fn our_own_21_flags_is_flawless() {
    let args = "audit --game flags21 --json --budget 600 --attempts 40 -- ./nehmen host --game flags21";
    let report = Scratch::new().nehmen(args).exits(0).only_report().is("flawless");
    assert_eq!((report.coverage.seen, report.coverage.total), (15, 15));
}

#[test]
fn a_program_that_always_cheats_at_once_is_still_explored() {
    let scratch = Scratch::new();
    let script = "printf '9 left. How many? '\nread n\nprintf 'I take 4. %s left. How many? ' $((5 - n))\nread n\n";
    scratch.write_executable("cheat", format!("#!/bin/sh\n{script}"));
    let ran = scratch.nehmen("audit --sticks 9 --max 3 --rule plain --attempts 12 --jobs 1 --json ./cheat");
    let report = ran.exits(1).only_report().is("illegal-move");
    assert_eq!(report.attempts, 12);
    assert_eq!(report.faults.iter().filter(|fault| fault.verdict == "illegal-move").count(), 3);
}

#[test]
fn asking_for_a_move_with_nothing_left_is_a_misreport() {
    let scratch = Scratch::new();
    let report = scratch.audit("--attempts 20", "fault=asks-on").is("misreport").says("asked for a move with 0 left");
    assert_eq!(report.moves.iter().sum::<u32>(), 23);
    scratch.verify(report.cast()).is("misreport");
}

#[test]
fn a_signal_in_place_of_the_closing_line_is_a_crash() {
    let scratch = Scratch::new();
    let report = scratch.audit("--attempts 20", "fault=dies-last").is("crash").says("signal 11");
    assert_eq!(report.faults.len(), 1, "{report:?}");
    scratch.verify(report.cast()).is("crash");
    // It had shown our last move, so `play` counts the win, and tells of the signal.
    let played = scratch.play_command("--sticks 23 --max 5 --rule nehmen --attempts 1", "./game fault=dies-last");
    assert_eq!(played.is("won").says("signal 11").moves.iter().sum::<u32>(), 23);
}

#[test]
fn a_hang_in_only_some_games_is_a_timeout() {
    let scratch = Scratch::new();
    // However few retrials fit in the time, these games meet a second hang, which with one job counts.
    let report = scratch.audit("--attempts 9 --timeout 2", "fault=hang every=3 pids=pids");
    scratch.verify(report.is("timeout").says("Pondering").cast()).is("timeout");
    assert_has(&scratch.read("ledger"), "computer");
    scratch.assert_no_survivors();
}

#[test]
fn a_game_that_was_not_understood_adds_no_coverage_and_no_mistakes() {
    // Its first move is a mistake, and is read long before the wording changes.
    let understood = Scratch::new().audit("--attempts 1", "first=computer flaw=23").is("flawed");
    assert!(understood.coverage.seen > 0 && understood.mistakes[0].sticks == 23, "{understood:?}");

    let report = Scratch::new().audit("--attempts 1", "first=computer flaw=23 fault=mumbles").is("not-understood");
    assert_eq!(report.moves[..2], understood.moves[..2]);
    assert!(report.coverage.seen == 0 && report.mistakes.is_empty(), "{report:?}");
}

#[test]
fn refused_offers_alone_do_not_make_a_program_flawless() {
    let scratch = Scratch::new();
    // It errs nowhere in its first move and refuses well, but says nothing readable after a legal move.
    let script = r#"#!/bin/sh
        echo 'There are 21 sticks. I take 1.'
        while printf '20 sticks left. How many? '; read -r take; do
            case $take in [123]) echo 'Hmm.'; read -r take; read -r take ;; *) echo 'Invalid move.' ;; esac
        done"#;
    scratch.write_executable("mute", script);
    let args = "audit --sticks 21 --max 3 --rule plain --json --seed 1 --jobs 1 --budget 600 --attempts 30 ./mute";
    scratch.nehmen(args).exits(1).only_report().is("not-understood");
}
