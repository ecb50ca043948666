//! Evaluates expressions.

use smallvec::SmallVec;

use super::frame::Owner;
use super::value::Closure;
use super::{Contract, Data, Env, Fault, Machine, Origin, Outcome, Run, State, Use, Value};
use crate::lang::resolve::ir::{Element, Expr, ExprKind};
use crate::lang::source::Site;

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn evaluate(&self, expression: &'a Expr<'a>, env: Env<'a>) -> Outcome<Value<'a>> {
        match expression.kind {
            ExprKind::Slot { up, index } => self.force(&env.up(up).slots[index as usize]),
            ExprKind::Access(access) if let Some(value) = self.ready_access(access, env) => {
                Ok(value)
            }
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
            ExprKind::Binary(operator, left, right) => {
                return self.binary(operator, [left, right], env, expression.site);
            }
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
            ExprKind::Primitive(number) => match self.settings.host.primitives[number] {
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
            ExprKind::Lets(program) => {
                let (value, env) = self.start(program, env);
                return self.evaluate(value, env);
            }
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
    #[inline(always)]
    pub(super) fn condition(&self, expression: &'a Expr<'a>, env: Env<'a>) -> Outcome<bool> {
        match expression.kind {
            ExprKind::Binary(operator, left, right) if operator.is_test() && self.try_step() => {
                self.test_operands(operator, [left, right], env)
            }
            _ => self.other_condition(expression, env),
        }
    }

    #[inline(never)]
    fn other_condition(&self, expression: &'a Expr<'a>, env: Env<'a>) -> Outcome<bool> {
        if let ExprKind::Not(inner) = expression.kind
            && self.try_step()
        {
            return Ok(!self.condition(inner, env)?);
        }
        match self.evaluate(expression, env)? {
            Value { data: Data::Bool(flag), .. } => Ok(flag),
            other => Err(self.wrong_kind(Use::Condition, other, expression.site, env)),
        }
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
                self.afford_list_growth(out.len(), 0, source.site)?;
            }
        }
        Ok(())
    }
}
