//! Where in a dialogue a game begins: the referee reads it under each guess, and the best readings are kept.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::heaps;
use super::walk::{Dialogue, Halt};
use crate::belief::{MAX_STICKS, Profile};
use crate::dialect::Form;
use crate::game::{Bid, Opening, Player, Position, Rules};
use crate::question::{Topic, Wish, stated_amounts};
use crate::referee::{Event, Footing, Referee, Reply, Setup, Step, Trial, TrialEnd, Wait};

/// The largest amounts that a dialogue is read with. The fewer are allowed, the fewer numbers pass for a move.
const BOUNDS: [u32; 2] = [10, 1000];
const MOST_ANSWERS: usize = 32;
const MOST_ENTRIES: usize = 3;
const PILES_OF_A_KIND: usize = 8;
/// Where we choose the pile, a smaller one than this makes no real game.
const TINY_PILE: u64 = 10;
/// A pile that outlasts any walk.
const PLENTY: u64 = 100_000;

/// A way into a game against the computer.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// For a trial: the answers, the form of a move, and the pile unless the program shows it.
    pub(super) setup: Setup,
    /// The questions, and then the first move prompt.
    pub(super) halts: Vec<Halt>,
    pub(super) trial: Trial,
    /// What that game has shown of the wording.
    pub(super) profile: Arc<Profile>,
    /// The amounts that its words allow, the likeliest statement first.
    pub(super) stated: Vec<Vec<u32>>,
    /// The largest amount that can be typed.
    pub(super) ceiling: u32,
    /// For heaps, of which a walk shows no move: the ways to try typing one, and whether their board is beyond doubt.
    pub(super) forms: Vec<Form>,
    pub(super) has_clear_board: bool,
}

impl Entry {
    fn on_one_pile(dialogue: &Dialogue, base: &Setup, wish: &Wish) -> Vec<Self> {
        let forms = match &base.form {
            None if base.dialect.form().is_amount() => {
                Form::usual().map(|form| (!form.is_amount()).then_some(form)).to_vec()
            }
            given => vec![given.clone()],
        };
        let is_open = base.basis.opening == Footing::Unknown;
        let guess = |split: usize, form: &Option<Form>, sticks, bound| {
            let rules = Rules::up_to(bound).ok()?;
            let setup = for_trial(dialogue, split, base, rules, Opening::pile(sticks));
            Self::read(dialogue, Setup { form: form.clone(), ..setup })
        };
        let (splits, mut entries) = (splits(&dialogue.halts), Vec::<Self>::new());
        // The commoner guesses come first, and the rest are made only while something is left to explain.
        for form in &forms {
            for bound in BOUNDS {
                let sticks = base.opening.sticks().filter(|_| !is_open);
                entries.extend(splits.iter().filter_map(|&split| guess(split, form, sticks, bound)));
                if entries.iter().any(|entry| entry.is_firm() && entry.is_whole() && !entry.answers_move_prompt()) {
                    return entries;
                }
            }
            let is_first =
                |&split: &usize| split == 0 || !dialogue.halts[split - 1].is_repeated_by(&dialogue.halts[split]);
            let firsts = splits.iter().copied().filter(|split| is_open && is_first(split) && recurs(dialogue, *split));
            for (split, bound) in firsts.take(3).flat_map(|split| BOUNDS.map(|bound| (split, bound))) {
                let is_read = |entry: &Self| entry.answers().len() == split && entry.is_strong() && entry.is_whole();
                if entries.iter().any(|entry| is_read(entry) && entry.trial.our_moves() > 2) {
                    continue;
                }
                let ended = guess(split, form, Some(PLENTY), bound).filter(|entry| entry.has_ended());
                let taken = ended.map(|entry| PLENTY - entry.trial.game.position().sticks());
                let piles = unshown_piles(dialogue, split, base, wish.sticks, taken);
                entries.extend(piles.into_iter().filter_map(|sticks| guess(split, form, Some(sticks), bound)));
            }
            if entries.iter().any(|entry| entry.trial.our_moves() > 2 && entry.is_strong() && entry.is_whole()) {
                break;
            }
        }
        entries
    }

