//! Results as one table, followed by the details that need reading.

use std::fmt::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Graded, Kind};
use crate::outcome::{Findings, Report, Verdict};
use crate::text::{inert, marked};

/// The rest of an audit's findings are in its JSON.
const LISTED_FINDINGS: usize = 5;

const BOLD: Style = Style::new().bold();

/// The text holds colour codes, which the console drops where they are not wanted.
pub(crate) fn render(results: &[Graded], kind: Kind, width: usize) -> String {
    let headings: &[&str] = match kind {
        Kind::Hunt => &["game", "verdict", "attempts", "its decisive mistake", "file"],
        Kind::Audit => &["program", "verdict", "games", "positions", "mistakes", "faults", "file"],
        Kind::Replay => &["recording", "replay", "verdict", "moves"],
    };
    let mut rows = vec![(headings.iter().map(|&heading| heading.to_owned()).collect::<Vec<_>>(), None)];
    rows.extend(
        results
            .iter()
            .map(|result| (cells(result, kind).iter().map(|cell| inert(cell)).collect(), Some(colour(result)))),
    );
    let widths: Vec<_> =
        (0..headings.len()).map(|column| rows.iter().map(|(row, _)| row[column].width()).max().unwrap_or(0)).collect();

    let mut text = String::new();
    for (row, colour) in &rows {
        for (column, cell) in row.iter().enumerate() {
            let style = colour.map_or(BOLD, |colour| if column == 1 { colour } else { Style::new() });
            let padding = if column + 1 == row.len() { 0 } else { widths[column] - cell.width() + 2 };
            let _ = write!(text, "{style}{cell}{style:#}{:padding$}", "");
        }
        text.push('\n');
    }
    for result in results.iter().filter(|result| results.len() == 1 || needs_reading(result, kind)) {
        text += &details(&result.report, kind, width);
    }
    text
}

fn cells(Graded { report, passed }: &Graded, kind: Kind) -> Vec<String> {
    let (name, verdict, attempts) = (title(report, kind), report.verdict.to_string(), report.attempts.to_string());
    let verdict =
        if report.verdict == Verdict::Won && !report.conceded { format!("{verdict} by the rules") } else { verdict };
    let file = path(report.transcript.as_deref());
    match kind {
        Kind::Hunt => {
            let mistake = match (&report.decisive_mistake, report.verdict) {
                (Some(mistake), _) => mistake.to_string(),
                (None, Verdict::Won) => "none needed".to_owned(),
                _ => "-".to_owned(),
            };
            vec![name, verdict, attempts, mistake, file]
        }
        Kind::Audit => {
            let (mistakes, faults) =
                report.findings.as_ref().map_or((0, 0), |found| (found.mistakes.len(), found.faults.len()));
            let positions = format!("{} of {}", report.coverage.seen, report.coverage.total);
            vec![name, verdict, attempts, positions, mistakes.to_string(), faults.to_string(), file]
        }
        Kind::Replay => {
            let verdict = marked(verdict, report.stand_in);
            vec![name, if *passed { "verified" } else { "failed" }.to_owned(), verdict, report.moves.len().to_string()]
        }
    }
}

pub(super) fn title(report: &Report, kind: Kind) -> String {
    match kind {
        Kind::Replay => path(report.recording.as_deref()),
        Kind::Hunt | Kind::Audit => marked(&report.game, report.stand_in),
    }
}

fn path(path: Option<&Path>) -> String {
    path.map_or("-".to_owned(), |path| path.display().to_string())
}

fn colour(result: &Graded) -> Style {
    let colour = match result.report.verdict {
        _ if result.passed => AnsiColor::Green,
        Verdict::Lost | Verdict::Flawed | Verdict::NotUnderstood if result.report.verified.is_none() => {
            AnsiColor::Yellow
        }
        _ => AnsiColor::Red,
    };
    colour.on_default()
}

fn needs_reading(Graded { report, passed }: &Graded, kind: Kind) -> bool {
    !passed || report.has_caveat || (kind == Kind::Audit && report.verdict != Verdict::Flawless)
}

fn details(report: &Report, kind: Kind, width: usize) -> String {
    let mut text = format!("\n{BOLD}{}{BOLD:#}\n{}", inert(&title(report, kind)), wrap(&report.detail, "  ", width));
    let lines = report.findings.as_ref().map(finding_lines).unwrap_or_default();
    for (finding, recording) in lines.iter().take(LISTED_FINDINGS) {
        text += &wrap(finding, "  - ", width);
        text.extend(recording.map(|recording| format!("    {}\n", inert(&recording.display().to_string()))));
    }
    if lines.len() > LISTED_FINDINGS {
        let _ = writeln!(text, "  - and {} more, which --json lists", lines.len() - LISTED_FINDINGS);
    }
    text
}

/// Each finding in words, with its recording.
pub(super) fn finding_lines(findings: &Findings) -> Vec<(String, Option<&Path>)> {
    let faults = findings
        .faults
        .iter()
        .map(|fault| (format!("{}: {}", fault.finding.verdict, fault.finding.detail), fault.recording.as_deref()));
    let mistakes =
        findings.mistakes.iter().map(|mistake| (format!("mistake: {}", mistake.finding), mistake.recording.as_deref()));
    faults.chain(mistakes).collect()
}

pub(crate) fn wrap(text: &str, lead: &str, width: usize) -> String {
    let indent = " ".repeat(lead.len());
    let options = textwrap::Options::new(width).initial_indent(lead).subsequent_indent(&indent).break_words(false);
    // Flags and file names hold hyphens, and must stay whole to be copied.
    textwrap::fill(&inert(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}
