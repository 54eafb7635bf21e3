//! Which entries of a folder its private copy has as copies, and which as links to the originals.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use crate::system::process::launch::is_executable;
use crate::system::process::scratch::temporary_folder;

/// How much of a folder is copied.
#[derive(Clone, Copy)]
pub(in crate::system::process) struct Room {
    entries: usize,
    largest_file: u64,
    bytes: u64,
}

impl Room {
    /// The current folder may hold anything. Each copied entry is checked after every game, so there must not be many.
    pub const CURRENT_FOLDER: Self = Self { entries: 256, largest_file: 4 << 20, bytes: 16 << 20 };
    /// A submission may write to all of its folder. This leaves a game some room within the sandbox's bounds.
    pub const SUBMISSION: Self = Self { entries: 12_000, largest_file: 64 << 20, bytes: 128 << 20 };
}

/// How far up a path such as `../data` can lead.
const PARENTS: usize = 3;
const ALWAYS_LINKED: [&str; 3] = [".git", ".hg", ".svn"];

#[derive(Debug)]
pub(super) enum Entry {
    Folder,
    Copy { of: PathBuf, is_program: bool },
    Link(PathBuf),
}

/// All paths are from the top of the private folder. A folder comes before what it holds.
#[derive(Debug, Default)]
pub(in crate::system::process) struct Layout {
    pub(super) entries: BTreeMap<PathBuf, Entry>,
    /// Where the program runs.
    pub(super) inner: PathBuf,
}

impl Layout {
    /// `origin` is absolute and holds no link. `program` is the path within it of a file that is to come first.
    pub fn of(origin: &Path, program: Option<&Path>, room: Room) -> Self {
        let mut layout = Self::default();
        let needed: Vec<_> = program.into_iter().flat_map(|file| file.ancestors().skip(1)).collect();
        let mut folders: VecDeque<_> = needed.iter().map(PathBuf::from).collect();
        folders.extend(program.is_none().then(PathBuf::new));
        let Room { entries: mut room, largest_file, mut bytes } = room;
        while let Some(folder) = folders.pop_front() {
            let is_needed = folder.as_os_str().is_empty() || needed.contains(&&*folder);
            // A folder is copied whole or not at all, but for those that lead to the program.
            let found = list(&origin.join(&folder), if is_needed { usize::MAX } else { room });
            if found.is_none() && !is_needed {
                continue;
            }
            layout.entries.insert(folder.clone(), Entry::Folder);
            for found in found.into_iter().flatten() {
                let (path, of) = (folder.join(found.file_name()), found.path());
                let Ok(kind) = found.metadata() else { continue };
                let is_program = Some(&*path) == program;
                let fits =
                    kind.is_file() && kind.len() <= largest_file && (is_program || (room > 0 && kind.len() <= bytes));
                room = room.saturating_sub(1);
                let entry = if (fits || (is_program && !is_executable(&of))) && access(&of, Access::READ_OK).is_ok() {
                    bytes = bytes.saturating_sub(kind.len());
                    Entry::Copy { of, is_program }
                } else {
                    Entry::Link(kind.is_symlink().then(|| inward_target(origin, &path)).flatten().unwrap_or(of))
                };
                if kind.is_dir() && !needed.contains(&&*path) && !ALWAYS_LINKED.iter().any(|name| path.ends_with(name))
                {
                    folders.push_back(path.clone());
                }
                layout.entries.entry(path).or_insert(entry);
            }
        }
        layout
    }

    /// The files and folders of `origin` that a write through a link would reach.
    pub fn linked_in(&self, origin: &Path) -> impl Iterator<Item = &Path> {
        self.entries.values().filter_map(move |entry| match entry {
            Entry::Link(target) if target.starts_with(origin) && !target.is_symlink() => Some(&**target),
            _ => None,
        })
    }

    /// Puts the copy among links to what lies beside and above the original.
    #[must_use]
    pub fn with_parents(mut self, origin: &Path) -> Self {
        let temporary = temporary_folder();
        for child in origin.ancestors().take(PARENTS) {
            let parent = child.parent().filter(|&parent| parent != temporary && parent.parent().is_some());
            let beside = parent.and_then(|parent| list(parent, Room::CURRENT_FOLDER.entries));
            let Some((name, beside)) = child.file_name().map(Path::new).zip(beside) else { break };
            let links = beside.iter().map(|entry| (entry.file_name().into(), Entry::Link(entry.path())));
            let moved = self.entries.into_iter().map(|(path, entry)| (name.join(path), entry));
            let mut entries: BTreeMap<_, _> = links.collect();
            entries.extend(moved.chain([(PathBuf::new(), Entry::Folder)]));
            self = Self { entries, inner: name.join(self.inner) };
        }
        self
    }
}

/// `None` if it cannot be listed, or has more than `most` entries.
fn list(folder: &Path, most: usize) -> Option<Vec<DirEntry>> {
    let mut entries: Vec<_> = fs::read_dir(folder).ok()?.flatten().take(most.saturating_add(1)).collect();
    entries.sort_by_cached_key(DirEntry::file_name);
    Some(entries).filter(|entries| entries.len() <= most)
}

/// The way from `link` to its target, if that is within `origin` too. A write through the link then reaches the copy.
fn inward_target(origin: &Path, link: &Path) -> Option<PathBuf> {
    let target = origin.join(link).canonicalize().ok()?;
    let up: PathBuf = link.iter().skip(1).map(|_| "..").chain(["."]).collect();
    Some(up.join(target.strip_prefix(origin).ok()?))
}
