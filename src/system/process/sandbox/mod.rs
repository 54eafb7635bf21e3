//! What a program may do: anything, write only in a few places, or stay in the sandbox. See docs/sandbox.md.
//!
//! Landlock ([`access`]) keeps it to its files, a seccomp filter ([`calls`]) refuses what Landlock does not cover,
//! and [`bounds`] limits what it uses. None of them needs a namespace or any privilege.

mod access;
mod bounds;
mod bpf;
mod calls;
mod installation;
mod monitor;
mod reach;
mod sleeps;
mod supervisor;
mod system;

use std::collections::HashSet;
use std::ffi::{CStr, CString, OsStr};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustix::process::Pid;

use super::channel::Channel;
use super::ffi::{self, Exec, Restraints, SpawnError};
use crate::text::quote;
use monitor::Monitored;
pub(super) use reach::Reach;
pub(super) use sleeps::Sleeps;
use supervisor::{Places, Supervisor};
pub(super) use system::is_passed_on;

#[derive(Debug)]
pub(super) enum Confinement {
    None,
    /// It can write only in the temporary folder and in `/dev`, where the kernel has Landlock, and there not to these.
    WriteGuard(Arc<HashSet<PathBuf>>),
    /// It can write only in its working folder, and read only that and these.
    Sandbox(Vec<PathBuf>),
}

/// What keeps watch over one confined start.
#[derive(Default)]
pub(super) struct Watch {
    supervisor: Option<Supervisor>,
    monitored: Option<Monitored>,
    can_hide_refusals: bool,
}

/// What is known of the writes that one start was refused.
pub(crate) enum Refusal {
    None,
    /// A start that is watched would tell.
    Unwatched,
    /// A sentence on the first of them.
    Of(String),
}

/// A filter has no listener where an outer one already does, as under some container runtimes.
static CAN_LISTEN: LazyLock<bool> = LazyLock::new(|| try_filter(true).is_ok());

/// The error says what this system lacks.
pub(super) fn check() -> Result<(), String> {
    let lacks = |what: String| format!("the sandbox cannot work here: {what}");
    if access::write_guard().is_none() {
        return Err(lacks(
            "this kernel has no Landlock. It takes Linux 5.13 or later, with Landlock enabled".to_owned(),
        ));
    }
    if *CAN_LISTEN { Ok(()) } else { try_filter(false).map_err(|error| lacks(format!("seccomp is refused: {error}"))) }
}

/// A filter binds only the thread that installs it, so one is started for that.
fn try_filter(listens: bool) -> io::Result<()> {
    let install = move || {
        rustix::thread::set_no_new_privs(true)?;
        ffi::filter_calls(&bpf::compile(&[]), listens).map(drop)
    };
    std::thread::Builder::new().spawn(install)?.join().unwrap_or_else(|_| Err(io::ErrorKind::Other.into()))
}

impl Confinement {
    /// Adds the system's own files to what `reach` names.
    pub fn sandbox(reach: Reach) -> Self {
        let mut readable: Vec<_> = system::readable().into_iter().chain(reach.readable).collect();
        readable.retain(|path| path.exists());
        readable.sort();
        readable.dedup();
        Self::Sandbox(readable)
    }

