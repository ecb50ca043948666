//! The writes and rules of the field, in words.

use rustc_hash::FxHashSet;

use super::Remark;
use super::walk::{End, Walk, read};
use crate::lang::diagnostic::words;
use crate::lang::eval::{Data, Env, Fate, Instance, Machine, Touch, Value};
use crate::lang::inspect::contracts::value_of;
use crate::lang::inspect::path::{Key, Path};
use crate::lang::resolve::ir::{Mode, Rule};
use crate::lang::source::{Role, Site};

pub fn gives_value(touch: &Touch) -> bool {
    !matches!(touch.write.mode, Mode::Contract | Mode::KeyContract | Mode::Unset | Mode::Descend)
}

/// Whether the value, or a part of the list, is this write's.
pub fn counts(touch: &Touch) -> bool {
    gives_value(touch) && matches!(touch.fate, Fate::Wins | Fate::Applies)
}

/// The last name that the walk reached. Only indexes follow it.
fn last_name(walk: &Walk, path: &Path) -> usize {
    path.keys[..walk.depth].iter().rposition(|key| matches!(key, Key::Name(_))).unwrap_or_default()
}

/// All that was written for the last field, and each `unset` of a record around it.
pub fn of<'a>(machine: &Machine<'a>, walk: &Walk<'a>, path: &Path<'a>) -> Vec<Touch<'a>> {
    let depth = last_name(walk, path);
    let (outer, own): (Vec<_>, Vec<_>) = walk.levels.iter().partition(|level| level.depth < depth);
    let own = own.first().map_or(&[][..], |level| &level.touches);
    let own_sites = FxHashSet::from_iter(own.iter().map(|touch| touch.write.site));
    let is_new = |lost: &Touch| !own_sites.contains(&lost.write.site);
    let (skipped, dropped): (Vec<_>, Vec<_>) = (walk.lost_touches(path, depth).into_iter())
        .filter(is_new)
        .partition(|touch| touch.fate == Fate::Skipped);
    let unsets = outer
        .iter()
        .flat_map(|level| &level.touches)
        .filter(|touch| touch.write.mode == Mode::Unset && touch.fate == Fate::Applies);
    let is_plumbing = |touch: &Touch| {
        touch.write.site.is_stdlib() && (touch.fate == Fate::Skipped || touch.is_path())
    };
    let (schemas, values) = own.split_at(own.partition_point(|touch| touch.is_in_schema));
    let all = schemas.iter().chain(&dropped).chain(unsets).chain(values).chain(&skipped);
    let mut touches: Vec<Touch> = all.copied().filter(|touch| !is_plumbing(touch)).collect();
    touches.sort_by_key(|touch| touch.is_input);
    if let Some(Key::Index(index)) = path.keys[..walk.depth].get(depth + 1) {
        keep_source_of_element(machine, &mut touches, *index);
    }
    touches
}

/// Of a list and its `+=`s, only one gave the element.
fn keep_source_of_element<'a>(machine: &Machine<'a>, touches: &mut Vec<Touch<'a>>, index: usize) {
    if touches.iter().any(|touch| counts(touch) && touch.write.mode == Mode::Remove) {
        return;
    }
    let base = touches.iter().find(|touch| touch.fate == Fate::Wins);
    let appends = touches.iter().filter(|touch| counts(touch) && touch.write.mode == Mode::Append);
    let mut end = 0;
    let source = base.into_iter().chain(appends).copied().find(|touch| {
        end += value_of(machine, touch).and_then(Value::as_list).map_or(0, <[_]>::len);
        index < end
    });
    if let Some(source) = source {
        touches.retain(|touch| !counts(touch) || touch.write.site == source.write.site);
    }
}

fn is_typed(machine: &Machine, site: Site) -> bool {
    machine.span(site).is_some_and(|span| machine.sources.file(span.file).is_typed)
}

/// Where to show a write. A typed input's name says less than its text, and `Map` has no line.
pub fn site_of<'a>(machine: &Machine<'a>, touch: &Touch<'a>) -> Site {
    match touch.write.site {
        Site::NONE => value_of(machine, touch).map_or(Site::NONE, Value::site),
        site if is_typed(machine, site) => touch.write.value.site,
        site => site,
    }
}

