//! One refereed game, and the record of it.

use std::sync::Arc;
use std::time::Duration;

use tracing::debug;

use super::refusal::excuse_refused_write;
use super::seat::{Events, converse};
use crate::error::Result;
use crate::event::{Cue, Event, Exit, Reply};
use crate::outcome::{Ending, Verdict};
use crate::reader::advice::{self, Complaint};
use crate::reader::fit::Wording;
use crate::reader::record::Chooser;
use crate::reader::referee::{Doubt, Evidence, Fault, Finding, Ground, Reaction, Referee, Ruling};
use crate::reader::talk::{OpenQuestion, Setup, Step};
use crate::system::process::{Child, GameFiles, NoChild, Program, TurnLimit};
use crate::text::inert;
use crate::theory::game::{Bid, Game, Player, Position};

/// The kernel's coarse clock, which `time` reads, lags by up to this.
pub(super) const CLOCK_LAG: Duration = Duration::from_millis(10);

/// The result of a game, with its program. That may still run, so the caller can use the result before it waits.
pub(super) type WithChild<T> = (T, Box<dyn Child>);

/// A game that has ended, with all that a recording of it needs.
#[derive(Clone)]
pub(super) struct Played {
    pub ending: Ending,
    /// Its fault, if it had one, for the program's author.
    pub complaint: Option<Complaint>,
    pub game: Option<Game>,
    /// The last amount that we typed, if it is not among the moves.
    pub offered: Option<Bid>,
    /// Who chose our moves, if the game was coached.
    pub chosen_by: Vec<Chooser>,
    pub setup: Arc<Setup>,
    /// What was known of the program when the game began.
    pub profile: Arc<Wording>,
    /// Empty if the program never ran.
    pub events: Events,
    pub files: GameFiles,
    pub sleeps_skipped: bool,
    /// It timed out in a way that no other game can cause.
    has_stalled_by_itself: bool,
    pub timestamp: u64,
    /// The second in which the program could have seeded its choices, if it can have read no other before our
    /// first reply.
    pub seeded_in: Option<u64>,
    /// The lines that show its moves and its verdict.
    pub evidence: Vec<Evidence>,
    /// It was won by the rules, but only other games can show that the program took our last move.
    pub is_unproven: bool,
    /// The fault that the program is surely to blame for.
    pub fault: Option<Fault>,
    /// It took a move of ours under known rules, and then showed a fault that may be a misreading.
    pub is_suspect: bool,
    /// The verdict of a fault that came later than a bad reply. Legal play may have the same one.
    pub later_fault: Option<Verdict>,
    pub reaction: Option<Reaction>,
    /// Who won a game that was played to its end, and its closing words if they do not surely say so.
    pub winner: Option<Player>,
    pub unread_closing: Option<String>,
    /// Its last turn, if the human won by the rules and that turn concedes the win or may dispute it.
    pub closing: Option<Closing>,
    /// It settled something about the program, so the next game will be read differently.
    has_taught: bool,
    /// Our replies, each with its position, from the largest pile down.
    replies: Vec<(Position, Reply)>,
}

/// The line that names the result, and the shapes of its turn's lines, since another of them might name another winner.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Closing {
    pub words: String,
    shapes: Vec<u64>,
}

impl Played {
    fn unstarted(cause: String, setup: Arc<Setup>, profile: Arc<Wording>, timestamp: u64) -> Self {
        Self {
            ending: Ending::new(Verdict::CannotStart, cause),
            complaint: None,
            game: None,
            offered: None,
            chosen_by: Vec::new(),
            setup,
            profile,
            events: Vec::new(),
            files: GameFiles::default(),
            sleeps_skipped: false,
            has_stalled_by_itself: false,
            timestamp,
            seeded_in: None,
            evidence: Vec::new(),
            is_unproven: false,
            fault: None,
            is_suspect: false,
            later_fault: None,
            reaction: None,
            winner: None,
            unread_closing: None,
            closing: None,
            has_taught: false,
            replies: Vec::new(),
        }
    }

