//! A whole game as the flags that state it.

use std::fmt;

use super::{Family, NAMED_RULES, Rules};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plays {
    /// `None` if it is dealt.
    pub sticks: Option<u64>,
    pub rules: Rules,
}

impl Plays {
    /// The flags for the opening, the amounts, the ban and the ending.
    pub fn parts(&self) -> [Vec<String>; 4] {
        let (rules, flag) = (&self.rules, |name: &str, value: String| vec![name.to_owned(), value]);
        let bans: Vec<_> = rules.bans().collect();
        let named = NAMED_RULES.iter().find(|(_, named)| *named == bans);
        [
            flag("--sticks", self.sticks.map_or("auto".to_owned(), |sticks| sticks.to_string())),
            if rules.is_range() {
                flag("--max", rules.max_take().to_string())
            } else {
                flag("--moves", commas(rules.amounts()))
            },
            named.map_or_else(|| flag("--forbid-ago", commas(&bans)), |(name, _)| flag("--rule", (*name).to_owned())),
            rules.is_misere().then(|| "--misere".to_owned()).into_iter().collect(),
        ]
    }

    pub fn words(&self) -> Vec<String> {
        self.parts().concat()
    }
}

impl fmt::Display for Plays {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words().join(" "))
    }
}

fn commas<T: ToString>(numbers: &[T]) -> String {
    numbers.iter().map(T::to_string).collect::<Vec<_>>().join(",")
}
