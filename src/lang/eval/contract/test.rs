//! Tests a value against a contract, one level deep.

use smallvec::SmallVec;

use super::{Contract, Kind};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Data, Kinds, Machine, Outcome, Record, Thunk, Use, Value};
use crate::lang::resolve::ir::Comparison;
use crate::lang::syntax::duration;

/// What a contract goes on to ask of a value that it accepts, each with whether it is late.
#[derive(Default)]
pub struct Demands<'a> {
    pub schemas: SmallVec<[(&'a Record<'a>, bool); 2]>,
    pub elements: SmallVec<[(&'a Thunk<'a>, bool); 1]>,
    pub is_secret: bool,
    /// The function of a note that may object to the value.
    pub objector: Option<&'a Value<'a>>,
}

#[derive(Clone, Copy)]
pub struct Refusal<'a> {
    /// The part of the contract that refuses.
    pub part: Value<'a>,
    pub is_late: bool,
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub value: Value<'a>,
    pub is_late: bool,
    /// The value is a null that another contract allows, so bounds and paths pass over it.
    pub is_allowed_null: bool,
}

impl Kind {
    pub fn accepts(self, value: Data) -> bool {
        match (self, value) {
            (Kind::Nat, Data::Int(number)) => number >= 0,
            (Kind::Duration, Data::Text(text)) => duration::parse(text.text).is_some(),
            (Kind::Any, _)
            | (Kind::Bool, Data::Bool(_))
            | (Kind::String | Kind::Secret, Data::Text(_))
            | (Kind::Number, Data::Float(_))
            | (Kind::Number | Kind::Int, Data::Int(_)) => true,
            _ => false,
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn test(
        &self,
        contract: Value<'a>,
        trial: Trial<'a>,
        demands: &mut Demands<'a>,
    ) -> Outcome<Option<Refusal<'a>>> {
        let Trial { value, is_late, is_allowed_null } = trial;
        let accepts = match (contract.data, value.data) {
            (Data::Contract(Contract::Kind(kind)), data) => {
                demands.is_secret |= *kind == Kind::Secret && value.as_str().is_some();
                kind.accepts(data)
            }
            (Data::Contract(Contract::Note(note @ Value { data: Data::Closure(_), .. })), _) => {
                demands.objector = Some(note);
                true
            }
            (Data::Contract(Contract::Note(_)), _)
            | (Data::Contract(Contract::Nullable(_)), Data::Null) => true,
            (Data::Contract(Contract::List(element)), data) => {
                demands.elements.extend(value.as_list().map(|_| (*element, is_late)));
                matches!(data, Data::List(_))
            }
            (Data::Contract(compound), _) => {
                return self.deeper(contract.site(), || {
                    self.test_compound(contract, compound, trial, demands)
                });
            }
            (Data::Record(schema), Data::Record(_)) => {
                demands.schemas.push((schema, is_late));
                true
            }
            (Data::Record(schema), _) => is_allowed_null && schema.is_path(),
            (Data::Closure(_) | Data::Primitive(_), _) => {
                let help = match contract.data {
                    Data::Primitive(crate::lang::eval::Primitive {
                        name: name @ ("List" | "Map"),
                        ..
                    }) => format!("say of what: `{name}(String)`"),
                    _ => "wrap it: `satisfies(\"what it accepts\", function)`".to_owned(),
                };
                let problem =
                    Problem::new(Code::BadContract, "a function is not a contract").help(help);
                return Err(self.fail(problem, contract.site(), "here", self.top));
            }
            (Data::List(elements), _)
                if elements.iter().any(|element| {
                    self.charge(1);
                    self.force(element)
                        .is_ok_and(|element| matches!(element.data, Data::Contract(_)))
                }) =>
            {
                let problem =
                    Problem::new(Code::BadContract, "a list of contracts is not a contract")
                        .help("write `List(T)`");
                return Err(self.fail(problem, contract.site(), "here", self.top));
            }
            _ => self.equal(contract, value)?,
        };
        Ok((!accepts).then_some(Refusal { part: contract, is_late }))
    }

    fn test_compound(
        &self,
        whole: Value<'a>,
        contract: &'a Contract<'a>,
        trial: Trial<'a>,
        demands: &mut Demands<'a>,
    ) -> Outcome<Option<Refusal<'a>>> {
        let Trial { value, mut is_late, is_allowed_null } = trial;
        let accepts = match contract {
            Contract::Nullable(inner) => return self.test(self.force(inner)?, trial, demands),
            Contract::Late(inner) => {
                return self.test(*inner, Trial { is_late: true, ..trial }, demands);
            }
            Contract::Both(left, right) => {
                return Ok(match self.test(*left, trial, demands)? {
                    None => self.test(*right, trial, demands)?,
                    // What the host itself refuses matters more.
                    Some(late) if late.is_late => self
                        .test(*right, trial, demands)
                        .ok()
                        .flatten()
                        .filter(|other| !other.is_late)
                        .or(Some(late)),
                    refusal => refusal,
                });
            }
            Contract::Either(alternatives) => {
                let mut nearest = None;
                for alternative in *alternatives {
                    self.charge(1);
                    let before = (demands.schemas.len(), demands.elements.len(), demands.is_secret);
                    match self.test(
                        *alternative,
                        Trial { is_allowed_null: false, ..trial },
                        demands,
                    )? {
                        None => return Ok(None),
                        Some(refusal) => {
                            is_late |= refusal.is_late;
                            // The value is of this alternative's kind, so its reason says more.
                            let is_narrow = matches!(
                                refusal.part.data,
                                Data::Contract(Contract::Bound(..) | Contract::Satisfies(..))
                            );
                            let is_joined =
                                matches!(alternative.data, Data::Contract(Contract::Both(..)));
                            nearest = nearest.or((is_narrow && is_joined).then_some(refusal.part));
                        }
                    }
                    demands.schemas.truncate(before.0);
                    demands.elements.truncate(before.1);
                    demands.is_secret = before.2;
                }
                if let Some(part) = nearest.filter(|_| !value.is_null()) {
                    return Ok(Some(Refusal { part, is_late }));
                }
                let is_bound =
                    |part: Value| matches!(part.data, Data::Contract(Contract::Bound(..)));
                is_allowed_null
                    && alternatives
                        .iter()
                        .any(|alternative| self.any_conjunct(*alternative, false, &is_bound))
            }
            Contract::Bound(test, _) if is_allowed_null && *test != Comparison::NotEqual => true,
            Contract::Bound(test, limit) => self.test_bound(*test, value, self.force(limit)?)?,
            Contract::Satisfies(_, function, _) => {
                match self.invoke(*function, &[value], whole.site()) {
                    Ok(Value { data: Data::Bool(accepts), .. }) => accepts,
                    Ok(other) => {
                        let usage =
                            Use::Other(Kinds::BOOL, "the function of `satisfies` must give a Bool");
                        return Err(self.wrong_kind(usage, other, whole.site(), self.top));
                    }
                    Err(_) if value.is_null() => false,
                    Err(fault) => return Err(fault),
                }
            }
            Contract::Kind(_) | Contract::List(_) | Contract::Note(_) => {
                return self.test(whole, trial, demands);
            }
        };
        Ok((!accepts).then_some(Refusal { part: whole, is_late }))
    }

