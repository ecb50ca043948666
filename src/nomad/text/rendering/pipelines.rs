//! Pipelines: operands, fields, and the arguments of calls.

use std::ops::Range;

use super::datum::{Datum, Form, Sort, Unknown};
use super::library::Function;
use super::run::{Done, Run, Stop, fails};
use crate::lang::diagnostic::words;
use crate::nomad::text::go_tree::{Operand, Term};

/// What follows the first word of a command, and what is piped into it.
#[derive(Clone, Copy)]
struct Arguments<'o, 'a> {
    written: &'o [Operand<'a>],
    piped: Option<Datum<'a>>,
    dot: Datum<'a>,
}

impl Arguments<'_, '_> {
    fn count(&self) -> usize {
        self.written.len() + usize::from(self.piped.is_some())
    }
}

impl<'a> Run<'_, 'a> {
    pub fn pipeline(&mut self, number: usize, dot: Datum<'a>) -> Done<'a> {
        let (pipeline, mut piped) = (&self.template.pipelines[number], None);
        for command in &pipeline.commands {
            let [first, written @ ..] = &command[..] else { continue };
            let done = match first.term {
                Term::Nil => Err(fails("has `nil` where a value is due")),
                _ => self.deeper(|run| run.operand(first, Arguments { written, piped, dot })),
            };
            piped = Some(self.survive(done, &first.bytes)?);
        }
        let datum = piped.unwrap_or(dot);
        for name in &pipeline.variables {
            match pipeline.declares {
                true => self.call.push(&mut self.variables, (name, datum))?,
                false => self.assign(name, datum)?,
            }
        }
        Ok(datum)
    }

    fn operand(&mut self, operand: &Operand<'a>, arguments: Arguments<'_, 'a>) -> Done<'a> {
        let none = Arguments { written: &[], piped: None, ..arguments };
        let own = if operand.fields.is_empty() { arguments } else { none };
        let mut datum = match operand.term {
            Term::Function(name) => match self.functions.get(name).cloned() {
                Some(function) => self.call_with(&function, None, own, &operand.bytes)?,
                None => self.unknown("any", "<failed>"),
            },
            _ if own.count() > 0 => {
                let help = "a function's name comes first, as in `or $a \"b\"`";
                let message = "gives arguments to a value that is not a function";
                return Err(Stop::Fails(message.into(), Some(help.into())));
            }
            Term::Dot => arguments.dot,
            Term::Nil => Form::Nil.into(),
            Term::Bool(flag) => Form::Bool(flag).into(),
            Term::Int(number) => Form::Int(number, "int").into(),
            Term::Float(number) => Form::Float(number).into(),
            Term::Text(ref text) => self.new_text(text)?,
            Term::Exotic => self.not_rendered("has a constant that", "any", &operand.bytes),
            Term::Variable(name) => *self.variable(name)?,
            Term::Group(pipeline) => self.pipeline(pipeline, arguments.dot)?,
        };
        for (index, (name, bytes)) in operand.fields.iter().enumerate() {
            if self.sought == Some(name) {
                self.seen = Some((datum, self.variables.clone()));
            }
            let done = match datum.form {
                Form::Nil if index > 0 => Err(Stop::Fails(
                    format!("reads {} of a key that is missing", self.quoted(name)),
                    Some("test the key first, with `with`".into()),
                )),
                Form::Nil if self.is_strict => Err(fails(format!(
                    "reads {} where there is no value, and `error_on_missing_key` is true",
                    self.quoted(name)
                ))),
                Form::Nil => break,
                _ if index + 1 == operand.fields.len() => self.field(datum, name, arguments, bytes),
                _ => self.field(datum, name, none, bytes),
            };
            datum = self.survive(done, bytes)?.within(datum);
        }
        Ok(datum)
    }

    fn quoted(&self, field: &str) -> String {
        if self.is_private { "a field".to_owned() } else { format!("`.{field}`") }
    }

    fn field(
        &mut self,
        holder: Datum<'a>,
        name: &'a str,
        arguments: Arguments<'_, 'a>,
        bytes: &Range<usize>,
    ) -> Done<'a> {
        let (of_type, sort) = (holder.type_name(), self.sort(holder));
        if let Form::NilPointer(_) = holder.form {
            return Err(fails(format!(
                "reads {} of a lookup that has no result yet",
                self.quoted(name)
            )));
        }
        if let Some(method) = self.library.method(of_type, name) {
            return self.call_with(&method, Some(holder), arguments, bytes);
        }
        let declared = self.library.field_type(of_type, name);
        let has_names = matches!(sort, Sort::Any | Sort::Map) && self.parts_of(of_type).0 != "int";
        if declared.is_none() && !has_names {
            return Err(self.no_field(holder, name));
        }
        if arguments.count() > 0 && sort != Sort::Any {
            let help = "pass a value on with `|` and a function's name";
            let message =
                format!("gives arguments to {}, which is not a function", self.quoted(name));
            return Err(Stop::Fails(message, Some(help.into())));
        }
        match (holder.form, declared) {
            (Form::Unknown(unknown), Some(of_type)) => {
                let shown = self.placeholder(&[unknown.shown, ".", name])?;
                Ok(self.new_unknown(Unknown { of_type, shown, truth: None, ..*unknown }))
            }
            (Form::Struct(_, table), Some(of_type)) => {
                self.tables[table].get(name).copied().map_or_else(|| self.zero(of_type), Ok)
            }
            (Form::Map(_, table), _)
                if self.is_strict && !self.tables[table].contains_key(name) =>
            {
                let name = self.quoted(name);
                Err(fails(format!(
                    "reads {name}, which is missing, and `error_on_missing_key` is true"
                )))
            }
            _ => {
                self.marks.is_secret = false;
                self.entry(holder, name)
            }
        }
    }

    /// What a map has under a key, or the zero of its elements.
    pub fn entry(&mut self, map: Datum<'a>, key: &'a str) -> Done<'a> {
        let of_type = self.parts_of(map.type_name()).1;
        let found = match map.form {
            Form::Map(_, table) => self.tables[table].get(key).copied(),
            Form::Unknown(unknown) => {
                let shown = self.placeholder(&[unknown.shown, ".", key])?;
                let source = unknown.source.map(|it| self.note_read(it, key)).transpose()?;
                Some(self.new_unknown(Unknown { of_type, shown, truth: None, source }))
            }
            _ => None,
        };
        Ok(found.map_or_else(|| self.zero(of_type), Ok)?.within(map))
    }

    fn no_field(&self, holder: Datum<'a>, name: &str) -> Stop<'a> {
        let of_type = holder.type_name();
        let message = format!(
            "reads {} of {}, which has no such field",
            self.quoted(name),
            self.described(of_type)
        );
        let known = [self.library.names(of_type, "fields"), self.library.names(of_type, "methods")]
            .concat();
        let same = known.iter().copied().find(|it| it.eq_ignore_ascii_case(name));
        let help = match same.or_else(|| words::nearest(name, known.iter().copied())) {
            Some(near) => format!("did you mean `.{near}`?"),
            None if self.sort(holder) == Sort::List => "go through a list with `range`".to_owned(),
            None if known.is_empty() => "inside `with` or `range`, `.` is that block's value; \
                keep an outer one in a variable, as in `with $v := …`"
                .to_owned(),
            None => format!(
                "it has {}",
                words::series(known.iter().map(|it| format!("`.{it}`")), "and")
            ),
        };
        Stop::Fails(message, Some(help))
    }

    fn call_with(
        &mut self,
        function: &Function<'a>,
        receiver: Option<Datum<'a>>,
        arguments: Arguments<'_, 'a>,
        bytes: &Range<usize>,
    ) -> Done<'a> {
        let (name, given, due) = (function.name, arguments.count(), function.required());
        if given < due || given > due && !function.is_variadic {
            let least = if function.is_variadic { "at least " } else { "" };
            let given = words::count(given, "argument");
            let is_call =
                |it: &Operand| matches!(it.term, Term::Function(_)) && it.fields.is_empty();
            let help = match arguments.written.iter().any(is_call) {
                true => "put a call that is an argument in parentheses".to_owned(),
                false => format!("it is `{name}{}`", function.signature),
            };
            return Err(Stop::Fails(
                format!("gives `{name}` {given}, but it takes {least}{due}"),
                Some(help),
            ));
        }
        if let ("and" | "or", None) = (name, receiver) {
            return self.first_that_decides(name == "or", arguments, 0);
        }
        let mut values = Vec::with_capacity(given);
        for index in 0..given {
            let (datum, written) = (self.argument(arguments, index)?, arguments.written.get(index));
            let is_constant =
                written.is_some_and(|it| matches!(it.term, Term::Int(_) | Term::Float(_)));
            let fitted = self.fitted(function, index, datum, is_constant);
            values.push(self.survive(fitted, written.map_or(bytes, |it| &it.bytes))?);
        }
        self.apply(function, receiver, &values, bytes)
    }

    fn argument(&mut self, arguments: Arguments<'_, 'a>, index: usize) -> Done<'a> {
        let Some(operand) = arguments.written.get(index) else {
            return Ok(arguments.piped.unwrap_or(arguments.dot));
        };
        let done = self.deeper(|run| {
            run.operand(operand, Arguments { written: &[], piped: None, ..arguments })
        });
        let help = Some("put a call that is an argument in parentheses".to_owned());
        let done = done.map_err(|stop| match (stop, &operand.term) {
            (Stop::Fails(message, _), Term::Function(_)) => Stop::Fails(message, help),
            (stop, _) => stop,
        });
        self.survive(done, &operand.bytes)
    }

    /// `and` and `or`, which evaluate no more arguments than they need.
    fn first_that_decides(
        &mut self,
        decisive: bool,
        arguments: Arguments<'_, 'a>,
        index: usize,
    ) -> Done<'a> {
        let datum = self.argument(arguments, index)?;
        let rest = |run: &mut Self| {
            run.deeper(|run| run.first_that_decides(decisive, arguments, index + 1))
        };
        match (self.truth(datum), datum.form) {
            _ if index + 1 == arguments.count() => Ok(datum),
            (Some(truth), _) if truth == decisive => Ok(datum),
            (None, Form::Unknown(unknown)) => {
                let other = self.in_doubt(rest)?;
                let is_alike = other.type_name() == unknown.of_type;
                let of_type = if is_alike { unknown.of_type } else { "any" };
                let truth = self.truth(other).filter(|it| *it == decisive);
                Ok(self.new_unknown(Unknown { of_type, truth, ..*unknown }).within(datum))
            }
            _ => rest(self),
        }
    }

    /// An argument as the parameter takes it. A constant number has whichever type can hold it.
    fn fitted(
        &mut self,
        function: &Function<'a>,
        index: usize,
        datum: Datum<'a>,
        is_constant: bool,
    ) -> Done<'a> {
        let due = function.parameter(index);
        let given = datum.type_name();
        if due == given || due == "any" || due.starts_with('~') || given == "any" {
            return Ok(datum);
        }
        match (datum.form, self.sort_of(due)) {
            (Form::Int(number, _), Sort::Int) if is_constant => Ok(Form::Int(number, due).into()),
            (Form::Int(number, _), Sort::Float) if is_constant => {
                Ok(Form::Float(number as f64).into())
            }
            (Form::Float(number), Sort::Int) if is_constant && number.fract() == 0.0 => {
                Ok(Form::Int(number as i64, due).into())
            }
            (Form::Nil, Sort::List | Sort::Map) => self.zero(due),
            _ if self.library.underlying(given) == due && !given.starts_with('*') => Ok(datum),
            (_, sort) => Err(match self.unfit(function.name, datum, &self.described(due)) {
                Stop::Fails(message, None) => {
                    Stop::Fails(message, conversion(self.sort(datum), sort))
                }
                Stop::Fails(message, _) if is_constant => {
                    Stop::Fails(message, Some("put it in quotes".into()))
                }
                stop => stop,
            }),
        }
    }
}

fn conversion(from: Sort, to: Sort) -> Option<String> {
    let help = match (from, to) {
        (Sort::Int | Sort::Float | Sort::Text, Sort::Int) => "convert it with `sprig_int`",
        (Sort::Int | Sort::Float | Sort::Bool, Sort::Text) => {
            "write it in quotes, or convert it with `print`"
        }
        (Sort::List, Sort::List) => "`sprig_toStrings` makes a `[]string` of any list",
        (Sort::List, Sort::Text) => "make one string of it with `join`",
        _ => return None,
    };
    Some(help.to_owned())
}
