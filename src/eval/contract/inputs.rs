//! Inputs whose kind depends on the contracts of their field.

use super::{Applied, Contract, Kind};
use crate::eval::{Data, Instance, Machine, Outcome, Shape, State, Value};
use crate::resolve::ir::Expr;
use crate::source::Site;

impl<'a> Machine<'a> {
    /// A value from HCL takes the shape of the field's contracts, or with none of its default.
    pub(in crate::eval) fn convert_input(
        &self,
        value: Value<'a>,
        contracts: &[Applied<'a>],
        default: impl FnOnce() -> Option<Value<'a>>,
    ) -> Outcome<Value<'a>> {
        let declared = contracts
            .first()
            .map(|applied| applied.contract)
            .or_else(|| default().filter(|default| default.as_record().is_none()));
        declared.map_or(Ok(value), |declared| self.convert(value, self.shape_of(declared, true)?))
    }

    /// Every value that a field can have, if it is an enum or a Bool.
    pub fn choices(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        current: Option<Value<'a>>,
    ) -> Vec<Value<'a>> {
        let contracts = self.contracts_of(instance, id);
        let flags = [true, false].map(|flag| Data::Bool(flag).at(Site::NONE));
        let listed = |part: Value<'a>| match part.data {
            Data::Contract(Contract::Kind(Kind::Bool)) => Some(flags.to_vec()),
            Data::Contract(Contract::Either(alternatives)) => Some(alternatives.to_vec()),
            _ => None,
        };
        let is_flag = matches!(current.map(|current| current.data), Some(Data::Bool(_)));
        let mut choices = contracts
            .iter()
            .flat_map(|contract| self.conjuncts(*contract, true))
            .find_map(listed)
            .unwrap_or(if is_flag { flags.to_vec() } else { Vec::new() });
        choices.retain(|choice| {
            let is_plain =
                choice.scalar_text().is_some() || choice.as_str().is_some() && !choice.is_secret();
            is_plain
                && contracts.iter().all(|contract| self.accepts(*contract, *choice) == Ok(true))
        });
        choices
    }

    /// What cannot be converted is left for the contract to refuse.
    fn convert(&self, value: Value<'a>, shape: Shape<'a>) -> Outcome<Value<'a>> {
        let inner = |thunk, of| {
            self.deeper(value.site(), || self.convert(self.force(thunk)?, self.shape(of)?))
        };
        let data = match (shape, value.data) {
            (Shape::String, _) => value.scalar_text().map(|text| self.text(&text)),
            (Shape::Int | Shape::Number, Data::Text(text)) => Data::parse_number(text.text),
            (Shape::Bool, Data::Text(text))
                if matches!(text.text, "true" | "false" | "1" | "0") =>
            {
                Some(Data::Bool(matches!(text.text, "true" | "1")))
            }
            (Shape::List(of), Data::List(elements)) => {
                Some(self.lazy_list(elements.iter().map(|element| inner(element, of).into())))
            }
            (Shape::Map(_) | Shape::Block(_), Data::Record(record)) => {
                let type_of = |name| match shape {
                    Shape::Block(block) => block
                        .fields
                        .iter()
                        .find(|field| field.name == name)
                        .map(|field| &field.value),
                    Shape::Map(of) => Some(of),
                    _ => None,
                };
                // HCL drops the fields that an object's type does not name.
                let members = self.members(record)?.iter().filter_map(|member| {
                    Some((
                        member.name,
                        member.site,
                        State::from(inner(&member.value, type_of(member.name)?)),
                    ))
                });
                Some(self.table(members.collect::<Vec<_>>(), value.site()).data)
            }
            _ => None,
        };
        Ok(Value { data: data.unwrap_or(value.data), ..value })
    }

    /// What was typed stays a string if the contracts take it, or with none if the default is one.
    pub(in crate::eval) fn read_typed(
        &self,
        typed: Value<'a>,
        spelled: Option<&'a Expr<'a>>,
        contracts: &[Applied<'a>],
        default: impl FnOnce() -> Option<Value<'a>>,
    ) -> Outcome<Value<'a>> {
        let is_text = match contracts {
            [] => default().is_none_or(|default| default.is_null() || default.as_str().is_some()),
            _ => self.all_accept(contracts, typed) == Ok(true),
        };
        let value = match spelled {
            _ if is_text => return Ok(typed),
            Some(spelled) => self.evaluate(spelled, self.top)?,
            None if typed.as_str().is_some_and(|text| text.starts_with(['[', '{'])) => {
                return Err(self.unreadable_input(typed));
            }
            None => typed,
        };
        let takes_text = |part: Value<'a>| self.takes_only_strings(part);
        let wants_text =
            contracts.iter().any(|applied| self.any_conjunct(applied.contract, true, &takes_text));
        Ok(if wants_text && !self.all_accept(contracts, value)? { typed } else { value })
    }

    fn takes_only_strings(&self, contract: Value<'a>) -> bool {
        match contract.data {
            Data::Contract(Contract::Either(alternatives)) => {
                alternatives.iter().all(|part| self.takes_only_strings(*part))
            }
            data => matches!(
                data,
                Data::Text(_)
                    | Data::Contract(Contract::Kind(Kind::String | Kind::Secret | Kind::Duration))
            ),
        }
    }
}
