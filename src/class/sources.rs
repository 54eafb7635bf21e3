//! The source files in the copy of a submission, rewritten as the tools here expect them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use super::language::{EXECUTABLE, Language};
use super::notebook;
use super::steps::Change;
use crate::parse::view::decode_file;

/// A larger file is neither searched nor rewritten.
const LARGEST_SOURCE: u64 = 4 << 20;
/// These are kept for the program, but are not the student's work.
const DEPENDENCIES: [&str; 4] = ["node_modules", "site-packages", "target", "obj"];
/// Javadoc and Doxygen leave these beside their pages' scripts.
const MANUAL_MARKS: [&str; 3] = ["element-list", "package-list", "doxygen.css"];
/// The other languages take the line ends of Windows as they are.
const MIND_LINE_ENDS: [&str; 3] = ["shell", "make", EXECUTABLE];
const ELF: &[u8] = b"\x7fELF";

pub(super) struct Source<'a> {
    /// From the top of the submission.
    pub path: PathBuf,
    pub language: &'a Language,
    pub is_header: bool,
    pub is_test: bool,
    /// Without its comments, and empty if it is no text.
    pub code: String,
}

impl Source<'_> {
    /// The files that it names, each as it is spelt there but without folders.
    pub fn imports(&self) -> Vec<&str> {
        let named = self.language.imports.iter().flat_map(|imports| imports.captures_iter(&self.code));
        let names = named.filter_map(|found| found.get(1)).flat_map(|found| found.as_str().split([',', ' ']));
        names.filter_map(|name| name.rsplit(['/', '\\']).next()).filter(|name| !name.is_empty()).collect()
    }

    pub fn shares_headers_with(&self, other: &Self) -> bool {
        self.language.headers.iter().any(|extension| other.language.headers.contains(extension))
    }

    /// In lower case, since the systems that students write on do not mind that.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

pub(super) fn files_in(top: &Path) -> io::Result<Vec<PathBuf>> {
    let is_own = |entry: &walkdir::DirEntry| !DEPENDENCIES.iter().any(|name| entry.file_name() == *name);
    let mut files = Vec::new();
    for entry in WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_own) {
        let entry = entry?;
        files.extend(entry.path().strip_prefix(top).ok().filter(|_| entry.file_type().is_file()).map(Path::to_owned));
    }
    Ok(files)
}

/// Whether it is a whole program, and not an object file or a library.
pub(super) fn is_elf_program(path: &Path) -> bool {
    let is_part = path.extension().is_some_and(|extension| extension == "o" || extension == "so");
    !is_part && begins_with(path, ELF)
}

/// What it does to the files is added to `changes`.
pub(super) fn prepare<'a>(
    top: &Path,
    languages: &'a [Language],
    changes: &mut Vec<Change>,
) -> io::Result<Vec<Source<'a>>> {
    write_notebooks_as_scripts(top, changes)?;
    let (files, mut sources) = (files_in(top)?, Vec::new());
    let is_mark = |file: &&PathBuf| MANUAL_MARKS.iter().any(|mark| file.ends_with(mark));
    let manuals: HashSet<_> = files.iter().filter(is_mark).filter_map(|mark| mark.parent()).collect();
    let is_generated = |path: &Path| {
        path.extension().is_some_and(|it| it == "js") && path.ancestors().any(|folder| manuals.contains(folder))
    };
    for path in files.iter().filter(|path| !is_generated(path)).cloned() {
        let Some((language, is_header)) = language_of(top, &path, languages) else { continue };
        let code = language.code(&rewrite(top, &path, language, changes)?);
        let path = if is_header { path } else { rename(top, path, language, &code, changes)? };
        sources.push(Source { path, language, is_header, is_test: false, code });
    }
    // A folder that holds all of the work may have any name.
    let holds_all = |folder: &&Path| sources.iter().all(|source| source.path.starts_with(folder));
    let shared = sources.first().and_then(|first| first.path.ancestors().skip(1).find(holds_all)).map(Path::to_owned);
    for source in &mut sources {
        source.is_test = shared.as_ref().and_then(|shared| source.path.strip_prefix(shared).ok()).is_some_and(is_test);
    }
    alias_headers(top, &sources, changes)?;
    Ok(sources)
}

/// The folders in which a source names a file that lies beside it and is no source. `files` are all that there are.
pub(super) fn folders_with_data(sources: &[Source<'_>], files: &[PathBuf]) -> BTreeSet<PathBuf> {
    let paths: HashSet<_> = sources.iter().map(|source| &source.path).collect();
    let data: Vec<_> = files.iter().filter(|file| !paths.contains(file)).collect();
    let with_data = |source: &Source<'_>| {
        let folder = source.path.parent().filter(|folder| *folder != Path::new(""))?;
        let mut beside = data.iter().filter_map(|file| file.strip_prefix(folder).ok()?.file_name()?.to_str());
        beside.any(|name| source.code.contains(name)).then(|| folder.to_owned())
    };
    sources.iter().filter_map(with_data).collect()
}

pub(super) fn is_test(path: &Path) -> bool {
    // Whole words only, so that "latest" is none. A folder such as "Test 2" is named after the exam.
    static NAME: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let (folder, word) =
            (r"(?i:(?:^|/)_*(?:tests?|testing|specs?)_*/)", r"(?:(?:^|\PL)(?:test|TEST|spec)|Test)[sS]?");
        Regex::new(&format!(r"{folder}|{word}(?:[^/\p{{Ll}}][^/]*)?$|(?i:(?:^|/)(?:setup|__init__)\.\w+$)")).ok()
    });
    NAME.as_ref().is_some_and(|name| name.is_match(&path.to_string_lossy()))
}

