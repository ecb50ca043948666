//! Operators.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Contract, Data, Env, Fault, Machine, Outcome, State, Thunk, Value};
use crate::diagnostic::{Code, Problem};
use crate::resolve::ir::{Arithmetic, Comparison, Expr, ExprKind, Operator};
use crate::source::Site;
use crate::syntax::duration;

type Operands<'a> = [&'a Expr<'a>; 2];
type Texts<'a> = SmallVec<[Value<'a>; 4]>;

const SHORT_LIST: usize = 16;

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
            Operator::Arithmetic(Arithmetic::Add) => {
                let mut texts = Texts::new();
                let sum = self.sum(operands, env, site, &mut texts)?;
                return self.with_texts(sum, &texts);
            }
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
                let (left, right) = values()?;
                self.union(&[left, right], site)?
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
    #[inline]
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
            _ => {
                let (left, right) =
                    self.both(self.evaluate(first, env), self.evaluate(second, env))?;
                let holds = match operator {
                    Operator::Compare(test) => self.compare(test, left, right)?,
                    _ => self.contains(right, left)?,
                };
                holds.ok_or_else(|| self.mismatch(operator.symbol(), operands, [left, right], env))
            }
        }
    }

    #[inline(never)]
    pub(super) fn negate(
        &self,
        operand: &'a Expr<'a>,
        env: Env<'a>,
        site: Site,
    ) -> Outcome<Value<'a>> {
        let value = self.evaluate(operand, env)?;
        let data = match value.data {
            Data::Int(number) => {
                Data::Int(number.checked_neg().ok_or_else(|| self.overflow(site, env))?)
            }
            Data::Float(number) => Data::Float(-number),
            _ => return Err(self.wrong_kind("`-` takes a number", value, operand.site, env, None)),
        };
        Ok(data.at(self.derive(site, [(operand, value)].into_iter())))
    }

    /// A chain of `+`. Its strings are left in `texts`, to be copied once and not at every step;
    /// the first of them stands in for the sum.
    fn sum(
        &self,
        operands: Operands<'a>,
        env: Env<'a>,
        site: Site,
        texts: &mut Texts<'a>,
    ) -> Outcome<Value<'a>> {
        let [first, second] = operands;
        let left = match first.kind {
            ExprKind::Binary(Operator::Arithmetic(Arithmetic::Add), left, right) => {
                self.deeper(first.site, || self.sum([left, right], env, first.site, texts))
            }
            _ => self.evaluate(first, env),
        };
        let (left, right) = self.both(left, self.evaluate(second, env))?;
        let data = match (left.data, right.data) {
            (Data::Text(_), Data::Text(_)) => {
                texts.extend(texts.is_empty().then_some(left).into_iter().chain([right]));
                left.data
            }
            (Data::List(_), Data::List([])) => left.data,
            (Data::List([]), Data::List(_)) => right.data,
            (Data::List(left), Data::List(right)) => self.join_lists(left, right, site)?,
            _ => {
                let values = [self.with_texts(left, texts)?, right];
                self.arithmetic(Arithmetic::Add, operands, values, env, site)?
            }
        };
        Ok(data.at(self.derive(site, operands.into_iter().zip([left, right]))))
    }

    fn with_texts(&self, sum: Value<'a>, texts: &[Value<'a>]) -> Outcome<Value<'a>> {
        if texts.is_empty() {
            Ok(sum)
        } else {
            Ok(self.concatenate(texts, sum.site())?.at(sum.origin))
        }
    }

    /// A long sum gets room to grow into, so that adding to it again copies only what is added.
    fn join_lists(
        &self,
        left: &'a [Thunk<'a>],
        right: &'a [Thunk<'a>],
        site: Site,
    ) -> Outcome<Data<'a>> {
        let length = left.len() + right.len();
        let mut roomy = self.roomy_lists.borrow_mut();
        let room = roomy.remove(&left.as_ptr_range()).filter(|cells| length <= cells.len());
        let kept = if room.is_some() { left.len() } else { 0 };
        self.afford_list_growth(kept, length - kept, site)?;
        let spare = if left.len() > right.len().max(SHORT_LIST) { length / 2 } else { 0 };
        let cells = room.unwrap_or_else(|| self.empty_thunks(length + spare));
        for (cell, element) in cells[kept..].iter().zip(left[kept..].iter().chain(right)) {
            cell.set(State::sharing(element));
        }
        let sum = &cells[..length];
        if length < cells.len() {
            roomy.insert(sum.as_ptr_range(), cells);
        }
        Ok(Data::List(self.arena.alloc(sum)))
    }

    #[inline(never)]
    fn arithmetic(
        &self,
        operation: Arithmetic,
        operands: Operands<'a>,
        values: [Value<'a>; 2],
        env: Env<'a>,
        site: Site,
    ) -> Outcome<Data<'a>> {
        use Arithmetic::*;
        let result = match (operation, values[0].data, values[1].data) {
            (Divide | Remainder, Data::Int(_) | Data::Float(_), Data::Int(0)) => {
                let problem = Problem::new(Code::Arithmetic, "division by zero");
                let problem = self.locate(problem, operands[1].site, "this is 0", env);
                return Err(self
                    .fault(problem.also(self.user_span(values[1].site()), "it comes from here")));
            }
            (Add, Data::Int(left), Data::Int(right)) => left.checked_add(right).map(Data::Int),
            (Subtract, Data::Int(left), Data::Int(right)) => left.checked_sub(right).map(Data::Int),
            (Multiply, Data::Int(left), Data::Int(right)) => left.checked_mul(right).map(Data::Int),
            (Remainder, Data::Int(left), Data::Int(right)) => {
                Some(Data::Int(left.wrapping_rem(right)))
            }
            (Divide, Data::Int(left), Data::Int(right)) if left.wrapping_rem(right) == 0 => {
                left.checked_div(right).map(Data::Int)
            }
            _ => {
                let numbers = values[0].as_f64().zip(values[1].as_f64());
                let (left, right) = numbers
                    .ok_or_else(|| self.mismatch(operation.symbol(), operands, values, env))?;
                Data::number(match operation {
                    Add => left + right,
                    Subtract => left - right,
                    Multiply => left * right,
                    Divide => left / right,
                    Remainder => left % right,
                })
            }
        };
        result.ok_or_else(|| self.overflow(site, env))
    }

    fn overflow(&self, site: Site, env: Env<'a>) -> Fault {
        self.fail(
            Problem::new(Code::Arithmetic, "the result does not fit in 64 bits"),
            site,
            "this overflows",
            env,
        )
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

    #[inline]
    pub fn equal(&self, left: Value<'a>, right: Value<'a>) -> Outcome<bool> {
        Ok(match (left.data, right.data) {
            (Data::Null, Data::Null) => true,
            (Data::Bool(left), Data::Bool(right)) => left == right,
            (Data::Int(left), Data::Int(right)) => left == right,
            (Data::Float(left), Data::Float(right)) => left == right,
            (Data::Text(left), Data::Text(right)) => left.text == right.text,
            (Data::List(_), Data::List(_)) | (Data::Record(_), Data::Record(_)) => {
                self.equal_deeply(left, right)?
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

    fn equal_deeply(&self, left: Value<'a>, right: Value<'a>) -> Outcome<bool> {
        self.deeper(left.site(), || {
            if let Some((left, right)) = left.as_list().zip(right.as_list()) {
                for (first, second) in left.iter().zip(right).filter(|_| left.len() == right.len())
                {
                    let (first, second) = self.both(self.force(first), self.force(second))?;
                    if !self.equal(first, second)? {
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
                match self.lookup(right, member.name)? {
                    Some(other) if self.equal(self.force(&member.value)?, other)? => {}
                    _ => return Ok(false),
                }
            }
            Ok(members.len() == others.len())
        })
    }

    #[inline(never)]
    fn contains(&self, whole: Value<'a>, part: Value<'a>) -> Outcome<Option<bool>> {
        Ok(match (whole.data, part.as_str()) {
            (Data::List(elements), _) => {
                self.spend(elements.len(), whole.site())?;
                for element in *elements {
                    if self.equal(self.force(element)?, part)? {
                        return Ok(Some(true));
                    }
                }
                Some(false)
            }
            (Data::Record(record), Some(name)) => Some(self.has(record, self.names.intern(name))?),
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
