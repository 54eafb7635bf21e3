//! One submission, from its files to its mark.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::build::{BuildLog, Builder, Built, Failure, Outcome};
use super::cases::{self, Case};
use super::check::{Check, Mark, Status};
use super::evidence::Evidence;
use super::judge::{judge, unbuilt};
use super::marks_file::{Inputs, Place, Record};
use super::plan::{Plan, count_programs, plans};
use super::roster::Submission;
use super::rubric::Rubric;
use super::tools::Tools;
use super::{Review, sources, stdin_flush, unpack};
use crate::error::Result;
use crate::session::{Limits, Pool, ProgramSpec, RunContext, audit_for_marks};
use crate::system::process::{Launch, Scratch};
use crate::text::{inert, quote, shell_line};

/// One student may hand in a draft or two beside the program, but hardly more.
const MOST_DRAFTS: usize = 2;

/// What all the submissions of a class are held to.
pub(crate) struct Marker {
    pub rubric: Rubric,
    pub tools: Tools,
    /// There is at least one.
    pub cases: Vec<Case>,
    /// How programs are started, but for their command and folder.
    pub launch: Launch,
    pub pool: Arc<Pool>,
    /// For one program, in all its cases together.
    pub limits: Limits,
    /// The teacher's own files, which are nobody's submission.
    pub ours: Vec<PathBuf>,
    /// All but the files.
    pub inputs: Inputs,
}

pub(crate) enum Assessment {
    /// With the recording of each game that is shown.
    New(Box<Record>, Recordings),
    /// Nothing has changed since the earlier mark.
    Unchanged,
    Interrupted,
}

type Recordings = Vec<(Check, Vec<u8>)>;

impl Marker {
    /// A failure of ours asks for a review, and stops no other submission. `earlier` is what a mark that may stay rests on.
    pub async fn assess(
        self: &Arc<Self>,
        submission: Submission,
        place: Place,
        earlier: Option<Inputs>,
        context: &RunContext,
    ) -> Assessment {
        let (began, mut inputs) = (Instant::now(), self.inputs.clone());
        context.announce(Some("unpacking".to_owned()));
        let marked = match self.blocking(move |marker| marker.unpack(&submission)).await {
            Ok((workplace, top, files)) => {
                inputs.files = files;
                if earlier.as_ref() == Some(&inputs) {
                    return Assessment::Unchanged;
                }
                self.mark(workplace.path(), top, context).await
            }
            Err(Review(why)) => Ok(Some((Mark::undecided(&why, &self.rubric), Vec::new()))),
        };
        let failed = |error| Some((Mark::undecided(&format!("nehmen failed: {error}."), &self.rubric), Vec::new()));
        marked.unwrap_or_else(failed).map_or(Assessment::Interrupted, |(mark, recordings)| {
            let mark = Mark { duration: began.elapsed(), ..mark };
            Assessment::New(Box::new(self.record(place, Some(inputs), mark)), recordings)
        })
    }

    /// Whether its files are programs by themselves, as those of a class are, and not the parts of one.
    pub fn holds_a_class(&self, submission: &Submission) -> bool {
        let Ok((_workplace, top, _)) = self.unpack(submission) else { return false };
        let programs = sources::prepare(&top, &self.rubric.languages).map_or(0, |sources| count_programs(&sources));
        programs >= submission.pieces.len() || programs > 1 + MOST_DRAFTS
    }

    /// The sentences that state the assigned game.
    pub fn assigned(&self) -> String {
        cases::assigned(&self.cases)
    }

    /// For a student whom an interruption left with no mark at all.
    pub fn unmarked(&self, place: Place) -> Record {
        self.record(place, None, Mark::undecided("Grading was stopped before it had a mark.", &self.rubric))
    }

    fn record(&self, place: Place, inputs: Option<Inputs>, mark: Mark) -> Record {
        let (student, id) = (place.title.clone(), place.student.id.clone());
        Record { place, inputs, mark: Mark { student, id, assigned: self.assigned(), ..mark } }
    }

