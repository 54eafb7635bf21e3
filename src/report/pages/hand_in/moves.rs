//! A transcript with what the solver says of each move.

use crate::outcome::Mistake;
use crate::reader::record::Chooser;
use crate::text::{inert, list};
use crate::theory::game::{Family, Game, Move, Player, Turn};
use crate::theory::playbook::Playbook;
use crate::theory::solver::Table;

/// Of more winning moves than this, only the first are named.
const MOST_LISTED: usize = 8;
/// Of a flood, so many lines are shown at each end.
const KEPT_LINES: usize = 60;

/// The lines up to one of our moves, or to the end, with the moves that were made in them.
pub(super) struct Passage {
    pub text: String,
    pub notes: Vec<Note>,
}

pub(super) struct Note {
    /// Counted from 1, over both sides' moves.
    pub number: usize,
    pub side: Player,
    /// "won", "lost", "mistake" or "decisive".
    pub kind: &'static str,
    pub action: String,
    pub comment: String,
}

pub(super) fn annotate(
    passages: Vec<Vec<String>>,
    game: Option<(&Game, &Table)>,
    playbook: Option<&Playbook>,
    chosen_by: &[Chooser],
) -> Vec<Passage> {
    let mut passages: Vec<_> =
        passages.into_iter().map(|lines| Passage { text: as_text(lines), notes: Vec::new() }).collect();
    if let Some((game, table)) = game {
        let (decisive, mut ours) = (Mistake::decisive(table, game).map(|mistake| mistake.index), 0);
        for (index, turn) in game.turns().enumerate() {
            let is_ours = turn.player == Player::Human;
            let chooser = chosen_by.get(ours).copied().filter(|_| is_ours);
            if let Some(passage) = passages.get_mut(ours) {
                let departure = playbook.and_then(|playbook| departure(table, playbook, &turn));
                let mut note = note(table, (index, turn), decisive == Some(index), chooser);
                note.comment += &departure.unwrap_or_default();
                passage.notes.push(note);
            }
            ours += usize::from(is_ours);
        }
    }
    passages.retain(|passage| !passage.text.trim().is_empty() || !passage.notes.is_empty());
    passages
}

fn as_text(mut lines: Vec<String>) -> String {
    if lines.len() > 3 * KEPT_LINES {
        let middle = KEPT_LINES..lines.len() - KEPT_LINES;
        let gap = format!("[{} lines are left out here. The transcript has them.]", middle.len());
        lines.splice(middle, [gap]);
    }
    lines.iter().map(|line| inert(line)).collect::<Vec<_>>().join("\n")
}

fn note(
    table: &Table,
    (index, Turn { player, before, chosen }): (usize, Turn),
    is_decisive: bool,
    chooser: Option<Chooser>,
) -> Note {
    let (left, named) = (table.rules().after(before, chosen), some_of(&table.winning_moves(before)));
    let (kind, comment) = match (table.wins(before), table.wins(left)) {
        (false, _) => ("lost", "It was a lost position: no move wins.".to_owned()),
        (true, false) => ("won", format!("It was a won position: taking {named} wins.")),
        (true, true) if is_decisive => ("decisive", format!("The decisive mistake: taking {named} would have won.")),
        (true, true) => ("mistake", format!("A mistake: taking {named} would have won.")),
    };
    let who = match (player, chooser) {
        (Player::Computer, _) => "the program",
        (Player::Human, None) => "the human",
        (Player::Human, Some(Chooser::Person)) => "the human, unaided,",
        (Player::Human, Some(Chooser::PersonWithHelp)) => "the human, with the coach's help,",
        (Player::Human, Some(Chooser::Solver)) => "the solver, for the human,",
    };
    Note {
        number: index + 1,
        side: player,
        kind,
        action: format!("With {} left, {who} takes {chosen}.", before.describe()),
        comment,
    }
}

/// A sentence for a winning move of ours that the stated strategy would not make.
fn departure(table: &Table, playbook: &Playbook, &Turn { player, before, chosen }: &Turn) -> Option<String> {
    let rules = table.rules();
    let wins = |take: &Move| !table.wins(rules.after(before, *take));
    let said = playbook.choose(rules, before).filter(wins)?;
    (player == Player::Human && wins(&chosen) && said != chosen).then(|| format!(" The rule above takes {said}."))
}

/// "3, 5 or 8".
pub(super) fn some_of(moves: &[Move]) -> String {
    let mut named: Vec<_> = moves.iter().take(MOST_LISTED).map(ToString::to_string).collect();
    named.extend((moves.len() > MOST_LISTED).then(|| format!("{} other moves", moves.len() - MOST_LISTED)));
    list(&named, "or")
}
