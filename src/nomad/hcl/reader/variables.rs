//! `variable` and `variables` become fields of `var`, with contracts, docs and asserts.

use std::collections::VecDeque;
use std::ops::Range;

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Body};
use hcl_edit::visit::{self, Visit};
use rustc_hash::FxHashMap;

use super::parse::parse;
use super::stated_types::has_optional;
use super::types::Type;
use super::{Context, Translator};
use crate::lang::eval::{Machine, Outcome};
use crate::lang::source::{FileId, Span};
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::{Assignment, ExprKind, Field, Item, ItemKind};
use crate::nomad::convert::Comment;
use crate::nomad::convert::tree::Node;

/// The `description` of each variable that has a plain one, by the variable's name.
pub fn descriptions(machine: &Machine, file: FileId) -> Outcome<FxHashMap<String, String>> {
    let described = |block: &Block| {
        let text = block.body.get_attribute("description")?.value.as_str()?;
        Some((block.labels.first()?.as_str().to_owned(), text.to_owned()))
    };
    Ok(parse(machine, file)?.get_blocks("variable").filter_map(described).collect())
}

/// Finds the first `any` in a written type.
#[derive(Default)]
struct FirstAny(Option<Range<usize>>);

impl Visit for FirstAny {
    fn visit_expr(&mut self, written: &Expression) {
        if self.0.is_none() && written.as_variable().is_some_and(|name| name.as_str() == "any") {
            self.0 = hcl_edit::Span::span(written);
        }
        with_stack(|| visit::visit_expr(self, written));
    }
}

