//! Sorts a JSON job's keys into the schema's fields, as Nomad's decoder would.

use std::collections::VecDeque;

use super::draft::{Draft, DraftBlock, Handle, Slot};
use super::node::{self, Member, find, is_null, is_zero};
use super::scalars::{self, wrong_kind};

use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::eval::{Block, Data, Described, Form, Machine, Outcome, Value};
use crate::lang::source::Span;
use crate::nomad::convert::tree::{Node, Tree};
use crate::nomad::convert::{spend, steps_to_suggest};
use crate::nomad::problems::{NO_JOB, UNKNOWN_KEY};
use crate::nomad::schema::{Nesting, field_of, load, text_note, texts};

/// The memory limit grows with a file's size, but only after the file is read. Until then, a draft
/// counts only what it needs beyond this many bytes for each byte of JSON.
const FREE_BYTES_PER_SOURCE_BYTE: usize = 16;

struct Decoder<'m, 'a> {
    machine: &'m Machine<'a>,
    tree: Tree<'a>,
    /// `stdlib/nomad/reading/state.jl`
    state: Value<'a>,
    draft: Draft<'a>,
}

pub fn job<'a>(
    machine: &Machine<'a>,
    schema: &'a Block<'a>,
    document: Node<'a>,
) -> Outcome<Draft<'a>> {
    let (tree, state) = (Tree { arena: machine.arena }, load(machine, "reading/state.jl")?);
    let mut decoder = Decoder { machine, tree, state, draft: Draft::default() };
    let members = node::members(document).unwrap_or_default();
    let job = match find(&members, "Job") {
        Some(job) => {
            let mut known = decoder.state_keys("request")?;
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
    /// The keys that the server adds to a block. `holder` is the name of the field that holds it.
    fn state_keys(&self, holder: &'a str) -> Outcome<Vec<&'a str>> {
        texts(self.machine, field_of(self.machine, self.state, holder)?)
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
        let state = self.state_keys(name)?;
        let mut known = state.clone();
        for field in schema.fields {
            known.extend(field.outlets.iter().map(|outlet| outlet.key.as_str()));
            known.extend(text_note(field, "former_key"));
            known.extend(texts(machine, field.note("takes_keys"))?);
        }
        self.warn_of_unknown_keys(&members, &known, from)?;
        for field in schema.fields {
            let Some(key) = field.outlets.first().map(|outlet| outlet.key.as_str()) else {
                continue;
            };
            let (former, is_required) = (text_note(field, "former_key"), field.note("is_required"));
            if former.is_none() && is_required.is_none()
                || find(&members, key).is_some_and(|member| !is_zero(member.value))
            {
                continue;
            }
            if is_required.is_some() {
                let problem = Problem::new(Code::MissingField, format!("`{from}` needs `{key}`"))
                    .at(first_byte(json.span), "Nomad would refuse this");
                return Err(machine.fault(problem));
            }
            members.extend(
                former
                    .and_then(|former| find(&members, former))
                    .map(|member| Member { key, ..member }),
            );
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

        let mut shared = Vec::new();
        let fields = schema.fields.iter().enumerate().map(|(index, field)| {
            let slot = match Nesting::of(machine, field)? {
                Nesting::Merged => {
                    self.merged(&present(&texts(machine, field.note("takes_keys"))?), json.span)
                }
                Nesting::Plain | Nesting::FreeForm(_) => self.plain(handle, field, &members)?,
                _ => self.blocks(handle, index, &members, &mut shared)?,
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
    ) -> Outcome<Slot<'a>> {
        let machine = self.machine;
        let member = field.outlets.first().and_then(|outlet| find(members, outlet.key.as_str()));
        let Some(member) = member.filter(|member| !is_null(member.value)) else {
            return Ok(Slot::default());
        };
        let value = match field.bare {
            Some(_) => self.free_form(member, field)?,
            None => scalars::decode(machine, member.value, &field.value, member.key)?,
        };
        let is_unset = is_zero(member.value)
            && field.note("keeps_zero").is_none()
            && (field.bare.is_some()
                || self.draft.blocks[handle].default_of(machine, field).is_some());
        let value = (!is_unset).then_some(value);
        Ok(Slot { span: Some(member.key_span), value, ..Slot::default() })
    }

    fn free_form(&self, member: Member<'a>, field: &Described<'a>) -> Outcome<Node<'a>> {
        let mut members = node::members(member.value)
            .ok_or_else(|| wrong_kind(self.machine, member.value, member.key, "an object"))?;
        let leading = texts(self.machine, field.note("leading"))?;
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
        let nesting = Nesting::of(machine, field)?;
        let Some(schema) = nesting.schema() else { return Ok(slot) };
        let (name, repeats) = (field.name.as_str(), nesting.repeats());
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

    /// Reads blocks from an object. Nomad looks them up by their key, so the key overrides their
    /// name.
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
