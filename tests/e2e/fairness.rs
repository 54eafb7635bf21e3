//! A program is not blamed for what other games did to it.

use crate::support::{RULES, Scratch, program};

/// Like a program that finds its score file locked.
const CRASH: &str = "kill -SEGV $$";
/// Like one under a heavy load.
const STALL: &str = "sleep 600";

/// The C game, which does `instead` while another holds the file `scores`.
fn in_company(instead: &str) -> String {
    let lock = program("habits/lock.c").display();
    format!("#!/bin/sh\nexec 9>$SCRATCH/scores\n'{lock}' || {instead}\nsleep 0.05\nexec ./game \"$@\"\n")
}

const LOST_START: &str = "--sticks 12 --max 3 --rule plain";
const LOST_GAME: &str = "sticks=12 max=3 ban=no";

fn games_set_aside(detail: &str) -> u32 {
    let (_, rest) = detail.split_once("It ended ").expect(detail);
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn copies_that_share_a_file_are_not_accused_and_then_run_one_at_a_time() {
    let scratch = Scratch::new();
    scratch.write_executable("keeper", in_company(CRASH));
    let flags = format!("{LOST_START} --json --budget 600 --jobs 4 --attempts 30");
    let audit = scratch.nehmen(&format!("audit {flags} -- ./keeper {LOST_GAME}")).exits(0).only_report();
    let hunt = scratch.nehmen(&format!("play {flags} -- ./keeper {LOST_GAME}")).exits(1).report();
    for report in [audit.is("flawless"), hunt.is("lost")] {
        let report = report.says("as crash, but did not do so again alone");
        // Only the games that were under way when the first copy crashed.
        assert!(games_set_aside(&report.detail) < 2 * 4, "{}", report.detail);
    }
    assert!(!scratch.has("sessions/keeper.crash.cast"));
}

#[test]
fn a_hunt_does_not_blame_a_program_for_our_load() {
    let scratch = Scratch::new();
    scratch.write_executable("thinker", in_company(STALL));
    let flags = format!("{LOST_START} --jobs 8 --attempts 12 --timeout 3 --real-time");
    scratch.play_command(&flags, &format!("./thinker {LOST_GAME}")).is("lost").says("timed out in");
}

#[test]
fn programs_that_share_a_file_are_not_accused() {
    let scratch = Scratch::new();
    scratch.write_executable("one", in_company(CRASH));
    scratch.write_executable("other", in_company("exit 0"));
    let args = format!("audit {RULES} --json --budget 600 --jobs 2 --attempts 3 --timeout 2 ./one ./other");
    let reports = scratch.nehmen(&args).exits(0).reports();
    assert!(reports.iter().all(|report| report.verdict == "flawless"), "{reports:?}");
    assert!(reports.iter().any(|report| report.detail.contains("is not counted")), "{reports:?}");
}

#[test]
fn a_fault_that_shows_alone_counts_though_it_was_met_in_company() {
    let scratch = Scratch::new();
    for (name, options) in [("crashes", "fault=crash"), ("lax", "fault=lax"), ("perfect", "")] {
        scratch.install(name, options);
    }
    let args = format!("audit {RULES} --json --budget 600 --jobs 6 --attempts 40 ./crashes ./lax ./perfect");
    let reports = scratch.nehmen(&args).exits(1).reports();
    let verdicts: Vec<_> = reports.iter().map(|report| report.verdict.as_str()).collect();
    assert_eq!(verdicts, ["crash", "accepts-illegal", "flawless"]);
    assert!(reports.iter().all(|report| !report.detail.contains("is not counted")), "{reports:?}");
}

#[test]
fn one_slow_start_does_not_vouch_for_later_time_outs() {
    let scratch = Scratch::new();
    let starts_cold = in_company(STALL).replace("exec 9>", "mkdir $SCRATCH/warm 2>/dev/null && sleep 600\nexec 9>");
    scratch.write_executable("cold", starts_cold);
    let flags = format!("{LOST_START} --jobs 8 --attempts 14 --timeout 3");
    scratch.play_command(&flags, &format!("./cold {LOST_GAME}")).is("lost");
}

#[test]
fn a_stall_in_company_does_not_end_the_offers_of_a_bad_reply() {
    let scratch = Scratch::new();
    // It accepts 4, but the copy that gets it stalls unless a second passes with no new game.
    let script = r#"#!/bin/sh
        echo $$ >$SCRATCH/latest; n=12
        while printf '%s sticks left. How many? ' $n; read -r take; do
            [ "$take" -ge 1 ] && [ "$take" -le 4 ] && [ "$take" -le $n ] || { echo 'Invalid move.'; continue; }
            if [ "$take" = 4 ]; then
                echo $$ >$SCRATCH/latest; sleep 1; [ "$(cat $SCRATCH/latest)" = $$ ] || sleep 600
            fi
            n=$((n - take)); [ $n = 0 ] && { echo 'You win.'; exit; }
            k=$((n % 4)); [ $k = 0 ] && k=1
            n=$((n - k)); echo "I take $k."; [ $n = 0 ] && { echo 'I win.'; exit; }
        done"#;
    scratch.write_executable("lax", script);
    let args = format!("audit {LOST_START} --json --budget 600 --jobs 4 --attempts 60 --timeout 4 ./lax");
    scratch.nehmen(&args).exits(1).only_report().is("accepts-illegal");
}

#[test]
fn a_run_is_won_though_its_programs_share_a_file_and_only_one_asks() {
    let scratch = Scratch::new();
    let keeper = |max, before: &str| {
        let host = format!("{before}exec ./nehmen host --sticks 100 --max {max} --first human");
        in_company(CRASH).replace("exec ./game \"$@\"", &host)
    };
    scratch.write_executable(
        "games/nehmen2",
        keeper(15, "printf 'Your number, please: '; read -r roll; echo $roll >$SCRATCH/roll\n"),
    );
    scratch.write_executable("games/nehmen3", keeper(20, ""));
    let args = "run games --only nehmen2,nehmen3 --answer 04CS1001 --json --budget 600 --jobs 2 --attempts 40";
    let reports = scratch.nehmen(args).exits(0).reports();
    assert!(reports.iter().all(|report| report.verdict == "won"), "{reports:?}");
    assert_eq!(scratch.read("roll"), "04CS1001\n");
    assert!(reports[1].detail.contains("04CS1001"), "{reports:?}");
}
