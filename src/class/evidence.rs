//! What a student is shown of a check that did not pass, as inert text of bounded length.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::build::BuildLog;
use crate::session::ExampleGame;
use crate::text::{inert, shell_line};

const LINES_AT_EACH_END: usize = 40;
const LONGEST_LINE: usize = 300;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// What was typed, what was expected and what came, as far as they apply.
    pub facts: Vec<(String, String)>,
    /// What the output is: a game's, or a compiler's.
    pub heading: String,
    pub output: String,
    /// The commands that repeat it.
    pub commands: String,
    /// The game is saved beside the student's page.
    pub has_recording: bool,
    /// How the program was started, where the cases of an assignment may differ in that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
}

impl Evidence {
    pub(super) fn of_build(log: &BuildLog) -> Self {
        let (output, commands) = (excerpt(&log.lines), inert(&shell_line(&log.command)));
        Self {
            facts: Vec::new(),
            heading: "What the build wrote".to_owned(),
            output,
            commands,
            has_recording: false,
            run: None,
        }
    }

    /// `build` and `run` are as the student would type them.
    pub(super) fn of_game(example: &ExampleGame, build: &[String], run: &[String]) -> Self {
        let typed: Vec<_> = example.typed.iter().map(|line| if line.is_empty() { "(Enter)" } else { line }).collect();
        let mut facts = vec![("Typed", if typed.is_empty() { "Nothing".to_owned() } else { typed.join(", then ") })];
        if let Some(complaint) = &example.complaint {
            facts.extend([("Expected", complaint.expected.clone()), ("Came", complaint.came.clone())]);
        }
        // `cat` leaves the keyboard connected, since many programs loop or crash at the end of their input.
        let input = format!("(printf '%s\\n' {}; cat) | ", shell_line(&example.typed));
        let run = format!("{}{}", if typed.is_empty() { "" } else { &input }, shell_line(run));
        let commands = [shell_line(build), run].into_iter().filter(|line| !line.is_empty());
        let heading = if example.complaint.is_some() {
            "The shortest game that showed it"
        } else {
            "A game that could not be read"
        };
        Self {
            facts: facts.into_iter().map(|(name, fact)| (name.to_owned(), inert(&fact))).collect(),
            heading: heading.to_owned(),
            output: excerpt(&example.lines),
            commands: commands.map(|line| inert(&line)).collect::<Vec<_>>().join("\n"),
            has_recording: true,
            run: None,
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.facts.iter().try_for_each(|(name, fact)| writeln!(f, "{name}: {fact}"))?;
        write!(f, "\n{}:\n{}\n\nTo repeat it:\n{}", self.heading, self.output, self.commands)
    }
}

fn excerpt(lines: &[String]) -> String {
    let cut = |line: &String| {
        let kept: String = line.chars().take(LONGEST_LINE).collect();
        inert(&kept) + if kept.len() < line.len() { "…" } else { "" }
    };
    let left_out = lines.len().saturating_sub(2 * LINES_AT_EACH_END);
    let (head, tail) = lines.split_at(LINES_AT_EACH_END.min(lines.len()));
    let gap = (left_out > 0).then(|| format!("[{left_out} more lines]"));
    head.iter().map(cut).chain(gap).chain(tail.iter().skip(left_out).map(cut)).collect::<Vec<_>>().join("\n")
}
