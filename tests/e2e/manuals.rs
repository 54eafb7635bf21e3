//! Help, completions and man pages cover every command.

use std::process::Command;

use crate::support::{Ran, Scratch, assert_has};

const COMMANDS: [&str; 16] = [
    "run",
    "play",
    "learn",
    "coach",
    "report",
    "replay",
    "solve",
    "host",
    "audit",
    "grade",
    "review",
    "export",
    "check",
    "dialect",
    "completions",
    "man",
];

#[test]
fn every_help_page_has_an_example() {
    let scratch = Scratch::new();
    for command in COMMANDS {
        let help = scratch.nehmen(&format!("{command} --help")).exits(0).stdout;
        assert_has(help.split_once("Examples:").unwrap().1, &format!("nehmen {command}"));
    }
}

#[test]
fn every_shell_gets_the_commands_and_flags() {
    let scratch = Scratch::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = scratch.nehmen(&format!("completions {shell}")).exits(0).stdout;
        for word in COMMANDS.into_iter().chain(["forbid-ago", "fail-on"]) {
            assert_has(&script, word);
        }
    }
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_a_command() {
    let scratch = Scratch::new();
    scratch.write("nehmen.bash", scratch.nehmen("completions bash").exits(0).stdout);
    let script =
        r#"source "$0"; COMP_WORDS=(nehmen au); COMP_CWORD=1; _nehmen nehmen au nehmen; echo "${COMPREPLY[@]}""#;
    let output = Command::new("bash").args(["-c", script]).arg(scratch.path("nehmen.bash")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "audit\n");
}

#[test]
fn every_command_has_a_man_page() {
    let scratch = Scratch::new();
    let main_page = scratch.nehmen("man").exits(0).stdout;
    assert_has(&main_page, ".TH NEHMEN 1 20");
    scratch.nehmen("man --out man1").exits(0);
    assert_eq!(scratch.read("man1/nehmen.1"), main_page);
    for command in COMMANDS {
        assert_has(&main_page, command);
        assert_has(&scratch.read(&format!("man1/nehmen-{command}.1")), ".SH SYNOPSIS");
    }
}

#[test]
fn examples_keep_their_lines_and_can_be_pasted() {
    let scratch = Scratch::new();
    scratch.nehmen("man --out man1").exits(0);
    let page = scratch.read("man1/nehmen-run.1");
    assert_has(&page, ".SH \"EXAMPLES\"\n.nf\nnehmen run  ");
    assert_has(&page, r"\-\-student \(aqYour Name\(aq");
}

#[test]
#[ignore = "needs mandoc"]
fn mandoc_finds_no_fault_in_any_page() {
    let scratch = Scratch::new();
    scratch.nehmen("man --out man1").exits(0);
    let pages = scratch.list("man1");
    let output = Command::new("mandoc").arg("-Tlint").args(pages).current_dir(scratch.path("man1")).output().unwrap();
    assert_eq!(Ran::from(output).exits(0).stdout, "");
}
