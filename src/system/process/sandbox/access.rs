//! The Landlock rulesets: which files a program may read and write.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use super::system::DEVICES;
use crate::system::process::scratch::temporary_folder;

/// The newest that has been tried. An older kernel enforces the part of it that it knows.
const NEWEST: ABI = ABI::V9;
/// Later versions count things as writing that change no file, such as connecting to a socket.
const FILES_ONLY: ABI = ABI::V3;

/// Where a program outside the sandbox may write. Its private folder is in the first.
pub(super) fn guarded_places() -> Vec<PathBuf> {
    static PLACES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| vec![temporary_folder(), "/dev".into()]);
    PLACES.clone()
}

/// `None` if the kernel has no Landlock.
pub(super) fn write_guard() -> Option<BorrowedFd<'static>> {
    static RULESET: LazyLock<Option<OwnedFd>> = LazyLock::new(|| {
        let write = AccessFs::from_write(FILES_ONLY);
        let ruleset = Ruleset::default().handle_access(write).and_then(Ruleset::create).ok()?;
        ruleset.add_rules(path_beneath_rules(guarded_places(), write)).ok()?.into()
    });
    RULESET.as_ref().map(AsFd::as_fd)
}

/// Whether Landlock can refuse to truncate a file, as it can from Linux 6.2.
pub(super) fn guards_truncation() -> bool {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(AccessFs::Truncate).is_ok()
}

pub(super) fn sandbox(readable: &[PathBuf], terminal: &Path, own: Option<&Path>) -> io::Result<OwnedFd> {
    let build = || -> Result<Option<OwnedFd>, RulesetError> {
        let all = AccessFs::from_all(NEWEST);
        let devices = DEVICES.into_iter().map(Path::new).chain([terminal]);
        let ruleset = Ruleset::default().handle_access(all)?.scope(Scope::from_all(NEWEST))?.create()?;
        let ruleset = ruleset
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(NEWEST)))?
            .add_rules(path_beneath_rules(devices, AccessFs::from_file(NEWEST)))?
            .add_rules(path_beneath_rules(own, all))?;
        Ok(ruleset.into())
    };
    build().map_err(io::Error::other)?.ok_or_else(|| io::Error::other("this kernel has no Landlock"))
}
