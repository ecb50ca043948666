//! sprig's functions that look into a value of any type.

use super::datum::{CHANNEL, Datum, Form, Sort, Table};
use super::run::{Done, Run, Stop};

impl<'a> Run<'_, 'a> {
    pub fn kind_of(&self, datum: Datum<'a>) -> Done<'a, &'a str> {
        let of_type = datum.known().map(|_| datum.type_name())?;
        Ok(match self.sort(datum) {
            _ if of_type.starts_with('*') => "ptr",
            _ if of_type == CHANNEL => "chan",
            Sort::Nil => "invalid",
            Sort::Text => "string",
            Sort::List => "slice",
            Sort::Map => "map",
            // The stdlib does not say which structs are behind pointers.
            Sort::Struct | Sort::Any => return Err(Stop::NotRendered),
            Sort::Bool | Sort::Int | Sort::Float => of_type,
        })
    }

    /// The elements of a list, or the entries of a map.
    pub fn parts(&self, datum: Datum<'a>) -> Done<'a, Vec<(Option<&'a str>, Datum<'a>)>> {
        let parts: Vec<_> = match datum.form {
            // The scratch pad is a struct to Go, and a map of ports has numbers for keys.
            Form::Map(name, _)
                if self.sort(datum) != Sort::Map || self.parts_of(name).0 == "int" =>
            {
                return Err(Stop::NotRendered);
            }
            Form::List(_, all) => all.iter().map(|it| (None, *it)).collect(),
            Form::Map(_, table) => {
                self.tables[table].iter().map(|(key, it)| (Some(*key), *it)).collect()
            }
            _ => Vec::new(),
        };
        self.call.machine.afford_list(parts.len(), self.call.site)?;
        Ok(parts)
    }

    pub fn deep_copy(&mut self, datum: Datum<'a>) -> Done<'a> {
        let (keys, values): (Vec<_>, Vec<_>) = self.parts(datum)?.into_iter().unzip();
        let copies = values.into_iter().map(|it| self.nested(|run| run.deep_copy(it)));
        let copies = copies.collect::<Done<Vec<_>>>()?;
        let copy = match datum.form {
            Form::List(name, _) => self.new_list(name, &copies)?,
            Form::Map(name, _) => {
                self.new_map(name, Table::from_iter(keys.into_iter().flatten().zip(copies)))?
            }
            // A copy lacks a struct's private fields.
            Form::Struct(..) => return Err(Stop::NotRendered),
            _ => datum,
        };
        Ok(Datum { form: copy.form, ..datum })
    }

    pub fn deep_equal(&mut self, left: Datum<'a>, right: Datum<'a>) -> Done<'a, bool> {
        self.marks.is_secret |= left.is_secret || right.is_secret;
        left.known().and(right.known())?;
        match self.sort(left) {
            _ if left.type_name() != right.type_name() || left.is_nil != right.is_nil => Ok(false),
            Sort::Struct => Err(Stop::NotRendered),
            Sort::List | Sort::Map => {
                let (left, right) = (self.parts(left)?, self.parts(right)?);
                left.iter().zip(&right).try_fold(left.len() == right.len(), |is_equal, (a, b)| {
                    Ok(is_equal && a.0 == b.0 && self.nested(|run| run.deep_equal(a.1, b.1))?)
                })
            }
            _ => self.compare("eq", left, &[right]),
        }
    }
}
