//! The folder that `grade` writes: the marks file, and the sheet, the pages and the recordings that go with it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

use crate::class::{Check, Inputs, Mark, Marker, MarksFile, Place, Record};
use crate::digest;
use crate::error::{Error, Result};
use crate::report::{marks, pages};
use crate::system::store::{FolderLock, Renamed, check_writable, is_as_written, put, read_text, write_whole};
use crate::text::{list, quote};

const MARKS: &str = "nehmen-marks.json";
const SHEET: &str = "grades.csv";
const PAGE: &str = "index.html";
const MAX_MARKS_BYTES: u64 = 1 << 30;

/// Saving after each student takes at most this share of the time, however large the class.
const SAVING_SHARE: u32 = 50;

pub(super) struct Gradebook {
    folder: PathBuf,
    pub file: MarksFile,
    /// The files that were in the way.
    pub renamed: Vec<Renamed>,
    next_save: Instant,
    _lock: Option<FolderLock>,
}

impl Gradebook {
    /// Fails now, and not after the games, if it cannot be read or written.
    pub fn open(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|cause| Error::file("make the folder", folder, cause))?;
        let busy = |_| Error::Invalid(format!("another nehmen is using {}; wait for it to end", folder.display()));
        let _lock = FolderLock::try_take(folder).map_err(busy)?;
        [MARKS, SHEET, PAGE].iter().try_for_each(|name| check_writable(&folder.join(name)))?;
        let path = folder.join(MARKS);
        let unreadable = |why| Error::Invalid(format!("{}: {why}. Restore it, or give another --out", path.display()));
        let text = path.symlink_metadata().is_ok().then(|| read_text(&path, MAX_MARKS_BYTES)).transpose()?;
        let file = text.map(|text| MarksFile::parse(&text).map_err(unreadable)).transpose()?.unwrap_or_default();
        Ok(Self { folder: folder.to_owned(), file, renamed: Vec::new(), next_save: Instant::now(), _lock })
    }

    /// For a folder that `grade` has written.
    pub fn open_existing(folder: &Path) -> Result<Self> {
        if folder.join(MARKS).symlink_metadata().is_err() {
            let folder = folder.display();
            return Err(Error::Invalid(format!("{folder} holds no marks; give the folder that `nehmen grade` wrote")));
        }
        Self::open(folder)
    }

    /// One sheet must not mix the marks of two assignments. `places` are those of `class`, which is about to be marked.
    pub fn check_assignment(&self, places: &[Place], inputs: &Inputs, class: &Path) -> Result<()> {
        let covered: HashSet<_> = places.iter().map(|place| &place.folder).collect();
        let mut others = self.file.records.iter().filter(|record| !covered.contains(&record.place.folder));
        match others.find(|record| record.inputs.as_ref().is_some_and(|old| old.assignment != inputs.assignment)) {
            Some(other) => Err(Error::Invalid(format!(
                "{} has marks by other rules or another rubric, for students who are not in {}, such as {}. {} \
                 Give those rules and that rubric, grade the whole class, or give another --out",
                self.folder.display(),
                class.display(),
                quote(&other.place.title),
                other.mark.assigned
            ))),
            None => Ok(()),
        }
    }

    pub fn assign(&mut self, marker: &Marker) {
        (self.file.assignment, self.file.assigned) = (marker.inputs.assignment.clone(), marker.assigned());
    }

    /// By the name on the sheet, or else by one that only one student has: in any letter case, a folder's, or an id.
    pub fn place_of(&self, name: &str) -> Result<Place> {
        let places = || self.file.records.iter().map(|record| &record.place);
        let plain = |text: &str| text.trim().nfc().collect::<String>().to_lowercase();
        let is_called = |Place { student, title, folder, .. }: &&Place| {
            [title, folder, &student.name].into_iter().chain(&student.id).any(|own| plain(own) == plain(name))
        };
        let exact = places().find(|place| place.title == name);
        let found: Vec<_> = exact.map_or_else(|| places().filter(is_called).collect(), |place| vec![place]);
        let likeness = |place: &&Place| strsim::jaro_winkler(&plain(&place.title), &plain(name));
        let (folder, name) = (self.folder.display(), quote(name));
        Err(Error::Invalid(match found[..] {
            [only] => return Ok(only.clone()),
            [] => {
                let nearest = places().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
                let nearest = nearest.map(|place| format!("; the nearest is {}", quote(&place.title)));
                format!("{folder} has no student {name}{}", nearest.unwrap_or_default())
            }
            _ => format!(
                "{name} could be {}",
                list(&found.iter().map(|one| quote(&one.title)).collect::<Vec<_>>(), "or")
            ),
        }))
    }

    pub fn open_reviews(&self) -> Vec<Place> {
        let open = self.file.records.iter().filter(|record| self.mark(record).needs_review());
        open.map(|record| record.place.clone()).collect()
    }

    pub fn sheet(&self) -> PathBuf {
        self.folder.join(SHEET)
    }

    pub fn page(&self) -> PathBuf {
        self.folder.join(PAGE)
    }

    /// The mark that counts, with what depends on where the folder is and on the rest of the class.
    pub fn mark(&self, record: &Record) -> Mark {
        let Record { place, inputs, mark, decision, .. } = record;
        let mark = decision.iter().fold(mark.clone(), |mark, decision| mark.decided(decision, record.files()));
        let page =
            record.has_page().then(|| self.folder.join(student_file(place, PAGE)).to_string_lossy().into_owned());
        let is_for_other_assignment = inputs.as_ref().is_some_and(|inputs| inputs.assignment != self.file.assignment);
        Mark { feedback: page, is_for_other_assignment, ..mark }
    }

    /// Takes a new mark, and writes its page and its `recordings`. The mark stands even if those cannot be written.
    pub fn enter(&mut self, record: Record, recordings: &[(Check, Vec<u8>)]) -> Result<()> {
        self.file.enter(record.clone());
        for check in Check::ALL {
            let name = student_file(&record.place, &format!("{}.cast", check.name()));
            match recordings.iter().find(|(shown, _)| *shown == check) {
                Some((_, cast)) => self.put(name, |out| out.write_all(cast))?,
                // An earlier run's would be evidence of what this one did not find.
                None => self.remove(&name)?,
            }
        }
        self.write_feedback(&record)?;
        if Instant::now() >= self.next_save { self.save() } else { Ok(()) }
    }

    /// Takes a record whose games are still the same, and writes its page.
    pub fn amend(&mut self, record: Record) -> Result<()> {
        self.file.enter(record.clone());
        self.write_feedback(&record)
    }

    /// Writes the sheet, the teacher's page, any student's page that is missing, and the marks file.
    pub fn close(&mut self) -> Result<()> {
        self.file.withdraw_shared_ids();
        let written = self.write_from_marks();
        self.save().and(written)
    }

    fn write_from_marks(&mut self) -> Result<()> {
        self.file.records.sort_by_cached_key(|record| (record.place.title.to_lowercase(), record.place.title.clone()));
        let (records, assigned) = (self.file.records.clone(), self.file.assigned.clone());
        let marks: Vec<_> = records.iter().map(|record| self.mark(record)).collect();
        let folders: Vec<_> = records.iter().map(|record| record.place.folder.clone()).collect();
        self.put(SHEET.to_owned(), |out| marks::sheet::write(&marks, out))?;
        let own = self.folder.clone();
        self.put(PAGE.to_owned(), |out| pages::class::write(&marks, &folders, &assigned, &own, out))?;
        for record in records.iter().filter(|record| record.has_page()) {
            if !self.folder.join(student_file(&record.place, PAGE)).exists() {
                self.write_feedback(record)?;
            }
        }
        Ok(())
    }

    fn write_feedback(&mut self, record: &Record) -> Result<()> {
        let mark = self.mark(record);
        self.put(student_file(&record.place, PAGE), |out| pages::feedback::write(&mark, out))
    }

    pub fn save(&mut self) -> Result<()> {
        let began = Instant::now();
        write_whole(&self.folder.join(MARKS), |out| Ok(serde_json::to_writer_pretty(out, &self.file)?))?;
        self.next_save = began + Duration::min(began.elapsed() * SAVING_SHARE, Duration::from_secs(60));
        Ok(())
    }

    pub fn put(&mut self, name: String, fill: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> Result<()> {
        let (path, mut contents) = (self.folder.join(&name), Vec::new());
        fill(&mut contents).map_err(|cause| Error::file("write", &path, cause))?;
        self.renamed.extend(put(&path, &contents, self.file.written.get(&name).map(String::as_str))?);
        self.file.written.insert(name, digest::of(contents));
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        match self.file.written.remove(name) {
            Some(written) if is_as_written(&path, &written) => {
                fs::remove_file(&path).map_err(|cause| Error::file("remove", &path, cause))
            }
            _ => Ok(()),
        }
    }
}

fn student_file(place: &Place, name: &str) -> String {
    format!("students/{}/{name}", place.folder)
}
