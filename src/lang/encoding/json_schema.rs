//! The schema of what `encode` makes. Every key is nullable, since nulls are left out.

use indexmap::IndexMap;

use crate::lang::eval::{
    Block, Contract, Data, Described, Form, Kind, Machine, Outcome, Record, Shape, State, Thunk,
    Type, Value,
};
use crate::lang::source::Site;

pub fn json_schema<'a>(
    machine: &Machine<'a>,
    schema: &'a Record<'a>,
    site: Site,
) -> Outcome<Value<'a>> {
    Deriver { machine, site }.block(machine.describe(schema)?)
}

#[derive(Clone, Copy)]
struct Deriver<'m, 'a> {
    machine: &'m Machine<'a>,
    /// The declaration that the contracts come from, for errors to show.
    site: Site,
}

impl<'a> Deriver<'_, 'a> {
    fn block(self, block: &'a Block<'a>) -> Outcome<Value<'a>> {
        let mut keys = IndexMap::new();
        for field in block.fields {
            let deriver = Deriver { site: field.site, ..self };
            for outlet in field.outlets {
                let contract =
                    self.machine.deeper(field.site, || deriver.outlet(field, outlet.form))?;
                let nullable =
                    deriver.contract(Contract::Nullable(Thunk::new(State::Done(contract))));
                keys.entry(outlet.key).or_insert((outlet.key, field.site, State::Done(nullable)));
            }
        }
        Ok(Data::Record(self.machine.schema(keys.into_values().collect(), self.site)).at(self.site))
    }

    fn outlet(self, field: &'a Described<'a>, form: Form<'a>) -> Outcome<Value<'a>> {
        Ok(match (form, self.machine.shape(&field.value)?) {
            _ if field.bare.is_some() => self.map(self.contract(Contract::Kind(Kind::Any))),
            (Form::Listed, _) => self.list(self.value(&field.value)?),
            (Form::ByName, Shape::Map(element) | Shape::List(element)) => {
                self.map(self.value(element)?)
            }
            (Form::First(_), Shape::Map(element) | Shape::List(element)) => self.value(element)?,
            _ => self.value(&field.value)?,
        })
    }

    fn value(self, of: &Type<'a>) -> Outcome<Value<'a>> {
        let kind = match self.machine.shape(of)? {
            Shape::Any => Kind::Any,
            Shape::Bool => Kind::Bool,
            Shape::Int | Shape::Duration => Kind::Int,
            Shape::Number => Kind::Number,
            Shape::String | Shape::Scalar => Kind::String,
            Shape::Block(block) => return self.block(block),
            Shape::Map(element) if !matches!(self.machine.shape(element)?, Shape::Block(_)) => {
                return Ok(self.map(self.value(element)?));
            }
            Shape::Map(element) | Shape::List(element) => {
                return Ok(self.list(self.value(element)?));
            }
        };
        Ok(self.contract(Contract::Kind(kind)))
    }

    fn contract(self, contract: Contract<'a>) -> Value<'a> {
        self.machine.contract(contract).at(self.site)
    }

    fn list(self, element: Value<'a>) -> Value<'a> {
        self.contract(Contract::List(&self.machine.thunks([State::Done(element)])[0]))
    }

    fn map(self, element: Value<'a>) -> Value<'a> {
        Data::Record(self.machine.map_of(&self.machine.thunks([State::Done(element)])[0]))
            .at(self.site)
    }
}
