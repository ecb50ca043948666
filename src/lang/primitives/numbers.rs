//! Numbers and durations.

use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};
use crate::lang::syntax::duration;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("floor", 1, |call| rounded(call, f64::floor)),
    Primitive::builtin("ceil", 1, |call| rounded(call, f64::ceil)),
    Primitive::builtin("round", 1, |call| rounded(call, f64::round)),
    Primitive::builtin("sqrt", 1, |call| finite(call, Data::number(number(call, 0)?.sqrt()))),
    Primitive::builtin("log", 2, log),
    Primitive::builtin("pow", 2, pow),
    Primitive::builtin("fixed", 2, |call| {
        call.text(&format!("{:.*}", call.int(1)?.clamp(0, 100) as usize, number(call, 0)?))
    }),
    Primitive::builtin("parse_int", 2, |call| {
        let radix = call.int(1)?.clamp(2, 36) as u32;
        call.give(i64::from_str_radix(call.scanned_string(0)?, radix).map_or(Data::Null, Data::Int))
    }),
    Primitive::builtin("parse_number", 1, |call| {
        call.give(Data::parse_number(call.scanned_string(0)?).unwrap_or(Data::Null))
    }),
    Primitive::builtin("nanoseconds", 1, |call| {
        let value = call.value(0)?;
        call.spend(value.as_str().map_or(0, str::len))?;
        let length = value
            .as_str()
            .and_then(duration::parse)
            .ok_or_else(|| call.expected("a duration", value))?;
        call.give(Data::Int(length))
    }),
    Primitive::builtin("duration", 1, |call| call.text(&duration::format(call.int(0)?))),
];

fn number(call: &Call, index: usize) -> Outcome<f64> {
    let value = call.value(index)?;
    value.as_f64().ok_or_else(|| call.expected("a number", value))
}

pub fn finite<'a>(call: &Call<'_, 'a>, result: Option<Data<'a>>) -> Outcome<Value<'a>> {
    let problem =
        || Problem::new(Code::Arithmetic, "the result is not a number that fits in 64 bits");
    call.give(result.ok_or_else(|| call.fail(problem()))?)
}

fn rounded<'a>(call: &Call<'_, 'a>, round: fn(f64) -> f64) -> Outcome<Value<'a>> {
    match call.value(0)? {
        whole @ Value { data: Data::Int(_), .. } => Ok(whole),
        _ => finite(call, Data::number(round(number(call, 0)?))),
    }
}

/// Exact where the number is a whole power of the base.
fn log<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (value, base) = (number(call, 0)?, number(call, 1)?);
    let exponent = value.log(base);
    finite(
        call,
        Data::number(if base.powf(exponent.round()) == value {
            exponent.round()
        } else {
            exponent
        }),
    )
}

fn pow<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    match (call.value(0)?.data, call.value(1)?.data) {
        (Data::Int(base), Data::Int(exponent @ 0..)) => finite(
            call,
            u32::try_from(exponent)
                .ok()
                .and_then(|exponent| base.checked_pow(exponent))
                .map(Data::Int),
        ),
        _ => finite(call, Data::number(number(call, 0)?.powf(number(call, 1)?))),
    }
}
