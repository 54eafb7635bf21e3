//! A program's private working folder. It serves game after game, and is put back only after one that changed it.

mod layout;

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::fs::{AtFlags, FileType, Stat, statat};
use walkdir::WalkDir;

use super::scratch::Scratch;
use layout::Entry;
pub(super) use layout::{Layout, Room};

/// Closing an inotify instance takes about as long as looking at this many entries, so a short run does without one.
const LOOKS_BEFORE_WATCHING: usize = 20_000;

/// The private folders of one program: as many as it has had games at once.
#[derive(Debug)]
pub(super) struct Workdirs {
    layout: Layout,
    idle: Mutex<Vec<Workdir>>,
}

/// The files that one game made or changed. They are known once its program has been stopped.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameFiles(Arc<OnceLock<Scratch>>);

impl GameFiles {
    /// Each file's path in the working folder, and where it is kept.
    pub fn list(&self) -> Vec<(PathBuf, PathBuf)> {
        let Some(top) = self.0.get().map(Scratch::path) else { return Vec::new() };
        let files =
            WalkDir::new(top).sort_by_file_name().into_iter().flatten().filter(|found| found.file_type().is_file());
        files.filter_map(|found| Some((found.path().strip_prefix(top).ok()?.to_owned(), found.into_path()))).collect()
    }
}

/// One game's use of a folder. Its processes must be gone before this is dropped.
pub(super) struct Lease {
    folder: Option<Workdir>,
    owner: Arc<Workdirs>,
    pub path: PathBuf,
    pub files: GameFiles,
}

impl Workdirs {
    pub fn new(layout: Layout) -> Arc<Self> {
        Arc::new(Self { layout, idle: Mutex::default() })
    }

    pub fn lease(self: &Arc<Self>) -> io::Result<Lease> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let folder = idle.map_or_else(|| Workdir::new(&self.layout), Ok)?;
        let path = folder.top.path().join(&self.layout.inner).components().collect();
        Ok(Lease { folder: Some(folder), owner: Arc::clone(self), path, files: GameFiles::default() })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some(mut folder) = self.folder.take() else { return };
        // One that cannot be put back is dropped, and the next game gets a new one.
        if folder.is_unchanged() || folder.restore(&self.owner.layout, &self.files).is_ok() {
            self.owner.idle.lock().unwrap_or_else(PoisonError::into_inner).push(folder);
        }
    }
}

#[derive(Debug)]
struct Workdir {
    top: Scratch,
    handle: File,
    stamps: HashMap<PathBuf, Stamp>,
    looks: usize,
    /// An inotify instance that watches all of its folders.
    watch: Option<OwnedFd>,
}

/// Every entry is dated in the past, so a change shows however coarse the file system's clock is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp {
    inode: u64,
    mode: u32,
    contents: (i128, i128, i128),
}

impl Stamp {
    fn of(folder: &File, path: &Path) -> io::Result<Self> {
        let Stat { st_ino, st_mode, st_size, st_mtime, st_mtime_nsec, .. } =
            statat(folder, path, AtFlags::SYMLINK_NOFOLLOW | AtFlags::EMPTY_PATH)?;
        Ok(Self { inode: st_ino, mode: st_mode, contents: (st_size.into(), st_mtime.into(), st_mtime_nsec.into()) })
    }

    fn kind(self) -> FileType {
        FileType::from_raw_mode(self.mode)
    }
}

impl Workdir {
    fn new(layout: &Layout) -> io::Result<Self> {
        let top = Scratch::new()?;
        let mut folder = Self { handle: File::open(top.path())?, top, stamps: HashMap::new(), looks: 0, watch: None };
        folder.fill(layout).map(|()| folder)
    }

    fn is_unchanged(&mut self) -> bool {
        let is_quiet = |watch: &OwnedFd| rustix::io::ioctl_fionread(watch) == Ok(0);
        if self.watch.as_ref().is_some_and(is_quiet) {
            return true;
        }
        // A link cannot change unless its folder does.
        let mut stamps =
            self.stamps.iter().filter(|(_, stamp)| !stamp.kind().is_symlink()).inspect(|_| self.looks += 1);
        let is_unchanged = stamps.all(|(path, &stamp)| Stamp::of(&self.handle, path).is_ok_and(|now| now == stamp));
        if !is_unchanged {
            // A program that writes once will write again.
            (self.looks, self.watch) = (0, None);
        } else if self.looks > LOOKS_BEFORE_WATCHING {
            (self.looks, self.watch) = (0, self.watch().ok());
        }
        is_unchanged
    }

