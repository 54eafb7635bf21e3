//! The recurrence of a game's rules, as text. It is made from the rules, so it cannot be another game's.

use crate::text::{commas, list};
use crate::theory::game::{Amounts, Family, Rules};

/// The names of the recent moves, the newest first.
const RECENT: [&str; 3] = ["a", "b", "c"];
const MEANINGS: [&str; 3] = ["the last move", "the move before that", "the one before that"];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Recurrence {
    pub state: String,
    pub formula: String,
    pub evaluation: String,
}

impl Recurrence {
    /// The largest of a range of amounts is called M, so games that differ only in that share one.
    pub fn of(rules: &Rules, has_heaps: bool) -> Self {
        let recent = &RECENT[..rules.memory()];
        let (pile, left) = if has_heaps { ("…, n, …", "…, n − t, …") } else { ("n", "n − t") };
        let position = [&[pile], recent].concat().join(", ");
        let next = [left, "t"].iter().chain(recent).take(recent.len() + 1).copied().collect::<Vec<_>>().join(", ");
        let bans = rules.bans().map(|ago| format!("t ≠ {}", RECENT[ago - 1]));
        let conditions: Vec<_> = amounts(rules).into_iter().chain(bans).collect();
        let formula = [
            format!("W({position}) ="),
            format!("  {:5}  if no move is legal", rules.is_misere()),
            format!("  true   if W({next}) is false"),
            format!("         for some legal t{}", if has_heaps { " and heap" } else { "" }),
            "  false  otherwise".to_owned(),
            format!("where taking t{} is legal if", if has_heaps { " from a heap of n" } else { "" }),
            format!("  {}", list(&conditions, "and")),
        ];
        let state = state(&position, recent.len(), has_heaps);
        Self { state, formula: formula.join("\n"), evaluation: evaluation(rules, has_heaps) }
    }
}

fn amounts(rules: &Rules) -> Vec<String> {
    let conditions: &[&str] = match rules.kind() {
        Amounts::Set(_) if rules.is_range() => &["1 ≤ t ≤ min(M, n)"],
        Amounts::Set(set) => return vec![format!("t ∈ {{{}}}", commas(set).replace(',', ", ")), "t ≤ n".to_owned()],
        Amounts::Any => &["1 ≤ t ≤ n"],
        Amounts::Half => &["1 ≤ t ≤ n", "t ≤ max(1, n / 2)"],
        Amounts::Squares => &["1 ≤ t ≤ n", "t is a square"],
        Amounts::Fibonacci => &["1 ≤ t ≤ n", "t ≤ 2a (t < n if a = 0)"],
    };
    conditions.iter().map(|&condition| condition.to_owned()).collect()
}

fn state(position: &str, memory: usize, has_heaps: bool) -> String {
    let pile = if has_heaps { "the size of each heap" } else { "the pile" };
    let parts = list(&[&[pile], &MEANINGS[..memory]].concat(), "and");
    let start = if memory == 0 { "" } else { " A move that has not been made counts as 0." };
    format!("The state is ({position}): {parts}.{start} W says whether the player to move can force a win.")
}

fn evaluation(rules: &Rules, has_heaps: bool) -> String {
    if has_heaps {
        return "Each move makes a heap smaller, so the table is filled in order of the sticks that are left."
            .to_owned();
    }
    let cost = match (rules.is_range(), rules.memory()) {
        (false, _) => "",
        (true, 0) => " That is O(N) states, and O(N·M) time.",
        (true, 1) => " That is O(N·M) states, and O(N·M²) time.",
        (true, 2) => " That is O(N·M²) states, and O(N·M³) time.",
        (true, _) => " That is O(N·M³) states, and O(N·M⁴) time.",
    };
    format!(
        "Each move makes the pile smaller, so the table is filled from n = 0 up to the opening pile N, and the answer \
         is W(N{}).{cost}",
        ",\u{a0}0".repeat(rules.memory())
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_gets_its_own_recurrence() {
        let range = |bans: &[usize]| Rules::up_to(5).unwrap().forbid_ago(bans).unwrap();
        for (rules, has_heaps, wanted) in [
            (range(&[1]), false, ["min(M, n) and t ≠ a\n", "W(n, a) =\n  false  if no", "if W(n − t, t) is"]),
            (range(&[1, 2]), false, ["t ≠ a and t ≠ b\n", "W(n, a, b) =\n  false  if no", "if W(n − t, t, a) is"]),
            (
                range(&[1, 3]),
                false,
                ["t ≠ a and t ≠ c\n", "W(n, a, b, c) =\n  false  if no", "if W(n − t, t, a, b) is"],
            ),
            (range(&[2]), false, ["min(M, n) and t ≠ b\n", "W(n, a, b) =\n  false  if no", "if W(n − t, t, a) is"]),
            (range(&[]).misere(true), false, ["min(M, n)\n", "W(n) =\n  true   if no", "if W(n − t) is"]),
            (
                Rules::with_moves([1, 3, 4]).unwrap(),
                false,
                ["t ∈ {1, 3, 4} and t ≤ n\n", "W(n) =\n  false  if no", "W(n − t)"],
            ),
            (Rules::of(Amounts::Fibonacci), false, ["t ≤ 2a", "W(n, a) =\n  false  if no", "if W(n − t, t) is"]),
            (Rules::of(Amounts::Any), true, ["1 ≤ t ≤ n\n", "W(…, n, …) =\n  false  if no", "if W(…, n − t, …) is"]),
        ] {
            let formula = Recurrence::of(&rules, has_heaps).formula + "\n";
            assert!(wanted.iter().all(|part| formula.contains(part)), "{rules}:\n{formula}");
        }
    }
}
