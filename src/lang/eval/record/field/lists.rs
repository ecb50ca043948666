//! `+=` and `-=`, which change a field's list in the order written.

use std::cell::LazyCell;

use super::Field;
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::eval::record::Found;
use crate::lang::eval::{Kinds, Outcome, State, Thunk, Use, Value};
use crate::lang::resolve::ir::Mode;

impl<'a> Field<'_, 'a> {
    pub(super) fn edit_list(&self, base: Option<Value<'a>>) -> Outcome<Option<Value<'a>>> {
        let machine = self.machine;
        let definitions = LazyCell::new(|| Vec::from_iter(self.definitions()));
        let is_replaced = |found| self.is_replaced_by(definitions.iter().copied(), found);
        let edits = self.writes.iter().filter(|it| it.write.mode.edits_list() && !is_replaced(it));
        let Some(first) = edits.clone().next() else { return Ok(base) };

        let (name, base) = (self.instance.name(self.id), base.filter(|base| !base.is_null()));
        let start = base.map_or(Ok(&[][..]), |base| {
            base.as_list().ok_or_else(|| {
                let problem = Use::EditedField(name, first.write.mode)
                    .refuse(Kinds::of(base), &machine.show(base));
                let problem = machine.locate(
                    problem,
                    first.site,
                    &format!("this is {}", base.kind()),
                    first.env,
                );
                let problem = machine.also_elsewhere(problem, base.site(), "it comes from here");
                machine.fault(machine.also_elsewhere(
                    problem,
                    first.write.value.site,
                    "so this cannot apply",
                ))
            })
        })?;
        let operand = |found: &'_ Found<'a>| {
            found.if_fault.map_or(Ok(()), Err)?;
            let (value, write) = (self.evaluate(found)?, found.write);
            let usage = Use::Edit(write.mode);
            value
                .as_list()
                .ok_or_else(|| machine.wrong_kind(usage, value, write.value.site, found.env))
        };
        let operands: Vec<_> =
            machine.all(edits.map(|found| Ok((found.write.mode, operand(found)?))))?;

        let only_removes = operands.iter().all(|(mode, _)| *mode == Mode::Remove);
        if base.is_none() && only_removes && machine.is_nullable(&self.contracts) {
            return Ok(None);
        }
        let added: usize = operands.iter().map(|(_, list)| list.len()).sum();
        machine.afford_list(start.len() + added, first.site)?;
        let mut elements = Vec::from_iter(start);
        for (mode, list) in operands {
            match mode {
                Mode::Append => elements.extend(list),
                _ => {
                    list.iter().try_for_each(|it| self.remove(machine.force(it)?, &mut elements))?
                }
            }
        }
        Ok(Some(
            machine.lazy_list(elements.into_iter().map(State::sharing)).at(first.write.value.site),
        ))
    }

    fn remove(&self, unwanted: Value<'a>, elements: &mut Vec<&'a Thunk<'a>>) -> Outcome<()> {
        let machine = self.machine;
        machine.spend(elements.len(), unwanted.site())?;
        let values: Vec<Value> = machine.all(elements.iter().map(|it| machine.force(it)))?;
        let matches: Vec<bool> =
            machine.all(values.iter().map(|it| self.is_same(*it, unwanted)))?;
        let mut is_removed = matches.iter();
        elements.retain(|_| is_removed.next() == Some(&false));

        let text = |value: &Value<'a>| value.as_str().filter(|_| !value.is_secret());
        if let Some(word) = text(&unwanted).filter(|_| !matches.contains(&true))
            && let Some(meant) = values.iter().filter_map(text).find(|it| words::is_slip(word, it))
        {
            let message = format!("the list has no {} to remove", words::quoted(word));
            let problem = Problem::new(Code::MisspelledOverride, message)
                .at(machine.span(unwanted.site()), "here")
                .help(format!("did you mean {}?", words::quoted(meant)));
            machine.complain(problem.warning());
        }
        Ok(())
    }

    /// Two records are also the same if they differ only in what the field's schema fills in.
    fn is_same(&self, element: Value<'a>, unwanted: Value<'a>) -> Outcome<bool> {
        let machine = self.machine;
        let filled = |record: Value<'a>| {
            let list = machine.list([record.as_record().map(|_| record)?]).at(record.site());
            let contract =
                self.contracts.iter().find(|it| machine.accepts(it.contract, list) == Ok(true));
            machine.apply_all(&[*contract?], list, self.place()).ok()
        };
        let are_same_when_filled = || {
            filled(element)
                .zip(filled(unwanted))
                .is_some_and(|(a, b)| machine.equal(a, b) == Ok(true))
        };
        Ok(machine.equal(element, unwanted)? || are_same_when_filled())
    }
}
