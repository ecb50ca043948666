//! Reads a record's fields as entries: each with its contract, its default and its `##` comment.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Item;
use crate::lang::diagnostic::words;
use crate::lang::eval::{
    Data, Env, Fate, Fault, Instance, MASK, Machine, Record, State, Touch, Value,
};
use crate::lang::inspect::contracts::{self, value_of};
use crate::lang::resolve::ir::{Expr, ExprKind, Function, Mode};
use crate::lang::source::{Site, Span};
use crate::lang::syntax::doc_above;

const LONGEST_DEFAULT: usize = 60;

#[derive(Clone, Default)]
pub struct Entry<'a> {
    pub item: Item,
    /// Its own fields or, if it is repeated, those of each element.
    pub record: Option<&'a Record<'a>>,
    pub is_repeated: bool,
    /// Whether one block may stand where a list of them is taken.
    pub takes_one_alone: bool,
}

/// Where a record's first field is written, and how many it has. Rules and defaults that are merged
/// into a schema leave it the same schema.
type Identity = (Site, usize);

pub struct Reader<'m, 'a> {
    pub machine: &'m Machine<'a>,
    /// The schemas that programs can name.
    names: FxHashMap<Identity, String>,
    /// Where each other schema was first listed.
    homes: RefCell<FxHashMap<Identity, String>>,
}

impl<'m, 'a> Reader<'m, 'a> {
    pub fn new(machine: &'m Machine<'a>, index: Value<'a>, library: Option<Value<'a>>) -> Self {
        let mut reader = Reader { machine, names: FxHashMap::default(), homes: RefCell::default() };
        let stanza = machine.names.intern("stanza");
        let stanza = index.as_record().and_then(|index| machine.lookup(index, stanza).ok()?);
        for (prefix, module) in [("stanza.", stanza), ("", library)] {
            let Some(module) = module.and_then(|it| machine.instance(it.as_record()?).ok()) else {
                continue;
            };
            // A field with a contract is a use of a schema, and not its name.
            let is_bare =
                |id: &u32| contracts::among(machine, &machine.history(module, *id)).is_empty();
            for id in module.ids().filter(is_bare) {
                let record = machine.field(module, id).ok().flatten().and_then(Value::as_record);
                if let Some(identity) = record.and_then(|record| reader.identity(record)) {
                    reader.names.entry(identity).or_insert(format!("{prefix}{}", module.name(id)));
                }
            }
        }
        reader
    }

    fn identity(&self, record: &'a Record<'a>) -> Option<Identity> {
        let instance = self.machine.instance(record).ok()?;
        let first = *self.machine.history(instance, instance.ids().next()?).first()?;
        Some((first.write.site, instance.ids().len()))
    }

    pub fn name_of(&self, record: &'a Record<'a>) -> Option<&String> {
        self.names.get(&self.identity(record)?)
    }

    /// The path under which a record's fields are listed: `here`, unless it has another already.
    pub fn home(&self, record: &'a Record<'a>, here: &str) -> Option<String> {
        let (identity, mut homes) = (self.identity(record)?, self.homes.borrow_mut());
        let named = self.names.get(&identity);
        Some(named.unwrap_or_else(|| homes.entry(identity).or_insert(here.to_owned())).clone())
    }

