//! What a turn shows under any reading: how it ends, and what its words say.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::menu::{self, Menu};
use super::page::Text;
use super::{Answered, Assess, Conversation, Outlook, RuleSource};
use crate::event::{Exit, Reply};
use crate::parse::dialect::{Key, Label, Line, Said, Seen};
use crate::parse::menu::leading_key;
use crate::reader::fit::{Context, End, Expected, Fit, Typed};
use crate::theory::game::{Bid, Family, Player};

/// All that is known of a game at the end of a turn.
#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub summary: TurnSummary,
    pub fit: Fit,
    pub answered: Answered,
    /// Which of our replies it took for the end of a pause, counted from 0.
    pub ignored: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct TurnSummary {
    pub text: Text,
    /// Our last reply to a move prompt, and whether that was no legal move.
    pub reply: Option<Reply>,
    pub is_offer: bool,
    /// The game's first reply that was no legal move.
    pub bad_reply: Option<Reply>,
    /// We have typed more than Enter before play.
    pub has_answered: bool,
    /// `None` while the program waits.
    pub stop: Option<Stop>,
    /// With an obstacle, or once we have left, the turn is not among the fit's.
    pub obstacle: Option<Obstacle>,
    pub is_left: bool,
    /// The prompt that we last replied to is known to ask for a move.
    pub asked_for_move: bool,
    /// In every turn, that prompt stands below a list that we cannot read.
    pub had_unread_menu: bool,
    /// It waits at a prompt at which we have moved before.
    pub at_move_prompt: bool,
    /// In a game for two people, whether that prompt is the other seat's, if its labels tell.
    pub has_turn_passed: Option<bool>,
    pub asks_yes_or_no: bool,
    /// It offers another game, or has begun one.
    pub starts_again: bool,
    /// Some line has words that the game has not shown before.
    pub has_news: bool,
    /// Every line is of a kind that legal play has shown: in mid-game, or there or at the end.
    pub is_as_in_play: bool,
    pub is_as_at_an_end: bool,
    /// In such lines it has asked for a move, and gone on without one.
    pub has_skipped_prompt: bool,
    /// The line at which a runtime begins to report a crash.
    pub failure: Option<usize>,
    /// A new line with the words of a refusal.
    pub complaint: Option<usize>,
    pub said: Said,
    /// We tried Enter in this turn.
    pub was_nudged: bool,
    /// It may only be asking whether we mean it, or we may have said no to that with Enter.
    pub may_want_confirming: bool,
    /// How many lines belong to this game's moves.
    pub lines_of_play: usize,
}

/// Why no more output will be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It named a winner, offered another game or began one.
    LeftTheGame,
    Exited(Exit),
    TimedOut,
    Flooded,
}

/// What keeps the conversation from going on, whatever the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// It asks something before play that we have no answer to.
    Question,
    /// An answer was typed at what seems to be the move prompt.
    AnswerWasMove,
    KeepsAsking,
    /// It is quiet, after output that is no known prompt.
    MayBeWaiting,
    StarterUnseen,
    TooMuchOutput,
}

impl Facts {
    pub(super) fn new(summary: TurnSummary, fit: Fit) -> Self {
        Self { summary, fit, answered: Answered::default(), ignored: Vec::new() }
    }

    /// That of each near reading.
    pub(super) fn outlooks(&self, assess: Assess<'_>) -> Vec<Outlook> {
        self.fit.near().iter().map(|reading| assess(reading, &self.summary)).collect()
    }

    /// While a reading is left in which the program asks for our move, play goes on, and may tell them apart.
    pub(super) fn outlook(&self, outlooks: &[Outlook]) -> Outlook {
        let surely_asks = self.summary.at_move_prompt || self.summary.reply.is_none();
        match outlooks.first() {
            _ if self.summary.obstacle.is_some() => Outlook::Unsure,
            Some(Outlook::Asks) => Outlook::Asks,
            _ if surely_asks && outlooks.contains(&Outlook::Asks) => Outlook::Asks,
            Some(Outlook::Final) if outlooks.iter().all(|&other| other == Outlook::Final) => Outlook::Final,
            _ => Outlook::Unsure,
        }
    }
}

