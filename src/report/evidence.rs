//! What a student is shown of a check that did not pass, as inert text of bounded length.

use std::fmt;

use crate::class::{Assessment, Check, Marked, Status};
use crate::session::Exhibit;
use crate::text::{inert, shell_line};

const LINES_AT_EACH_END: usize = 40;
const LONGEST_LINE: usize = 300;

pub(crate) struct Evidence {
    /// What was typed, what was expected and what came, as far as they apply.
    pub facts: Vec<(&'static str, String)>,
    /// What the output is: a game's, or a compiler's.
    pub heading: &'static str,
    pub output: String,
    /// The commands that repeat it.
    pub commands: String,
}

impl Evidence {
    pub fn of(check: &Marked, assessment: &Assessment) -> Option<Self> {
        if let Some(log) = assessment.log.as_ref().filter(|_| check.name == Check::Builds) {
            let (output, commands) = (excerpt(&log.lines), inert(&shell_line(&log.command)));
            return Some(Self { facts: Vec::new(), heading: "What the build wrote", output, commands });
        }
        let exhibit = exhibit_for(check, assessment)?;
        let typed: Vec<_> = exhibit.typed.iter().map(|line| if line.is_empty() { "(Enter)" } else { line }).collect();
        let mut facts = vec![("Typed", if typed.is_empty() { "Nothing".to_owned() } else { typed.join(", then ") })];
        if let Some(complaint) = &exhibit.complaint {
            facts.extend([("Expected", complaint.expected.clone()), ("Came", complaint.came.clone())]);
        }
        // `cat` leaves the keyboard connected, since many programs loop or crash at the end of their input.
        let input = format!("(printf '%s\\n' {}; cat) | ", shell_line(&exhibit.typed));
        let run = format!("{}{}", if typed.is_empty() { "" } else { &input }, shell_line(&assessment.run));
        let commands = [shell_line(&assessment.build), run].into_iter().filter(|line| !line.is_empty());
        Some(Self {
            facts: facts.into_iter().map(|(name, fact)| (name, inert(&fact))).collect(),
            heading: if exhibit.complaint.is_some() {
                "The shortest game that showed it"
            } else {
                "A game that could not be read"
            },
            output: excerpt(&exhibit.lines),
            commands: commands.map(|line| inert(&line)).collect::<Vec<_>>().join("\n"),
        })
    }
}

/// The game that fails a check. The first unknown check gets the game that was in the way.
pub(crate) fn exhibit_for<'a>(check: &Marked, Assessment { mark, dossier, .. }: &'a Assessment) -> Option<&'a Exhibit> {
    let first_unknown = mark.checks.iter().find(|other| other.status == Status::Unknown).map(|other| other.name);
    match check.status {
        Status::Failed => dossier.exhibit(check.name),
        _ if first_unknown == Some(check.name) => {
            dossier.unread.as_ref().or(dossier.fault.as_ref().filter(|_| check.name == Check::Builds))
        }
        _ => None,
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
