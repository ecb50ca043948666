//! Types as a file writes them, in a `variable` block or a call of `convert`.

use hcl_edit::expr::{Expression, ObjectKey};

use super::types::Type;
use super::{Context, Translator};
use crate::lang::diagnostic::Problem;
use crate::lang::eval::Finding;
use crate::lang::source::{Role, Span};
use crate::lang::syntax::ast::{Assignment, ExprKind, Field, Item, ItemKind};
use crate::nomad::convert::tree::Node;
use crate::nomad::schema::{field_of, load};

const EVERY_TYPE: &str = "write `string`, `number`, `bool`, `list(…)`, `set(…)`, `map(…)`, \
    `object({…})` or `tuple([…])`";

/// The type and any default in `optional(type)` or `optional(type, default)`.
fn as_optional(written: &Expression) -> Option<(&Expression, Option<&Expression>)> {
    let call = written.as_func_call().filter(|call| call.name.name.as_str() == "optional")?;
    Some((call.args.get(0).filter(|_| call.args.len() <= 2)?, call.args.get(1)))
}

/// Whether an object somewhere in a written type has an optional attribute.
pub(super) fn has_optional(written: &Expression) -> bool {
    crate::lang::stack::with_stack(|| match written {
        Expression::FuncCall(call) => call.args.iter().any(has_optional),
        Expression::Array(parts) => parts.iter().any(has_optional),
        Expression::Object(fields) => {
            fields.iter().any(|(_, of)| as_optional(of.expr()).is_some() || has_optional(of.expr()))
        }
        _ => false,
    })
}

impl<'t, 'a> Translator<'t, 'a> {
    pub(super) fn stated_type(&self, written: &'t Expression) -> Type<'a> {
        let arena = self.tree.arena;
        let call = written.as_func_call().filter(|call| call.args.len() == 1);
        let name = written
            .as_variable()
            .map(|name| name.as_str())
            .or(call.map(|call| call.name.name.as_str()));
        let inner = |argument| &*arena.alloc(self.stated_type(argument));
        match (name, call.and_then(|call| call.args.get(0))) {
            (Some("string"), None) => Type::String,
            (Some("number"), None) => Type::Number,
            (Some("bool"), None) => Type::Bool,
            (Some("any"), None) => Type::Unknown,
            (Some("list"), Some(element)) => Type::List(inner(element)),
            (Some("set"), Some(element)) => Type::Set(inner(element)),
            (Some("map"), Some(element)) => Type::Map(inner(element)),
            (Some("tuple"), Some(Expression::Array(elements))) => {
                let types = elements.iter().map(|element| self.stated_type(element));
                Type::List(arena.alloc(Type::any_of(types, arena)))
            }
            (Some("object"), Some(Expression::Object(fields))) => {
                // An object type's fields are matched with a value's by linear search, at quadratic
                // cost.
                if self.spend(fields.len().pow(2) / 8, self.span(written)).is_err() {
                    return Type::Unknown;
                }
                let fields = fields
                    .iter()
                    .map(|(key, of)| (self.field_name(key), self.attribute_type(of.expr())));
                Type::Object(self.tree.slice(&Vec::from_iter(fields)))
            }
            _ => {
                let help = match written.as_str().or(name) {
                    Some(name @ ("list" | "map" | "set")) => format!("write `{name}(string)`"),
                    Some(name @ ("string" | "number" | "bool")) => {
                        format!("write `{name}`, without quotes")
                    }
                    _ if as_optional(written).is_some() => {
                        "`optional` is only for an attribute in `object({…})`".to_owned()
                    }
                    _ => EVERY_TYPE.to_owned(),
                };
                self.refuse(self.span(written), "this is not a type", Some(help));
                Type::Unknown
            }
        }
    }

    fn attribute_type(&self, written: &'t Expression) -> Type<'a> {
        let Some((of, _)) = as_optional(written) else { return self.stated_type(written) };
        let machine = self.machine;
        let objection = load(machine, "versions.jl")
            .and_then(|versions| field_of(machine, versions, "of_optional_type"))
            .and_then(|it| it.map_or(Ok(None), |it| machine.stated_problem("`optional`", it)))
            .and_then(|it| {
                let finding = |problem: Problem| Finding {
                    demanded_by: Role::Stdlib,
                    ..problem.at(self.span(written), "here").into()
                };
                it.map_or(Ok(()), |problem| machine.refuse(finding(problem), false))
            });
        objection.unwrap_or_else(|fault| machine.report(fault));
        self.stated_type(of).or_null(self.tree.arena)
    }

    fn constant(&mut self, written: &'t Expression, place: &'static str) -> Node<'a> {
        let outer = std::mem::replace(&mut self.context, Context::Constant(place));
        let node = self.expression(written).node;
        self.context = outer;
        node
    }

    /// A constant as a written type, with the defaults of its optional attributes filled in.
    fn constant_as(&mut self, written: &'t Expression, of: &'t Expression) -> Node<'a> {
        let (value, span) = (self.constant(written, "a default"), self.span(written));
        if matches!(value.kind, ExprKind::Text(_)) && self.stated_type(of) == Type::String
            || matches!(value.kind, ExprKind::Number(_)) && self.stated_type(of) == Type::Number
            || matches!(value.kind, ExprKind::Bool(_)) && self.stated_type(of) == Type::Bool
        {
            return value;
        }
        let arguments = [value, self.exact_type_value(of, span)];
        self.call_in("hcl", "convert", &arguments, span)
    }

