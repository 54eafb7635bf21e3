//! A program to play against, and the reports and recordings of games against it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;

use super::game::{self, Played, WithChild};
use super::lock;
use super::program_spec::ProgramSpec;
use super::starts::Starts;
use crate::error::Result;
use crate::event::Reply;
use crate::outcome::{Coverage, Ending, Report, Verdict};
use crate::reader::fit::Wording;
use crate::reader::record::{Header, Recording};
use crate::reader::referee::Referee;
use crate::reader::talk::{RuleSources, Setup};
use crate::system::process::{Program, TurnLimit};
use crate::system::store::{Saved, SessionFolder};
use crate::theory::game::{Family, Game, Move, Opening, Position};
use crate::theory::solver::Table;
use crate::theory::strategy::{Explorer, Plan};

/// A program that is ready to be played, in many games at once.
pub(super) struct PreparedProgram {
    pub spec: ProgramSpec,
    pub folder: Option<Arc<SessionFolder>>,
    pub program: Arc<dyn Program>,
    pub setup: Arc<Setup>,
    pub timeout: Duration,
    pub starts: Starts,
    /// What its games so far have settled.
    profile: Mutex<Arc<Wording>>,
    /// It grows when `--sticks auto` finds a larger pile.
    table: Mutex<Arc<Table>>,
    began: Instant,
}

impl PreparedProgram {
    pub fn prepare(spec: ProgramSpec, timeout: Duration) -> Result<Self> {
        Ok(Self {
            began: Instant::now(),
            table: Mutex::new(Arc::new(first_table(&spec.setup)?)),
            folder: spec.folder()?.map(Arc::new),
            program: spec.program(),
            setup: Arc::new(spec.setup.clone()),
            profile: Mutex::new(Arc::clone(&spec.profile)),
            starts: Starts::default(),
            spec,
            timeout,
        })
    }

    /// The same program with another setup and profile.
    pub fn with_setup(&self, setup: Setup, profile: Arc<Wording>) -> Result<Self> {
        Ok(Self {
            table: Mutex::new(Arc::new(first_table(&setup)?)),
            spec: ProgramSpec { setup: setup.clone(), ..self.spec.clone() },
            folder: self.folder.clone(),
            program: Arc::clone(&self.program),
            setup: Arc::new(setup),
            profile: Mutex::new(profile),
            starts: Starts::default(),
            ..*self
        })
    }

    pub fn wording(&self) -> Arc<Wording> {
        Arc::clone(&lock(&self.profile))
    }

    pub fn table_for(&self, game: &Game) -> Result<Arc<Table>> {
        let mut table = lock(&self.table);
        if !table.covers(game.opening()) {
            *table = Arc::new(table.widened(game.opening())?);
        }
        Ok(Arc::clone(&table))
    }

    /// Plays one game, in which `choose` gives our replies. Where the referee's readings differ, it is also told the
    /// move that would tell them apart.
    pub async fn play(
        &self,
        turn_limit: TurnLimit,
        choose: impl FnMut(&Table, &Game, Option<Move>) -> Option<Reply>,
    ) -> Result<WithChild<Played>> {
        self.play_from(&self.setup, turn_limit, choose).await
    }

    /// The same, from a `setup` that may differ from its own in the answers and the opening.
    pub async fn play_from(
        &self,
        setup: &Arc<Setup>,
        turn_limit: TurnLimit,
        mut choose: impl FnMut(&Table, &Game, Option<Move>) -> Option<Reply>,
    ) -> Result<WithChild<Played>> {
        let reply = |(): &mut (), game: &Game, referee: &Referee| {
            let (table, telling) = (self.table_for(game)?, referee.talk.telling_moves());
            let wins = |&&take: &&Move| !table.wins(game.rules().after(game.position(), take));
            // No rules excuse a breakdown after the least move.
            let least = game.rules().moves(game.position()).next().filter(|_| !self.setup.sources.knows_moves());
            // A won position is not given up to tell readings apart.
            let any = telling.first().filter(|_| !table.wins(game.position()));
            Ok(choose(&table, game, least.or(telling.iter().find(wins).or(any).copied())))
        };
        let known = self.wording();
        let (played, lesson, child) = game::play(&*self.program, setup, known, turn_limit, reply, &mut ()).await?;
        // If another game has changed the profile since this one began, this one's older profile must not replace it.
        let mut profile = lock(&self.profile);
        if let Some(lesson) = lesson.filter(|_| Arc::ptr_eq(&profile, &played.profile)) {
            *profile = Arc::new(lesson);
        }
        Ok((played, child))
    }

