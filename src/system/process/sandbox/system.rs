//! What every confined program gets of the system.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;

#[rustfmt::skip]
const READABLE: [&str; 17] = [
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store", "/gnu/store", "/proc",
    "/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm/transparent_hugepage",
    "/etc/passwd", "/etc/group", "/etc/hosts", "/etc/ssl/openssl.cnf",
];

/// How the names in /etc that runtimes need begin. Not all of it: for root that would include /etc/shadow.
#[rustfmt::skip]
const SETTINGS: [&str; 18] = [
    "ld.so.", "ld-musl", "nsswitch.conf", "localtime", "timezone", "locale", "os-release", "terminfo", "termcap",
    "inputrc", "crypto-policies", "java", "python", "perl", "php", "ruby", "mono", "fonts",
];

/// These may be written too.
pub(super) const DEVICES: [&str; 6] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];

/// How the variables that are passed on begin. The others may hold tokens and passwords.
#[rustfmt::skip]
const VARIABLES: [&str; 19] = [
    "PATH=", "TERM=", "LANG=", "LANGUAGE=", "LC_", "TZ=", "USER=", "LOGNAME=", "NO_COLOR=", "LD_LIBRARY_PATH=",
    "QEMU_", "PYTHON", "PYENV_", "RBENV_", "VIRTUAL_ENV=", "JAVA_HOME=", "CLASSPATH=", "NODE_PATH=", "DOTNET_ROOT=",
];

pub(super) fn readable() -> Vec<PathBuf> {
    let in_etc = fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings = in_etc.filter(|entry| begins_with_any(entry.file_name().as_encoded_bytes(), &SETTINGS));
    READABLE.into_iter().map(PathBuf::from).chain(settings.map(|entry| entry.path())).collect()
}

pub(in crate::system::process) fn is_passed_on(variable: &OsStr) -> bool {
    begins_with_any(&[variable.as_encoded_bytes(), b"="].concat(), &VARIABLES)
}

fn begins_with_any(text: &[u8], beginnings: &[&str]) -> bool {
    beginnings.iter().any(|beginning| text.starts_with(beginning.as_bytes()))
}
