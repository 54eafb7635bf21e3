//! The folder that `grade` writes: a folder for each student, and the sheet and the page for the class.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::class::{Assessment, Mark};
use crate::error::{Error, Result};
use crate::report::evidence::exhibit_for;
use crate::report::{marks, pages};
use crate::store::{check_writable, write_whole};

pub(super) struct Gradebook {
    folder: PathBuf,
    /// A sentence on the game that was asked for.
    assigned: String,
}

impl Gradebook {
    /// Fails now, and not after the games, if it cannot be written.
    pub fn open(folder: &Path, assigned: String) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|cause| Error::file("make the folder", folder, cause))?;
        let book = Self { folder: folder.to_owned(), assigned };
        [book.sheet(), book.page()].iter().try_for_each(|path| check_writable(path))?;
        Ok(book)
    }

    pub fn sheet(&self) -> PathBuf {
        self.folder.join("grades.csv")
    }

    pub fn page(&self) -> PathBuf {
        self.folder.join("index.html")
    }

    /// Writes a student's page and recordings into the folder `name`, and gives the page's path.
    pub fn write_feedback(&self, name: &str, assessment: &Assessment) -> Result<PathBuf> {
        let folder = self.folder.join("students").join(name);
        fs::create_dir_all(&folder).map_err(|cause| Error::file("make the folder", &folder, cause))?;
        for check in &assessment.mark.checks {
            let path = folder.join(check.name.name()).with_extension("cast");
            match exhibit_for(check, assessment) {
                Some(exhibit) => write_whole(&path, |out| out.write_all(&exhibit.cast))?,
                // An earlier run's would be evidence of what this one did not find.
                None => remove(&path).map_err(|cause| Error::file("remove", &path, cause))?,
            }
        }
        let page = folder.join("index.html");
        write_whole(&page, |out| pages::feedback::write(assessment, &self.assigned, out))?;
        Ok(page)
    }

    /// `names` holds each student's folder.
    pub fn write_marks(&self, marks: &[Mark], names: &[String]) -> Result<()> {
        write_whole(&self.sheet(), |out| marks::sheet::write(marks, out))?;
        write_whole(&self.page(), |out| pages::class::write(marks, names, &self.assigned, out))
    }
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
