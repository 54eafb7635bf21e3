//! One submission, from its files to its mark.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::build::{BuildLog, Builder, Built, Outcome};
use super::check::Mark;
use super::judge::{judge, unbuilt};
use super::plan::{Plan, plans};
use super::roster::{Piece, Submission};
use super::rubric::Rubric;
use super::tools::Tools;
use super::{Review, sources, unpack};
use crate::belief::Profile;
use crate::error::{Error, Result};
use crate::process::Launch;
use crate::referee::Setup;
use crate::session::{Dossier, Entrant, Venue, inspect};
use crate::text::quote;

/// What all the submissions of a class are held to.
pub(crate) struct Marker {
    pub rubric: Rubric,
    pub tools: Tools,
    pub setup: Setup,
    pub profile: Arc<Profile>,
    /// How programs are started, but for their command and folder.
    pub launch: Launch,
    /// The teacher's own files, which are nobody's submission.
    pub ours: Vec<PathBuf>,
}

/// A mark, with the evidence for the student's page.
pub(crate) struct Assessment {
    pub mark: Mark,
    pub log: Option<BuildLog>,
    pub dossier: Dossier,
    /// As the student would type them.
    pub build: Vec<String>,
    pub run: Vec<String>,
}

impl From<Mark> for Assessment {
    fn from(mark: Mark) -> Self {
        Self { mark, log: None, dossier: Dossier::default(), build: Vec::new(), run: Vec::new() }
    }
}

impl Marker {
    /// `None` if it was interrupted. A failure of ours asks for a review, and stops no other submission.
    pub async fn assess(self: &Arc<Self>, submission: Submission, venue: &Venue) -> Option<Assessment> {
        let (began, student) = (Instant::now(), submission.student.clone());
        let mut assessment = self.try_to_assess(submission, venue).await.unwrap_or_else(|error| {
            Some(Mark::undecided(student, &format!("nehmen failed: {error}."), &self.rubric).into())
        })?;
        assessment.mark.duration = began.elapsed();
        Some(assessment)
    }

    async fn try_to_assess(self: &Arc<Self>, submission: Submission, venue: &Venue) -> Result<Option<Assessment>> {
        let Submission { student, pieces } = submission;
        let workplace = tempfile::Builder::new().prefix("nehmen-").permissions(Permissions::from_mode(0o700)).tempdir();
        let workplace = workplace.map_err(|error| Error::io("make a temporary folder", error))?;
        let place = workplace.path().canonicalize().map_err(|error| Error::file("open", workplace.path(), error))?;
        venue.announce(Some("unpacking".to_owned()));
        let (marker, root) = (Arc::clone(self), place.join("sources"));
        let prepared = tokio::task::spawn_blocking(move || marker.prepare(&pieces, &root)).await;
        let outcome = match prepared.map_err(|error| Error::io("unpack a submission", error))? {
            Ok((sources, plans)) => {
                venue.announce(Some("building".to_owned()));
                let (rubric, tools, sandbox) = (&self.rubric, &self.tools, self.launch.sandbox);
                Builder { rubric, tools, sandbox, venue, sources: &sources, workplace: &place }.build(plans).await?
            }
            Err(review) => review.into(),
        };
        venue.announce(None);
        Ok(match outcome {
            Outcome::Built(built) => self.play(student, *built, venue).await?,
            Outcome::Failed(log) => {
                let mark = unbuilt(student, &first_error(&log), &self.rubric);
                Some(Assessment { log: Some(log), ..mark.into() })
            }
            Outcome::Undecided(Review(why), log) => {
                Some(Assessment { log, ..Mark::undecided(student, &why, &self.rubric).into() })
            }
            Outcome::Interrupted => None,
        })
    }

    /// Gives the top of the copy, and the ways to build it.
    fn prepare(&self, pieces: &[Piece], root: &Path) -> Result<(PathBuf, Vec<Result<Plan, Review>>), Review> {
        let top = unpack::unpack(pieces, root, &self.ours)?;
        let sources = sources::prepare(&top, &self.rubric.languages)?;
        let plans = plans(&sources, &sources::files_in(&top)?);
        Ok((top, plans))
    }

    async fn play(&self, student: String, built: Built, venue: &Venue) -> Result<Option<Assessment>> {
        let Built { language, folder, entry, build, run } = built;
        let command = match self.tools.resolve(&run, &language.run_options) {
            Ok(command) => command,
            Err(why) => return Ok(Some(Mark::undecided(student, &why, &self.rubric).into())),
        };
        let launch = Launch { command, cwd: Some(folder), is_self_contained: true, ..self.launch.clone() };
        let entrant = Entrant::new(student.clone(), launch, self.setup.clone());
        let dossier = inspect(Entrant { profile: Arc::clone(&self.profile), ..entrant }, &run, venue).await?;
        Ok(dossier.map(|dossier| {
            let mut mark = judge(student, &dossier, &language, &self.rubric);
            let started = quote(&entry.to_string_lossy());
            mark.review = mark.review.map(|why| format!("{why} Its program was taken to be {started}."));
            Assessment { mark, log: None, dossier, build, run }
        }))
    }
}

fn first_error(log: &BuildLog) -> String {
    let is_error = |line: &&String| line.to_lowercase().contains("error") || line.contains("undefined reference");
    let line = log.lines.iter().find(is_error).or(log.lines.last());
    line.map_or_else(|| "It does not build.".to_owned(), |line| format!("It does not build: {}.", quote(line)))
}
