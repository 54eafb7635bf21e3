//! The students in a download, each with the entries that are theirs. Nothing is unpacked yet.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{Archive, Member, is_zip};
use super::names::{Owner, is_nobodys, owner};
use crate::error::{Error, Result};

const MOST_STUDENTS: usize = 10_000;

pub(crate) struct Submission {
    pub student: String,
    pub(super) pieces: Vec<Piece>,
}

impl Submission {
    /// Whether it is more than one plain file, and so could be a whole class, one folder too deep.
    pub fn is_bundle(&self) -> bool {
        !matches!(&self.pieces[..], [Piece::Path(path, name)] if path.is_file() && !is_zip(name))
    }
}

pub(super) enum Piece {
    /// A file, with the name that it is to have, or a folder, whose contents count.
    Path(PathBuf, String),
    /// Its `parts` are the path within the submission.
    Member(Arc<Archive>, Member),
}

/// One entry of `class` for each student, sorted by name. `ours` are files of the teacher's that may lie among them.
pub(crate) fn of_class(class: &Path, ours: &[PathBuf]) -> Result<Vec<Submission>> {
    let is_folder = fs::metadata(class).map_err(|cause| Error::file("read", class, cause))?.is_dir();
    let pieces = if is_folder { in_folder(class, ours)? } else { in_zip(class)? };
    let mut students = BTreeMap::<_, Vec<_>>::new();
    for (Owner { student, id, .. }, piece) in pieces {
        students.entry((student.to_lowercase(), student, id)).or_default().push(piece);
    }
    if students.is_empty() {
        return Err(Error::Invalid(format!("{} holds no submission", class.display())));
    }
    if students.len() > MOST_STUDENTS {
        return Err(Error::Limit(format!("{} holds more than {MOST_STUDENTS} submissions", class.display())));
    }
    let mut namesakes = BTreeMap::<String, usize>::new();
    students.keys().for_each(|(_, student, _)| *namesakes.entry(student.clone()).or_default() += 1);
    let submission = |((_, student, id), pieces): ((_, String, Option<String>), _)| {
        let id = id.filter(|_| namesakes.get(&student) > Some(&1));
        Submission { student: id.map_or(student.clone(), |id| format!("{student} ({id})")), pieces }
    };
    Ok(students.into_iter().map(submission).collect())
}

/// All of `path` as one student's.
pub(crate) fn of_one(path: &Path) -> Result<Submission> {
    let real = path.canonicalize().map_err(|cause| Error::file("read", path, cause))?;
    let name = path.file_name().or(real.file_name()).unwrap_or("submission".as_ref());
    let Owner { student, file_name, .. } = owner(&name.to_string_lossy(), real.is_dir());
    Ok(Submission { student, pieces: vec![Piece::Path(real, file_name)] })
}

fn in_folder(folder: &Path, ours: &[PathBuf]) -> Result<Vec<(Owner, Piece)>> {
    let failed = |cause| Error::file("read", folder, cause);
    let mut pieces = Vec::new();
    for entry in fs::read_dir(folder.canonicalize().map_err(failed)?).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let (path, name) = (entry.path(), crate::view::decode_file(entry.file_name().as_encoded_bytes()));
        let is_earlier_output = path.join("grades.csv").is_file() && path.join("students").is_dir();
        if !is_nobodys(&name) && !ours.contains(&path) && !is_earlier_output {
            let owner = owner(&name, path.is_dir());
            let piece = Piece::Path(path, owner.file_name.clone());
            pieces.push((owner, piece));
        }
    }
    // A download often lies in a folder of its own, unzipped or not.
    if let [(Owner { id: None, .. }, Piece::Path(path, _))] = &pieces[..]
        && let Ok(kind) = fs::symlink_metadata(path)
        && (kind.is_dir() || kind.is_file())
        && let Ok(inner) = if kind.is_dir() { in_folder(path, ours) } else { in_zip(path) }
        && inner.iter().any(|(owner, _)| owner.id.is_some())
    {
        return Ok(inner);
    }
    pieces.sort_by(|(a, _), (b, _)| a.file_name.cmp(&b.file_name));
    Ok(pieces)
}

fn in_zip(path: &Path) -> Result<Vec<(Owner, Piece)>> {
    let (archive, mut members) = Archive::open(path).map_err(|error| {
        let what = if is_zip(path) { "cannot be opened as a zip" } else { "is neither a folder nor a zip" };
        Error::Invalid(format!("{} {what}: {error}", path.display()))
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
    let is_whole =
        |member: &Member| member.is_folder || member.parts.len() > 2 || member.parts.last().is_some_and(is_zip);
    let has_several = names().any(|name| Some(name) != names().next());
    // Loose files in a folder with another name than the zip's are more likely one student's.
    let holds_students = names().any(|name| owner(name, true).id.is_some())
        || (has_several && (members.iter().all(is_whole) || zip.file_stem().is_some_and(|stem| stem == top.as_str())));
    members.iter().all(is_inside) && owner(top, true).id.is_none() && holds_students
}
