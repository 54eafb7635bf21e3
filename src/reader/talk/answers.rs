//! What to type at a wait that asks for no move. Games and the learner's walks both get their answers here.

use super::attended::{Attendance, Concern, OpenQuestion};
use super::menu::ends_in_list;
use super::page::Text;
use super::student::StudentAnswers;
use super::summary::Obstacle;
use super::{RuleSource, Setup};
use crate::parse::board::boards;
use crate::parse::dialect::{Key, Label, Occasion, Subject};
use crate::parse::question::{GivenFlags, Personal, Question, Topic};
use crate::reader::fit::{MAX_STICKS, Wording};
use crate::text::numbers_in;
use crate::theory::game::{Family, Player};
use crate::theory::solver::Table;

/// So many answers are tried at a question that comes again.
const MOST_TRIES: usize = 3;

/// The answers of one game's set-up.
#[derive(Debug, Default)]
pub(super) struct Answerer {
    pub typed: Vec<String>,
    /// How many of the user's have been typed.
    used: usize,
    pauses: usize,
    /// The lines of output up to our last answer that was more than Enter.
    pub lines: usize,
    /// The shape of the last question that got one of the user's, though it looked like the move prompt.
    doubtful: Option<u64>,
    /// Each question that we chose an answer to, with that answer.
    chosen: Vec<(String, String)>,
    /// What each of those wanted to know of the student.
    personal: Vec<Vec<Personal>>,
    /// The numbers that we typed where it may have asked for the pile or the heaps.
    pub piles: Vec<u64>,
    student: StudentAnswers,
    attendance: Option<Attendance>,
    /// The shape of the last question, if it asked the person who they are.
    last_personal: Option<u64>,
    /// Where the answer that is about to be typed comes from.
    origin: Origin,
    /// What was typed, less the answers that have no place among those of a set-up.
    placed: Vec<String>,
}

#[derive(Debug, Default)]
enum Origin {
    /// The set-up's answers, or our own choice.
    #[default]
    Usual,
    Routine,
    Student,
    /// `replaces` is set if what they type takes the place of one of the set-up's answers.
    Person {
        question: OpenQuestion,
        replaces: bool,
    },
}

/// What was typed in the user's name, and what was not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Answered {
    pub chosen: Vec<(String, String)>,
    pub unused: Vec<String>,
    /// The flags that would answer the questions in `chosen`.
    pub flags: Vec<&'static str>,
    /// What became of the given roll number, if it was typed.
    pub roll: Option<TypedRoll>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypedRoll {
    AskedAgain,
    /// A program that reads a number takes the rest for the next reply.
    HasLetters,
}

impl Answerer {
    /// What to type, or `None` if the program is asking for the first move.
    pub fn answer(&mut self, setup: &Setup, text: &Text, wording: &Wording) -> Result<Option<String>, Obstacle> {
        self.origin = Origin::Usual;
        if let Some(answer) = routine_answer(setup, text, false) {
            self.origin = Origin::Routine;
            return Ok(Some(answer));
        }
        let last_personal = self.last_personal.take();
        let concern = self.attendance.as_mut().map(|attendance| attendance.concern(setup, text));
        if let Some(answer) = self.student.answer(setup, text) {
            self.origin = Origin::Student;
            return Ok(Some(answer));
        }
        let choices = self.chosen.len();
        let usual = self.usual_answer(setup, text, wording);
        let (Some(concern), Some(attendance)) = (concern, &self.attendance) else { return usual };
        let is_ours = self.chosen.len() > choices;
        let (proposal, replaces) = match usual {
            Err(Obstacle::Question) => (None, false),
            Ok(None) if concern == Concern::Personal || (concern == Concern::FollowUp && !setup.has_all_answers) => {
                (None, false)
            }
            Ok(Some(answer)) if is_ours && concern != Concern::Flagged => (Some(answer), false),
            // The rules were learnt under the other answers, so only this kind is free to change.
            Ok(Some(answer)) if concern == Concern::Personal && !attendance.gave(&answer) => (Some(answer), true),
            usual => return usual,
        };
        let shape = text.question().map(|line| line.last_sentence).filter(|_| concern == Concern::Personal);
        // It has refused their last answer, so another game need not give that.
        if shape.is_some() && shape == last_personal {
            self.placed.pop();
        }
        self.last_personal = shape;
        let typed = proposal.clone().unwrap_or_default();
        self.origin = Origin::Person { question: OpenQuestion { proposal }, replaces };
        Ok(Some(typed))
    }

