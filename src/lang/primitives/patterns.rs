//! Regular expressions. Each function takes the text, then the pattern.

use regex::Regex;

use super::strings::texts;
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};
use crate::lang::pattern::Matches;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("find_all", 2, |call| {
        search(call, Matches::All, |regex, text| {
            texts(call, regex.find_iter(text).map(|found| found.as_str()))
        })
    }),
    Primitive::builtin("regex_split", 2, |call| {
        search(call, Matches::All, |regex, text| texts(call, regex.split(text)))
    }),
    Primitive::builtin("regex_escape", 1, |call| {
        call.text(&regex::escape(call.scanned_string(0)?))
    }),
    Primitive::builtin("captures", 2, |call| {
        search(call, Matches::First, |regex, text| captures(call, regex, text))
    }),
    Primitive::builtin("regex_replace", 3, |call| {
        search(call, Matches::All, |regex, text| replace(call, regex, text))
    }),
];

fn search<'a>(
    call: &Call<'_, 'a>,
    matches: Matches,
    run: impl FnOnce(&Regex, &'a str) -> Outcome<Value<'a>>,
) -> Outcome<Value<'a>> {
    call.string(1)?;
    let (pattern, text) = (call.machine.regex(call.value(1)?)?, call.string(0)?);
    run(pattern.paid_for(text, matches, |steps| call.spend(steps))?, text)
}

fn captures<'a>(call: &Call<'_, 'a>, regex: &Regex, text: &str) -> Outcome<Value<'a>> {
    let Some(groups) = regex.captures(text) else { return call.give(Data::Null) };
    let groups = groups
        .iter()
        .map(|group| group.map_or(call.give(Data::Null), |group| call.text(group.as_str())));
    call.give(call.machine.list(call.machine.all::<_, Vec<_>>(groups)?))
}

fn replace<'a>(call: &Call<'_, 'a>, regex: &Regex, text: &str) -> Outcome<Value<'a>> {
    let replacement = call.scanned_string(2)?;
    let references = replacement.matches('$').count();
    let (mut result, mut copied) = (String::new(), 0);
    for groups in regex.captures_iter(text) {
        let whole = groups.get_match();
        let most = references.saturating_mul(whole.len()) + replacement.len();
        call.machine.afford_growth(result.len(), most, call.site)?;
        call.spend(8 + 2 * references)?;
        result += &text[copied..whole.start()];
        groups.expand(replacement, &mut result);
        copied = whole.end();
    }
    call.text(&(result + &text[copied..]))
}
