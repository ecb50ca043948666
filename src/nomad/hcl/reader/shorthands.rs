//! Attributes that stand for an operator and its operand, as `version = ">= 1.2"` in a constraint.
//! The note `api.shorthands` on the operator's field lists them.

use hcl_edit::expr::Expression;
use hcl_edit::structure::{Attribute, Body};

use super::Translator;
use super::types::Type;
use crate::lang::diagnostic::Problem;
use crate::lang::eval::{Block, Described, Outcome};
use crate::lang::syntax::ast::Item;
use crate::nomad::problems::MISREAD_HCL;
use crate::nomad::schema::texts;

fn is_unset(value: &Expression) -> bool {
    value.is_null() || value.as_str() == Some("")
}

impl<'t, 'a> Translator<'t, 'a> {
    /// Translates a shorthand. True if the attribute is one, or if one in the body overrides it.
    pub(super) fn shorthand(
        &mut self,
        attribute: &'t Attribute,
        body: &'t Body,
        schema: &'a Block<'a>,
        kind: &str,
        items: &mut Vec<Item<'a>>,
    ) -> Outcome<bool> {
        let (machine, tree) = (self.machine, self.tree);
        let (name, span) = (attribute.key.as_str(), self.span(&attribute.key));
        let noted =
            |field: &'a Described<'a>| Some((field, field.note("shorthands")?.as_record()?));
        let Some((field, shorthands)) = schema.fields.iter().find_map(noted) else {
            return Ok(false);
        };
        let operator = field.name.as_str();

        // Each shorthand that the body sets, with the field that its value fills.
        let (mut written, mut own_target) = (Vec::new(), None);
        for member in machine.members(shorthands)? {
            let (shorthand, target) =
                (member.name.as_str(), machine.force(&member.value)?.as_str());
            if shorthand == name {
                own_target = Some(target);
            }
            if body.get_attribute(shorthand).is_some_and(|given| !is_unset(&given.value)) {
                written.extend(target.map(|target| (shorthand, target)));
            }
        }

        match own_target {
            None if name == operator => {
                return Ok(!written.is_empty() || is_unset(&attribute.value));
            }
            None => return Ok(written.iter().any(|(_, target)| *target == name)),
            Some(None) => {
                let problem =
                    Problem::new(MISREAD_HCL, format!("Nomad ignores `{name}` in a {kind}"))
                        .at(span, "here");
                machine
                    .complain(problem.help(format!("write `{operator} = \"{name}\"`")).warning());
            }
            Some(Some(target)) => {
                if written.last() == Some(&(name, target)) {
                    items.push(Item { span, ..tree.field(operator, span, tree.text(name, span)) });
                }
                if written.iter().rfind(|other| other.1 == target) == Some(&(name, target)) {
                    let is_flag = texts(machine, field.note("flags"))?.contains(&name);
                    let wanted = if is_flag { Type::Bool } else { Type::Scalar };
                    items.push(tree.field(
                        target,
                        span,
                        self.expression_as(&attribute.value, wanted).node,
                    ));
                }
            }
        }
        Ok(true)
    }
}
