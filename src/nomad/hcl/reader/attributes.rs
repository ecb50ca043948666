//! Attributes of a block, and the shorthands of constraints and affinities.

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Attribute, Body};

use super::Translator;
use super::blocks::Heading;
use super::types::{Type, Typed};
use crate::lang::diagnostic::Problem;
use crate::lang::eval::{Block, Described, Outcome, Shape};
use crate::lang::syntax::ast::{Comparison, ExprKind, Item, ItemKind, Operator};
use crate::nomad::problems::MISREAD_HCL;
use crate::nomad::schema::{HclForm, blocks_named};

/// The attributes that stand for an operator and its value. Of several, the last here wins.
const CONSTRAINT_SHORTHANDS: &[&str] =
    &["version", "semver", "regexp", "set_contains", "distinct_hosts", "distinct_property"];
const AFFINITY_SHORTHANDS: &[&str] =
    &["version", "semver", "regexp", "set_contains_any", "set_contains_all", "set_contains"];
/// Nomad reads these in a constraint, and does nothing with them.
const IGNORED_SHORTHANDS: &[&str] =
    &["set_contains_any", "set_contains_all", "is_set", "is_not_set"];

fn is_unset(value: &Expression) -> bool {
    value.is_null() || value.as_str() == Some("")
}

impl<'t, 'a> Translator<'t, 'a> {
    pub(super) fn attribute(
        &mut self,
        attribute: &'t Attribute,
        body: &'t Body,
        schema: &'a Block<'a>,
        heading: Heading<'t>,
        items: &mut Vec<Item<'a>>,
    ) -> Outcome<()> {
        let (tree, name, span) = (self.tree, attribute.key.as_str(), self.span(&attribute.key));
        if self.shorthand(attribute, body, heading.kind, items)
            || heading.key_field == Some(name) && !heading.is_labelled
        {
            return Ok(());
        }
        let block_form = |name: &str| Some(format!("write `{name} {{ … }}`, with no `=`"));
        let field = schema.fields.iter().find(|field| field.name.as_str() == name);
        let Some(field) = field.filter(|field| {
            matches!(
                HclForm::of(field),
                HclForm::Usual | HclForm::Attribute | HclForm::BlockOrAttribute
            )
        }) else {
            match (field.map(HclForm::of), blocks_named(schema, name)) {
                (Some(HclForm::Block(block)), _) => {
                    _ = self.refuse(
                        span,
                        format!("`{name}` is not an argument in HCL"),
                        block_form(block),
                    )
                }
                (Some(HclForm::None), _) => {
                    _ = self.refuse(span, format!("`{name}` is not an argument in HCL"), None)
                }
                (_, Some(field)) => items.push(tree.field(
                    field.name.as_str(),
                    span,
                    self.refuse(
                        span,
                        format!("`{name}` is a block, not an argument"),
                        block_form(name),
                    ),
                )),
                // The schema knows best what was meant.
                (_, None) => {
                    items.push(tree.field(name, span, self.expression(&attribute.value).node))
                }
            }
            return Ok(());
        };

        let shape = self.machine.shape(&field.value)?;
        let value = match shape {
            _ if heading.is_labelled && heading.key_field == Some(name) => self.refuse(
                span,
                format!("the label is this block's `{name}`"),
                Some("remove this argument".to_owned()),
            ),
            _ if HclForm::of(field) == HclForm::Usual
                && (field.bare.is_some() || matches!(shape, Shape::Block(_) | Shape::Map(_))) =>
            {
                self.refuse(span, format!("`{name}` is a block, not an argument"), block_form(name))
            }
            _ => {
                let value =
                    self.expression_as(&attribute.value, Type::of_shape(self.machine, shape)?);
                items.extend(self.unless_null(
                    field,
                    attribute,
                    self.wrapped_weight(value, name, heading.kind),
                ));
                return Ok(());
            }
        };
        items.push(tree.field(name, span, value));
        Ok(())
    }

    /// To HCL, null is the same as leaving the argument out.
    fn unless_null(
        &self,
        field: &Described,
        attribute: &Attribute,
        value: Typed<'a>,
    ) -> Option<Item<'a>> {
        let tree = self.tree;
        let mut item = tree.field(&attribute.key, self.span(&attribute.key), value.node);
        item.span = self.span(attribute);
        if value.of.may_be_null() && !field.is_nullable {
            let test = ExprKind::Binary(
                Operator::Compare(Comparison::NotEqual),
                value.node,
                tree.node(ExprKind::Null, item.span),
            );
            item.kind = ItemKind::If {
                condition: tree.node(test, value.node.span),
                then: tree.slice(&[item]),
                otherwise: &[],
            };
        }
        (!matches!(value.node.kind, ExprKind::Null)).then_some(item)
    }

    /// Nomad keeps only the low eight bits of an affinity's weight.
    fn wrapped_weight(&self, value: Typed<'a>, name: &str, kind: &str) -> Typed<'a> {
        let (ExprKind::Number(digits), "weight", "affinity") = (value.node.kind, name, kind) else {
            return value;
        };
        let Some(wrapped) = digits
            .parse::<i64>()
            .ok()
            .filter(|weight| i8::try_from(*weight).is_err())
            .map(|weight| weight as i8)
        else {
            return value;
        };
        if wrapped.unsigned_abs() > 100 || wrapped == 0 {
            return value;
        }
        let problem =
            Problem::new(MISREAD_HCL, format!("Nomad reads the weight {digits} as {wrapped}"))
                .help("a weight is from -100 to 100");
        self.machine.complain(problem.at(value.node.span, "here").warning());
        Typed { node: self.tree.number(wrapped, value.node.span), ..value }
    }

    /// True if the attribute is a shorthand, or is replaced by one.
    fn shorthand(
        &mut self,
        attribute: &'t Attribute,
        body: &'t Body,
        kind: &str,
        items: &mut Vec<Item<'a>>,
    ) -> bool {
        let (tree, name, span) = (self.tree, attribute.key.as_str(), self.span(&attribute.key));
        let shorthands = match kind {
            "constraint" => CONSTRAINT_SHORTHANDS,
            "affinity" => AFFINITY_SHORTHANDS,
            _ => return false,
        };
        if kind == "constraint" && IGNORED_SHORTHANDS.contains(&name) {
            let problem =
                Problem::new(MISREAD_HCL, format!("Nomad ignores `{name}` in a constraint"))
                    .at(span, "here");
            self.machine.complain(problem.help(format!("write `operator = \"{name}\"`")).warning());
            return true;
        }
        if !shorthands.contains(&name) && !matches!(name, "operator" | "attribute" | "value") {
            return false;
        }
        let written = || {
            shorthands.iter().copied().filter(|name| {
                body.get_attribute(name).is_some_and(|given| !is_unset(&given.value))
            })
        };
        let target =
            |shorthand: &str| if shorthand == "distinct_property" { "attribute" } else { "value" };
        if !shorthands.contains(&name) {
            return written().any(|shorthand| name == "operator" || name == target(shorthand))
                || name == "operator" && is_unset(&attribute.value);
        }
        if written().next_back() == Some(name) {
            items.push(Item { span, ..tree.field("operator", span, tree.text(name, span)) });
        }
        if written().rfind(|other| target(other) == target(name)) == Some(name) {
            let value = self
                .expression_as(
                    &attribute.value,
                    if name == "distinct_hosts" { Type::Bool } else { Type::Scalar },
                )
                .node;
            items.push(tree.field(target(name), span, value));
        }
        true
    }
}
