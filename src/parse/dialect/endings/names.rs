//! Who is who: a name belongs to whoever was seen to move under it.

use super::Seen;
use super::runs::{Run, heading, labels_of_copy, movers, with_runs};
use crate::parse::words::WordId;
use crate::parse::words::symbols::{self, ASK, COLON, COMMA, Symbol};
use crate::parse::words::tags::{ENGLISH, Role, TAGS, Tag};
use crate::theory::game::Player::{self, Computer, Human};

/// A game has only a few wordings.
const MOST_NAMES: usize = 32;

/// A tagged phrase.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item<'a> {
    pub tag: Tag,
    pub symbols: &'a [Symbol],
    /// One phrase gave it and its neighbour, as a verb form gives its person.
    pub is_idiom: bool,
}

impl Item<'_> {
    pub fn touches(&self, next: &Self) -> bool {
        self.symbols.last().is_some_and(|last| next.symbols[0].start <= last.end + 1)
    }

    pub fn is_capital(&self) -> bool {
        self.symbols[0].is_capital
    }

    pub fn role(&self) -> Option<Role> {
        if let Tag::Who(role) = self.tag { Some(role) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Role(Role),
    Proper(Vec<WordId>),
    /// A noun such as "computer".
    Common(Vec<WordId>),
}

/// How a name came by its seat. The stronger evidence comes first, and wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    Moved,
    Asked,
    Deduced,
    Guessed,
}

#[derive(Default)]
pub(super) struct Names {
    placed: Vec<(Name, Player, Proof)>,
    /// The program says "you" to its own player too.
    pub shares_you: bool,
}

impl Names {
    pub fn learn(seen: &Seen<'_>) -> Self {
        let mut names = Self::default();
        let answers: Vec<_> = seen.answers.iter().take(MOST_NAMES).filter_map(|text| answered(text)).collect();
        for (wordings, seat) in [(&seen.computer, Computer), (&seen.human, Human)] {
            for text in wordings {
                with_runs(text, |items, runs| {
                    movers(items, runs).for_each(|run| names.place(run.name(items), seat, Proof::Moved));
                });
            }
        }
        names.shares_you = names.has(Computer, |name| *name == Name::Role(Role::You))
            && (names.is_named(Computer) || names.has(Human, |name| *name == Name::Role(Role::You)));
        for text in &seen.prompts {
            with_runs(text, |items, runs| runs.iter().for_each(|run| names.hear_prompt(items, run, &answers)));
        }
        names.hear_labels(seen);
        let mut actors = Vec::new();
        for text in &seen.asides {
            with_runs(text, |items, runs| {
                for run in runs.iter().filter(|run| run.opens(items)) {
                    let (name, rest) = (run.name(items), &items[run.end..]);
                    // With the computer unseen, a "Player" who acts may be either seat.
                    if name == Name::Role(Role::Player) && run.next(items) == Some(Tag::Move) && !names.knows_computer()
                    {
                        names.place(name.clone(), Human, Proof::Guessed);
                    }
                    if !name.is_proper() {
                        continue;
                    }
                    let asks = rest.last().is_some_and(|item| item.tag == Tag::Mark(ASK));
                    names.shares_you |= names.has(Computer, |known| *known == name)
                        && !names.speaks()
                        && (run.next(items) == Some(Tag::Mark(COMMA)) || asks)
                        && rest.iter().any(|item| item.tag == Tag::Who(Role::You));
                    if run.next(items) == Some(Tag::Move) && actors.len() < MOST_NAMES && !actors.contains(&name) {
                        actors.push(name);
                    }
                }
            });
        }
        // A rank is placed by its fellow, and the only name that we typed is likelier ours.
        actors.retain(|name| match name {
            Name::Role(role) => !matches!(names.seat(*role), Some((_, true))),
            _ => names.find(name).is_none() && answers != std::slice::from_ref(name),
        });
        names.deduce(&answers, &actors);
        names
    }

    /// The label that stands before our prompts is ours, where the same words give the computer another.
    fn hear_labels(&mut self, seen: &Seen<'_>) {
        let copies = seen.prompts.iter().flat_map(|prompt| seen.computer.iter().map(move |lead| (prompt, lead)));
        let mut pairs: Vec<_> = copies.filter_map(|(prompt, lead)| labels_of_copy(prompt, lead)).collect();
        let mut headings = seen.turn.iter().rev().filter_map(|line| heading(line));
        let (last, before) = (headings.next(), headings.next());
        pairs.extend(
            last.zip(before).filter(|(last, before)| last.0 == before.0).map(|(last, before)| (last.1, before.1)),
        );
        for (ours, its) in pairs.into_iter().filter(|(ours, its)| ours != its) {
            self.place(ours, Human, Proof::Asked);
            self.place(its, Computer, Proof::Asked);
        }
    }

