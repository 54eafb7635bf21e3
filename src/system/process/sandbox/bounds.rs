//! How much a sandboxed game may use, and which of those bounds the kernel keeps.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use rustix::process::{Pid, Resource, Rlimit, getrlimit};
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use crate::system::process::procfs;

const MEMORY_BYTES: u64 = 1 << 30;
/// Processes and threads together. A JVM on a large machine starts over a hundred.
const TASKS: u64 = 256;
/// The kernel counts all of a user's tasks together, so its limit only stops a fork bomb between two looks.
const MORE_TASKS_OF_USER: u64 = 2048;
const FILE_BYTES: u64 = 64 << 20;
const DESCRIPTORS: u64 = 256;
const FOLDER_BYTES: u64 = 256 << 20;
const FILES: usize = 16_384;

pub(super) fn limits() -> Vec<(Resource, Rlimit)> {
    let tasks = procfs::task_count().map(|running| (Resource::Nproc, running + MORE_TASKS_OF_USER));
    let limit = |(resource, most): (Resource, u64)| {
        let most = Some(getrlimit(resource).maximum.map_or(most, |already| already.min(most)));
        (resource, Rlimit { current: most, maximum: most })
    };
    [(Resource::Fsize, FILE_BYTES), (Resource::Nofile, DESCRIPTORS), (Resource::Core, 0)]
        .into_iter()
        .chain(tasks)
        .map(limit)
        .collect()
}

/// What has to be watched. A limit on memory would stop a JVM from starting, and the kernel has none for a folder.
#[derive(Default)]
pub(super) struct Usage {
    memory: u64,
    tasks: u64,
    stored: u64,
    files: usize,
    has_closed_folder: bool,
}

impl Usage {
    pub fn of_folder(folder: &Path) -> Self {
        let mut usage = Self::default();
        for entry in WalkDir::new(folder).into_iter().take(FILES + 1) {
            usage.files += 1;
            match entry.and_then(|entry| entry.metadata()) {
                Ok(found) => usage.stored += found.blocks() * 512,
                Err(error) => {
                    usage.has_closed_folder |=
                        error.io_error().is_some_and(|error| error.kind() == ErrorKind::PermissionDenied)
                }
            }
        }
        usage
    }

    pub fn add_process(&mut self, pid: Pid) {
        let threads: Vec<_> = procfs::threads_of(pid).collect();
        self.tasks += threads.len() as u64;
        // A main thread that has ended shows no memory, while the others may go on.
        self.memory += threads.into_iter().find_map(|thread| memory(pid, thread)).unwrap_or(0);
    }

    /// The bound that this is past, as a sentence.
    pub fn breach(&self) -> Option<String> {
        let what = match self {
            Self { tasks, .. } if *tasks > TASKS => format!("having more than {TASKS} processes and threads"),
            Self { memory, .. } if *memory > MEMORY_BYTES => {
                format!("using more than {} MiB of memory", MEMORY_BYTES >> 20)
            }
            Self { stored, .. } if *stored > FOLDER_BYTES => format!("storing more than {} MiB", FOLDER_BYTES >> 20),
            Self { files, .. } if *files > FILES => format!("having more than {FILES} files"),
            Self { has_closed_folder: true, .. } => "making a folder that cannot be measured".to_owned(),
            _ => return None,
        };
        Some(format!("The sandbox stopped it for {what}."))
    }
}

/// Leaves out pages of files, which the kernel can drop at any time.
fn memory(pid: Pid, thread: Pid) -> Option<u64> {
    // The program chooses its name, which need not be UTF-8.
    let status = fs::read(format!("/proc/{pid}/task/{thread}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let bytes = |name| {
        let line = status.lines().find_map(|line| line.strip_prefix(name))?;
        Some(line.split_ascii_whitespace().next()?.parse::<u64>().ok()? << 10)
    };
    ["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"].into_iter().map(bytes).sum()
}
