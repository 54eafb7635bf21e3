//! Before play: which waits are pauses or questions, and what to answer.

use super::Setup;
use super::finding::{Doubt, Note};
use super::menu::ends_in_list;
use super::page::Text;
use crate::belief::MAX_STICKS;
use crate::board::boards;
use crate::dialect::{Key, Label, Line, Occasion, Subject};
use crate::game::Player;
use crate::question::{Question, Topic, Wish};
use crate::solver::Table;

/// The most lines between a question and the cursor, where each offers a choice.
const LONGEST_MENU: usize = 6;

#[derive(Debug, Default)]
pub(super) struct Questions {
    /// How many of the user's answers to type, where an earlier game has shown that.
    pub needed: Option<usize>,
    used: usize,
    pauses: usize,
    /// The lines of output up to our last answer that was more than Enter.
    pub lines: usize,
    /// The shape of the last question that got an answer, though it looked like the move prompt.
    doubtful: Option<u64>,
    /// Questions that the dialect answered, with its answers.
    invented: Vec<(String, String)>,
    /// The numbers that we typed where it may have asked for the pile or the heaps.
    pub piles: Vec<i64>,
}

impl Questions {
    pub fn new(needed: Option<usize>) -> Self {
        Self { needed, ..Self::default() }
    }

    /// What to type, or `None` if the program is asking for the first move.
    pub fn answer(&mut self, setup: &Setup, text: &Text) -> Result<Option<String>, Doubt> {
        if text.is_pause(&setup.dialect) {
            let own = self.unused(setup).first().filter(|answer| answer.is_empty()).cloned();
            return if text.is_harmless("") { Ok(Some(String::new())) } else { own.map(Some).ok_or(Doubt::Question) };
        }
        let (known, shape) = (from_dialect(setup, text, false), text.question().map(|line| line.last_sentence));
        if known.is_some() && setup.dialect.has_own_questions() {
            return Ok(known);
        }
        if shape.is_some() && shape == self.doubtful {
            return Err(Doubt::AnswerWasMove);
        }
        let (unused, is_question) = (self.unused(setup), known.is_some() || is_question(setup, text));
        let mut mentions = text.latest().flat_map(|line| &line.mentions);
        let has_moved =
            shows_position(setup, text) && mentions.any(|one| one.mover == Some(Subject::Seat(Player::Computer)));
        let asks_how_many = text.question_matches(&setup.dialect, Key::Prompt)
            || text.latest().next().is_some_and(|line| !line.has_words() && !ends_in_list(text));
        // The user may or may not have counted the pauses among the questions.
        let is_move_like = self.needed.is_none()
            && !is_question
            && (has_moved || (asks_how_many && (shows_position(setup, text) || unused.len() <= self.pauses)));
        let is_wanted = |answer: &&String| {
            self.needed.is_none_or(|needed| self.used < needed) && (!is_move_like || could_set_up(setup, text, answer))
        };
        if let Some(answer) = unused.first().filter(is_wanted) {
            self.doubtful = shape.filter(|_| is_move_like);
            return Ok(Some(answer.clone()));
        }
        self.invented.extend(text.question().map(|line| line.text.clone()).zip(known.clone()));
        if known.is_none() && is_question { Err(Doubt::Question) } else { Ok(known) }
    }

    /// Notes the numbers that are about to answer `text`, unless that plainly asks for something else, such as an age.
    pub fn note_numbers(&mut self, answer: &str, text: &Text) {
        if Question::read(&text.plain_lines(), &Wish::default()).topic.may_set_pile() {
            self.piles.extend(answer.split([' ', ',']).filter_map(|word| word.parse::<i64>().ok()));
        }
    }

    pub fn typed(&mut self, setup: &Setup, answer: &str, lines: usize) {
        if self.unused(setup).first().is_some_and(|next| next == answer) {
            self.used += 1;
        } else if answer.is_empty() {
            self.pauses += 1;
        }
        if !answer.is_empty() {
            self.lines = lines;
        }
    }

    /// How many answers the next game should type, after this one failed to begin.
    pub fn lesson(&self, setup: &Setup, doubt: Option<Doubt>) -> Option<usize> {
        match doubt {
            Some(Doubt::AnswerWasMove) => Some(self.used.saturating_sub(1)),
            _ => (!self.unused(setup).is_empty()).then_some(setup.answers.len()),
        }
    }