    pub fn attend(&mut self, own: Vec<String>) {
        self.attendance = Some(Attendance::new(own));
    }

    pub fn open_question(&self) -> Option<&OpenQuestion> {
        if let Origin::Person { question, .. } = &self.origin { Some(question) } else { None }
    }

    pub fn given(&self, setup: &Setup) -> Vec<String> {
        [&self.placed, self.unused(setup)].concat()
    }

    fn usual_answer(&mut self, setup: &Setup, text: &Text, wording: &Wording) -> Result<Option<String>, Obstacle> {
        let (given, shape) = (self.unused(setup).first(), text.question().map(|line| line.last_sentence));
        if text.is_pause(&setup.dialect) {
            return given.filter(|answer| answer.is_empty()).cloned().map(Some).ok_or(Obstacle::Question);
        }
        // Reading a question takes longer than a whole turn, so a screen that is known is not read again.
        if setup.has_all_answers || (given.is_none() && wording.openings.contains(&text.screen_key())) {
            return Ok(given.cloned());
        }
        if shape.is_some() && shape == self.doubtful {
            return Err(Obstacle::AnswerWasMove);
        }
        let question = question_at(setup, text, &setup.given_flags());
        // Below a board, a question for a size is how such a move begins.
        let asks_heap = setup.form().is_by_size() && question.topic == Topic::Pile && shows_position(setup, text);
        let is_question = !(question.may_ask_move || asks_heap) || text.question_matches(&setup.dialect, Key::SetUp);
        let is_move_like = !is_question && self.is_move_like(setup, text);
        if let Some(answer) = given.filter(|answer| !is_move_like || could_set_up(setup, text, answer)) {
            self.doubtful = shape.filter(|_| is_move_like);
            return Ok(Some(answer.clone()));
        }
        if !is_question {
            // With a guess for rules, what seems the move prompt may be any question.
            return if setup.sources.is_complete() || question.is_safe("1") {
                Ok(None)
            } else {
                Err(Obstacle::Question)
            };
        }
        let question =
            if question.topic == Topic::Seat { question_at(setup, text, &winning_seat(setup)) } else { question };
        let question = question.for_new_name(self.typed.iter().filter(|_| setup.rules.has_two_players()));
        let asked = text.question().map(|line| line.text.clone()).unwrap_or_default();
        let tries = self.chosen.iter().rev().take_while(|(earlier, _)| *earlier == asked).count();
        let answer = question.answers.get(tries).filter(|_| tries < MOST_TRIES && question.topic != Topic::Unknown);
        self.chosen.extend(answer.map(|answer| (asked, answer.clone())));
        self.personal.extend(answer.map(|_| question.personal.clone()));
        answer.cloned().map(Some).ok_or(Obstacle::Question)
    }

    /// Whether play seems to have begun. The user may or may not have counted the pauses among the questions.
    fn is_move_like(&self, setup: &Setup, text: &Text) -> bool {
        let mut mentions = text.latest().flat_map(|line| &line.mentions);
        let has_moved = mentions.any(|one| one.mover == Some(Subject::Seat(Player::Computer)));
        let asks_how_many = text.question_matches(&setup.dialect, Key::Prompt)
            || text.latest().next().is_some_and(|line| !line.has_words() && !ends_in_list(text));
        (shows_position(setup, text) && (has_moved || asks_how_many))
            || (asks_how_many && self.unused(setup).len() <= self.pauses)
    }

    /// We have typed `answer` after `text`, which ends with the `lines`th line of the opening.
    pub fn typed(&mut self, setup: &Setup, text: &Text, answer: &str, lines: usize) {
        let is_next = self.unused(setup).first().is_some_and(|next| next == answer);
        let (uses_one, has_place) = match std::mem::take(&mut self.origin) {
            Origin::Usual => (is_next, true),
            Origin::Routine => (is_next, is_next),
            Origin::Student => (setup.student_replaces_answers, setup.student_replaces_answers),
            Origin::Person { question, replaces } => {
                if !replaces && question.proposal.is_some_and(|proposal| proposal != answer) {
                    self.chosen.pop();
                    self.personal.pop();
                }
                (replaces, true)
            }
        };
        self.placed.extend(has_place.then(|| answer.to_owned()));
        if uses_one {
            self.used += 1;
        } else if answer.is_empty() {
            self.pauses += 1;
        }
        if !answer.is_empty() {
            self.typed.push(answer.to_owned());
            self.lines = lines;
        }
        let mut numbers = numbers_in(answer).peekable();
        // A number may be an age.
        if numbers.peek().is_some() && question_at(setup, text, &GivenFlags::default()).topic.may_set_pile() {
            self.piles.extend(numbers);
        }
    }

