//! Functions and calls.
//!
//! A function is checked once, for all that its contracts take. The type of a call is its result
//! contract or else what the body gives for those arguments, which is how `std.map` or a function
//! that makes a schema get a type with no notation for one.

use smallvec::SmallVec;

use super::Checker;
use super::conform::Expected;
use super::facts::Context;
use super::model::{Closure, Pending, Type};
use super::prelude::catches_errors;
use super::scope::{Followed, Owner, Scope};
use super::words::Subject;
use crate::lang::diagnostic::Problem;
use crate::lang::eval::messages::{Use, bad_argument, missing_argument};
use crate::lang::resolve::ir::{Call, Expr, ExprKind, Operator};
use crate::lang::source::Site;

const DEEPEST_FOLLOWED_CALL: usize = 8;

impl<'a> Checker<'_, 'a> {
    pub(super) fn inside(&self, closure: &'a Closure<'a>) -> &'a Scope<'a> {
        closure.inside.get_or_init(|| {
            let unknown = vec![Type::Unknown; closure.function.parameters.len()];
            let scope = self.scope(Some(closure.scope), Owner::Caller, &unknown, &[]);
            for (parameter, slot) in closure.function.parameters.iter().zip(scope.slots) {
                if let Some(contract) = parameter.contract {
                    slot.known
                        .set(Pending::Contract(self.lazy(Pending::Expression(contract, scope))));
                }
            }
            scope
        })
    }

    pub(super) fn visit_function(&self, closure: &'a Closure<'a>, cx: Context<'a>) {
        if !cx.is_checking() {
            return;
        }
        let (function, cx) = (closure.function, cx.within(self.inside(closure)));
        let against = |contract: Option<&'a Expr<'a>>, subject, value: Option<&'a Expr<'a>>| {
            let contract = contract.map_or(Type::ANY, |x| self.as_contract(self.infer(x, cx)));
            if let Some(value) = value {
                self.check(value, cx, &Expected::of(self, contract, subject, value, cx));
            }
        };
        for parameter in function.parameters {
            against(parameter.contract, Subject::Default(parameter.name), parameter.default);
        }
        against(
            function.result,
            Subject::Result(function.result.map_or(Site::NONE, |contract| contract.site)),
            Some(function.body),
        );
    }

    pub(super) fn call(&self, call: &'a Call<'a>, site: Site, cx: Context<'a>) -> Type<'a> {
        match self.require(call.callee, Use::Call, cx) {
            Type::Function(closure) => self.call_closure(closure, call, site, cx),
            Type::Primitive(primitive) => self.call_primitive(primitive, call, site, cx),
            _ => {
                self.visit_arguments(call, cx);
                Type::Unknown
            }
        }
    }

    pub(super) fn visit_arguments(&self, call: &'a Call<'a>, cx: Context<'a>) {
        for argument in call.arguments.iter().filter(|_| cx.is_checking()) {
            self.infer(argument.value, cx);
        }
    }

    fn call_closure(
        &self,
        closure: &'a Closure<'a>,
        call: &'a Call<'a>,
        site: Site,
        cx: Context<'a>,
    ) -> Type<'a> {
        let function = closure.function;
        let arguments = match self.bind(closure, call, site) {
            Ok(arguments) => arguments,
            Err(problem) => {
                if cx.is_checking() {
                    self.complain(problem.also(self.machine.span(function.site), "the function"));
                }
                self.visit_arguments(call, cx);
                return Type::Unknown;
            }
        };
        if cx.is_checking() && !catches_errors(self.machine, function) {
            // Arguments are lazy, so one that is a test may be what guards the others.
            let is_test = |value: &&&Expr| {
                matches!(
                    value.kind,
                    ExprKind::Binary(Operator::Compare(_) | Operator::And | Operator::Or, ..)
                )
            };
            let test = arguments.iter().flatten().find(is_test).filter(|_| arguments.len() > 1);
            let cx = test.map_or(cx, |test| self.knowing(test, None, cx));
            let slots = self.inside(closure).slots;
            for ((parameter, slot), value) in function.parameters.iter().zip(slots).zip(&arguments)
            {
                let Some(value) = value else { continue };
                let contract = parameter.contract.map_or(Type::ANY, |_| self.force(&slot.known));
                let subject = Subject::Parameter(parameter.name);
                self.check(value, cx, &Expected::of(self, contract, subject, value, cx));
            }
            self.check_callbacks(closure, &arguments, cx);
        }
        match function.result {
            Some(contract) => {
                self.as_contract(self.infer(contract, Context::inferring(self.inside(closure))))
            }
            None => self.follow(closure, &arguments, cx),
        }
    }

    /// The argument for each parameter, or None where the default stands.
    fn bind(
        &self,
        closure: &'a Closure<'a>,
        call: &'a Call<'a>,
        site: Site,
    ) -> Result<SmallVec<[Option<&'a Expr<'a>>; 4]>, Problem> {
        let function = closure.function;
        let mut arguments: SmallVec<[Option<&Expr>; 4]> =
            function.parameters.iter().map(|_| None).collect();
        for (position, argument) in call.arguments.iter().enumerate() {
            match function.parameter_for(argument, position).map(|at| &mut arguments[at]) {
                Some(place @ None) => *place = Some(argument.value),
                place => {
                    let (problem, site) = bad_argument(function, argument, place.is_some());
                    return Err(problem.at(self.machine.span(site), "here"));
                }
            }
        }
        let mut given = function.parameters.iter().zip(&arguments);
        match given.find(|(parameter, value)| value.is_none() && parameter.default.is_none()) {
            // In an editor, the later arguments are yet to be typed.
            Some((parameter, _)) if self.notes.is_none() => {
                Err(missing_argument(parameter).at(self.machine.span(site), "in this call"))
            }
            _ => Ok(arguments),
        }
    }

    fn follow(
        &self,
        closure: &'a Closure<'a>,
        arguments: &[Option<&'a Expr<'a>>],
        cx: Context<'a>,
    ) -> Type<'a> {
        let (function, outer) = (closure.function, cx.scope.call);
        let mut calls = std::iter::successors(outer, |call| call.outer);
        let is_recursive = calls.clone().any(|call| std::ptr::eq(call.function, function));
        if is_recursive || calls.nth(DEEPEST_FOLLOWED_CALL).is_some() || !self.afford(8) {
            return Type::Unknown;
        }
        let scope = self.alloc(Scope {
            parent: Some(closure.scope),
            slots: self.slots(&vec![Type::Unknown; arguments.len()], &[]),
            owner: Owner::Nothing,
            call: Some(self.alloc(Followed { function, outer })),
        });
        for ((parameter, slot), argument) in
            function.parameters.iter().zip(scope.slots).zip(arguments)
        {
            let value = match (argument, parameter.default) {
                // A test around the call may be all that makes the argument fit.
                (Some(value), _) if cx.is_guarded => Pending::Done(self.infer(value, cx.quiet())),
                (Some(value), _) => Pending::Expression(value, cx.scope),
                (None, Some(default)) => Pending::Expression(default, scope),
                (None, None) => continue,
            };
            slot.known.set(match parameter.contract {
                Some(contract) => {
                    let contract = self.lazy(Pending::Expression(contract, scope));
                    Pending::Passed(self.lazy(Pending::Contract(contract)), self.lazy(value))
                }
                None => value,
            });
        }
        self.infer(function.body, Context::inferring(scope))
    }
}
