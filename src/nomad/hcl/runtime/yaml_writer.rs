//! YAML as Nomad writes it: every string quoted or in a `|` block, and long lines folded.

use super::arguments::{give_text, string_of};
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{elements_of, fields_of};

/// A quoted string is folded at its first space past this column.
const WIDTH: usize = 80;
const LONGEST_PLAIN_KEY: usize = 128;

pub const ALL: &[Primitive] = &[Primitive::builtin("hcl_yamlencode", 1, encode)];

fn encode<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let value = call.value(0)?;
    let mut writer = Writer { call, text: String::new(), column: 0, line: Line::Blank };
    writer.node(value, None, false)?;
    writer.start_line(0)?;
    let is_unquoted = value.is_null() || value.scalar_text().is_some();
    give_text(call, &(writer.text + if is_unquoted { "...\n" } else { "" }))
}

/// What the current line holds so far.
#[derive(PartialEq)]
enum Line {
    Blank,
    /// Only marks such as `-`, after which a collection may start.
    Marks,
    Content,
}

struct Writer<'w, 'a> {
    call: &'w Call<'w, 'a>,
    text: String,
    column: usize,
    line: Line,
}

impl<'a> Writer<'_, 'a> {
    /// `outer` is the indentation of the collection around the value.
    fn node(&mut self, value: Value<'a>, outer: Option<usize>, follows_key: bool) -> Outcome<()> {
        let (call, indent) = (self.call, outer.map_or(0, |outer| outer + 2));
        call.machine.deeper(call.site, || {
            match value.data {
                Data::Null => self.word("null"),
                Data::Text(_) => self.string(string_of(call, value)?, indent.max(2))?,
                Data::List([]) => self.word("[]"),
                Data::List(_) => {
                    let indent = outer.filter(|_| follows_key).unwrap_or(indent);
                    for element in elements_of(call, value)? {
                        self.mark("-", indent)?;
                        self.node(element, Some(indent), false)?;
                    }
                }
                Data::Record(_) => self.record(value, indent)?,
                _ => self.word(&value.scalar_text().ok_or_else(|| call.expected("data", value))?),
            }
            Ok(())
        })
    }

    fn record(&mut self, record: Value<'a>, indent: usize) -> Outcome<()> {
        let fields = fields_of(self.call, record)?;
        if fields.is_empty() {
            self.word("{}");
        }
        for (name, (_, value)) in fields {
            let is_plain = name.len() <= LONGEST_PLAIN_KEY && !name.contains(is_break);
            if is_plain {
                self.start_line(indent)?;
                self.quoted(name, None)?;
                self.put(":");
            } else {
                self.mark("?", indent)?;
                self.string(name, indent + 2)?;
                self.mark(":", indent)?;
            }
            self.node(value, Some(indent), is_plain)?;
        }
        Ok(())
    }

    fn string(&mut self, text: &str, indent: usize) -> Outcome<()> {
        self.call.spend(text.len() / 2)?;
        let fits_a_block = text.contains('\n')
            && text.chars().all(is_printable)
            && !text.split(is_break).any(|line| line.ends_with(' '));
        if fits_a_block { self.block(text, indent) } else { self.quoted(text, Some(indent)) }
    }

    fn block(&mut self, text: &str, indent: usize) -> Outcome<()> {
        self.word(if text.starts_with(' ') || text.starts_with(is_break) { "|2" } else { "|" });
        self.put(match text.strip_suffix(is_break) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
            Some(_) => "",
        });
        for line in std::iter::once("\n").chain(text.split_inclusive(is_break)) {
            if !line.starts_with(is_break) {
                self.start_line(indent)?;
            }
            self.put(line);
            if line.ends_with(is_break) {
                (self.column, self.line) = (0, Line::Blank);
            }
        }
        Ok(())
    }

    /// Without an indentation, the string stays on one line.
    fn quoted(&mut self, text: &str, indent: Option<usize>) -> Outcome<()> {
        self.call.machine.afford_growth(self.text.len(), text.len(), self.call.site)?;
        self.call.spend(text.len() * 2)?;
        self.word("\"");
        for (offset, letter) in text.char_indices() {
            let (before, after) = (&text[..offset], &text[offset + letter.len_utf8()..]);
            let is_inner = !before.is_empty() && !before.ends_with(' ') && !after.is_empty();
            match indent {
                Some(indent) if letter == ' ' && is_inner && self.column > WIDTH => {
                    self.start_line(indent)?;
                    self.put(if after.starts_with(' ') { "\\" } else { "" });
                }
                _ => self.put(&escaped(letter)),
            }
        }
        self.put("\"");
        Ok(())
    }

    fn start_line(&mut self, indent: usize) -> Outcome<()> {
        self.call.machine.afford_growth(self.text.len(), indent, self.call.site)?;
        self.call.spend(8)?;
        if self.line == Line::Content || self.column > indent {
            self.text.push('\n');
            self.column = 0;
        }
        self.put(&" ".repeat(indent - self.column));
        self.line = Line::Blank;
        Ok(())
    }

    fn mark(&mut self, mark: &str, indent: usize) -> Outcome<()> {
        self.start_line(indent)?;
        self.put(mark);
        self.line = Line::Marks;
        Ok(())
    }

    fn word(&mut self, word: &str) {
        if self.line != Line::Blank {
            self.put(" ");
        }
        self.put(word);
    }

    fn put(&mut self, text: &str) {
        self.text += text;
        self.column += text.chars().count();
        self.line = Line::Content;
    }
}

fn is_break(letter: char) -> bool {
    matches!(letter, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_printable(letter: char) -> bool {
    matches!(letter, '\n' | ' '..='~' | '\u{a0}'..='\u{fefe}' | '\u{ff00}'..='\u{fffd}')
}

fn escaped(letter: char) -> String {
    let short = match letter {
        '\0' => '0',
        '\x07' => 'a',
        '\x08' => 'b',
        '\t' => 't',
        '\n' => 'n',
        '\x0b' => 'v',
        '\x0c' => 'f',
        '\r' => 'r',
        '\x1b' => 'e',
        '\u{85}' => 'N',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        '"' | '\\' => letter,
        _ if is_printable(letter) => return letter.into(),
        ..='\u{ff}' => return format!("\\x{:02X}", u32::from(letter)),
        '\u{100}'..='\u{ffff}' => return format!("\\u{:04X}", u32::from(letter)),
        _ => return format!("\\U{:08X}", u32::from(letter)),
    };
    format!("\\{short}")
}
