//! Calls.

use std::ops::RangeInclusive;

use super::frame::{Frame, Owner};
use super::messages::{Use, bad_argument, missing_argument, wrong_count};
use super::value::Closure;
use super::{
    Call, Data, Env, Fault, Instance, Kind, Machine, Outcome, Place, Primitive, Record, Run, State,
    Thunk, Value,
};
use crate::lang::diagnostic::{Code, Problem, words};

use crate::lang::resolve::ir::{self, Expr, ExprKind, Function};
use crate::lang::source::Site;

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn call(
        &self,
        call: &'a ir::Call<'a>,
        env: Env<'a>,
        site: Site,
    ) -> Outcome<Value<'a>> {
        let callee = match call.callee.kind {
            ExprKind::Primitive(number)
                if let known @ Primitive { run: Run::Function(..), .. } =
                    self.settings.host.primitives[number] =>
            {
                Data::Primitive(known).at(call.callee.site)
            }
            _ => self.evaluate(call.callee, env)?,
        };
        let count = match callee.data {
            Data::Closure(closure) => closure.function.parameters.len(),
            _ => call.arguments.len(),
        };
        let delayed = |argument: &ir::Argument<'a>| Thunk::new(self.delay(argument.value, env));
        // An array is much cheaper to place than a slice of any length.
        let slots: &[Thunk] = match call.arguments {
            [only @ ir::Argument { name: None, .. }] if count == 1 => {
                self.arena.alloc([delayed(only)])
            }
            [first, last @ ir::Argument { name: None, .. }] if count == 2 => {
                self.arena.alloc([delayed(first), delayed(last)])
            }
            _ => self.any_arguments(callee, count, call, env)?,
        };
        self.enter(callee, slots, env, site)
    }

    #[inline(never)]
    fn any_arguments(
        &self,
        callee: Value<'a>,
        count: usize,
        call: &'a ir::Call<'a>,
        env: Env<'a>,
    ) -> Outcome<&'a [Thunk<'a>]> {
        let arguments = call.arguments;
        if arguments.len() > count || arguments.last().is_some_and(|last| last.name.is_some()) {
            return self.sort_arguments(callee, call, env);
        }
        let slots = self.empty_thunks(count);
        slots.iter().zip(arguments).for_each(|(slot, it)| slot.set(self.delay(it.value, env)));
        Ok(slots)
    }

    /// For a call with named arguments, or with too many.
    #[inline(never)]
    fn sort_arguments(
        &self,
        callee: Value<'a>,
        call: &'a ir::Call<'a>,
        env: Env<'a>,
    ) -> Outcome<&'a [Thunk<'a>]> {
        let delayed = |argument: &ir::Argument<'a>| self.delay(argument.value, env);
        Ok(match callee.data {
            Data::Closure(&Closure { function, .. }) => {
                let slots = self.empty_thunks(function.parameters.len());
                for (position, argument) in call.arguments.iter().enumerate() {
                    match function.parameter_for(argument, position).map(|index| &slots[index]) {
                        Some(slot) if matches!(slot.get(), State::Empty) => {
                            slot.set(delayed(argument))
                        }
                        slot => {
                            let (problem, site) = bad_argument(function, argument, slot.is_some());
                            let problem = self.locate(problem, site, "here", env);
                            return Err(
                                self.fault(problem.also(self.span(function.site), "the function"))
                            );
                        }
                    }
                }
                slots
            }
            _ => {
                let is_help = |name: &str| {
                    name == "help"
                        && matches!(callee.data, Data::Primitive(it) if it.name == "satisfies")
                };
                let mut names = call.arguments.iter().filter_map(|argument| argument.name);
                if let Some((name, site)) = names.find(|(name, _)| !is_help(name.as_str())) {
                    let problem = Problem::new(
                        Code::Argument,
                        format!("this function has no parameter `{name}`"),
                    );
                    return Err(self.fail(problem.help("pass the value alone"), site, "here", env));
                }
                self.thunks(call.arguments.iter().map(delayed))
            }
        })
    }

    /// Calls a function from Rust.
    pub fn invoke(
        &self,
        callee: Value<'a>,
        arguments: &[Value<'a>],
        site: Site,
    ) -> Outcome<Value<'a>> {
        let mut count = arguments.len();
        if let Data::Closure(&Closure { function, .. }) = callee.data {
            if count > function.parameters.len() {
                let message =
                    format!("this function must take {}", words::count(count, "argument"));
                let label = format!("it takes {}", function.parameters.len());
                return Err(self.fail(
                    Problem::new(Code::Argument, message),
                    function.site,
                    &label,
                    self.top,
                ));
            }
            count = function.parameters.len();
        }
        let slots = self.thunks(
            (0..count).map(|index| arguments.get(index).copied().map_or(State::Empty, State::Done)),
        );
        self.deeper(site, || self.enter(callee, slots, self.top, site))
    }

    #[inline(always)]
    fn enter(
        &self,
        callee: Value<'a>,
        slots: &'a [Thunk<'a>],
        env: Env<'a>,
        site: Site,
    ) -> Outcome<Value<'a>> {
        let (callers, calls) = (self.callers.get(), self.calls.get());
        if calls > self.settings.limits.call_depth {
            return Err(self.nested_too_deep(site));
        }
        self.callers.set(if site.is_stdlib() { callers } else { [site, callers[0]] });
        self.calls.set(calls + 1);
        let result = match callee.data {
            Data::Closure(closure) => self.run(closure, slots, env, site),
            Data::Primitive(Primitive { name, run: Run::Function(arity, run), .. }) => {
                match arity.contains(&slots.len()) {
                    true => run(&Call::new(self, slots, site, env)),
                    false => Err(self.miscounted(name, arity, slots.len(), site, env)),
                }
            }
            _ => Err(self.wrong_kind(Use::Call, callee, site, env)),
        };
        self.callers.set(callers);
        self.calls.set(calls);
        result
    }

    #[cold]
    fn nested_too_deep(&self, site: Site) -> Fault {
        self.halt(format!("calls nest more than {} deep", self.settings.limits.call_depth), site)
    }

    #[cold]
    fn miscounted(
        &self,
        name: &str,
        arity: &RangeInclusive<usize>,
        given: usize,
        site: Site,
        env: Env<'a>,
    ) -> Fault {
        self.fail(wrong_count(name, arity), site, &format!("{given} given"), env)
    }

    #[inline(always)]
    fn run(
        &self,
        closure: &'a Closure<'a>,
        slots: &'a [Thunk<'a>],
        env: Env<'a>,
        site: Site,
    ) -> Outcome<Value<'a>> {
        let function = closure.function;
        let frame: Env =
            self.arena.alloc(Frame { parent: Some(closure.env), slots, owner: Owner::Call(site) });
        let is_ready = |(parameter, slot): (&ir::Parameter<'a>, &'a Thunk<'a>)| {
            !matches!(slot.get(), State::Empty)
                && parameter.contract.is_none_or(|contract| {
                    self.force(slot).is_ok_and(|value| self.plainly_takes(contract, value))
                })
        };
        if !function.parameters.iter().zip(slots).all(is_ready) {
            self.complete_arguments(function, frame, env, site)?;
        }

        let mut result = self.evaluate(function.body, frame)?;
        if function.site.is_stdlib() && result.site().is_stdlib() {
            result.origin = site.into();
        }
        match function.result {
            Some(contract) if !self.plainly_takes(contract, result) => {
                self.apply(self.evaluate(contract, frame)?, result, Place::Result(site))
            }
            _ => Ok(result),
        }
    }

    /// Whether a contract, as it is written, takes the value and adds nothing to it. This is a short cut
    /// for the commonest contracts, so false says nothing.
    #[inline(never)]
    fn plainly_takes(&self, contract: &Expr<'a>, value: Value<'a>) -> bool {
        let primitive = |written: &Expr| match written.kind {
            ExprKind::Primitive(number) => Some(self.settings.host.primitives[number]),
            _ => None,
        };
        let kind = |written: &Expr| match primitive(written)?.run {
            Run::Contract(kind) if kind != Kind::Secret => Some(kind),
            _ => None,
        };
        match (contract.kind, value.data) {
            (_, Data::Record(_)) => false,
            (ExprKind::Nullable(inner), _) => {
                value.is_null() || kind(inner).is_some_and(|kind| kind.accepts(value.data))
            }
            (ExprKind::Call(ir::Call { callee, arguments: [element] }), Data::List(_)) => {
                kind(element.value) == Some(Kind::Any)
                    && primitive(callee).is_some_and(|callee| callee.name == "List")
            }
            _ => kind(contract).is_some_and(|kind| kind.accepts(value.data)),
        }
    }

    /// Fills in the defaults, and applies the parameters' contracts.
    #[inline(never)]
    fn complete_arguments(
        &self,
        function: &'a Function<'a>,
        frame: Env<'a>,
        env: Env<'a>,
        site: Site,
    ) -> Outcome<()> {
        let mut faults = None;
        for (parameter, slot) in function.parameters.iter().zip(frame.slots) {
            if matches!(slot.get(), State::Empty) {
                let Some(default) = parameter.default else {
                    let problem =
                        self.locate(missing_argument(parameter), site, "in this call", env);
                    return Err(self.fault(problem.also(self.span(function.site), "the function")));
                };
                slot.set(self.delay(default, frame));
            }
            if let Some(contract) = parameter.contract {
                let checked = self.both(self.force(slot), self.evaluate(contract, frame)).and_then(
                    |(value, contract)| {
                        self.pass(contract, value, Place::Parameter(parameter.name, site))
                    },
                );
                slot.set(checked.into());
                self.keep_fault(&mut faults, checked.map(drop));
            }
        }
        faults.map_or(Ok(()), Err)
    }

    fn pass(&self, contract: Value<'a>, value: Value<'a>, place: Place<'a>) -> Outcome<Value<'a>> {
        let checked = self.apply(contract, value, place)?;
        let is_new = match (value.data, checked.data) {
            (Data::Record(before), Data::Record(after)) => !std::ptr::eq(before, after),
            (Data::List(before), Data::List(after)) => !std::ptr::eq(before, after),
            _ => false,
        };
        if is_new {
            let busy =
                value.as_record().and_then(Record::known_instance).map(Instance::busy_fields);
            self.deferred.borrow_mut().arguments.push((checked, busy.unwrap_or_default()));
        }
        Ok(checked)
    }
}