pub fn kind(machine: &Machine, touch: &Touch) -> &'static str {
    match touch.write.mode {
        Mode::Fallback => "input from the environment",
        _ if is_typed(machine, touch.write.site) => "input",
        Mode::Override => "input from a vars file",
        _ if touch.is_input => "input from a vars file",
        Mode::Contract => "contract",
        Mode::KeyContract => "contract on the name",
        Mode::Append => "addition",
        Mode::Remove => "removal",
        Mode::Unset => "unset",
        Mode::Descend => "pattern for its fields",
        Mode::Default => "default",
        Mode::Define if touch.is_in_default => "default",
        Mode::Define if touch.is_right_of_with => "override",
        Mode::Define => "definition",
    }
}

fn provenance(machine: &Machine, site: Site, touch: &Touch) -> String {
    let is_pattern =
        touch.is_from_pattern && !site.is_stdlib() && touch.write.mode != Mode::Descend;
    let owner = match site.role() {
        Role::Policy => " in a policy",
        Role::Stdlib => &format!(" in {}'s schema", machine.settings.host.name),
        Role::User if touch.is_in_schema && gives_value(touch) => " in a schema",
        Role::User => "",
    };
    format!("{}{owner}", if is_pattern { " by a pattern" } else { "" })
}

/// What became of a write, and whether to mark it.
fn verdict<'a>(
    machine: &Machine<'a>,
    walk: &Walk<'a>,
    touch: &Touch<'a>,
    winners: &[Value<'a>],
) -> (Option<&'static str>, bool) {
    let is_record = |value: Option<Value>| value.and_then(Value::as_record).is_some();
    let merges = || is_record(winners.first().copied()) && is_record(value_of(machine, touch));
    let has_failed = matches!(walk.end, End::Failed(_));
    let is_broken = || {
        let refuses = |(contract, value)| machine.accepts(contract, value) == Ok(false);
        value_of(machine, touch).zip(winners.first().copied()).is_some_and(refuses)
    };
    let differ = || winners.windows(2).any(|pair| machine.equal(pair[0], pair[1]) == Ok(false));
    match (touch.fate, touch.write.mode) {
        (Fate::Wins | Fate::Beaten | Fate::Replaced, _) if merges() => (Some("merged"), true),
        (Fate::Wins, _) if has_failed && differ() => (Some("in conflict"), true),
        (Fate::Wins, _) => (Some("wins"), true),
        (Fate::Applies, Mode::Append | Mode::Remove) => (None, true),
        (Fate::Applies, Mode::Unset) => (None, matches!(walk.end, End::Absent)),
        (Fate::Applies, Mode::Contract) if has_failed && is_broken() => (Some("broken"), false),
        (Fate::Applies, _) => (None, false),
        (Fate::Beaten, _) => (Some("loses"), false),
        (Fate::Replaced, _) => (Some("overridden"), false),
        (Fate::ReplacedByInput, _) => (Some("replaced by an input"), false),
        (Fate::Unset, _) => (Some("dropped by `unset`"), false),
        (Fate::Skipped, _) => (Some("in an `if` or `for` that does not run"), false),
        (Fate::Doubtful, _) => (Some("under a condition that has an error"), false),
    }
}