    /// The best first.
    pub(super) fn all_in(dialogue: &Dialogue, base: &Setup, wish: &Wish) -> Vec<Self> {
        let may_have = |heaps| {
            (base.basis.opening == Footing::Unknown || base.opening.has_heaps() == heaps)
                && (base.form.is_none() && base.dialect.form().is_amount()
                    || base.form().first_label().is_some() == heaps)
        };
        let mut entries = if may_have(false) { Self::on_one_pile(dialogue, base, wish) } else { Vec::new() };
        let has_plain_rules = base.basis.amounts.min(base.basis.bans) == Footing::Unknown || base.rules.memory() == 0;
        if may_have(true) && has_plain_rules && !entries.iter().any(|entry| entry.is_firm() && entry.is_smooth()) {
            entries.extend(heaps::entries(dialogue, base, wish));
        }
        entries.sort_by_key(|entry| Reverse(entry.score()));
        let mut best: Vec<Self> = Vec::new();
        for entry in entries {
            let is_rival = best.first().is_none_or(|first| {
                entry.halts.len() <= first.halts.len()
                    || entry.halts.last().map(|halt| halt.key) != first.halts.last().map(|halt| halt.key)
            });
            if best.len() < MOST_ENTRIES && is_rival && !best.iter().any(|other| other.is_like(&entry)) {
                best.push(entry);
            }
        }
        best
    }

    fn read(dialogue: &Dialogue, setup: Setup) -> Option<Self> {
        let split = setup.answers.len();
        let (trial, profile) = rehearse(dialogue, &setup)?;
        let first = trial.game.turns().find(|turn| turn.player == Player::Human)?;
        let refused_first = || trial.refusals.iter().filter(|refusal| refusal.turn == 0);
        // At the opening nothing is banned, so what was refused there and taken later answered a question.
        let is_taken = |take| trial.game.moves().iter().any(|&other| Bid::from(other) == take);
        let was_question = trial.game.first() == Player::Human && refused_first().any(|refusal| is_taken(refusal.take));
        let is_move_prompt = recurs(dialogue, split)
            || (dialogue.halts[split].question.topic == Topic::Unknown
                && trial.first_is_confirmed
                && refused_first().next().is_none());
        let has_rival = trial.game.turns().any(|turn| turn.player == Player::Computer && turn.before < first.before);
        let halts = dialogue.halts[..=split].to_vec();
        (is_move_prompt && has_rival && !was_question).then(|| Self {
            stated: stated(dialogue, split),
            ceiling: if dialogue.reads_keys { 9 } else { u32::MAX },
            setup,
            halts,
            trial,
            forms: Vec::new(),
            has_clear_board: false,
            profile: Arc::new(profile),
        })
    }

    pub fn answers(&self) -> &[String] {
        &self.setup.answers
    }

    /// The pile and the starter of the game that was seen.
    pub fn start(&self) -> (Position, Player) {
        (self.trial.game.opening(), self.trial.game.first())
    }

    /// Whether it reads too well to be chance.
    pub(super) fn is_strong(&self) -> bool {
        if self.has_heaps() {
            return self.has_clear_board;
        }
        let is_tiny = self.trial.game.sticks() < TINY_PILE && self.pile_answer().is_some();
        self.trial.our_moves() > 1 && !is_tiny && (self.shows_pile() || self.ends_with_pile() || self.is_pile_given())
    }

    /// Which of the answers gave the pile, if one did.
    pub(super) fn pile_answer(&self) -> Option<usize> {
        self.answers()
            .iter()
            .position(|answer| answer.parse() == Ok(self.trial.game.sticks()))
            .filter(|_| !self.has_heaps())
    }

    /// Whether its last answer went to the prompt that asks for moves. That is sound only if it was refused.
    pub fn answers_move_prompt(&self) -> bool {
        matches!(self.halts.as_slice(), [.., last, prompt] if last.is_repeated_by(prompt) && last.question.topic == Topic::Unknown)
    }

    pub(super) fn has_heaps(&self) -> bool {
        self.setup.opening.has_heaps()
    }

    /// A heap and then an amount look like a refusal and then a move.
    fn is_smooth(&self) -> bool {
        self.trial.refusals.len() + 1 < self.trial.our_moves() || self.trial.refusals.is_empty()
    }

    fn shows_pile(&self) -> bool {
        self.setup.opening.fixed().is_none() && self.trial.knows_pile
    }

    fn is_pile_given(&self) -> bool {
        self.setup.basis.opening != Footing::Unknown
    }

