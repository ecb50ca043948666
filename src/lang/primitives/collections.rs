//! Reads lists and records whole, and pays for the time and the memory that this takes.

use std::collections::BTreeMap;

use crate::lang::diagnostic::{Advice, words};
use crate::lang::eval::{Call, Data, Outcome, Record, Value};
use crate::lang::source::Site;

const BYTES_PER_FIELD: usize = 96;
/// Among more fields a near miss is not worth the search: `try` may well drop the error.
const MOST_CANDIDATES: usize = 1000;

/// A record's values in the order of their names, each with the place where its name is written.
pub type Fields<'a> = BTreeMap<&'a str, (Site, Value<'a>)>;

pub fn elements_of<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Vec<Value<'a>>> {
    let elements = call.read_list(value)?;
    call.hold(elements.len() * size_of::<Value>())?;
    call.machine.elements(elements)
}

pub fn elements<'a>(call: &Call<'_, 'a>, index: usize) -> Outcome<Vec<Value<'a>>> {
    elements_of(call, call.value(index)?)
}

pub fn fields_of<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<Fields<'a>> {
    let machine = call.machine;
    let record = value.as_record().ok_or_else(|| call.expected("a record", value))?;
    let members = machine.members(record)?;
    afford_sorting(call, members.iter().map(|member| member.name.as_str()))?;
    call.hold(members.len() * BYTES_PER_FIELD)?;
    machine.all(
        members
            .iter()
            .map(|member| Ok((member.name.as_str(), (member.site, machine.force(&member.value)?)))),
    )
}

/// Call this before sorting by these keys. One that is no string counts as empty.
pub fn afford_sorting<'k>(
    call: &Call,
    keys: impl ExactSizeIterator<Item = &'k str>,
) -> Outcome<()> {
    let rounds = 1 + (keys.len() + 1).ilog2() as usize / 2;
    call.spend(keys.map(|key| 1 + key.len() / 64).sum::<usize>().saturating_mul(rounds))
}

/// The steps that [`words::nearest`] takes, which passes over long words.
pub fn steps_to_compare(word: &str, candidates: &[&str]) -> usize {
    let length = |word: &str| word.len().min(100);
    candidates.iter().map(|other| 8 + length(word) * length(other) / 4).sum()
}

/// The help for a field that a record lacks.
pub fn near_field<'a>(
    call: &Call<'_, 'a>,
    record: &'a Record<'a>,
    name: &str,
) -> Outcome<Option<Advice>> {
    if call.machine.count_fields(record)? > MOST_CANDIDATES {
        return Ok(None);
    }
    let names = call.machine.field_names(record);
    call.spend(steps_to_compare(name, &names))?;
    Ok(words::did_you_mean(name, names))
}

/// Text that two values share only if they are equal, and that sorts as the hashes of cty do.
pub fn fingerprint<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<String> {
    let mut text = String::new();
    write_fingerprint(call, value, &mut text)?;
    call.hold(text.len() + BYTES_PER_FIELD)?;
    Ok(text)
}

fn write_fingerprint<'a>(call: &Call<'_, 'a>, value: Value<'a>, out: &mut String) -> Outcome<()> {
    let length = value.as_str().map_or(8, str::len);
    call.machine.afford_growth(out.len(), length, call.site)?;
    call.spend(length / 2)?;
    let (brackets, parts): (_, Vec<_>) = match value.data {
        Data::List(_) => ("[]", elements_of(call, value)?.into_iter().map(|x| ("", x)).collect()),
        Data::Record(_) => {
            ("{}", fields_of(call, value)?.into_iter().map(|(name, (_, x))| (name, x)).collect())
        }
        scalar => {
            *out += &match scalar {
                Data::Text(text) => format!("{:?}", text.text),
                Data::Null => "~".to_owned(),
                _ => value.scalar_text().ok_or_else(|| call.expected("data", value))?,
            };
            return Ok(());
        }
    };
    *out += &brackets[..1];
    for (name, part) in parts {
        if !name.is_empty() {
            call.spend(name.len() / 2)?;
            *out += &format!("{name:?}:");
        }
        call.machine.deeper(call.site, || write_fingerprint(call, part, out))?;
        out.push(';');
    }
    *out += &brackets[1..];
    Ok(())
}
