//! `assert` and `warn`.

use super::Instance;
use super::writes::Met;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Contract, Data, Env, Machine, Outcome, Value};
use crate::lang::resolve::ir::Rule;

impl<'a> Machine<'a> {
    pub fn run_rules(&self, instance: &'a Instance<'a>) {
        for plan in instance.layout.rules {
            let is_shared = instance.shares(&plan.shared);
            if is_shared && plan.shared.is_verified.get() {
                continue;
            }
            let is_late = instance.flags(plan.source.layer).is_late;
            let is_quiet =
                self.is_quiet(|| {
                    self.walk_layer(instance, plan.source.layer, plan.source.steps, &mut |met| {
                        match met {
                            Met::Rule(rule, env) => self
                                .run_rule(instance, rule, env, is_late)
                                .unwrap_or_else(|fault| self.report(fault)),
                            Met::Lost(fault) => self.report(fault),
                            _ => {}
                        }
                    });
                });
            if is_shared {
                plan.shared.is_verified.set(is_quiet);
            }
        }
    }

    fn run_rule(
        &self,
        instance: &'a Instance<'a>,
        rule: &'a Rule<'a>,
        env: Env<'a>,
        mut is_late: bool,
    ) -> Outcome<()> {
        if rule.condition.map_or(Ok(false), |condition| self.condition(condition, env))? {
            return Ok(());
        }
        let mut message = self.evaluate(rule.message, env)?;
        if let Data::Contract(Contract::Late(inner)) = message.data {
            (message, is_late) = (*inner, true);
        }
        let (text, help) = match message.as_record() {
            Some(record) => {
                let part = |name| self.lookup(record, self.names.intern(name));
                (part("message")?.unwrap_or(message), part("help")?.filter(|help| !help.is_null()))
            }
            None => (message, None),
        };
        let words = |value: Value<'a>| match value.data {
            Data::Text(text) => Ok(text.masked.unwrap_or(text).text.to_owned()),
            _ => Err(self.wrong_kind(
                "a message must be a string, or `{ message, help }`",
                value,
                rule.message.site,
                env,
                None,
            )),
        };
        let problem = match rule.condition {
            Some(_) => Problem::new(Code::Assert, words(text)?),
            None => Problem::new(Code::Warn, words(text)?).warning(),
        };
        let problem = problem.maybe_help(help.map(words).transpose()?);
        let below = self.list_in(message, "below")?;
        let bytes = match self.list_in(message, "bytes")?[..] {
            [Value { data: Data::Int(from), .. }, Value { data: Data::Int(to), .. }] => {
                usize::try_from(from).ok().zip(usize::try_from(to).ok()).map(|(from, to)| from..to)
            }
            _ => None,
        };
        self.refuse(self.broken_rule(problem, instance, rule, env, &below, bytes), is_late)
    }

    /// The elements of one of a message's optional fields.
    fn list_in(&self, message: Value<'a>, name: &'static str) -> Outcome<Vec<Value<'a>>> {
        let Some(record) = message.as_record() else { return Ok(Vec::new()) };
        let field = self.lookup(record, self.names.intern(name))?;
        self.elements(field.and_then(Value::as_list).unwrap_or_default())
    }
}
