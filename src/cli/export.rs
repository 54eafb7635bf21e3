//! `nehmen export`: from the marks to a file that Moodle or Canvas imports.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgGroup, Args, ValueHint};

use super::console;
use super::gradebook::Gradebook;
use super::results::text_width;
use crate::error::{Error, Result};
use crate::report::export::{Plan, Work, canvas, feedback_zip, moodle};
use crate::report::table::wrap;
use crate::system::store::read_text;
use crate::text::{count, shell_line};

const WORKSHEET: &str = "moodle.csv";
const FEEDBACK: &str = "moodle-feedback.zip";
const GRADEBOOK: &str = "canvas.csv";
const MAX_DOWNLOAD_BYTES: u64 = 32 << 20;

const EXAMPLES: &str = "\
Examples:
  nehmen export --moodle worksheet.csv
  nehmen export marks --canvas gradebook.csv --column 'Lab 3'

Exit status: 0 if every mark was exported, and 1 if some were left out.";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("platform").required(true)))]
pub(super) struct ExportArgs {
    /// The folder that `nehmen grade` wrote
    #[arg(value_name = "DIR", default_value = "grades", value_hint = ValueHint::DirPath)]
    folder: PathBuf,

    /// Moodle's grading worksheet; writes DIR/moodle.csv and DIR/moodle-feedback.zip
    #[arg(long, value_name = "WORKSHEET", group = "platform")]
    moodle: Option<PathBuf>,

    /// Canvas's exported gradebook; writes DIR/canvas.csv
    #[arg(long, value_name = "GRADEBOOK", group = "platform")]
    canvas: Option<PathBuf>,

    /// The assignment's title in Canvas; for Moodle, the grade's column, if that is not found
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
}

pub(super) fn run(args: &ExportArgs) -> Result<ExitCode> {
    let mut book = Gradebook::open_existing(&args.folder)?;
    let records = book.file.records.iter();
    let works: Vec<_> = records.map(|record| Work { place: record.place.clone(), mark: book.mark(record) }).collect();
    let text = read_text(args.download(), MAX_DOWNLOAD_BYTES)?;
    let refused = |why| Error::Invalid(format!("{}: {why}", args.download().display()));
    if args.moodle.is_some() {
        let sheet = moodle::Worksheet::parse(&text, args.column.as_deref(), &works).map_err(refused)?;
        let plan = Plan::new(&works, &sheet.roll);
        args.put(&mut book, FEEDBACK, |out| feedback_zip::write(&plan, out))?;
        args.put(&mut book, WORKSHEET, |out| sheet.write(&plan, out))?;
        let mut advice = sheet.advice(&plan);
        advice.push(format!("The feedback files are in {}.", args.folder.join(FEEDBACK).display()));
        args.print(&plan, works.len(), WORKSHEET, &advice)
    } else {
        let sheet = canvas::Gradebook::parse(&text, args.column.as_deref()).map_err(refused)?;
        let plan = Plan::new(&works, &sheet.roll);
        args.put(&mut book, GRADEBOOK, |out| sheet.write(&plan, out))?;
        args.print(&plan, works.len(), GRADEBOOK, &sheet.advice(&plan))
    }
}

impl ExportArgs {
    fn download(&self) -> &Path {
        self.moodle.as_deref().or(self.canvas.as_deref()).unwrap_or(Path::new(""))
    }

    fn put(&self, book: &mut Gradebook, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        // An earlier export that is now the input is the teacher's, and is kept like any file of theirs.
        if self.folder.join(name).canonicalize().ok() == self.download().canonicalize().ok() {
            book.file.written.remove(name);
        }
        book.put(name.to_owned(), fill)?;
        book.renamed.drain(..).for_each(|renamed| console::tell(&renamed.to_string()));
        book.save()
    }

    fn print(&self, plan: &Plan, all: usize, name: &str, advice: &[String]) -> Result<ExitCode> {
        let (path, submissions) = (self.folder.join(name), count(all as u64, "submission"));
        let mut summary = format!("Exported {} of {submissions} to {}. ", plan.exported, path.display());
        summary += &advice.join(" ");
        let mut text = plan.render(text_width()) + &wrap(&summary, "", text_width());
        if plan.has_reviews {
            let folder = shell_line(&[self.folder.to_string_lossy().into_owned()]);
            text += &wrap(&format!("To settle the reviews, run: nehmen review {folder}"), "", text_width());
        }
        console::print(&text)?;
        Ok(if plan.exported == all { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
