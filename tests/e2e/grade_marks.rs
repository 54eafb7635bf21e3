//! Each fault costs the check that it belongs to, and only its own program's.

use crate::support::class::{CAREFUL, GRADE, careful_but, outlines};
use crate::support::{Scratch, assert_has};

const REFUSAL: &str = r#"puts("That is not allowed.");"#;
const ITS_MOVE: &str = "flags -= 4;";
const OPENING: &str = "int flags = 21;";

#[test]
fn each_fault_fails_its_own_check_and_a_seed_repeats_the_marks() {
    let scratch = Scratch::new();
    for (name, old, new) in [
        ("accepts-four", "take <= 3", "take <= 4"),
        ("crashes-late", ITS_MOVE, "flags -= 4; if (flags == 5 && take == 2) abort();"),
        ("dies-on-letters", REFUSAL, r#"if (line[0] == 'a') abort(); puts("No.");"#),
        ("loops-on-letters", REFUSAL, r#"while (line[0] == 'a') __asm__(""); puts("No.");"#),
        ("quits-on-errors", REFUSAL, r#"puts("Not allowed. Goodbye."); exit(1);"#),
        (
            "slips-once",
            "int take = ask(flags);",
            r#"int take = ask(flags);
            if (flags == 9 && take == 1) { puts("I take 2."); flags = 6; continue; }
            if (flags == 6 && take == 1) { puts("I take 1."); flags = 4; continue; }
            if (flags == 4 && take == 3) { puts("I take 1. You win."); return 0; }
            if (flags % 4 != 1) { int mine = (flags - take - 1) % 4; printf("I take %d.\n", mine); flags -= take + mine; continue; }"#,
        ),
    ] {
        scratch.write(&format!("class/{name}.c"), careful_but(old, new));
    }
    let marks = scratch.grade("class");
    let wanted = [
        "accepts-four 80 rejects-illegal",
        "crashes-late 80 follows-rules",
        "dies-on-letters 80 survives-junk",
        "loops-on-letters 80 survives-junk",
        "quits-on-errors 100",
        "slips-once 80 optimal",
    ];
    assert_eq!(outlines(&marks), wanted);
    let verdicts: Vec<_> = marks.iter().map(|mark| mark.verdict.as_str()).collect();
    assert_eq!(verdicts, ["accepts-illegal", "crash", "fragile", "fragile", "flawless", "flawed"]);
    assert_eq!(scratch.grade("class --jobs 1"), marks);
}

#[test]
fn what_cannot_be_read_costs_no_marks_unless_nothing_rests_on_it() {
    let scratch = Scratch::new();
    scratch.write("class/cipher", "#!/bin/sh\nwhile printf '~ '; read -r _; do echo '~~~'; done");
    let marks = scratch.grade("class");
    assert_eq!((outlines(&marks), marks[0].verdict.as_str()), (vec!["cipher review".to_owned()], "not-understood"));
    assert_has(&scratch.feedback(&marks[0]), "~~~");
    scratch.write("rubric.toml", "[points]\nbuilds = 3");
    assert_eq!(outlines(&scratch.grade("class --rubric rubric.toml")), ["cipher 3"]);
}

#[test]
fn too_few_games_decide_nothing() {
    let scratch = Scratch::new();
    scratch.write("class/careful.c", CAREFUL);
    let marks = scratch.grade("class --attempts 2");
    assert_eq!(outlines(&marks), ["careful review"]);
    assert_has(marks[0].review.as_deref().unwrap(), "--budget");
}

#[test]
fn a_rule_that_is_left_to_the_student_is_learnt() {
    let scratch = Scratch::new();
    scratch.write("class/large.c", careful_but(OPENING, "int flags = 29;"));
    let marks = scratch.marks("grade --no-sandbox --max 3 --rule plain --misere --budget 600 class");
    assert_eq!(outlines(&marks), ["large 100"]);
    assert_eq!(marks[0].plays.as_ref().unwrap().join(" "), "--sticks 29 --max 3 --rule plain --misere");
}

#[test]
fn another_game_is_told_in_one_sentence_and_a_whole_class_of_them_points_to_the_flags() {
    let scratch = Scratch::new();
    for name in ["a", "b", "c"] {
        scratch.write(&format!("class/{name}.c"), careful_but(OPENING, "int flags = 25;"));
    }
    let marks = scratch.grade("class");
    assert_eq!(marks[0].outline(), "a 80 follows-rules");
    let sentence = "It plays another game than the assigned one: play starts with 25, where in the assignment play starts with 21.";
    assert_eq!(marks[0].checks[1].detail, sentence);
    assert_eq!(scratch.feedback(&marks[0]).matches(sentence).count(), 1);
    assert_has(&scratch.read("grades/index.html"), "3 of 3 play `--sticks 25 --max 3 --rule plain --misere`");
}

#[test]
fn the_wrong_starter_fails_only_the_rules() {
    let scratch = Scratch::new();
    let starts = r#"int flags = 18; puts("21 flags are left.\nI take 3.");"#;
    scratch.write("class/eager.c", careful_but(OPENING, starts));
    let marks = scratch.grade("class");
    assert_has(&marks[0].checks[1].detail, "The human should start");
    assert_eq!([&marks[0].checks[2].status, &marks[0].checks[3].status], ["passed", "passed"]);
}

#[test]
fn a_program_that_sleeps_is_marked_like_any_other() {
    let scratch = Scratch::new();
    scratch.write(
        "class/drowsy.c",
        careful_but(ITS_MOVE, "flags -= 4; usleep(200000);").replace("take <= 3", "take <= 4"),
    );
    assert_eq!(outlines(&scratch.grade("class")), ["drowsy 80 rejects-illegal"]);
}

#[test]
#[ignore = "needs Landlock"]
fn one_that_hangs_floods_forks_or_eats_memory_costs_only_its_own_marks() {
    let scratch = Scratch::new();
    scratch.write("class/careful.c", CAREFUL);
    for (name, habit) in [
        ("eats", "for (int i = 0; i < 400; i++) memset(malloc(1 << 22), 1, 1 << 22); pause();"),
        ("floods", r#"for (;;) puts("Welcome, welcome, welcome!");"#),
        ("forks", "for (int i = 0; i < 9; i++) fork(); pause();"),
        ("hangs", "for (;;) sleep(600);"),
    ] {
        scratch.write(&format!("class/{name}.c"), careful_but(OPENING, &format!("{OPENING} {habit}")));
    }
    let marks = scratch.marks(&format!("{GRADE} --timeout 5 class"));
    let scores: Vec<_> = marks.iter().map(|mark| mark.score).collect();
    // Those that the sandbox stops before they ask anything have not started.
    assert_eq!(scores, [Some(100.0), None, Some(20.0), None, Some(20.0)], "{marks:?}");
    assert!(marks[1].review.as_ref().is_some_and(|why| why.contains("MiB of memory")), "{marks:?}");
}

#[test]
fn a_program_with_levels_is_marked_on_its_hardest() {
    let scratch = Scratch::new();
    let asks = "int flags = 21; char level[9]; printf(\"Difficulty (1-3): \"); if (!fgets(level, 9, stdin) || *level != '3') abort();";
    scratch.write("class/levels.c", careful_but("int flags = 21;", asks));
    assert_eq!(outlines(&scratch.grade("class")), ["levels 100"]);
}
