//! The types of the primitives that have no wrapper in `std` to give them contracts.

use super::Checker;
use super::facts::Context;
use super::layers::Source;
use super::model::{Kinds, Pending, Type};
use crate::lang::eval::messages::wrong_count;
use crate::lang::eval::{Kind, Machine, Primitive, Run, Use};
use crate::lang::resolve::ir::{Call, Element, Expr, ExprKind, Function};
use crate::lang::source::Site;

/// Whether a function only calls a primitive whose arguments may fail without harm.
pub fn catches_errors(machine: &Machine, function: &Function) -> bool {
    let ExprKind::Call(Call { callee: Expr { kind: ExprKind::Primitive(number), .. }, .. }) =
        function.body.kind
    else {
        return false;
    };
    machine.settings.host.primitives[*number].catches_errors
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn call_primitive(
        &self,
        primitive: &'static Primitive,
        call: &'a Call<'a>,
        site: Site,
        cx: Context<'a>,
    ) -> Type<'a> {
        let Run::Function(arity, _) = &primitive.run else { return Type::Unknown };
        let count = call.arguments.len();
        if !arity.contains(&count) && cx.is_checking() {
            let problem = wrong_count(primitive.name, arity);
            self.complain(problem.at(self.machine.span(site), format!("{count} given")));
        }
        let first = call.arguments.first().filter(|_| arity.contains(&count));
        first
            .and_then(|first| self.result_of(primitive.name, first.value, call, cx))
            .unwrap_or_else(|| {
                self.visit_arguments(call, cx);
                Type::Unknown
            })
    }

    fn result_of(
        &self,
        name: &str,
        first: &'a Expr<'a>,
        call: &'a Call<'a>,
        cx: Context<'a>,
    ) -> Option<Type<'a>> {
        let contract = |contract| Type::Contract(self.alloc(contract));
        let of_kind = |kinds, what: &str| {
            self.require(first, Use::Other(kinds, &format!("expected {what}")), cx)
        };
        let element = || {
            self.visit_arguments(call, cx);
            self.lazy(Pending::Contract(self.lazy(Pending::Expression(first, cx.scope))))
        };
        Some(match name {
            "len" => {
                of_kind(
                    Kinds::STRING | Kinds::LIST | Kinds::RECORD,
                    "a string, a list or a record",
                );
                Type::of(Kind::Nat)
            }
            "keys" => {
                of_kind(Kinds::RECORD, "a record");
                self.list_of(Type::of(Kind::String))
            }
            "values" => self.list_of(self.any_member(of_kind(Kinds::RECORD, "a record"))),
            "range" => {
                for argument in call.arguments {
                    self.require(
                        argument.value,
                        Use::Other(Kinds::NUMBER, "expected a whole number"),
                        cx,
                    );
                }
                self.list_of(Type::of(Kind::Int))
            }
            "str" => {
                self.visit_arguments(call, cx);
                Type::of(Kind::String)
            }
            "List" => contract(Type::List(element())),
            "Map" => Type::Record(self.shape(Source::Map(element()), false)),
            "one_of" => contract(self.one_of(of_kind(Kinds::LIST, "a list"))),
            "late" => contract(Type::Late(self.alloc(self.as_contract(self.infer(first, cx))))),
            "satisfies" | "note" | "short_note" => {
                self.visit_arguments(call, cx);
                contract(Type::ANY)
            }
            _ => return None,
        })
    }

    fn one_of(&self, list: Type<'a>) -> Type<'a> {
        let Type::Items(items) = list else { return Type::Unknown };
        let cx = Context::inferring(items.scope);
        self.either(items.elements.iter().map(|element| match element {
            Element::Value(choice) => self.as_contract(self.infer(choice, cx)),
            _ => Type::Unknown,
        }))
    }
}
