//! `nehmen report`: one page to hand in, from each game's best recording.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;

use clap::Args;

use super::console;
use super::recordings::{Dialects, find_recordings, read_cast, recordings_in};
use super::student_flags::StudentFlags;
use crate::error::{Error, Result};
use crate::outcome::Verdict;
use crate::parse::question::Personal;
use crate::reader::record::{Header, Replay};
use crate::reader::talk::Student;
use crate::report::pages::hand_in::{self, Options, Session};
use crate::system::store::{Kind, check_writable, put_page};
use crate::text::{count, list, quote};
use crate::theory::game::{MAX_MEMORY, NAMED_RULES, Preset};

const PAGE: &str = "report.html";

const EXAMPLES: &str = "\
Examples:
  nehmen report sessions
  nehmen report sessions --student 'Your Name' --roll 04CS1001 --variant own-last
  nehmen report sessions/nehmen2.cast sessions/nehmen3.cast --html two.html";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct ReportArgs {
    /// Recordings, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// The page to write [default: report.html in the first folder]
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    page: PageFlags,
}

/// What goes on the page besides the sessions.
#[derive(Args, Debug)]
#[command(next_help_heading = "Hand-in")]
pub(super) struct PageFlags {
    #[command(flatten)]
    pub student: StudentFlags,

    /// The variant that the page solves: a name that --rule takes, or turns ago to ban, as in 1,3 [default: last-two]
    #[arg(long, value_name = "RULE", value_parser = parse_variant)]
    variant: Option<Bans>,
}

#[derive(Clone, Debug)]
struct Bans(Vec<usize>);

fn parse_variant(text: &str) -> Result<Bans, String> {
    let named = NAMED_RULES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, bans)| bans.to_vec());
    let ago = |word: &str| word.trim().parse().ok().filter(|ago| (1..=MAX_MEMORY).contains(ago));
    named.or_else(|| text.split(',').map(ago).collect()).map(Bans).ok_or_else(|| {
        let names = list(&NAMED_RULES.map(|(name, _)| name), "or");
        format!("give {names}, or turns ago from 1 to {MAX_MEMORY}, as in 1,3")
    })
}

