//! Reading `/proc/PID/task/TID/syscall`: what a thread is blocked in.

/// `timed` calls return by themselves after a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Call {
    Running,
    Read { fd: u64 },
    Poll { list: u64, count: u64, timed: bool },
    Select { set: u64, count: u64, timed: bool },
    OldSelect { arguments: u64 },
    Epoll { fd: u64, timed: bool },
    Sleep,
    Other,
}

#[derive(Clone, Copy)]
enum Kind {
    Read,
    /// The time-out is in milliseconds, and negative for none.
    Poll,
    Epoll,
    /// The time-out is behind a pointer, which is null for none.
    Ppoll,
    Select,
    EpollPwait2,
    /// i386's first `select`, whose five arguments are all behind one pointer.
    OldSelect,
    Sleep,
}

impl Call {
    pub const OLD_SELECT_BYTES: usize = 20;

    /// The call that the arguments of an `OldSelect` amount to.
    pub fn from_old_select(block: &[u8]) -> Option<Self> {
        let &[count, set, _, _, timeout] = block.as_chunks::<4>().0 else { return None };
        let word = |bytes| u64::from(u32::from_le_bytes(bytes));
        Some(Self::Select { set: word(set), count: word(count), timed: word(timeout) != 0 })
    }

    /// The line holds the call's number, six arguments, and the stack and instruction pointers.
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_ascii_whitespace();
        let number = match words.next()? {
            // A zombie has no stack. It may go unreaped for the whole game.
            "-1" if line.trim_end() == "-1 0x0 0x0" => return Some(Self::Other),
            // -1 is blocked outside any call, as on a page fault, which passes at once.
            "running" | "-1" => return Some(Self::Running),
            number => number.parse().ok()?,
        };
        let mut values = [0; 8];
        for (value, word) in values.iter_mut().zip(words) {
            *value = u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()?;
        }
        let [first, second, third, fourth, fifth, _, stack, code] = values;
        // A 32-bit process on a 64-bit kernel has its own numbers, and all its addresses are low.
        let is_i386 = cfg!(target_arch = "x86") || cfg!(target_arch = "x86_64") && (stack | code) >> 32 == 0;
        let millis_given = |argument: u64| argument & 0x8000_0000 == 0;
        Some(match if is_i386 { i386(number) } else { native(number) } {
            Some(Kind::Read) => Self::Read { fd: first },
            Some(Kind::Poll) => Self::Poll { list: first, count: second, timed: millis_given(third) },
            Some(Kind::Ppoll) => Self::Poll { list: first, count: second, timed: third != 0 },
            Some(Kind::Select) => Self::Select { set: second, count: first, timed: fifth != 0 },
            Some(Kind::OldSelect) => Self::OldSelect { arguments: first },
            Some(Kind::Epoll) => Self::Epoll { fd: first, timed: millis_given(fourth) },
            Some(Kind::EpollPwait2) => Self::Epoll { fd: first, timed: fourth != 0 },
            Some(Kind::Sleep) => Self::Sleep,
            None => Self::Other,
        })
    }
}

fn native(number: libc::c_long) -> Option<Kind> {
    Some(match number {
        libc::SYS_read | libc::SYS_readv => Kind::Read,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => Kind::Poll,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => Kind::Select,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => Kind::Epoll,
        libc::SYS_ppoll => Kind::Ppoll,
        libc::SYS_pselect6 => Kind::Select,
        libc::SYS_epoll_pwait => Kind::Epoll,
        441 => Kind::EpollPwait2,
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep => Kind::Sleep,
        _ => return None,
    })
}

fn i386(number: libc::c_long) -> Option<Kind> {
    Some(match number {
        3 | 145 => Kind::Read,
        168 => Kind::Poll,
        309 | 414 => Kind::Ppoll,
        82 => Kind::OldSelect,
        142 | 308 | 413 => Kind::Select,
        256 | 319 => Kind::Epoll,
        441 => Kind::EpollPwait2,
        162 | 267 | 407 => Kind::Sleep,
        _ => return None,
    })
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    #[test]
    fn the_width_of_the_addresses_chooses_the_numbering() {
        let wide =
            |number| Call::parse(&format!("{number} 0x5 0x1 0x400 0xffffffff 0x0 0x0 0x7ffc850c6018 0x7f15335599cd\n"));
        let narrow = |number| Call::parse(&format!("{number} 0x5 0x1 0x400 0x0 0x0 0x0 0xffd0c5a8 0xf7f6d579\n"));
        assert_eq!((wide(0), wide(3)), (Some(Call::Read { fd: 5 }), Some(Call::Other)));
        assert_eq!((narrow(3), narrow(0)), (Some(Call::Read { fd: 5 }), Some(Call::Other)));
        assert_eq!(wide(281), Some(Call::Epoll { fd: 5, timed: false }));
        assert_eq!(wide(7), Some(Call::Poll { list: 5, count: 1, timed: true }));
        assert_eq!(Call::parse("-1 0x7ffc850c6018 0x7f15335599cd"), Some(Call::Running));
        assert_eq!((Call::parse("running\n"), Call::parse("")), (Some(Call::Running), None));
    }

    #[test]
    fn the_old_select_has_its_arguments_in_memory() {
        let call = Call::parse("82 0xffd0c5b0 0x0 0x0 0x0 0x0 0x0 0xffd0c5a8 0x8049000\n");
        assert_eq!(call, Some(Call::OldSelect { arguments: 0xffd0_c5b0 }));
        let block = |timeout: u32| [1, 0xffd0_c600, 0, 0, timeout].map(u32::to_le_bytes).concat();
        for (timeout, timed) in [(0, false), (0xffd0_c700, true)] {
            assert_eq!(
                Call::from_old_select(&block(timeout)),
                Some(Call::Select { set: 0xffd0_c600, count: 1, timed })
            );
        }
        assert_eq!(Call::from_old_select(&[0; 19]), None);
    }

    #[test]
    fn a_zombie_is_not_running() {
        assert_eq!(Call::parse("-1 0x0 0x0\n"), Some(Call::Other));
    }
}
