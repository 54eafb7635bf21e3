//! `nehmen replay`: verify recordings.

use std::collections::HashMap;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::{Args, ValueHint};

use super::audit::verdict_parser;
use super::console;
use super::drive;
use super::drive_flags::{DialectFile, ProgramFlags};
use super::recordings::{Dialects, Unread, cast_beside, find_recordings, read_cast};
use super::results::{Batch, ResultFlags, Shape};
use crate::error::{Error, Result};
use crate::event::Reply;
use crate::outcome::{Ending, Mistake, Report, Verdict};
use crate::parse::dialect::{Dialect, Source};
use crate::reader::record::{Cast, Header, MAX_CAST_BYTES, Replay};
use crate::report::{Graded, Kind, explain, map};
use crate::session::{Pool, ProgramSpec, replay_live};
use crate::system::store::{self, read_text};
use crate::text::inert;
use crate::theory::solver::Table;

const EXAMPLES: &str = "\
Examples:
  nehmen replay sessions --expect won
  nehmen replay sessions/nehmen2.cast -- ./nehmen2
  nehmen replay sessions/game.not-understood.cast --explain --dialect mine.toml
  nehmen replay sessions/nehmen5.cast --svg nehmen5.svg";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct ReplayArgs {
    /// Recordings, or folders to search for .cast files; a .txt is checked against the .cast beside it
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Also send the recorded replies to this program, and say where the games diverge
    #[arg(last = true, value_name = "COMMAND", value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,

    /// Fail a recording that ends in another way
    #[arg(long, value_name = "VERDICT", ignore_case = true,
          value_parser = verdict_parser(|verdict| !matches!(verdict, Verdict::Flawed | Verdict::Flawless)))]
    expect: Option<Verdict>,

    /// Show how each line was read
    #[arg(long)]
    explain: bool,

    /// Draw one recorded game over the map of won and lost positions
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    program: ProgramFlags,

    #[command(flatten)]
    results: ResultFlags,
}

pub(super) fn run(args: &ReplayArgs) -> Result<ExitCode> {
    let files = find_recordings(&args.paths)?;
    args.results.check()?;
    if let Some(svg) = &args.svg {
        if files.len() > 1 {
            return Err(Error::Invalid(format!("--svg draws one recording, and {} were found", files.len())));
        }
        store::Kind::Svg.check(svg)?;
    }
    let dialect_file = args.program.read_dialect()?;
    // A mistake in the user's file is bad usage, not the fault of the first recording.
    dialect_file.over(Source::default())?;
    let transcripts = args.paths.iter().filter_map(|path| Some((cast_beside(path)?, path.as_path()))).collect();
    let mut verifier = Verifier {
        args,
        transcripts,
        dialect_file,
        dialects: Dialects::default(),
        batch: Batch::default(),
        rematches: Vec::new(),
    };
    files.iter().try_for_each(|file| verifier.grade(file))?;
    let Verifier { mut batch, rematches, .. } = verifier;
    if !rematches.is_empty() {
        let pool = Pool::new(Some(NonZeroUsize::MIN));
        let (played, signal) =
            drive::supervise(&pool, play_live(rematches, &mut batch.results, &pool, args.program.timeout))?;
        played?;
        batch.signal = signal;
    }
    args.results.publish(&batch, Kind::Replay, Shape::Many)
}

/// A verified recording to play against the live program, and its place among the results.
struct Rematch {
    index: usize,
    header: Header,
    replies: Vec<Reply>,
    spec: ProgramSpec,
}

async fn play_live(rematches: Vec<Rematch>, results: &mut [Graded], pool: &Pool, timeout: Duration) -> Result<()> {
    for Rematch { index, header, replies, spec } in rematches {
        let began = Instant::now();
        let live = pool.unless_interrupted(replay_live(&header, replies, spec, timeout)).await.transpose()?;
        let divergence = live.unwrap_or_else(|| Some("The live replay was interrupted.".to_owned()));
        let Graded { report, passed } = &mut results[index];
        report.duration += began.elapsed();
        match divergence {
            Some(divergence) => (*passed, report.verified, report.detail) = (false, Some(false), divergence),
            None => report.detail += " The live program played the same game.",
        }
    }
    Ok(())
}

struct Verifier<'a> {
    args: &'a ReplayArgs,
    /// Those that were named, by their recordings.
    transcripts: HashMap<PathBuf, &'a Path>,
    dialect_file: DialectFile,
    dialects: Dialects,
    batch: Batch,
    rematches: Vec<Rematch>,
}

