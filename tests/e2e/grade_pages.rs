//! What the teacher's page and the students' pages say, and that their commands work as pasted.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::grade_cases::SOUND;
use crate::support::class::{CAREFUL, GRADE, careful_but, outlines, zipped};
use crate::support::{Ran, Scratch, assert_has};

const PLAYED: &str = "It played your program";
const REFUSAL: &str = r#"puts("That is not allowed.");"#;
/// It accepts a move of 4.
const LAX_SCRIPT: &str = r#"n=21
while [ $n -gt 1 ]; do
    printf '%s flags are left. Take 1, 2 or 3: ' $n; read -r take || exit 0
    case $take in [1-4]) echo "I take $((4 - take))."; n=$((n - 4));; *) echo "That is not allowed.";; esac
done
echo "The last flag is yours, so I win."
"#;

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn lax() -> String {
    careful_but("take <= 3", "take <= 4")
}

fn page_of(scratch: &Scratch, student: &str) -> String {
    scratch.read(&format!("grades/students/{student}/index.html"))
}

/// The text of each `pre` in `html`.
fn blocks(html: &str) -> Vec<String> {
    let entities = [("&#39;", "'"), ("&#34;", "\""), ("&#60;", "<"), ("&#62;", ">"), ("&#38;", "&")];
    let text = |rest: &str| {
        let block = rest.split("</pre>").next().unwrap().trim().to_owned();
        entities.iter().fold(block, |block, (entity, sign)| block.replace(entity, sign))
    };
    html.split("<pre>").skip(1).map(text).collect()
}

/// The output, the commands that repeat it, and those that replay it.
fn evidence(page: &str, check: &str) -> Vec<String> {
    blocks(page.split(&format!("id=\"{check}\"")).nth(1).unwrap().split("</section>").next().unwrap())
}

