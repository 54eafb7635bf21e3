//! The name and the roll number of whoever hands a session in, and the questions that they answer.

use serde::{Deserialize, Serialize};

use super::Setup;
use super::answers::question_at;
use super::page::Text;
use crate::parse::question::{GivenFlags, Personal};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Student {
    #[serde(default, rename = "student", skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roll: Option<String>,
    /// The name is typed without its spaces.
    #[serde(default, rename = "student_joined", skip_serializing_if = "std::ops::Not::not")]
    pub is_name_joined: bool,
}

impl Student {
    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }

    /// The flags that give them.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let words = |wanted: Personal| Some([wanted.flag().to_owned(), self.get(wanted)?.to_owned()]);
        [Personal::Name, Personal::Roll].into_iter().filter_map(words).flatten()
    }

    pub fn get(&self, wanted: Personal) -> Option<&str> {
        match wanted {
            Personal::Name => self.name.as_deref(),
            Personal::Roll => self.roll.as_deref(),
        }
    }

    fn to_type(&self, wanted: Personal) -> Option<String> {
        let is_joined = self.is_name_joined && wanted == Personal::Name;
        self.get(wanted).map(|value| if is_joined { value.replace(' ', "") } else { value.to_owned() })
    }
}

/// The questions of one game that the student's name or roll number has been typed at.
#[derive(Debug, Default)]
pub(crate) struct StudentAnswers {
    /// Their shapes.
    asked: Vec<u64>,
}

impl StudentAnswers {
    /// What to type, if `text` asks for what is known of the student. A question that comes again has refused the
    /// answer, or is for another player, so it gets none.
    pub fn answer(&mut self, setup: &Setup, text: &Text) -> Option<String> {
        let shape = text.question().filter(|_| !setup.student.is_unknown())?.last_sentence;
        if self.asked.contains(&shape) {
            return None;
        }
        let question = question_at(setup, text, &GivenFlags::default());
        let parts: Option<Vec<_>> = question.personal.iter().map(|&wanted| setup.student.to_type(wanted)).collect();
        let answer = Some(parts?.join(" ")).filter(|answer| !answer.is_empty() && question.is_safe(answer))?;
        self.asked.push(shape);
        Some(answer)
    }
}
