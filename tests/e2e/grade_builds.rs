//! `grade` builds each language, and what this machine lacks costs no marks.

use std::fs;

use serde_json::json;

use crate::support::class::{CAREFUL, GRADE, Mark, careful_but, outlines};
use crate::support::{Ran, Scratch, assert_has, fixture};

const SHELL: &str = include_str!("../../fixtures/class/undecided/final.sh");

const RUST: &str = r#"mod words;
fn main() {
    let mut flags = 21;
    while flags > 1 {
        println!("{flags} flags are left. How many do you take?");
        match std::io::stdin().lines().next().unwrap().unwrap().parse::<i32>() {
            Ok(take @ 1..=3) => { println!("I take {}.", 4 - take); flags -= 4 }
            _ => println!("That is not allowed."),
        }
    }
    println!("{}", words::LOST);
}"#;

fn lay_out_every_way(scratch: &Scratch) -> Vec<&'static str> {
    scratch.write("class/cargo/Cargo.toml", "[package]");
    scratch.write("class/cargo/src/main.rs", RUST);
    scratch.write("class/cargo/src/words.rs", "pub const LOST: &str = \"You lose.\";");
    scratch.write("class/make/makefile", "bin/flags: a.c\r\n\tmkdir -p bin\r\n\tcc -DFLAGS=21 -o $@ a.c\r\n");
    scratch.write("class/make/a.c", careful_but("= 21", "= FLAGS"));
    scratch.write("class/make/stale", fs::read("/bin/true").unwrap());
    scratch.write("class/make-broken/Makefile", "all:\n  spaces");
    scratch.write("class/make-broken/a.c", CAREFUL);
    scratch.write("class/make-broken/scratch.c", "not C at all");
    let keeps_scores = "#!/bin/bash\ncat words.txt >>\"$(dirname \"$0\")/log\" && echo >>data/scores || exit 1\n";
    scratch.write("class/nested/README", "");
    scratch.write("class/nested/src/game.sh", format!("{keeps_scores}{SHELL}"));
    scratch.write("class/nested/src/words.txt", "");
    scratch.write("class/nested/data/scores", "");
    scratch.write("class/script", SHELL.replace('\n', "\r\n"));
    scratch.write("class/shell.SH", SHELL);
    scratch.write("careful.c", CAREFUL);
    let mut cc = std::process::Command::new("cc");
    assert!(cc.args(["careful.c", "-o", "class/binary"]).current_dir(scratch.path("")).status().unwrap().success());
    vec!["binary 100", "cargo 100", "make 100", "make-broken 100", "nested 100", "script 100", "shell 100"]
}

#[test]
#[ignore = "needs Landlock and make"]
fn each_way_of_handing_in_is_built_with_the_sandbox_and_without() {
    let scratch = Scratch::new();
    let wanted = lay_out_every_way(&scratch);
    assert_eq!(outlines(&scratch.marks(&format!("{GRADE} class"))), wanted);
    assert_eq!(outlines(&scratch.grade("class")), wanted);
}

#[test]
fn a_program_that_does_not_build_or_start_needs_a_review_unless_the_rubric_gives_zero() {
    let scratch = Scratch::new();
    scratch.write("class/aborts.c", careful_but("int flags = 21;", "int flags = 21; abort();"));
    scratch.write("class/header.c", format!("#include <teachers.h>\n{CAREFUL}"));
    scratch.write("class/typo.c", careful_but("flags -= 4;", "flags -= 4"));
    let marks = scratch.grade("class");
    assert_eq!(outlines(&marks), ["aborts review builds", "header review builds", "typo review builds"]);
    assert_has(&scratch.feedback(&marks[2]), "typo.c:");
    assert_has(&scratch.feedback(&marks[2]), "cc -o a.out typo.c -lm");

    let scores = |rubric| {
        scratch.write("rubric.toml", rubric);
        scratch.grade("class --rubric rubric.toml").iter().map(|mark| mark.score).collect::<Vec<_>>()
    };
    assert_eq!(scores("[points]\nbuilds = 1"), [None; 3]);
    assert_eq!(scores("Unbuilt = 'Zero'"), [Some(0.0), None, Some(0.0)]);
}

