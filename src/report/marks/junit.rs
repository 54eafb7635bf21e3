//! The marks as JUnit XML: a suite for each student, and a case for each check that is worth points.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::class::{Mark, Marked, Status};
use crate::report::junit::write_suites;
use crate::text::inert;

pub(crate) fn write(marks: &[Mark], out: &mut dyn Write) -> io::Result<()> {
    write_suites(marks.iter().map(suite).collect(), out)
}

fn suite(mark: &Mark) -> TestSuite {
    let mut suite = TestSuite::new(inert(&mark.student));
    for check in mark.checks.iter().filter(|check| check.max_points.0 > 0.0) {
        let mut case = TestCase::new(check.name.name(), status(check));
        case.set_classname(inert(&mark.student)).set_time(Duration::ZERO);
        if check.status == Status::Passed {
            case.set_system_out(inert(&check.detail));
        }
        suite.add_test_case(case);
    }
    suite.set_time(mark.duration);
    suite
}

fn status(check: &Marked) -> TestCaseStatus {
    let mut status = match check.status {
        Status::Passed => return TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Unknown => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let kind = check.cause.map_or_else(|| check.status.to_string(), |cause| cause.to_string());
    status.set_type(kind).set_message(inert(&check.detail)).set_description(inert(&check.detail));
    status
}
