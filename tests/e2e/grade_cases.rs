//! A rubric holds the game and its cases, and programs get arguments.

use crate::support::class::{CAREFUL, outlines};
use crate::support::{Scratch, assert_has, fixture, with_bom_and_crlf};

const GRADE: &str = "grade --no-sandbox --seed 1 --budget 600";
const CASES: &str = "[game]\nmax = 3\nrule = 'plain'\nmisere = true\nfirst = 'human'\n\
    [[case]]\nsticks = 9\nargs = ['9']\n[[case]]\nsticks = 10\nargs = ['10']\n";

/// Its last argument is the pile.
pub const SOUND: &str = r#"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int flags = atoi(argv[argc - 1]), take;
    char line[80];
    for (;;) {
        printf("%d flags are left. Take 1, 2 or 3: ", flags);
        if (!fgets(line, sizeof line, stdin)) return 0;
        take = atoi(line);
        if (take < 1 || take > 3 || take > flags) { puts("That is not allowed."); continue; }
        if (!(flags -= take)) { puts("You took the last flag, so I win."); return 0; }
        int mine = (flags - 1) % 4;
        if (mine < 1 || mine > flags) mine = 1;
        printf("I take %d.\n", mine);
        if (!(flags -= mine)) { puts("I took the last flag. You win."); return 0; }
    }
}
"#;

/// It plays perfectly only from a pile of 4n + 1.
fn mirror() -> String {
    SOUND.replace("(flags - 1) % 4", "4 - take")
}

#[test]
fn a_check_must_pass_in_every_case_and_shows_the_one_that_failed() {
    let scratch = Scratch::new();
    scratch.write("class/sound.c", SOUND);
    scratch.write("class/mirror.c", mirror());
    scratch.write("lab.toml", with_bom_and_crlf(CASES));
    let marks = scratch.marks(&format!("{GRADE} --rubric lab.toml class"));
    assert_eq!(outlines(&marks), ["mirror 80 optimal", "sound 100"]);
    assert_has(&marks[0].checks[4].detail, "In case 2 (");
    let page = scratch.feedback(&marks[0]);
    for words in ["| ./a.out 10", "optimal.cast -- ./a.out 10", "each of 2 cases", "the argument `9`"] {
        assert_has(&page, words);
    }
    assert_has(&scratch.read("grades/students/mirror/optimal.cast"), "10 flags are left");
}

#[test]
fn flags_override_the_file_and_an_argument_may_begin_with_a_hyphen() {
    let scratch = Scratch::new();
    scratch
        .write("class/mirror.c", mirror().replace("char line", "if (argc != 3 || *argv[1] != '-') abort(); char line"));
    scratch.write("lab.toml", CASES);
    let marks = scratch.marks(&format!("{GRADE} --rubric lab.toml --sticks 5 --arg --pile --arg 5 class"));
    assert_eq!(outlines(&marks), ["mirror 100"]);
}

#[test]
fn the_assignment_is_the_same_from_flags_or_a_file_and_changes_with_its_cases_and_arguments() {
    let scratch = Scratch::new();
    scratch.write("class/ann.txt", "no program");
    scratch.write("late/bo.txt", "no program");
    scratch.nehmen(&format!("{GRADE} --game flags21 --arg 21 class")).exits(1);
    for (text, status) in [
        ("[game]\ngame = 'flags21'\nargs = 21", 1),
        ("[game]\ngame = 'flags21'\nargs = 22", 2),
        ("[game]\ngame = 'flags21'", 2),
        ("[game]\ngame = 'flags21'\nargs = 21\n[[case]]\n[[case]]\nsticks = 22", 2),
        ("illegal = 'ask-again'\n[game]\ngame = 'flags21'\nargs = 21", 2),
    ] {
        scratch.write("lab.toml", text);
        let ran = scratch.nehmen(&format!("{GRADE} --rubric lab.toml late")).exits(status);
        assert_eq!(ran.stderr.contains("other rules or another rubric"), status == 2, "{text}");
    }
}

#[test]
fn a_bad_case_is_refused_with_its_file_and_place() {
    let scratch = Scratch::new();
    scratch.write("class/sound.c", SOUND);
    for (case, cause) in
        [("max = 'lots'", "`max` in [[case]] 3"), ("heaps = [3, 4]\nrule = 'nehmen'", "[[case]] 3: with")]
    {
        scratch.write("lab.toml", format!("{CASES}[[case]]\n{case}"));
        assert_has(
            &scratch.nehmen(&format!("{GRADE} --rubric lab.toml class")).exits(2).stderr,
            &format!("lab.toml: {cause}"),
        );
    }
    assert!(!scratch.has("grades"));
}

#[test]
fn the_rubric_of_0_3_states_every_case() {
    let scratch = Scratch::new();
    scratch.write("class/ann.txt", "no program");
    let marks = scratch.marks(&format!("{GRADE} class --rubric '{}'", fixture("rubrics/0.3/every-key.toml").display()));
    assert_eq!(marks[0].max_score, 10.0);
    for words in ["each of 3 cases", "the arguments `22 --strict`"] {
        assert_has(&scratch.feedback(&marks[0]), words);
    }
}

#[test]
fn a_loop_after_a_flush_of_the_input_is_explained_and_still_fails() {
    let scratch = Scratch::new();
    let reading = |on_junk: &str| {
        let scan = format!(r#"long take = 0; if (scanf("%ld", &take) != 1) {{ {on_junk} }}"#);
        let bare = CAREFUL.replace("if (!fgets(line, sizeof line, stdin)) exit(0);", "");
        bare.replace("long take = strtol(line, NULL, 10);", &scan)
    };
    scratch.write("class/crashes.c", reading("fflush(stdin); abort();"));
    scratch.write("class/flushes.c", reading("fflush(stdin);"));
    scratch.write("class/hangs.c", reading("fflush(stdin); for (;;) __asm__(\"\");"));
    scratch.write("class/mentions.c", reading("/* fflush(stdin); */"));
    scratch
        .write("class/windows.c", format!("#include <conio.h>\n{}", reading("fflush(stdin); for (;;) puts(\"No.\");")));
    let marks = scratch.grade("class");
    assert!(marks.iter().all(|mark| mark.outline().ends_with(" 80 survives-junk")), "{marks:?}");
    let explained = marks.iter().filter(|mark| mark.checks[3].detail.contains("does nothing on Linux"));
    assert_eq!(explained.map(|mark| &mark.student).collect::<Vec<_>>(), ["flushes", "hangs"]);
}
