//! `grade` into an existing folder keeps the marks and the files that are there.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::class::{CAREFUL, GRADE, careful_but, outlines};
use crate::support::{Ran, Scratch, assert_has, eventually, fixture, with_bom_and_crlf};

fn lax() -> String {
    careful_but("take <= 3", "take <= 4")
}

/// Each row's student, score and id.
fn sheet(scratch: &Scratch) -> Vec<String> {
    let rows = csv::Reader::from_path(scratch.path("grades/grades.csv")).unwrap().into_records();
    rows.map(Result::unwrap).map(|row| format!("{} {} {}", &row[0], &row[1], &row[12]).trim().to_owned()).collect()
}

#[test]
fn a_late_student_joins_the_class_and_the_teachers_edits_are_kept() {
    let scratch = Scratch::new();
    scratch.write("class/Ann_1_assignsubmission_file/a.c", lax());
    scratch.write("class/Bo_2_assignsubmission_file/a.c", lax());
    scratch.grade("class");
    let edited = ["grades.csv", "index.html", "students/Ann/index.html"].map(|name| {
        let edited = format!("{}See me", scratch.read(&format!("grades/{name}")));
        scratch.write(&format!("grades/{name}"), &edited);
        edited
    });
    scratch.write("late/Ann.c", CAREFUL);
    scratch.write("late/Bo_3_assignsubmission_file/a.c", CAREFUL);
    let ran = scratch.nehmen(&format!("{GRADE} --no-sandbox late")).exits(0);
    assert_has(&ran.stderr, "kept as grades/grades-2.csv");
    assert_eq!(sheet(&scratch), ["Ann 100 1", "Bo 80 2", "Bo (3) 100 3"]);
    let kept = ["grades-2.csv", "index-2.html", "students/Ann/index-2.html"]
        .map(|name| scratch.read(&format!("grades/{name}")));
    assert_eq!(kept, edited);
    scratch.grade("late --again");
    assert!(!scratch.has("grades/grades-3.csv") && scratch.has("grades/students/Bo/rejects-illegal.cast"));
}

#[test]
fn a_student_is_marked_again_only_if_something_has_changed() {
    let scratch = Scratch::new();
    let builds = scratch.path("builds").display().to_string();
    let rubric = format!("[languages.c]\nbuild = \"sh -c 'echo >>{builds}; cc {{entry}}'\"\n");
    scratch.write("rubric.toml", &rubric);
    scratch.write("class/ann.c", CAREFUL);
    let builds_after = |flags: &str| {
        scratch.grade(&format!("class --rubric rubric.toml {flags}"));
        scratch.read("builds").len()
    };
    assert_eq!([builds_after(""), builds_after("--junit marks.xml"), builds_after("--again")], [1, 1, 2]);
    scratch.write("rubric.toml", with_bom_and_crlf(&format!("# Lab 3\n{rubric}")));
    assert_eq!([builds_after(""), builds_after("--timeout 11"), builds_after("--timeout 11")], [2, 3, 3]);
    scratch.write("class/ann.c", "int main(");
    assert_eq!([builds_after("--timeout 11"), builds_after("--timeout 11")], [4, 5]);
}

#[test]
fn another_assignment_must_cover_everyone() {
    let scratch = Scratch::new();
    scratch.write("class/ann.c", CAREFUL);
    scratch.write("late/bo.c", CAREFUL);
    scratch.write("rubric.toml", "[points]\noptimal = 5");
    scratch.grade("class");
    for flags in ["--rubric rubric.toml", "--sticks 22", "--first computer"] {
        assert_has(&scratch.nehmen(&format!("{GRADE} --no-sandbox late {flags}")).exits(2).stderr, "such as \"ann\"");
    }
    assert_eq!(sheet(&scratch), ["ann 100"]);
    assert_eq!(outlines(&scratch.grade("class --rubric rubric.toml")), ["ann 5"]);
}

