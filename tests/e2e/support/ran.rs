//! A finished command, and the results that it printed.

use std::process::Output;

use serde::Deserialize;

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("nehmen writes UTF-8");
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// What `play --json` printed.
    #[track_caller]
    pub fn report(&self) -> Report {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// What `run`, `audit` or `replay` printed for `--json`.
    #[track_caller]
    pub fn reports(&self) -> Vec<Report> {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn only_report(&self) -> Report {
        let [report] = self.reports().try_into().expect("one result");
        report
    }

    /// Each result as its name and verdict.
    #[track_caller]
    pub fn verdicts(&self) -> Vec<String> {
        self.reports().iter().map(|report| format!("{} {}", report.game, report.verdict)).collect()
    }
}

/// Declared apart from the library's type, so that a change to the JSON fails a test.
#[derive(Debug, Deserialize)]
pub struct Report {
    pub game: String,
    pub verdict: String,
    pub detail: String,
    pub conceded: bool,
    pub plays: Option<Vec<String>>,
    pub first: Option<String>,
    pub moves: Vec<u32>,
    pub attempts: u64,
    pub coverage: Coverage,
    pub forced_win: Option<bool>,
    pub stand_in: bool,
    pub transcript: Option<String>,
    pub recording: Option<String>,
    pub verified: Option<bool>,
    #[serde(default)]
    pub mistakes: Vec<Mistake>,
    #[serde(default)]
    pub faults: Vec<Fault>,
}

#[derive(Debug, Deserialize)]
pub struct Coverage {
    pub seen: u64,
    pub total: u64,
}

#[derive(Debug, Deserialize)]
pub struct Mistake {
    pub sticks: u64,
    pub last: Vec<u32>,
    pub took: u32,
    pub winning_moves: Vec<u32>,
    pub recording: String,
}

#[derive(Debug, Deserialize)]
pub struct Fault {
    pub verdict: String,
    pub detail: String,
    pub recording: Option<String>,
}

impl Report {
    #[track_caller]
    pub fn is(self, verdict: &str) -> Self {
        assert_eq!(self.verdict, verdict, "{self:?}");
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert_has(&self.detail, words);
        self
    }

    #[track_caller]
    pub fn cast(&self) -> &str {
        self.recording.as_deref().expect("a recording")
    }
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}
