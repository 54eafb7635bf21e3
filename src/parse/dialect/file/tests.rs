use super::*;
use crate::parse::dialect::patterns::Patterns;
use crate::parse::dialect::source::Source;
use crate::parse::words::plain;

fn read(text: &str) -> Result<File, DialectError> {
    File::checked(text)
}

fn compiled(text: &str) -> Patterns {
    Patterns::compile(&Source::default().with_file(text).unwrap()).unwrap()
}

#[track_caller]
fn assert_refused(text: &str, wanted: &str) {
    let message = read(text).err().expect(wanted).to_string();
    assert!(message.starts_with(wanted), "{message}");
}

#[test]
fn errors_give_the_line_and_the_key() {
    for (text, wanted) in [
        ("\npiles = 'x'", "line 2: key `piles`: no such key; the nearest is `pile`"),
        ("pile = [\n'(?<pile>1)',\n'a=(',\n]", "line 3: key `pile`: bad regex: unclosed group"),
        (r"prompt = '\p{Klingon}'", "line 1: key `prompt`: bad regex: Unicode property not found"),
        (r"Pile = '\d+'", "line 1: key `Pile`: the pattern needs a group (?<pile>"),
        (r#"pile = "\d+""#, "line 1: key `pile`: "),
        ("refusal = ''", "line 1: key `refusal`: an empty pattern"),
        ("refusal = '\u{200b}'", "line 1: key `refusal`: an empty pattern"),
        ("prompt = 3", "line 1: key `prompt`: expected text"),
        ("prompt = [\n'a',\n3]", "line 3: key `prompt`: expected text"),
        ("reply = 'take'", "line 1: key `reply`: the reply must hold"),
        ("\nreply = true", "line 2: key `reply`: expected text"),
        (r#"reply = "{take}\b""#, "line 1: key `reply`: cannot be typed"),
        ("prefer = [\n'pile',\n'heap']", "line 3: key `prefer`: `heap` is not a key"),
        ("version = '1'", "line 1: key `version`: expected a whole number"),
        ("new = 1\nVersion = 2", "line 2: key `Version`: dialect version 2 needs a newer nehmen"),
        ("numbers = 1", "line 1: key `numbers`: expected a table"),
        ("[numbers]\na = 1\n'a pair' = -2", "line 3: key `a pair`: expected a whole number"),
        ("[numbers]\nprompt = 'x'", "line 2: key `prompt`: expected a whole number, 0 to 4294967295; other keys"),
        ("question = 'x'", "line 1: key `question`: expected a table"),
        ("[[question]]\npattern = 'x'\nanswer = 1\n[[question]]", "line 4: key `question`: a question needs"),
        ("[[question]]\nanswer = 'y'\npattern = '('", "line 3: key `pattern`: bad regex"),
        ("[[question]]\npattern = 'x'\nanswer = []", "line 3: key `answer`: expected text"),
        ("[[question]]\n\nduring_play = 'yes'", "line 3: key `during_play`: expected true or false"),
        ("[[question]]\npattern = 'x'\nanswer = 'y'\npile = 'z'", "line 4: key `pile`: a question takes"),
    ] {
        assert_refused(text, wanted);
    }
}

#[test]
fn keys_may_have_capitals_and_hyphens_and_a_list_may_be_a_lone_value() {
    let file = read("PREFER = 'Human-Wins'\n[Question]\nPattern = 'x'\nANSWER = 2\nDuring-Play = true").unwrap();
    assert_eq!(file.prefer, ["human_wins"]);
    let question = Question { pattern: "x".into(), answer: "2".into(), answer_to_go_second: None, during_play: true };
    assert_eq!(file.question.unwrap(), [question]);
}

#[test]
fn a_word_boundary_in_double_quotes_is_one() {
    let patterns = compiled("refusal = \"\\bno\\b\"\n[[question]]\npattern = \"\\bname\"\nanswer = 'Ada'");
    assert!(patterns.is_match(Key::Refusal, "Oh no!") && !patterns.is_match(Key::Refusal, "now"));
    assert!(patterns.questions[0].is_match("Your name?"));
}

#[test]
fn a_pattern_that_needs_what_no_line_holds_is_refused() {
    assert_refused(r#"prompt = "go\n""#, "line 1: key `prompt`: it needs a line break");
    assert_refused("prompt = '''\nyour go\n'''", "line 1: key `prompt`: it needs a line break");
    assert_refused(r#"prompt = "\fgo|(\rgo)+""#, "line 1: key `prompt`: it needs the control character U+000C");
    assert_refused("prompt = 'your\tgo'", "line 1: key `prompt`: it needs a tab");
    assert_refused(r"prompt = '\x1b\[1mgo'", "line 1: key `prompt`: it needs the control character U+001B");
    assert_refused("[numbers]\n\"\\bpair\" = 2", "line 2: key `numbers`: the word holds a control character");
    for pattern in [r#""go\r?""#, r#""go[^\n]*""#, r#""go(\n|$)""#, r#""go\t?""#, "'''(?x)\ngo\n'''"] {
        assert!(compiled(&format!("prompt = {pattern}")).is_match(Key::Prompt, "go"), "{pattern}");
    }
}

#[test]
fn a_pattern_matches_what_looks_the_same() {
    for (pattern, line) in [
        ("your\u{a0}go", "your go"),
        ("à toi !", "a\u{300} toi\u{202f}!"),
        ("de\u{301}ja\u{300}", "DÉJÀ"),
        ("your\u{200b} go", "your go"),
        ("^何個（１－３）？$", "何個（１－３）？"),
        ("^[一-～]$", "個"),
    ] {
        assert!(compiled(&format!("prompt = '{pattern}'")).is_match(Key::Prompt, &plain(line)), "{pattern}");
    }
    let patterns = compiled("[numbers]\n'Tre\u{302}s' = 3\n'a\u{a0}pair' = 2");
    assert_eq!(patterns.spelled("três, a pair").collect::<Vec<_>>(), [(0..5, 3), (7..13, 2)]);
}

#[test]
fn pasted_spaces_may_lay_out_a_file() {
    let file = read("\u{a0}\u{a0}prompt\u{a0}=\u{2003}[\n\u{3000}'go',\u{200b}\n]\u{a0}").unwrap();
    assert_eq!(file.patterns["prompt"], ["go"]);
    assert_eq!(read("reply = '{take}\u{3000}個'").unwrap().reply.unwrap(), "{take}\u{3000}個");
}

#[test]
fn curly_quotes_are_named() {
    for value in ["‘go’", "“go”", "[„go“]", "'go’"] {
        let message = read(&format!("\nprompt = {value}")).err().unwrap().to_string();
        assert!(message.starts_with("line 2: key `prompt`: ") && message.contains("curly quotes"), "{message}");
    }
}

#[test]
fn a_markdown_fence_is_named() {
    assert!(read("```toml\nprompt = 'go'\n```").err().unwrap().to_string().contains("take out the ``` lines"));
}

#[test]
fn a_file_past_a_limit_is_told_the_limit() {
    let over = "line 1: key `prompt`: the patterns are too many or too long; the limit is 250, of 50000 bytes in all";
    assert!(read(&format!("prompt = [{}]", "'go',".repeat(250))).is_ok());
    // The bad regex shows that nothing was compiled first.
    assert_refused(&format!("prompt = ['(', {}]", "'go',".repeat(250)), over);
    assert_refused(&format!("prompt = '{}'", r"[\pL]".repeat(100_000)), over);
    assert_refused(&format!("prompt = [{}]", r"'[\s\S]',".repeat(3000)), over);
    assert!(read(r"wins = '(?<who>\w{1,30}) wins'").is_ok());
    for pattern in ["((a{4000000000}){4000000000}){4000000000}", r"\w{100}"] {
        assert_refused(&format!("prompt = '{pattern}'"), "line 1: key `prompt`: too large; the limit is 2 MiB");
    }
}

#[test]
fn a_recording_has_the_same_limits() {
    let refusal = |pattern: &str, count| {
        let source = Source { patterns: [("prompt".into(), vec![pattern.into(); count])].into(), ..<_>::default() };
        Patterns::compile(&source.over_built_in().unwrap()).unwrap_err().to_string()
    };
    assert!(refusal("go", 251).contains("the limit is 250"));
    assert!(refusal(r"\w{100}", 1).contains("the limit is 2 MiB"));
}
