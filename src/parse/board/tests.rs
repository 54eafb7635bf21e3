use std::collections::BTreeSet;

use super::{Board, boards};

type Render = Box<dyn Fn(&[u32]) -> String>;

/// A board from a pattern for one heap: `{n}` is its size, `{g}` its drawing, `{c}` that centred,
/// and `{0}`, `{1}` and `{A}` its label.
fn listed(
    head: &'static str,
    row: &'static str,
    join: &'static str,
    tail: &'static str,
    glyph: &'static str,
    vanishes: bool,
) -> Render {
    Box::new(move |heaps| {
        let shown = heaps.iter().enumerate().filter(|(_, heap)| !vanishes || **heap > 0).map(|(index, &heap)| {
            let drawing = glyph.repeat(heap as usize);
            row.replace("{n}", &heap.to_string())
                .replace("{s}", if heap == 1 { "" } else { "s" })
                .replace("{c}", &format!("{drawing:^0$}", 9 * glyph.len()))
                .replace("{g}", &drawing)
                .replace("{0}", &index.to_string())
                .replace("{1}", &(index + 1).to_string())
                .replace("{A}", &char::from(b'A' + index as u8).to_string())
        });
        format!("{head}{}{tail}", shown.collect::<Vec<_>>().join(join))
    })
}

fn columns(heaps: &[u32], height: u32, wall: &str) -> String {
    let level = |level| heaps.iter().map(|&heap| if heap > level { " *" } else { "  " }).collect::<String>();
    (0..height).rev().map(|at| format!("{wall}{} {wall}\n", level(at))).collect()
}

fn kinds() -> Vec<Render> {
    let mut kinds = Vec::new();
    for (head, row, join, tail) in [
        ("", "{n}", " ", ""),
        ("Left: ", "{n}", " ", ""),
        ("[", "{n}", ", ", "]"),
        ("", "{A}={n}", " ", ""),
        ("Now ", "{1}={n}", "   ", ""),
        ("", "{0}={n}", "   ", ""),
        ("", "Bag {1}: {n}", " | ", ""),
        ("", "Bag {0}: {n}", "\n", ""),
        ("", "{1}   {n}", "\n", ""),
        ("", "We have {n} bean{s} in heap {1}", "\n", ""),
        ("", "Heap {A} holds {n} bean{s}", "\n\n", ""),
    ] {
        kinds.extend([false, true].map(|vanishes| listed(head, row, join, tail, "", vanishes)));
    }
    for glyph in ["|", "| ", "*", "o ", "#", "I", "X ", "1 ", "🔥", "[]"] {
        for (row, join) in [
            ("{1}: {g}", "\n"),
            ("{0} : {g}", "\n-----\n"),
            ("Row {A}: {g} ({n})", "\n"),
            ("{1} | {g}", "\n"),
            ("{g}", "\n"),
        ] {
            kinds.extend([false, true].map(|vanishes| listed("", row, join, "", glyph, vanishes)));
        }
    }
    for glyph in ["|", "| ", "*", "o ", "#"] {
        kinds.push(listed("=======\n", ":{c}:", "\n", "", glyph, false));
        kinds.push(listed("-------\n", "|{c}|", "\n", "", glyph, false));
        kinds.push(listed("", "{A}: {g}", "  ", "", glyph, false));
        kinds.push(listed("Board\n\n", "{g}\n-----", "\n", "\n\n", glyph, false));
        kinds.push(listed("", "{0}: {g}", "\n", "\n4 beans left", glyph, false));
        kinds.push(listed("", "[{g}]", " ", "", glyph, false));
        kinds.push(listed("", "{g}", "\n-----\n", "", glyph, false));
    }
    kinds.push(listed("***********\n", "*{c}*", "\n", "\n***********", "|", false));
    kinds.push(listed("Heaps: ", "{g}", " ", "", "|", false));
    kinds.push(listed("", "{g}", " / ", "", "o", false));
    for label in ["{1}", "{A}"] {
        let (labels, sizes) = (listed(" ", label, " ", "", "", false), listed("\n ", "{n}", " ", "", "", false));
        kinds.push(Box::new(move |heaps| labels(heaps) + &sizes(heaps)));
        let labels = listed(" ", label, " ", "", "", false);
        kinds.push(Box::new(move |heaps| columns(heaps, 9, "") + &labels(heaps)));
    }
    kinds.push(Box::new(|heaps| columns(heaps, 9, "|") + "-------"));
    kinds.push(Box::new(|heaps| columns(heaps, 9, "")));
    kinds
}

