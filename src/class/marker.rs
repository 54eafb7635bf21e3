//! One submission, from its files to its mark.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::build::{BuildLog, Builder, Built, Failure, Outcome};
use super::cases::{self, Case};
use super::check::{Check, Mark, Status};
use super::decision::{Decision, Help};
use super::evidence::{Evidence, excerpt};
use super::judge::{judge, unbuilt};
use super::marks_file::{Inputs, Place, Record};
use super::plan::{count_programs, plans};
use super::roster::Submission;
use super::rubric::Rubric;
use super::steps::{Change, Steps};
use super::tools::Tools;
use super::{Review, sources, stdin_flush, unpack};
use crate::error::{Error, Result};
use crate::session::{
    Limits, Pool, ProgramSpec, RunContext, UserTerminal, audit_for_marks, play_by_hand, without_our_folders,
};
use crate::system::process::{Launch, Scratch};
use crate::text::quote;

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

pub(crate) type Recordings = Vec<(Check, Vec<u8>)>;

/// What is known of a student from before.
#[derive(Default)]
pub(crate) struct Earlier {
    /// What a mark that may stay rests on.
    pub inputs: Option<Inputs>,
    /// Its help is given, if it is about the same files.
    pub decision: Option<Decision>,
}

/// The copy of a submission.
struct Unpacked {
    workplace: Scratch,
    top: PathBuf,
    digest: String,
    steps: Steps,
}

/// What was learnt of the sources on the way to their build.
#[derive(Default)]
struct Prepared {
    steps: Steps,
    /// They call `fflush(stdin)`.
    flushes_stdin: bool,
}

impl Marker {
    /// A failure of ours asks for a review, and stops no other submission.
    pub async fn assess(
        self: &Arc<Self>,
        submission: Submission,
        place: Place,
        earlier: Earlier,
        context: &RunContext,
    ) -> Assessment {
        let (began, submission) = (Instant::now(), Arc::new(submission));
        context.announce(Some("unpacking".to_owned()));
        let shared = Arc::clone(&submission);
        let unpacked = self.blocking(move |marker| marker.unpack(&shared)).await;
        let files = unpacked.as_ref().map_or_else(|_| submission.raw_digest(), |copy| copy.digest.clone());
        let inputs = Inputs { files, ..self.inputs.clone() };
        if earlier.inputs.as_ref() == Some(&inputs) {
            return Assessment::Unchanged;
        }
        let decision = earlier.decision.as_ref().filter(|decision| decision.files == inputs.files);
        let help = decision.map(|decision| decision.help.clone()).unwrap_or_default();
        let marked = match unpacked {
            Ok(copy) => self.mark(&copy, &help, context).await,
            Err(review) => Ok(Some((review.mark(&self.rubric), Vec::new()))),
        };
        let failed = |error| Some((Mark::undecided(&format!("nehmen failed: {error}."), &self.rubric), Vec::new()));
        marked.unwrap_or_else(failed).map_or(Assessment::Interrupted, |(mark, recordings)| {
            let record = self.record(place, Some(inputs), Mark { duration: began.elapsed(), ..mark });
            Assessment::New(Box::new(Record { decision: earlier.decision, ..record }), recordings)
        })
    }

    /// Refuses help that is not valid, or that would change the assignment.
    pub fn check_help(&self, help: &Help) -> Result<()> {
        if help.misere.is_some() && !self.cases.iter().any(Case::leaves_ending_open) {
            return Err(Error::Invalid("the assignment gives the ending, so --misere can change nothing".to_owned()));
        }
        let check = |case: &Case| {
            let launch = Launch { sandbox: false, ..self.launch.clone() };
            ProgramSpec::new(String::new(), launch, case.with_help(help)?.setup).check()
        };
        self.cases.iter().try_for_each(check)
    }

    /// The digest of its files, as a mark would hold it.
    pub fn digest(&self, submission: &Submission) -> String {
        self.unpack(submission).map_or_else(|_| submission.raw_digest(), |copy| copy.digest)
    }

