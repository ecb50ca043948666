//! Conditions that can be decided without running anything.

use super::Checker;
use super::facts::Context;
use super::model::Type;
use super::scope::Scope;
use crate::lang::eval::{Data, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Element, Expr, ExprKind, Operator};

const DEEPEST_CONDITION: u32 = 16;

/// The value of a field of the braces that hold the condition, if it is written out.
pub type Sibling<'s, 'a> = &'s dyn Fn(Name<'a>) -> Option<Value<'a>>;

impl<'a> Checker<'_, 'a> {
    /// In a call that is followed, the arguments may rule out a branch. Elsewhere every branch counts.
    pub(super) fn decide_in_call(&self, test: &'a Expr<'a>, scope: &'a Scope<'a>) -> Option<bool> {
        scope.call.and_then(|_| self.truth(test, scope, &|_| None, DEEPEST_CONDITION))
    }

    pub(super) fn decide(&self, scope: &'a Scope<'a>, slot: u32) -> Option<bool> {
        self.decide_in_call(scope.slots[slot as usize].expression?, scope)
    }

    /// A schema's condition, for a record with these fields.
    pub(super) fn decide_for(
        &self,
        scope: &'a Scope<'a>,
        slot: u32,
        sibling: Sibling<'_, 'a>,
    ) -> Option<bool> {
        self.truth(scope.slots[slot as usize].expression?, scope, sibling, DEEPEST_CONDITION)
    }

    fn truth(
        &self,
        test: &'a Expr<'a>,
        scope: &'a Scope<'a>,
        sibling: Sibling<'_, 'a>,
        depth: u32,
    ) -> Option<bool> {
        let depth = depth.checked_sub(1)?;
        let truth = |part| self.truth(part, scope, sibling, depth);
        let value = |part| self.constant(part, scope, sibling);
        match test.kind {
            ExprKind::Control(inner, _) => truth(inner),
            ExprKind::Not(inner) => Some(!truth(inner)?),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let decisive = Some(operator == Operator::Or);
                match (truth(left), truth(right)) {
                    (left, right) if left == decisive || right == decisive => decisive,
                    (left, right) => left.and(right),
                }
            }
            ExprKind::Binary(Operator::Compare(sign), left, right) => {
                self.machine.compare(sign, value(left)?, value(right)?).ok()?
            }
            ExprKind::Binary(Operator::In, part, &Expr { kind: ExprKind::List(elements), .. }) => {
                let part = value(part)?;
                elements.iter().try_fold(false, |is_found, element| match element {
                    Element::Value(x) => {
                        Some(is_found || self.machine.equal(part, value(x)?).ok()?)
                    }
                    _ => None,
                })
            }
            _ => match value(test)?.data {
                Data::Bool(holds) => Some(holds),
                _ => None,
            },
        }
    }

    fn constant(
        &self,
        expression: &'a Expr<'a>,
        scope: &'a Scope<'a>,
        sibling: Sibling<'_, 'a>,
    ) -> Option<Value<'a>> {
        let own_field = scope
            .sibling(expression)
            .filter(|(owner, _)| std::ptr::eq(*owner, scope))
            .map(|(_, name)| name);
        own_field.and_then(sibling).or_else(|| {
            match self.infer(expression, Context::inferring(scope)) {
                Type::Literal(value) => Some(*value),
                _ => None,
            }
        })
    }
}