    fn watch(&self) -> io::Result<OwnedFd> {
        let changes = WatchFlags::ALL_EVENTS - (WatchFlags::ACCESS | WatchFlags::OPEN | WatchFlags::CLOSE_NOWRITE);
        let watch = inotify::init(CreateFlags::CLOEXEC)?;
        for (path, _) in self.stamps.iter().filter(|(_, stamp)| stamp.kind().is_dir()) {
            inotify::add_watch(&watch, self.top.path().join(path), changes)?;
        }
        Ok(watch)
    }

    /// Makes the entries that have no stamp.
    fn fill(&mut self, layout: &Layout) -> io::Result<()> {
        let mut folders = vec![PathBuf::new()];
        for (path, entry) in layout.entries.iter().filter(|(path, _)| !path.as_os_str().is_empty()) {
            folders.extend(matches!(entry, Entry::Folder).then(|| path.clone()));
            if self.stamps.contains_key(path) {
                continue;
            }
            let place: PathBuf = self.top.path().join(path).components().collect();
            let made = match entry {
                Entry::Folder => fs::create_dir(&place),
                Entry::Copy { of, is_program } => copy(of, &place, *is_program),
                Entry::Link(target) => symlink(target, &place),
            };
            match made {
                Ok(()) => _ = self.stamps.insert(path.clone(), Stamp::of(&self.handle, path)?),
                // The original has been removed since it was listed.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        for path in folders {
            File::open(self.top.path().join(&path))?.set_modified(a_moment_ago())?;
            self.stamps.insert(path.clone(), Stamp::of(&self.handle, &path)?);
        }
        Ok(())
    }

    /// Moves the files that were made or changed to `files`, and makes all as it was.
    fn restore(&mut self, layout: &Layout, files: &GameFiles) -> io::Result<()> {
        let (before, kept) = (std::mem::take(&mut self.stamps), Scratch::new()?);
        let kept = files.0.get_or_init(|| kept).path();
        let mut outcome = Ok(());
        // Sorting has each folder listed before anything is moved out of it.
        for found in WalkDir::new(self.top.path()).contents_first(true).sort_by_file_name() {
            let settled = found.map_err(io::Error::from).and_then(|found| {
                let path = found.path().strip_prefix(self.top.path()).map_err(io::Error::other)?;
                let now = Stamp::of(&self.handle, path)?;
                let is_same_folder =
                    |old: &Stamp| now.kind().is_dir() && (old.inode, old.mode) == (now.inode, now.mode);
                if before.get(path).is_some_and(|old| *old == now || is_same_folder(old)) {
                    self.stamps.insert(path.to_owned(), now);
                    return Ok(());
                }
                let place = kept.join(path.strip_prefix(&layout.inner).unwrap_or(path));
                match now.kind() {
                    FileType::RegularFile => fs::create_dir_all(place.parent().unwrap_or(kept))
                        .and_then(|()| fs::rename(found.path(), place)),
                    FileType::Directory => fs::remove_dir(found.path()),
                    _ => fs::remove_file(found.path()),
                }
            });
            outcome = outcome.and(settled);
        }
        outcome.and_then(|()| self.fill(layout))
    }
}

fn copy(original: &Path, place: &Path, is_program: bool) -> io::Result<()> {
    let original = File::open(original)?;
    let found = original.metadata()?;
    let mode = found.mode() & 0o777 | if is_program { 0o500 } else { 0o400 };
    let mut copy = OpenOptions::new().write(true).create_new(true).mode(mode).open(place)?;
    // A log may grow as fast as it is read.
    io::copy(&mut original.take(found.len()), &mut copy)?;
    // Python and make go by the original's date.
    copy.set_modified(found.modified()?.min(a_moment_ago()))
}

/// Earlier than any date that a file system would give to a change from now on.
fn a_moment_ago() -> SystemTime {
    SystemTime::now().checked_sub(Duration::from_secs(3)).unwrap_or(SystemTime::UNIX_EPOCH)
}
