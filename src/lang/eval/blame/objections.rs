//! Messages that the stdlib gives outside an `assert`, such as a note's objection to a value.

use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Data, Finding, Machine, Outcome, Place, Value};
use crate::lang::source::{Role, Site};

impl<'a> Machine<'a> {
    /// The problem that a message of a declared rule states about a subject. None for null.
    pub fn stated_problem(&self, subject: &str, message: Value<'a>) -> Outcome<Option<Problem>> {
        let Some(message) = message.as_record() else { return Ok(None) };
        let text =
            |name| Ok(self.lookup(message, self.names.intern(name))?.and_then(Value::as_str));
        let words = format!("{subject} {}", text("message")?.unwrap_or_default());
        let mut problem = match text("level")? {
            Some("warn") => Problem::new(Code::Warn, words).warning(),
            _ => Problem::new(Code::Assert, words),
        };
        problem.rule = text("rule")?.map(str::to_owned);
        Ok(Some(problem.maybe_help(text("help")?)))
    }

    /// Asks a note that is a function about a value. It gives a rule's message, or null.
    #[cold]
    pub(in crate::lang::eval) fn hear_objection(
        &self,
        objector: Value<'a>,
        value: Value<'a>,
        place: Place<'a>,
        is_late: bool,
    ) -> Outcome<()> {
        let message = self.invoke(objector, &[value], Site::NONE)?;
        if message.is_null() {
            return Ok(());
        }
        let Some(problem) = self.stated_problem(&self.subject(place), message)? else {
            return Ok(());
        };
        let site = match value.data {
            Data::Record(record) => self.record_site(record),
            _ => value.site(),
        };
        let finding = self.blame_value(problem, value, place, "here", site);
        self.refuse(
            Finding { rule: objector.site(), demanded_by: Role::Stdlib, ..finding },
            is_late,
        )
    }
}
