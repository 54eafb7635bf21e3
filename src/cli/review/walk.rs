//! The review at a terminal: one student after another, each with the question that would settle it.

use clap::Parser;

use super::decision_flags::DecisionFlags;
use super::reviewer::Reviewer;
use crate::class::{Choice, Mark, Place, Value};
use crate::cli::case_flags::reason;
use crate::cli::console;
use crate::cli::keyboard::Keyboard;
use crate::cli::results::text_width;
use crate::error::{Error, Result};
use crate::report::marks::review;
use crate::report::table::wrap;

const BRIEF: &str = "Or: play, pass CHECK, fail CHECK, score N, comment TEXT, skip, quit, or ?.";
const WORDS: &str = "  play [FILE]      Play it by hand, in the sandbox
  entry FILE       Mark it again, with this file as the program
  answer TEXT...   The same, with these answers before play; quote one that has a space
  arg WORD...      The same, with these arguments
  reply FORM       The same, with moves typed as in {heap} {take}
  dialect FILE     The same, with these patterns for reading it
  pass CHECK...    Pass builds, follows-rules, rejects-illegal, survives-junk or optimal
  fail CHECK...    Fail them
  score N          Give the whole score
  comment TEXT     Write to the student
  undo             Drop your decision
  Enter, or skip   Go to the next student
  quit             Leave; all that you decided is saved
";

enum Next {
    Stay,
    Student,
    Quit,
}

pub(super) fn through(reviewer: &mut Reviewer, places: &[Place]) -> Result<()> {
    let mut keyboard = reviewer.keyboard();
    for (place, number) in places.iter().zip(1..) {
        let mut shown = String::new();
        console::print(&format!("\n[{number} of {}] ", places.len()))?;
        loop {
            let mark = reviewer.mark(place)?;
            let text = screen(&mark);
            if text != shown {
                console::print(&text)?;
                shown = text;
            }
            console::print("> ")?;
            let Some(line) = keyboard.line() else { return Ok(()) };
            match obey(line.trim(), &mark, (reviewer, place), &mut keyboard) {
                Ok(Next::Stay) => {}
                Ok(Next::Student) => break,
                Ok(Next::Quit) => return Ok(()),
                Err(_) if keyboard.is_interrupted() => return Ok(()),
                Err(error) => console::tell(&format!("error: {error}")),
            }
        }
    }
    Ok(())
}

fn screen(mark: &Mark) -> String {
    let width = text_width();
    if !mark.needs_review() {
        return review::state(mark, width) + "Press Enter to go on, or type comment TEXT, undo, or ? for more.\n";
    }
    let choices = mark.question.choices().into_iter().zip(1..);
    let choices: String = choices.map(|(one, number)| wrap(&format!("{number}) {}", one.label), "  ", width)).collect();
    let (evidence, question) = (review::evidence(mark), review::question(mark, width));
    [review::state(mark, width), evidence, "\n".to_owned(), question, choices, wrap(BRIEF, "", width)].concat()
}

fn obey(line: &str, mark: &Mark, (reviewer, place): (&mut Reviewer, &Place), keyboard: &mut Keyboard) -> Result<Next> {
    let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
    let word = word.trim_start_matches('-').to_lowercase();
    let choices = if mark.needs_review() { mark.question.choices() } else { Vec::new() };
    let flags = match (&*word, word.parse::<usize>().ok()) {
        ("" | "skip", _) => return Ok(Next::Student),
        ("quit" | "q", _) => return Ok(Next::Quit),
        ("?" | "help", _) => return console::print(WORDS).map(|()| Next::Stay),
        ("play", _) => return reviewer.play(place, Some(rest).filter(|rest| !rest.is_empty())).map(|()| Next::Stay),
        ("undo" | "keep", _) => vec![format!("--{word}")],
        ("entry" | "answer" | "arg" | "reply" | "dialect" | "pass" | "fail" | "score" | "comment", _) => {
            flags_for(&word, rest, keyboard)?
        }
        (_, number) => match number.and_then(|number| choices.get(number.checked_sub(1)?)) {
            Some(Choice { flag, value: Value::None, .. }) => vec![format!("--{flag}")],
            Some(Choice { flag, value: Value::Given(value), .. }) => vec![format!("--{flag}={value}")],
            Some(Choice { flag, value: Value::Open(_), .. }) => flags_for(flag, rest, keyboard)?,
            None => return Err(Error::Invalid("that is none of the choices; type ? to see them".to_owned())),
        },
    };
    let flags = DecisionFlags::try_parse_from([String::new()].into_iter().chain(flags))
        .map_err(|error| Error::Invalid(reason(&error)))?;
    if !flags.is_empty() {
        reviewer.decide(place, &flags)?;
    }
    Ok(Next::Stay)
}

/// Asks for the value if `rest` has none. With no value there is no flag.
fn flags_for(flag: &str, rest: &str, keyboard: &mut Keyboard) -> Result<Vec<String>> {
    let mut value = rest.to_owned();
    if value.is_empty() {
        console::print(&format!("{flag}: "))?;
        value = keyboard.line().unwrap_or_default().trim().to_owned();
    }
    let values = match flag {
        "answer" | "arg" | "pass" | "fail" => shlex::split(&value),
        _ => Some(Vec::from_iter(Some(value).filter(|value| !value.is_empty()))),
    };
    let values = values.ok_or_else(|| Error::Invalid("a quote is not closed".to_owned()))?;
    Ok(values.iter().map(|value| format!("--{flag}={value}")).collect())
}
