//! A copy of one submission in a folder of its own, within limits. Only plain files and folders are ever made.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use walkdir::{DirEntry, WalkDir};

use super::Review;
use super::archive::{Archive, Member, is_zip, parts_of, without_archive_ending};
use super::names::{ENVIRONMENT_MARK, is_litter};
use super::roster::Piece;
use super::steps::{Change, Steps};
use crate::digest;
use crate::parse::view::decode_file;
use crate::text::quote;

const MOST_MIB: u64 = 200;
const MOST_FILES: usize = 10_000;
const DEEPEST_FOLDER: usize = 32;
const DEEPEST_ARCHIVE: usize = 3;

/// Counts all that it makes against the limits, so a zip in a zip has no allowance of its own.
struct Unpacker<'a> {
    root: &'a Path,
    /// The teacher's own files, which may lie inside a submission.
    ours: &'a [PathBuf],
    /// A build's output is copied as it is.
    opens_archives: bool,
    most_mib: u64,
    bytes: u64,
    files: usize,
    /// Each archive and its folder, the outer ones first.
    opened: Vec<(PathBuf, PathBuf)>,
}

/// Fills `root`, and gives the folder within it at which the files begin, with the steps that lead there.
pub(super) fn unpack(pieces: &[Piece], root: &Path, ours: &[PathBuf]) -> Result<(PathBuf, Steps), Review> {
    let mut unpacker =
        Unpacker { root, ours, opens_archives: true, most_mib: MOST_MIB, bytes: 0, files: 0, opened: Vec::new() };
    fs::create_dir_all(root)?;
    let size = |piece: &Piece| if let Piece::Member(_, member) = piece { member.size } else { 0 };
    unpacker.allow(pieces.iter().map(size).fold(0, u64::saturating_add), pieces.len())?;
    for piece in pieces {
        match piece {
            Piece::Member(archive, member) => unpacker.extract(archive, member, Path::new(""), 0)?,
            Piece::Path(path, name) => match fs::symlink_metadata(path)?.file_type() {
                kind if kind.is_dir() => unpacker.copy_folder(path)?,
                kind if kind.is_file() => unpacker.copy_file(path, Path::new(name))?,
                _ => return Err(Review::new("It is a link or a device, which is not followed.".to_owned())),
            },
        }
    }
    let mut top = root.to_owned();
    while let Some(only) = only_entry(&top)?.map(|name| top.join(name)).filter(|only| only.is_dir()) {
        top = only;
    }
    let steps = steps_to(&top, root, &unpacker.opened)?;
    Ok((top, steps))
}

fn only_entry(folder: &Path) -> io::Result<Option<PathBuf>> {
    let entries = fs::read_dir(folder)?.take(2).collect::<io::Result<Vec<_>>>()?;
    Ok(if let [only] = &entries[..] { Some(only.file_name().into()) } else { None })
}

fn steps_to(top: &Path, root: &Path, opened: &[(PathBuf, PathBuf)]) -> io::Result<Steps> {
    let only = only_entry(root)?;
    // To the student who handed in one archive, the top of the submission is inside it.
    let whole = opened.first().filter(|(_, folder)| Some(folder) == only.as_ref());
    let start = whole.map_or(Path::new(""), |(_, folder)| folder);
    let from_start = |path: &Path| path.strip_prefix(start).unwrap_or(path).to_owned();
    let inner: Vec<_> =
        opened.iter().skip(whole.iter().len()).map(|(file, folder)| (from_start(file), from_start(folder))).collect();
    let as_handed_in = |name| inner.iter().find(|(_, folder)| *folder == name).map_or(name, |(file, _)| file.clone());
    let only = only_entry(&root.join(start))?.map(as_handed_in);
    let entered = top.strip_prefix(root.join(start)).ok().filter(|folder| *folder != Path::new(""));
    let mut changes = Vec::from_iter(whole.map(|(archive, _)| Change::Arrived(archive.clone())));
    changes.extend(inner.into_iter().map(|(archive, folder)| Change::Opened(archive, folder)));
    changes.extend(entered.map(|folder| Change::Entered(folder.to_owned())));
    Ok(Steps { changes, only })
}

/// Of the names and contents of the files in `top`.
pub(super) fn digest_of(top: &Path) -> io::Result<String> {
    let mut list = Vec::new();
    for entry in WalkDir::new(top).sort_by_file_name() {
        let entry = entry?;
        if let Ok(name) = entry.path().strip_prefix(top)
            && entry.file_type().is_file()
        {
            list.extend(
                [name.as_os_str().as_encoded_bytes(), b"\0", digest::of_file(entry.path())?.as_bytes()].concat(),
            );
        }
    }
    Ok(digest::of(list))
}

