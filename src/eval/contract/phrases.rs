//! Contracts in words, and the fix for a value that breaks one.

use super::{Applied, Contract, Kind};
use crate::diagnostic::words;
use crate::eval::{Data, Machine, Value};
use crate::resolve::ir::Comparison;
use crate::syntax::duration;

/// A contract may contain itself.
const DEEPEST_PHRASE: usize = 6;

/// What `512MB` or `1.5 GiB` comes to.
fn megabytes(text: &str) -> Option<i64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let factor = match &*unit.to_ascii_lowercase() {
        "m" | "mb" | "mi" | "mib" => 1.0,
        "g" | "gb" | "gi" | "gib" => 1024.0,
        _ => return None,
    };
    Some((number.trim().parse::<f64>().ok()? * factor) as i64)
}

impl<'a> Machine<'a> {
    /// What follows "must be".
    pub fn phrase(&self, contract: Value<'a>) -> String {
        self.phrase_at(contract, 0).unwrap_or_else(|| "a value".to_owned())
    }

    /// What `part` asks. For one end of a range, the other is named too.
    pub(in crate::eval) fn phrase_in(&self, contract: Value<'a>, part: Value<'a>) -> String {
        let is_end = |part: &Value| {
            use Comparison::*;
            matches!(
                part.data,
                Data::Contract(Contract::Bound(Less | AtMost | Greater | AtLeast, _))
            )
        };
        if !is_end(&part) {
            return self.phrase(part);
        }
        let ends =
            self.conjuncts(contract, true).into_iter().filter(is_end).map(|end| self.phrase(end));
        Some(words::series(ends, "and"))
            .filter(|range| !range.is_empty())
            .unwrap_or_else(|| self.phrase(part))
    }

    fn phrase_at(&self, contract: Value<'a>, depth: usize) -> Option<String> {
        let inner =
            |part: Value<'a>| (depth < DEEPEST_PHRASE).then(|| self.phrase_at(part, depth + 1))?;
        let Data::Contract(compound) = contract.data else { return Some(self.show(contract)) };
        Some(match compound {
            Contract::Kind(Kind::Any) | Contract::Note(_) => return None,
            Contract::Kind(Kind::Bool) => {
                (if depth == 0 { "true or false" } else { "a Bool" }).to_owned()
            }
            Contract::Kind(Kind::String | Kind::Secret) => "a string".to_owned(),
            Contract::Kind(Kind::Number) => "a number".to_owned(),
            Contract::Kind(Kind::Int) => "a whole number".to_owned(),
            Contract::Kind(Kind::Nat) => "a whole number, 0 or more".to_owned(),
            Contract::Kind(Kind::Duration) => "a duration".to_owned(),
            Contract::Bound(test, limit) => {
                let limit = self.force(limit).ok()?;
                let pattern = || {
                    limit
                        .as_str()
                        .filter(|_| !limit.is_secret())
                        .map_or_else(|| self.show(limit), |text| format!("'{text}'"))
                };
                match test {
                    Comparison::Equal => self.show(limit),
                    Comparison::NotEqual => format!("other than {}", self.show(limit)),
                    Comparison::Less => format!("less than {}", self.show(limit)),
                    Comparison::AtMost => format!("at most {}", self.show(limit)),
                    Comparison::Greater => format!("more than {}", self.show(limit)),
                    Comparison::AtLeast => format!("at least {}", self.show(limit)),
                    Comparison::Matches => format!("a string that matches {}", pattern()),
                    Comparison::NotMatches => format!("a string that does not match {}", pattern()),
                }
            }
            Contract::Both(left, right) => inner(*left).or_else(|| inner(*right))?,
            Contract::Either(alternatives) => {
                {
                    // In Nomad's enums `""` means "not set", which is no choice to offer.
                    let choices = alternatives
                        .iter()
                        .filter(|part| !(part.site().is_stdlib() && part.as_str() == Some("")));
                    words::series(choices.filter_map(|part| inner(*part)), "or")
                }
            }
            Contract::Nullable(part) => inner(self.force(part).ok()?)?,
            Contract::Late(part) => inner(*part)?,
            Contract::List(_) => "a list".to_owned(),
            Contract::Satisfies(description, _) => description.as_str()?.to_owned(),
        })
    }

    pub fn advice_for(&self, contract: Value<'a>, value: Value<'a>) -> Option<String> {
        self.advice(&[contract.into()], contract, value)
    }

    /// The fix, where a slip is likely.
    pub(in crate::eval) fn advice(
        &self,
        all: &[Applied<'a>],
        contract: Value<'a>,
        value: Value<'a>,
    ) -> Option<String> {
        if value.is_secret() {
            return None;
        }
        let alternatives = match contract.data {
            Data::Contract(Contract::Either(alternatives)) => *alternatives,
            _ => std::slice::from_ref(&contract),
        };
        let choices = alternatives
            .iter()
            .filter(|choice| !choice.is_secret())
            .filter_map(|choice| choice.as_str());
        if let Some(choice) = value.as_str().and_then(|text| words::nearest(text, choices)) {
            return Some(format!("did you mean {}?", words::quoted(choice)));
        }
        let is_duration =
            |part: Value| matches!(part.data, Data::Contract(Contract::Kind(Kind::Duration)));
        let would_take = |data: Data<'a>| {
            all.iter()
                .all(|applied| self.accepts(applied.contract, data.at(value.origin)) == Ok(true))
        };
        Some(match value.data {
            Data::Int(number) if number >= 1_000_000 && is_duration(contract) => {
                format!("if that is nanoseconds, write \"{}\"", duration::format(number))
            }
            Data::Int(_) | Data::Float(_) if is_duration(contract) => format!("write it with a unit: \"{}s\"", value.scalar_text()?),
            Data::Text(text) if is_duration(contract) => match duration::repair(text.text) {
                Some(repaired) => format!("write \"{repaired}\"; the units are h, m, s, ms, us and ns"),
                None => "write a number and a unit, as in \"1h30m\", \"10s\" or \"500ms\"".to_owned(),
            },
            Data::Text(text) if text.text.parse().is_ok_and(|flag| would_take(Data::Bool(flag))) => format!("leave out the quotes: {}", text.text),
            Data::Text(text) if text.text.parse().ok().and_then(Data::number).is_some_and(would_take) => format!("leave out the quotes: {}", text.text),
            Data::Text(text) if matches!(contract.data, Data::Contract(Contract::Kind(_))) && let Some(size) = megabytes(text.text).filter(|size| would_take(Data::Int(*size))) => {
 format!("write a plain number, with no unit: {size} if the field is in MB") }
 _ if value.scalar_text().is_some_and(|text| would_take(self.text(&text))) => {
// `1.10` must not become "1.1".
 let written = self.span(value.site()).map(|span| self.sources.text(span));
 let spelled = written.filter(|text| text.parse().ok() == value.as_f64()).map(str::to_owned);
 format!("put it in quotes: \"{}\"", spelled.or(value.scalar_text())?) }
            Data::List([first, ..]) if contract.as_record().is_some() && self.force(first).ok()?.as_record().is_some() => "write the record without `[ ]`; blocks that repeat go under keys: `{ name = { … } }`".to_owned(),
            Data::List(_) if matches!(contract.data, Data::List(_)) => "for a list of some kind, write `List(T)`".to_owned(),
            _ if !value.is_null() && would_take(self.list([value])) => { let shown = if value.as_record().is_some() { "{ … }".to_owned() } else { self.show(value) };
 format!("put it in brackets: [{shown}]") }
            _ => return None,
        })
    }
}
