//! What an audit has found, and the verdict that follows from it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use super::game::{Closing, Played};
use super::opponent::Opponent;
use super::survey::Probe;
use crate::error::Result;
use crate::event::Event;
use crate::game::{Game, Position};
use crate::outcome::{Coverage, Ending, Fault, Findings, Mistake, Recorded, Report, Verdict};
use crate::strategy::ProbeKind;
use crate::text::{commas, count};

/// Every other game offers a bad reply at first, and one in this many later on.
const EAGER_PROBING_GAMES: u64 = 60;
const LATER_PROBING_INTERVAL: u64 = 10;

/// With so many findings of one kind the program is judged, and more would only fill the disk.
const MOST_MISTAKES: usize = 5000;
const MOST_FAULTS: usize = 200;

/// So many games in a row that teach nothing end the audit.
const BARREN_GAMES: u32 = 3;

#[derive(Default)]
pub(super) struct Ledger {
    findings: Findings,
    /// What has been reported, so that each finding is reported once.
    labels: HashSet<String>,
    /// The first game that shows each verdict.
    examples: BTreeMap<Verdict, Played>,
    /// A game that was not understood while nothing was known of the program. Later games may settle it.
    first_contact: Option<Played>,
    /// Games in doubt only for their closing words, by those. A short game may not show who goes by which name.
    disputed: BTreeMap<Closing, Played>,
    concessions: BTreeSet<Closing>,
    /// Only a game that was played to its end shows that the program can be read.
    has_read_a_game: bool,
    /// The bad replies still worth offering.
    probes: Vec<ProbeKind>,
    probes_begun: usize,
    probes_offered: u64,
    /// What happened when it first broke down on an illegal amount, which is no fault.
    breakdown: Option<String>,
    barren: u32,
}

impl Ledger {
    pub fn new(probes: Vec<ProbeKind>) -> Self {
        Self { probes, ..Self::default() }
    }

    pub fn probe_for(&mut self, number: u64) -> Option<ProbeKind> {
        let interval = if number <= EAGER_PROBING_GAMES { 2 } else { LATER_PROBING_INTERVAL };
        let kind = self
            .probes
            .get(self.probes_begun.checked_rem(self.probes.len())?)
            .filter(|_| number.is_multiple_of(interval))?;
        self.probes_begun += 1;
        Some(*kind)
    }

    /// For a game whose fault does not count. Its moves were made all the same.
    pub fn enter_mistakes(&mut self, opponent: &Opponent, played: &Played) -> Result<()> {
        self.file(opponent, played, None).map(drop)
    }

    /// Tells whether more games can show nothing.
    pub fn enter(&mut self, opponent: &Opponent, played: Played, probe: Option<Probe>) -> Result<bool> {
        let verdict = played.ending.verdict;
        if let Some(probe) = probe {
            self.enter_probe(&played, probe);
        }
        self.has_read_a_game |= probe.is_none() && !verdict.is_fault();
        let is_barren = played.game.is_none() || matches!(verdict, Verdict::Timeout | Verdict::NotUnderstood);
        self.barren = if is_barren { self.barren + 1 } else { 0 };
        let closing = played.closing.clone();
        if verdict == Verdict::Won && self.concessions.len() < MOST_FAULTS {
            self.concessions.extend(closing.clone());
        }
        let disputed = closing.filter(|_| verdict == Verdict::NotUnderstood && self.disputed.len() < MOST_FAULTS);
        if played.is_first_contact() {
            self.first_contact.get_or_insert(played);
        } else if let Some(closing) = disputed {
            self.disputed.entry(closing).or_insert(played);
        } else {
            let erred = self.file(opponent, &played, fault_label(&played, probe))?;
            let shows = match verdict {
                fault if fault.is_fault() => fault,
                _ if erred => Verdict::Flawed,
                _ => Verdict::Flawless,
            };
            self.examples.entry(shows).or_insert(played);
        }
        let never_played = self.examples.keys().all(|verdict| verdict.is_fault());
        Ok(verdict == Verdict::CannotStart || (never_played && self.barren >= BARREN_GAMES) || self.is_full())
    }

    fn enter_probe(&mut self, played: &Played, probe: Probe) {
        self.probes_offered += probe.times;
        let (is_fault, breakdown) = (played.ending.verdict.is_fault(), played.breakdown());
        let has_stalled = matches!(breakdown, Some(Verdict::Timeout | Verdict::Flood));
        if !is_fault && breakdown.is_some() {
            self.breakdown.get_or_insert_with(|| played.ending.detail.clone());
        }
        // One fault settles a kind, and a program that hangs on it would use up the budget.
        if is_fault || has_stalled {
            self.probes.retain(|&kind| kind != probe.kind);
        }
    }

    /// Enters a game's mistakes and its fault, if it has a `label`, and saves the game if any is new.
    /// Tells whether it has a mistake.
    fn file(&mut self, opponent: &Opponent, played: &Played, label: Option<String>) -> Result<bool> {
        let mut thrown_away = Vec::new();
        if let Some(game) = played.understood() {
            thrown_away.extend(Mistake::all(&*opponent.table_for(game)?, game));
        }
        let erred = !thrown_away.is_empty();
        let mut saved: Option<PathBuf> = None;
        let mut recording = |label: &str| -> Result<_> {
            if let Some(shelf) = opponent.shelf.as_ref().filter(|_| saved.is_none() && !played.events.is_empty()) {
                saved = Some(shelf.save_finding(&opponent.recording(played), label)?.recording);
            }
            Ok(saved.clone())
        };
        if let Some(label) = label.filter(|label| self.labels.insert(label.clone())) {
            let Ending { verdict, detail, .. } = played.ending.clone();
            self.findings.faults.push(Recorded { finding: Fault { verdict, detail }, recording: recording(&label)? });
        }
        for mistake in thrown_away {
            let label = format!("mistake-{}", place(mistake.position));
            if self.labels.insert(label.clone()) {
                self.findings.mistakes.push(Recorded { finding: mistake, recording: recording(&label)? });
            }
        }
        Ok(erred)
    }

