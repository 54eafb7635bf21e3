//! nehmen itself asks no more of glibc and the kernel than docs/old-binaries.md says.
#![cfg(all(target_env = "gnu", target_arch = "x86_64"))]

use std::process::Command;

use crate::support::{NEHMEN, RULES, Ran, Scratch};

const LEAST_GLIBC_MINOR: u32 = 17;

/// Calls that Linux 3.2 lacks. strace passes over a name after `?` that it does not know.
const LATER_CALLS: &str = "?pidfd_open,?pidfd_send_signal,?clone3,?close_range,?statx,?getrandom,?renameat2,?rseq,\
    ?copy_file_range,?faccessat2,?openat2,?epoll_pwait2,?memfd_create,?execveat";

fn output(program: &str, arguments: &[&str]) -> String {
    Ran::from(Command::new(program).args(arguments).output().unwrap()).exits(0).stdout
}

/// Each strong symbol from glibc, with the N of its version 2.N.
fn symbols(file: &str) -> Vec<(String, u32)> {
    let symbol = |line: &str| {
        let minor = line.split_once("GLIBC_2.")?.1.split(['.', ')', ' ']).next()?.parse().ok()?;
        Some((line.split_whitespace().next_back()?.to_owned(), minor))
    };
    output("objdump", &["-T", file])
        .lines()
        .filter(|line| !line.contains(" w ") || !line.contains("*UND*"))
        .filter_map(symbol)
        .collect()
}

#[test]
#[ignore = "needs objdump"]
fn every_function_is_in_the_least_glibc() {
    let library = |name| symbols(output("cc", &[&format!("-print-file-name={name}")]).trim());
    let (offered, needed) = ([library("libc.so.6"), library("libm.so.6")].concat(), symbols(NEHMEN));
    assert!(needed.iter().any(|(name, _)| name == "execve"), "{needed:?}");
    // Before 2.33 these were linked into each program.
    let is_older = |name: &str| ["stat64", "fstat64", "lstat64", "fstatat64", "stat", "fstat"].contains(&name);
    for (name, minor) in needed.iter().filter(|(name, _)| !is_older(name)) {
        let first = offered.iter().filter(|(other, _)| other == name).map(|(_, minor)| minor).min().unwrap_or(minor);
        assert!(*first <= LEAST_GLIBC_MINOR, "{name} came with glibc 2.{first}");
    }
}

#[test]
#[ignore = "needs strace"]
fn a_game_is_won_and_saved_without_later_calls() {
    let scratch = Scratch::new();
    let mut strace = Command::new("strace");
    strace.args(["-f", "-o", "trace", "-e", &format!("inject={LATER_CALLS}:error=ENOSYS"), NEHMEN]);
    strace.args(format!("play --json {RULES} --attempts 1 --budget 600 -- ./game ledger=ledger").split(' '));
    let report = Ran::from(strace.env("SCRATCH", scratch.path("")).current_dir(scratch.path("")).output().unwrap())
        .exits(0)
        .report()
        .is("won");
    scratch.confirm_win(&report);
    scratch.verify(report.cast());
    assert!(scratch.read("trace").contains("INJECTED"));
}
