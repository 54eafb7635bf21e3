//! The page that a student hands in: each game's transcript with why its moves win, and the dynamic programs.

mod chapter;
mod dynamic;
mod mistake;
mod moves;
mod recurrence;

use std::io::{self, Write};

use askama::Template;

use self::chapter::{Chapter, Playbooks};
use self::dynamic::{PROGRAM, Solved, Start, solve};
use crate::outcome::{Report, Verdict};
use crate::reader::record::Cast;
use crate::reader::talk::Student;
use crate::text::{inert, list, marked};
use crate::theory::game::{Family, Game, Preset};

/// The assignment's variant: no repeat of the last two moves.
const USUAL_VARIANT: &[usize] = &[1, 2];

/// What the page needs besides the sessions.
pub(crate) struct Options {
    pub student: Student,
    /// The turns ago that the variant bans. With none given, only the assignment's games get a variant.
    pub variant: Option<Vec<usize>>,
}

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

    /// Its game, if the solver can speak of it: the rules are no guess, and there is a program to play against.
    fn known_game(&self) -> Option<&Game> {
        let is_known = self.is_verified() && self.cast.header.knows_rules();
        self.game.as_ref().filter(|game| is_known && !game.rules().has_two_players())
    }
}

#[derive(Template)]
#[template(path = "hand_in.html")]
struct Page {
    name: Option<String>,
    roll: Option<String>,
    chapters: Vec<Chapter>,
    stand_ins: Vec<String>,
    not_won: Vec<String>,
    /// The games of the assignment that are not on the page, if any is.
    missing: Vec<String>,
    games: Vec<Solved>,
    variants: Vec<Solved>,
}

pub(crate) fn write(sessions: &[Session], options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let names = |is_wanted: fn(&Session) -> bool| {
        sessions.iter().filter(|session| is_wanted(session)).map(|session| title(session, sessions)).collect()
    };
    let has = |preset: &Preset| sessions.iter().any(|session| session.cast.header.game == preset.name);
    let absent = Preset::ASSIGNMENT.iter().filter(|preset| !has(preset) && Preset::ASSIGNMENT.iter().any(has));
    let (mut playbooks, starts) = (Playbooks::new(), starts(sessions));
    let page = Page {
        name: options.student.name.as_deref().map(inert),
        roll: options.student.roll.as_deref().map(inert),
        chapters: sessions.iter().map(|one| Chapter::of(one, title(one, sessions), &mut playbooks)).collect(),
        stand_ins: names(|session| session.cast.header.stand_in),
        not_won: names(|session| !session.is_won()),
        missing: absent.map(|preset| preset.name.to_owned()).collect(),
        games: solve(&starts),
        variants: solve(&varied(starts, options.variant.as_deref())),
    };
    page.write_into(out)
}

/// Whether any game on the page can be played with other bans.
pub(crate) fn can_vary(sessions: &[Session]) -> bool {
    starts(sessions).iter().any(|start| start.varied(USUAL_VARIANT).is_some())
}

fn starts(sessions: &[Session]) -> Vec<Start> {
    let start = |session| Some(Start::of(title(session, sessions), session.known_game()?));
    sessions.iter().filter_map(start).collect()
}

/// One of the assignment's games brings all five, since the assignment asks about each.
fn varied(starts: Vec<Start>, wanted: Option<&[usize]>) -> Vec<Start> {
    let (assigned, others): (Vec<_>, Vec<_>) = starts.into_iter().partition(Start::is_assigned);
    let five = Start::assignment().filter(|_| !assigned.is_empty()).map(|start| start.begun_as_in(&assigned));
    let all = five.chain(others.into_iter().filter(|_| wanted.is_some()));
    all.filter_map(|start| start.varied(wanted.unwrap_or(USUAL_VARIANT))).collect()
}

impl Page {
    fn and(names: &[String]) -> String {
        list(names, "and")
    }

    fn wins(&self) -> usize {
        self.chapters.len() - self.not_won.len()
    }

    fn program(&self) -> Option<&'static str> {
        self.games.iter().chain(&self.variants).any(Solved::has_program).then_some(PROGRAM)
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