impl Verifier<'_> {
    fn grade(&mut self, file: &Path) -> Result<()> {
        let began = Instant::now();
        let mut report = match self.open(file) {
            Ok((cast, recorded)) => self.verify(file, &cast, &recorded)?,
            Err(problem) => {
                let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                Report {
                    verified: Some(false),
                    ..Report::new(name, Vec::new(), Ending::new(Verdict::NotUnderstood, problem))
                }
            }
        };
        report.duration = began.elapsed();
        report.recording = Some(file.to_owned());
        report.transcript =
            Some(file.with_extension("txt")).filter(|transcript| transcript != file && transcript.is_file());
        let unexpected =
            self.args.expect.filter(|&expected| report.verified == Some(true) && expected != report.verdict);
        if let Some(expected) = unexpected {
            report.detail = format!("It is {}, and --expect asks for {expected}. {}", report.verdict, report.detail);
        }
        self.batch.results.push(Graded { passed: report.verified == Some(true) && unexpected.is_none(), report });
        Ok(())
    }

    /// The error says why the file is no usable recording.
    fn open(&mut self, file: &Path) -> Result<(Cast, Arc<Dialect>), String> {
        let cast = read_cast(file).map_err(|Unread { why, is_damaged }| {
            // That is no verdict on the recording, so it also makes the command fail as a whole.
            self.batch.unfinished.extend((!is_damaged).then(|| (file.display().to_string(), why.clone())));
            why
        })?;
        let dialect = self.dialects.of(&cast.header)?;
        Ok((cast, dialect))
    }

    /// One that was not named may have been given a heading by its owner, so it is only mentioned.
    fn check_transcript(&self, file: &Path, cast: &Cast, report: &mut Report) -> Result<()> {
        let (named, beside) = (self.transcripts.get(file).copied(), file.with_extension("txt"));
        let path = named.or(Some(&*beside).filter(|&beside| beside != file && beside.is_file()));
        let Some(path) = path.filter(|_| report.verified == Some(true)) else { return Ok(()) };
        if let Some(line) = cast.first_difference(&read_text(path, MAX_CAST_BYTES)?) {
            let edit = format!("From line {line} on, {} is not the transcript of this recording.", path.display());
            report.has_caveat = true;
            (report.verified, report.detail) = match named {
                Some(_) => (Some(false), edit),
                None => (Some(true), format!("{} {edit}", report.detail)),
            };
        }
        Ok(())
    }

    fn verify(&mut self, file: &Path, cast: &Cast, recorded: &Dialect) -> Result<Report> {
        let (args, header) = (self.args, &cast.header);
        let dialect = self.dialects.compiled(&self.dialect_file.over(recorded.source().clone())?)?;
        let replay = Replay::of(cast, recorded, Arc::clone(&dialect));
        if args.explain {
            let story =
                format!("{}\n{}\n", inert(&file.display().to_string()), explain::render(&replay.trace, &dialect));
            if args.results.json { console::print_to_stderr(&story) } else { console::print(&story)? }
        }
        let mut report = replay.report(header);
        self.check_transcript(file, cast, &mut report)?;
        if let Some(game) = &replay.game {
            let table = Table::of(game.rules(), game.opening()).ok();
            report.set_game(game, table.as_ref());
            // An audit keeps such a game for its mistake, of which the ending says nothing.
            let is_read = report.verified == Some(true) && report.verdict != Verdict::NotUnderstood;
            let audited = table.as_ref().filter(|_| header.is_from_audit() && is_read);
            if let Some(mistake) = audited.and_then(|table| Mistake::all(table, game).next()) {
                report.detail += &format!(" It threw a win away: it {}.", mistake.in_words());
                report.has_caveat = true;
            }
            if let Some(svg) = args.svg.as_ref().filter(|_| report.verified == Some(true)) {
                let mistake = table.and_then(|table| Mistake::decisive(&table, game));
                let picture = map::game_svg(game, mistake.map(|mistake| mistake.index))?;
                store::Kind::Svg.write(svg, |out| out.write_all(picture.as_bytes()))?;
            }
        } else if args.svg.is_some() && report.verified == Some(true) {
            self.batch
                .unfinished
                .push((file.display().to_string(), "--svg has nothing to draw, as play never began".to_owned()));
        }
        if !args.command.is_empty() && report.verified == Some(true) {
            let mut setup = header.setup(dialect);
            if !args.program.answers.is_empty() {
                setup.answers.clone_from(&args.program.answers);
            }
            setup.form = args.program.reply.clone().or(setup.form);
            let (name, launch) = (header.game.clone(), args.program.launch(args.command.clone()));
            let spec = ProgramSpec::new(name, launch, setup);
            spec.check()?;
            self.rematches.push(Rematch {
                index: self.batch.results.len(),
                header: header.clone(),
                replies: replay.replies,
                spec,
            });
        }
        Ok(report)
    }
}
