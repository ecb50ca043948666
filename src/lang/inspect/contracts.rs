//! What contracts hold: the schema inside them, and whether they ask for a secret.

use crate::lang::eval::{Contract, Data, Fate, Kind, Machine, Record, Touch, Value};
use crate::lang::resolve::ir::Mode;

pub fn value_of<'a>(machine: &Machine<'a>, touch: &Touch<'a>) -> Option<Value<'a>> {
    machine.evaluate(touch.write.value, touch.env?).ok()
}

/// The contracts that are in force.
pub fn among<'a>(machine: &Machine<'a>, touches: &[Touch<'a>]) -> Vec<Value<'a>> {
    let applies =
        |touch: &&Touch| touch.write.mode == Mode::Contract && touch.fate == Fate::Applies;
    touches.iter().filter(applies).filter_map(|touch| value_of(machine, touch)).collect()
}

/// For a `Map`, the contract of its values.
pub fn element_of<'a>(machine: &Machine<'a>, record: &'a Record<'a>) -> Option<Value<'a>> {
    machine.instance(record).ok().filter(|instance| instance.ids().is_empty())?;
    machine.declarations(record).ok()?.first().map(|pattern| pattern.contract)
}

/// The contracts that others are made of, at any depth. Schemas that name fields are not opened.
fn leaves<'a>(machine: &Machine<'a>, contracts: &[Value<'a>]) -> Vec<Value<'a>> {
    const MOST_PARTS: usize = 2_000;
    let mut pending: Vec<Value> = contracts.iter().rev().copied().collect();
    let mut leaves = Vec::new();
    for _ in 0..MOST_PARTS {
        let Some(contract) = pending.pop() else { break };
        match contract.data {
            Data::Contract(Contract::Both(left, right)) => pending.extend([*right, *left]),
            Data::Contract(Contract::Either(choices)) => pending.extend(choices.iter().rev()),
            Data::Contract(Contract::Late(inner)) => pending.push(*inner),
            Data::Contract(Contract::Nullable(inner) | &Contract::List(inner)) => {
                pending.extend(machine.force(inner).ok())
            }
            Data::Record(record) if let Some(element) = element_of(machine, record) => {
                pending.push(element)
            }
            _ => leaves.push(contract),
        }
    }
    leaves
}

/// The fields that a value has under these contracts, or that each of its elements has.
pub fn schema_in<'a>(machine: &Machine<'a>, contracts: &[Value<'a>]) -> Option<&'a Record<'a>> {
    let has_fields = |record: &&'a Record<'a>| {
        machine.instance(record).is_ok_and(|instance| !instance.ids().is_empty())
    };
    let records = leaves(machine, contracts).into_iter().filter_map(Value::as_record);
    let records: Vec<_> = records.filter(has_fields).collect();
    (!records.is_empty()).then(|| machine.merge(&records))
}

/// Whether the value, or each of its elements, is a `Secret`.
pub fn ask_for_secret<'a>(machine: &Machine<'a>, contracts: &[Value<'a>]) -> bool {
    let is_secret =
        |leaf: &Value| matches!(leaf.data, Data::Contract(Contract::Kind(Kind::Secret)));
    leaves(machine, contracts).iter().any(is_secret)
}

/// The same, or whether a field of one of the user's schemas is, some way down.
pub fn hold_secret<'a>(machine: &Machine<'a>, contracts: &[Value<'a>]) -> bool {
    const MOST_CONTRACTS: usize = 200;
    let mut pending = std::collections::VecDeque::from(contracts.to_vec());
    for _ in 0..MOST_CONTRACTS {
        let Some(contract) = pending.pop_front() else { break };
        if ask_for_secret(machine, &[contract]) {
            return true;
        }
        let schema = Some(contract).filter(|contract| !contract.site().is_stdlib());
        let schema =
            schema.and_then(|schema| machine.instance(schema_in(machine, &[schema])?).ok());
        for (instance, id) in schema.iter().flat_map(|it| it.ids().map(move |id| (it, id))) {
            pending.extend(among(machine, &machine.history(instance, id)));
        }
    }
    false
}
