//! A copy of one submission in a folder of its own, within limits. Only plain files and folders are ever made.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Review;
use super::archive::{Archive, Member, is_zip};
use super::names::{ENVIRONMENT_MARK, is_litter};
use super::roster::Piece;
use crate::text::quote;
use crate::view::decode_file;

const MOST_MIB: u64 = 200;
const MOST_FILES: usize = 10_000;
const DEEPEST_FOLDER: usize = 32;
const DEEPEST_ZIP: usize = 3;

/// Counts all that it makes against the limits, so a zip in a zip has no allowance of its own.
struct Unpacker<'a> {
    root: &'a Path,
    /// The teacher's own files, which may lie inside a submission.
    ours: &'a [PathBuf],
    /// A build's output is copied as it is.
    opens_zips: bool,
    most_mib: u64,
    bytes: u64,
    files: usize,
}

/// Fills `root`, and gives the folder within it at which the files begin.
pub(super) fn unpack(pieces: &[Piece], root: &Path, ours: &[PathBuf]) -> Result<PathBuf, Review> {
    let mut unpacker = Unpacker { root, ours, opens_zips: true, most_mib: MOST_MIB, bytes: 0, files: 0 };
    fs::create_dir_all(root)?;
    let size = |piece: &Piece| if let Piece::Member(_, member) = piece { member.size } else { 0 };
    unpacker.allow(pieces.iter().map(size).fold(0, u64::saturating_add), pieces.len())?;
    for piece in pieces {
        match piece {
            Piece::Member(archive, member) => unpacker.extract(archive, member, Path::new(""), 0)?,
            Piece::Path(path, name) => match fs::symlink_metadata(path)?.file_type() {
                kind if kind.is_dir() => unpacker.copy_folder(path)?,
                kind if kind.is_file() => unpacker.copy_file(path, Path::new(name))?,
                _ => return Err(Review("It is a link or a device, which is not followed.".to_owned())),
            },
        }
    }
    let mut top = root.to_owned();
    while let [only] = &fs::read_dir(&top)?.take(2).collect::<io::Result<Vec<_>>>()?[..]
        && only.file_type()?.is_dir()
    {
        top = only.path();
    }
    Ok(top)
}

/// A build may add as much again.
pub(super) fn copy_tree(from: &Path, root: &Path) -> Result<(), Review> {
    fs::create_dir_all(root)?;
    Unpacker { root, ours: &[], opens_zips: false, most_mib: 2 * MOST_MIB, bytes: 0, files: 0 }.copy_folder(from)
}

impl Unpacker<'_> {
    fn copy_folder(&mut self, folder: &Path) -> Result<(), Review> {
        let ours = self.ours;
        let is_wanted = |entry: &DirEntry| {
            let is_environment = || entry.file_type().is_dir() && entry.path().join(ENVIRONMENT_MARK).exists();
            let is_ours = ours.iter().any(|path| path == entry.path());
            entry.depth() == 0 || !(is_litter(&entry.file_name().to_string_lossy()) || is_environment() || is_ours)
        };
        for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(io::Error::from)?;
            let within = entry.path().strip_prefix(folder).map_err(io::Error::other)?;
            let within = PathBuf::from(decode_file(within.as_os_str().as_encoded_bytes()));
            if entry.file_type().is_file() {
                self.copy_file(entry.path(), &within)?;
            } else if entry.file_type().is_dir() {
                self.make_folder(&within)?;
            }
        }
        Ok(())
    }

    fn copy_file(&mut self, path: &Path, within: &Path) -> Result<(), Review> {
        let mut file = File::open(path)?;
        self.allow(file.metadata()?.len(), 1)?;
        let copy = self.write(within, &mut file)?;
        self.open_if_zip(&copy, within, 0)
    }

    fn extract(&mut self, archive: &Archive, member: &Member, folder: &Path, zips: usize) -> Result<(), Review> {
        let within = folder.join(member.parts.iter().collect::<PathBuf>());
        if member.is_folder {
            return self.make_folder(&within);
        }
        let unreadable = |error| Review(format!("{} cannot be unpacked: {error}.", name(&within)));
        let copy = archive.read(member, |content| self.write(&within, content)).map_err(unreadable)??;
        self.open_if_zip(&copy, &within, zips)
    }

    /// `zips` is how many it came out of.
    fn open_if_zip(&mut self, copy: &Path, within: &Path, zips: usize) -> Result<(), Review> {
        if !self.opens_zips || !is_zip(within) {
            return Ok(());
        }
        if zips == DEEPEST_ZIP {
            return Err(Review(format!("It has zips within zips, past the limit of {DEEPEST_ZIP} deep.")));
        }
        let unreadable = |error| Review(format!("{} cannot be opened as a zip: {error}.", name(within)));
        let (archive, members) = Archive::open(copy).map_err(unreadable)?;
        self.bytes = self.bytes.saturating_sub(fs::metadata(copy)?.len());
        fs::remove_file(copy)?;
        self.allow(members.iter().map(|member| member.size).fold(0, u64::saturating_add), members.len())?;
        members.iter().try_for_each(|member| self.extract(&archive, member, &within.with_extension(""), zips + 1))
    }

    fn make_folder(&mut self, within: &Path) -> Result<(), Review> {
        if within.components().count() > DEEPEST_FOLDER {
            return Err(Review(format!("It has folders past the limit of {DEEPEST_FOLDER} deep.")));
        }
        let new = within.ancestors().take_while(|folder| !self.root.join(folder).is_dir()).count();
        self.allow(0, new)?;
        self.files += new;
        Ok(fs::create_dir_all(self.root.join(within))?)
    }

    /// The size that an archive claims is not trusted.
    fn write(&mut self, within: &Path, content: &mut dyn Read) -> Result<PathBuf, Review> {
        self.make_folder(within.parent().unwrap_or(Path::new("")))?;
        let mut path = self.root.join(within);
        if path.exists() {
            // Both are kept: if they differ, and either could be the program, the teacher chooses.
            let file_name = within.file_name().unwrap_or_default().to_string_lossy();
            path.set_file_name(format!("{}-{file_name}", self.files));
        }
        let mut file = File::create_new(&path)?;
        // Zips and Windows lose the execute bit, so every file gets it.
        file.set_permissions(Permissions::from_mode(0o755))?;
        let room = (self.most_mib << 20).saturating_sub(self.bytes);
        let written = io::copy(&mut content.take(room + 1), &mut file)?;
        self.allow(written, 1)?;
        (self.bytes, self.files) = (self.bytes + written, self.files + 1);
        Ok(path)
    }

    fn allow(&self, bytes: u64, files: usize) -> Result<(), Review> {
        if self.bytes.saturating_add(bytes) > self.most_mib << 20 {
            Err(Review(format!("It unpacks to more than the limit of {} MiB.", self.most_mib)))
        } else if self.files + files > MOST_FILES {
            Err(Review(format!("It has more than the limit of {MOST_FILES} files and folders.")))
        } else {
            Ok(())
        }
    }
}

fn name(within: &Path) -> String {
    quote(&within.to_string_lossy())
}
