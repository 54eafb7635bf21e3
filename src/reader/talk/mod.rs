//! The conversation with a program: a state machine with no I/O and no clock.
//!
//! Output, "waiting", "exited", "timed out" and our replies go in; a request or the [`Facts`] of the game come out.
//! Output is only gathered until the program stops, so how it was split into reads cannot matter. Whoever holds the
//! conversation says of each reading whether play goes on, so nothing here knows of verdicts.

mod answers;
mod attended;
mod frame;
mod menu;
mod page;
mod seats;
mod setup;
mod sources;
mod student;
mod summary;
mod telling;
mod typing;

use std::sync::Arc;

use answers::Answerer;
pub(crate) use answers::{Answered, TypedRoll, question_at, routine_answer};
pub(crate) use attended::OpenQuestion;
pub(crate) use frame::{frame_lines, frame_of};
use menu::Menu;
pub(crate) use page::{FLOOD_BYTES, Page, Text};
use rustc_hash::FxHashSet;
use seats::Seats;
pub(crate) use setup::Setup;
pub(crate) use sources::{RuleSource, RuleSources};
pub(crate) use student::{Student, StudentAnswers};
pub(crate) use summary::{Facts, Obstacle, Stop, TurnSummary};
use typing::Typing;

use crate::event::{Event, Reply, Wait};
use crate::parse::dialect::{Key, Line};
use crate::parse::view::Screen;
use crate::reader::fit::{Fit, Prompt, Reading, Typed, Wording};
use crate::theory::game::{Bid, Family, Game, Move, Player, Position};

/// The most output that one game's recording may hold.
pub(crate) const MAX_GAME_BYTES: usize = 64 << 20;

/// More pauses and questions than this in a row are a loop.
const MOST_ANSWERS: usize = 64;

/// What is wanted next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step<End> {
    /// More from the program.
    Listen,
    /// A move for the human, in the game so far.
    Move,
    /// This text typed, in answer to a question or a pause.
    Answer(String),
    Done(Box<End>),
}

/// What one reading means for the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outlook {
    /// It is our move.
    Asks,
    /// More output could change that.
    Unsure,
    Final,
}

type Assess<'a> = &'a dyn Fn(&Reading, &TurnSummary) -> Outlook;

/// The last request for a move.
struct Asked {
    prompt: Option<Prompt>,
    /// It is known to ask for a move: an exchange has gone well at it, or its words say so.
    is_for_move: bool,
    menu: Menu,
    /// The reading that our move goes by, and its game.
    reading: Reading,
    game: Game,
    /// Where readings differ, the moves that are legal in all of them, the most telling first.
    telling: Vec<Move>,
}

pub(crate) struct Conversation {
    setup: Arc<Setup>,
    /// Piles to try though the opening does not show them.
    guesses: Vec<u64>,
    /// The wording of all its games, and that of this one, which alone tells who has which name.
    wording: Wording,
    heard: Wording,
    /// The shapes of the lines that came before our first move.
    opening: FxHashSet<u64>,
    /// The lines of the latest exchange.
    last_turn: Vec<Arc<Line>>,
    page: Page,
    fit: Fit,
    /// Our last reply to a move prompt, and whether that was no legal move.
    reply: Option<Reply>,
    is_offer: bool,
    /// The first such reply. What the program says from then on is no guide to its usual words.
    bad_reply: Option<Reply>,
    replies: usize,
    /// Which of our replies it took for the end of a pause.
    ignored: Vec<usize>,
    answerer: Answerer,
    asked: Option<Asked>,
    /// The turns after a move of ours that were read to their end.
    exchanges: usize,
    /// The facts if nothing more is heard.
    pending: Option<Facts>,
    /// The facts if the Enter that we tried in this turn leads nowhere.
    nudged: Option<Facts>,
    answers_in_a_row: usize,
    bytes: usize,
    typing: Typing,
    seats: Seats,
}

impl Conversation {
    pub fn new(setup: Arc<Setup>, wording: Wording) -> Self {
        Self {
            setup,
            guesses: Vec::new(),
            wording,
            heard: Wording::default(),
            opening: FxHashSet::default(),
            last_turn: Vec::new(),
            page: Page::default(),
            fit: Fit::default(),
            reply: None,
            is_offer: false,
            bad_reply: None,
            replies: 0,
            ignored: Vec::new(),
            answerer: Answerer::default(),
            asked: None,
            exchanges: 0,
            pending: None,
            nudged: None,
            answers_in_a_row: 0,
            bytes: 0,
            typing: Typing::default(),
            seats: Seats::default(),
        }
    }

    /// Reads the program on `screen`.
    pub fn on(self, screen: Screen) -> Self {
        Self { page: Page::on(screen), ..self }
    }

