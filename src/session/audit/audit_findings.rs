//! The one record of what an audit's games showed. Both the report and the summary for marks are made from it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use super::Settings;
use super::audit_game::Probe;
use super::endings_seen::EndingsSeen;
use super::example_game::lines_to_type;
use crate::error::Result;
use crate::event::Event;
use crate::outcome::{Ending, Fault, Findings, Mistake, Recorded, Verdict};
use crate::reader::referee::Reaction;
use crate::session::game::{Closing, Played};
use crate::session::prepared_program::PreparedProgram;
use crate::text::commas;
use crate::theory::game::{Game, Position};
use crate::theory::strategy::ProbeKind;

/// An audit stops at this many findings of one kind, since more would only fill the disk.
pub(super) const MOST_MISTAKES: usize = 5000;
pub(super) const MOST_FAULTS: usize = 200;

/// An audit that gets nowhere ends after this many games in a row that fail to begin, time out or cannot be read.
const LONGEST_UNREAD_STREAK: u32 = 3;

/// Counts of the legal games.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub finished: u64,
    pub faulty: u64,
    pub unread: u64,
}

#[derive(Default)]
pub(super) struct AuditFindings {
    settings: Settings,
    pub listed: Findings,
    /// What has been listed, so that each finding is listed once.
    labels: HashSet<String>,
    /// A game for each verdict that was met, the gravest first.
    pub examples: BTreeMap<Verdict, Played>,
    pub shortest_mistake: Option<(Played, Mistake)>,
    /// The shortest legal game that was played to its end with no fault.
    pub sample: Option<Played>,
    /// The first game that was left for want of time.
    pub unfinished: Option<Played>,
    pub tally: Tally,
    pub probes_offered: u64,
    /// The bad replies of the unread games that count.
    pub unread_probes: HashSet<ProbeKind>,
    /// For junk (`true`) or an illegal amount, the shortest game with each fault. `Lost` is one in which it did not ask again.
    pub after_probes: BTreeMap<(bool, Verdict), Played>,
    pub reactions: BTreeSet<(bool, Reaction)>,
    /// The first game with each fault that came later than a bad reply. Only the end of play tells whose doing that is.
    later_faults: BTreeMap<(bool, Verdict), (Played, Probe)>,
    pub endings: EndingsSeen,
    /// The unread games that a later game may yet excuse.
    undecided: Vec<(Played, Option<Probe>)>,
    /// Why other unread games count for nothing.
    pub excuses: BTreeSet<String>,
    concessions: BTreeSet<Closing>,
    pub has_begun_a_game: bool,
    unread_streak: u32,
}

impl AuditFindings {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn enter(
        &mut self,
        prepared: &PreparedProgram,
        played: Played,
        probe: Option<Probe>,
        positions_seen: u64,
    ) -> Result<()> {
        let verdict = played.ending.verdict;
        // A game that is only disputed for its closing words was read to its end.
        let is_unread = played.game.is_none() || (verdict == Verdict::NotUnderstood && played.closing.is_none());
        // A game that ends at a bad reply with no fault may have been read no further than its opening, so it leaves
        // the streak alone.
        if is_unread || probe.is_none() || verdict.is_fault() {
            self.has_begun_a_game |= !is_unread;
            self.unread_streak = if is_unread || verdict == Verdict::Timeout { self.unread_streak + 1 } else { 0 };
        }
        self.probes_offered += probe.map_or(0, |probe| probe.times);
        self.reactions.extend(probe.zip(played.reaction).map(|(probe, reaction)| (probe.kind.is_junk(), reaction)));
        self.endings.note(&played);
        if verdict == Verdict::Won && self.concessions.len() < MOST_FAULTS {
            self.concessions.extend(played.closing.clone());
        }
        if verdict == Verdict::NotUnderstood {
            self.undecided.push((played, probe));
        } else if let Some((probe, fault)) = probe.zip(played.later_fault) {
            self.later_faults.entry((probe.kind.is_junk(), fault)).or_insert((played, probe));
        } else {
            self.count(prepared, played, probe)?;
        }
        for (played, probe) in std::mem::take(&mut self.undecided) {
            match self.excuse(&played, positions_seen) {
                Some(excuse) => _ = self.excuses.insert(excuse),
                None if self.undecided.len() < MOST_FAULTS => self.undecided.push((played, probe)),
                // Undecided games take memory, and this many are unlikely all to be excused.
                None => self.count(prepared, played, probe)?,
            }
        }
        Ok(())
    }

