//! Copies a checked job out of its evaluation, as its schema and `stdlib/nomad/diff/` direct.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::tree::{Content, Fields, Node, RECEIVED, Scalar};
use super::{Definition, Location, Secrets};
use crate::lang::diagnostic::Publisher;
use crate::lang::encoding::free_form;
use crate::lang::eval::{
    Block, Data, Described, Fault, Machine, Outcome, Place, Seen, Shape, Type, Value,
};
use crate::lang::source::{Role, Site, stdlib};
use crate::lang::syntax::duration;
use crate::nomad::convert::job_schema;

/// `job` has been checked, and `name` is its key.
pub fn definition<'a>(
    machine: &Machine<'a>,
    name: &str,
    job: Value<'a>,
    secrets: Secrets,
    knows_secrets: bool,
) -> Outcome<Definition> {
    let load = |name| machine.load(&Path::new(stdlib::ROOT).join("nomad").join(name), Role::Stdlib);
    let mut reader = Reader {
        machine,
        publisher: Publisher::new(&machine.sources, Vec::new()),
        settled: load("diff/settled.jl")?,
        matching: load("diff/matching.jl")?,
        keys: load("reading/keys.jl")?,
        outer: Vec::new(),
    };
    let root = reader.block(job, job_schema(machine)?, ["", "job"])?;
    let about = reader.get(reader.matching, "about")?.ok_or(Fault::REPORTED)?;
    let (id, namespace, region, is_launcher) =
        as_data(machine, machine.invoke(about, &[job], Site::NONE)?)?;
    let (name, rules) = (name.to_owned(), as_data(machine, load("diff/effects.jl")?)?);
    Ok(Definition {
        name,
        id,
        namespace,
        region,
        root,
        rules,
        secrets,
        knows_secrets,
        is_stored: false,
        is_launcher,
    })
}

fn as_data<'a, T: DeserializeOwned>(machine: &Machine<'a>, value: Value<'a>) -> Outcome<T> {
    let json = machine.serialize(value, &Seen::default(), |value| serde_json::to_value(value))?;
    json.and_then(serde_json::from_value).map_err(|_| Fault::REPORTED)
}

/// The names of the field that holds a block's parent, and of the one that holds the block.
type Holder<'a> = [&'a str; 2];

struct Reader<'m, 'a> {
    machine: &'m Machine<'a>,
    publisher: Publisher<'m, 'a>,
    settled: Value<'a>,
    matching: Value<'a>,
    keys: Value<'a>,
    /// The blocks around the one being read, outermost first.
    outer: Vec<Value<'a>>,
}

