//! Gathering the evidence for a finding.

use super::basis::ALL_TRIED;
use super::finding::{Doubt, Fault, Finding, Ground, Note, Ruling, Stop};
use super::scene::Scene;
use super::{Exit, Phase, Referee, rule};
use crate::belief::{Reading, Readings};
use crate::dialect::{Key, Said, Subject};
use crate::game::Player;

impl Referee {
    pub(super) fn ruling(&self, finding: Finding, readings: Option<&Readings>, scene: &Scene<'_>) -> Ruling {
        let is_unprovoked = self.phase == Phase::SetUp && self.questions.lines == 0;
        let tried = i64::from(ALL_TRIED.max(self.setup.rules.max_take() + 1));
        let is_untried = readings.is_some_and(|all| all.leading().any(|reading| reading.flow.its > Some(tried)));
        let finding = match finding {
            _ if self.setup.is_trial => finding,
            Finding::Fault(Fault::RefusedMove) if self.setup.is_form_learnt => Finding::Suspicion(Fault::RefusedMove),
            _ => self.setup.basis.temper(finding, is_unprovoked, is_untried),
        };
        let game = match readings {
            Some(readings) => rule::agreed_game(readings, finding, scene),
            None => self.belief.accounts().first().map(|account| {
                let mut game = account.game.clone();
                game.truncate(if finding.is_unsure() { account.sure_moves } else { usize::MAX });
                game
            }),
        };
        let mut flows: Vec<_> = readings.iter().flat_map(|all| all.leading()).map(|reading| reading.flow).collect();
        if flows.is_empty() {
            flows.extend(self.belief.accounts().first().map(|account| account.flow(self.phase.typed())));
        }
        let mut notes: Vec<_> = afterwards(finding, scene).collect();
        if let Phase::Junk(text) = &self.phase {
            notes.push(Note::Junk(text.clone()));
        }
        notes.extend(self.questions.notes(&self.setup, self.phase != Phase::SetUp));
        let words = self.evidence(finding, readings.and_then(|readings| readings.leading().next()), scene);
        let shapes = scene.text.lines.iter().filter(|line| line.has_words()).map(|line| line.shape).collect();
        Ruling { finding, words, shapes, flows, game, notes }
    }

    /// The lines that show the finding, or else the last few.
    fn evidence(&self, finding: Finding, reading: Option<&Reading>, scene: &Scene<'_>) -> String {
        let text = scene.text;
        let result = match scene.said {
            Said::Winner(_, line) | Said::Leans(_, line) | Said::Muddle(line) => Some(line),
            Said::Nothing => None,
        };
        let told = reading.and_then(|reading| reading.stated.or(reading.pile)).map(|witness| witness.line);
        let mut lines: Vec<_> = match finding {
            Finding::Won(_) | Finding::Seen { .. } | Finding::Doubt(Doubt::Disputed) => result.into_iter().collect(),
            Finding::Doubt(Doubt::OtherPile(_)) => {
                reading.and_then(|one| one.pile).map(|pile| pile.line).into_iter().collect()
            }
            Finding::Fault(fault) | Finding::Suspicion(fault) => match fault {
                Fault::IllegalMove(_) => [told, None],
                Fault::Discord(against) => [told, Some(against.line)],
                Fault::RefusedMove => [scene.refusal, None],
                Fault::WrongWinner(_) | Fault::EndedEarly => [result, None],
                Fault::CannotStart(_) => {
                    [text.lines.iter().position(|line| self.setup.dialect.matches(Key::CannotStart, line)), None]
                }
                _ => [None, None],
            }
            .into_iter()
            .flatten()
            .collect(),
            _ => Vec::new(),
        };
        lines.sort_unstable();
        lines.dedup();
        let quotes: Vec<_> = lines.into_iter().map(|line| text.quote_line(line)).collect();
        if quotes.is_empty() { text.quote_end() } else { quotes.join(", then ") }
    }
}

/// What a program does once the game is over is only a note.
fn afterwards(finding: Finding, scene: &Scene<'_>) -> impl Iterator<Item = Note> {
    let is_result = matches!(finding, Finding::Won(_) | Finding::Lost | Finding::Tolerated);
    let is_amiss = |stop: &Stop| match stop {
        Stop::Exited(Exit::Status(status)) => *status != 0 && finding == Finding::Won(Ground::Rules),
        _ => *stop != Stop::LeftTheGame,
    };
    let mut later = scene.text.lines[scene.lines_of_play..].iter().flat_map(|line| &line.mentions);
    let has_moved = matches!(scene.said, Said::Winner(Player::Human, _))
        && !scene.starts_again
        && later.any(|mention| mention.mover == Some(Subject::Seat(Player::Computer)));
    let notes = [has_moved.then_some(Note::MovedAfterConceding), scene.stop.filter(is_amiss).map(Note::Afterwards)];
    notes.into_iter().flatten().filter(move |_| is_result)
}
