//! The rubric: the assigned game, what each check is worth, and the languages.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::json;
use toml::{Table, Value};

use super::check::{Check, Points};
use super::game_table::{self, GameTable};
use super::language::{KEYS, Language};
use crate::parse::dialect::parse_toml;
use crate::text::{inert, list, quote};

const VERSION: i64 = 2;
const LANGUAGES: &str = include_str!("languages.toml");
const TOP_KEYS: [&str; 8] = ["version", "game", "case", "points", "languages", "build-timeout", "unbuilt", "illegal"];
const MOST_POINTS: f64 = 1e6;
const LONGEST_BUILD: f64 = 3600.0;

#[derive(Debug)]
pub(crate) struct Rubric {
    pub game: GameTable,
    /// Each is laid over `game`. With none, `game` is the only case.
    pub cases: Vec<GameTable>,
    points: [Points; Check::ALL.len()],
    has_own_points: bool,
    leaves_out_optimal: bool,
    pub(super) build_timeout: Duration,
    /// Those of the rubric come first, and so win an extension.
    pub(super) languages: Vec<Language>,
    /// A submission that does not build or start gets 0, and no review.
    pub(super) zeroes_unbuilt: bool,
    /// After a bad reply a program has to ask again, and a protest alone does not pass.
    pub(super) must_ask_again: bool,
    /// What the teacher's file sets in each language.
    own_languages: BTreeMap<String, BTreeMap<&'static str, Value>>,
}

impl Rubric {
    pub fn built_in() -> Result<Self, String> {
        let points = Check::ALL.map(|_| Points(20.0));
        let (build_timeout, languages) = (Duration::from_secs(60), Vec::new());
        let bare = Self {
            game: GameTable::default(),
            cases: Vec::new(),
            points,
            has_own_points: false,
            leaves_out_optimal: false,
            build_timeout,
            languages,
            zeroes_unbuilt: false,
            must_ask_again: false,
            own_languages: BTreeMap::new(),
        };
        Ok(Self { own_languages: BTreeMap::new(), ..bare.with_file(LANGUAGES)? })
    }

    /// The error names the line or the key.
    pub fn with_file(mut self, text: &str) -> Result<Self, String> {
        let table: Table = parse_toml(text).map_err(|error| error.to_string())?;
        if table.is_empty() {
            return Err("it sets nothing; a rubric has a [game] or [points] table, or languages".to_owned());
        }
        // A newer file is refused for its version, not for the keys that came with it.
        let version = table.iter().find(|(key, _)| respelled(key) == "version").map(|(_, version)| version);
        let whole = |value: &Value| value.as_integer().or_else(|| value.as_str()?.trim().parse().ok());
        match version.map(whole) {
            Some(Some(version)) if version > VERSION => {
                return Err(format!("rubric version {version} needs a newer nehmen; this reads {VERSION}"));
            }
            Some(None) => return Err("`version` is a whole number".to_owned()),
            _ => {}
        }
        if let Some(key) = table.keys().find(|key| Check::ALL.iter().any(|check| check.name() == respelled(key))) {
            return Err(format!("`{key}` has to stand under a line that says [points]"));
        }
        let is_loose =
            |(key, value): &(&String, &Value)| game_table::KEYS.contains(&&*respelled(key)) && !value.is_table();
        if let Some((key, _)) = table.iter().find(is_loose) {
            return Err(format!("`{}` has to stand under a line that says [game]", respelled(key)));
        }
        for (key, value) in entries(Value::Table(table), &TOP_KEYS, "the file")? {
            match key {
                "game" => self.game = GameTable::read(value, "[game]")?,
                "case" => self.cases = GameTable::read_cases(value)?,
                "points" => self.set_points(value)?,
                "languages" => self.set_languages(value)?,
                "build-timeout" => {
                    let seconds = number(&value).filter(|&seconds| seconds > 0.0 && seconds <= LONGEST_BUILD);
                    let wanted = || format!("`build-timeout` is a number of seconds, up to {LONGEST_BUILD}");
                    self.build_timeout = Duration::from_secs_f64(seconds.ok_or_else(wanted)?);
                }
                "unbuilt" => self.zeroes_unbuilt = choice(key, &value, ["review", "zero"])? == 1,
                "illegal" => self.must_ask_again = choice(key, &value, ["protest", "ask-again"])? == 1,
                _ => {}
            }
        }
        Ok(self)
    }

