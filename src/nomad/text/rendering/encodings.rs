//! JSON and YAML, as Go's libraries write and read them.

use serde_json::Value as Json;

use super::datum::{ANY_LIST, ANY_MAP, CHANNEL, Datum, Form, Sort, Table, YAML_MAP};
use super::numbers::shortest;
use super::printing::quoted;
use super::run::{Done, Run, Stop, fails};
use crate::lang::data::DataFormat;

/// Go's YAML writer folds a string at a space past this column.
const YAML_WIDTH: usize = 80;

/// What YAML 1.1 reads as a Bool or as null.
const YAML_WORDS: [&str; 10] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "~"];

#[derive(Clone, Copy)]
struct Style<'s> {
    function: &'s str,
    escapes_html: bool,
    /// None for JSON on one line.
    indent: Option<usize>,
}

impl<'a> Run<'_, 'a> {
    pub fn json_of(&mut self, kind: &str, function: &str, datum: Datum<'a>) -> Done<'a> {
        let indent = kind.contains("pretty").then_some(0);
        let mut text = String::new();
        match self.json(
            &mut text,
            datum,
            Style { function, escapes_html: !kind.contains("raw"), indent },
        ) {
            Err(Stop::Fails(..)) if kind.ends_with("or blank") => self.new_text(""),
            done => done.and_then(|()| self.new_text(&text)),
        }
    }

    fn json(&mut self, out: &mut String, datum: Datum<'a>, style: Style) -> Done<'a, ()> {
        self.marks.is_secret |= datum.is_secret;
        let of_type = datum.type_name();
        let string = |text: String| {
            let marks = if style.escapes_html { "\u{2028}\u{2029}<>&" } else { "\u{2028}\u{2029}" };
            marks
                .chars()
                .fold(text, |text, it| text.replace(it, &format!("\\u{:04x}", u32::from(it))))
        };
        let (marks, parts): (_, Vec<_>) = match datum.form {
            _ if datum.is_nil => return self.append(out, "null"),
            _ if of_type == YAML_MAP || of_type == CHANNEL => {
                return Err(self.unfit(style.function, datum, "a list, or a map with string keys"));
            }
            Form::List(..) => (["[", "]"], self.parts(datum)?),
            Form::Map(..) => (["{", "}"], self.parts(datum)?),
            Form::Struct(_, table) if self.library.about(of_type, "is_json_text").is_none() => {
                let names = self.library.names(of_type, "fields").into_iter();
                (
                    ["{", "}"],
                    names
                        .filter_map(|name| Some((Some(name), *self.tables[table].get(name)?)))
                        .collect(),
                )
            }
            form => {
                let word = match form {
                    Form::Nil | Form::NilPointer(_) => "null".to_owned(),
                    Form::Float(number) if !number.is_finite() => return Err(Stop::NotRendered),
                    Form::Float(number)
                        if number == 0.0 || (1e-6..1e21).contains(&number.abs()) =>
                    {
                        number.to_string()
                    }
                    Form::Float(number) => shortest(number).replace("e-0", "e-"),
                    Form::Text(text) => string(Json::from(text).to_string()),
                    _ if matches!(self.sort(datum), Sort::Text | Sort::Struct | Sort::Any)
                        && of_type != "json.Number" =>
                    {
                        let text = quoted(&self.shown(datum)?);
                        if self.marks.placeholder.is_some() { text } else { string(text) }
                    }
                    _ => self.shown(datum)?,
                };
                return self.append(out, &word);
            }
        };
        let inner = Style { indent: style.indent.map(|it| it + 2), ..style };
        let line =
            |style: Style| style.indent.map_or(String::new(), |it| format!("\n{}", " ".repeat(it)));
        self.append(out, marks[0])?;
        for (index, (key, it)) in parts.iter().enumerate() {
            self.append(out, &format!("{}{}", if index > 0 { "," } else { "" }, line(inner)))?;
            if let Some(key) = key {
                self.json(out, Form::Text(key).into(), inner)?;
                self.append(out, if style.indent.is_some() { ": " } else { ":" })?;
            }
            self.nested(|run| run.json(out, *it, inner))?;
        }
        self.append(
            out,
            &if parts.is_empty() { marks[1].to_owned() } else { line(style) + marks[1] },
        )
    }

    pub fn yaml_of(&mut self, datum: Datum<'a>) -> Done<'a> {
        let mut text = String::new();
        self.yaml(&mut text, datum, 0, false)?;
        self.new_text(text.trim())
    }

    /// `indent` is that of the collection that the value would start.
    fn yaml(
        &mut self,
        out: &mut String,
        datum: Datum<'a>,
        indent: usize,
        follows_key: bool,
    ) -> Done<'a, ()> {
        self.marks.is_secret |= datum.is_secret;
        let parts = self.parts(datum)?;
        if parts.is_empty() {
            let column = out.len() - out.rfind('\n').map_or(0, |it| it + 1);
            let word = match datum.form {
                Form::Nil => "null".to_owned(),
                Form::List(..) => "[]".to_owned(),
                Form::Map(..) => "{}".to_owned(),
                Form::Text(text) => {
                    yaml_string(text, indent.max(2), column).ok_or(Stop::NotRendered)?
                }
                Form::Float(number) if !number.is_finite() => return Err(Stop::NotRendered),
                Form::Struct(..) | Form::NilPointer(_) => return Err(Stop::NotRendered),
                _ => self.shown(datum)?,
            };
            return self.append(out, &format!("{}{word}\n", if follows_key { " " } else { "" }));
        }
        // Go puts marks before letters, and numbers in order of size.
        let is_in_order = |pair: &[(Option<&str>, Datum)]| {
            let [first, second] = [0, 1].map(|it| pair[it].0.unwrap_or_default());
            first.chars().zip(second.chars()).find(|(a, b)| a != b).is_none_or(|(a, b)| {
                match (a.is_alphabetic(), b.is_alphabetic()) {
                    (true, is_letter) => is_letter,
                    (false, true) => true,
                    _ => {
                        [first, second].iter().all(|key| key.matches(char::is_numeric).count() <= 1)
                    }
                }
            })
        };
        if !parts.windows(2).all(is_in_order) {
            return Err(Stop::NotRendered);
        }
        let indent = if follows_key && parts[0].0.is_none() { indent - 2 } else { indent };
        self.append(out, if follows_key { "\n" } else { "" })?;
        for (index, (key, it)) in parts.into_iter().enumerate() {
            let margin = " ".repeat(if index > 0 || follows_key { indent } else { 0 });
            let mark = match key {
                Some(key) => {
                    yaml_string(key, 0, 0)
                        .filter(|it| !it.contains('\n'))
                        .ok_or(Stop::NotRendered)?
                        + ":"
                }
                None => "- ".to_owned(),
            };
            self.append(out, &(margin + &mark))?;
            self.nested(|run| run.yaml(out, it, indent + 2, key.is_some()))?;
        }
        Ok(())
    }

    pub fn parsed(&mut self, kind: &str, function: &str, text: &str) -> Done<'a> {
        let format = if kind == "parse yaml" { DataFormat::Yaml } else { DataFormat::Json };
        self.call.hold(format.bytes_to_parse(text))?;
        let json = match kind {
            _ if text.is_empty() && !function.starts_with("sprig_") => {
                return self.new_map(ANY_MAP, Table::new());
            }
            // Go reads `010` as octal.
            "parse yaml"
                if text.split(|it: char| it.is_whitespace() || "[,+-".contains(it)).any(
                    |word| {
                        word.strip_prefix('0')
                            .is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
                    },
                ) =>
            {
                return Err(Stop::NotRendered);
            }
            // Parsers of YAML differ too much for an error of this one to say what Go's does.
            "parse yaml" => serde_saphyr::from_str(text).map_err(|_| Stop::NotRendered)?,
            // Go takes deeper nesting, and half of a surrogate pair.
            _ => match serde_json::from_str(text) {
                Ok(json) => json,
                Err(_) if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() => {
                    return Err(Stop::NotRendered);
                }
                Err(_) if kind == "parse json or nil" => Json::Null,
                Err(_) => return Err(fails(format!("gives `{function}` a text that is not JSON"))),
            },
        };
        self.of_json(&json, kind == "parse yaml")
    }

    fn of_json(&mut self, json: &Json, is_yaml: bool) -> Done<'a> {
        let mut part = |it| self.nested(|run| run.of_json(it, is_yaml));
        Ok(Datum::from(match json {
            Json::Null => Form::Nil,
            Json::Bool(flag) => Form::Bool(*flag),
            Json::Number(number) => match number.as_i64().filter(|_| is_yaml) {
                Some(whole) => Form::Int(whole, "int"),
                None => Form::Float(number.as_f64().unwrap_or_default()),
            },
            Json::String(text) => return self.new_text(text),
            Json::Array(all) => {
                let all = all.iter().map(part).collect::<Done<Vec<_>>>()?;
                return self.new_list(ANY_LIST, &all);
            }
            // Go keeps the type of a key such as `1` or `on`, which is lost here.
            Json::Object(all)
                if is_yaml
                    && all
                        .keys()
                        .any(|it| yaml_string(it, 0, 0).is_none_or(|it| it.starts_with('"'))) =>
            {
                return Err(Stop::NotRendered);
            }
            Json::Object(all) => {
                let values = all.values().map(&mut part).collect::<Done<Vec<_>>>()?;
                let entries = all.keys().zip(values).map(|(key, it)| Ok((self.keep(key)?, it)));
                let table = entries.collect::<Done<_>>()?;
                return self.new_map(if is_yaml { YAML_MAP } else { ANY_MAP }, table);
            }
        }))
    }
}

