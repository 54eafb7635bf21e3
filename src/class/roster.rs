//! The students in a download, each with the entries that are theirs. Nothing is unpacked yet.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{Archive, Member, is_zip, without_archive_ending};
use super::names::is_nobodys;
use super::platforms::{self, BRIGHTSPACE_INDEX, GRADESCOPE_NAMES, Owner, Platform, Student, owner, plain_owner};
use crate::digest;
use crate::error::{Error, Result};
use crate::parse::view::decode_file;
use crate::text::quote;

const MOST_STUDENTS: usize = 10_000;
const LONGEST_NOTE: u64 = 256 << 20;

pub(crate) struct Submission {
    pub student: Student,
    pub(super) pieces: Vec<Piece>,
    /// What the download calls each piece.
    entries: Vec<String>,
    /// Why these may not be the files to mark.
    pub(super) doubt: Option<String>,
}

impl Submission {
    /// Whether it is more than one plain file, and so could be a whole class, one folder too deep.
    pub fn is_bundle(&self) -> bool {
        let is_one_file = matches!(&self.pieces[..], [Piece::Path(path, name)] if path.is_file() && !is_zip(name));
        !is_one_file && self.student.platform.is_none()
    }

    /// Whether it is several files that only their names, which look like Canvas's, have put together.
    pub fn is_joined_by_canvas(&self) -> bool {
        self.student.platform == Some(Platform::Canvas) && self.pieces.len() > 1
    }

    /// Each file as the work of a student who is named after it.
    pub fn split(self) -> Vec<Self> {
        let mut students = BTreeMap::<_, Vec<_>>::new();
        for (entry, mut piece) in self.entries.into_iter().zip(self.pieces) {
            let owner = plain_owner(&entry, false);
            match &mut piece {
                Piece::Path(_, name) => name.clone_from(&owner.file_name),
                Piece::Member(_, member) => member.parts = vec![owner.file_name.clone()],
            }
            students.entry(owner.student.clone()).or_default().push((owner, piece));
        }
        students.into_iter().map(|(student, entries)| Self::of(student, entries)).collect()
    }

    /// For one that cannot be unpacked. It tells a file from another that was handed in later.
    pub(super) fn raw_digest(&self) -> String {
        let of = |piece: &Piece| match piece {
            Piece::Path(path, _) if path.symlink_metadata().ok()?.is_file() => digest::of_file(path).ok(),
            Piece::Path(path, _) => Some(format!("{:?}", path.symlink_metadata().ok()?.modified().ok()?)),
            Piece::Member(_, member) => Some(format!("{:?} {}", member.parts, member.size)),
        };
        digest::of(self.pieces.iter().filter_map(of).collect::<String>())
    }

    /// The latest attempt among `entries`.
    fn of(student: Student, mut entries: Vec<(Owner, Piece)>) -> Self {
        let attempts: BTreeSet<_> = entries.iter().filter_map(|(owner, _)| owner.attempt.clone()).collect();
        let unread = attempts.iter().find(|attempt| attempts.len() > 1 && platforms::time_of(attempt).is_none());
        let doubt = unread.map(|date| {
            format!(
                "It is not clear which attempt is the latest, as {} is no date that nehmen reads. Remove the others.",
                quote(date)
            )
        });
        let latest = attempts.into_iter().max_by_key(|attempt| platforms::time_of(attempt));
        entries.retain(|(owner, _)| owner.attempt == latest);
        let (receipts, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|(owner, _)| owner.is_receipt);
        let named = receipts.iter().find_map(|(_, receipt)| platforms::named_by_receipt(&student, &receipt.text()?));
        let (entries, pieces) = files.into_iter().map(|(owner, piece)| (owner.entry, piece)).unzip();
        Self { student: named.unwrap_or(student), pieces, entries, doubt }
    }
}

pub(super) enum Piece {
    /// A file, with the name that it is to have, or a folder, whose contents count.
    Path(PathBuf, String),
    /// Its `parts` are the path within the submission.
    Member(Arc<Archive>, Member),
}

impl Piece {
    /// For a platform's own notes.
    fn text(&self) -> Option<String> {
        let mut bytes = Vec::new();
        let mut read = |content: &mut dyn Read| content.take(LONGEST_NOTE).read_to_end(&mut bytes);
        match self {
            Self::Path(path, _) if path.symlink_metadata().ok()?.is_file() => read(&mut File::open(path).ok()?).ok()?,
            Self::Path(..) => return None,
            Self::Member(archive, member) => archive.read(member, read).ok()?.ok()?,
        };
        Some(decode_file(&bytes))
    }
}

/// One entry of `class` for each student. `ours` are files of the teacher's that may lie among them.
pub(crate) fn of_class(class: &Path, ours: &[PathBuf]) -> Result<Vec<Submission>> {
    let is_folder = fs::metadata(class).map_err(|cause| Error::file("read", class, cause))?.is_dir();
    let entries = if is_folder { in_folder(class, ours)? } else { in_zip(class)? };
    let is_download = entries.iter().any(|(owner, _)| owner.student.platform.is_some());
    let (mut students, mut metadata) = (BTreeMap::<_, Vec<_>>::new(), String::new());
    for (owner, piece) in entries {
        match &*owner.file_name {
            GRADESCOPE_NAMES if is_download && owner.student.platform.is_none() => {
                metadata = piece.text().unwrap_or_default()
            }
            BRIGHTSPACE_INDEX if is_download && owner.student.platform.is_none() => {}
            _ => students
                .entry((owner.student.name.to_lowercase(), owner.student.clone()))
                .or_default()
                .push((owner, piece)),
        }
    }
    if students.is_empty() {
        return Err(Error::Invalid(format!("{} holds no submission", class.display())));
    }
    if students.len() > MOST_STUDENTS {
        return Err(Error::Limit(format!("{} holds more than {MOST_STUDENTS} submissions", class.display())));
    }
    let submitters = platforms::gradescope_submitters(&metadata);
    let submission = |((_, student), entries): ((_, Student), _)| match submitters.get(&*student.name) {
        Some(submitters) => Submission::of(student.submitted_by(submitters), entries),
        None => Submission::of(student, entries),
    };
    Ok(without_superseded(students.into_iter().map(submission).collect()))
}

