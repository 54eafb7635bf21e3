//! One student's feedback in a terminal.

use anstyle::{AnsiColor, Style};

use crate::class::{Mark, Marked, Status};
use crate::report::table::wrap;
use crate::text::inert;

const BOLD: Style = Style::new().bold();
const MARGIN: &str = "    ";

pub(crate) fn render(mark: &Mark, width: usize) -> String {
    let mut text = wrap(&mark.assigned, "", width);
    let mut said = Vec::new();
    for marked in mark.shown_checks() {
        text += &check(marked, !said.contains(&&marked.detail), width);
        said.push(&marked.detail);
    }
    format!("{text}\n{}{}", headline(mark), decision(mark, width))
}

fn check(check: &Marked, is_new: bool, width: usize) -> String {
    let (sign, colour) = match check.status {
        Status::Passed => (":)", AnsiColor::Green),
        Status::Failed => (":(", AnsiColor::Red),
        Status::Unknown => (":|", AnsiColor::Yellow),
    };
    let (colour, name, status) = (colour.on_default(), check.name, check.status);
    let points = check.points.map(|points| format!(", {points} of {}", check.max_points)).unwrap_or_default();
    let mut text = format!("\n{colour}{sign} {}: {} ({status}{points}){colour:#}\n", name.name(), name.title());
    let facts = check.evidence.iter().flat_map(|evidence| &evidence.facts);
    if is_new && !facts.clone().any(|(_, fact)| *fact == check.detail) {
        text += &wrap(&check.detail, MARGIN, width);
    }
    text.extend(check.untested.iter().map(|sentence| wrap(&format!("Not tested: {sentence}"), MARGIN, width)));
    text.extend(facts.map(|(name, fact)| wrap(&format!("{name}: {fact}"), MARGIN, width)));
    if let Some(evidence) = &check.evidence {
        let (output, commands) = (indented(&evidence.output, "    | "), indented(&evidence.commands, "      "));
        let by_hand: String = evidence.by_hand.iter().map(|sentence| wrap(sentence, MARGIN, width)).collect();
        text += &format!("{MARGIN}{}:\n{output}{by_hand}{MARGIN}To repeat it:\n{commands}", evidence.heading);
    }
    text
}

pub(super) fn headline(mark: &Mark) -> String {
    let score = mark.score().map_or("needs review".to_owned(), |score| format!("{score} of {}", mark.max_score()));
    format!("{BOLD}{}: {score}{BOLD:#}\n", inert(&mark.student))
}

/// The teacher's decision and comment, whether or not they are applied.
pub(super) fn decision(mark: &Mark, width: usize) -> String {
    let Some(decision) = &mark.decision else { return String::new() };
    let comment = decision.comment.iter().flat_map(|comment| comment.lines()).map(|line| format!("Comment: {line}"));
    decision.sentences().into_iter().chain(comment).map(|line| wrap(&line, "  ", width)).collect()
}

/// For text that is inert already, and must not be wrapped.
pub(super) fn indented(text: &str, margin: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}\n")).collect()
}
