//! `jobc doc`: what a schema, a function or a library offers, read from its source.

pub mod entries;
mod inputs;
mod markdown;
mod spelling;
mod terminal;

use std::fmt;

use serde::Serialize;

use self::entries::{Entry, Reader};
pub use self::inputs::{Input, inputs};
use super::path::{Key, Path};
use super::{joined, quietly};
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::eval::{Fault, Machine, Outcome, Record, Value};

/// A schema can contain itself, or make new ones without end.
const DEEPEST_SECTION: usize = 8;
const MOST_SECTIONS: usize = 400;

/// The documentation of a schema, a field, a function or a library.
///
/// Its `Display` is text for a terminal, with no final newline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Documentation {
    /// The subject, and then what is nested in it.
    sections: Vec<Section>,
    is_index: bool,
}

impl Documentation {
    /// The subject, and then each block that is nested in it.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// A page that has every nested block too, with no final newline.
    pub fn to_markdown(&self) -> String {
        joined(&markdown::page(&self.sections))
    }
}

impl fmt::Display for Documentation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&joined(&terminal::page(&self.sections[0], self.is_index)))
    }
}

/// One schema, field, function or library in a [`Documentation`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// As in `stanza.group.network`.
    pub path: String,
    /// What the section is about.
    pub subject: Item,
    /// Its fields and functions.
    pub items: Vec<Item>,
}

/// A field or a function, as text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Item {
    /// Its name in the record that has it.
    pub name: String,
    /// What follows the name: `: Nat ?= 1`, or `(list, separator)`.
    pub signature: String,
    /// Its `##` comment. Indented lines are examples.
    pub doc: String,
    /// Whether it is a field that must be given a value.
    pub is_required: bool,
    /// Whether it is a function.
    pub is_function: bool,
    /// The path under which its own fields are listed.
    pub block: Option<String>,
    /// The name of its file, if the items of its record come from several.
    #[serde(skip)]
    topic: Option<String>,
}

/// `index` names all that is built in. With a `library`, the path starts there.
pub fn document<'a>(
    machine: &Machine<'a>,
    index: Value<'a>,
    library: Option<(&str, Value<'a>)>,
    path: &Path<'a>,
) -> Outcome<Documentation> {
    quietly(machine, || {
        let reader = Reader::new(machine, index, library.map(|(_, library)| library));
        let (title, root) = library.unwrap_or(("", index));
        let entry = find(machine, &reader, reader.root(root), path, library.is_none())?;
        let mut sections = Vec::new();
        add_sections(&reader, path.whole(), entry, 0, &mut sections);
        if path.keys.is_empty() {
            title.clone_into(&mut sections[0].path);
        }
        Ok(Documentation { sections, is_index: library.is_none() && path.keys.is_empty() })
    })
}

fn find<'a>(
    machine: &Machine<'a>,
    reader: &Reader<'_, 'a>,
    mut entry: Entry<'a>,
    path: &Path<'a>,
    is_built_in: bool,
) -> Outcome<Entry<'a>> {
    let mut may_have_key = false;
    for (depth, key) in path.keys.iter().enumerate() {
        let names = entry.record.map(|record| machine.field_names(record)).unwrap_or_default();
        let field = match *key {
            Key::Name(name) => entry.record.and_then(|record| reader.field(record, name)),
            _ => None,
        };
        // `group.web.count` and `constraints[0].value` are as good as `group.count`.
        let is_key = match path.keys[depth..] {
            [Key::Index(_), ..] => true,
            [_, Key::Name(next), ..] => names.contains(&next),
            _ => false,
        };
        match field {
            Some(field) => (may_have_key, entry) = (field.is_repeated, field),
            None if may_have_key && is_key => may_have_key = false,
            None if is_built_in && depth == 0 => {
                return Err(no_topic(machine, reader, &entry, path));
            }
            None => return Err(path.unknown(machine, depth, &names)),
        }
    }
    Ok(entry)
}

/// `check` is most likely meant as `stanza.check`.
fn no_topic<'a>(
    machine: &Machine<'a>,
    reader: &Reader<'_, 'a>,
    index: &Entry<'a>,
    path: &Path<'a>,
) -> Fault {
    let word = path.prefix(1);
    let names_in = |record: Option<&'a Record<'a>>| {
        record.map(|record| machine.field_names(record)).unwrap_or_default()
    };
    let topics = names_in(index.record);
    let holds_it = |topic: &&&'a str| {
        let topic = index.record.and_then(|record| reader.field(record, topic));
        names_in(topic.and_then(|topic| topic.record)).contains(&word.as_str())
    };
    let help = match topics.iter().find(holds_it) {
        Some(topic) => Some(format!("did you mean `{topic}.{word}`?").into()),
        None => words::suggest(&word, &topics, "the topics are"),
    };
    let problem = Problem::new(Code::NoSuchField, format!("there is no topic `{word}`"));
    path.refuse(machine, 0, problem.maybe_help(help))
}

fn add_sections<'a>(
    reader: &Reader<'_, 'a>,
    path: String,
    entry: Entry<'a>,
    depth: usize,
    sections: &mut Vec<Section>,
) {
    let mut fields = entry.record.map(|record| reader.fields(record)).unwrap_or_default();
    let mut nested = Vec::new();
    for field in &mut fields {
        let own = format!("{path}.{}", field.item.name).trim_start_matches('.').to_owned();
        let Some(record) = field.record else { continue };
        let has_room = depth < DEEPEST_SECTION && sections.len() + nested.len() < MOST_SECTIONS;
        field.item.block = reader.home(record, &own);
        if field.item.block.as_ref() == Some(&own) && has_room {
            nested.push((own, field.clone()));
        }
    }
    let items = fields.into_iter().map(|field| field.item).collect();
    sections.push(Section { path, subject: entry.item, items });
    for (path, field) in nested {
        add_sections(reader, path, field, depth + 1, sections);
    }
}

impl Item {
    /// The doc as paragraphs, and its examples, which are the indented lines.
    fn prose_and_examples(&self) -> (Vec<String>, Vec<&str>) {
        let (examples, prose): (Vec<&str>, Vec<&str>) =
            self.doc.lines().partition(|line| line.starts_with("    "));
        let paragraphs = prose.split(|line| line.is_empty()).map(|lines| lines.join(" "));
        let mut paragraphs: Vec<String> = paragraphs.filter(|text| !text.is_empty()).collect();
        match paragraphs.first_mut() {
            Some(first) if self.is_required => first.insert_str(0, "Required. "),
            None if self.is_required => paragraphs.push("Required.".to_owned()),
            _ => {}
        }
        (paragraphs, examples.into_iter().map(|line| &line[4..]).collect())
    }
}
