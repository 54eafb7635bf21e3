//! One walk through a program of which nothing is known: answer what it asks, and where it repeats itself, play.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::entry::Entry;
use crate::event::{Cue, Event, Exit, Wait};
use crate::parse::dialect::Key;
use crate::parse::menu::leading_key;
use crate::parse::question::{GivenFlags, Question, Topic};
use crate::reader::talk::{Page, Setup, StudentAnswers, Text, question_at, routine_answer};
use crate::text::numbers_in;

const MOST_VISITS: usize = 160;
const MOST_PAUSES: usize = 200;
/// So many replies in a row that bring the same output end the walk.
const MOST_REFUSALS: usize = 16;
/// Of the output before a wait, only the end can be part of the question.
const LINES_KEPT: usize = 60;

/// The replies at a prompt that keeps coming back. They vary, so that no slot fits by chance, and recur, to show a ban.
const MOVES: [u32; 7] = [1, 2, 2, 1, 3, 2, 1];

/// The answers that try a question as the first move prompt.
pub(super) const FIRST_MOVES: [&str; 2] = ["1", "2"];

/// The sizes of heaps that we choose: small, all different, and large enough to show a limit.
const HEAPS: [u16; 5] = [3, 5, 7, 4, 2];

/// After so many returns of a prompt the dialogue is read, to see whether the walk can end.
const READ_AFTER: [usize; 2] = [4, 9];

/// A wait at which we chose what to type.
#[derive(Clone, Debug)]
pub(crate) struct PromptVisit {
    /// What was shown since our last input, without blank lines.
    pub lines: Vec<String>,
    /// The same for prompts that differ only in their numbers.
    pub key: u64,
    pub question: Arc<Question>,
    pub typed: String,
    /// Where our reply stands among the events.
    pub at: usize,
}

impl PromptVisit {
    pub fn prompt(&self) -> &str {
        self.lines.last().map_or("", |line| line.trim())
    }

    /// Menus often share a prompt, so their choices tell them apart.
    pub fn identity(&self) -> Identity {
        (self.key, self.question.answers.clone())
    }

    /// Whether `next` asks the same again, as after a move or an answer that is refused.
    pub fn is_repeated_by(&self, next: &Self) -> bool {
        let letters = |line: &String| line.chars().filter(|c| c.is_alphabetic()).collect::<String>();
        let is_new = |line: &&String| !self.lines.iter().any(|old| letters(old) == letters(line));
        let has_new_menu = next.lines.iter().filter(|line| is_menu_entry(line)).filter(is_new).count() > 1;
        self.key == next.key && !has_new_menu
    }

    /// Whether words that seem to ask for a setting have come back as a move prompt would.
    pub fn may_have_asked_move(&self, later: &Self) -> bool {
        let topic = self.question.topic;
        topic != Topic::Unknown && self.question.may_ask_move && (self.key, topic) == (later.key, later.question.topic)
    }

    /// Whether `next` shows nothing but this question with an index one higher, as one for each heap does.
    pub fn is_followed_in_row_by(&self, next: &Self) -> bool {
        let (old, new) = (numbers_in(self.prompt()), numbers_in(next.prompt()));
        let mut changes = old.zip(new).filter(|(old, new)| old != new);
        self.key == next.key
            && next.lines.len() == 1
            && changes.next().is_some_and(|(old, new)| old < 10 && new == old + 1)
            && changes.next().is_none()
    }

    /// The last line with words that is no entry of a menu.
    pub fn wording(&self) -> &str {
        let asks = |line: &&String| line.contains(char::is_alphabetic) && !is_menu_entry(line);
        let has_words = |line: &&String| line.contains(char::is_alphabetic);
        self.lines
            .iter()
            .rfind(asks)
            .or_else(|| self.lines.iter().rfind(has_words))
            .map_or(self.prompt(), |line| line.trim())
    }
}

/// "2) Against the computer".
fn is_menu_entry(line: &str) -> bool {
    leading_key(line)
        .is_some_and(|(key, label)| key.chars().count() == 1 && label.matches(char::is_alphabetic).count() > 2)
}

pub(super) type Identity = (u64, Vec<String>);

/// All that happened on a walk. Whatever we typed is an [`Event::Answer`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Dialogue {
    pub events: Vec<Event>,
    pub visits: Vec<PromptVisit>,
    /// The question at which we stopped, for want of a harmless answer.
    pub unanswered: Option<String>,
    pub last_words: String,
    /// The program acts on single keys.
    pub reads_keys: bool,
}

pub(crate) struct Walker {
    setup: Arc<Setup>,
    flags: GivenFlags,
    /// The first replies are these.
    pub(super) prefix: Vec<String>,
    /// The answers that have got past each question before.
    habits: Arc<FxHashMap<Identity, String>>,
    page: Page,
    pauses: usize,
    student: StudentAnswers,
    pub(super) dialogue: Dialogue,
}

