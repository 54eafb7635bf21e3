//! A rubric's `[game]` and `[[case]]` tables, as the words that their flags would be given.

use toml::Value;

use super::rubric::{entries, respelled};

pub(super) const KEYS: [&str; 13] = [
    "game",
    "sticks",
    "heaps",
    "max",
    "moves",
    "rule",
    "forbid-ago",
    "misere",
    "two-players",
    "first",
    "reply",
    "answers",
    "args",
];
/// The cases share one budget, so with more of them none would get far.
const MOST_CASES: usize = 50;

/// What the values mean is left to the flags' own parsers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GameTable {
    /// What a message calls it.
    pub place: String,
    /// The name of each flag, with its value.
    pub flags: Vec<(&'static str, String)>,
    pub answers: Option<Vec<String>>,
    pub args: Option<Vec<String>>,
}

impl GameTable {
    pub(super) fn read(table: Value, place: &str) -> Result<Self, String> {
        let mut read = Self { place: place.to_owned(), ..Self::default() };
        for (key, value) in entries(table, &KEYS, place)? {
            read.set(key, &value).map_err(|problem| format!("`{key}` in {place}: {problem}"))?;
        }
        Ok(read)
    }

    pub(super) fn read_cases(value: Value) -> Result<Vec<Self>, String> {
        let tables = items(&value);
        if tables.is_empty() || !tables.iter().all(Value::is_table) {
            return Err("`case` is a table; write each under a line that says [[case]]".to_owned());
        }
        if tables.len() > MOST_CASES {
            return Err(format!("[[case]] may stand {MOST_CASES} times at most"));
        }
        tables.iter().zip(1..).map(|(table, number)| Self::read(table.clone(), &format!("[[case]] {number}"))).collect()
    }

    fn set(&mut self, key: &'static str, value: &Value) -> Result<(), &'static str> {
        match key {
            "answers" => self.answers = Some(texts(value)?),
            "args" => self.args = Some(arguments(value)?),
            "misere" | "two-players" => self.flags.push((key, switch(value)?.to_string())),
            "reply" => {
                self.flags.push((key, value.as_str().ok_or("give a form in quotes, as in '{take}'")?.to_owned()))
            }
            _ => self.flags.push((key, flag_value(value)?)),
        }
        Ok(())
    }
}

/// A lone value is a list of one.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Names and numbers, with bare commas between them.
fn flag_value(value: &Value) -> Result<String, &'static str> {
    let word = |item: &Value| match item {
        Value::String(text) => Ok(text.to_lowercase().split(',').map(str::trim).collect::<Vec<_>>().join(",")),
        Value::Integer(whole) => Ok(whole.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        _ => Err("give a number or a name, as for the flag"),
    };
    let words = items(value).iter().map(word).collect::<Result<Vec<_>, _>>()?.join(",");
    if words.is_empty() { Err("it is empty; give a value, or leave the key out") } else { Ok(words) }
}

/// These reach the program letter for letter, and TOML does not keep how `1.50` or a date was spelt.
fn texts(value: &Value) -> Result<Vec<String>, &'static str> {
    let text = |item: &Value| match item {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(whole) => Ok(whole.to_string()),
        _ => Err("put each item in quotes, unless it is a whole number"),
    };
    items(value).iter().map(text).collect()
}

fn arguments(value: &Value) -> Result<Vec<String>, &'static str> {
    let words = texts(value)?;
    if value.as_str().is_some_and(|text| text.is_empty() || text.contains(|c: char| c == ',' || c.is_whitespace())) {
        return Err(r#"it is unclear how many arguments that is; write a list, as in ["21", "3"], ["21 3"] or []"#);
    }
    if words.iter().any(|word| word.contains('\0')) { Err("no argument can hold a NUL") } else { Ok(words) }
}

fn switch(value: &Value) -> Result<bool, &'static str> {
    match (value, value.as_str().map(respelled).as_deref()) {
        (Value::Boolean(is_on), _) => Ok(*is_on),
        (Value::Integer(1), _) | (_, Some("true" | "yes" | "1")) => Ok(true),
        (Value::Integer(0), _) | (_, Some("false" | "no" | "0")) => Ok(false),
        _ => Err("give true or false"),
    }
}

#[cfg(test)]
mod tests {
    use crate::class::Rubric;

    fn read(text: &str) -> Result<Rubric, String> {
        Rubric::built_in()?.with_file(text)
    }

    #[test]
    fn a_game_reads_the_same_however_it_is_written() {
        let plain = read("[game]\nmoves = [1, 3]\nforbid-ago = [1]\nmisere = true\n[[case]]\nargs = ['21']").unwrap();
        assert_eq!(plain.game.flags, [("moves", "1,3".into()), ("forbid-ago", "1".into()), ("misere", "true".into())]);
        assert_eq!(plain.cases[0].args, Some(vec!["21".to_owned()]));
        for text in [
            "[Game]\r\nMISERE = 'Yes'\r\nMoves = '1, 3'\r\nforbid_ago = 1\r\n[[CASE]]\r\nArgs = [21]\r\n",
            "game = { moves = ['1', 3.0], 'forbid ago' = '1', misere = 1 }\n[case]\nargs = 21",
            "game.moves = '1,3'\ngame.forbid-ago = ['1']\ngame.misere = 'true'\ncase = [{ args = '21' }]",
        ] {
            let other = read(text).unwrap();
            assert_eq!((&other.game, &other.cases), (&plain.game, &plain.cases), "{text}");
        }
    }

    #[test]
    fn a_bad_value_is_refused_with_its_key() {
        for (text, cause) in [
            ("[game]\nstiks = 3", "`stiks` is no key of [game]"),
            ("[game]\nmisere = 'perhaps'", "`misere` in [game]: give true or false"),
            ("[game]\nmoves = []", "`moves` in [game]: it is empty"),
            ("[game]\nmax = true", "`max` in [game]"),
            ("[[case]]\n[[case]]\nargs = '21 3'", "`args` in [[case]] 2: it is unclear"),
            ("[game]\nanswers = [1.50]", "`answers` in [game]: put each item in quotes"),
            ("[game]\nargs = [\"\\u0000\"]", "NUL"),
            ("max = 3", "`max` has to stand under a line that says [game]"),
            ("game = 'flags21'", "`game` has to stand under a line that says [game]"),
            ("case = 3", "under a line that says [[case]]"),
            (&"[[case]]\n".repeat(51), "50 times at most"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
