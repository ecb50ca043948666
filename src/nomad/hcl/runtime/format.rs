//! `format` and `formatlist`.

use unicode_segmentation::UnicodeSegmentation;

use super::arguments::{append, give_list, give_text, invalid, parsed_string, string, string_of};
use super::conversions::{to_bool, to_number};
use super::decimal::Decimal;
use super::json;
use crate::lang::diagnostic::words;
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{elements, elements_of};

const STEPS_PER_VERB: usize = 32;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_format", 2, |call| format(call, &elements(call, 1)?)),
    Primitive::builtin("hcl_formatlist", 2, format_each),
];

fn format_each<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let arguments = elements(call, 1)?;
    let count = arguments.iter().find_map(|argument| argument.as_list()).map_or(1, <[_]>::len);
    call.machine.afford_list(count.saturating_mul(arguments.len()), call.site)?;
    string(call, 0)?;
    let column = |argument: Value<'a>| match argument.as_list() {
        None => Ok(vec![argument; count]),
        Some(list) if list.len() == count => elements_of(call, argument),
        Some(_) => {
            Err(call.expected(&format!("a list of length {count}, like the first"), argument))
        }
    };
    let columns: Vec<Vec<Value>> = call.machine.all(arguments.into_iter().map(column))?;
    let row =
        |row| format(call, &Vec::from_iter(columns.iter().map(|column: &Vec<_>| column[row])));
    give_list(call, (0..count).map(row).collect::<Outcome<_>>()?)
}

fn format<'a>(call: &Call<'_, 'a>, arguments: &[Value<'a>]) -> Outcome<Value<'a>> {
    let (spec, mut rest) = (call.value(0)?, parsed_string(call, 0)?);
    let (mut result, mut position, mut used) = (String::new(), 0, 0);
    while let Some((plain, after)) = rest.split_once('%') {
        append(call, &mut result, plain)?;
        rest = after;
        if let Some(after) = rest.strip_prefix('%') {
            result.push('%');
            rest = after;
            continue;
        }
        let no_verb =
            "a `%` here starts no verb such as `%s` or `%d`; for a percent sign, write `%%`";
        let verb = Verb::read(&mut rest).ok_or_else(|| invalid(call, no_verb, spec))?;
        position = verb.position.unwrap_or(position + 1);
        used = used.max(position);
        let argument = arguments.get(position - 1).ok_or_else(|| {
            let given = words::count(arguments.len(), "value");
            invalid(call, format!("this format needs value {position}, but has {given}"), spec)
        })?;
        call.machine.afford_text(verb.width, call.site)?;
        call.spend(STEPS_PER_VERB + verb.width / 4)?;
        append(call, &mut result, &verb.apply(call, *argument)?)?;
    }
    if let Some(unused) = arguments.get(used) {
        return Err(invalid(call, "the format has no verb for this value", *unused));
    }
    give_text(call, &(result + rest))
}

/// `%[flags][width][.precision][[position]]letter`
struct Verb<'t> {
    flags: &'t str,
    width: usize,
    precision: Option<usize>,
    /// Counts from 1.
    position: Option<usize>,
    letter: char,
}

