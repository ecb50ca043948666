//! The values of plain fields: checked for their kind, and spelt as the language spells them.

use super::node::{self, is_null};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Fault, Machine, Outcome, Shape, Type};
use crate::lang::syntax::ast::ExprKind;
use crate::lang::syntax::duration;
use crate::nomad::convert::spend;
use crate::nomad::convert::tree::{Node, Tree};

/// `key` names the value in errors.
pub fn decode<'a>(
    machine: &Machine<'a>,
    json: Node<'a>,
    of: &Type<'a>,
    key: &str,
) -> Outcome<Node<'a>> {
    let (tree, span) = (Tree { arena: machine.arena }, json.span);
    let wrong = |expected| wrong_kind(machine, json, key, expected);
    let whole_number = match json.kind {
        ExprKind::Number(digits) => digits.parse::<i64>().ok(),
        _ => None,
    };
    match (machine.shape(of)?, json.kind) {
        (Shape::Any, _)
        | (Shape::Bool, ExprKind::Bool(_))
        | (Shape::Number, ExprKind::Number(_))
        | (Shape::String | Shape::Scalar, ExprKind::Text(_)) => Ok(json),
        // Inside a list or a map, Go reads null as the zero value.
        (Shape::String | Shape::Scalar, ExprKind::Null) => Ok(tree.text("", span)),
        (Shape::List(_), ExprKind::Null) => Ok(tree.list(&[], span)),
        (Shape::Bool, _) => Err(wrong("true or false")),
        (Shape::Number, _) => Err(wrong("a number")),
        (Shape::String | Shape::Scalar, _) => Err(wrong("a string")),
        (Shape::Int, _) => whole_number.map(|_| json).ok_or_else(|| wrong("a whole number")),
        (Shape::Duration, _) => match whole_number {
            Some(nanoseconds) => Ok(tree.text(&duration::format(nanoseconds), span)),
            None => {
                let meant = node::text(json).and_then(duration::parse);
                let problem = kind_problem(json, key, "a whole number of nanoseconds");
                Err(machine.fault(problem.maybe_help(meant.map(|n| format!("write `{n}`")))))
            }
        },
        (Shape::List(element), _) => {
            let elements = node::elements(json).ok_or_else(|| wrong("a list"))?;
            spend(machine, elements.len() * (key.len() / 64), span)?;
            let elements: Vec<Node> =
                machine.all(elements.iter().enumerate().map(|(index, each)| {
                    decode(machine, each, element, &format!("{key}[{index}]"))
                }))?;
            Ok(tree.list(&elements, span))
        }
        (Shape::Map(element), _) => {
            let members = node::members(json).ok_or_else(|| wrong("an object"))?;
            let items: Vec<_> = machine.all(members.iter().map(|member| {
                let value =
                    decode(machine, member.value, element, &format!("{key}.{}", member.key));
                Ok(tree.field(member.key, member.key_span, value?))
            }))?;
            Ok(tree.record(&items, span))
        }
        (Shape::Block(_), _) => Err(wrong("an object")),
    }
}

pub fn wrong_kind(machine: &Machine, json: Node, key: &str, expected: &str) -> Fault {
    machine.fault(kind_problem(json, key, expected))
}

fn kind_problem(json: Node, key: &str, expected: &str) -> Problem {
    let found = match json.kind {
        _ if is_null(json) => "null".to_owned(),
        ExprKind::Bool(flag) => flag.to_string(),
        ExprKind::Number(digits) => format!("the number {digits}"),
        ExprKind::Text(_) => "a string".to_owned(),
        ExprKind::List(_) => "a list".to_owned(),
        _ => "an object".to_owned(),
    };
    Problem::new(Code::Kind, format!("`{key}` must be {expected}, but it is {found}"))
        .at(json.span, "Nomad would refuse this")
}
