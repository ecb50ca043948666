//! Go's `fmt`, and the functions that escape what it prints.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::datum::{Datum, Form, Sort};
use super::run::{Done, Run, Stop};
use crate::lang::eval::Value;

const QUERY: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

/// Rust formats no wider than this.
const WIDEST: usize = 10_000;

/// A `%…` of a format.
#[derive(Clone, Copy, Default)]
struct Verb<'f> {
    letter: char,
    flags: &'f str,
    width: usize,
    precision: Option<usize>,
}

impl<'a> Run<'_, 'a> {
    /// A value as `%v` prints it.
    pub fn shown(&mut self, datum: Datum<'a>) -> Done<'a, String> {
        self.formatted(datum, Verb { letter: 'v', ..Verb::default() }, true)
    }

    pub fn printed(&mut self, function: &str, arguments: &[Datum<'a>]) -> Done<'a, String> {
        if let ("printf", [format, values @ ..]) = (function, arguments) {
            return self.printf(format.text()?, values);
        }
        let (mut text, mut follows_text) = (String::new(), None);
        for datum in arguments {
            let (shown, is_text) = (self.shown(*datum)?, self.sort(*datum) == Sort::Text);
            let (word, is_spaced) = match (function, datum.form) {
                ("quote", Form::Nil) => continue,
                ("quote", _) => (quoted(&shown), true),
                ("println", _) => (shown, true),
                ("html" | "js" | "urlquery", Form::Nil) => ("<no value>".to_owned(), false),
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
            let flags = take(&mut format, "+-# 0");
            let number = |digits: &str| match digits.parse() {
                Ok(number) if number <= WIDEST => Ok(number),
                _ => digits.is_empty().then_some(0).ok_or(Stop::NotRendered),
            };
            let width = number(take(&mut format, "0123456789"))?;
            let has_precision = !take(&mut format, ".").is_empty();
            let precision =
                Some(number(take(&mut format, "0123456789"))?).filter(|_| has_precision);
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
                (Some('*' | '[' | '0'..='9' | 'U' | 'O' | 'p'), _) => {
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
            let extra = values[next..].iter().map(|it| self.with_type(*it, Verb::default()));
            let extra = extra.collect::<Done<Vec<_>>>()?.join(", ");
            return Ok(text + format + &self.garbled(&format!("(EXTRA {extra})")));
        }
        Ok(text + format)
    }

    fn garbled(&mut self, complaint: &str) -> String {
        self.marks.is_garbled = true;
        format!("%!{complaint}")
    }

    fn with_type(&mut self, datum: Datum<'a>, verb: Verb) -> Done<'a, String> {
        let shown = self.formatted(datum, Verb { letter: 'v', ..verb }, true)?;
        match self.sort(datum) {
            Sort::Nil => Ok(shown),
            _ => Ok(format!("{}={shown}", self.go_name(datum)?)),
        }
    }

    /// The stdlib's names for structs are not Go's.
    fn go_name(&self, datum: Datum<'a>) -> Done<'a, String> {
        let name = datum.type_name();
        match name != "json.Number" && name.contains(char::is_uppercase) && !self.explores {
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
            Sort::Int => "vdboxXcq",
            Sort::Float => "vbeEfFgGxX",
            Sort::Text => "vsqxX",
            Sort::Struct if printed_field.is_some() => "vsqxX",
            Sort::Nil if is_outermost => "v",
            _ => "",
        };
        let parts = |run: &mut Self, open: &str, all: Vec<(Option<&'a str>, Datum<'a>)>| {
            let mut text = open.to_owned();
            for (index, (key, it)) in all.into_iter().enumerate() {
                let key = key
                    .map(|key| run.formatted(Form::Text(key).into(), verb, false))
                    .transpose()?;
                let word = run.deeper(|run| run.formatted(it, verb, false))?;
                run.append(&mut text, if index > 0 { " " } else { "" })?;
                run.append(&mut text, &(key.map_or(String::new(), |key| key + ":") + &word))?;
            }
            Ok(text + "]")
        };
        let text = match (datum.form, verb.letter) {
            (_, 'T') => self.go_name(datum.known().map(|_| datum)?)?,
            _ if verb.flags.contains('#') => return Err(Stop::NotRendered),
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
            (Form::Int(number, _), 'c') => character(number)?.into(),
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
            (Form::List(_, all), _) => {
                return parts(self, "[", all.iter().map(|it| (None, *it)).collect());
            }
            (Form::Map(_, table), _) => {
                let all = self.tables[table].iter().map(|(key, it)| (Some(*key), *it)).collect();
                return parts(self, if of_type.starts_with('*') { "&map[" } else { "map[" }, all);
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

fn character<'a>(code: i64) -> Done<'a, char> {
    u32::try_from(code).ok().and_then(char::from_u32).ok_or(Stop::NotRendered)
}

fn padded(sign: &str, text: &str, verb: Verb) -> String {
    let room = verb.width.saturating_sub(sign.len() + text.chars().count());
    match (verb.flags.contains('-'), verb.flags.contains('0')) {
        (true, _) => format!("{sign}{text}{}", " ".repeat(room)),
        (_, true) => format!("{sign}{}{text}", "0".repeat(room)),
        _ => format!("{}{sign}{text}", " ".repeat(room)),
    }
}

fn number<'a>(form: Form, verb: Verb) -> Done<'a, String> {
    let (is_negative, digits) = match (form, verb.letter.to_ascii_lowercase()) {
        (Form::Int(number, _), letter)
            if verb.precision.is_none() || number != 0 && !verb.flags.contains('0') =>
        {
            let (size, least) = (number.unsigned_abs(), verb.precision.unwrap_or(0));
            let digits = match letter {
                'v' | 'd' => format!("{size:0least$}"),
                'b' => format!("{size:0least$b}"),
                'o' => format!("{size:0least$o}"),
                'x' => format!("{size:0least$x}"),
                _ => return Err(Stop::NotRendered),
            };
            (number < 0, digits)
        }
        (Form::Float(number), letter) if number.is_finite() => {
            let size = number.abs();
            let digits = match (letter, verb.precision) {
                ('f', precision) => format!("{size:.*}", precision.unwrap_or(6)),
                ('e', precision) => with_exponent(&format!("{size:.*e}", precision.unwrap_or(6))),
                ('g' | 'v', None) => shortest(size),
                _ => return Err(Stop::NotRendered),
            };
            (number.is_sign_negative(), digits)
        }
        _ => return Err(Stop::NotRendered),
    };
    let marks = [
        (is_negative, "-"),
        (verb.flags.contains('+') && verb.letter != 'v', "+"),
        (verb.flags.contains(' '), " "),
    ];
    let sign = marks.into_iter().find(|it| it.0).map_or("", |it| it.1);
    Ok(padded(sign, &if verb.letter.is_uppercase() { digits.to_uppercase() } else { digits }, verb))
}

/// Go gives an exponent a sign and two digits.
fn with_exponent(in_rust: &str) -> String {
    let (digits, exponent) = in_rust.split_once('e').unwrap_or((in_rust, "0"));
    format!("{digits}e{:+03}", exponent.parse().unwrap_or(0))
}

/// A float as `%g` prints it.
pub fn shortest(number: f64) -> String {
    let is_plain = number == 0.0 || (1e-4..1e6).contains(&number.abs());
    if is_plain { number.to_string() } else { with_exponent(&format!("{number:e}")) }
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
