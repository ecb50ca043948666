//! Evaluates expressions.

use smallvec::SmallVec;

use super::frame::Owner;
use super::value::Closure;
use super::{Contract, Data, Env, Fault, Machine, Origin, Outcome, Run, State, Value};
use crate::diagnostic::{Code, Problem, words};
use crate::resolve::ir::{Access, Element, Expr, ExprKind};
use crate::resolve::{Name, Text};
use crate::source::Site;

impl<'a> Machine<'a> {
    #[inline]
    pub fn evaluate(&self, expression: &'a Expr<'a>, env: Env<'a>) -> Outcome<Value<'a>> {
        match expression.kind {
            ExprKind::Slot { up, index } => self.force(&env.up(up).slots[index as usize]),
            _ => self.evaluate_further(expression, env),
        }
    }

    /// Only the commonest kinds are here, so that this function needs next to no frame.
    fn evaluate_further(&self, expression: &'a Expr<'a>, env: Env<'a>) -> Outcome<Value<'a>> {
        let data = match expression.kind {
            ExprKind::Null => Data::Null,
            ExprKind::Bool(flag) => Data::Bool(flag),
            ExprKind::Int(number) => Data::Int(number),
            ExprKind::Text(text) | ExprKind::Typed(text, _) => Data::Text(text),
            _ if !self.try_step() => {
                return self
                    .step_slowly(expression.site, || self.evaluate_compound(expression, env));
            }
            ExprKind::Access(access) => return self.access(access, env),
            ExprKind::Call(call) => return self.call(call, env, expression.site),
            _ => return self.evaluate_compound(expression, env),
        };
        Ok(data.at(expression.site))
    }

    #[inline(never)]
    fn evaluate_compound(&self, expression: &'a Expr<'a>, env: Env<'a>) -> Outcome<Value<'a>> {
        let site = expression.site;
        let data = match expression.kind {
            ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Int(_)
            | ExprKind::Text(_)
            | ExprKind::Typed(..)
            | ExprKind::Slot { .. } => {
                return self.evaluate(expression, env);
            }
            ExprKind::Error => return Err(Fault::REPORTED),
            ExprKind::Float(number) => Data::number(number).unwrap_or(Data::Null),
            ExprKind::Template(pieces) => return self.template(pieces, env, site),
            ExprKind::Field { up, index } => {
                let Owner::Layer(instance, layer) = env.up(up).owner else {
                    unreachable!("resolved to braces")
                };
                return self.required_field(instance, instance.id_in_layer(layer, index), site);
            }
            ExprKind::SelfRecord { up } => {
                let Owner::Layer(instance, _) = env.up(up).owner else {
                    unreachable!("resolved to braces")
                };
                Data::Record(instance.record)
            }
            ExprKind::Primitive(number) => match self.settings.primitives[number] {
                super::Primitive { run: Run::Contract(kind), .. } => {
                    self.contract(Contract::Kind(*kind))
                }
                function => Data::Primitive(function),
            },
            ExprKind::Inputs => return self.inputs(site),
            ExprKind::Import(import) => return self.import(import, site),
            ExprKind::List(elements) => self.list_literal(elements, env)?,
            ExprKind::Braces(braces) => Data::Record(self.braces(braces, env)),
            ExprKind::Function(function) => {
                Data::Closure(self.arena.alloc(Closure { function, env }))
            }
            ExprKind::Let(binding) => return self.evaluate_let(binding, env),
            ExprKind::Control(condition, true) => Data::Bool(self.condition(condition, env)?),
            ExprKind::Control(source, false) => return self.evaluate(source, env),
            ExprKind::Access(access) => return self.access(access, env),
            ExprKind::Index(container, index) => return self.index(container, index, env),
            ExprKind::Call(call) => return self.call(call, env, site),
            ExprKind::Nullable(inner) => {
                self.contract(Contract::Nullable(self.delay(inner, env).into()))
            }
            ExprKind::Bound(test, limit) => {
                self.contract(Contract::Bound(test, self.delay(limit, env).into()))
            }
            ExprKind::Negate(operand) => return self.negate(operand, env, site),
            ExprKind::Not(operand) => Data::Bool(!self.condition(operand, env)?),
            ExprKind::Binary(operator, left, right) => {
                return self.binary(operator, [left, right], env, site);
            }
            ExprKind::If([condition, then, otherwise]) => {
                return self
                    .evaluate(if self.condition(condition, env)? { then } else { otherwise }, env);
            }
        };
        Ok(data.at(site))
    }

    /// Most of a rule is tests, which need no value made for each step.
    pub(super) fn condition(&self, expression: &'a Expr<'a>, env: Env<'a>) -> Outcome<bool> {
        let site = expression.site;
        match expression.kind {
            ExprKind::Binary(operator, left, right) if operator.is_test() => {
                self.deeper(site, || self.test_operands(operator, [left, right], env))
            }
            ExprKind::Not(inner) => self.deeper(site, || Ok(!self.condition(inner, env)?)),
            _ => match self.evaluate(expression, env)? {
                Value { data: Data::Bool(flag), .. } => Ok(flag),
                other => Err(self.not_a_bool(other, site, env)),
            },
        }
    }

    #[cold]
    fn not_a_bool(&self, value: Value<'a>, site: Site, env: Env<'a>) -> Fault {
        let help = match value.data {
            Data::Text(Text { text: "true" | "false", masked: None }) => "leave out the quotes",
            Data::List(_) | Data::Record(_) => "to test for content, write `len(x) > 0`",
            _ => "only `true` and `false` will do; compare it, as in `x != null`",
        };
        self.wrong_kind("a Bool is due", value, site, env, Some(help))
    }

    /// The origin of what `site` computes. Literal operands are part of the expression.
    pub(super) fn derive(
        &self,
        site: Site,
        operands: impl Iterator<Item = (&'a Expr<'a>, Value<'a>)>,
    ) -> Origin {
        let is_literal = |operand: &Expr| {
            matches!(operand.kind, ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Text(_))
        };
        let mut sources =
            operands.filter(|(operand, _)| !is_literal(operand)).map(|(_, value)| value.origin);
        match sources.find(|origin| !origin.at.is_stdlib()) {
            None => site.into(),
            Some(origin) if site.is_stdlib() => origin,
            Some(Origin { at, from }) => {
                let origin = Origin { at: site, from: from.or(at) };
                self.note_derivation(origin);
                origin
            }
        }
    }

    #[inline(never)]
    fn template(&self, pieces: &'a [&'a Expr<'a>], env: Env<'a>, site: Site) -> Outcome<Value<'a>> {
        let values: SmallVec<[Value; 8]> = self.all(pieces.iter().map(|piece| {
            let value = self.evaluate(piece, env)?;
            let help = match value.data {
                Data::Text(_) | Data::Bool(_) | Data::Int(_) | Data::Float(_) => return Ok(value),
                Data::Null => "give it a fallback, as in `\\(x ?? \"\")`",
                Data::List(_) => "use `std.join(list, \",\")` or `std.to_json(list)`",
                Data::Record(_) => "name one of its fields, or use `std.to_json(record)`",
                _ => "a function or a contract has no text",
            };
            Err(self.wrong_kind(
                "`\\(…)` takes a string, a number or a Bool",
                value,
                piece.site,
                env,
                Some(help),
            ))
        }))?;
        let origin = match values[..] {
            [only] => only.origin,
            _ => self.derive(site, pieces.iter().copied().zip(values.iter().copied()).rev()),
        };
        Ok(self.concatenate(&values, site)?.at(origin))
    }

    /// Joins strings, numbers and Bools. With a secret among them, the result is one.
    pub fn concatenate(&self, values: &[Value<'a>], site: Site) -> Outcome<Data<'a>> {
        let length: usize = values.iter().map(|value| value.as_str().map_or(8, str::len)).sum();
        self.afford_text(length, site)?;
        let join = |is_masked: bool| {
            let mut joined = String::with_capacity(length);
            for value in values {
                match value.data {
                    Data::Text(text) => {
                        joined += text.masked.filter(|_| is_masked).unwrap_or(text).text
                    }
                    _ => joined.extend(value.scalar_text()),
                }
            }
            &*self.arena.alloc_str(&joined)
        };
        let is_secret = values.iter().any(|value| value.is_secret());
        let masked = is_secret.then(|| &*self.arena.alloc(Text { text: join(true), masked: None }));
        Ok(Data::Text(self.arena.alloc(Text { text: join(false), masked })))
    }

    #[inline(never)]
    fn list_literal(&self, elements: &'a [Element<'a>], env: Env<'a>) -> Outcome<Data<'a>> {
        let (mut states, mut faults) = (SmallVec::new(), None);
        for element in elements {
            self.keep_fault(&mut faults, self.element(element, env, &mut states));
        }
        faults.map_or_else(|| Ok(self.lazy_list(states.iter().copied())), Err)
    }

    fn element(
        &self,
        element: &'a Element<'a>,
        env: Env<'a>,
        out: &mut SmallVec<[State<'a>; 8]>,
    ) -> Outcome<()> {
        match *element {
            Element::Value(value) => out.push(self.delay(value, env)),
            Element::If(condition, body) => {
                if self.condition(condition, env)? {
                    self.deeper(condition.site, || self.element(body, env, out))?;
                }
            }
            Element::For(source, body) => {
                let turns = self.turns(self.evaluate(source, env)?, source.site, env, &[])?;
                let mut faults = None;
                for turn in turns {
                    self.keep_fault(
                        &mut faults,
                        self.deeper(source.site, || self.element(body, turn, out)),
                    );
                }
                faults.map_or(Ok(()), Err)?;
                self.afford_list(if turns.is_empty() { 0 } else { out.len() }, source.site)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn access(&self, access: &'a Access<'a>, env: Env<'a>) -> Outcome<Value<'a>> {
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
                if !access.has_succeeded.replace(true) {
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
            let help = match container.data {
                Data::Null => Some(format!("if it may be null, write `?.{name}`")),
                Data::List(_) | Data::Text(_) if name.as_str().starts_with("len") => {
                    Some("write `len(x)`".to_owned())
                }
                _ => None,
            };
            let message = format!("only a record can have a field `{name}`");
            return Err(self.wrong_kind(&message, container, written.site, env, help.as_deref()));
        };
        if name == self.var {
            self.warn_of_imported_inputs(record, site);
        }
        if !matches!(written.kind, ExprKind::SelfRecord { .. }) {
            self.report_unknown_fields(record);
        }
        self.lookup(record, name)
    }

    #[inline(never)]
    fn index(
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
            (Data::List(_), _) => Err(self.wrong_kind(
                "a list's index must be a whole number",
                index,
                position.site,
                env,
                None,
            )),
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
            _ => Err(self.wrong_kind(
                "only a list or a record can be indexed",
                container,
                written.site,
                env,
                None,
            )),
        }
    }

    pub fn field_name(&self, key: Value<'a>, site: Site, env: Env<'a>) -> Outcome<Name<'a>> {
        match key.data {
            Data::Text(Text { text, masked: None }) => Ok(self.names.intern(text)),
            Data::Text(_) => {
                let problem = Problem::new(Code::Kind, "a Secret cannot name a field")
                    .help("names are shown in errors");
                Err(self.fail(problem, site, "this is a Secret", env))
            }
            _ => Err(self.wrong_kind("a field's name must be a string", key, site, env, None)),
        }
    }

    #[inline(never)]
    fn inputs(&self, site: Site) -> Outcome<Value<'a>> {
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
