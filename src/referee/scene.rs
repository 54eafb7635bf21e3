//! What a turn shows under any reading: how it ends, and what its words say.

use rustc_hash::FxHashSet;

use super::finding::Stop;
use super::menu::{self, Menu};
use super::page::Text;
use super::{Phase, Referee};
use crate::belief::{Account, End, Reading, Readings, Turn};
use crate::dialect::{Key, Label, Line, Said};
use crate::game::{Bid, Family, Player, Position};

pub(super) struct Scene<'a> {
    pub text: &'a Text,
    /// The pile that the user gave.
    pub opening: Option<Position>,
    /// `None` while the program waits.
    pub stop: Option<Stop>,
    /// Our last reply was an illegal amount.
    pub is_offer: bool,
    pub is_trial: bool,
    /// The prompt that we last replied to is known to ask for a move.
    pub asked_for_move: bool,
    /// In every turn, that prompt stands below a list that we cannot read.
    pub had_unread_menu: bool,
    /// It waits at a prompt at which we have moved before.
    pub at_move_prompt: bool,
    pub asks_yes_or_no: bool,
    /// It offers another game, or has begun one.
    pub starts_again: bool,
    /// Some line has words that the game has not shown before.
    pub has_news: bool,
    pub reports_failure: bool,
    /// The line that refuses our reply.
    pub refusal: Option<usize>,
    pub said: Said,
    /// We tried Enter in this turn.
    pub was_nudged: bool,
    /// It may only be asking whether we mean it, or we may have said no to that with Enter.
    pub may_want_confirming: bool,
    /// How many lines belong to this game's moves.
    pub lines_of_play: usize,
}

impl Scene<'_> {
    /// Whether our reply was surely taken for the amount that we meant: not for an answer, a choice or a total.
    pub fn took_as_meant(&self, reading: &Reading) -> bool {
        let account = &reading.account;
        let has_gone_well = account.takes_amounts() || (account.knows_pile && account.sure_moves > 1);
        reading.confirms_our_move() || (self.asked_for_move && has_gone_well && !self.had_unread_menu)
    }

    /// Whether our reply was surely a move, and not the answer to a question.
    pub fn is_playing(&self, reading: &Reading) -> bool {
        self.asked_for_move || reading.confirms_our_move()
    }

    /// Whether it may have refused our move, and then made us forfeit the turn or the game.
    pub fn may_be_forfeit(&self, reading: &Reading) -> bool {
        self.refusal.is_some() && !reading.confirms_our_move()
    }
}

