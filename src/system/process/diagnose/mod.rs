//! Why a file will not run, and the cure. The kernel's own words mislead: an old binary that
//! lacks its loader gives "No such file or directory".

mod binary;
mod complaint;
mod cures;
mod libraries;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use rustix::io::Errno;

pub(super) use self::binary::Binary;
pub(super) use self::complaint::cure_for_complaint;
use self::cures::Build;
use crate::text::quote;

const FETCH_AGAIN: &str = "Download it again, and check its size.";

/// Files that no kernel or wrapper would run, by their first bytes.
const NOT_PROGRAMS: [(&[u8], &str); 4] = [
    (b"\x1f\x8b", "is a gzip archive. Unpack it first."),
    (b"%PDF", "is a PDF document, not a program."),
    (b"version https://git-lfs", "is a Git LFS pointer, not the program. Run `git lfs pull`."),
    (
        b"\xef\xbb\xbf#!",
        "has a byte order mark before its #! line. Save it without one, or start it through its interpreter.",
    ),
];

/// Files that only a wrapper could run.
const FOREIGN: [(&[u8], &str); 4] = [
    (b"MZ", "is a Windows or .NET program. Get the Linux build, or try --wrapper wine or --wrapper mono."),
    (b"\xcf\xfa\xed\xfe", "is a macOS program. Get the Linux build."),
    (b"\xca\xfe\xba\xbe", "is a Java class or a macOS program. Start a class with `-- java NAME`."),
    (b"PK\x03\x04", "is a zip archive. Unpack it, or if it is a jar add --wrapper 'java -jar'."),
];

pub(super) fn missing(word: &Path) -> String {
    let place =
        if word.components().count() > 1 { "does not exist" } else { "is neither on the PATH nor in this folder" };
    format!("{} {place}. Check the name and the folder.", word.display())
}

pub(super) fn missing_wrapper(word: &Path) -> String {
    let cure =
        if word.to_string_lossy().contains("qemu") { "Install the package qemu-user." } else { "Check --wrapper." };
    format!("The wrapper {} was not found. {cure}", word.display())
}

/// Finds the faults that would otherwise show as a crash, or as a wrapper's puzzling complaint.
pub(super) fn check_file(path: &Path, shown: &Path) -> Result<(), String> {
    let problem = |what: &str| Err(format!("{} {what}", shown.display()));
    let Some(length) = fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|found| found.len()) else {
        return problem("is a folder or a device, not a program.");
    };
    // A file that may be run but not read has to be taken on trust.
    let Ok(head) = head(path) else { return Ok(()) };
    let text = String::from_utf8_lossy(&head).trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']).to_lowercase();
    if length == 0 {
        problem(&format!("is empty. {FETCH_AGAIN}"))
    } else if text.starts_with('<')
        && ["<!doctype", "<html", "<head", "<title", "<body", "<?xml"].iter().any(|tag| text.contains(tag))
    {
        problem(
            "is an HTML web page saved in place of the program, perhaps an error or login page. Download the file itself.",
        )
    } else if head.starts_with(b"\x7fELF") && Binary::read(path).is_none_or(|elf| elf.needed_length > length) {
        problem(&format!("is a truncated or damaged ELF file of {length} bytes. {FETCH_AGAIN}"))
    } else {
        by_magic(&NOT_PROGRAMS, &head).map_or(Ok(()), problem)
    }
}

/// Explains an error from `execve`.
pub(super) fn failed_start(path: &Path, error: &io::Error) -> String {
    let head = head(path).unwrap_or_default();
    let binary = Binary::read(path);
    let build = Build::of(binary.as_ref());
    let cause = match (Errno::from_io_error(error), binary) {
        (Some(Errno::NOENT), Some(Binary { loader: Some(loader), .. })) => lacks_loader(&loader, build),
        (Some(Errno::NOEXEC), Some(Binary { is_object: true, .. })) => "is an object file. Link it into a program first.".to_owned(),
        (Some(Errno::NOEXEC), Some(binary)) if binary.is_i386() => {
            format!("is for i386, an architecture that this machine cannot run. {}", cures::emulator(build))
        }
        (Some(Errno::NOEXEC), Some(Binary { machine, .. })) => {
            let name = elf::to_str::e_machine_to_human_str(machine).unwrap_or("an unknown processor");
            format!("is built for another architecture ({name}). Get a build for this machine, or install qemu-user and add --wrapper qemu-ARCH.")
        }
        (Some(Errno::NOENT), None) if head.starts_with(b"#!") => {
            let line = String::from_utf8_lossy(head.split(|&byte| byte == b'\n').next().unwrap_or_default());
            let cure = if line.ends_with('\r') { "has a Windows line ending (CRLF); save it with LF" } else { "names an interpreter that is not installed" };
            format!("has the first line {}, which {cure}.", quote(&line))
        }
        (Some(Errno::NOEXEC), None) => by_magic(&FOREIGN, &head)
            .unwrap_or("is neither a binary nor a script with a #! line. Compile it, or name its interpreter, as in `-- python3 game.py`.")
            .to_owned(),
        (Some(Errno::ACCESS), _) => "may not be executed here. If the temporary folder is mounted noexec, set TMPDIR or run chmod +x on it.".to_owned(),
        _ => format!("could not be started: {error}."),
    };
    format!("{} {cause}", path.display())
}

fn lacks_loader(loader: &str, build: Build) -> String {
    format!("needs the loader {}, which is not installed. {}", quote(loader), cures::loader(loader, build))
}

fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)?.take(1024).read_to_end(&mut head)?;
    Ok(head)
}

fn by_magic(kinds: &[(&[u8], &'static str)], head: &[u8]) -> Option<&'static str> {
    kinds.iter().find(|(magic, _)| head.starts_with(magic)).map(|(_, what)| *what)
}