impl Walker {
    pub(super) fn new(
        setup: Arc<Setup>,
        flags: GivenFlags,
        prefix: Vec<String>,
        habits: Arc<FxHashMap<Identity, String>>,
    ) -> Self {
        let (page, student, dialogue) = Default::default();
        Self { setup, flags, prefix, habits, page, pauses: 0, student, dialogue }
    }

    pub fn prefix(&self) -> &[String] {
        &self.prefix
    }

    /// Whether the program ended cleanly before it asked anything.
    pub fn has_only_left(&self) -> bool {
        self.dialogue.visits.is_empty() && self.dialogue.events.last() == Some(&Event::Exited(Exit::Status(0)))
    }

    pub fn note_keys(&mut self, reads_keys: bool) {
        self.dialogue.reads_keys = reads_keys;
    }

    pub fn feed(&mut self, event: &Event) -> Cue {
        self.dialogue.events.push(event.clone());
        let wait = match event {
            Event::Output(output) if self.page.push(output) => return Cue::Listen,
            Event::Answer(_) => {
                self.page.turn_over();
                return Cue::Listen;
            }
            Event::Waiting(wait) => Some(*wait),
            _ => None,
        };
        let text = self.page.text(&self.setup.dialect);
        if text.latest().next().is_some() || self.dialogue.last_words.is_empty() {
            self.dialogue.last_words = text.quote_end();
        }
        match wait {
            Some(wait) if !self.is_asked(&text, wait) => Cue::Listen,
            Some(_) => self.reply(&text).map_or(Cue::End, |reply| Cue::Give(Event::Answer(reply))),
            None => Cue::End,
        }
    }

    fn is_asked(&self, text: &Text, wait: Wait) -> bool {
        match wait {
            Wait::Quiet(_) if self.returns(key_of(text)).count() > 1 => true,
            Wait::Quiet(quiet) if text.ends_in_request(&self.setup.dialect) => quiet >= Wait::LONG,
            Wait::Quiet(_) => false,
            // Behind a wrapper, the prompt may still be on its way.
            Wait::Blocked => text.latest().next().is_some() || !self.dialogue.visits.is_empty(),
            Wait::Settled => true,
        }
    }

    fn returns(&self, key: u64) -> impl DoubleEndedIterator<Item = &PromptVisit> + Clone {
        self.dialogue.visits.iter().filter(move |visit| visit.key == key)
    }

    fn reply(&mut self, text: &Text) -> Option<String> {
        let mut lines: Vec<_> = text.latest().take(LINES_KEPT).map(|line| line.text.clone()).collect();
        lines.reverse();
        let typed = self.dialogue.visits.iter().map(|visit| &visit.typed).filter(|_| self.flags.two_players);
        let question = Arc::new(question_at(&self.setup, text, &self.flags).for_new_name(typed));
        if let Some(answer) = routine_answer(&self.setup, text, false) {
            self.pauses += 1;
            return (self.pauses <= MOST_PAUSES).then_some(answer);
        }
        let students = self.student.answer(&self.setup, text);
        if students.is_some() && !self.setup.student_replaces_answers {
            return students;
        }
        let mut visit =
            PromptVisit { lines, key: key_of(text), question, typed: String::new(), at: self.dialogue.events.len() };
        // A question for each seat shows its menu only once.
        let is_first_of_row =
            |last: &&PromptVisit| last.question.topic == Topic::Mode && last.is_followed_in_row_by(&visit);
        if let Some([menu @ .., _]) = self.dialogue.visits.last().filter(is_first_of_row).map(|last| &last.lines[..]) {
            let lines: Vec<_> = menu.iter().chain(&visit.lines).map(String::as_str).collect();
            visit.question = Arc::new(Question::read(&lines, &self.flags));
        }
        if self.has_seen_enough(text, visit.key) {
            return None;
        }
        let is_unfit = |answer: &String| answer.parse::<u64>().is_err();
        let asks_move =
            visit.question.topic == Topic::Unknown && text.question_matches(&self.setup.dialect, Key::Prompt);
        if asks_move && self.setup.answers.get(self.dialogue.visits.len()).is_some_and(is_unfit) {
            self.prefix.truncate(self.dialogue.visits.len());
        }
        let Some(typed) = students.or_else(|| self.choose(&visit, asks_move)) else {
            let is_new = self.returns(visit.key).next().is_none();
            self.dialogue.unanswered = is_new.then(|| text.quote_end());
            return None;
        };
        visit.typed.clone_from(&typed);
        self.dialogue.visits.push(visit);
        Some(typed)
    }

    fn has_seen_enough(&self, text: &Text, key: u64) -> bool {
        let (visits, returns) = (&self.dialogue.visits, self.returns(key).count());
        let has_played =
            || visits.iter().any(|visit| self.returns(visit.key).count() > 1 && visit.question.topic == Topic::Unknown);
        let best = || Entry::all_in(&self.dialogue, &self.setup, &self.flags).into_iter().next();
        if visits.len() >= MOST_VISITS {
            true
        } else if returns == 0 {
            text.question_matches(&self.setup.dialect, Key::AnotherGame) && has_played() && best().is_some()
        } else if READ_AFTER.contains(&returns) {
            // Where no pile is shown, only the end of the game tells how large it was.
            let is_stuck = || self.refusals(key, self.returns(key).next_back().map_or(&[], |last| &last.lines)) > 1;
            best().map_or(returns > READ_AFTER[0] && !is_stuck(), |entry| entry.is_firm())
        } else {
            false
        }
    }

