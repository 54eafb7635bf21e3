//! The five checks, for simulated programs whose faults are known.

use super::*;
use crate::session::audit_for_marks;
use crate::simulation::{Design, Fault, SimulatedProgram, every_family, habits, with_each_question};
use crate::theory::strategy::Strength;

/// Fails unless `failed` are failed and all the other checks are passed, with no review.
async fn assert_fails_only(failed: &[Check], name: &str, design: &Design, rubric: &Rubric) {
    let program = SimulatedProgram::new(design);
    let (spec, context) = program.job(design.audit_setup(), u64::MAX);
    let summary = audit_for_marks(spec, &[], &context).await.unwrap().unwrap();
    let mark = judge(&summary, &Language::default(), rubric);
    for check in &mark.checks {
        let wanted = if failed.contains(&check.name) { Status::Failed } else { Status::Passed };
        let game = summary.failing_game(check.name).map_or_else(|| program.story(), |game| game.lines.join("\n"));
        assert_eq!(check.status, wanted, "{name}, {:?}: {}\n{game}", check.name, check.detail);
    }
    assert_eq!(mark.review, None, "{name}");
}

#[tokio::test(start_paused = true)]
async fn a_perfect_program_gets_full_marks() {
    let rubric = Rubric::built_in().unwrap();
    let hosts = every_family().map(|(name, design)| (name, design.in_voice(0)));
    for (name, design) in hosts.into_iter().chain(with_each_question()) {
        assert_fails_only(&[], name, &design, &rubric).await;
    }
}

#[tokio::test(start_paused = true)]
async fn each_fault_costs_only_its_own_check() {
    let rubric = Rubric::built_in().unwrap();
    let [_, misere, no_repeat, _, _, _, fibonacci, _] = every_family();
    for (name, design) in [misere, no_repeat, fibonacci] {
        for (check, faulty) in [
            (Check::FollowsRules, Design { fault: Some((Fault::WrongWinner, 0)), ..design.clone() }),
            (Check::RejectsIllegal, Design { habits: vec![habits::accepts_any_amount], ..design.clone() }),
            (Check::SurvivesJunk, Design { habits: vec![habits::crashes_on_junk], ..design.clone() }),
            (Check::Optimal, Design { strength: Strength::Random, ..design.clone() }),
        ] {
            assert_fails_only(&[check], name, &faulty, &rubric).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_crash_before_any_question_fails_the_first_check_and_asks_for_a_review() {
    let [(_, design), ..] = every_family();
    let program = SimulatedProgram::new(&Design { crashes_at_start: true, ..design.clone() });
    let (spec, context) = program.job(design.audit_setup(), u64::MAX);
    let summary = audit_for_marks(spec, &[], &context).await.unwrap().unwrap();
    let mark = judge(&summary, &Language::default(), &Rubric::built_in().unwrap());
    let statuses: Vec<_> = mark.checks.iter().map(|check| check.status).collect();
    assert_eq!(statuses, [Status::Failed, Status::Unknown, Status::Unknown, Status::Unknown, Status::Unknown]);
    assert!(mark.review.is_some());
}