/// Gradescope numbers its submissions in order of time, and only a student's latest counts.
fn without_superseded(mut submissions: Vec<Submission>) -> Vec<Submission> {
    let attempt = |Submission { student, .. }: &Submission| {
        let account = student.email.clone().or(student.sid.clone())?;
        Some(((student.name.clone(), account), student.id.as_ref()?.parse::<u64>().ok()?))
    };
    let mut attempts: Vec<_> = submissions.iter().filter_map(attempt).collect();
    attempts.sort();
    let latest: HashMap<_, _> = attempts.into_iter().collect();
    submissions.retain(|one| attempt(one).is_none_or(|(who, number)| latest.get(&who) == Some(&number)));
    submissions
}

/// All of `path` as one student's.
pub(crate) fn of_one(path: &Path) -> Result<Submission> {
    let real = path.canonicalize().map_err(|cause| Error::file("read", path, cause))?;
    let name = path.file_name().or(real.file_name()).unwrap_or("submission".as_ref());
    let Owner { student, file_name, entry, .. } = owner(&name.to_string_lossy(), real.is_dir());
    Ok(Submission { student, pieces: vec![Piece::Path(real, file_name)], entries: vec![entry], doubt: None })
}

fn in_folder(folder: &Path, ours: &[PathBuf]) -> Result<Vec<(Owner, Piece)>> {
    let failed = |cause| Error::file("read", folder, cause);
    let mut pieces = Vec::new();
    for entry in fs::read_dir(folder.canonicalize().map_err(failed)?).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let (path, name) = (entry.path(), decode_file(entry.file_name().as_encoded_bytes()));
        let is_earlier_output = path.join("grades.csv").is_file() && path.join("students").is_dir();
        if !is_nobodys(&name) && !ours.contains(&path) && !is_earlier_output {
            let owner = owner(&name, path.is_dir());
            let piece = Piece::Path(path, owner.file_name.clone());
            pieces.push((owner, piece));
        }
    }
    // A download often lies in a folder of its own, unzipped or not.
    if let [(Owner { student: Student { platform: None, .. }, .. }, Piece::Path(path, _))] = &pieces[..]
        && let Ok(kind) = fs::symlink_metadata(path)
        && (kind.is_dir() || kind.is_file())
        && let Ok(inner) = if kind.is_dir() { in_folder(path, ours) } else { in_zip(path) }
        && inner.iter().any(|(owner, _)| owner.student.platform.is_some())
    {
        return Ok(inner);
    }
    let path = |piece: &Piece| if let Piece::Path(path, _) = piece { Some(path.clone()) } else { None };
    pieces.sort_by_cached_key(|(owner, piece)| (owner.file_name.clone(), path(piece)));
    Ok(pieces)
}

fn in_zip(path: &Path) -> Result<Vec<(Owner, Piece)>> {
    let (archive, mut members) = Archive::open(path).map_err(|error| {
        let name = path.display();
        Error::Invalid(if is_zip(path) {
            format!("{name} cannot be opened as a zip: {error}")
        } else {
            format!("{name} is neither a folder nor a zip. To mark one submission, give it to `nehmen check`")
        })
    })?;
    if is_wrapped(&members, path) {
        members.iter_mut().for_each(|member| drop(member.parts.drain(..1)));
    }
    let archive = Arc::new(archive);
    let piece = |mut member: Member| {
        let is_in_folder = member.is_folder || member.parts.len() > 1;
        let owner = owner(member.parts.first()?, is_in_folder);
        member.parts.splice(..1, (!is_in_folder).then(|| owner.file_name.clone()));
        Some((owner, Piece::Member(Arc::clone(&archive), member)))
    };
    Ok(members.into_iter().filter_map(piece).collect())
}

/// Whether the zip was made of the class's folder, and not of its contents.
fn is_wrapped(members: &[Member], zip: &Path) -> bool {
    let Some(top) = members.first().and_then(|member| member.parts.first()) else { return false };
    let is_inside = |member: &Member| member.parts.first() == Some(top) && (member.is_folder || member.parts.len() > 1);
    let names = || members.iter().filter_map(|member| member.parts.get(1));
    let is_whole = |member: &Member| {
        member.is_folder
            || member.parts.len() > 2
            || member.parts.last().is_some_and(|name| without_archive_ending(name).is_some())
    };
    let has_several = names().any(|name| Some(name) != names().next());
    // Loose files in a folder with another name than the zip's are more likely one student's.
    let is_platforms =
        |name: &str| [true, false].iter().any(|&is_folder| owner(name, is_folder).student.platform.is_some());
    let holds_students = names().any(|name| is_platforms(name))
        || (has_several && (members.iter().all(is_whole) || zip.file_stem().is_some_and(|stem| stem == top.as_str())));
    members.iter().all(is_inside) && owner(top, true).student.platform.is_none() && holds_students
}
