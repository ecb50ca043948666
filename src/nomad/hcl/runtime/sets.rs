//! Sets, which are lists without repeats in the order that HCL gives them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::arguments::{give_list, lists};
use super::conversions::unify;
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{afford_sorting, elements, fingerprint};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_set", 1, |call| {
        give_list(call, into_set(call, unify(call, elements(call, 0)?)?)?)
    }),
    Primitive::builtin("hcl_setunion", 1, |call| {
        give_list(call, into_set(call, unified_sets(call)?.concat())?)
    }),
    Primitive::builtin("hcl_setintersection", 1, intersection),
    Primitive::builtin("hcl_setproduct", 1, product),
];

/// Each set has a type of its own before they are all given one.
fn unified_sets<'a>(call: &Call<'_, 'a>) -> Outcome<Vec<Vec<Value<'a>>>> {
    let sets: Vec<Vec<Value>> =
        call.machine.all(lists(call, 0, 1)?.into_iter().map(|set| unify(call, set)))?;
    let mut unified = unify(call, sets.concat())?.into_iter();
    Ok(sets.iter().map(|set| unified.by_ref().take(set.len()).collect()).collect())
}

fn intersection<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let sets = unified_sets(call)?;
    let mut holders: BTreeMap<String, (usize, Value)> = BTreeMap::new();
    for set in &sets {
        for value in into_set(call, set.clone())? {
            let (count, kept) = holders.entry(fingerprint(call, value)?).or_insert((0, value));
            *count += 1;
            if value.is_secret() {
                *kept = value;
            }
        }
    }
    let common = holders.into_values().filter(|(count, _)| *count == sets.len());
    give_list(call, into_set(call, common.map(|(_, value)| value).collect())?)
}

fn product<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let machine = call.machine;
    let sets: Vec<Vec<Value>> =
        machine.all(lists(call, 0, 2)?.into_iter().map(|set| unify(call, set)))?;
    let count = sets.iter().map(Vec::len).fold(1, usize::saturating_mul);
    machine.afford_list(count.saturating_mul(sets.len()), call.site)?;
    let combination = |number: usize| {
        let mut period = count;
        let choices = sets.iter().map(|set| {
            period /= set.len();
            set[number / period % set.len()]
        });
        machine.list(choices).at(call.site)
    };
    give_list(call, (0..count).map(combination).collect())
}

/// The values must be of one type.
pub fn into_set<'a>(call: &Call<'_, 'a>, values: Vec<Value<'a>>) -> Outcome<Vec<Value<'a>>> {
    afford_sorting(call, values.iter().map(|value| value.as_str().unwrap_or_default()))?;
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