fn read(text: &str, count: Option<usize>) -> Vec<Board> {
    boards(&text.split('\n').collect::<Vec<_>>(), count)
}

fn shows(board: &Board, heaps: &[u32]) -> bool {
    board.heaps.iter().eq(heaps.iter().filter(|&&heap| heap > 0 || !board.is_compact))
}

/// The styles that read a text as these positions and no others.
fn styles(text: &str, positions: &[&[u32]], may_be_compact: bool) -> BTreeSet<u64> {
    let found = read(text, Some(positions[0].len()));
    let is_right = |style: &u64| {
        let own: Vec<&Board> = found.iter().filter(|board| board.style == *style).collect();
        let is_shown =
            |(board, heaps): (&&Board, &&[u32])| shows(board, heaps) && (may_be_compact || !board.is_compact);
        own.len() == positions.len() && own.iter().zip(positions).all(is_shown)
    };
    found.iter().map(|board| board.style).filter(is_right).collect()
}

/// The positions of a random game, down to the empty one.
fn game(random: &mut fastrand::Rng) -> Vec<Vec<u32>> {
    let mut heaps: Vec<u32> = (0..random.usize(2..=6)).map(|_| random.u32(1..=9)).collect();
    let mut positions = vec![heaps.clone()];
    while let Some(index) = random.choice((0..heaps.len()).filter(|&index| heaps[index] > 0).collect::<Vec<_>>()) {
        heaps[index] = random.u32(..heaps[index]);
        positions.push(heaps.clone());
    }
    positions
}