    pub fn summary(&self, setup: &Setup, has_begun: bool) -> Answered {
        let is_asked = |wanted| self.personal.iter().any(|personal| personal.contains(&wanted));
        let open = [Personal::Name, Personal::Roll].into_iter().filter(|&wanted| is_asked(wanted));
        let own = open.filter(|&wanted| setup.student.get(wanted).is_none()).map(Personal::flag);
        let roll = setup.student.roll.as_ref().filter(|roll| self.typed.contains(roll));
        Answered {
            chosen: self.chosen.clone(),
            unused: if has_begun { self.unused(setup).to_vec() } else { Vec::new() },
            flags: own.chain(self.personal.iter().any(Vec::is_empty).then_some("--answer")).collect(),
            roll: roll.and_then(|roll| match is_asked(Personal::Roll) {
                true => Some(TypedRoll::AskedAgain),
                false => roll.parse::<u64>().is_err().then_some(TypedRoll::HasLetters),
            }),
        }
    }

    fn unused<'a>(&self, setup: &'a Setup) -> &'a [String] {
        setup.answers.get(self.used..).unwrap_or_default()
    }
}

/// The question that `text` ends in, with its answers in the order that suits `flags`.
pub(crate) fn question_at(setup: &Setup, text: &Text, flags: &GivenFlags) -> Question {
    let question = Question::read(&text.plain_lines(), flags);
    if text.question().is_some_and(|line| setup.dialect.denies_pause(line)) {
        question.without_pause()
    } else {
        question
    }
}

/// Enter at a pause, or the answer from the user's dialect. Neither has a place among the answers of a set-up.
pub(crate) fn routine_answer(setup: &Setup, text: &Text, playing: bool) -> Option<String> {
    if text.is_pause(&setup.dialect) {
        return text.is_harmless("").then(String::new);
    }
    setup.dialect.answer(text.question()?, || {
        let go_first = winning_seat(setup).first != Some(Player::Computer);
        Occasion { sticks: setup.opening.sticks(), max: setup.rules.usual_take(), playing, go_first }
    })
}

/// The answer that lets a game go on, if `text` ends in a pause or in a question such as "Are you sure?".
pub(super) fn during_play(setup: &Setup, text: &Text, wording: &Wording) -> Option<String> {
    let is_pause = text.prompt().is_some_and(|prompt| wording.pauses.contains(&prompt.key()));
    routine_answer(setup, text, true)
        .or_else(|| is_pause.then(String::new))
        .or_else(|| question_at(setup, text, &GivenFlags::default()).to_play_on)
}

/// The flags of `setup`, with the starter from whom we can force a win if that is ours to choose.
fn winning_seat(setup: &Setup) -> GivenFlags {
    let opening =
        setup.opening.fixed().filter(|_| setup.sources.parts().iter().all(|&part| part != RuleSource::Unknown));
    let wins = |opening| Some(Table::of(&setup.rules, opening).ok()?.wins(opening));
    let best = || opening.and_then(wins).map(|wins| if wins { Player::Human } else { Player::Computer });
    GivenFlags { first: setup.first.or(setup.preferred_first).or_else(best), ..setup.given_flags() }
}

/// Whether the pile, whole or less a first move, is to be seen in the output since our last input.
pub(super) fn shows_position(setup: &Setup, text: &Text) -> bool {
    if setup.opening.has_heaps() {
        return boards(&text.plain_lines(), None).iter().any(|board| board.likeness > 1);
    }
    let most = u64::from(setup.rules.usual_take());
    let sizes = setup.opening.sticks().map(|sticks| sticks.saturating_sub(most).max(most + 1).min(sticks)..=sticks);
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
    let most = setup.opening.sticks().unwrap_or(MAX_STICKS);
    numbers_in(answer).any(|number| is_rule(number) || (!is_under_way && number <= most))
}
