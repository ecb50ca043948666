//! Reads a field, an element or the inputs.

use super::{Data, Env, Machine, Outcome, State, Use, Value};
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::resolve::ir::{Access, Expr, ExprKind};
use crate::lang::resolve::{Name, Text};
use crate::lang::source::Site;

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn access(&self, access: &'a Access<'a>, env: Env<'a>) -> Outcome<Value<'a>> {
        let container = self.evaluate(access.record, env)?;
        self.ready_field(container, access)
            .map_or_else(|| self.access_slowly(container, access, env), Ok)
    }

    /// The value of `name.field`, if there is nothing left to compute or to report.
    #[inline]
    pub(super) fn ready_access(&self, access: &'a Access<'a>, env: Env<'a>) -> Option<Value<'a>> {
        let ExprKind::Slot { up, index } = access.record.kind else { return None };
        let State::Done(container) = env.up(up).slots[index as usize].get() else { return None };
        self.ready_field(container, access)
    }

    #[inline(always)]
    fn ready_field(&self, container: Value<'a>, access: &'a Access<'a>) -> Option<Value<'a>> {
        let is_routine = access.has_succeeded.get() && access.name != self.var;
        container.as_record().filter(|_| is_routine)?.ready_field(access.name)
    }

    #[inline(never)]
    fn access_slowly(
        &self,
        container: Value<'a>,
        access: &'a Access<'a>,
        env: Env<'a>,
    ) -> Outcome<Value<'a>> {
        let &Access { record, name, name_site, optional, .. } = access;
        if optional && container.is_null() {
            return Ok(container);
        }
        match self.member_of(container, record, name, name_site, env)? {
            Some(value) => {
                if self.note_input_read(access, container, env) {
                    self.note_successful_read(name_site);
                } else if !access.has_succeeded.replace(true) {
                    self.kept
                        .borrow_mut()
                        .succeeded
                        .extend((!name_site.is_stdlib()).then_some(access));
                    self.note_successful_read(name_site);
                }
                Ok(value)
            }
            None if optional => Ok(Data::Null.at(name_site)),
            None => Err(self.no_such_field(container, record, name, name_site, env)),
        }
    }

    fn member_of(
        &self,
        container: Value<'a>,
        written: &'a Expr<'a>,
        name: Name<'a>,
        site: Site,
        env: Env<'a>,
    ) -> Outcome<Option<Value<'a>>> {
        let Data::Record(record) = container.data else {
            return Err(self.wrong_kind(Use::Read(name), container, written.site, env));
        };
        if name == self.var {
            self.warn_of_imported_inputs(record, site);
        }
        if !matches!(written.kind, ExprKind::SelfRecord { .. }) {
            self.note_read(record);
        }
        self.lookup(record, name)
    }

    #[inline(never)]
    pub(super) fn index(
        &self,
        written: &'a Expr<'a>,
        position: &'a Expr<'a>,
        env: Env<'a>,
    ) -> Outcome<Value<'a>> {
        let (container, index) =
            self.both(self.evaluate(written, env), self.evaluate(position, env))?;
        match (container.data, index.data) {
            (Data::List(elements), Data::Int(number)) => {
                let element = usize::try_from(number).ok().and_then(|number| elements.get(number));
                self.force(element.ok_or_else(|| {
                    let message = format!(
                        "there is no element {number} in a list of {}",
                        words::count(elements.len(), "element")
                    );
                    let help = if number < 0 {
                        "for the last element, use `std.last(list)`"
                    } else {
                        "the first is 0"
                    };
                    self.fail(
                        Problem::new(Code::Index, message).help(help),
                        position.site,
                        "out of range",
                        env,
                    )
                })?)
            }
            (Data::List(_), _) => Err(self.wrong_kind(Use::ListIndex, index, position.site, env)),
            (Data::Record(_), _) => {
                let name = self.field_name(index, position.site, env)?;
                let value = self.member_of(container, written, name, position.site, env)?;
                value.ok_or_else(|| {
                    self.no_such_field(
                        container,
                        written,
                        name,
                        index.site().or(position.site),
                        env,
                    )
                })
            }
            _ => Err(self.wrong_kind(Use::Index, container, written.site, env)),
        }
    }

    pub(super) fn computed_name(&self, text: &'a str) -> Name<'a> {
        self.charge_for_reading(text);
        self.names.intern(text)
    }

    pub fn field_name(&self, key: Value<'a>, site: Site, env: Env<'a>) -> Outcome<Name<'a>> {
        match key.data {
            Data::Text(Text { text, masked: None }) => Ok(self.computed_name(text)),
            Data::Text(_) => {
                let problem = Problem::new(Code::Kind, "a Secret cannot name a field")
                    .help("names are shown in errors");
                Err(self.fail(problem, site, "this is a Secret", env))
            }
            _ => Err(self.wrong_kind(Use::FieldName, key, site, env)),
        }
    }

    #[inline(never)]
    pub(super) fn inputs(&self, site: Site) -> Outcome<Value<'a>> {
        self.suspects.has_read_inputs.set(true);
        let inputs = match self.force(self.root)?.as_record() {
            Some(root) => self.lookup(root, self.var)?,
            None => None,
        };
        inputs.ok_or_else(|| {
            let problem = Problem::new(
                Code::MissingField,
                "`var` is read, but the file being built declares no inputs",
            );
            self.fault(
                problem
                    .at(self.span(site), "here")
                    .help("declare each, as in `var.tag: String ?= \"1.0\"`"),
            )
        })
    }
}
