//! Holds the referee to the dialogues in `fixtures/corpus`, whose README describes their fields.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::truth::{Mark, Read, Truth};
use super::{Setup, dialect, referee, script, setup};
use crate::theory::game::{Amounts, Move, Opening, Player, Position, Rules};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Dialogue {
    rules: Flags,
    /// The program's true rules, where they are not those given.
    plays: Option<Flags>,
    first: Option<Player>,
    #[serde(default)]
    enforce_first: bool,
    #[serde(default)]
    answers: Vec<String>,
    dialect: Option<String>,
    script: String,
    verdict: String,
    moves: Vec<Move>,
    #[serde(default)]
    last_optional: bool,
    conceded: Option<bool>,
    #[serde(default)]
    says: Vec<String>,
    #[serde(default)]
    may_miss: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Flags {
    sticks: u64,
    /// The referee is not told `sticks`.
    auto: bool,
    heaps: Vec<u64>,
    half: bool,
    max: Option<u32>,
    moves: Vec<u32>,
    ban: Vec<usize>,
    misere: bool,
}

impl Flags {
    fn rules(&self) -> Rules {
        let amounts = match self.max {
            Some(max) => Rules::up_to(max),
            None if self.moves.is_empty() => Ok(Rules::of(if self.half { Amounts::Half } else { Amounts::Any })),
            None => Rules::with_moves(self.moves.clone()),
        };
        amounts.and_then(|rules| rules.forbid_ago(&self.ban)).unwrap().misere(self.misere)
    }

    fn opening(&self) -> Position {
        if self.heaps.is_empty() { Position::opening(self.sticks) } else { Position::of_heaps(&self.heaps).unwrap() }
    }
}

impl Dialogue {
    /// A slip in the data must not pass for the reader's.
    fn check_itself(&self) -> Result<(), String> {
        let flags = self.plays.as_ref().unwrap_or(&self.rules);
        let rules = flags.rules();
        let end = self.moves.iter().try_fold(flags.opening(), |position, &take| {
            rules.try_move(position, take).map_err(|why| format!("its own move {take} is illegal: {why}"))
        })?;
        if self.verdict == "won" && end.sticks() > rules.max_take().into() {
            return Err(format!("it is called won with {} left", end.sticks()));
        }
        Ok(())
    }

    fn setup(&self) -> Result<Setup, String> {
        let mut setup = setup(self.rules.rules(), self.rules.sticks);
        let opening = self.rules.opening();
        setup.opening = if self.rules.auto { Opening::dealt_like(opening) } else { Opening::Fixed(opening) };
        setup.form = opening.has_heaps().then(|| "{heap} {take}".parse().unwrap());
        (setup.first, setup.is_audit) = (self.first, self.enforce_first);
        setup.answers.clone_from(&self.answers);
        if let Some(file) = &self.dialect {
            setup.dialect = dialect(file)?;
        }
        Ok(setup)
    }

    fn check_reader(self) -> Result<(), String> {
        let mut referee = referee(self.setup()?);
        let played = script::play(&mut referee, &self.script)?;
        let read = Read::new(&played.ruling);
        let Self { verdict, moves, last_optional, conceded, .. } = self;
        let truth = Truth { verdict, moves: moves.iter().map(|one| one.take).collect(), last_optional, conceded };
        match truth.mark(&read) {
            Mark::Abstained if self.may_miss => Ok(()),
            Mark::Right if played.cut_short && read.verdict != "not-understood" => {
                Err(format!("it ended the game too soon: {}", read.detail))
            }
            Mark::Right => match self.says.iter().find(|&words| !read.detail.contains(words)) {
                Some(words) => Err(format!("the detail lacks {words:?}: {}", read.detail)),
                None => Ok(()),
            },
            _ => Err(truth.against(&read)),
        }
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/corpus")
}

fn check(topic: &str) {
    let text = fs::read_to_string(folder().join(format!("{topic}.toml"))).unwrap();
    let dialogues: BTreeMap<String, Dialogue> = toml::from_str(&text).unwrap_or_else(|error| panic!("{error}"));
    let mut failures = Vec::new();
    for (name, dialogue) in dialogues {
        let result = dialogue.check_itself().and_then(|()| dialogue.check_reader());
        failures.extend(result.err().map(|why| format!("{topic}/{name}: {why}")));
    }
    assert!(failures.is_empty(), "{} dialogues fail:\n{}", failures.len(), failures.join("\n"));
}

macro_rules! topics {
    ($($topic:ident),*) => {
        $(#[test]
        fn $topic() {
            check(stringify!($topic));
        })*

        #[test]
        fn every_file_is_run() {
            for path in fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path()) {
                let is_run = [$(concat!(stringify!($topic), ".toml")),*].iter().any(|file| path.ends_with(file));
                assert!(is_run || path.extension().is_none_or(|extension| extension != "toml"), "{}", path.display());
            }
        }
    };
}

topics!(
    afterwards,
    auto,
    dialects,
    endings,
    families,
    faults,
    flags,
    guards,
    instructions,
    languages,
    misere,
    moves,
    names,
    numbers,
    offers,
    piles,
    questions
);