impl<'t> Verb<'t> {
    fn read(text: &mut &'t str) -> Option<Verb<'t>> {
        let flags = take(text, |letter| "0#-+ ".contains(letter));
        let width = take_number(text)?;
        let precision = if skip(text, '.') { Some(take_number(text)?) } else { None };
        let position = match skip(text, '[') {
            true => Some(take_number(text).filter(|number| *number > 0 && skip(text, ']'))?),
            false => None,
        };
        let letter = "vtbdoxXeEfgGsq".chars().find(|letter| skip(text, *letter))?;
        Some(Verb { flags, width, precision, position, letter })
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn apply<'a>(&self, call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<String> {
        let text = match (self.letter, value.data) {
            ('v', Data::Text(_)) if !self.has('#') => string_of(call, value)?.to_owned(),
            ('v', Data::Int(_) | Data::Float(_)) if !self.has('#') => {
                let (sign, digits) = signed_digits(call, value)?;
                sign.unwrap_or_default().to_owned() + &Decimal::of(&digits).general(None)
            }
            ('v', _) => json::encode(call, value)?,
            ('t', _) => return Ok(to_bool(call, value)?.scalar_text().unwrap_or_default()),
            ('s' | 'q', _) => {
                let mut text = string_of(call, value)?;
                if let Some(most) = self.precision.filter(|most| *most > 0) {
                    call.spend(text.len())?;
                    text = &text[..text.graphemes(true).take(most).map(str::len).sum()];
                }
                if self.letter == 'q' { json::quoted(call, text)? } else { text.to_owned() }
            }
            _ => return self.number(call, value),
        };
        call.spend(if self.width > 0 { text.len() } else { 0 })?;
        let missing = self.width.saturating_sub(text.graphemes(true).take(self.width).count());
        let padding = if self.has('0') { "0" } else { " " }.repeat(missing);
        Ok(if self.has('-') { text + &padding } else { padding + &text })
    }

    fn number<'a>(&self, call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<String> {
        call.machine.afford_text(self.precision.unwrap_or(0), call.site)?;
        call.spend(STEPS_PER_VERB + self.precision.unwrap_or(0) / 4)?;
        let (sign, digits) = signed_digits(call, value)?;
        let sign = sign.or(["+", " "].into_iter().find(|flag| self.flags.contains(flag)));
        let (decimal, places) = (Decimal::of(&digits), self.precision.unwrap_or(6));
        let (prefix, body, pads_with_zeros) = match self.letter {
            'f' => ("", decimal.fixed(places), self.has('0')),
            'e' | 'E' => ("", decimal.scientific(places), self.has('0')),
            'g' | 'G' => ("", decimal.general(self.precision), self.has('0')),
            _ => {
                let number = digits.parse().map_err(|_| call.expected("a whole number", value))?;
                if number == 0 && self.precision == Some(0) {
                    return Ok(String::new());
                }
                let (prefix, body) = self.whole(number);
                (prefix, body, self.has('0') && !self.has('-') && self.precision.is_none())
            }
        };
        let head = [sign.unwrap_or_default(), prefix].concat();
        let missing = self.width.saturating_sub(head.len() + body.len());
        let text = match (pads_with_zeros, self.has('-')) {
            (true, _) => [head, "0".repeat(missing), body],
            (false, true) => [head, body, " ".repeat(missing)],
            (false, false) => [" ".repeat(missing), head, body],
        };
        Ok(if self.letter.is_uppercase() { text.concat().to_uppercase() } else { text.concat() })
    }

    /// The prefix and the digits.
    fn whole(&self, number: u128) -> (&'static str, String) {
        let (prefix, digits) = match self.letter {
            'b' => ("0b", format!("{number:b}")),
            'o' => ("0", format!("{number:o}")),
            'x' | 'X' => ("0x", format!("{number:x}")),
            _ => ("", number.to_string()),
        };
        let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
        (if self.has('#') { prefix } else { "" }, zeros + &digits)
    }
}

fn signed_digits<'a>(
    call: &Call<'_, 'a>,
    value: Value<'a>,
) -> Outcome<(Option<&'static str>, String)> {
    call.note_secret(value.is_secret());
    let text = to_number(call, value)?.scalar_text().unwrap_or_default();
    Ok((text.starts_with('-').then_some("-"), text.trim_start_matches('-').to_owned()))
}

fn take<'t>(text: &mut &'t str, is_wanted: impl Fn(char) -> bool) -> &'t str {
    let (taken, rest) = text.split_at(text.find(|letter| !is_wanted(letter)).unwrap_or(text.len()));
    *text = rest;
    taken
}

/// Takes a number off the start of the text. With no digits there, it is 0.
fn take_number(text: &mut &str) -> Option<usize> {
    match take(text, |letter| letter.is_ascii_digit()) {
        "" => Some(0),
        digits => digits.parse().ok(),
    }
}

fn skip(text: &mut &str, letter: char) -> bool {
    text.strip_prefix(letter).inspect(|rest| *text = rest).is_some()
}
