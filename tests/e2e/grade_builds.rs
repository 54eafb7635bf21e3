//! `grade` builds each language, and what this machine lacks costs no marks.

use std::fs;

use crate::support::class::{CAREFUL, GRADE, careful_but, outlines};
use crate::support::{Scratch, assert_has, fixture};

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
#[ignore = "needs Landlock, user namespaces and make"]
fn each_way_of_handing_in_is_built_with_the_sandbox_and_without() {
    let scratch = Scratch::new();
    let wanted = lay_out_every_way(&scratch);
    assert_eq!(outlines(&scratch.marks(&format!("{GRADE} class"))), wanted);
    assert_eq!(outlines(&scratch.grade("class")), wanted);
}

#[test]
fn a_program_that_does_not_compile_fails_every_check_with_the_compilers_words() {
    let scratch = Scratch::new();
    scratch.write("class/typo.c", careful_but("flags -= 4;", "flags -= 4"));
    let marks = scratch.grade("class");
    assert_eq!(outlines(&marks), ["typo 0 builds follows-rules rejects-illegal survives-junk optimal"]);
    assert_has(&scratch.feedback(&marks[0]), "typo.c:");
    assert_has(&scratch.feedback(&marks[0]), "cc -o a.out typo.c -lm");
}

#[test]
fn what_is_missing_here_or_unclear_is_never_a_zero() {
    let scratch = Scratch::new();
    scratch.write("class/1-compiler.pas", "begin end.");
    scratch.write("class/2-header.c", format!("#include <conio.h>\n{CAREFUL}"));
    scratch.write("class/3-module.py", "import a_module_that_is_not_here");
    scratch.write("class/4-slow.slow", "");
    scratch.write("class/5-twice/a.c", CAREFUL);
    scratch.write("class/5-twice/b.sh.c", careful_but("I win", "I won"));
    scratch.write("class/6-foreign", [&fs::read("/bin/true").unwrap()[..18], &[0xf3, 0], &[0; 200]].concat());
    scratch.write("class/7-file.py", "open('C:/Users/words.txt')");
    scratch.write("class/8-mixed/main.cpp", "extern \"C\" int play(); int main() { play(); }");
    scratch.write("class/8-mixed/play.c", CAREFUL.replace("main", "play"));
    let languages = "[languages.pascal]\nextensions = 'pas'\nbuild = 'no-such-compiler {entry}'\nrun = './a.out'\n\
        [languages.slow]\nextensions = 'slow'\nbuild = 'sleep 600'\nrun = './a.out'";
    scratch.write("rubric.toml", format!("build-timeout = 5\n{languages}"));
    let reasons = [
        "`no-such-compiler`",
        "conio.h",
        "ModuleNotFoundError",
        "limit of 5 s",
        "not clear which",
        "started here",
        "No such file",
        "play.c",
    ];
    let marks = scratch.grade("class --rubric rubric.toml");
    assert_eq!(marks.len(), reasons.len());
    for (mark, reason) in marks.iter().zip(reasons) {
        assert_eq!(mark.score, None, "{mark:?}");
        assert_has(mark.review.as_deref().unwrap(), reason);
    }
}

#[test]
fn the_rubric_of_0_2_adds_a_language_and_sets_the_points() {
    let scratch = Scratch::new();
    scratch.write("class/novel.sticks", careful_but("take >= 1", "take >= -1 && take"));
    let marks = scratch.grade(&format!("class --rubric '{}'", fixture("rubrics/0.2/every-key.toml").display()));
    assert_eq!((outlines(&marks), marks[0].max_score), (vec!["novel 7.5 rejects-illegal".to_owned()], 10.0));
}

#[test]
#[ignore = "needs Landlock, user namespaces and make"]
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
    assert_eq!(marks.iter().map(|mark| mark.score).collect::<Vec<_>>(), [Some(100.0), Some(0.0), Some(100.0)]);
    assert!(!scratch.has("outside"));
}
