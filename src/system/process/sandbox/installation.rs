//! Where an interpreter or a compiler keeps its own files, which is often under a home folder.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::system::process::launch::{is_interpreter, on_path};

/// Beside `bin`. The whole prefix would be too much: it may be a home folder, or hold a registry's token.
const BESIDE_BIN: [&str; 10] =
    ["bin", "lib", "lib32", "lib64", "libexec", "include", "conf", "jmods", "release", "pyvenv.cfg"];

/// Beside the `shims` of pyenv, rbenv and their like.
const BESIDE_SHIMS: [&str; 8] = ["shims", "bin", "libexec", "versions", "version", "plugins", "pyenv.d", "rbenv.d"];

const LONGEST_SCRIPT: u64 = 64 << 10;

/// The parts of the installation that `tool` belongs to. A link, as in a virtual environment, belongs to two.
pub(super) fn of(tool: &Path) -> Vec<PathBuf> {
    let real = tool.canonicalize().ok();
    let parts = |tool: &Path| {
        let folder = tool.parent()?.canonicalize().ok()?;
        let names: &[&str] = match folder.file_name()?.to_str()? {
            "bin" => &BESIDE_BIN,
            "shims" => &BESIDE_SHIMS,
            _ => &[],
        };
        let beside = names.iter().map(|name| folder.with_file_name(name));
        // Links are left out, since one could lead anywhere.
        Some(beside.filter(|part| part.exists() && !part.is_symlink()).collect::<Vec<_>>())
    };
    [tool].into_iter().chain(real.as_deref()).filter_map(parts).flatten().chain(real.clone()).collect()
}

/// The interpreters that a script names, on its `#!` line or, as a launcher does, further down.
///
/// The script is not trusted, so it cannot open up anything but a real interpreter's installation.
pub(super) fn named_in(script: &Path) -> Vec<PathBuf> {
    let mut text = Vec::new();
    let _then_it_names_none = File::open(script).and_then(|file| file.take(LONGEST_SCRIPT).read_to_end(&mut text));
    if !text.starts_with(b"#!") && script.extension().is_none_or(|extension| extension != "sh") {
        return Vec::new();
    }
    let text = String::from_utf8_lossy(&text);
    let words = text.split(|c: char| c.is_whitespace() || "!\"'`;&|()".contains(c)).map(Path::new);
    let names: BTreeSet<_> = words.filter(|word| is_interpreter(word)).collect();
    let find = |word: &Path| match word.is_absolute() {
        true => word.canonicalize().is_ok_and(|real| real.is_file() && is_interpreter(&real)).then(|| word.to_owned()),
        false => on_path(word.as_os_str()),
    };
    names.into_iter().filter_map(find).collect()
}
