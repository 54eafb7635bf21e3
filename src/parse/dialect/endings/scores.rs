//! Scoreboards. One that gives wins to one seat and none to the other tells who won; any other may count earlier games.

use super::grammar::{Claim, Weight};
use super::names::{Item, Names};
use crate::parse::dialect::Key;
use crate::parse::words::symbols::{self, Symbol};
use crate::parse::words::tags::{Role, TAGS, Tag};
use crate::theory::game::Player::{self, Computer, Human};

/// A sentence's players, results (true for a win) and counts (true above zero), each in the order written.
#[derive(Default)]
struct Row {
    players: Vec<Role>,
    results: Vec<bool>,
    counts: Vec<bool>,
}

impl Row {
    /// `None` unless every word may stand on a scoreboard.
    fn read(items: &[Item<'_>]) -> Option<Self> {
        let zeros = symbols::split("0 zero none nil nothing", 0);
        let mut row = Self::default();
        for item in items {
            match item.tag {
                Tag::Who(role) => row.players.push(role),
                Tag::Win | Tag::Winner => row.results.push(true),
                Tag::Lose | Tag::Loser => row.results.push(false),
                Tag::Number => row.counts.push(zeros.iter().all(|zero| zero.word != item.symbols[0].word)),
                Tag::Tally | Tag::Mark(_) | Tag::Filler | Tag::Game | Tag::Be | Tag::To | Tag::And => {}
                Tag::Praise | Tag::Pity => {}
                _ => return None,
            }
        }
        // In "Player 0, Computer 1" the number is no part of the name.
        if let [Role::Rank(b'n', count), Role::Machine | Role::Name(_)] = row.players[..]
            && row.counts.len() == 1
        {
            row.players[0] = Role::Player;
            row.counts.insert(0, count > 0);
        }
        Some(row)
    }

    /// Seats, and whether each has any wins.
    fn entries(&self, names: &Names) -> Option<Vec<(Player, bool)>> {
        let seats: Vec<_> = self.players.iter().map(|&role| Some(names.seat(role)?.0)).collect::<Option<_>>()?;
        let credit = |seat: Player, wins: bool| if wins { seat } else { seat.other() };
        let wins = self.results.first().is_none_or(|&wins| wins);
        let credited: Vec<_> = match (&seats[..], &self.results[..], &self.counts[..]) {
            // "I win 1-0".
            (&[seat], [true], [true, _]) => vec![seat, seat.other()],
            // "You won 0 and lost 1".
            (&[seat], [_, _], _) => self.results.iter().map(|&wins| credit(seat, wins)).collect(),
            _ if self.results.contains(&!wins) => return None,
            _ => seats.iter().map(|&seat| credit(seat, wins)).collect(),
        };
        (credited.len() == self.counts.len()).then(|| credited.into_iter().zip(self.counts.iter().copied()).collect())
    }
}

pub(super) fn claim(text: &[Symbol], names: &Names) -> Option<Claim> {
    let (mut entries, mut heading) = (Vec::new(), Some(Row::default()));
    for sentence in text.split_inclusive(Symbol::ends_sentence).filter(|sentence| sentence.len() > 1) {
        let items = names.tag(TAGS.likeliest(sentence), sentence, |_| None);
        let Some(mut row) = Row::read(&items) else {
            let is_label = sentence.iter().filter(|symbol| !symbol.is_mark()).count() <= 2;
            heading = (!is_label).then(Row::default);
            continue;
        };
        if row.counts.is_empty() {
            heading = Some(row);
            continue;
        }
        // A bare number counts whatever the line above says, and that must be known.
        if row.results.is_empty() && !items.iter().any(|item| item.tag == Tag::Tally) {
            let Some(heading) = &heading else { continue };
            if row.players.is_empty() {
                row.players.clone_from(&heading.players);
                row.results.clone_from(&heading.results);
            } else if heading.players.is_empty() {
                row.results.clone_from(&heading.results);
            }
        }
        entries.extend(row.entries(names).into_iter().flatten().map(|entry| (entry, sentence[0].line)));
    }
    let leads = |seat: &Player| {
        entries.iter().all(|&((its, has_wins), _)| has_wins == (its == *seat))
            && entries.iter().any(|&((its, _), _)| its != *seat)
    };
    let winner = [Human, Computer].into_iter().find(leads)?;
    let &(_, line) = entries.iter().find(|((seat, _), _)| *seat == winner)?;
    Some(Claim { winner: Some(winner), weight: Weight::Score, line, is_to_you: false, key: Key::Wins, about: None })
}
