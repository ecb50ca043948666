//! Which schema the body of an HCL block has, and which of its fields HCL can write.

use super::scan::{Entry, Scanned};
use crate::ide::about::About;
use crate::ide::completion::declared::{Reference, Side};
use crate::ide::session::Session;
use crate::ide::snippets::{DEEPEST_SNIPPET, Form, Repetition, Sketch, usual_fields};
use crate::lang::eval::{Described, Record, Shape, State};
use crate::lang::source::Site;
use crate::nomad::schema::{HclForm, Nesting, blocks_named};

/// What stands at the top of a file.
pub const TOP: &str = "nomad/editor/hcl_file.jl";

#[derive(Clone, Copy)]
pub struct Body<'s, 'a> {
    session: &'s Session<'s, 'a>,
    schema: &'a Record<'a>,
    /// The field that the block's label stands for.
    label: Option<&'a str>,
    is_job: bool,
}

impl<'s, 'a> Body<'s, 'a> {
    /// The body of a block or, with none, of the file.
    pub fn of(
        session: &'s Session<'s, 'a>,
        file: &Scanned<'a>,
        text: &'a str,
        block: Option<usize>,
    ) -> Option<Self> {
        let schema = session.field(session.stdlib(TOP)?, "file")?.as_record()?;
        let mut body = Body { session, schema, label: None, is_job: false };
        for entry in file.lineage(block).iter().map(|index| &file.entries[*index]) {
            if !is_content(file, entry) {
                body = body.inner(kind(entry), driver_in(file, text, entry.parent))?;
            }
        }
        Some(body)
    }

    /// The body of a `dynamic` block, around its `content`.
    pub fn of_dynamic(session: &'s Session<'s, 'a>) -> Option<Self> {
        let schema = session.field(session.stdlib(TOP)?, "dynamic")?.as_record()?;
        Some(Body { session, schema, label: None, is_job: false })
    }

    fn inner(self, kind: &str, driver: Option<&str>) -> Option<Self> {
        let machine = self.session.machine;
        let (owner, field) = self.field(kind)?;
        let driver = driver.map(|name| State::Done(machine.text(name).at(Site::NONE)));
        let setting = driver.map(|driver| (machine.names.intern("driver"), Site::NONE, driver));
        let outer = machine.merge(&[owner.schema, machine.table(setting, Site::NONE).as_record()?]);
        let schema = self.session.reader().field(outer, field.name.as_str())?.record?;
        let label = field
            .key_field
            .filter(|_| HclForm::of(field) == HclForm::Labelled)
            .map(|it| it.as_str());
        Some(Body { schema, label, is_job: kind == "job", ..self })
    }

    /// The field that a block or an argument writes, with its body: a job's lone task is a group's.
    fn field(self, name: &str) -> Option<(Self, &'a Described<'a>)> {
        let owner = if self.is_job && name == "task" { self.inner("group", None)? } else { self };
        Some((owner, blocks_named(self.session.machine.describe(owner.schema).ok()?, name)?))
    }

    pub fn about(self, name: &str) -> Option<About> {
        let (owner, field) = self.field(name)?;
        // A `network` block goes in the list `networks`, but the field of its own name describes it.
        let all = self.session.machine.describe(owner.schema).ok()?.fields;
        let field = all.iter().find(|it| it.name.as_str() == name).unwrap_or(field);
        let entry = self.session.reader().field(owner.schema, field.name.as_str())?;
        let about = About::documented(entry, self.session.machine.span(field.site));
        Some(About { name: name.to_owned(), ..about })
    }

    /// The names of its arguments and blocks.
    pub fn names(self) -> Vec<&'a str> {
        let fields =
            self.session.machine.describe(self.schema).map_or(&[][..], |block| block.fields);
        let name = |field: &Described<'a>| match HclForm::of(field) {
            HclForm::None => None,
            HclForm::Block(name) => Some(name),
            _ => Some(field.name.as_str()).filter(|name| Some(*name) != self.label),
        };
        Vec::from_iter(fields.iter().filter_map(name).collect::<indexmap::IndexSet<_>>())
    }

    pub fn is_block(self, name: &str) -> bool {
        let machine = self.session.machine;
        self.field(name).is_some_and(|(_, field)| {
            HclForm::of(field) != HclForm::Attribute
                && (!matches!(Nesting::of(machine, field), Ok(Nesting::Plain))
                    || matches!(machine.shape(&field.value), Ok(Shape::Map(_))))
        })
    }

    /// Whether a body may have several blocks of a name.
    pub fn repeats(self, name: &str) -> bool {
        let nesting = self.field(name).and_then(|it| Nesting::of(self.session.machine, it.1).ok());
        name != "job" && !matches!(nesting, Some(Nesting::Block(_) | Nesting::FreeForm(_)))
    }

    /// A block or an argument, as a snippet would write it.
    pub fn sketch(self, name: &'a str, driver: Option<&str>, depth: usize) -> Option<Sketch> {
        let (session, (_, field)) = (self.session, self.field(name)?);
        let form = if self.is_block(name) {
            let (inner, is_labelled) =
                (self.inner(name, driver), HclForm::of(field) == HclForm::Labelled);
            let mut usual = usual_fields(session, field.name.as_str());
            usual.extend(field.key_field.map(|it| it.as_str()));
            let fields = inner.filter(|_| depth < DEEPEST_SNIPPET).into_iter().flat_map(|inner| {
                let is_required = |it| {
                    session.reader().field(inner.schema, it).is_some_and(|it| it.item.is_required)
                };
                let due =
                    inner.names().into_iter().filter(|it| usual.contains(it) || is_required(it));
                Vec::from_iter(due.filter_map(|it| inner.sketch(it, None, depth + 1)))
            });
            Form::Block(
                if is_labelled { Repetition::Keyed } else { Repetition::Once },
                fields.collect(),
            )
        } else if let Ok(Shape::String | Shape::Scalar | Shape::Duration) =
            session.machine.shape(&field.value)
        {
            let declared = session.machine.span(field.site).filter(|_| depth > 0);
            let reference = declared.and_then(|it| Reference::of(session, it, Side::Values));
            let known = reference.and_then(|it| it.known(session)).unwrap_or_default();
            let choices = self.choices(name).into_iter().map(|it| it.trim_matches('"').to_owned());
            Form::Text(choices.chain(known).filter(|it| !it.is_empty()).collect())
        } else {
            Form::Other
        };
        Some(Sketch { name: name.to_owned(), form })
    }

    /// The values of an enum or a Bool, as they are written.
    pub fn choices(self, name: &'a str) -> Vec<String> {
        let machine = self.session.machine;
        let Ok(instance) = machine.instance(self.schema) else { return Vec::new() };
        let choices = instance
            .id_of(machine.names.intern(name))
            .map(|id| machine.choices(instance, id, None));
        choices.into_iter().flatten().map(|choice| machine.show(choice)).collect()
    }
}

/// The driver that a block names, which decides what its `config` holds.
pub fn driver_in<'t>(file: &Scanned, text: &'t str, block: Option<usize>) -> Option<&'t str> {
    let driver = file.children(block).find(|it| it.name == "driver")?;
    text[driver.inside.clone()?].split('"').nth(1)
}

/// `dynamic "port"` makes blocks of the kind `port`.
pub fn kind<'a>(entry: &Entry<'a>) -> &'a str {
    entry.label.as_ref().filter(|_| entry.name == "dynamic").map_or(entry.name, |(label, _)| label)
}

fn is_content(file: &Scanned, entry: &Entry) -> bool {
    entry.name == "content"
        && entry.parent.is_some_and(|outer| file.entries[outer].name == "dynamic")
}
