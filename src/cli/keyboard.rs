//! Lines from the person, in a wait that a signal can end.

use std::io;
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::parse::view::decode_file;
use crate::session::Pool;

const GLANCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
/// No program's terminal would take more.
const LONGEST_LINE: usize = 1000;

pub(super) struct Keyboard {
    pool: Arc<Pool>,
}

impl Keyboard {
    pub fn new(pool: Arc<Pool>) -> Self {
        Self { pool }
    }

    pub fn is_interrupted(&self) -> bool {
        self.pool.is_interrupted()
    }

    /// Without control characters. `None` at the end of the input, or after a signal.
    pub fn line(&mut self) -> Option<String> {
        let mut line = Vec::new();
        loop {
            match self.byte() {
                None if line.is_empty() || self.pool.is_interrupted() => return None,
                None | Some(b'\n') => return Some(decode_file(&line).replace(char::is_control, "")),
                Some(byte) => line.extend((line.len() < LONGEST_LINE).then_some(byte)),
            }
        }
    }

    /// One at a time, since `poll` knows nothing of a buffer.
    fn byte(&self) -> Option<u8> {
        let (input, mut byte) = (io::stdin(), [0]);
        while !self.pool.is_interrupted() {
            let read = match poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&GLANCE)) {
                Ok(0) => continue,
                ready => ready.and_then(|_| rustix::io::read(&input, &mut byte)),
            };
            match read {
                Err(Errno::INTR | Errno::AGAIN) => {}
                read => return (read == Ok(1)).then_some(byte[0]),
            }
        }
        None
    }
}
