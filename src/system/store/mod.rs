//! Naming and writing files.

mod atomic;
mod draft;
mod findings;
mod game_files;
mod identity;
mod lock;
mod names;
mod pair;
mod replace;
mod session_folder;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) use atomic::{check_writable, write_whole};
pub(crate) use lock::FolderLock;
pub(crate) use names::{check_name, name_of, names_of, numbered};
pub(crate) use pair::Saved;
pub(crate) use replace::{Kind, Renamed, is_as_written, put, put_page};
pub(crate) use session_folder::SessionFolder;

use crate::error::{Error, Result};
use crate::parse::view::decode_file;

/// The text of a file as an editor may have saved it. One over `limit` bytes is refused.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    let failed = |cause| Error::file("read", path, cause);
    let too_large = || Error::Limit(format!("{} is larger than the limit of {} MiB", path.display(), limit >> 20));
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let length = file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
    if length as u64 > limit { Err(too_large()) } else { Ok(decode_file(&bytes)) }
}
