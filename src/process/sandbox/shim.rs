//! The process that locks itself in, and then becomes the program.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::process::ExitCode;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
    path_beneath_rules,
};
use rustix::process::{getegid, geteuid};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::cell::{CANNOT_CONFINE, CANNOT_EXECUTE, HANDLE};
use super::plan::Plan;
use super::{bounds, calls, folder, system};
use crate::process::channel::Channel;
use crate::process::ffi;

/// The newest that has been tried. An older kernel enforces the part of it that it knows.
const LANDLOCK: ABI = ABI::V9;

const NO_LANDLOCK: &str =
    "this kernel has no Landlock. It takes Linux 5.14 or later, with `landlock` in /sys/kernel/security/lsm";
const NO_NAMESPACES: &str = "user namespaces are missing or restricted (see the sysctls user.max_user_namespaces, \
    kernel.unprivileged_userns_clone and kernel.apparmor_restrict_unprivileged_userns, or the container's profile)";

pub(in crate::process) fn shim(words: impl Iterator<Item = OsString>) -> ExitCode {
    let (Ok(channel), Some(plan)) = (Channel::from_stdin(), Plan::parse(words)) else { return ExitCode::FAILURE };
    let message = match (lock_in(&plan, &channel), &plan.exec) {
        (Err(why), _) => [&[CANNOT_CONFINE], why.as_bytes()].concat(),
        (Ok(()), Some(exec)) => [&[CANNOT_EXECUTE][..], &exec.replace_this_process().to_ne_bytes()].concat(),
        (Ok(()), None) => return ExitCode::SUCCESS,
    };
    let _nobody_listens = channel.send(&message, None);
    ExitCode::FAILURE
}

fn lock_in(plan: &Plan, channel: &Channel) -> Result<(), String> {
    // The channel came in the place of stdin, which is to be the same terminal as stdout.
    rustix::stdio::dup2_stdin(io::stdout()).map_err(because("cannot set up stdin"))?;
    enter_namespaces().map_err(because(NO_NAMESPACES))?;
    bounds::impose().map_err(because("cannot set resource limits"))?;
    folder::mount().map_err(because("cannot mount the private folder"))?;
    let hand_over = |path| channel.send(&[HANDLE], Some(File::open(path)?.as_fd()));
    ["/proc/self/ns/user", folder::PRIVATE].into_iter().try_for_each(hand_over).map_err(because("cannot report"))?;
    // Landlock also sets no_new_privs, so that not even root gets these back from `exec`.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })
        .map_err(because("cannot drop capabilities"))?;
    if restrict(plan).map_err(because("Landlock refused the rules"))? == RulesetStatus::NotEnforced {
        return Err(NO_LANDLOCK.to_owned());
    }
    ffi::filter_calls(&calls::filter()).map_err(because("seccomp refused the filter"))?;
    // Only now, so that no link can have a forbidden file copied in.
    plan.home.iter().for_each(|home| folder::furnish(home, plan.is_deep));
    Ok(())
}

fn because<E: Display>(what: &str) -> impl Fn(E) -> String {
    move |error| format!("{what}: {error}")
}

fn enter_namespaces() -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    ffi::unshare_namespaces()?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    // Its processes are known by this namespace, so they may not make another.
    fs::write("/proc/sys/user/max_user_namespaces", "0")
}

fn restrict(plan: &Plan) -> Result<RulesetStatus, RulesetError> {
    let (all, read) = (AccessFs::from_all(LANDLOCK), AccessFs::from_read(LANDLOCK));
    let terminal = io::stdout().is_terminal().then_some("/proc/self/fd/1");
    let ruleset = Ruleset::default().handle_access(all)?.scope(Scope::from_all(LANDLOCK))?.create()?;
    let status = ruleset
        .add_rules(path_beneath_rules(&plan.readable, read))?
        .add_rules(path_beneath_rules(system::DEVICES.into_iter().chain(terminal), AccessFs::from_file(LANDLOCK)))?
        .add_rules(path_beneath_rules([folder::PRIVATE], all))?
        .restrict_self()?;
    Ok(status.ruleset)
}
