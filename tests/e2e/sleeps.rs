//! A program's sleeps are skipped, and nothing that comes of skipping them is held against it.

use crate::support::{RULES, Scratch};

fn with_prelude(prelude: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write_executable("sleeper", format!("#!/bin/sh\n{prelude}\nexec ./game\n"));
    scratch
}

#[test]
fn a_long_sleep_is_no_time_out_and_the_recording_says_so() {
    let scratch = with_prelude("sleep 600");
    scratch.play_command(RULES, "./sleeper").is("won");
    assert!(scratch.read("sessions/sleeper.cast").contains(r#""sleeps_skipped":true"#));
    scratch.play_command(&format!("{RULES} --real-time --timeout 0.2"), "./sleeper").is("timeout");
}

#[test]
fn a_spinner_keeps_its_sleeps_before_it_floods() {
    let spinner = r#"printf "Press Enter to begin"; read -r _; end=$(($(date +%s) + 2))
        while [ $(date +%s) -lt $end ]; do printf 'thinking%9000s\r'; sleep 0.2; done; echo"#;
    with_prelude(spinner).play_command(RULES, "./sleeper").is("won");
}

#[test]
fn a_fault_that_does_not_recur_in_real_time_is_not_counted() {
    let scratch = with_prelude("began=$(date +%s); sleep 2; [ $(date +%s) -gt $((began + 1)) ] || kill -SEGV $$");
    scratch.play_command(RULES, "./sleeper").is("won").says("in real time");
    assert!(!scratch.read("sessions/sleeper.cast").contains("sleeps_skipped"));
}
