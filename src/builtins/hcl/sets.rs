//! Sets, which are lists without repeats in the order that HCL gives them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::arguments::{elements, elements_of, fields_of, give_list};
use super::conversions::unify;
use crate::eval::{Call, Data, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[Primitive::builtin("hcl_set", 1, |call| {
    give_list(call, into_set(call, unify(call, elements(call, 0)?)?)?)
})];

/// The values must be of one type.
pub fn into_set<'a>(call: &Call<'_, 'a>, values: Vec<Value<'a>>) -> Outcome<Vec<Value<'a>>> {
    let mut unique = BTreeMap::new();
    for value in values {
        let kept = unique.entry(fingerprint(call, value)?).or_insert(value);
        if value.is_secret() {
            *kept = value;
        }
    }
    let mut set: Vec<Value> = unique.into_values().collect();
    // Lists and records stay in the order of their fingerprints.
    set.sort_by(|left, right| match (left.data, right.data) {
        (Data::Text(left), Data::Text(right)) => left.text.cmp(right.text),
        (Data::Int(left), Data::Int(right)) => left.cmp(&right),
        (Data::Null, _) | (_, Data::Null) => left.is_null().cmp(&right.is_null()),
        _ => left.as_f64().partial_cmp(&right.as_f64()).unwrap_or(Ordering::Equal),
    });
    Ok(set)
}

/// Text that two values share only if they are equal, and that sorts as the hashes of cty do.
pub fn fingerprint<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<String> {
    let mut text = String::new();
    write_fingerprint(call, value, &mut text)?;
    Ok(text)
}

fn write_fingerprint<'a>(call: &Call<'_, 'a>, value: Value<'a>, out: &mut String) -> Outcome<()> {
    call.machine.afford_growth(out.len(), value.as_str().map_or(8, str::len), call.site)?;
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
            *out += &format!("{name:?}:");
        }
        call.machine.deeper(call.site, || write_fingerprint(call, part, out))?;
        out.push(';');
    }
    *out += &brackets[1..];
    Ok(())
}
