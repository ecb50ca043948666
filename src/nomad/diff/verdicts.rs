//! From the places where two jobs differ to what is shown of each, and what it does to each group.

use indexmap::IndexMap;

use super::compare::{self, Difference, Step};
use super::effects::{self, Exception};
use super::tree::{Node, RECEIVED};
use super::{
    Change, ChangeKind, Definition, Diff, Effect, GroupDiff, Secrets, credentials, values,
};
use crate::lang::diagnostic::path::{Key, Path};

const GROUP: &str = "group";

impl Diff {
    /// How `new` differs from `old`. With only one of them the job is created or destroyed, and with
    /// neither there is nothing to say. IDs, namespaces and regions are not compared: see
    /// [`Definition::is_same_job`].
    pub fn between(old: Option<&Definition>, new: Option<&Definition>) -> Option<Diff> {
        let job = new.or(old)?;
        let unmarked = old.filter(|old| !old.knows_secrets);
        let guessed = unmarked.map(|old| credentials::in_job(&old.root, new.map(|new| &new.root)));
        let comparison = Comparison {
            exceptions: &job.exceptions,
            secrets: Secrets::long_enough(old.into_iter().chain(new).map(|side| &side.secrets)),
            guessed: guessed.map(|guessed| Secrets::long_enough([&guessed])),
            is_launcher: job.is_launcher,
            is_stored: [old, new].map(|side| side.is_some_and(|side| side.is_stored)),
        };
        let [before, after] = [old, new].map(|side| side.map(|side| &side.root));
        let (outside, groups) = comparison.sort(before, after);
        let received = || groups.values().flat_map(|group| &group.received);
        let changes: Vec<Change> = match (old, new) {
            (_, None) => Vec::new(),
            (None, _) => comparison.contents(&outside, Effect::Create),
            _ => outside.iter().map(|found| comparison.update(found, 0, received())).collect(),
        };
        let of_job = outside.iter().map(|found| comparison.effect(found).min(Effect::Restart));
        let of_job = of_job.max().unwrap_or(Effect::Unchanged);
        let groups: Vec<GroupDiff> =
            groups.iter().map(|(name, group)| comparison.group(name, group, of_job)).collect();

        let of_groups = groups.iter().map(|group| match group.effect {
            Effect::Create | Effect::Destroy => comparison.for_launcher(Effect::InPlace),
            effect => effect,
        });
        let effect = match (old, new) {
            (None, _) => Effect::Create,
            (_, None) => Effect::Destroy,
            _ => changes.iter().map(|it| it.effect).chain(of_groups).max()?,
        };
        let [id, namespace, region] =
            [&job.id, &job.namespace, &job.region].map(|text| comparison.secrets.mask(text));
        let mut diff =
            Diff { id, namespace, region, effect, changes, groups, hidden_by_policy: Vec::new() };
        if let Some(bare) =
            old.and_then(|old| old.without_policies.as_deref()).filter(|_| new.is_some())
        {
            let shown = diff.all_changes();
            diff.hidden_by_policy = Diff::between(Some(bare), new)?.all_changes();
            diff.hidden_by_policy.retain(|change| shown.iter().all(|it| it.path != change.path));
        }
        Some(diff)
    }

    /// The changes of the job and of its groups, with paths that start at the job.
    fn all_changes(&self) -> Vec<Change> {
        let mut all = self.changes.clone();
        for group in &self.groups {
            let start =
                Path(&[Key::Name(GROUP.to_owned()), Key::Name(group.name.clone())]).to_string();
            all.extend(
                group
                    .changes
                    .iter()
                    .map(|it| Change { path: format!("{start}.{}", it.path), ..it.clone() }),
            );
        }
        all
    }
}

fn group_of<'t>(path: &[Step<'t>]) -> Option<&'t str> {
    if let [Step::Field(GROUP), Step::Block(name), ..] = path { Some(&name.text) } else { None }
}