    /// Builds it, and lets the person at `terminal` play its first case.
    pub async fn play_by_hand(
        self: &Arc<Self>,
        submission: &Submission,
        help: &Help,
        context: &RunContext,
        terminal: &mut dyn UserTerminal,
    ) -> Result<()> {
        let refusal = |why: String| Error::Invalid(format!("it cannot be played. {why}"));
        let copy = self.unpack(submission).map_err(|review| refusal(review.why))?;
        let built = match self.build(&copy, help, context).await?.0 {
            Outcome::Built(built) => built,
            Outcome::Failed(Failure { why, .. }) | Outcome::Undecided(Review { why, .. }, _) => {
                return Err(refusal(why));
            }
            Outcome::Interrupted => return Ok(()),
        };
        let command = self.tools.resolve(&built.run, &built.language.run_options).map_err(refusal)?;
        let Some(case) = self.cases.first() else { return Ok(()) };
        play_by_hand(&self.spec(&case.with_help(help)?, &built, &command), context, terminal).await
    }

    /// Whether its files are programs by themselves, as those of a class are, and not the parts of one.
    pub fn holds_a_class(&self, submission: &Submission) -> bool {
        let Ok(copy) = self.unpack(submission) else { return false };
        let programs = sources::prepare(&copy.top, &self.rubric.languages, &mut Vec::new())
            .map_or(0, |sources| count_programs(&sources));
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
        let mut mark = Mark { student, id, assigned: self.assigned(), ..mark };
        mark.hide_our_paths();
        Record { place, inputs, mark, decision: None, origin: None }
    }

