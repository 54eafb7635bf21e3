//! Keeps the folders of the machine that marks out of what a student is given.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// It stands for the folders that were left out.
const GAP: &str = "…/";
/// These are the same on every machine.
const COMMON: [&str; 3] = ["/dev", "/proc", "/sys"];

struct Ours {
    temporary: PathBuf,
    /// The temporary, the home and the current folder. Their names may have spaces.
    folders: Vec<PathBuf>,
    path: Option<Regex>,
}

static OURS: LazyLock<Ours> = LazyLock::new(|| {
    let named = [Some(env::temp_dir()), env::home_dir(), env::current_dir().ok()];
    Ours::new(env::temp_dir().canonicalize().unwrap_or_else(|_| env::temp_dir()), named.into_iter().flatten())
});

/// `text` with each path on this machine cut down to its last name. A path that only a student's machine has stays.
pub(crate) fn without_our_paths(text: &str) -> String {
    OURS.hide(text, GAP)
}

/// The same for the words of a command, which the student's own machine then has to find.
pub(crate) fn without_our_folders(words: &[String]) -> Vec<String> {
    words.iter().map(|word| OURS.hide(word, "")).collect()
}

impl Ours {
    fn new(temporary: PathBuf, named: impl Iterator<Item = PathBuf>) -> Self {
        let mut folders: Vec<_> = named.flat_map(|one| [one.canonicalize().ok(), Some(one)]).flatten().collect();
        folders.retain(|folder| folder.is_absolute() && folder.parent().is_some());
        folders.sort_by_key(|folder| std::cmp::Reverse(folder.as_os_str().len()));
        let starts: String = folders.iter().map(|folder| regex::escape(&folder.to_string_lossy()) + "|").collect();
        // A path may follow a colour code, or an option such as `-I`.
        let before = r"^|\x1b\[[0-9;]*[a-zA-Z]|\B-[IL]|[^\w.…]";
        let path = Regex::new(&format!(r#"({before})((?:{starts}/\w)[^\s\pC"'`‘’\\:;,()<>\[\]]*)"#)).ok();
        Self { temporary, folders, path }
    }

    fn hide(&self, text: &str, gap: &str) -> String {
        let cut = |found: &Captures<'_>| {
            let path = found[2].trim_end_matches('.');
            let short = self.shorten(Path::new(path), gap);
            format!("{}{}{}", &found[1], short.as_deref().unwrap_or(path), &found[2][path.len()..])
        };
        self.path.as_ref().map_or(text.into(), |path| path.replace_all(text, cut)).into_owned()
    }

    /// `None` if it is not ours.
    fn shorten(&self, path: &Path, gap: &str) -> Option<String> {
        let name = path.file_name()?.to_string_lossy();
        let within = path.strip_prefix(&self.temporary).unwrap_or(Path::new(""));
        if within.to_string_lossy().starts_with("nehmen-") {
            // This is the copy of the submission, whose own folders have names of our making.
            let is_file = within.components().count() > 1 && path.extension().is_some_and(|ending| ending != "raw");
            return Some(if is_file { name.into_owned() } else { ".".to_owned() });
        }
        if self.folders.iter().any(|folder| folder == path) {
            return Some(format!("{gap}."));
        }
        let start: PathBuf = path.components().take(3).collect();
        let is_here = start.components().count() == 3 && start.exists();
        let is_ours = is_here || self.folders.iter().any(|folder| path.starts_with(folder));
        (is_ours && !COMMON.iter().any(|folder| path.starts_with(folder))).then(|| format!("{gap}{name}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(text: &str) -> String {
        Ours::new("/scratch".into(), ["/scratch", "/people/Ms Roe"].into_iter().map(PathBuf::from)).hide(text, GAP)
    }

    #[test]
    fn a_path_of_ours_keeps_only_its_last_name() {
        for (text, short) in [
            (r#"File "/scratch/nehmen-1-x/0/game.py", line 3"#, r#"File "game.py", line 3"#),
            ("It runs in /scratch/nehmen-1-x/build-0/0.raw.", "It runs in .."),
            ("/usr/bin/ld: /scratch/cc1.o: in main", "…/ld: …/cc1.o: in main"),
            ("\x1b[1m/people/Ms Roe/.pyenv/random.py:3", "\x1b[1m…/random.py:3"),
            ("cc -I/people/Ms Roe/include", "cc -I…/include"),
        ] {
            assert_eq!(hidden(text), short);
        }
    }

    #[test]
    fn what_a_student_wrote_stays() {
        for text in ["Take 1/2/3 (y/n), or /quit", "/home/no-such-student/a.txt", "../usr/bin/a.h", "/dev/null"] {
            assert_eq!(hidden(text), text);
        }
    }
}
