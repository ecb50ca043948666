//! A checked block in its JSON shape.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::free_form::free_form;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{
    Block, Data, Described, Fault, Form, Instance, Machine, Outcome, Outlet, Record, Shape, State,
    Type, Value,
};
use crate::lang::resolve::Name;
use crate::lang::source::Site;
use crate::lang::syntax::duration;

type Members<'a> = SmallVec<[(Name<'a>, Value<'a>); 24]>;

/// The ids of a layout's fields in the schema's order, each with its description if it has one.
type Plan<'a> = &'a [(u32, Option<&'a Described<'a>>)];

/// What holds for every field that has no note to the contrary. `std.encode` documents each.
#[derive(Clone, Copy)]
pub struct Style {
    pub keys: Keys,
    pub has_nanoseconds: bool,
    pub lists_maps: bool,
    pub quotes_unions: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    AsWritten,
    LowerCamel,
    UpperCamel,
}

struct Encoder<'m, 'a> {
    machine: &'m Machine<'a>,
    style: Style,
    plans: FxHashMap<((usize, u64), usize), Plan<'a>>,
    /// The JSON of each block that inherits nothing, by record and schema. Many are shared.
    done: FxHashMap<(usize, usize), Data<'a>>,
    inherited: usize,
    /// The blocks around the one being encoded, outermost first.
    outer: Vec<Value<'a>>,
}

pub fn encode<'a>(
    machine: &Machine<'a>,
    schema: &'a Record<'a>,
    block: &'a Record<'a>,
    style: Style,
    site: Site,
) -> Outcome<Value<'a>> {
    Encoder {
        machine,
        style,
        plans: FxHashMap::default(),
        done: FxHashMap::default(),
        inherited: 0,
        outer: Vec::new(),
    }
    .block(block, machine.describe(schema)?, site)
}

pub fn object<'a>(
    machine: &Machine<'a>,
    members: &[(Name<'a>, Value<'a>)],
    site: Site,
) -> Value<'a> {
    machine.table(members.iter().map(|(name, value)| (*name, site, State::Done(*value))), site)
}

/// A record of values that Rust has computed. The names must differ.
pub fn record<'a>(machine: &Machine<'a>, fields: &[(&'a str, Value<'a>)], site: Site) -> Value<'a> {
    let member = |&(name, value)| (machine.names.intern(name), site, State::Done(value));
    machine.table(fields.iter().map(member), site)
}

/// A list's elements, or the values of a record's fields.
pub fn elements<'a>(machine: &Machine<'a>, of: Value<'a>) -> Outcome<SmallVec<[Value<'a>; 4]>> {
    match of.as_record() {
        Some(map) => machine.all(machine.members(map)?.iter().map(|it| machine.force(&it.value))),
        None => machine.all(of.as_list().unwrap_or_default().iter().map(|it| machine.force(it))),
    }
}

