//! What contracts hold: the schema inside them, and whether they ask for a secret.

use crate::lang::eval::{Contract, Data, Fate, Machine, Record, Touch, Value};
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

/// The sentences that the contracts' notes add to a field's documentation.
pub fn remarks<'a>(machine: &Machine<'a>, contracts: &[Value<'a>]) -> Vec<&'a str> {
    let remark = |part: Value<'a>| {
        let Data::Contract(Contract::Note(note)) = part.data else { return None };
        machine.lookup(note.as_record()?, machine.names.intern("remark")).ok()??.as_str()
    };
    contracts.iter().flat_map(|it| machine.conjuncts(*it, false)).filter_map(remark).collect()
}

/// The fields that a value has under these contracts, or that each of its elements has.
pub fn schema_in<'a>(machine: &Machine<'a>, contracts: &[Value<'a>]) -> Option<&'a Record<'a>> {
    let has_fields = |record: &&'a Record<'a>| {
        machine.instance(record).is_ok_and(|instance| !instance.ids().is_empty())
    };
    let records = machine.leaves(contracts).into_iter().filter_map(Value::as_record);
    let records: Vec<_> = records.filter(has_fields).collect();
    (!records.is_empty()).then(|| machine.merge(&records))
}

/// Whether the contracts ask for a `Secret`, here or some way down in one of the user's schemas.
pub fn hold_secret<'a>(machine: &Machine<'a>, contracts: &[Value<'a>]) -> bool {
    const MOST_CONTRACTS: usize = 200;
    let mut pending = std::collections::VecDeque::from(contracts.to_vec());
    for _ in 0..MOST_CONTRACTS {
        let Some(contract) = pending.pop_front() else { break };
        if machine.ask_for_secret(&[contract]) {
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
