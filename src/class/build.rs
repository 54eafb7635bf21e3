//! From the copy of a submission to a program that can be started.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::language::{BUILT, COMPAT, Language};
use super::plan::{Plan, ambiguous, no_such_program};
use super::rubric::Rubric;
use super::run_to_end::{Finished, run_to_end};
use super::sources::{files_in, is_elf_program, is_test};
use super::tools::Tools;
use super::unpack::copy_tree;
use super::{Review, compat};
use crate::error::Result;
use crate::event::Exit;
use crate::session::RunContext;
use crate::system::process::PtyProgram;
use crate::text::quote;

/// In any language, these come from a full disk or from the sandbox.
const OUR_TROUBLES: [&str; 3] = ["No space left on device", "Disk quota exceeded", "Permission denied"];
const STAND_INS: &str = "It needed nehmen's stand-ins for what another compiler has, such as conio.h.";

pub(super) struct Built {
    pub language: Language,
    pub folder: PathBuf,
    pub entry: PathBuf,
    /// As the student would type them. There may be no build.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// Sentences on what it took to build it.
    pub remarks: Vec<String>,
}

impl Built {
    pub fn has_stand_ins(&self) -> bool {
        self.remarks.iter().any(|remark| remark == STAND_INS)
    }
}

/// A build that did not succeed, with what it wrote.
#[derive(Debug)]
pub(super) struct BuildLog {
    pub command: Vec<String>,
    pub lines: Vec<String>,
}

pub(super) struct Failure {
    pub why: String,
    /// A line which suggests that this machine lacks something.
    pub hint: Option<String>,
    pub log: BuildLog,
}

pub(super) enum Outcome {
    Built(Box<Built>),
    Failed(Failure),
    Undecided(Review, Option<BuildLog>),
    Interrupted,
}

impl From<Review> for Outcome {
    fn from(review: Review) -> Self {
        Self::Undecided(review, None)
    }
}

impl BuildLog {
    /// The first error, or else the last line, in quotes.
    fn gist(&self) -> String {
        let is_error = |line: &&String| line.to_lowercase().contains("error") || line.contains("undefined reference");
        self.lines.iter().find(is_error).or(self.lines.last()).map_or("it wrote nothing".to_owned(), |line| quote(line))
    }
}

pub(super) struct Builder<'a> {
    pub rubric: &'a Rubric,
    pub tools: &'a Tools,
    pub sandbox: bool,
    pub context: &'a RunContext,
    /// The prepared copy, and a place for what each attempt makes of it.
    pub sources: &'a Path,
    pub workplace: &'a Path,
}

