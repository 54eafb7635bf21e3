//! One program has one name, and nothing that was saved is lost or left half done.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{RULES, Ran, Scratch, assert_has, game};

const ONE_WIN: [&str; 3] = ["nehmen2.cast", "nehmen2.txt", "report.html"];

/// `dl/nehmen2`, which `link` also leads to.
fn with_a_download() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_executable("dl/nehmen2", format!("#!/bin/sh\nexec '{}' sticks=100 max=15\n", game().display()));
    symlink("dl", scratch.path("link")).unwrap();
    scratch
}

fn run(scratch: &Scratch, words: &str) {
    scratch.nehmen(&format!("run --only nehmen2 {words}")).exits(0);
}

#[test]
fn every_spelling_of_a_folder_is_one_program() {
    let scratch = with_a_download();
    let absolute = format!("'{}'", scratch.path("dl").display());
    for spelling in [&absolute, "dl", "./dl/", "link", "dl/../link/.", "dl --cwd ."] {
        run(&scratch, spelling);
        assert_eq!(scratch.list("sessions"), ONE_WIN, "{spelling}");
    }
    let mut from_inside = scratch.command("run --only nehmen2 --out ../sessions");
    Ran::from(from_inside.current_dir(scratch.path("dl")).output().unwrap()).exits(0);
    assert_eq!(scratch.list("sessions"), ONE_WIN);
}

#[test]
fn every_spelling_of_cwd_is_one_program_and_gives_no_path_away() {
    let scratch = with_a_download();
    let home = scratch.path("").canonicalize().unwrap().display().to_string();
    run(&scratch, &format!("dl --cwd '{home}/dl'"));
    for spelling in ["dl --cwd dl", "link --cwd ./dl/", "dl --cwd link"] {
        run(&scratch, spelling);
        assert!(!scratch.read("sessions/nehmen2.cast").contains(&home), "{spelling}");
    }
    scratch.play_command("--game nehmen2 --cwd dl", "./nehmen2").is("won");
    assert_eq!(scratch.list("sessions"), ONE_WIN);
}

#[test]
fn every_spelling_of_an_a_out_has_one_name() {
    let scratch = with_a_download();
    fs::rename(scratch.path("dl/nehmen2"), scratch.path("dl/a.out")).unwrap();
    for spelling in ["dl/a.out", "link/a.out", "dl/../dl/./a.out"] {
        assert_eq!(scratch.play_command("--game nehmen2", spelling).cast(), "sessions/dl-a.out.cast");
    }
}

#[test]
fn a_win_saved_by_0_1_is_known_under_another_spelling() {
    let old = fs::read_to_string(crate::support::fixture("recordings/0.1/nehmen2.cast")).unwrap();
    let (header, events) = old.split_once('\n').unwrap();
    for (saved_for, files) in [("./dl/nehmen2", 3), ("elsewhere/nehmen2", 5)] {
        let scratch = with_a_download();
        let mut header: serde_json::Value = serde_json::from_str(header).unwrap();
        header["nehmen"]["command"] = vec![saved_for].into();
        header["nehmen"]["stand_in"] = false.into();
        scratch.write("sessions/nehmen2.cast", format!("{header}\n{events}"));
        scratch.write("sessions/nehmen2.txt", fs::read(crate::support::fixture("recordings/0.1/nehmen2.txt")).unwrap());
        run(&scratch, "link");
        assert_eq!(scratch.list("sessions").len(), files, "{saved_for}");
    }
}

#[test]
fn the_same_words_in_another_folder_are_another_program() {
    let scratch = Scratch::new();
    for student in ["ann", "bo"] {
        scratch.write_executable(&format!("{student}/nim"), format!("#!/bin/sh\nexec ../game # {student}\n"));
        let mut command = scratch.command(&format!("play {RULES} --out ../sessions -- ./nim"));
        Ran::from(command.current_dir(scratch.path(student)).output().unwrap()).exits(0);
    }
    assert_eq!(scratch.list("sessions"), ["nim-2.cast", "nim-2.txt", "nim.cast", "nim.txt"]);
}

