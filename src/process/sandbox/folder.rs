//! The private folder: a small file system in memory, which vanishes with its game however that ends.

use std::collections::VecDeque;
use std::ffi::CString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::mount::MountFlags;

use super::bounds::{FILES, FOLDER_BYTES};
use crate::process::ffi;

/// Every system has this place to mount on, and shared memory and semaphores need it to be writable anyway.
pub(super) const PRIVATE: &str = "/dev/shm";

const MOST_ENTRIES: usize = 4096;
const MOST_COPIES: usize = 64;
const LARGEST_COPY: u64 = 64 << 10;

/// Makes it the working folder, and all else read-only: Landlock alone would allow `chmod`, `chown` and `touch`.
pub(super) fn mount() -> io::Result<()> {
    ffi::make_mounts_read_only()?;
    let options = CString::new(format!("size={FOLDER_BYTES},nr_inodes={FILES},mode=700"))?;
    rustix::mount::mount("tmpfs", PRIVATE, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, &*options)?;
    std::env::set_current_dir(PRIVATE)
}

/// A program looks for its data in its working folder. Small files are copied, so that it can update its scores.
/// If `is_deep`, folders count among the copies, the nearest first.
pub(super) fn furnish(home: &Path, is_deep: bool) {
    let (mut entries, mut copies) = (0..MOST_ENTRIES, 0..MOST_COPIES);
    let mut folders = VecDeque::from([PathBuf::new()]);
    while let Some(folder) = folders.pop_front() {
        for (entry, _) in fs::read_dir(home.join(&folder)).into_iter().flatten().flatten().zip(&mut entries) {
            let (found, copy) = (entry.metadata().ok(), folder.join(entry.file_name()));
            let _it_will_miss_that_file = match found {
                Some(found) if found.is_file() && found.len() <= LARGEST_COPY && copies.next().is_some() => {
                    fs::copy(entry.path(), copy).map(drop)
                }
                Some(found) if is_deep && found.is_dir() && copies.next().is_some() => {
                    fs::create_dir(&copy).map(|()| folders.push_back(copy))
                }
                _ => symlink(entry.path(), copy),
            };
        }
    }
}
