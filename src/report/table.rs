//! Results as one table, followed by the details that need reading.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::columns::Columns;
use super::{Graded, Kind};
use crate::outcome::{Findings, Report, Verdict};
use crate::text::{inert, marked};

/// The rest of an audit's findings are in its JSON.
const LISTED_FINDINGS: usize = 5;

const BOLD: Style = Style::new().bold();

/// The text holds colour codes, which the console drops where they are not wanted.
pub(crate) fn render(results: &[Graded], kind: Kind, width: usize) -> String {
    let headings: &[&str] = match kind {
        Kind::Hunt => &["game", "verdict", "games", "how", "transcript"],
        Kind::Audit => &["program", "verdict", "games", "positions", "mistakes", "faults", "transcript"],
        Kind::Replay => &["recording", "replay", "verdict", "moves"],
    };
    let row = |result: &Graded| (cells(result, kind).iter().map(|cell| inert(cell)).collect(), colour(result));
    let mut columns = Columns::new(headings, results.iter().map(row).collect());
    // Where the files do not fit, the details name them.
    let has_files = kind == Kind::Replay || columns.width() <= width;
    if !has_files {
        columns.drop_last();
    }
    let mut text = columns.render(width);
    for result in results {
        let (report, file) = (&result.report, result.report.transcript.as_deref().filter(|_| !has_files));
        if results.len() == 1 || needs_reading(result, kind) {
            text += &details(report, kind, file, width);
        }
    }
    let unread = results.iter().filter(|result| !has_files && results.len() > 1 && !needs_reading(result, kind));
    let folders: BTreeSet<_> = unread.filter_map(|result| result.report.transcript.as_deref()?.parent()).collect();
    text.extend(
        folders
            .into_iter()
            .map(|folder| format!("\nThe transcripts are the .txt files in {}.\n", inert(&path(Some(folder))))),
    );
    text
}

fn cells(Graded { report, passed }: &Graded, kind: Kind) -> Vec<String> {
    let (name, verdict, attempts) = (title(report, kind), report.verdict.to_string(), report.attempts.to_string());
    let verdict =
        if report.verdict == Verdict::Won && !report.conceded { format!("{verdict} by the rules") } else { verdict };
    let file = path(report.transcript.as_deref());
    match kind {
        Kind::Hunt => {
            let cause = match (&report.decisive_mistake, report.verdict) {
                (Some(_), _) => "it slipped",
                (None, Verdict::Won) => "forced win",
                _ => "-",
            };
            vec![name, verdict, attempts, cause.to_owned(), file]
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

fn details(report: &Report, kind: Kind, file: Option<&Path>, width: usize) -> String {
    let see = |file: &Path, lead| format!("{lead}See {}\n", inert(&file.with_extension("txt").display().to_string()));
    let mut text = format!("\n{BOLD}{}{BOLD:#}\n{}", inert(&title(report, kind)), wrap(&report.detail, "  ", width));
    text.extend(file.map(|file| see(file, "  ")));
    // The detail has told of one fault and one mistake already.
    let is_news =
        |(finding, _): &(String, _)| finding.split_once(": ").is_none_or(|(_, words)| !report.detail.contains(words));
    let lines: Vec<_> = report.findings.iter().flat_map(finding_lines).filter(is_news).collect();
    for (finding, recording) in lines.iter().take(LISTED_FINDINGS) {
        text += &wrap(finding, "  - ", width);
        text.extend(recording.map(|recording| see(recording, "    ")));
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
    let mistakes = findings
        .mistakes
        .iter()
        .map(|mistake| (format!("mistake: it {}", mistake.finding.in_words()), mistake.recording.as_deref()));
    faults.chain(mistakes).collect()
}

pub(crate) fn wrap(text: &str, lead: &str, width: usize) -> String {
    let indent = " ".repeat(lead.len());
    let options = textwrap::Options::new(width).initial_indent(lead).subsequent_indent(&indent).break_words(false);
    // Flags and file names hold hyphens, and must stay whole to be copied.
    textwrap::fill(&inert(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}
