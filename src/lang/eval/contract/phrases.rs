//! Contracts in words.

use super::{Contract, Kind};
use crate::lang::diagnostic::words;
use crate::lang::eval::{Data, Machine, Value};
use crate::lang::resolve::ir::Comparison;

/// A contract may contain itself.
const DEEPEST_PHRASE: usize = 6;
const STEPS_PER_CHOICE: usize = 8;

impl<'a> Machine<'a> {
    /// What follows "must be".
    pub(in crate::lang) fn phrase(&self, contract: Value<'a>) -> String {
        self.phrase_at(contract, 0).unwrap_or_else(|| "a value".to_owned())
    }

    /// What `part` asks. For one end of a range, the other is named too.
    pub(in crate::lang::eval) fn phrase_in(&self, contract: Value<'a>, part: Value<'a>) -> String {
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
                // In the stdlib's enums `""` means "not set", which is no choice to offer.
                let choices = alternatives
                    .iter()
                    .filter(|part| !(part.site().is_stdlib() && part.as_str() == Some("")));
                _ = self.spend(alternatives.len() * STEPS_PER_CHOICE, contract.site());
                words::series(choices.filter_map(|part| inner(*part)), "or")
            }
            Contract::Nullable(part) => inner(self.force(part).ok()?)?,
            Contract::Late(part) => inner(*part)?,
            Contract::List(_) => "a list".to_owned(),
            Contract::Satisfies(description, ..) => description.as_str()?.to_owned(),
        })
    }
}