    pub fn root(&self, value: Value<'a>) -> Entry<'a> {
        let mut entry = Entry::default();
        self.describe_value(value, &mut entry);
        entry
    }

    pub fn field(&self, record: &'a Record<'a>, name: &'a str) -> Option<Entry<'a>> {
        let instance = self.machine.instance(record).ok()?;
        Some(self.entry(instance, instance.id_of(self.machine.names.intern(name))?))
    }

    pub fn fields(&self, record: &'a Record<'a>) -> Vec<Entry<'a>> {
        let Ok(instance) = self.machine.instance(record) else { return Vec::new() };
        let mut entries: Vec<Entry> = instance.ids().map(|id| self.entry(instance, id)).collect();
        let has_topics = entries.iter().any(|entry| entry.item.is_function)
            && entries.windows(2).any(|pair| pair[0].item.topic != pair[1].item.topic);
        if !has_topics {
            entries.iter_mut().for_each(|entry| entry.item.topic = None);
        }
        entries
    }

    pub(super) fn entry(&self, instance: &'a Instance<'a>, id: u32) -> Entry<'a> {
        let machine = self.machine;
        let all = machine.history(instance, id);
        let is_sure = |touch: &Touch| !matches!(touch.fate, Fate::Doubtful | Fate::Skipped);
        let touches: Vec<Touch> = all.iter().copied().filter(is_sure).collect();
        let file = all.first().and_then(|touch| machine.span(touch.write.site));
        let topic = file.and_then(|span| {
            Some(machine.sources.file(span.file).path.file_stem()?.to_string_lossy().into_owned())
        });
        let item = Item {
            name: instance.name(id).to_string(),
            doc: all.iter().find_map(|touch| self.doc(touch)).unwrap_or_default(),
            topic,
            ..Item::default()
        };
        let mut entry = Entry { item, ..Entry::default() };

        let contracts = contracts::among(machine, &touches);
        for remark in contracts::remarks(machine, &contracts) {
            entry.item.doc = format!("{} {remark}", entry.item.doc.trim_end());
        }
        let winner = touches.iter().find(|touch| touch.fate == Fate::Wins);
        let is_default = winner.is_some_and(|touch| touch.write.mode == Mode::Default);
        if touches.is_empty() {
            entry.item.signature = self.conditional(&all);
        } else if contracts.is_empty() && !is_default || touches.iter().all(Touch::is_path) {
            match machine.field(instance, id) {
                // A string is shown as it is written, and not with what went into it.
                Ok(Some(value)) if value.as_str().is_none() => {
                    self.describe_value(value, &mut entry)
                }
                _ => entry.item.signature = self.assignment(winner, &contracts),
            }
        } else {
            self.describe_declaration(&touches, &contracts, &mut entry);
            entry.item.signature += &self.assignment(winner, &contracts);
            entry.item.is_required &= winner.is_none();
        }
        entry
    }

