//! The file in `--out` that holds a class's marks. The sheet and the pages are made from it. See docs/grading.md.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::check::Mark;
use super::decision::Decision;
use super::names::folder_name;
use super::platforms::{Platform, Student};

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
    /// As the games gave it, with any help but without the rest of the decision.
    pub mark: Mark,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

impl Record {
    /// A student whom an interruption left unmarked has none, until the teacher decides.
    pub fn has_page(&self) -> bool {
        self.inputs.is_some() || self.decision.is_some()
    }

    /// The digest of the files that were marked.
    pub fn files(&self) -> &str {
        self.inputs.as_ref().map_or("", |inputs| &inputs.files)
    }
}

/// The `grade` that last saw a student's files, from which a review finds those and the assignment again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The current folder then.
    pub folder: String,
    pub command: Vec<String>,
}

impl Origin {
    pub fn of_this_command() -> Self {
        let folder = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
        Self { folder, command: std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect() }
    }
}

/// A student's place in the class, which stays theirs from one run to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Place {
    pub student: Student,
    /// Their name, with their id if another has it too.
    pub title: String,
    /// Under `students/`.
    pub folder: String,
    /// The latest work came without an id, and has that of earlier work under the same name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_earlier_id: bool,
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

    /// An id that two students share is neither's, and a platform must not be given a mark under it.
    pub fn withdraw_shared_ids(&mut self) {
        let students: Vec<_> = self.records.iter().map(|record| record.place.student.clone()).collect();
        let holders = indices_by(&students, platform_id);
        for &index in holders.values().filter(|holders| holders.len() > 1).flatten() {
            self.records[index].mark.id = None;
        }
    }

    /// The place of each of `students`: the one that they have here, or else a new one. No two get the same.
    pub fn places(&self, students: &[Student]) -> Vec<Place> {
        let known: Vec<_> = self.records.iter().map(|record| record.place.student.clone()).collect();
        let mut pairing = Pairing::new(&known, students);
        // The surest signs come first.
        pairing.pair_by(|one| Some((&one.name, one.platform, &one.id)), |_, _| true);
        pairing.pair_by(|one| one.email.as_ref(), |_, _| true);
        // A student number is typed in by hand, and may be a placeholder.
        pairing.pair_by(|one| Some((&one.name, one.sid.as_ref()?)), |_, _| true);
        // Any number in a file's name, such as a year, can pass for Canvas's id, so there the name must agree too.
        pairing.pair_by(platform_id, |old, _| old.platform != Some(Platform::Canvas));
        // Work that came by mail has no id, so a name that only one student has must do.
        pairing.pair_by(|one| Some(&one.name), |old, new| old.id.is_none() || new.id.is_none());

        let mut bearers = HashMap::<_, usize>::new();
        known.iter().chain(students).for_each(|student| *bearers.entry(&student.name).or_default() += 1);
        let mut taken: HashSet<_> = self.records.iter().map(|record| record.place.folder.to_lowercase()).collect();
        let place = |(student, old): (&Student, Option<usize>)| {
            if let Some(old) = old.map(|index| &self.records[index].place) {
                let has_earlier_id = student.id.is_none() && old.student.id.is_some();
                let student = if student.id.is_some() { student } else { &old.student };
                return Place { student: student.clone(), has_earlier_id, ..old.clone() };
            }
            let id = student.id.as_ref().filter(|_| bearers.get(&student.name) != Some(&1));
            let title = id.map_or(student.name.clone(), |id| format!("{} ({id})", student.name));
            Place { student: student.clone(), folder: folder_name(&title, &mut taken), title, has_earlier_id: false }
        };
        students.iter().zip(pairing.found).map(place).collect()
    }
}

/// Which of the students who have a record each arriving one is.
struct Pairing<'a> {
    known: &'a [Student],
    arriving: &'a [Student],
    /// For each arriving student, an index into `known`.
    found: Vec<Option<usize>>,
    claimed: HashSet<usize>,
}

impl<'a> Pairing<'a> {
    fn new(known: &'a [Student], arriving: &'a [Student]) -> Self {
        Self { known, arriving, found: vec![None; arriving.len()], claimed: HashSet::new() }
    }

    /// Pairs two who are still free and who `agree`, if nobody else on either side has their `key`.
    fn pair_by<K: Eq + Hash>(
        &mut self,
        key: impl Fn(&'a Student) -> Option<K>,
        agree: impl Fn(&Student, &Student) -> bool,
    ) {
        let known = indices_by(self.known, &key);
        for (key, arriving) in indices_by(self.arriving, &key) {
            if let (&[new], Some(&[old])) = (&arriving[..], known.get(&key).map(Vec::as_slice))
                && self.found[new].is_none()
                && agree(&self.known[old], &self.arriving[new])
                && self.claimed.insert(old)
            {
                self.found[new] = Some(old);
            }
        }
    }
}

fn indices_by<'a, K: Eq + Hash>(
    students: &'a [Student],
    key: impl Fn(&'a Student) -> Option<K>,
) -> HashMap<K, Vec<usize>> {
    let mut indices = HashMap::<_, Vec<_>>::new();
    for (index, student) in students.iter().enumerate() {
        key(student).into_iter().for_each(|key| indices.entry(key).or_default().push(index));
    }
    indices
}

fn platform_id(student: &Student) -> Option<(Platform, &str)> {
    Some((student.platform?, student.id.as_deref()?))
}