/// A script of the same name is taken to be the student's own export.
fn write_notebooks_as_scripts(top: &Path, changes: &mut Vec<Change>) -> io::Result<()> {
    let is_notebook =
        |file: &PathBuf| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"));
    for file in files_in(top)?.into_iter().filter(is_notebook) {
        let script = notebook::script(&decode_file(&fs::read(top.join(&file))?));
        if let Some((code, place)) = script.map(|(code, extension)| (code, file.with_extension(extension)))
            && !top.join(&place).exists()
        {
            fs::write(top.join(&place), code)?;
            changes.push(Change::Converted(file, place));
        }
    }
    Ok(())
}

/// Also tells whether it is a header.
fn language_of<'a>(top: &Path, path: &Path, languages: &'a [Language]) -> Option<(&'a Language, bool)> {
    let lower = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().to_lowercase();
    let (name, extension, file) = (lower(path.file_name()), lower(path.extension()), top.join(path));
    let executable = || languages.iter().find(|language| language.title == EXECUTABLE);
    if is_elf_program(&file) {
        return Some((executable()?, false));
    }
    let is_at_top = path.components().count() == 1;
    let has = |language: &&Language| {
        language.extensions.contains(&extension) || (is_at_top && language.files.contains(&name))
    };
    let script = || executable().filter(|_| extension.is_empty() && begins_with(&file, b"#!"));
    let header = || languages.iter().find(|language| language.headers.contains(&extension)).map(|one| (one, true));
    languages.iter().find(has).or_else(script).map(|language| (language, false)).or_else(header)
}

fn begins_with(path: &Path, magic: &[u8]) -> bool {
    let mut start = vec![0; magic.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == magic
}

/// Makes a text file UTF-8 with plain line ends, and gives its text.
fn rewrite(top: &Path, path: &Path, language: &Language, changes: &mut Vec<Change>) -> io::Result<String> {
    let file = &top.join(path);
    if fs::metadata(file)?.len() > LARGEST_SOURCE {
        return Ok(String::new());
    }
    let bytes = fs::read(file)?;
    let mut text = decode_file(&bytes).replace("\r\n", "\n");
    // DOS editors end a file with Ctrl-Z.
    text.truncate(
        text.rfind(|c: char| c != '\x1a' && !c.is_whitespace())
            .and_then(|last| Some(last + text[last..].find('\x1a')?))
            .unwrap_or(text.len()),
    );
    if text.contains('\0') {
        return Ok(String::new());
    }
    if !text.contains('\n') {
        text = text.replace('\r', "\n");
    }
    if text.as_bytes() != bytes {
        static NAMED: LazyLock<Result<Regex, regex::Error>> =
            LazyLock::new(|| Regex::new(r"\A((?:#.*\n)?#.*coding[:=]\s*)([-\w.]+)"));
        let named = NAMED.as_ref().map_err(io::Error::other)?;
        if str::from_utf8(&bytes).map(|old| old.replace("\r\n", "\n")).as_ref() != Ok(&text) {
            changes.push(Change::Recoded(path.to_owned()));
        } else if MIND_LINE_ENDS.contains(&language.title.as_str()) {
            changes.push(Change::LineEnds(path.to_owned()));
        }
        // Python and Ruby believe a comment that names the encoding.
        text = named.replace(&text, "${1}utf-8").into_owned();
        fs::write(file, &text)?;
    }
    Ok(text)
}

/// Compilers want a lower-case extension, and Java the name of the class, which a platform may have changed.
fn rename(
    top: &Path,
    path: PathBuf,
    language: &Language,
    code: &str,
    changes: &mut Vec<Change>,
) -> io::Result<PathBuf> {
    let Some(extension) = path.extension().filter(|_| language.title != EXECUTABLE) else { return Ok(path) };
    let wanted = language.name.as_ref().and_then(|name| name.captures(code)?.get(1)).map(|found| found.as_str());
    let named = wanted.filter(|name| !name.contains(['/', '.'])).map_or(path.clone(), |name| path.with_file_name(name));
    let new = named.with_extension(extension.to_ascii_lowercase());
    if top.join(&new).exists() {
        return Ok(path);
    }
    changes.push(Change::Renamed(path.clone(), new.clone()));
    fs::rename(top.join(&path), top.join(&new)).map(|()| new)
}

/// On Windows and macOS, `#include "game.h"` finds Game.H.
fn alias_headers(top: &Path, sources: &[Source<'_>], changes: &mut Vec<Change>) -> io::Result<()> {
    let mut imports = HashMap::<_, BTreeSet<_>>::new();
    sources
        .iter()
        .flat_map(Source::imports)
        .for_each(|import| _ = imports.entry(import.to_lowercase()).or_default().insert(import));
    for header in sources.iter().filter(|source| source.is_header) {
        let spellings = imports.get(&header.name()).into_iter().flatten();
        for alias in
            spellings.map(|import| header.path.with_file_name(import)).filter(|alias| !top.join(alias).exists())
        {
            fs::hard_link(top.join(&header.path), top.join(&alias))?;
            changes.push(Change::Aliased(header.path.clone(), alias));
        }
    }
    Ok(())
}
