//! `assert` and `warn`.

use std::ops::Range;

use smallvec::SmallVec;

use super::Instance;
use super::layout::LayerSteps;
use super::writes::Met;
use crate::lang::diagnostic::{Code, Problem, Safety};
use crate::lang::eval::{Data, Env, Kinds, Machine, Outcome, Use, Value};
use crate::lang::resolve::ir::Rule;

/// What a rule says when it is broken.
pub struct Message<'a> {
    pub problem: Problem,
    /// Keys that lead on from the rule's `at`, and the part of the string there that is at fault.
    pub below: Vec<Value<'a>>,
    pub bytes: Option<Range<usize>>,
    /// The value that would mend it.
    pub fix: Option<Value<'a>>,
    /// Changes to fields that would mend it, and whether those leave the meaning as it is.
    pub edits: Vec<Value<'a>>,
    pub safety: Safety,
    pub is_optional: bool,
    is_late: bool,
}
impl<'a> Machine<'a> {
    pub fn run_rules(&self, instance: &'a Instance<'a>) {
        for plan in instance.layout.rules {
            let is_shared = instance.shares(&plan.shared);
            if is_shared && plan.shared.is_verified.get() {
                continue;
            }
            let braces = instance.layout.layers[plan.source.layer as usize].braces;
            self.unless_passed(instance, braces, || {
                let (do_hold, is_quiet) =
                    self.noting_quiet(|| self.run_steps(instance, plan.source));
                if is_shared {
                    plan.shared.is_verified.set(is_quiet);
                }
                do_hold && is_quiet
            });
        }
    }

    /// Tells whether all the rules among the steps hold.
    fn run_steps(
        &self,
        instance: &'a Instance<'a>,
        LayerSteps { layer, steps }: LayerSteps<'a>,
    ) -> bool {
        let mut do_hold = true;
        self.walk_layer(instance, layer, steps, &mut |met| {
            let outcome = match met {
                Met::Rule(rule, env) => {
                    match rule.condition.map_or(Ok(false), |it| self.condition(it, env)) {
                        Ok(true) => return,
                        Ok(false) => {
                            self.break_rule(instance, rule, env, instance.flags(layer).is_late)
                        }
                        Err(fault) => Err(fault),
                    }
                }
                Met::Lost(fault) => Err(fault),
                _ => return,
            };
            do_hold = false;
            outcome.unwrap_or_else(|fault| self.report(fault));
        });
        do_hold
    }

    #[cold]
    fn break_rule(
        &self,
        instance: &'a Instance<'a>,
        rule: &'a Rule<'a>,
        env: Env<'a>,
        is_late: bool,
    ) -> Outcome<()> {
        let message = self.message(rule, env)?;
        let is_late = is_late || message.is_late;
        self.refuse(self.broken_rule(message, instance, rule, env), is_late)
    }

    /// A message is a string, or a record whose `message` is one in turn. Outer fields win.
    #[cold]
    fn message(&self, rule: &'a Rule<'a>, env: Env<'a>) -> Outcome<Message<'a>> {
        let (mut text, mut records) =
            (self.evaluate(rule.message, env)?, SmallVec::<[_; 2]>::new());
        while let Some(record) = text.as_record()
            && let Some(inner) = self.lookup(record, self.names.intern("message"))?
        {
            self.spend(1, rule.site)?;
            records.push(record);
            text = inner;
        }
        let field = |name| {
            let values = records.iter().map(|record| self.lookup(record, self.names.intern(name)));
            let values: Vec<Option<Value>> = self.all(values)?;
            Ok(values.into_iter().flatten().find(|value| !value.is_null()))
        };
        let list = |name| self.elements(field(name)?.and_then(Value::as_list).unwrap_or_default());
        let words = |value: Value<'a>| match value.data {
            Data::Text(text) => Ok(text.masked.unwrap_or(text).text.to_owned()),
            _ => {
                let due = "a message must be a string, or `{ message, help }`";
                Err(self.wrong_kind(Use::Other(Kinds::STRING, due), value, rule.message.site, env))
            }
        };
        let level = field("level")?.and_then(Value::as_str).filter(|_| rule.site.is_stdlib());
        // A rule that is declared as a warning stays one after `assert`.
        let mut problem = match rule.condition.filter(|_| level != Some("warn")) {
            Some(_) => Problem::new(Code::Assert, words(text)?),
            None => Problem::new(Code::Warn, words(text)?).warning(),
        };
        // Before rules had names, a message could hold any `rule`, so another value is passed over.
        let name = field("rule")?.filter(|name| !name.is_secret()).and_then(Value::as_str);
        problem.rule = name.filter(|name| is_rule_name(name)).map(str::to_owned);
        let offset = |value: Value| {
            if let Data::Int(at) = value.data { usize::try_from(at).ok() } else { None }
        };
        let is_safe = matches!(field("safe")?, Some(Value { data: Data::Bool(true), .. }));
        Ok(Message {
            edits: if rule.site.is_stdlib() { list("edits")? } else { Vec::new() },
            safety: if is_safe { Safety::Safe } else { Safety::Unsafe },
            is_optional: level == Some("off"),
            problem: problem.maybe_help(field("help")?.map(words).transpose()?),
            below: list("below")?,
            bytes: match list("bytes")?[..] {
                [from, to] => offset(from).zip(offset(to)).map(|(from, to)| from..to),
                _ => None,
            },
            fix: field("fix")?,
            is_late: level == Some("late"),
        })
    }
}

/// A name goes into `jobc.toml`, comments and CI annotations as it is.
fn is_rule_name(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./".contains(letter);
    (1..=100).contains(&name.len()) && name.chars().all(is_plain)
}