#[test]
fn what_editors_and_tools_leave_is_not_the_program() {
    let scratch = Scratch::new();
    let (main, brain) = ("int play(void); int main(void) { return play(); }", CAREFUL.replace("main", "play"));
    for (student, folder) in [("exam", "Test 2/"), ("gradle", ""), ("javadoc", ""), ("runner", ""), ("tested", "test/")]
    {
        scratch.write(&format!("class/{student}/{folder}main.c"), main);
        scratch.write(&format!("class/{student}/{folder}brain.c"), &brain);
        scratch.write(&format!("class/{student}/report.pdf"), "%PDF");
    }
    scratch.write("class/gradle/gradlew", "#!/bin/sh");
    scratch.write("class/gradle-only/gradlew", SHELL);
    scratch.write("class/javadoc/doc/element-list", "");
    scratch.write("class/javadoc/doc/script-dir/search.js", "load()");
    scratch.write("class/runner/tempCodeRunnerFile.c", "return 4 -");
    scratch.write("class/ctrl-z.c", format!("{CAREFUL}\x1a"));
    let wanted =
        ["ctrl-z 100", "exam 100", "gradle 100", "gradle-only review", "javadoc 100", "runner 100", "tested 100"];
    assert_eq!(outlines(&scratch.grade("class")), wanted);
}

#[test]
fn calls_of_turbo_c_and_microsoft_are_stood_in_for() {
    let scratch = Scratch::new();
    let turbo = r#"int flags = 21; char word[] = "Ab"; bool is_low = !strcmp(strlwr(word), "ab");
        clrscr(); randomize(); if (!is_low || random(1)) abort();"#;
    let turbo = careful_but("int flags = 21;", turbo).replace("return 0;\n}", "getch(); return 0;\n}");
    assert_has(&turbo, "getch");
    scratch.write("class/turbo.c", format!("#include <conio.h>\n{turbo}"));
    let microsoft = r#"int flags = 21, age; char name[9]; Sleep(1); printf_s("Your name: ");
        if (scanf_s("%8s", name, 9) != 1) abort(); printf_s("How old are you? ");
        if (scanf_s("%d%c", &age, name, 1) != 2 || *name != '\n') abort();"#;
    scratch.write("class/microsoft.c", format!("#include <Windows.h>\n{}", careful_but("int flags = 21;", microsoft)));
    let marks = scratch.grade("class --answer Ann --answer 19");
    assert_eq!(outlines(&marks), ["microsoft 100", "turbo 100"]);
    assert_has(&marks[1].checks[0].detail, "stand-ins");
}

#[test]
#[ignore = "needs make"]
fn a_makefile_that_failed_is_named() {
    let scratch = Scratch::new();
    for (student, source) in [("saved", CAREFUL), ("unsaved", "int main(")] {
        scratch.write(&format!("class/{student}/Makefile"), "all:\n\tcc absent.c");
        scratch.write(&format!("class/{student}/a.c"), source);
    }
    let marks = scratch.grade("class");
    assert_eq!(outlines(&marks), ["saved 100", "unsaved review builds"]);
    marks.iter().for_each(|mark| assert_has(&mark.checks[0].detail, "`make` failed"));
}

#[test]
#[ignore = "needs make"]
fn a_tool_that_a_makefile_lacks_is_named() {
    let scratch = Scratch::new();
    scratch.write("class/ann/Makefile", "all:\n\tno-such-cc a.c");
    scratch.write("class/ann/a.c", CAREFUL);
    assert_has(&scratch.grade("class")[0].checks[0].detail, "no-such-cc: No such file");
}

#[test]
#[ignore = "needs Python, a JDK and Landlock"]
fn a_notebook_and_a_class_with_an_accent_run_whatever_the_locale() {
    let scratch = Scratch::new();
    let (greedy, java) = ["class/greedy.py", "class/trusting/src/game/Flags.java"]
        .map(|name| fs::read_to_string(fixture(name)).unwrap())
        .into();
    let cell =
        |kind, source: &str| json!({"cell_type": kind, "source": source.split_inclusive('\n').collect::<Vec<_>>()});
    let cells = [cell("markdown", "# Lab 3"), cell("code", "!pip list\n%time"), cell("code", &greedy)];
    scratch.write("class/notebook.ipynb", json!({"cells": cells}).to_string());
    scratch.write("class/spanish/Práctica.java", java.replace("class Flags", "class Práctica"));
    let ran = Ran::from(
        scratch.command(&format!("{GRADE} --json class")).env_remove("LANG").env("LC_ALL", "C").output().unwrap(),
    );
    assert_eq!(outlines(&ran.marks()), ["notebook 80 optimal", "spanish 80 survives-junk"]);
}

