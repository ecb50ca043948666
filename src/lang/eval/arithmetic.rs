//! Operators on numbers.

use super::operators::Operands;
use super::{Data, Env, Fault, Machine, Outcome, Use, Value};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::resolve::ir::{Arithmetic, Expr};
use crate::lang::source::Site;

impl<'a> Machine<'a> {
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
            _ => return Err(self.wrong_kind(Use::Negate, value, operand.site, env)),
        };
        Ok(data.at(self.derive(site, [(operand, value)].into_iter())))
    }

    #[inline(never)]
    pub(super) fn arithmetic(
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
}
