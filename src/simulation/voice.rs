//! The wording of a simulated program: habits that are drawn independently of each other.
//!
//! `{b}` is the pile before a move, `{k}` the move, `{w}` the move in words, `{n}` the pile, `{p}` the pile drawn,
//! `{t}` the total taken, `{m}` the limit, `{i}` the round, and `{r}` a number that means nothing. With heaps, `{h}`
//! is the heap, and the board is written once for each.

use fastrand::Rng;

use crate::theory::game::{Amounts, Position, Rules};

const INTROS: [&str; 7] = [
    "",
    "",
    "Clear the table and you win!\n",
    "\x1b[2J== NIM 2.0 ==\nWe have {n} sticks.\n",
    "Lab 3, group 12\n\n",
    "For example, if 9 are left and you take 2, then 7 remain.\n",
    "Tikkupeli\n---------\n",
];
const BOARDS: [&str; 9] = [
    "Sticks in the bag: {n}\n",
    "There are {n} pebbles on the table.\n",
    "\x1b[1m{n}\x1b[0m to go\n",
    "Tikkuja {n}\n",
    "[{n}] ",
    "{p}\n",
    "{p}({n})\n",
    "The total is {t}.\n",
    "Round {i}: {n} left\n",
];
const ACKS: [&str; 7] =
    ["", "", "You took {k}.\n", "You took {k}, leaving {n}.\n", "Fine.\n", "Hyvä, {k} pois\n", "{b} - {k} = {n}\n"];
/// A program picks among its phrases at every move.
const STATED: [&[&str]; 9] = [
    &["I take {k}.\n"],
    &["Computer removes {k} from the pile.\n"],
    &["cpu: {k}\n"],
    &["The robot gobbles {k}.\n"],
    &["Kone ottaa {k}\n"],
    &["I pick up {w}.\n"],
    &["Out of {b}, the computer takes {k}.\n"],
    &["Der Rechner nimmt {k}.\n"],
    &["I take {k}.\n", "Hmm, I grab {k} this time.\n", "My move is {k}.\n"],
];
const UNSTATED: [&[&str]; 3] = [&[""], &["The computer has moved.\n"], &["Done.\n", "Tricky...\n", "There!\n"]];
const NOISES: [&str; 6] =
    ["", "", "", "(searched {r} positions)\n", "Thinking took 0.00{r} seconds\n", "-- turn {i} --\n"];
const PROMPTS: [&str; 6] =
    ["How many do you take? ", "Your move (1-{m}): ", "> ", "Montako? ", "Pick 1 to {m}\n", "Move {i}, your turn: "];
const REFUSALS: [&str; 3] = ["Invalid move.\n", "You cannot take that many!\n", "That is not allowed, try again.\n"];
/// The words for the human's win, and for the computer's.
const PLAIN_RESULTS: [[&str; 2]; 5] = [
    ["You win!\n", "I win!\n"],
    ["I lose, you win.", "You lose, I win."],
    ["Game over. The computer loses.\n", "Game over. The computer wins.\n"],
    ["Winner: human\n", "Winner: computer\n"],
    ["Du hast gewonnen!\n", "Du hast verloren!\n"],
];
const OBSCURE_RESULTS: [[&str; 2]; 2] = [["Lopussa juhlit.\n", "Lopussa itket.\n"], ["The end.\n", "The end.\n"]];
const AFTERWARDS: [Option<&str>; 3] = [None, None, Some("\nPlay again (y/n)? ")];

const HEAP_BOARDS: [&str; 4] = ["Heap {h}: {n}\n", "Row {h}: {p}\n", "Pile {h} has {n} stones\n", "{h}: {p}({n})\n"];
const HEAP_ACKS: [&str; 3] = ["", "Fine.\n", "You took {k} from heap {h}.\n"];
const HEAP_MOVES: [&[&str]; 3] =
    [&["I take {k} from heap {h}.\n"], &["Computer: row {h}, {k} removed\n"], &["The computer has moved.\n"]];
const HEAP_PROMPTS: [&str; 3] = ["Enter the heap and the amount: ", "Your move (row count): ", "> "];

#[derive(Clone, Debug)]
pub(crate) struct Voice {
    pub intro: &'static str,
    /// Empty if the pile is never shown.
    pub board: &'static str,
    /// The board comes before the program's move as well as before ours.
    pub board_every_move: bool,
    pub ack: &'static str,
    pub moves: &'static [&'static str],
    pub states_moves: bool,
    pub noise: &'static str,
    pub prompt: &'static str,
    pub refusal: &'static str,
    pub results: [&'static str; 2],
    pub names_winner: bool,
    /// What it asks after the game, in place of ending.
    pub afterwards: Option<&'static str>,
}

impl Voice {
    pub fn new(rng: &mut Rng) -> Self {
        let (shows_pile, states_moves) = pick(rng, &[(true, true), (true, true), (true, false), (false, true)]);
        let names_winner = rng.u8(..4) > 0;
        Self {
            intro: pick(rng, &INTROS),
            board: if shows_pile { pick(rng, &BOARDS) } else { "" },
            board_every_move: rng.bool(),
            ack: pick(rng, &ACKS),
            moves: pick(rng, if states_moves { &STATED } else { &UNSTATED }),
            states_moves,
            noise: pick(rng, &NOISES),
            prompt: pick(rng, &PROMPTS),
            refusal: pick(rng, &REFUSALS),
            results: pick(rng, if names_winner { &PLAIN_RESULTS } else { &OBSCURE_RESULTS }),
            names_winner,
            afterwards: pick(rng, &AFTERWARDS),
        }
    }

    /// One whose words suit the game.
    pub fn for_game(rng: &mut Rng, rules: &Rules, opening: Position) -> Self {
        let voice = Self::new(rng);
        if opening.has_heaps() {
            let (board, ack, moves) = (pick(rng, &HEAP_BOARDS), pick(rng, &HEAP_ACKS), pick(rng, &HEAP_MOVES));
            let (prompt, states_moves) = (pick(rng, &HEAP_PROMPTS), moves[0].contains("{k}"));
            return Self { intro: "", board, ack, moves, states_moves, prompt, ..voice };
        }
        let has_gaps = (rules.is_fixed() && !rules.is_range()) || *rules.kind() == Amounts::Squares;
        if has_gaps && voice.prompt.contains("{m}") { Self { prompt: PROMPTS[0], ..voice } } else { voice }
    }

    /// One that shows everything in plain English, so that no fault can hide.
    pub fn plain(opening: Position) -> Self {
        let (board, moves, prompt) = if opening.has_heaps() {
            (HEAP_BOARDS[0], HEAP_MOVES[0], HEAP_PROMPTS[0])
        } else {
            (BOARDS[0], STATED[0], PROMPTS[0])
        };
        Self {
            intro: "",
            board,
            board_every_move: true,
            ack: "",
            moves,
            states_moves: true,
            noise: "",
            prompt,
            refusal: REFUSALS[0],
            results: PLAIN_RESULTS[0],
            names_winner: true,
            afterwards: None,
        }
    }
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