    fn is_full(&self) -> bool {
        self.findings.mistakes.len() >= MOST_MISTAKES || self.findings.faults.len() >= MOST_FAULTS
    }

    /// `None` if no game has ended.
    pub fn report(
        mut self,
        opponent: &Opponent,
        attempts: u64,
        coverage: Coverage,
        was_interrupted: bool,
        uncounted: Option<String>,
    ) -> Result<Option<Report>> {
        let is_settled = self.has_read_a_game && coverage.seen > 0;
        let (settled, open): (BTreeMap<_, _>, _) =
            std::mem::take(&mut self.disputed).into_iter().partition(|(closing, _)| self.concessions.contains(closing));
        self.disputed = settled;
        for played in open.into_values().chain(self.first_contact.take_if(|_| !is_settled)) {
            self.file(opponent, &played, fault_label(&played, None))?;
            self.examples.entry(Verdict::NotUnderstood).or_insert(played);
        }
        let Some((verdict, played)) = self.examples.pop_first() else { return Ok(None) };
        let Findings { mistakes, faults } = &mut self.findings;
        mistakes.sort_by(|a, b| (b.finding.sticks, &a.finding.last).cmp(&(a.finding.sticks, &b.finding.last)));
        faults.sort_by_key(|fault| fault.finding.verdict);
        let ending = self
            .summary(verdict, &played, &coverage.describe(attempts))
            .but(self.caveats(uncounted))
            .and(self.is_full().then(|| {
                format!("The audit stopped at its limit of {MOST_FAULTS} faults or {MOST_MISTAKES} mistakes.")
            }))
            .and(was_interrupted.then(|| "The audit was interrupted.".to_owned()));
        let report = opponent.conclude(&played, ending, attempts, coverage)?;
        if !was_interrupted {
            opponent.replace_earlier_audits(&played, report.verdict);
        }
        Ok(Some(Report { findings: Some(self.findings), ..report }))
    }

    fn summary(&self, verdict: Verdict, played: &Played, extent: &str) -> Ending {
        let Findings { mistakes, faults } = &self.findings;
        let thrown_away = mistakes.first().map(|first| {
            let positions = count(mistakes.len() as u64, "won position");
            format!("It threw away {positions} in {extent}. For one, it {}.", first.finding.in_words())
        });
        match (verdict.is_fault(), thrown_away) {
            (true, thrown_away) => (played.ending.clone())
                .and((faults.len() > 1).then(|| format!("That is one of {} distinct faults.", faults.len())))
                .and(thrown_away),
            (false, Some(sentence)) => Ending::new(Verdict::Flawed, sentence),
            (false, None) => {
                let replies = if self.probes_offered == 1 { "reply" } else { "replies" };
                let offered = self.probes_offered;
                let detail =
                    format!("No fault or mistake was seen in {extent}. It was offered {offered} illegal {replies}.");
                Ending::new(Verdict::Flawless, detail)
                    .and("That is no proof: it may go wrong elsewhere, or by chance.".to_owned())
            }
        }
    }

    /// What was seen that is not held against the program.
    fn caveats(&self, uncounted: Option<String>) -> Option<String> {
        let unread =
            self.first_contact.as_ref().map(|_| "An early game was not understood, and counts for nothing.".to_owned());
        let disputed = self.disputed.keys().next().map(|Closing { words, .. }| {
            format!("Games in which {words} was unclear count for nothing. In others, those words conceded.")
        });
        let caveats: Vec<_> = [uncounted, self.breakdown.clone(), unread, disputed].into_iter().flatten().collect();
        (!caveats.is_empty()).then(|| caveats.join(" "))
    }
}

/// Faults with the same label are the same fault. It also names the recording.
pub(super) fn fault_label(played: &Played, probe: Option<Probe>) -> Option<String> {
    let verdict = Some(played.ending.verdict).filter(|verdict| verdict.is_fault())?;
    let position = played.game.as_ref().map(Game::position);
    let particular = match (verdict, played.events.last(), probe) {
        (Verdict::IllegalMove | Verdict::Misreport, ..) => position.map(place),
        (Verdict::AcceptsIllegal, _, Some(Probe { times: 2.., .. })) => Some("after-a-refusal".to_owned()),
        (Verdict::AcceptsIllegal | Verdict::Fragile, _, Some(probe)) => Some(probe.kind.name().to_owned()),
        (Verdict::Crash, Some((_, Event::Exited(exit))), _) => Some(exit.label().replace(' ', "-")),
        _ => None,
    };
    Some(particular.map_or_else(|| verdict.to_string(), |particular| format!("{verdict}-{particular}")))
}

/// "at-57-after-3", or "at-3-4-5" for heaps.
fn place(position: Position) -> String {
    let (sizes, last) = (commas(&position.sizes()), commas(&position.recent()));
    format!("at-{sizes}{}{last}", if last.is_empty() { "" } else { "-after-" }).replace(',', "-")
}
