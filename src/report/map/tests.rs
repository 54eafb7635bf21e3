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

#[test]
fn a_side_has_one_colour_whoever_starts() {
    let colour_of_human = |first| {
        let mut game = Game::new(Rules::up_to(5).unwrap(), 12, first);
        [3, 5].into_iter().for_each(|take| game.play(take.into()).unwrap());
        let svg = game_svg(&game, None).unwrap();
        let document = Document::parse(&svg).unwrap();
        let title =
            document.descendants().find(|node| node.text().is_some_and(|text| text.contains("the human takes")));
        title.unwrap().parent().unwrap().attribute("fill").unwrap().to_owned()
    };
    assert_eq!(colour_of_human(Player::Human), colour_of_human(Player::Computer));
}

#[test]
fn a_figure_numbers_the_moves_both_ways_up_and_the_upright_one_fits_a_phone() {
    for (max, bans) in [(30, &[1][..]), (30, &[]), (30, &[1, 2])] {
        let mut game = Game::new(Rules::up_to(max).unwrap().forbid_ago(bans).unwrap(), 100, Player::Human);
        [20, 5, 30].into_iter().for_each(|take| game.play(take.into()).unwrap());
        let Figure { lying, upright, .. } = game_figure(&game, Some(1)).unwrap();
        for svg in [&lying, &upright] {
            let document = Document::parse(svg).unwrap();
            let numbered = |class| {
                let groups = document.descendants().filter(move |node| node.attribute("class") == Some(class));
                groups.filter_map(|group| group.last_element_child()?.text()).collect::<Vec<_>>()
            };
            assert_eq!([numbered("number human"), numbered("number computer decisive")], [vec!["1", "3"], vec!["2"]]);
        }
        let width: f64 = Document::parse(&upright).unwrap().root_element().attribute("width").unwrap().parse().unwrap();
        assert!(width <= 360.0, "{width}");
    }
}
