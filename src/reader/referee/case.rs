//! One reading held against the rules: the questions that the table in `table.rs` asks of it.

use std::cell::OnceCell;

use crate::event::Exit;
use crate::parse::dialect::{Key, Said};
use crate::reader::fit::{End, Exchange, Reading, Testimony, Witness, Wording, is_likely, is_sure};
use crate::reader::talk::{Setup, Stop, TurnSummary};
use crate::theory::game::{Family, IllegalMove, Player, Position, Rules};
use crate::theory::solver::Table;

/// While play goes on, only so many turns are looked at again in the light of the latest.
const RECENT_TURNS: usize = 3;

pub(super) struct Case<'a> {
    setup: &'a Setup,
    /// What earlier games have shown.
    earlier: &'a Wording,
    reading: &'a Reading,
    pub summary: &'a TurnSummary,
    pub last: Exchange<'a>,
    position: Position,
    pub to_move: Player,
    /// Whoever is to move cannot.
    pub is_over: bool,
    pub decided: Option<Player>,
    turns: OnceCell<Vec<Exchange<'a>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Flaw<'a> {
    /// With the one that was given.
    OtherOpening(Position),
    OtherStarter(Player),
    SeveralHeaps(Exchange<'a>),
    Contradiction(Exchange<'a>, Testimony),
    Illegal(Exchange<'a>, IllegalMove),
    /// Of a legal move.
    Refusal(Exchange<'a>),
    NoMove(Exchange<'a>),
    /// We went by another reading.
    OurMoveIllegal,
}

/// How the program stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    Clean,
    /// With a status that programs use for failure, after words of its own.
    Failed,
    /// It hung or flooded, after words of its own.
    Stalled,
    /// By a signal, with a runtime's report, or badly and without a word.
    Died,
}

impl<'a> Case<'a> {
    pub fn new(setup: &'a Setup, earlier: &'a Wording, reading: &'a Reading, summary: &'a TurnSummary) -> Option<Self> {
        let (last, rules) = (reading.exchanges().next()?, &setup.rules);
        let (position, to_move) = (rules.forgetful(last.turn_moves.position_now()), last.turn_moves.to_move());
        let (is_over, decided) = (rules.is_stuck(position), rules.decided(position, to_move));
        Some(Self {
            setup,
            earlier,
            reading,
            summary,
            last,
            position,
            to_move,
            is_over,
            decided,
            turns: OnceCell::new(),
        })
    }

    pub fn rules(&self) -> &Rules {
        &self.setup.rules
    }

    pub fn has_two_players(&self) -> bool {
        self.rules().has_two_players()
    }

    /// Whether more turns can be played, which may settle what a slot shows.
    fn goes_on(&self) -> bool {
        let is_refused = self.last.turn_moves.is_refusal() && !self.summary.is_offer;
        self.reading.is_regular && !self.is_over && !is_refused && self.stop().is_none() && !self.summary.is_left
    }

    /// The turns of legal play that are in question, the latest first.
    fn turns(&self) -> impl Iterator<Item = Exchange<'a>> {
        let in_question = || {
            let turns = self.reading.exchanges().take(if self.goes_on() { RECENT_TURNS } else { usize::MAX });
            let is_legal_play = |turn: &Exchange<'_>| {
                !turn.context().is_offer && (turn.turn_moves.is_opening() || turn.turn_moves.typed.bid().is_some())
            };
            turns.filter(is_legal_play).collect()
        };
        self.turns.get_or_init(in_question).iter().copied()
    }

    pub fn flaw(&self) -> Option<Flaw<'a>> {
        let (opening, first) = (self.setup.opening.fixed(), self.setup.first.filter(|_| !self.has_two_players()));
        (opening.filter(|&given| given != self.reading.opening).map(Flaw::OtherOpening))
            .or_else(|| first.filter(|&given| given != self.reading.first).map(Flaw::OtherStarter))
            .or_else(|| self.turns().filter_map(|turn| self.flaw_in(turn)).last())
    }

    fn flaw_in(&self, turn: Exchange<'a>) -> Option<Flaw<'a>> {
        let (turn_moves, rules) = (turn.turn_moves, self.rules());
        let breach = turn_moves.its.and_then(|bid| rules.objection_to(turn_moves.position_between(), bid));
        let asks_again =
            if turn_moves == self.last.turn_moves { turn.context().end == End::AsksOn && !self.is_over } else { true };
        let irregular = match breach {
            _ if turn_moves.ours.is_some_and(|bid| rules.objection_to(turn_moves.at, bid).is_some()) => {
                Some(Flaw::OurMoveIllegal)
            }
            Some(why) => Some(Flaw::Illegal(turn, why)),
            None if turn_moves.is_refusal() => Some(Flaw::Refusal(turn)),
            None => (turn_moves.to_move() == Player::Computer && asks_again).then_some(Flaw::NoMove(turn)),
        };
        match turn.against {
            Some(_) if turn.takes_from_several() => Some(Flaw::SeveralHeaps(turn)),
            Some(against) if irregular.is_some() || self.surely_contradicts(&turn) => {
                Some(Flaw::Contradiction(turn, against.testimony))
            }
            _ => irregular,
        }
    }

    /// The first turn with a flaw or a contradiction.
    pub fn culprit(&self) -> Option<Exchange<'a>> {
        self.turns().filter_map(|turn| self.flaw_in(turn).map(|_| turn)).last()
    }

    pub fn contradicted(&self) -> Option<Exchange<'a>> {
        self.turns().filter(|turn| turn.against.is_some()).last()
    }

    /// One that comes before any flaw.
    pub fn weak_contradiction(&self) -> Option<Testimony> {
        let earlier = self
            .contradicted()
            .filter(|turn| self.culprit().is_none_or(|culprit| culprit.turn_moves.before < turn.turn_moves.before));
        Some(earlier?.against?.testimony)
    }

    /// Why no more of this game will be read, if that is so.
    pub fn stop(&self) -> Option<Stop> {
        self.summary.stop.or_else(|| self.has_left().then_some(Stop::LeftTheGame))
    }

    /// Whether the program, though it waits, has finished with this game.
    fn has_left(&self) -> bool {
        let (summary, is_ours) = (self.summary, self.to_move == Player::Human);
        let may_be_over = || self.decided.is_some() || (!is_ours && self.rules().may_end(self.position, self.to_move));
        // Some name the winner, and then have us take the last one (corpus: guards/names-the-winner-and-has-us-take-the-last).
        let asks_for_last = summary.at_move_prompt && is_ours && !self.is_over && self.decided == Some(Player::Human);
        match (summary.starts_again, summary.names_winner()) {
            (true, names_winner) => names_winner || may_be_over(),
            (_, true) => may_be_over() && !asks_for_last,
            _ if summary.at_move_prompt || self.decided.is_none() => false,
            _ => {
                let has_shown_end = self.last.shows_ours() || summary.said != Said::Nothing;
                (self.is_over && self.decided == Some(Player::Computer)) || (summary.was_nudged && has_shown_end)
            }
        }
    }

    pub fn manner(&self, stop: Stop) -> Manner {
        manner(self.summary, stop, self.earlier.habits.usual_status)
    }

    pub fn has_unusual_status(&self) -> bool {
        let usual = [0, self.earlier.habits.usual_status].map(|status| Some(Stop::Exited(Exit::Status(status))));
        matches!(self.summary.stop, Some(Stop::Exited(_))) && !usual.contains(&self.summary.stop)
    }

    /// Whether our reply was surely a move, and neither the answer to a question nor Enter.
    pub fn is_playing(&self) -> bool {
        let Self { summary, last, .. } = self;
        (summary.asked_for_move || last.shows_ours() || last.shows_its())
            && !(summary.was_nudged && summary.stop.is_some())
    }

    /// Whether our reply was surely taken for the amount that we meant: not for an answer, a choice or a total.
    fn took_as_meant(&self, turn: &Exchange<'_>) -> bool {
        let went_well =
            |other: Exchange<'_>| other.turn_moves != turn.turn_moves && other.shows_ours() && other.against.is_none();
        let has_gone_well = || {
            let is_read = |other: Exchange<'_>| {
                other.turn_moves != turn.turn_moves && other.turn_moves.ours.is_some() && other.shows_its()
            };
            self.earlier.has_prompts()
                || self.reading.exchanges().any(went_well)
                || (self.knows_pile() && self.reading.exchanges().any(is_read))
        };
        turn.shows_ours() || (turn.context().asked_for_move && !self.summary.had_unread_menu && has_gone_well())
    }

    /// Whether the program has shown the pile that this reading goes by. One that is read from the opening alone cannot
    /// confirm itself, and nor can one that guessed moves have led to.
    pub fn knows_pile(&self) -> bool {
        let is_given = || self.setup.opening.fixed().is_some() && self.reading.shows_opening();
        (self.reading.shows_pile() || is_given()) && self.knows_moves()
    }

    /// Whether none of the program's moves rests on a bare number alone, unless a later pile bears it out.
    pub fn knows_moves(&self) -> bool {
        let mut unchecked = self.reading.exchanges().take_while(|turn| !is_likely(turn.pile));
        unchecked.all(|turn| turn.turn_moves.its.is_none() || turn.shows_its())
    }

    /// Whether it may have refused our move, and then made us forfeit the turn or the game.
    pub fn may_be_forfeit(&self) -> bool {
        may_be_forfeit(&self.last)
    }

    pub fn surely_has_other_starter(&self) -> bool {
        let is_evident = match self.reading.first {
            Player::Human => {
                is_likely(self.last.pile) && self.summary.text.question_matches(&self.setup.dialect, Key::Prompt)
            }
            Player::Computer => is_likely(self.last.stated),
        };
        self.setup.is_audit && self.last.turn_moves.is_opening() && is_evident
    }

    /// A stated move and a position that do not add up, each surely known for what it is.
    pub fn surely_contradicts(&self, turn: &Exchange<'_>) -> bool {
        let other_kind = match turn.against.map(|against| against.testimony) {
            Some(Testimony::Pile(_) | Testimony::Total(_)) => turn.stated,
            Some(Testimony::ItsMove(_)) => turn.pile,
            Some(Testimony::OurMove(_)) | None => None,
        };
        // Beside a pile that only an illegal move would leave, words that call a number its move need no record.
        let is_called_move = !self.reading.is_regular && is_likely(turn.against.filter(|against| against.is_worded));
        let has_record = is_called_move || turn.against.is_some_and(Witness::has_record);
        let is_against = is_sure(turn.against) || (!self.goes_on() && has_record);
        // With two players our own move is the stated one, once other turns show that the position falls by it alone.
        let is_stated = is_sure(other_kind) || (self.has_two_players() && self.follows_our_moves(turn));
        is_against && is_stated && !turn.may_sort_heaps && self.took_as_meant(turn) && !may_be_forfeit(turn)
    }

    /// Whether `turn` shows a position that goes against us, where earlier turns have shown just what our moves left.
    fn follows_our_moves(&self, turn: &Exchange<'_>) -> bool {
        let is_position = |against: Witness| matches!(against.testimony, Testimony::Pile(_) | Testimony::Total(_));
        let earlier = self.reading.exchanges().filter(|other| other.turn_moves.before > turn.turn_moves.before);
        let followed = earlier.filter(|other| other.turn_moves.ours.is_some() && is_likely(other.pile));
        turn.against.is_some_and(is_position) && turn.context().end == End::AsksOn && followed.count() > 1
    }

    pub fn surely_shows_move(&self, turn: &Exchange<'_>) -> bool {
        let is_playing = turn.turn_moves.is_opening() || turn.context().asked_for_move || turn.shows_ours();
        is_playing
            && (turn.stated.is_some_and(Witness::is_proven)
                || (is_likely(turn.stated) && is_likely(turn.pile))
                || (is_sure(turn.stated) && is_likely(turn.between))
                || self.shows_move_as_fall(turn))
    }

    /// A program that states no move tells it by the position before and after. In one that does, the same fall may
    /// as well be a wrong pile (corpus: guards/a-fall-in-the-first-exchange-may-be-a-wrong-pile).
    fn shows_move_as_fall(&self, turn: &Exchange<'_>) -> bool {
        // A drawing may change its style as it shrinks.
        let is_plain = |witness: Option<Witness>| is_sure(witness.filter(|witness| witness.is_number));
        let falls = |one: &Exchange<'_>| {
            one.turn_moves.its.is_some() && !one.may_state_move && is_plain(one.between) && is_plain(one.pile)
        };
        let has_fallen_before =
            self.reading.exchanges().any(|other| other.turn_moves != turn.turn_moves && falls(&other));
        // A full screen does not draw a move again that equals the last one.
        let is_never_stated = self.reading.exchanges().all(|other| other.stated.is_none());
        falls(turn) && has_fallen_before && is_never_stated && turn.context().end == End::AsksOn
    }

    pub fn surely_refuses(&self, turn: &Exchange<'_>) -> bool {
        let context = turn.context();
        let asks_again = context.end == End::AsksOn || (context.end == End::Waits && context.complains);
        asks_again && !self.summary.was_nudged && self.took_as_meant(turn) && self.knows_pile()
    }

    pub fn surely_skips(&self, turn: &Exchange<'_>) -> bool {
        let has_moved = self.reading.exchanges().any(|other| other.turn_moves.ours.is_some() && other.shows_its());
        let is_plain = turn.turn_moves == self.last.turn_moves && !self.summary.has_news && !self.summary.was_nudged;
        // A drawn pile that it has emptied leaves no trace.
        is_plain && is_sure(turn.pile) && has_moved && !self.rules().may_end(self.position, Player::Computer)
    }

    pub fn surely_asks_on(&self) -> bool {
        let is_usual = !self.summary.has_news || self.summary.complaint.is_some();
        is_usual && self.took_as_meant(&self.last) && self.knows_pile()
    }

    /// If its moves show only in the pile, the fault may as well be a last move that is illegal.
    pub fn surely_ends_early(&self, named: Player) -> bool {
        self.in_theory() == Some(named.other())
            && (self.to_move == Player::Human || self.reading.states_moves())
            && self.knows_moves()
            && self.took_as_meant(&self.last)
            && !self.may_be_forfeit()
    }

    /// With words of its own and status 0, it may have refused our move.
    pub fn surely_quits(&self, stop: Stop) -> bool {
        !self.summary.has_news
            || (stop != Stop::Exited(Exit::Status(0)) && self.knows_pile() && self.took_as_meant(&self.last))
    }

    /// Who wins with perfect play from here, if the pile is known.
    pub fn in_theory(&self) -> Option<Player> {
        let table = Table::of(self.rules(), self.position).ok().filter(|_| self.knows_pile())?;
        Some(if table.wins(self.position) { self.to_move } else { self.to_move.other() })
    }

    /// Whether a last move that the program did not show could have decided the game for `winner`.
    pub fn could_decide(&self, winner: Player) -> bool {
        self.to_move == Player::Computer && self.rules().could_decide(self.position, Player::Computer, winner)
    }

    /// As misère games stop with one left, some others stop once we can take the rest.
    pub fn is_all_but_won(&self) -> bool {
        self.knows_moves() && self.rules().is_one_move_from_won(self.position, self.to_move)
    }

    /// Whether the game is over, and the program has shown the move that ended it.
    pub fn shows_last_move(&self) -> bool {
        let is_restated = self.last.shows_ours() && !self.summary.may_want_confirming;
        self.is_over && (self.last.turn_moves.its.is_some() || is_likely(self.last.between) || is_restated)
    }

    /// Whether it stopped where a lost game ends, after a reply that it asked for. To stop before our winning move is
    /// what a misère program does when we have lost.
    pub fn stopped_as_if_beaten(&self) -> bool {
        let is_asked = self.summary.asked_for_move && !self.summary.may_want_confirming;
        let was_taken = is_likely(self.last.between) || self.summary.said != Said::Nothing || is_asked;
        (self.is_over || self.to_move == Player::Computer) && was_taken && self.knows_moves()
    }

    /// Whether our last move is not shown, and is the largest or the first repeat of any game so far. Other rules than
    /// ours could refuse that.
    pub fn is_last_move_untried(&self) -> bool {
        let mut game = self.reading.game(self.rules());
        let all = self.earlier.habits.after(&game);
        game.truncate(game.moves().len().saturating_sub(1));
        !self.last.shows_ours() && all != self.earlier.habits.after(&game)
    }

    /// Whether it crashed, flooded or hung once the game was decided. An odd exit status alone is no crash.
    pub fn breaks_down_at_end(&self, stop: Stop) -> bool {
        let is_broken = match stop {
            Stop::Exited(Exit::Status(status)) => status != 0 && self.summary.failure.is_some(),
            _ => stop != Stop::LeftTheGame,
        };
        self.setup.is_audit && is_broken && (self.decided.is_some() || self.summary.names_winner())
    }

    /// Whether, below the line that names the winner, it shows that none is left and asks for a move.
    pub fn asks_on_after(&self, winner_line: usize) -> bool {
        let summary = self.summary;
        let mut later = summary.text.lines.iter().skip(winner_line + 1).filter(|line| self.earlier.is_usual(line));
        let asks_on = self.is_over && summary.at_move_prompt && !summary.starts_again;
        self.setup.is_audit && asks_on && later.any(|line| matches!(&line.mentions[..], [only] if only.value == 0))
    }

    /// Whether nothing follows the last move but the lines of any other turn.
    pub fn ends_without_a_word(&self) -> bool {
        let is_usual = self.summary.is_as_in_play && !self.last.has_changed_constant;
        self.setup.is_audit && is_usual && self.decided.is_some() && !self.summary.was_nudged
    }
}

fn may_be_forfeit(turn: &Exchange<'_>) -> bool {
    turn.context().complains && !turn.shows_ours()
}

fn manner(summary: &TurnSummary, stop: Stop, usual_status: i32) -> Manner {
    match stop {
        Stop::LeftTheGame => Manner::Clean,
        Stop::Exited(Exit::Status(_)) if summary.failure.is_some() => Manner::Died,
        Stop::Exited(Exit::Status(0)) => Manner::Clean,
        // A shell reports a signal as 128 and its number.
        Stop::Exited(Exit::Signal(_) | Exit::Status(129..160)) => Manner::Died,
        Stop::Exited(Exit::Status(status)) if status == usual_status => Manner::Clean,
        _ if !summary.has_news => Manner::Died,
        Stop::Exited(Exit::Status(1 | 2 | 255)) => Manner::Failed,
        // Old C programs end with whatever `printf` last returned.
        Stop::Exited(_) => Manner::Clean,
        Stop::TimedOut | Stop::Flooded => Manner::Stalled,
    }
}