fn paste(scratch: &Scratch, folder: &str, commands: &str) -> Ran {
    let ours = Path::new(env!("CARGO_BIN_EXE_nehmen")).parent().unwrap();
    let path = format!("{}:{}", ours.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", commands]).current_dir(scratch.path(folder)).stdin(Stdio::null());
    shell.env("PATH", path).env("TMPDIR", scratch.path("")).output().unwrap().into()
}

#[test]
fn the_commands_work_as_pasted_from_the_top_of_each_submission() {
    let lax = lax();
    let reads_data = lax.replace("int flags = 21;", r#"int flags; fscanf(fopen("pile.txt", "r"), "%d", &flags);"#);
    let (included, bare) = (format!("#include \"game.h\"\n{lax}"), format!("#!/bin/sh\n{LAX_SCRIPT}"));
    grade_and_paste([
        ("bare", &[("play", bare.as_bytes())]),
        ("data", &[("README", b""), ("src/a.c", reads_data.as_bytes()), ("src/pile.txt", b"21")]),
        ("renamed", &[("FLAGS.C", included.as_bytes()), ("Game.H", b"")]),
        ("wrapped", &[("-lab 3/Ann's/a.c", lax.as_bytes())]),
    ]);
}

#[test]
#[ignore = "needs bash, make, Perl, Python and unzip"]
fn so_do_the_commands_that_use_other_tools() {
    let (lax, crlf) = (lax(), LAX_SCRIPT.replace('\n', "\r\n"));
    let inner = zipped(&[("code/a.c", lax.as_bytes())]);
    let cells = serde_json::json!([{"cell_type": "code", "source": ["%time\n", LAX_SCRIPT]}]);
    let notebook = serde_json::json!({"cells": cells, "metadata": {"language_info": {"file_extension": ".sh"}}});
    let scratch = grade_and_paste([
        ("made", &[("lab/Makefile", b"game: a.c\n\tcc -o game a.c\n"), ("lab/a.c", lax.as_bytes())]),
        ("nested", &[("lab/notes.txt", b""), ("lab/my code.zip", &inner)]),
        ("notebook", &[("game.ipynb", notebook.to_string().as_bytes())]),
        ("windows", &[("game.sh", crlf.as_bytes())]),
    ]);
    assert!(!scratch.has("home/notebook/game.sh"));
}

/// Each student's program accepts a move of 4, and the page's commands must show that at home.
fn grade_and_paste<const STUDENTS: usize>(class: [(&str, Files<'_>); STUDENTS]) -> Scratch {
    let scratch = Scratch::new();
    for (student, files) in class {
        scratch.write(&format!("class/{student}.zip"), zipped(files));
        files.iter().for_each(|(name, content)| scratch.write(&format!("home/{student}/{name}"), content));
    }
    let marks = scratch.grade("class");
    assert_eq!(outlines(&marks), class.map(|(student, _)| format!("{student} 80 rejects-illegal")));
    for (student, files) in class {
        let (page, top) = (page_of(&scratch, student), format!("home/{student}"));
        assert_has(&page, &format!("First unpack &#34;{student}.zip&#34;."));
        let [_, commands, replay] = &evidence(&page, "rejects-illegal")[..] else { panic!("{page}") };
        let cast = scratch.read(&format!("grades/students/{student}/rejects-illegal.cast"));
        scratch.write(&format!("{top}/rejects-illegal.cast"), cast);
        // One shell takes them all, so none may leave it in another folder.
        let ran = paste(&scratch, &top, &[&**commands, commands, replay].join("\n")).exits(0);
        assert_eq!((ran.stdout.matches("I take 0.\n17").count(), &*ran.stderr), (2, ""), "{commands}: {ran:?}");
        assert_has(&ran.stdout.split_whitespace().collect::<Vec<_>>().join(" "), "played the same game");
        for (name, content) in files {
            assert_eq!(fs::read(scratch.path(&format!("{top}/{name}"))).unwrap(), *content);
        }
    }
    scratch
}

#[test]
fn the_command_for_optimal_ends_with_the_move_that_threw_the_win_away() {
    let scratch = Scratch::new();
    let its_move = r#"printf("I take %d.\n", mine);"#;
    let slips = SOUND.replace(its_move, &format!("if (flags == 12) mine = 1; {its_move}"));
    let pause = r#"printf("Press Enter to continue..."); if (!fgets(line, sizeof line, stdin)) return 0; int mine ="#;
    scratch.write("class/late.c", &slips);
    scratch.write("class/pauses.c", slips.replace("int mine =", pause));
    let opening = r#"printf("%d flags are left.\n", flags); puts("I take 2."); flags -= 2; for (;;) {"#;
    scratch.write("class/first.c", SOUND.replace("for (;;) {", opening));
    scratch.marks("grade --no-sandbox --seed 1 --budget 600 --sticks 22 --max 3 --rule plain --misere --arg 22 class");
    for (student, slip, left) in [("first", "I take 2.", 20), ("late", "I take 1.", 11), ("pauses", "I take 1.", 11)] {
        let shown = evidence(&page_of(&scratch, student), "optimal");
        let then = format!("{left} flags are left. Take 1, 2 or 3:");
        assert!(shown[0].ends_with(&format!("<mark>{slip}</mark>\n{then}")), "{student}: {shown:?}");
        let ran = paste(&scratch, "class", &shown[1]);
        assert!(ran.stdout.trim_end().ends_with(&format!("{slip}\n{then}")), "{student}: {ran:?}");
        scratch.write("class/optimal.cast", scratch.read(&format!("grades/students/{student}/optimal.cast")));
        let replayed = paste(&scratch, "class", &shown[2]).exits(0).stdout;
        assert_has(&replayed.split_whitespace().collect::<Vec<_>>().join(" "), "It threw a win away: it took");
    }
}

#[test]
fn only_a_program_that_was_played_is_told_so_and_one_that_passes_gets_a_game() {
    let scratch = Scratch::new();
    scratch.write("class/aborts.c", careful_but("int flags = 21;", "int flags = 21; abort();"));
    scratch.write("class/careful.c", CAREFUL);
    scratch.write("class/empty/notes.txt", "");
    scratch.write("class/lax.c", lax());
    scratch.write("class/typo.c", careful_but("flags -= 4;", "flags -= 4"));
    scratch.grade("class");
    for student in ["aborts", "empty", "typo"] {
        let page = page_of(&scratch, student);
        assert!(![PLAYED, "shortest game", "sample game", "recorded game"].iter().any(|words| page.contains(words)));
    }
    let (careful, lax) = (page_of(&scratch, "careful"), page_of(&scratch, "lax"));
    assert!(careful.contains(PLAYED) && lax.contains(PLAYED) && !lax.contains("sample game"));
    let game = &evidence(&careful, "sample")[0];
    assert!(game.starts_with("21 flags are left") && game.ends_with("so I win."), "{game}");

    let class = scratch.read("grades/index.html");
    assert_has(&class, "(builds)</span></th>\n<td>2 failed, of 5 submissions; 1 unknown</td>");
    assert_has(&class, "(rejects-illegal)</span></th>\n<td>1 failed, of 2 programs that ran</td>");
    assert_has(&class, "<a href=\"students/lax/index.html#rejects-illegal\">We offered 4 from 21");
    assert!(!class.contains("title="), "{class}");
}

#[test]
fn no_path_of_the_teachers_reaches_a_student() {
    let scratch = Scratch::new();
    let tells = r#"char here[999]; printf("No %s/scores.txt\n", getcwd(here, 999)); fflush(stdout); abort();"#;
    scratch.write("class/tells.c", careful_but(REFUSAL, tells));
    scratch.write("class/unlinked.c", "int missing(void); int main(void) { return missing(); }");
    scratch.write("class/clashes.c", "#include <stdio.h>\nint puts; int main(void) {}");
    assert_grading_shows_no_path(&scratch);
    assert_has(&page_of(&scratch, "tells"), "No scores.txt");
}

#[test]
#[ignore = "needs make"]
fn nor_does_a_path_that_a_makefile_prints() {
    let scratch = Scratch::new();
    scratch.write("class/made/Makefile", "all:\n\t@echo error in $(CURDIR)/a.c; false\n");
    scratch.write("class/made/a.c", CAREFUL);
    scratch.write("class/unbuilt.c", "int main(");
    scratch.write("class/lax.c", lax());
    assert_grading_shows_no_path(&scratch);
    assert_has(&page_of(&scratch, "made"), "error in");
}

/// Some submission must need a review, and some other must leave a recording.
fn assert_grading_shows_no_path(scratch: &Scratch) {
    scratch.write("our temp/.keep", "");
    let mut grade = scratch.command(&format!("{GRADE} --no-sandbox class"));
    Ran::from(grade.env("TMPDIR", scratch.path("our temp")).output().unwrap()).exits(1);
    for student in scratch.list("grades/students") {
        for file in scratch.list(&format!("grades/students/{student}")) {
            let text = scratch.read(&format!("grades/students/{student}/{file}"));
            for ours in [scratch.path("").to_str().unwrap(), "our temp", "nehmen-", "/usr/"] {
                assert!(!text.contains(ours), "{ours} in {student}/{file}: {text}");
            }
        }
    }
    scratch.nehmen("replay grades/students").exits(0);
}

#[test]
fn a_review_has_its_command_and_both_pages_show_the_decision_as_the_teachers() {
    let scratch = Scratch::new();
    scratch.write("class/Ann O'Neil/a.c", CAREFUL);
    scratch.write("class/Ann O'Neil/b.c", lax());
    scratch.write("class/bo.c", lax());
    scratch.grade("class");
    let class = scratch.read("grades/index.html");
    assert_has(&class, "Which file is the program?");
    paste(&scratch, "", &blocks(&class)[0]).exits(0);
    assert_has(&scratch.read("grades/index.html"), "The teacher named &#34;a.c&#34; as the program.");

    scratch.nehmen("review grades --student bo --fail optimal --score 90 --comment 'Good <b>work</b>.\nMind 4.'");
    let pages = || [scratch.read("grades/index.html"), page_of(&scratch, "bo")];
    for page in pages() {
        assert_has(&page, "<blockquote>Good &#60;b&#62;work&#60;/b&#62;.\nMind 4.</blockquote>");
        assert_has(&page, "90 of 100. That counts in place of the points for the checks, which add up to 60.");
        assert!(page.matches("by the teacher").count() == 2 && !page.contains("not applied"), "{page}");
    }
    scratch.write("class/bo.c", CAREFUL);
    scratch.grade("class");
    for page in pages() {
        assert_has(&page, "From the teacher, earlier: not applied");
        assert!(!page.contains("by the teacher") && !page.contains("That counts"), "{page}");
    }
}

#[test]
fn the_banner_blames_a_flag_only_where_one_could_be_the_cause() {
    let banner = |source: &str| {
        let scratch = Scratch::new();
        ["a", "b", "c"].iter().for_each(|name| scratch.write(&format!("class/{name}.c"), source));
        scratch.grade("class --arg 21");
        let page = scratch.read("grades/index.html");
        page.lines().filter(|line| line.contains("Most of the class")).collect::<String>()
    };
    for (source, cause, is_blamed) in [
        (careful_but(REFUSAL, "if (line[0] == 'a') abort(); puts(\"No.\");"), "fragile", false),
        (SOUND.replace("(flags - 1) % 4", "1"), "flawed", false),
        (SOUND.replace("take < 1 ||", "(take < 1 && line[0] != '0') ||"), "accepts-illegal", false),
        (lax(), "accepts-illegal", true),
    ] {
        let banner = banner(&source);
        assert_eq!((banner.contains(cause), banner.contains("flag")), (true, is_blamed), "{banner}");
    }
}
