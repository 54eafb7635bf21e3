//! One way to read a turn, held against every slot that the turn shows.

use std::sync::Arc;

use super::account::Account;
use super::flow::{Flow, Past};
use super::opening::Proviso;
use super::sighting::Shown;
use super::slot::{Record, Roles, Trust, is_called_move_of, words_for_move};
use super::turn::Turn;
use super::witness::{Testimony, Witness, keep_best, trust};
use crate::game::{Family, IllegalMove, Player, Position, Rules};

/// An account, and what it makes of the latest turn.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub account: Arc<Account>,
    pub flow: Flow,
    /// The position that the turn leaves, and who is to move in it.
    pub position: Position,
    pub to_move: Player,
    /// Whose illegal amount was played, if anybody's was.
    pub breach: Option<(Player, IllegalMove)>,
    /// The best witness to the pile that the turn leaves.
    pub pile: Option<Witness>,
    /// To the program's move.
    pub stated: Option<Witness>,
    /// To the pile that the program moved from.
    pub between: Option<Witness>,
    /// To our move.
    pub restated: Option<Witness>,
    /// The best witness against it that no other outweighs.
    pub dissent: Option<Witness>,
    /// The board has fallen in several heaps since our move, by just the amounts that the program states.
    pub takes_from_several: bool,
    /// Whether any slot speaks against it, though outweighed, and whether words call one of those the program's move.
    pub(super) blemish: Option<bool>,
}

impl Reading {
    pub(super) fn test(account: &Arc<Account>, turn: &Turn, flow: Flow) -> Self {
        let (rules, mut position, mut breach) = (account.game.rules(), account.game.position(), None);
        let mut to_move = account.game.to_move();
        for (player, take) in [(Player::Human, flow.our_bid()), (Player::Computer, flow.its_bid())] {
            let Some(take) = take else { continue };
            // A program may cut our amount down, or let the turn lapse.
            let is_held_to_it = player == Player::Computer || flow.ours == flow.typed;
            breach = breach.or(rules.objection_to(position, take).filter(|_| is_held_to_it).map(|why| (player, why)));
            (position, to_move) = (rules.after(position, take.or_nothing()), player.other());
        }
        let (pile, stated, between, restated, dissent) = (None, None, None, None, None);
        let (past, account) = (account.past(turn), Arc::clone(account));
        let takes_from_several = flow.ours.is_some() && account.shows_several_taken(turn, flow.position_between());
        let mut reading = Self {
            account,
            flow,
            position,
            to_move,
            breach,
            pile,
            stated,
            between,
            restated,
            dissent,
            takes_from_several,
            blemish: None,
        };
        let against: Vec<_> = turn.slots.iter().filter_map(|shown| reading.hear(shown, turn, past)).collect();
        reading.blemish = against.iter().map(|one| one.is_called_its).max();
        reading.dissent = against.into_iter().filter(|&one| !reading.outweighs(one)).max_by_key(|one| one.trust);
        reading
    }

    /// Enters the slot as a witness for the roles that it keeps, and gives what it has against the reading.
    fn hear(&mut self, shown: &Shown, turn: &Turn, past: Past) -> Option<Witness> {
        let (flow, mut record) = (self.flow, self.account.slots.record(shown));
        record.roles.set(Roles::ITS_MOVE, record.roles.contains(Roles::ITS_MOVE) && shown.line >= turn.questions);
        if record.idle_in_opening && flow.typed.is_none() {
            return None;
        }
        // Once the game is decided, a number that no words call a move may be left over from the turn before.
        let may_be_stale =
            words_for_move(&shown.place) < Trust::Likely && self.rules().decided(self.position, self.to_move).is_some();
        let is_due = self.to_move == Player::Computer && !self.rules().is_stuck(self.position) && !may_be_stale;
        let roles = flow.roles_left(shown, &record, past, is_due);
        // At the end some stray numbers fit as the empty heaps, so only what may be the board is heard.
        let is_stray = turn.is_closing && flow.typed.is_some() && !shown.boards.is_empty() && !shown.is_board(&record);
        let pile = if is_stray { None } else { self.hear_position(shown, &record, roles) };
        // A slot that has always shown the newest pile is wrong to show an older one after the move.
        let is_overdue = pile.is_none() && !record.lags && record.positions > 1 && !turn.is_closing;
        let follows_move = |stated: Witness| stated.trust >= Trust::Likely || stated.line < shown.line;
        if is_overdue && self.stated.is_some_and(follows_move) {
            return self.complaint(shown, &record, roles - Roles::POSITION, turn);
        }
        let stated = (roles.contains(Roles::ITS_MOVE) && flow.its.is_some()).then(|| {
            Witness::to_move(shown, &record, turn)
                .at_least(Trust::Likely, flow.typed.is_some_and(|typed| shown.earlier == [typed]))
        });
        // One number cannot be both, or it would bear itself out.
        if trust(pile) > trust(stated) {
            keep_best(&mut self.pile, pile)
        } else {
            keep_best(&mut self.stated, stated)
        }
        if roles.contains(Roles::OUR_MOVE) && flow.typed.is_some() {
            let is_worded = shown.place.mention().is_some_and(|mention| mention.mover.is_some());
            let is_known = is_worded || !record.roles.intersects(Roles::IDLE);
            let witness = Witness::new(shown, Trust::Bare, Testimony::OurMove).at_least(Trust::Likely, is_known);
            keep_best(&mut self.restated, Some(witness));
        }
        self.complaint(shown, &record, roles, turn)
    }

