//! From the places where two jobs differ to what is shown of each, and what it does to each group.

use super::compare::{self, Found, Step};
use super::read::RECEIVED;
use super::rules::Rules;
use super::tree::Node;
use super::{Change, ChangeKind, Definition, Diff, Effect, GroupDiff, Secrets, values};

const GROUP: &str = "group";

impl Diff {
    /// How `new` differs from `old`. With only one of them the job is created or destroyed, and with
    /// neither there is nothing to say. IDs, namespaces and regions are not compared: see
    /// [`Definition::is_same_job`].
    pub fn between(old: Option<&Definition>, new: Option<&Definition>) -> Option<Diff> {
        let job = new.or(old)?;
        let judge = Judge {
            rules: &job.rules,
            secrets: Secrets::telling(old.into_iter().chain(new).map(|side| &side.secrets)),
            shows_removed: old.is_some_and(|old| old.knows_secrets),
        };
        let [before, after] = [old, new].map(|side| side.map(|side| &side.root));
        let found = compare::inside(before, after);
        let (received, mut found): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|found| received_part(&found.path).is_some());
        judge.drop_inherited(&mut found);
        let is_update = old.is_some() && new.is_some();
        found.retain(|found| is_update || new.is_some() && !is_implied(found));

        let tone = |effect| match effect {
            Effect::InPlace | Effect::MayRestart | Effect::Restart if job.is_launcher => {
                Effect::LaterRuns
            }
            effect => effect,
        };
        let change = |found: &Found, skipped: usize| {
            let effect = match received.iter().any(|it| is_cause(found, it)) {
                _ if !is_update => Effect::Create,
                true => Effect::Restart,
                false => judge.effect(&found.path, found),
            };
            judge.change(found, skipped, tone(effect))
        };
        let outside = || found.iter().filter(|found| group_of(&found.path).is_none());
        let changes: Vec<Change> = outside().map(|found| change(found, 0)).collect();
        let of_job = outside().map(|found| judge.effect(&found.path, found).min(Effect::Restart));
        let of_job = of_job.max().unwrap_or(Effect::Unchanged);

        let [before, after] = [before, after].map(|side| side.and_then(|job| job.get(GROUP)));
        let names = after.into_iter().chain(before).flat_map(Node::blocks);
        let names: indexmap::IndexSet<&str> = names.map(|(name, _)| name.text.as_str()).collect();
        let group = |name: &str| {
            let [old, new] = [before, after].map(|side| side.and_then(|groups| groups.get(name)));
            let is_own = |found: &&Found| group_of(&found.path) == Some(name);
            let (effect, changes) = match (old, new) {
                (_, None) => (Effect::Destroy, Vec::new()),
                (None, _) => (Effect::Create, judge.contents(None, new, Effect::Create)),
                _ => {
                    let own = || found.iter().filter(is_own);
                    let effects = own().map(|found| judge.effect(&found.path, found));
                    let felt = received.iter().find(is_own).map(|_| Effect::Restart);
                    let effect = effects.chain(felt).fold(of_job, Effect::max);
                    (tone(effect), own().map(|found| change(found, 2)).collect())
                }
            };
            let [old_count, new_count] =
                [old, new].map(|side| side?.get("count")?.text()?.parse().ok());
            GroupDiff { name: judge.secrets.mask(name), effect, old_count, new_count, changes }
        };
        let groups: Vec<GroupDiff> = names.into_iter().map(group).collect();

        let of_groups = groups.iter().map(|group| match group.effect {
            Effect::Create | Effect::Destroy => tone(Effect::InPlace),
            effect => effect,
        });
        let effect = match (old, new) {
            (None, _) => Effect::Create,
            (_, None) => Effect::Destroy,
            _ => changes.iter().map(|it| it.effect).chain(of_groups).max()?,
        };
        let [id, namespace, region] =
            [&job.id, &job.namespace, &job.region].map(|text| judge.secrets.mask(text));
        Some(Diff { id, namespace, region, effect, changes, groups })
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
fn is_cause(change: &Found, received: &Found) -> bool {
    received_part(&received.path).is_some_and(|(block, field)| {
        !field.is_empty() && change.path.strip_suffix(field).is_some_and(|it| block.starts_with(it))
    })
}

fn is_implied(found: &Found) -> bool {
    found.old.xor(found.new).is_some_and(|node| node.is_implied)
        || found.path == [Step::Field(RECEIVED)]
}

struct Judge<'d> {
    rules: &'d Rules,
    secrets: Secrets,
    /// What is removed from JSON may have been a Secret, and nothing is left to say so.
    shows_removed: bool,
}

impl Judge<'_> {
    /// Leaves out a task's change where it only follows its group's.
    fn drop_inherited(&self, found: &mut Vec<Found>) {
        let follows = |inner: &Found| {
            let [group @ .., _, Step::Block(_), block @ Step::Field(name), field] = &inner.path[..]
            else {
                return false;
            };
            self.rules.inherited.iter().any(|it| it == name)
                && found.iter().any(|outer| {
                    outer.path.strip_prefix(group) == Some(&[*block, *field])
                        && (outer.old, outer.new) == (inner.old, inner.new)
                })
        };
        let mut follows = found.iter().map(follows).collect::<Vec<_>>().into_iter();
        found.retain(|_| follows.next() == Some(false));
    }

    /// A block that comes or goes does as much as anything that is set in it.
    fn effect(&self, path: &[Step], found: &Found) -> Effect {
        let names: Vec<&str> = path.iter().filter_map(|step| step.field()).collect();
        let own = self.rules.effect(&names, [found.old, found.new].map(|it| it?.text()));
        let inside = found.block().map(|_| compare::inside(found.old, found.new));
        let inside = inside.iter().flatten().filter(|inner| !is_implied(inner));
        inside.map(|inner| self.effect(&[path, &inner.path].concat(), inner)).fold(own, Effect::max)
    }

    /// What is set in a block that only one side has.
    fn contents(&self, old: Option<&Node>, new: Option<&Node>, effect: Effect) -> Vec<Change> {
        let found = compare::inside(old, new);
        found.iter().filter(|it| !is_implied(it)).map(|it| self.change(it, 0, effect)).collect()
    }

    fn change(&self, found: &Found, skipped: usize, effect: Effect) -> Change {
        let mut path = String::new();
        for step in &found.path[skipped..] {
            let name = match step {
                Step::Field(name) => name,
                Step::Block(name) => name.shown(),
                Step::Index(index) => {
                    path += &format!("[{index}]");
                    continue;
                }
            };
            if !name.is_empty() || matches!(step, Step::Field(_)) {
                path += if path.is_empty() { "" } else { "." };
                path += &values::segment(name, &self.secrets);
            }
        }
        let (kind, location) = (found.kind, found.location.cloned());
        let (lines, fields) = (Vec::new(), Vec::new());
        let mut change =
            Change { path, kind, old: None, new: None, lines, fields, effect, location };
        match found.block() {
            _ if kind == ChangeKind::Removed && !self.shows_removed => {}
            Some(_) => change.fields = self.contents(found.old, found.new, effect),
            None => values::show(&mut change, found.old, found.new, &self.secrets),
        }
        change
    }
}
