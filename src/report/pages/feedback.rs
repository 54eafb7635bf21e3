//! One student's page. It is given nothing of the others.

use std::io::{self, Write};

use askama::Template;

use super::class::{colour, headline};
use super::decision::{Decided, sets_score};
use crate::class::{Mark, Marked};
use crate::text::inert;

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    mark: &'a Mark,
    other_game: Option<&'a str>,
    /// Only a program that passes is shown one.
    sample: Option<&'a str>,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    check: &'a Marked,
    /// Left out where the evidence or an earlier part says the same.
    detail: Option<String>,
}

pub(crate) fn write<'a>(mark: &'a Mark, out: &mut dyn Write) -> io::Result<()> {
    // The teacher's page links to the check, so another game is told there if it can be.
    let is_said = |other: &&str| mark.shown_checks().any(|check| check.detail == *other);
    let (other_game, mut said) = (mark.other_game.as_deref().filter(|other| !is_said(other)), Vec::new());
    let part = |check: &'a Marked| {
        let is_told =
            |detail: &String| check.evidence.iter().flat_map(|one| &one.facts).any(|(_, fact)| fact == detail);
        let detail = Some(inert(&check.detail)).filter(|detail| !is_told(detail) && !said.contains(detail));
        said.extend(detail.clone());
        Part { check, detail }
    };
    let parts = mark.shown_checks().map(part).collect();
    let sample = mark.sample.as_deref().filter(|_| !mark.needs_review() && mark.failures().next().is_none());
    Page { mark, other_game, sample, parts }.write_into(out)
}