/// A build may add as much again.
pub(super) fn copy_tree(from: &Path, root: &Path) -> Result<(), Review> {
    fs::create_dir_all(root)?;
    let (most_mib, opened) = (2 * MOST_MIB, Vec::new());
    Unpacker { root, ours: &[], opens_archives: false, most_mib, bytes: 0, files: 0, opened }.copy_folder(from)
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
        self.open_if_archive(&copy, within, 0)
    }

    fn extract(&mut self, archive: &Archive, member: &Member, folder: &Path, depth: usize) -> Result<(), Review> {
        let within = folder.join(member.parts.iter().collect::<PathBuf>());
        if member.is_folder {
            return self.make_folder(&within);
        }
        let unreadable = |error| Review::new(format!("{} cannot be unpacked: {error}.", name(&within)));
        let copy = archive.read(member, |content| self.write(&within, content)).map_err(unreadable)??;
        self.open_if_archive(&copy, &within, depth)
    }

    /// `depth` is how many archives it came out of.
    fn open_if_archive(&mut self, copy: &Path, within: &Path, depth: usize) -> Result<(), Review> {
        let full_name = within.to_string_lossy();
        let Some(folder) = without_archive_ending(&full_name).filter(|_| self.opens_archives) else { return Ok(()) };
        if depth == DEEPEST_ARCHIVE {
            return Err(Review::new(format!(
                "It has archives within archives, past the limit of {DEEPEST_ARCHIVE} deep."
            )));
        }
        // A name such as `...zip` must not lead upwards.
        let (folder, file) = (parts_of(folder).iter().collect::<PathBuf>(), File::open(copy)?);
        let zip = is_zip(within).then(|| Archive::open(copy)).transpose();
        self.bytes = self.bytes.saturating_sub(file.metadata()?.len());
        fs::remove_file(copy)?;
        self.opened.push((within.to_owned(), folder.clone()));
        let unreadable = |error| Review::new(format!("{} cannot be opened as a zip: {error}.", name(within)));
        let Some((archive, members)) = zip.map_err(unreadable)? else {
            return self.untar(file, within, &folder, depth + 1);
        };
        self.allow(members.iter().map(|member| member.size).fold(0, u64::saturating_add), members.len())?;
        members.iter().try_for_each(|member| self.extract(&archive, member, &folder, depth + 1))
    }

    fn untar(&mut self, file: File, archive: &Path, folder: &Path, depth: usize) -> Result<(), Review> {
        let unreadable = |error| Review::new(format!("{} cannot be opened as a tar file: {error}.", name(archive)));
        let mut file = BufReader::new(file);
        // Students' names for these files say little of whether they are compressed.
        let is_gzip = file.fill_buf()?.starts_with(b"\x1f\x8b");
        let plain: Box<dyn Read> = if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        // What is passed over has to be read too, so it has a limit of its own.
        let mut tar = tar::Archive::new(plain.take((2 * self.most_mib) << 20));
        let mut environments = Vec::new();
        for entry in tar.entries().map_err(unreadable)? {
            let mut entry = entry.map_err(unreadable)?;
            self.allow(entry.size(), 1)?;
            let (parts, kind) = (parts_of(&decode_file(&entry.path_bytes())), entry.header().entry_type());
            let within = folder.join(parts.iter().collect::<PathBuf>());
            if parts.is_empty() || parts.iter().any(|part| is_litter(part)) {
                continue;
            } else if kind.is_dir() {
                self.make_folder(&within)?;
            } else if kind.is_file() {
                let copy = self.write(&within, &mut entry)?;
                environments.extend(
                    copy.parent().filter(|_| parts.len() > 1 && copy.ends_with(ENVIRONMENT_MARK)).map(Path::to_owned),
                );
                self.open_if_archive(&copy, &within, depth)?;
            }
        }
        environments.iter().for_each(|environment| _ = fs::remove_dir_all(environment));
        Ok(())
    }

    fn make_folder(&mut self, within: &Path) -> Result<(), Review> {
        if within.components().count() > DEEPEST_FOLDER {
            return Err(Review::new(format!("It has folders past the limit of {DEEPEST_FOLDER} deep.")));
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
            Err(Review::new(format!("It unpacks to more than the limit of {} MiB.", self.most_mib)))
        } else if self.files + files > MOST_FILES {
            Err(Review::new(format!("It has more than the limit of {MOST_FILES} files and folders.")))
        } else {
            Ok(())
        }
    }
}

fn name(within: &Path) -> String {
    quote(&within.to_string_lossy())
}
