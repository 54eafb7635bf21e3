//! Confining a program; docs/sandbox.md says what that stops.
//!
//! [`check`] tells whether this machine can. [`confine`] turns a command into one that starts our own file as a
//! shim, which locks itself in and then becomes the program. Each start has a [`Door`], which gives its [`Cell`].

mod bounds;
mod calls;
mod cell;
mod folder;
mod installation;
mod plan;
mod reach;
mod shim;
mod system;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

pub(super) use cell::{Cell, Door};
pub(super) use reach::Reach;
pub(super) use shim::shim;

use super::ffi::Exec;
use super::helper::{OWN_FILE, SHIM};
use super::program::c_string;
use plan::Plan;

/// Tries the sandbox, once, with no program in it. The error says what is missing.
pub(super) fn check() -> Result<(), String> {
    static OUTCOME: OnceLock<Result<(), String>> = OnceLock::new();
    let attempt = || {
        let (door, stdin) = Door::new()?;
        let mut shim = Command::new(OWN_FILE).arg(SHIM).stdin(stdin).stdout(Stdio::null()).spawn()?;
        let entered = door.wait().map(drop);
        // With SIGCHLD ignored there is nothing to wait for.
        let _reaped = shim.wait();
        entered
    };
    OUTCOME.get_or_init(|| attempt().map_err(|error| format!("the sandbox cannot work here: {error}"))).clone()
}

/// `exec` as the shim would run it. It must be started with a [`Door`]'s descriptor as its stdin.
pub(super) fn confine(exec: Exec, reach: Reach) -> Result<Exec, String> {
    if let Some(hidden) = reach.readable.iter().find(|path| path.starts_with(folder::PRIVATE)) {
        return Err(format!("The sandbox hides {}. Move it out of {}.", hidden.display(), folder::PRIVATE));
    }
    let plan = Plan {
        readable: system::readable().into_iter().chain(reach.readable).collect(),
        home: reach.home,
        is_deep: reach.is_deep,
        exec: Some(Exec { environment: system::environment(exec.environment), folder: None, ..exec }),
    };
    let leading = ["nehmen", SHIM].map(|word| word.as_bytes().to_vec());
    let arguments = leading.into_iter().chain(plan.words()).map(|word| c_string(OsStr::from_bytes(&word)));
    Ok(Exec {
        path: c_string(OWN_FILE.as_ref())?,
        arguments: arguments.collect::<Result<_, _>>()?,
        environment: Vec::new(),
        folder: None,
        withheld: super::ffi::inheritable(),
    })
}