pub fn remarks<'a>(
    machine: &Machine<'a>,
    walk: &Walk<'a>,
    path: &Path<'a>,
    touches: &[Touch<'a>],
) -> Vec<Remark> {
    let winners = touches.iter().filter(|touch| touch.fate == Fate::Wins);
    let winners: Vec<Value> = winners.filter_map(|touch| value_of(machine, touch)).collect();
    let mut remarks: Vec<Remark> = Vec::new();
    // `name: contract ?= value` is two writes.
    let is_one_item = |first: &Touch, second: &Touch| {
        first.write.site == second.write.site && first.write.mode != second.write.mode
    };
    for item in touches.chunk_by(is_one_item) {
        let mut site = site_of(machine, &item[0]);
        if item[0].write.site == Site::NONE && site.is_stdlib() {
            site = map_around(walk).unwrap_or(site);
        }
        let mut is_marked = false;
        let mut parts: Vec<String> = Vec::new();
        for touch in item {
            let (verdict, is_winner) = verdict(machine, walk, touch, &winners);
            let verdict = verdict.map(|verdict| format!(" ({verdict})")).unwrap_or_default();
            let provenance =
                if parts.is_empty() { provenance(machine, site, touch) } else { String::new() };
            parts.push(format!("{}{provenance}{verdict}", kind(machine, touch)));
            is_marked |= is_winner;
        }
        remarks.push(Remark { site, words: parts.join("; "), is_marked });
    }
    remarks.extend(rules(machine, walk, last_name(walk, path)));
    let mut seen = FxHashSet::default();
    remarks.retain(|remark| seen.insert((remark.site, remark.words.clone())));
    remarks
}

/// Where the host's schema declares the record around the field to be a `Map`.
fn map_around(walk: &Walk) -> Option<Site> {
    let declares =
        |touch: &&Touch| touch.write.mode == Mode::Contract && touch.write.site.is_stdlib();
    let site = walk.levels.iter().nth_back(1)?.touches.iter().find(declares)?.write.site;
    (site != Site::NONE).then_some(site)
}

/// The rules that point at the field or name it. Of the stdlib's many, only the block's own.
fn rules<'a>(machine: &Machine<'a>, walk: &Walk<'a>, depth: usize) -> Vec<Remark> {
    let Some(field) = walk.levels.last().filter(|level| level.depth == depth) else {
        return Vec::new();
    };
    let mut remarks = Vec::new();
    for level in &walk.levels {
        for (rule, env, reads) in machine.rules_of(level.instance) {
            let is_own = level.depth == depth;
            let points_here = || {
                target(machine, level.instance, rule, env)
                    .is_some_and(|(it, id)| std::ptr::eq(it, field.instance) && id == field.id)
            };
            let kind = if rule.condition.is_some() { "rule" } else { "warning" };
            let words = match rule.site.role() {
                Role::Stdlib if is_own && points_here() => {
                    format!("{kind} of {}'s", machine.settings.host.name)
                }
                Role::Stdlib => continue,
                _ if !(is_own && reads.contains(&field.id) || points_here()) => continue,
                Role::Policy => format!("{kind} in a policy"),
                Role::User => kind.to_owned(),
            };
            remarks.push(Remark { site: rule.site, words, is_marked: false });
        }
    }
    remarks
}

/// The field that a rule's `at` leads to.
fn target<'a>(
    machine: &Machine<'a>,
    owner: &'a Instance<'a>,
    rule: &'a Rule<'a>,
    env: Env<'a>,
) -> Option<(&'a Instance<'a>, u32)> {
    let key = |expression| match machine.evaluate(expression, env).ok()?.data {
        Data::Text(text) => Some(Key::Name(text.text)),
        Data::Int(index) => usize::try_from(index).ok().map(Key::Index),
        _ => None,
    };
    let keys: Vec<Key> = rule.path.iter().copied().map(key).collect::<Option<_>>()?;
    let (Key::Name(name), outer) = keys.split_last()? else { return None };
    let start = match rule.subject {
        Some(subject) => machine.evaluate(subject, env).ok()?,
        None => Data::Record(owner.record).at(Site::NONE),
    };
    let instance = machine.instance(read(machine, start, outer)?.as_record()?).ok()?;
    Some((instance, instance.id_of(machine.names.intern(name))?))
}

/// What to say if no write gave the value.
pub fn absence(walk: &Walk, path: &Path, touches: &[Touch]) -> Option<String> {
    if touches.iter().any(counts) {
        return None;
    }
    let state = match walk.value()?.data {
        Data::Null => "is null",
        Data::List(_) => "is empty",
        _ if touches.iter().any(Touch::is_path) => return None,
        _ => "has only what its schema gives it",
    };
    let Key::Name(name) = path.keys[last_name(walk, path)] else { return None };
    Some(format!("Nothing sets `{}`, so it {state}.", words::segment(name)))
}
