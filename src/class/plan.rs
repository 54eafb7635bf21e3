//! Which of a submission's files is the program, and the commands that build and start it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use regex::Regex;

use super::language::Language;
use super::sources::Source;
use super::{Question, Review};
use crate::text::{list, quote};

const NAMED_FILES: usize = 5;
const OFFERED_FILES: usize = 20;

pub(super) struct Plan {
    pub language: Language,
    /// Tried in turn until one succeeds. A language with no build has none.
    pub builds: Vec<Vec<String>>,
    pub run: Vec<String>,
    pub entry: PathBuf,
    /// A file that the program may need, but that its language's build does not take, such as C beside C++.
    pub left_out: Option<PathBuf>,
    /// Which of the executables that the build makes is the program, if the teacher has said.
    pub executable: Option<PathBuf>,
}

/// The best first. A Makefile's plan is followed by the one to use if it fails.
///
/// `chosen` is the teacher's choice: a source file, or an executable that a Makefile makes.
pub(super) fn plans(sources: &[Source<'_>], files: &[PathBuf], chosen: Option<&Path>) -> Vec<Result<Plan, Review>> {
    let imported = imported(sources);
    let own: Vec<_> = sources.iter().filter(|source| !source.is_header && !imported.contains(&source.path)).collect();
    let mut entries: Vec<_> = own.iter().copied().filter(is_entry).collect();
    if entries.iter().all(|entry| entry.language.runs_what_it_builds()) {
        // The compiler says best what is wrong with a program that has no beginning.
        entries.extend(own.iter().find(|source| !is_entry(source) && !source.language.build.is_empty()));
    }
    let mut executable = None;
    if let Some(chosen) = chosen {
        let programs = || sources.iter().filter(|source| !source.is_header);
        entries.retain(|entry| entry.language.runs_what_it_builds());
        match programs().find(|source| source.path == chosen) {
            Some(source) => entries = vec![source],
            None if entries.is_empty() => return vec![Err(no_such_program(chosen, programs().map(|one| &one.path)))],
            None => executable = Some(chosen.to_owned()),
        }
    }
    entries.sort_by_key(|entry| Reverse(entry.language.priority));
    let mut plans = Vec::new();
    for rivals in entries.chunk_by(|a, b| a.language.priority == b.language.priority) {
        let entry = the_one(rivals.to_vec());
        let is_last = !entry.as_ref().is_ok_and(|entry| entry.language.runs_what_it_builds());
        plans.push(entry.map(|entry| {
            let helpers =
                own.iter().filter(|source| std::ptr::eq(source.language, entry.language) && !is_entry(source));
            let is_other = |source: &&&Source<'_>| !std::ptr::eq(source.language, entry.language);
            let stranger = own.iter().filter(is_other).find(|source| source.shares_headers_with(entry));
            let plan = Plan::new(entry, helpers.filter(|helper| helper.path != entry.path).copied(), sources);
            Plan { left_out: stranger.map(|source| source.path.clone()), executable: executable.clone(), ..plan }
        }));
        if is_last {
            break;
        }
    }
    if plans.is_empty() {
        plans.push(Err(nothing_to_run(files)));
    }
    plans
}

/// How many of `sources` are a program that no other uses.
pub(super) fn count_programs(sources: &[Source<'_>]) -> usize {
    let imported = imported(sources);
    // A Makefile or a script beside the sources mostly builds them.
    let is_own = |source: &&Source<'_>| source.language.priority == 1 && !source.is_header && !source.is_test;
    let is_used = |source: &&Source<'_>| imported.contains(&source.path) || source.code.trim().is_empty();
    sources.iter().filter(|source| is_own(source) && is_entry(source) && !is_used(source)).count()
}

fn is_entry(source: &&Source<'_>) -> bool {
    source.language.entry.as_ref().is_none_or(|entry| entry.is_match(&source.code))
}

/// The files that another names, as in `helper.c`, `helper` or `package.helper`.
fn imported<'a>(sources: &'a [Source<'_>]) -> HashSet<&'a PathBuf> {
    let (mut by_name, mut by_stem) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    // A test imports the program that it tests.
    for source in sources.iter().filter(|source| !source.is_test) {
        for import in source.imports().into_iter().collect::<HashSet<_>>() {
            by_name.entry(import.to_lowercase()).or_default().push(&source.path);
            by_stem.entry(import.rsplit('.').next().map(OsStr::new)).or_default().push(&source.path);
        }
    }
    let is_used = |source: &&Source<'_>| {
        let users = by_name.get(&source.name()).into_iter().chain(by_stem.get(&source.path.file_stem()));
        source.language.imports.is_some() && users.flatten().any(|&user| *user != source.path)
    };
    sources.iter().filter(is_used).map(|source| &source.path).collect()
}

/// A wrong guess would give wrong marks, so only plain signs count. `main` is none: editors make such a file unasked.
fn the_one<'a, 'b>(mut rivals: Vec<&'a Source<'b>>) -> Result<&'a Source<'b>, Review> {
    let signs: [fn(&Source<'_>) -> bool; 3] =
        [|source| !source.code.trim().is_empty(), |source| !source.is_test, |source| source.name() == "__main__.py"];
    for sign in signs {
        if rivals.iter().any(|rival| sign(rival)) {
            rivals.retain(|rival| sign(rival));
        }
    }
    match rivals[..] {
        [first, ..]
            if rivals.len() == 1 || (!first.code.is_empty() && rivals.iter().all(|rival| rival.code == first.code)) =>
        {
            Ok(first)
        }
        _ => Err(ambiguous(rivals.iter().map(|rival| &rival.path))),
    }
}

pub(super) fn ambiguous<'a>(paths: impl Iterator<Item = &'a PathBuf> + Clone) -> Review {
    let why = format!("It is not clear which file is the program: {}.", some_of(paths.clone(), "or"));
    let files = paths.take(OFFERED_FILES).map(|path| path.to_string_lossy().into_owned());
    Review { why, question: Question::Entry(files.collect()) }
}

pub(super) fn no_such_program<'a>(chosen: &Path, paths: impl Iterator<Item = &'a PathBuf> + Clone) -> Review {
    let others = Some(some_of(paths.clone(), "and")).filter(|others| !others.is_empty());
    let others = others.map(|others| format!(" It has {others}.")).unwrap_or_default();
    let why = format!("{} is none of its programs in a known language.{others}", quote(&chosen.to_string_lossy()));
    Review { why, ..ambiguous(paths) }
}

fn nothing_to_run(files: &[PathBuf]) -> Review {
    Review::new(if files.is_empty() {
        "It holds no files.".to_owned()
    } else {
        format!("No program in a known language is among its files: {}.", some_of(files.iter(), "and"))
    })
}

fn some_of<'a>(paths: impl Iterator<Item = &'a PathBuf>, conjunction: &str) -> String {
    let mut names: Vec<_> = paths.map(|path| quote(&path.to_string_lossy())).collect();
    if names.len() > NAMED_FILES {
        let more = names.drain(NAMED_FILES - 1..).count();
        names.push(format!("{more} more"));
    }
    list(&names, conjunction)
}

impl Plan {
    fn new<'a>(entry: &'a Source<'a>, helpers: impl Iterator<Item = &'a Source<'a>>, all: &[Source<'_>]) -> Self {
        let language = entry.language;
        let mut distinct = HashSet::new();
        let helpers = helpers.filter(|helper| !helper.is_test && distinct.insert(&helper.code));
        let sources: Vec<_> = [entry].into_iter().chain(helpers).map(|source| as_word(&source.path)).collect();
        let is_needed = |(pattern, _): &&(Regex, _)| all.iter().any(|source| pattern.is_match(&source.code));
        let libraries: Vec<_> =
            language.libraries.iter().filter(is_needed).flat_map(|(_, flags)| flags.clone()).collect();
        let folder = entry.path.parent().map(as_word).filter(|folder| !folder.is_empty()).unwrap_or(".".to_owned());
        let values = [("{entry}", as_word(&entry.path)), ("{folder}", folder), ("{class}", main_class(entry))];
        let fill = |word: &String| match word.as_str() {
            "{sources}" => sources.clone(),
            "{libraries}" => libraries.clone(),
            _ => vec![values.iter().fold(word.clone(), |word, (name, value)| word.replace(name, value))],
        };
        let command = |words: &[String]| words.iter().flat_map(fill).collect::<Vec<_>>();
        let mut builds: Vec<_> =
            [&language.build].into_iter().chain(&language.fallback).map(|one| command(one)).collect();
        let mut distinct = HashSet::new();
        builds.retain(|build| !build.is_empty() && distinct.insert(build.clone()));
        Self {
            language: language.clone(),
            builds,
            run: command(&language.run),
            entry: entry.path.clone(),
            left_out: None,
            executable: None,
        }
    }
}

/// A name that begins like an option is not to be taken for one.
fn as_word(path: &Path) -> String {
    let word = path.to_string_lossy();
    if word.starts_with(['-', '@', '+']) { format!("./{word}") } else { word.into_owned() }
}

/// The package, and the outermost class around the entry point.
fn main_class(source: &Source<'_>) -> String {
    let start =
        source.language.entry.as_ref().and_then(|entry| entry.find(&source.code)).map_or(0, |found| found.start());
    let tokens = Regex::new(r#""(?:\\.|[^"\\\n])*"|'\\?.'|[{}]|\b(package|class|enum|interface|record)\s+([\w.$]+)"#);
    let (mut depth, mut package, mut class) = (0_usize, String::new(), None);
    for token in tokens.iter().flat_map(|tokens| tokens.captures_iter(&source.code[..start])) {
        match (&token[0], token.get(1).map(|keyword| keyword.as_str())) {
            ("{", _) => depth += 1,
            ("}", _) => depth = depth.saturating_sub(1),
            (_, Some("package")) if depth == 0 => package = format!("{}.", &token[2]),
            (_, Some(_)) if depth == 0 => class = Some(token[2].to_owned()),
            _ => {}
        }
    }
    package + &class.unwrap_or_else(|| source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests;
