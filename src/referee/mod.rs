//! The referee: a state machine with no I/O and no clock.
//!
//! Output, "waiting", "exited", "timed out" and our replies go in; a request or a ruling comes out.
//! Output is only gathered until the program stops, so how it was split into reads cannot matter.

mod basis;
mod ending;
mod event;
mod finding;
mod frame;
mod instructions;
mod judge;
mod menu;
mod page;
mod questions;
mod rule;
mod ruling;
mod scene;
mod set_up;
mod trial;
mod typing;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use basis::{ALL_TRIED, Basis, Footing};
pub(crate) use event::{Cue, Event, Exit, Reply, Step, Wait};
pub(crate) use finding::{Doubt, Fault, Finding, Ground, Note, Ruling, Stop};
pub(crate) use frame::{frame_lines, frame_of};
pub(crate) use instructions::Setup;
use menu::Menu;
pub(crate) use page::{FLOOD_BYTES, Page, Text};
use questions::Questions;
use scene::{Scene, Shapes};
pub(crate) use trial::{Trial, TrialEnd};
use typing::Typing;

use crate::belief::{Belief, Profile, Prompt, Reading, Readings, Wording};
use crate::dialect::Key;
use crate::game::{Bid, Family, Game, Move, Player, Position};
use crate::view::Screen;

/// The most output that one game's recording may hold.
pub(crate) const MAX_GAME_BYTES: usize = 32 << 20;

/// More pauses and questions than this in a row are a loop.
const MOST_ANSWERS: usize = 64;

/// What the output that is being gathered responds to.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Phase {
    /// Nothing yet, or our answers.
    SetUp,
    /// Our move of this amount.
    Play(Bid),
    /// The same, where the game can end before we move again.
    Closing(Bid),
    /// An audit's illegal amount.
    Offer(Bid),
    /// An audit's reply that is no amount.
    Junk(String),
}

impl Phase {
    fn typed(&self) -> Option<Bid> {
        if let Self::Play(take) | Self::Closing(take) | Self::Offer(take) = *self { Some(take) } else { None }
    }
}

/// The last request for a move.
struct Asked {
    prompt: Option<Prompt>,
    /// It is known to ask for a move: an exchange has gone well at it, or its words say so.
    is_for_move: bool,
    menu: Menu,
    /// Where the accounts differ, the moves that are legal in all of them, the most telling first.
    telling: Vec<Move>,
}

pub(crate) struct Referee {
    setup: Arc<Setup>,
    /// What earlier games have settled.
    profile: Arc<Profile>,
    phase: Phase,
    page: Page,
    belief: Belief,
    /// The wording of all its games, and that of this one, which alone tells who has which name.
    wording: Wording,
    heard: Wording,
    opening: Shapes,
    questions: Questions,
    asked: Option<Asked>,
    /// The turns after a move of ours that were read to their end.
    exchanges: usize,
    /// The ruling if nothing more is heard.
    doubt: Option<Ruling>,
    /// The ruling if the Enter that we tried in this turn leads nowhere.
    nudged: Option<Ruling>,
    answers_in_a_row: usize,
    bytes: usize,
    typing: Typing,
    log: trial::Log,
}

impl Referee {
    pub fn new(setup: Arc<Setup>, profile: Arc<Profile>) -> Self {
        Self {
            phase: Phase::SetUp,
            page: Page::default(),
            belief: Belief::default(),
            wording: profile.wording.clone(),
            heard: Wording::default(),
            opening: Shapes::default(),
            questions: Questions::new(profile.answers_needed),
            asked: None,
            exchanges: 0,
            doubt: None,
            nudged: None,
            answers_in_a_row: 0,
            bytes: 0,
            typing: Typing::default(),
            log: trial::Log::default(),
            setup,
            profile,
        }
    }

    /// Reads the program on `screen`.
    pub fn on(self, screen: Screen) -> Self {
        Self { page: Page::on(screen), ..self }
    }

