//! `grade` takes submissions as they come, and nothing in one gets out of its folder.

use std::os::unix::fs::symlink;

use crate::support::class::{CAREFUL, GRADE, outlines, zipped};
use crate::support::{Scratch, assert_has};

const GOOD: &[u8] = CAREFUL.as_bytes();

#[test]
fn a_moodle_download_is_read_through_nested_zips_litter_and_encodings() {
    let scratch = Scratch::new();
    let windows = format!("\u{feff}/* Fähnchen */\n{CAREFUL}").replace('\n', "\r\n");
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"/* F\xe4hnchen */\n", GOOD].concat();
    let inner = zipped(&[(r"lab 1\MY GAME.C", &utf16), ("__MACOSX/lab 1/._x.c", b"x"), (r"lab 1\old.c~", b"x")]);
    let outer = zipped(&[("final.ZIP", &inner)]);
    scratch.write(
        "all.zip",
        zipped(&[
            ("week 3/Zoe\u{308} B_12_assignsubmission_file/work.zip", &outer),
            ("week 3/twin_13_assignsubmission_file_/a.c", &latin1),
            ("week 3/twin_14_assignsubmission_file_a.c", GOOD),
            ("week 3/.DS_Store", b"x"),
        ]),
    );
    assert_eq!(outlines(&scratch.grade("all.zip")), ["twin (13) 100", "twin (14) 100", "Zoë B 100"]);
}

#[test]
fn a_canvas_download_has_each_students_files_side_by_side() {
    let scratch = Scratch::new();
    scratch.write("class/first_LATE_101_9001_main-2.c", "#include \"rules.h\"\nint main(void) { return play(); }");
    scratch.write("class/first_101_9002_Rules.H", CAREFUL.replace("main", "play"));
    scratch.write("class/second_102_9003_flags.c", CAREFUL);
    assert_eq!(outlines(&scratch.grade("class")), ["first 100", "second 100"]);
}

#[test]
fn a_download_is_found_in_its_folder_and_nobody_is_lost() {
    let scratch = Scratch::new();
    let entries =
        [("first_101_9001_a.c", GOOD), ("first_101_9002_a-1.c", GOOD), ("second_102_9003_a.c.bak", &b"x"[..])];
    scratch.write("downloads/submissions.zip", zipped(&entries));
    scratch.write("downloads/old marks/grades.csv", "");
    scratch.write("downloads/old marks/students/first/index.html", "");
    assert_eq!(outlines(&scratch.grade("downloads")), ["first 100", "second review"]);
    scratch.write("one.zip", zipped(&[("lab in C#/a.c", GOOD), ("lab in C#/README", b"")]));
    assert_eq!(outlines(&scratch.grade("one.zip")), ["lab in C# 100"]);
}

#[test]
fn our_own_files_are_no_submissions_and_theirs_stay_as_they_are() {
    let scratch = Scratch::new();
    scratch.write("class/one/FLAGS.C", CAREFUL.replace('\n', "\r\n"));
    scratch.write("class/rubric.toml", "[points]\nbuilds = 1");
    for _ in 0..2 {
        assert_eq!(outlines(&scratch.grade("class --out class/marks --rubric class/rubric.toml")), ["one 1"]);
    }
    assert_eq!(scratch.list("class/one"), ["FLAGS.C"]);
    assert!(scratch.read("class/one/FLAGS.C").contains('\r'));
}

#[test]
fn a_path_in_a_zip_cannot_lead_out_and_no_link_is_followed() {
    let scratch = Scratch::new();
    let outside = scratch.path("outside.c").display().to_string();
    scratch.write("class/climber.zip", zipped(&[(&format!("../../../../../..{outside}"), GOOD), ("../a.c", GOOD)]));
    scratch.write("secret.c", CAREFUL);
    scratch.write("class/linker/README", "");
    symlink(scratch.path("secret.c"), scratch.path("class/linker/flags.c")).unwrap();
    symlink(scratch.path("secret.c"), scratch.path("class/pointer.c")).unwrap();
    assert_eq!(outlines(&scratch.grade("class")), ["climber 100", "linker review", "pointer review"]);
    assert!(!scratch.has("outside.c"));
}

#[test]
fn a_submission_past_a_limit_needs_a_review_and_the_limit_is_named() {
    let scratch = Scratch::new();
    scratch.write("class/1-large.c", "");
    std::fs::File::options().write(true).open(scratch.path("class/1-large.c")).unwrap().set_len(201 << 20).unwrap();
    let names: Vec<_> = (0..10_001).map(|number| number.to_string()).collect();
    scratch.write("class/2-many.zip", zipped(&names.iter().map(|name| (name.as_str(), &b""[..])).collect::<Vec<_>>()));
    scratch.write("class/3-deep.zip", zipped(&[(&format!("{}a.c", "d/".repeat(40)), GOOD)]));
    scratch.write("class/4-nested.zip", (0..3).fold(zipped(&[("a.c", GOOD)]), |zip, _| zipped(&[("a.zip", &zip)])));
    scratch.write("class/5-damaged.zip", &zipped(&[("a.c", GOOD)])[..100]);
    scratch.write("class/6-other.rar", "Rar!");
    let reasons = ["200 MiB", "10000 files", "32 deep", "3 deep", "cannot be opened as a zip", "6-other.rar"];
    let marks = scratch.grade("class");
    assert_eq!(marks.len(), reasons.len());
    for (mark, reason) in marks.iter().zip(reasons) {
        assert_eq!((mark.score, mark.needs_review), (None, true));
        assert_has(mark.review.as_deref().unwrap(), reason);
    }
}