/// Such as `0x1f`, `1_000`, `12:30` or `.inf`.
fn is_unusual_number(text: &str) -> bool {
    let bare = text.trim_start_matches(['+', '-', '.']).to_lowercase();
    let is_numeric = bare.chars().all(|it| it.is_ascii_digit() || "_:.e+-".contains(it));
    ["0x", "0b", "0o", "0_", "inf", "nan"].iter().any(|start| bare.starts_with(start))
        || is_numeric && bare.matches('.').count() < 2 && bare.contains(['_', ':'])
        || text.parse().is_ok_and(f64::is_infinite)
}

/// None for a string that Go would fold, escape, or take for a number or a date in some way of its own.
fn yaml_string(text: &str, indent: usize, column: usize) -> Option<String> {
    if text.contains(|it: char| it != '\n' && it.is_control() || it > '\u{2000}') {
        return None;
    }
    if text.contains('\n') {
        let (body, mark) = text.strip_suffix('\n').map_or((text, "|-"), |body| (body, "|"));
        let is_usual = body.trim() == body && !body.is_empty() && !body.contains(" \n");
        let line =
            |it: &str| format!("\n{}{it}", " ".repeat(if it.is_empty() { 0 } else { indent }));
        return is_usual.then(|| mark.to_owned() + &String::from_iter(body.split('\n').map(line)));
    }
    let cases =
        |word: &str| [word.to_owned(), word.to_uppercase(), word[..1].to_uppercase() + &word[1..]];
    let is_word = YAML_WORDS.iter().any(|word| cases(word).iter().any(|it| it == text));
    let may_be_number = text.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it));
    let is_marked = text.starts_with(|it| "#,[]{}&*!|>'\"%@` ".contains(it))
        || ["- ", "? ", ": ", "---", "..."].iter().any(|mark| format!("{text} ").starts_with(mark))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #");
    match () {
        _ if text.rfind(' ').is_some_and(|space| column + space + 2 > YAML_WIDTH) => None,
        _ if may_be_number && is_unusual_number(text) => None,
        _ if text.is_empty() || is_word || may_be_number && text.parse::<f64>().is_ok() => {
            Some(format!("\"{text}\""))
        }

        _ if may_be_number && text.get(4..5) == Some("-") => None,
        _ if is_marked => Some(format!("'{}'", text.replace('\'', "''"))),
        _ => Some(text.to_owned()),
    }
}
