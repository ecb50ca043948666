//! Expressions.

use hcl_edit::expr::{BinaryOp, BinaryOperator, Conditional, Expression, ForExpr, UnaryOperator};

use super::Translator;
use super::conversions::canonical_number;
use super::types::{Type, Typed};
use crate::lang::diagnostic::Problem;
use crate::lang::source::Span;
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::*;
use crate::nomad::convert::tree::Node;
use crate::nomad::problems::MISREAD_HCL;

impl<'t, 'a> Translator<'t, 'a> {
    pub(super) fn expression(&mut self, expression: &'t Expression) -> Typed<'a> {
        self.expression_for(expression, Type::Unknown)
    }

    /// Passes the wanted type down to the literals inside, so that they are converted without a
    /// call.
    pub(super) fn expression_for(
        &mut self,
        expression: &'t Expression,
        wanted: Type<'a>,
    ) -> Typed<'a> {
        let (tree, span) = (self.tree, self.span(expression));
        let plain = |kind, of| Typed { node: tree.node(kind, span), of };
        with_stack(|| match expression {
            _ if self.spend(1, span).is_err() => plain(ExprKind::Error, Type::Unknown),
            Expression::Null(_) => plain(ExprKind::Null, Type::Null),
            Expression::Bool(flag) => plain(ExprKind::Bool(**flag), Type::Bool),
            Expression::Number(number) => {
                let written: String = self.source[span.range()].split_whitespace().collect();
                let is_long = written.len() > 18
                    && written.bytes().all(|byte| byte.is_ascii_digit())
                    && written.parse::<i64>().is_err();
                if is_long {
                    // HCL's numbers have no limit, and one past 64 bits can only be meant as text.
                    let node = tree.text(written.trim_start_matches('0'), span);
                    return Typed { node, of: Type::String };
                }
                let digits = canonical_number(&written).unwrap_or(number.value().to_string());
                Typed { node: tree.number(digits, span), of: Type::Number }
            }
            Expression::String(text) => Typed { node: self.string(text, span), of: Type::String },
            Expression::StringTemplate(template) => self.quoted_template(template, span, wanted),
            Expression::HeredocTemplate(heredoc) => self.heredoc(heredoc, span),
            Expression::Parenthesis(inner) => self.expression_for(inner.inner(), wanted),
            Expression::Array(elements) => {
                let wanted = if wanted.without_null().is_list() {
                    wanted.element(tree.arena)
                } else {
                    Type::Unknown
                };
                let elements: Vec<Typed> =
                    elements.iter().map(|element| self.expression_as(element, wanted)).collect();
                let of = Type::any_of(elements.iter().map(|element| element.of), tree.arena);
                let nodes: Vec<Node> = elements.iter().map(|element| element.node).collect();
                Typed { node: tree.list(&nodes, span), of: Type::List(tree.arena.alloc(of)) }
            }
            Expression::Object(object) => self.object(object, span, wanted),
            Expression::Variable(_) => self.traversal(expression, &[], span),
            Expression::Traversal(traversal) => {
                self.traversal(&traversal.expr, &traversal.operators, span)
            }
            Expression::Conditional(conditional) => self.conditional(conditional, span, wanted),
            Expression::FuncCall(call) if matches!(call.name.name.as_str(), "try" | "can") => {
                self.tolerating(|this| this.function_call(call, span))
            }
            Expression::FuncCall(call) => self.function_call(call, span),
            Expression::ForExpr(for_each) => self.for_each(for_each, span, wanted),
            Expression::BinaryOp(operation) => self.binary(operation, span),
            Expression::UnaryOp(operation) => match *operation.operator {
                UnaryOperator::Not => plain(
                    ExprKind::Not(self.expression_as(&operation.expr, Type::Bool).node),
                    Type::Bool,
                ),
                UnaryOperator::Neg => {
                    let operand = self.expression_as(&operation.expr, Type::Number).node;
                    let negated = match operand.kind {
                        ExprKind::Number(digits) if digits.starts_with('-') => {
                            ExprKind::Number(&digits[1..])
                        }
                        _ => ExprKind::Negate(operand),
                    };
                    plain(negated, Type::Number)
                }
            },
        })
    }

