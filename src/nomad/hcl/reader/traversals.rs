//! Names, and the `.field`, `[index]` and splats after them.

use hcl_edit::Decorated;
use hcl_edit::expr::{Expression, TraversalOperator};

use super::names::{Binding, BindingRole};
use super::types::{Type, Typed};
use super::{Context, Translator};
use crate::lang::diagnostic::words;
use crate::lang::source::Span;
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::{Element, ExprKind, Loop};
use crate::nomad::convert::steps_to_suggest;

/// The longest traversal. Each splat nests the steps after it, so length costs stack.
const MOST_STEPS: usize = 1000;

type Steps<'t> = &'t [Decorated<TraversalOperator>];

/// The field that a step names, if it is written out.
fn field_of(step: &TraversalOperator) -> Option<&str> {
    match step {
        TraversalOperator::GetAttr(name) => Some(name.as_str()),
        TraversalOperator::Index(Expression::String(name)) => Some(name),
        _ => None,
    }
}

impl<'t, 'a> Translator<'t, 'a> {
    /// For a plain `var.name`, the input's type and whether the file states it.
    pub(super) fn input_read_by(&self, expression: &Expression) -> Option<(Type<'a>, bool)> {
        let traversal =
            expression.as_traversal().filter(|traversal| traversal.operators.len() == 1)?;
        traversal.expr.as_variable().filter(|root| root.as_str() == "var")?;
        self.inputs.get(field_of(&traversal.operators[0])?).copied()
    }

