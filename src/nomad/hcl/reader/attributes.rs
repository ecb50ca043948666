//! Attributes of a block.

use hcl_edit::structure::{Attribute, Body};

use super::Translator;
use super::blocks::Heading;
use super::types::{Type, Typed};
use crate::lang::diagnostic::Problem;
use crate::lang::eval::{Block, Described, Outcome, Shape};
use crate::lang::syntax::ast::{Comparison, ExprKind, Item, Operator};
use crate::nomad::problems::MISREAD_HCL;
use crate::nomad::schema::{HclForm, blocks_named};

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
        if self.shorthand(attribute, body, schema, heading.kind, items)?
            || heading.key_field == Some(name) && !heading.is_labelled
        {
            return Ok(());
        }
        let block_form = |name: &str| Some(format!("write `{name} {{ … }}`, with no `=`"));
        let refuse_block = |this: &Self| {
            this.refuse(span, format!("`{name}` is a block, not an argument"), block_form(name))
        };
        let field = schema.fields.iter().find(|field| field.name.as_str() == name);
        let Some(field) = field.filter(|field| {
            matches!(
                HclForm::of(field),
                HclForm::Usual | HclForm::Attribute | HclForm::BlockOrAttribute
            )
        }) else {
            let message = format!("`{name}` is not an argument in HCL");
            match (field.map(HclForm::of), blocks_named(schema, name)) {
                (Some(HclForm::Block(block)), _) => {
                    _ = self.refuse(span, message, block_form(block))
                }
                (Some(HclForm::None), _) => _ = self.refuse(span, message, None),
                (_, Some(field)) => {
                    items.push(tree.field(field.name.as_str(), span, refuse_block(self)))
                }
                // An unknown name is passed on, so that the schema's check reports it with a near
                // miss.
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
                refuse_block(self)
            }
            _ => {
                let value =
                    self.expression_as(&attribute.value, Type::of_shape(self.machine, shape)?);
                items.extend(self.unless_null(field, attribute, self.wrapped_weight(value, field)));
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
            let operands = [value.node, tree.node(ExprKind::Null, item.span)];
            let differs = Operator::Compare(Comparison::NotEqual);
            item.kind = tree.when(tree.binary(differs, operands, value.node.span), &[item]);
        }
        (!matches!(value.node.kind, ExprKind::Null)).then_some(item)
    }

    /// Wraps a weight as Nomad's parser does, which keeps only its low eight bits.
    fn wrapped_weight(&self, value: Typed<'a>, field: &Described) -> Typed<'a> {
        let (ExprKind::Number(digits), Some(_)) = (value.node.kind, field.note("is_one_byte"))
        else {
            return value;
        };
        let Ok(weight) = digits.parse::<i64>() else { return value };
        let wrapped = weight as i8;
        if weight == i64::from(wrapped) || wrapped.unsigned_abs() > 100 || wrapped == 0 {
            return value;
        }
        let problem =
            Problem::new(MISREAD_HCL, format!("Nomad reads the weight {digits} as {wrapped}"))
                .help("a weight is from -100 to 100");
        self.machine.complain(problem.at(value.node.span, "here").warning());
        Typed { node: self.tree.number(wrapped, value.node.span), ..value }
    }
}
