//! Go's `fmt`, and the functions that escape what it prints.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::datum::{Datum, Form, Sort};
use super::numbers::{Verb, number, padded};
use super::run::{Done, Run, Stop};
use crate::lang::eval::Value;

const QUERY: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

/// Rust formats no wider than this.
const WIDEST: u64 = 10_000;

impl<'a> Run<'_, 'a> {
    /// A value as `%v` prints it.
    pub fn shown(&mut self, datum: Datum<'a>) -> Done<'a, String> {
        self.formatted(datum, Verb { letter: 'v', ..Verb::default() }, true)
    }

    /// An action and the functions that escape print what a pointer points to.
    pub fn pointed_to(&self, datum: Datum<'a>) -> Datum<'a> {
        let Form::Map(name, table) = datum.form else { return datum };
        Datum { form: Form::Map(self.library.underlying(name), table), ..datum }
    }

    pub fn printed(&mut self, function: &str, arguments: &[Datum<'a>]) -> Done<'a, String> {
        if let ("printf", [format, values @ ..]) = (function, arguments) {
            return self.printf(format.text()?, values);
        }
        let (mut text, mut follows_text) = (String::new(), None);
        for datum in arguments {
            let is_escaped = matches!(function, "html" | "js" | "urlquery");
            let shown = self.shown(if is_escaped { self.pointed_to(*datum) } else { *datum })?;
            let is_text =
                self.sort(*datum) == Sort::Text || is_escaped && matches!(datum.form, Form::Nil);
            let (word, is_spaced) = match (function, datum.form) {
                ("quote", Form::Nil) => continue,
                ("quote", _) => (quoted(&shown), true),
                ("println", _) => (shown, true),
                (_, Form::Nil) if is_escaped => ("<no value>".to_owned(), false),
                _ => (shown, !is_text && follows_text == Some(false)),
            };
            self.append(&mut text, if is_spaced && follows_text.is_some() { " " } else { "" })?;
            self.append(&mut text, &word)?;
            follows_text = Some(is_text);
        }
        let escaped = |escape: fn(char) -> Option<String>| {
            text.chars().map(|it| escape(it).unwrap_or_else(|| it.into())).collect()
        };
        self.call.spend(text.len() / 4)?;
        Ok(match function {
            "println" => text + "\n",
            _ if self.marks.placeholder.is_some() => text,
            "html" => escaped(for_html),
            "js" => escaped(for_js),
            "urlquery" => utf8_percent_encode(&text, QUERY).to_string().replace(' ', "+"),
            _ => text,
        })
    }

    pub fn append(&self, text: &mut String, more: &str) -> Done<'a, ()> {
        self.call.machine.afford_growth(text.len(), more.len(), self.call.site)?;
        self.call.spend(1 + more.len() / 64)?;
        *text += more;
        Ok(())
    }

    fn printf(&mut self, mut format: &str, values: &[Datum<'a>]) -> Done<'a, String> {
        let (mut text, mut next, mut is_reordered) = (String::new(), 0, false);
        while let Some((plain, rest)) = format.split_once('%') {
            format = rest;
            let mut flags = take(&mut format, "+-# 0").to_owned();
            let mut number = |format: &mut &str| {
                let number = match take(format, "*0123456789") {
                    "" => Some(0),
                    "*" => {
                        values.get(next).inspect(|_| next += 1).map(|it| it.int()).transpose()?
                    }
                    digits => digits.parse().ok(),
                };
                number.filter(|it| it.unsigned_abs() <= WIDEST).ok_or(Stop::NotRendered)
            };
            let width = number(&mut format)?;
            flags.extend((width < 0).then_some('-'));
            let precision = match take(&mut format, ".") {
                "" => None,
                "." => Some(usize::try_from(number(&mut format)?).map_err(|_| Stop::NotRendered)?),
                _ => return Err(Stop::NotRendered),
            };
            let (flags, width) = (&*flags, width.unsigned_abs() as usize);
            if let Some((position, rest)) =
                format.strip_prefix('[').and_then(|it| it.split_once(']'))
            {
                let position = position.parse().ok().filter(|it| (1..=values.len()).contains(it));
                (next, is_reordered, format) = (position.ok_or(Stop::NotRendered)? - 1, true, rest);
            }
            let letter = format.chars().next();
            format = &format[letter.map_or(0, char::len_utf8)..];
            let word = match (letter, values.get(next)) {
                (Some('%'), _) => "%".to_owned(),
                (Some('*' | '[' | '0'..='9' | 'w' | 'O' | 'p'), _) => {
                    return Err(Stop::NotRendered);
                }
                (None, _) => self.garbled("(NOVERB)"),
                (Some(letter), None) => self.garbled(&format!("{letter}(MISSING)")),
                (Some(letter), Some(value)) => {
                    next += 1;
                    self.formatted(*value, Verb { letter, flags, width, precision }, true)?
                }
            };
            self.append(&mut text, plain)?;
            self.append(&mut text, &word)?;
        }
        if !is_reordered && next < values.len() {
            let mut extra = String::new();
            for it in &values[next..] {
                let word = self.with_type(*it, Verb::default())?;
                self.append(&mut extra, &format!(", {word}"))?;
            }
            return Ok(text + format + &self.garbled(&format!("(EXTRA {})", &extra[2..])));
        }
        Ok(text + format)
    }

    fn garbled(&mut self, complaint: &str) -> String {
        self.marks.is_garbled = true;
        format!("%!{complaint}")
    }

    fn with_type(&mut self, datum: Datum<'a>, verb: Verb) -> Done<'a, String> {
        // These flags mean something else to `%v`.
        if verb.flags.contains(['#', '+']) && !self.explores && self.sort(datum) != Sort::Nil {
            return Err(Stop::NotRendered);
        }
        let shown = self.formatted(datum, Verb { letter: 'v', ..verb }, true)?;
        match self.sort(datum) {
            Sort::Nil => Ok("<nil>".into()),
            _ => Ok(format!("{}={shown}", self.go_name(datum)?)),
        }
    }

    /// The stdlib's names for structs are not Go's.
    pub fn go_name(&self, datum: Datum<'a>) -> Done<'a, String> {
        let name = datum.type_name();
        match name != "json.Number" && name.contains(char::is_uppercase) {
            true => Err(Stop::NotRendered),
            false => Ok(name.replace("any", "interface {}").replace("nil", "<nil>")),
        }
    }

    fn formatted(&mut self, datum: Datum<'a>, verb: Verb, is_outermost: bool) -> Done<'a, String> {
        self.marks.is_secret |= datum.is_secret;
        let (sort, of_type) = (self.sort(datum), datum.type_name());
        let printed_field = self.library.about(of_type, "prints").and_then(Value::as_str);
        let suited = match sort {
            Sort::Bool => "vt",
            Sort::Int => "vdboxXcqU",
            Sort::Float => "vbeEfFgGxX",
            Sort::Text => "vsqxX",
            Sort::Struct if printed_field.is_some() => "vsqxX",
            Sort::Nil if is_outermost => "v",
            _ => "",
        };
        let parts = |run: &mut Self, open: &str| {
            let mut text = open.to_owned();
            for (index, (key, it)) in run.parts(datum)?.into_iter().enumerate() {
                let key = key
                    .map(|key| run.formatted(Form::Text(key).into(), verb, false))
                    .transpose()?;
                let word = run.nested(|run| run.formatted(it, verb, false))?;
                run.append(&mut text, if index > 0 { " " } else { "" })?;
                run.append(&mut text, &(key.map_or(String::new(), |key| key + ":") + &word))?;
            }
            Ok(text + "]")
        };
        let text = match (datum.form, verb.letter) {
            (_, 'T') => self.go_name(datum.known().map(|_| datum)?)?,
            (Form::Nil, _) if !is_outermost && !verb.flags.contains('#') => {
                return Ok("<nil>".into());
            }
            (Form::Text(text), 'v') if verb.flags == "#" && verb.precision.is_none() => {
                quoted(text)
            }
            _ if verb.flags.contains('#')
                && !matches!(sort, Sort::Bool | Sort::Int | Sort::Float) =>
            {
                return Err(Stop::NotRendered);
            }
            // These escape what is not ASCII, and part the bytes.
            (_, 'q') if verb.flags.contains('+') => return Err(Stop::NotRendered),
            (_, 'x' | 'X')
                if sort != Sort::Int && (verb.flags.contains(' ') || verb.precision.is_some()) =>
            {
                return Err(Stop::NotRendered);
            }
            (_, letter) if !suited.is_empty() && !suited.contains(letter) => {
                self.marks.is_garbled = true;
                return Ok(format!("%!{letter}({})", self.with_type(datum, verb)?));
            }
            (Form::Unknown(it), letter) => {
                self.marks.placeholder.get_or_insert(it.shown);
                if letter == 'q' { format!("\"{}\"", it.shown) } else { it.shown.to_owned() }
            }
            (Form::Nil | Form::NilPointer(_), _) => "<nil>".to_owned(),
            (Form::Bool(flag), _) => flag.to_string(),

            (Form::Int(..) | Form::Float(_), _) => return number(datum.form, verb),
            (Form::Text(text) | Form::Number(text), letter) => {
                self.call.spend(text.len() / 16)?;
                let end = verb.precision.and_then(|it| text.char_indices().nth(it));
                let text = &text[..end.map_or(text.len(), |it| it.0)];
                match letter {
                    'q' => quoted(text),
                    'x' => text.bytes().map(|it| format!("{it:02x}")).collect(),
                    'X' => text.bytes().map(|it| format!("{it:02X}")).collect(),
                    _ => text.to_owned(),
                }
            }
            (Form::List(..), _) => return parts(self, "["),
            (Form::Map(..), _) => {
                return parts(self, if of_type.starts_with('*') { "&map[" } else { "map[" });
            }
            (Form::Struct(_, table), _) => {
                let field = self.tables[table].get(printed_field.ok_or(Stop::NotRendered)?);
                return self.formatted(
                    field.copied().unwrap_or(Form::Text("").into()),
                    verb,
                    false,
                );
            }
        };
        Ok(padded("", &text, verb))
    }
}

fn take<'f>(text: &mut &'f str, letters: &str) -> &'f str {
    let taken;
    (taken, *text) = text.split_at(text.find(|it| !letters.contains(it)).unwrap_or(text.len()));
    taken
}

fn is_printable(letter: char) -> bool {
    let is_invisible = matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}');
    letter == ' ' || !(letter.is_control() || letter.is_whitespace() || is_invisible)
}

/// A string as `%q` prints it.
pub fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\x07'..='\r' => format!("\\{}", char::from(b"abtnvfr"[letter as usize - 7])),
        _ if is_printable(letter) => letter.into(),
        ..='\x7f' => format!("\\x{:02x}", u32::from(letter)),
        _ => format!("\\u{:04x}", u32::from(letter)),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}

fn for_html(letter: char) -> Option<String> {
    Some(match letter {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\0' => "\u{fffd}".into(),
        '"' | '\'' => format!("&#{};", u32::from(letter)),
        _ => return None,
    })
}

fn for_js(letter: char) -> Option<String> {
    match letter {
        '\\' | '\'' | '"' => Some(format!("\\{letter}")),
        _ if is_printable(letter) && !"<>&=".contains(letter) || letter == '\x7f' => None,
        _ => Some(format!("\\u{:04X}", u32::from(letter))),
    }
}
