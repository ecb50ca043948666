//! Which schema the body of an HCL block has, and which of its fields HCL can write.

use super::scan::{Entry, Scanned};
use crate::ide::about::About;
use crate::ide::session::Session;
use crate::lang::eval::{Described, Record, State};
use crate::lang::source::Site;
use crate::nomad::schema::{HclForm, blocks_named, job_schema};

#[derive(Clone, Copy)]
pub struct Body<'s, 'a> {
    session: &'s Session<'s, 'a>,
    schema: &'a Record<'a>,
    /// The field that the block's label stands for.
    label: Option<&'a str>,
    is_job: bool,
}

impl<'s, 'a> Body<'s, 'a> {
    /// The body of a job, or of a block inside one.
    pub fn of(
        session: &'s Session<'s, 'a>,
        file: &Scanned<'a>,
        text: &'a str,
        block: usize,
    ) -> Option<Self> {
        let lineage = file.lineage(Some(block));
        let (job, inner) = lineage.split_first()?;
        let schema =
            job_schema(session.machine).ok().filter(|_| file.entries[*job].name == "job")?.schema;
        let mut body = Body { session, schema, label: None, is_job: true };
        for entry in inner.iter().map(|index| &file.entries[*index]) {
            if !is_content(file, entry) {
                let driver = file.children(entry.parent).find(|it| it.name == "driver");
                let driver = driver.and_then(|it| text[it.inside.clone()?].split('"').nth(1));
                body = body.inner(kind(entry), driver)?;
            }
        }
        Some(body)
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
        Some(Body { schema, label, is_job: false, ..self })
    }

    /// The field that a block or an argument writes, with its body: a job's lone task is a group's.
    fn field(self, name: &str) -> Option<(Self, &'a Described<'a>)> {
        let owner = if self.is_job && name == "task" { self.inner("group", None)? } else { self };
        Some((owner, blocks_named(self.session.machine.describe(owner.schema).ok()?, name)?))
    }

    pub fn about(self, name: &str) -> Option<About> {
        let (owner, field) = self.field(name)?;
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

/// `dynamic "port"` makes blocks of the kind `port`.
pub fn kind<'a>(entry: &Entry<'a>) -> &'a str {
    entry.label.as_ref().filter(|_| entry.name == "dynamic").map_or(entry.name, |(label, _)| label)
}

fn is_content(file: &Scanned, entry: &Entry) -> bool {
    entry.name == "content"
        && entry.parent.is_some_and(|outer| file.entries[outer].name == "dynamic")
}
