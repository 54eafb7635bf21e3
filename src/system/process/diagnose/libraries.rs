//! The loaders and libraries that old binaries lack, and where Debian and Ubuntu keep them.

pub(super) struct Library {
    /// How its file's name starts.
    pub names: &'static [&'static str],
    pub what: &'static str,
    pub source: Source,
    /// A last sentence, or empty.
    pub note: &'static str,
}

pub(super) enum Source {
    /// A package for each architecture.
    Package(&'static str),
    /// The same, and one with the 32-bit build that x86-64 installs with no foreign architecture.
    WithTwin(&'static str, &'static str),
    /// Packages that only releases of long ago had, and the flag that uses them once unpacked.
    Archive { packages: &'static str, flag: &'static str },
    /// A package whose library will do under the old name.
    StandIn { package: &'static str, file: &'static str },
}

const LIBRARIES: [Library; 12] = [
    Library {
        names: &["ld-linux.so.2", "ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0"],
        what: "part of glibc",
        source: Source::WithTwin("libc6", "libc6-i386"),
        note: "",
    },
    Library {
        names: &["ld-linux.so.1", "libc.so.5", "libm.so.5"],
        what: "part of libc5, which glibc replaced in the 1990s",
        // This loader must be found at its own path, and qemu can fake that.
        source: Source::Archive { packages: "ldso and libc5", flag: "--wrapper 'qemu-i386 -L DIR'" },
        note: "",
    },
    Library {
        names: &["ld-musl-", "libc.musl-"],
        what: "musl, the C library of Alpine",
        source: Source::Package("musl"),
        note: "",
    },
    Library {
        names: &["libstdc++.so.6"],
        what: "the C++ library",
        source: Source::WithTwin("libstdc++6", "lib32stdc++6"),
        note: "",
    },
    Library {
        names: &["libstdc++.so.5"],
        what: "the C++ library of GCC 3.2 and 3.3",
        source: Source::Package("libstdc++5"),
        note: FROM_DEBIAN_12,
    },
    Library {
        names: &["libstdc++-libc6.2-2.so.3"],
        what: "the C++ library of GCC 2.95 and 2.96",
        source: Source::Archive { packages: "libstdc++2.10-glibc2.2", flag: "--libs DIR" },
        note: "No later libstdc++ can stand in for it.",
    },
    Library {
        names: &["libgcc_s.so.1"],
        what: "GCC's support library",
        source: Source::WithTwin("libgcc-s1", "lib32gcc-s1"),
        note: "",
    },
    Library {
        names: &["libncurses.so.5"],
        what: "ncurses 5",
        source: Source::Package("libncurses5"),
        note: "New releases no longer have it: take it and libtinfo5 from Debian 12.",
    },
    Library {
        names: &["libtinfo.so.5"],
        what: "part of ncurses 5",
        source: Source::Package("libtinfo5"),
        note: FROM_DEBIAN_12,
    },
    Library {
        names: &["libncurses.so.6"],
        what: "ncurses 6",
        source: Source::WithTwin("libncurses6", "lib32ncurses6"),
        note: "",
    },
    Library {
        names: &["libtinfo.so.6"],
        what: "part of ncurses 6",
        source: Source::WithTwin("libtinfo6", "lib32tinfo6"),
        note: "",
    },
    Library {
        names: &["libtermcap.so"],
        what: "the terminal library that ncurses replaced",
        source: Source::StandIn { package: "libtinfo6", file: "libtinfo.so.6" },
        note: "",
    },
];

const FROM_DEBIAN_12: &str = "New releases no longer have it: take it from Debian 12.";

pub(super) fn find(name: &str) -> Option<&'static Library> {
    LIBRARIES.iter().find(|library| library.names.iter().any(|start| name.starts_with(start)))
}