pub(super) fn run(args: &ReportArgs) -> Result<ExitCode> {
    let files = find_recordings(&args.paths)?;
    let beside = || files.first().map_or(PAGE.into(), |file| file.with_file_name(PAGE));
    let in_folder = || args.paths.iter().find(|path| path.is_dir()).map_or_else(beside, |folder| folder.join(PAGE));
    let page = args.html.clone().unwrap_or_else(in_folder);
    if args.html.is_some() { Kind::Page.check(&page) } else { check_writable(&page) }?;
    let (sessions, are_all_read) = best_sessions(&files, |header| !header.is_from_audit());
    if sessions.is_empty() {
        return Err(Error::Invalid("no recording of `run`, `play` or `coach` could be read".to_owned()));
    }
    write(&page, &sessions, &args.page)?;
    let wins = sessions.iter().filter(|session| session.is_won()).count();
    console::tell(&format!("{} has {}, {wins} won.", page.display(), count(sessions.len() as u64, "game")));
    Ok(if are_all_read && sessions.iter().all(Session::is_verified) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Writes the page for the assignment's games in `folder`, if it has any, whichever run saved them.
pub(super) fn write_for_assignment(folder: &Path, flags: &PageFlags) -> Result<Option<PathBuf>> {
    let is_assigned =
        |header: &Header| !header.is_from_audit() && Preset::ASSIGNMENT.iter().any(|preset| preset.name == header.game);
    let ((sessions, _), page) = (best_sessions(&recordings_in(folder), is_assigned), folder.join(PAGE));
    (!sessions.is_empty()).then(|| write(&page, &sessions, flags).map(|()| page)).transpose()
}

fn write(page: &Path, sessions: &[Session], flags: &PageFlags) -> Result<()> {
    let given = flags.student.student();
    let [name, roll] = [Personal::Name, Personal::Roll].map(|wanted| {
        let value = given.get(wanted).map(str::to_owned).or_else(|| recorded(sessions, wanted))?;
        warn_of_others(sessions, wanted, &value);
        Some(value)
    });
    let student = Student { name, roll, ..given };
    if flags.variant.is_some() && !hand_in::can_vary(sessions) {
        console::tell("warning: the page has no variant, as that needs a game on one pile with fixed amounts");
    }
    let options = Options { student, variant: flags.variant.clone().map(|bans| bans.0) };
    let renamed = put_page(page, |out| hand_in::write(sessions, &options, out))?;
    renamed.iter().for_each(|renamed| console::tell(&renamed.to_string()));
    Ok(())
}

/// What the sessions agree on, of those that were given a value or in which a person typed one.
fn recorded(sessions: &[Session], wanted: Personal) -> Option<String> {
    let value = |Session { cast, .. }: &Session| {
        let typed = || cast.personal_answers().into_iter().rfind(|answer| answer.wanted == wanted);
        let own = || typed().filter(|answer| answer.is_own).map(|answer| answer.typed);
        cast.header.given.student.get(wanted).map(str::to_owned).or_else(own)
    };
    let (values, flag): (BTreeSet<_>, _) = (sessions.iter().filter_map(value).collect(), wanted.flag());
    if values.len() > 1 {
        let values: Vec<_> = values.iter().map(|value| quote(value)).collect();
        console::tell(&format!(
            "warning: the recordings have {}, so give {flag} to head the page",
            list(&values, "and")
        ));
        return None;
    }
    values.into_iter().next()
}

/// Names the sessions that show something else than the head of the page will.
fn warn_of_others(sessions: &[Session], wanted: Personal, value: &str) {
    let other = |Session { cast, .. }: &Session| {
        let last = cast.personal_answers().into_iter().rfind(|answer| answer.wanted == wanted)?.typed;
        let is_same = last.replace(' ', "").contains(&value.replace(' ', ""));
        (!is_same).then(|| format!("{} has {}", quote(&cast.header.game), quote(&last)))
    };
    let others: Vec<_> = sessions.iter().filter_map(other).collect();
    if !others.is_empty() {
        let (value, others, flag) = (quote(value), list(&others, "and"), wanted.flag());
        console::tell(&format!(
            "warning: the page is headed {value}, but {others}. Win again with {flag} to change that."
        ));
    }
}

/// For each program, its latest win, the highest in rank first, or else its latest game. Also tells whether every file could be read.
fn best_sessions(files: &[PathBuf], is_wanted: impl Fn(&Header) -> bool) -> (Vec<Session>, bool) {
    let (mut best, mut dialects, mut are_all_read) = (BTreeMap::new(), Dialects::default(), true);
    for file in files {
        let session = match replay(file, &mut dialects, &is_wanted) {
            Ok(Some(session)) => session,
            Ok(None) => continue,
            Err(why) => {
                console::tell(&format!("warning: {} is left out: {why}", file.display()));
                are_all_read = false;
                continue;
            }
        };
        let header = &session.cast.header;
        // A stand-in's file is nehmen's own, which changes with each release.
        let program = (header.stand_in, header.game.clone(), header.sha256.clone().filter(|_| !header.stand_in));
        let saved = file.metadata().and_then(|found| found.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
        let is_played_out = session.report.verdict == Verdict::Lost;
        let rank = session.is_won().then(|| header.rank());
        let merit = (session.is_won(), session.is_verified(), rank, session.report.conceded, is_played_out, saved);
        if best.get(&program).is_none_or(|(earlier, _)| *earlier <= merit) {
            best.insert(program, (merit, session));
        }
    }
    (best.into_values().map(|(_, session)| session).collect(), are_all_read)
}

fn replay(
    file: &Path,
    dialects: &mut Dialects,
    is_wanted: impl Fn(&Header) -> bool,
) -> Result<Option<Session>, String> {
    let cast = read_cast(file).map_err(|unread| unread.why)?;
    if !is_wanted(&cast.header) {
        return Ok(None);
    }
    let dialect = dialects.of(&cast.header)?;
    let replay = Replay::of(&cast, &dialect, dialect.clone());
    Ok(Some(Session { report: replay.report(&cast.header), game: replay.game, cast }))
}
