//! The page that a student hands in: each game's transcript, with why its moves win.

use std::collections::BTreeMap;
use std::io::{self, Write};

use askama::Template;

use super::moves::{Passage, annotate};
use crate::outcome::{Mistake, Report, Verdict};
use crate::reader::record::{Cast, Chooser, Header};
use crate::report::map::game_svg;
use crate::text::{inert, list, marked};
use crate::theory::game::{Game, Player, Preset};
use crate::theory::playbook;
use crate::theory::solver::Table;

/// A recording, with what replaying it gave.
pub(crate) struct Session {
    pub cast: Cast,
    pub report: Report,
    pub game: Option<Game>,
}

impl Session {
    /// A win is only ever shown if the recording bears it out.
    pub fn is_won(&self) -> bool {
        self.is_verified() && self.report.verdict == Verdict::Won
    }

    pub fn is_verified(&self) -> bool {
        self.report.verified == Some(true)
    }
}

#[derive(Template)]
#[template(path = "hand_in.html")]
struct Page {
    chapters: Vec<Chapter>,
    stand_ins: Vec<String>,
    not_won: Vec<String>,
    /// The games of the assignment that are not on the page, if any is.
    missing: Vec<String>,
}

struct Chapter {
    title: String,
    is_won: bool,
    result: String,
    summary: String,
    facts: Vec<(&'static str, String)>,
    sha256: Option<String>,
    strategy: Vec<String>,
    /// An SVG that holds no text of the program's.
    map: Option<String>,
    passages: Vec<Passage>,
}

pub(crate) fn write(sessions: &[Session], out: &mut dyn Write) -> io::Result<()> {
    let names = |is_wanted: fn(&Session) -> bool| {
        sessions.iter().filter(|session| is_wanted(session)).map(|session| title(session, sessions)).collect()
    };
    let has = |preset: &Preset| sessions.iter().any(|session| session.cast.header.game == preset.name);
    let absent = Preset::ASSIGNMENT.iter().filter(|preset| !has(preset) && Preset::ASSIGNMENT.iter().any(has));
    let mut strategies = BTreeMap::new();
    let page = Page {
        chapters: sessions.iter().map(|session| chapter(session, title(session, sessions), &mut strategies)).collect(),
        stand_ins: names(|session| session.cast.header.stand_in),
        not_won: names(|session| !session.is_won()),
        missing: absent.map(|preset| preset.name.to_owned()).collect(),
    };
    page.write_into(out)
}

impl Page {
    fn and(names: &[String]) -> String {
        list(names, "and")
    }

    fn wins(&self) -> usize {
        self.chapters.len() - self.not_won.len()
    }
}

/// Two programs of one name are told apart by their digests.
fn title(session: &Session, all: &[Session]) -> String {
    let header = &session.cast.header;
    let is_namesake = |other: &&Session| (&other.cast.header.game, other.cast.header.stand_in) == (&header.game, false);
    let digest = header.sha256.as_ref().filter(|_| !header.stand_in && all.iter().filter(is_namesake).count() > 1);
    let digest = digest.map(|digest| format!(" (SHA-256 {digest:.8}…)")).unwrap_or_default();
    inert(&marked(format!("{}{digest}", header.game), header.stand_in))
}

/// `strategies` keeps those worked out so far, since one can take a second.
fn chapter(session: &Session, title: String, strategies: &mut BTreeMap<String, Vec<String>>) -> Chapter {
    let Session { cast, report, .. } = session;
    let (header, game) = (&cast.header, session.game.as_ref().filter(|_| session.is_verified()));
    let table = game.and_then(|game| Table::of(game.rules(), game.opening()).ok());
    let solved = game.zip(table.as_ref());
    let mistake = solved.and_then(|(game, table)| Mistake::decisive(table, game));
    let strategy = game.filter(|_| header.knows_rules()).map(|game| {
        let (rules, has_heaps) = (game.rules(), game.opening().has_heaps());
        let work_out = || playbook::in_words(rules, has_heaps).unwrap_or_default();
        strategies.entry(format!("{rules:?} {has_heaps}")).or_insert_with(work_out).clone()
    });
    let solved = solved.filter(|_| header.knows_rules());
    Chapter {
        title,
        is_won: session.is_won(),
        result: match report.verdict {
            _ if !session.is_verified() => "not verified".to_owned(),
            Verdict::Won if report.conceded => "won".to_owned(),
            Verdict::Won => "won by the rules".to_owned(),
            verdict => format!("not won: {verdict}"),
        },
        summary: inert(&summary(session, solved, mistake.as_ref())),
        facts: facts(header, game),
        sha256: header.sha256.as_deref().filter(|_| !header.stand_in).map(inert),
        strategy: strategy.unwrap_or_default(),
        map: solved.and_then(|(game, _)| game_svg(game, mistake.map(|mistake| mistake.index)).ok()),
        passages: annotate(cast.passages(), solved, &header.chosen_by),
    }
}

fn summary(session: &Session, solved: Option<(&Game, &Table)>, mistake: Option<&Mistake>) -> String {
    let is_forced = solved.map(|(game, table)| table.wins(game.opening()) == (game.first() == Player::Human));
    let theory = match (is_forced, mistake.filter(|_| session.is_won()).map(Mistake::in_words)) {
        _ if !session.is_verified() => "This recording does not replay as it says, so it shows nothing:".to_owned(),
        (Some(false), Some(mistake)) => format!("Perfect play would beat the human here, but the program {mistake}."),
        (Some(true), Some(mistake)) => format!("The human gave up a forced win, but then the program {mistake}."),
        (Some(true), None) => "The human can force a win from this start.".to_owned(),
        (Some(false), None) => "Perfect play beats the human here, so a win needs a mistake by the program.".to_owned(),
        (None, _) => String::new(),
    };
    format!("{theory} {}", session.report.detail)
}

fn facts(header: &Header, game: Option<&Game>) -> Vec<(&'static str, String)> {
    let times = |chooser| header.chosen_by.iter().filter(|&&other| other == chooser).count();
    let chooser = if header.chosen_by.is_empty() {
        "nehmen's solver".to_owned()
    } else {
        let (alone, helped, solver) = (times(Chooser::Person), times(Chooser::PersonWithHelp), times(Chooser::Solver));
        format!("a person, with nehmen's coach: {alone} unaided, {helped} with help, {solver} left to the solver")
    };
    let start =
        game.map(|game| ("Start", format!("{}, and the {} moves first", game.opening().describe(), game.first())));
    let rules = header.knows_rules().then(|| ("Rules", header.rules.to_string()));
    let program =
        if header.stand_in { "a stand-in built into nehmen".to_owned() } else { inert(&header.command.join(" ")) };
    let has_moved = game.is_some_and(|game| game.turns().any(|turn| turn.player == Player::Human));
    [rules, start, has_moved.then_some(("Moves chosen by", chooser)), Some(("Program", program))]
        .into_iter()
        .flatten()
        .collect()
}