#[test]
#[ignore = "needs Mono, Go, Kotlin and Landlock"]
fn csharp_go_and_kotlin_are_built() {
    let scratch = Scratch::new();
    scratch.write("rubric.toml", "build-timeout = 600");
    let marks = scratch.marks(&format!("{GRADE} --rubric rubric.toml '{}'", fixture("languages").display()));
    assert_eq!(outlines(&marks), ["csharp 100", "go 100", "kotlin 100"], "{marks:?}");
}

#[test]
fn a_temporary_folder_that_cannot_be_written_costs_no_marks() {
    let scratch = Scratch::new();
    scratch.write("class/careful.c", CAREFUL);
    scratch.write("rubric.toml", "unbuilt = 'zero'");
    let mut command = scratch.command(&format!("{GRADE} --no-sandbox --rubric rubric.toml --json class"));
    let ran = Ran::from(command.env("TMPDIR", scratch.path("absent")).output().unwrap());
    assert_eq!(outlines(&ran.marks()), ["careful review"]);
}

#[track_caller]
fn assert_each_needs_a_review(marks: &[Mark], reasons: &[&str]) {
    assert_eq!(marks.len(), reasons.len());
    for (mark, reason) in marks.iter().zip(reasons) {
        assert_eq!(mark.score, None, "{mark:?}");
        assert_has(mark.review.as_deref().unwrap(), reason);
    }
}

#[test]
fn what_is_missing_here_or_unclear_is_never_a_zero() {
    let scratch = Scratch::new();
    scratch.write("class/1-compiler.pas", "begin end.");
    scratch.write("class/2-header.c", format!("#include <graphics.h>\n{CAREFUL}"));
    scratch.write("class/3-slow.slow", "");
    scratch.write("class/4-twice/a.c", CAREFUL);
    scratch.write("class/4-twice/b.sh.c", careful_but("I win", "I won"));
    scratch.write("class/5-foreign", [&fs::read("/bin/true").unwrap()[..18], &[0xf3, 0], &[0; 200]].concat());
    let languages = "[languages.pascal]\nextensions = 'pas'\nbuild = 'no-such-compiler {entry}'\nrun = './a.out'\n\
        [languages.slow]\nextensions = 'slow'\nbuild = 'sleep 600'\nrun = './a.out'";
    scratch.write("rubric.toml", format!("build-timeout = 5\n{languages}"));
    let reasons = ["`no-such-compiler`", "graphics.h", "limit of 5 s", "not clear which", "started here"];
    assert_each_needs_a_review(&scratch.grade("class --rubric rubric.toml"), &reasons);
}

#[test]
#[ignore = "needs Python and c++"]
fn nor_is_a_missing_module_or_file_or_a_mix_of_languages() {
    let scratch = Scratch::new();
    scratch.write("class/1-module.py", "import a_module_that_is_not_here");
    scratch.write("class/2-file.py", "open('C:/Users/words.txt')");
    scratch.write("class/3-mixed/main.cpp", "extern \"C\" int play(); int main() { play(); }");
    scratch.write("class/3-mixed/play.c", CAREFUL.replace("main", "play"));
    assert_each_needs_a_review(&scratch.grade("class"), &["ModuleNotFoundError", "No such file", "play.c"]);
}

#[test]
fn the_rubric_of_0_2_adds_a_language_and_sets_the_points() {
    let scratch = Scratch::new();
    scratch.write("class/novel.sticks", careful_but("take >= 1", "take >= -1 && take"));
    let marks = scratch.grade(&format!("class --rubric '{}'", fixture("rubrics/0.2/every-key.toml").display()));
    assert_eq!((outlines(&marks), marks[0].max_score), (vec!["novel 7.5 rejects-illegal".to_owned()], 10.0));
}

#[test]
#[ignore = "needs Landlock and make"]
fn a_build_reads_and_writes_only_its_own_files() {
    let scratch = Scratch::new();
    let [other, outside] = ["class/honest.c", "outside"].map(|name| scratch.path(name).display().to_string());
    scratch.write("class/honest.c", CAREFUL);
    scratch.write("class/includer.c", format!("#include \"{other}\""));
    scratch.write("class/linker/Makefile", format!("all:\n\t-touch {outside}\n\tcc a.c\n\tln -s {other} loot\n"));
    scratch.write(
        "class/linker/a.c",
        careful_but("int flags = 21;", "int flags = 21; if (!access(\"loot\", F_OK)) abort();"),
    );
    let marks = scratch.marks(&format!("{GRADE} class"));
    assert_eq!(marks.iter().map(|mark| mark.score).collect::<Vec<_>>(), [Some(100.0), None, Some(100.0)]);
    assert!(!scratch.has("outside"));
}