    pub(super) fn traversal(
        &mut self,
        root: &'t Expression,
        steps: Steps<'t>,
        span: Span,
    ) -> Typed<'a> {
        if let Some(step) = steps.get(MOST_STEPS) {
            let message = format!("a path has more than {MOST_STEPS} names");
            return Typed { node: self.past_limit(self.span(step), message), of: Type::Unknown };
        }
        let (value, taken) = match root {
            Expression::Variable(name) => {
                self.root(name.as_str(), steps, self.span(root).start, span)
            }
            _ => (self.expression(root), 0),
        };
        self.follow(value, &steps[taken..])
    }

    /// The value that a traversal starts from, and how many steps that takes.
    fn root(
        &mut self,
        name: &'t str,
        steps: Steps<'t>,
        start: u32,
        whole: Span,
    ) -> (Typed<'a>, usize) {
        let tree = self.tree;
        let through = |count: usize| Span {
            start,
            end: steps[..count]
                .last()
                .map_or(start + name.len() as u32, |step| self.span(step).end),
            ..whole
        };
        let is_literal = |step: &&Decorated<TraversalOperator>| {
            matches!(
                step.value(),
                TraversalOperator::GetAttr(_)
                    | TraversalOperator::LegacyIndex(_)
                    | TraversalOperator::Index(Expression::String(_) | Expression::Number(_))
            )
        };
        let literal_steps = steps.iter().take_while(is_literal).count();
        let (alone, with_field, literal) =
            (through(0), through(steps.len().min(1)), through(literal_steps));
        let field = steps.first().and_then(|step| field_of(step));

        if let Some(value) = self.bound(name, BindingRole::Plain, alone) {
            return (value, 0);
        }
        if self.bindings.iter().any(|binding| binding.written == name) {
            let parts = [("key", BindingRole::Key), ("value", BindingRole::Value)];
            if let Some(part) = parts
                .iter()
                .find(|(part, _)| field == Some(part))
                .and_then(|(_, role)| self.bound(name, *role, with_field))
            {
                return (part, 1);
            }
            let fields: Vec<_> = parts
                .iter()
                .filter_map(|(part, role)| {
                    Some(tree.field(part, alone, self.bound(name, *role, alone)?.node))
                })
                .collect();
            return (Typed { node: tree.record(&fields, alone), of: Type::Unknown }, 0);
        }
        if let Some(refusal) = self.misplaced_name(name, literal) {
            return (refusal, literal_steps);
        }
        match (name, field) {
            (_, Some(field)) if self.misplaced_names.contains(&(name, field)) => {
                (Typed { node: tree.node(ExprKind::Error, with_field), of: Type::Unknown }, 1)
            }
            ("local", Some(field)) => (self.local(field, with_field), 1),
            ("local", None) => {
                _ = self.spend(8 * self.locals.len(), alone);
                let names: Vec<&str> = self.locals.keys().copied().collect();
                let fields: Vec<_> = names
                    .iter()
                    .map(|name| tree.field(name, alone, self.local(name, alone).node))
                    .collect();
                (Typed { node: tree.record(&fields, alone), of: Type::Unknown }, 0)
            }
            ("var", Some(field)) => {
                let Some(&(of, _)) = self.inputs.get(field) else {
                    _ = self.spend(steps_to_suggest(self.inputs.len()), with_field);
                    let help = words::did_you_mean(field, self.inputs.keys().copied())
                        .unwrap_or_else(|| format!("add a `variable \"{field}\"` block").into());
                    let message = format!("there is no variable `{field}`");
                    return (self.undeclared(with_field, message, Some(help)), 1);
                };
                let mut node = tree.access(
                    self.global("var", alone),
                    field,
                    Span { start: alone.end + 1, ..with_field },
                );
                if matches!(of, Type::Set(_)) {
                    node = self.call_in("hcl", "set", &[node], with_field);
                }
                (Typed { node, of }, 1)
            }
            ("var", None) => (Typed { node: self.global("var", alone), of: Type::Unknown }, 0),
            _ => (
                Typed {
                    node: self.string(&self.left_for_nomad(literal), literal),
                    of: Type::String,
                },
                literal_steps,
            ),
        }
    }

    /// Outside a job, a bare word is most likely text that lacks its quotes.
    fn misplaced_name(&mut self, name: &str, span: Span) -> Option<Typed<'a>> {
        let written = &self.source[span.range()];
        let is_in_string = self.source[..span.start as usize].trim_end_matches(' ').ends_with("${");
        let message = match self.context {
            Context::Constant(place) => format!("{place} cannot use a name such as `{written}`"),
            Context::Data if !is_in_string => format!("nothing is named `{written}`"),
            _ => return None,
        };
        let help = match name {
            "var" | "local" => "work it out in the job's `locals`".to_owned(),
            _ if is_in_string => "write `$${` for text that Nomad should fill in".to_owned(),
            _ => format!("put it in quotes: {}", words::quoted(written)),
        };
        Some(self.undeclared(span, message, Some(help.into())))
    }

    /// An unknown name stands for its own text in `${…}`, with the spaces that it was written with.
    fn left_for_nomad(&self, span: Span) -> String {
        let (start, end) = (span.start as usize, span.end as usize);
        let before = self.source[..start].trim_end_matches(' ');
        if !before.ends_with("${") {
            return format!("${{{}}}", &self.source[start..end]);
        }
        // Nomad looks for the end from one byte too far, and repeats what it passes at each `}`.
        let mut text = self.source[before.len() - 2..end].to_owned();
        for (index, byte) in self.source.bytes().enumerate().skip(end + 1) {
            match byte {
                b'}' if self.afford_text(text.len() + index - end, span) => {
                    text += &self.source[end..index]
                }
                b' ' => {}
                _ => return text + "}",
            }
        }
        text
    }

    fn afford_text(&self, bytes: usize, span: Span) -> bool {
        self.machine.afford_text(bytes, self.machine.sources.site(span)).is_ok()
    }

    fn follow(&mut self, mut value: Typed<'a>, mut steps: Steps<'t>) -> Typed<'a> {
        while let [step, rest @ ..] = steps {
            let (tree, span) = (self.tree, self.span(step));
            steps = rest;
            value = match (step.value(), field_of(step)) {
                (_, Some(name)) if !value.of.is_list() => {
                    Typed { node: tree.access(value.node, name, span), of: value.of.field(name) }
                }
                (TraversalOperator::GetAttr(name), _) => {
                    Typed { node: tree.access(value.node, name, span), of: Type::Unknown }
                }
                (TraversalOperator::LegacyIndex(index), _) => self.index(
                    value,
                    Typed { node: tree.number(**index, span), of: Type::Number },
                    span,
                ),
                (TraversalOperator::Index(index), _) => {
                    let index = self.expression(index);
                    self.index(value, index, span)
                }
                (splat, _) => {
                    let is_plain = |step: &&Decorated<TraversalOperator>| {
                        matches!(
                            step.value(),
                            TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_)
                        )
                    };
                    let count = if matches!(splat, TraversalOperator::FullSplat(_)) {
                        rest.len()
                    } else {
                        rest.iter().take_while(is_plain).count()
                    };
                    steps = &rest[count..];
                    self.splat(value, &rest[..count], span)
                }
            };
        }
        value
    }

    fn index(&mut self, container: Typed<'a>, index: Typed<'a>, step: Span) -> Typed<'a> {
        let (span, of) = (container.node.span.to(step), container.of.without_null());
        let node = match of {
            Type::Set(_) => self.refuse(
                step,
                "a set cannot be indexed",
                Some("sort it into a list first".to_owned()),
            ),
            Type::List(_) | Type::Map(_) | Type::Object(_) => {
                let index =
                    self.convert(index, if of.is_list() { Type::Number } else { Type::String });
                self.tree.node(ExprKind::Index(container.node, index.node), span)
            }
            _ => self.call_in("hcl", "at", &[container.node, index.node], span),
        };
        Typed { node, of: of.element(self.tree.arena) }
    }

    fn splat(&mut self, source: Typed<'a>, steps: Steps<'t>, step: Span) -> Typed<'a> {
        let (tree, span) =
            (self.tree, source.node.span.to(steps.last().map_or(step, |last| self.span(last))));
        let (list, of) = match source.of {
            of if of.is_list() => (source.node, of.element(tree.arena)),
            _ => (self.call_in("hcl", "splat", &[source.node], span), Type::Unknown),
        };
        let name = self.fresh_name("each");
        self.bindings.push(Binding {
            written: "",
            role: BindingRole::Plain,
            name,
            of,
            is_used: true,
            is_key: false,
        });
        let each = with_stack(|| self.follow(Typed { node: tree.variable(name, step), of }, steps));
        self.bindings.pop();
        let head = tree.arena.alloc(Loop { key: None, value: tree.name(name, step), source: list });
        let body = Element::Value(each.node);
        let node = if steps.is_empty() { list } else { tree.comprehension(head, body, span) };
        Typed { node, of: Type::List(tree.arena.alloc(each.of)) }
    }
}