    /// Tells the user what was typed in their name, and what was not.
    pub fn notes(&self, setup: &Setup, has_begun: bool) -> impl Iterator<Item = Note> {
        let unused = Some(self.unused(setup)).filter(|unused| has_begun && !unused.is_empty());
        let invented = Some(&self.invented).filter(|invented| !invented.is_empty());
        invented
            .cloned()
            .map(Note::Answered)
            .into_iter()
            .chain(unused.map(|unused| Note::UnusedAnswers(unused.to_vec())))
    }

    fn unused<'a>(&self, setup: &'a Setup) -> &'a [String] {
        setup.answers.get(self.used..).unwrap_or_default()
    }
}

/// Whether the output ends in something that asks for no move, or in a list of choices below that.
fn is_question(setup: &Setup, text: &Text) -> bool {
    let is_choice = |line: &Line| {
        line.text
            .split(|c: char| !c.is_alphanumeric())
            .find(|word| !word.is_empty())
            .is_none_or(|word| word.chars().count() == 1)
    };
    let asks = |line: &Line| setup.dialect.matches(Key::SetUp, line);
    let above = text.latest().skip(1).take(LONGEST_MENU).find(|line| asks(line) || !is_choice(line));
    let is_plain = || !text.latest().next().is_some_and(|last| setup.dialect.matches(Key::Prompt, last));
    text.question().is_some_and(asks) || (above.is_some_and(asks) && is_plain())
}

/// Whether the pile, whole or less a first move, is to be seen in the output since our last input.
pub(super) fn shows_position(setup: &Setup, text: &Text) -> bool {
    if setup.opening.has_heaps() {
        return boards(&text.plain_lines(), None).iter().any(|board| board.likeness > 1);
    }
    let sizes = setup.opening.sticks().map(|sticks| {
        sticks.saturating_sub(setup.rules.usual_take().into()).max(u64::from(setup.rules.usual_take()) + 1).min(sticks)
            ..=sticks
    });
    let is_given =
        |size: i64| sizes.as_ref().zip(u64::try_from(size).ok()).is_some_and(|(sizes, size)| sizes.contains(&size));
    text.latest().any(|line| {
        line.mentions.iter().any(|mention| mention.label == Label::Pile || is_given(mention.value))
            || line.glyphs.iter().any(|&(_, count)| is_given(count))
    })
}

/// Whether an answer may be the pile, the limit or a choice, which are asked for in words like a move's.
fn could_set_up(setup: &Setup, text: &Text, answer: &str) -> bool {
    let is_under_way = text.latest().flat_map(|line| &line.mentions).any(|mention| mention.label == Label::Pile);
    let is_rule = |number| Some(number) == setup.opening.sticks() || number == u64::from(setup.rules.usual_take());
    let mut numbers = answer.split([' ', ',']).filter_map(|word| word.parse::<u64>().ok());
    numbers.any(|number| is_rule(number) || (!is_under_way && number <= setup.opening.sticks().unwrap_or(MAX_STICKS)))
}

/// The dialect's answer to the question that `text` ends in.
pub(super) fn from_dialect(setup: &Setup, text: &Text, playing: bool) -> Option<String> {
    let answer = setup.dialect.answer(text.question()?, || {
        // Once the pile has been shown, a question about a number of sticks is about a move.
        let mut mentions = text.lines.iter().flat_map(|line| &line.mentions);
        let shown = mentions.any(|seen| {
            matches!(seen.label, Label::Pile | Label::Count) && setup.opening.sticks() == u64::try_from(seen.value).ok()
        });
        let can_win = |opening| Table::of(&setup.rules, opening).is_ok_and(|table| table.wins(opening));
        let go_first =
            setup.first.map_or_else(|| setup.opening.fixed().is_none_or(can_win), |first| first == Player::Human);
        let sticks = setup.opening.sticks().filter(|_| !shown || setup.dialect.has_own_questions());
        Occasion { sticks, max: setup.rules.usual_take(), playing, go_first }
    });
    if setup.dialect.has_own_questions() {
        return answer;
    }
    // On its easy level a program errs on purpose, which an audit would hold against it.
    let hardest = || {
        let question = Question::read(&text.plain_lines(), &Wish { is_audit: true, ..Wish::default() });
        question.answers.into_iter().next().filter(|_| question.topic == Topic::Level)
    };
    let answer = answer?;
    Some(setup.enforce_first.then(hardest).flatten().unwrap_or(answer)).filter(|answer| text.is_harmless(answer))
}
