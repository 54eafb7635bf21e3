//! `nehmen check`: one submission, marked as `grade` would.

use crate::support::class::{CAREFUL, Mark, careful_but, zipped};
use crate::support::{Scratch, assert_has, junit_cases};

const CHECK: &str = "check --no-sandbox --seed 1 --budget 600";

fn with_assignment() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("lab/nehmen.toml", "[game]\ngame = 'flags21'\n");
    scratch
}

#[test]
fn a_fault_is_shown_with_what_was_typed_and_expected_and_nothing_is_written() {
    let scratch = with_assignment();
    scratch.write("lab/flags.c", careful_but("take <= 3", "take <= 4"));
    let before = scratch.list("");
    let ran = scratch.nehmen(&format!("{CHECK} lab")).exits(1);
    let order =
        [":( rejects-illegal", "Typed: ", "Expected: ", "Came: ", "lab: 80 of 100"].map(|words| ran.stdout.find(words));
    assert!(order[0].is_some() && order.is_sorted(), "{}", ran.stdout);
    assert_eq!((scratch.list(""), scratch.list("lab").len()), (before, 2));
}

#[test]
fn a_file_a_folder_and_an_archive_get_the_mark_that_grade_gives() {
    let scratch = with_assignment();
    scratch.write("lab/flags.c", CAREFUL);
    scratch.write("class/ann.zip", zipped(&[("flags.c", CAREFUL.as_bytes())]));
    let graded = scratch.grade("class").remove(0);
    for path in ["lab/flags.c", "lab", "class/ann.zip"] {
        let ran = scratch.nehmen(&format!("{CHECK} --rubric lab/nehmen.toml --json --junit out.xml {path}")).exits(0);
        let mark: Mark = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!((mark.score, &mark.checks, mark.feedback), (Some(100.0), &graded.checks, None));
        assert_eq!(junit_cases(&scratch.read("out.xml")).len(), 5);
    }
}

#[test]
fn a_page_is_written_on_request() {
    let scratch = with_assignment();
    scratch.write("lab/flags.c", "int main(void) { return flags; }");
    let ran = scratch.nehmen(&format!("{CHECK} --out feedback lab")).exits(1);
    assert_has(&ran.stdout, "undeclared");
    assert_has(&scratch.read("feedback/students/lab/index.html"), "undeclared");
}

#[test]
fn grade_sends_a_lone_file_to_check() {
    let scratch = Scratch::new();
    scratch.write("flags.c", CAREFUL);
    assert_has(&scratch.nehmen("grade --no-sandbox --game flags21 flags.c").exits(2).stderr, "nehmen check");
}
