//! Follows a path from the file's value, as far as it leads.

use rustc_hash::FxHashMap;

use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::eval::{Data, Env, Fate, Fault, Instance, Machine, Outcome, Touch, Value};
use crate::lang::inspect::contracts;
use crate::lang::inspect::path::{Key, Path};
use crate::lang::resolve::ir::Expr;
use crate::lang::source::Site;

/// A field on the way.
pub struct Level<'a> {
    pub instance: &'a Instance<'a>,
    pub id: u32,
    /// The position of its name in the path.
    pub depth: usize,
    pub touches: Vec<Touch<'a>>,
}

#[derive(Clone, Copy)]
pub enum End<'a> {
    Value(Value<'a>),
    Failed(Fault),
    /// It was unset, or is written only where that does not run.
    Absent,
}

pub struct Walk<'a> {
    pub levels: Vec<Level<'a>>,
    /// How many keys were followed. A null or an error stops the walk early.
    pub depth: usize,
    pub end: End<'a>,
}

/// The value at the end of some keys, if there is one.
pub fn read<'a>(machine: &Machine<'a>, start: Value<'a>, keys: &[Key<'a>]) -> Option<Value<'a>> {
    keys.iter().try_fold(start, |value, key| match *key {
        Key::Name(name) => machine.lookup(value.as_record()?, machine.names.intern(name)).ok()?,
        Key::Index(index) => machine.force(value.as_list()?.get(index)?).ok(),
        Key::AnyName | Key::AnyIndex => None,
    })
}

/// What some writes of a record say, as written, of one of its fields.
fn inside<'a>(touches: Vec<Touch<'a>>, key: &Key) -> Vec<Touch<'a>> {
    let Key::Name(name) = key else { return Vec::new() };
    touches.iter().flat_map(|touch| touch.inside(name)).collect()
}

impl<'a> Walk<'a> {
    pub fn along(machine: &Machine<'a>, root: Value<'a>, path: &Path<'a>) -> Outcome<Walk<'a>> {
        let mut walk = Walk { levels: Vec::new(), depth: 0, end: End::Value(root) };
        while let (Some(value), Some(key)) = (walk.value(), path.keys.get(walk.depth)) {
            walk.end = match (value.data, *key) {
                (Data::Null, _) if walk.is_in_null_block(machine, path)? => break,
                (Data::Record(record), _) => {
                    walk.enter(machine, machine.instance(record)?, path)?
                }
                (Data::List(list), Key::Index(index)) if index < list.len() => {
                    machine.force(&list[index]).map_or_else(End::Failed, End::Value)
                }
                _ => return Err(walk.dead_end(machine, value, path)),
            };
            walk.depth += 1;
        }
        Ok(walk)
    }

    pub fn value(&self) -> Option<Value<'a>> {
        if let End::Value(value) = self.end { Some(value) } else { None }
    }

    /// The writes of the last field that did not reach it, because the record around them did not.
    pub fn lost_touches(&self, path: &Path<'a>, depth: usize) -> Vec<Touch<'a>> {
        let is_lost = |touch: &&Touch| {
            matches!(touch.fate, Fate::Skipped | Fate::Unset | Fate::ReplacedByInput)
        };
        let outer = self.levels.iter().filter(|level| level.depth < depth);
        let lost = outer.flat_map(|level| {
            let touches = level.touches.iter().filter(is_lost).copied().collect();
            path.keys[level.depth + 1..=depth].iter().fold(touches, inside)
        });
        lost.filter(|touch| !touch.write.site.is_stdlib()).collect()
    }

    /// The conditions of the `if` items that each write stands in, at any level of the path.
    pub fn conditions(
        &self,
        machine: &Machine<'a>,
        path: &Path<'a>,
    ) -> FxHashMap<Site, Vec<(&'a Expr<'a>, Env<'a>)>> {
        let mut conditions: FxHashMap<Site, Vec<_>> = FxHashMap::default();
        for level in &self.levels {
            let of_level = machine.conditions_around(level.instance, level.id);
            let below = &path.keys[level.depth + 1..self.depth];
            for outer in &level.touches {
                let Some(around) = of_level.get(&outer.write.site) else { continue };
                let names = below.iter().take_while(|key| matches!(key, Key::Name(_)));
                for inner in names.fold(vec![*outer], inside) {
                    conditions.entry(inner.write.site).or_default().extend(around);
                }
            }
        }
        conditions
    }

    fn enter(
        &mut self,
        machine: &Machine<'a>,
        instance: &'a Instance<'a>,
        path: &Path<'a>,
    ) -> Outcome<End<'a>> {
        let depth = self.depth;
        let unknown = || path.unknown(machine, depth, &machine.field_names(instance.record));
        let Key::Name(name) = path.keys[depth] else { return Err(unknown()) };
        let name = machine.names.intern(name);
        let id = instance.id_of(name);
        let touches = id.map(|id| machine.history(instance, id)).unwrap_or_default();
        let is_named = |touch: &Touch| !touch.write.is_input && !touch.write.is_pattern();
        let was_written = touches.iter().chain(&self.lost_touches(path, depth)).any(is_named);
        let end = match machine.lookup(instance.record, name) {
            Ok(Some(value)) => End::Value(value),
            Err(fault) => End::Failed(fault),
            Ok(None) if was_written => End::Absent,
            Ok(None) => return Err(unknown()),
        };
        self.levels.extend(id.map(|id| Level { instance, id, depth, touches }));
        Ok(end)
    }

    /// Whether the rest of the path is inside a block that is null. It fails if the block's schema
    /// has no such field.
    fn is_in_null_block(&self, machine: &Machine<'a>, path: &Path<'a>) -> Outcome<bool> {
        let touches = self.levels.last().map_or(&[][..], |level| &level.touches);
        let Some(schema) = contracts::schema_in(machine, &contracts::among(machine, touches))
        else {
            return Ok(false);
        };
        let names = machine.field_names(schema);
        match path.keys[self.depth] {
            Key::Name(name) if !names.contains(&name) => {
                Err(path.unknown(machine, self.depth, &names))
            }
            _ => Ok(true),
        }
    }

    fn dead_end(&self, machine: &Machine<'a>, value: Value<'a>, path: &Path<'a>) -> Fault {
        let reached = path.prefix(self.depth);
        let subject = if self.depth == 0 { "the file".to_owned() } else { format!("`{reached}`") };
        let problem = match value.as_list() {
            Some(list) => {
                let length = words::count(list.len(), "element");
                let help = (!list.is_empty()).then(|| format!("the first is `{reached}[0]`"));
                Problem::new(Code::Index, format!("{subject} is a list of {length}"))
                    .maybe_help(help)
            }
            None => {
                let message = format!("{subject} is {}, with nothing inside it", value.kind());
                Problem::new(Code::NoSuchField, message)
            }
        };
        path.refuse(machine, self.depth, problem)
    }
}
