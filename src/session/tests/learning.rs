//! The learner states the true rules or abstains.

use crate::reader::learn::Learnt;
use crate::reader::talk::RuleSource;
use crate::session::learn_program;
use crate::simulation::{Design, SimulatedProgram, every_family, in_several_voices, with_each_question};
use crate::theory::game::{Family, Opening, Position};

/// Fails if any part that was settled is not that of the game which the learner's answers lead to.
async fn learn_truly(name: &str, design: &Design) -> Learnt {
    let program = SimulatedProgram::new(design);
    let (spec, context) = program.job(Design::unknown_setup(), 1);
    let (learnt, _) = learn_program(spec, context).await.unwrap();
    let (seen, mut truth) = (&learnt.setup, design.clone());
    seen.answers.iter().for_each(|answer| truth.answer(answer));
    let is_known = |source| source != RuleSource::Unknown;
    let is_true = (!is_known(seen.sources.opening) || seen.opening == Opening::Fixed(truth.opening))
        && seen.known_rules().is_none_or(|rules| rules.has_same_moves(&truth.rules, truth.opening))
        && (!is_known(seen.sources.ending) || seen.rules.is_misere() == truth.rules.is_misere())
        && !truth.has_two_players;
    assert!(is_true, "{name}: it learnt {} on {:?}\n{}", seen.plays(), seen.sources, program.story());
    learnt
}

#[tokio::test(start_paused = true)]
async fn every_family_is_learnt_and_no_rule_is_wrong() {
    for (name, design) in in_several_voices() {
        let learnt = learn_truly(&name, &design).await;
        // Without a winner in its closing words, the ending can only be left open.
        let is_settled = if design.is_host || design.voice.names_winner {
            learnt.plays().is_some()
        } else {
            learnt.setup.sources.knows_moves()
        };
        assert!(is_settled, "{name}: {:?}", learnt.why_unknown);
    }
}

#[tokio::test(start_paused = true)]
async fn the_rules_are_those_that_its_answers_select() {
    for (name, design) in with_each_question() {
        let learnt = learn_truly(name, &design).await;
        assert!(learnt.plays().is_some(), "{name}: {:?}", learnt.why_unknown);
    }
}

#[tokio::test(start_paused = true)]
async fn a_pile_that_is_never_shown_is_not_stated_unless_it_predicts() {
    // The first shows totals and hides its last move. The second has a number in its banner.
    let [(_, plain), ..] = every_family();
    for (seed, opening) in [(1, 14), (406, 15)] {
        let design = Design { opening: Position::opening(opening), ..plain.clone() };
        learn_truly(&format!("voice {seed}"), &design.in_voice(seed)).await;
    }
}
