//! Numbers. Logarithms come from `libm`, which rounds as Go does, and alike on every platform.

use std::cmp::Ordering;

use super::arguments::{give_list, required, whole};
use super::conversions::to_number;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value, order};
use crate::lang::primitives::collections::elements;
use crate::lang::primitives::numbers::finite;

const LONGEST_RANGE: usize = 1024;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_abs", 1, |call| match number(call, 0)?.data {
        Data::Int(number) => finite(call, number.checked_abs().map(Data::Int)),
        _ => finite(call, Data::number(float(call, 0)?.abs())),
    }),
    Primitive::builtin("hcl_ceil", 1, |call| rounded(call, f64::ceil)),
    Primitive::builtin("hcl_floor", 1, |call| rounded(call, f64::floor)),
    Primitive::builtin("hcl_log", 2, |call| {
        finite(call, Data::number(libm::log(float(call, 0)?) / libm::log(float(call, 1)?)))
    }),
    // Past 2^53 Nomad writes the shortest digits that identify the result, not its exact value.
    Primitive::builtin("hcl_pow", 2, |call| {
        finite(call, Data::parse_number(&power(float(call, 0)?, float(call, 1)?).to_string()))
    }),
    Primitive::builtin("hcl_signum", 1, |call| call.give(Data::Int(whole(call, 0)?.signum()))),
    Primitive::builtin("hcl_max", 1, |call| extreme(call, Ordering::Greater)),
    Primitive::builtin("hcl_min", 1, |call| extreme(call, Ordering::Less)),
    Primitive::builtin("hcl_parseint", 2, |call| {
        let base = Some(whole(call, 1)?).filter(|base| (2..=62).contains(base));
        let base = required(call, 1, "a base from 2 to 62", base)?;
        let what = format!("a 64-bit whole number in base {base}");
        call.give(Data::Int(required(call, 0, &what, parse_whole(call.scanned_string(0)?, base))?))
    }),
    Primitive::builtin("hcl_range", 1, range),
];

fn number<'a>(call: &Call<'_, 'a>, index: usize) -> Outcome<Value<'a>> {
    to_number(call, call.value(index)?)
}

fn numbers<'a>(call: &Call<'_, 'a>) -> Outcome<Vec<Value<'a>>> {
    call.machine.all(elements(call, 0)?.into_iter().map(|value| to_number(call, value)))
}

fn float(call: &Call, index: usize) -> Outcome<f64> {
    Ok(number(call, index)?.as_f64().unwrap_or_default())
}

fn rounded<'a>(call: &Call<'_, 'a>, round: fn(f64) -> f64) -> Outcome<Value<'a>> {
    match number(call, 0)?.data {
        Data::Float(number) => finite(call, Data::number(round(number))),
        whole => call.give(whole),
    }
}

/// By repeated squaring, whose rounding is that of Go's `math.Pow`.
fn power(base: f64, exponent: f64) -> f64 {
    let (mut times, mut fraction) = (exponent.abs() as u64, exponent.abs().fract());
    let mut result = match fraction {
        0.0 => 1.0,
        0.5 if times == 0 => base.sqrt(),
        _ => {
            if fraction > 0.5 {
                (times, fraction) = (times + 1, fraction - 1.0);
            }
            libm::exp(fraction * libm::log(base))
        }
    };
    let mut square = base;
    while times > 0 {
        result *= if times % 2 == 1 { square } else { 1.0 };
        (times, square) = (times / 2, square * square);
    }
    let result = if exponent < 0.0 { 1.0 / result } else { result };
    if result.is_normal() { result } else { libm::pow(base, exponent) }
}

fn extreme<'a>(call: &Call<'_, 'a>, wanted: Ordering) -> Outcome<Value<'a>> {
    let better = |best, next| if order(next, best) == Some(wanted) { next } else { best };
    let best = numbers(call)?.into_iter().reduce(better);
    best.ok_or_else(|| call.fail(Problem::new(Code::Argument, "this function needs a number")))
}

/// Above base 36, capital letters are the digits after `z`.
fn parse_whole(text: &str, base: i64) -> Option<i64> {
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let digits =
        Some(text.strip_prefix(['-', '+']).unwrap_or(text)).filter(|rest| !rest.is_empty());
    digits?.chars().try_fold(0_i64, |number, letter| {
        let shift = if base > 36 && letter.is_ascii_uppercase() { 26 } else { 0 };
        let digit = Some(i64::from(letter.to_digit(36)?) + shift).filter(|digit| *digit < base)?;
        number.checked_mul(base)?.checked_add(sign * digit)
    })
}

fn range<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let fail = |message: &str| Err(call.fail(Problem::new(Code::Argument, message)));
    let int = |number| Data::Int(number).at(call.site);
    let is_less = |left, right| order(left, right) == Some(Ordering::Less);
    let toward = |start, end| (start, end, int(if is_less(end, start) { -1 } else { 1 }));
    let (start, end, step) = match numbers(call)?[..] {
        [end] => toward(int(0), end),
        [start, end] => toward(start, end),
        [start, end, step] => (start, end, step),
        _ => return fail("`range` takes 1, 2 or 3 numbers"),
    };
    let is_down = is_less(step, int(0));
    let comes_before =
        |left, right| if is_down { is_less(right, left) } else { is_less(left, right) };
    if comes_before(end, start) {
        return fail("the step leads away from the end of the range");
    }
    let nth = |count: i64| match (start.data, step.data) {
        (Data::Int(start), Data::Int(step)) => {
            i64::try_from(i128::from(start) + i128::from(step) * i128::from(count))
                .ok()
                .map(Data::Int)
        }
        // Nomad counts with far more precision, so three steps of 0.1 must make 0.3.
        _ => {
            Data::parse_number(&format!("{:.14e}", start.as_f64()? + step.as_f64()? * count as f64))
        }
    };
    let values = (0..).map_while(nth).map(|number| number.at(call.site));
    let values: Vec<Value> =
        values.take_while(|value| comes_before(*value, end)).take(LONGEST_RANGE + 1).collect();
    if values.len() > LONGEST_RANGE {
        return fail(&format!("HCL's `range` gives at most {LONGEST_RANGE} numbers"));
    }
    if matches!((start.data, step.data), (Data::Float(_), _) | (_, Data::Float(_))) {
        call.spend(values.len() * 16)?;
    }
    give_list(call, values)
}
