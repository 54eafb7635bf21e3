//! Dialect files: overriding the built-in patterns, and fixing a wording offline.

use crate::support::{RULES, Scratch, assert_has, with_bom_and_crlf};

/// Teaches the reader the C game's `cipher` voice.
const CIPHER: &str = "\
computer_move = 'grok (?<take>[0-9]+)'
human_wins = 'ulu ulu'
computer_wins = 'grok grok'

[numbers]
a = 1
b = 2
c = 3
d = 4
e = 5
";

#[test]
fn a_wording_is_fixed_offline_and_then_beaten() {
    let scratch = Scratch::new();
    let report = scratch.play_once("", "voice=cipher").is("not-understood");
    let report = report.says("grok a").says("replay --explain").says("--dialect");

    let before = scratch.nehmen(&format!("replay {} --explain", report.cast())).exits(0).stdout;
    assert_has(&before, "grok a");
    assert!(!before.contains("the computer took"), "{before}");

    scratch.write("cipher.toml", CIPHER);
    let after = scratch.nehmen(&format!("replay {} --explain --dialect cipher.toml", report.cast())).exits(0).stdout;
    assert_has(&after, "the computer took 1");

    scratch.play_once("--dialect cipher.toml", "voice=cipher").is("won").says("ulu ulu");
}

#[test]
fn a_recording_carries_its_dialect() {
    let scratch = Scratch::new();
    scratch.write("cipher.toml", CIPHER);
    let report = scratch.play_once("--dialect cipher.toml", "voice=cipher").is("won");
    std::fs::remove_file(scratch.path("cipher.toml")).unwrap();
    scratch.verify(report.cast()).is("won");
}

#[test]
fn a_file_overrides_only_what_it_names() {
    let scratch = Scratch::new();
    scratch.write("mine.toml", "refusal = 'against the rules'\n");
    scratch.play_once("--dialect mine.toml", "fault=refuse").is("misreport");
    scratch.play_once("--dialect mine.toml", "").is("won").says("conceded");
}

#[test]
fn the_form_of_the_reply_can_be_set() {
    let scratch = Scratch::new();
    scratch.write("mine.toml", "reply = '{take} please'\n");
    let report = scratch.play_once("--dialect mine.toml", "").is("won");
    assert_has(&scratch.read("sessions/game.txt"), &format!("(1-5)? {} please\n", report.moves[0]));
}

#[test]
fn a_bom_and_crlf_are_fine() {
    let scratch = Scratch::new();
    scratch.write("cipher.toml", with_bom_and_crlf(CIPHER));
    scratch.play_once("--dialect cipher.toml", "voice=cipher").is("won");
}

#[test]
fn the_printed_dialect_is_a_working_start() {
    let scratch = Scratch::new();
    scratch.write("mine.toml", scratch.nehmen("dialect").exits(0).stdout);
    scratch.play_once("--dialect mine.toml", "").is("won");
}

#[test]
fn an_error_gives_the_file_line_and_key_before_any_play() {
    for (line, key, problem) in [
        ("pile = '(?<pile>[0-9'", "pile", "unclosed"),
        ("pile = 'left [0-9]+'", "pile", "group"),
        ("promt = 'go'", "promt", "`prompt`"),
        ("refusal = 7", "refusal", "text"),
        ("reply = 'take'", "reply", "{take}"),
        ("version = 99", "version", "newer"),
    ] {
        let scratch = Scratch::new();
        scratch.write("bad.toml", format!("# Mine\n\n{line}\n"));
        let ran = scratch.nehmen(&format!("play {RULES} --dialect bad.toml -- ./game ledger=ledger")).exits(2);
        for wanted in ["bad.toml", "line 3", &format!("`{key}`"), problem] {
            assert_has(&ran.stderr, wanted);
        }
        assert!(!scratch.has("ledger"));
    }
}

#[test]
fn a_file_that_is_missing_or_not_toml_is_named() {
    let scratch = Scratch::new();
    let complaint = || scratch.nehmen(&format!("play {RULES} --dialect bad.toml -- ./game")).exits(2).stderr;
    assert_has(&complaint(), "bad.toml");
    scratch.write("bad.toml", "\nprompt = 'unclosed\n");
    assert_has(&complaint(), "bad.toml");
    assert_has(&complaint(), "line 2");
}

#[test]
fn a_file_pasted_from_a_web_page_or_in_double_quotes_reads_the_same() {
    let in_double_quotes = CIPHER.replace('\'', "\"").replace("\"grok", "\"\\bgrok");
    let pasted = CIPHER.replace('\n', "\n  ").replace(' ', "\u{a0}");
    for text in [in_double_quotes, pasted] {
        let scratch = Scratch::new();
        scratch.write("cipher.toml", text);
        scratch.play_once("--dialect cipher.toml", "voice=cipher").is("won").says("ulu ulu");
    }
}

#[test]
fn a_programs_accents_and_spaces_need_not_be_spelled_as_the_files_are() {
    let scratch = Scratch::new();
    scratch.write("mine.toml", "human_wins = 'olé olé'\n");
    scratch.write("game.sh", "printf '3 left. How many? '\nread n\necho 'Ole\u{301}\u{a0}ole\u{301}'\n");
    let flags = "--sticks 3 --max 3 --rule plain --attempts 1 --dialect mine.toml";
    scratch.play_command(flags, "sh game.sh").is("won").says("conceded");
}

#[test]
fn a_dialect_near_the_limits_is_played_and_replayed() {
    let many = |count, entry: fn(u32) -> String| (0..count).map(entry).collect::<String>();
    let text = format!(
        "refusal = [{}]\n{CIPHER}{}{}",
        many(90, |n| format!("'nay {n}',")),
        many(3000, |n| format!("word{n} = {n}\n")),
        many(90, |n| format!("[[question]]\npattern = 'riddle {n}'\nanswer = {n}\n")),
    );
    let scratch = Scratch::new();
    scratch.write("large.toml", text);
    let report = scratch.play_once("--dialect large.toml", "voice=cipher").is("won");
    scratch.verify(report.cast()).is("won");
}
