//! Inputs whose kind depends on the contracts of their field.

use super::{Applied, Contract, Kind};
use crate::lang::eval::{Data, Instance, Machine, Outcome, Value};
use crate::lang::resolve::ir::Expr;
use crate::lang::source::Site;

impl<'a> Machine<'a> {
    /// A value in the host's format takes the shape of its contracts, or with none of its default.
    pub(in crate::lang::eval) fn convert_input(
        &self,
        value: Value<'a>,
        contracts: &[Applied<'a>],
        default: impl FnOnce() -> Option<Value<'a>>,
    ) -> Outcome<Value<'a>> {
        let declared = contracts
            .first()
            .map(|applied| applied.contract)
            .or_else(|| default().filter(|default| default.as_record().is_none()));
        let convert = self.settings.host.format.convert;
        declared.map_or(Ok(value), |declared| convert(self, value, self.shape_of(declared, true)?))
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

    /// What was typed stays a string if the contracts take it, or with none if the default is one.
    pub(in crate::lang::eval) fn read_typed(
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
