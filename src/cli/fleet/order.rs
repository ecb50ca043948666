//! The order of `[after]`.

use std::collections::{BTreeSet, HashMap};

use jobc::DeploymentSettings;

use super::Member;
use crate::failure::Failure;

/// Each member stands after those that it waits for, and otherwise where it was.
pub fn arranged(
    members: Vec<Member>,
    settings: &[DeploymentSettings],
) -> Result<Vec<Member>, Failure> {
    let mut numbers = HashMap::<&str, Vec<usize>>::new();
    members
        .iter()
        .enumerate()
        .for_each(|(number, it)| numbers.entry(&it.target.name).or_default().push(number));
    // A job that is not among the members still passes on what it waits for.
    let waits_of = |member: &Member| {
        let (mut pending, mut seen, mut waits) =
            (vec![&member.target.name], BTreeSet::new(), BTreeSet::new());
        while let Some(name) = pending.pop() {
            for earlier in settings
                .iter()
                .filter_map(|it| it.after.get(name))
                .flatten()
                .filter(|it| seen.insert(*it))
            {
                match numbers.get(earlier.as_str()) {
                    Some(found) => waits.extend(found.iter().copied()),
                    None => pending.push(earlier),
                }
            }
        }
        waits
    };
    let waits = Vec::from_iter(members.iter().map(waits_of));

    let (mut places, mut left) = (HashMap::new(), BTreeSet::from_iter(0..members.len()));
    while let Some(&next) = left.iter().find(|it| waits[**it].is_disjoint(&left)) {
        left.remove(&next);
        places.insert(next, places.len());
    }
    if let Some(&stuck) = left.first() {
        let name = &members[stuck].target.name;
        return Err(Failure::Io(format!(
            "the `[after]` tables of several jobc.toml make a cycle, which holds up {name:?}"
        )));
    }
    let placed = members.into_iter().enumerate().map(|(number, member)| {
        (
            places[&number],
            Member { waits_for: waits[number].iter().map(|it| places[it]).collect(), ..member },
        )
    });
    let mut placed = Vec::from_iter(placed);
    placed.sort_by_key(|it| it.0);
    Ok(placed.into_iter().map(|it| it.1).collect())
}
