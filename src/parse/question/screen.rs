//! Splits the text into a question, its choices and what came before, and names the topic.

use unicode_normalization::UnicodeNormalization;

use super::{Personal, Topic};
use crate::parse::drawing::is_picture;
use crate::parse::menu::{Choice, entries, literals, mark_yes_and_no};
use crate::parse::range::{dashed, spans, unstated};
use crate::parse::words::senses::*;
use crate::text::tail;

const MAX_LINES: usize = 60;
const MAX_LINE_BYTES: usize = 600;
const MAX_CHOICES: usize = 40;

pub(super) struct Screen {
    /// The lines that are not blank, the prompt last.
    pub lines: Vec<String>,
    /// The sentences outside menus, the question's last.
    pub sentences: Vec<String>,
    /// The last sentences, as far back as it takes to tell what is asked.
    pub ask: String,
    pub sense: Sense,
    /// Every menu entry shown, whether or not it belongs to this question.
    pub entries: Vec<Choice>,
    pub choices: Vec<Choice>,
    pub is_yes_no: bool,
    pub shows_pile: bool,
}

/// The last lines that are not blank, with one spelling for each dash, quote, space and digit.
pub(super) fn tidy(lines: &[&str]) -> Vec<String> {
    let plain = |c: char| match c {
        '‐'..='―' | '−' | '〜' | '→' => '-',
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => '"',
        '‘' | '’' | '`' => '\'',
        '【' => '[',
        '】' => ']',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let shown = lines.iter().rev().map(|line| line.trim()).filter(|line| !line.is_empty()).take(MAX_LINES);
    let mut lines: Vec<_> = shown.map(|line| dashed(tail(line, MAX_LINE_BYTES).nfkc().map(plain).collect())).collect();
    lines.reverse();
    lines
}

pub(super) fn sentences(line: &str) -> Vec<String> {
    let ends = line.replace(". ", ".\n").replace("! ", "!\n").replace("? ", "?\n").replace('。', ".\n");
    let ends = ends.replace("ax.\n", "ax ").replace("in.\n1", "in 1").replace("\n(", " (").replace("\n[", " [");
    ends.lines().filter(|text| text.contains(char::is_alphanumeric)).map(|text| text.trim().to_owned()).collect()
}

fn shows_pile(sentence: &str) -> bool {
    let rest = unstated(&tokens(sentence));
    let (sense, is_count) = (union(&rest), rest.iter().any(|token| token.number.is_some_and(|number| number > 2)));
    let counts =
        sense.any(LEFT) || sense.any(THING | HEAP) && !sense.any(DEFAULT) || !sentence.contains(char::is_alphabetic);
    counts && (is_count || sense.any(LEFT) && rest.iter().any(|token| token.number.is_some()))
}

impl Screen {
    pub(super) fn read(lines: &[&str]) -> Self {
        let lines = tidy(lines);
        let (mut all, mut said, mut menu, mut since_menu) = (Vec::new(), Vec::new(), Vec::<Choice>::new(), 0);
        for line in &lines {
            let (heading, found) = entries(line);
            // A key that comes again begins another menu.
            if found.iter().any(|new| menu.iter().any(|old| old.key == new.key)) {
                menu.clear();
            }
            let heading = sentences(heading);
            since_menu = if found.is_empty() { since_menu + heading.len() } else { 0 };
            said.extend(heading);
            menu.extend(found.iter().take(MAX_CHOICES.saturating_sub(menu.len())).cloned());
            all.extend(found);
        }
        let telling = NAME | DIGITS | COUNT | SIZE | MAX | MIN | TAKE | TURN | PAUSE | WANT | HELP | PLAYERS | ROUNDS;
        let mut from = said.len().saturating_sub(1);
        let told = |from: usize| union(&unstated(&tokens(&said[from..].join(" "))));
        let is_own_question =
            since_menu > 0 && told(from).any(telling - WANT - HELP) && !told(from).any(MENU | LEVEL | MODE);
        let is_move_menu = menu.iter().all(|entry| entry.sense.any(TAKE | THING | QUIT) && entry.label.len() < 24);
        if is_own_question && !is_move_menu || since_menu > 3 {
            menu.clear();
        }
        // "> " and "Choice:" continue the question before them.
        while from > 0
            && said.len() - from < 3
            && !told(from).any(telling | LEVEL | MODE | WHO | FIRST | REMOVE | HARM | SECRET)
        {
            let earlier = &said[from - 1];
            let asks = earlier.contains('?') || earlier.ends_with(':') || sense(earlier).any(PRESS | WHO | WANT | MENU);
            // Above "Row?", "Row 3:" is an empty heap on the board.
            let is_label =
                earlier.strip_suffix(':').is_some_and(|caption| caption.ends_with(|c: char| c.is_ascii_digit()));
            if !asks || (is_label && told(from).any(HEAP)) {
                break;
            }
            from -= 1;
        }
        let (ask, sense) = (said[from..].join(" "), told(from));
        let mut choices = menu;
        let playable = choices.iter().filter(|choice| !choice.sense.any(QUIT | HELP)).count();
        if playable < 2 {
            // A complaint may quote the answers that the question does not.
            let quotes = |sentence: &&String| sentence.matches(['\'', '"']).count() >= 4;
            let mut words = literals(&ask);
            if let Some(complaint) = said[..from].last().filter(quotes).filter(|_| words.is_empty()) {
                words = literals(complaint);
            }
            let is_known = |word: &Choice| choices.iter().any(|choice| choice.key == word.key);
            let new: Vec<_> = words.into_iter().filter(|word| !is_known(word)).take(MAX_CHOICES).collect();
            choices.extend(new);
        }
        let mut is_yes_no = mark_yes_and_no(&mut choices);
        let is_open =
            sense.any((telling - WANT - HELP - TURN) | WHO | MENU | LEVEL | OR) || !spans(&tokens(&ask)).is_empty();
        if choices.is_empty() && sense.any(WANT) && !is_open {
            is_yes_no = true;
            let keys = ["y", "n", "yes", "no", "1", "j", "s", "o", "Y", "N", "ja", "да"];
            let sense = |key: &str| if key.starts_with(['n', 'N']) { NO } else { YES };
            choices.extend(keys.map(|key| Choice { sense: sense(key), ..Choice::new(key, "") }));
        }
        let is_drawn = |line: &String| {
            let drawing = line.rsplit(':').next().unwrap_or_default();
            is_picture(drawing) && (drawing.len() < 26 || !drawing.contains(['*', '#']))
        };
        let shows_pile = lines.iter().any(is_drawn) || said.iter().any(|sentence| shows_pile(sentence));
        Self { lines, sentences: said, ask, sense, entries: all, choices, is_yes_no, shows_pile }
    }

    /// Only an experiment can tell such a question from a move prompt.
    pub(super) fn may_ask_move(&self, topic: Topic) -> bool {
        match topic {
            Topic::Unknown => true,
            // One plays with so many things, but "Which number do you play?" asks for a move.
            Topic::Pile => self.shows_pile || !(self.sense.any(SIZE | START) || self.sense.contains(PLAY | THING)),
            Topic::Limit => self.shows_pile || !self.sense.any(MAX),
            Topic::Other => !self.is_yes_no && !self.sense.any(DIGITS | ROUNDS),
            Topic::Mode | Topic::Level => self.shows_pile && self.choices.len() < 2,
            Topic::Name | Topic::Seat | Topic::Ending => false,
        }
    }

    /// Whether a name would be that of the second player.
    pub(super) fn is_about_rival(&self) -> bool {
        self.sense.any(COMPUTER | SECOND | MODE) || tokens(&self.ask).iter().any(|token| token.number == Some(2))
    }

    /// The seat, 1 or 2, if it asks who is to play there and not whom that player will meet.
    pub(super) fn seat(&self) -> Option<u64> {
        let tokens = tokens(&self.ask);
        let seat = |pair: &[Token]| match (pair[0].sense, pair[1].sense) {
            (player, _) if player.any(HUMAN) => pair[1].number.filter(|seat| (1..=2).contains(seat)),
            (place, player) if player.any(HUMAN) && place.any(FIRST | SECOND) => Some(1 + u64::from(place.any(SECOND))),
            _ => None,
        };
        let mut senses = self.choices.iter().map(|choice| choice.sense).chain([self.sense]);
        tokens.windows(2).find_map(seat).filter(|_| !senses.any(|sense| sense.any(MODE | PLAY | SOLO | DUO)))
    }

    /// How many numbers it wants at once, as in "Enter 3 numbers" or "Sizes of the four heaps".
    pub(super) fn values_wanted(&self) -> Option<usize> {
        let tokens = unstated(&tokens(&self.ask));
        let counted =
            tokens.windows(2).filter(|pair| pair[1].sense.any(VALUES | HEAPS)).find_map(|pair| pair[0].number);
        counted.and_then(|count| usize::try_from(count).ok()).filter(|count| (2..=8).contains(count))
    }

    pub(super) fn personal(&self, topic: Topic) -> Vec<Personal> {
        // A file has a name too, a move can be named, and dice are rolled.
        let is_about_other = self.sense.any(SECRET | TAKE | REMOVE | TURN | THING | HEAP) || self.is_yes_no;
        if is_about_other || !matches!(topic, Topic::Name | Topic::Other) {
            return Vec::new();
        }
        let tokens = tokens(&self.ask);
        let place = |sense| tokens.iter().position(|token| token.sense.any(sense) && self.sense.any(sense));
        let name = place(NAME).filter(|_| !self.is_about_rival());
        let mut wanted = [(name, Personal::Name), (place(ROLL), Personal::Roll)];
        wanted.sort_by_key(|&(place, _)| place);
        wanted.into_iter().filter_map(|(place, wanted)| place.and(Some(wanted))).collect()
    }

    pub(super) fn topic(&self) -> Topic {
        let (ask, is_yes_no) = (self.sense, self.is_yes_no);
        let offering = |sense| self.choices.iter().filter(|choice| choice.sense.any(sense)).count();
        let sides = offering(COMPUTER | HUMAN | ME | YOU);
        let is_menu = self.choices.iter().filter(|choice| !choice.sense.any(QUIT | HELP)).count() > 1;
        let is_move = ask.any(TAKE | REMOVE | TURN | LEFT);
        let is_ending =
            ask.any(LAST) && (ask.contains(WIN | LOSE) || is_menu && (ask.any(WIN | LOSE) || offering(WIN | LOSE) > 0));
        let says_order = offering(FIRST | SECOND) > 1 || sides > 1 && offering(START | FIRST) > offering(PLAY | MODE);
        let asks_order = ask.any(FIRST | SECOND) && (ask.any(WHO | OR) || is_menu)
            || ask.any(START) && (ask.any(WHO) || sides > 1 || is_yes_no && !ask.any(PLAY | HELP | SIZE | THING));
        let asks_opening = ask.any(SIZE) || ask.any(COUNT | THING) && ask.any(START | PLAY) && !ask.any(PAUSE);
        let asks_things = ask.any(THING) && !ask.any(HUMAN) && (ask.any(COUNT) || self.ask.ends_with([':', '?']))
            || ask.any(VALUES) && self.values_wanted().is_some();
        if is_ending || offering(LAST) > 0 && (offering(WIN | LOSE) > 0 || ask.any(WIN | LOSE)) && is_menu {
            Topic::Ending
        } else if ask.any(NAME) && !is_menu {
            Topic::Name
        } else if ask.any(PLAYERS) || self.seat().is_some() && offering(HUMAN) > 0 && offering(COMPUTER) > 0 {
            Topic::Mode
        } else if ask.any(DIGITS | ROUNDS) && !is_menu || is_yes_no && ask.any(HELP | QUIT) {
            Topic::Other
        } else if asks_order || says_order && offering(SOLO | DUO) == 0 {
            Topic::Seat
        } else if offering(SOLO | DUO) == 0 && (ask.any(LEVEL | EASY | HARD) || offering(EASY | HARD) > 1) {
            Topic::Level
        } else if offering(COMPUTER | SOLO | DUO) > 0 || ask.any(MODE) || is_yes_no && ask.any(COMPUTER | SOLO | DUO) {
            Topic::Mode
        } else if is_yes_no {
            Topic::Other
        } else if ask.any(MAX) && !ask.any(SIZE) || ask.contains(COUNT | EACH) && !self.shows_pile {
            Topic::Limit
        } else if ask.any(MIN) && !ask.any(SIZE) || ask.contains(COUNT | HEAPS) && !ask.any(THING) && !is_move {
            Topic::Other
        } else if !is_move && (asks_opening || asks_things && !self.shows_pile) {
            Topic::Pile
        } else if offering(PLAY | START) > 0 && offering(TAKE) == 0 && !is_move {
            Topic::Mode
        } else if ask.any(PAUSE) && !is_move && !ask.any(COUNT) {
            Topic::Other
        } else {
            Topic::Unknown
        }
    }
}