    /// Keeps work on files from holding up other students' games.
    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Review> + Send + 'static,
    ) -> Result<T, Review> {
        let marker = Arc::clone(self);
        tokio::task::spawn_blocking(move || work(&marker)).await.map_err(std::io::Error::other)?
    }

    fn unpack(&self, submission: &Submission) -> Result<Unpacked, Review> {
        submission.doubt.clone().map_or(Ok(()), |doubt| Err(Review::new(doubt)))?;
        let workplace = Scratch::new()?;
        let (top, steps) = unpack::unpack(&submission.pieces, &workplace.path().join("sources"), &self.ours)?;
        let digest = unpack::digest_of(&top)?;
        Ok(Unpacked { workplace, top, digest, steps })
    }

    async fn build(
        self: &Arc<Self>,
        copy: &Unpacked,
        help: &Help,
        context: &RunContext,
    ) -> Result<(Outcome, Prepared)> {
        let (top, entry, mut steps) = (copy.top.clone(), help.entry.clone(), copy.steps.clone());
        let plan = move |marker: &Self| {
            let sources = sources::prepare(&top, &marker.rubric.languages, &mut steps.changes)?;
            let entry = entry.as_deref().map(|entry| Path::new(entry.trim_start_matches("./")));
            let (files, flushes_stdin) = (sources::files_in(&top)?, stdin_flush::is_called_in(&sources));
            let (plans, with_data) = (plans(&sources, &files, entry), sources::folders_with_data(&sources, &files));
            let own = plans.iter().flatten().filter_map(|plan| with_data.get(plan.entry.parent()?));
            steps.changes.extend(own.cloned().map(Change::Shared));
            Ok((plans, Prepared { steps, flushes_stdin }))
        };
        let (plans, prepared) =
            self.blocking(plan).await.unwrap_or_else(|review| (vec![Err(review)], Prepared::default()));
        context.announce(Some("building".to_owned()));
        let (rubric, tools, sandbox) = (&self.rubric, &self.tools, self.launch.sandbox);
        let builder = Builder { rubric, tools, sandbox, context, sources: &copy.top, workplace: copy.workplace.path() };
        let outcome = builder.build(plans).await?;
        context.announce(None);
        Ok((outcome, prepared))
    }

    /// `None` if it was interrupted.
    async fn mark(
        self: &Arc<Self>,
        copy: &Unpacked,
        help: &Help,
        context: &RunContext,
    ) -> Result<Option<(Mark, Recordings)>> {
        let ((outcome, prepared), rubric) = (self.build(copy, help, context).await?, &self.rubric);
        let with_log = |mut mark: Mark, log: Option<BuildLog>| {
            let evidence = log.map(|log| Evidence::of_build(&log, &prepared.steps));
            mark.checks.iter_mut().take(1).for_each(|builds| builds.evidence.clone_from(&evidence));
            Some((mark, Vec::new()))
        };
        Ok(match outcome {
            Outcome::Built(built) => self.play(&built, help, &prepared, context).await?,
            Outcome::Failed(Failure { why, hint, log }) => with_log(unbuilt(&why, hint.as_ref(), rubric), Some(log)),
            Outcome::Undecided(review, log) => with_log(review.mark(rubric), log),
            Outcome::Interrupted => None,
        })
    }

    /// Plays every case with the one build.
    async fn play(
        &self,
        built: &Built,
        help: &Help,
        prepared: &Prepared,
        context: &RunContext,
    ) -> Result<Option<(Mark, Recordings)>> {
        let command = match self.tools.resolve(&built.run, &built.language.run_options) {
            Ok(command) => command,
            Err(why) => return Ok(Some((Review::of_machine(why).mark(&self.rubric), Vec::new()))),
        };
        let (mut marks, mut recordings, count) = (Vec::new(), Vec::new(), self.cases.len());
        for (case, number) in self.cases.iter().zip(1..) {
            let context = if count == 1 {
                context.clone()
            } else {
                context.announce(Some(format!("case {number} of {count}")));
                RunContext::new(Arc::clone(&self.pool), cases::share(self.limits, count), Arc::default())
            };
            let played = self.play_case(&case.with_help(help)?, built, &command, prepared, &context).await?;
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

    fn spec(&self, case: &Case, built: &Built, command: &[OsString]) -> ProgramSpec {
        let command = command.iter().cloned().chain(case.args.iter().map(OsString::from)).collect();
        let launch =
            Launch { command, cwd: Some(built.folder.clone()), is_self_contained: true, ..self.launch.clone() };
        ProgramSpec {
            profile: Arc::clone(&case.profile),
            ..ProgramSpec::new(built.entry.to_string_lossy().into_owned(), launch, case.setup.clone())
        }
    }

    async fn play_case(
        &self,
        case: &Case,
        built: &Built,
        command: &[OsString],
        prepared: &Prepared,
        context: &RunContext,
    ) -> Result<Option<(Mark, Recordings)>> {
        let (spec, run) =
            (self.spec(case, built, command), without_our_folders(&[&built.run[..], &case.args].concat()));
        let Some(summary) = audit_for_marks(spec, &run, context).await? else { return Ok(None) };
        let summary = summary.held_to(&self.rubric);
        let mut mark = judge(&summary, &built.language, &self.rubric);
        let shown: Vec<_> = mark.checks.iter().map(|check| summary.shown_for(check, &mark)).collect();
        // With the stand-in headers the call works, so it is not the cause of a loop.
        let flushes_in_vain = prepared.flushes_stdin && !built.has_stand_ins();
        let mut recordings = Vec::new();
        for (check, example) in mark.checks.iter_mut().zip(shown) {
            let Some(example) = example else { continue };
            check.evidence = Some(Evidence::of_game(check.name, example, built, &run, &prepared.steps));
            recordings.push((check.name, example.cast.clone()));
            let fails_on_junk = check.name == Check::SurvivesJunk && check.status == Status::Failed;
            if flushes_in_vain && fails_on_junk && stdin_flush::may_explain(example) {
                check.detail = format!("{} {}", check.detail, stdin_flush::ADVICE);
            }
        }
        let sample = summary.sample.as_ref().map(|game| excerpt(&game.lines));
        Ok(Some((Mark { sample, was_played: summary.has_begun_a_game, ..mark }, recordings)))
    }
}
