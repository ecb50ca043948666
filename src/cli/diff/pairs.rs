//! Which old job is a version of which new one.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

use jobc::{Definition, Diff};

use super::Found;

#[derive(Clone, Copy)]
pub enum Pairing {
    /// As Nomad does it.
    ByIdentity,
    /// Between two environments, a job's namespace, region or ID may well differ.
    ByName,
}

pub fn identity(job: &Definition) -> [&str; 3] {
    [&job.id, &job.namespace, &job.region]
}

type Key = fn(&Found) -> (Option<&Path>, [&str; 3]);

impl Pairing {
    /// Two files may hold the same job, as for two clusters, so those in the same file pair first.
    fn keys(self) -> &'static [Key] {
        match self {
            Pairing::ByIdentity => {
                &[|it| (Some(&it.file), identity(&it.job)), |it| (None, identity(&it.job))]
            }
            Pairing::ByName => &[
                |it| (Some(&it.file), [&it.job.name, "", ""]),
                |it| (None, [&it.job.id, "", ""]),
                |it| (None, [&it.job.name, "", ""]),
            ],
        }
    }
}

/// The diff of each job, with its file.
pub fn compare(old: Vec<Found>, new: &[Found]) -> Vec<(PathBuf, Diff)> {
    diffs(&old, new, Pairing::ByIdentity, |_| true)
}

/// The same for the jobs of which a version is wanted. Those that are gone come first.
pub fn diffs(
    old: &[Found],
    new: &[Found],
    pairing: Pairing,
    is_wanted: impl Fn(&Definition) -> bool,
) -> Vec<(PathBuf, Diff)> {
    let mut single = Vec::from_iter(old.iter().map(Some));
    let mut partners = vec![None; new.len()];
    for key in pairing.keys() {
        let mut waiting = HashMap::<_, VecDeque<usize>>::new();
        for (number, found) in
            old.iter().enumerate().filter(|(number, _)| single[*number].is_some())
        {
            waiting.entry(key(found)).or_default().push_back(number);
        }
        for (found, partner) in new.iter().zip(&mut partners).filter(|(_, it)| it.is_none()) {
            let number = waiting.get_mut(&key(found)).and_then(VecDeque::pop_front);
            *partner = number.and_then(|number| single[number].take());
        }
    }
    let gone = single.into_iter().map(|found| [found, None]);
    let kept = partners.into_iter().zip(new).map(|(partner, found)| [partner, Some(found)]);
    let pairs = gone.chain(kept).filter(|pair| pair.iter().flatten().any(|it| is_wanted(&it.job)));
    let diff = |[old, new]: [Option<&Found>; 2]| {
        let diff = Diff::between(old.map(|it| &it.job), new.map(|it| &it.job))?;
        Some((new.or(old)?.file.clone(), diff))
    };
    pairs.filter_map(diff).collect()
}
