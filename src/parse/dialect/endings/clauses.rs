//! A tagged sentence cut into clauses, each marked if it states no fact.

use super::names::Item;
use crate::parse::words::symbols::{ASK, COLON, GAP};
use crate::parse::words::tags::{Role, Tag};

/// A longer clause is never wholly known, and cutting it keeps the work linear.
const LONGEST: usize = 48;

#[derive(Debug)]
pub(super) struct Clause<'a> {
    /// Without fillers.
    pub items: Vec<Item<'a>>,
    /// The mark or conjunction before it.
    pub joint: Tag,
    /// A rule, a promise, a question or a score.
    pub is_idle: bool,
    /// Something else in the sentence may make it one.
    pub is_doubtful: bool,
}

impl Clause<'_> {
    pub fn has(&self, tag: Tag) -> bool {
        self.items.iter().any(|item| item.tag == tag)
    }

    pub fn result(&self) -> Option<usize> {
        self.items.iter().position(|item| item.tag.is_result())
    }

    pub fn roles(&self) -> impl DoubleEndedIterator<Item = (usize, Role)> {
        self.items.iter().enumerate().filter_map(|(index, item)| Some((index, item.role()?)))
    }

    pub fn acts(&self) -> bool {
        self.result().is_some() || [Tag::Move, Tag::Turn, Tag::Stuck].into_iter().any(|tag| self.has(tag))
    }

    /// "The winner is" or "Has won", which a name must complete.
    fn is_heading(&self, is_named: bool) -> bool {
        self.result().is_some_and(|at| {
            matches!(self.items[at].tag, Tag::Winner | Tag::Loser)
                || is_named && matches!(self.items[at].tag, Tag::Win | Tag::Lose)
        }) && self.items.iter().all(|item| item.tag.is_result() || matches!(item.tag, Tag::Be | Tag::Game | Tag::To))
    }

    /// Reads "whoever took the last (you) loses" as "you lose". Whether it did.
    fn resolve(&mut self) -> bool {
        let is_named = |item: &Item<'_>| item.role().is_some() && item.symbols[0].is_bracketed;
        let (Some(named), Tag::Whoever) = (self.items.iter().position(is_named), self.items[0].tag) else {
            return false;
        };
        self.items.drain(..named);
        true
    }

    /// Where a second clause began unmarked, as in "I win you lose", given that a result comes next.
    fn seam(&self) -> Option<usize> {
        let (at, _) = self.roles().next_back()?;
        let (head, tail) = self.items.split_at(at);
        let is_whole = head.iter().any(|item| item.role().is_some())
            && head.iter().any(|item| item.tag.is_result())
            && !head.iter().any(|item| matches!(item.tag, Tag::Unknown | Tag::Hedge | Tag::Whoever | Tag::Tally))
            && !matches!(head.last()?.tag, Tag::To | Tag::By | Tag::Against | Tag::Beat | Tag::Beaten | Tag::Not);
        (is_whole && tail[1..].iter().all(|item| matches!(item.tag, Tag::Be | Tag::Not))).then_some(at)
    }
}