    /// Whether a fault came later than its bad reply, and no other game has shown one like it.
    pub fn is_new_later_fault(&self, played: &Played, probe: Option<Probe>) -> bool {
        probe.zip(played.later_fault).is_some_and(|(probe, fault)| {
            !self.examples.contains_key(&fault) && !self.later_faults.contains_key(&(probe.kind.is_junk(), fault))
        })
    }

    /// Why a game that was not understood counts for nothing, if it does. This is asked again after each later game.
    fn excuse(&self, unread: &Played, positions_seen: u64) -> Option<String> {
        // Only a game that was played to its end shows that the program can be read.
        if unread.is_first_contact() && self.tally.finished > 0 && positions_seen > 0 {
            return Some("An early game was not understood, and counts for nothing.".to_owned());
        }
        // It ended where the rules say, which is all that an audit asks of a game.
        if unread.is_unproven && self.tally.finished > 0 {
            return Some("Games whose last move it did not show count for nothing.".to_owned());
        }
        // A short game may not show which name is the human's, so other games with the same closing settle it.
        let Closing { words, .. } = unread.closing.as_ref().filter(|closing| self.concessions.contains(closing))?;
        Some(format!("Games in which {words} was unclear count for nothing. In others, those words conceded."))
    }

    /// Once play has ended, nothing can excuse the unread games that are left, or a fault that legal play has not shown.
    pub fn count_undecided_games(&mut self, prepared: &PreparedProgram) -> Result<()> {
        for ((_, fault), (played, probe)) in std::mem::take(&mut self.later_faults) {
            if !self.examples.contains_key(&fault) {
                self.count(prepared, played, Some(probe))?;
            }
        }
        let mut games = std::mem::take(&mut self.undecided);
        // The first becomes the example, and a legal game in known wording shows the obstacle best.
        games.sort_by_key(|(played, probe)| (probe.is_some(), played.is_first_contact(), played.closing.is_some()));
        games.into_iter().try_for_each(|(played, probe)| self.count(prepared, played, probe))
    }

    fn count(&mut self, prepared: &PreparedProgram, played: Played, probe: Option<Probe>) -> Result<()> {
        let verdict = played.ending.verdict;
        let is_unread = verdict == Verdict::NotUnderstood || played.events.is_empty();
        match probe {
            Some(probe) => self.unread_probes.extend(is_unread.then_some(probe.kind)),
            None if is_unread => self.tally.unread += 1,
            None if verdict.is_fault() => self.tally.faulty += 1,
            None => self.tally.finished += 1,
        }
        let has_erred = self.list(prepared, &played, fault_label(&played, probe))?;
        let shows = match verdict {
            fault if fault.is_fault() => fault,
            _ if has_erred => Verdict::Flawed,
            _ => Verdict::Flawless,
        };
        let is_shorter = |kept: &Played| lines_to_type(&played, None) < lines_to_type(kept, None);
        if probe.is_none()
            && !verdict.is_fault()
            && played.winner.is_some()
            && self.sample.as_ref().is_none_or(is_shorter)
        {
            self.sample = Some(played.clone());
        }
        if let Some(Probe { kind, .. }) = probe {
            // Junk that begins with a number may be taken for that.
            let is_lenient = played.reaction > Some(Reaction::AskedAgain) && (!kind.is_junk() || kind.has_no_digit());
            let key = (kind.is_junk(), verdict);
            if (verdict.is_fault() || is_lenient) && self.after_probes.get(&key).is_none_or(is_shorter) {
                self.after_probes.insert(key, played.clone());
            }
        }
        if self.examples.get(&shows).is_none_or(|kept| self.settings.keeps_shortest && !is_unread && is_shorter(kept)) {
            self.examples.insert(shows, played);
        }
        Ok(())
    }