    /// `linked` are the user's files and folders that the private folder has only links to.
    pub fn write_guard<'a>(linked: impl Iterator<Item = &'a Path>) -> Self {
        let open = access::guarded_places();
        // The private folder itself is in one of the open places, so a link to the whole of one cannot be closed.
        let is_exposed = |path: &&Path| {
            open.iter().any(|place| path.starts_with(place)) && !open.iter().any(|place| place.starts_with(path))
        };
        Self::WriteGuard(Arc::new(linked.filter(is_exposed).map(Path::to_owned).collect()))
    }

    /// What Landlock would let it write, and so only a supervisor can keep it from.
    fn originals(&self) -> Arc<HashSet<PathBuf>> {
        if let Self::WriteGuard(originals) = self { Arc::clone(originals) } else { Arc::default() }
    }

    fn is_sandbox(&self) -> bool {
        matches!(self, Self::Sandbox(_))
    }

    /// Whether a write could be refused without our seeing it, unless we ask to.
    fn can_hide_refusals(&self) -> bool {
        matches!(self, Self::WriteGuard(_)) && access::write_guard().is_some() && *CAN_LISTEN
    }

    /// Starts `exec` in `folder`. If it `is_watched`, its refused writes are noted and its sleeps can be skipped, as in
    /// the sandbox they always are.
    pub fn spawn(
        &self,
        exec: &Exec,
        terminal: &CStr,
        folder: Option<&Path>,
        is_watched: bool,
        sleeps: &Sleeps,
    ) -> Result<(Pid, Option<Channel>), SpawnError> {
        let c_string = |parts: &[&[u8]]| CString::new(parts.concat()).map_err(|error| SpawnError::Ours(error.into()));
        let path = folder.map(|folder| folder.as_os_str().as_bytes());
        let names: &[&[u8]] = if self.is_sandbox() { &[b"PWD=", b"HOME=", b"TMPDIR="] } else { &[b"PWD="] };
        let variables = path.iter().flat_map(|path| names.iter().map(|name| c_string(&[name, path])));
        let (variables, path) =
            (variables.collect::<Result<Vec<_>, _>>()?, path.map(|path| c_string(&[path])).transpose()?);
        let has_use = self.can_hide_refusals() || sleeps.may_be_skipped();
        let listens = (self.is_sandbox() || (has_use && (is_watched || !self.originals().is_empty()))) && *CAN_LISTEN;
        let channel = listens.then(Channel::new).transpose().map_err(SpawnError::Ours)?;
        let (ruleset, limits, listener_to);
        listener_to = channel.as_ref();
        let restraints = match self {
            Self::WriteGuard(_) if access::write_guard().is_some() => {
                let (ruleset, filter) = (access::write_guard(), listens.then(calls::watching_writes_and_sleeps));
                Restraints { ruleset, filter, listener_to, ..Restraints::default() }
            }
            Self::None | Self::WriteGuard(_) => {
                Restraints { filter: listens.then(calls::watching_sleeps), listener_to, ..Restraints::default() }
            }
            Self::Sandbox(readable) => {
                let terminal = Path::new(OsStr::from_bytes(terminal.to_bytes()));
                (ruleset, limits) =
                    (access::sandbox(readable, terminal, folder).map_err(SpawnError::Ours)?, bounds::limits());
                let (ruleset, filter) = (Some(ruleset.as_fd()), Some(calls::sandbox(listens)));
                Restraints { ruleset, limits: &limits, drops_capabilities: true, filter, listener_to }
            }
        };
        let pid = exec.spawn(terminal, (path.as_deref(), &variables), &restraints)?;
        Ok((pid, channel))
    }

    /// Begins to watch what [`Self::spawn`] has started.
    pub fn watch(
        &self,
        leader: Pid,
        channel: Option<Channel>,
        folder: Option<&Path>,
        sleeps: Arc<Sleeps>,
    ) -> io::Result<Watch> {
        let own = folder.filter(|_| self.is_sandbox());
        let writable = own.map_or_else(access::guarded_places, |own| vec![own.to_owned()]);
        let places = Places { writable, originals: self.originals() };
        Ok(Watch {
            supervisor: channel.map(|channel| Supervisor::start(channel.receive()?, places, sleeps)).transpose()?,
            monitored: own.map(|own| Monitored::new(leader, own)).transpose()?,
            can_hide_refusals: self.can_hide_refusals(),
        })
    }
}

impl Watch {
    pub fn is_sandboxed(&self) -> bool {
        self.monitored.is_some()
    }

    /// Why the program was killed, if that was for going past a bound.
    pub fn breach(&self) -> Option<String> {
        self.monitored.as_ref()?.breach()
    }

    pub fn refusal(&self) -> Refusal {
        match self.supervisor.as_ref().map(Supervisor::refusal) {
            Some(Some(path)) => {
                let cure = match self.monitored {
                    Some(_) => "The sandbox lets it write only in its working folder.",
                    None => "To let it, add `--cwd .`, which runs it in the real folder.",
                };
                Refusal::Of(format!(
                    "It was kept from writing to {}, which may be the cause. {cure}",
                    quote(&path.to_string_lossy())
                ))
            }
            None if self.can_hide_refusals => Refusal::Unwatched,
            _ => Refusal::None,
        }
    }
}
