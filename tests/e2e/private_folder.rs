//! Outside the sandbox a program runs in a copy of the current folder, and cannot write the user's files.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{NEHMEN, RULES, Ran, Report, Scratch, assert_has};

/// `home` is the current folder, and only `tmp` beside it is temporary.
fn with_home(script: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("tmp/.keep", "");
    scratch.write("home/scores", "Ann 12\n");
    scratch.write("home/lab/saves/best", "12\n");
    scratch.write("home/lab/game.sh", script);
    scratch
}

fn nehmen(scratch: &Scratch, words: &str) -> Ran {
    let mut command = scratch.command(words);
    command.current_dir(scratch.path("home")).env("TMPDIR", scratch.path("tmp")).output().unwrap().into()
}

fn play(scratch: &Scratch, flags: &str) -> Report {
    nehmen(scratch, &format!("play {RULES} --json --budget 600 --attempts 1 {flags} -- sh lab/game.sh")).report()
}

#[test]
fn every_game_finds_the_users_files_as_they_are_and_leaves_them_so() {
    let scratch = with_home(
        "[ \"$(cat scores lab/saves/best)\" = 'Ann 12\n12' ] && [ ! -e new ] || exit 3\n\
         echo 'Bo  99' >scores; rm -r lab/saves; mkdir -p new/deep; chmod 500 new; exec $SCRATCH/game",
    );
    let audit =
        nehmen(&scratch, &format!("audit {RULES} --json --budget 600 --attempts 12 --jobs 2 -- sh lab/game.sh"));
    assert_eq!(audit.only_report().is("flawless").attempts, 12);
    assert_eq!([scratch.read("home/scores"), scratch.read("home/lab/saves/best")], ["Ann 12\n", "12\n"]);
    assert_eq!(scratch.list("tmp"), [".keep"]);
}

#[test]
fn a_script_runs_from_the_copy_however_its_path_is_spelt() {
    let scratch = with_home("#!/bin/sh\necho 0 >$(dirname $0)/saves/best; echo 0 >link; exec $SCRATCH/game");
    symlink(scratch.path("home/scores"), scratch.path("home/link")).unwrap();
    let absolute = scratch.path("home/lab/game.sh").display().to_string();
    for command in ["lab/game.sh", &absolute, &format!("sh {absolute}"), "sh ../home/lab/game.sh"] {
        let ran = nehmen(&scratch, &format!("play {RULES} --json --name game -- {command}"));
        ran.report().is("won");
        let saved = ["lab/saves/best", "scores"].map(|name| scratch.read(&format!("home/sessions/game.files/{name}")));
        assert_eq!(saved, ["0\n"; 2], "{command}");
        fs::remove_dir_all(scratch.path("home/sessions")).unwrap();
    }
    assert_eq!([scratch.read("home/scores"), scratch.read("home/lab/saves/best")], ["Ann 12\n", "12\n"]);
}

#[test]
fn what_is_large_plentiful_or_beside_the_folder_can_still_be_read() {
    let scratch =
        with_home("[ -L large ] && [ -L many ] && cat large many/299 ../data >/dev/null && exec $SCRATCH/game");
    scratch.write("home/large", vec![b' '; 5 << 20]);
    scratch.write("data", "");
    (0..300).for_each(|number| scratch.write(&format!("home/many/{number}"), ""));
    play(&scratch, "").is("won");
}

#[test]
fn a_later_games_files_replace_only_those_that_nobody_has_changed() {
    let scratch = with_home("echo $$ >certificate; echo $$ >log; echo >only-$$; exec $SCRATCH/game");
    play(&scratch, "").is("won");
    scratch.write("home/sessions/game.sh.files/certificate", "signed");
    play(&scratch, "").is("won");
    let pid = scratch.read("home/sessions/game.sh.files/log");
    let wanted = ["certificate", "certificate-2", "log", &format!("only-{}", pid.trim())];
    assert_eq!(scratch.list("home/sessions/game.sh.files"), wanted);
    assert_eq!(scratch.read("home/sessions/game.sh.files/certificate-2"), "signed");
}

#[test]
#[ignore = "needs Landlock"]
fn a_write_elsewhere_is_stopped_and_a_silent_crash_after_it_is_no_fault() {
    let scratch =
        with_home("(echo 0 >$SCRATCH/home/scores) 2>/dev/null || exec $SCRATCH/game fault=crash; exec $SCRATCH/game");
    play(&scratch, "").is("not-understood").says("home/scores").says("--cwd");
    assert_has(&nehmen(&scratch, "learn --json -- sh -c 'echo 0 >$SCRATCH/home/scores'").stdout, "--cwd");
    assert_eq!(scratch.read("home/scores"), "Ann 12\n");
    play(&scratch, "--cwd .").is("won");
    assert_eq!(scratch.read("home/scores"), "0\n");
}

