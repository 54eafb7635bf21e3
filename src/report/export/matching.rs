//! Whose rows each piece of work has. A mark in the wrong row is worse than none, so every doubt leaves it out.

use std::collections::{HashMap, HashSet};

use super::{Roll, Row, Work, names};
use crate::class::Platform;
use crate::text::{list, quote};

/// The surest sign comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum By {
    Id,
    Group,
    Name,
}

pub(super) struct Match {
    pub by: By,
    /// Indices into the roll. Only a group has more than one.
    pub rows: Vec<usize>,
}

/// For each of `works`, its rows, or a sentence on why it has none.
pub(super) fn pair(works: &[Work], roll: &Roll) -> Vec<Result<Match, String>> {
    let index = Index {
        roll,
        ids: indices(roll.rows.iter().map(|row| Some(row.id.clone()))),
        groups: indices(roll.rows.iter().map(|row| row.group.as_deref().map(names::of_group))),
        people: indices(roll.rows.iter().map(|row| row.name.as_deref().map(names::of_person))),
        namesakes: indices(works.iter().map(|work| Some(names::of_person(&work.place.student.name)))),
    };
    let claims: Vec<_> = works.iter().map(|work| index.claim(work)).collect();
    let mut claimants = HashMap::<_, Vec<_>>::new();
    for (work, claim) in claims.iter().enumerate() {
        let Ok(Match { by, rows }) = claim else { continue };
        rows.iter().for_each(|&row| claimants.entry(row).or_default().push((work, *by)));
    }
    let settle = |(work, claim): (usize, Result<Match, String>)| {
        let claim = claim?;
        let mut rivals = claim.rows.iter().flat_map(|row| &claimants[row]);
        match rivals.find(|&&(other, by)| other != work && by <= claim.by) {
            Some(&(other, _)) => Err(format!("The work of {} is for the same row.", quote(&works[other].place.title))),
            None => Ok(claim),
        }
    };
    claims.into_iter().enumerate().map(settle).collect()
}

type Indices = HashMap<String, Vec<usize>>;

struct Index<'a> {
    roll: &'a Roll,
    ids: Indices,
    groups: Indices,
    people: Indices,
    /// Into the works.
    namesakes: Indices,
}

impl Index<'_> {
    fn claim(&self, work: &Work) -> Result<Match, String> {
        let name = &work.place.student.name;
        if let Some(rows) = self.groups.get(&names::of_group(name)) {
            return self.by_group(name, rows);
        }
        match work.id_on(self.roll.platform) {
            // A group's id may be some student's too.
            Some(_) if self.roll.has_groups() => Err("No row names this group.".to_owned()),
            Some(_) if work.mark.id.is_none() => Err("Another submission has the same id.".to_owned()),
            // Whoever has this name under another id is someone else.
            Some(id) => self.by_id(name, id),
            None => self.by_name(name),
        }
    }

    fn by_id(&self, name: &str, id: &str) -> Result<Match, String> {
        match self.ids.get(id).map_or(&[][..], Vec::as_slice) {
            [] => Err(format!("No row has the id {}.", quote(id))),
            // Canvas gives a group's work the id of a member, but Moodle gives it a number from another series.
            &[at] if self.roll.platform == Platform::Moodle && !is_called(&self.roll.rows[at], name) => {
                Err(format!("Its id is that of {}, which is another name.", self.roll.rows[at].label()))
            }
            &[at] => Ok(Match { by: By::Id, rows: vec![at] }),
            _ => Err(format!("More than one row has the id {}.", quote(id))),
        }
    }

    fn by_group(&self, name: &str, rows: &[usize]) -> Result<Match, String> {
        let spellings: HashSet<_> = rows.iter().map(|&at| self.roll.rows[at].group.as_deref()).collect();
        if spellings.len() > 1 {
            return Err(format!("More than one group has a name like {}.", quote(name)));
        }
        Ok(Match { by: By::Group, rows: rows.to_vec() })
    }

    fn by_name(&self, name: &str) -> Result<Match, String> {
        let key = names::of_person(name);
        match self.people.get(&key).map_or(&[][..], Vec::as_slice) {
            [] => Err("It has no id on this platform, and no row has its name.".to_owned()),
            [_] if self.namesakes.get(&key).is_some_and(|all| all.len() > 1) => {
                Err("It has no id on this platform, and another submission has the same name.".to_owned())
            }
            &[at] => Ok(Match { by: By::Name, rows: vec![at] }),
            rows => {
                let labels: Vec<_> = rows.iter().map(|&at| self.roll.rows[at].label()).collect();
                Err(format!("It could be {}.", list(&labels, "or")))
            }
        }
    }
}

/// Whether the row's name does not speak against `name`.
pub(super) fn is_called(row: &Row, name: &str) -> bool {
    row.name.as_ref().is_none_or(|listed| names::are_alike(name, listed) || names::are_alike(name, &row.alias))
}

fn indices(keys: impl Iterator<Item = Option<String>>) -> Indices {
    let mut all = Indices::new();
    for (at, key) in keys.enumerate() {
        key.filter(|key| !key.is_empty()).into_iter().for_each(|key| all.entry(key).or_default().push(at));
    }
    all
}