impl<'a> Reader<'_, 'a> {
    fn get(&self, record: Value<'a>, name: &'a str) -> Outcome<Option<Value<'a>>> {
        let name = self.machine.names.intern(name);
        record.as_record().map_or(Ok(None), |record| self.machine.lookup(record, name))
    }

    fn lists(&self, list: Option<Value<'a>>, name: &str) -> Outcome<bool> {
        let names = self.machine.elements(list.and_then(Value::as_list).unwrap_or_default())?;
        Ok(names.iter().any(|each| each.as_str() == Some(name)))
    }

    fn location(&mut self, site: Site) -> Option<Location> {
        let span = self.machine.span(site).filter(|_| !site.is_stdlib())?;
        let file = Some(self.machine.sources.file(span.file)).filter(|file| !file.is_typed)?;
        Some(Location { path: file.path.clone(), line: self.publisher.line(span).0 })
    }

    fn node(&mut self, content: Content, site: Site) -> Node {
        Node { content, location: self.location(site), is_implied: false }
    }

    fn block(&mut self, value: Value<'a>, of: &Block<'a>, holder: Holder<'a>) -> Outcome<Node> {
        let machine = self.machine;
        let Some(record) = value.as_record() else { return self.free(value) };
        let outer = machine.list(self.outer.iter().rev().copied()).at(Site::NONE);
        let parent = machine.text(holder[0]).at(Site::NONE);
        let settled = match self.get(self.settled, holder[1])? {
            Some(settle) => machine.invoke(settle, &[value, outer, parent], Site::NONE)?,
            None => Data::Null.at(Site::NONE),
        };
        let zeros = self.get(self.keys, "meaningful_zeros")?.ok_or(Fault::REPORTED)?;
        let zeros = self.get(zeros, holder[1])?;

        self.outer.push(value);
        let mut fields = Fields::new();
        for field in of.fields.iter().filter(|field| field.is_merged || !field.outlets.is_empty()) {
            let name = field.name.as_str();
            let written = machine.lookup(record, field.name)?;
            let Some(mut own) = self.get(settled, name)?.or(written) else { continue };
            if let Some(choose) = field.inherit {
                own = machine.invoke(choose, &[own, outer], field.site)?;
            }
            let shape = machine.shape(&field.value)?;
            if is_zero(own, shape) && !self.lists(zeros, name)? {
                let default = machine.lookup(of.schema, field.name).ok().flatten();
                own = default.unwrap_or(Data::Null.at(Site::NONE));
            }
            let Some(mut node) = self.field(own, field, [holder[1], name])? else { continue };
            if matches!(node.content, Content::Scalar(_) | Content::Scalars(_)) {
                node.is_implied = own.site().is_stdlib()
                    && written.is_none_or(|it| {
                        it.is_null() || it.site().is_stdlib() || is_zero(it, shape)
                    });
            }
            if let Content::Block(inner) = &node.content {
                let is_own = field.is_nullable && written.is_some_and(|it| !it.is_null());
                node.is_implied = !is_own && inner.values().all(|it| it.is_implied);
            }
            if node.location.is_none() && !node.is_implied {
                node.location = self.location(machine.place_site(Place::Field(record, field.name)));
            }
            fields.insert(name.to_owned(), node);
        }
        if let Some(received) = self.get(settled, RECEIVED)?.filter(|it| !it.is_null()) {
            let mut received = as_map(self.free(received)?);
            if let Content::Map(parts) = &mut received.content {
                parts.values_mut().for_each(|part| part.is_implied = true);
            }
            fields.insert(RECEIVED.to_owned(), received);
        }
        self.outer.pop();
        Ok(self.node(Content::Block(fields), machine.record_site(record)))
    }

    fn field(
        &mut self,
        value: Value<'a>,
        field: &Described<'a>,
        holder: Holder<'a>,
    ) -> Outcome<Option<Node>> {
        let machine = self.machine;
        let mut node = match (machine.shape(&field.value)?, field.bare) {
            _ if value.is_null() => return Ok(None),
            (_, Some(bare)) => as_map(self.free(free_form(machine, value, bare)?)?),
            _ if field.is_merged => as_map(self.free(value)?),
            (Shape::List(element) | Shape::Map(element), _)
                if let Shape::Block(block) = machine.shape(element)? =>
            {
                self.named(value, field, block, holder)?
            }
            _ => self.value(value, &field.value, holder)?,
        };
        if let Content::Scalars(scalars) = &mut node.content
            && self.lists(self.get(self.matching, "sets")?, holder[1])?
        {
            scalars.sort_by(|first, second| first.text.cmp(&second.text));
            scalars.dedup();
        }
        let is_empty = match &node.content {
            Content::Scalars(scalars) => scalars.is_empty(),
            Content::Map(fields) => fields.is_empty(),
            Content::Named { blocks, .. } => blocks.is_empty(),
            _ => false,
        };
        Ok((!is_empty).then_some(node))
    }

    fn named(
        &mut self,
        container: Value<'a>,
        field: &Described<'a>,
        of: &Block<'a>,
        holder: Holder<'a>,
    ) -> Outcome<Node> {
        let machine = self.machine;
        let values = match container.as_record() {
            Some(record) => {
                machine.all(machine.members(record)?.iter().map(|it| machine.force(&it.value)))?
            }
            None => machine.elements(container.as_list().unwrap_or_default())?,
        };
        let table = self.get(self.matching, "named_by")?.ok_or(Fault::REPORTED)?;
        let listed = self.get(table, holder[1])?.and_then(Value::as_list).unwrap_or_default();
        let mut naming: Vec<&str> =
            machine.elements(listed)?.into_iter().filter_map(Value::as_str).collect();
        naming.extend(field.key_field.map(|name| name.as_str()));

        let mut blocks = Vec::new();
        for value in values.into_iter().filter(|value| !value.is_null()) {
            let mut block = self.block(value, of, holder)?;
            let mut name = Scalar { text: String::new(), is_string: true, masked: None };
            if let Content::Block(fields) = &mut block.content
                && let Some(index) = naming.iter().find_map(|name| fields.get_index_of(*name))
                && let Content::Scalar(scalar) = &fields[index].content
            {
                name = scalar.clone();
                fields[index].is_implied = true;
            }
            blocks.push((name, block));
        }
        let is_ordered = self.lists(self.get(self.matching, "ordered")?, holder[1])?;
        Ok(self.node(Content::Named { blocks, is_ordered }, Site::NONE))
    }

    /// A value that a lenient run let through may not fit its shape, and is taken as written.
    fn value(&mut self, value: Value<'a>, of: &Type<'a>, holder: Holder<'a>) -> Outcome<Node> {
        let machine = self.machine;
        let content = match (machine.shape(of)?, value.data) {
            (Shape::Block(block), _) => return self.block(value, block, holder),
            (Shape::Map(element), Data::Record(record)) => {
                let mut fields = Fields::new();
                for member in machine.members(record)? {
                    let inner = machine.force(&member.value)?;
                    if !inner.is_null() {
                        let mut node = self.value(inner, element, holder)?;
                        node.location = node.location.or_else(|| self.location(member.site));
                        fields.insert(member.name.as_str().to_owned(), node);
                    }
                }
                Content::Map(fields)
            }
            (Shape::List(element), Data::List(elements)) => {
                let (shape, values) = (machine.shape(element)?, machine.elements(elements)?);
                let scalars = values.iter().filter(|each| !each.is_null());
                match scalars.map(|each| scalar(*each, shape)).collect() {
                    Some(scalars) => Content::Scalars(scalars),
                    None => return self.free(value),
                }
            }
            (shape, _) => match scalar(value, shape) {
                Some(scalar) => Content::Scalar(scalar),
                None => return self.free(value),
            },
        };
        Ok(self.node(content, value.site()))
    }

    /// A value with no schema.
    fn free(&mut self, value: Value<'a>) -> Outcome<Node> {
        let machine = self.machine;
        let content = machine.deeper(value.site(), || {
            if let Some(record) = value.as_record() {
                let mut fields = Fields::new();
                for member in machine.members(record)? {
                    let inner = machine.force(&member.value)?;
                    if !inner.is_null() {
                        fields.insert(member.name.as_str().to_owned(), self.free(inner)?);
                    }
                }
                return Ok(Content::Block(fields));
            }
            let Some(elements) = value.as_list() else {
                return scalar(value, Shape::Any).map(Content::Scalar).ok_or(Fault::REPORTED);
            };
            let values = machine.elements(elements)?;
            Ok(match values.iter().map(|each| scalar(*each, Shape::Any)).collect() {
                Some(scalars) => Content::Scalars(scalars),
                None => Content::Elements(machine.all(values.iter().map(|it| self.free(*it)))?),
            })
        })?;
        Ok(self.node(content, value.site()))
    }
}

