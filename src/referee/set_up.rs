//! The referee until the first move is ours: the program asks, starts or ends.

use super::event::{Exit, Wait};
use super::finding::{Doubt, Fault, Finding, Stop};
use super::page::Text;
use super::scene::Scene;
use super::{Referee, Setup, Step, rule};
use crate::belief::{Given, Reading, Readings, Trust, Turn, trust};
use crate::dialect::{Key, Said, Seen};
use crate::game::{Family, Player, USUAL_TAKE};

impl Referee {
    pub(super) fn waiting_before_play(&mut self, text: &Text, wait: Wait) -> Step {
        let mut scene = self.scene(text, None);
        match self.questions.answer(&self.setup, text) {
            Ok(Some(answer)) => return Step::Answer(answer),
            // With a guess for rules, what seems the move prompt may be any question.
            Ok(None) if !self.setup.is_trial && !self.setup.basis.is_complete() && !text.is_harmless("1") => {
                return self.act(Finding::Doubt(Doubt::Question), None, &scene, wait);
            }
            Ok(None) => {}
            Err(doubt) => return self.act(Finding::Doubt(doubt), None, &scene, wait),
        }
        let (finding, readings) = self.read_opening(&mut scene);
        let is_guess = self.setup.first.is_none() && !wait.at_least(Wait::LONG);
        let may_yet_move = is_guess && readings.leading().any(|reading| reading.flow.its.is_none());
        let finding =
            if may_yet_move && finding == Finding::Asks { Finding::Doubt(Doubt::StarterUnseen) } else { finding };
        self.act(finding, Some(readings), &scene, wait)
    }

    pub(super) fn stopped_before_play(&mut self, text: &Text, stop: Stop) -> Step {
        let mut scene = self.scene(text, Some(stop));
        let (finding, readings) = self.read_opening(&mut scene);
        let has_moved = readings.leading().all(|reading| trust(reading.stated) >= Some(Trust::Likely));
        let shows_game = readings.leading().any(Reading::knows_pile);
        if has_moved && shows_game {
            return self.end(finding, Some(&readings), &scene);
        }
        // Our answer may be what broke it, unless the same answers have led to a game before.
        let is_blameless = self.questions.lines == 0 || self.profile.wording.has_prompts();
        let complains = text.lines.iter().any(|line| self.setup.dialect.matches(Key::CannotStart, line));
        let may_be_dealt_a_win = self.profile.wording.has_prompts() && self.setup.opening.fixed().is_none();
        let finding = match stop {
            Stop::Exited(Exit::Status(0)) if may_be_dealt_a_win && self.claims_win(text) => Finding::Lost,
            Stop::Exited(Exit::Status(status @ 1..)) if complains && self.answers_in_a_row == 0 => {
                Finding::Fault(Fault::CannotStart(status))
            }
            Stop::Exited(exit @ Exit::Status(_)) if !(is_blameless && (scene.reports_failure || shows_game)) => {
                Finding::Doubt(Doubt::NeverBegan(exit))
            }
            _ => Fault::Stopped(stop).provided(is_blameless),
        };
        self.end(finding, None, &scene)
    }

    /// Whether its last words say that it has won.
    fn claims_win(&self, text: &Text) -> bool {
        let last: Vec<_> = text.latest().take(1).map(|line| line.text.as_str()).collect();
        let said = self.setup.dialect.result(&last, &Seen::default(), self.setup.rules.is_misere());
        matches!(said, Said::Winner(Player::Computer, _) | Said::Leans(Player::Computer, _))
    }

    fn read_opening(&self, scene: &mut Scene<'_>) -> (Finding, Readings) {
        let (setup, answered) = (&*self.setup, &self.questions.piles);
        let is_mentioned = setup.opening.sticks().is_some_and(|sticks| scene.text.has_number(sticks));
        let usual_take = if setup.is_trial { USUAL_TAKE } else { setup.rules.usual_take() };
        let Setup { rules, opening, first, .. } = setup;
        let given = Given { rules, opening: *opening, first: *first, answered, is_mentioned, usual_take };
        let mut readings = Readings::of_opening(
            given,
            &self.profile,
            Turn::opening(&scene.text.lines, setup.opening.into(), self.questions.lines)
                .with_labels(setup.form().first_label(), &scene.text.lines),
        );
        // Another pile than the given one is believed once arithmetic or plain words show it.
        if !readings.leading().any(|reading| reading.account.is_given) {
            readings.prefer(|reading| reading.account.is_given && reading.dissent.is_none());
        }
        let Some(best) = readings.leading().next().cloned() else { return (Finding::Doubt(Doubt::NoPile), readings) };

        if let Some(first) = setup.first.filter(|_| best.account.is_given || setup.opening.fixed().is_none()) {
            let is_sure_human = best.flow.its.is_none() && trust(best.pile) >= Some(Trust::Likely);
            let fits = |reading: &Reading| {
                reading.account.game.first() == first
                    && trust(reading.dissent) <= trust(best.dissent)
                    && reading.account.is_given == best.account.is_given
                    && !(is_sure_human && reading.told() == Some(Trust::Bare))
            };
            if !readings.narrow(fits) {
                let is_evident = match first {
                    Player::Computer => is_sure_human && scene.text.question_matches(&setup.dialect, Key::Prompt),
                    Player::Human => trust(best.stated) >= Some(Trust::Likely),
                };
                return (Fault::WrongStarter(first).provided(setup.enforce_first && is_evident), readings);
            }
        }
        // The instructions may speak of winning, so only a first move that ends the game is followed by a result.
        if let Some(last) = best.stated.filter(|_| setup.rules.decided(best.position, best.to_move).is_some()) {
            scene.said = self.result_in(scene.text, &best.account, |at, _| at >= last.line);
        }
        (rule::conclude(&readings, scene), readings)
    }
}
