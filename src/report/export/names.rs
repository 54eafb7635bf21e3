//! When two spellings are of one name.

use unicode_normalization::UnicodeNormalization;

/// Jaro-Winkler similarity from which a name is taken to be a respelling.
const ALIKE: f64 = 0.85;

/// Without letter case, and with single spaces.
pub(super) fn plain(text: &str) -> String {
    text.nfkc().collect::<String>().to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The same for "Pérez, Ana" and `ana_perez`.
pub(super) fn of_person(name: &str) -> String {
    let mut words = words(name);
    words.sort();
    words.join(" ")
}

/// The same for a group and its folder, from whose name Moodle drops some signs. The others tell groups apart.
pub(super) fn of_group(name: &str) -> String {
    plain(&name.replace('_', " ").replace("amp;", "").replace(|c| "&<>\"`|':\\/".contains(c), ""))
}

/// Enough to confirm an id, though not to stand in for one.
pub(super) fn are_alike(handed_in: &str, listed: &str) -> bool {
    let (one, other) = (words(handed_in), words(listed));
    is_garbled(handed_in, listed)
        || one.iter().any(|word| word.chars().count() > 1 && other.contains(word))
        || strsim::jaro_winkler(&one.concat(), &other.concat()) >= ALIKE
}

/// A spreadsheet saves a question mark for each letter that its code page lacks.
fn is_garbled(name: &str, saved: &str) -> bool {
    let could_be = |(own, saved): (char, char)| own == saved || (!own.is_ascii() && saved == '?');
    name.chars().count() == saved.chars().count() && name.chars().zip(saved.chars()).all(could_be)
}

fn words(name: &str) -> Vec<String> {
    let is_kept = |c: &char| !matches!(c, '\u{300}'..='\u{36f}' | '\'' | '’');
    let bare: String = name.to_lowercase().nfkd().filter(is_kept).collect();
    bare.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_person_is_known_in_any_order_and_a_group_is_not() {
        assert_eq!(of_person("O'Pérez, Ana"), of_person("ana_operez"));
        assert_ne!(of_person("Ana Pérez"), of_person("Ana"));
        assert_eq!(of_group("R&D_team: 1"), of_group("Ramp;D team 1"));
        assert_ne!(of_group("Team 1.2"), of_group("Team 2.1"));
        assert_ne!(of_group("C++"), of_group("C#"));
    }

    #[test]
    fn an_id_is_confirmed_by_part_of_a_name() {
        assert!(are_alike("leeann", "Lee, Ann") && are_alike("Ann Lee", "Ann Oz") && are_alike("李雷", "??"));
        assert!(!are_alike("Team A", "Ann A Lee") && !are_alike("第一组", "??"));
    }
}
