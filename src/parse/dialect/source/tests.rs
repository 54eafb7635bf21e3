use super::*;

const RELEASE_0_1: &str = include_str!("../../../../fixtures/dialects/0.1/printed.toml");
const RELEASE_0_2: &str = include_str!("../../../../fixtures/dialects/0.2/printed.toml");

/// A built-in file that has changed every kind of key since those, and dropped most.
const LATER: &str = "
    reply = ' {take}'
    prompt = 'later'
    pause = 'later'
    numbers = { later = 1 }
    question = { pattern = 'later', answer = 'y' }";

fn later() -> Source {
    Source::embedded(LATER).unwrap()
}

fn released() -> Source {
    Source::embedded(RELEASE_0_1).unwrap()
}

fn over_later(text: &str) -> Source {
    later().overlaid(file(text), &later())
}

fn file(text: &str) -> File {
    File::checked(text).unwrap()
}

fn stored(source: &Source) -> Source {
    serde_json::from_str(&serde_json::to_string(source).unwrap()).unwrap()
}

#[test]
fn every_key_of_every_release_has_its_digest() {
    for release in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/dialects")).unwrap() {
        let text = std::fs::read_to_string(release.unwrap().path().join("printed.toml")).unwrap();
        let source = Source::embedded(&text).unwrap();
        let names = source.patterns.keys().map(String::as_str).chain(["reply", "numbers", "question"]);
        let missing: Vec<_> =
            names.map(|name| source.get(name).digest(name)).filter(|line| !RELEASED.contains(line)).collect();
        assert!(missing.is_empty(), "add to released.txt:\n{}", missing.join("\n"));
    }
}

#[test]
fn the_built_in_files_pass_the_checks_and_change_nothing() {
    let built_in = Source::built_in().unwrap();
    for text in [BUILT_IN, RELEASE_0_1, RELEASE_0_2] {
        assert_eq!(built_in.clone().with_file(&text.replace('\n', "\r\n")).unwrap(), built_in);
    }
}

#[test]
fn a_file_overrides_only_what_it_names() {
    let own = over_later(r"Computer-Move = 'zap (?<take>\d+)'");
    assert_eq!(own.patterns["computer_move"], [r"zap (?<take>\d+)"]);
    assert_eq!(own.patterns["prompt"], ["later"]);
    assert_eq!(own.prefer, ["computer_move"]);
}

#[test]
fn a_key_copied_from_a_release_has_todays_value_or_none() {
    assert_eq!(over_later(RELEASE_0_1), later());
    assert_eq!(over_later(RELEASE_0_2), later());
}

#[test]
fn a_copied_key_with_one_change_is_the_users_as_a_whole() {
    let edited = RELEASE_0_1.replace("wins = [", "wins = ['hurrah',").replace("zero = 0", "nil = 0");
    let own = over_later(&edited.replace("'Student'", "'Ada'"));
    assert_eq!(own.prefer, ["wins", "numbers", "question"]);
    assert_eq!(own.patterns["wins"][1..], released().patterns["wins"]);
    assert_eq!((own.numbers["nil"], own.numbers["one"], own.numbers.get("later")), (0, 1, None));
    assert_eq!(own.question.len(), released().question.len());
    assert_eq!(own.patterns["prompt"], ["later"]);
}

#[test]
fn a_copied_key_that_is_preferred_stays_as_written() {
    let own = over_later(&RELEASE_0_1.replace("prefer = []", "prefer = ['prompt', 'prompt']"));
    assert_eq!(own.patterns["prompt"], released().patterns["prompt"]);
    assert_eq!(own.prefer, ["prompt"]);
}

#[test]
fn a_copied_key_undoes_a_recordings_own() {
    assert_eq!(over_later("prompt = 'mine'").overlaid(file(RELEASE_0_1), &later()), later());
}

#[test]
fn a_stored_release_becomes_todays_dialect() {
    for text in [RELEASE_0_1, RELEASE_0_2] {
        let whole = stored(&Source::embedded(text).unwrap());
        assert_eq!(later().overlaid(whole.clone().into_file(), &later()), later());
        assert_eq!(whole.over_built_in().unwrap(), Source::built_in().unwrap());
    }
}

#[test]
fn a_stored_release_keeps_the_users_own_keys() {
    let mut recorded = Source { reply: "{left}".into(), ..released() };
    recorded.prefer = ["pause", "wins", "reply", "loses", "wins"].map(String::from).into();
    recorded.patterns.extend([("wins".into(), vec!["hurrah".into()]), ("loses".into(), vec![])]);

    let mut wanted = Source { reply: "{left}".into(), prefer: recorded.prefer[..4].into(), ..later() };
    wanted.patterns.extend(["pause", "wins", "loses"].map(|name| (name.into(), recorded.patterns[name].clone())));
    assert_eq!(later().overlaid(recorded.into_file(), &later()), wanted);
}

#[test]
fn the_users_own_keys_are_enough_to_store() {
    assert_eq!(serde_json::to_string(&later().own()).unwrap(), "{}");
    let own = serde_json::to_string(&over_later("prompt = 'mine'").own()).unwrap();
    assert_eq!(own, r#"{"prefer":["prompt"],"prompt":["mine"]}"#);
    let every_kind = include_str!("../../../../fixtures/dialects/0.2/every-kind.toml");
    for text in ["", every_kind, "prefer = ['pause', 'wins']\nreply = '{left}'\nprompt = []\nquestion = []\n[numbers]"]
    {
        let source = over_later(text);
        assert_eq!(later().overlaid(stored(&source.own()).into_file(), &later()), source);
    }
}