    /// The game when a move was last asked for, by the leading account.
    pub fn game(&self) -> Option<&Game> {
        self.belief.accounts().first().map(|account| &account.game)
    }

    /// Where the accounts differ, the moves to choose from, the most telling first. Otherwise none.
    pub fn telling_moves(&self) -> &[Move] {
        self.asked.as_ref().map_or(&[], |asked| &asked.telling)
    }

    /// The amounts that the program lists, if it offers a menu of moves.
    pub fn listed_moves(&self) -> Vec<u32> {
        self.asked.as_ref().map(|asked| asked.menu.amounts()).unwrap_or_default()
    }

    /// What keeps it from acting on the output so far, if anything does.
    pub fn doubt(&self) -> Option<&Ruling> {
        self.doubt.as_ref()
    }

    /// The event for giving `reply`, with the amount in the form that the program wants.
    pub fn event_for(&self, reply: Reply) -> Event {
        match reply {
            Reply::Take(bid) => {
                self.typing.opening_of(self.parts(bid)).map_or(Event::Left, |typed| Event::Move { bid, typed })
            }
            Reply::Junk(text) => Event::Junk(text),
        }
    }

    /// Whether the move can be typed now. After a refusal the program may hold us to half of the last one.
    pub fn can_type(&self, chosen: Move) -> bool {
        !self.setup.form().has_two_prompts() || self.typing.opening_of(self.parts(chosen.into())).is_some()
    }

    /// What is typed for a move: at the first prompt, and at the second if there is one.
    pub fn parts(&self, bid: Bid) -> (String, Option<String>) {
        let menu = self.asked.as_ref().filter(|_| self.setup.form().is_amount());
        let entry = menu.and_then(|asked| asked.menu.key_for(bid.take)).map(|key| (key.to_owned(), None));
        let (position, sticks) = self.game().map_or((Position::opening(0), 0), |game| (game.position(), game.sticks()));
        entry.unwrap_or_else(|| self.setup.form().fill(bid, position, sticks))
    }

    /// What the exchanges so far have settled.
    pub fn profile(self) -> Option<Profile> {
        let account = self.belief.accounts().first().filter(|_| self.exchanges > 0)?;
        Some(Profile::new(account, self.wording, self.questions.needed))
    }

    /// What the next game should begin with, if this one, which ended in `ruling`, has settled anything.
    pub fn lesson(self, ruling: &Ruling) -> Option<Profile> {
        if !ruling.finding.is_unsure() {
            return self.profile();
        }
        let doubt = if let Finding::Doubt(doubt) = ruling.finding { Some(doubt) } else { None };
        let needed = self.questions.lesson(&self.setup, doubt).filter(|_| self.exchanges == 0)?;
        let mut profile = Arc::unwrap_or_clone(self.profile);
        profile.answers_needed = Some(needed);
        Some(profile)
    }

    pub fn feed(&mut self, event: &Event) -> Step {
        match event {
            Event::Output(output) => {
                (self.doubt, self.bytes) = (None, self.bytes + output.len());
                return if self.page.push(output) { Step::Listen } else { self.stopped(Stop::Flooded) };
            }
            Event::Waiting(wait) => return self.waiting(*wait),
            Event::Exited(exit) => return self.stopped(Stop::Exited(*exit)),
            Event::TimedOut => return self.doubt.take().map_or_else(|| self.stopped(Stop::TimedOut), Step::done),
            Event::Left => return self.leave(),
            Event::Move { bid, .. } => self.replied(Some(*bid), ""),
            Event::Junk(text) => self.replied(None, text),
            Event::Answer(answer) => {
                if self.phase == Phase::SetUp && answer.contains(|c: char| c.is_ascii_digit()) {
                    self.questions.note_numbers(answer, &self.page.text(&self.setup.dialect));
                }
                let lines = self.page.answered();
                if self.phase == Phase::SetUp {
                    self.questions.typed(&self.setup, answer, lines);
                }
                (self.doubt, self.answers_in_a_row) = (None, self.answers_in_a_row + 1);
            }
        }
        Step::Listen
    }

