//! One submission, from its files to its mark.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::build::{BuildLog, Builder, Built, Failure, Outcome};
use super::check::{Check, Mark};
use super::evidence::Evidence;
use super::judge::{judge, unbuilt};
use super::marks_file::{Inputs, Place, Record};
use super::plan::{Plan, count_programs, plans};
use super::roster::Submission;
use super::rubric::Rubric;
use super::tools::Tools;
use super::{Review, sources, unpack};
use crate::error::Result;
use crate::reader::advice;
use crate::reader::fit::Wording;
use crate::reader::talk::Setup;
use crate::session::{ProgramSpec, RunContext, audit_for_marks};
use crate::system::process::{Launch, Scratch};
use crate::text::quote;

/// One student may hand in a draft or two beside the program, but hardly more.
const MOST_DRAFTS: usize = 2;

/// What all the submissions of a class are held to.
pub(crate) struct Marker {
    pub rubric: Rubric,
    pub tools: Tools,
    pub setup: Setup,
    pub profile: Arc<Wording>,
    /// How programs are started, but for their command and folder.
    pub launch: Launch,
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

    /// For a student whom an interruption left with no mark at all.
    pub fn unmarked(&self, place: Place) -> Record {
        self.record(place, None, Mark::undecided("Grading was stopped before it had a mark.", &self.rubric))
    }

    fn record(&self, place: Place, inputs: Option<Inputs>, mark: Mark) -> Record {
        let (student, id) = (place.title.clone(), place.student.id.clone());
        Record { place, inputs, mark: Mark { student, id, assigned: advice::assigned_game(&self.setup), ..mark } }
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

    fn plans(&self, top: &Path) -> Result<Vec<Result<Plan, Review>>, Review> {
        Ok(plans(&sources::prepare(top, &self.rubric.languages)?, &sources::files_in(top)?))
    }

    /// `None` if it was interrupted.
    async fn mark(
        self: &Arc<Self>,
        workplace: &Path,
        sources: PathBuf,
        context: &RunContext,
    ) -> Result<Option<(Mark, Recordings)>> {
        let top = sources.clone();
        let plans = self.blocking(move |marker| marker.plans(&top)).await.unwrap_or_else(|review| vec![Err(review)]);
        context.announce(Some("building".to_owned()));
        let (rubric, tools, sandbox) = (&self.rubric, &self.tools, self.launch.sandbox);
        let outcome = Builder { rubric, tools, sandbox, context, sources: &sources, workplace }.build(plans).await?;
        context.announce(None);
        let with_log = |mut mark: Mark, log: Option<BuildLog>| {
            mark.checks.iter_mut().take(1).for_each(|builds| builds.evidence = log.as_ref().map(Evidence::of_build));
            Some((mark, Vec::new()))
        };
        Ok(match outcome {
            Outcome::Built(built) => self.play(*built, context).await?,
            Outcome::Failed(Failure { why, hint, log }) => with_log(unbuilt(&why, hint.as_ref(), rubric), Some(log)),
            Outcome::Undecided(Review(why), log) => with_log(Mark::undecided(&why, rubric), log),
            Outcome::Interrupted => None,
        })
    }

    async fn play(&self, built: Built, context: &RunContext) -> Result<Option<(Mark, Recordings)>> {
        let Built { language, folder, entry, build, run, remarks } = built;
        let command = match self.tools.resolve(&run, &language.run_options) {
            Ok(command) => command,
            Err(why) => return Ok(Some((Mark::undecided(&why, &self.rubric), Vec::new()))),
        };
        let launch = Launch { command, cwd: Some(folder), is_self_contained: true, ..self.launch.clone() };
        let name = entry.to_string_lossy().into_owned();
        let spec = ProgramSpec {
            profile: Arc::clone(&self.profile),
            ..ProgramSpec::new(name.clone(), launch, self.setup.clone())
        };
        let Some(summary) = audit_for_marks(spec, &run, context).await? else { return Ok(None) };
        let summary = summary.held_to(&self.rubric);
        let mut mark = judge(&summary, &language, &self.rubric);
        let shown: Vec<_> = mark.checks.iter().map(|check| summary.shown_for(check, &mark)).collect();
        let mut recordings = Vec::new();
        for (check, example) in mark.checks.iter_mut().zip(shown) {
            check.evidence = example.map(|example| Evidence::of_game(example, &build, &run));
            recordings.extend(example.map(|example| (check.name, example.cast.clone())));
            if check.name == Check::Builds {
                check.detail.extend(remarks.iter().map(|remark| format!(" {remark}")));
            }
        }
        mark.review = mark.review.map(|why| format!("{why} Its program was taken to be {}.", quote(&name)));
        Ok(Some((Mark { run, ..mark }, recordings)))
    }
}
