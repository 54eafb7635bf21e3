//! Carrying out the teacher's decisions. Each is saved at once, or not at all.

use std::sync::Arc;

use tokio::runtime::Handle;

use super::decision_flags::DecisionFlags;
use crate::class::roster::Submission;
use crate::class::{Assessment, Decision, Earlier, Help, Mark, Marker, Place, Question, Record, Recordings};
use crate::cli::gradebook::Gradebook;
use crate::cli::keyboard::Keyboard;
use crate::cli::user_terminal::Terminal;
use crate::cli::{console, grade};
use crate::error::{Error, Result};
use crate::session::{Pool, RunContext};
use crate::text::quote;

/// Its methods block, on a thread of the runtime's.
pub(super) struct Reviewer {
    book: Gradebook,
    pool: Arc<Pool>,
}

impl Reviewer {
    pub fn new(book: Gradebook, pool: Arc<Pool>) -> Self {
        Self { book, pool }
    }

    pub fn keyboard(&self) -> Keyboard {
        Keyboard::new(Arc::clone(&self.pool))
    }

    pub fn mark(&self, place: &Place) -> Result<Mark> {
        Ok(self.book.mark(self.record(place)?))
    }

    pub fn reviews_left(&self) -> usize {
        self.book.open_reviews().len()
    }

    pub fn decide(&mut self, place: &Place, flags: &DecisionFlags) -> Result<()> {
        let record = self.record(place)?.clone();
        let decision = flags.decision(&self.book.mark(&record), record.files())?;
        let help = decision.as_ref().map(|decision| decision.help.clone()).unwrap_or_default();
        if help == help_given(&record) {
            self.book.amend(Record { decision, ..record })?;
        } else {
            let (marked, recordings) = self.mark_again(&record, decision, &help)?;
            self.book.enter(marked, &recordings)?;
        }
        let closed = self.book.close();
        self.book.renamed.drain(..).for_each(|renamed| console::tell(&renamed.to_string()));
        closed
    }

    /// `entry` is a file to try as the program. Nothing is saved.
    pub fn play(&self, place: &Place, entry: Option<&str>) -> Result<()> {
        let record = self.record(place)?;
        let ((marker, submission, context), help) = (self.recall(record)?, help_given(record));
        let help = Help { entry: entry.map(str::to_owned).or(help.entry), ..help };
        let mut terminal = Terminal::new("review: ", false, Arc::clone(&self.pool));
        Handle::current().block_on(marker.play_by_hand(&submission, &help, &context, &mut terminal))
    }

    fn mark_again(&self, record: &Record, decision: Option<Decision>, help: &Help) -> Result<(Record, Recordings)> {
        let (marker, submission, context) = self.recall(record)?;
        marker.check_help(help)?;
        console::tell("Marking it again.");
        let earlier = Earlier { inputs: None, decision };
        let assessment = marker.assess(submission, record.place.clone(), earlier, &context);
        let Assessment::New(marked, recordings) = Handle::current().block_on(assessment) else {
            return Err(Error::io("finish marking", std::io::ErrorKind::Interrupted));
        };
        match (&marked.mark.question, &marked.mark.review) {
            (Question::Entry(_), Some(why)) if help.entry.is_some() => Err(Error::Invalid(why.clone())),
            _ => Ok((Record { origin: record.origin.clone(), ..*marked }, recordings)),
        }
    }

    fn recall(&self, record: &Record) -> Result<(Arc<Marker>, Submission, RunContext)> {
        let (marker, submission) = grade::recall(record, &self.book.file).map_err(|error| {
            let name = quote(&record.place.title);
            Error::Invalid(format!("the work of {name} cannot be found as it was marked: {error}. Grade it again"))
        })?;
        if !marker.launch.sandbox {
            console::tell("It was graded with --no-sandbox, so it runs with your rights again.");
        }
        let context = RunContext::new(Arc::clone(&self.pool), marker.limits, Arc::default());
        Ok((Arc::new(Marker { pool: Arc::clone(&self.pool), ..marker }), submission, context))
    }

    fn record(&self, place: &Place) -> Result<&Record> {
        self.book.file.record_at(place).ok_or_else(|| Error::Invalid(format!("{} has no mark", quote(&place.title))))
    }
}

/// The help that its mark was made with.
fn help_given(record: &Record) -> Help {
    let decision = record.decision.as_ref().filter(|decision| decision.files == record.files());
    decision.map(|decision| decision.help.clone()).unwrap_or_default()
}
