//! What a student is shown of a game or a build, as inert text of bounded length.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::build::{BuildLog, Built};
use super::check::{Check, Mark};
use super::language::EXECUTABLE;
use super::steps::{Steps, typed, word};
use crate::session::{ExampleGame, without_our_paths};
use crate::text::inert;

const LINES_AT_EACH_END: usize = 40;
const LONGEST_LINE: usize = 300;
/// In other languages a reader may swallow all the lines that wait, as each new `Scanner` does in Java.
const KEEP_WAITING_LINES: [&str; 8] = ["c", "cpp", "make", "perl", "python", "ruby", "rust", "shell"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Evidence {
    /// What was typed, what was expected and what came, as far as they apply.
    pub facts: Vec<(String, String)>,
    /// What the output is: a game's, or a compiler's.
    pub heading: String,
    pub output: String,
    /// The line of `output` that shows a mistake.
    pub mistaken_line: Option<usize>,
    /// Sentences on what has to be done before the commands can work.
    pub by_hand: Vec<String>,
    /// The commands that repeat it, from the top of the submission.
    pub commands: String,
    /// Those that replay the game that is saved beside the student's page, once that file is at the top too.
    pub replay: Option<String>,
    /// The commands type into the program, and leave it waiting for more.
    pub types: bool,
}

impl Evidence {
    pub(super) fn of_build(log: &BuildLog, steps: &Steps) -> Self {
        Self {
            heading: "What the build wrote".to_owned(),
            output: excerpt(&log.lines),
            by_hand: steps.by_hand(),
            commands: steps.script(&[typed(&log.command)]),
            ..Self::default()
        }
    }

    /// `run` starts what was `built`, with this game's arguments.
    pub(super) fn of_game(check: Check, example: &ExampleGame, built: &Built, run: &[String], steps: &Steps) -> Self {
        let lines: Vec<_> = example.typed.iter().map(|line| if line.is_empty() { "(Enter)" } else { line }).collect();
        let mut facts = vec![("Typed", if lines.is_empty() { "Nothing".to_owned() } else { lines.join(", then ") })];
        if let Some(complaint) = &example.complaint {
            facts.extend([("Expected", complaint.expected.clone()), ("Came", complaint.came.clone())]);
        }
        let heading = match (example.has_begun, &example.complaint) {
            (false, _) => "What it wrote",
            (true, None) => "A game that could not be read",
            (true, Some(_)) if check == Check::Optimal => "The shortest game, up to the move that threw the win away",
            (true, Some(_)) => "The shortest game that showed it",
        };
        // An archive may have lost the execute bit.
        let chmod = (built.language.title == EXECUTABLE).then(|| format!("chmod +x {}", word(&built.entry)));
        let build = Vec::from_iter(chmod.into_iter().chain((!built.build.is_empty()).then(|| typed(&built.build))));
        let script = |last: String| steps.script(&[&build[..], &[last]].concat());
        // Only the shell that the student pasted into still knows where the top is.
        let (cast, run) = (format!("{}.cast", check.name()), typed(run));
        let replay = match steps.moves() {
            true => format!("cast=\"$PWD/{cast}\"\n{}", script(format!("nehmen replay \"$cast\" -- {run}"))),
            false => script(format!("nehmen replay {cast} -- {run}")),
        };
        let compiler = "It builds only with a compiler like your own, which has what nehmen stood in for.";
        Self {
            facts: facts.into_iter().map(|(name, fact)| (name.to_owned(), inert(&fact))).collect(),
            heading: heading.to_owned(),
            output: excerpt(&example.lines),
            mistaken_line: example.mistaken_line.and_then(|line| place_in_excerpt(line, example.lines.len())),
            by_hand: steps.by_hand().into_iter().chain(built.has_stand_ins().then(|| compiler.to_owned())).collect(),
            commands: script(format!("{}{run}", input(&example.typed, &built.language.title))),
            replay: example.has_begun.then_some(replay),
            types: !lines.is_empty(),
        }
    }
}

/// The start of a pipe that types `lines`.
///
/// `cat` leaves the keyboard connected, since many programs loop or crash at the end of their input.
fn input(lines: &[String], language: &str) -> String {
    match (lines, typed(lines)) {
        ([], _) => String::new(),
        (_, lines) if KEEP_WAITING_LINES.contains(&language) => format!("(printf '%s\\n' {lines}; cat) | "),
        (_, lines) => format!("(for line in {lines}; do sleep 1; printf '%s\\n' \"$line\"; done; cat) | "),
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.facts.iter().try_for_each(|(name, fact)| writeln!(f, "{name}: {fact}"))?;
        write!(f, "\n{}:\n{}\n\n", self.heading, self.output)?;
        self.by_hand.iter().try_for_each(|sentence| writeln!(f, "{sentence}"))?;
        write!(f, "To repeat it:\n{}", self.commands)
    }
}

impl Mark {
    /// Takes the paths of this machine out of all that a student reads. The reason for a review is the teacher's.
    pub(super) fn hide_our_paths(&mut self) {
        let mut texts = Vec::from_iter(self.other_game.iter_mut().chain([&mut self.assigned]));
        for check in &mut self.checks {
            texts.extend(check.untested.iter_mut().chain([&mut check.detail]));
            texts.extend(check.evidence.iter_mut().flat_map(|one| &mut one.facts).map(|(_, fact)| fact));
        }
        texts.into_iter().for_each(|text| *text = without_our_paths(text));
    }
}

pub(super) fn excerpt(lines: &[String]) -> String {
    let cut = |line: &String| {
        let line = without_our_paths(line);
        let kept: String = line.chars().take(LONGEST_LINE).collect();
        inert(&kept) + if kept.len() < line.len() { "…" } else { "" }
    };
    let left_out = lines.len().saturating_sub(2 * LINES_AT_EACH_END);
    let (head, tail) = lines.split_at(LINES_AT_EACH_END.min(lines.len()));
    let gap = (left_out > 0).then(|| format!("[{left_out} more lines]"));
    head.iter().map(cut).chain(gap).chain(tail.iter().skip(left_out).map(cut)).collect::<Vec<_>>().join("\n")
}

/// Where `line` stands in the excerpt of so many `lines`, unless it is left out.
fn place_in_excerpt(line: usize, lines: usize) -> Option<usize> {
    match lines.saturating_sub(2 * LINES_AT_EACH_END) {
        left_out if left_out == 0 || line < LINES_AT_EACH_END => Some(line),
        left_out => (line >= LINES_AT_EACH_END + left_out).then(|| line - left_out + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_found_again_in_an_excerpt() {
        for count in [3, 80, 81, 200] {
            let lines: Vec<_> = (0..count).map(|line| line.to_string()).collect();
            let excerpt = excerpt(&lines);
            for (at, line) in lines.iter().enumerate() {
                assert_eq!(place_in_excerpt(at, count), excerpt.lines().position(|kept| kept == line));
            }
        }
    }
}
