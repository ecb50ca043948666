//! YAML as Nomad reads it, which is not as `import` does: `no` is a Bool and `010` is ten.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustc_hash::FxHashMap;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput};

use super::arguments::{give_list, give_text, malformed, parsed_string, record_at, string_of};
use super::patterns::captures;
use super::times::Moment;
use crate::lang::eval::{Call, Data, Fault, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{Fields, elements_of, fields_of};

const STEPS_PER_EVENT: usize = 32;
const TIMESTAMPS: [&str; 2] = [
    r"^(\d{4})-(\d\d?)-(\d\d?)[Tt](\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[+-]\d\d:\d\d)$",
    r"^(\d{4})-(\d\d?)-(\d\d?)(?: +(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?)?$",
];

pub const ALL: &[Primitive] = &[Primitive::builtin("hcl_yamldecode", 1, decode)];

fn decode<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let parser = Parser::new_from_str(parsed_string(call, 0)?);
    let mut reader = Reader { call, parser, anchors: FxHashMap::default() };
    let first = reader.event()?;
    let value = reader.node(&first)?;
    match reader.event()? {
        Event::StreamEnd { .. } => Ok(value),
        _ => Err(reader.refuse("it has more than one document")),
    }
}

struct Reader<'r, 'a> {
    call: &'r Call<'r, 'a>,
    parser: Parser<'a, StrInput<'a>>,
    anchors: FxHashMap<usize, Value<'a>>,
}

impl<'a> Reader<'_, 'a> {
    fn refuse(&self, reason: &str) -> Fault {
        malformed(self.call, "YAML", reason)
    }

    /// The next event that starts or ends a value, or ends the text.
    fn event(&mut self) -> Outcome<Event<'a>> {
        loop {
            self.call.spend(STEPS_PER_EVENT)?;
            let next = self.parser.next_event().ok_or_else(|| self.refuse("it ends too soon"))?;
            let (event, _) = next.map_err(|error| self.refuse(&error.to_string()))?;
            let is_end = matches!(
                event,
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } | Event::StreamEnd { .. }
            );
            if is_end || event.is_node() {
                return Ok(event);
            }
        }
    }

    fn node(&mut self, event: &Event<'a>) -> Outcome<Value<'a>> {
        let call = self.call;
        let tag = event.tag().map(|tag| [tag.handle(), tag.suffix()].concat());
        let tag = tag.as_deref().map(|tag| tag.strip_prefix("tag:yaml.org,2002:").unwrap_or("!"));
        let value = call.machine.deeper(call.site, || match (event, tag) {
            (Event::Scalar { value, style, .. }, _) => self.scalar(value, *style, tag),
            (Event::SequenceStart { .. }, None | Some("seq")) => self.sequence(),
            (Event::MappingStart { .. }, None | Some("map")) => self.mapping(),
            (Event::Alias { anchor_id, .. }, _) => {
                let value = self.anchors.get(anchor_id).copied();
                value.ok_or_else(|| self.refuse("an alias is inside its own anchor"))
            }
            (_, Some(_)) => Err(self.refuse("it has a tag that HCL does not know")),
            (_, None) => Err(self.refuse("it has no value")),
        })?;
        self.anchors.extend(event.anchor_id().map(|anchor| (anchor, value)));
        Ok(value)
    }

    fn sequence(&mut self) -> Outcome<Value<'a>> {
        let mut elements = Vec::new();
        loop {
            match self.event()? {
                Event::SequenceEnd { .. } => return give_list(self.call, elements),
                event => self.call.push(&mut elements, self.node(&event)?)?,
            }
        }
    }

    /// Whatever comes later wins, be it a key or a `<<`.
    fn mapping(&mut self) -> Outcome<Value<'a>> {
        let (call, mut fields) = (self.call, Fields::new());
        loop {
            let key = match self.event()? {
                Event::MappingEnd { .. } => return record_at(call, fields, call.site),
                Event::Scalar { value, .. } if value == "<<" => None,
                event @ Event::Scalar { .. } => Some(string_of(call, self.node(&event)?)?),
                _ => return Err(self.refuse("a key is not a string")),
            };
            let event = self.event()?;
            let value = self.node(&event)?;
            match key {
                Some(name) => drop(fields.insert(name, (call.site, value))),
                None if value.as_list().is_none() => fields.extend(fields_of(call, value)?),
                None => {
                    for merged in elements_of(call, value)? {
                        fields.extend(fields_of(call, merged)?);
                    }
                }
            }
        }
    }

    fn scalar(&self, text: &str, style: ScalarStyle, tag: Option<&str>) -> Outcome<Value<'a>> {
        let call = self.call;
        let is_quoted =
            matches!(style, ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. });
        let misfit = || self.refuse("a value does not fit its tag");
        match tag {
            Some("str") => return give_text(call, text),
            Some("binary") => {
                BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).map_err(|_| misfit())?;
                return give_text(call, text);
            }
            None | Some("bool" | "int" | "float" | "null" | "timestamp") => {}
            Some(_) => return Err(self.refuse("it has a tag that HCL does not know")),
        }
        if is_quoted {
            return give_text(call, text);
        }
        if let Some(data) = keyword(text).or_else(|| number(text)) {
            // In a `|` or `>` block it is respelt, but stays a string: `no` is "false".
            let is_block = tag.is_none() && !matches!(style, ScalarStyle::Plain { .. });
            return match data.at(call.site).scalar_text().filter(|_| is_block) {
                Some(text) => call.text(&text),
                None => call.give(data),
            };
        }
        if let ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN" =
            text.trim_start_matches(['-', '+'])
        {
            return Err(self.refuse("a number is not finite"));
        }
        match (tag, self.timestamp(text)?) {
            (None | Some("timestamp"), Some(moment)) => call.text(&moment.rfc_3339()),
            (None, None) => give_text(call, text),
            (Some("null"), _) => call.give(Data::Null),
            (Some("int" | "float"), _) => {
                call.give(number(&text.replace('_', "")).ok_or_else(misfit)?)
            }
            _ => Err(misfit()),
        }
    }

    fn timestamp(&self, text: &str) -> Outcome<Option<Moment>> {
        if text.as_bytes().get(4) == Some(&b'-') {
            for pattern in TIMESTAMPS {
                if let Some(groups) = captures(self.call, pattern, text)? {
                    return Ok(Moment::from_groups(&groups));
                }
            }
        }
        Ok(None)
    }
}

fn keyword<'a>(text: &str) -> Option<Data<'a>> {
    Some(match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Data::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Data::Bool(false),
        "true" | "True" | "TRUE" => Data::Bool(true),
        "false" | "False" | "FALSE" => Data::Bool(false),
        "" | "~" | "null" | "Null" | "NULL" => Data::Null,
        _ => return None,
    })
}

fn number<'a>(text: &str) -> Option<Data<'a>> {
    let in_base = |prefix, base| {
        let digits = text.strip_prefix(prefix).filter(|digits| !digits.starts_with(['-', '+']))?;
        i64::from_str_radix(digits, base).ok().map(Data::Int)
    };
    in_base("0x", 16).or_else(|| in_base("0o", 8)).or_else(|| Data::parse_number(text))
}