    fn ends_with_pile(&self) -> bool {
        let game = &self.trial.game;
        let unshown = game.takes().into_iter().max().filter(|_| game.to_move() == Player::Computer);
        self.has_ended() && game.position().sticks() <= u64::from(unshown.unwrap_or(0)) + 1
    }

    /// Whether more of the same game could not improve on it.
    pub(super) fn is_firm(&self) -> bool {
        self.has_clear_board || self.trial.our_moves() > 2 && (self.shows_pile() || self.is_pile_given())
    }

    fn is_whole(&self) -> bool {
        self.trial.end != TrialEnd::Spoilt
    }

    fn has_ended(&self) -> bool {
        matches!(self.trial.end, TrialEnd::Over { .. })
    }

    /// Whether `other`, which reads less well, adds nothing. No guess at the pile does where the program shows it.
    fn is_like(&self, other: &Self) -> bool {
        let outline = |entry: &Self| (entry.halts.len(), entry.setup.form.clone(), entry.has_heaps());
        outline(self) == outline(other) && (self.setup.opening == other.setup.opening || self.shows_pile())
    }

    fn score(&self) -> impl Ord + use<> {
        let may_ask_move = self.halts.last().is_some_and(|halt| halt.question.topic == Topic::Unknown);
        let is_plain = (self.setup.form.is_none(), self.setup.opening.fixed().is_none());
        let pile = (self.shows_pile(), self.ends_with_pile());
        (
            self.is_strong(),
            self.has_heaps() && self.is_strong(),
            self.trial.our_moves(),
            pile,
            may_ask_move,
            Reverse(self.halts.len()),
            is_plain,
        )
    }

    /// The answers without those that seem to have been refused, if any were.
    pub(super) fn pruned(&self) -> Option<Vec<String>> {
        let kept = self.halts.windows(2).filter(|pair| {
            let is_same =
                pair[0].prompt() == pair[1].prompt() || Some(pair[1].key) == self.halts.last().map(|last| last.key);
            !(is_same && pair[0].is_repeated_by(&pair[1]))
        });
        Some(kept.map(|pair| pair[0].typed.clone()).collect::<Vec<_>>()).filter(|kept| kept != self.answers())
    }

    pub(super) fn asked(&self) -> Vec<(String, String)> {
        self.halts
            .iter()
            .zip(self.answers())
            .map(|(halt, answer)| (halt.wording().to_owned(), answer.clone()))
            .collect()
    }
}

/// The halts that may be the first move prompt. One that has come back with several kinds of news is past that.
fn splits(halts: &[Halt]) -> Vec<usize> {
    const MOST_COMPLAINTS: usize = 2;
    let may_be_first = |&split: &usize| {
        let earlier =
            halts[..split].iter().filter(|halt| halt.key == halts[split].key && halt.question.topic == Topic::Unknown);
        earlier.map(|halt| &halt.lines).collect::<BTreeSet<_>>().len() <= MOST_COMPLAINTS
    };
    (0..halts.len().min(MOST_ANSWERS)).take_while(may_be_first).collect()
}

/// For a game that begins after the first `split` halts.
pub(super) fn for_trial(dialogue: &Dialogue, split: usize, base: &Setup, rules: Rules, opening: Opening) -> Setup {
    let answers = dialogue.halts[..split].iter().map(|halt| halt.typed.clone()).collect();
    Setup { rules, opening, answers, enforce_first: false, is_trial: true, ..base.clone() }
}

pub(super) fn recurs(dialogue: &Dialogue, split: usize) -> bool {
    dialogue.halts[split + 1..].iter().any(|later| later.key == dialogue.halts[split].key)
}

