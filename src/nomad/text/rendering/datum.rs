//! The values of a running template, with Go's types. A type is its name, such as `[]string`.

use std::collections::BTreeMap;

use super::run::{Done, Run, Stop};

#[derive(Clone, Copy)]
pub struct Datum<'a> {
    pub form: Form<'a>,
    pub is_secret: bool,
    /// Whether an empty list or map is Go's nil, which is `null` in JSON.
    pub is_nil: bool,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    Nil,
    NilPointer(&'a str),
    Bool(bool),
    Int(i64, &'a str),
    Float(f64),
    Text(&'a str),
    /// A number from Vault, which Go keeps as text of another type.
    Number(&'a str),
    List(&'a str, &'a [Datum<'a>]),
    /// A map can be changed and can hold itself, so its entries are one of the run's tables.
    Map(&'a str, usize),
    /// A field that its table lacks is zero.
    Struct(&'a str, usize),
    Unknown(&'a Unknown<'a>),
}

pub type Table<'a> = BTreeMap<&'a str, Datum<'a>>;

/// A value that only the cluster has. Checking a template is running it on these.
#[derive(Clone, Copy)]
pub struct Unknown<'a> {
    pub of_type: &'a str,
    /// Its placeholder.
    pub shown: &'a str,
    pub truth: Option<bool>,
    /// The number of the lookup that it is part of, and the keys that lead to it.
    pub source: Option<(usize, &'a [&'a str])>,
}

/// What Go's operations tell types apart by.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Any,
    Nil,
    Bool,
    Int,
    Float,
    Text,
    List,
    Map,
    Struct,
}

pub const ANY_LIST: &str = "[]any";
pub const ANY_MAP: &str = "map[string]any";
pub const YAML_MAP: &str = "map[any]any";

/// What `loop` gives: a struct that holds the numbers until a `range` takes them.
pub const CHANNEL: &str = "Channel";

/// A key of a `map[int]…` as text that sorts as the number does.
pub fn port_key(port: i64) -> String {
    format!("{port:020}")
}

impl<'a> From<Form<'a>> for Datum<'a> {
    fn from(form: Form<'a>) -> Datum<'a> {
        Datum { form, is_secret: false, is_nil: false }
    }
}

impl<'a> Datum<'a> {
    pub fn type_name(self) -> &'a str {
        match self.form {
            Form::Nil => "nil",
            Form::Bool(_) => "bool",
            Form::Float(_) => "float64",
            Form::Text(_) => "string",
            Form::Number(_) => "json.Number",
            Form::Unknown(unknown) => unknown.of_type,
            Form::NilPointer(name) | Form::Int(_, name) | Form::List(name, _) => name,
            Form::Map(name, _) | Form::Struct(name, _) => name,
        }
    }

    /// Stops with [`Stop::Unknown`] where there is no content to look at.
    pub fn known(self) -> Done<'a, Form<'a>> {
        match self.form {
            Form::Unknown(unknown) => Err(Stop::Unknown(unknown.shown)),
            form => Ok(form),
        }
    }

    pub fn text(self) -> Done<'a, &'a str> {
        match self.known()? {
            Form::Text(text) | Form::Number(text) => Ok(text),
            _ => Err(Stop::NotRendered),
        }
    }

    pub fn int(self) -> Done<'a, i64> {
        if let Form::Int(number, _) = self.known()? { Ok(number) } else { Err(Stop::NotRendered) }
    }

    /// What is taken out of a secret is one too.
    pub fn within(self, holder: Datum) -> Datum<'a> {
        Datum { is_secret: self.is_secret || holder.is_secret, ..self }
    }
}

impl<'a> Run<'_, 'a> {
    pub fn keep(&self, text: &str) -> Done<'a, &'a str> {
        self.call.machine.afford_text(text.len(), self.call.site)?;
        self.call.spend(text.len() / 64)?;
        Ok(self.call.machine.arena.alloc_str(text))
    }

    pub fn new_text(&self, text: &str) -> Done<'a> {
        Ok(Form::Text(self.keep(text)?).into())
    }

    pub fn new_list(&self, of_type: &'a str, elements: &[Datum<'a>]) -> Done<'a> {
        self.call.machine.afford_list(elements.len(), self.call.site)?;
        self.call.spend(elements.len())?;
        Ok(Form::List(of_type, self.call.machine.arena.alloc_slice_copy(elements)).into())
    }

    pub fn new_table(&mut self, table: Table<'a>) -> Done<'a, usize> {
        self.call.hold(512 + table.len() * 128)?;
        self.tables.push(table);
        Ok(self.tables.len() - 1)
    }

    /// Where both branches are run, a map that either may change has no known content.
    pub fn new_map(&mut self, of_type: &'a str, table: Table<'a>) -> Done<'a> {
        match self.explores && self.changes_maps {
            true => Ok(self.unknown(of_type, "")),
            false => Ok(Form::Map(of_type, self.new_table(table)?).into()),
        }
    }

    pub fn unknown(&self, of_type: &'a str, shown: &'a str) -> Datum<'a> {
        self.new_unknown(Unknown { of_type, shown, truth: None, source: None })
    }

    pub fn new_unknown(&self, unknown: Unknown<'a>) -> Datum<'a> {
        Form::Unknown(self.call.machine.arena.alloc(unknown)).into()
    }

    /// A placeholder such as `<db.Address>`, from the parts of its name. A check prints none.
    pub fn placeholder(&self, parts: &[&str]) -> Done<'a, &'a str> {
        let bare = parts.iter().map(|part| part.trim_start_matches('<').trim_end_matches('>'));
        if self.explores { Ok("") } else { self.keep(&format!("<{}>", String::from_iter(bare))) }
    }

    pub fn sort(&self, datum: Datum<'a>) -> Sort {
        self.sort_of(datum.type_name())
    }

    pub fn sort_of(&self, of_type: &'a str) -> Sort {
        match self.library.underlying(of_type) {
            "any" => Sort::Any,
            "nil" => Sort::Nil,
            "bool" => Sort::Bool,
            "int" | "int64" | "uint8" | "uint32" | "uint64" => Sort::Int,
            "float64" => Sort::Float,
            "string" | "json.Number" => Sort::Text,
            name if name.starts_with("[]") => Sort::List,
            name if name.starts_with("map[") => Sort::Map,
            _ => Sort::Struct,
        }
    }

    /// The types of the keys and of the elements of a list or a map.
    pub fn parts_of(&self, of_type: &'a str) -> (&'a str, &'a str) {
        let name = self.library.underlying(of_type);
        let of_map = || name.strip_prefix("map[")?.split_once(']');
        name.strip_prefix("[]").map(|it| ("int", it)).or_else(of_map).unwrap_or(("any", "any"))
    }

    pub fn zero(&mut self, of_type: &'a str) -> Done<'a> {
        let sort = self.sort_of(of_type);
        let form = match sort {
            _ if of_type.starts_with('*') => Form::NilPointer(of_type),
            Sort::Any | Sort::Nil => Form::Nil,
            Sort::Bool => Form::Bool(false),
            Sort::Int => Form::Int(0, of_type),
            Sort::Float => Form::Float(0.0),
            Sort::Text => Form::Text(""),
            Sort::List => Form::List(of_type, &[]),
            Sort::Map => Form::Map(of_type, self.new_table(Table::new())?),
            Sort::Struct => Form::Struct(of_type, self.new_table(Table::new())?),
        };
        Ok(Datum { is_nil: matches!(sort, Sort::List | Sort::Map), ..form.into() })
    }

    /// Whether `if` takes the value for true, if that is known.
    pub fn truth(&self, datum: Datum<'a>) -> Option<bool> {
        Some(match datum.form {
            Form::Nil | Form::NilPointer(_) => false,
            Form::Bool(flag) => flag,
            Form::Int(number, _) => number != 0,
            Form::Float(number) => number != 0.0,
            Form::Text(text) | Form::Number(text) => !text.is_empty(),
            Form::List(_, elements) => !elements.is_empty(),
            Form::Map(name, table) => {
                name.starts_with('*')
                    || self.sort(datum) == Sort::Struct
                    || !self.tables[table].is_empty()
            }
            Form::Unknown(unknown) if self.sort(datum) != Sort::Struct => return unknown.truth,
            Form::Unknown(_) | Form::Struct(..) => true,
        })
    }

    pub fn known_truth(&self, datum: Datum<'a>) -> Done<'a, bool> {
        self.truth(datum).map_or_else(|| datum.known().map(|_| true), Ok)
    }

    /// As in "is given a string".
    pub fn described(&self, of_type: &'a str) -> String {
        match (self.library.called(of_type), self.sort_of(of_type)) {
            (Some(words), _) => words.to_owned(),
            (_, Sort::Nil) => "no value".to_owned(),
            (_, Sort::List) => format!("a list (`{of_type}`)"),
            (_, Sort::Map) => format!("a map (`{of_type}`)"),
            _ if of_type.starts_with('i') => format!("an {of_type}"),
            _ => format!("a {of_type}"),
        }
    }

    /// A failure, with the stdlib's help for using a value of this type.
    pub fn misuse(&self, message: String, datum: Datum<'a>) -> Stop<'a> {
        Stop::Fails(message, self.library.help(datum.type_name()).map(str::to_owned))
    }

    /// The failure of a function that cannot work on such a value.
    pub fn unfit(&self, function: &str, datum: Datum<'a>, due: &str) -> Stop<'a> {
        let given = self.described(datum.type_name());
        self.misuse(format!("gives `{function}` {given}, where it takes {due}"), datum)
    }
}