    /// Lists the mistakes of a game whose fault does not count, since its moves were made all the same.
    pub fn enter_mistakes(&mut self, prepared: &PreparedProgram, played: &Played) -> Result<()> {
        self.list(prepared, played, None).map(drop)
    }

    /// A game that was left for want of time can show a mistake, but not that there is none.
    pub fn enter_unfinished(&mut self, prepared: &PreparedProgram, played: Played) -> Result<()> {
        if self.list(prepared, &played, None)? {
            self.examples.entry(Verdict::Flawed).or_insert(played);
        } else {
            self.unfinished.get_or_insert(played);
        }
        Ok(())
    }

    /// Lists a game's mistakes, and its fault if that has a `label`. Tells whether it has a mistake.
    /// A game with a new finding is saved, if the program has a folder for that.
    fn list(&mut self, prepared: &PreparedProgram, played: &Played, label: Option<String>) -> Result<bool> {
        let mut thrown_away = Vec::new();
        if let Some(game) = played.understood() {
            thrown_away.extend(Mistake::all(&*prepared.table_for(game)?, game));
        }
        let mut saved: Option<PathBuf> = None;
        let mut recording = |label: &str| -> Result<_> {
            if let Some(folder) = prepared.folder.as_ref().filter(|_| saved.is_none() && !played.events.is_empty()) {
                saved = Some(folder.save_finding(&prepared.recording(played), label)?.recording);
            }
            Ok(saved.clone())
        };
        if let Some(label) = label.filter(|label| self.labels.insert(label.clone())) {
            let Ending { verdict, detail, .. } = played.ending.clone();
            self.listed.faults.push(Recorded { finding: Fault { verdict, detail }, recording: recording(&label)? });
        }
        let Some(first) = thrown_away.first() else { return Ok(false) };
        let length = lines_to_type(played, Some(first));
        if self.shortest_mistake.as_ref().is_none_or(|(kept, mistake)| length < lines_to_type(kept, Some(mistake))) {
            self.shortest_mistake = Some((played.clone(), first.clone()));
        }
        for mistake in thrown_away {
            let label = format!("mistake-{}", place(mistake.position));
            if self.labels.insert(label.clone()) {
                self.listed.mistakes.push(Recorded { finding: mistake, recording: recording(&label)? });
            }
        }
        Ok(true)
    }

    pub fn is_full(&self) -> bool {
        self.listed.mistakes.len() >= MOST_MISTAKES || self.listed.faults.len() >= MOST_FAULTS
    }

    /// Whether more games can show nothing.
    pub fn is_final(&self) -> bool {
        let has_met = |verdict| self.examples.contains_key(&verdict);
        let has_long_streak = self.unread_streak >= LONGEST_UNREAD_STREAK;
        let gets_nowhere = if self.settings.stops_early {
            // Once a game has begun, each check needs its own games, and the schedule ends those soon enough.
            !self.has_begun_a_game && (has_long_streak || has_met(Verdict::Timeout))
        } else {
            has_long_streak && self.examples.keys().all(|verdict| verdict.is_fault())
        };
        gets_nowhere || has_met(Verdict::CannotStart) || self.is_full()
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

/// A position as part of a label: "at-57-after-3", or "at-3-4-5" for heaps.
fn place(position: Position) -> String {
    let (sizes, last) = (commas(&position.sizes()), commas(&position.recent()));
    format!("at-{sizes}{}{last}", if last.is_empty() { "" } else { "-after-" }).replace(',', "-")
}