    /// Enters the slot as a witness to the pile between the two moves, and gives it as one to the pile after them.
    fn hear_position(&mut self, shown: &Shown, record: &Record, roles: Roles) -> Option<Witness> {
        let (flow, mut pile) = (self.flow, None);
        let is_too_early = flow.its.is_some()
            && self.stated.is_none()
            && shown.place.mention().is_some_and(|mention| mention.follows_our_move);
        // On a line below the program's move, the pile before that move is not to be expected.
        let is_too_late = self.stated.is_some_and(|stated| stated.trust > Trust::Echo && stated.line < shown.line);
        let is_as_given = flow.typed.is_none() && self.account.is_given && shown.value == flow.sticks;
        // Near the end, almost any two small numbers fit as the heaps.
        let is_board = shown.is_board(record);
        for role in (record.roles & Roles::POSITION).iter() {
            let witness = (Witness::to_position(shown, record, role).anchored_by(shown, role, flow))
                // Few numbers fall just below the pile by chance, but many are small enough to be a move or a total.
                .at_least(
                    Trust::Hinted,
                    role == Roles::PILE && flow.typed.is_some() && (is_board || shown.boards.is_empty()),
                )
                .at_least(Trust::Likely, is_as_given || (is_board && flow.typed.is_some() && roles.contains(role)));
            let last = roles.contains(role).then(|| flow.shown(shown, role));
            // A firm slot that goes wrong later in the turn has still shown our move.
            let was_between = (last.is_some() || witness.trust >= Trust::Firm)
                && shown.earlier.iter().any(|&seen| flow.pile(seen, role) == flow.between());
            let is_between = was_between || (last == Some(flow.between()) && !is_too_late);
            keep_best(&mut pile, (last == Some(flow.now()) && !is_too_early).then_some(witness));
            keep_best(&mut self.between, (is_between && flow.ours.or(flow.its).is_some()).then_some(witness));
        }
        pile
    }

    /// A trusted slot that is left with no role speaks against the reading.
    fn complaint(&self, shown: &Shown, record: &Record, roles: Roles, turn: &Turn) -> Option<Witness> {
        // At first sight every number is a constant, and at the end new words sum the game up.
        let is_new = self.account.slots.get(&shown.place).is_none();
        let is_called_its = is_called_move_of(&shown.place, Player::Computer);
        let has_kept_pace = record.has_kept_pace(&shown.place) && self.flow.its.is_some();
        let mut excuses = roles;
        excuses.set(Roles::CONSTANT, roles.contains(Roles::CONSTANT) && !is_new);
        if has_kept_pace {
            excuses.remove(if words_for_move(&shown.place) > Trust::Bare { Roles::IDLE } else { Roles::CONSTANT });
            excuses.remove(Roles::HEAP);
        }
        // "I take 2" is our move only if another slot gives the program's.
        let is_its_alone = is_called_its || (has_kept_pace && record.opened && shown.earlier.is_empty());
        excuses.set(Roles::OUR_MOVE, roles.contains(Roles::OUR_MOVE) && !is_its_alone);
        if !excuses.is_empty() || (is_new && turn.is_closing) {
            return None;
        }
        let as_position = (record.roles & Roles::POSITION)
            .iter()
            .map(|role| Witness::to_position(shown, record, role).at_least(Trust::Likely, shown.is_plain_board()));
        // "The search took 120" is about no player.
        let could_be_move = (1..=i64::from(self.rules().max_take()).min(self.flow.sticks)).contains(&shown.value)
            || is_called_its
            || !is_new;
        let as_move = (record.roles.contains(Roles::ITS_MOVE) && could_be_move).then(|| {
            Witness::new(shown, record.trust_as_move(shown), Testimony::ItsMove).at_least(Trust::Likely, has_kept_pace)
        });
        let as_ours = (record.roles.contains(Roles::OUR_MOVE) && self.flow.typed.is_some())
            .then(|| Witness::new(shown, Trust::Likely, Testimony::OurMove))
            .filter(|_| is_called_move_of(&shown.place, Player::Human));
        let trusted = as_ours.into_iter().chain(as_position).chain(as_move).filter(|one| one.trust >= Trust::Likely);
        trusted.max_by_key(|one| one.trust)
    }

