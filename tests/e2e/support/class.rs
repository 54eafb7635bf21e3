//! Submissions to grade, and the marks that come back.

use std::io::{Cursor, Write};

use serde::Deserialize;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Ran, Scratch};

/// Plays 21 Flags faultlessly.
pub const CAREFUL: &str = include_str!("../../../fixtures/class/careful.c");

/// The budget is out of reach, so that no mark depends on the machine's speed.
pub const GRADE: &str = "grade --game flags21 --seed 1 --budget 600";

/// Declared apart from the product's type, so that a change to the JSON fails a test.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Mark {
    pub student: String,
    pub id: Option<String>,
    pub score: Option<f64>,
    pub max_score: f64,
    pub needs_review: bool,
    pub verdict: String,
    pub plays: Option<Vec<String>>,
    pub feedback: Option<String>,
    pub checks: Vec<Check>,
    pub review: Option<String>,
}

#[derive(Debug, Deserialize, PartialEq)]
pub struct Check {
    pub name: String,
    pub status: String,
    pub points: Option<f64>,
    pub max_points: f64,
    pub detail: String,
}

impl Mark {
    /// "ann 80 optimal", or "bo review".
    pub fn outline(&self) -> String {
        let failed =
            self.checks.iter().filter(|check| check.status == "failed").map(|check| format!(" {}", check.name));
        let score = self.score.map_or("review".to_owned(), |score| score.to_string());
        format!("{} {score}{}", self.student, failed.collect::<String>())
    }
}

pub fn outlines(marks: &[Mark]) -> Vec<String> {
    marks.iter().map(Mark::outline).collect()
}

impl Ran {
    #[track_caller]
    pub fn marks(&self) -> Vec<Mark> {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

impl Scratch {
    /// Grades with no sandbox, which not every machine has.
    #[track_caller]
    pub fn grade(&self, words: &str) -> Vec<Mark> {
        self.marks(&format!("{GRADE} --no-sandbox {words}"))
    }

    #[track_caller]
    pub fn marks(&self, command: &str) -> Vec<Mark> {
        let ran = self.nehmen(&format!("{command} --json"));
        let marks = ran.marks();
        ran.exits(marks.iter().any(|mark| mark.needs_review).into());
        marks
    }

    #[track_caller]
    pub fn feedback(&self, mark: &Mark) -> String {
        self.read(mark.feedback.as_deref().expect("a page"))
    }
}

/// [`CAREFUL`] with one piece of its text replaced.
#[track_caller]
pub fn careful_but(old: &str, new: &str) -> String {
    assert!(CAREFUL.contains(old), "{old}");
    format!("#include <string.h>\n#include <unistd.h>\n{}", CAREFUL.replace(old, new))
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
