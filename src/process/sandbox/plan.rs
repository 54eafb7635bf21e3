//! What the shim is to do, as its command line: each word begins with a letter that says what it is.

use std::ffi::{CString, OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use crate::process::ffi::Exec;

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub readable: Vec<PathBuf>,
    /// The folder whose contents the private one starts with.
    pub home: Option<PathBuf>,
    pub is_deep: bool,
    /// With none, the shim only shows that it can lock itself in.
    pub exec: Option<Exec>,
}

impl Plan {
    pub fn words(&self) -> Vec<Vec<u8>> {
        let word = |tag: u8, bytes: &[u8]| [&[tag], bytes].concat();
        let mut words: Vec<_> = self.readable.iter().map(|path| word(b'r', path.as_os_str().as_bytes())).collect();
        words.extend(self.home.iter().map(|path| word(b'h', path.as_os_str().as_bytes())));
        words.extend(self.is_deep.then(|| word(b'd', &[])));
        if let Some(exec) = &self.exec {
            words.push(word(b'x', exec.path.as_bytes()));
            words.extend(exec.arguments.iter().map(|argument| word(b'a', argument.as_bytes())));
            words.extend(exec.environment.iter().map(|variable| word(b'e', variable.as_bytes())));
        }
        words
    }

    pub fn parse(words: impl Iterator<Item = OsString>) -> Option<Self> {
        let mut plan = Self::default();
        for word in words {
            let (tag, rest) = word.as_bytes().split_first()?;
            match tag {
                b'r' => plan.readable.push(OsStr::from_bytes(rest).into()),
                b'h' => plan.home = Some(OsStr::from_bytes(rest).into()),
                b'd' => plan.is_deep = true,
                b'x' => plan.exec = Some(Exec { path: CString::new(rest).ok()?, ..Exec::default() }),
                b'a' => plan.exec.as_mut()?.arguments.push(CString::new(rest).ok()?),
                b'e' => plan.exec.as_mut()?.environment.push(CString::new(rest).ok()?),
                _ => return None,
            }
        }
        Some(plan)
    }
}
