//! Plays one script to the referee. `fixtures/corpus/README.md` gives the notation.

use super::{Exit, Referee, Step};
use crate::reader::referee::Ruling;

/// Enough repeats of any output to pass the referee's limit for one turn.
const FLOOD_BYTES: usize = 2 << 20;

/// What follows a piece of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cue<'a> {
    Take(i64),
    /// The heap, counted from 1, and the amount.
    TakeFrom(u8, i64),
    Junk(&'a str),
    Answer(&'a str),
    Leave,
    Wait,
    Hang,
    Flood,
    Exit(Exit),
}

impl<'a> Cue<'a> {
    fn parse(word: &'a str) -> Self {
        match (word, word.strip_prefix('='), word.split_once(' ')) {
            ("leave", ..) => Self::Leave,
            ("wait", ..) => Self::Wait,
            ("hang", ..) => Self::Hang,
            ("flood", ..) => Self::Flood,
            ("exit", ..) => Self::Exit(Exit::Status(0)),
            ("fail", ..) => Self::Exit(Exit::Status(1)),
            ("segv", ..) => Self::Exit(Exit::Signal(11)),
            (_, Some(answer), _) => Self::Answer(answer),
            (_, _, Some(("junk", typed))) => Self::Junk(typed),
            (_, _, Some(("status", status))) => Self::Exit(Exit::Status(status.parse().expect(word))),
            (_, _, Some((heap, take))) => Self::TakeFrom(heap.parse().expect(word), take.parse().expect(word)),
            _ => Self::Take(word.parse().expect(word)),
        }
    }

    /// Gives `Listen` if the script can go on.
    fn act(self, referee: &mut Referee, output: &str) -> Step {
        let wanted = match self {
            Self::Hang => return referee.hang(),
            Self::Exit(exit) => return referee.exit(exit),
            Self::Flood => return referee.hear(&output.repeat(FLOOD_BYTES / output.len())),
            _ => referee.wait(),
        };
        match (self, wanted) {
            (Self::Take(take), Step::Move) => referee.take(take),
            (Self::TakeFrom(heap, take), Step::Move) => referee.take_from(heap, take),
            (Self::Junk(typed), Step::Move) => referee.junk(typed),
            (Self::Leave | Self::Wait, Step::Move) => referee.give_up(),
            (Self::Answer(answer), Step::Answer(wanted)) if wanted == answer => referee.answer(answer),
            // The referee may try Enter once, which the program skips, as `scanf` does.
            (Self::Wait, Step::Answer(wanted)) if wanted.is_empty() => {
                referee.answer("");
                referee.wait()
            }
            (_, wanted) => wanted,
        }
    }
}

/// How the referee ended the game.
pub(super) struct Played {
    pub ruling: Box<Ruling>,
    /// The script still held a reply to a move prompt.
    pub cut_short: bool,
}

/// The error says where the referee left the script.
pub(super) fn play(referee: &mut Referee, script: &str) -> Result<Played, String> {
    let parts: Vec<_> = (script.trim_end().split_terminator('»'))
        .map(|part| part.split_once('«').expect("a script ends in a cue"))
        .enumerate()
        .map(|(at, (output, cue))| (output.strip_prefix('\n').filter(|_| at > 0).unwrap_or(output), Cue::parse(cue)))
        .collect();
    for (at, &(output, cue)) in parts.iter().enumerate() {
        let step = match referee.hear(output) {
            Step::Listen => cue.act(referee, output),
            step => step,
        };
        match step {
            Step::Listen => {}
            Step::Done(ruling) => {
                let cut_short =
                    parts[at..].iter().any(|(_, cue)| matches!(cue, Cue::Take(_) | Cue::TakeFrom(..) | Cue::Junk(_)));
                return Ok(Played { ruling, cut_short });
            }
            step => return Err(format!("it wants {step:?} in place of {cue:?}, after {output:?}")),
        }
    }
    Err("it still listens at the end of the script".to_owned())
}
