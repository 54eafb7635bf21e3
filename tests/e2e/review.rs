//! `nehmen review`: help, decisions, and what becomes of them in a regrade.

use std::io::{Read, Write};
use std::process::Stdio;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

use crate::support::class::{CAREFUL, Mark, careful_but, outlines};
use crate::support::{Scratch, assert_has};

fn lax() -> String {
    careful_but("take <= 3", "take <= 4")
}

/// Ann has two programs, Bo's accepts 4, and Cy's does not build.
fn graded_class() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("class/ann/final.c", lax());
    scratch.write("class/ann/final2.c", CAREFUL);
    scratch.write("class/bo.c", lax());
    scratch.write("class/cy.c", "int main(void) { return flags; }");
    assert_eq!(outlines(&scratch.grade("class")), ["ann review", "bo 80 rejects-illegal", "cy review builds"]);
    scratch
}

#[track_caller]
fn decide(scratch: &Scratch, words: &str) -> String {
    let ran = scratch.nehmen(&format!("review --json --student {words}"));
    let mark: Mark = serde_json::from_str(&ran.stdout).unwrap_or_else(|error| panic!("{error}: {ran:?}"));
    ran.exits(mark.needs_review.into());
    mark.outline()
}

#[test]
fn each_listed_command_settles_its_review() {
    let scratch = graded_class();
    let listed = scratch.nehmen("review").exits(1).stdout;
    for command in ["review grades --student ann --entry final2.c", "review grades --student cy --fail builds"] {
        assert_has(&listed, &format!(" nehmen {command}\n"));
        scratch.nehmen(command).exits(0);
    }
    assert_eq!(scratch.nehmen("review").exits(0).stdout, "Nobody needs a review.\n");
    assert_has(&scratch.read("grades/grades.csv"), "\"ann\",100,100,");
    assert_has(&scratch.read("grades/grades.csv"), "\"cy\",0,100,");
}

#[test]
fn help_and_decisions_outlive_a_regrade_until_they_are_undone() {
    let scratch = graded_class();
    assert_eq!(decide(&scratch, "Ann --entry ./final.c"), "ann 80 rejects-illegal");
    assert_eq!(decide(&scratch, "bo --pass rejects-illegal --fail optimal"), "bo 80 optimal");
    assert_eq!(decide(&scratch, "cy --score 12,5"), "cy 12.5 builds");
    let decided = ["ann 80 rejects-illegal", "bo 80 optimal", "cy 12.5 builds"];
    assert_eq!(outlines(&scratch.grade("class")), decided);
    assert_eq!(outlines(&scratch.grade("--again class")), decided);
    assert_eq!(
        ["ann", "bo"].map(|name| decide(&scratch, &format!("{name} --undo"))),
        ["ann review", "bo 80 rejects-illegal"]
    );
}

#[test]
fn a_decision_about_other_files_waits_until_it_is_kept() {
    let scratch = graded_class();
    decide(&scratch, "ann --entry final2.c");
    decide(&scratch, "bo --score 95");
    decide(&scratch, "cy --score 95");
    scratch.write("class/ann/notes.txt", "Sorry.");
    scratch.write("class/bo.c", lax() + "\n");
    scratch.write("class/cy.c", lax());
    assert_eq!(
        outlines(&scratch.grade("class")),
        ["ann review", "bo review rejects-illegal", "cy review rejects-illegal"]
    );
    assert_has(&scratch.nehmen("review").exits(1).stdout, "The teacher set the score to 95 of 100.");
    assert_eq!(decide(&scratch, "ann --keep"), "ann 100");
    assert_eq!(decide(&scratch, "bo --keep"), "bo 95 rejects-illegal");
    // A new comment does not bring the old score into force.
    assert_eq!(decide(&scratch, "cy --comment Better"), "cy 80 rejects-illegal");
}

#[test]
fn each_kind_of_help_is_asked_for_and_works() {
    let scratch = Scratch::new();
    let main = "int main(void) {";
    let asks =
        r#"char word[99]; printf("Password: "); if (!fgets(word, 99, stdin) || strcmp(word, "sesame\n")) return 0;"#;
    scratch.write("class/ann.c", careful_but(main, &format!("{main} {asks}")));
    let wants = r#"int main(int n, char **words) { if (n < 2 || strcmp(words[1], "--go")) return puts("usage: flags --go"), 2;"#;
    scratch.write("class/bo.c", careful_but(main, wants));
    assert!(scratch.grade("class").iter().all(|mark| mark.needs_review));
    let listed = scratch.nehmen("review").stdout;
    assert_has(&listed, "--student ann --answer TEXT");
    assert_has(&listed, "--student bo --arg WORD");
    assert_eq!([decide(&scratch, "ann --answer sesame"), decide(&scratch, "bo --arg --go")], ["ann 100", "bo 100"]);
}

#[test]
fn what_cannot_be_done_is_refused_and_changes_nothing() {
    let scratch = graded_class();
    scratch.write("bad.toml", "pile = '('");
    scratch.write("class/cy.c", CAREFUL);
    let marks = scratch.read("grades/nehmen-marks.json");
    for (words, cause) in [
        ("--student anne --score 1", "the nearest is \"ann\""),
        ("--score 1", "--student"),
        ("--student bo --score 101", "over the maximum of 100"),
        ("--student bo --score -1", "give a number of points"),
        ("--student bo --pass optimal --fail optimal", "both passed and failed"),
        ("--student ann --entry final3.c", "It has \"final.c\" and \"final2.c\""),
        ("--student bo --reply go", "the form of a move"),
        ("--student bo --dialect bad.toml", "pile"),
        ("--student bo --misere=false", "the assignment gives the ending"),
        ("--student cy --arg 21", "its files have changed"),
        ("class", "holds no marks"),
    ] {
        assert_has(&scratch.nehmen(&format!("review {words}")).exits(2).stderr, cause);
        assert_eq!(scratch.read("grades/nehmen-marks.json"), marks, "{words}");
    }
}

#[test]
fn help_finds_the_class_from_another_folder() {
    let scratch = graded_class();
    let mut review = scratch.command("review . --student ann --entry final2.c");
    assert!(review.current_dir(scratch.path("grades")).output().unwrap().status.success());
}

#[test]
fn at_a_terminal_each_answer_is_saved_at_once() {
    let scratch = graded_class();
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let mut master = std::fs::File::from(openpt(flags).unwrap());
    unlockpt(&master).unwrap();
    let side = || Stdio::from(ioctl_tiocgptpeer(&master, flags).unwrap());
    let mut review = scratch.command("review").stdin(side()).stdout(side()).stderr(side()).spawn().unwrap();
    master.write_all(b"7\nplay final.c\n2\nquit\n2\ncomment Hand in one file.\n\n").unwrap();
    let (mut shown, mut chunk) = (Vec::new(), [0; 4096]);
    while !String::from_utf8_lossy(&shown).contains("own fault?") {
        let length = master.read(&mut chunk).unwrap();
        shown.extend(&chunk[..length]);
    }
    review.kill().unwrap();
    review.wait().unwrap();
    for words in ["2) final2.c", "none of the choices", "17", "ann: 100 of 100", "undeclared"] {
        assert_has(&String::from_utf8_lossy(&shown), words);
    }
    assert_eq!(decide(&scratch, "ann"), "ann 100");
    assert_has(&scratch.read("grades/grades.csv"), "Hand in one file.");
}