/// Feeds the dialogue to a referee for as long as that wants what was typed. A walk makes no sense of heaps, so there it
/// stops at the first move.
pub(super) fn rehearse(dialogue: &Dialogue, setup: &Setup) -> Option<(Trial, Profile)> {
    let mut referee = Referee::new(Arc::new(setup.clone()), Arc::new(Profile::with_answers(setup.answers.len())));
    let mut step = Step::Listen;
    for (at, event) in dialogue.events.iter().enumerate() {
        let next = dialogue.events.get(at + 1);
        let event = match (&step, event) {
            (Step::Listen, Event::Waiting(_)) if next.is_some_and(|next| next.typed().is_none()) => continue,
            (Step::Listen, Event::Waiting(_)) => Event::Waiting(Wait::Settled),
            (Step::Listen, event) if event.typed().is_none() => event.clone(),
            (Step::Answer(wanted), Event::Answer(typed)) if wanted == typed => event.clone(),
            (Step::Move, _) if setup.opening.has_heaps() => {
                let is_due = at == dialogue.halts[setup.answers.len()].at;
                return referee
                    .trial(None)
                    .filter(|_| is_due)
                    .map(|trial| (trial, Profile::with_answers(setup.answers.len())));
            }
            (Step::Move, Event::Answer(typed)) if at >= dialogue.halts[setup.answers.len()].at => {
                let Some(event) = as_move(&referee, typed) else { break };
                event
            }
            _ => break,
        };
        step = referee.feed(&event);
    }
    referee.trial(if let Step::Done(ruling) = &step { Some(ruling) } else { None }).zip(referee.profile())
}

fn as_move(referee: &Referee, typed: &str) -> Option<Event> {
    let game = referee.game()?;
    let takes = Form::amounts_in(typed, game.position().sticks(), game.sticks());
    let listed = referee.listed_moves().into_iter().map(i64::from);
    listed
        .chain(takes)
        .map(|take| referee.event_for(Reply::Take(take.into())))
        .find(|event| event.typed() == Some(typed))
}

/// Guesses at a pile that the opening does not show as one. `taken` is the sum of the moves, if the game has ended.
fn unshown_piles(dialogue: &Dialogue, split: usize, base: &Setup, wished: Option<u64>, taken: Option<u64>) -> Vec<u64> {
    let digits = |text: &String| {
        text.rsplit(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u64>().ok()).collect::<Vec<_>>()
    };
    let before = dialogue.halts[..=split].iter().rev().enumerate();
    let written = before.flat_map(|(back, halt)| halt.lines.iter().rev().chain((back > 0).then_some(&halt.typed)));
    let written = written.flat_map(digits).filter(|&number| number > 4).take(PILES_OF_A_KIND);
    // What is left after the first exchange, with both moves put back.
    let restored = dialogue.halts[split..].windows(2).take(2).flat_map(|pair| {
        let lines: Vec<_> = pair[1].lines.iter().map(|line| base.dialect.read(line)).collect();
        let mentions = lines.iter().flat_map(|line| line.mentions.iter().map(|mention| mention.value));
        let shown = mentions.chain(lines.iter().flat_map(|line| line.glyphs.iter().map(|&(_, count)| count)));
        let shown: Vec<_> = shown.filter_map(|number| u64::try_from(number).ok()).collect();
        let (ours, left) = (pair[0].typed.parse().unwrap_or(0_u32), shown.iter().copied().max().unwrap_or(0));
        let its = shown.into_iter().filter(move |&take| take < left);
        [0].into_iter().chain(its).map(move |take| left + take + u64::from(ours)).take(PILES_OF_A_KIND)
    });
    let mut piles = Vec::new();
    for pile in
        wished.into_iter().chain(written).chain(restored).chain(taken.into_iter().flat_map(|sum| [sum, sum + 1]))
    {
        if (5..=MAX_STICKS).contains(&pile) && !piles.contains(&pile) {
            piles.push(pile);
        }
    }
    piles
}

/// What its words say of the amounts. A limit that changes from turn to turn is none.
fn stated(dialogue: &Dialogue, split: usize) -> Vec<Vec<u32>> {
    let read = |halt: &Halt| stated_amounts(&halt.lines.iter().map(String::as_str).collect::<Vec<_>>());
    let in_play: Vec<_> = dialogue.halts[split..].iter().take(3).filter_map(|halt| read(halt).pop()).collect();
    if in_play.len() > 2 && in_play[1] != in_play[2] {
        return Vec::new();
    }
    let is_limit = |halt: &&Halt| halt.question.topic == Topic::Limit;
    let answered = dialogue.halts[..split].iter().filter(is_limit).filter_map(|halt| halt.typed.parse::<u16>().ok());
    let earlier = dialogue.halts[..=split].iter().rev().flat_map(|halt| read(halt).into_iter().rev());
    in_play.into_iter().rev().chain(answered.map(|max| (1..=max.into()).collect())).chain(earlier).collect()
}
