//! Functions whose result the files do not decide. The library never computes them itself: its
//! caller does, or the value is unknown. A `.jl` file cannot call them at all.

use super::arguments::{string, whole};
use super::encodings::unsupported;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Call, Data, Outcome, Primitive};
use crate::lang::source::is_program;

/// The costs that Go's bcrypt takes. It reads a lower one as the default.
const COSTS: std::ops::RangeInclusive<i64> = 4..=31;
const DEFAULT_COST: i64 = 10;
const STEPS_PER_ROUND: usize = 1000;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("is_known_null", 1, |call| {
        call.give(Data::Bool(call.value(0).is_ok_and(|value| value.is_null())))
    }),
    Primitive::builtin("hcl_uuidv4", 0, |call| {
        call.text(&compute(call, "uuidv4", &[], "`uuidv4` is random")?)
    }),
    Primitive::builtin("hcl_bcrypt", 2, |call| {
        let (text, cost) = (string(call, 0)?, whole(call, 1)?);
        let cost = if cost < *COSTS.start() { DEFAULT_COST } else { cost };
        if !COSTS.contains(&cost) {
            return Err(call.expected("a cost of at most 31", call.value(1)?));
        }
        if call.machine.settings.impure_functions.is_some() {
            call.spend(STEPS_PER_ROUND.saturating_mul(1 << cost))?;
        }
        call.text(&compute(call, "bcrypt", &[text, &cost.to_string()], "`bcrypt` is random")?)
    }),
];

pub fn home(call: &Call) -> Outcome<String> {
    compute(call, "pathexpand", &["~"], "`~` depends on who runs jobc")
}

fn compute(call: &Call, function: &str, arguments: &[&str], reason: &str) -> Outcome<String> {
    let machine = call.machine;
    let is_in_hcl_job = machine.notation.get().is_some()
        && machine
            .span(call.site)
            .is_some_and(|span| !is_program(&machine.sources.file(span.file).path));
    if !is_in_hcl_job {
        return Err(unsupported(call, &format!("{reason}, and a job must be the same each time")));
    }
    let Some(compute) = machine.settings.impure_functions else {
        let problem =
            Problem::new(Code::UnknownValue, format!("{reason}, so this value is unknown"));
        let help =
            "what depends on it is left unchecked; `jobc build`, `plan` and `run` compute it";
        return Err(call.fail(problem.help(help)));
    };
    compute(function, arguments)
        .map_err(|why| call.fail(Problem::new(Code::Failed, format!("`{function}` failed: {why}"))))
}