    fn replied(&mut self, take: Option<Bid>, junk: &str) {
        let twice = || (junk.to_owned(), self.setup.form().has_two_prompts().then(|| junk.to_owned()));
        self.typing.opened(take.map_or_else(twice, |bid| self.parts(bid)));
        self.phase = match take {
            Some(take) if !self.belief.allow(take) => Phase::Offer(take),
            Some(take) if self.belief.accounts().iter().any(|account| may_end(&account.game, take)) => {
                Phase::Closing(take)
            }
            Some(take) => Phase::Play(take),
            None => Phase::Junk(junk.to_owned()),
        };
        self.page.turn_over();
        (self.doubt, self.nudged, self.answers_in_a_row) = (None, None, 0);
    }

    fn is_move_prompt(&self, text: &Text) -> bool {
        let last = self.asked.as_ref().and_then(|asked| asked.prompt.as_ref());
        text.prompt()
            .is_some_and(|now| self.wording.knows_prompt(&now) || last.is_some_and(|last| last.key() == now.key()))
    }

    fn waiting(&mut self, wait: Wait) -> Step {
        let (text, dialect) = (self.page.text(&self.setup.dialect), &*self.setup.dialect);
        let asks = !matches!(wait, Wait::Quiet(_))
            || self.is_move_prompt(&text)
            || (wait.at_least(Wait::SHORT) && text.ends_in_request(dialect));
        if self.typing.is_half_done() {
            // A prompt for the rest may come in pieces.
            if !asks || (wait == Wait::Blocked && text.prompt().is_none()) {
                return Step::Listen;
            }
            if let Some(rest) = self.typing.rest(&text, dialect) {
                return Step::Answer(rest);
            }
        }
        let trouble = match &self.phase {
            Phase::Junk(_) if asks || wait.at_least(Wait::LONG) => Finding::Tolerated,
            _ if !asks && self.exchanges > 0 => return Step::Listen,
            _ if !asks => Finding::Doubt(Doubt::MayBeWaiting),
            _ if self.bytes > MAX_GAME_BYTES => Finding::Doubt(Doubt::TooMuchOutput),
            _ if self.answers_in_a_row >= MOST_ANSWERS.max(self.setup.answers.len() + 1) => {
                Finding::Doubt(Doubt::KeepsAsking)
            }
            Phase::SetUp | Phase::Junk(_) => return self.waiting_before_play(&text, wait),
            &(Phase::Play(typed) | Phase::Closing(typed) | Phase::Offer(typed)) => {
                return self.waiting_in_play(&text, typed, wait);
            }
        };
        self.act(trouble, None, &self.scene(&text, None), wait)
    }

    fn waiting_in_play(&mut self, text: &Text, typed: Bid, wait: Wait) -> Step {
        let scene = self.scene(text, None);
        let readings = self.readings(&scene, typed);
        let finding = rule::conclude(&readings, &scene);
        if let Some(step) = self.ask_after_repeat(&finding, typed, wait) {
            return step;
        }
        if !scene.at_move_prompt
            && !matches!(finding, Finding::Won(_) | Finding::Lost | Finding::Fault(_) | Finding::Seen { .. })
        {
            if text.is_pause(&self.setup.dialect) && text.is_harmless("") {
                return Step::Answer(String::new());
            }
            if let Some(answer) = questions::from_dialect(&self.setup, text, true) {
                return Step::Answer(answer);
            }
            // Probably a pause, in words that we do not know.
            if finding == Finding::Doubt(Doubt::NoMove)
                && wait == Wait::Settled
                && self.nudged.is_none()
                && text.is_harmless("")
            {
                self.nudged = Some(self.ruling(finding, Some(&readings), &scene));
                return Step::Answer(String::new());
            }
        }
        self.act(finding, Some(readings), &scene, wait)
    }