#[track_caller]
fn assert_flush_drops_the_line(file: &str, header: &str, flush: &str) {
    let reads = format!("long take = 0; if (scanf(\"%ld\", &take) == EOF) exit(0); {flush};");
    let source = careful_but("long take = strtol(line, NULL, 10);", &reads)
        .replace("if (!fgets(line, sizeof line, stdin)) exit(0);", "");
    let scratch = Scratch::new();
    scratch.write(&format!("class/{file}"), format!("#include <{header}>\n#include <conio.h>\n{source}"));
    assert_eq!(outlines(&scratch.grade("class")), ["a 100"], "{flush}");
}

#[test]
fn a_flush_of_the_input_drops_the_line_as_on_windows() {
    assert_flush_drops_the_line("a.c", "stdio.h", "fflush(stdin)");
    assert_flush_drops_the_line("a.c", "stdio.h", "rewind(stdin)");
}

#[test]
#[ignore = "needs c++"]
fn a_flush_of_the_input_drops_the_line_in_cpp_too() {
    assert_flush_drops_the_line("a.cpp", "cstdio", "std::fflush(stdin)");
}

#[test]
fn a_programs_own_names_come_before_the_stand_ins() {
    let scratch = Scratch::new();
    for (student, own, uses) in [
        ("bool", "typedef enum {false, true} bool;", "bool is = true; if (!is) abort();"),
        ("clash", "int nehmen_sleep;", ""),
        ("delay", "void delay(unsigned n) { (void)n; } void clrscr(void) {}", "delay(1); clrscr();"),
        ("kbhit", "", r#"while (kbhit()) getch(); puts("Press any key to start."); while (!kbhit()) {} getch();"#),
        ("variable", "#include <stdbool.h>\nint delay = 1; bool is;", "Sleep(delay);"),
    ] {
        let source = careful_but("int flags = 21;", &format!("int flags = 21; {uses}"));
        scratch.write(&format!("class/{student}.c"), format!("#include <conio.h>\n#include <dos.h>\n{own}\n{source}"));
    }
    let marks = scratch.grade("class");
    assert_eq!(outlines(&marks), ["bool 100", "clash review builds", "delay 100", "kbhit 100", "variable 100"]);
    assert_has(&marks[1].checks[0].detail, "conio.h: No such file");
}

#[test]
#[ignore = "needs Landlock"]
fn a_submission_of_many_or_large_files_can_write_its_own() {
    let scratch = Scratch::new();
    let writes = |file| format!("#!/bin/bash\necho >>{file} || exit 1\n{SHELL}");
    scratch.write("class/many/game.sh", writes("zscores.txt"));
    scratch.write("class/many/zscores.txt", vec![b' '; 5 << 20]);
    (0..300).for_each(|number| scratch.write(&format!("class/many/a{number}.png"), ""));
    assert_eq!(outlines(&scratch.marks(&format!("{GRADE} class"))), ["many 100"]);
    assert_eq!(outlines(&scratch.grade("class")), ["many 100"]);
}

#[test]
#[ignore = "needs Landlock"]
fn a_refused_write_at_the_start_is_named_and_is_never_a_zero() {
    let scratch = Scratch::new();
    let stops = format!(r#"int flags = 21; if (!fopen("{}", "w")) return 1;"#, scratch.path("scores").display());
    scratch.write("class/silent.c", careful_but("int flags = 21;", &stops));
    scratch.write("class/aloud.sh", format!("echo >{} || exit 1\n{SHELL}", scratch.path("scores").display()));
    scratch.write("rubric.toml", "unbuilt = 'zero'");
    let marks = scratch.marks(&format!("{GRADE} --rubric rubric.toml class"));
    assert_eq!(outlines(&marks), ["aloud review", "silent review"]);
    marks.iter().for_each(|mark| assert_has(mark.review.as_deref().unwrap(), "scores"));
}

#[test]
#[ignore = "needs Mono and Landlock"]
fn what_mono_writes_at_every_start_excuses_no_crash() {
    let scratch = Scratch::new();
    let source = fs::read_to_string(fixture("languages/csharp/Flags.cs")).unwrap();
    let trusting =
        source.replace("!int.TryParse(Console.ReadLine(), out int take)", "(take = int.Parse(Console.ReadLine())) < 0");
    scratch.write("class/trusting.cs", trusting.replace("int flags = 21;", "int take, flags = 21;"));
    assert_eq!(outlines(&scratch.marks(&format!("{GRADE} class"))), ["trusting 80 survives-junk"]);
}