/// Breaks a line at spaces, so that it fits in 100 columns after `## `.
fn wrapped(line: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in line.split(' ') {
        match lines.last_mut() {
            Some(last) if last.chars().count() + word.chars().count() < 97 => {
                *last += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

impl<'t, 'a> Translator<'t, 'a> {
    /// The items of each `variable` and `variables` block, in order.
    pub(super) fn declare_inputs(&mut self, body: &'t Body) -> VecDeque<Vec<Item<'a>>> {
        let declare = |block: &'t Block| match block.ident.as_str() {
            "variable" => Some(self.variable(block).unwrap_or_default()),
            "variables" => {
                self.no_label(block, None);
                self.no_blocks(&block.body, "variables");
                let each = block.body.attributes().filter_map(|attribute| {
                    self.input(
                        &attribute.key,
                        self.span(&attribute.key),
                        None,
                        Some(&attribute.value),
                    )
                });
                let items = each.collect();
                Some(self.hoist(items, self.span(block).start))
            }
            _ => None,
        };
        body.blocks().filter_map(declare).collect()
    }

    fn variable(&mut self, block: &'t Block) -> Option<Vec<Item<'a>>> {
        let ((name, span), body, whole) = (self.label(block)?, &block.body, self.span(block));
        self.only(body, "variable", &["type", "default", "description"], &["validation"]);
        let value_of = |name| body.get_attribute(name).map(|attribute| &attribute.value);
        let stated =
            value_of("type").map(|written| (self.stated_type(written), self.span(written)));
        let mut any = FirstAny::default();
        value_of("type").inspect(|written| any.visit_expr(written));
        if let Some(range) = any.0 {
            let help = "state the exact type, or leave `type` out".to_owned();
            self.refuse(
                Span::new(self.file, range),
                "Nomad takes no `any` in a variable's type",
                Some(help),
            );
        }
        let with_optional = value_of("type").filter(|written| has_optional(written));
        let plain_default = value_of("default").filter(|_| with_optional.is_none());
        let mut item = self.input(name, span, stated, plain_default)?;
        if let Some(written) = with_optional {
            self.add_defaults(&mut item, written, value_of("default"));
        }
        item.span.start = whole.start;

        let default = value_of("default").map(|default| self.span(default));
        self.raise_comments(whole.start..whole.end, default.map_or(0..0, |it| it.start..it.end));
        if let Some(ExprKind::Text(text)) =
            value_of("description").map(|text| self.expression(text).node.kind)
        {
            let doc = |line: String| Comment {
                offset: whole.start,
                text: format!("## {line}").trim_end().to_owned(),
                is_trailing: false,
            };
            self.descriptions.extend(
                text.trim().lines().flat_map(|line| line.split('\r')).flat_map(wrapped).map(doc),
            );
        }
        let rules = body
            .get_blocks("validation")
            .filter_map(|validation| self.validation(validation, name, item.span.end));
        Some([item].into_iter().chain(rules).collect())
    }

    fn input(
        &mut self,
        name: &'t str,
        span: Span,
        stated: Option<(Type<'a>, Span)>,
        default: Option<&'t Expression>,
    ) -> Option<Item<'a>> {
        let tree = self.tree;
        let default = default.map(|default| {
            self.context = Context::Constant("a variable's default");
            let default = self.expression_as(default, stated.map_or(Type::Unknown, |(of, _)| of));
            self.context = Context::Job;
            default
        });
        let of = match (stated, default) {
            (Some((of, _)), _) => of,
            (None, Some(default)) => self.widened(default.of),
            (None, None) => Type::Unknown,
        };
        let of = default.map_or(of, |default| of.with_nulls_of(default.of, tree.arena));
        if self.inputs.insert(name, (of, stated.is_some())).is_some() {
            self.refuse(
                span,
                format!("the variable `{name}` is declared twice"),
                Some("keep one".to_owned()),
            );
            return None;
        }
        let needs_no_contract = default.is_some()
            && (of == Type::Unknown
                || stated.is_none() && !of.is_scalar() && !of.is_list() && !of.may_be_null());
        let contract =
            (!needs_no_contract).then(|| self.contract(of, stated.map_or(span, |(_, span)| span)));
        // With no value, a list or a record would otherwise be empty, where Nomad asks for one.
        let contract = match contract {
            Some(contract) if default.is_none() && (of.is_list() || of.is_record()) => {
                Some(self.call_in("std", "required", &[contract], span))
            }
            contract => contract,
        };
        let path = tree.slice(&[tree.segment("var", span), tree.segment(name, span)]);
        let field = Field {
            path,
            contract,
            value: default.map(|default| (Assignment::Default, default.node)),
        };
        Some(Item {
            kind: ItemKind::Field(field),
            span: default.map_or(span, |default| span.to(default.node.span)),
        })
    }

    /// The type of an input that has only a default to go by.
    fn widened(&self, of: Type<'a>) -> Type<'a> {
        match of {
            Type::List(Type::String | Type::Number | Type::Bool) => of,
            Type::List(element) if element.is_record() => of,
            Type::List(_) => Type::List(&Type::Unknown),
            Type::Null => Type::Unknown,
            _ => of,
        }
    }

    fn contract(&mut self, of: Type<'a>, span: Span) -> Node<'a> {
        let tree = self.tree;
        let (name, element) = match of {
            Type::Bool => ("Bool", None),
            Type::Number => ("Number", None),
            Type::String => ("String", None),
            Type::List(element) | Type::Set(element) => ("List", Some(*element)),
            Type::Map(element) => ("Map", Some(*element)),
            Type::Nullable(Type::Unknown) => ("Any", None),
            Type::Nullable(inner) => {
                return tree.node(ExprKind::Nullable(self.contract(*inner, span)), span);
            }
            Type::Object(fields) => {
                let declare = |(name, of): &(&str, Type<'a>)| {
                    let field = Field {
                        path: tree.slice(&[tree.segment(name, span)]),
                        contract: Some(self.element_contract(*of, span)),
                        value: None,
                    };
                    Item { kind: ItemKind::Field(field), span }
                };
                return tree.record(&fields.iter().map(declare).collect::<Vec<_>>(), span);
            }
            _ => return tree.access(self.global("hcl", span), "Value", span),
        };
        match element {
            Some(element) => {
                tree.call(tree.variable(name, span), &[self.element_contract(element, span)], span)
            }
            None => tree.variable(name, span),
        }
    }

    pub(super) fn element_contract(&mut self, of: Type<'a>, span: Span) -> Node<'a> {
        match of {
            Type::Unknown | Type::Nothing | Type::Null | Type::Scalar => {
                self.tree.variable("Any", span)
            }
            _ => self.contract(of, span),
        }
    }

    /// `after` is where the declaration ends, so that the rule is printed right below it.
    fn validation(&mut self, block: &'t Block, name: &str, after: u32) -> Option<Item<'a>> {
        let (tree, span) = (self.tree, self.span(&block.ident));
        self.only(&block.body, "validation", &["condition", "error_message"], &[]);
        let [Some(condition), Some(message)] =
            ["condition", "error_message"].map(|name| block.body.get_attribute(name))
        else {
            self.refuse(
                span,
                "a `validation` block needs a `condition` and an `error_message`",
                None,
            );
            return None;
        };
        let condition = Some(self.expression_as(&condition.value, Type::Bool).node);
        let message = self.expression_as(&message.value, Type::String).node;
        let at = Some(tree.access(tree.variable("var", span), name, span));
        Some(Item {
            kind: ItemKind::Rule { condition, message, at },
            span: Span { start: after, end: after, ..span },
        })
    }
}
