//! `try` and `can`.

use super::arguments::invalid;
use crate::lang::diagnostic::Code;
use crate::lang::eval::{Call, Data, Fault, Outcome, Primitive, Thunk, Value};
use crate::lang::primitives::collections::{elements_of, fields_of};

pub const ALL: &[Primitive] = &[
    Primitive { catches_errors: true, ..Primitive::builtin("hcl_try", 1, first_success) },
    Primitive { catches_errors: true, ..Primitive::builtin("hcl_can", 1, succeeds) },
];

fn succeeds<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    call.give(Data::Bool(attempt(call, &call.arguments[0])?.is_ok()))
}

fn first_success<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let mut last_fault = None;
    for alternative in call.list(0)? {
        match attempt(call, alternative)? {
            Ok(value) => return Ok(value),
            Err(fault) => last_fault = Some(fault),
        }
    }
    let list = call.value(0)?;
    Err(last_fault.unwrap_or_else(|| invalid(call, "`try` needs at least one argument", list)))
}

/// Evaluates an argument. The inner error is one that `try` may catch, and the outer one is not.
fn attempt<'a>(call: &Call<'_, 'a>, thunk: &'a Thunk<'a>) -> Outcome<Result<Value<'a>, Fault>> {
    let is_ordinary = |code: Code| !code.is_unknown() && !matches!(code, Code::Limit | Code::Cycle);
    match call.machine.force(thunk).and_then(|value| force_deeply(call, value).map(|()| value)) {
        Err(fault) if !call.machine.is_unreported_and_only(fault, is_ordinary) => Err(fault),
        outcome => Ok(outcome),
    }
}

fn force_deeply<'a>(call: &Call<'_, 'a>, value: Value<'a>) -> Outcome<()> {
    let parts = match value.data {
        Data::List(_) => elements_of(call, value)?,
        Data::Record(_) => fields_of(call, value)?.into_values().map(|(_, part)| part).collect(),
        _ => return Ok(()),
    };
    call.machine
        .deeper(call.site, || parts.into_iter().try_for_each(|part| force_deeply(call, part)))
}
