//! How the programs of one language are found, built and started. The built-in ones are in `languages.toml`.

use regex::{Captures, Regex, RegexBuilder};
use serde::de::DeserializeOwned;
use toml::Value;

use crate::text::{list, quote};

/// The language of the files that are run as they are.
pub(super) const EXECUTABLE: &str = "executable";
/// In `run`, the one executable that the build made.
pub(super) const BUILT: &str = "{built}";
/// In a build, the folder of the headers that stand in for Turbo C's and Microsoft's.
pub(super) const COMPAT: &str = "{compat}";

pub(super) const KEYS: [&str; 15] = [
    "extensions",
    "files",
    "headers",
    "priority",
    "comments",
    "entry",
    "imports",
    "name",
    "build",
    "fallback",
    "run",
    "build-options",
    "run-options",
    "libraries",
    "unsupported",
];
const PLACEHOLDERS: [&str; 7] = ["{entry}", "{sources}", "{folder}", "{class}", "{libraries}", COMPAT, BUILT];

#[derive(Clone, Debug, Default)]
pub(super) struct Language {
    pub title: String,
    pub extensions: Vec<String>,
    /// Whole names, in lower case.
    pub files: Vec<String>,
    pub headers: Vec<String>,
    pub priority: i64,
    comments: Option<Regex>,
    pub entry: Option<Regex>,
    pub imports: Option<Regex>,
    pub name: Option<Regex>,
    pub build: Vec<String>,
    /// Tried in turn after `build`.
    pub fallback: Vec<Vec<String>>,
    pub run: Vec<String>,
    pub build_options: Vec<String>,
    pub run_options: Vec<String>,
    pub libraries: Vec<(Regex, Vec<String>)>,
    unsupported: Vec<Regex>,
}

impl Language {
    pub fn new(title: String) -> Self {
        Self { title, priority: 1, ..Self::default() }
    }

    /// `key` is one of [`KEYS`].
    pub fn set(&mut self, key: &str, value: Value) -> Result<(), String> {
        let names = |value| -> Result<Vec<String>, String> {
            Ok(texts(value)?.iter().map(|name| name.trim_start_matches(['*', '.']).to_lowercase()).collect())
        };
        let maybe_pattern = |value| {
            Some(typed::<String>(value, "a pattern in quotes")?)
                .filter(|text| !text.is_empty())
                .map(pattern)
                .transpose()
        };
        match key {
            "extensions" => self.extensions = names(value)?,
            "files" => self.files = names(value)?,
            "headers" => self.headers = names(value)?,
            "priority" => self.priority = typed(value, "a whole number")?,
            "comments" => self.comments = maybe_pattern(value)?,
            "entry" => self.entry = maybe_pattern(value)?,
            "imports" => self.imports = maybe_pattern(value)?,
            "name" => self.name = maybe_pattern(value)?,
            // The fallback would undo a teacher's stricter flags.
            "build" => (self.build, self.fallback, self.build_options) = (command(value)?, Vec::new(), Vec::new()),
            "fallback" => {
                self.fallback = texts(value)?.into_iter().map(|line| command(line.into())).collect::<Result<_, _>>()?
            }
            "run" => (self.run, self.run_options) = (command(value)?, Vec::new()),
            "build-options" => self.build_options = command(value)?,
            "run-options" => self.run_options = command(value)?,
            "libraries" => {
                let pairs = typed::<toml::Table>(value, "a table of patterns and flags")?.into_iter();
                self.libraries =
                    pairs.map(|(text, flags)| Ok((pattern(text)?, command(flags)?))).collect::<Result<_, String>>()?;
            }
            _ => self.unsupported = texts(value)?.into_iter().map(pattern).collect::<Result<_, _>>()?,
        }
        Ok(())
    }

    pub fn check(&self) -> Result<(), String> {
        if self.run.is_empty() {
            Err("`run` is missing, as in run = \"lua {entry}\"".to_owned())
        } else if self.extensions.is_empty() && self.files.is_empty() && self.title != EXECUTABLE {
            Err("`extensions` is missing, as in extensions = [\"lua\"]".to_owned())
        } else {
            Ok(())
        }
    }

    /// Whether the build says what is run, so that its failure leaves other languages a chance.
    pub fn runs_what_it_builds(&self) -> bool {
        self.run.iter().any(|word| word.contains(BUILT))
    }

    /// `text` without its comments. The pattern matches quoted text too, only so that it is passed over.
    pub fn code(&self, text: &str) -> String {
        let blank = |found: &Captures<'_>| if found[0].starts_with('"') { found[0].to_owned() } else { " ".to_owned() };
        self.comments.as_ref().map_or(text.into(), |comments| comments.replace_all(text, blank)).into_owned()
    }

    /// The first of `lines` that hints that this machine, and not the program, is at fault.
    pub fn hint<'a>(&self, lines: &'a [String]) -> Option<&'a String> {
        lines.iter().find(|line| self.unsupported.iter().any(|pattern| pattern.is_match(line)))
    }
}

fn typed<T: DeserializeOwned>(value: Value, wanted: &str) -> Result<T, String> {
    value.try_into().map_err(|_| format!("expected {wanted}"))
}

/// A lone text is a list of one.
fn texts(value: Value) -> Result<Vec<String>, String> {
    typed(if value.is_array() { value } else { Value::Array(vec![value]) }, "text in quotes, or a list of such")
}

fn pattern(text: String) -> Result<Regex, String> {
    let failed = |error: regex::Error| error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
    RegexBuilder::new(&text).build().map_err(|error| format!("{} is no regex: {}", quote(&text), failed(error)))
}

/// A line that is split as a shell would, or a list of words.
fn command(value: Value) -> Result<Vec<String>, String> {
    let words = match value {
        Value::String(line) => {
            // A command that was pasted from a web page may be laid out with other spaces.
            shlex::split(&line.replace(|c: char| c.is_whitespace() && !c.is_ascii(), " "))
                .ok_or("a quote is not closed")?
        }
        other => typed(other, "a command in quotes")?,
    };
    if let Some(word) = words.iter().find(|word| matches!(word.as_str(), "&&" | "||" | "|" | ";" | ">" | "<")) {
        return Err(format!("no shell reads the command, so `{word}` would not work; write sh -c '…'"));
    }
    let is_name = |name: &&str| !name.is_empty() && name.chars().all(char::is_alphabetic);
    let named = words.iter().flat_map(|word| word.split('{').skip(1)).filter_map(|rest| Some(rest.split_once('}')?.0));
    match named.filter(is_name).map(|name| format!("{{{name}}}")).find(|name| !PLACEHOLDERS.contains(&name.as_str())) {
        Some(unknown) => Err(format!("{unknown} is none of {}", list(&PLACEHOLDERS, "and"))),
        None => Ok(words),
    }
}
