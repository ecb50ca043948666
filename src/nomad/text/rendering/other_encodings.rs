//! TOML and Base32, as Go's libraries write them.

use super::datum::{Datum, Form, Sort};
use super::printing::quoted;
use super::run::{Done, Run, Stop};

const BASE32: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

impl<'a> Run<'_, 'a> {
    pub fn toml_of(&mut self, datum: Datum<'a>) -> Done<'a> {
        let mut text = String::new();
        self.toml_table(&mut text, datum, &[])?;
        self.new_text(text.trim())
    }

    fn toml_table(&mut self, out: &mut String, table: Datum<'a>, path: &[String]) -> Done<'a, ()> {
        self.marks.is_secret |= table.is_secret;
        if !matches!(table.known()?, Form::Map(name, _) if name.starts_with("map[string]")) {
            return Err(Stop::NotRendered);
        }
        let mut entries = self.parts(table)?;
        entries.retain(|(_, it)| !it.is_nil && !matches!(it.form, Form::Nil));
        entries.sort_by_key(|(_, it)| self.sort(*it) == Sort::Map);
        let margin = "  ".repeat(path.len());
        for (key, it) in entries {
            let key = key.unwrap_or_default();
            let is_bare = !key.is_empty()
                && key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
            let key = if is_bare { key.to_owned() } else { toml_string(key)? };
            if self.sort(it) == Sort::Map {
                let (gap, path) =
                    (if path.is_empty() { "\n" } else { "" }, [path, &[key]].concat());
                self.append(out, &format!("{gap}{margin}[{}]\n", path.join(".")))?;
                self.nested(|run| run.toml_table(out, it, &path))?;
            } else {
                self.append(out, &format!("{margin}{key} = "))?;
                self.toml_value(out, it)?;
                self.append(out, "\n")?;
            }
        }
        Ok(())
    }

    fn toml_value(&mut self, out: &mut String, datum: Datum<'a>) -> Done<'a, ()> {
        self.marks.is_secret |= datum.is_secret;
        let word = match datum.known()? {
            Form::Text(text) => toml_string(text)?,
            Form::Bool(_) | Form::Int(..) | Form::Number(_) => self.shown(datum)?,
            // Releases differ on when a float gets an exponent.
            Form::Float(number) if number == 0.0 || (1e-4..1e6).contains(&number.abs()) => {
                format!("{number:?}")
            }
            Form::List(_, all) => {
                self.append(out, "[")?;
                for (index, it) in all.iter().enumerate() {
                    self.append(out, if index > 0 { ", " } else { "" })?;
                    self.nested(|run| run.toml_value(out, *it))?;
                }
                "]".to_owned()
            }
            _ => return Err(Stop::NotRendered),
        };
        self.append(out, &word)
    }
}

/// Go's own quoting is TOML's too, unless it writes a character's number.
fn toml_string<'a>(text: &str) -> Done<'a, String> {
    let written = quoted(text);
    let escapes = written.replace(r"\\", "");
    let is_alike = [r"\a", r"\v", r"\x", r"\u"].iter().all(|it| !escapes.contains(it));
    is_alike.then_some(written).ok_or(Stop::NotRendered)
}

pub fn base32(text: &str) -> String {
    let letters = text.as_bytes().chunks(5).flat_map(|bytes| {
        let bits = (0..5).fold(0, |bits, at| bits << 8 | u64::from(*bytes.get(at).unwrap_or(&0)));
        (0..8).map(move |at| match at * 5 < bytes.len() * 8 {
            true => char::from(BASE32.as_bytes()[(bits >> (35 - at * 5)) as usize & 31]),
            false => '=',
        })
    });
    letters.collect()
}

/// None unless it is just what [`base32`] writes for some text.
pub fn from_base32(encoded: &str) -> Option<String> {
    let mut bytes = Vec::new();
    for letters in encoded.trim_end_matches('=').as_bytes().chunks(8) {
        let digit = |at| letters.get(at).map_or(Some(0), |it| BASE32.find(char::from(*it)));
        let bits = (0..8).try_fold(0, |bits, at| Some(bits << 5 | digit(at)? as u64))?;
        bytes.extend(&bits.to_be_bytes()[3..][..letters.len() * 5 / 8]);
    }
    String::from_utf8(bytes).ok().filter(|text| base32(text) == encoded)
}