    /// What it sets besides the game, the same however its file was laid out and whichever release reads it.
    pub fn settings(&self) -> serde_json::Value {
        let (seconds, languages) = (self.build_timeout.as_secs_f64(), &self.own_languages);
        let always = [json!(self.points), json!(seconds), json!(self.zeroes_unbuilt), json!(languages)];
        // The default adds nothing, so that a rubric without the key keeps its digest.
        always.into_iter().chain(self.must_ask_again.then(|| json!("ask-again"))).collect()
    }

    /// For a game for two people, in which there is no play to call optimal. Points that a file has set still hold.
    pub fn for_two_players(self) -> Self {
        let points = if self.has_own_points { self.points } else { Check::ALL.map(|_| Points(25.0)) };
        Self { points, leaves_out_optimal: true, ..self }
    }

    /// Those that a student is marked on.
    pub(super) fn checks(&self) -> impl Iterator<Item = Check> + Clone {
        Check::ALL.into_iter().filter(|&check| check != Check::Optimal || !self.leaves_out_optimal)
    }

    pub fn worth(&self, check: Check) -> Points {
        self.points[check as usize]
    }

    fn set_points(&mut self, table: Value) -> Result<(), String> {
        let given = entries(table, &Check::ALL.map(Check::name), "[points]")?;
        self.has_own_points = true;
        for check in Check::ALL {
            let value = given.iter().find(|(name, _)| *name == check.name());
            let points = value.map_or(Some(0.0), |(_, value)| number(value));
            let wanted = || format!("`{}` in [points] is a number from 0 to {MOST_POINTS}", check.name());
            let points = points.filter(|points| (0.0..=MOST_POINTS).contains(points)).ok_or_else(wanted)?;
            self.points[check as usize] = Points(points.abs());
        }
        if self.points.iter().all(|points| points.0 == 0.0) {
            return Err("[points] gives no check any points".to_owned());
        }
        Ok(())
    }

    fn set_languages(&mut self, table: Value) -> Result<(), String> {
        let Value::Table(table) = table else { return Err("write each language as [languages.NAME]".to_owned()) };
        for (title, keys) in table {
            let (title, place) = (
                respelled(&title).replace("c++", "cpp").replace("c#", "csharp"),
                format!("[languages.{}]", inert(&title)),
            );
            let known = self.languages.iter().position(|language| language.title == title);
            let mut language = known.map_or_else(|| Language::new(title), |index| self.languages.remove(index));
            for (key, value) in entries(keys, &KEYS, &place)? {
                self.own_languages.entry(language.title.clone()).or_default().insert(key, value.clone());
                language.set(key, value).map_err(|problem| format!("`{key}` in {place}: {problem}"))?;
            }
            language.check().map_err(|problem| format!("{place}: {problem}"))?;
            self.languages.insert(0, language);
        }
        Ok(())
    }
}

