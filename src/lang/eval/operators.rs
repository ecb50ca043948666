//! Evaluates an operator's operands, and compares values.

use std::cmp::Ordering;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::verify::DEEPEST_OUTPUT;
use super::{Contract, Data, Env, Machine, Outcome, Record, Value};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::resolve::ir::{Arithmetic, Comparison, Expr, ExprKind, Operator};
use crate::lang::source::Site;
use crate::lang::syntax::duration;

pub type Operands<'a> = [&'a Expr<'a>; 2];

/// The records that a comparison is inside of, past the depth at which it starts to keep them.
type DeepPairs<'a> = IndexSet<[Option<*const Record<'a>>; 2], FxBuildHasher>;

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn binary(
        &self,
        operator: Operator,
        operands: Operands<'a>,
        env: Env<'a>,
        site: Site,
    ) -> Outcome<Value<'a>> {
        let [first, second] = operands;
        let values = || self.both(self.evaluate(first, env), self.evaluate(second, env));
        let data = match operator {
            Operator::And | Operator::Or | Operator::Compare(_) | Operator::In => {
                Data::Bool(self.test_operands(operator, operands, env)?)
            }
            Operator::OrElse => {
                let value = self.evaluate(first, env)?;
                return if value.is_null() { self.evaluate(second, env) } else { Ok(value) };
            }
            Operator::Arithmetic(Arithmetic::Add) => return self.add(operands, env, site),
            Operator::Arithmetic(operation) => {
                let (left, right) = values()?;
                let data = self.arithmetic(operation, operands, [left, right], env, site)?;
                return Ok(data.at(self.derive(site, operands.into_iter().zip([left, right]))));
            }
            Operator::Merge => match values()? {
                (
                    Value { data: Data::Record(left), .. },
                    Value { data: Data::Record(right), .. },
                ) => Data::Record(self.merge(&[left, right])),
                (left, right) => self.contract(Contract::Both(left, right)),
            },
            Operator::Union => {
                // A chain of `|` is one union, so that its alternatives are copied once.
                let (mut chain, mut rest) = (vec![second], first);
                while let ExprKind::Binary(Operator::Union, left, right) = rest.kind {
                    chain.push(right);
                    rest = left;
                }
                let operands = std::iter::once(rest).chain(chain.into_iter().rev());
                let values: Vec<_> = self.all(operands.map(|it| self.evaluate(it, env)))?;
                self.union(&values, site)?
            }
            Operator::With => {
                let (left, right) = values()?;
                let records = left.as_record().zip(right.as_record());
                let (base, changes) =
                    records.ok_or_else(|| self.mismatch("with", operands, [left, right], env))?;
                Data::Record(self.with(base, changes))
            }
        };
        Ok(data.at(site))
    }

    /// For an operator that gives a Bool.
    #[inline(never)]
    pub(super) fn test_operands(
        &self,
        operator: Operator,
        operands: Operands<'a>,
        env: Env<'a>,
    ) -> Outcome<bool> {
        let [first, second] = operands;
        match (operator, second.kind) {
            (Operator::And, _) => Ok(self.condition(first, env)? && self.condition(second, env)?),
            (Operator::Or, _) => Ok(self.condition(first, env)? || self.condition(second, env)?),
            (
                Operator::Compare(test @ (Comparison::Equal | Comparison::NotEqual)),
                ExprKind::Null,
            ) => Ok(self.evaluate(first, env)?.is_null() == (test == Comparison::Equal)),
            (
                Operator::Compare(test @ (Comparison::Equal | Comparison::NotEqual)),
                ExprKind::Text(text),
            ) => {
                let written = Data::Text(text).at(second.site);
                Ok(self.equal(self.evaluate(first, env)?, written)? == (test == Comparison::Equal))
            }
            _ => self.test_values(operator, operands, env),
        }
    }

    #[inline(never)]
    fn test_values(
        &self,
        operator: Operator,
        operands: Operands<'a>,
        env: Env<'a>,
    ) -> Outcome<bool> {
        let [first, second] = operands;
        let (left, right) = self.both(self.evaluate(first, env), self.evaluate(second, env))?;
        let holds = match operator {
            Operator::Compare(test) => self.compare(test, left, right)?,
            _ => self.contains(right, left)?,
        };
        holds.ok_or_else(|| self.mismatch(operator.symbol(), operands, [left, right], env))
    }

    /// None if the two cannot be compared in this way.
    pub fn compare(
        &self,
        test: Comparison,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Outcome<Option<bool>> {
        let order = || order(left, right);
        Ok(match test {
            Comparison::Equal => Some(self.equal(left, right)?),
            Comparison::NotEqual => Some(!self.equal(left, right)?),
            Comparison::Less => order().map(Ordering::is_lt),
            Comparison::AtMost => order().map(Ordering::is_le),
            Comparison::Greater => order().map(Ordering::is_gt),
            Comparison::AtLeast => order().map(Ordering::is_ge),
            Comparison::Matches | Comparison::NotMatches => match left.as_str().zip(right.as_str())
            {
                Some((text, _)) => {
                    Some(self.is_match(text, right)? == (test == Comparison::Matches))
                }
                None => None,
            },
        })
    }

    #[inline(always)]
    pub fn equal(&self, left: Value<'a>, right: Value<'a>) -> Outcome<bool> {
        Ok(match (left.data, right.data) {
            (Data::Null, Data::Null) => true,
            (Data::Bool(left), Data::Bool(right)) => left == right,
            (Data::Int(left), Data::Int(right)) => left == right,
            (Data::Float(left), Data::Float(right)) => left == right,
            (Data::Text(left), Data::Text(right)) => {
                left.text.len() == right.text.len() && {
                    self.charge_for_reading(left.text);
                    left.text == right.text
                }
            }
            (Data::List(_), Data::List(_)) | (Data::Record(_), Data::Record(_)) => {
                self.equal_deeply(left, right, 0, &mut DeepPairs::default())?
            }
            (Data::Closure(left), Data::Closure(right)) => std::ptr::eq(left, right),
            (Data::Primitive(left), Data::Primitive(right)) => left.name == right.name,
            (Data::Contract(Contract::Kind(left)), Data::Contract(Contract::Kind(right))) => {
                left == right
            }
            (Data::Contract(left), Data::Contract(right)) => std::ptr::eq(left, right),
            _ => false,
        })
    }

    fn equal_deeply(
        &self,
        left: Value<'a>,
        right: Value<'a>,
        depth: usize,
        deep_pairs: &mut DeepPairs<'a>,
    ) -> Outcome<bool> {
        if !matches!(
            (left.data, right.data),
            (Data::List(_), Data::List(_)) | (Data::Record(_), Data::Record(_))
        ) {
            return self.equal(left, right);
        }
        // Once they are deeper than any output, records are looked at for a cycle.
        if let Some(record) = left.as_record().filter(|_| depth > DEEPEST_OUTPUT) {
            let pair = [left, right].map(|it| it.as_record().map(std::ptr::from_ref));
            if !deep_pairs.insert(pair) {
                let problem =
                    Problem::new(Code::Cycle, "`==` cannot compare a record that contains itself");
                return Err(self.fail(problem, left.site(), "this has no end", self.top));
            }
            if deep_pairs.len() == 1
                && let Some(fault) = self.nested_in_copies(record)
            {
                return Err(fault);
            }
        }
        let outer_pairs = deep_pairs.len().saturating_sub(usize::from(left.as_record().is_some()));
        let is_equal = self.deeper(left.site(), || {
            if let Some((left, right)) = left.as_list().zip(right.as_list()) {
                for (first, second) in left.iter().zip(right).filter(|_| left.len() == right.len())
                {
                    self.charge(1);
                    let (first, second) = self.both(self.force(first), self.force(second))?;
                    if !self.equal_deeply(first, second, depth + 1, deep_pairs)? {
                        return Ok(false);
                    }
                }
                return Ok(left.len() == right.len());
            }
            let Some((left, right)) = left.as_record().zip(right.as_record()) else {
                return Ok(false);
            };
            let (members, others) = self.both(self.members(left), self.members(right))?;
            for member in members.iter().filter(|_| members.len() == others.len()) {
                self.charge(1);
                match self.lookup(right, member.name)? {
                    Some(other)
                        if self.equal_deeply(
                            self.force(&member.value)?,
                            other,
                            depth + 1,
                            deep_pairs,
                        )? => {}
                    _ => return Ok(false),
                }
            }
            Ok(members.len() == others.len())
        });
        deep_pairs.truncate(outer_pairs);
        is_equal
    }

    #[inline(never)]
    fn contains(&self, whole: Value<'a>, part: Value<'a>) -> Outcome<Option<bool>> {
        Ok(match (whole.data, part.as_str()) {
            (Data::List(elements), _) => Some(self.list_has(elements, part, whole.site())?),
            (Data::Record(record), Some(name)) => Some(self.has(record, self.computed_name(name))?),
            _ => None,
        })
    }
}

/// Numbers by size, and durations by length.
pub fn order(left: Value, right: Value) -> Option<Ordering> {
    match (left.data, right.data) {
        (Data::Int(left), Data::Int(right)) => Some(left.cmp(&right)),
        (Data::Text(left), Data::Text(right)) => {
            Some(duration::parse(left.text)?.cmp(&duration::parse(right.text)?))
        }
        _ => left.as_f64()?.partial_cmp(&right.as_f64()?),
    }
}
