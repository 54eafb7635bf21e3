//! Where one program's sessions go, and which earlier files they replace: only ever that program's own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use super::identity::{self, is_same_program};
use super::lock::FolderLock;
use super::names::{file_stem, is_numbered, numbered};
use super::pair::{Saved, stems_in};
use super::{check_writable, findings, game_files, write_whole};
use crate::error::Result;
use crate::outcome::Verdict;
use crate::reader::record::{Header, Recording};
use crate::system::process::{GameFiles, Launch};

#[derive(Debug)]
pub(crate) struct SessionFolder {
    folder: PathBuf,
    stem: String,
    identity: String,
    opened: SystemTime,
    /// The recordings of this run.
    written: Mutex<HashSet<PathBuf>>,
    findings: OnceLock<PathBuf>,
}

impl SessionFolder {
    /// Fails now, before any game is played, if nothing could be saved.
    pub fn open(folder: &Path, name: &str, launch: &Launch) -> Result<Self> {
        let stem = file_stem(name);
        let Saved { transcript, recording } = Saved::at(folder, &stem);
        check_writable(&transcript)?;
        check_writable(&recording)?;
        let command: Vec<_> = launch.wrapper.iter().chain(&launch.command).collect();
        Ok(Self {
            folder: folder.to_owned(),
            stem,
            identity: identity::digest(&command, launch.cwd.as_deref(), folder),
            opened: SystemTime::now(),
            written: Mutex::default(),
            findings: OnceLock::new(),
        })
    }

    /// What tells this program's recordings from those of another with its name.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// Saves under the name for `verdict`, which in an audit need not be the game's own.
    pub fn save(&self, game: &Recording<'_>, files: &GameFiles, verdict: Verdict) -> Result<Saved> {
        let game = &Recording { header: Header { files: game_files::digests(files), ..game.header.clone() }, ..*game };
        let (mut written, _turn) = (self.written(), FolderLock::take(&self.folder));
        let (new, is_win) = (&game.header, verdict == Verdict::Won);
        let base = if is_win { self.stem.clone() } else { format!("{}.{verdict}", self.stem) };
        // Earlier games are listed, since removals leave gaps in the numbers. Wins need no list: none is removed, and
        // `NAME-2` may be a name that the user chose.
        let own = self.earlier(verdict, new).filter(|_| !is_win).map(|(stem, _)| stem);
        // An automatic win never replaces a coached one, which a person cannot repeat with one command.
        let outranks = |old: &Header| is_win && old.rank() > new.rank();
        let may_replace = |old: &Header| old.is_win() == is_win && !outranks(old) && self.is_own(old, new);
        let saved =
            first_fit(own.chain(numbered(&base)), |stem| put(Saved::at(&self.folder, stem), game, may_replace))?;
        written.insert(saved.recording.clone());
        game_files::save(files, &saved.files())?;
        if is_win {
            self.earlier(Verdict::Lost, new).for_each(|(stem, _)| Saved::at(&self.folder, &stem).discard());
        }
        Ok(saved)
    }

    /// Saves the lines of a game that was played by hand, and replaces nothing.
    pub fn save_unjudged(&self, lines: &[String], files: &GameFiles) -> Result<PathBuf> {
        let (base, _turn) = (format!("{}.by-hand", self.stem), FolderLock::take(&self.folder));
        let saved = first_fit(numbered(&base), |stem| Ok(Some(Saved::at(&self.folder, stem)).filter(Saved::is_free)))?;
        write_whole(&saved.transcript, |out| lines.iter().try_for_each(|line| writeln!(out, "{line}")))?;
        game_files::save(files, &saved.files())?;
        Ok(saved.transcript)
    }

    /// Saves one of an audit's many recordings, in a folder beside the main one.
    pub fn save_finding(&self, game: &Recording<'_>, label: &str) -> Result<Saved> {
        let (mut written, _turn) = (self.written(), FolderLock::take(&self.folder));
        let folder = self.findings_folder(&game.header);
        let saved = first_fit(numbered(label), |stem| {
            let header = Header { finding: Some(stem.to_owned()), ..game.header.clone() };
            let place = Saved::at(folder, stem);
            let is_new = written.contains(&place.recording);
            let may_replace = |old: &Header| !is_new && findings::is_one(stem, old) && self.is_own(old, &game.header);
            put(place, &Recording { header, ..*game }, may_replace)
        })?;
        written.insert(saved.recording.clone());
        Ok(saved)
    }

    /// Removes what earlier audits of the program of `new` saved, and this one has not replaced.
    pub fn remove_earlier_audits(&self, new: &Header) {
        let (written, _turn) = (self.written(), FolderLock::take(&self.folder));
        let folder = self.findings_folder(new);
        let mains = (Verdict::ALL.into_iter().flat_map(|verdict| self.earlier(verdict, new)))
            .filter(|(_, old)| old.is_from_audit())
            .map(|(stem, _)| Saved::at(&self.folder, &stem));
        let found = findings::all_in(folder).filter(|(_, old)| self.is_own(old, new)).map(|(saved, _)| saved);
        for saved in mains.chain(found).filter(|saved| !written.contains(&saved.recording)) {
            // An audit that runs beside this one is about to report its files.
            let modified = saved.recording.metadata().and_then(|found| found.modified());
            if !modified.is_ok_and(|time| self.opened < time && time <= SystemTime::now()) {
                saved.discard();
            }
        }
        let _only_if_empty = std::fs::remove_dir(folder);
    }

    /// The stem and the header of each game of this program that is saved under the name for `verdict`, but no win.
    fn earlier(&self, verdict: Verdict, new: &Header) -> impl Iterator<Item = (String, Header)> {
        let base = format!("{}.{verdict}", self.stem);
        stems_in(&self.folder, |stem| is_numbered(stem, &base)).into_iter().filter_map(move |stem| {
            let old = Saved::at(&self.folder, &stem).header()?;
            (!old.is_win() && self.is_own(&old, new)).then_some((stem, old))
        })
    }

    fn findings_folder(&self, new: &Header) -> &Path {
        self.findings.get_or_init(|| findings::folder_for(&self.folder, &self.stem, |old| self.is_own(old, new)))
    }

    fn is_own(&self, old: &Header, new: &Header) -> bool {
        is_same_program(old, new, &self.folder)
    }

    fn written(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `stems` never ends.
fn first_fit(mut stems: impl Iterator<Item = String>, put: impl Fn(&str) -> Result<Option<Saved>>) -> Result<Saved> {
    loop {
        if let Some(saved) = put(&stems.next().unwrap_or_default())? {
            return Ok(saved);
        }
    }
}

/// `None` if the place is taken.
fn put(place: Saved, game: &Recording<'_>, may_replace: impl Fn(&Header) -> bool) -> Result<Option<Saved>> {
    let replaces = place.header().is_some_and(|old| may_replace(&old)) && place.is_untouched();
    Ok(((replaces || place.is_free()) && place.write(game, replaces)?).then_some(place))
}
