//! Which job goes next, and which are held back.

use std::sync::mpsc::channel;

use super::console::is_interrupted;
use super::outcome::{Outcome, Report, Status};
use crate::fleet::Member;

/// Runs up to `most` jobs at once, each after those that it waits for. `tell` gets each report as it is made.
pub fn run_all(
    members: &[Member],
    most: usize,
    keeps_going: bool,
    work: impl Fn(usize) -> Report + Sync,
    mut tell: impl FnMut(&Report),
) -> Vec<Report> {
    let mut reports: Vec<Option<Report>> = members.iter().map(|_| None).collect();
    let (mut waiting, mut running) = (Vec::from_iter(0..members.len()), 0);
    // The first job that did not succeed, once no other may start.
    let mut halt: Option<usize> = None;
    let (sender, receiver) = channel();
    std::thread::scope(|scope| {
        loop {
            let is_ready =
                |number: &usize| members[*number].waits_for.iter().all(|it| reports[*it].is_some());
            let (number, report) =
                match waiting.iter().position(is_ready).filter(|_| running < most) {
                    Some(position) => {
                        let number = waiting.remove(position);
                        let Some(why) = why_held(members, &reports, number, halt) else {
                            let (sender, work) = (sender.clone(), &work);
                            scope.spawn(move || {
                                // The others wait for a report, so even a fault in jobc must give one.
                                let report =
                                    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                                        work(number)
                                    }));
                                sender.send((number, report))
                            });
                            running += 1;
                            continue;
                        };
                        let mut report = Report::new(&members[number].target);
                        report.conclude(
                            Outcome::new(Status::Skipped, "was not sent").because([why]),
                            &members[number].target,
                        );
                        (number, report)
                    }
                    None if running == 0 => break,
                    None => {
                        let Ok((number, report)) = receiver.recv() else { break };
                        running -= 1;
                        (number, report.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    }
                };
            if report.status.is_failure() && (!keeps_going || is_interrupted()) {
                halt.get_or_insert(number);
            }
            tell(&report);
            reports[number] = Some(report);
        }
    });
    reports.into_iter().flatten().collect()
}

fn why_held(
    members: &[Member],
    reports: &[Option<Report>],
    number: usize,
    halt: Option<usize>,
) -> Option<String> {
    let fate = |number: usize| {
        Some((&members[number].target.id, reports[number].as_ref()?.status.hindrance()?))
    };
    let awaited = members[number].waits_for.iter().find_map(|it| fate(*it));
    let of_awaited = awaited.map(|(id, fate)| format!("it waits for {id:?}, which {fate}"));
    of_awaited.or_else(|| {
        let (id, fate) = fate(halt?)?;
        Some(if is_interrupted() {
            "the run was interrupted".to_owned()
        } else {
            format!("{id:?} {fate}; `--keep-going` would go on")
        })
    })
}
