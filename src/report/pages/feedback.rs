//! One student's page. It is given nothing of the others.

use std::io::{self, Write};

use askama::Template;

use super::class::{colour, headline};
use crate::class::{Assessment, Check, Mark, Marked, Status};
use crate::report::evidence::{Evidence, exhibit_for};
use crate::text::{inert, shell_line};

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    mark: &'a Mark,
    assigned: &'a str,
    run: String,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    check: &'a Marked,
    /// Left out where the evidence or an earlier part says the same.
    detail: Option<String>,
    evidence: Option<Evidence>,
    has_recording: bool,
}

/// `assigned` says which game was asked for.
pub(crate) fn write(assessment: &Assessment, assigned: &str, out: &mut dyn Write) -> io::Result<()> {
    let mark = &assessment.mark;
    let mut said = Vec::from_iter(mark.other_game.clone());
    let part = |check| {
        let evidence = Evidence::of(check, assessment);
        let is_told = |detail: &String| evidence.iter().flat_map(|one| &one.facts).any(|(_, fact)| fact == detail);
        let detail = Some(inert(&check.detail)).filter(|detail| !is_told(detail) && !said.contains(detail));
        said.extend(detail.clone());
        Part { check, detail, evidence, has_recording: exhibit_for(check, assessment).is_some() }
    };
    // A build that failed explains the rest, even if it is worth nothing itself.
    let is_shown =
        |check: &&Marked| check.max_points.0 > 0.0 || (check.name == Check::Builds && check.status != Status::Passed);
    let parts = mark.checks.iter().filter(is_shown).map(part).collect();
    Page { mark, assigned, run: inert(&shell_line(&assessment.run)), parts }.write_into(out)
}
