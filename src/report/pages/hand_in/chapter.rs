//! One session on the page.
//!
//! A recording's `detail` is for whoever ran nehmen, and may advise flags. So the words here are made from its verdict,
//! its moves and its evidence alone.

use std::collections::BTreeMap;

use super::Session;
use super::mistake::{Explanation, explain};
use super::moves::{Passage, annotate};
use crate::outcome::{Mistake, Verdict};
use crate::reader::record::{Chooser, Header};
use crate::reader::referee::Shows;
use crate::report::map::{Figure, game_figure};
use crate::text::{inert, quote};
use crate::theory::game::{Game, Player};
use crate::theory::playbook::Playbook;
use crate::theory::solver::Table;

pub(super) struct Chapter {
    pub title: String,
    pub is_won: bool,
    pub result: String,
    pub summary: String,
    pub facts: Vec<(&'static str, String)>,
    pub sha256: Option<String>,
    pub strategy: Vec<String>,
    pub mistake: Option<Explanation>,
    pub map: Option<Figure>,
    pub passages: Vec<Passage>,
}

/// Those worked out so far, since one can take a second.
pub(super) type Playbooks = BTreeMap<String, Option<Playbook>>;

impl Chapter {
    pub fn of(session: &Session, title: String, playbooks: &mut Playbooks) -> Self {
        let Session { cast, report, .. } = session;
        let (header, game) = (&cast.header, session.game.as_ref().filter(|_| session.is_verified()));
        let known = session.known_game();
        let table = known.and_then(|game| Table::of(game.rules(), game.opening()).ok());
        let solved = known.zip(table.as_ref());
        let mistake = solved.and_then(|(game, table)| Mistake::decisive(table, game));
        let playbook = known.and_then(|game| {
            let (rules, has_heaps) = (game.rules(), game.opening().has_heaps());
            let work_out = || Playbook::of(rules, has_heaps).ok();
            playbooks.entry(format!("{rules:?} {has_heaps}")).or_insert_with(work_out).as_ref()
        });
        Self {
            title,
            is_won: session.is_won(),
            result: match report.verdict {
                _ if !session.is_verified() => "not verified".to_owned(),
                Verdict::Won if report.conceded => "won".to_owned(),
                Verdict::Won => "won by the rules".to_owned(),
                verdict => format!("not won: {verdict}"),
            },
            summary: summary(session, solved, mistake.as_ref()),
            facts: facts(header, game),
            sha256: header.sha256.as_deref().filter(|_| !header.stand_in).map(inert),
            strategy: playbook.map(|playbook| playbook.paragraphs(&header.rules)).unwrap_or_default(),
            mistake: table.as_ref().zip(mistake.as_ref()).and_then(|(table, mistake)| explain(table, mistake)),
            map: solved.and_then(|(game, _)| game_figure(game, mistake.map(|mistake| mistake.index)).ok()),
            passages: annotate(cast.passages(), solved, playbook, &header.chosen_by),
        }
    }
}

fn summary(session: &Session, solved: Option<(&Game, &Table)>, mistake: Option<&Mistake>) -> String {
    if !session.is_verified() {
        return "This recording does not replay as it says, so it shows nothing.".to_owned();
    }
    let is_forced = solved.map(|(game, table)| table.wins(game.opening()) == (game.first() == Player::Human));
    let theory = match (is_forced, mistake.filter(|_| session.is_won()).map(Mistake::in_words)) {
        (Some(false), Some(mistake)) => format!("Perfect play would beat the human here, but the program {mistake}."),
        (Some(true), Some(mistake)) => format!("The human gave up a forced win, but then the program {mistake}."),
        (Some(true), None) => "The human can force a win from this start.".to_owned(),
        (Some(false), None) => "Perfect play beats the human here, so a win needs a mistake by the program.".to_owned(),
        (None, _) => String::new(),
    };
    format!("{theory} {}", ending(session)).trim().to_owned()
}

fn ending(Session { cast, report, game }: &Session) -> String {
    let is_over = game.as_ref().is_some_and(|game| game.winner().is_some());
    let what = match report.verdict {
        Verdict::Won if report.conceded && is_over => "The program conceded",
        Verdict::Won if report.conceded => "The program conceded, with the last move not shown",
        Verdict::Won => "The win rests on the rules, as the program's words do not surely name a winner",
        Verdict::Lost if is_over => "The game was played out",
        Verdict::Lost => "The game ended with no win shown",
        Verdict::IllegalMove => "The program made a move that the rules forbid",
        Verdict::Misreport => "What the program showed or did goes against the rules",
        Verdict::Crash => "The program stopped in mid-game",
        Verdict::Timeout => "The program neither asked nor ended in time",
        Verdict::Flood => "The program wrote without end",
        Verdict::CannotStart => "The program did not start",
        Verdict::NotUnderstood => "The game could not be judged, which is no fault of the program's",
        Verdict::AcceptsIllegal | Verdict::Fragile | Verdict::Flawed | Verdict::Flawless => "The game was not won",
    };
    match cast.header.evidence.iter().rfind(|evidence| evidence.shows == Shows::Verdict) {
        Some(evidence) => format!("{what}: {}", quote(&evidence.line)),
        None => format!("{what}."),
    }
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
