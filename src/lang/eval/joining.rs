//! Puts strings and lists together: `\(…)` and `+`.

use smallvec::SmallVec;

use super::operators::Operands;
use super::{Data, Env, Machine, Outcome, State, Thunk, Use, Value};
use crate::lang::resolve::Text;
use crate::lang::resolve::ir::{Arithmetic, Expr, ExprKind, Operator};
use crate::lang::source::Site;

type Texts<'a> = SmallVec<[Value<'a>; 4]>;

const SHORT_LIST: usize = 16;
const SHORT_TEXT: usize = 256;

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn template(
        &self,
        pieces: &'a [&'a Expr<'a>],
        env: Env<'a>,
        site: Site,
    ) -> Outcome<Value<'a>> {
        let values: SmallVec<[Value; 8]> = self.all(pieces.iter().map(|piece| {
            let value = self.evaluate(piece, env)?;
            match value.data {
                Data::Text(_) | Data::Bool(_) | Data::Int(_) | Data::Float(_) => Ok(value),
                _ => Err(self.wrong_kind(Use::Insert, value, piece.site, env)),
            }
        }))?;
        let origin = match values[..] {
            [only] => only.origin,
            _ => self.derive(site, pieces.iter().copied().zip(values.iter().copied()).rev()),
        };
        Ok(self.concatenate(&values, site)?.at(origin))
    }

    /// Joins strings, numbers and Bools. With a secret among them, the result is one.
    pub(in crate::lang) fn concatenate(
        &self,
        values: &[Value<'a>],
        site: Site,
    ) -> Outcome<Data<'a>> {
        let length: usize = values.iter().map(|value| value.as_str().map_or(8, str::len)).sum();
        // A long first piece is likely to be added to again, as in a fold.
        let first = values.first().and_then(|value| value.as_str()).unwrap_or_default();
        let grows = first.len() > SHORT_TEXT.max(length / 2);
        let in_place = grows && self.roomy_texts.has_room(first, length - first.len());
        let kept = if in_place { first.len() } else { 0 };
        self.afford_growth(kept, length - kept, site)?;
        let join = |is_masked: bool| {
            let text_of = |value: &Value<'a>| match value.data {
                Data::Text(text) => Some(text.masked.filter(|_| is_masked).unwrap_or(text).text),
                _ => None,
            };
            let mut joined = String::with_capacity(length - kept);
            for value in &values[usize::from(grows)..] {
                match text_of(value) {
                    Some(text) => joined += text,
                    None => joined.extend(value.scalar_text()),
                }
            }
            match values.first().filter(|_| grows).and_then(text_of) {
                Some(first) => self.roomy_texts.extend(first, &joined),
                None => self.arena.alloc_str(&joined),
            }
        };
        let is_secret = values.iter().any(|value| value.is_secret());
        let masked = is_secret.then(|| &*self.arena.alloc(Text { text: join(true), masked: None }));
        Ok(Data::Text(self.arena.alloc(Text { text: join(false), masked })))
    }

    pub(super) fn add(
        &self,
        operands: Operands<'a>,
        env: Env<'a>,
        site: Site,
    ) -> Outcome<Value<'a>> {
        let mut texts = Texts::new();
        let sum = self.sum(operands, env, site, &mut texts)?;
        self.with_texts(sum, &texts)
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
}
