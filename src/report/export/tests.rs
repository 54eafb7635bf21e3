//! From marks and a download to the file that goes back.

use proptest::prelude::*;

use super::canvas::Gradebook;
use super::moodle::Worksheet;
use super::*;
use crate::class::{Decision, MarksFile, Points, Rubric, Student};

const ENGLISH: &str = "\
Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 1,Ana Pérez,Submitted,,10.00,Yes,-,See me
Participant 2,Bo Li,Submitted,3.00,10.00,Yes,-,
Participant 3,Bo Li,Submitted,,10.00,Yes,-,
Participant 4,Cy Oz,Submitted,5.00,10.00,No,-,
";
const GERMAN: &str = "\
ID;Name;Matrikel;Abteilung;Status;Gruppe;Bewertung;Bestwertung;Änderbar;Abgabe;Text;Bewertet;Kommentar
Teilnehmer/in1;Ana;71;5;Abgegeben;Rot;;15,00;Ja;Montag, 5. Oktober 2026, 10:22;Hallo;-;
Teilnehmer/in2;Bo;72;5;Abgegeben;Rot;;15,00;Nein;-;;-;
Teilnehmer/in3;Cy;73;5;Abgegeben;Blau;;15,00;Ja;-;;-;
Teilnehmer/in4;Di;74;5;Abgegeben;Standardgruppe;;15,00;Ja;-;;-;
";
const CANVAS: &str = "\
Student,ID,SIS User ID,Section,Lab (870),Lab (871),Game (880),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,5.00,5.00,50.00,(read only)
\"Lee, Ann\",11,s1,A,4.00,,,80.00
\"Li, Bo\",12,s2,A,5.00,,EX,100.00
\"Oz, Cy\",13,s3,A,5.00,,12.00,100.00
";

/// Each is a name, an id or nothing, and a score out of 100 or a negative one for a review.
fn works(platform: Platform, all: &[(&str, &str, f64)]) -> Vec<Work> {
    let work = |&(name, id, score): &(&str, &str, f64)| {
        let id = Some(id.to_owned()).filter(|id| !id.is_empty());
        let student = Student { name: name.to_owned(), platform: Some(platform), id: id.clone(), ..Student::default() };
        let decision = Decision {
            max_score: Points(100.0),
            score: Some(Points(score)).filter(|_| score >= 0.0),
            comment: Some("Fine".to_owned()),
            ..Decision::default()
        };
        let mark = Mark::undecided("Unread.", &Rubric::built_in().unwrap()).decided(&decision, "");
        Work { place: MarksFile::default().places(&[student]).remove(0), mark: Mark { id, ..mark } }
    };
    all.iter().map(work).collect()
}

struct Sent {
    file: String,
    grades: Vec<String>,
    feedback: Vec<String>,
    told: String,
}

fn sent(plan: &Plan, file: Vec<u8>) -> Sent {
    Sent {
        file: String::from_utf8(file).unwrap().replace('\r', ""),
        grades: plan.entries.iter().map(|entry| format!("{}={}", entry.row.id, entry.grade)).collect(),
        feedback: plan.feedback.iter().map(|(_, id)| (*id).to_owned()).collect(),
        told: plan.render(999),
    }
}

fn moodle(text: &str, works: &[Work]) -> Result<Sent, String> {
    let (sheet, mut file) = (Worksheet::parse(text, None, works)?, Vec::new());
    let plan = Plan::new(works, &sheet.roll);
    sheet.write(&plan, &mut file).unwrap();
    sheet.advice(&plan);
    Ok(sent(&plan, file))
}

fn canvas(text: &str, title: &str, works: &[Work]) -> Result<Sent, String> {
    let (book, mut file) = (Gradebook::parse(text, Some(title))?, Vec::new());
    let plan = Plan::new(works, &book.roll);
    book.write(&plan, &mut file).unwrap();
    Ok(sent(&plan, file))
}

#[test]
fn a_worksheet_keeps_all_but_the_new_marks() {
    let all = [("Ana Pérez", "1", 85.0), ("Bo Li", "2", 0.0), ("Bo Li", "3", -1.0), ("Cy Oz", "4", 90.0)];
    let works = works(Platform::Moodle, &all);
    let first = moodle(ENGLISH, &works).unwrap();
    let filled = ENGLISH
        .replace(",,10.00,Yes,-,See me", ",8.50,10.00,Yes,-,\"See me\n\nFine\"")
        .replace("3.00,10.00,Yes,-,", "0.00,10.00,Yes,-,Fine");
    assert_eq!(first.file, format!("\u{feff}{filled}"));
    assert_eq!(first.feedback, ["1", "2"]);
    for words in ["(2): \"3.00\" becomes 0.00", "\"Bo Li\": It needs a review", "(4) has a grade that Moodle"] {
        assert!(first.told.contains(words), "{}", first.told);
    }
    let again = moodle(&filled, &works).unwrap();
    assert!(again.file == first.file && !again.told.contains("becomes"));
}

#[test]
fn a_name_counts_only_where_nothing_else_could_be_meant() {
    let grades = |platform, all: &[_]| moodle(ENGLISH, &works(platform, all)).unwrap().grades;
    assert_eq!(grades(Platform::Moodle, &[("perez_ana", "", 50.0)]), ["1=5"]);
    assert_eq!(grades(Platform::Canvas, &[("Ana Pérez", "2", 50.0)]), ["1=5"]);
    assert_eq!(grades(Platform::Moodle, &[("Ana Oz", "1", 70.0), ("Ana Perez", "", 50.0)]), ["1=7"]);
    for doubtful in [
        &[("Bo Li", "", 50.0)][..],
        &[("Ana", "", 50.0)],
        &[("Ana Pérez", "9", 50.0)],
        &[("Team Red", "1", 50.0)],
        &[("Ana Pérez", "", 50.0), ("ana perez", "", -1.0)],
        &[("Ana Pérez", "", 50.0), ("Ana Pérez", "9", 60.0)],
    ] {
        assert!(grades(Platform::Moodle, doubtful).is_empty(), "{doubtful:?}");
    }
}

