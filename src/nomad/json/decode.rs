//! Sorts a JSON job's keys into the schema's fields, as Nomad's decoder would.

use std::collections::VecDeque;

use super::draft::{Draft, DraftBlock, Handle, Slot};
use super::node::{self, Member, find, is_null, is_zero};
use super::scalars::{self, wrong_kind};
use super::{field_of, knowledge};
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::eval::{Block, Data, Described, Form, Machine, Outcome, Value};
use crate::lang::source::Span;
use crate::nomad::convert::tree::{Node, Tree};
use crate::nomad::convert::{blocks_of, spend, steps_to_suggest};
use crate::nomad::problems::{NO_JOB, UNKNOWN_KEY};

/// A file earns memory only once it is read, so a draft counts only where it far outgrows its text.
const FREE_BYTES_PER_SOURCE_BYTE: usize = 16;

struct Decoder<'m, 'a> {
    machine: &'m Machine<'a>,
    tree: Tree<'a>,
    /// `stdlib/nomad/reading/keys.jl`
    keys: Value<'a>,
    draft: Draft<'a>,
}

pub fn job<'a>(
    machine: &Machine<'a>,
    schema: &'a Block<'a>,
    document: Node<'a>,
) -> Outcome<Draft<'a>> {
    let (tree, keys) = (Tree { arena: machine.arena }, knowledge(machine, "keys.jl")?);
    let mut decoder = Decoder { machine, tree, keys, draft: Draft::default() };
    let members = node::members(document).unwrap_or_default();
    let job = match find(&members, "Job") {
        Some(job) => {
            let mut known = decoder.listed("state", "request")?;
            known.push("Job");
            decoder.warn_of_unknown_keys(&members, &known, "request")?;
            job.value
        }
        None if ["ID", "TaskGroups"].iter().any(|key| find(&members, key).is_some()) => document,
        None => {
            let problem = Problem::new(NO_JOB, "this JSON is not a Nomad job")
                .at(first_byte(document.span), "this has no `Job`, `ID` or `TaskGroups`")
                .help("`nomad job inspect NAME` prints a job as JSON");
            return Err(machine.fault(problem));
        }
    };
    decoder.block(job, schema, "job", "Job")?;
    Ok(decoder.draft)
}

pub fn first_byte(span: Span) -> Span {
    Span { end: span.end.min(span.start + 1), ..span }
}