pub(super) fn cut<'a>(items: &[Item<'a>]) -> Vec<Clause<'a>> {
    let begin = |joint, items| Clause { items, joint, is_idle: false, is_doubtful: false };
    let mut clauses = Vec::new();
    let mut open = begin(Tag::Filler, Vec::new());
    let mut is_question = false;
    for (index, &item) in items.iter().enumerate() {
        let next = items.get(index + 1);
        let fresh = match item.tag {
            Tag::Offer => break,
            Tag::Mark(ASK) => {
                is_question = true;
                break;
            }
            Tag::Filler => continue,
            Tag::Who(Role::Player) if is_named(items, index) => continue,
            Tag::Mark(COLON) if open.is_heading(is_lone_name(&items[index + 1..])) => {
                open.items.push(Item { tag: Tag::Be, ..item });
                continue;
            }
            Tag::Mark(_) | Tag::And | Tag::So | Tag::But => begin(item.tag, Vec::new()),
            // "Sticks left: 0 You win".
            Tag::Who(Role::I | Role::You) if matches!(open.items[..], [Item { tag: Tag::Number, .. }]) => {
                begin(Tag::Filler, vec![item])
            }
            // After "to", an object's form marks no object: "der Sieg geht an mich".
            Tag::Against if open.items.last().is_some_and(|last| last.tag == Tag::To) => continue,
            _ if open.items.len() >= LONGEST => {
                open.is_idle = true;
                continue;
            }
            _ => {
                let seam = if item.tag.is_result() { open.seam() } else { None };
                open.items.push(item);
                let Some(seam) = seam else { continue };
                begin(Tag::Filler, open.items.split_off(seam))
            }
        };
        // "You win... a lesson in humility".
        if item.symbols[0].is_ellipsis && open.result().is_some() {
            let rest = || items[index + 1..].iter().take_while(|item| !matches!(item.tag, Tag::Mark(_)));
            open.is_idle |= next.is_some_and(|next| !next.is_capital())
                && rest().any(|item| matches!(item.tag, Tag::Unknown | Tag::Hedge));
        }
        let closed = std::mem::replace(&mut open, fresh);
        if !closed.items.is_empty() {
            clauses.push(closed);
        } else if matches!(closed.joint, Tag::And | Tag::But) {
            open.joint = closed.joint;
        }
    }
    clauses.extend((!open.items.is_empty()).then_some(open));
    set_aside(&mut clauses, is_question);
    clauses
}

fn is_lone_name(items: &[Item<'_>]) -> bool {
    let mut words = items.iter().filter(|item| !matches!(item.tag, Tag::Mark(_) | Tag::Filler));
    words.all(|item| item.role().is_some() || item.tag == Tag::Unknown && item.is_capital())
}

/// Whether the "player" at `index` only introduces or follows a name.
fn is_named(items: &[Item<'_>], index: usize) -> bool {
    let beside = [index.checked_sub(1), Some(index + 1)].into_iter().filter_map(|at| items.get(at?));
    beside.filter_map(Item::role).any(|role| matches!(role, Role::Name(_) | Role::Machine | Role::Person | Role::Rival))
}

fn set_aside(clauses: &mut [Clause<'_>], is_question: bool) {
    let is_conditional = clauses.iter().any(|clause| clause.has(Tag::If));
    let is_table = clauses.iter().skip(1).any(|clause| clause.joint == Tag::Mark(GAP) && clause.result().is_some())
        && clauses.iter().filter(|clause| clause.result().is_some()).count() > 1
        && clauses.iter().all(|clause| clause.items.len() <= 2)
        && !clauses.iter().flat_map(Clause::roles).any(|(_, role)| role == Role::I);
    let mut is_ahead = false;
    for index in 0..clauses.len() {
        let is_resolved = clauses[index].resolve();
        let (clause, before) = (&clauses[index], index.checked_sub(1).map(|at| &clauses[at]));
        is_ahead &= !matches!(clause.joint, Tag::But | Tag::So);
        is_ahead |= clause.has(Tag::Ahead) || clause.has(Tag::If);
        let next = clauses.get(index + 1).filter(|next| matches!(next.joint, Tag::Mark(COLON | GAP)));
        let is_counted = next.is_some_and(|next| next.items[0].tag == Tag::Number);
        let is_score = clause.result().is_some() && (is_counted || clause.has(Tag::Number));
        // "I will be back, and win".
        let goes_on = before.is_some_and(|before| before.is_idle) && clause.roles().next().is_none();
        let is_asked = is_question && index + 1 == clauses.len();
        // "Take the last one and you lose".
        let is_threat = clause.joint == Tag::And
            && before.is_some_and(|before| {
                let first = before.items[0].tag;
                before.is_idle || first == Tag::Move || before.has(Tag::Unknown) && !matches!(first, Tag::Who(_))
            });
        let is_idle = is_ahead || is_score || is_table || is_asked;
        let is_idle = is_idle || [Tag::Hedge, Tag::Whoever, Tag::Tally].into_iter().any(|tag| clause.has(tag));
        let is_idle = is_idle || goes_on && clause.result().is_some();
        clauses[index].is_idle |= is_idle;
        clauses[index].is_doubtful = is_conditional || is_question || is_threat || is_resolved;
    }
}