    /// Gives a variable's declaration the defaults of its optional attributes, which a [`Type`]
    /// does not hold, and then its own default.
    pub(super) fn add_defaults(
        &mut self,
        item: &mut Item<'a>,
        written: &'t Expression,
        default: Option<&'t Expression>,
    ) {
        let ItemKind::Field(field) = &mut item.kind else { return };
        let (contract, span) = (self.exact_contract(written), self.span(written));
        field.contract = Some(match default {
            None => self.call_in("std", "required", &[contract], span),
            Some(Expression::Null(_)) => self.tree.node(ExprKind::Nullable(contract), span),
            Some(_) => contract,
        });
        field.value = default.map(|it| (Assignment::Default, self.constant_as(it, written)));
        item.span = default.map_or(item.span, |default| item.span.to(self.span(default)));
    }

    fn exact_contract(&mut self, written: &'t Expression) -> Node<'a> {
        let (tree, span) = (self.tree, self.span(written));
        let call = written.as_func_call().filter(|_| has_optional(written));
        match call.and_then(|call| Some((call.name.name.as_str(), call.args.get(0)?))) {
            Some(("object", Expression::Object(fields))) => {
                let declare = |(key, of): (&ObjectKey, &'t hcl_edit::expr::ObjectValue)| {
                    let (of, span) = (of.expr(), self.span(key));
                    let optional = as_optional(of);
                    let mut contract = self.exact_contract(optional.map_or(of, |(of, _)| of));
                    if optional.is_some() {
                        contract = tree.node(ExprKind::Nullable(contract), span);
                    }
                    let default = optional.and_then(|(of, it)| Some(self.constant_as(it?, of)));
                    let field = Field {
                        path: tree.slice(&[tree.segment(self.field_name(key), span)]),
                        contract: Some(contract),
                        value: default.map(|default| (Assignment::Default, default)),
                    };
                    Item { kind: ItemKind::Field(field), span }
                };
                tree.record(&Vec::from_iter(fields.iter().map(declare)), span)
            }
            Some((name @ ("list" | "set" | "map"), element)) => {
                let constructor = tree.variable(if name == "map" { "Map" } else { "List" }, span);
                tree.call(constructor, &[self.exact_contract(element)], span)
            }
            _ => self.element_contract(self.stated_type(written), span),
        }
    }

    /// A written type as `hcl.convert` takes it, with its tuples, which a [`Type`] holds as lists.
    pub(super) fn exact_type_value(&mut self, written: &'t Expression, span: Span) -> Node<'a> {
        let tree = self.tree;
        let constructor = written.as_func_call().and_then(|call| Some((call, call.args.get(0)?)));
        let Some((call, argument)) = constructor else {
            return self.type_value(self.stated_type(written), span);
        };
        let mut inner = |part| self.exact_type_value(part, span);
        let parts = match argument {
            _ if let Some((of, default)) = as_optional(written) => {
                let null = tree.node(ExprKind::Null, span);
                let parts = [inner(of), default.map_or(null, |it| self.constant(it, "a default"))];
                tree.list(&parts, span)
            }
            Expression::Array(parts) => tree.list(&Vec::from_iter(parts.iter().map(inner)), span),
            Expression::Object(fields) => {
                let fields = fields.iter().map(|(key, part)| {
                    tree.field(self.field_name(key), span, self.exact_type_value(part.expr(), span))
                });
                tree.record(&Vec::from_iter(fields), span)
            }
            element => inner(element),
        };
        tree.record(&[tree.field(call.name.name.as_str(), span, parts)], span)
    }

    fn field_name(&self, key: &ObjectKey) -> &'a str {
        self.source[self.span(key).range()].trim_matches('"')
    }
}
