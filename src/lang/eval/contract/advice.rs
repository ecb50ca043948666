//! The fix for a value that breaks a contract, where a slip is likely.

use super::{Applied, Contract, Kind};
use crate::lang::diagnostic::words;
use crate::lang::eval::{Data, Machine, Value};
use crate::lang::syntax::duration;

const KEYED_BLOCKS: &str =
    "write the record without `[ ]`; blocks that repeat go under keys: `{ name = { … } }`";

/// What `512MB` or `1.5 GiB` comes to. `500m` is more likely thousandths of a core.
fn megabytes(text: &str) -> Option<i64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let factor = match &*unit.to_ascii_lowercase() {
        "m" | "mb" | "mi" | "mib" if unit != "m" => 1.0,
        "g" | "gb" | "gi" | "gib" => 1024.0,
        _ => return None,
    };
    Some((number.trim().parse::<f64>().ok()? * factor) as i64)
}

fn for_a_duration(value: Value) -> Option<String> {
    Some(match value.data {
        Data::Int(number) if number >= 1_000_000 => {
            format!("if that is nanoseconds, write \"{}\"", duration::format(number))
        }
        Data::Int(_) | Data::Float(_) => {
            format!("write it with a unit: \"{}s\"", value.scalar_text()?)
        }
        _ => match duration::repair(value.as_str()?) {
            Some(repaired) => format!("write \"{repaired}\"; the units are h, m, s, ms, us and ns"),
            None => "write a number and a unit, as in \"1h30m\", \"10s\" or \"500ms\"".to_owned(),
        },
    })
}

impl<'a> Machine<'a> {
    pub fn advice_for(&self, contract: Value<'a>, value: Value<'a>) -> Option<String> {
        self.advice(&[contract.into()], contract, value)
    }

    /// `contract` is the part of `all` that refuses the value.
    pub(in crate::lang::eval) fn advice(
        &self,
        all: &[Applied<'a>],
        contract: Value<'a>,
        value: Value<'a>,
    ) -> Option<String> {
        if value.is_secret() {
            return None;
        }
        let is_duration = matches!(contract.data, Data::Contract(Contract::Kind(Kind::Duration)));
        self.nearest_choice(contract, value)
            .or_else(|| is_duration.then(|| for_a_duration(value))?)
            .or_else(|| self.other_spelling(all, contract, value))
    }

    fn nearest_choice(&self, contract: Value<'a>, value: Value<'a>) -> Option<String> {
        let alternatives = match contract.data {
            Data::Contract(Contract::Either(alternatives)) => *alternatives,
            _ => std::slice::from_ref(&contract),
        };
        let text = value.as_str().filter(|_| self.afford_hint(alternatives.len()))?;
        let choices = alternatives.iter().filter(|choice| !choice.is_secret());
        let choice = words::nearest(text, choices.filter_map(|choice| choice.as_str()))?;
        Some(format!("did you mean {}?", words::quoted(choice)))
    }

    /// The same value with or without quotes, brackets or a unit, if the contracts would take that.
    fn other_spelling(
        &self,
        all: &[Applied<'a>],
        contract: Value<'a>,
        value: Value<'a>,
    ) -> Option<String> {
        let would_take = |data: Data<'a>| {
            all.iter()
                .all(|applied| self.accepts(applied.contract, data.at(value.origin)) == Ok(true))
        };
        if let Some(text) = value.as_str() {
            let flag = text.parse().ok().map(Data::Bool);
            if flag.or_else(|| Data::number(text.parse().ok()?)).is_some_and(would_take) {
                return Some(format!("leave out the quotes: {text}"));
            }
            if matches!(contract.data, Data::Contract(Contract::Kind(_)))
                && let Some(size) = megabytes(text).filter(|size| would_take(Data::Int(*size)))
            {
                let help = "write a plain number, with no unit";
                return Some(format!("{help}: {size} if the field is in MB"));
            }
        }
        if let Some(text) = value.scalar_text().filter(|text| would_take(self.text(text))) {
            // `1.10` must not become "1.1".
            let written = self.span(value.site()).map(|span| self.sources.text(span));
            let spelled = written.filter(|text| text.parse().ok() == value.as_f64());
            return Some(format!("put it in quotes: \"{}\"", spelled.unwrap_or(&text)));
        }
        Some(match (contract.data, value.data) {
            (Data::Record(_), Data::List([first, ..]))
                if self.force(first).ok()?.as_record().is_some() =>
            {
                KEYED_BLOCKS.to_owned()
            }
            (Data::List(_), Data::List(_)) => "for a list of some kind, write `List(T)`".to_owned(),
            _ if value.is_null() || !would_take(self.list([value])) => return None,
            (_, Data::Record(_)) => "put it in brackets: [{ … }]".to_owned(),
            _ => format!("put it in brackets: [{}]", self.show(value)),
        })
    }
}
