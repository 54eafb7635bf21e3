//! A transcript with what the solver says of each move.

use crate::outcome::Mistake;
use crate::reader::record::Chooser;
use crate::text::{inert, list};
use crate::theory::game::{Family, Game, Player, Turn};
use crate::theory::solver::Table;

/// Of more winning moves than this, only the first are named.
const MOST_LISTED: usize = 8;

/// The lines up to one of our moves, or to the end, with the moves that were made in them.
pub(super) struct Passage {
    pub text: String,
    pub notes: Vec<Note>,
}

pub(super) struct Note {
    pub side: Player,
    /// "won", "lost", "mistake" or "decisive".
    pub kind: &'static str,
    pub action: String,
    pub comment: String,
}

pub(super) fn annotate(
    passages: Vec<Vec<String>>,
    game: Option<(&Game, &Table)>,
    chosen_by: &[Chooser],
) -> Vec<Passage> {
    let as_text = |lines: Vec<String>| lines.iter().map(|line| inert(line)).collect::<Vec<_>>().join("\n");
    let mut passages: Vec<_> =
        passages.into_iter().map(|lines| Passage { text: as_text(lines), notes: Vec::new() }).collect();
    if let Some((game, table)) = game {
        let (decisive, mut ours) = (Mistake::decisive(table, game).map(|mistake| mistake.index), 0);
        for (index, turn) in game.turns().enumerate() {
            let is_ours = turn.player == Player::Human;
            let chooser = chosen_by.get(ours).copied().filter(|_| is_ours);
            if let Some(passage) = passages.get_mut(ours) {
                passage.notes.push(note(table, turn, decisive == Some(index), chooser));
            }
            ours += usize::from(is_ours);
        }
    }
    passages.retain(|passage| !passage.text.trim().is_empty() || !passage.notes.is_empty());
    passages
}

fn note(table: &Table, Turn { player, before, chosen }: Turn, is_decisive: bool, chooser: Option<Chooser>) -> Note {
    let (left, winning) = (table.rules().after(before, chosen), table.winning_moves(before));
    let mut named: Vec<_> = winning.iter().take(MOST_LISTED).map(ToString::to_string).collect();
    named.extend((winning.len() > MOST_LISTED).then(|| format!("{} other moves", winning.len() - MOST_LISTED)));
    let named = list(&named, "or");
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
    Note { side: player, kind, action: format!("With {} left, {who} takes {chosen}.", before.describe()), comment }
}
