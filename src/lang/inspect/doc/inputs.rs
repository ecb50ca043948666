//! The inputs that a program declares, as data for a form.

use serde::Serialize;

use super::DEEPEST_SECTION;
use super::entries::Reader;
use crate::lang::eval::{Data, Fate, Machine, Record, Value};
use crate::lang::inspect::contracts;
use crate::lang::source::Site;

/// A record can hold itself in many fields, and so have more paths than any form could show.
const MOST_INPUTS: usize = 10_000;

/// One field under a file's `var`. A record stands as its fields, unless it is a `Map`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Input {
    /// What [`Compiler::var`](crate::Compiler::var) takes, such as `tag` or `db.port`.
    pub name: String,
    /// Its contract, as in `Int & >= 2`, or `Any`.
    pub contract: String,
    /// Its default as it is written. A long one is `…`, and a Secret is `(secret)`.
    pub default: Option<String>,
    /// Its `##` comment.
    pub doc: String,
    /// Whether it has no value until it is given one.
    pub is_required: bool,
    /// Whether it is a `Secret`, or holds one.
    pub is_secret: bool,
    /// Each value that it can have, if it is an enum or a Bool.
    pub choices: Vec<serde_json::Value>,
}

/// The inputs of a program's root, in the order in which they are declared.
pub fn inputs<'a>(machine: &Machine<'a>, declared: &'a Record<'a>) -> Vec<Input> {
    let (reader, mut inputs) = (Reader::new(machine, Data::Null.at(Site::NONE), None), Vec::new());
    add_inputs(&reader, declared, &[], &mut inputs);
    inputs
}

fn add_inputs<'a>(
    reader: &Reader<'_, 'a>,
    record: &'a Record<'a>,
    path: &[&str],
    inputs: &mut Vec<Input>,
) {
    let machine = reader.machine;
    let Ok(instance) = machine.instance(record) else { return };
    // A record lists its fields with values before those that have only a contract.
    let mut ids = Vec::from_iter(instance.ids());
    ids.sort_by_cached_key(|id| {
        let places = machine.history(instance, *id).into_iter();
        places.filter_map(|it| machine.span(it.write.site)).map(|it| (it.file, it.start)).min()
    });
    for id in ids {
        let Some(value) = machine.field(instance, id).transpose().map(Result::ok) else { continue };
        if inputs.len() == MOST_INPUTS {
            return;
        }
        let entry = reader.entry(instance, id);
        let path = [path, &[instance.name(id).as_str()]].concat();
        let has_fields = |record: &&'a Record<'a>| !machine.field_names(record).is_empty();
        let inner = value.and_then(Value::as_record).filter(has_fields);
        if let Some(inner) = inner.filter(|_| !entry.is_repeated && path.len() < DEEPEST_SECTION) {
            add_inputs(reader, inner, &path, inputs);
            continue;
        }
        let touches = machine.history(instance, id);
        let contracts = contracts::among(machine, &touches);
        let winner = touches.iter().find(|touch| touch.fate == Fate::Wins);
        let assignment = reader.assignment(winner, &contracts);
        let as_json = |choice| {
            machine.serialize(choice, &Default::default(), |it| serde_json::to_value(it)).ok()?.ok()
        };
        inputs.push(Input {
            name: path.join("."),
            contract: reader.spell(&contracts),
            default: assignment.split_once("= ").map(|(_, default)| default.to_owned()),
            doc: entry.item.doc.trim().to_owned(),
            is_required: winner.is_none() && value.is_none(),
            is_secret: contracts::hold_secret(machine, &contracts)
                || value.is_some_and(|it| it.is_secret()),
            choices: machine.choices(instance, id, value).into_iter().filter_map(as_json).collect(),
        });
    }
}
