//! Which of a program's faults count. A fault that was met while other games ran has to recur in a game that runs
//! alone.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::outcome::Verdict;
use crate::text::count;

/// A game's fault, before it is known to count.
#[derive(Clone, Debug)]
pub(super) struct SuspectedFault {
    pub verdict: Verdict,
    /// What has to recur in a game that runs alone. It names no position, since a random program may fail in another.
    pub kind: String,
    /// Once a fault with this label has been seen alone, it counts in parallel games too.
    pub label: String,
}

#[derive(Debug, Default)]
pub(super) struct Rechecks {
    proven_labels: HashSet<String>,
    proven_kinds: HashSet<String>,
    /// For each kind, its verdict and how many games with it were not counted.
    set_aside: BTreeMap<String, (Verdict, u64)>,
    /// The kinds that did not recur in games that ran alone, and have not been proven since.
    unrepeated: BTreeSet<String>,
}

impl Rechecks {
    pub fn prove(&mut self, suspected: SuspectedFault) {
        self.unrepeated.remove(&suspected.kind);
        self.proven_kinds.insert(suspected.kind);
        self.proven_labels.insert(suspected.label);
    }

    pub fn is_proven(&self, suspected: &SuspectedFault) -> bool {
        self.proven_labels.contains(&suspected.label) && !self.is_unrepeated(suspected)
    }

    pub fn set_aside(&mut self, suspected: &SuspectedFault) {
        self.set_aside.entry(suspected.kind.clone()).or_insert((suspected.verdict, 0)).1 += 1;
    }

    pub fn has_set_aside(&self, suspected: &SuspectedFault) -> bool {
        self.set_aside.contains_key(&suspected.kind)
    }

    pub fn did_not_recur(&mut self, suspected: &SuspectedFault) {
        self.unrepeated.insert(suspected.kind.clone());
    }

    pub fn is_unrepeated(&self, suspected: &SuspectedFault) -> bool {
        self.unrepeated.contains(&suspected.kind)
    }

    /// Whether some fault was seen only in parallel games, so that the program's copies may disturb each other.
    pub fn is_disturbed(&self) -> bool {
        !self.unrepeated.is_empty()
    }

    /// Tells of the faults that were not counted.
    pub fn caveat(&self) -> Option<String> {
        let unrepeated = self.describe(|kind| self.unrepeated.contains(kind)).map(|faults| {
            format!(
                "It {faults}, but did not do so again alone and in real time, so that is not counted. The load may be \
                 to blame, a skipped sleep, or a file that its copies share."
            )
        });
        let untried = (self.describe(|kind| !self.unrepeated.contains(kind) && !self.proven_kinds.contains(kind)))
            .map(|faults| format!("It {faults}, which is not counted, as play ended before it could be tried alone."));
        unrepeated.into_iter().chain(untried).reduce(|first, second| format!("{first} {second}"))
    }

    fn describe(&self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let mut totals = BTreeMap::<Verdict, u64>::new();
        for (_, &(verdict, games)) in self.set_aside.iter().filter(|(kind, _)| is_wanted(kind)) {
            *totals.entry(verdict).or_default() += games;
        }
        let phrases = totals.into_iter().map(|(verdict, games)| match verdict {
            Verdict::Timeout => format!("timed out in {}", count(games, "game")),
            _ => format!("ended {} as {verdict}", count(games, "game")),
        });
        phrases.reduce(|first, second| format!("{first} and {second}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crash(kind: &str) -> SuspectedFault {
        SuspectedFault { verdict: Verdict::Crash, kind: kind.to_owned(), label: kind.to_owned() }
    }

    #[test]
    fn a_proven_crash_does_not_vouch_for_another() {
        let mut rechecks = Rechecks::default();
        rechecks.prove(crash("status-3"));
        rechecks.set_aside(&crash("signal-11"));
        assert!(rechecks.caveat().unwrap().contains("before it could be tried alone"));

        rechecks.did_not_recur(&crash("signal-11"));
        assert!(rechecks.is_disturbed());
        assert!(rechecks.caveat().unwrap().starts_with("It ended 1 game as crash, but did not do so again alone"));

        rechecks.prove(crash("signal-11"));
        assert_eq!((rechecks.is_disturbed(), rechecks.caveat()), (false, None));
    }
}
