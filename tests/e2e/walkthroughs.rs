//! The commands in the walkthroughs work, and print what the pages show.

use std::path::Path;
use std::process::Command;

use crate::support::{NEHMEN, Ran, Scratch, fixture};

/// Runs the lines of each `sh` block, and those after `$` in each `console` block, whose output has to be as shown.
pub fn follow(page: &str, scratch: &Scratch) {
    let folder = Path::new(NEHMEN).parent().unwrap().display();
    let search_path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let run = |line: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {line}")]).current_dir(scratch.path("")).env_remove("CLICOLOR_FORCE");
        Ran::from(shell.env("PATH", &search_path).env("HOME", scratch.path("")).output().unwrap())
    };
    let mut commands = 0;
    for (kind, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        for line in block.lines().filter(|_| kind == "sh") {
            run(line).exits(0);
            commands += 1;
        }
        for example in format!("\n{block}").split("\n$ ").skip(1).filter(|_| kind == "console") {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            assert_eq!(run(line).stdout.replace("\r\n", "\n").trim_end(), shown.trim_end(), "{line}");
            commands += 1;
        }
    }
    assert!(commands >= 3, "the page has lost its examples");
}

#[test]
fn exploring_a_variant() {
    follow(include_str!("../../docs/variants.md"), &Scratch::new());
}

#[test]
fn the_assignment() {
    let scratch = Scratch::new();
    for (number, options) in (1..).zip([
        "max=10 first=computer flaw=9",
        "max=15",
        "max=20",
        "max=25 first=computer flaw=15",
        "max=30 first=computer flaw=15",
    ]) {
        scratch.install(&format!("assignment/nehmen{number}"), &format!("sticks=100 {options}"));
    }
    follow(include_str!("../../docs/assignment.md"), &scratch);
    let page = scratch.read("sessions/report.html");
    assert!(["Won: 5 of 5.", "Ann Lee", "04CS1001", "./dp 100 30 13"].iter().all(|wanted| page.contains(wanted)));
}

#[test]
#[ignore = "needs the sandbox, c++, java and node"]
fn grading_a_class() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink(fixture(""), scratch.path("fixtures")).unwrap();
    follow(include_str!("../../docs/teaching.md"), &scratch);
}
