//! Go's `len`, `index`, `slice` and comparisons, and consul-template's arithmetic.
//!
//! Each judges its arguments' types before their content, so that it can refuse an unknown value too.

use std::cmp::Ordering;

use super::datum::{CHANNEL, Datum, Form, Sort, port_key};
use super::run::{Done, Run, Stop, fails};

const COLLECTION: &str = "a list, a map or a string";

impl<'a> Run<'_, 'a> {
    pub fn expect(
        &self,
        function: &str,
        datum: Datum<'a>,
        sorts: &[Sort],
        due: &str,
    ) -> Done<'a, Sort> {
        match self.sort(datum) {
            _ if matches!(datum.form, Form::NilPointer(_)) => {
                Err(fails(format!("gives `{function}` a lookup that has no result yet")))
            }
            sort if sort == Sort::Any || sorts.contains(&sort) => Ok(sort),
            _ => Err(self.unfit(function, datum, due)),
        }
    }

    pub fn length(&self, datum: Datum<'a>) -> Done<'a> {
        // A channel's length is that of its buffer.
        if datum.type_name() == CHANNEL {
            return Ok(Form::Int(0, "int").into());
        }
        self.expect("len", datum, &[Sort::List, Sort::Map, Sort::Text], COLLECTION)?;
        let length = match datum.known()? {
            Form::List(_, elements) => elements.len(),
            Form::Map(_, table) => self.tables[table].len(),
            _ => datum.text()?.len(),
        };
        Ok(Form::Int(length as i64, "int").into())
    }

    pub fn index(&mut self, holder: Datum<'a>, key: Datum<'a>) -> Done<'a> {
        let sort =
            self.expect("index", holder, &[Sort::List, Sort::Map, Sort::Text], COLLECTION)?;
        let (key_type, element) = self.parts_of(holder.type_name());
        match (sort, key_type) {
            (Sort::Map, "string") if !matches!(key.type_name(), "string" | "any") => {
                return Err(self.unfit("index", key, "a string for a key"));
            }
            (Sort::List | Sort::Text, _) | (_, "int") => {
                _ = self.expect("index", key, &[Sort::Int], "a whole number")?
            }
            _ => {}
        }
        let beyond = || fails("gives `index` a position that is not in the list");
        let position = || usize::try_from(key.int()?).map_err(|_| beyond());
        match (holder.form, key.form) {
            (_, Form::Text(key)) => self.entry(holder, key),
            (Form::Unknown(it), _) | (_, Form::Unknown(it)) => {
                Ok(self.unknown(if sort == Sort::Text { "uint8" } else { element }, it.shown))
            }
            (Form::Map(..), Form::Int(port, _)) if key_type == "int" => {
                self.entry(holder, self.keep(&port_key(port))?)
            }
            (Form::List(_, elements), _) => elements.get(position()?).copied().ok_or_else(beyond),
            _ => {
                let byte = holder.text()?.as_bytes().get(position()?).ok_or_else(beyond)?;
                Ok(Form::Int((*byte).into(), "uint8").into())
            }
        }
    }

    pub fn slice(&mut self, function: &str, whole: Datum<'a>, bounds: &[Datum<'a>]) -> Done<'a> {
        self.expect(function, whole, &[Sort::List, Sort::Text], "a list or a string")?;
        for bound in bounds {
            self.expect(function, *bound, &[Sort::Int], "a whole number")?;
        }
        if let Some(Err(Stop::Unknown(shown))) =
            bounds.iter().chain([&whole]).map(|it| it.known()).find(Result::is_err)
        {
            return Ok(self.unknown(whole.type_name(), self.placeholder(&[function, " ", shown])?));
        }
        let length = self.length(whole)?.int()?;
        let (from, to) = match bounds {
            [] => (0, length),
            [from] => (from.int()?, length),
            [from, to] => (from.int()?, to.int()?),
            _ => return Err(Stop::NotRendered),
        };
        if from < 0 || from > to || to > length {
            return Err(fails(format!("gives `{function}` bounds that are outside the value")));
        }
        let range = from as usize..to as usize;
        Ok(Datum::from(match whole.form {
            Form::List(of_type, elements) => Form::List(of_type, &elements[range]),
            _ => Form::Text(whole.text()?.get(range).ok_or(Stop::NotRendered)?),
        }))
    }

    pub fn compare(
        &self,
        function: &str,
        first: Datum<'a>,
        others: &[Datum<'a>],
    ) -> Done<'a, bool> {
        for other in others {
            let order = self.order(function, first, *other)?;
            let holds = match function {
                "eq" => order.is_eq(),
                "ne" => order.is_ne(),
                "lt" => order.is_lt(),
                "le" => order.is_le(),
                "gt" => order.is_gt(),
                _ => order.is_ge(),
            };
            if holds {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn order(&self, function: &str, left: Datum<'a>, right: Datum<'a>) -> Done<'a, Ordering> {
        let is_basic =
            |it| matches!(self.sort(it), Sort::Bool | Sort::Int | Sort::Float | Sort::Text);
        let has_basic = is_basic(left) || is_basic(right);
        let sorts = [left, right].map(|it| match it.form {
            _ if !has_basic && (it.is_nil || matches!(it.form, Form::NilPointer(_))) => Sort::Nil,
            _ => self.sort(it),
        });
        for datum in [left, right].into_iter().filter(|_| !matches!(function, "eq" | "ne")) {
            self.expect(
                function,
                datum,
                &[Sort::Int, Sort::Float, Sort::Text],
                "a number or a string",
            )?;
        }
        let is_open = sorts.contains(&Sort::Any) || sorts.contains(&Sort::Nil);
        if !is_open && (sorts[0] != sorts[1] || matches!(sorts[0], Sort::List | Sort::Map)) {
            let [first, second] = [left, right].map(|it| self.described(it.type_name()));
            let message =
                format!("gives `{function}` {first} and {second}, which it cannot compare");
            let odd = if self.library.help(left.type_name()).is_some() { left } else { right };
            let other = if sorts.contains(&Sort::Float) && sorts.contains(&Sort::Int) {
                "write the whole number with a fraction, as in `2.0`"
            } else {
                "convert one of them, with `parseInt` or `print`"
            };
            return Err(Stop::Fails(
                message,
                Some(self.library.help(odd.type_name()).unwrap_or(other).into()),
            ));
        }
        Ok(match (left.known()?, right.known()?) {
            _ if is_open => (sorts[0] == Sort::Nil).cmp(&(sorts[1] == Sort::Nil)),
            (Form::Bool(left), Form::Bool(right)) => left.cmp(&right),
            (Form::Int(left, _), Form::Int(right, _)) => left.cmp(&right),
            (Form::Float(left), Form::Float(right)) => {
                left.partial_cmp(&right).ok_or(Stop::NotRendered)?
            }
            _ => {
                self.call.spend(left.text()?.len() / 64)?;
                left.text()?.cmp(right.text()?)
            }
        })
    }

    /// `first` is the last argument, which is the one that is piped in.
    pub fn arithmetic(&self, function: &str, first: Datum<'a>, second: Datum<'a>) -> Done<'a> {
        let (allowed, due): (&[Sort], _) = match function {
            "modulo" => (&[Sort::Int], "a whole number"),
            _ => (&[Sort::Int, Sort::Float], "a number"),
        };
        let sort = |datum| match self.expect(function, datum, allowed, due) {
            Err(Stop::Fails(message, None)) => {
                Err(Stop::Fails(message, Some("convert it with `parseInt`".into())))
            }
            sort => sort,
        };
        let sorts = [sort(first)?, sort(second)?];
        let is_unsigned = [first, second].iter().any(|it| it.type_name().starts_with('u'));
        let is_choice = matches!(function, "minimum" | "maximum");
        let of_type = match sorts {
            _ if is_unsigned || sorts.contains(&Sort::Any) => "any",
            [Sort::Int, Sort::Int] => "int64",
            _ if is_choice && sorts[0] != sorts[1] => "any",
            _ => "float64",
        };
        let float = |form| match form {
            Form::Int(number, _) => number as f64,
            Form::Float(number) => number,
            _ => f64::NAN,
        };
        let whole = |form| match form {
            Form::Int(number, name) => {
                Form::Int(number, if name.starts_with('u') { "uint64" } else { "int64" })
            }
            form => form,
        };
        Ok(Datum::from(match (first.form, second.form) {
            (_, Form::Int(0, _))
                if sorts[0] == Sort::Int && matches!(function, "divide" | "modulo") =>
            {
                return Err(fails(format!("gives `{function}` zero to divide by")));
            }
            (Form::Unknown(it), _) | (_, Form::Unknown(it)) => {
                return Ok(self.unknown(of_type, self.placeholder(&[function, " ", it.shown])?));
            }
            (Form::Int(a, left), Form::Int(b, right)) => {
                let number = match function {
                    "add" => a.wrapping_add(b),
                    "subtract" => a.wrapping_sub(b),
                    "multiply" => a.wrapping_mul(b),
                    "divide" => a.wrapping_div(b),
                    "modulo" => a.wrapping_rem(b),
                    "minimum" => a.min(b),
                    _ => a.max(b),
                };
                // A choice keeps the signedness of what it chooses, and the first argument wins a tie.
                let chosen = if number == b { right } else { left };
                let sources = if is_choice { [chosen; 2] } else { [left, right] };
                match sources.iter().all(|it| it.starts_with('u')) {
                    true if number < 0 => return Err(Stop::NotRendered),
                    true => Form::Int(number, "uint64"),
                    false => Form::Int(number, "int64"),
                }
            }
            (a, b) => match function {
                "add" => Form::Float(float(a) + float(b)),
                "subtract" => Form::Float(float(a) - float(b)),
                "multiply" => Form::Float(float(a) * float(b)),
                "divide" => Form::Float(float(a) / float(b)),
                "minimum" => whole(if float(a) < float(b) { a } else { b }),
                _ => whole(if float(a) > float(b) { a } else { b }),
            },
        }))
    }
}
