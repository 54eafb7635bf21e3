use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::parse::dialect::Source;

static TABLE: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
    std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/endings/endings.txt")).unwrap()
});

fn patterns(file: &str) -> Patterns {
    Patterns::compile(&Source::built_in().unwrap().with_file(file).unwrap()).unwrap()
}

fn code(said: Said) -> char {
    match said {
        Said::Winner(Player::Human, _) => 'H',
        Said::Winner(Player::Computer, _) => 'C',
        Said::Hint(Player::Human, _) => 'h',
        Said::Hint(Player::Computer, _) => 'c',
        Said::Ambiguous(_) => 'M',
        Said::Nothing => '-',
    }
}

/// Each ending of the table, with its true winner, the reading expected, and the reading made.
fn readings(patterns: &Patterns) -> Vec<(&'static str, char, char, char)> {
    let (mut rows, mut game) = (Vec::new(), "");
    for row in TABLE.lines().filter(|row| !row.is_empty() && !row.starts_with('#')) {
        if let Some(rest) = row.strip_prefix('@') {
            game = rest;
            continue;
        }
        let field =
            |key: &str| game.split(" ¦ ").filter_map(|part| part.trim_start().strip_prefix(key)).collect::<Vec<_>>();
        let answers: Vec<_> = field("typed=").into_iter().map(str::to_owned).collect();
        let seen = Seen {
            computer: field("c="),
            human: field("h="),
            prompts: field("ask="),
            asides: field("aside="),
            turn: field("turn="),
            answers: &answers,
        };
        let (expected, endings) = row.split_at(3);
        for ((ending, truth), expected) in endings.split(" ¦ ").zip(['H', 'C']).zip(expected.chars()) {
            let lines: Vec<_> = ending.split('¶').collect();
            rows.push((ending, truth, expected, code(read(patterns, &lines, &seen, game.contains("misere")))));
        }
    }
    rows
}

#[test]
fn the_table_is_read_exactly() {
    let wrong: Vec<_> = (readings(&patterns("")).into_iter().filter(|(_, _, expected, got)| expected != got))
        .map(|(ending, truth, expected, got)| format!("{truth} {expected} {got} {ending}"))
        .collect();
    assert!(wrong.is_empty(), "winner, expected, read:\n{}", wrong.join("\n"));
}

#[test]
fn the_table_expects_no_wrong_winner_and_few_vetoes() {
    let rows = readings(&patterns(""));
    assert!(rows.iter().all(|&(_, truth, expected, _)| !"HC".contains(expected) || expected == truth));
    let vetoes = rows.iter().filter(|&&(_, truth, expected, _)| truth == 'H' && "cM".contains(expected)).count();
    assert!(vetoes * 80 < rows.len() / 2, "{vetoes} wins are vetoed");
}

fn said(file: &str, lines: &[&str]) -> Said {
    read(&patterns(file), lines, &Seen { computer: vec!["Red takes "], ..Seen::default() }, false)
}

#[test]
fn the_index_is_of_the_line_that_names_the_winner() {
    let lines = ["Well done!", "And the winner is...", "", "** YOU **", "Red loses."];
    assert_eq!(said("", &lines), Said::Winner(Player::Human, 3));
}

#[test]
fn draws_and_contradictions_are_a_muddle() {
    for text in ["It's a draw.", "Nobody wins", "Unentschieden!", "You win. Red wins.", "You win... not!"] {
        assert_eq!(said("", &[text]), Said::Ambiguous(0), "{text}");
    }
}

#[test]
fn the_users_patterns_are_final() {
    for (file, text, expected) in [
        ("human_wins = 'ulu ulu'", "I win, ulu ulu", 'H'),
        ("human_wins = 'ulu ulu'", "You win", 'H'),
        ("computer_wins = 'grok'", "grok", 'C'),
        ("wins = 'hail (?<who>\\w+)'", "All hail Red", 'C'),
        ("loses = 'is toast'", "The computer is toast", 'H'),
        ("stuck = 'is jammed'", "Red is jammed", 'h'),
        ("consolation = 'there there'", "There there", 'c'),
        ("wins = []", "You win", '-'),
        ("human_wins = []", "You beat me", '-'),
        ("consolation = []", "Bad luck", '-'),
        ("computer = 'zorg'", "Zorg wins", 'C'),
        ("filler = '^verily$'", "You verily win", 'H'),
        ("clause = 'ergo'", "Zero remain ergo you win", 'H'),
        ("ignore = 'demo:.*'", "Demo: you win", '-'),
    ] {
        assert_eq!(code(said(file, &[text])), expected, "{file}: {text}");
    }
}

#[test]
fn lines_are_explained() {
    let patterns = patterns("");
    assert_eq!(explain(&patterns, "You lose, so Red wins"), ["you: loses", "\"red\": wins"]);
    assert_eq!(explain(&patterns, "You gloriously win"), ["result words that were not read"]);
    assert!(explain(&patterns, "7 sticks are left").is_empty());
}

#[test]
fn only_two_headings_of_one_kind_place_the_players() {
    for turn in [["End of Player 2's turn", "End of Player 1's turn"], ["Turn: Player 1", "Player 2 selection:"]] {
        let seen = Seen { turn: turn.to_vec(), ..Seen::default() };
        assert_eq!(read(&patterns(""), &["Player 2 wins"], &seen, false), Said::Ambiguous(0), "{turn:?}");
    }
}

#[test]
fn a_very_long_line_names_no_computer() {
    let patterns = patterns("loses = 'toast'");
    for unit in ["you win ", "win, ", "Red ", "(", ". ", "winner: ", "赢", "toast ", "sorry and "] {
        let line = unit.repeat(20_000);
        let seen = Seen { computer: vec![&line], prompts: vec![&line], asides: vec![&line], ..Seen::default() };
        assert!(!matches!(read(&patterns, &[&line], &seen, false), Said::Winner(Player::Computer, _)), "{unit}");
    }
}

#[test]
fn no_text_panics() {
    let patterns = patterns("stuck = 'x*'\nclause = '.?'\nignore = 'é'");
    let plain = self::patterns("");
    let text = || r"((you|I|win|lost|winner|is|Red|player|takes|and|not|by|1|赢|é|İ|\PC)[ ,.:?(]{0,3}){0,12}";
    proptest!(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }, |(first in text(), second in text(), mover in text())| {
        let answers = [second.clone()];
        let seen = Seen { computer: vec![&mover], human: vec![&first], prompts: vec![&second], asides: vec![&mover], turn: vec![&first, &second], answers: &answers };
        for patterns in [&patterns, &plain] {
            read(patterns, &[&first, &second], &seen, true);
            explain(patterns, &first);
        }
    });
}
