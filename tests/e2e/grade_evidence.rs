//! A pass rests on evidence: each small fault costs its own check, and what was not tried is said.

use crate::grade_cases::SOUND;
use crate::support::class::outlines;
use crate::support::{Scratch, assert_has};

const GRADE: &str = "grade --no-sandbox --seed 1 --budget 600 --max 3 --rule plain --misere --first human";
const WINS: &str = r#"puts("You took the last flag, so I win."); return 0;"#;
const REFUSES: &str = r#"puts("That is not allowed."); continue;"#;

fn write_class(scratch: &Scratch, class: &[(&str, &str, &str)]) {
    for (student, sound, faulty) in class {
        assert_has(SOUND, sound);
        scratch.write(&format!("class/{student}.c"), SOUND.replace(sound, faulty));
    }
}

#[test]
fn each_fault_costs_its_own_check() {
    let scratch = Scratch::new();
    write_class(
        &scratch,
        &[
            (
                "aborts-on-illegal",
                REFUSES,
                "if (take > 3 && take < 99) abort(); puts(\"That is not allowed.\"); continue;",
            ),
            ("asks-after-the-end", WINS, r#"puts("You took the last flag, so I win."); continue;"#),
            ("crashes-at-the-end", WINS, r#"puts("You took the last flag, so I win."); fflush(stdout); abort();"#),
            (
                "cuts-down-in-silence",
                "if (take < 1 || take > 3",
                "if (take > 3 && take < 99 && flags > 3) take = 3; if (take < 1 || take > 3",
            ),
            ("names-nobody", WINS, "return 0;"),
            ("sound", WINS, WINS),
            ("sound-in-pictures", WINS, r#"puts("0 - 1 🏆"); return 0;"#),
            ("sound-with-a-reminder", REFUSES, r#"printf("%d flags are left! Take 1, 2 or 3!\n", flags); take = 0;"#),
            ("takes-more-and-wins", "|| take > flags)", r#"|| (take > flags && puts("You win!") && (exit(0), 0)))"#),
            ("takes-twelve", "take > 3 ||", "(take > 3 && take != 12) ||"),
        ],
    );
    let marks = scratch.marks(&format!("{GRADE} --sticks 21 --arg 21 class"));
    let expected = [
        "aborts-on-illegal 80 rejects-illegal",
        "asks-after-the-end 80 follows-rules",
        "crashes-at-the-end 80 follows-rules",
        "cuts-down-in-silence 80 rejects-illegal",
        "names-nobody 80 follows-rules",
        "sound 100",
        "sound-in-pictures 100",
        "sound-with-a-reminder 100",
        "takes-more-and-wins 80 rejects-illegal",
        "takes-twelve 80 rejects-illegal",
    ];
    assert_eq!(outlines(&marks), expected);
    for page in [scratch.feedback(&marks[5]), scratch.read("grades/index.html")] {
        assert_has(&page, "It never lost, so its losing ending was not seen.");
    }
    scratch.nehmen("replay grades/students").exits(0);
}

#[test]
fn a_fault_of_legal_play_is_not_blamed_on_a_bad_reply() {
    let scratch = Scratch::new();
    let rare =
        r#"static int path; path = path * 4 % 256 + take; if (path == 121) mine = 4; printf("I take %d.\n", mine);"#;
    write_class(&scratch, &[("rare", r#"printf("I take %d.\n", mine);"#, rare)]);
    for seed in 2..8 {
        let grade = GRADE.replace("--seed 1", &format!("--seed {seed}"));
        let outline = outlines(&scratch.marks(&format!("{grade} --sticks 21 --arg 21 class"))).concat();
        assert!(["rare 100", "rare 80 follows-rules"].contains(&outline.as_str()), "{outline}");
    }
}

#[test]
fn a_game_that_plays_itself_after_junk_does_not_survive_it() {
    let scratch = Scratch::new();
    let source = SOUND.replace("if (!fgets(line, sizeof line, stdin)) return 0;", "").replace(", take;", ", take = 1;");
    scratch.write("class/ann.c", source.replace("take = atoi(line);", r#"scanf("%d", &take);"#));
    let marks = scratch.marks(&format!("{GRADE} --sticks 21 --arg 21 class"));
    assert_eq!(outlines(&marks), ["ann 80 survives-junk"]);
}

#[test]
fn a_skipped_prompt_counts_where_it_runs_into_the_next_line() {
    let scratch = Scratch::new();
    let source = r#"#include <stdio.h>
        int main(void) {
            for (int flags = 21, take = 1; flags > 1; flags -= 4) {
                printf("There are %d flags.\nChoose how many flags to take (1-3): ", flags);
                READ
                if (take < 1 || take > 3) return puts("That is not allowed."), 0;
                printf("Now it is my turn.\nI take %d flags.\n", 4 - take);
            }
            puts("There is 1 flag, and you must take it. I win!");
        }"#;
    scratch.write("class/ann.c", source.replace("READ", r#"scanf("%d", &take);"#));
    let leaves =
        r#"if (scanf("%d", &take) < 1) return puts("Choose how many flags to take (1-3): in digits! Bye."), 0;"#;
    scratch.write("class/bo.c", source.replace("READ", leaves));
    assert_eq!(outlines(&scratch.marks(&format!("{GRADE} --sticks 21 class"))), ["ann 80 survives-junk", "bo 100"]);
}

#[test]
fn a_score_that_changes_at_the_end_may_tell_who_won() {
    let scratch = Scratch::new();
    let scored = SOUND.replace(WINS, r#"puts("Score: you 0, computer 1"); return 0;"#);
    scratch.write("class/ann.c", scored.replace("for (;;) {", r#"for (;;) { puts("Score: you 0, computer 0");"#));
    assert_eq!(outlines(&scratch.marks(&format!("{GRADE} --sticks 21 --arg 21 class"))), ["ann 100"]);
}

#[test]
fn a_protest_passes_unless_the_rubric_wants_the_question_again() {
    let scratch = Scratch::new();
    write_class(&scratch, &[("quits", REFUSES, r#"puts("That is not allowed. Goodbye."); return 0;"#)]);
    let marks = scratch.marks(&format!("{GRADE} --sticks 9 --arg 9 class"));
    assert_eq!(outlines(&marks), ["quits 100"]);
    scratch.write("strict.toml", "illegal = 'ask-again'");
    let marks = scratch.marks(&format!("{GRADE} --sticks 9 --arg 9 --rubric strict.toml class"));
    assert_eq!(outlines(&marks), ["quits 60 rejects-illegal survives-junk"]);
}

#[test]
fn an_open_pile_is_played_from_both_sides() {
    let scratch = Scratch::new();
    let asking = SOUND.replace("atoi(argv[argc - 1])", "0").replace(
        "char line[80];",
        r#"char line[80]; printf("How many flags (5 to 40)? "); flags = atoi(fgets(line, 80, stdin));"#,
    );
    scratch.write("class/bad-loser.c", asking.replace("I took the last flag. You win.", "I win."));
    scratch.write("class/mirror.c", asking.replace("(flags - 1) % 4", "4 - take"));
    scratch.write("class/sound.c", asking);
    let marks = scratch.marks(&format!("{GRADE} class"));
    assert_eq!(outlines(&marks), ["bad-loser 80 follows-rules", "mirror 80 optimal", "sound 100"]);
}
