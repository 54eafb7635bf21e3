//! The human's seat, with a person in it and a program across the table.

use super::hint::{best_move, hint, warning};
use super::{read_move, words};
use crate::parse::dialect::label;
use crate::reader::record::Chooser;
use crate::theory::game::{Family, Move, Position};
use crate::theory::solver::Table;

/// What is typed for a move: at the first prompt, and at the second if there is one.
type Parts = (String, Option<String>);

/// What comes of a line that the person typed.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Response {
    Play(Move),
    /// They are told this, and asked again.
    Say(String),
    /// The program wants two things, and both are checked before it gets either. This asks for the second.
    AskOn(&'static str),
    Quit,
}

#[derive(Debug, Default)]
pub(crate) struct Coach {
    pub chosen_by: Vec<Chooser>,
    /// What the program calls its first heap, unless it knows heaps by their sizes.
    first_label: Option<char>,
    pub is_automatic: bool,
    turn: Turn,
}

#[derive(Debug, Default)]
struct Turn {
    has_helped: bool,
    warned_of: Option<Move>,
    first_part: Option<String>,
}

impl Coach {
    pub fn new(first_label: Option<char>) -> Self {
        Self { first_label, ..Self::default() }
    }

    /// With the heap as the screen has it.
    fn name(&self, position: Position, Move { heap, take }: Move) -> String {
        match (heap, self.first_label) {
            (None, _) => take.to_string(),
            (Some(heap), Some(first)) => format!("{take} from heap {}", label(first, heap)),
            (heap, None) => format!("{take} from a heap of {}", position.size_of(heap).unwrap_or(0)),
        }
    }

    /// The solver's move, once the person has handed over.
    pub fn automatic_move(&mut self, table: &Table, position: Position) -> Option<Move> {
        let chosen = best_move(table, position).filter(|_| self.is_automatic)?;
        self.chosen_by.push(Chooser::Solver);
        Some(chosen)
    }

    /// The person types a move as the program wants it, which `parts` tells.
    pub fn respond(
        &mut self,
        line: &str,
        table: &Table,
        position: Position,
        parts: impl Fn(Move) -> Parts,
    ) -> Response {
        let first_part = self.turn.first_part.take();
        match line.trim().to_lowercase().as_str() {
            "?" | "hint" | "help" => {
                self.turn.has_helped = true;
                return Response::Say(hint(table, position, |position, chosen| {
                    self.name(position, chosen) + &how_to_type(chosen, parts(chosen))
                }));
            }
            "auto" => {
                self.is_automatic = true;
                return self.automatic_move(table, position).map_or(Response::Quit, Response::Play);
            }
            "quit" | "exit" => return Response::Quit,
            _ => {}
        }
        let typed = first_part.map_or(line.to_owned(), |first| format!("{first} {line}"));
        let is_typed = |text: &str| words(&text.to_lowercase()).eq(words(&typed.to_lowercase()));
        let mut is_begun = false;
        for chosen in table.rules().moves(position) {
            let (first, second) = parts(chosen);
            if is_typed(&format!("{first} {}", second.as_deref().unwrap_or_default())) {
                return self.choose(chosen, table, position);
            }
            is_begun |= second.is_some() && is_typed(&first);
        }
        if is_begun {
            self.turn.first_part = Some(typed);
            return Response::AskOn("and for its next prompt: ");
        }
        Response::Say(refusal(&typed, table, position, parts, |one| self.name(position, one)))
    }

    fn choose(&mut self, chosen: Move, table: &Table, position: Position) -> Response {
        if let Some(warning) = warning(table, position, chosen, |at, one| self.name(at, one))
            .filter(|_| self.turn.warned_of != Some(chosen))
        {
            (self.turn.warned_of, self.turn.has_helped) = (Some(chosen), true);
            return Response::Say(format!("{warning} Type it again to play it anyway, or ? for a hint."));
        }
        let has_helped = std::mem::take(&mut self.turn).has_helped;
        self.chosen_by.push(if has_helped { Chooser::PersonWithHelp } else { Chooser::Person });
        Response::Play(chosen)
    }
}

fn how_to_type(chosen: Move, parts: Parts) -> String {
    match parts {
        (first, None) if first == chosen.to_string() => String::new(),
        (first, None) => format!(" (type {first})"),
        (first, Some(second)) => format!(" (type {first}, then {second})"),
    }
}

/// An illegal move is never passed on, since not every program would refuse it.
fn refusal(
    typed: &str,
    table: &Table,
    position: Position,
    parts: impl Fn(Move) -> Parts,
    name: impl Fn(Move) -> String,
) -> String {
    let rules = table.rules();
    let example = rules.moves(position).next().map(|chosen| (chosen, how_to_type(chosen, parts(chosen))));
    let objection = read_move(typed, position).and_then(|bid| rules.objection_to(position, bid));
    let why = match (example, objection) {
        (Some((chosen, how)), _) if !how.is_empty() => {
            format!("That is no legal move. One is to take {}{how}.", name(chosen))
        }
        (_, Some(why)) => format!("You cannot take {}: {why}.", typed.trim()),
        _ => "Type the amount that you take.".to_owned(),
    };
    format!("{why} Type ? for a hint, auto to let the solver finish, or quit.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theory::game::{Amounts, Rules};

    #[test]
    fn a_losing_move_needs_typing_twice_and_counts_as_helped() {
        let (table, position) = (Table::new(&Rules::up_to(3).unwrap(), 9).unwrap(), Position::opening(9));
        let mut coach = Coach::default();
        let mut respond = |line| coach.respond(line, &table, position, |chosen| (chosen.to_string(), None));
        assert!(matches!(respond("7"), Response::Say(words) if words.contains("not an amount the rules allow")));
        assert_eq!(respond(" 1"), Response::Play(1.into()));
        assert!(matches!(respond("2"), Response::Say(words) if words.contains("throws your win away")));
        assert_eq!([respond("2"), respond("AUTO")], [Response::Play(2.into()), Response::Play(1.into())]);
        assert_eq!(coach.chosen_by, [Chooser::Person, Chooser::PersonWithHelp, Chooser::Solver]);
    }

    #[test]
    fn a_move_for_two_prompts_is_typed_as_the_program_wants_it() {
        let position = Position::of_heaps(&[3, 4, 5]).unwrap();
        let (table, mut coach) = (Table::of(&Rules::of(Amounts::Any), position).unwrap(), Coach::new(Some('A')));
        let parts = |chosen: Move| (char::from(b'A' + chosen.heap.unwrap()).to_string(), Some(chosen.take.to_string()));
        let mut respond = |line| coach.respond(line, &table, position, parts);
        assert!(
            matches!(respond("?"), Response::Say(words) if words.starts_with("Take 2 from heap A (type A, then 2)."))
        );
        assert!(matches!(respond("a"), Response::AskOn(_)));
        let winning = Response::Play(Move { heap: Some(0), take: 2 });
        assert_eq!((&respond("2"), &respond("A 2")), (&winning, &winning));
    }

    #[test]
    fn a_heap_with_no_label_is_named_by_its_size() {
        let position = Position::of_heaps(&[3, 4, 5]).unwrap();
        let table = Table::of(&Rules::of(Amounts::Any), position).unwrap();
        let hint = Coach::new(None).respond("?", &table, position, |_| ("3 1".to_owned(), None));
        assert!(matches!(hint, Response::Say(words) if words.starts_with("Take 2 from a heap of 3 (type 3 1).")));
    }
}