#[test]
#[ignore = "needs Landlock"]
fn a_write_that_is_first_refused_in_a_late_game_is_no_fault_either() {
    let scratch = with_home(
        "echo >>$TMPDIR/starts; [ $(wc -l <$TMPDIR/starts) -lt 20 ] || (: >$SCRATCH/home/scores) 2>/dev/null || \
         exec $SCRATCH/game fault=crash; exec $SCRATCH/game",
    );
    let audit =
        nehmen(&scratch, &format!("audit {RULES} --json --budget 600 --attempts 40 --jobs 1 -- sh lab/game.sh"))
            .only_report();
    assert!(audit.faults.iter().all(|fault| fault.verdict == "not-understood"), "{audit:?}");
    audit.is("not-understood").says("--cwd");
}

#[test]
fn a_crash_with_no_refused_write_is_still_a_crash() {
    play(&with_home("echo >log; echo >$TMPDIR/log; echo >/dev/null; exec $SCRATCH/game fault=crash"), "").is("crash");
}

#[test]
#[ignore = "needs root"]
fn a_folder_that_a_program_has_closed_is_removed_for_an_ordinary_user() {
    let scratch = with_home("mkdir -p a/b; echo >a/b/c; chmod 0 a/b a; exec ../plays");
    scratch.write_executable("copy", fs::read(NEHMEN).unwrap());
    scratch.write_executable("plays", fs::read(scratch.path("game")).unwrap());
    assert!(Command::new("chmod").arg("-R").arg("a+rwX").arg(scratch.path("")).status().unwrap().success());
    let mut command = Command::new("setpriv");
    command
        .args(format!("--reuid 65534 --regid 65534 --clear-groups ../copy play {RULES} -- sh lab/game.sh").split(' '));
    Ran::from(command.current_dir(scratch.path("home")).env("TMPDIR", scratch.path("tmp")).output().unwrap()).exits(0);
    assert_eq!(scratch.list("tmp"), [".keep"]);
}

#[test]
fn a_change_is_still_seen_after_many_games_without_one() {
    let scratch = with_home(
        "[ \"$(cat lab/saves/best)\" = 12 ] || exit 3\n\
         echo >>$TMPDIR/starts; [ $(wc -l <$TMPDIR/starts) != 100 ] || echo 13 >lab/saves/best; exec $SCRATCH/game",
    );
    (0..240).for_each(|number| scratch.write(&format!("home/{number}"), ""));
    let audit = format!("audit {RULES} --json --budget 600 --attempts 110 --jobs 1 -- sh lab/game.sh");
    nehmen(&scratch, &audit).only_report().is("flawless");
}

#[test]
#[ignore = "needs Perl and Landlock"]
fn every_kind_of_refused_change_excuses_a_crash() {
    let after = |change: &str| {
        let scratch = with_home(&format!("perl -e '{change}'; exec $SCRATCH/game fault=crash"));
        (0..300).for_each(|number| scratch.write(&format!("home/data/{number}"), ""));
        fs::create_dir(scratch.path("home/data/empty")).unwrap();
        let report = play(&scratch, "");
        assert_eq!(scratch.list("home/data").len(), 301, "{change}");
        report
    };
    for change in [
        r#"rename "data/1", "old""#,
        r#"rename "scores", "data/1""#,
        r#"truncate "data/1", 0"#,
        r#"symlink "1", "data/new""#,
        r#"link "scores", "data/new""#,
        r#"link "data/1", "new""#,
        r#"rmdir "data/empty""#,
        r#"symlink "data/new", "new"; open F, ">new""#,
    ] {
        after(change).is("not-understood").says("home/data/").says("--cwd");
    }
    // None of these is refused: the last removes only our link, and the others would fail anywhere.
    after(r#"unlink "data/absent"; rename "absent", "data/1"; mkdir "data/empty"; unlink "data""#).is("crash");
}

#[test]
#[ignore = "needs Landlock"]
fn no_link_leads_a_write_to_the_original_in_the_temporary_folder_either() {
    let scratch = with_home("{ echo 0 >zscores; rm many/1; echo >many/new; } 2>/dev/null; exec $SCRATCH/game");
    scratch.write("home/zscores", "Ann 12\n");
    for number in 0..300 {
        scratch.write(&format!("home/a{number}.png"), "");
        scratch.write(&format!("home/many/{number}"), "");
    }
    let mut audit = scratch.command(&format!("audit {RULES} --json --budget 600 --attempts 20 -- sh lab/game.sh"));
    let ran = Ran::from(audit.current_dir(scratch.path("home")).env("TMPDIR", scratch.path("")).output().unwrap());
    ran.only_report().is("flawless");
    assert_eq!((&*scratch.read("home/zscores"), scratch.list("home/many").len()), ("Ann 12\n", 300));
    assert!(scratch.has("home/many/1"));
}
