//! The flags that say who hands the sessions in.

use clap::Args;

use crate::reader::talk::Student;
use crate::text::inert;

/// Programs read a name into a small buffer, and the page has one line for it.
const MOST_CHARACTERS: usize = 80;

#[derive(Args, Debug)]
#[command(next_help_heading = "Hand-in")]
pub(super) struct StudentFlags {
    /// Your name: it is typed wherever a program asks for one, and heads the page
    #[arg(long = "student", value_name = "NAME", value_parser = parse_line)]
    student_name: Option<String>,

    /// Your roll number, used in the same way
    #[arg(long, value_name = "NUMBER", value_parser = parse_line)]
    roll: Option<String>,
}

impl StudentFlags {
    pub fn student(&self) -> Student {
        Student { name: self.student_name.clone(), roll: self.roll.clone(), is_name_joined: false }
    }
}

fn parse_line(text: &str) -> Result<String, String> {
    let length = text.trim().chars().count();
    if inert(text) != text {
        Err("it holds a line break or a control character".to_owned())
    } else if length == 0 {
        Err("it is empty".to_owned())
    } else if length > MOST_CHARACTERS {
        Err(format!("it has {length} characters, and the limit is {MOST_CHARACTERS}"))
    } else {
        Ok(text.trim().to_owned())
    }
}