impl Builder<'_> {
    /// The first plan that works. If none does, the last one tells why.
    pub async fn build(&self, plans: Vec<Result<Plan, Review>>) -> Result<Outcome> {
        let mut outcome = Outcome::Interrupted;
        for (number, plan) in plans.into_iter().enumerate() {
            let mut later = match plan {
                Ok(plan) => self.follow(&plan, &self.workplace.join(format!("build-{number}"))).await?,
                Err(review) => review.into(),
            };
            let earlier = match &outcome {
                Outcome::Failed(Failure { log, hint, .. }) => {
                    let cause = hint.as_deref().map_or_else(|| log.gist(), quote);
                    Some(format!("`{}` failed: {cause}.", log.command.first().map_or("", String::as_str)))
                }
                Outcome::Undecided(Review { why, .. }, _) => Some(why.clone()),
                Outcome::Built(_) | Outcome::Interrupted => None,
            };
            match (&mut later, earlier) {
                (Outcome::Built(built), Some(earlier)) => {
                    built.remarks.insert(0, format!("{earlier} So its Makefile was passed over."))
                }
                (Outcome::Failed(Failure { why, .. }) | Outcome::Undecided(Review { why, .. }, _), Some(earlier)) => {
                    *why = format!("{earlier} So its Makefile was passed over. {why}");
                }
                _ => {}
            }
            outcome = match (outcome, later) {
                (_, done @ (Outcome::Built(_) | Outcome::Interrupted)) => return Ok(done),
                // The Makefile may hold what the plain build lacks.
                (doubt @ Outcome::Undecided(..), Outcome::Failed(_)) => doubt,
                (Outcome::Failed(Failure { hint, .. }), Outcome::Failed(last)) => {
                    Outcome::Failed(Failure { hint: last.hint.or(hint), ..last })
                }
                (_, later) => later,
            };
        }
        Ok(outcome)
    }

    async fn follow(&self, plan: &Plan, place: &Path) -> Result<Outcome> {
        if plan.builds.is_empty() {
            return Ok(finish(plan, self.sources.to_owned(), Vec::new())
                .map_or_else(Outcome::from, |built| Outcome::Built(built.into())));
        }
        if plan.language.runs_what_it_builds()
            && let Err(review) = remove_programs(self.sources)
        {
            return Ok(review.into());
        }
        let mut kept = None;
        for (number, command) in plan.builds.iter().enumerate() {
            kept = match (kept, self.attempt(plan, command, &place.join(number.to_string())).await?) {
                (_, done @ (Outcome::Built(_) | Outcome::Interrupted)) => return Ok(done),
                // Once the stand-in headers are there, what is left is the program's own trouble, unless it names them.
                (Some(Outcome::Failed(Failure { hint: Some(_), .. })), Outcome::Failed(last))
                    if uses_compat(command) && !last.log.lines.iter().any(|line| compat::is_mentioned_in(line)) =>
                {
                    Some(Outcome::Failed(last))
                }
                (kept, failure) => kept.or(Some(failure)),
            };
        }
        Ok(match (kept, &plan.left_out) {
            (Some(Outcome::Failed(Failure { log, .. })), Some(other)) => {
                let why = format!("It does not build without {}, which is in another language.", name(other));
                Outcome::Undecided(Review::new(why), Some(log))
            }
            (failure, _) => failure.unwrap_or(Outcome::Interrupted),
        })
    }

    async fn attempt(&self, plan: &Plan, command: &[String], folder: &Path) -> Result<Outcome> {
        let raw = folder.with_extension("raw");
        let program = || {
            let words: Vec<_> = command.iter().map(|word| word.replace(COMPAT, compat::FOLDER)).collect();
            let words = self.tools.resolve(&words, &plan.language.build_options).map_err(Review::of_machine)?;
            copy_tree(self.sources, &raw)?;
            if uses_compat(command) {
                compat::write_headers(&raw, &plan.language)?;
            }
            PtyProgram::for_build(&words, &raw, &self.tools.all, self.sandbox).map_err(Review::new)
        };
        let program = match program() {
            Ok(program) => program,
            Err(review) => return Ok(review.into()),
        };
        let run = run_to_end(&program, self.rubric.build_timeout);
        let Some(Finished { exit, lines }) = self.context.in_slot(run).await? else {
            return Ok(Outcome::Interrupted);
        };
        // The student's own compiler has what our headers stand in for.
        let typed = plan.builds.first().filter(|_| uses_compat(command)).map_or(command, Vec::as_slice);
        let log = BuildLog { command: typed.to_vec(), lines };
        let undecided = |why: String, log| Outcome::Undecided(Review::new(why), Some(log));
        Ok(match exit {
            Ok(Exit::Status(0)) => {
                let remark = uses_compat(command).then(|| STAND_INS.to_owned());
                // Only plain files are copied, so no link that the build made is ever followed.
                let built = copy_tree(&raw, folder).and_then(|()| finish(plan, folder.to_owned(), log.command));
                built.map_or_else(Outcome::from, |built| {
                    Outcome::Built(Box::new(Built { remarks: Vec::from_iter(remark), ..built }))
                })
            }
            Err(limit) => undecided(format!("The build was stopped. {limit}"), log),
            Ok(exit @ (Exit::Signal(_) | Exit::Status(126..))) => undecided(format!("The compiler {exit}."), log),
            Ok(_) => {
                let is_ours = |line: &&String| OUR_TROUBLES.iter().any(|words| line.contains(words));
                let hint = plan.language.hint(&log.lines).or_else(|| log.lines.iter().find(is_ours)).cloned();
                Outcome::Failed(Failure { why: format!("It does not build: {}.", log.gist()), hint, log })
            }
        })
    }
}

fn uses_compat(command: &[String]) -> bool {
    command.iter().any(|word| word.contains(COMPAT))
}

/// Otherwise a stale program would pass for one that the build made.
fn remove_programs(folder: &Path) -> Result<(), Review> {
    let files: Vec<_> = files_in(folder)?.into_iter().map(|file| folder.join(file)).collect();
    Ok(files.iter().filter(|file| is_elf_program(file)).try_for_each(fs::remove_file)?)
}

fn finish(plan: &Plan, folder: PathBuf, build: Vec<String>) -> Result<Built, Review> {
    let mut run = plan.run.clone();
    if plan.language.runs_what_it_builds() {
        let mut made = files_in(&folder)?;
        made.retain(|file| is_elf_program(&folder.join(file)));
        if let Some(chosen) = &plan.executable {
            if !made.contains(chosen) {
                return Err(no_such_program(chosen, made.iter()));
            }
            made = vec![chosen.clone()];
        } else if !made.iter().all(|file| is_test(file)) {
            made.retain(|file| !is_test(file));
        }
        let program = match &made[..] {
            [] => return Err(Review::new("Its build made no executable.".to_owned())),
            [only] => format!("./{}", only.display()),
            _ => return Err(ambiguous(made.iter())),
        };
        run.iter_mut().for_each(|word| *word = word.replace(BUILT, &program));
    }
    share_with_top(&folder, &plan.entry)?;
    let (language, entry) = (plan.language.clone(), plan.entry.clone());
    Ok(Built { language, folder, entry, build, run, remarks: Vec::new() })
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
