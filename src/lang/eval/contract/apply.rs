//! Applies the contracts of a field, a `let` or a parameter to its value.

use smallvec::SmallVec;

use super::test::{Demands, Trial};
use super::{Contract, Kind, is_list_contract, is_nullable, is_schema};
use crate::lang::eval::record::{Flags, Part};
use crate::lang::eval::{Data, Fault, Machine, Outcome, Place, Record, State, Thunk, Value};
use crate::lang::source::Site;

#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub contract: Value<'a>,
    /// Record contracts with the same number form one schema. Others each stay closed.
    pub schema: u32,
    pub is_late: bool,
    /// The error of a condition around it.
    pub if_fault: Option<Fault>,
}

pub type Contracts<'a> = SmallVec<[Applied<'a>; 3]>;

impl<'a> From<Value<'a>> for Applied<'a> {
    fn from(contract: Value<'a>) -> Applied<'a> {
        Applied { contract, schema: 0, is_late: false, if_fault: None }
    }
}

impl<'a> Machine<'a> {
    /// A record that already has a place keeps it, so that errors call it by its own path.
    pub fn apply(
        &self,
        contract: Value<'a>,
        value: Value<'a>,
        place: Place<'a>,
    ) -> Outcome<Value<'a>> {
        let own = value
            .as_record()
            .map(|record| record.place.get())
            .filter(|own| matches!(own, Place::Field(..) | Place::Element(..)));
        let checked = self.apply_all(&[contract.into()], value, place)?;
        checked.as_record().zip(own).inspect(|(record, own)| record.place.set(*own));
        Ok(checked)
    }

    pub(in crate::lang::eval) fn apply_all(
        &self,
        contracts: &[Applied<'a>],
        mut value: Value<'a>,
        place: Place<'a>,
    ) -> Outcome<Value<'a>> {
        let is_allowed_null = value.is_null() && self.is_nullable(contracts);
        let mut schemas: SmallVec<[(u32, Part); 4]> = SmallVec::new();
        let mut elements: SmallVec<[(&Applied, &Thunk, bool); 2]> = SmallVec::new();
        let (mut late, mut objector) = (None, None);
        for applied in contracts {
            let mut demands = Demands::default();
            let refusal = self.test(
                applied.contract,
                Trial { value, is_late: applied.is_late, is_allowed_null },
                &mut demands,
            );
            match (refusal, applied.if_fault) {
                (Ok(None), _) => {}
                (_, Some(fault)) | (Err(fault), _) => return Err(fault),
                (Ok(Some(refusal)), None) if refusal.is_late => {
                    late = late.or(Some((applied, refusal.part)))
                }
                (Ok(Some(refusal)), None) => {
                    self.refuse(
                        self.violation(place, value, applied.contract, refusal.part, contracts),
                        false,
                    )?;
                }
            }
            for &(record, is_late) in &demands.schemas {
                schemas.push((
                    applied.schema,
                    Part {
                        record,
                        flags: Flags { is_late, ..Flags::default() },
                        if_fault: applied.if_fault,
                    },
                ));
            }
            for &(element, is_late) in &demands.elements {
                elements.push((applied, element, is_late));
            }
            objector = objector.or(demands.objector.map(|it| (it, applied.is_late)));
            if demands.is_secret && !value.is_secret() {
                self.hide(value.origin);
                value = self.conceal(value);
            }
        }
        if let Some((applied, part)) = late {
            self.refuse(self.violation(place, value, applied.contract, part, contracts), true)?;
        }

        match value.data {
            Data::Record(record) if !schemas.is_empty() => {
                value.data = Data::Record(self.under_schemas(record, &mut schemas))
            }
            Data::List(list) if !list.is_empty() && !elements.is_empty() => {
                let contracts: Contracts =
                    self.all(elements.into_iter().map(|(applied, element, is_late)| {
                        Ok(Applied { contract: self.force(element)?, is_late, ..*applied })
                    }))?;
                value.data = self
                    .deeper(value.site(), || Ok(self.apply_to_elements(&contracts, list, place)))?;
            }
            _ => {}
        }
        value.settle(place);
        if let Some((objector, is_late)) = objector.filter(|_| !value.is_null()) {
            self.hear_objection(*objector, value, place, is_late)?;
        }
        Ok(value)
    }

    fn under_schemas(
        &self,
        record: &'a Record<'a>,
        schemas: &mut [(u32, Part<'a>)],
    ) -> &'a Record<'a> {
        schemas.sort_by_key(|(schema, _)| *schema);
        let mut parts: SmallVec<[Part; 4]> = SmallVec::from_elem(record.into(), 1);
        for joined in schemas.chunk_by(|first, second| first.0 == second.0) {
            let part = match joined {
                [(_, only)] => *only,
                _ => self
                    .merge_parts(
                        &joined.iter().map(|(_, part)| *part).collect::<SmallVec<[Part; 4]>>(),
                    )
                    .into(),
            };
            let part =
                Part { flags: Flags { is_schema: true, is_closed: true, ..part.flags }, ..part };
            parts.extend((!record.has_schema(&part)).then_some(part));
        }
        self.merge_parts(&parts)
    }

    /// A bad element is reported at once and stays in the list, so that the others are checked too.
    fn apply_to_elements(
        &self,
        contracts: &[Applied<'a>],
        list: &'a &'a [Thunk<'a>],
        place: Place<'a>,
    ) -> Data<'a> {
        if contracts.iter().all(|applied| {
            matches!(applied.contract.data, Data::Contract(Contract::Kind(Kind::Any)))
        }) {
            return Data::List(list);
        }
        let place = &*self.arena.alloc(place);
        self.lazy_list(list.iter().enumerate().map(|(index, element)| {
            let check = |value| {
                self.apply_all(contracts, value, Place::Element(place, index as u32))
                    .inspect_err(|fault| self.report(*fault))
            };
            State::from(self.force(element).and_then(check))
        }))
    }

    pub(in crate::lang::eval) fn is_nullable(&self, contracts: &[Applied<'a>]) -> bool {
        contracts.iter().any(|applied| self.any_conjunct(applied.contract, false, &is_nullable))
    }

    pub(super) fn all_accept(&self, contracts: &[Applied<'a>], value: Value<'a>) -> Outcome<bool> {
        let trial = Trial {
            value,
            is_late: false,
            is_allowed_null: value.is_null() && self.is_nullable(contracts),
        };
        for applied in contracts {
            if self.test(applied.contract, trial, &mut Demands::default())?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Null, `[]` or `{}`, if the contracts of a field with no value allow one.
    pub(in crate::lang::eval) fn value_when_unset(
        &self,
        contracts: &[Applied<'a>],
    ) -> Outcome<Option<Value<'a>>> {
        let has = |test: &dyn Fn(Value<'a>) -> bool| {
            contracts.iter().any(|applied| self.any_conjunct(applied.contract, false, test))
        };
        let null = Data::Null.at(Site::NONE);
        let empty = match self.all_accept(contracts, null)? {
            true => return Ok(Some(null)),
            false if has(&is_list_contract) => self.list([]),
            false if has(&is_schema) => Data::Record(self.merge(&[])),
            false => return Ok(None),
        };
        Ok(self.all_accept(contracts, empty.at(Site::NONE))?.then_some(empty.at(Site::NONE)))
    }
}
