//! Operators, and the kinds that they take.

use super::Checker;
use super::conform::Expected;
use super::facts::Context;
use super::layers::Source;
use super::model::{Kinds, Type};
use crate::lang::eval::{Data, Kind, Use, Value, order};
use crate::lang::resolve::ir::{Arithmetic, Comparison, Element, Expr, ExprKind, Operator};

pub type Operands<'a> = [&'a Expr<'a>; 2];

impl<'a> Checker<'_, 'a> {
    /// The operand's type, or unknown if it is not of a kind that is due.
    pub(super) fn require(&self, operand: &'a Expr<'a>, usage: Use, cx: Context<'a>) -> Type<'a> {
        let known = self.infer(operand, cx);
        if known.kinds().meets(usage.takes()) {
            self.require_test(known, operand, cx);
            return known;
        }
        if cx.is_checking() {
            self.wrong_kind(usage, known, operand.site);
        }
        Type::Unknown
    }

    /// The stdlib's schemas have null for all that the host decides later, which a job may well have set.
    pub(super) fn require_test(&self, known: Type<'a>, operand: &'a Expr<'a>, cx: Context<'a>) {
        if let Some(rule) = self.untested_null(known, operand, cx)
            && rule.role() <= operand.site.role()
        {
            self.may_be_null(operand, rule);
        }
    }

    pub(super) fn require_bool(&self, test: &'a Expr<'a>, cx: Context<'a>) -> Type<'a> {
        if cx.is_checking() {
            self.require(test, Use::Condition, cx);
        }
        Type::of(Kind::Bool)
    }

    pub(super) fn negate(&self, operand: &'a Expr<'a>, cx: Context<'a>) -> Type<'a> {
        self.require(operand, Use::Negate, cx);
        Type::of(Kind::Number)
    }

    pub(super) fn merge(&self, [left, right]: [Type<'a>; 2]) -> Type<'a> {
        let may_be_records = [left, right].iter().all(|side| side.kinds().meets(Kinds::RECORD));
        if !may_be_records {
            let both = self.all([left, right].map(|side| self.as_contract(side)));
            return Type::Contract(self.alloc(both));
        }
        if left.kinds() != Kinds::RECORD && right.kinds() != Kinds::RECORD {
            return Type::Unknown;
        }
        let parts = [left, right].map(|side| self.shape_of(side));
        let is_final = parts.iter().all(|part| part.is_final);
        Type::Record(self.shape(Source::Merge(self.keep(&parts)), is_final))
    }

    pub(super) fn with(
        &self,
        base: &'a Expr<'a>,
        changes: &'a Expr<'a>,
        cx: Context<'a>,
        expected: &Expected<'a>,
    ) -> Type<'a> {
        let right = self.check(changes, cx, expected);
        let left = self.check(base, cx, &self.overridden_by(self.shape_of(right), expected));
        self.conform_addition(left, right, changes, cx);
        let takes = [(Kinds::RECORD, Kinds::RECORD)];
        if !self.suit("with", &takes, [base, changes], [left, right], cx) {
            return Type::Unknown;
        }
        let [left, right] = [left, right].map(|side| self.shape_of(side));
        Type::Record(self.shape(Source::With(left, right), left.is_final && right.is_final))
    }

    pub(super) fn binary(
        &self,
        operator: Operator,
        operands: Operands<'a>,
        cx: Context<'a>,
    ) -> Type<'a> {
        let [left, right] = operands;
        let types = || operands.map(|operand| self.infer(operand, cx));
        match operator {
            Operator::Arithmetic(operation) => self.arithmetic(operation, operands, types(), cx),
            Operator::Union => {
                Type::Contract(self.alloc(self.either(types().map(|x| self.as_contract(x)))))
            }
            Operator::Merge | Operator::With | Operator::OrElse => Type::Unknown,
            _ if !cx.is_checking() => Type::of(Kind::Bool),
            Operator::And | Operator::Or => {
                self.require_bool(left, cx);
                self.require_bool(right, self.assuming(left, operator == Operator::And, cx))
            }
            Operator::Compare(test) => self.compare(test, operands, types(), cx),
            Operator::In => self.membership(operands, types(), cx),
        }
    }

    fn arithmetic(
        &self,
        operation: Arithmetic,
        operands: Operands<'a>,
        types: [Type<'a>; 2],
        cx: Context<'a>,
    ) -> Type<'a> {
        let takes = [Kinds::NUMBER, Kinds::STRING, Kinds::LIST].map(|kind| (kind, kind));
        let takes = &takes[..if operation == Arithmetic::Add { 3 } else { 1 }];
        if !self.suit(operation.symbol(), takes, operands, types, cx) {
            return Type::Unknown;
        }
        let taken = takes.iter().fold(Kinds::NONE, |kinds, (kind, _)| kinds | *kind);
        match types[0].kinds() & types[1].kinds() & taken {
            Kinds::NUMBER => Type::of(Kind::Number),
            Kinds::STRING => Type::of(Kind::String),
            Kinds::LIST => self.list_of(self.either(types.map(|side| self.element_of(side)))),
            _ => Type::Unknown,
        }
    }

    fn compare(
        &self,
        test: Comparison,
        operands: Operands<'a>,
        types: [Type<'a>; 2],
        cx: Context<'a>,
    ) -> Type<'a> {
        let strings = (Kinds::STRING, Kinds::STRING);
        match test {
            Comparison::Equal | Comparison::NotEqual => {
                self.require_choice(types[0], operands[0], operands[1]);
                self.require_choice(types[1], operands[1], operands[0]);
                self.warn_of_mixed_comparison(operands, types);
            }
            Comparison::Matches | Comparison::NotMatches => {
                self.suit(test.symbol(), &[strings], operands, types, cx);
            }
            _ => {
                let is_unordered =
                    |side: &Type| matches!(side, Type::Literal(x) if order(**x, **x).is_none());
                let takes = [(Kinds::NUMBER, Kinds::NUMBER), strings];
                let takes = &takes[..if types.iter().any(is_unordered) { 1 } else { 2 }];
                self.suit(test.symbol(), takes, operands, types, cx);
            }
        }
        Type::of(Kind::Bool)
    }

    fn membership(
        &self,
        operands: Operands<'a>,
        types: [Type<'a>; 2],
        cx: Context<'a>,
    ) -> Type<'a> {
        if types[1].kinds().meets(Kinds::LIST) {
            self.require_test(types[1], operands[1], cx);
        } else {
            self.suit("in", &[(Kinds::STRING, Kinds::RECORD)], operands, types, cx);
        }
        if let ExprKind::List(elements) = operands[1].kind {
            for element in elements {
                if let Element::Value(candidate) = element {
                    self.require_choice(types[0], operands[0], candidate);
                }
            }
        }
        Type::of(Kind::Bool)
    }

    /// Whether the operands could be one of the pairs that an operator takes.
    fn suit(
        &self,
        symbol: &str,
        takes: &[(Kinds, Kinds)],
        operands: Operands<'a>,
        types: [Type<'a>; 2],
        cx: Context<'a>,
    ) -> bool {
        let [left, right] = types.map(Type::kinds);
        let suit = takes.iter().any(|(first, second)| left.meets(*first) && right.meets(*second));
        if suit {
            self.require_test(types[0], operands[0], cx);
            self.require_test(types[1], operands[1], cx);
        } else if cx.is_checking() {
            let is_left_fine = takes.iter().any(|(first, _)| left.meets(*first));
            self.mismatch(symbol, operands, types, usize::from(is_left_fine));
        }
        suit
    }

    /// An enum is never equal to a literal outside it.
    fn require_choice(&self, known: Type<'a>, subject: &'a Expr<'a>, other: &'a Expr<'a>) {
        let value = match other.kind {
            ExprKind::Text(text) => Data::Text(text).at(other.site),
            ExprKind::Int(number) => Data::Int(number).at(other.site),
            ExprKind::Bool(flag) => Data::Bool(flag).at(other.site),
            _ => return,
        };
        if let Some(choices) = choices(known)
            && choices.iter().any(|choice| !choice.is_null())
            && choices.iter().all(|choice| self.machine.equal(*choice, value) == Ok(false))
        {
            self.never_equal(subject, &choices, value);
        }
    }
}

/// All the values that a contract takes, if it lists them.
pub fn choices<'a>(known: Type<'a>) -> Option<Vec<Value<'a>>> {
    match known {
        Type::Choice(value) => Some(vec![*value]),
        // What `?.` adds.
        Type::Literal(value) if value.is_null() => Some(vec![*value]),
        Type::Either(parts) | Type::Branches(parts) => {
            let each = parts.types.iter().map(|part| choices(*part));
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        }
        Type::All(parts) => parts.types.iter().find_map(|part| choices(*part)),
        Type::Late(inner) => choices(*inner),
        _ => None,
    }
}
