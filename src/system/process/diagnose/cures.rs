//! The cure for a missing loader or library, fitted to the file and to this machine.

use super::binary::Binary;
use super::libraries::{self, Source};

const WITHOUT_ROOT: &str = "Without root, unpack it into a folder and add --libs DIR.";

/// What decides which build of a package is the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Build {
    /// The machine's own.
    Native,
    I386OnX86_64,
    /// An i386 file on a machine that has to emulate it, such as ARM.
    I386Emulated,
    /// The file is a script, or cannot be read.
    Unknown,
}

impl Build {
    pub fn of(binary: Option<&Binary>) -> Self {
        Self::on(std::env::consts::ARCH, binary.map(Binary::is_i386))
    }

    fn on(host: &str, is_i386: Option<bool>) -> Self {
        match (is_i386, host) {
            (None, _) => Self::Unknown,
            (Some(false), _) | (_, "x86") => Self::Native,
            (_, "x86_64") => Self::I386OnX86_64,
            _ => Self::I386Emulated,
        }
    }

    fn package(self, name: &str) -> String {
        match self {
            Self::Native => name.to_owned(),
            Self::I386OnX86_64 | Self::I386Emulated => format!("{name}:i386"),
            Self::Unknown => format!("{name} (its i386 build for a 32-bit program)"),
        }
    }
}

/// For an i386 file that the kernel refuses.
pub(super) fn emulator(build: Build) -> &'static str {
    match build {
        Build::I386Emulated => {
            "Install qemu-user and libc6-i386-cross, and add --wrapper 'qemu-i386 -L /usr/i686-linux-gnu'."
        }
        _ => "This kernel has no 32-bit support. Install qemu-user and libc6-i386, and add --wrapper qemu-i386.",
    }
}

pub(super) fn loader(path: &str, build: Build) -> String {
    match file_name(path) {
        "ld-linux.so.2" if build == Build::I386Emulated => emulator(build).to_owned(),
        // Only 32-bit programs have this loader.
        name @ "ld-linux.so.2" if build == Build::Unknown => {
            library(name, Build::on(std::env::consts::ARCH, Some(true)))
        }
        name => known(name, build).unwrap_or_else(|| {
            "It was built for another system. Rebuild it here, or put that loader and its libraries in a folder and \
             add --libs DIR."
                .to_owned()
        }),
    }
}

pub(super) fn library(path: &str, build: Build) -> String {
    known(file_name(path), build)
        .unwrap_or_else(|| "Install that library, or put it in a folder and add --libs DIR.".to_owned())
}

pub(super) fn errno(build: Build) -> String {
    let width = if build == Build::Native { "" } else { " -m32" };
    format!(
        "It declares errno as a plain variable, which glibc no longer has. Rebuild it with <errno.h>, or give it one: \
         `echo 'int errno, h_errno;' | cc{width} -shared -nostdlib -xc - -o errno.so`, and add \
         --wrapper 'env LD_PRELOAD=./errno.so'."
    )
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn known(name: &str, build: Build) -> Option<String> {
    let library = libraries::find(name)?;
    let (what, note) = (library.what, library.note);
    let install = |package: &str| {
        let foreign = if package.contains(':') { ", after `dpkg --add-architecture i386`" } else { "" };
        format!("On Debian and Ubuntu, install {package}{foreign}. {WITHOUT_ROOT}")
    };
    let cure = match library.source {
        Source::WithTwin(_, twin) if build == Build::I386OnX86_64 => install(twin),
        Source::Package(package) | Source::WithTwin(package, _) => install(&build.package(package)),
        Source::Archive { packages, flag } => format!(
            "No current release has it. Unpack {packages} from Debian's archive of old releases into a folder, and \
             add {flag}."
        ),
        Source::StandIn { package, file } => {
            format!("Unpack {} into a folder, link {name} to its {file}, and add --libs DIR.", build.package(package))
        }
    };
    Some(format!("That is {what}. {cure} {note}").trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn i386_on_arm_gets_an_emulator_and_packages_that_arm_has() {
        let build = Build::on("aarch64", Some(true));
        for cure in [emulator(build), &loader("/lib/ld-linux.so.2", build)] {
            assert!(cure.contains("libc6-i386-cross") && cure.contains("qemu-i386 -L /usr/i686-linux-gnu"), "{cure}");
        }
        assert!(library("libstdc++.so.6", build).contains("install libstdc++6:i386"));
    }

    #[test]
    fn a_pc_without_32_bit_support_needs_no_cross_library() {
        assert!(emulator(Build::on("x86_64", Some(true))).contains("libc6-i386, and add --wrapper qemu-i386."));
    }

    #[test]
    fn only_a_file_known_to_be_foreign_gets_a_foreign_package() {
        for (host, is_i386) in
            [("x86_64", Some(false)), ("aarch64", Some(false)), ("x86", Some(true)), ("x86_64", None)]
        {
            for name in ["libc.so.6", "libstdc++.so.5", "libstdc++.so.6", "libncurses.so.5", "libtermcap.so.2"] {
                let cure = library(name, Build::on(host, is_i386));
                assert!([":i386", "-i386", "lib32"].iter().all(|word| !cure.contains(word)), "{cure}");
            }
        }
    }
}
