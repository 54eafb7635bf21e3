//! Programs that draw with curses, against fixtures/games/full_screen.py.

use crate::support::{Report, Scratch, assert_has, fixture};

const RULES: &str = "--sticks 29 --rule plain --first human";

fn command(habits: &str) -> String {
    format!("python3 '{}' {habits}", fixture("games/full_screen.py").display())
}

#[track_caller]
fn win(habits: &str) -> (Scratch, Report) {
    let (scratch, max) = (Scratch::new(), if habits.contains("field") { 12 } else { 3 });
    let report = scratch.play_command(&format!("{RULES} --max {max} --attempts 1"), &command(habits)).is("won");
    scratch.confirm_win(&report);
    assert!(!scratch.read("ledger").contains("stray Enter"), "{habits}");
    assert_eq!(scratch.verify(report.cast()).moves, report.moves);
    (scratch, report)
}

#[test]
fn keys_get_no_enter_however_the_screen_is_drawn() {
    for habits in ["", "box repaint", "hidden-cursor", "list"] {
        win(habits);
    }
}

#[test]
fn a_move_that_is_not_drawn_again_is_still_read() {
    for habits in ["stubborn", "stubborn no-pile", "stubborn list", "stubborn hidden-cursor repaint"] {
        win(habits);
    }
}

#[test]
fn a_field_gets_its_enter_after_one_digit_and_after_two() {
    let (_, report) = win("field");
    assert_eq!(report.moves, [3, 1, 12, 2, 11]);
}

#[test]
fn the_records_show_whole_frames_and_no_echo() {
    let (scratch, report) = win("box stubborn");
    let transcript = scratch.read(&report.cast().replace(".cast", ".txt"));
    for wanted in ["│ 27 shells left", "[typed: 3]", "│ You win!"] {
        assert_has(&transcript, wanted);
    }
    assert_eq!(transcript.matches("SHELLS").count(), report.moves.len().div_ceil(2) + 1);
    assert!(!transcript.contains('\x1b') && !scratch.read(report.cast()).contains(r#""o", "3\r\n""#));
    assert_has(&scratch.nehmen(&format!("replay --explain '{}'", report.cast())).exits(0).stdout, "27 shells left");
}

#[test]
fn a_recording_from_before_the_grid_is_read_as_it_was() {
    let scratch = Scratch::new();
    let script = r"printf '\033[5;1H3 sticks left.\nYour move? '; read n; printf 'You take 3.\nYou win!\n'";
    scratch.write_executable("placed", format!("#!/bin/sh\n{script}\n"));
    let report = scratch.play_command("--sticks 3 --max 3 --rule plain --attempts 1", "./placed").is("won");
    let cast = scratch.read(report.cast());
    assert_has(&cast, r#""m", "grid""#);
    let old: Vec<_> = cast.lines().filter(|line| !line.ends_with(r#""grid"]"#)).collect();
    scratch.write("old.cast", old.join("\n"));
    scratch.verify("old.cast").is("won");
}

#[test]
fn an_audit_blames_only_a_real_fault() {
    for (habits, verdict) in [("", "flawless"), ("list hidden-cursor", "flawless"), ("miscounts", "misreport")] {
        let flags = format!("{RULES} --max 3 --json --seed 1 --jobs 1 --budget 600 --attempts 8");
        Scratch::new().nehmen(&format!("audit {flags} -- {}", command(habits))).only_report().is(verdict);
    }
}
