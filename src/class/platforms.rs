//! Whose an entry of a download is, going by the names that learning platforms give.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::archive::without_archive_ending;
use super::names::is_litter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Platform {
    Moodle,
    Blackboard,
    Brightspace,
    Canvas,
    Gradescope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entries {
    Files,
    Folders,
    Both,
}

/// Canvas adds a number, or after a few times a UUID, to the name of a file that was handed in before.
macro_rules! canvas_file {
    () => {
        r"\d{3,}_(?<file>.+?)(?:-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?(?<extension>(?:\.tar)?\.[^.]+)?"
    };
}

/// A short number belongs to the name if an id follows it, as in `team_12_4821_`. One digit is never an id.
macro_rules! canvas_owner {
    () => {
        r"(?<name>.+?(?:_\d\d?)?)(?:_late)?_(?<id>\d{2,})_"
    };
}

/// The first that matches decides. A missing `name` is the `id`, and `receipt` is the platform's own note on an attempt.
#[rustfmt::skip]
const PATTERNS: [(Platform, Entries, &str); 7] = [
    (Platform::Moodle, Entries::Both, r"(?<name>.+?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+(?:_(?<file>.*))?"),
    (Platform::Blackboard, Entries::Files, r".+?_(?<id>.+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|(?<receipt>\.txt))"),
    (Platform::Brightspace, Entries::Both, r"(?<id>\d+)-\d+ - (?<name>.+?) - (?<time>[^-]*\d{4}[^-]*?)(?: - (?<file>.+))?"),
    (Platform::Canvas, Entries::Files, concat!(r"(?:late_)?(?<name>anon_(?<id>[a-z0-9]{5}))_(?:", canvas_file!(), r"|(?:text|link)\.html)")),
    (Platform::Canvas, Entries::Files, concat!(canvas_owner!(), canvas_file!())),
    (Platform::Canvas, Entries::Files, concat!(canvas_owner!(), r"(?<file>(?:text|link)\.html)")),
    (Platform::Gradescope, Entries::Folders, r"(?<name>submission_(?<id>\d+))"),
];

/// Gradescope's names for the students, beside their folders.
pub(super) const GRADESCOPE_NAMES: &str = "submission_metadata.yml";
/// Brightspace's list of the download.
pub(super) const BRIGHTSPACE_INDEX: &str = "index.html";

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A student or a group, as a download knows them.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Student {
    pub name: String,
    pub platform: Option<Platform>,
    /// The platform's own, which tells namesakes apart.
    pub id: Option<String>,
    /// Gradescope's id is new with each submission, so these tell who handed it in. A group's are joined.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sid: Option<String>,
}

impl Student {
    /// With what Gradescope says of those who handed the work in.
    pub(super) fn submitted_by(self, submitters: &[Submitter]) -> Self {
        let all = |key| submitters.iter().map(|one| one.get(key).cloned()).collect::<Option<Vec<_>>>();
        let joined = |key| {
            let mut values: Vec<_> = all(key)?.iter().map(|value| value.to_lowercase()).collect();
            values.sort();
            Some(values.join(" "))
        };
        let name = all("name").map_or(self.name, |names| names.join(", "));
        Self { name, email: joined("email"), sid: joined("sid"), ..self }
    }
}

/// One person's values in [`GRADESCOPE_NAMES`], by key. None is empty.
pub(super) type Submitter<'a> = HashMap<&'a str, String>;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Owner {
    pub student: Student,
    /// When it was handed in, as the platform writes that.
    pub attempt: Option<String>,
    /// What the download calls it.
    pub entry: String,
    /// What the student called the entry.
    pub file_name: String,
    pub is_receipt: bool,
}

pub(super) fn owner(entry: &str, is_folder: bool) -> Owner {
    static COMPILED: LazyLock<Vec<(Platform, Entries, Regex)>> = LazyLock::new(|| {
        let compile =
            |(platform, entries, pattern)| Some((platform, entries, Regex::new(&format!("(?is)^{pattern}$")).ok()?));
        PATTERNS.into_iter().filter_map(compile).collect()
    });
    let (entry, other): (String, _) =
        (entry.nfc().collect(), if is_folder { Entries::Files } else { Entries::Folders });
    let mut patterns = COMPILED.iter().filter(|(_, entries, _)| *entries != other);
    let Some((platform, found)) =
        patterns.find_map(|(platform, _, pattern)| Some((*platform, pattern.captures(&entry)?)))
    else {
        return plain_owner(&entry, is_folder);
    };
    let part = |name| found.name(name).map(|found| found.as_str().trim().to_owned());
    let file_name = part("file").map(|file| file + &part("extension").unwrap_or_default());
    Owner {
        student: Student {
            name: part("name").or(part("id")).unwrap_or_default(),
            platform: Some(platform),
            id: part("id"),
            ..Student::default()
        },
        attempt: part("time"),
        file_name: file_name
            .filter(|name| !is_litter(name) && !name.is_empty())
            .unwrap_or_else(|| "submission".to_owned()),
        is_receipt: part("receipt").is_some(),
        entry: entry.clone(),
    }
}

/// For an entry that no platform has named.
pub(super) fn plain_owner(entry: &str, is_folder: bool) -> Owner {
    let entry: String = entry.nfc().collect();
    let stem = without_archive_ending(&entry).or(entry.rsplit_once('.').map(|(stem, _)| stem)).filter(|_| !is_folder);
    let student = Student { name: stem.unwrap_or(&entry).to_owned(), ..Student::default() };
    Owner { student, attempt: None, file_name: entry.clone(), entry, is_receipt: false }
}

/// Numbers that put attempts in order. `None` for a date in a form or a language that we do not know.
pub(super) fn time_of(attempt: &str) -> Option<Vec<u32>> {
    static SPELT_OUT: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(
            r"^(?:(\d+)\.?\s)?(\pL{3})\pL*\.?(?:\s(\d\d?))?,?\s(\d{4}),?\s(\d\d?)\D?(\d\d)\s?(?:([ap])\.?m\.?)?$",
        )
        .ok()
    });
    if let Ok(numbers) = attempt.split('-').map(str::parse).collect() {
        return Some(numbers);
    }
    let attempt = attempt.to_lowercase();
    let found = SPELT_OUT.as_ref()?.captures(&attempt)?;
    let number = |index| found.get(index)?.as_str().parse::<u32>().ok();
    let month = (1..).zip(MONTHS).find(|(_, name)| *name == &found[2])?.0;
    let hour =
        found.get(7).map_or(number(5), |half| Some(number(5)? % 12 + if half.as_str() == "p" { 12 } else { 0 }))?;
    Some(vec![number(4)?, month, number(1).or(number(3))?, hour, number(6)?])
}

