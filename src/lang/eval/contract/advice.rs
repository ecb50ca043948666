//! What a value that breaks a contract was likely meant to be.

use super::{Applied, Contract, Kind};
use crate::lang::diagnostic::words;
use crate::lang::eval::{Data, Machine, Value};
use crate::lang::source::Site;
use crate::lang::syntax::duration;

const KEYED_BLOCKS: &str =
    "write the record without `[ ]`; blocks that repeat go under keys: `{ name = { … } }`";

/// Help, and the value to write if it names one.
pub type Suggestion<'a> = (String, Option<Data<'a>>);

impl<'a> Machine<'a> {
    /// `contract` is the part of `all` that refuses the value.
    pub(in crate::lang) fn suggestion(
        &self,
        all: &[Applied<'a>],
        contract: Value<'a>,
        value: Value<'a>,
    ) -> Option<Suggestion<'a>> {
        if let Data::Contract(Contract::Satisfies(_, _, Some(help))) = contract.data {
            return Some(((*help).to_owned(), None));
        }
        if value.is_secret() {
            return None;
        }
        let is_duration = matches!(contract.data, Data::Contract(Contract::Kind(Kind::Duration)));
        let (help, meant) = self
            .noted_advice(all, value)
            .or_else(|| self.nearest_choice(contract, value))
            .or_else(|| is_duration.then(|| self.as_duration(value))?)
            .or_else(|| self.other_spelling(all, contract, value))?;
        Some((help, meant.filter(|meant| self.would_take(all, *meant))))
    }

    fn would_take(&self, all: &[Applied<'a>], data: Data<'a>) -> bool {
        all.iter().all(|applied| self.accepts(applied.contract, data.at(Site::NONE)) == Ok(true))
    }

    /// What a note's `advice` says: it is a function from the value to null or `{ help, fix }`.
    fn noted_advice(&self, all: &[Applied<'a>], value: Value<'a>) -> Option<Suggestion<'a>> {
        let field =
            |of: Value<'a>, name| self.lookup(of.as_record()?, self.names.intern(name)).ok()?;
        all.iter().flat_map(|applied| self.conjuncts(applied.contract, true)).find_map(|part| {
            let Data::Contract(Contract::Note(note)) = part.data else { return None };
            let advice = self.invoke(field(*note, "advice")?, &[value], part.site()).ok()?;
            let help = field(advice, "help").filter(|help| !help.is_secret())?.as_str()?;
            Some((help.to_owned(), field(advice, "fix").map(|fix| fix.data)))
        })
    }

    fn nearest_choice(&self, contract: Value<'a>, value: Value<'a>) -> Option<Suggestion<'a>> {
        let alternatives = match contract.data {
            Data::Contract(Contract::Either(alternatives)) => *alternatives,
            _ => std::slice::from_ref(&contract),
        };
        let text = value.as_str().filter(|_| self.afford_hint(alternatives.len()))?;
        let choices = alternatives.iter().filter(|choice| !choice.is_secret());
        let choice = words::nearest(text, choices.filter_map(|choice| choice.as_str()))?;
        Some((format!("did you mean {}?", words::quoted(choice)), Some(self.text(choice))))
    }

    fn as_duration(&self, value: Value<'a>) -> Option<Suggestion<'a>> {
        let (before, text, after) = match value.data {
            Data::Int(number) if number >= 1_000_000 => {
                ("if that is nanoseconds, write", duration::format(number), "")
            }
            Data::Int(_) | Data::Float(_) => {
                ("write it with a unit:", value.scalar_text()? + "s", "")
            }
            _ => match duration::repair(value.as_str()?) {
                Some(repaired) => ("write", repaired, "; the units are h, m, s, ms, us and ns"),
                None => {
                    let help = "write a number and a unit, as in \"1h30m\", \"10s\" or \"500ms\"";
                    return Some((help.to_owned(), None));
                }
            },
        };
        Some((format!("{before} \"{text}\"{after}"), Some(self.text(&text))))
    }

    /// The same value with or without quotes or brackets, if the contracts would take that.
    fn other_spelling(
        &self,
        all: &[Applied<'a>],
        contract: Value<'a>,
        value: Value<'a>,
    ) -> Option<Suggestion<'a>> {
        let would_take = |data: &Data<'a>| self.would_take(all, *data);
        if let Some(text) = value.as_str() {
            let bare = text.parse().ok().map(Data::Bool).or_else(|| Data::parse_number(text));
            if let Some(bare) = bare.filter(would_take) {
                return Some((format!("leave out the quotes: {text}"), Some(bare)));
            }
        }
        if let Some(text) = value.scalar_text().filter(|text| would_take(&self.text(text))) {
            // `1.10` must not become "1.1".
            let written = self.span(value.site()).map(|span| self.sources.text(span));
            let spelled =
                written.filter(|text| text.parse().ok() == value.as_f64()).unwrap_or(&text);
            return Some((format!("put it in quotes: \"{spelled}\""), Some(self.text(spelled))));
        }
        let help = match (contract.data, value.data) {
            (Data::Record(_), Data::List([first, ..]))
                if self.force(first).ok()?.as_record().is_some() =>
            {
                KEYED_BLOCKS
            }
            (Data::Contract(Contract::Kind(Kind::Int | Kind::Nat)), Data::Float(_)) => {
                "make it whole with `std.round`, `std.floor` or `std.ceil`"
            }
            (Data::List(_), Data::List(_)) => "for a list of some kind, write `List(T)`",
            _ if value.is_null() || !would_take(&self.list([value])) => return None,
            (_, Data::Record(_)) => "put it in brackets: [{ … }]",
            _ => {
                return Some((
                    format!("put it in brackets: [{}]", self.show(value)),
                    Some(self.list([value])),
                ));
            }
        };
        Some((help.to_owned(), None))
    }
}