    pub fn guessing(self, guesses: Vec<u64>) -> Self {
        Self { guesses, ..self }
    }

    /// With a person at hand, who has given the answers `own` so far.
    pub fn attend(&mut self, own: Vec<String>) {
        self.answerer.attend(own);
    }

    /// After [`Step::Answer`], the question if it is for the person. What they type takes the place of that answer.
    pub fn open_question(&self) -> Option<&OpenQuestion> {
        self.answerer.open_question()
    }

    /// The answers with which another game would be set up like this one.
    pub fn answers_given(&self) -> Vec<String> {
        self.answerer.given(&self.setup)
    }

    /// The game when a move was last asked for.
    pub fn game(&self) -> Option<&Game> {
        self.asked.as_ref().map(|asked| &asked.game)
    }

    /// Where readings differ, the moves to choose from, the most telling first. Otherwise none.
    pub fn telling_moves(&self) -> &[Move] {
        self.asked.as_ref().map_or(&[], |asked| &asked.telling)
    }

    /// The amounts that the program lists, if it offers a menu of moves.
    pub fn listed_moves(&self) -> Vec<u32> {
        self.asked.as_ref().map(|asked| asked.menu.amounts()).unwrap_or_default()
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
        let (position, sticks) = self
            .asked
            .as_ref()
            .map_or((Position::opening(0), 0), |asked| (asked.game.position(), asked.reading.opening.sticks()));
        entry.unwrap_or_else(|| self.setup.form().fill(bid, position, sticks))
    }

    /// What the next game should begin with, if `facts` are trusted and hold an exchange.
    pub fn into_wording(mut self, facts: &Facts) -> Option<Wording> {
        facts.fit.teach(&mut self.wording);
        (self.exchanges > 0).then_some(self.wording)
    }

    pub fn feed(&mut self, event: &Event, assess: Assess<'_>) -> Step<Facts> {
        match event {
            Event::Output(output) => {
                (self.pending, self.bytes) = (None, self.bytes + output.len());
                return if self.page.push(output) { Step::Listen } else { self.stopped(Stop::Flooded, assess) };
            }
            Event::Waiting(wait) => return self.waiting(*wait, assess),
            Event::Exited(exit) => return self.stopped(Stop::Exited(*exit), assess),
            Event::TimedOut => {
                return match self.pending.take() {
                    Some(facts) => self.end(facts, Outlook::Unsure),
                    None => self.stopped(Stop::TimedOut, assess),
                };
            }
            Event::Left => {
                let facts = self.broken_off();
                return self.end(facts, Outlook::Final);
            }
            Event::Move { bid, .. } => self.replied(Reply::Take(*bid)),
            Event::Junk(text) => self.replied(Reply::Junk(text.clone())),
            Event::Answer(answer) => {
                let before = self.reply.is_none().then(|| self.page.text(&self.setup.dialect));
                let lines = self.page.answered();
                before.inspect(|text| self.answerer.typed(&self.setup, text, answer, lines));
                self.typing.finish();
                (self.pending, self.answers_in_a_row) = (None, self.answers_in_a_row + 1);
            }
        }
        Step::Listen
    }

    fn replied(&mut self, reply: Reply) {
        let is_illegal = |game: &Game, bid| game.rules().objection_to(game.position(), bid).is_some();
        let (parts, is_offer) = match &reply {
            Reply::Take(bid) => (self.parts(*bid), self.game().is_some_and(|game| is_illegal(game, *bid))),
            Reply::Junk(text) => ((text.clone(), self.setup.form().has_two_prompts().then(|| text.clone())), true),
        };
        // While the rules are being learnt, such replies are part of every game.
        if is_offer && self.setup.known_rules().is_some() {
            self.bad_reply.get_or_insert_with(|| reply.clone());
        }
        self.typing.opened(parts);
        self.page.turn_over();
        (self.reply, self.is_offer, self.replies) = (Some(reply), is_offer, self.replies + 1);
        (self.pending, self.nudged, self.answers_in_a_row) = (None, None, 0);
    }

    fn typed(&self) -> Typed {
        match self.reply {
            None => Typed::Nothing,
            Some(Reply::Take(bid)) => Typed::Move(bid),
            Some(Reply::Junk(_)) => Typed::Junk,
        }
    }

    fn is_move_prompt(&self, text: &Text) -> bool {
        let last = self.asked.as_ref().and_then(|asked| asked.prompt.as_ref());
        text.prompt()
            .is_some_and(|now| self.wording.knows_prompt(&now) || last.is_some_and(|last| last.key() == now.key()))
    }