    /// Asks for a move, ends the game, or listens on while more output could settle a doubt.
    fn act(&mut self, finding: Finding, readings: Option<Readings>, scene: &Scene<'_>, wait: Wait) -> Step {
        match readings {
            Some(readings) if finding == Finding::Asks => self.ask(readings, scene),
            _ if finding.is_unsure() && wait != Wait::Settled => {
                self.doubt = Some(self.ruling(finding, readings.as_ref(), scene));
                Step::Listen
            }
            _ => self.end(finding, readings.as_ref(), scene),
        }
    }

    fn ask(&mut self, readings: Readings, scene: &Scene<'_>) -> Step {
        let (text, dialect) = (scene.text, &*self.setup.dialect);
        let last = self.asked.take();
        let last_menu = last.as_ref().map(|last| last.menu.clone()).unwrap_or_default();
        let is_refusal = readings.leading().all(Reading::is_refusal);
        match self.phase.typed() {
            // A refusal changes nothing, and teaches nothing of legal play.
            Some(take) if is_refusal => {
                self.log.refusals.push(trial::Refusal { turn: self.exchanges, take });
                self.asked = last;
                self.typing.begin_again(text);
                return Step::Move;
            }
            None => self.opening.extend(text.lines.iter().map(|line| line.shape)),
            Some(_) => {
                self.log.note(self.exchanges, &readings);
                self.exchanges += 1;
                self.wording.add_lines(&text.lines);
                self.heard.add_lines(&text.lines);
                last.and_then(|last| last.prompt).into_iter().for_each(|prompt| self.wording.add_prompt(prompt));
            }
        }
        self.typing.begin(text);
        let telling = rule::telling_moves(&readings);
        self.belief.accept(readings);
        let prompt = text.prompt();
        prompt.clone().into_iter().for_each(|prompt| self.heard.add_prompt(prompt));
        let is_in_game = self.exchanges > 0 || questions::shows_position(&self.setup, text);
        let is_for_move = prompt.as_ref().is_some_and(|prompt| self.wording.knows_prompt(prompt))
            || (is_in_game && text.question_matches(dialect, Key::Prompt));
        let menu = self.game().map(|game| Menu::read(&self.setup, text, game, &last_menu)).unwrap_or_default();
        self.asked = Some(Asked { prompt, is_for_move, menu, telling });
        Step::Move
    }

    fn stopped(&mut self, stop: Stop) -> Step {
        let text = self.page.last_text(&self.setup.dialect);
        if self.phase == Phase::SetUp {
            return self.stopped_before_play(&text, stop);
        }
        let scene = self.scene(&text, Some(stop));
        let Some(typed) = self.phase.typed() else { return self.end(judge::junk(&scene), None, &scene) };
        let readings = self.readings(&scene, typed);
        self.end(rule::conclude(&readings, &scene), Some(&readings), &scene)
    }

    fn leave(&mut self) -> Step {
        let text = self.page.text(&self.setup.dialect);
        let finding = if matches!(self.phase, Phase::Offer(_)) { Finding::Tolerated } else { Finding::Unfinished };
        self.end(finding, None, &self.scene(&text, None))
    }

    fn end(&mut self, finding: Finding, readings: Option<&Readings>, scene: &Scene<'_>) -> Step {
        readings.into_iter().for_each(|readings| self.log.note_board(readings));
        self.log.has_stalled = scene.stop == Some(Stop::TimedOut);
        let before_enter = self.nudged.take().filter(|_| finding.is_unsure());
        Step::done(before_enter.unwrap_or_else(|| self.ruling(finding, readings, scene)))
    }
}

/// Whether the game can be decided before we move again, once we have taken `take`.
fn may_end(game: &Game, take: Bid) -> bool {
    let position = game.rules().after(game.position(), take.or_nothing());
    game.rules().may_end(position, Player::Computer)
}