    /// Shows the explorer a game, unless its moves may have been misread.
    pub fn teach(&self, explorer: &mut Explorer, played: &Played, mut plan: Plan) -> Result<()> {
        match played.understood().filter(|game| !game.rules().has_two_players()) {
            Some(game) => explorer.learn(&*self.table_for(game)?, game, plan),
            None => explorer.release(&mut plan),
        }
        Ok(())
    }

    pub fn recording<'a>(&self, played: &'a Played) -> Recording<'a> {
        let game = played.game.as_ref();
        let (sticks, heaps) = game.map(|game| Opening::Fixed(game.opening()).fields()).unwrap_or_default();
        let header = Header {
            version: Header::VERSION,
            game: self.spec.name.clone(),
            command: self.spec.recorded_command(),
            cwd: self.spec.launch.cwd.as_ref().map(|folder| folder.to_string_lossy().into_owned()),
            identity: self.folder.as_ref().map(|folder| folder.identity().to_owned()),
            finding: None,
            sha256: self.program.sha256().map(str::to_owned),
            stand_in: self.spec.stand_in,
            verdict: played.ending.verdict,
            detail: played.ending.detail.clone(),
            conceded: played.ending.conceded,
            sleeps_skipped: played.sleeps_skipped,
            sticks,
            heaps,
            first: game.map(Game::first),
            moves: game.map(|game| game.moves().to_vec()).unwrap_or_default(),
            offered: played.offered,
            evidence: played.evidence.clone(),
            chosen_by: played.chosen_by.clone(),
            files: BTreeMap::new(),
            rules: self.setup.rules.clone(),
            given: played.setup.as_ref().into(),
            profile: played.profile.as_ref().into(),
            dialect: self.setup.dialect.source().own(),
        };
        Recording::new(header, played.timestamp, &played.events)
    }

    /// Saves a game under the name for `verdict`, if there is a folder and anything to save. Its program must have been
    /// stopped.
    pub fn save(&self, played: &Played, verdict: Verdict) -> Result<Option<Saved>> {
        let folder = self.folder.as_ref().filter(|_| !played.events.is_empty());
        folder.map(|folder| folder.save(&self.recording(played), &played.files, verdict)).transpose()
    }

    /// Saves `played`, and reports it with `ending` as the result of all the games.
    pub fn conclude(&self, played: &Played, ending: Ending, attempts: u64, coverage: Coverage) -> Result<Report> {
        // A program that never ran has played no game.
        let attempts = attempts.saturating_sub(played.events.is_empty().into());
        let mut report = Report { attempts, coverage, ..self.spec.report(ending) };
        if let Some(Saved { transcript, recording }) = self.save(played, report.verdict)? {
            (report.transcript, report.recording) = (Some(transcript), Some(recording));
        }
        if let Some(game) = &played.game {
            report.set_game(game, Some(&*self.table_for(game)?));
        }
        Ok(Report { duration: self.began.elapsed(), ..report })
    }

    /// As [`Self::conclude`], for a game that was played by the wrong rules. The caller gives the detail.
    pub fn conclude_unjudged(&self, played: Played, attempts: u64) -> Result<Report> {
        let setup = Setup { sources: RuleSources::UNKNOWN, ..self.spec.setup.clone() };
        let (played, ending) = (played.rejudged(&setup), Ending::new(Verdict::NotUnderstood, ""));
        self.with_setup(setup, Arc::default())?.conclude(&played, ending, attempts, Coverage::default())
    }

    /// For an audit that ran to its end, after `conclude`: removes what is left of the program's earlier audits.
    pub fn replace_earlier_audits(&self, played: &Played, verdict: Verdict) {
        // A program that could not start has shown nothing to take their place.
        if let Some(folder) = self.folder.as_ref().filter(|_| verdict != Verdict::CannotStart) {
            folder.remove_earlier_audits(&self.recording(played).header);
        }
    }
}

fn first_table(setup: &Setup) -> Result<Table> {
    Table::of(&setup.rules, setup.opening.fixed().unwrap_or(Position::opening(0)))
}
