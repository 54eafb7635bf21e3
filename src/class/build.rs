//! From the copy of a submission to a program that can be started.

use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Review;
use super::language::{BUILT, Language};
use super::plan::{Plan, ambiguous, is_test};
use super::rubric::Rubric;
use super::sources::{files_in, is_elf_program};
use super::tools::Tools;
use super::unpack::copy_tree;
use crate::error::Result;
use crate::process::Program;
use crate::referee::Exit;
use crate::session::{Chore, Venue, chore};
use crate::text::quote;

pub(super) struct Built {
    pub language: Language,
    pub folder: PathBuf,
    pub entry: PathBuf,
    /// As the student would type them. There may be no build.
    pub build: Vec<String>,
    pub run: Vec<String>,
}

/// A build that did not succeed, with what it wrote.
#[derive(Debug, Default)]
pub(crate) struct BuildLog {
    pub command: Vec<String>,
    pub lines: Vec<String>,
}

pub(super) enum Outcome {
    Built(Box<Built>),
    Failed(BuildLog),
    Undecided(Review, Option<BuildLog>),
    Interrupted,
}

impl From<Review> for Outcome {
    fn from(review: Review) -> Self {
        Self::Undecided(review, None)
    }
}

pub(super) struct Builder<'a> {
    pub rubric: &'a Rubric,
    pub tools: &'a Tools,
    pub sandbox: bool,
    pub venue: &'a Venue,
    /// The prepared copy, and a place for what each attempt makes of it.
    pub sources: &'a Path,
    pub workplace: &'a Path,
}

impl Builder<'_> {
    /// The first plan that works. If none does, the last one tells why.
    pub async fn build(&self, plans: Vec<Result<Plan, Review>>) -> Result<Outcome> {
        let mut outcome = Outcome::Interrupted;
        for (number, plan) in plans.into_iter().enumerate() {
            let later = match plan {
                Ok(plan) => self.follow(&plan, &self.workplace.join(format!("build-{number}"))).await?,
                Err(review) => review.into(),
            };
            outcome = match (outcome, later) {
                (_, done @ (Outcome::Built(_) | Outcome::Interrupted)) => return Ok(done),
                // The Makefile may hold what the plain build lacks.
                (doubt @ Outcome::Undecided(..), Outcome::Failed(_)) => doubt,
                (_, later) => later,
            };
        }
        Ok(outcome)
    }

    async fn follow(&self, plan: &Plan, place: &Path) -> Result<Outcome> {
        if plan.builds.is_empty() {
            return Ok(finish(plan, self.sources.to_owned(), Vec::new()).unwrap_or_else(Outcome::from));
        }
        if plan.language.runs_what_it_builds()
            && let Err(review) = remove_programs(self.sources)
        {
            return Ok(review.into());
        }
        let mut first_failure = None;
        for (number, command) in plan.builds.iter().enumerate() {
            match self.attempt(plan, command, &place.join(number.to_string())).await? {
                failure @ (Outcome::Failed(_) | Outcome::Undecided(..)) => _ = first_failure.get_or_insert(failure),
                done => return Ok(done),
            }
        }
        Ok(match (first_failure, &plan.left_out) {
            (Some(Outcome::Failed(log)), Some(other)) => {
                let why = format!("It does not build without {}, which is in another language.", name(other));
                Outcome::Undecided(Review(why), Some(log))
            }
            (failure, _) => failure.unwrap_or(Outcome::Interrupted),
        })
    }

    async fn attempt(&self, plan: &Plan, command: &[String], folder: &Path) -> Result<Outcome> {
        let program = || {
            let words = self.tools.resolve(command, &plan.language.build_options).map_err(Review)?;
            if !self.sandbox {
                copy_tree(self.sources, folder)?;
            }
            let place = if self.sandbox { self.sources } else { folder };
            Program::for_build(&words, place, &self.tools.all, self.sandbox).map_err(Review)
        };
        let program = match program() {
            Ok(program) => program,
            Err(review) => return Ok(review.into()),
        };
        let Some(Chore { exit, lines, folder: private }) =
            chore(&program, self.rubric.build_timeout, self.venue).await?
        else {
            return Ok(Outcome::Interrupted);
        };
        let log = BuildLog { command: command.to_vec(), lines };
        let undecided = |why: String, log| Outcome::Undecided(Review(why), Some(log));
        Ok(match (exit, plan.language.excuse(&log.lines)) {
            (Ok(Exit::Status(0)), _) => {
                let private = private.as_ref().map(|fd| PathBuf::from(format!("/proc/self/fd/{}", fd.as_raw_fd())));
                let copied = private.map_or(Ok(()), |private| copy_tree(&private, folder));
                copied.and_then(|()| finish(plan, folder.to_owned(), log.command)).unwrap_or_else(Outcome::from)
            }
            (Err(limit), _) => undecided(format!("The build was stopped. {limit}"), log),
            (_, Some(line)) => undecided(format!("It may need something that is not here: {}.", quote(line)), log),
            (Ok(exit @ (Exit::Signal(_) | Exit::Status(126..))), _) => undecided(format!("The compiler {exit}."), log),
            _ => Outcome::Failed(log),
        })
    }
}

/// Otherwise a stale program would pass for one that the build made.
fn remove_programs(folder: &Path) -> Result<(), Review> {
    let files: Vec<_> = files_in(folder)?.into_iter().map(|file| folder.join(file)).collect();
    Ok(files.iter().filter(|file| is_elf_program(file)).try_for_each(fs::remove_file)?)
}

fn finish(plan: &Plan, folder: PathBuf, build: Vec<String>) -> Result<Outcome, Review> {
    let mut run = plan.run.clone();
    if plan.language.runs_what_it_builds() {
        let mut made = files_in(&folder)?;
        made.retain(|file| is_elf_program(&folder.join(file)));
        if !made.iter().all(|file| is_test(file)) {
            made.retain(|file| !is_test(file));
        }
        let program = match &made[..] {
            [] => return Err(Review("Its build made no executable.".to_owned())),
            [only] => format!("./{}", only.display()),
            _ => return Err(ambiguous(made.iter())),
        };
        run.iter_mut().for_each(|word| *word = word.replace(BUILT, &program));
    }
    share_with_top(&folder, &plan.entry)?;
    let (language, entry) = (plan.language.clone(), plan.entry.clone());
    Ok(Outcome::Built(Box::new(Built { language, folder, entry, build, run })))
}

/// A program in a folder of its own may look for its data there or at the top, so it finds them at the top too.
fn share_with_top(top: &Path, entry: &Path) -> io::Result<()> {
    let Some(own) = entry.parent().filter(|own| *own != Path::new("")).map(|own| top.join(own)) else { return Ok(()) };
    for file in files_in(&own)? {
        let alias = top.join(&file);
        let _a_name_at_the_top_stays =
            fs::create_dir_all(alias.parent().unwrap_or(top)).and_then(|()| fs::hard_link(own.join(&file), &alias));
    }
    Ok(())
}

fn name(path: &Path) -> String {
    quote(&path.to_string_lossy())
}
