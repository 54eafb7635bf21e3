//! Knowing whose turn it is behind wrappers, in old calls, and where the kernel will not say.

use std::process::Command;

use rustix::process::geteuid;

use crate::support::{NEHMEN, RULES, Ran, Scratch, compile_game, fixture, program};

const THREE_STICKS: &str = "--sticks 3 --max 3 --rule plain --attempts 1";

/// The kernel, and not a spell of quiet, must have shown each turn.
#[track_caller]
fn is_followed(wrapper: &str) {
    is_followed_with("", wrapper);
}

#[track_caller]
fn is_followed_with(flags: &str, wrapper: &str) {
    let scratch = Scratch::new();
    let report = scratch.play_once(&format!("{flags} --wrapper \"{wrapper}\""), "").is("won");
    let cast = scratch.cast(report.cast());
    let markers = cast.markers();
    assert!(markers.contains(&"waiting") && !markers.iter().any(|marker| marker.starts_with("quiet")), "{markers:?}");
}

#[test]
#[ignore = "needs setsid"]
fn a_wrapper_that_starts_a_session() {
    is_followed("setsid -w");
}

#[test]
#[ignore = "needs setsid"]
fn sessions_within_sessions() {
    is_followed("setsid -w sh -c 'setsid -fw $0 $1; exit'");
}

#[test]
#[ignore = "needs bubblewrap, and leave to make namespaces"]
fn bubblewrap_with_a_new_session() {
    // Landlock forbids mounting, so the guard on writing has to be off.
    is_followed_with("--cwd .", "bwrap --dev-bind / / --new-session");
    is_followed_with("--cwd .", "bwrap --bind / / --dev /dev --proc /proc --unshare-pid --new-session");
}

#[test]
fn a_wrapper_with_an_unreaped_child() {
    is_followed("sh -c 'true & exec timeout --foreground 600 $0 $1'");
}

/// The command kills all orphans as it ends, so the next game has to be the witness.
#[test]
#[ignore = "needs setsid"]
fn a_child_in_another_session_is_killed_when_its_game_ends() {
    for ending in ["exec sleep 600", "exec yes", "sleep 600 & echo $! >>pids; read n"] {
        let scratch = Scratch::new();
        let look = "sleep 0.3; for pid in $(cat pids); do readlink /proc/$pid/cwd >>alive; done; echo >>looks";
        let script = format!(
            "#!/bin/sh\ncd $SCRATCH; trap '' HUP TERM\n[ -e pids ] && {{ {look}; }}\necho $$ >>pids\n{ending}\n"
        );
        scratch.write_executable("deaf", script);
        scratch.nehmen(&format!("play {RULES} --attempts 2 --jobs 1 --timeout 2 --wrapper 'setsid -w' -- ./deaf"));
        assert!(scratch.has("looks"), "{ending}: there was no second game");
        assert_eq!(scratch.read("alive"), "", "{ending}");
        scratch.assert_no_survivors();
    }
}

#[test]
fn a_busy_daemon_is_not_taken_for_the_game() {
    let scratch = Scratch::new();
    let daemon = format!("'{}' nice sh -c 'while :; do :; done' &", program("habits/detach.c").display());
    scratch.write_executable("both", format!("#!/bin/sh\n{daemon}\n./game ledger=ledger voice=sleepy\nexit\n"));
    scratch.confirm_win(&scratch.play_command(&format!("{RULES} --attempts 1"), "./both").is("won"));
}

#[test]
#[ignore = "needs gcc-multilib, and a kernel that runs i386 programs"]
fn the_old_select_of_i386() {
    for (patience, marker) in [("-DPATIENCE=0", "waiting"), ("-DPATIENCE=600", "quiet")] {
        let scratch = Scratch::new();
        let mut cc = Command::new("cc");
        cc.args(["-m32", patience, "-o"]).arg(scratch.path("old")).arg(fixture("habits/old_select.c"));
        assert!(cc.status().unwrap().success());
        let cast = scratch.cast(scratch.play_command(THREE_STICKS, "./old").is("won").cast());
        assert!(cast.markers()[0].starts_with(marker), "{:?}", cast.markers());
    }
}

/// Plays four games that are lost from the start, with no more sight of them than an ordinary user has.
fn times_the_slow_way_is_announced(scratch: &Scratch, command: &str) -> usize {
    let mut nehmen = Command::new(if geteuid().is_root() { "setpriv" } else { NEHMEN });
    if geteuid().is_root() {
        nehmen.args(["--bounding-set=-sys_ptrace", NEHMEN]);
    }
    let words = "play --json --sticks 4 --max 3 --rule plain --first human --attempts 4 --jobs 2 --budget 600 --";
    nehmen.args(format!("{words} {command} sticks=4 max=3 ban=no").split(' '));
    let ran = Ran::from(nehmen.current_dir(scratch.path("")).env_remove("RUST_LOG").output().unwrap());
    assert_eq!(ran.report().is("lost").attempts, 4);
    ran.stderr.matches("the slow way").count()
}

#[test]
fn the_slow_way_is_announced_once() {
    let scratch = Scratch::new();
    compile_game(&scratch.path("shy"), &[fixture("habits/hidden.c").to_str().unwrap()]);
    assert_eq!(times_the_slow_way_is_announced(&scratch, "./shy"), 1);
}

#[test]
fn a_program_in_plain_sight_brings_no_warning() {
    for command in ["./game", "./game voice=poll"] {
        assert_eq!(times_the_slow_way_is_announced(&Scratch::new(), command), 0, "{command}");
    }
}

#[test]
#[ignore = "needs setsid"]
fn nor_does_one_in_another_session() {
    assert_eq!(times_the_slow_way_is_announced(&Scratch::new(), "setsid -w ./game"), 0);
}
