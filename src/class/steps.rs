//! From the files that a student handed in to the copy that was built, as steps that the student can repeat.

use std::path::{Path, PathBuf};

use super::archive::is_zip;
use crate::session::without_our_folders;
use crate::text::{inert, list, quote, shell_line};

const NAMED_FILES: usize = 5;
/// It does what `notebook::script` does, so that the student needs no Jupyter.
const NOTEBOOK_TO_SCRIPT: &str = concat!(
    r#"import json, sys; cells = json.load(open(sys.argv[1], encoding="utf-8-sig"))["cells"]; "#,
    r#"code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"); "#,
    r##"print("\n".join("# " + line if line.startswith(("!", "%")) else line for line in code.splitlines()))"##,
);

/// One thing that was done to the copy. Its paths start from the folder that the earlier changes have entered.
#[derive(Clone, Debug)]
pub(super) enum Change {
    /// The whole submission was this archive, so its top is inside.
    Arrived(PathBuf),
    /// An archive, and the folder that took its place.
    Opened(PathBuf, PathBuf),
    /// This folder held all of the work.
    Entered(PathBuf),
    /// A notebook, and its script.
    Converted(PathBuf, PathBuf),
    Renamed(PathBuf, PathBuf),
    /// A header, and another spelling of its name.
    Aliased(PathBuf, PathBuf),
    /// A script lost the line ends of Windows.
    LineEnds(PathBuf),
    Recoded(PathBuf),
    /// The files of the program's own folder are at the top too.
    Shared(PathBuf),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Steps {
    pub changes: Vec<Change>,
    /// All that there is at the top, if that is one file or folder.
    pub only: Option<PathBuf>,
}

impl Steps {
    /// Inert sentences on what no command does.
    pub fn by_hand(&self) -> Vec<String> {
        let name = |path: &Path| quote(&path.to_string_lossy());
        let (mut sentences, mut recoded) = (Vec::new(), Vec::new());
        for change in &self.changes {
            match change {
                Change::Arrived(archive) => sentences.push(format!("First unpack {}.", name(archive))),
                Change::Recoded(file) if recoded.len() < NAMED_FILES => recoded.push(name(file)),
                _ => {}
            }
        }
        sentences.extend((!recoded.is_empty()).then(|| {
            format!("If it does not build or start, save {} as plain UTF-8, as nehmen did.", list(&recoded, "and"))
        }));
        sentences.extend(self.changes.iter().find_map(|change| match (change, &self.only) {
            (Change::Entered(_), Some(only)) => {
                Some(format!("The top of your submission is the folder that holds {}.", name(only)))
            }
            _ => None,
        }));
        sentences
    }

    /// The lines that lead to the inert `commands`, and those. They leave the student's shell and sources as they were.
    pub fn script(&self, commands: &[String]) -> String {
        let is_needed = |change: &&Change| match change {
            Change::Converted(_, script) => commands.iter().any(|command| command.contains(&word(script))),
            _ => true,
        };
        let steps: Vec<_> = self.changes.iter().filter(is_needed).filter_map(Change::command).collect();
        let copy = self.writes().then(|| {
            // One file may lie among many that are no part of the submission.
            let files = self.only.as_deref().map_or(".".to_owned(), word);
            format!(r#"copy=$(mktemp -d) && cp -R {files} "$copy" && cd "$copy" || exit"#)
        });
        let lines = [Vec::from_iter(copy), steps, commands.to_vec()].concat().join("\n");
        if self.moves() { format!("(\n{lines}\n)") } else { lines }
    }

    /// Whether the commands run in another folder than the top.
    pub fn moves(&self) -> bool {
        self.writes() || self.changes.iter().any(|change| matches!(change, Change::Entered(_)))
    }

    fn writes(&self) -> bool {
        self.changes.iter().any(|change| !matches!(change, Change::Entered(_)) && change.command().is_some())
    }
}

impl Change {
    fn command(&self) -> Option<String> {
        Some(match self {
            Self::Arrived(_) | Self::Recoded(_) => return None,
            Self::Opened(zip, folder) if is_zip(zip) => format!("unzip -qo {} -d {}", word(zip), word(folder)),
            Self::Opened(tar, folder) => format!("mkdir -p {0} && tar -xf {1} -C {0}", word(folder), word(tar)),
            Self::Entered(folder) => format!("cd {}", word(folder)),
            Self::Converted(notebook, script) => {
                format!("python3 -c '{NOTEBOOK_TO_SCRIPT}' {} > {}", word(notebook), word(script))
            }
            Self::Renamed(old, new) => format!("mv {} {}", word(old), word(new)),
            Self::Aliased(header, alias) => format!("cp {} {}", word(header), word(alias)),
            Self::LineEnds(script) => format!(r"perl -pi -e 's/\r\n?/\n/g' {}", word(script)),
            Self::Shared(folder) => format!("cp -Rn {}/. .", word(folder)),
        })
    }
}

/// A command as the student would type it.
pub(super) fn typed(words: &[String]) -> String {
    inert(&shell_line(&without_our_folders(words)))
}

/// A name that begins like an option is not to be taken for one.
pub(super) fn word(path: &Path) -> String {
    let path = Path::new(if path.to_string_lossy().starts_with('-') { "." } else { "" }).join(path);
    typed(&[path.to_string_lossy().into_owned()])
}