fn as_map(mut node: Node) -> Node {
    if let Content::Block(fields) = node.content {
        node.content = Content::Map(fields);
    }
    node
}

fn is_zero(value: Value, shape: Shape) -> bool {
    match (value.data, shape) {
        (Data::Text(text), Shape::Duration) => duration::parse(text.text) == Some(0),
        (Data::Text(text), _) => text.text.is_empty(),
        (Data::Int(0) | Data::Bool(false), shape) => !matches!(shape, Shape::Scalar),
        _ => false,
    }
}

/// None for a list or a record.
fn scalar(value: Value, shape: Shape) -> Option<Scalar> {
    let masked = match value.data {
        Data::Text(text) => text.masked.map(|masked| masked.text.to_owned()),
        _ => None,
    };
    let length = match (value.data, shape) {
        (Data::Text(text), Shape::Duration) => duration::parse(text.text),
        (Data::Int(nanoseconds), Shape::Duration) => Some(nanoseconds),
        _ => None,
    };
    let (text, is_string) = match (length, value.data) {
        (Some(length), _) => (duration::format(length), false),
        (_, Data::Text(text)) => (text.text.to_owned(), true),
        (_, Data::Null) => ("null".to_owned(), false),
        _ => (value.scalar_text()?, matches!(shape, Shape::Scalar)),
    };
    Some(Scalar { text, is_string, masked })
}
