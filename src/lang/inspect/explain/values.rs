//! Values in the language's own notation, with secrets masked.

use crate::lang::eval::{Data, MASK, Machine, Record, Thunk, Value};
use crate::lang::source::Span;

/// How much room a list or a record gets on one line.
const WIDEST_VALUE: usize = 72;
const MOST_LINES: usize = 60;

/// The elements or fields, each with what is written before it.
type Parts<'a> = Vec<(String, &'a Thunk<'a>)>;

pub struct Printer<'m, 'a> {
    machine: &'m Machine<'a>,
    hidden: Vec<Span>,
}

impl<'m, 'a> Printer<'m, 'a> {
    pub fn new(machine: &'m Machine<'a>) -> Self {
        Printer { machine, hidden: machine.hidden() }
    }

    /// A string whole, and a long list or record with a line for each of its parts.
    pub fn full(&self, value: Value<'a>) -> String {
        if let Some(text) = value.as_str().filter(|_| !self.is_secret(value)) {
            return serde_json::Value::from(text).to_string();
        }
        self.within(value, WIDEST_VALUE).unwrap_or_else(|| {
            let Some((brackets, parts)) = self.parts(value) else { return self.brief(value) };
            let line = |(name, thunk): &(String, &'a Thunk<'a>)| {
                let value = self.machine.force(thunk);
                format!("  {name}{}\n", value.map_or("(error)".into(), |value| self.brief(value)))
            };
            let mut lines: String = parts.iter().take(MOST_LINES).map(line).collect();
            if parts.len() > MOST_LINES {
                lines += &format!("  … and {} more\n", parts.len() - MOST_LINES);
            }
            format!("{}\n{lines}{}", brackets[0].trim(), brackets[1].trim())
        })
    }

    /// On one line.
    pub fn brief(&self, value: Value<'a>) -> String {
        self.within(value, WIDEST_VALUE).unwrap_or_else(|| match value.data {
            Data::List(_) => "[…]".to_owned(),
            Data::Record(_) => "{ … }".to_owned(),
            _ => self.machine.show(value),
        })
    }

    /// Plain text is a secret too, if a secret is made from it elsewhere.
    fn is_secret(&self, value: Value<'a>) -> bool {
        let is_hidden = |span: Span| self.hidden.iter().any(|secret| secret.contains(span));
        let is_text = value.as_str().is_some();
        let mut sites = [value.origin.at].into_iter().chain(is_text.then_some(value.origin.from));
        value.is_secret()
            || (is_text || value.as_f64().is_some())
                && sites.any(|site| self.machine.span(site).is_some_and(is_hidden))
    }

    /// The value on one line, or None if that takes more than `room` bytes.
    fn within(&self, value: Value<'a>, room: usize) -> Option<String> {
        if self.is_secret(value) {
            return Some(MASK.text.to_owned());
        }
        let Some(([open, close], parts)) = self.parts(value) else {
            return Some(self.machine.show(value)).filter(|text| text.len() <= room);
        };
        if parts.is_empty() {
            return Some(format!("{}{}", open.trim(), close.trim()));
        }
        let mut text = open.to_owned();
        for (index, (name, thunk)) in parts.iter().enumerate() {
            text += &format!("{}{name}", if index == 0 { "" } else { ", " });
            let left = room.checked_sub(text.len() + close.len())?;
            text += &match self.machine.force(thunk) {
                Ok(part) => self.within(part, left)?,
                Err(_) => "(error)".to_owned(),
            };
        }
        Some(text + close)
    }

    fn parts(&self, value: Value<'a>) -> Option<([&'static str; 2], Parts<'a>)> {
        match value.data {
            Data::List(list) => {
                Some((["[", "]"], list.iter().map(|it| (String::new(), it)).collect()))
            }
            Data::Record(record) => Some((["{ ", " }"], self.fields(record)?)),
            _ => None,
        }
    }

    /// A record's fields, except the empty ones that only a schema adds, which would bury the rest.
    fn fields(&self, record: &'a Record<'a>) -> Option<Parts<'a>> {
        let machine = self.machine;
        let instance = machine.instance(record).ok()?;
        let is_empty = |value: Value<'a>| match value.data {
            Data::List(list) => list.is_empty(),
            Data::Record(inner) => machine.members(inner).is_ok_and(<[_]>::is_empty),
            _ => value.is_null(),
        };
        let members = machine.members(record).ok()?.iter().filter(|member| {
            instance.id_of(member.name).is_some_and(|id| instance.is_written(id))
                || !machine.force(&member.value).is_ok_and(is_empty)
        });
        Some(members.map(|member| (format!("{} = ", member.name), &member.value)).collect())
    }
}