impl TurnSummary {
    pub fn names_winner(&self) -> bool {
        matches!(self.said, Said::Winner(..))
    }
}

impl Conversation {
    pub(super) fn summary(&self, text: Text, stop: Option<Stop>) -> TurnSummary {
        let dialect = &*self.setup.dialect;
        let is_news =
            |line: &Line| line.has_words() && !self.wording.knows_line(line) && !self.opening.contains(&line.shape);
        let news = || text.lines.iter().filter(|line| is_news(line));
        let news_of = |key| text.lines.iter().position(|line| is_news(line) && dialect.matches(key, line));
        let at_move_prompt = stop.is_none() && self.is_move_prompt(&text);
        let is_yes_or_no =
            || text.question_matches(dialect, Key::AnotherGame) && !text.question_matches(dialect, Key::Prompt);
        let failure = stop.and_then(|_| news_of(Key::Failure));
        let mut summary = TurnSummary {
            reply: self.reply.clone(),
            is_offer: self.is_offer,
            bad_reply: self.bad_reply.clone(),
            has_answered: self.answerer.lines > 0,
            stop,
            obstacle: None,
            is_left: false,
            asked_for_move: self.asked.as_ref().is_some_and(|asked| asked.is_for_move),
            had_unread_menu: self.asked.as_ref().is_some_and(|asked| asked.menu == Menu::Unread)
                && (stop.is_some() || menu::ends_in_list(&text)),
            at_move_prompt,
            has_turn_passed: at_move_prompt.then(|| self.seats.has_passed(&text)).flatten(),
            asks_yes_or_no: !at_move_prompt && is_yes_or_no(),
            starts_again: false,
            has_news: news().next().is_some(),
            is_as_in_play: false,
            is_as_at_an_end: false,
            has_skipped_prompt: false,
            failure,
            complaint: news_of(Key::Refusal),
            said: Said::Nothing,
            was_nudged: self.nudged.is_some(),
            may_want_confirming: (self.nudged.is_some() && text.was_asked())
                || (stop.is_none() && news().all(|line| line.is_one_sentence() && line.text.contains('?'))),
            // A runtime's report quotes source lines, so nothing in it is the program's own speech.
            lines_of_play: failure.unwrap_or(text.lines.len()),
            text,
        };
        if let Some(typed) = self.typed().bid() {
            self.read_closing(&mut summary, typed);
        }
        if self.setup.is_audit || self.is_offer {
            self.compare_with_legal_play(&mut summary);
        }
        summary
    }

    /// Finds whether the turn has anything that could be a protest or a result.
    fn compare_with_legal_play(&self, summary: &mut TurnSummary) {
        let (wording, lines) = (&self.wording, &summary.text.lines);
        let offered = self.asked.as_ref().zip(self.typed().bid()).filter(|_| self.is_offer);
        if !wording.has_prompts() || offered.is_some_and(|(asked, bid)| asked.menu.may_select(bid.take)) {
            return;
        }
        let mut written = FxHashSet::default();
        // A reminder that comes twice is a protest, but the position may be shown any number of times.
        let mut reminders = lines.iter().filter(|line| line.has_words() && !wording.shows_position(line));
        let has_repeat = !self.setup.opening.has_heaps() && !reminders.all(|line| written.insert(&line.text));
        let unusual = || lines.iter().enumerate().filter(|(_, line)| !line.is_blank() && !wording.is_usual(line));
        // A perfect program has never been seen to lose, and it protests in no such words.
        let concedes =
            |at: usize, line: &Line| summary.said == Said::Winner(Player::Human, at) && line.is_one_sentence();
        let others = || unusual().filter(|&(at, line)| !wording.is_usual_closing(line) && !concedes(at, line));
        let is_ending = others().next().is_none();
        let has_skipped_prompt = summary.stop.is_some()
            && others().all(|(_, line)| wording.is_prompt_and_usual_line(line))
            && (!is_ending || lines.iter().rev().skip(1).any(|line| wording.has_prompt_like(line)));
        (summary.is_as_in_play, summary.is_as_at_an_end, summary.has_skipped_prompt) =
            (!has_repeat && unusual().next().is_none(), is_ending, has_skipped_prompt);
    }

