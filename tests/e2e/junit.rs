//! JUnit as Jenkins reads it. The names and the form of a time are those of its xunit plugin's junit-10.xsd.

use crate::support::{RULES, Scratch};

/// Each test case's time, from a file that has only what the schema allows.
#[track_caller]
fn times(xml: &str) -> Vec<f64> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let mut times = Vec::new();
    for node in document.descendants().filter(roxmltree::Node::is_element) {
        let allowed: &[&str] = match node.tag_name().name() {
            "testsuites" => &["name", "time", "tests", "failures", "errors"],
            "testsuite" => &["name", "time", "tests", "failures", "errors", "skipped"],
            "testcase" => &["name", "time", "classname"],
            "failure" | "error" => &["type", "message"],
            "system-out" => &[],
            other => panic!("<{other}> in {xml}"),
        };
        assert!(node.attributes().all(|attribute| allowed.contains(&attribute.name())), "{xml}");
        if allowed.contains(&"time") {
            let time = node.attribute("time").unwrap();
            assert_eq!(time.split_once('.').unwrap().1.len(), 3, "{xml}");
            times.push(time.parse::<f64>().unwrap());
        }
    }
    let cases = times.split_off(2);
    assert!(times.iter().all(|total| (total - cases.iter().sum::<f64>()).abs() < 0.01), "{xml}");
    cases
}

#[test]
fn each_program_and_recording_has_its_time() {
    let scratch = Scratch::new();
    scratch.write_executable("slow", "#!/bin/sh\nsleep 0.3\nexec ./game\n");
    scratch.nehmen(&format!("audit {RULES} --attempts 1 --real-time --junit audit.xml slow missing")).exits(1);
    let audited = times(&scratch.read("audit.xml"));
    assert!(audited[0] >= 0.3 && audited[1] > 0.0, "{audited:?}");

    scratch.nehmen("replay sessions/slow.flawless.cast --real-time --junit replay.xml -- ./slow").exits(0);
    assert!(times(&scratch.read("replay.xml"))[0] >= 0.3);
}