    /// As the operator, but "0m" is the same duration as "0s". None if the two cannot be compared.
    pub(in crate::lang) fn meets_bound(
        &self,
        test: Comparison,
        value: Value<'a>,
        limit: Value<'a>,
    ) -> Outcome<Option<bool>> {
        let has_unit = limit.as_str().is_some_and(|text| text.ends_with(['s', 'm', 'h']));
        match (test, has_unit.then(|| crate::lang::eval::order(value, limit)).flatten()) {
            (Comparison::Equal, Some(order)) => Ok(Some(order.is_eq())),
            (Comparison::NotEqual, Some(order)) => Ok(Some(order.is_ne())),
            _ => self.compare(test, value, limit),
        }
    }

    fn test_bound(&self, test: Comparison, value: Value<'a>, limit: Value<'a>) -> Outcome<bool> {
        if let Some(holds) = self.meets_bound(test, value, limit)? {
            return Ok(holds);
        }
        let (is_sound, what) = match test {
            Comparison::Matches | Comparison::NotMatches => {
                (limit.as_str().is_some(), "a pattern must be a string")
            }
            _ => (
                crate::lang::eval::order(limit, limit).is_some(),
                "a limit must be a number or a duration",
            ),
        };
        match limit.data {
            // A field that is not set limits nothing.
            Data::Null => Ok(!value.is_null()),
            _ if is_sound => Ok(false),
            _ => Err(self.wrong_kind(Use::Other(Kinds::NONE, what), limit, limit.site(), self.top)),
        }
    }

    /// Whether a contract takes a value, elements included. Of a record it tests only that it is one.
    pub(in crate::lang) fn accepts(&self, contract: Value<'a>, value: Value<'a>) -> Outcome<bool> {
        let is_allowed_null = value.is_null() && self.is_nullable(&[contract.into()]);
        let mut demands = Demands::default();
        if self
            .test(contract, Trial { value, is_late: false, is_allowed_null }, &mut demands)?
            .is_some()
        {
            return Ok(false);
        }
        for (contract, _) in demands.elements {
            for element in value.as_list().unwrap_or_default() {
                if !self.deeper(value.site(), || {
                    self.accepts(self.force(contract)?, self.force(element)?)
                })? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