    /// Finds who is called the winner, and where this game's moves end.
    fn read_closing(&self, summary: &mut TurnSummary, typed: Bid) {
        let (Some(asked), dialect) = (&self.asked, &*self.setup.dialect) else { return };
        let may_end = self.is_offer
            || self.setup.known_rules().is_none_or(|rules| {
                rules.may_end(rules.after(asked.game.position(), typed.or_nothing()), Player::Computer)
            });
        // Earlier in the game, "I win" at the usual prompt is a taunt.
        if summary.at_move_prompt && !may_end {
            return;
        }
        let lines = &*self.lines_of_play(summary);
        let (aftermath, pile) = (self.fit.aftermath(lines, typed), asked.game.position().sticks().cast_signed());
        // Until a second turn has shown what recurs, any line of the opening may. With two seats it takes one more.
        let has_recurred = self.exchanges > usize::from(self.setup.rules.has_two_players());
        let reopening = lines.iter().position(|line| has_recurred && self.is_introduction(line, pile));
        // Until a turn has borne out a pile that was not given, a larger one is no new game.
        let refill = aftermath.refill.filter(|_| self.exchanges > 0 || self.setup.opening.fixed().is_some());
        let restart = refill.into_iter().chain(reopening).min();
        let is_old = |index, line: &Line| {
            self.wording.knows_line(line)
                || (restart.is_some_and(|at| index >= at) && self.opening.contains(&line.shape))
        };
        let said = self.result_in(&summary.text, &self.fit, |at, line| at < lines.len() && !is_old(at, line));
        // Bare numbers in last words that hint at the result are a score (corpus: endings/a-score-is-no-last-move).
        let is_score = |at: usize| {
            let is_bare = lines[at].mentions.iter().all(|one| one.mover.is_none() && one.label == Label::None);
            is_bare && lines[at + 1..].iter().all(|line| line.mentions.is_empty() && line.glyphs.is_empty())
        };
        let end = match said {
            Said::Winner(_, line) => Some(line + 1),
            Said::Hint(_, line) if may_end && is_score(line) => Some(line),
            _ => None,
        };
        let has_ended = matches!(said, Said::Winner(..)) && !summary.at_move_prompt;
        if has_ended || (may_end && (!summary.at_move_prompt || restart.is_some())) {
            let cuts = [end, restart, aftermath.recap].into_iter().flatten();
            summary.lines_of_play = cuts.fold(summary.lines_of_play, usize::min);
            summary.starts_again = restart.is_some();
        }
        // "Invalid move, play again" offers no game.
        let offers = |line: &Line| {
            let is_refusal = || said == Said::Nothing && dialect.matches(Key::Refusal, line);
            !self.wording.knows_line(line) && dialect.matches(Key::AnotherGame, line) && !is_refusal()
        };
        summary.starts_again |= summary.stop.is_none() && summary.text.latest().take(5).any(offers);
        summary.said = said;
    }