/// The entries of a table under the names in `known`, and in their order.
pub(super) fn entries(table: Value, known: &[&'static str], place: &str) -> Result<Vec<(&'static str, Value)>, String> {
    let Value::Table(table) = table else { return Err(format!("{place} has to be a table of keys and values")) };
    let mut entries = Vec::new();
    for (key, value) in table {
        let Some(index) = known.iter().position(|name| *name == respelled(&key)) else {
            let key: String = key.chars().take(64).collect();
            if TOP_KEYS.contains(&&*respelled(&key)) && !value.is_table() && !value.is_array() {
                return Err(format!("`{}` is no key of {place}; put it above the first table", respelled(&key)));
            }
            return Err(format!("`{}` is no key of {place}, which has {}", inert(&key), list(known, "and")));
        };
        if entries.iter().any(|&(other, _)| other == index) {
            return Err(format!("`{}` stands twice in {place}", known[index]));
        }
        entries.push((index, value));
    }
    entries.sort_by_key(|&(index, _)| index);
    Ok(entries.into_iter().map(|(index, value)| (known[index], value)).collect())
}

/// Which of `words` the value of `key` is.
fn choice(key: &str, value: &Value, words: [&str; 2]) -> Result<usize, String> {
    let given = value.as_str().map(respelled);
    let wanted = || format!("`{key}` is {}", list(&words.map(quote), "or"));
    words.iter().position(|&word| Some(word) == given.as_deref()).ok_or_else(wanted)
}

pub(super) fn respelled(key: &str) -> String {
    key.trim().to_lowercase().replace(['_', ' '], "-")
}

/// In quotes it may have a decimal comma.
fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Integer(whole) => Some(*whole as f64),
        Value::Float(number) => Some(*number),
        Value::String(text) => text.trim().replace(',', ".").parse().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Rubric, String> {
        Rubric::built_in()?.with_file(text)
    }

    #[test]
    fn points_read_the_same_however_they_are_written() {
        for text in [
            "[points]\nrejects-illegal = 2.5\noptimal = 7\n",
            "[Points]\rREJECTS_ILLEGAL = '2,5'\r\"Optimal\"\u{a0}= 7.0",
            "version = 1\npoints = { optimal = 7, 'rejects illegal' = 2.5 }",
            "version = '2'\npoints = { optimal = 7, rejects-illegal = 2.5 }",
        ] {
            let rubric = read(text).unwrap();
            assert_eq!(Check::ALL.map(|check| rubric.worth(check).0), [0.0, 0.0, 2.5, 0.0, 7.0], "{text}");
        }
    }

    #[test]
    fn a_bad_rubric_is_refused_with_its_cause() {
        for (text, cause) in [
            ("[points]\noptimol = 7", "`optimol` is no key of [points]"),
            ("optimal = 7", "under a line that says [points]"),
            ("[points]\noptimal = -1", "`optimal` in [points] is a number"),
            ("[points]\noptimal = nan", "`optimal` in [points] is a number"),
            ("[points]\noptimal = 1\nOptimal = 2", "stands twice"),
            ("# points", "it sets nothing"),
            ("[points]", "no check any points"),
            ("[points]\noptimal 7", "line 2"),
            ("version = 3\n[weights]", "needs a newer nehmen"),
            ("unbuilt = 0", "`unbuilt` is \"review\" or \"zero\""),
            ("illegal = true", "`illegal` is \"protest\" or \"ask-again\""),
            ("[game]\nillegal = 'ask-again'", "put it above the first table"),
            ("build-timeout = 0", "a number of seconds"),
            ("[languages.lua]\nextensions = 'lua'", "`run` is missing"),
            ("[languages.c]\nbuild = 'cc {files}'", "{files} is none of"),
            ("[languages.c]\nbuild = 'cc {sources} && strip a.out'", "no shell"),
            ("[languages.c]\nentry = '('", "is no regex"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn only_asking_again_changes_the_settings() {
        let [usual, strict] = ["illegal = 'protest'", "Illegal = 'Ask_Again'"].map(|text| read(text).unwrap());
        assert_eq!((usual.must_ask_again, strict.must_ask_again), (false, true));
        assert_eq!(usual.settings().to_string(), "[[20,20,20,20,20],60.0,false,{}]");
        assert_ne!(strict.settings(), usual.settings());
    }

    #[test]
    fn a_changed_language_keeps_its_other_keys_but_not_its_fallback() {
        let rubric = read("[languages.C]\nbuild = 'cc\u{a0}-Werror {sources}'").unwrap();
        let c = rubric.languages.iter().find(|language| language.title == "c").unwrap();
        assert_eq!(
            (c.build.join(" "), c.fallback.len(), c.run.join(" ")),
            ("cc -Werror {sources}".into(), 0, "./a.out".into())
        );
        assert_eq!(rubric.worth(Check::Optimal).0, 20.0);
    }
}
