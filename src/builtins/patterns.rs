//! Regular expressions. Each function takes the text, then the pattern.

use std::rc::Rc;

use regex::Regex;

use super::strings::texts;
use crate::eval::{Call, Data, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("find_all", 2, |call| {
        texts(call, regex(call)?.find_iter(call.string(0)?).map(|found| found.as_str()))
    }),
    Primitive::builtin("regex_split", 2, |call| texts(call, regex(call)?.split(call.string(0)?))),
    Primitive::builtin("regex_escape", 1, |call| call.text(&regex::escape(call.string(0)?))),
    Primitive::builtin("captures", 2, captures),
    Primitive::builtin("regex_replace", 3, replace),
];

fn regex(call: &Call) -> Outcome<Rc<Regex>> {
    call.string(1)?;
    call.machine.regex(call.value(1)?)
}

fn captures<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let Some(groups) = regex(call)?.captures(call.string(0)?) else { return call.give(Data::Null) };
    let groups = groups
        .iter()
        .map(|group| group.map_or(call.give(Data::Null), |group| call.text(group.as_str())));
    call.give(call.machine.list(call.machine.all::<_, Vec<_>>(groups)?))
}

fn replace<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, replacement) = (call.string(0)?, call.string(2)?);
    let (mut result, mut copied) = (String::new(), 0);
    for groups in regex(call)?.captures_iter(text) {
        let whole = groups.get_match();
        let most = replacement.matches('$').count().saturating_mul(whole.len()) + replacement.len();
        call.machine.afford_growth(result.len(), most, call.site)?;
        result += &text[copied..whole.start()];
        groups.expand(replacement, &mut result);
        copied = whole.end();
    }
    call.text(&(result + &text[copied..]))
}
