//! A whole rule for one pile with fixed amounts: leave a safe pile, and failing that take a listed detour.

use super::Pattern;
use crate::text::count;
use crate::theory::game::{Family, Position, Rules};

/// Wins every opening that can be won, from either seat.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// The opening piles that are lost.
    pub safe: Pattern,
    /// What a pile is divided by to look up its detour.
    pub divisor: u64,
    /// Ordered by their piles. The first that fits and is allowed counts.
    pub detours: Vec<Detour>,
    /// A total that the opponent's move and the answer can always make, once a safe pile is left.
    pub pair_total: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Detour {
    pub from: Piles,
    pub take: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piles {
    Exactly(u64),
    WithRemainder(u64),
}

impl Plan {
    /// Answering t with M + 1 − t needs no period, which matters as that of a large M is out of reach.
    /// For an even M the answer is never t, so the Nehmen rule does not ban it.
    pub fn by_pairing(rules: &Rules) -> Option<Self> {
        let is_never_banned = match rules.memory() {
            0 => true,
            1 => rules.max_take().is_multiple_of(2) && !rules.is_misere(),
            _ => false,
        };
        let total = rules.max_take() + 1;
        (rules.is_range() && is_never_banned).then(|| Self {
            safe: Pattern::every(total.into(), rules.is_misere().into()),
            divisor: total.into(),
            detours: Vec::new(),
            pair_total: Some(total),
        })
    }

    /// What the words tell the player to take.
    pub fn choose(&self, rules: &Rules, position: Position) -> Option<u32> {
        self.move_to_safety(rules, position).or_else(|| self.detour(rules, position))
    }

    pub fn move_to_safety(&self, rules: &Rules, position: Position) -> Option<u32> {
        let ends_the_game = |take: u32| rules.is_stuck(rules.after(position, take.into()));
        rules.legal_moves(position).find(|&take| {
            self.safe.contains(position.sticks() - u64::from(take)) && !(can_trap_oneself(rules) && ends_the_game(take))
        })
    }

    fn detour(&self, rules: &Rules, position: Position) -> Option<u32> {
        let fitting = [Piles::Exactly(position.sticks()), Piles::WithRemainder(position.sticks() % self.divisor)];
        let listed = self.detours.iter().filter(|detour| fitting.contains(&detour.from));
        listed.map(|detour| detour.take).find(|&take| rules.play(position, take).is_ok())
    }

    /// After those that are already listed for the same piles.
    pub fn add(&mut self, detour: Detour) {
        self.detours.insert(self.detours.partition_point(|listed| listed.from <= detour.from), detour);
    }

    pub fn paragraphs(&self, rules: &Rules) -> Vec<String> {
        let mut paragraphs = vec![format!("Safe piles to leave for your opponent: {}.", self.safe), self.aim(rules)];
        paragraphs.extend((!self.detours.is_empty()).then(|| self.detours_in_words()));
        paragraphs.push(self.promise(rules));
        paragraphs
    }

    fn aim(&self, rules: &Rules) -> String {
        let Some(total) = self.pair_total else {
            let caution = if can_trap_oneself(rules) { " and still lets your opponent move" } else { "" };
            return format!("On your turn, take the smallest allowed amount that leaves a safe pile{caution}.");
        };
        let ban = if rules.memory() > 0 { " That answer is never banned." } else { "" };
        format!(
            "Take just enough to leave a safe pile. From then on, make your opponent's move and yours add up to \
             {total}: if they take 1, you take {}.{ban}",
            total - 1
        )
    }

    fn detours_in_words(&self) -> String {
        let entry = |detours: &[Detour]| {
            let takes: Vec<_> = detours.iter().map(|detour| detour.take.to_string()).collect();
            let piles = match detours.first()?.from {
                Piles::Exactly(pile) => format!("with exactly {}", count(pile, "stick")),
                Piles::WithRemainder(_) if self.divisor == 1 => "with any pile".to_owned(),
                Piles::WithRemainder(remainder) => format!("with remainder {remainder}"),
            };
            Some(format!("{piles}, take {}", takes.join(" or else ")))
        };
        let entries: Vec<_> = self.detours.chunk_by(|a, b| a.from == b.from).filter_map(entry).collect();
        let divides = self.divisor > 1 && self.detours.iter().any(|d| matches!(d.from, Piles::WithRemainder(_)));
        let division = if divides { format!("divide the pile by {} and ", self.divisor) } else { String::new() };
        format!(
            "If you cannot, because the amount is banned or out of reach, {division}use the first of these that fits \
             and is allowed: {}.",
            entries.join("; ")
        )
    }

    fn promise(&self, rules: &Rules) -> String {
        let promise = "Go second if the game starts on a safe pile, and first if not. Then this rule always wins.";
        // With a longer memory, whether a pile is safe can depend on the moves that led to it.
        let second_chance = match rules.memory() {
            0 | 1 => "wait for a mistake that lets you leave a safe pile, and follow the rule from there",
            _ => "you need a mistake by your opponent",
        };
        format!("{promise} If you have the other seat, {second_chance}.")
    }
}

/// In misère a ban can leave the opponent stuck, and so the winner, on a pile that is otherwise safe.
pub(super) fn can_trap_oneself(rules: &Rules) -> bool {
    rules.is_misere() && rules.memory() > 0
}