impl<'a> Decoder<'_, 'a> {
    /// What a table of `keys.jl` lists for a block.
    fn listed(&self, table: &'a str, block: &'a str) -> Outcome<Vec<&'a str>> {
        let machine = self.machine;
        let Some(table) = field_of(machine, self.keys, table)? else { return Ok(Vec::new()) };
        let list = field_of(machine, table, block)?.and_then(Value::as_list).unwrap_or_default();
        Ok(machine.elements(list)?.into_iter().filter_map(Value::as_str).collect())
    }

    fn warn_of_unknown_keys(
        &self,
        members: &[Member<'a>],
        known: &[&str],
        block: &str,
    ) -> Outcome<()> {
        for member in members {
            if !known.iter().any(|key| key.eq_ignore_ascii_case(member.key)) {
                spend(self.machine, steps_to_suggest(known.len()), member.key_span)?;
                let key = words::segment(member.key);
                let problem = Problem::new(UNKNOWN_KEY, format!("`{block}` has no key `{key}`"))
                    .at(member.key_span, "Nomad would ignore this")
                    .maybe_help(words::did_you_mean(member.key, known.iter().copied()));
                self.machine.complain(problem.warning());
            }
        }
        Ok(())
    }

    /// `name` is that of the field that holds the block, and `from` its JSON key.
    fn block(
        &mut self,
        json: Node<'a>,
        schema: &'a Block<'a>,
        name: &'a str,
        from: &'a str,
    ) -> Outcome<Handle> {
        let machine = self.machine;
        let earned = json.span.range().len() * FREE_BYTES_PER_SOURCE_BYTE;
        machine.hold((schema.fields.len() * size_of::<Slot>()).saturating_sub(earned));
        spend(machine, schema.fields.len(), json.span)?;
        let mut members =
            node::members(json).ok_or_else(|| wrong_kind(machine, json, from, "an object"))?;
        let (state, passed_on) = (self.listed("state", name)?, self.listed("passed_on", name)?);
        let renamed = self.listed("renamed", name)?;
        let outlets = schema.fields.iter().flat_map(|field| field.outlets);
        let mut known: Vec<&str> = outlets.map(|outlet| outlet.key.as_str()).collect();
        known.extend([&state[..], &passed_on, &renamed].concat());
        self.warn_of_unknown_keys(&members, &known, from)?;
        if let [old, new] = renamed[..]
            && find(&members, new).is_none_or(|member| is_zero(member.value))
        {
            members.extend(find(&members, old).map(|member| Member { key: new, ..member }));
        }

        for key in self.listed("required", name)? {
            if find(&members, key).is_none_or(|member| is_zero(member.value)) {
                let problem = Problem::new(Code::MissingField, format!("`{from}` needs `{key}`"))
                    .at(first_byte(json.span), "Nomad would refuse this");
                return Err(machine.fault(problem));
            }
        }

        let present = |keys: &[&'a str]| -> Vec<Member<'a>> {
            keys.iter().filter_map(|key| Some(Member { key, ..find(&members, key)? })).collect()
        };
        let handle = self.draft.blocks.len();
        self.draft.blocks.push(DraftBlock {
            schema,
            span: json.span,
            from,
            slots: schema.fields.iter().map(|_| Slot::default()).collect(),
            state: present(&state),
            key_hint: None,
            is_dropped: false,
        });

        let zeros = self.listed("meaningful_zeros", name)?;
        let mut shared = Vec::new();
        let fields = schema.fields.iter().enumerate().map(|(index, field)| {
            let slot = match blocks_of(machine, field)? {
                _ if field.is_merged => self.merged(&present(&passed_on), json.span),
                Some(_) => self.blocks(handle, index, &members, &mut shared)?,
                None => self.plain(handle, field, &members, &zeros)?,
            };
            self.draft.blocks[handle].slots[index] = slot;
            Ok(())
        });
        machine.all::<(), Vec<()>>(fields)?;
        Ok(handle)
    }

    fn merged(&self, members: &[Member<'a>], span: Span) -> Slot<'a> {
        let set = members.iter().filter(|member| !is_zero(member.value));
        let items: Vec<_> =
            set.map(|member| self.tree.field(member.key, member.key_span, member.value)).collect();
        let value = (!items.is_empty()).then(|| self.tree.record(&items, span));
        Slot { value, ..Slot::default() }
    }

    fn plain(
        &self,
        handle: Handle,
        field: &Described<'a>,
        members: &[Member<'a>],
        meaningful_zeros: &[&str],
    ) -> Outcome<Slot<'a>> {
        let machine = self.machine;
        let member = field.outlets.first().and_then(|outlet| find(members, outlet.key.as_str()));
        let Some(member) = member.filter(|member| !is_null(member.value)) else {
            return Ok(Slot::default());
        };
        let value = match field.bare {
            Some(_) => self.free_form(member, field.name.as_str())?,
            None => scalars::decode(machine, member.value, &field.value, member.key)?,
        };
        let is_unset = is_zero(member.value)
            && !meaningful_zeros.contains(&field.name.as_str())
            && (field.bare.is_some()
                || self.draft.blocks[handle].default_of(machine, field).is_some());
        let value = (!is_unset).then_some(value);
        Ok(Slot { span: Some(member.key_span), value, ..Slot::default() })
    }

    fn free_form(&self, member: Member<'a>, name: &'a str) -> Outcome<Node<'a>> {
        let mut members = node::members(member.value)
            .ok_or_else(|| wrong_kind(self.machine, member.value, member.key, "an object"))?;
        let leading = self.listed("leading", name)?;
        let rank = |key| leading.iter().position(|first| *first == key).unwrap_or(leading.len());
        members.sort_by_key(|member| rank(member.key));
        let items = members.iter().map(|each| self.tree.field(each.key, each.key_span, each.value));
        Ok(self.tree.record(&items.collect::<Vec<_>>(), member.value.span))
    }

    /// `shared` holds, by JSON key, the blocks that earlier fields have left for later ones.
    fn blocks(
        &mut self,
        handle: Handle,
        index: usize,
        members: &[Member<'a>],
        shared: &mut Vec<(&'a str, VecDeque<Handle>)>,
    ) -> Outcome<Slot<'a>> {
        let machine = self.machine;
        let DraftBlock { schema: outer, span, .. } = self.draft.blocks[handle];
        let (field, mut slot) = (&outer.fields[index], Slot::default());
        let Some((schema, repeats)) = blocks_of(machine, field)? else { return Ok(slot) };
        let name = field.name.as_str();
        for outlet in field.outlets {
            let key = outlet.key.as_str();
            let Some(member) = find(members, key).filter(|member| !is_null(member.value)) else {
                if !repeats && !field.is_nullable {
                    let empty = self.tree.record(&[], first_byte(span));
                    slot.blocks.push(self.block(empty, schema, name, key)?);
                }
                continue;
            };
            slot.span = Some(member.key_span);
            match (outlet.form, repeats) {
                (Form::ByName, _) => slot.blocks = self.by_name(member, schema, name)?,
                (Form::First(_), _) | (Form::Whole, false) => {
                    slot.blocks.push(self.block(member.value, schema, name, key)?);
                }
                (form, _) => {
                    let mut rest = match shared.iter().position(|(other, _)| *other == key) {
                        Some(position) => shared.swap_remove(position).1,
                        None => {
                            // If this fails, later fields must not report it again.
                            shared.push((key, VecDeque::new()));
                            let blocks = self.list(Member { key, ..member }, schema, name)?;
                            shared.pop();
                            blocks
                        }
                    };
                    let share = self.share(form, &rest, field)?;
                    slot.blocks.extend(rest.drain(..share));
                    shared.push((key, rest));
                }
            }
        }
        Ok(slot)
    }

    /// How many blocks a field takes from the front of a list, which so keeps its order.
    fn share(
        &self,
        form: Form<'a>,
        blocks: &VecDeque<Handle>,
        field: &Described,
    ) -> Outcome<usize> {
        match form {
            Form::Listed => return Ok(blocks.len().min(1)),
            Form::Some(test) => {
                for (index, block) in blocks.iter().enumerate() {
                    let block = self.draft.view(self.machine, *block)?;
                    let passes = self.machine.invoke(test, &[block], field.site)?;
                    if !matches!(passes.data, Data::Bool(true)) {
                        return Ok(index);
                    }
                }
            }
            _ => {}
        }
        Ok(blocks.len())
    }

    fn list(
        &mut self,
        member: Member<'a>,
        schema: &'a Block<'a>,
        name: &'a str,
    ) -> Outcome<VecDeque<Handle>> {
        let machine = self.machine;
        let elements = node::elements(member.value)
            .ok_or_else(|| wrong_kind(machine, member.value, member.key, "a list"))?;
        let blocks = elements.into_iter().filter(|element| !is_null(element));
        machine.all(blocks.map(|element| match node::members(element) {
            Some(_) => self.block(element, schema, name, member.key),
            None => Err(wrong_kind(machine, element, &format!("{}[…]", member.key), "an object")),
        }))
    }

    /// Nomad looks these up by their key, so that is their name.
    fn by_name(
        &mut self,
        member: Member<'a>,
        schema: &'a Block<'a>,
        name: &'a str,
    ) -> Outcome<Vec<Handle>> {
        let machine = self.machine;
        let entries = node::members(member.value)
            .ok_or_else(|| wrong_kind(machine, member.value, member.key, "an object"))?;
        machine.all(entries.into_iter().filter(|entry| !is_null(entry.value)).map(|entry| {
            let handle = self.block(entry.value, schema, name, entry.key)?;
            if let Some(slot) = self.draft.blocks[handle].slot_mut("name") {
                slot.value = Some(self.tree.text(entry.key, entry.key_span));
            }
            Ok(handle)
        }))
    }
}
