//! Types as a file writes them, in a `variable` block or a call of `convert`.

use hcl_edit::expr::{Expression, ObjectKey};

use super::Translator;
use super::types::Type;
use crate::lang::source::Span;
use crate::nomad::convert::tree::Node;

const EVERY_TYPE: &str = "write `string`, `number`, `bool`, `list(…)`, `set(…)`, `map(…)`, \
    `object({…})` or `tuple([…])`";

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
                    .map(|(key, of)| (self.field_name(key), self.stated_type(of.expr())));
                Type::Object(self.tree.slice(&Vec::from_iter(fields)))
            }
            _ => {
                let help = match written.as_str().or(name) {
                    Some(name @ ("list" | "map" | "set")) => format!("write `{name}(string)`"),
                    Some(name @ ("string" | "number" | "bool")) => {
                        format!("write `{name}`, without quotes")
                    }
                    _ => EVERY_TYPE.to_owned(),
                };
                self.refuse(self.span(written), "this is not a type", Some(help));
                Type::Unknown
            }
        }
    }

    /// A written type as `hcl.convert` takes it, with its tuples, which a [`Type`] holds as lists.
    pub(super) fn exact_type_value(&self, written: &'t Expression, span: Span) -> Node<'a> {
        let (tree, inner) = (self.tree, |part| self.exact_type_value(part, span));
        let constructor = written.as_func_call().and_then(|call| Some((call, call.args.get(0)?)));
        let Some((call, argument)) = constructor else {
            return self.type_value(self.stated_type(written), span);
        };
        let parts = match argument {
            Expression::Array(parts) => tree.list(&Vec::from_iter(parts.iter().map(inner)), span),
            Expression::Object(fields) => {
                let fields = fields
                    .iter()
                    .map(|(key, part)| tree.field(self.field_name(key), span, inner(part.expr())));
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
