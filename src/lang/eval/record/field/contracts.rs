//! Gathers the contracts that a field's writes put on its value, and applies those on its name.

use super::Field;
use crate::lang::eval::contract::Applied;
use crate::lang::eval::{Outcome, Place};
use crate::lang::resolve::ir::Mode;

impl<'a> Field<'_, 'a> {
    pub(super) fn gather_contracts(&mut self) -> Outcome<()> {
        let (machine, instance) = (self.machine, self.instance);
        let mut faults = None;
        for (number, found) in (0..).zip(self.writes) {
            let layer = &instance.layout.layers[found.layer as usize];
            let outcome = match found.write.mode {
                Mode::Contract => {
                    machine.evaluate_write(instance, self.id, found).map(|contract| {
                        let applied = Applied {
                            contract,
                            schema: 64 + number,
                            is_late: layer.flags.is_late,
                            if_fault: found.if_fault,
                        };
                        let mut schemas = layer.schemas;
                        if schemas == 0 {
                            self.contracts.push(applied);
                        }
                        while schemas != 0 {
                            self.contracts
                                .push(Applied { schema: schemas.trailing_zeros(), ..applied });
                            schemas &= schemas - 1;
                        }
                    })
                }
                Mode::KeyContract if found.if_fault.is_none() => {
                    machine.evaluate_write(instance, self.id, found).and_then(|contract| {
                        let (name, applied) = (
                            instance.name(self.id),
                            Applied { is_late: layer.flags.is_late, ..contract.into() },
                        );
                        let key = machine.key(name, instance.key_site(self.id));
                        machine
                            .apply_all(&[applied], key, Place::Key(instance.record, name))
                            .map(drop)
                    })
                }
                _ => continue,
            };
            faults = outcome
                .err()
                .map(|fault| machine.join(faults, found.if_fault.unwrap_or(fault)))
                .or(faults);
        }
        faults.map_or(Ok(()), Err)
    }
}
