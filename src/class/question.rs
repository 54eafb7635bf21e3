//! The one question whose answer is likeliest to settle a review.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::check::{Check, Mark};
use crate::text::{inert, shell_line};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Question {
    /// The files that could be the program.
    Entry(Vec<String>),
    /// It does not build or start.
    Zero,
    /// It may need something that this machine lacks.
    Machine,
    Arguments,
    Answers,
    Reply,
    /// Its closing words when the human had moved last, and when it had.
    Ending([Option<String>; 2]),
    Passes(Check),
    /// There is a decision about other files.
    Keep,
    #[default]
    Score,
}

/// One answer to a question, as a flag of `nehmen review`.
pub(crate) struct Choice {
    /// Inert.
    pub label: String,
    pub flag: &'static str,
    pub value: Value,
}

pub(crate) enum Value {
    None,
    Given(String),
    /// The teacher has to fill it in. This is its name.
    Open(&'static str),
}

impl Question {
    pub fn text(&self) -> String {
        match self {
            Self::Entry(_) => "Which file is the program?",
            Self::Zero => "Is that the student's own fault?",
            Self::Machine => "Does this machine lack something? If so, install it and grade again.",
            Self::Arguments => "Which arguments does it need?",
            Self::Answers => "What has to be typed before the game begins?",
            Self::Reply => "How is a move typed?",
            Self::Ending(_) => "Which of its closings is the human's win?",
            Self::Passes(check) => return format!("{}: is that so?", check.title()),
            Self::Keep => "Does the earlier decision still hold?",
            Self::Score => "What is it worth?",
        }
        .to_owned()
    }

    pub fn choices(&self) -> Vec<Choice> {
        let choice = |label: &str, flag, value| Choice { label: inert(label), flag, value };
        let given = |label: &str, flag, value: &str| choice(label, flag, Value::Given(value.to_owned()));
        let score = choice("Give a score", "score", Value::Open("N"));
        let closing = |mover: &str, words: &Option<String>, misere| {
            let words = words.as_deref().unwrap_or("(no such game could be reached)");
            given(&format!("After {mover} moved last: {words}"), "misere", misere)
        };
        match self {
            Self::Entry(files) => files.iter().map(|file| given(file, "entry", file)).collect(),
            Self::Zero => vec![given("Yes, it earns nothing", "fail", Check::Builds.name()), score],
            Self::Machine => vec![given("No, it earns nothing", "fail", Check::Builds.name()), score],
            Self::Arguments => vec![choice("Give the arguments", "arg", Value::Open("WORD"))],
            Self::Answers => vec![choice("Give the answers, in order", "answer", Value::Open("TEXT"))],
            Self::Reply => vec![choice("Give the form, as in {heap} {take}", "reply", Value::Open("FORM"))],
            Self::Ending([ours, its]) => vec![closing("the human", ours, "false"), closing("the program", its, "true")],
            Self::Passes(check) => vec![given("Yes", "pass", check.name()), given("No", "fail", check.name())],
            Self::Keep => {
                vec![choice("Yes, apply it", "keep", Value::None), choice("No, drop it", "undo", Value::None)]
            }
            Self::Score => vec![score],
        }
    }
}

impl Mark {
    /// The inert command that gives `choice` for this student, whose marks are in `folder`.
    pub fn review_command(&self, folder: &Path, choice: &Choice) -> String {
        let word = |text: &str| shell_line(&[text.to_owned()]);
        let value = match &choice.value {
            Value::None => String::new(),
            // An optional value has to be joined to its flag.
            Value::Given(value) if choice.flag == "misere" => format!("={value}"),
            Value::Given(value) => format!(" {}", word(value)),
            Value::Open(name) => format!(" {name}"),
        };
        let (folder, student) = (word(&folder.to_string_lossy()), word(&self.student));
        inert(&format!("nehmen review {folder} --student {student} --{}{value}", choice.flag))
    }
}