#[test]
fn ctrl_c_blanks_no_mark_and_a_second_run_is_refused_meanwhile() {
    let scratch = Scratch::new();
    scratch.write("class/ann.c", lax());
    scratch.write("class/bo.c", CAREFUL);
    scratch.grade("class");
    scratch.write(
        "class/ann.c",
        careful_but("int flags = 21;", r#"int flags = 21; system("echo >$SCRATCH/begun"); pause();"#),
    );
    let mut command = scratch.command(&format!("{GRADE} --no-sandbox --jobs 1 --timeout 600 class"));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| scratch.has("begun"));
    assert_has(&scratch.nehmen(&format!("{GRADE} --no-sandbox class")).exits(2).stderr, "another nehmen");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    Ran::from(child.wait_with_output().unwrap()).exits(130);
    assert_eq!(sheet(&scratch), ["ann 80", "bo 100"]);
}

#[test]
fn a_folder_with_no_marks_file_keeps_all_that_is_in_it() {
    let scratch = Scratch::new();
    let old =
        ["grades.csv", "index.html", "students/ann/index.html", "students/ann/optimal.cast", "students/bo/index.html"];
    old.iter().for_each(|name| scratch.write(&format!("grades/{name}"), name));
    scratch.write("class/ann.c", CAREFUL);
    scratch.grade("class");
    let now = ["grades-2.csv", "index-2.html", "students/ann/index-2.html", old[3], old[4]];
    assert_eq!(now.map(|name| scratch.read(&format!("grades/{name}"))), old);
}

#[test]
fn a_marks_file_that_cannot_be_read_is_left_alone() {
    let scratch = Scratch::new();
    scratch.write("class/ann.c", CAREFUL);
    for (text, cause) in [("{\"nehmen_marks\": 1", "damaged"), ("{\"nehmen_marks\": 99}", "newer nehmen")] {
        scratch.write("grades/nehmen-marks.json", text);
        assert_has(&scratch.nehmen(&format!("{GRADE} --no-sandbox class")).exits(2).stderr, cause);
        assert_eq!(scratch.read("grades/nehmen-marks.json"), text);
    }
}

#[test]
fn every_releases_marks_file_takes_a_late_student_and_gives_its_pages_again() {
    for release in fs::read_dir(fixture("marks")).unwrap() {
        let scratch = Scratch::new();
        scratch.write("grades/nehmen-marks.json", fs::read(release.unwrap().path().join("nehmen-marks.json")).unwrap());
        scratch.write("late/dee.c", CAREFUL);
        scratch.grade("late");
        assert_eq!(
            sheet(&scratch),
            ["careful 100 101", "dee 100", "lenient 60 102", "undecided 95 104", "unfinished  103"]
        );
        assert_has(&scratch.read("grades/students/lenient/index.html"), "<dt>Typed</dt>");
    }
}

#[test]
fn an_id_that_two_students_share_identifies_neither() {
    let scratch = Scratch::new();
    for folder in ["class", "first"] {
        scratch.write(&format!("{folder}/ann_2026_1001_flags.c"), CAREFUL);
    }
    for folder in ["class", "late"] {
        scratch.write(&format!("{folder}/bob_2026_1002_flags.c"), lax());
    }
    scratch.grade("first");
    for words in ["late", "class", "class --again", "first --again"] {
        scratch.grade(words);
        assert_eq!(sheet(&scratch), ["ann 100", "bob 80"], "{words}");
    }
}

#[test]
fn a_gradescope_resubmission_takes_the_place_of_the_first() {
    let scratch = Scratch::new();
    let export = |folder: &str, entries: &[(u32, &str, &str, &str)]| {
        let mut metadata = String::new();
        for (number, name, account, source) in entries {
            scratch.write(&format!("{folder}/submission_{number}/a.c"), source);
            metadata += &format!("submission_{number}:\n  :submitters:\n  - :name: {name}\n    {account}\n");
        }
        scratch.write(&format!("{folder}/submission_metadata.yml"), metadata);
        scratch.grade(folder);
        sheet(&scratch)
    };
    let (ann, bo, lax) = (":sid: ''\n    :email: ann@example.edu", ":sid: '7'", &*lax());
    assert_eq!(export("first", &[(71, "Ann", ann, lax), (72, "Bo", bo, lax)]), ["Ann 80 71", "Bo 80 72"]);
    let later = [(95, "Ann Lee", ann, CAREFUL), (99, "Bo", bo, lax), (100, "Bo", bo, CAREFUL), (97, "Cy", bo, lax)];
    assert_eq!(export("later", &later), ["Ann 100 95", "Bo 100 100", "Cy 80 97"]);
}
