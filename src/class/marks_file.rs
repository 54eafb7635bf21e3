//! The file in `--out` that holds a class's marks. The sheet and the pages are made from it. See docs/grading.md.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::check::Mark;
use super::names::folder_name;
use super::platforms::Student;

/// The format that this release writes, and the newest that it reads.
const VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct MarksFile {
    nehmen_marks: u64,
    /// The latest assignment: its digest, and a sentence on its game.
    pub assignment: String,
    pub assigned: String,
    pub records: Vec<Record>,
    /// The digest of each file that was made from this one, by its path from here.
    pub written: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub place: Place,
    /// `None` if grading was stopped before there was a mark.
    pub inputs: Option<Inputs>,
    pub mark: Mark,
}

/// A student's place in the class, which stays theirs from one run to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Place {
    pub student: Student,
    /// Their name, with their id if another has it too.
    pub title: String,
    /// Under `students/`.
    pub folder: String,
}

/// All that a mark depends on. The first three are digests.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Inputs {
    pub files: String,
    /// The rules and the rubric.
    pub assignment: String,
    /// The flags for driving a program.
    pub driving: String,
    pub release: String,
}

impl Default for MarksFile {
    fn default() -> Self {
        Self {
            nehmen_marks: VERSION,
            assignment: String::new(),
            assigned: String::new(),
            records: Vec::new(),
            written: BTreeMap::new(),
        }
    }
}

impl MarksFile {
    pub fn parse(text: &str) -> Result<Self, String> {
        let damaged = |error| format!("it is damaged: {error}");
        let file: Value = serde_json::from_str(text).map_err(damaged)?;
        if let Some(version) = file["nehmen_marks"].as_u64().filter(|&version| version > VERSION) {
            return Err(format!("marks version {version} needs a newer nehmen; this reads {VERSION}"));
        }
        let file = Self::deserialize(file).map_err(damaged)?;
        let is_plain = |folder: &str| !folder.is_empty() && folder.chars().all(|c| c.is_alphanumeric() || c == '-');
        match file.records.iter().find(|record| !is_plain(&record.place.folder)) {
            Some(record) => Err(format!("it is damaged: {:?} is no student's folder", record.place.folder)),
            None => Ok(file),
        }
    }

    pub fn record_at(&self, place: &Place) -> Option<&Record> {
        self.records.iter().find(|record| record.place.folder == place.folder)
    }

    pub fn enter(&mut self, record: Record) {
        match self.records.iter_mut().find(|old| old.place.folder == record.place.folder) {
            Some(old) => *old = record,
            None => self.records.push(record),
        }
    }

    /// The place of each of `students`: the one that they have here, or else a new one.
    pub fn places(&self, students: &[Student]) -> Vec<Place> {
        let known: Vec<_> = self.records.iter().map(|record| &record.place).collect();
        let by_id: HashMap<_, _> =
            known.iter().filter_map(|place| Some((platform_id(&place.student)?, *place))).collect();
        let (mut by_name, mut arriving) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
        known.iter().for_each(|place| by_name.entry(&place.student.name).or_default().push(*place));
        students.iter().for_each(|student| *arriving.entry(&student.name).or_default() += 1);
        let mut taken: HashSet<_> = known.iter().map(|place| place.folder.to_lowercase()).collect();
        let mut claimed: HashSet<_> =
            students.iter().filter_map(|student| Some(&by_id.get(&platform_id(student)?)?.folder)).collect();
        let place = |student: &Student| {
            let namesakes = by_name.get(&student.name).map_or(&[][..], Vec::as_slice);
            let is_alone = arriving.get(&student.name) == Some(&1);
            // Work that came by mail has no id, so a name that only one student has must do.
            let is_same = |old: &&Place| {
                old.student == *student
                    || (is_alone && namesakes.len() == 1 && (old.student.id.is_none() || student.id.is_none()))
            };
            let by_id = platform_id(student).and_then(|id| by_id.get(&id).copied());
            if let Some(old) =
                by_id.or_else(|| namesakes.iter().copied().find(is_same).filter(|old| claimed.insert(&old.folder)))
            {
                let student = if student.id.is_some() { student } else { &old.student };
                return Place { student: student.clone(), ..old.clone() };
            }
            let id = student.id.as_ref().filter(|_| !is_alone || !namesakes.is_empty());
            let title = id.map_or(student.name.clone(), |id| format!("{} ({id})", student.name));
            Place { student: student.clone(), folder: folder_name(&title, &mut taken), title }
        };
        students.iter().map(place).collect()
    }
}

fn platform_id(student: &Student) -> Option<(u8, &str)> {
    Some((student.platform? as u8, student.id.as_deref()?))
}