    fn rule(&mut self, ruling: Ruling) {
        self.fault = if let Finding::Fault(fault) = ruling.finding { Some(fault) } else { None };
        self.is_suspect = matches!(ruling.finding, Finding::Suspicion(fault) if !matches!(fault, Fault::Stopped(_)))
            && ruling.sources.is_complete()
            && (ruling.shows_our_move || ruling.game.as_ref().is_some_and(|game| game.moves().len() > 1));
        self.later_fault =
            if let Finding::Unsound(fault) = ruling.finding { Some(Finding::Fault(fault).verdict()) } else { None };
        self.winner = match ruling.finding {
            Finding::Won(_) => Some(Player::Human),
            Finding::Lost => Some(Player::Computer),
            _ => None,
        };
        (self.reaction, self.unread_closing) = (ruling.reaction, (!ruling.names_winner).then(|| ruling.words.clone()));
        let speaks_of_win = matches!(ruling.finding, Finding::Won(Ground::Conceded) | Finding::Doubt(Doubt::Disputed));
        self.closing = speaks_of_win.then(|| Closing { words: ruling.words.clone(), shapes: ruling.shapes.clone() });
        (self.evidence, self.is_unproven) =
            (ruling.evidence.clone(), ruling.finding == Finding::Doubt(Doubt::Unproven));
        self.complaint = advice::complaint(&ruling);
        (self.ending, self.offered, self.game) = (advice::explain(&ruling), ruling.offered(), ruling.game);
    }

    /// The same game, judged anew. `setup` may differ from its own only in what the rules rest on.
    pub fn rejudged(mut self, setup: &Setup) -> Self {
        let mut referee = Referee::new(Arc::new(setup.clone()), Arc::clone(&self.profile));
        if let Some(Step::Done(ruling)) = self.events.iter().map(|(_, event)| referee.feed(event)).last() {
            self.rule(*ruling);
        }
        self
    }

    /// Whether it was won by the rules, but the program's words may dispute that.
    pub fn is_disputed(&self) -> bool {
        self.closing.is_some() && self.winner.is_none()
    }

    /// An unproven win counts as a win until further games have settled it.
    pub fn provisional_verdict(&self) -> Verdict {
        if self.is_unproven { Verdict::Won } else { self.ending.verdict }
    }

    /// The game, unless it was not understood, and so may have been misread.
    pub fn understood(&self) -> Option<&Game> {
        self.game.as_ref().filter(|_| self.ending.verdict != Verdict::NotUnderstood)
    }

    /// Our first reply in `position`.
    pub fn reply_in(&self, position: Position) -> Option<&Reply> {
        let at = self.replies.partition_point(|(met, _)| met.sticks() > position.sticks());
        self.replies.get(at).filter(|(met, _)| *met == position).map(|(_, reply)| reply)
    }

    /// Our last legal move in `position`.
    pub fn move_in(&self, position: Position) -> Option<&Reply> {
        let is_legal = |reply: &&Reply| matches!(reply, Reply::Take(bid) if self.setup.rules.objection_to(position, *bid).is_none());
        self.replies.iter().filter(|(met, _)| *met == position).map(|(_, reply)| reply).rfind(is_legal)
    }

    /// The longest that the program took over a turn that it finished.
    pub fn slowest_turn(&self) -> Duration {
        let typings = self.events.iter().filter(|(_, event)| event.typed().is_some()).map(|&(at, _)| at);
        let turns = typings.scan(Duration::ZERO, |last, at| Some(at.saturating_sub(std::mem::replace(last, at))));
        turns.max().unwrap_or_default()
    }

    /// Whether its last turn timed out with little use of the processor. `work` is all that it has used.
    fn has_idled(&self, work: Option<Duration>) -> bool {
        let began =
            self.events.iter().rfind(|(_, event)| event.typed().is_some()).map_or(Duration::ZERO, |&(at, _)| at);
        matches!(self.events.last(), Some(&(at, Event::TimedOut)) if work.is_some_and(|work| 5 * work < at.saturating_sub(began)))
    }

    /// How the program broke down, if it did, whether or not that is the game's verdict.
    pub fn breakdown(&self) -> Option<Verdict> {
        match self.events.last()? {
            (_, Event::TimedOut) => Some(Verdict::Timeout),
            (_, Event::Output(_)) => Some(Verdict::Flood),
            (_, Event::Exited(Exit::Signal(_))) => Some(Verdict::Crash),
            _ => None,
        }
    }

    /// Whether it was not understood while nothing was known of the program. Later games may settle that.
    pub fn is_first_contact(&self) -> bool {
        self.ending.verdict == Verdict::NotUnderstood && !self.profile.has_prompts()
    }

    /// Whether its fault has to recur in real time. A game that was not understood accuses nobody.
    pub fn needs_real_time(&self) -> bool {
        self.sleeps_skipped && self.ending.verdict != Verdict::NotUnderstood
    }

    /// Whether other games could be the cause of how it ended.
    pub fn may_be_disturbed(&self) -> bool {
        let is_own_stall = self.has_stalled_by_itself && !self.sleeps_skipped;
        !(self.events.is_empty() || is_own_stall || (self.is_first_contact() && self.has_taught))
    }
}

