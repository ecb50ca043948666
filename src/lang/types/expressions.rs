//! Checks an expression against what its place expects, and gives its type.

use std::cell::OnceCell;

use super::Checker;
use super::conform::Expected;
use super::facts::{Context, Knowledge, Task};
use super::layers::Source;
use super::model::{Closure, Items, Kinds, Pending, Type};
use super::scope::Owner;
use crate::lang::eval::{Data, Kind, Run, Use};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Access, Element, Expr, ExprKind, ImportKind, Let, Operator};
use crate::lang::source::Site;
use crate::lang::stack::with_stack;

impl<'a> Checker<'_, 'a> {
    pub(super) fn infer(&self, expression: &'a Expr<'a>, cx: Context<'a>) -> Type<'a> {
        self.check(expression, cx, &Expected::NOTHING)
    }

    pub(super) fn check(
        &self,
        expression: &'a Expr<'a>,
        cx: Context<'a>,
        expected: &Expected<'a>,
    ) -> Type<'a> {
        let known = with_stack(|| {
            self.pass_down(expression, cx, expected).unwrap_or_else(|| {
                let known = self.compute(expression, cx);
                self.conform(known, expression.site, cx, expected);
                if self.refuses_null(expected) {
                    self.require_test(known, expression, cx);
                }
                known
            })
        });
        self.note_types(expression.site, known, cx, expected);
        known
    }

    /// The expressions whose parts must each suit the place. None for the others.
    fn pass_down(
        &self,
        expression: &'a Expr<'a>,
        cx: Context<'a>,
        expected: &Expected<'a>,
    ) -> Option<Type<'a>> {
        let site = expression.site;
        Some(match expression.kind {
            ExprKind::Braces(braces) => {
                let known = Type::Record(self.shape(Source::Braces(braces, cx.scope), true));
                self.visit_braces(braces, cx, self.if_it_fits(known, site, expected));
                known
            }
            ExprKind::List(elements) => {
                let items = Items { elements, scope: cx.scope, element: OnceCell::new() };
                let known = Type::Items(self.alloc(items));
                self.visit_elements(elements, cx, self.if_it_fits(known, site, expected));
                known
            }
            ExprKind::Lets(program) => {
                let scope = self.scope(Some(cx.scope), Owner::Nothing, &[], program.slots);
                self.visited.borrow_mut().extend(Some(scope).filter(|_| cx.is_checking()));
                self.check(program.value, cx.within(scope), expected)
            }
            ExprKind::If(&[test, then, otherwise]) => {
                self.require_bool(test, cx);
                if let Some(holds) = self.decide_in_call(test, cx.scope) {
                    return Some(self.check(if holds { then } else { otherwise }, cx, expected));
                }
                let expected = if cx.skips_branches() { &Expected::NOTHING } else { expected };
                let side = |side, holds| self.check(side, self.assuming(test, holds, cx), expected);
                self.branches(side(then, true), side(otherwise, false))
            }
            ExprKind::Binary(Operator::Merge, left, right) => {
                let types = [left, right].map(|side| self.check(side, cx, expected));
                self.conform_addition(types[0], types[1], right, cx);
                self.conform_addition(types[1], types[0], left, cx);
                self.merge(types)
            }
            ExprKind::Binary(Operator::With, base, changes) => {
                self.with(base, changes, cx, expected)
            }
            ExprKind::Binary(Operator::OrElse, value, fallback) => {
                let value = self.without_null(self.infer(value, cx));
                self.either([value, self.check(fallback, cx, expected)])
            }
            _ => return None,
        })
    }

    fn compute(&self, expression: &'a Expr<'a>, cx: Context<'a>) -> Type<'a> {
        let site = expression.site;
        let contract = |contract| Type::Contract(self.alloc(contract));
        match expression.kind {
            ExprKind::Null => self.literal(Data::Null, site),
            ExprKind::Bool(flag) => self.literal(Data::Bool(flag), site),
            ExprKind::Int(number) => self.literal(Data::Int(number), site),
            ExprKind::Float(number) => {
                Data::number(number).map_or(Type::Unknown, |data| self.literal(data, site))
            }
            ExprKind::Text(text) => self.literal(Data::Text(text), site),
            ExprKind::Template(pieces) => {
                pieces
                    .iter()
                    .filter(|_| cx.is_checking())
                    .for_each(|x| _ = self.require(x, Use::Insert, cx));
                Type::of(Kind::String)
            }
            ExprKind::Slot { up, index } => {
                self.narrow(self.read_slot(cx.scope.up(up), index, cx), expression, cx)
            }
            ExprKind::Field { up, index } => match cx.scope.up(up).owner {
                Owner::Record(braces, shape) => {
                    let known = self.member(shape, braces.fields[index as usize].name);
                    self.narrow(known, expression, cx)
                }
                _ => Type::Unknown,
            },
            ExprKind::SelfRecord { up } => match cx.scope.up(up).owner {
                Owner::Record(_, shape) => Type::Record(shape),
                _ => Type::Unknown,
            },
            ExprKind::Primitive(number) => match self.machine.settings.host.primitives[number] {
                crate::lang::eval::Primitive { run: Run::Contract(kind), .. } => {
                    contract(Type::Kind(*kind, site))
                }
                function => Type::Primitive(function),
            },
            ExprKind::Inputs => {
                let root = self.root.get().filter(|root| self.names(root, self.machine.var));
                root.map_or(Type::Unknown, |root| self.member(root, self.machine.var))
            }
            ExprKind::Import(import) if import.kind == ImportKind::Text => Type::of(Kind::String),
            ExprKind::Import(import) => match self.machine.imported_program(import, site) {
                Some(program) => self.file_type(program),
                None => Type::Unknown,
            },
            ExprKind::Function(function) => {
                let closure = Closure { function, scope: cx.scope, inside: OnceCell::new() };
                let closure = self.alloc(closure);
                self.visit_function(closure, cx);
                Type::Function(closure)
            }
            ExprKind::Let(binding) => self.binding(binding, cx),
            ExprKind::Control(test, true) => self.require_bool(test, cx),
            ExprKind::Control(source, false) => self.require(source, Use::Loop, cx),
            ExprKind::Access(access) => {
                self.narrow(self.access(expression, access, cx), expression, cx)
            }
            ExprKind::Index(container, key) => self.index(expression, container, key, cx),
            ExprKind::Call(call) => self.call(call, site, cx),
            ExprKind::Nullable(inner) => {
                let null = Type::Choice(self.alloc(Data::Null.at(site)));
                contract(self.either([self.as_contract(self.infer(inner, cx)), null]))
            }
            ExprKind::Bound(test, limit) => contract(match self.infer(limit, cx) {
                Type::Literal(limit) => Type::Bound(test, limit),
                _ => Type::ANY,
            }),
            ExprKind::Negate(operand) => self.negate(operand, cx),
            ExprKind::Not(operand) => self.require_bool(operand, cx),
            ExprKind::Binary(operator, left, right) => self.binary(operator, [left, right], cx),
            ExprKind::Error
            | ExprKind::Typed(..)
            | ExprKind::Braces(_)
            | ExprKind::List(_)
            | ExprKind::Lets(_)
            | ExprKind::If(_) => Type::Unknown,
        }
    }

    fn binding(&self, binding: &'a Let<'a>, cx: Context<'a>) -> Type<'a> {
        let Some(contract) = binding.contract else { return self.infer(binding.value, cx) };
        let contract = self.as_contract(self.infer(contract, cx));
        let subject = super::words::Subject::Variable(binding.name);
        let expected = Expected::of(self, contract, subject, binding.value, cx);
        self.under(contract, self.check(binding.value, cx, &expected))
    }

    pub(super) fn visit_elements(
        &self,
        elements: &'a [Element<'a>],
        cx: Context<'a>,
        list: &Expected<'a>,
    ) {
        if cx.task == Task::Infer {
            return;
        }
        let expected = self.for_elements(list);
        if cx.is_checking() || !expected.is_nothing() && self.afford(elements.len()) {
            elements.iter().for_each(|element| self.visit_element(element, cx, &expected));
        }
    }

    fn visit_element(&self, element: &'a Element<'a>, cx: Context<'a>, expected: &Expected<'a>) {
        with_stack(|| match *element {
            Element::Value(value) => {
                let whole = (!expected.is_nothing())
                    .then(|| self.lazy(Pending::Expression(value, cx.scope)));
                self.check(value, cx, &Expected { whole, ..*expected });
            }
            Element::If(test, body) => {
                self.require_bool(test, cx);
                if self.decide_in_call(test, cx.scope).unwrap_or(!cx.skips_branches()) {
                    self.visit_element(body, self.assuming(test, true, cx), expected);
                }
            }
            Element::For(source, body) => {
                let turn = self.turn(source, self.require(source, Use::Loop, cx), cx.scope, &[]);
                self.visit_element(body, self.looping(source, cx).within(turn), expected);
            }
        });
    }

    fn access(&self, read: &'a Expr<'a>, access: &'a Access<'a>, cx: Context<'a>) -> Type<'a> {
        let &Access { record, name, name_site, optional, .. } = access;
        let container = self.infer(record, cx);
        if optional {
            let is_record = container.kinds().meets(Kinds::RECORD | Kinds::NULL);
            if !is_record && cx.is_checking() {
                self.wrong_kind(Use::Read(name), container, record.site);
            }
            let field = self.field(container, name).unwrap_or_else(|lack| {
                if cx.is_checking() {
                    self.warn_of_optional_read(access, lack);
                }
                Type::Unknown
            });
            let null = self.untested_null(container, record, cx);
            let null = null.map(|rule| Type::Choice(self.alloc(Data::Null.at(rule))));
            return self
                .either([field, null.unwrap_or_else(|| self.literal(Data::Null, name_site))]);
        }
        if !container.kinds().meets(Kinds::RECORD) && cx.is_checking() {
            self.wrong_kind(Use::Read(name), container, record.site);
        } else if let Some(rule) = self.untested_null(container, record, cx) {
            self.read_from_null(record, name, name_site, rule);
        }
        self.read_field(container, (read, record), name, name_site, cx)
    }

    fn read_field(
        &self,
        container: Type<'a>,
        (read, record): (&'a Expr<'a>, &'a Expr<'a>),
        name: Name<'a>,
        site: Site,
        cx: Context<'a>,
    ) -> Type<'a> {
        self.field(container, name).unwrap_or_else(|lack| {
            // Data often has a field only when another of its fields says so.
            let excuse = if lack.is_declared { Knowledge::Opaque } else { Knowledge::OfAnother };
            let knowledge = self.knowledge_of(read, cx).max(self.knowledge_of(record, cx));
            if cx.is_checking() && knowledge < excuse {
                self.no_such_field(record, name, site, lack);
            }
            Type::Unknown
        })
    }

    fn index(
        &self,
        read: &'a Expr<'a>,
        record: &'a Expr<'a>,
        key: &'a Expr<'a>,
        cx: Context<'a>,
    ) -> Type<'a> {
        let container = self.require(record, Use::Index, cx);
        match container.kinds() & (Kinds::LIST | Kinds::RECORD) {
            Kinds::LIST => {
                self.require(key, Use::ListIndex, cx);
                self.element_of(container)
            }
            Kinds::RECORD => {
                let known = self.require(key, Use::FieldName, cx);
                let ExprKind::Text(text) = key.kind else {
                    self.warn_of_missing_rows([record, key], [container, known], cx);
                    return self.any_member(container);
                };
                let name = self.machine.names.intern(text.text);
                self.read_field(container, (read, record), name, key.site, cx)
            }
            _ => {
                self.infer(key, cx);
                Type::Unknown
            }
        }
    }
}