    fn hear_prompt(&mut self, items: &[Item<'_>], run: &Run, answers: &[Name]) {
        let (name, next) = (run.name(items), run.next(items));
        let is_player = matches!(name, Name::Role(Role::Rank(..))) || answers.contains(&name);
        let rest = &items[run.end..];
        let takes = next == Some(Tag::Move) && !rest.iter().any(|item| item.role().is_some());
        let is_called = matches!(name, Name::Role(Role::I | Role::Player)) && next == Some(Tag::Mark(COMMA));
        // "How many do I take?"
        if name == Name::Role(Role::I) && takes && rest.get(1).is_some_and(|item| item.tag == Tag::Mark(ASK)) {
            self.place(name.clone(), Human, Proof::Guessed);
        }
        let is_addressed = match next {
            _ if is_called => run.opens(items),
            _ if !name.is_proper() && !is_player => return,
            Some(Tag::Move) => takes && is_player && !rest.iter().any(|item| item.tag == Tag::Number),
            Some(Tag::Mark(COMMA) | Tag::Turn) => run.opens(items),
            // "HAL: how many?" may name the speaker.
            Some(Tag::Mark(COLON)) if run.start == 0 && rest.len() > 1 => matches!(name, Name::Role(_)),
            Some(Tag::Mark(_)) | None => run.opens(items) && (is_player || run.start > 0 && run.follows_comma(items)),
            _ => run.opens(items) && matches!(name, Name::Role(_)),
        };
        if is_addressed {
            // We may have typed the very name that the computer moves under.
            let proof = if is_called || answers.contains(&name) { Proof::Moved } else { Proof::Asked };
            self.place(name, Human, proof);
        }
    }

    /// Places what we typed, and who was only heard to act.
    fn deduce(&mut self, answers: &[Name], actors: &[Name]) {
        let free: Vec<_> = answers.iter().filter(|name| name.is_proper() && self.find(name).is_none()).collect();
        let theirs = self.has(Computer, |name| name.is_proper() || matches!(name, Name::Common(_)));
        let ours = self.has(Human, |name| answers.contains(name));
        for actor in actors.iter().filter(|_| !theirs) {
            self.place(actor.clone(), Computer, Proof::Guessed);
        }
        for &name in &free {
            let proof = if free.len() == 1 && theirs != ours { Proof::Deduced } else { Proof::Guessed };
            if self.find(name).is_none() {
                self.place(name.clone(), if ours && !theirs { Computer } else { Human }, proof);
            }
        }
        // "Computer" may have answered a menu, or have named us.
        for name in answers.iter().filter(|name| !name.is_proper()) {
            if self.find(name).is_none() && self.is_named(Computer) && !self.is_named(Human) && !ours {
                self.place(name.clone(), Human, Proof::Guessed);
            }
        }
        // "HAL" for "HAL 9000".
        let is_unknown = |word| TAGS.phrase(ENGLISH, &[Symbol::at(word, 0, 0)]).1 == [Tag::Unknown];
        for (name, seat, _) in self.placed.clone() {
            let Name::Proper(words) = name else { continue };
            for &word in words.iter().filter(|&&word| words.len() > 1 && is_unknown(word)) {
                self.place(Name::Proper(vec![word]), seat, Proof::Guessed);
            }
        }
    }

    fn place(&mut self, name: Name, seat: Player, proof: Proof) {
        let entry = (name, seat, proof);
        if self.placed.len() < MOST_NAMES && !self.placed.contains(&entry) {
            self.placed.push(entry);
        }
    }

    fn has(&self, seat: Player, test: impl Fn(&Name) -> bool) -> bool {
        self.placed.iter().any(|(name, its, proof)| *its == seat && *proof < Proof::Guessed && test(name))
    }

    fn is_named(&self, seat: Player) -> bool {
        self.has(seat, Name::is_proper)
    }

    /// Whether the seat seems to go by anything but a pronoun.
    fn may_be_named(&self, seat: Player) -> bool {
        let is_pronoun = |name: &Name| matches!(name, Name::Role(Role::I | Role::You | Role::It));
        self.placed.iter().any(|(name, its, _)| *its == seat && !is_pronoun(name))
    }

    /// Whether the computer calls itself "I".
    pub fn speaks(&self) -> bool {
        self.has(Computer, |name| *name == Name::Role(Role::I))
    }

    pub fn has_moved(&self, role: Role) -> bool {
        self.find(&Name::Role(role)).is_some()
    }

    /// Whether `role` tells nothing: either seat may go by it, or both have other names, as in "Logic wins".
    pub fn is_blank(&self, role: Role) -> bool {
        if role == Role::Stranger {
            return self.is_named(Human) && self.has(Computer, |name| *name != Name::Role(Role::I));
        }
        let name = if let Role::Name(index) = role { &self.placed[index].0 } else { &Name::Role(role) };
        match self.find(name) {
            Some(Some((Computer, _))) => role == Role::You && !self.shares_you,
            Some(None) => role != Role::You,
            _ => false,
        }
    }

    pub fn knows_computer(&self) -> bool {
        self.has(Computer, |_| true)
    }

    pub fn is_proper(&self, role: Role) -> bool {
        matches!(role, Role::Rank(..)) || matches!(role, Role::Name(index) if self.placed[index].0.is_proper())
    }

    /// A name's seat and whether that is sure: `Some(None)` if both have used it.
    fn find(&self, name: &Name) -> Option<Option<(Player, bool)>> {
        let uses = || self.placed.iter().filter(|(known, ..)| known == name);
        let &(_, seat, proof) = uses().min_by_key(|(.., proof)| *proof)?;
        let is_shared = uses().any(|&(_, other, its)| other != seat && its == proof);
        Some((!is_shared).then_some((seat, proof < Proof::Guessed)))
    }

    /// The seat that `role` means in this game, and whether that is sure.
    pub fn seat(&self, role: Role) -> Option<(Player, bool)> {
        let seen = |role| self.find(&Name::Role(role));
        let other = |(seat, sure): (Player, bool)| (seat.other(), sure);
        let is = |role, seat| seen(role).flatten().is_some_and(|(its, _)| its == seat);
        let is_flipped = || is(Role::I, Human) || is(Role::Rank(b'r', 1), Human) || is(Role::Rank(b'r', 3), Computer);
        match (role, seen(role)) {
            (Role::You, _) if self.shares_you => Some((Human, false)),
            (Role::You, Some(Some((Computer, _)))) => Some((Computer, false)),
            (_, Some(seat)) => seat,
            (Role::Given(seat), _) => Some((seat, true)),
            (Role::Name(index), _) => self.find(&self.placed[index].0)?,
            (Role::I, _) if is_flipped() || is(Role::You, Computer) => Some((Human, false)),
            (Role::I | Role::Machine, _) => Some((Computer, true)),
            (Role::You, _) => Some((Human, !is(Role::I, Human) && !is(Role::Rank(b'r', 3), Computer))),
            (Role::It, _) => Some((Computer, false)),
            (Role::Person, _) => Some((Human, true)),
            (Role::Player, _) => Some((Human, !self.is_named(Computer))),
            (Role::MyRival, _) => self.seat(Role::I).map(other),
            (Role::YourRival, _) => self.seat(Role::You).map(other),
            // "Red took the last, so the opponent wins" does not mean Red.
            (Role::Rival, _) => Some((Computer, !self.knows_computer())),
            (Role::Rank(series, place), _) => {
                let siblings: Vec<_> = (0..4).filter_map(|its| seen(Role::Rank(series, its))).collect();
                let counted = || b"nor".iter().find_map(|&other| seen(Role::Rank(other, place))).flatten();
                match siblings[..] {
                    [sibling] => sibling.map(other),
                    [] if (series, place) == (b'r', 3) => Some((Human, true)),
                    // The first player need not be Player 1.
                    _ => counted().map(|(seat, _)| (seat, false)).or_else(|| self.seat(Role::Stranger)),
                }
            }
            (Role::Stranger, _) => match (self.may_be_named(Computer), self.is_named(Human)) {
                (true, false) => Some((Human, false)),
                (false, true) => Some((Computer, false)),
                _ => None,
            },
        }
    }

    /// `symbols` as phrases of one language, or names. `given` is what the user's patterns make of the next symbols.
    pub fn tag<'a>(
        &self,
        language: usize,
        mut symbols: &'a [Symbol],
        given: impl Fn(&[Symbol]) -> Option<(usize, Tag)>,
    ) -> Vec<Item<'a>> {
        let mut items = Vec::with_capacity(symbols.len() + 2);
        while let Some(first) = symbols.first() {
            let (length, tags) = TAGS.phrase(language, symbols);
            let named = self.placed.iter().enumerate().filter_map(|(index, (name, ..))| {
                let (Name::Proper(words) | Name::Common(words)) = name else { return None };
                let is_here = symbols.iter().map(|symbol| &symbol.word).take(words.len()).eq(words);
                (is_here && (words.len() > 1 || !first.is_number)).then_some((words.len(), Tag::Who(Role::Name(index))))
            });
            let mark = first.is_mark().then_some((1, Tag::Mark(first.word)));
            let own =
                named.chain(given(symbols)).chain(mark).max_by_key(|&(its, _)| its).filter(|&(its, _)| its >= length);
            let (length, tags) = own.as_ref().map_or((length, tags), |(its, tag)| (*its, std::slice::from_ref(tag)));
            items.extend(tags.iter().map(|&tag| Item { tag, symbols: &symbols[..length], is_idiom: tags.len() > 1 }));
            symbols = &symbols[length..];
        }
        items
    }
}

impl Name {
    pub fn is_proper(&self) -> bool {
        matches!(self, Self::Proper(_) | Self::Role(Role::Rank(..)))
    }
}

/// The name that an answer is, unless it is a number, a letter or a word such as "yes".
fn answered(text: &str) -> Option<Name> {
    let symbols = symbols::split(text, 0);
    let is_name = (1..=4).contains(&symbols.len())
        && text.trim().chars().nth(1).is_some()
        && !symbols.iter().any(Symbol::is_mark);
    let words = symbols.iter().map(|symbol| symbol.word).collect();
    match is_name.then(|| TAGS.phrase(ENGLISH, &symbols))? {
        (length, [Tag::Who(Role::Machine)]) if length == symbols.len() => Some(Name::Common(words)),
        (_, [Tag::Unknown | Tag::Who(Role::Machine)]) => Some(Name::Proper(words)),
        _ => None,
    }
}
