//! Calls a function whose arguments fit: in the stdlib if it is written there, and otherwise here.

use std::ops::Range;

use super::datum::{Datum, Form};
use super::library::Function;
use super::run::{Done, Marks, Run, Stop, Verdict, fails};
use crate::lang::eval::Value;

impl<'a> Run<'_, 'a> {
    pub fn apply(
        &mut self,
        function: &Function<'a>,
        receiver: Option<Datum<'a>>,
        arguments: &[Datum<'a>],
        bytes: &Range<usize>,
    ) -> Done<'a> {
        self.call.spend(8)?;
        let is_secret = receiver.iter().chain(arguments).any(|it| it.is_secret);
        self.marks = Marks { is_secret, ..Marks::default() };
        let of_type = function.result.trim_end_matches('?');
        let done = self.result(function, receiver, arguments, bytes);
        let Marks { is_secret, placeholder, is_garbled } = self.marks;
        if is_garbled {
            let help = "each value needs a verb that suits it; `%v` suits all";
            let message = format!("gives `{}` a format that prints `%!`", function.name);
            self.note(Verdict::Garbled, message, Some(help.into()), bytes);
        }
        let datum = match (done, placeholder) {
            (Ok(Datum { form: Form::Text(text), .. }), Some(_)) => self.unknown(of_type, text),
            (Ok(_), Some(shown)) | (Err(Stop::Unknown(shown)), _) => {
                self.unknown(of_type, self.placeholder(&[function.name, " ", shown])?)
            }
            (Err(Stop::NotRendered), _) => self.not_rendered(
                &format!("has a call of `{}` that", function.name),
                of_type,
                bytes,
            ),
            (done, _) => done?,
        };
        // A placeholder hides nothing, unless a secret was printed into it.
        Ok(Datum { is_secret: datum.is_secret || is_secret, ..datum })
    }

    pub fn not_rendered(
        &mut self,
        what: &str,
        of_type: &'a str,
        bytes: &Range<usize>,
    ) -> Datum<'a> {
        let help = "jobc cannot work out what the node gives, and writes `<not rendered>`";
        self.note(
            Verdict::NotRendered,
            format!("{what} is not rendered"),
            Some(help.into()),
            bytes,
        );
        self.unknown(of_type, "<not rendered>")
    }

    fn result(
        &mut self,
        function: &Function<'a>,
        receiver: Option<Datum<'a>>,
        arguments: &[Datum<'a>],
        bytes: &Range<usize>,
    ) -> Done<'a> {
        let library = self.library;
        let part = |name| library.part(function.declaration, name);
        if library.says(function.declaration, "is_denied") && !self.explores {
            return Err(fails(format!("calls `{}`, which nodes forbid by default", function.name)));
        }
        if let Some(native) = part("does").and_then(Value::as_str) {
            let arguments = Vec::from_iter(receiver.iter().chain(arguments).copied());
            return self.native(native, function.name, &arguments);
        }
        let (given, unknown) = self.export_arguments(function, receiver, arguments)?;
        if let Some(test) = part("refuses") {
            self.heed(function.name, self.call.invoke(test, &given)?)?;
        }
        if part("asks").is_some() {
            return self.look_up(function, arguments, &given, unknown, bytes);
        }
        let body = part("does").ok_or(Stop::NotRendered)?;
        unknown.map_or(Ok(()), |shown| Err(Stop::Unknown(shown)))?;
        // Past a limit every step fails. Any other error is for data that only Go can work on.
        let result = self.call.invoke(body, &given).ok().filter(|it| !it.is_null());
        self.call.spend(1)?;
        self.import(result.ok_or(Stop::NotRendered)?, function.result, "")
    }

    /// Fails if the stdlib objects: with what the function was given, or with that and help.
    pub fn heed(&self, function: &str, objection: Value<'a>) -> Done<'a, ()> {
        let text = |name| self.library.part(objection, name).and_then(Value::as_str);
        match objection.as_str().or_else(|| text("given")) {
            Some(given) => Err(Stop::Fails(
                format!("gives `{function}` {given}"),
                text("help").map(Into::into),
            )),
            None => Ok(()),
        }
    }

    /// The functions that depend on Go's types, and so are not written in the stdlib.
    fn native(&mut self, name: &str, called: &str, arguments: &[Datum<'a>]) -> Done<'a> {
        let truth = |flag| Ok(Form::Bool(flag).into());
        match (name, arguments) {
            ("not", [it]) => truth(!self.known_truth(*it)?),
            ("len", [it]) => self.length(*it),
            ("index", [holder, keys @ ..]) => {
                keys.iter().try_fold(*holder, |it, key| self.index(it, *key))
            }
            ("slice", [whole, bounds @ ..]) => self.slice(called, *whole, bounds),
            ("compare", [first, others @ ..]) => truth(self.compare(called, *first, others)?),
            ("arithmetic", [second, first]) => self.arithmetic(called, *first, *second),
            ("print" | "println" | "printf" | "quote" | "html" | "js" | "urlquery", _) => {
                let text = self.printed(name, arguments)?;
                self.new_text(&text)
            }
            ("json" | "pretty json" | "raw json" | "raw pretty json", [it]) => {
                self.json_of(name, called, *it)
            }
            ("yaml", [it]) => self.yaml_of(*it),
            ("parse json" | "parse json or nil" | "parse yaml", [it]) => {
                self.parsed(name, called, it.text()?)
            }
            _ => self.on_collections(name, called, arguments),
        }
    }
}