/// For a path into what a block's tasks receive: the path of the block, and the rest.
fn received_part<'p, 't>(path: &'p [Step<'t>]) -> Option<(&'p [Step<'t>], &'p [Step<'t>])> {
    let is_start = |pair: &[Step]| matches!(pair, [Step::Block(_), Step::Field(RECEIVED)]);
    let at = path.windows(2).position(is_start)?;
    Some((&path[..=at], &path[at + 2..]))
}

/// Whether a change is to the same field as what is received, in that block or one around it.
fn is_cause(change: &Difference, received: &Difference) -> bool {
    received_part(&received.path).is_some_and(|(block, field)| {
        change.path.strip_suffix(field).is_some_and(|it| block.starts_with(it))
    })
}

fn is_implied(found: &Difference) -> bool {
    found.old.xor(found.new).is_some_and(|node| node.is_implied)
}

/// A group of either version, and what differs inside it.
#[derive(Default)]
struct Group<'t> {
    old: Option<&'t Node>,
    new: Option<&'t Node>,
    found: Vec<Difference<'t>>,
    /// The changes in what its tasks receive, which are not shown.
    received: Vec<Difference<'t>>,
}

struct Comparison<'d> {
    exceptions: &'d [Exception],
    secrets: Secrets,
    /// If the old job is JSON, which marks no Secret: the texts in it that are likely to be one.
    guessed: Option<Secrets>,
    is_launcher: bool,
    /// For the old side and the new: whether a server gave it.
    is_stored: [bool; 2],
}

