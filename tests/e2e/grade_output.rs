//! What `grade` writes: the pages, the sheet, JUnit and Gradescope's file.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::class::{CAREFUL, GRADE, careful_but};
use crate::support::{Ran, Scratch, assert_has, eventually, junit_cases};

fn lax() -> String {
    careful_but("take <= 3", "take <= 4")
}

#[test]
fn feedback_shows_the_shortest_game_and_its_commands_repeat_it() {
    let scratch = Scratch::new();
    scratch.write("class/lax/a.c", lax().replace("flags are left", "<b>flags</b> are left"));
    scratch.write("class/neighbour.c", CAREFUL);
    let page = scratch.feedback(&scratch.grade("class")[0]);
    assert_has(&page, "<dt>Typed</dt><dd>4</dd>\n<dt>Expected</dt><dd>That it refuses the move");
    assert!(!page.contains("<b>") && !page.contains("neighbour"), "{page}");

    let commands = page.split("To repeat it</h3>\n<pre>\n").nth(1).unwrap().split("</pre>").next().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &commands.replace("&#39;", "'")]).current_dir(scratch.path("class/lax")).stdin(Stdio::null());
    assert_has(&Ran::from(shell.output().unwrap()).stdout, "I take 0.\n17");
    let cast = "grades/students/lax/rejects-illegal.cast";
    scratch.nehmen(&format!("replay {cast} --expect accepts-illegal -- class/lax/a.out")).exits(0);
    assert!(!scratch.read(cast).contains(std::env::temp_dir().to_str().unwrap()));

    scratch.write("class/lax/a.c", CAREFUL);
    scratch.grade("class");
    assert_eq!(scratch.list("grades/students/lax"), ["index.html"]);
}

#[test]
fn the_sheet_the_teachers_page_and_junit_agree_and_keep_names_as_text() {
    let scratch = Scratch::new();
    scratch.write("class/=SUM(1,2).c", CAREFUL);
    scratch.write("class/<i>lax.c", lax());
    scratch.write("class/zero files/.keep", "");
    scratch.grade("class --junit marks.xml");
    let sheet = scratch.read("grades/grades.csv");
    assert!(sheet.starts_with("\u{feff}\"student\",\"score\",\"max_score\",\"needs_review\",\"builds\","), "{sheet}");
    assert_has(
        &sheet,
        "\r\n\"'=SUM(1,2)\",100,100,\"false\",20,20,20,20,20,\"flawless\",\"\",\"grades/students/SUM-1-2/index.html\",\"\"\r\n",
    );
    assert_has(&sheet, "\r\n\"zero files\",\"\",100,\"true\",");

    let page = scratch.read("grades/index.html");
    let at =
        ["zero-files", "i-lax", "SUM-1-2"].map(|folder| page.find(&format!("students/{folder}/index.html")).unwrap());
    assert!(at.is_sorted() && !page.contains("<i>"), "{page}");

    let cases = junit_cases(&scratch.read("marks.xml"));
    let not_passed: Vec<_> = cases.iter().filter(|case| !case.ends_with("passed")).take(2).collect();
    assert_eq!(
        (cases.len(), not_passed),
        (15, vec![&"rejects-illegal failure".to_owned(), &"builds error".to_owned()])
    );
}

#[test]
fn gradescope_gets_a_test_for_each_check_that_counts_and_nothing_for_what_is_in_doubt() {
    let scratch = Scratch::new();
    scratch.write("rubric.toml", "[points]\nrejects-illegal = 0.1\noptimal = 0.2");
    let results = || {
        scratch.grade("--rubric rubric.toml --gradescope results.json submission");
        serde_json::from_str::<Value>(&scratch.read("results.json")).unwrap()
    };
    scratch.write("submission/a.c", lax());
    let marked = results();
    let outline = |test: &Value| json!([test["score"], test["max_score"], test["status"]]);
    let tests: Vec<_> = marked["tests"].as_array().unwrap().iter().map(outline).collect();
    assert_eq!(json!([marked["score"], tests]), json!([0.2, [[0, 0.1, "failed"], [0.2, 0.2, "passed"]]]));
    assert_has(marked["tests"][0]["output"].as_str().unwrap(), "Typed: 4\nExpected: ");

    scratch.write("submission/b.c", CAREFUL);
    let doubtful = results();
    assert_eq!(json!([doubtful["score"], doubtful["extra_data"]["needs_review"]]), json!([0, true]));
    assert_has(doubtful["output"].as_str().unwrap(), "not clear which file");
    assert_has(doubtful["tests"][2]["name"].as_str().unwrap(), "optimal: It wins whenever it can (needs review)");
}

#[test]
fn after_ctrl_c_the_finished_marks_are_on_disk() {
    let scratch = Scratch::new();
    scratch.write("class/careful.c", CAREFUL);
    scratch.write("class/hangs", "#!/bin/sh\nsleep 600");
    scratch.write("tmp/.keep", "");
    let mut command = scratch.command(&format!("{GRADE} --no-sandbox --jobs 1 --timeout 600 class"));
    let child =
        command.env("TMPDIR", scratch.path("tmp")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually(|| scratch.has("grades/students/careful/index.html"));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    Ran::from(child.wait_with_output().unwrap()).exits(130);
    assert_has(&scratch.read("grades/grades.csv"), "\"careful\",100,");
    assert_has(&scratch.read("grades/grades.csv"), "\"hangs\",\"\",100,\"true\"");
    assert_eq!(scratch.list("tmp"), [".keep"]);
}