    /// How often this very output has come before.
    fn refusals(&self, key: u64, lines: &[String]) -> usize {
        self.returns(key).filter(|visit| visit.lines == lines).count()
    }

    fn choose(&self, visit: &PromptVisit, asks_move: bool) -> Option<String> {
        let (index, returns) = (self.dialogue.visits.len(), self.returns(visit.key));
        // After a refusal the menu is seldom shown again.
        let run = || {
            let visits = &self.dialogue.visits;
            let later = [visit].into_iter().chain(visits.iter().rev());
            visits
                .iter()
                .rev()
                .zip(later)
                .take_while(|(earlier, later)| earlier.is_repeated_by(later))
                .map(|(earlier, _)| earlier)
        };
        let is_safe = |answer: &String| run().chain([visit]).all(|asked| asked.question.is_safe(answer));
        if let Some(forced) = self.prefix.get(index) {
            return (index < self.setup.answers.len() || is_safe(forced)).then(|| forced.clone());
        }
        let mut listed = visit.question.answers.clone();
        // A program that checks nothing would make a move of anything.
        listed.sort_by_key(|answer| asks_move && answer.parse::<u8>().is_err());
        if let Some(size) = self.heap_size(visit).filter(is_safe) {
            return Some(size);
        }
        let listed = listed.into_iter();
        let refusals = self.refusals(visit.key, &visit.lines);
        let topic = if self.is_tried_as_move(visit) { Topic::Unknown } else { visit.question.topic };
        if run().next().is_none() && (topic != Topic::Unknown || returns.clone().next().is_none()) {
            return self.habits.get(&visit.identity()).cloned().into_iter().chain(listed).find(is_safe);
        }
        if refusals == 0 && topic == Topic::Unknown {
            return Some(MOVES.get(returns.count()).unwrap_or(&1).to_string()).filter(is_safe);
        }
        let lately = if topic == Topic::Unknown { refusals + 1 } else { run().count() };
        let tried: Vec<_> = returns.clone().rev().take(lately).map(|visit| &visit.typed).collect();
        let earlier = run().flat_map(|asked| asked.question.answers.iter().cloned());
        let small = || (1..=4).map(|take: u32| take.to_string());
        let mut replies: Box<dyn Iterator<Item = String>> = match topic {
            Topic::Unknown => Box::new(small().chain(self.next_to_shown(visit)).chain(listed).chain(earlier)),
            _ => Box::new(listed.clone().take(3).chain(small().take(2)).chain(listed).chain(earlier).chain(small())),
        };
        replies.find(|reply| !tried.contains(&reply) && is_safe(reply)).filter(|_| refusals < MOST_REFUSALS)
    }

    /// Whether this walk was planned to move at the prompt, whatever that seems to ask.
    fn is_tried_as_move(&self, visit: &PromptVisit) -> bool {
        let planned = self.dialogue.visits.iter().take(self.prefix.len()).skip(self.setup.answers.len()).next_back();
        planned.is_some_and(|last| last.may_have_asked_move(visit) && FIRST_MOVES.contains(&last.typed.as_str()))
    }

    /// The answer to one of a row of questions for each heap's size, unless it has just been refused.
    fn heap_size(&self, visit: &PromptVisit) -> Option<String> {
        let visits = &self.dialogue.visits;
        let is_size = |one: &&PromptVisit| one.question.is_about_one_heap;
        let asked: BTreeSet<_> = visits.iter().rev().take_while(is_size).map(PromptVisit::wording).collect();
        let size = match self.flags.heaps {
            Some(wished) => *wished.heaps().get(asked.len())?,
            None => *HEAPS.get(asked.len() % HEAPS.len())?,
        };
        (is_size(&visit) && !asked.contains(visit.wording())).then(|| size.to_string())
    }

    /// For a program that wants the new total, or what is to be left: the neighbours of the last numbers shown.
    fn next_to_shown(&self, visit: &PromptVisit) -> Vec<String> {
        let news = self.returns(visit.key).rev().filter(|earlier| earlier.lines != visit.lines).take(1);
        let lines = news.flat_map(|visit| visit.lines.iter().rev()).map(|line| self.setup.dialect.read(line));
        let numbers = lines.flat_map(|line| line.mentions.iter().rev().map(|one| one.counts_to).collect::<Vec<_>>());
        numbers
            .filter(|&number| number > 2)
            .take(2)
            .flat_map(|number| [number + 1, number - 1])
            .map(|n| n.to_string())
            .collect()
    }
}

fn key_of(text: &Text) -> u64 {
    text.prompt().map_or(0, |prompt| prompt.key().0)
}
