//! Sending a recording's replies to a live program, to see whether it plays the same game.

use std::sync::Arc;
use std::time::Duration;

use super::prepared_program::PreparedProgram;
use super::program_spec::ProgramSpec;
use crate::error::Result;
use crate::event::Reply;
use crate::reader::record::Header;
use crate::theory::game::Game;

/// Where the live game departs from the recorded one, if it does.
pub(crate) async fn replay_live(
    header: &Header,
    replies: Vec<Reply>,
    spec: ProgramSpec,
    timeout: Duration,
) -> Result<Option<String>> {
    let profile = Arc::new(header.profile(&spec.setup.dialect));
    let prepared = PreparedProgram::prepare(ProgramSpec { profile, ..spec }, timeout)?;
    let same_start = |game: &Game| (Some(game.opening()), Some(game.first())) == (header.opening(), header.first);
    let is_on_course = |game: &Game| {
        game.moves().iter().zip(&header.moves).all(|(live, recorded)| live == recorded)
            && (header.opening().is_none() || same_start(game))
    };
    let mut replies = replies.into_iter();
    let (played, child) =
        prepared.play(timeout.into(), |_, game, _| replies.next().filter(|_| is_on_course(game))).await?;
    child.stop().await;
    if played.events.is_empty() {
        return Ok(Some(format!("The live program cannot start: {}", played.ending.detail)));
    }

    let moves = played.game.as_ref().map_or(&[][..], Game::moves);
    let agreed = moves.iter().zip(&header.moves).take_while(|(live, recorded)| live == recorded).count();
    let (verdict, detail) = (played.ending.verdict, &played.ending.detail);
    let difference =
        match (played.game.as_ref().filter(|game| !same_start(game)), moves.get(agreed), header.moves.get(agreed)) {
            (Some(game), ..) => {
                format!("at the start: live, the {} starts from {}.", game.first(), game.opening().describe())
            }
            (_, Some(live), Some(recorded)) => {
                format!("at move {}: the program took {live}, and the recording has {recorded}.", agreed + 1)
            }
            (_, Some(live), None) => {
                format!("at move {}: the program took {live}, and the recording ends before that.", agreed + 1)
            }
            (_, None, Some(_)) => format!("at move {}: the live game ended as {verdict}. {detail}", agreed + 1),
            (_, None, None) if verdict != header.verdict => {
                format!("at the end: the live game is {verdict}, not {}. {detail}", header.verdict)
            }
            (_, None, None) => return Ok(None),
        };
    Ok(Some(format!("The games diverge {difference}")))
}