#[test]
fn a_win_removes_that_programs_losses_and_no_others() {
    let scratch = Scratch::new();
    let play = |program: &str, options| {
        scratch.install(program, options);
        scratch.play_command("--sticks 6 --max 5 --rule plain --attempts 1", program)
    };
    scratch.write("sessions/nim.lost.txt", "my notes");
    assert_eq!(play("ann/nim", "sticks=6 ban=no").cast(), "sessions/nim.lost-2.cast");
    assert_eq!(play("bo/nim", "sticks=6 ban=no").cast(), "sessions/nim.lost-3.cast");
    play("./ann/nim", "sticks=6 ban=no first=computer").is("won");
    assert_eq!(play("bo/nim", "sticks=6 ban=no").cast(), "sessions/nim.lost-3.cast");
    assert_eq!(scratch.list("sessions"), ["nim.cast", "nim.lost-3.cast", "nim.lost-3.txt", "nim.lost.txt", "nim.txt"]);
    assert_eq!(scratch.read("sessions/nim.lost.txt"), "my notes");
}

#[test]
fn runs_at_once_keep_every_win_with_its_own_transcript() {
    const RUNS: usize = 12;
    let scratch = Scratch::new();
    // Each waits for all the others before it concedes, so that they save together. Every program is run twice.
    let script = format!(
        "printf 'I am %s.\\n3 left. How many? ' $WHO; read n; : > $SCRATCH/ready/$WHO\n\
         until set -- $SCRATCH/ready/*; [ $# = {RUNS} ]; do sleep 0.01; done; echo 'You win.'\n"
    );
    scratch.write("nim.sh", script);
    fs::create_dir(scratch.path("ready")).unwrap();
    let start = |(index, who): (usize, char)| {
        let flags = "--sticks 3 --max 3 --rule plain --attempts 1 --timeout 600 --json";
        let mut command = scratch.command(&format!("play {flags} -- sh nim.sh {}", index / 2));
        command.env("WHO", format!("{who}{who}")).stdout(Stdio::piped()).spawn().unwrap()
    };
    let runs: Vec<_> = ('a'..).enumerate().take(RUNS).map(start).collect();
    let reports: Vec<_> = runs.into_iter().map(|run| Ran::from(run.wait_with_output().unwrap()).report()).collect();
    for (index, report) in reports.into_iter().enumerate() {
        let report = report.is("won");
        assert_eq!(scratch.cast(report.cast()).header["command"][2], (index / 2).to_string());
        let transcript = scratch.read(report.transcript.as_deref().unwrap());
        assert_has(&scratch.read(report.cast()), transcript.lines().next().unwrap());
    }
    assert_eq!(scratch.list("sessions").len(), RUNS);
}

#[test]
fn being_stopped_while_writing_leaves_the_old_file_and_no_other() {
    const OLD: &str = "sticks,last,wins,winning_moves\n";
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let scratch = Scratch::new();
        scratch.write("out/table.csv", OLD);
        let solve = scratch.command("solve --sticks 300000 --max 30 --table out/table.csv");
        // Tests that are started in the background would hand on an ignored SIGINT.
        let mut command = Command::new("env");
        command.arg("--default-signal=INT").arg(solve.get_program()).args(solve.get_args());
        let mut child = command.current_dir(scratch.path(".")).spawn().unwrap();
        let (out, descriptors) = (scratch.path("out").canonicalize().unwrap(), format!("/proc/{}/fd", child.id()));
        let is_writing = || {
            fs::read_dir(&descriptors).into_iter().flatten().flatten().map(|entry| entry.path()).any(|open| {
                fs::read_link(&open).is_ok_and(|file| file.starts_with(&out))
                    && fs::metadata(&open).is_ok_and(|file| file.len() > 0)
            })
        };
        while !is_writing() {
            assert_eq!(child.try_wait().unwrap(), None);
            sleep(Duration::from_millis(1));
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!(scratch.list("out"), ["table.csv"]);
        assert_eq!(scratch.read("out/table.csv"), OLD);
    }
}
