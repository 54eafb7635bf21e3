//! What the teacher reads in a review: where a student stands, the evidence, and the next step.

use std::path::Path;

use anstyle::Style;

use super::feedback::{decision, headline, indented};
use crate::class::{Choice, Mark, Status};
use crate::report::table::wrap;
use crate::text::{count, inert, list as in_words, shell_line};

const BOLD: Style = Style::new().bold();

/// The score or the reason for a review, the checks that did not pass, and any decision.
pub(crate) fn state(mark: &Mark, width: usize) -> String {
    let with = |status| {
        let names: Vec<_> = mark.checks.iter().filter(|one| one.status == status).map(|one| one.name.name()).collect();
        (!names.is_empty() && names.len() < mark.checks.len()).then(|| format!("{status}: {}", in_words(&names, "and")))
    };
    let lines = [mark.note().map(str::to_owned), with(Status::Failed), with(Status::Unknown)];
    let lines: String = lines.iter().flatten().map(|line| wrap(line, "  ", width)).collect();
    format!("{}{lines}{}", headline(mark), decision(mark, width))
}

/// What the build or the game that was in the way wrote.
pub(crate) fn evidence(mark: &Mark) -> String {
    let with = |status| mark.checks.iter().filter(move |check| check.status == status);
    let first = with(Status::Unknown).chain(with(Status::Failed)).find_map(|check| check.evidence.as_ref());
    first
        .map(|evidence| format!("\n  {}:\n{}", evidence.heading, indented(&evidence.output, "  | ")))
        .unwrap_or_default()
}

pub(crate) fn question(mark: &Mark, width: usize) -> String {
    format!("{BOLD}{}{BOLD:#}\n", wrap(&mark.question.text(), "", width).trim_end())
}

/// The question, and the command for each answer. A command is never broken, so that it can be pasted.
pub(crate) fn commands(mark: &Mark, folder: &Path, width: usize) -> String {
    let command = |choice: &Choice| {
        format!("{}      {}\n", wrap(&choice.label, "    ", width), mark.review_command(folder, choice))
    };
    wrap(&mark.question.text(), "  ", width) + &mark.question.choices().iter().map(command).collect::<String>()
}

pub(crate) fn list(marks: &[Mark], folder: &Path, width: usize) -> String {
    let each: Vec<_> = marks.iter().map(|mark| state(mark, width) + &commands(mark, folder, width)).collect();
    if marks.is_empty() { "Nobody needs a review.\n".to_owned() } else { each.join("\n") }
}

/// After a walk, with so many reviews `left` in the class.
pub(crate) fn progress(left: usize, folder: &Path, width: usize) -> String {
    let folder = inert(&shell_line(&[folder.to_string_lossy().into_owned()]));
    let words = match left {
        0 => format!("All is saved. To send the marks back, see `nehmen export {folder} --help`."),
        left => format!("All is saved, with {} left. To go on: nehmen review {folder}", count(left as u64, "review")),
    };
    format!("\n{}", wrap(&words, "", width))
}