#[test]
fn a_shared_id_and_an_earlier_assignment_are_left_out() {
    let mut works = works(Platform::Moodle, &[("Ana Pérez", "1", 50.0), ("Bo Li", "2", 50.0)]);
    (works[0].mark.id, works[1].mark.is_for_other_assignment) = (None, true);
    let sent = moodle(ENGLISH, &works).unwrap();
    assert!(sent.grades.is_empty() && sent.told.contains("The mark that is there, \"3.00\", stays."));
}

#[test]
fn a_group_reaches_its_members_and_not_the_student_with_its_number() {
    let works = works(Platform::Moodle, &[("Rot", "3", 50.0), ("Standardgruppe", "", 100.0), ("Grün", "1", 10.0)]);
    let sent = moodle(GERMAN, &works).unwrap();
    assert_eq!((sent.grades.join(" "), sent.feedback.join(" ")), ("1=7.5 4=15".to_owned(), "3".to_owned()));
    assert!(sent.file.contains(";Rot;7,50;15,00;Ja;Montag, 5. Oktober 2026, 10:22;Hallo;-;Fine\n"), "{}", sent.file);
}

#[test]
fn no_feedback_goes_by_a_students_number_where_groups_cannot_be_ruled_out() {
    let sent = moodle(GERMAN, &works(Platform::Moodle, &[("Cy", "", 100.0)])).unwrap();
    assert_eq!((sent.grades, sent.feedback), (vec!["3=15".to_owned()], vec![]));
}

#[test]
fn a_marker_who_handed_in_a_trial_is_no_group() {
    let text = "ID,Name,Status,Bewerter,Note,Max,Ablauf,Änderbar,Datum\nT 1,Ana,Da,Jo Ek,,10,Offen,Ja,-\nT 2,Jo Ek,Da,,,10,Offen,Ja,-";
    assert_eq!(moodle(text, &works(Platform::Moodle, &[("Jo Ek", "2", 50.0)])).unwrap().grades, ["2=5"]);
}

#[test]
fn blind_marking_goes_by_the_number() {
    let text = "ID,Estado,Fecha,Nota,Máxima,Editable,Cambio\nParticipante 7,Enviado,-,,10,Sí,-";
    assert_eq!(moodle(text, &works(Platform::Moodle, &[("Participante", "7", 50.0)])).unwrap().grades, ["7=5"]);
}

#[test]
fn a_worksheet_that_cannot_take_points_is_refused() {
    for (text, words) in [
        (ENGLISH.replace("Maximum grade", "Scale"), "on a scale"),
        (GERMAN.replace("15,00", "\"Gut\nSchlecht\""), "on a scale"),
        (ENGLISH.replace("10.00", "0.00"), "nothing to scale to"),
        (ENGLISH.replace("5.00,10.00", "5.00,20.00"), "but \"20.00\" for \"Cy Oz\" (4)"),
        (GERMAN.replace(";Ja;", ";;"), "--column"),
        (CANVAS.to_owned(), "grading worksheet"),
    ] {
        let why = moodle(&text, &[]).err().unwrap();
        assert!(why.contains(words), "{why}");
    }
    assert!(Worksheet::parse(&GERMAN.replace(";Ja;", ";;"), Some("bewertung"), &[]).is_ok());
}

#[test]
fn canvas_gets_one_assignment_and_no_empty_cell() {
    let works = works(Platform::Canvas, &[("team1", "11", 85.0), ("libo", "12", 80.0), ("ozcy", "13", -1.0)]);
    let wanted = "Student,ID,SIS User ID,Section,Game (880)\nPoints Possible,,,,50\n\"Lee, Ann\",11,s1,A,42.50\n";
    let saved = CANVAS.replace(',', ";").replace("; ", ", ").replace('.', ",");
    for (text, title) in [(CANVAS, "game"), (&saved, "GAME (880)")] {
        let sent = canvas(text, title, &works).unwrap();
        assert_eq!(sent.file, wanted);
        assert!(sent.told.contains("(12) is excused") && sent.told.contains("If it is a group"), "{}", sent.told);
    }
    for (title, words) in [("Lab", "could be"), ("Gam", "no assignment"), ("Current Score", "no assignment")] {
        assert!(canvas(CANVAS, title, &works).err().unwrap().contains(words), "{title}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn no_damage_causes_a_panic(which in 0..3_usize, cuts in prop::collection::vec((0..500_usize, 0..60_usize, "[,;\"\n1é-]{0,3}"), 0..5)) {
        let mut text: Vec<_> = [ENGLISH, GERMAN, CANVAS][which].chars().collect();
        for (start, length, new) in cuts {
            let start = start.min(text.len());
            text.splice(start..text.len().min(start + length), new.chars());
        }
        let (text, works) = (String::from_iter(text), works(Platform::Moodle, &[("Rot", "1", 50.0), ("Ana Pérez", "", 5.0)]));
        let _ = (moodle(&text, &works), canvas(&text, "Game", &works));
        let _ = ["ID", "Kommentar", "Bewertung"].map(|title| Worksheet::parse(&text, Some(title), &works));
    }
}
