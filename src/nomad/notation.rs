//! The names that HCL and JSON have for a job's fields, so that errors speak the file's language.

use std::cell::OnceCell;

use indexmap::IndexMap;

use super::schema::{HclForm, job_schema};
use crate::lang::data::DataFormat;
use crate::lang::diagnostic::path::Key;
use crate::lang::eval::{Addition, Described, Machine, Notation, Place, Record, Shape};
use crate::lang::resolve::Name;
use crate::lang::source::{FileId, Span};
use crate::lang::syntax::ast::{Element, Expr, ExprKind, Field, ItemKind, SegmentKind};

/// The field of Nomad's schema that a place is. None for an element, and outside the schema.
fn field_at<'a>(machine: &Machine<'a>, place: Place<'a>) -> Option<&'a Described<'a>> {
    field_on(machine, &place.keys())
}

fn field_on<'a>(machine: &Machine<'a>, path: &[Key<&str>]) -> Option<&'a Described<'a>> {
    let [Key::Name("job"), _, keys @ ..] = path else { return None };
    let (mut shape, mut field) = (Shape::Block(job_schema(machine).ok()?), None);
    for key in keys {
        let of = match (shape, *key) {
            (Shape::Block(block), Key::Name(name)) => {
                &field.insert(block.fields.iter().find(|field| field.name.as_str() == name)?).value
            }
            (Shape::Map(element) | Shape::List(element), _) => {
                field = None;
                element
            }
            _ => return None,
        };
        shape = machine.shape(of).ok()?;
    }
    field
}

pub struct Hcl;

impl<'a> Notation<'a> for Hcl {
    fn path(&self, machine: &Machine<'a>, place: Place<'a>) -> Vec<Key<&'a str>> {
        let key = |place: Place<'a>| match place {
            Place::Field(record, name) => {
                Some(self.unnamed(machine, record, name).unwrap_or_else(|| {
                    Key::Name(self.field(machine, record, name).unwrap_or(name.as_str()))
                }))
            }
            // The first of several blocks may have gone to a field of its own.
            Place::Element(&list @ Place::Field(record, _), index)
                if let Some(HclForm::Block(kind)) = field_at(machine, list).map(HclForm::of)
                    && let Some(instance) = record.known_instance()
                    && let Some(first) = instance.id_of(machine.names.intern(kind)) =>
            {
                Some(Key::Index(index as usize + usize::from(instance.is_written(first))))
            }
            _ => place.key(),
        };
        let mut keys: Vec<_> = place.outwards().filter_map(key).collect();
        keys.reverse();
        keys
    }

    fn field(
        &self,
        machine: &Machine<'a>,
        record: &'a Record<'a>,
        name: Name<'a>,
    ) -> Option<&'a str> {
        match field_at(machine, Place::Field(record, name)).map(HclForm::of) {
            Some(HclForm::Block(kind)) => Some(kind),
            Some(HclForm::None) => None,
            _ => Some(name.as_str()),
        }
    }

    fn assignment(&self, name: &str) -> String {
        format!("{name} = …")
    }

    fn lines(
        &self,
        machine: &Machine<'a>,
        holder: &[Key<&'a str>],
        fields: &[Addition<'a>],
        indent: &str,
    ) -> Option<Vec<String>> {
        let (mut lines, mut blocks) = (Vec::new(), IndexMap::<&[Name], Vec<Addition>>::new());
        let below = |names: &[Name<'a>]| {
            Vec::from_iter(
                holder.iter().copied().chain(names.iter().map(|it| Key::Name(it.as_str()))),
            )
        };
        let is_attribute = |(names, value): &&Addition| names.len() == 1 && value.is_some();
        let width =
            fields.iter().filter(is_attribute).map(|(names, _)| names[0].as_str().len()).max();
        for field @ (names, value) in fields {
            if is_attribute(&field) {
                lines.push(format!(
                    "{:width$} = {}",
                    names[0].as_str(),
                    value.as_ref()?,
                    width = width?
                ));
                continue;
            }
            let form = HclForm::of(field_on(machine, &below(&names[..1]))?);
            let (heading, rest) =
                names.split_at_checked(1 + usize::from(form == HclForm::Labelled))?;
            blocks
                .entry(heading)
                .or_default()
                .extend((!rest.is_empty()).then(|| (rest.to_vec(), value.clone())));
        }
        for (heading, fields) in blocks {
            let label =
                heading.get(1).map(|label| format!(" {}", serde_json::Value::from(label.as_str())));
            let start = format!("{}{} {{", heading[0].as_str(), label.unwrap_or_default());
            match &self.lines(machine, &below(heading), &fields, indent)?[..] {
                [] => lines.push(start + "}"),
                inner => lines.extend(
                    [start]
                        .into_iter()
                        .chain(inner.iter().map(|line| format!("{indent}{line}")))
                        .chain(["}".to_owned()]),
                ),
            }
        }
        Some(lines)
    }
}

impl Hcl {
    /// A block with no name got a key such as `check-2` from the reader. HCL knows it by position.
    fn unnamed<'a>(
        &self,
        machine: &Machine<'a>,
        blocks: &'a Record<'a>,
        key: Name<'a>,
    ) -> Option<Key<&'a str>> {
        let field = field_at(machine, blocks.place.get())
            .filter(|field| HclForm::of(field) != HclForm::Labelled)?;
        let number = key.as_str().strip_prefix(field.name.as_str())?;
        let is_made_up = number.is_empty() || number.strip_prefix('-')?.parse::<u32>().is_ok();
        is_made_up.then_some(Key::Index(blocks.known_instance()?.id_of(key)? as usize))
    }
}

