//! Writes a draft as the language's tree, leaving out the defaults.

use super::decode::first_byte;
use super::draft::{Draft, Handle, JOB, Slot};
use super::{free_form, node};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Described, Machine, Outcome};
use crate::lang::source::Span;
use crate::lang::syntax::ast::*;
use crate::nomad::convert::keys::Keys;
use crate::nomad::convert::tree::{Node, Tree};
use crate::nomad::schema::Nesting;

struct Emitter<'m, 'a> {
    machine: &'m Machine<'a>,
    tree: Tree<'a>,
    draft: &'m Draft<'a>,
}

/// A block's key, and the fields that it is the default of.
struct Key<'k> {
    text: &'k str,
    fields: &'k [&'k str],
}

/// `job.ID = { … }`
pub fn job<'a>(machine: &Machine<'a>, draft: &Draft<'a>) -> Outcome<Item<'a>> {
    let emitter = Emitter { machine, tree: Tree { arena: machine.arena }, draft };
    let span = draft.blocks[JOB].span;
    let Some((id, id_span)) = emitter.text_of(JOB, "id") else {
        let problem = Problem::new(Code::MissingField, "the job has no `ID`")
            .at(first_byte(span), "Nomad would refuse this");
        return Err(machine.fault(problem));
    };
    // Nomad, too, names a job after its ID.
    let has_name = emitter.text_of(JOB, "name").is_some();
    let fields: &[&str] = if has_name { &["id", "name"] } else { &["id"] };
    let items = emitter.items(JOB, Some(Key { text: id, fields }))?;
    let tree = emitter.tree;
    let path = [tree.segment("job", id_span), tree.segment(id, id_span)];
    Ok(tree.block(&path, &items, span))
}

impl<'a> Emitter<'_, 'a> {
    fn text_of(&self, handle: Handle, field: &str) -> Option<(&'a str, Span)> {
        let value = self.draft.blocks[handle].slot(field)?.value?;
        Some((node::text(value)?, value.span))
    }

    fn items(&self, handle: Handle, key: Option<Key>) -> Outcome<Vec<Item<'a>>> {
        let (tree, block) = (self.tree, &self.draft.blocks[handle]);
        let mut items = Vec::new();
        for (field, slot) in block.fields() {
            let (name, span) = (field.name.as_str(), slot.span.unwrap_or(first_byte(block.span)));
            let value = block.written(self.machine, field, slot);
            match (key.as_ref().filter(|key| key.fields.contains(&name)), value) {
                (Some(key), Some(value)) if node::text(value) == Some(key.text) => {}
                (Some(_), None) => {
                    items.push(tree.field(name, span, tree.node(ExprKind::Null, span)))
                }
                (_, Some(value)) if field.bare.is_some() => {
                    items.push(tree.field(name, span, free_form::unwrapped(tree, value)));
                }
                (_, Some(value)) => items.push(tree.field(name, span, value)),
                (None, None) => items.extend(self.blocks(field, slot, span)?),
            }
        }
        Ok(items)
    }

    fn blocks(&self, field: &Described<'a>, slot: &Slot, span: Span) -> Outcome<Vec<Item<'a>>> {
        let (tree, name) = (self.tree, field.name.as_str());
        let handles: Vec<Handle> = self.draft.remaining(slot).collect();
        let (Some(first), Some(last)) = (handles.first(), handles.last()) else {
            return Ok(Vec::new());
        };
        let span_of = |handle: &Handle| self.draft.blocks[*handle].span;
        match Nesting::of(self.machine, field)? {
            Nesting::Keyed(_) => self.keyed(field, &handles),
            Nesting::Repeated(_) => {
                let record =
                    |handle: &Handle| Ok(tree.record(&self.items(*handle, None)?, span_of(handle)));
                let records: Vec<Node> = self.machine.all(handles.iter().map(record))?;
                let whole = Span { end: span_of(last).end, ..span_of(first) };
                Ok(vec![tree.field(name, span, tree.list(&records, whole))])
            }
            _ => {
                let items = self.items(*first, None)?;
                let is_needed = field.is_nullable || !items.is_empty();
                let item = self.nested(&[tree.segment(name, span)], &items, span_of(first));
                Ok(is_needed.then_some(item).into_iter().collect())
            }
        }
    }

    fn keyed(&self, field: &Described<'a>, handles: &[Handle]) -> Outcome<Vec<Item<'a>>> {
        let (tree, name) = (self.tree, field.name.as_str());
        let key_field = field.key_field.map(|name| name.as_str());
        let name_of = |handle: &Handle| self.text_of(*handle, key_field?);
        // Names are claimed first, so that no invented key takes one.
        let mut keys = Keys::default();
        let claimed: Vec<_> =
            handles.iter().map(|each| name_of(each).filter(|(name, _)| keys.claim(name))).collect();
        self.machine.all(handles.iter().zip(claimed).map(|(handle, claimed)| {
            let block = &self.draft.blocks[*handle];
            let (text, span) = claimed.map_or_else(
                || {
                    let hint = block.key_hint.or(name_of(handle).map(|(name, _)| name));
                    (keys.invent(hint.unwrap_or(name)), first_byte(block.span))
                },
                |(name, span)| (name.to_owned(), span),
            );
            let key = Key { text: &text, fields: key_field.as_slice() };
            let items = self.items(*handle, Some(key))?;
            let path = [tree.segment(name, span), tree.segment(&text, span)];
            Ok(self.nested(&path, &items, block.span))
        }))
    }

    /// `path = { items }`, or a longer path where the block holds just one small thing.
    fn nested(&self, path: &[Segment<'a>], items: &[Item<'a>], span: Span) -> Item<'a> {
        const LONGEST_PATH: usize = 4;
        if let [Item { kind: ItemKind::Field(only), .. }] = items
            && let Some((assignment, value)) = only.value
            && !matches!(value.kind, ExprKind::Record([_, ..]))
            && path.len() + only.path.len() <= LONGEST_PATH
        {
            return self.tree.write(&[path, only.path].concat(), assignment, value);
        }
        self.tree.block(path, items, span)
    }
}