impl<'a> Encoder<'_, 'a> {
    fn plan(&mut self, instance: &'a Instance<'a>, block: &'a Block<'a>) -> Plan<'a> {
        let key = instance.layout_key().map(|layout| (layout, std::ptr::from_ref(block).addr()));
        if let Some(plan) = key.and_then(|key| self.plans.get(&key)) {
            return plan;
        }
        let mut plan: Vec<_> = block
            .fields
            .iter()
            .filter_map(|field| Some((instance.id_of(field.name)?, Some(field))))
            .collect();
        // What only another schema adds is no part of this one's output.
        let is_other =
            |id: &u32| instance.is_written(*id) && plan.iter().all(|(known, _)| known != id);
        let others: Vec<u32> = instance.ids().filter(is_other).collect();
        plan.extend(others.into_iter().map(|id| (id, None)));
        plan.retain(|(id, field)| {
            field.is_none_or(|field| field.inherit.is_some() || field.keeps_empty)
                || !instance.is_always_null(*id)
        });
        let plan = &*self.machine.arena.alloc_slice_copy(&plan);
        self.plans.extend(key.map(|key| (key, plan)));
        plan
    }

    fn block(
        &mut self,
        record: &'a Record<'a>,
        block: &'a Block<'a>,
        site: Site,
    ) -> Outcome<Value<'a>> {
        let machine = self.machine;
        let instance = machine.instance(record)?;
        if !machine.unknown_fields(instance).is_empty() {
            return Err(Fault::REPORTED);
        }
        let mut members = Members::new();
        let mut extra = None;
        for &(id, field) in self.plan(instance, block) {
            let Some(mut value) = machine.field(instance, id)? else { continue };
            let Some(field) = field else {
                members.extend((!value.is_null()).then_some((instance.name(id), value)));
                continue;
            };
            if let Some(choose) = field.inherit {
                self.inherited += 1;
                value = machine.invoke(
                    choose,
                    &[value, machine.list(self.outer.iter().rev().copied()).at(site)],
                    field.site,
                )?;
            }
            let is_empty = value.is_null()
                || !field.is_nullable && field.bare.is_none() && self.is_empty(value)?;
            if is_empty && !field.keeps_empty {
                continue;
            }
            if let (Some(convert), [outlet, ..]) = (field.convert, field.outlets) {
                let json = machine.invoke(convert, &[value], field.site)?;
                machine.verify_for_output(json)?;
                members.push((self.key(field, outlet), json));
            } else if field.is_merged {
                extra = value.as_record();
            } else if !field.outlets.is_empty() {
                self.outer.push(Data::Record(record).at(site));
                let written = self.field(value, field, &mut members);
                self.outer.pop();
                written?;
            }
        }
        let json = object(machine, &members, site);
        let merged = json.as_record().zip(extra).map(|(json, extra)| machine.with(json, extra));
        Ok(merged.map_or(json, |merged| Data::Record(merged).at(site)))
    }

    fn key(&self, field: &Described<'a>, outlet: &Outlet<'a>) -> Name<'a> {
        match self.style.keys {
            Keys::AsWritten if outlet.is_derived => field.name,
            Keys::LowerCamel if outlet.is_derived => {
                let (first, rest) =
                    outlet.key.as_str().split_at(outlet.key.as_str().ceil_char_boundary(1));
                self.machine
                    .names
                    .intern(self.machine.arena.alloc_str(&(first.to_lowercase() + rest)))
            }
            _ => outlet.key,
        }
    }

    /// A block has its schema's fields, so only a list or a map can be empty.
    fn is_empty(&self, value: Value<'a>) -> Outcome<bool> {
        Ok(match value.data {
            Data::List(elements) => elements.is_empty(),
            Data::Record(record) => self.machine.instance(record)?.ids().is_empty(),
            _ => false,
        })
    }

    fn field(
        &mut self,
        value: Value<'a>,
        field: &'a Described<'a>,
        members: &mut Members<'a>,
    ) -> Outcome<()> {
        let (machine, site) = (self.machine, value.site());
        if let [outlet] = field.outlets
            && matches!(outlet.form, Form::Whole | Form::Listed)
        {
            let mut json = match field.bare {
                Some(bare) => free_form(machine, value, bare)?,
                None => self.value(value, &field.value)?,
            };
            if matches!(outlet.form, Form::Listed) {
                json = machine.list([json]).at(site);
            }
            self.put(members, self.key(field, outlet), json);
            return Ok(());
        }

        let (Shape::Map(element) | Shape::List(element)) = machine.shape(&field.value)? else {
            let problem = Problem::new(
                Code::BadContract,
                "only blocks that repeat can be shared out between keys",
            );
            return Err(machine.fault(problem.at(machine.span(field.site), "here")));
        };
        let mut rest = elements(machine, value)?;
        for outlet in field.outlets {
            let mut taken: SmallVec<[Value; 4]> = SmallVec::new();
            for block in std::mem::take(&mut rest) {
                let passes = |test| {
                    Ok(matches!(machine.invoke(test, &[block], field.site)?.data, Data::Bool(true)))
                };
                let is_taken = match outlet.form {
                    Form::Some(test) => passes(test)?,
                    Form::First(test) => taken.is_empty() && passes(test)?,
                    _ => true,
                };
                if is_taken { taken.push(block) } else { rest.push(block) }
            }
            let encoded: SmallVec<[Value; 4]> =
                machine.all(taken.iter().map(|block| self.value(*block, element)))?;
            let json = match (outlet.form, &encoded[..]) {
                (_, []) => continue,
                (Form::First(_), [only]) => *only,
                (Form::ByName, _) => self.by_name(&taken, &encoded, site)?,
                _ => machine.list(encoded).at(site),
            };
            self.put(members, self.key(field, outlet), json);
        }
        Ok(())
    }

    fn by_name(
        &self,
        blocks: &[Value<'a>],
        encoded: &[Value<'a>],
        site: Site,
    ) -> Outcome<Value<'a>> {
        let machine = self.machine;
        let mut members = Members::new();
        for (block, json) in blocks.iter().zip(encoded) {
            let name = block
                .as_record()
                .map_or(Ok(None), |block| machine.lookup(block, machine.names.intern("name")))?;
            let value = name.unwrap_or(Data::Null.at(block.site()));
            let name = machine.field_name(value, value.site().or(block.site()), machine.top)?;
            if members.iter().any(|(other, _)| *other == name) {
                let problem = Problem::new(
                    Code::Conflict,
                    format!(
                        "two blocks are named `{name}`, and {} would keep only one",
                        machine.settings.host.name
                    ),
                );
                return Err(machine.fail(problem, value.site(), "this is the second", machine.top));
            }
            members.push((name, *json));
        }
        Ok(object(machine, &members, site))
    }

    /// Lists under one key continue each other.
    fn put(&self, members: &mut Members<'a>, key: Name<'a>, json: Value<'a>) {
        let earlier =
            json.as_list().and_then(|_| members.iter_mut().find(|(other, _)| *other == key));
        match earlier {
            Some((_, first)) => {
                let elements =
                    [*first, json].into_iter().flat_map(|list| list.as_list().unwrap_or_default());
                first.data =
                    self.machine.lazy_list(elements.map(State::sharing).collect::<Vec<_>>());
            }
            None => members.push((key, json)),
        }
    }

    /// A value that a lenient run let through may not fit its shape, and goes out as written.
    fn value(&mut self, value: Value<'a>, of: &Type<'a>) -> Outcome<Value<'a>> {
        let (machine, site) = (self.machine, value.site());
        let data = match (machine.shape(of)?, value.data) {
            (Shape::Duration, Data::Text(text)) if self.style.has_nanoseconds => {
                duration::parse(text.text).map_or(value.data, Data::Int)
            }
            (Shape::Scalar, _) if self.style.quotes_unions => {
                value.scalar_text().map_or(value.data, |text| machine.text(&text))
            }
            (Shape::Block(block), Data::Record(record)) => {
                let key = (std::ptr::from_ref(record).addr(), std::ptr::from_ref(block).addr());
                match self.done.get(&key) {
                    Some(json) => *json,
                    None => {
                        let before = self.inherited;
                        let json = machine.deeper(site, || self.block(record, block, site))?.data;
                        self.done.extend((self.inherited == before).then_some((key, json)));
                        json
                    }
                }
            }
            (Shape::Map(element), Data::Record(record))
                if !self.style.lists_maps
                    || !matches!(machine.shape(element)?, Shape::Block(_)) =>
            {
                let mut members = Members::new();
                for member in machine.members(record)? {
                    let value = machine.force(&member.value)?;
                    if !value.is_null() {
                        members.push((member.name, self.value(value, element)?));
                    }
                }
                object(machine, &members, site).data
            }
            (Shape::Map(element), Data::Record(_) | Data::List(_))
            | (Shape::List(element), Data::List(_)) => {
                let present = elements(machine, value)?.into_iter().filter(|it| !it.is_null());
                let encoded = present.map(|each| self.value(each, element));
                machine.list(machine.all::<_, SmallVec<[Value; 4]>>(encoded)?)
            }
            _ => value.data,
        };
        Ok(Value { data, ..value })
    }
}