    /// Both branches get one type: beside a string, a number or a Bool becomes one.
    fn conditional(
        &mut self,
        conditional: &'t Conditional,
        span: Span,
        wanted: Type<'a>,
    ) -> Typed<'a> {
        let (arena, condition) =
            (self.tree.arena, self.expression_as(&conditional.cond_expr, Type::Bool).node);
        let branches = [&conditional.true_expr, &conditional.false_expr]
            .map(|branch| self.tolerating(|this| this.expression_as(branch, wanted)));
        let shared = branches[0].of.unified(branches[1].of, arena);
        let [then, otherwise] = branches.map(|branch| self.convert(branch, shared));
        Typed {
            node: self.tree.node(ExprKind::If(condition, then.node, otherwise.node), span),
            of: then.of.or(otherwise.of, arena),
        }
    }

    fn binary(&mut self, operation: &'t BinaryOp, span: Span) -> Typed<'a> {
        use BinaryOperator::*;
        let compare = |test| (Operator::Compare(test), Type::Number, Type::Bool);
        let arithmetic = |operation| (Operator::Arithmetic(operation), Type::Number, Type::Number);
        let (operator, wanted, of) = match *operation.operator {
            Eq => (Operator::Compare(Comparison::Equal), Type::Unknown, Type::Bool),
            NotEq => (Operator::Compare(Comparison::NotEqual), Type::Unknown, Type::Bool),
            Less => compare(Comparison::Less),
            LessEq => compare(Comparison::AtMost),
            Greater => compare(Comparison::Greater),
            GreaterEq => compare(Comparison::AtLeast),
            Plus => arithmetic(Arithmetic::Add),
            Minus => arithmetic(Arithmetic::Subtract),
            Mul => arithmetic(Arithmetic::Multiply),
            Div => arithmetic(Arithmetic::Divide),
            Mod => arithmetic(Arithmetic::Remainder),
            And => (Operator::And, Type::Bool, Type::Bool),
            Or => (Operator::Or, Type::Bool, Type::Bool),
        };
        let operands = [&operation.lhs_expr, &operation.rhs_expr];
        if wanted == Type::Unknown && self.never_equal(operands) {
            let problem = Problem::new(
                MISREAD_HCL,
                "to Nomad, a `list`, `set` or `map` variable never equals a literal",
            );
            self.machine.complain(
                problem
                    .at(span, "so this is constant")
                    .help("compare its `length(…)`, or its elements")
                    .warning(),
            );
            return Typed {
                node: self.tree.node(ExprKind::Bool(*operation.operator == NotEq), span),
                of,
            };
        }
        let operands = operands.map(|operand| self.expression_as(operand, wanted).node);
        Typed { node: self.tree.binary(operator, operands, span), of }
    }

    fn never_equal(&self, operands: [&'t Expression; 2]) -> bool {
        let is_collection = |operand: &&'t Expression| {
            self.input_read_by(operand).is_some_and(|(of, is_stated)| {
                is_stated
                    && matches!(of.without_null(), Type::List(_) | Type::Set(_) | Type::Map(_))
            })
        };
        operands.iter().any(is_collection)
            && operands.iter().any(|operand| operand.is_array() || operand.is_object())
    }

    fn for_each(&mut self, for_each: &'t ForExpr, span: Span, wanted: Type<'a>) -> Typed<'a> {
        let (tree, intro) = (self.tree, &for_each.intro);
        self.loops.push(span);
        let open = self.open_for(&intro.collection_expr, intro.key_var.as_ref(), &intro.value_var);
        let condition = for_each
            .cond
            .as_ref()
            .map(|condition| self.expression_as(&condition.expr, Type::Bool).node);
        let key = for_each.key_expr.as_ref().map(|key| self.expression(key).node);
        let value = self.expression_as(
            &for_each.value_expr,
            if for_each.grouping { Type::Unknown } else { wanted.element(tree.arena) },
        );
        let (head, _) = self.close_loop(open);

        let each = &*tree.arena.alloc(value.of);
        let list_of = |node| {
            let element = condition.map_or(Element::Value(node), |condition| {
                Element::If(condition, tree.arena.alloc(Element::Value(node)))
            });
            tree.comprehension(head, element, span)
        };
        match key {
            None => Typed { node: list_of(value.node), of: Type::List(each) },
            Some(key) if for_each.grouping => {
                let pairs = list_of(tree.list(&[key, value.node], key.span));
                let node = self.call_in("hcl", "grouped", &[pairs], span);
                Typed { node, of: Type::Map(tree.arena.alloc(Type::List(each))) }
            }
            Some(key) => {
                let mut item = tree.write(&[self.key(key)], Assignment::Define, value.node);
                if let Some(condition) = condition {
                    item.kind = tree.when(condition, &[item]);
                }
                let item = Item { kind: ItemKind::For(head, tree.slice(&[item])), span };
                Typed { node: tree.record(&[item], span), of: Type::Map(each) }
            }
        }
    }
}