/// Blackboard's receipt begins "Name: Ann Lee (alee7)". An entry's name cannot show where the assignment's title ends.
pub(super) fn named_by_receipt(student: &Student, receipt: &str) -> Option<Student> {
    let (name, id) = receipt.lines().next()?.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
    let named = Student { name: name.trim().to_owned(), id: Some(id.to_owned()), ..student.clone() };
    Some(named).filter(|named| !named.name.is_empty() && student.name.ends_with(id))
}

/// The submitters of each folder in [`GRADESCOPE_NAMES`].
pub(super) fn gradescope_submitters(yaml: &str) -> HashMap<&str, Vec<Submitter<'_>>> {
    let (mut all, mut folder, mut section) = (HashMap::<_, Vec<Submitter<'_>>>::new(), "", "");
    for line in yaml.lines() {
        if !line.starts_with([' ', '-']) {
            (folder, section) = (line.trim_end().trim_end_matches(':'), "");
        } else if line.starts_with("  :") {
            section = line.trim();
        } else if section == ":submitters:" {
            if line.trim_start().starts_with('-') {
                all.entry(folder).or_default().push(Submitter::new());
            }
            let pair = line.trim_start_matches([' ', '-', ':']).split_once(": ");
            if let Some(((key, value), submitter)) = pair.zip(all.get_mut(folder).and_then(|all| all.last_mut())) {
                let value = value.trim().trim_matches(['"', '\'']).replace("''", "'");
                submitter.extend((!["", "~", "null"].contains(&&*value)).then_some((key, value)));
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_are_named_as_their_platform_does() {
        for (entry, wanted) in [
            ("Ana Pérez_101_assignsubmission_file/", "Ana Pérez|101|submission"),
            ("Bo_7_assignsubmission_file_my_game.c", "Bo|7|my_game.c"),
            ("Default group_assignsubmission_file_main.c", "Default group||main.c"),
            ("leeann_LATE_4821_99310_flags-2.py", "leeann|4821|flags.py"),
            ("team_1_4821_99310_logic.py", "team_1|4821|logic.py"),
            ("team_12_LATE_4821_99310_logic.py", "team_12|4821|logic.py"),
            ("team_12_4821_99310_logic.py", "team_12|4821|logic.py"),
            ("team_1_4821_link.html", "team_1|4821|link.html"),
            ("lab_3_2024001_cy.py", "lab_3_2024001_cy||lab_3_2024001_cy.py"),
            ("group1_4821_99310_Flags.java", "group1|4821|Flags.java"),
            ("fadi_42_99313_lab_2024_001_g-1.tar.gz", "fadi|42|lab_2024_001_g.tar.gz"),
            ("libo_4822_99311_brain-0b1f6c1e-7a52-4c0e-9d3e-5f2a8c7b6d41.h", "libo|4822|brain.h"),
            ("docy_LATE_4823_link.html", "docy|4823|link.html"),
            ("LATE_anon_Xk3Qa_99310_Flags.java", "anon_Xk3Qa|Xk3Qa|Flags.java"),
            ("Lab 3_ann_lee_attempt_2026-10-01-09-15-22_my_main.c", "ann_lee|ann_lee|my_main.c"),
            ("5101-880 - Ann Lee-Oz - Oct 9, 2026 1022 AM/", "Ann Lee-Oz|5101|submission"),
            ("5101-880 - Ann - Oct 9, 2026 1022 AM - my - game.c", "Ann|5101|my - game.c"),
            ("submission_77/", "submission_77|77|submission"),
            ("ann.tar.gz", "ann||ann.tar.gz"),
            ("j.doe/", "j.doe||j.doe"),
            ("lab3_2024_1001_ann/", "lab3_2024_1001_ann||lab3_2024_1001_ann"),
            ("team_1_2_flags.c", "team_1_2_flags||team_1_2_flags.c"),
        ] {
            let Owner { student, file_name, .. } = owner(entry.trim_end_matches('/'), entry.ends_with('/'));
            assert_eq!(format!("{}|{}|{file_name}", student.name, student.id.unwrap_or_default()), wanted);
        }
    }

    #[test]
    fn attempts_are_in_order_of_time_and_not_of_spelling() {
        let attempts = [
            "Dec 31, 2025 1159 PM",
            "Feb 9, 2026 1201 AM",
            "9 February 2026 0915",
            "Feb 9, 2026 1205\u{202f}PM",
            "Feb 10, 2026 101 AM",
        ];
        assert!(attempts.map(|attempt| time_of(attempt).unwrap()).is_sorted_by(|a, b| a < b));
        assert_eq!(time_of("9 okt. 2026 1022"), None);
    }
}