#[test]
fn one_style_follows_every_kind_of_board_through_a_game() {
    let (mut random, mut failures) = (fastrand::Rng::with_seed(1), Vec::new());
    'kinds: for render in kinds() {
        for positions in (0..6).map(|_| game(&mut random)) {
            let turn = |heaps: &[u32]| format!("I take 2 from heap 1.\n{}\nWhich heap (1-3)? ", render(heaps));
            let opening = read(&turn(&positions[0]), None);
            let mut left: BTreeSet<u64> =
                opening.iter().filter(|board| shows(board, &positions[0])).map(|board| board.style).collect();
            for heaps in &positions {
                let text = turn(heaps);
                // Some boards end as no text at all.
                if heaps.iter().any(|&heap| heap > 0)
                    || render(heaps).contains(|c: char| c.is_ascii_digit() || ":|".contains(c))
                        && render(heaps).len() > 7
                {
                    left = &left & &styles(&text, &[heaps], true);
                }
                if left.is_empty() {
                    failures.push(format!("{heaps:?} from {:?} in\n{text}", positions[0]));
                    continue 'kinds;
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn a_board_printed_twice_is_read_exactly_twice() {
    let mut random = fastrand::Rng::with_seed(2);
    for glyph in ["|", "| ", "*", "o ", "#"] {
        for (head, row, join) in [
            ("Heaps: ", "{n}", " "),
            ("", "Bag {0}: {n}", "\n"),
            ("", "{1}: {g}", "\n"),
            ("", "{g}", "\n"),
            ("", "Row {A}: {g} ({n})", "\n"),
            ("=====\n", ":{c}:", "\n"),
            ("", "{1}={n}", "   "),
        ] {
            let render = listed(head, row, join, "", glyph, false);
            for between in ["\n", "\nI take 1 from row 2.\n"].repeat(4) {
                let positions = game(&mut random);
                let turns = positions.windows(2).map(|pair| {
                    let text = format!("{}{between}{}\nRow (1-3): ", render(&pair[0]), render(&pair[1]));
                    (styles(&text, &[&pair[0], &pair[1]], false), text)
                });
                turns.reduce(|(left, _), (right, text)| {
                    assert!(!left.is_disjoint(&right), "{text}");
                    (&left & &right, text)
                });
            }
        }
    }
}

#[test]
fn the_likeliest_reading_of_an_opening_is_the_board() {
    let heaps = [4, 2, 7, 5];
    // A separator that is spaced like the bars after it cannot be told from them.
    for render in kinds().into_iter().filter(|render| !render(&heaps).starts_with("1 | | ")) {
        let text = format!("*****\n* Nim *\n*****\n1. Play\n2. Quit\nScore: 0 0\n{}\nTake 1-3: ", render(&heaps));
        let found = read(&text, None);
        let best = found.iter().map(|board| board.likeness).max();
        assert!(found.iter().any(|board| Some(board.likeness) == best && board.heaps == heaps), "{text}\n{found:?}");
    }
}

#[test]
fn a_prompt_on_the_last_line_keeps_the_style() {
    for text in [
        "Heaps: 3 1 2",
        "[3, 1, 2]",
        "A=3 B=1 C=2",
        "1: |||\n2: |\n3: ||",
        "ooo\no\noo",
        ":|||:\n: | :\n:|| :",
        "||| | ||",
    ] {
        let (alone, prompted) = (styles(text, &[&[3, 1, 2]], false), format!("{text} Which heap (1-3)? "));
        assert!(!alone.is_disjoint(&styles(&prompted, &[&[3, 1, 2]], false)), "{text}");
    }
}

#[test]
fn blank_lines_that_could_be_either_heap_are_not_placed() {
    let found = read("Go.\n\n|||\n||\n\nRow? ", Some(3));
    assert!(found.iter().any(|board| board.heaps == [3, 2]) && found.iter().all(|board| board.is_compact), "{found:?}");
}

#[test]
fn the_parts_and_heading_of_a_sure_board_are_not_proposed() {
    let found = read("Heaps:\nHeap 0: 1\nHeap 1: 2\nHeap 2: 5\nYour move?", Some(3));
    assert_eq!(
        found.iter().map(|board| (&board.heaps[..], board.first_label)).collect::<Vec<_>>(),
        [(&[1, 2, 5][..], Some('0'))]
    );
}

#[test]
fn a_prompt_that_ends_in_the_word_heap_is_no_empty_board() {
    let found = read("Heaps: 3 3 4\nYour move, as amount heap: ", Some(3));
    assert!(found.iter().all(|board| board.lines == (0..1)), "{found:?}");
}

#[test]
fn blocks_that_stand_apart_count_one_each_however_wide() {
    let likeliest = |text| read(text, Some(2)).into_iter().max_by_key(|board| board.likeness).unwrap().heaps;
    assert_eq!(likeliest("A ██ ██ ██\nB ██\nRow? "), [3, 1]);
    assert_eq!(likeliest("A ██\nB ██\nRow? "), [2, 2]);
}

#[test]
fn a_deal_and_the_board_after_a_first_move_are_two_boards() {
    for (text, after) in [("#\n###\n####\n#\n##\n####\nRow? ", [1, 2, 4]), ("#\n###\n####\n#\n###\n\nRow? ", [1, 3, 0])]
    {
        let sure: Vec<_> =
            read(text, None).into_iter().filter(|board| board.likeness > 1).map(|board| board.heaps).collect();
        assert_eq!(sure, [[1, 3, 4], after]);
    }
}

#[test]
fn a_heap_and_an_amount_are_unlike_two_heaps() {
    assert!(read("Computer: row 1, 3\nRow? ", Some(2)).iter().all(|board| board.likeness == 0));
    assert!(read("Rows 1, 3\nRow? ", Some(2)).iter().any(|board| board.likeness == 2));
}

#[test]
fn a_move_of_one_is_no_row_of_a_drawn_board() {
    let drawn = styles("Row 1: #\nRow 2: ####\nRow 3: ###\nYour move: ", &[&[1, 4, 3]], false);
    let moved = read("Computer: row 3, 1\nI win.", Some(3));
    assert!(!drawn.is_empty() && moved.iter().all(|board| !drawn.contains(&board.style)), "{moved:?}");
}

#[test]
fn a_counter_is_no_board() {
    let text: String = (1..=10_000).map(|game| format!("Playing training game {game}\n")).collect();
    for count in [None, Some(2), Some(4)] {
        assert_eq!(read(&text, count), []);
    }
}

#[test]
fn any_text_gives_well_formed_boards() {
    let pieces: Vec<&str> =
        "\n,\n,\n, , ,  ,|,*,o,1,2,0,A,b,:,=,[,],(,),-,.,é,🔥,│,\t,\u{fe0f},Row ,99999999999".split(',').collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..4_000 {
        let few: Vec<&str> = (0..6).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text: String = (0..random.usize(..30)).map(|_| few[random.usize(..few.len())]).collect();
        let count = random.bool().then(|| random.usize(..5));
        for board in read(&text, count) {
            assert!(board.lines.end <= text.split('\n').count() && !board.lines.is_empty(), "{text:?}");
            assert!(
                count.is_none_or(|count| board.heaps.len() <= count && board.is_compact == (board.heaps.len() < count))
            );
        }
    }
}
