//! Results as JUnit XML, one test case a program or recording.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::table::{finding_lines, title};
use super::{Graded, Kind};
use crate::outcome::Verdict;
use crate::text::inert;

/// `unfinished` holds each name that has no result, and why; a missing case would look like a pass.
pub(crate) fn write(
    results: &[Graded],
    unfinished: &[(String, String)],
    kind: Kind,
    out: &mut dyn Write,
) -> io::Result<()> {
    let name = match kind {
        Kind::Hunt => "nehmen.play",
        Kind::Audit => "nehmen.audit",
        Kind::Replay => "nehmen.replay",
    };
    let mut suite = TestSuite::new(name);
    let errors = unfinished.iter().map(|(title, why)| {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(inert(why));
        TestCase::new(inert(title), status)
    });
    let mut total = Duration::ZERO;
    for mut case in results.iter().map(|result| test_case(result, kind)).chain(errors) {
        total += *case.time.get_or_insert_default();
        case.set_classname(name);
        suite.add_test_case(case);
    }
    suite.set_time(total);
    write_suites(vec![suite], out)
}

pub(super) fn write_suites(suites: Vec<TestSuite>, out: &mut dyn Write) -> io::Result<()> {
    let mut report = quick_junit::Report::new("nehmen");
    report.set_time(suites.iter().filter_map(|suite| suite.time).sum()).add_test_suites(suites);
    let xml = report.to_string().map_err(io::Error::other)?;
    // The library always counts skipped tests on the root, where Jenkins's schema forbids it.
    out.write_all(xml.replacen(r#" skipped="0""#, "", 1).as_bytes())
}

fn test_case(Graded { report, passed }: &Graded, kind: Kind) -> TestCase {
    let mut lines = vec![format!("{}: {}", report.verdict, report.detail)];
    lines.extend(report.recording.iter().map(|path| format!("recording: {}", path.display())));
    for (finding, recording) in report.findings.iter().flat_map(finding_lines) {
        lines.push(recording.map_or_else(|| finding.clone(), |path| format!("{finding} ({})", path.display())));
    }
    let story = lines.iter().map(|line| inert(line)).collect::<Vec<_>>().join("\n");

    let mut status = TestCaseStatus::success();
    if !passed {
        // Not understanding a program is our fault, so it must not read as the program's failure.
        let is_ours = report.verdict == Verdict::NotUnderstood && report.verified != Some(false);
        status = TestCaseStatus::non_success(if is_ours { NonSuccessKind::Error } else { NonSuccessKind::Failure });
        let kind = if report.verified == Some(false) { "not-verified" } else { report.verdict.name() };
        status.set_type(kind).set_message(inert(&report.detail)).set_description(story.as_str());
    }
    let mut case = TestCase::new(inert(&title(report, kind)), status);
    // The schema allows three decimals, and zero would read as not measured.
    case.set_time(report.duration.max(Duration::from_millis(1)));
    if *passed {
        case.set_system_out(story);
    }
    case
}
