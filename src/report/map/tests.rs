use roxmltree::{Document, Node};

use super::*;
use crate::theory::game::Player;

fn game(bans: &[usize], sticks: u64, moves: &[u32]) -> Game {
    let mut game = Game::new(Rules::up_to(5).unwrap().forbid_ago(bans).unwrap(), sticks, Player::Computer);
    moves.iter().for_each(|&take| game.play(take.into()).unwrap());
    game
}

/// The tooltips of the arrows of one class.
fn arrows(svg: &str, class: &str) -> Vec<String> {
    let tooltip = |arrow: Node| arrow.first_element_child().unwrap().text().unwrap().to_owned();
    let document = Document::parse(svg).unwrap();
    document.descendants().filter(|node| node.attribute("class") == Some(class)).map(tooltip).collect()
}

#[test]
fn every_move_is_drawn_and_the_mistake_stands_out() {
    for bans in [&[][..], &[1], &[1, 2]] {
        let svg = game_svg(&game(bans, 12, &[3, 5, 4]), Some(1)).unwrap();
        assert_eq!(
            arrows(&svg, "move"),
            ["move 1, the computer takes 3 of 12 sticks", "move 3, the computer takes 4 of 4 sticks"]
        );
        assert_eq!(arrows(&svg, "mistake"), ["move 2, the human takes 5 of 9 sticks"]);
        assert!(svg.contains("decisive mistake: move 2"));
    }
}

#[test]
fn a_mistake_past_the_last_move_is_left_out() {
    for moves in [&[][..], &[3]] {
        assert!(!game_svg(&game(&[1], 12, moves), Some(1)).unwrap().contains("mistake"));
    }
}

#[test]
fn a_long_game_is_shown_around_its_mistake() {
    let svg = game_svg(&game(&[1], 3000, &[1, 2].repeat(1000)), Some(1000)).unwrap();
    assert_eq!(arrows(&svg, "mistake"), ["move 1001, the computer takes 1 of 1500 sticks"]);
    assert!(svg.contains("only piles 1400 to 1600"));
}

#[test]
fn the_dark_cells_are_the_lost_positions() {
    let svg = game_svg(&game(&[], 12, &[]), None).unwrap();
    let document = Document::parse(&svg).unwrap();
    let lost = document.descendants().find(|node| node.attribute("class") == Some("lost")).unwrap();
    assert_eq!(lost.attribute("d").unwrap(), "M0 0M0 0h31v31h-31zM186 0h31v31h-31zM372 0h31v31h-31z");
}

#[test]
fn the_text_fits_any_terminal_and_loses_no_cell() {
    let game = game(&[1], 137, &[]);
    let map = Map::new(game.rules(), Route::of(&game, None), &mut |_, _| {}).unwrap();
    for columns in [0, 9, 15, 16, 40, 80, 143, 500] {
        let text = anstream::adapter::strip_str(&map.text(columns).to_string()).to_string();
        let (_heading, bands) = text.split_once("\n\n").unwrap();
        assert_eq!(bands.matches(['■', '·', 'W', 'L']).count(), 138 * 6, "{columns} columns");
        assert!(bands.lines().all(|line| line.chars().count() <= columns.max(8)), "{columns} columns:\n{bands}");
    }
}
