//! Version constraints such as `>= 1.2, != 1.4.0`, as Nomad's `version` and `semver` read them.

use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("bad_version_clause", 1, |call| bad_clause(call, Dialect::Version)),
    Primitive::builtin("bad_semver_clause", 1, |call| bad_clause(call, Dialect::Semver)),
];

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Version,
    /// Has no `~>`, and wants a dash before a prerelease.
    Semver,
}

/// The first of the clauses between commas that cannot be read, or null.
fn bad_clause<'a>(call: &Call<'_, 'a>, dialect: Dialect) -> Outcome<Value<'a>> {
    let mut clauses = call.parsed_string(0)?.split(',').map(str::trim_ascii);
    let bad = clauses.find(|clause| !is_clause(clause, dialect));
    bad.map_or(call.give(Data::Null), |clause| call.text(clause))
}

fn is_clause(clause: &str, dialect: Dialect) -> bool {
    let operators = [">=", "<=", "!=", "=", ">", "<"].into_iter();
    let mut operators = operators.chain((dialect == Dialect::Version).then_some("~>"));
    let version = operators.find_map(|operator| clause.strip_prefix(operator)).unwrap_or(clause);
    is_version(version.trim_ascii_start(), dialect)
}

fn is_version(text: &str, dialect: Dialect) -> bool {
    let text = text.strip_prefix('v').unwrap_or(text);
    let (text, build) = text.split_once('+').unwrap_or((text, "0"));
    let end = text.find(|letter: char| !letter.is_ascii_digit() && letter != '.');
    let (numbers, prerelease) = text.split_at(end.unwrap_or(text.len()));
    let is_prerelease = match dialect {
        Dialect::Version => are_identifiers(prerelease),
        Dialect::Semver => prerelease.strip_prefix('-').is_some_and(are_identifiers),
    };
    numbers.split('.').all(|number| number.parse::<i64>().is_ok())
        && (prerelease.is_empty() || is_prerelease)
        && are_identifiers(build)
}

fn are_identifiers(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'~';
    text.split('.').all(|part| !part.is_empty() && part.bytes().all(is_allowed))
}