    /// Keeps work on files from holding up other students' games.
    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Review> + Send + 'static,
    ) -> Result<T, Review> {
        let marker = Arc::clone(self);
        tokio::task::spawn_blocking(move || work(&marker)).await.map_err(std::io::Error::other)?
    }

    /// Gives a folder to work in, the top of the submission's copy there, and the digest of that.
    fn unpack(&self, submission: &Submission) -> Result<(Scratch, PathBuf, String), Review> {
        submission.doubt.clone().map_or(Ok(()), |doubt| Err(Review(doubt)))?;
        let workplace = Scratch::new()?;
        let top = unpack::unpack(&submission.pieces, &workplace.path().join("sources"), &self.ours)?;
        let digest = unpack::digest_of(&top)?;
        Ok((workplace, top, digest))
    }

    /// Also tells whether the sources call `fflush(stdin)`.
    fn plans(&self, top: &Path) -> Result<(Vec<Result<Plan, Review>>, bool), Review> {
        let sources = sources::prepare(top, &self.rubric.languages)?;
        Ok((plans(&sources, &sources::files_in(top)?), stdin_flush::is_called_in(&sources)))
    }

    /// `None` if it was interrupted.
    async fn mark(
        self: &Arc<Self>,
        workplace: &Path,
        sources: PathBuf,
        context: &RunContext,
    ) -> Result<Option<(Mark, Recordings)>> {
        let top = sources.clone();
        let planned = self.blocking(move |marker| marker.plans(&top)).await;
        let (plans, flushes_stdin) = planned.unwrap_or_else(|review| (vec![Err(review)], false));
        context.announce(Some("building".to_owned()));
        let (rubric, tools, sandbox) = (&self.rubric, &self.tools, self.launch.sandbox);
        let outcome = Builder { rubric, tools, sandbox, context, sources: &sources, workplace }.build(plans).await?;
        context.announce(None);
        let with_log = |mut mark: Mark, log: Option<BuildLog>| {
            mark.checks.iter_mut().take(1).for_each(|builds| builds.evidence = log.as_ref().map(Evidence::of_build));
            Some((mark, Vec::new()))
        };
        Ok(match outcome {
            Outcome::Built(built) => self.play(&built, flushes_stdin, context).await?,
            Outcome::Failed(Failure { why, hint, log }) => with_log(unbuilt(&why, hint.as_ref(), rubric), Some(log)),
            Outcome::Undecided(Review(why), log) => with_log(Mark::undecided(&why, rubric), log),
            Outcome::Interrupted => None,
        })
    }

    /// Plays every case with the one build.
    async fn play(
        &self,
        built: &Built,
        flushes_stdin: bool,
        context: &RunContext,
    ) -> Result<Option<(Mark, Recordings)>> {
        let command = match self.tools.resolve(&built.run, &built.language.run_options) {
            Ok(command) => command,
            Err(why) => return Ok(Some((Mark::undecided(&why, &self.rubric), Vec::new()))),
        };
        // With the stand-in headers the call works, so it is not the cause of a loop.
        let flushes_in_vain =
            flushes_stdin && !built.remarks.iter().any(|remark| remark.contains("nehmen's stand-ins"));
        let (mut marks, mut recordings, count) = (Vec::new(), Vec::new(), self.cases.len());
        for (case, number) in self.cases.iter().zip(1..) {
            let context = if count == 1 {
                context.clone()
            } else {
                context.announce(Some(format!("case {number} of {count}")));
                RunContext::new(Arc::clone(&self.pool), cases::share(self.limits, count), Arc::default())
            };
            let played = self.play_case(case, built, &command, flushes_in_vain, &context).await?;
            let Some((mark, games)) = played else { return Ok(None) };
            marks.push((case.name(number), mark));
            recordings.extend(games.into_iter().map(|game| (number - 1, game)));
        }
        let Some((mut mark, shown)) = cases::merge(&marks) else { return Ok(None) };
        recordings.retain(|(case, (check, _))| shown.get(*check as usize) == Some(case));
        for builds in mark.checks.iter_mut().filter(|check| check.name == Check::Builds) {
            builds.detail.extend(built.remarks.iter().map(|remark| format!(" {remark}")));
        }
        let name = quote(&built.entry.to_string_lossy());
        mark.review = mark.review.map(|why| format!("{why} Its program was taken to be {name}."));
        Ok(Some((mark, recordings.into_iter().map(|(_, game)| game).collect())))
    }

    async fn play_case(
        &self,
        case: &Case,
        built: &Built,
        command: &[OsString],
        flushes_in_vain: bool,
        context: &RunContext,
    ) -> Result<Option<(Mark, Recordings)>> {
        let command = command.iter().cloned().chain(case.args.iter().map(OsString::from)).collect();
        let run = [&built.run[..], &case.args].concat();
        let launch =
            Launch { command, cwd: Some(built.folder.clone()), is_self_contained: true, ..self.launch.clone() };
        let spec = ProgramSpec {
            profile: Arc::clone(&case.profile),
            ..ProgramSpec::new(built.entry.to_string_lossy().into_owned(), launch, case.setup.clone())
        };
        let Some(summary) = audit_for_marks(spec, &run, context).await? else { return Ok(None) };
        let summary = summary.held_to(&self.rubric);
        let mut mark = judge(&summary, &built.language, &self.rubric);
        let shown: Vec<_> = mark.checks.iter().map(|check| summary.shown_for(check, &mark)).collect();
        let own_run = (self.cases.len() > 1).then(|| inert(&shell_line(&run)));
        let mut recordings = Vec::new();
        for (check, example) in mark.checks.iter_mut().zip(shown) {
            let Some(example) = example else { continue };
            check.evidence = Some(Evidence { run: own_run.clone(), ..Evidence::of_game(example, &built.build, &run) });
            recordings.push((check.name, example.cast.clone()));
            let fails_on_junk = check.name == Check::SurvivesJunk && check.status == Status::Failed;
            if flushes_in_vain && fails_on_junk && stdin_flush::may_explain(example) {
                check.detail = format!("{} {}", check.detail, stdin_flush::ADVICE);
            }
        }
        Ok(Some((Mark { run, ..mark }, recordings)))
    }
}
