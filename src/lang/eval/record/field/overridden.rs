//! `super`: what a field would be without one of its writes.

use super::{Claim, Contracts, Field, Found, Writes};
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::eval::{Fault, Instance, Machine, Outcome, Value};
use crate::lang::resolve::ir::Mode;

/// A write whose value may read `super`.
pub struct Overriding<'a> {
    pub instance: &'a Instance<'a>,
    pub id: u32,
    pub found: Found<'a>,
}

impl<'a> Machine<'a> {
    pub(in crate::lang::eval) fn overridden_value(
        &self,
        write: &Overriding<'a>,
    ) -> Outcome<Value<'a>> {
        let &Overriding { instance, id, found } = write;
        if instance.layout.layers[found.layer as usize].right_of.is_none() {
            let problem = Problem::new(Code::Super, "`super` only works on the right of `with`")
                .help("write `base with { name = super + 1 }`");
            return Err(self.fail(problem, found.write.value.site, "here", found.env));
        }
        let mut all = Writes::default();
        self.gather(instance, id, &mut all);
        self.remains(instance, id, &mut all)?;
        self.spend(all.found.len() * instance.steps_to_compare(&found), found.site)?;

        let (contracts, unknown) = (Contracts::new(), all.lost.or(instance.unknown));
        let whole = Field { machine: self, instance, id, writes: &all.found, contracts, unknown };
        // What will be applied on top of this write must not be in `super` as well.
        let is_beneath = |other: &&Found<'a>| match whole.claim(other) {
            _ if other.write.mode == Mode::Contract => true,
            _ if std::ptr::eq(other.write, found.write) && other.layer == found.layer => false,
            _ if instance.replaces(&found, other) => true,
            Some(Claim::Definition) => instance.flags(other.layer).is_schema,
            claim => claim.is_some() && !other.write.has_super,
        };
        let writes = Vec::from_iter(all.found.iter().filter(is_beneath).copied());
        let mut field = Field { writes: &writes, ..whole };
        field.gather_contracts()?;
        let value = match field.edit_list(field.own_value()?)? {
            Some(value) => Some(value),
            None if field.contracts.is_empty() => None,
            None => self.value_when_unset(&field.contracts)?,
        };
        let value =
            value.ok_or_else(|| unknown.unwrap_or_else(|| self.nothing_overridden(write)))?;

        // The value is about to be replaced, so contracts only give it their defaults, or mask it.
        let contracts = Vec::from_iter(field.contracts.iter().map(|applied| applied.contract));
        match value.as_record() {
            Some(_) => self.apply_all(&field.contracts, value, field.place()),
            None if self.ask_for_secret(&contracts) => Ok(self.conceal(value)),
            None => Ok(value),
        }
    }

    #[cold]
    fn nothing_overridden(&self, &Overriding { instance, id, found }: &Overriding<'a>) -> Fault {
        let name = instance.name(id);
        let others = instance.ids().take_while(|_| self.afford_hint(1)).map(|id| instance.name(id));
        let help = words::did_you_mean(name.as_str(), others.map(|other| other.as_str()));
        let message = format!("there is no `{name}` for `super` to stand for");
        let problem = Problem::new(Code::Super, message).maybe_help(help);
        self.fail(problem, found.site, "the left side of `with` gives this no value", found.env)
    }
}
