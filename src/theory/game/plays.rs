//! A whole game as the flags that state it.

use std::fmt;

use super::{Amounts, Family, NAMED_RULES, Opening, Rules};
use crate::text::commas;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plays {
    pub opening: Opening,
    pub rules: Rules,
}

impl Plays {
    /// The flags for the opening, the amounts, the ban, the ending and the players.
    pub fn parts(&self) -> [Vec<String>; 5] {
        let (rules, flag) = (&self.rules, |name: &str, value: String| vec![name.to_owned(), value]);
        let bans: Vec<_> = rules.bans().collect();
        let named = NAMED_RULES.iter().find(|(_, named)| *named == bans);
        let amounts = match rules.kind() {
            Amounts::Set(_) if rules.is_range() => flag("--max", rules.max_take().to_string()),
            Amounts::Set(amounts) => flag("--moves", commas(amounts)),
            Amounts::Half => flag("--max", "half".to_owned()),
            Amounts::Squares => flag("--moves", "squares".to_owned()),
            Amounts::Any | Amounts::Fibonacci => Vec::new(),
        };
        let name = if *rules.kind() == Amounts::Fibonacci { Some("fibonacci") } else { named.map(|&(name, _)| name) };
        [
            flag(self.opening.flag(), self.opening.to_string()),
            amounts,
            name.map_or_else(|| flag("--forbid-ago", commas(&bans)), |name| flag("--rule", name.to_owned())),
            rules.is_misere().then(|| "--misere".to_owned()).into_iter().collect(),
            rules.has_two_players().then(|| "--two-players".to_owned()).into_iter().collect(),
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