#[test]
fn a_class_that_is_none_is_refused_before_anything_is_written() {
    let scratch = Scratch::new();
    scratch.write("empty/.hidden", "");
    scratch.write("flags.c", CAREFUL);
    for (class, cause) in
        [("missing", "cannot read"), ("empty", "holds no submission"), ("flags.c", "neither a folder")]
    {
        assert_has(&scratch.nehmen(&format!("{GRADE} --no-sandbox {class}")).exits(2).stderr, cause);
    }
    assert!(!scratch.has("grades"));
}

#[test]
fn each_platforms_download_has_one_row_a_student_with_their_id_and_their_latest_attempt() {
    let (main, brain) = (&b"int play(void); int main(void) { return play(); }"[..], CAREFUL.replace("main", "play"));
    let (brain, old) = (brain.as_bytes(), &b"int main("[..]);
    let metadata = "---\nsubmission_71:\n  :submitters:\n  - :name: Ann O'Lee\n    :sid: '1'\n  - :name: Bo Li\n  :results:\n    :name: x\n";
    let downloads: [(&[_], &str); 6] = [
        (&[("group1_48_99310_main.c", main), ("group1_48_99311_brain-1.c", brain)], "group1 100 48"),
        (&[("anon_Xk3Qa_99310_main.c", main), ("anon_Xk3Qa_99311_brain.c", brain)], "anon_Xk3Qa 100 Xk3Qa"),
        (
            &[("Default group_assignsubmission_file_main.c", main), ("Default group_assignsubmission_file_b.c", brain)],
            "Default group 100 ",
        ),
        (
            &[
                ("Lab_3_alee7_attempt_2026-09-30-23-00-00_a.c", old),
                ("Lab_3_alee7_attempt_2026-10-01-09-15-22_b.c", GOOD),
                ("Lab_3_alee7_attempt_2026-10-01-09-15-22.txt", b"Name: Ann Lee (alee7)\r\n"),
            ],
            "Ann Lee 100 alee7",
        ),
        (
            &[
                ("51-880 - Ann - Oct 9, 2026 1022 PM/a.c", old),
                ("51-880 - Ann - Oct 10, 2026 915 AM/a.c", GOOD),
                ("index.html", b""),
            ],
            "Ann 100 51",
        ),
        (
            &[
                ("assignment_5_export/submission_71/a.c", GOOD),
                ("assignment_5_export/submission_metadata.yml", metadata.as_bytes()),
            ],
            "Ann O'Lee, Bo Li 100 71",
        ),
    ];
    for (entries, wanted) in downloads {
        let scratch = Scratch::new();
        scratch.write("all.zip", zipped(entries));
        let rows: Vec<_> = scratch
            .grade("all.zip")
            .iter()
            .map(|mark| format!("{} {}", mark.outline(), mark.id.as_deref().unwrap_or("")))
            .collect();
        assert_eq!(rows, [wanted]);
    }
}

#[test]
fn attempts_whose_dates_cannot_be_read_need_a_review() {
    let scratch = Scratch::new();
    for folder in ["1-8 - Ann - 9 okt. 2026 1022", "1-8 - Ann - 1 nov. 2026 0800", "2-8 - Bo - 9 okt. 2026 1022"] {
        scratch.write(&format!("class/{folder}/a.c"), GOOD);
    }
    assert_eq!(outlines(&scratch.grade("class")), ["Ann review", "Bo 100"]);
}

#[test]
fn a_tar_file_is_unpacked_without_its_links() {
    let scratch = Scratch::new();
    scratch.write("secret.c", CAREFUL.replace("I win", "I won"));
    scratch.write("lab/flags.c", CAREFUL);
    symlink(scratch.path("secret.c"), scratch.path("lab/other.c")).unwrap();
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    tar.follow_symlinks(false);
    tar.append_dir_all("lab", scratch.path("lab")).unwrap();
    let packed = tar.into_inner().unwrap().finish().unwrap();
    scratch.write("class/cut.tgz", &packed[..packed.len() / 2]);
    scratch.write("class/whole.TAR.GZ", packed);
    assert_eq!(outlines(&scratch.grade("class")), ["cut review", "whole 100"]);
}

#[test]
fn names_and_sources_are_read_in_their_code_page() {
    let scratch = Scratch::new();
    // The second byte of the last character is a backslash, which would join the next line to the comment.
    let source = CAREFUL.replace("int flags = 21;", "// プレイヤーが入力した旗の数を読み込む機能\nint flags = 21;");
    let (name, placeholder) = (encoding_rs::SHIFT_JIS.encode("やまだ太郎の課題ソフト").0, "x".repeat(22));
    let mut zip = zipped(&[(&format!("{placeholder}.c"), &encoding_rs::SHIFT_JIS.encode(&source).0)]);
    while let Some(at) = zip.windows(22).position(|bytes| bytes == placeholder.as_bytes()) {
        zip[at..at + 22].copy_from_slice(&name);
    }
    scratch.write("all.zip", zip);
    assert_eq!(outlines(&scratch.grade("all.zip")), ["やまだ太郎の課題ソフト 100"]);
}

#[test]
fn names_that_only_look_like_canvass_do_not_make_one_student_of_a_class() {
    for lab in ["lab_3", "lab_12", "cs_101"] {
        let scratch = Scratch::new();
        let [cy, di] = ["2024001_cy", "2024002_di"].map(|student| format!("{lab}_{student}"));
        scratch.write(&format!("class/{cy}.c"), GOOD);
        scratch.write(&format!("class/{di}.c"), GOOD);
        scratch.write("all.zip", zipped(&[(&format!("{cy}.c"), GOOD), (&format!("{di}.c"), GOOD)]));
        for class in ["class", "all.zip"] {
            assert_eq!(outlines(&scratch.grade(class)), [format!("{cy} 100"), format!("{di} 100")]);
        }
    }
}
