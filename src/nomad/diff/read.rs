//! Copies a checked job out of its evaluation, as its schema and `stdlib/nomad/diff/` direct.

use serde::de::DeserializeOwned;

use super::effects::Notes;
use super::tree::{Content, Fields, Node, RECEIVED, Scalar};
use super::{Definition, Effect, Location, Secrets};
use crate::lang::diagnostic::Publisher;
use crate::lang::encoding::{elements, free_form_with};
use crate::lang::eval::{
    Block, Data, Described, Fault, Machine, Outcome, Place, Seen, Shape, Thunk, Type, Value,
};
use crate::lang::source::Site;
use crate::lang::syntax::duration;
use crate::nomad::schema::{Nesting, field_of, job_schema, load, text_note};

/// What stands for a value that is unknown. It equals itself, and no string that a job holds.
const UNKNOWN: &str = "(unknown)";

/// `job` has been checked, and `name` is its key.
pub fn definition<'a>(
    machine: &Machine<'a>,
    name: &str,
    job: Value<'a>,
    secrets: Secrets,
    knows_secrets: bool,
) -> Outcome<Definition> {
    let mut reader = Reader {
        machine,
        publisher: Publisher::new(&machine.sources, Vec::new()),
        settled: load(machine, "diff/settled.jl")?,
        notes: Notes::NONE,
        outer: Vec::new(),
    };
    let root = reader.block(job, job_schema(machine)?, ["", "job"])?;
    let about = load(machine, "diff/about.jl")?;
    let (id, namespace, region, is_launcher) =
        as_data(machine, machine.invoke(about, &[job], Site::NONE)?)?;
    let exceptions = as_data(machine, load(machine, "diff/exceptions.jl")?)?;
    Ok(Definition {
        name: name.to_owned(),
        id,
        namespace,
        region,
        root,
        exceptions,
        secrets,
        knows_secrets,
        is_stored: false,
        without_policies: None,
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
    /// The notes that apply to the field being read.
    notes: Notes,
    /// The blocks around the one being read, outermost first.
    outer: Vec<Value<'a>>,
}

impl<'a> Reader<'_, 'a> {
    fn location(&mut self, site: Site) -> Option<Location> {
        let span = self.machine.span(site).filter(|_| !site.is_stdlib())?;
        let file = Some(self.machine.sources.file(span.file)).filter(|file| !file.is_typed)?;
        Some(Location { path: file.path.clone(), line: self.publisher.line(span).0 })
    }

    /// The value, or [`UNKNOWN`] if it depends on an unknown value.
    fn known(&self, value: Outcome<Value<'a>>) -> Outcome<Value<'a>> {
        let machine = self.machine;
        value.or_else(|fault| {
            machine.pass_over_unknown(fault).map(|()| machine.text(UNKNOWN).at(Site::NONE))
        })
    }

    /// [`UNKNOWN`] for a record too, if it cannot be told which fields it has.
    fn with_known_names(&self, value: Value<'a>) -> Outcome<Value<'a>> {
        let members = value.as_record().map(|record| self.machine.members(record)).transpose();
        self.known(members.map(|_| value))
    }

    fn or_unknown(&self, value: Option<Outcome<Value<'a>>>) -> Outcome<Option<Value<'a>>> {
        value.map(|value| self.known(value)).transpose()
    }

    fn elements(&self, list: &'a [Thunk<'a>]) -> Outcome<Vec<Value<'a>>> {
        list.iter().map(|element| self.known(self.machine.force(element))).collect()
    }

    fn node(&mut self, content: Content, site: Site) -> Node {
        Node { content, location: self.location(site), is_implied: false, notes: self.notes }
    }

    fn block(&mut self, value: Value<'a>, of: &Block<'a>, holder: Holder<'a>) -> Outcome<Node> {
        let machine = self.machine;

        let Some(record) = value.as_record() else { return self.free(value) };
        let outer = machine.list(self.outer.iter().rev().copied()).at(Site::NONE);
        let parent = machine.text(holder[0]).at(Site::NONE);
        let settled = match field_of(machine, self.settled, holder[1])? {
            Some(settle) => {
                self.known(machine.invoke(settle, &[value, outer, parent], Site::NONE))?
            }
            None => Data::Null.at(Site::NONE),
        };
        debug_assert!(names_only_fields(machine, settled, of), "`{}` in settled.jl", holder[1]);

        self.outer.push(value);
        let (mut fields, notes) = (Fields::new(), self.notes);
        let is_sent = |field: &Described| field.is_merged || !field.outlets.is_empty();
        for field in of.fields.iter().filter(|it| is_sent(it) && it.note("is_discarded").is_none())
        {
            self.notes = notes.with(field);
            let name = field.name.as_str();
            let written = self.or_unknown(machine.lookup(record, field.name).transpose())?;
            let settled = self.or_unknown(field_of(machine, settled, name).transpose())?;
            let is_partly_known = written.is_some_and(|it| !it.is_null());
            let settled = settled.filter(|it| !is_partly_known || it.as_str() != Some(UNKNOWN));
            let Some(mut own) = settled.or(written) else { continue };
            if let Some(choose) = field.inherit {
                own = self.known(machine.invoke(choose, &[own, outer], field.site))?;
            }
            let shape = machine.shape(&field.value)?;
            if is_zero(own, shape) && field.note("keeps_zero").is_none() {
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
        let received = self.or_unknown(field_of(machine, settled, RECEIVED).transpose())?;
        if let Some(received) = received.filter(|it| !it.is_null()) {
            self.notes = Notes { effect: Effect::Restart, ..notes };
            let mut received = as_map(self.free(received)?);
            if let Content::Map(parts) = &mut received.content {
                parts.values_mut().for_each(|part| part.is_implied = true);
            }
            fields.insert(RECEIVED.to_owned(), received);
        }
        self.outer.pop();
        self.notes = notes;
        Ok(self.node(Content::Block(fields), machine.record_site(record)))
    }

    fn field(
        &mut self,
        value: Value<'a>,
        field: &Described<'a>,
        holder: Holder<'a>,
    ) -> Outcome<Option<Node>> {
        let machine = self.machine;
        let mut node = match Nesting::of(machine, field)? {
            _ if value.is_null() => return Ok(None),
            _ if value.as_str() == Some(UNKNOWN) => self.free(value)?,
            Nesting::FreeForm(bare) => {
                let value = free_form_with(machine, value, bare, &|part| {
                    self.with_known_names(self.known(part)?)
                });
                let value = self.known(value)?;
                as_map(self.free(value)?)
            }
            Nesting::Merged => as_map(self.free(value)?),
            Nesting::Repeated(block) | Nesting::Keyed(block) => {
                self.named(value, field, block, holder)?
            }
            Nesting::Block(_) | Nesting::Plain => self.value(value, &field.value, holder)?,
        };
        node.notes = self.notes.of_blocks(field);
        if let Content::Scalars(scalars) = &mut node.content
            && text_note(field, "order") == Some("ignored")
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
        let values = match elements(machine, container) {
            Ok(values) => values,
            Err(fault) => return self.free(self.known(Err(fault))?),
        };
        let marked = of.fields.iter().filter(|inner| inner.note("names_block").is_some());
        let naming = Vec::from_iter(marked.map(|inner| inner.name).chain(field.key_field));

        let mut blocks = Vec::new();
        for value in values.into_iter().filter(|value| !value.is_null()) {
            let mut block = self.block(value, of, holder)?;
            let mut name = Scalar { text: String::new(), is_string: true, masked: None };
            if let Content::Block(fields) = &mut block.content
                && let Some(index) =
                    naming.iter().find_map(|name| fields.get_index_of(name.as_str()))
                && let Content::Scalar(scalar) = &fields[index].content
            {
                name = scalar.clone();
                fields[index].is_implied = true;
            }
            block.notes = self.notes.of_blocks(field);
            blocks.push((name, block));
        }
        let is_ordered = text_note(field, "order") == Some("counts");
        Ok(self.node(Content::Named { blocks, is_ordered }, Site::NONE))
    }

    /// A value that a lenient run let through may not fit its shape, and is taken as written.
    fn value(&mut self, value: Value<'a>, of: &Type<'a>, holder: Holder<'a>) -> Outcome<Node> {
        let machine = self.machine;
        let shape = machine.shape(of)?;
        if let Shape::Block(block) = shape {
            return self.block(value, block, holder);
        }
        let value = self.with_known_names(value)?;
        let content = match (shape, value.data) {
            (Shape::Map(element), Data::Record(record)) => {
                let mut fields = Fields::new();
                for member in machine.members(record)? {
                    let inner = self.known(machine.force(&member.value))?;
                    if !inner.is_null() {
                        let mut node = self.value(inner, element, holder)?;
                        node.location = node.location.or_else(|| self.location(member.site));
                        fields.insert(member.name.as_str().to_owned(), node);
                    }
                }
                Content::Map(fields)
            }
            (Shape::List(element), Data::List(elements)) => {
                let (shape, values) = (machine.shape(element)?, self.elements(elements)?);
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
        let value = self.with_known_names(value)?;
        let content = machine.deeper(value.site(), || {
            if let Some(record) = value.as_record() {
                let mut fields = Fields::new();
                for member in machine.members(record)? {
                    let inner = self.known(machine.force(&member.value))?;
                    if !inner.is_null() {
                        fields.insert(member.name.as_str().to_owned(), self.free(inner)?);
                    }
                }
                return Ok(Content::Block(fields));
            }
            let Some(elements) = value.as_list() else {
                return scalar(value, Shape::Any).map(Content::Scalar).ok_or(Fault::REPORTED);
            };
            let values = self.elements(elements)?;
            Ok(match values.iter().map(|each| scalar(*each, Shape::Any)).collect() {
                Some(scalars) => Content::Scalars(scalars),
                None => Content::Elements(machine.all(values.iter().map(|it| self.free(*it)))?),
            })
        })?;
        Ok(self.node(content, value.site()))
    }
}

/// Whether a result of `settled.jl` replaces only fields that its block has.
fn names_only_fields<'a>(machine: &Machine<'a>, settled: Value<'a>, of: &Block<'a>) -> bool {
    let members = settled.as_record().and_then(|record| machine.members(record).ok());
    members.into_iter().flatten().all(|member| {
        member.name.as_str() == RECEIVED || of.fields.iter().any(|it| it.name == member.name)
    })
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
        (_, Data::Text(text)) => {
            (text.text.to_owned(), text.text != UNKNOWN || value.site() != Site::NONE)
        }
        (_, Data::Null) => ("null".to_owned(), false),
        _ => (value.scalar_text()?, matches!(shape, Shape::Scalar)),
    };
    Some(Scalar { text, is_string, masked })
}
