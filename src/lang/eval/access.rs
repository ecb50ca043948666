//! Reads a field, an element or the inputs.

use super::frame::Owner;
use super::{Data, Env, Machine, Outcome, State, Use, Value};
use crate::lang::diagnostic::{Code, Problem, words};
use crate::lang::resolve::ir::{Access, Expr, ExprKind};
use crate::lang::resolve::{Name, Text};
use crate::lang::source::Site;

impl<'a> Machine<'a> {
    /// The value of `name.field` or `name.field.field`, if there is nothing left to compute or to report.
    #[inline(never)]
    pub(super) fn ready_access(&self, access: &'a Access<'a>, env: Env<'a>) -> Option<Value<'a>> {
        let named = |written: &Expr| match written.kind {
            ExprKind::Slot { up, index } => match env.up(up).slots[index as usize].get() {
                State::Done(value) => Some(value.data),
                _ => None,
            },
            ExprKind::SelfRecord { up } => match env.up(up).owner {
                Owner::Layer(instance, _) => Some(Data::Record(instance.record)),
                _ => None,
            },
            _ => None,
        };
        let container = match access.record.kind {
            ExprKind::Access(first) => self.ready_field(named(first.record)?, first)?.data,
            _ => named(access.record)?,
        };
        self.ready_field(container, access)
    }

    #[inline(always)]
    fn ready_field(&self, container: Data<'a>, access: &'a Access<'a>) -> Option<Value<'a>> {
        self.note_name(access.name);
        match container {
            Data::Record(record) if access.is_routine.get() => record.ready_field(access.name),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn access(&self, access: &'a Access<'a>, env: Env<'a>) -> Outcome<Value<'a>> {
        let container = self.evaluate(access.record, env)?;
        self.ready_field(container.data, access)
            .map_or_else(|| self.access_slowly(container, access, env), Ok)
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
                if self.note_input_read(access, container, env) || name == self.var {
                    self.note_successful_read(name_site);
                } else if !access.is_routine.replace(true) {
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
