//! One student's page. It is given nothing of the others.

use std::io::{self, Write};

use askama::Template;

use super::class::{colour, headline};
use crate::class::{Mark, Marked};
use crate::text::{inert, shell_line};

#[derive(Template)]
#[template(path = "feedback.html")]
struct Page<'a> {
    mark: &'a Mark,
    run: String,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    check: &'a Marked,
    /// Left out where the evidence or an earlier part says the same.
    detail: Option<String>,
}

pub(crate) fn write<'a>(mark: &'a Mark, out: &mut dyn Write) -> io::Result<()> {
    let mut said = Vec::from_iter(mark.other_game.clone());
    let part = |check: &'a Marked| {
        let is_told =
            |detail: &String| check.evidence.iter().flat_map(|one| &one.facts).any(|(_, fact)| fact == detail);
        let detail = Some(inert(&check.detail)).filter(|detail| !is_told(detail) && !said.contains(detail));
        said.extend(detail.clone());
        Part { check, detail }
    };
    let parts = mark.shown_checks().map(part).collect();
    Page { mark, run: inert(&shell_line(&mark.run)), parts }.write_into(out)
}