    fn waiting(&mut self, wait: Wait, assess: Assess<'_>) -> Step<Facts> {
        let (text, dialect) = (self.page.text(&self.setup.dialect), &*self.setup.dialect);
        let asks = !matches!(wait, Wait::Quiet(_))
            || self.is_move_prompt(&text)
            || (wait.at_least(Wait::SHORT) && text.ends_in_request(dialect))
            || (self.typed() == Typed::Junk && wait.at_least(Wait::LONG));
        if self.typing.is_half_done() {
            // A prompt for the rest may come in pieces.
            if !asks || (wait == Wait::Blocked && text.prompt().is_none()) {
                return Step::Listen;
            }
            if let Some(rest) = self.typing.rest(&text, dialect) {
                return Step::Answer(rest);
            }
        }
        let obstacle = match self.reply {
            _ if !asks && self.exchanges > 0 => return Step::Listen,
            _ if !asks => Obstacle::MayBeWaiting,
            _ if self.bytes > MAX_GAME_BYTES => Obstacle::TooMuchOutput,
            _ if self.answers_in_a_row >= MOST_ANSWERS.max(self.setup.answers.len() + 1) => Obstacle::KeepsAsking,
            Some(_) => return self.waiting_in_play(text, wait, assess),
            None => match self.answerer.answer(&self.setup, &text, &self.wording) {
                Ok(Some(answer)) => return Step::Answer(answer),
                Ok(None) => return self.waiting_for_first_move(text, wait, assess),
                Err(obstacle) => obstacle,
            },
        };
        let summary = TurnSummary { obstacle: Some(obstacle), ..self.summary(text, None) };
        self.act(Facts::new(summary, self.fit.clone()), wait, &[])
    }

    fn waiting_for_first_move(&mut self, text: Text, wait: Wait, assess: Assess<'_>) -> Step<Facts> {
        let mut facts = self.read(self.summary(text, None), Typed::Nothing);
        let may_yet_move = facts.fit.near().iter().any(|reading| reading.turn_moves().its.is_none());
        if may_yet_move && self.setup.first.is_none() && !wait.at_least(Wait::LONG) {
            facts.summary.obstacle = Some(Obstacle::StarterUnseen);
        }
        let outlooks = facts.outlooks(assess);
        self.act(facts, wait, &outlooks)
    }

    fn waiting_in_play(&mut self, text: Text, wait: Wait, assess: Assess<'_>) -> Step<Facts> {
        let mut facts = self.read(self.summary(text, None), self.typed());
        if let Some(pause) = self.ignored_prompt(&facts) {
            self.wording.pauses.insert(pause);
            self.ignored.push(self.replies - 1);
            self.asked.iter_mut().for_each(|asked| asked.prompt = None);
            facts = self.read(facts.summary, Typed::Junk);
            let readings = facts.fit.near().to_vec();
            return self.ask(facts, &readings);
        }
        let outlooks = facts.outlooks(assess);
        let outlook = facts.outlook(&outlooks);
        let (summary, is_settled) =
            (&facts.summary, wait == Wait::Settled || matches!(wait, Wait::Quiet(Wait::LONG..)));
        // A move that equals the last one is not drawn again on a full screen. The old rows may be stale, so they can
        // keep a game going, but can neither end it nor accuse.
        let shows_no_move =
            facts.fit.best().and_then(|best| best.exchanges().next()).is_none_or(|turn| !turn.shows_its());
        if (outlook == Outlook::Unsure && is_settled || outlook == Outlook::Asks && shows_no_move)
            && !self.is_offer
            && let Some(text) = self.page.text_with_repeats(&self.setup.dialect)
            && let again = self.read(self.summary(text, None), self.typed())
            && again.summary.at_move_prompt
            && let outlooks = again.outlooks(assess)
            && again.outlook(&outlooks) == Outlook::Asks
        {
            return self.act(again, wait, &outlooks);
        }
        if !summary.at_move_prompt && outlook != Outlook::Final {
            if let Some(answer) = answers::during_play(&self.setup, &summary.text, &self.wording) {
                return Step::Answer(answer);
            }
            // It may be a pause, in words that we do not know.
            let may_be_pause = outlook == Outlook::Unsure && !summary.asks_yes_or_no && self.nudged.is_none();
            if may_be_pause && wait == Wait::Settled && summary.text.is_harmless("") {
                self.nudged = Some(facts);
                return Step::Answer(String::new());
            }
        }
        self.act(facts, wait, &outlooks)
    }

    /// The prompt that we last replied to, if that was a pause: the position ignored our move, and the usual prompt came.
    fn ignored_prompt(&self, Facts { summary, fit, .. }: &Facts) -> Option<(u64, bool)> {
        let asked = self.asked.as_ref().filter(|asked| !asked.is_for_move && self.exchanges > 0 && !self.is_offer)?;
        let (last, now) = (asked.prompt.as_ref()?.key(), summary.text.prompt()?.key());
        let is_ignored = fit.best()?.turn_moves().is_refusal() && !summary.has_news;
        (is_ignored && summary.at_move_prompt && last != now).then_some(last)
    }

