//! Programs that draw on the whole screen, most of them by fixtures/games/full_screen.py, which uses curses.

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
#[ignore = "needs Python"]
fn keys_get_no_enter_however_the_screen_is_drawn() {
    for habits in ["", "box repaint", "hidden-cursor", "list"] {
        win(habits);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_move_that_is_not_drawn_again_is_still_read() {
    for habits in ["stubborn", "stubborn no-pile", "stubborn list", "stubborn hidden-cursor repaint"] {
        win(habits);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_field_gets_its_enter_after_one_digit_and_after_two() {
    let (_, report) = win("field");
    assert_eq!(report.moves, [3, 1, 12, 2, 11]);
}

#[test]
#[ignore = "needs Python"]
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
fn a_script_that_patches_the_screen_and_reads_single_keys_is_beaten() {
    let script = r#"#!/bin/sh
        stty -icanon -echo; n=10
        put() { printf '\033[%s;1H\033[K%s' "$1" "$2"; }
        printf '\033[?1049h'; put 1 SHELLS
        while put 3 "$n shells left"; put 7 'Take how many? '; key=$(head -c 1); do
            case $key in [123]) ;; *) echo "stray key" >>$SCRATCH/ledger; continue ;; esac
            n=$((n - key)); moves="$moves $key"
            [ $n = 0 ] && { echo "human$moves" >>$SCRATCH/ledger; put 3 '0 shells left'; put 7 'You win!'; exit; }
            take=$((n % 4 ? n % 4 : 1)); n=$((n - take)); moves="$moves $take"; put 5 "I take $take."
        done"#;
    let scratch = Scratch::new();
    scratch.write_executable("drawn", script);
    let report = scratch.play_command("--sticks 10 --max 3 --rule plain --attempts 1", "./drawn").is("won");
    assert_eq!(scratch.read("ledger"), "human 2 1 3 1 3\n");
    assert!(scratch.cast(report.cast()).markers().contains(&"grid"));
    assert_eq!(scratch.verify(report.cast()).moves, [2, 1, 3, 1, 3]);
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
#[ignore = "needs Python"]
fn an_audit_blames_only_a_real_fault() {
    for (habits, verdict) in [("", "flawless"), ("list hidden-cursor", "flawless"), ("miscounts", "misreport")] {
        let flags = format!("{RULES} --max 3 --json --seed 1 --jobs 1 --budget 600 --attempts 8");
        Scratch::new().nehmen(&format!("audit {flags} -- {}", command(habits))).only_report().is(verdict);
    }
}
