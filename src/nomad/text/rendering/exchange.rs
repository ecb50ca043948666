//! Values on their way between a template and the stdlib. There, what is unknown is null.

use super::datum::{ANY_LIST, ANY_MAP, Datum, Form, Sort, Table};
use super::library::Function;
use super::run::{Done, Run, Stop};
use crate::lang::eval::{Data, State, Value};

impl<'a> Run<'_, 'a> {
    /// One value for each parameter, and the placeholder of an argument that is unknown.
    pub fn export_arguments(
        &mut self,
        function: &Function<'a>,
        receiver: Option<Datum<'a>>,
        arguments: &[Datum<'a>],
    ) -> Done<'a, (Vec<Value<'a>>, Option<&'a str>)> {
        let (mut values, mut unknown) = (Vec::new(), None);
        for (index, datum) in arguments.iter().enumerate() {
            let cast = self.cast(function.parameter(index), *datum);
            let datum = match cast {
                Err(Stop::Unknown(shown)) => self.unknown("any", shown),
                cast => cast?,
            };
            values.push(self.export(datum, &mut unknown)?);
        }
        if function.is_variadic {
            let rest = values.split_off(function.required());
            values.push(self.call.machine.list(rest).at(self.call.site));
        }
        if let Some(receiver) = receiver {
            values.insert(0, self.export(receiver, &mut unknown)?);
        }
        Ok((values, unknown))
    }

    /// A parameter of type `~T` takes anything, and converts it as sprig does.
    pub fn cast(&mut self, to: &'a str, datum: Datum<'a>) -> Done<'a> {
        let number = |datum: Datum<'a>| match datum.known()? {
            Form::Float(number) => Ok(number),
            Form::Int(number, _) if number.unsigned_abs() < 1 << 53 => Ok(number as f64),
            Form::Bool(flag) => Ok(u8::from(flag).into()),
            Form::Text(text) | Form::Number(text) if may_be_number(text) => {
                // Go reads `010` as octal here, and releases differ on `1.5`.
                let is_plain = |it: &f64| {
                    to == "~float64"
                        || it.to_string() == text && it.abs() < 1e15 && it.fract() == 0.0
                };
                text.parse().ok().filter(is_plain).ok_or(Stop::NotRendered)
            }
            Form::Int(..) => Err(Stop::NotRendered),
            _ => Ok(0.0),
        };
        match (to, datum.form) {
            ("~int64", Form::Int(..)) | ("~string?", Form::Nil) => Ok(datum),
            ("~int64", Form::Float(number)) if number.is_nan() || number.abs() > 9e18 => {
                Err(Stop::NotRendered)
            }
            ("~int64", _) => Ok(Form::Int(number(datum)? as i64, "int64").into()),
            ("~float64", _) => Ok(Form::Float(number(datum)?).into()),
            ("~string" | "~string?", _) => self.shown(datum).and_then(|it| self.new_text(&it)),
            ("~[]string", _) => {
                let elements = if let Form::List(_, all) = datum.known()? { all } else { &[datum] };
                let present = elements.iter().filter(|it| !matches!(it.form, Form::Nil));
                let texts: Done<Vec<_>> = present.map(|it| self.cast("~string", *it)).collect();
                self.new_list("[]string", &texts?)
            }
            _ => Ok(datum),
        }
    }

    fn export(&mut self, datum: Datum<'a>, unknown: &mut Option<&'a str>) -> Done<'a, Value<'a>> {
        let (machine, site) = (self.call.machine, self.call.site);
        self.marks.is_secret |= datum.is_secret;
        let data = match datum.form {
            Form::Nil | Form::NilPointer(_) => Data::Null,
            Form::Bool(flag) => Data::Bool(flag),
            Form::Int(number, _) => Data::Int(number),
            Form::Float(number) => Data::number(number).ok_or(Stop::NotRendered)?,
            Form::Text(text) | Form::Number(text) => {
                self.call.spend(text.len() / 64)?;
                machine.text(text)
            }
            Form::List(_, elements) => {
                let all = elements.iter().map(|it| self.nested(|run| run.export(*it, unknown)));
                machine.list(all.collect::<Done<Vec<_>>>()?)
            }
            Form::Map(_, table) | Form::Struct(_, table) => {
                // A struct is of use even if a sample leaves some of its fields out.
                let mut ignored = None;
                let unknown = if let Form::Map(..) = datum.form { unknown } else { &mut ignored };
                let mut members = Vec::new();
                self.call.spend(self.tables[table].len())?;
                for (key, it) in self.tables[table].clone() {
                    let value = self.nested(|run| run.export(it, unknown))?;
                    members.push((machine.names.intern(key), site, State::Done(value)));
                }
                machine.table(members, site).data
            }
            Form::Unknown(it) => {
                unknown.get_or_insert(it.shown);
                Data::Null
            }
        };
        Ok(data.at(site))
    }

    /// `shown` is the placeholder for the value, from which those of its missing parts are made.
    pub fn import(&mut self, value: Value<'a>, of_type: &'a str, shown: &'a str) -> Done<'a> {
        let (machine, sort) = (self.call.machine, self.sort_of(of_type));
        let named = |usual| if sort == Sort::Any { usual } else { of_type };
        let form = match (value.data, sort) {
            (Data::Null, _) => return Ok(self.unknown(of_type, shown)),
            (Data::Text(text), _) => Form::Text(text.text),
            (Data::Bool(flag), Sort::Any | Sort::Bool) => Form::Bool(flag),
            (Data::Int(number), Sort::Int) => Form::Int(number, of_type),
            (Data::Int(_) | Data::Float(_), Sort::Float) => {
                Form::Float(value.as_f64().unwrap_or_default())
            }
            (Data::List(elements), _) => {
                let (element, mut all) = (self.parts_of(of_type).1, Vec::new());
                for it in machine.elements(elements)? {
                    all.push(self.nested(|run| run.import(it, element, shown))?);
                }
                return self.new_list(named(ANY_LIST), &all);
            }
            (Data::Record(_), Sort::Struct) => return self.import_struct(value, of_type, shown),
            (Data::Record(record), _) => {
                let (element, mut table) = (self.parts_of(of_type).1, Table::new());
                for member in machine.members(record)? {
                    let (key, it) = (member.name.as_str(), machine.force(&member.value)?);
                    let shown = self.placeholder(&[shown, ".", key])?;
                    table.insert(key, self.nested(|run| run.import(it, element, shown))?);
                }
                return self.new_map(named(ANY_MAP), table);
            }
            _ => {
                let text = self.keep(&value.scalar_text().ok_or(Stop::NotRendered)?)?;
                if sort == Sort::Any { Form::Number(text) } else { Form::Text(text) }
            }
        };
        Ok(Datum { is_secret: value.is_secret(), ..form.into() })
    }

    fn import_struct(&mut self, record: Value<'a>, of_type: &'a str, shown: &'a str) -> Done<'a> {
        let (library, mut table) = (self.library, Table::new());
        let printed = library.about(of_type, "prints").and_then(Value::as_str);
        for name in library.names(of_type, "fields") {
            let value = library.part(record, name).unwrap_or(Data::Null.at(self.call.site));
            let shown =
                if printed == Some(name) { shown } else { self.placeholder(&[shown, ".", name])? };
            let of_type = library.field_type(of_type, name).unwrap_or("any");
            table.insert(name, self.nested(|run| run.import(value, of_type, shown))?);
        }
        Ok(Form::Struct(of_type, self.new_table(table)?).into())
    }
}

/// sprig takes any other text for zero.
fn may_be_number(text: &str) -> bool {
    let has_digit = text.contains(|it: char| it.is_ascii_digit());
    let starts_as_one = text.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it));
    has_digit && starts_as_one && text.matches('.').count() < 2 || text.parse::<f64>().is_ok()
}