/// Whoever is present at a game. `()` is nobody.
pub(super) trait Onlooker {
    fn watch(&mut self, _event: &Event) {}

    /// If they answer the questions before play, those of the set-up's answers that came from them.
    fn own_answers(&self) -> Option<Vec<String>> {
        None
    }

    /// `None` leaves the game.
    fn answer(&mut self, question: &OpenQuestion) -> Option<String> {
        question.proposal.clone()
    }
}

impl Onlooker for () {}

/// `choose` gives each of our replies, from the game and what the referee knows of it. If it gives none, the game is
/// left. Each event is shown to `onlooker` first. Also gives the profile for the next game, if this one settled anything.
pub(super) async fn play<O: Onlooker>(
    program: &dyn Program,
    setup: &Arc<Setup>,
    profile: Arc<Wording>,
    turn_limit: TurnLimit,
    mut choose: impl FnMut(&mut O, &Game, &Referee) -> Result<Option<Reply>>,
    onlooker: &mut O,
) -> Result<(Played, Option<Wording>, Box<dyn Child>)> {
    let began = program.clock();
    let timestamp = began.as_secs();
    let mut referee = Referee::new(Arc::clone(setup), Arc::clone(&profile));
    let is_attended = onlooker.own_answers().map(|own| referee.talk.attend(own)).is_some();
    let (mut replies, mut ruling) = (Vec::new(), None);
    let mut react = |event: &Event| {
        onlooker.watch(event);
        Ok(match referee.feed(event) {
            Step::Listen => Cue::Listen,
            Step::Answer(answer) => {
                let answer = referee.talk.open_question().map_or(Some(answer), |question| onlooker.answer(question));
                Cue::Give(answer.map_or(Event::Left, Event::Answer))
            }
            Step::Move => {
                let reply = referee.talk.game().map(|game| choose(onlooker, game, &referee)).transpose()?;
                let (reply, position) = (reply.flatten(), referee.talk.game().map(Game::position));
                replies.extend(position.zip(reply.clone()));
                Cue::Give(reply.map_or(Event::Left, |reply| referee.talk.event_for(reply)))
            }
            Step::Done(done) => {
                ruling = Some(*done);
                Cue::End
            }
        })
    };
    let talk = converse(program, turn_limit, &mut react).await?;
    let mut played =
        Played::unstarted(talk.as_ref().err().cloned().unwrap_or_default(), Arc::clone(setup), profile, timestamp);
    played.replies = replies;
    if is_attended {
        // A replay, and any further game, has to answer as the person did.
        Arc::make_mut(&mut played.setup).answers = referee.talk.answers_given();
    }
    let (Ok((events, child)), Some(ruling)) = (talk, ruling) else { return Ok((played, None, Box::new(NoChild))) };
    let first_reply = events.iter().find(|(_, event)| event.reply().is_some());
    let earliest = began.saturating_sub(CLOCK_LAG).as_secs();
    played.seeded_in = first_reply.map(|&(at, _)| (began + at).as_secs()).filter(|&second| second == earliest);
    played.events = events;
    let mut replies =
        played.events.iter_mut().map(|(_, event)| event).filter(|event| event.reply().is_some()).enumerate();
    for &pause in &ruling.ignored {
        if let Some((_, event)) = replies.find(|&(index, _)| index == pause) {
            *event = Event::Answer(event.typed().unwrap_or_default().to_owned());
        }
    }
    let lesson = referee.lesson(&ruling);
    played.has_taught = lesson.is_some();
    played.rule(ruling);
    // After the end of a game only a spin is a fault. A program may sleep there to keep its window open.
    if setup.is_audit && played.has_idled(child.work()) {
        played = played.rejudged(&Setup { is_audit: false, ..Setup::clone(setup) });
    }
    debug!("{}: {}", played.ending.verdict, inert(&played.ending.detail));
    let cure =
        (played.ending.verdict == Verdict::CannotStart).then(|| program.cure_for(&played.ending.detail)).flatten();
    let breach = child.breach();
    if let Some((complaint, breach)) = played.complaint.as_mut().zip(breach.as_ref()) {
        complaint.came = format!("{breach} {}", complaint.came);
    }
    played.ending = played.ending.and(cure).and(breach);
    (played.files, played.sleeps_skipped) = (child.files(), child.has_skipped_sleeps());
    played.has_stalled_by_itself = played.breakdown() == Some(Verdict::Timeout) && child.has_stalled_by_itself();
    excuse_refused_write(program, turn_limit, &mut played, &*child).await?;
    Ok((played, lesson, child))
}