pub struct Json<'a> {
    file: FileId,
    /// Parsed again only once there is an error.
    document: OnceCell<Option<&'a Expr<'a>>>,
}

impl<'a> Json<'a> {
    pub fn new(file: FileId) -> Json<'a> {
        Json { file, document: OnceCell::new() }
    }

    /// The path of the value, or of the key, that has just this span.
    fn path_to(&self, machine: &Machine<'a>, span: Span) -> Option<Vec<Key<&'a str>>> {
        let text = machine.sources.file(self.file).text;
        let parse = || DataFormat::Json.parse(machine.arena, self.file, text).ok();
        let (mut node, mut keys) = ((*self.document.get_or_init(parse))?, Vec::new());
        while node.span != span {
            let is_past = |value: &Expr| value.span.end <= span.start;
            node = match node.kind {
                ExprKind::List(elements) => {
                    let index = elements
                        .partition_point(|it| matches!(it, Element::Value(it) if is_past(it)));
                    let Element::Value(value) = elements.get(index)? else { return None };
                    keys.push(Key::Index(index));
                    value
                }
                ExprKind::Record(items) => {
                    let (key, value) =
                        items.iter().find_map(|item| match item.kind {
                            ItemKind::Field(Field {
                                path: [key], value: Some((_, value)), ..
                            }) if !is_past(value) => Some((key, value)),
                            _ => None,
                        })?;
                    let SegmentKind::Name(name) = key.kind else { return None };
                    keys.push(Key::Name(name));
                    if key.span == span {
                        break;
                    }
                    value
                }
                _ => return None,
            };
        }
        Some(keys)
    }
}

impl<'a> Notation<'a> for Json<'a> {
    /// The innermost part of the path that the file holds, and then the keys that it lacks.
    fn path(&self, machine: &Machine<'a>, place: Place<'a>) -> Vec<Key<&'a str>> {
        let find =
            |span: Option<Span>| self.path_to(machine, span.filter(|it| it.file == self.file)?);
        let mut rest = Vec::new();
        for step in place.outwards() {
            let Place::Field(record, name) = step else {
                rest.splice(..0, step.key());
                continue;
            };
            let found = find(machine.written_for(step)).or_else(|| {
                rest.insert(
                    0,
                    Key::Name(self.field(machine, record, name).unwrap_or(name.as_str())),
                );
                find(machine.span(machine.record_site(record)))
            });
            if let Some(keys) = found {
                return [keys, rest].concat();
            }
        }
        place.keys()
    }

    fn field(
        &self,
        machine: &Machine<'a>,
        record: &'a Record<'a>,
        name: Name<'a>,
    ) -> Option<&'a str> {
        match field_at(machine, Place::Field(record, name)) {
            Some(field) => field.outlets.last().map(|outlet| outlet.key.as_str()),
            None => Some(name.as_str()),
        }
    }

    fn assignment(&self, name: &str) -> String {
        format!("\"{name}\": …")
    }
}