    /// The lines whose numbers may tell of this game's moves.
    fn lines_of_play<'a>(&self, summary: &'a TurnSummary) -> Cow<'a, [Arc<Line>]> {
        // Numbered rows may be the heaps, and in play two moves may look like a menu (corpus: moves/as-sums).
        let has_menu = self.asked.as_ref().is_none_or(|asked| matches!(asked.menu, Menu::Entries(_)));
        if self.setup.opening.has_heaps() || !has_menu {
            return Cow::Borrowed(&summary.text.lines[..summary.lines_of_play]);
        }
        menu::blanked(&self.setup.dialect, &summary.text, summary.lines_of_play)
    }

    /// Whom the lines that are `fresh` call the winner.
    fn result_in(&self, text: &Text, fit: &Fit, fresh: impl Fn(usize, &Line) -> bool) -> Said {
        let lines =
            text.lines.iter().enumerate().map(|(at, line)| if fresh(at, line) { line.text.as_str() } else { "" });
        let lines: Vec<_> = lines.collect();
        if lines.iter().all(|line| line.is_empty()) {
            return Said::Nothing;
        }
        let is_prompt = |line: &Line| self.heard.has_prompt_like(line);
        let seen = Seen {
            computer: fit.leads_of(Player::Computer, is_prompt),
            human: fit.leads_of(Player::Human, is_prompt),
            prompts: self.heard.prompt_texts(),
            asides: self.heard.line_texts(),
            turn: self.last_turn.iter().map(|line| line.text.as_str()).collect(),
            answers: &self.answerer.typed,
        };
        let (dialect, rules) = (&*self.setup.dialect, &self.setup.rules);
        let read = |misere| {
            if rules.has_two_players() {
                self.seats.result(dialect, &lines, &self.answerer.typed, misere)
            } else {
                dialect.result(&lines, &seen, misere)
            }
        };
        let misere = rules.is_misere();
        match read(misere) {
            // "I cannot move" tells who won only to one who knows the ending.
            said if self.setup.sources.ending == RuleSource::Unknown && said != read(!misere) => Said::Nothing,
            Said::Hint(Player::Human, line) if self.wording.concessions.contains(&text.quote_line(line)) => {
                Said::Winner(Player::Human, line)
            }
            said => said,
        }
    }

    /// Whether a line is a sentence of the opening that tells nothing of a game with `pile` left.
    fn is_introduction(&self, line: &Line, pile: i64) -> bool {
        self.opening.contains(&line.shape)
            && !self.wording.knows_line(line)
            && line.text.split_whitespace().filter(|word| word.chars().any(char::is_alphabetic)).count() >= 3
            && (line.mentions.iter().skip(usize::from(leading_key(&line.text).is_some())))
                .all(|mention| mention.mover.is_none() && !(0..=pile).contains(&mention.value))
    }

    /// The facts, once the turn of `summary` has been fitted.
    pub(super) fn read(&self, mut summary: TurnSummary, typed: Typed) -> Facts {
        let end = match summary.stop {
            Some(_) => End::Stops,
            None if typed == Typed::Nothing => End::AsksOn,
            None if summary.starts_again || (summary.names_winner() && !summary.at_move_prompt) => End::Stops,
            None if summary.at_move_prompt && !summary.names_winner() => End::AsksOn,
            None => End::Waits,
        };
        let context = Context {
            typed,
            end,
            is_offer: summary.is_offer,
            asked_for_move: summary.asked_for_move,
            complains: summary.complaint.is_some(),
            answered_lines: if typed == Typed::Nothing { self.answerer.lines } else { 0 },
        };
        let (setup, answered, guesses) = (&*self.setup, &self.answerer.piles, &self.guesses);
        let (rules, has_two_players) = (setup.known_rules(), setup.rules.has_two_players());
        let expected = Expected {
            rules,
            has_two_players,
            is_unordered: setup.form().is_by_size(),
            opening: setup.opening,
            first: setup.first,
            answered,
            guesses,
        };
        let fit = self.fit.read(&self.lines_of_play(&summary), context, &expected, &self.wording);
        // The instructions may speak of winning, so an opening has a result only from its first move or its last line on.
        if typed == Typed::Nothing && summary.stop.is_some() {
            let stated = fit.best().and_then(|best| best.exchanges().next()?.stated);
            let from =
                stated.map(|stated| stated.line).or(summary.text.lines.iter().rposition(|line| !line.is_blank()));
            summary.said = self.result_in(&summary.text, &fit, |at, _| Some(at) >= from && at < summary.lines_of_play);
        }
        Facts::new(summary, fit)
    }
}