    /// A field that only some branch has.
    fn conditional(&self, touches: &[Touch<'a>]) -> String {
        let contract = touches.iter().find(|touch| touch.write.mode == Mode::Contract);
        let contract = contract.filter(|touch| !touch.is_path());
        let spelled = contract.map(|touch| match value_of(self.machine, touch) {
            Some(contract) => format!(": {}", self.spell(&[contract])),
            None => format!(": {}", self.source(touch.write.value)),
        });
        spelled.unwrap_or_default() + " (under a condition)"
    }

    fn describe_declaration(
        &self,
        touches: &[Touch<'a>],
        contracts: &[Value<'a>],
        entry: &mut Entry<'a>,
    ) {
        let machine = self.machine;
        let declared: Vec<Touch> = touches.iter().copied().filter(|it| !it.is_path()).collect();
        let declared = contracts::among(machine, &declared);
        if !declared.is_empty() {
            entry.item.signature = format!(": {}", self.spell(&declared));
        }
        let takes = |data: Data<'a>| {
            let value = data.at(Site::NONE);
            declared.iter().all(|contract| machine.accepts(*contract, value) == Ok(true))
        };
        let (takes_list, takes_record) =
            (takes(machine.list([])), takes(Data::Record(machine.merge(&[]))));
        entry.item.is_required = !takes(Data::Null) && !takes_list && !takes_record;
        entry.is_repeated = takes_list || entry.item.signature.contains("Map(");
        entry.takes_one_alone = takes_list && takes_record;

        // A block's defaults may be written by the record around it.
        let given = touches.iter().filter(|touch| touch.write.mode == Mode::Define);
        let given = given.filter_map(|touch| value_of(machine, touch)?.as_record());
        let schema = contracts::schema_in(machine, contracts);
        let records: Vec<_> =
            schema.into_iter().chain(given.filter(|_| !entry.is_repeated)).collect();
        entry.record = (!records.is_empty()).then(|| machine.merge(&records));
    }

    fn describe_value(&self, value: Value<'a>, entry: &mut Entry<'a>) {
        entry.item.is_function = matches!(value.data, Data::Closure(_) | Data::Primitive(_));
        entry.item.signature = match value.data {
            Data::Closure(closure) => self.signature(closure.function, closure.env),
            Data::Primitive(_) => "(…)".to_owned(),
            Data::Record(record) if self.machine.element_of(record).is_none() => {
                entry.record = Some(record);
                String::new()
            }
            _ => {
                entry.record = contracts::schema_in(self.machine, &[value]);
                format!(" = {}", self.spell(&[value]))
            }
        };
    }

    fn signature(&self, function: &'a Function<'a>, env: Env<'a>) -> String {
        let machine = self.machine;
        let unknown = function.parameters.iter().map(|_| State::Failed(Fault::REPORTED));
        let frame = machine.frame(env, machine.thunks(unknown));
        let contract = |expression: Option<&'a Expr<'a>>| {
            let Some(expression) = expression else { return (String::new(), false) };
            match machine.evaluate(expression, frame) {
                Ok(contract) => (
                    format!(": {}", self.spell(&[contract])),
                    contracts::hold_secret(machine, &[contract]),
                ),
                Err(_) => (format!(": {}", self.source(expression)), false),
            }
        };
        let parameters = function.parameters.iter().map(|parameter| {
            let (spelled, is_secret) = contract(parameter.contract);
            let default = parameter.default.map(|it| format!(" ?= {}", self.given(it, is_secret)));
            format!("{}{spelled}{}", parameter.name, default.unwrap_or_default())
        });
        format!("({}){}", parameters.collect::<Vec<_>>().join(", "), contract(function.result).0)
    }

    pub(super) fn assignment(&self, winner: Option<&Touch<'a>>, contracts: &[Value<'a>]) -> String {
        let Some(touch @ Touch { write, .. }) = winner else { return String::new() };
        // Evaluation finds the secrets that are passed to functions.
        value_of(self.machine, touch);
        let given = || self.given(write.value, contracts::hold_secret(self.machine, contracts));
        match (write.mode, write.value.kind) {
            (Mode::Define, ExprKind::Braces(_)) => String::new(),
            (Mode::Default, _) => format!(" ?= {}", given()),
            _ => format!(" = {}", given()),
        }
    }

    /// A default as it is written, since it may read other fields. Braces may declare secrets.
    fn given(&self, expression: &Expr, is_secret: bool) -> String {
        let text = self.source(expression);
        let holds = |secret: &Span| {
            self.machine.span(expression.site).is_some_and(|it| it.contains(*secret))
        };
        match expression.kind {
            _ if is_secret || self.machine.hidden().iter().any(holds) => MASK.text.to_owned(),
            ExprKind::Text(text) => words::quoted(text.text),
            _ if text.len() > LONGEST_DEFAULT || text.contains("Secret") => "…".to_owned(),
            _ => text,
        }
    }

    fn source(&self, expression: &Expr) -> String {
        self.source_at(expression.site)
    }

    /// On one line.
    pub fn source_at(&self, site: Site) -> String {
        let text = self.machine.span(site).map(|span| self.machine.sources.text(span));
        text.unwrap_or_default().lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// The comment above `a.b.c = 1` is about `c`.
    fn doc(&self, touch: &Touch) -> Option<String> {
        let span = self.machine.span(touch.write.site).filter(|_| !touch.is_path())?;
        let text = self.machine.sources.file(span.file).text;
        let before = text.get(..span.start as usize)?.rsplit('\n').next()?.trim_start();
        let is_dotted = before.ends_with('.') && !before.contains([' ', '{']);
        let start = span.start as usize - if is_dotted { before.len() } else { 0 };
        doc_above(text, start).filter(|_| !touch.write.is_pattern())
    }
}
