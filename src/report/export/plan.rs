//! What an export enters, and what the teacher must be told of it.

use super::matching::{self, By, Match};
use super::{Roll, Row, Work, number};
use crate::class::Platform;
use crate::report::table::wrap;
use crate::text::{list, quote};

#[derive(Default)]
pub(crate) struct Plan<'a> {
    pub(super) entries: Vec<Entry<'a>>,
    /// The work whose feedback can be sent, with the number that Moodle delivers it by.
    pub(super) feedback: Vec<(&'a Work, &'a str)>,
    /// How many pieces of work reached all of their rows.
    pub exported: usize,
    pub has_reviews: bool,
    may_have_groups: bool,
    notes: Vec<String>,
    replaced: Vec<String>,
    left_out: Vec<String>,
    without_work: Vec<String>,
}

pub(super) struct Entry<'a> {
    pub work: &'a Work,
    pub row: &'a Row,
    pub grade: f64,
}

impl Entry<'_> {
    pub fn is_new(&self) -> bool {
        number::parse(&self.row.grade) != Some(self.grade)
    }
}

impl<'a> Plan<'a> {
    pub fn new(works: &'a [Work], roll: &'a Roll) -> Self {
        let (mut plan, mut is_matched) = (Self::default(), vec![false; roll.rows.len()]);
        let pairs = matching::pair(works, roll);
        plan.may_have_groups =
            roll.has_groups() || (roll.may_hide_groups && !pairs.iter().flatten().any(|found| found.by == By::Id));
        for (work, found) in works.iter().zip(pairs) {
            found.iter().flat_map(|found| &found.rows).for_each(|&at| is_matched[at] = true);
            plan.has_reviews |= work.mark.needs_review();
            match (grade_of(work, roll), found) {
                (Ok(grade), Ok(found)) => plan.enter(work, grade, &found, roll),
                (Err(why), Ok(found)) => {
                    let marked = found.rows.iter().map(|&at| &roll.rows[at]).find(|row| !row.grade.is_empty());
                    let stays = marked.map(|row| format!(" The mark that is there, {}, stays.", quote(&row.grade)));
                    plan.leave_out(work, &format!("{why}{}", stays.unwrap_or_default()));
                }
                (Err(why), Err(unmatched)) => plan.leave_out(work, &format!("{why} {unmatched}")),
                (Ok(_), Err(unmatched)) => plan.leave_out(work, &unmatched),
            }
        }
        plan.without_work = roll.rows.iter().zip(is_matched).filter(|row| !row.1).map(|row| row.0.label()).collect();
        plan
    }

    fn enter(&mut self, work: &'a Work, grade: f64, found: &Match, roll: &'a Roll) {
        let rows: Vec<_> = found.rows.iter().map(|&at| &roll.rows[at]).collect();
        let before = self.entries.len();
        for &row in &rows {
            if let Some(why) = row.frozen {
                self.leave_out(work, &format!("{} {why}.", row.label()));
                continue;
            }
            let entry = Entry { work, row, grade };
            if entry.is_new() && !row.grade.is_empty() {
                self.replaced.push(format!("{}: {} becomes {}.", row.label(), quote(&row.grade), number::show(grade)));
            }
            self.entries.push(entry);
        }
        let entered = self.entries.len() - before;
        self.exported += usize::from(entered == rows.len());
        if entered == 0 {
            return;
        }
        let (title, labels) =
            (quote(&work.place.title), list(&Vec::from_iter(rows.iter().map(|row| row.label())), "and"));
        self.notes.extend(match found.by {
            By::Id if work.place.has_earlier_id => Some(format!("{title} is taken for {labels}, by name alone.")),
            By::Id if matching::is_called(rows[0], &work.place.student.name) => None,
            By::Id => Some(format!("{title} has the id of {labels}. If it is a group, its other members get no mark.")),
            By::Group => Some(format!("{title} is the group of {labels}.")),
            By::Name => Some(format!("{title} is taken for {labels}, by name alone.")),
        });
        if roll.platform == Platform::Moodle {
            // With groups, Moodle reads the number as a group's, so a student's own would reach strangers.
            let id = if self.may_have_groups { work.id_on(Platform::Moodle) } else { Some(&*rows[0].id) };
            match id {
                Some(id) => self.feedback.push((work, id)),
                None => self.notes.push(format!("{title} has no id from Moodle, so its feedback is not in the zip.")),
            }
        }
    }

    fn leave_out(&mut self, work: &Work, why: &str) {
        self.left_out.push(format!("{}: {why}", quote(&work.place.title)));
    }

    /// Everyone whom the teacher should look at, under headings.
    pub fn render(&self, width: usize) -> String {
        let sections = [
            ("Check these matches:", &self.notes),
            ("Marks that are replaced:", &self.replaced),
            ("Not exported:", &self.left_out),
            ("Rows that match no submission, and stay as they are:", &self.without_work),
        ];
        let section = |(heading, lines): (&str, &Vec<String>)| {
            format!("{heading}\n{}\n", lines.iter().map(|line| wrap(line, "- ", width)).collect::<String>())
        };
        sections.into_iter().filter(|(_, lines)| !lines.is_empty()).map(section).collect()
    }
}

/// On the platform's scale.
fn grade_of(work: &Work, roll: &Roll) -> Result<f64, &'static str> {
    if work.mark.is_for_other_assignment {
        return Err("Its mark is for an earlier assignment. Grade it again.");
    }
    let share = work.mark.score().ok_or("It needs a review.")?.0 / work.mark.max_score().0;
    match share {
        _ if !share.is_finite() => Err("Its rubric gives no points."),
        _ if share > 1.0 && roll.platform == Platform::Moodle => Err("Moodle takes no mark over the maximum."),
        _ => Ok(number::scale(share, roll.maximum)),
    }
}