    /// A witness is outweighed by as good a one of its own kind, or by a pile and a move that bear each other out.
    fn outweighs(&self, against: Witness) -> bool {
        let rival = match against.testimony {
            // That nothing was taken can only be shown afterwards.
            _ if against.is_position() => {
                self.pile.filter(|pile| self.flow.its.is_some() || pile.order > against.order)
            }
            Testimony::ItsMove(_) => self.stated,
            _ => self.restated,
        };
        let is_borne_out = self.stated.is_some() && trust(self.pile).max(trust(self.between)) >= Some(Trust::Likely);
        trust(rival) >= Some(against.trust) || (against.trust == Trust::Likely && is_borne_out)
    }

    /// Whether this reading gives up another's witness to the position, and has no later one of its own.
    pub(super) fn is_blind_to(&self, other: Witness, turn: &Turn) -> bool {
        let roles =
            |shown| self.flow.roles_left(shown, &self.account.slots.record(shown), self.account.past(turn), true);
        let keeps = turn.slots.iter().any(|shown| shown.slot == other.slot && roles(shown).intersects(Roles::POSITION));
        !keeps && self.pile.is_none_or(|own| own.line <= other.line || own.trust < Trust::Likely)
    }

    pub fn rules(&self) -> &Rules {
        self.account.game.rules()
    }

    /// Whether, in the first exchange, the slot that showed the opening pile shows what a stated move has left.
    pub(super) fn follows_opening(&self, turn: &Turn) -> bool {
        let goes_on = |shown: &Shown| {
            let showed_pile =
                self.account.slots.get(&shown.place).is_some_and(|record| record.last == Some(self.flow.before));
            showed_pile && self.flow.shown(shown, Roles::PILE) == self.flow.now()
        };
        self.account.game.moves().len() < 2
            && trust(self.stated) >= Some(Trust::Likely)
            && turn.slots.iter().any(goes_on)
    }

    /// Whether the bare number that was taken for its first move has since proved to be where it states them.
    pub(super) fn proves_first_move(&self) -> bool {
        let has_opened =
            |stated: Witness| self.account.slots.records.get(&stated.slot).is_some_and(|(_, record)| record.opened);
        self.account.proviso == Proviso::StatesAgain
            && self.agreement() >= Some(Trust::Likely)
            && self.stated.is_some_and(has_opened)
    }

    /// Whether some slot speaks against it, though outweighed.
    pub fn is_blemished(&self) -> bool {
        self.blemish.is_some()
    }

    pub fn is_refusal(&self) -> bool {
        self.flow.typed.is_some() && self.flow.ours.is_none()
    }

    /// How well the turn shows the program's move. A pile and a move that agree are likely, however bare.
    pub fn told(&self) -> Option<Trust> {
        let agreed = self.agreement().map(|_| Trust::Likely);
        self.flow.its.and(trust(self.pile).max(trust(self.stated)).max(agreed))
    }

    /// Whether the program's move, if it made one, rests on more than a number that is bare or may be a heap's label.
    pub fn knows_its_move(&self) -> bool {
        let may_be_label = |stated: Witness| {
            let record = self.account.slots.records.get(&stated.slot);
            stated.trust < Trust::Firm && record.is_some_and(|(_, record)| record.roles.contains(Roles::HEAP))
        };
        let is_checked = self.agreement().is_some() || trust(self.pile) >= Some(Trust::Likely);
        self.flow.its.is_none()
            || is_checked
            || (self.told() >= Some(Trust::Likely) && !self.stated.is_some_and(may_be_label))
    }

    /// How well a stated move and the pile after it agree. A first move is also the total, so that shows nothing.
    pub(super) fn agreement(&self) -> Option<Trust> {
        let is_telling = |pile: &Witness| {
            pile.is_telling() && (self.flow.typed.is_some() || matches!(pile.testimony, Testimony::Pile(_)))
        };
        trust(self.pile.filter(is_telling)).min(trust(self.stated)).filter(|&trust| trust > Trust::Echo)
    }

    /// How well a stated move and a pile bear each other out.
    pub(super) fn checked(&self) -> Option<Trust> {
        trust(self.pile).max(trust(self.between).filter(|&trust| trust >= Trust::Likely)).min(trust(self.stated))
    }

    /// Whether the turn shows that the program took the amount that we typed.
    pub fn confirms_our_move(&self) -> bool {
        let shows = trust(self.between).max(trust(self.restated)) >= Some(Trust::Likely);
        self.flow.ours.is_some() && (shows || self.agreement().is_some())
    }

    /// Whether the program has shown the pile that this reading goes by. A pile read from the opening cannot confirm itself.
    pub fn knows_pile(&self) -> bool {
        let shows =
            |witness: Witness| witness.trust >= Trust::Likely && matches!(witness.testimony, Testimony::Pile(_));
        let counts = self.account.is_given || self.flow.ours.is_some();
        self.account.knows_pile || (counts && self.pile.into_iter().chain(self.between).any(shows))
    }
}