impl Comparison<'_> {
    /// The differences between two jobs: those outside the groups, and each group's.
    fn sort<'t>(
        &self,
        old: Option<&'t Node>,
        new: Option<&'t Node>,
    ) -> (Vec<Difference<'t>>, IndexMap<&'t str, Group<'t>>) {
        let (mut outside, mut groups) = (Vec::new(), IndexMap::<&str, Group>::new());
        let of = |job: Option<&'t Node>| {
            job.and_then(|job| job.get(GROUP)).map_or(&[][..], Node::blocks)
        };
        for (name, block) in of(new) {
            groups.entry(&name.text).or_default().new.get_or_insert(block);
        }
        for (name, block) in of(old) {
            groups.entry(&name.text).or_default().old.get_or_insert(block);
        }
        for found in compare::inside(old, new).into_iter().filter(|it| !self.was_dropped(it)) {
            match group_of(&found.path).and_then(|name| groups.get_mut(name)) {
                Some(group) if received_part(&found.path).is_some() => group.received.push(found),
                Some(group) => group.found.push(found),
                None => outside.push(found),
            }
        }
        groups.values_mut().for_each(|group| self.drop_inherited(&mut group.found));
        (outside, groups)
    }

    /// Whether one side lacks a field only because its server does not keep it.
    fn was_dropped(&self, found: &Difference) -> bool {
        let is_lacking = |side: Option<&Node>| side.is_none_or(|node| node.is_implied);
        let [old, new] = self.is_stored;
        (old && is_lacking(found.old) || new && is_lacking(found.new)) && found.notes().is_retired
    }

    /// Leaves out a task's change where it only follows its group's.
    fn drop_inherited(&self, found: &mut Vec<Difference>) {
        let follows = |inner: &Difference| {
            let [group @ .., _, Step::Block(_), block, field] = &inner.path[..] else {
                return false;
            };
            inner.notes().is_inherited
                && found.iter().any(|outer| {
                    outer.path.strip_prefix(group) == Some(&[*block, *field])
                        && (outer.old, outer.new) == (inner.old, inner.new)
                })
        };
        let mut follows = found.iter().map(follows).collect::<Vec<_>>().into_iter();
        found.retain(|_| follows.next() == Some(false));
    }

    fn group(&self, name: &str, group: &Group, of_job: Effect) -> GroupDiff {
        let Group { old, new, found, received } = group;
        let (effect, changes) = match (old, new) {
            (_, None) => (Effect::Destroy, Vec::new()),
            (None, _) => {
                (Effect::Create, self.contents(&compare::inside(None, *new), Effect::Create))
            }
            _ => {
                let effects = found.iter().chain(received).map(|found| self.effect(found));
                let changes = found.iter().map(|found| self.update(found, 2, received.iter()));
                (self.for_launcher(effects.fold(of_job, Effect::max)), changes.collect())
            }
        };
        let [old_count, new_count] =
            [*old, *new].map(|side| side?.get("count")?.text()?.parse().ok());
        GroupDiff { name: self.secrets.mask(name), effect, old_count, new_count, changes }
    }

    /// A periodic or parameterized job has nothing to restart, so a change affects only later runs.
    fn for_launcher(&self, effect: Effect) -> Effect {
        match effect {
            Effect::InPlace | Effect::MayRestart | Effect::Restart if self.is_launcher => {
                Effect::LaterRuns
            }
            effect => effect,
        }
    }

    /// A change to an existing job. Its effect includes that of what it makes tasks receive.
    fn update<'r, 't: 'r>(
        &self,
        found: &Difference,
        skipped: usize,
        received: impl Iterator<Item = &'r Difference<'t>>,
    ) -> Change {
        let caused = received.filter(|it| is_cause(found, it)).map(|it| self.effect(it));
        self.change(found, skipped, self.for_launcher(caused.fold(self.effect(found), Effect::max)))
    }

    fn effect(&self, change: &Difference) -> Effect {
        self.effect_of_part(change, change, &change.path)
    }

    /// Adding or removing a block has the strongest effect of anything set in it or received from
    /// it.
    fn effect_of_part(&self, change: &Difference, part: &Difference, path: &[Step]) -> Effect {
        let counts =
            |inner: &&Difference| !is_implied(inner) || inner.path[0] == Step::Field(RECEIVED);
        let effect =
            |inner: &Difference| self.effect_of_part(change, inner, &[path, &inner.path].concat());
        let inside = part.block().map(|_| compare::inside(part.old, part.new));
        let own = effects::effect(self.exceptions, change, part, path);
        inside.iter().flatten().filter(counts).map(effect).fold(own, Effect::max)
    }

    /// What is set in a block that only one side has.
    fn contents(&self, found: &[Difference], effect: Effect) -> Vec<Change> {
        found.iter().filter(|it| !is_implied(it)).map(|it| self.change(it, 0, effect)).collect()
    }

    fn change(&self, found: &Difference, skipped: usize, effect: Effect) -> Change {
        let hidden = |name| Some(Key::Name(self.secrets.mask(name)));
        let keys = found.path[skipped..].iter().filter_map(|step| match step {
            Step::Field(name) => hidden(name),
            Step::Block(name) if name.shown().is_empty() => None,
            Step::Block(name) => hidden(name.shown()),
            Step::Index(index) => Some(Key::Index(*index)),
        });
        let path = Path(&Vec::from_iter(keys)).to_string();
        let (kind, location) = (found.kind, found.location.cloned());
        let (lines, elements, fields) = (Vec::new(), Vec::new(), Vec::new());
        let mut change =
            Change { path, kind, old: None, new: None, lines, elements, fields, effect, location };
        match found.block() {
            // What is removed from JSON may have been a Secret, and nothing is left to say so.
            _ if kind == ChangeKind::Removed && self.guessed.is_some() => {}
            Some(_) => {
                change.fields = self.contents(&compare::inside(found.old, found.new), effect)
            }
            None => {
                let secrets = [&self.hidden_in_old(found), &self.secrets];
                values::show(&mut change, found.old, found.new, secrets);
            }
        }
        change
    }

    /// Guesses apply to old values alone, as a password such as `postgres` may also be a name.
    fn hidden_in_old(&self, found: &Difference) -> Secrets {
        let Some((guessed, old)) = self.guessed.as_ref().zip(found.old) else {
            return self.secrets.clone();
        };
        let name = found.path.iter().rev().find_map(|step| step.field()).unwrap_or_default();
        credentials::in_field(name, old).and(guessed).and(&self.secrets)
    }
}
