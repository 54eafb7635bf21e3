//! The zip of feedback files that Moodle hands out to the students.

use std::fs;
use std::io::{self, Cursor, ErrorKind, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Plan;
use crate::class::Check;
use crate::report::pages;

/// Each page goes as it is on disk, so with any edit of the teacher's, and beside the recordings that it links to.
pub(crate) fn write(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (work, id) in &plan.feedback {
        let Some(page) = work.mark.feedback.as_deref().map(Path::new) else { continue };
        // Moodle splits this at underscores, and a student's folder has none.
        let folder = format!("{}_{id}_assignsubmission_file", work.place.folder);
        zip.start_file(format!("{folder}/index.html"), SimpleFileOptions::default())?;
        match read_if_there(page)? {
            Some(page) => zip.write_all(&page)?,
            None => pages::feedback::write(&work.mark, &mut zip)?,
        }
        for name in Check::ALL.map(|check| format!("{}.cast", check.name())) {
            if let Some(recording) = read_if_there(&page.with_file_name(&name))? {
                zip.start_file(format!("{folder}/{name}"), SimpleFileOptions::default())?;
                zip.write_all(&recording)?;
            }
        }
    }
    out.write_all(&zip.finish()?.into_inner())
}

fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))),
    }
}
