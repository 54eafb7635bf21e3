use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::senses::{COMPUTER, HEAP, NO, Sense, TAKE, THING, YES, fold, sense, tokens};
use super::tags::Tag;
use super::*;

#[test]
fn every_line_of_the_vocabulary_has_known_labels() {
    let is_entry = |line: &&str| !line.is_empty() && !line.starts_with('#');
    assert_eq!(lexicon::lines().count(), lexicon::FILES.iter().flat_map(|file| file.lines()).filter(is_entry).count());
    for (_, labels, _) in lexicon::lines().filter(|line| !["KEYS", "NUMBERS", "PLAIN"].contains(&line.1)) {
        let is_known = |label| Tag::parse(label).is_some() != Sense::from_name(label).is_some();
        assert!(labels.split(' ').all(is_known), "{labels}");
    }
}

#[test]
fn text_is_cut_where_its_kind_of_character_changes() {
    let pieces: Vec<_> = lex("R2d2's 12,gagne\u{301} 你赢").map(|lexeme| lexeme.text).collect();
    assert_eq!(pieces, ["R", "2", "d", "2", "'", "s", " ", "12", ",", "gagne\u{301}", " ", "你", "赢"]);
}

#[test]
fn case_accents_and_width_do_not_count() {
    assert_eq!(fold("GAGNÉ gagne\u{301} İyi Łatwy ЁЖ Ｎｉｍ２"), "gagne gagne iyi latwy еж nim 2 ");
}

#[test]
fn korean_and_japanese_syllables_stay_distinct() {
    assert_eq!(fold("예 이 が"), "예 이 が ");
    assert_eq!([sense("예"), sense("아니요"), sense("이")], [YES, NO, Sense::empty()]);
}

#[test]
fn the_longest_term_wins() {
    let senses: Vec<_> = tokens("The CPU picks up sticks, row-wise").iter().map(|token| token.sense).collect();
    assert_eq!([senses[1], senses[2], senses[4], senses[6]], [COMPUTER, TAKE, THING, HEAP]);
    assert_eq!(tokens("pick up").len(), 1);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_lexemes_are_the_whole_text(text in "(\\PC|[a1 .\u{301}]){0,30}") {
        prop_assert_eq!(lex(&text).map(|lexeme| lexeme.text).collect::<String>(), text.as_str());
        tokens(&text);
        symbols::split(&text, 0);
    }
}