    /// Asks for a move, ends the game, or listens on while more output could settle a doubt.
    fn act(&mut self, facts: Facts, wait: Wait, outlooks: &[Outlook]) -> Step<Facts> {
        match facts.outlook(outlooks) {
            Outlook::Asks => {
                let asking = facts.fit.near().iter().zip(outlooks).filter(|(_, outlook)| **outlook == Outlook::Asks);
                let readings: Vec<_> = asking.map(|(reading, _)| reading.clone()).collect();
                self.ask(facts, &readings)
            }
            Outlook::Unsure if wait != Wait::Settled => {
                self.pending = Some(facts);
                Step::Listen
            }
            outlook => self.end(facts, outlook),
        }
    }

    /// `readings` are those in which it is our move, the best first.
    fn ask(&mut self, Facts { summary, fit, .. }: Facts, readings: &[Reading]) -> Step<Facts> {
        let (Some(reading), text) = (readings.first().cloned(), &summary.text) else { return Step::Listen };
        let (last, turn_moves, telling) =
            (self.asked.take(), reading.turn_moves(), telling::moves(&self.setup.rules, readings));
        let (game, last) = match last {
            Some(Asked { reading: before, mut game, prompt, is_for_move, menu, .. }) => {
                if !(reading.follows(&before) && turn_moves.enter(&mut game)) {
                    game = reading.game(&self.setup.rules);
                }
                // No game holds a turn that has lapsed, so play goes on as if from a new opening.
                if self.bad_reply.is_some() && game.position().sticks() != turn_moves.position_now().sticks() {
                    let position = self.setup.rules.forgetful(turn_moves.position_now());
                    game = Game::from(self.setup.rules.clone(), position, Player::Human);
                }
                (game, Some((prompt, is_for_move, menu)))
            }
            None => (reading.game(&self.setup.rules), None),
        };
        self.fit = fit;
        let (last_prompt, was_for_move, last_menu) = last.unwrap_or_default();
        if turn_moves.is_refusal() && last_prompt.is_some() {
            // A refusal teaches nothing of legal play.
            self.typing.begin_again(text);
            self.seats.ask_again();
            let (prompt, is_for_move, menu) = (last_prompt, was_for_move, last_menu);
            self.asked = Some(Asked { prompt, is_for_move, menu, reading, game, telling });
            return Step::Move;
        }
        if turn_moves.is_opening() {
            self.opening.extend(text.lines.iter().map(|line| line.shape));
            self.wording.add_opening(text.screen_key());
        } else {
            self.exchanges += 1;
            self.wording.add_lines(if self.bad_reply.is_none() { &text.lines } else { &[] });
            self.heard.add_lines(&text.lines);
            self.last_turn.clone_from(&text.lines);
            last_prompt.into_iter().for_each(|prompt| self.wording.add_prompt(prompt));
        }
        self.typing.begin(text);
        if self.setup.rules.has_two_players() {
            self.seats.ask(text);
        }
        text.addresses().for_each(|prompt| self.heard.add_prompt(prompt));
        let prompt = text.prompt();
        let is_in_game = self.exchanges > 0 || answers::shows_position(&self.setup, text);
        let is_for_move = prompt.as_ref().is_some_and(|prompt| self.wording.knows_prompt(prompt))
            || (is_in_game && text.question_matches(&self.setup.dialect, Key::Prompt));
        let menu = Menu::read(&self.setup, text, &game, &last_menu);
        self.asked = Some(Asked { prompt, is_for_move, menu, reading, game, telling });
        Step::Move
    }

    fn stopped(&mut self, stop: Stop, assess: Assess<'_>) -> Step<Facts> {
        let facts = self.read(self.summary(self.page.last_text(&self.setup.dialect), Some(stop)), self.typed());
        // Only a game in which Enter was tried can have earlier facts to go back to.
        let outlook = if self.nudged.is_some() { facts.outlook(&facts.outlooks(assess)) } else { Outlook::Final };
        self.end(facts, outlook)
    }

    /// The facts as they stand, for a conversation that goes no further.
    pub fn broken_off(&self) -> Facts {
        let summary = TurnSummary { is_left: true, ..self.summary(self.page.text(&self.setup.dialect), None) };
        Facts::new(summary, self.fit.clone())
    }

    fn end(&mut self, facts: Facts, outlook: Outlook) -> Step<Facts> {
        let before_enter = self.nudged.take().filter(|_| outlook == Outlook::Unsure);
        let (answered, ignored) = (self.answerer.summary(&self.setup, self.reply.is_some()), self.ignored.clone());
        Step::Done(Box::new(Facts { answered, ignored, ..before_enter.unwrap_or(facts) }))
    }
}