impl Referee {
    pub(super) fn scene<'a>(&self, text: &'a Text, stop: Option<Stop>) -> Scene<'a> {
        let dialect = &*self.setup.dialect;
        let is_news =
            |line: &Line| line.has_words() && !self.wording.knows_line(line) && !self.opening.contains(&line.shape);
        let news_of = |key| text.lines.iter().position(|line| is_news(line) && dialect.matches(key, line));
        let at_move_prompt = stop.is_none() && self.is_move_prompt(text);
        let offers = |line: &Line| !self.wording.knows_line(line) && dialect.matches(Key::AnotherGame, line);
        let is_yes_or_no =
            || text.question_matches(dialect, Key::AnotherGame) && !text.question_matches(dialect, Key::Prompt);
        let failure = stop.and_then(|_| news_of(Key::Failure));
        let mut scene = Scene {
            text,
            opening: self.setup.opening.fixed(),
            stop,
            is_offer: matches!(self.phase, Phase::Offer(_)),
            is_trial: self.setup.is_trial,
            asked_for_move: self.asked.as_ref().is_some_and(|asked| asked.is_for_move),
            had_unread_menu: self.asked.as_ref().is_some_and(|asked| asked.menu == Menu::Unread)
                && (stop.is_some() || menu::ends_in_list(text)),
            at_move_prompt,
            asks_yes_or_no: !at_move_prompt && is_yes_or_no(),
            starts_again: false,
            has_news: text.lines.iter().any(|line| is_news(line)),
            reports_failure: failure.is_some(),
            refusal: news_of(Key::Refusal),
            said: Said::Nothing,
            was_nudged: self.nudged.is_some(),
            may_want_confirming: (self.nudged.is_some() && text.was_asked())
                || (stop.is_none()
                    && text
                        .lines
                        .iter()
                        .filter(|line| is_news(line))
                        .all(|line| line.is_one_sentence() && line.text.contains('?'))),
            lines_of_play: text.lines.len(),
        };
        // Earlier in the game, "I win" at the usual prompt is a taunt.
        let may_be_over = !at_move_prompt || !matches!(self.phase, Phase::Play(_));
        if let Some((account, typed)) = self.belief.accounts().first().zip(self.phase.typed()).filter(|_| may_be_over) {
            self.read_closing(&mut scene, account, typed);
            scene.starts_again |= stop.is_none()
                && (scene.refusal.is_none() || scene.said != Said::Nothing)
                && text.latest().take(5).any(offers);
        }
        // The numbers in a traceback are no moves.
        scene.lines_of_play = scene.lines_of_play.min(failure.unwrap_or(usize::MAX));
        scene
    }

    /// Finds who is called the winner, and where this game's moves end.
    fn read_closing(&self, scene: &mut Scene<'_>, account: &Account, typed: Bid) {
        let lines = &scene.text.lines;
        let aftermath = self.belief.aftermath(lines, typed);
        // Until a second turn has shown what recurs, any line of the opening may.
        let reopening = lines.iter().position(|line| self.exchanges > 0 && self.is_introduction(line, account));
        let restart = aftermath.refill.into_iter().chain(reopening).min();
        let is_old = |index, line: &Line| {
            self.wording.knows_line(line)
                || (Some(index) >= restart && restart.is_some() && self.opening.contains(&line.shape))
        };
        scene.said = self.result_in(scene.text, account, |index, line| !is_old(index, line));
        let result = if let Said::Winner(_, line) = scene.said { Some(line + 1) } else { None };
        // Bare numbers in last words that hint at the result are a score.
        let is_bare = |line: &Line| line.mentions.iter().all(|one| one.mover.is_none() && one.label == Label::None);
        let ends_in_score = |at: usize| {
            lines.iter().skip(at).enumerate().all(|(below, line)| {
                if below == 0 { is_bare(line) } else { line.mentions.is_empty() && line.glyphs.is_empty() }
            })
        };
        let score =
            if let Said::Leans(_, line) = scene.said { Some(line).filter(|&line| ends_in_score(line)) } else { None };
        // In a trial nearly any move could end the game, as far as the rules tell.
        let goes_on =
            matches!(self.phase, Phase::Play(_)) || (scene.is_trial && scene.at_move_prompt && restart.is_none());
        if result.is_some() || !goes_on {
            scene.lines_of_play =
                [result, score, restart, aftermath.recap].into_iter().flatten().min().unwrap_or(lines.len());
            scene.starts_again = restart.is_some();
        }
    }

    /// Whom the lines that are `fresh` call the winner.
    pub(super) fn result_in(&self, text: &Text, account: &Account, fresh: impl Fn(usize, &Line) -> bool) -> Said {
        let lines =
            text.lines.iter().enumerate().map(|(at, line)| if fresh(at, line) { line.text.as_str() } else { "" });
        let seen = self.heard.seen(account, &self.setup.answers);
        let (lines, misere) = (lines.collect::<Vec<_>>(), self.setup.rules.is_misere());
        let said = self.setup.dialect.result(&lines, &seen, misere);
        // "I cannot move" tells who won only to one who knows the rules.
        let needs_rules = self.setup.is_trial && said != self.setup.dialect.result(&lines, &seen, !misere);
        match said {
            _ if needs_rules => Said::Nothing,
            Said::Leans(Player::Human, line) if self.wording.concessions.contains(&text.quote_line(line)) => {
                Said::Winner(Player::Human, line)
            }
            _ => said,
        }
    }

    /// Whether a line is a sentence of the opening that tells nothing of the game's course.
    fn is_introduction(&self, line: &Line, account: &Account) -> bool {
        let pile = account.game.position().sticks().cast_signed();
        self.opening.contains(&line.shape)
            && !self.wording.knows_line(line)
            && line.text.split_whitespace().filter(|word| word.chars().any(char::is_alphabetic)).count() >= 3
            && line.mentions.iter().all(|mention| mention.mover.is_none() && !(0..=pile).contains(&mention.value))
    }

    /// The readings of the turn after we typed `typed`.
    pub(super) fn readings(&self, scene: &Scene<'_>, typed: Bid) -> Readings {
        let end = match self.phase {
            _ if scene.stop.is_some() || scene.starts_again || matches!(scene.said, Said::Winner(..)) => End::Stops,
            Phase::Closing(_) if !scene.at_move_prompt => End::MayStop,
            _ => End::AsksOn,
        };
        // "You lose, try again" refuses nothing.
        let is_result = matches!(scene.said, Said::Winner(..) | Said::Leans(Player::Human, _)) && !scene.is_offer;
        let refusal = scene.refusal.filter(|_| !is_result);
        let lines = &scene.text.lines[..scene.lines_of_play];
        let layout = self.belief.accounts().first().map_or(self.setup.opening.into(), |account| account.layout());
        let turn =
            Turn::new(lines, layout, Some(typed), end, refusal).with_labels(self.setup.form().first_label(), lines);
        self.belief.read(if scene.is_trial { turn.on_trial() } else { turn }, typed)
    }
}

/// The shapes of the lines that came before our first move.
pub(super) type Shapes = FxHashSet<u64>;
