//! `export` takes the marks back to Moodle and Canvas.

use std::fs::File;
use std::io::Read;

use crate::support::class::{CAREFUL, GRADE, careful_but, outlines, zipped};
use crate::support::{Scratch, assert_has, with_bom_and_crlf};

const WORKSHEET: &str = "\
Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 101,Ana Pérez,Submitted,,10.00,Yes,-,
Participant 102,Bo Li,Submitted,,10.00,Yes,-,See me
Participant 103,Cy Oz,No submission,,10.00,Yes,-,
Participant 104,Di Ng,No submission,,10.00,Yes,-,
";
const GRADEBOOK: &str = "\
Student,ID,Section,Lab 2 (870),Lab 3 (880)
    Points Possible,,,5.00,50.00
\"Pérez, Ana\",4821,A,4.00,
\"Li, Bo\",4822,A,5.00,12.00
";

fn lax() -> String {
    careful_but("take <= 3", "take <= 4")
}

/// Each row's grade and comment.
fn filled(scratch: &Scratch) -> Vec<String> {
    let rows = csv::Reader::from_path(scratch.path("grades/moodle.csv")).unwrap().into_records();
    rows.map(Result::unwrap).map(|row| format!("{} {}", &row[3], &row[7]).trim().to_owned()).collect()
}

fn with_one_mark(file: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(&format!("class/{file}"), lax());
    scratch.grade("class");
    scratch
}

#[test]
fn a_moodle_class_goes_through_a_review_and_a_late_submission_to_the_worksheet() {
    let (scratch, lax) = (Scratch::new(), lax());
    let download = zipped(&[
        ("Ana Pérez_101_assignsubmission_file/final.c", lax.as_bytes()),
        ("Ana Pérez_101_assignsubmission_file/final2.c", CAREFUL.as_bytes()),
        ("Bo Li_102_assignsubmission_file/b.c", lax.as_bytes()),
    ]);
    scratch.write("class.zip", download);
    scratch.write("worksheet.csv", with_bom_and_crlf(WORKSHEET));
    assert_eq!(outlines(&scratch.grade("class.zip")), ["Ana Pérez review", "Bo Li 80 rejects-illegal"]);
    let early = scratch.nehmen("export --moodle worksheet.csv").exits(1);
    assert_has(&early.stdout, "\"Ana Pérez\": It needs a review.");
    assert_eq!(filled(&scratch), ["", "8.00 See me", "", ""]);

    scratch.nehmen("review grades --student 101 --entry final2.c").exits(0);
    scratch.nehmen("review grades --student 102 --score 85 --comment Agreed").exits(0);
    scratch.write("late/cy_oz.c", CAREFUL);
    scratch.grade("late");
    let ran = scratch.nehmen("export grades --moodle worksheet.csv").exits(0);
    assert_eq!(filled(&scratch), ["10.00", "8.50 See me\n\nAgreed", "10.00", ""]);
    assert_has(&ran.stdout, "\"cy_oz\" is taken for \"Cy Oz\" (103), by name alone.");
    assert_has(&ran.stdout, "- \"Di Ng\" (104)");
    assert_eq!(ran.stderr, "");

    let mut zip = zip::ZipArchive::new(File::open(scratch.path("grades/moodle-feedback.zip")).unwrap()).unwrap();
    for (folder, id, name) in [
        ("Ana-Pérez", 101, "index.html"),
        ("Bo-Li", 102, "index.html"),
        ("Bo-Li", 102, "rejects-illegal.cast"),
        ("cy-oz", 103, "index.html"),
    ] {
        let mut sent = String::new();
        zip.by_name(&format!("{folder}_{id}_assignsubmission_file/{name}")).unwrap().read_to_string(&mut sent).unwrap();
        assert_eq!(sent, scratch.read(&format!("grades/students/{folder}/{name}")));
    }

    // Mailed work may be a namesake's, so the teacher is told.
    scratch.write("mailed/Bo Li.c", CAREFUL);
    let ran = scratch.nehmen(&format!("{GRADE} --no-sandbox mailed"));
    assert_has(&ran.stderr, "\"Bo Li\" has no id");
    scratch.nehmen("review grades --student 102 --undo").exits(0);
    let ran = scratch.nehmen("export grades --moodle worksheet.csv").exits(0);
    assert_has(&ran.stdout, "\"Bo Li\" is taken for \"Bo Li\" (102), by name alone.");
}

#[test]
fn the_teachers_worksheet_is_kept_even_where_the_export_goes() {
    let scratch = with_one_mark("Bo Li_102_assignsubmission_file/b.c");
    scratch.write("grades/moodle.csv", WORKSHEET);
    assert_has(&scratch.nehmen("export --moodle grades/moodle.csv").exits(0).stderr, "kept as grades/moodle-2.csv");
    assert_eq!(scratch.read("grades/moodle-2.csv"), WORKSHEET);

    let first = scratch.read("grades/moodle.csv");
    scratch.nehmen("review --student 102 --score 90").exits(0);
    assert_has(&scratch.nehmen("export --moodle grades/moodle.csv").exits(0).stdout, "\"8.00\" becomes 9.00");
    assert_eq!(scratch.read("grades/moodle-3.csv"), first);
}

#[test]
fn a_gradebook_gives_the_same_file_however_it_was_saved() {
    let scratch = with_one_mark("perezana_4821_99310_a.c");
    let with = |separator| GRADEBOOK.replace(',', separator).replace(&format!("{separator} "), ", ").replace('.', ",");
    let utf_16 = with_bom_and_crlf(&with("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let code_page = encoding_rs::WINDOWS_1252.encode(&format!("sep=;\n{};;;;\n", with(";"))).0.into_owned();
    for saved in [GRADEBOOK.into(), utf_16, code_page] {
        scratch.write("gradebook.csv", saved);
        scratch.command("export --canvas gradebook.csv --column").arg("lab 3").output().unwrap();
        let wanted = "Student,ID,Section,Lab 3 (880)\r\nPoints Possible,,,50\r\n\"Pérez, Ana\",4821,A,40.00\r\n";
        assert_eq!(scratch.read("grades/canvas.csv"), wanted);
        std::fs::remove_file(scratch.path("grades/canvas.csv")).unwrap();
    }
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let scratch = with_one_mark("bo.c");
    scratch.write("gradebook.csv", GRADEBOOK);
    File::create(scratch.path("huge.csv")).unwrap().set_len(33 << 20).unwrap();
    for (words, why) in [
        ("", "--moodle"),
        ("--canvas gradebook.csv", "--column: \"Lab 2 (870)\" or \"Lab 3 (880)\""),
        ("--moodle gradebook.csv", "give the grading worksheet"),
        ("--moodle huge.csv", "limit of 32 MiB"),
        ("class --moodle gradebook.csv", "holds no marks"),
    ] {
        assert_has(&scratch.nehmen(&format!("export {words}")).exits(2).stderr, why);
    }
    assert!(!scratch.has("grades/canvas.csv") && !scratch.has("grades/moodle.csv"));
}
