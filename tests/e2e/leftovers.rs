//! What passes between nehmen and its programs unasked: nothing, even when it is killed outright.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::support::{NEHMEN, RULES, Ran, Scratch, assert_has, program};

fn soon(condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() && start.elapsed() < Duration::from_secs(20) {
        sleep(Duration::from_millis(10));
    }
    condition()
}

/// How many live processes run the scratch folder's own copy of `nap`.
fn sleepers(scratch: &Scratch) -> usize {
    let nap = scratch.path("nap").canonicalize().unwrap();
    let processes = fs::read_dir("/proc").unwrap().flatten();
    processes.filter(|entry| fs::read_link(entry.path().join("exe")).is_ok_and(|exe| exe == nap)).count()
}

/// One child ignores the hang-up, and the other has also left the session, its parent and its environment.
fn with_stubborn_program(first: &str) -> Scratch {
    let scratch = Scratch::new();
    // Copies, so that the sandbox lets them run, and so that each test counts only its own.
    let [nap, detach] = ["nap", "detach"].map(|name| {
        scratch.write_executable(name, fs::read(program(&format!("habits/{name}.c"))).unwrap());
        scratch.path(name).display().to_string()
    });
    let script = format!("#!/bin/sh\n{first}\ntrap '' HUP TERM\n(env -i {detach} {nap} &)\n{nap}\n");
    scratch.write_executable("stubborn", script);
    scratch
}

fn kill_outright(scratch: &Scratch, flags: &str, kill: fn(Pid, Signal) -> rustix::io::Result<()>) {
    let mut command =
        scratch.command(&format!("play {RULES} --jobs 1 --real-time --timeout 100 {flags} -- ./stubborn"));
    let mut nehmen = command.stdout(Stdio::null()).process_group(0).spawn().unwrap();
    let was_running = soon(|| sleepers(scratch) == 2);
    kill(Pid::from_child(&nehmen), Signal::KILL).unwrap();
    nehmen.wait().unwrap();
    assert!(was_running, "the program did not start its two children");
    assert!(soon(|| sleepers(scratch) == 0), "a child outlived nehmen");
}

#[test]
fn no_child_outlives_a_kill_9() {
    kill_outright(&with_stubborn_program(""), "", kill_process);
}

#[test]
fn nor_one_of_our_whole_group() {
    kill_outright(&with_stubborn_program(""), "", kill_process_group);
}

#[test]
#[ignore = "needs bash and Landlock"]
fn a_confined_program_cannot_hide_by_changing_its_limits() {
    kill_outright(&with_stubborn_program(r#"[ "$BASH" ] || exec bash "$0"; ulimit -x 100"#), "--sandbox", kill_process);
}

#[test]
fn killing_one_run_spares_the_programs_of_another() {
    let other = with_stubborn_program("");
    let mut command = other.command(&format!("play {RULES} --jobs 1 --real-time --timeout 100 -- ./stubborn"));
    let mut nehmen = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    soon(|| sleepers(&other) == 2);
    kill_outright(&with_stubborn_program(""), "", kill_process);
    let spared = sleepers(&other);
    kill_process(Pid::from_child(&nehmen), Signal::TERM).unwrap();
    nehmen.wait().unwrap();
    assert_eq!((spared, sleepers(&other)), (2, 0));
}

/// Plays one game, from a shell that first does `before`.
fn play_after(scratch: &Scratch, before: &str, command: &str) -> Ran {
    let line = format!("{before}; exec {NEHMEN} play {RULES} --attempts 1 -- {command}");
    Command::new("sh")
        .args(["-c", &line])
        .env("SCRATCH", scratch.path(""))
        .current_dir(scratch.path(""))
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_program_inherits_none_of_our_descriptors() {
    let scratch = Scratch::new();
    scratch.write_executable("look", "#!/bin/sh\nls -l /proc/$$/fd/ > $SCRATCH/open\nexec ./game\n");
    play_after(&scratch, "exec 3>marks 7<marks", "./look").exits(0);
    let open = scratch.read("open");
    assert!(open.contains("/dev/pts/") && !open.contains("marks") && !open.contains("socket"), "{open}");
}

#[test]
fn a_file_size_limit_is_an_error() {
    let ran = play_after(&Scratch::new(), "ulimit -f 0", "./game").exits(2);
    assert_has(&ran.stderr, "File too large");
}

#[test]
fn a_program_ignores_no_signal_because_we_do() {
    let scratch = Scratch::new();
    scratch.write_executable("look", "#!/bin/sh\ncat /proc/self/status > $SCRATCH/status\nexec ./game\n");
    play_after(&scratch, "trap '' USR1", "./look").exits(0);
    let status = scratch.read("status");
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    // Past the first 31 come the real-time signals, of which the C library keeps two to itself.
    let mask = u64::from_str_radix(ignored.trim(), 16).unwrap();
    assert_eq!(mask & 0x7fff_ffff, 0);
}

#[tokio::test]
async fn the_library_needs_no_helper_and_leaves_its_host_unmarked() {
    let limits = || fs::read_to_string("/proc/self/limits").unwrap();
    let (before, rules) = (limits(), nehmen::Rules::up_to(5).unwrap().forbid_ago(&[1]).unwrap());
    let report = nehmen::Hunt::new(rules, [crate::support::game()]).sticks(23).play().await.unwrap();
    assert_eq!((report.verdict, limits()), (nehmen::Verdict::Won, before));
}
