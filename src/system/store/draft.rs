//! A file that has no name while it is written, so that being stopped leaves nothing behind.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
use tempfile::{Builder, TempPath};

use crate::system::process::SignalsHeld;

/// The umask narrows this, as it does for any new file.
const MODE: u32 = 0o666;

pub(super) struct Draft {
    file: File,
    folder: PathBuf,
}

impl Draft {
    /// Makes the folder of `path` if it is missing.
    pub fn beside(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let nameless = open(folder, OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC, Mode::from_raw_mode(MODE));
        let mut out = BufWriter::new(nameless.map(File::from).or_else(|_| unlinked_in(folder))?);
        fill(&mut out)?;
        Ok(Self { file: out.into_inner()?, folder: folder.to_owned() })
    }

    /// Gives it a hidden name, from which a rename can put it in place before any signal is taken.
    pub fn named(mut self, _held: &SignalsHeld) -> io::Result<TempPath> {
        let source = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        let link = |name: &Path| Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        if let Ok(linked) = hidden().make_in(&self.folder, link) {
            return Ok(linked.into_temp_path());
        }
        let mut copy = hidden().permissions(Permissions::from_mode(MODE)).tempfile_in(&self.folder)?;
        self.file.rewind()?;
        io::copy(&mut self.file, copy.as_file_mut())?;
        Ok(copy.into_temp_path())
    }
}

/// For file systems without `O_TMPFILE`, such as NFS and FAT. Such a file cannot be linked again, only copied.
fn unlinked_in(folder: &Path) -> io::Result<File> {
    let _held = SignalsHeld::new();
    Ok(hidden().tempfile_in(folder)?.into_file())
}

fn hidden() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".nehmen-");
    builder
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_that_cannot_be_linked_is_nameless_too_and_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = unlinked_in(folder.path()).unwrap();
        file.write_all(b"whole").unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        let named = Draft { file, folder: folder.path().to_owned() }.named(&SignalsHeld::new()).unwrap();
        assert_eq!(fs::read(&named).unwrap(), b"whole");
    }
}
