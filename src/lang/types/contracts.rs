//! Reads contracts: what one asks of a field or an element, and whether it could take a value.

use super::facts::Context;
use super::layers::{Decide, Shape, Source, Writes};
use super::model::{Kinds, Type};
use super::{Checker, id};
use crate::lang::eval::Kind;
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::Mode;
use crate::lang::syntax::ast::Comparison;

/// Comparing two names takes the product of their lengths.
const LONGEST_SLIP: usize = 100;

/// The record contracts within a contract, joined into one.
#[derive(Clone, Copy)]
pub struct Schema<'a> {
    pub schema: &'a Shape<'a>,
    /// Some record that meets it.
    pub meeting: &'a Shape<'a>,
    pub is_late: bool,
}

/// What a schema asks of a field.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub contract: Type<'a>,
    /// Whether it asks more under conditions.
    pub is_conditional: bool,
}

/// The part of a contract that no value of some type can meet.
#[derive(Clone, Copy)]
pub struct Refusal<'a> {
    pub part: Type<'a>,
    pub is_late: bool,
}

impl<'a> Type<'a> {
    pub(super) fn as_late(self) -> Option<Type<'a>> {
        if let Type::Late(inner) = self { Some(*inner) } else { None }
    }
}

impl<'a> Checker<'_, 'a> {
    /// What a value of this type accepts, when it is used as a contract.
    pub(super) fn as_contract(&self, value: Type<'a>) -> Type<'a> {
        match value {
            Type::Contract(contract) => *contract,
            Type::Literal(value) => Type::Choice(value),
            Type::Record(schema) => Type::Record(self.shape(Source::Meeting(schema, true), false)),
            _ => Type::Unknown,
        }
    }

    /// A file's contracts hold for the files that it is merged with, but it refuses no field.
    pub(super) fn as_open(&self, file: &'a Shape<'a>) -> Type<'a> {
        Type::Record(self.shape(Source::Meeting(file, false), false))
    }

    pub(super) fn schema_of(&self, contract: Type<'a>) -> Option<Schema<'a>> {
        match contract {
            Type::Record(meeting @ &Shape { source: Source::Meeting(schema, _), .. }) => {
                Some(Schema { schema, meeting, is_late: false })
            }
            Type::Late(inner) => Some(Schema { is_late: true, ..self.schema_of(*inner)? }),
            Type::Either(parts) => self.schema_of(sole(parts.types, Kinds::RECORD)?),
            Type::All(parts) => {
                let known = self.schemas.borrow().get(&id(parts)).copied();
                known.unwrap_or_else(|| {
                    let joined = self.join_schemas(parts.types);
                    self.schemas.borrow_mut().insert(id(parts), joined);
                    joined
                })
            }
            _ => None,
        }
    }

    fn join_schemas(&self, parts: &[Type<'a>]) -> Option<Schema<'a>> {
        let schemas: Vec<_> = parts.iter().filter_map(|part| self.schema_of(*part)).collect();
        let is_partial = parts.iter().any(|part| has_unknown(*part));
        if schemas.is_empty() || schemas.len() == 1 && !is_partial {
            return schemas.first().copied();
        }
        let unknown = is_partial.then(|| self.shape(Source::Unknown, false));
        let shapes: Vec<_> = schemas.iter().map(|part| part.schema).chain(unknown).collect();
        let schema = self.shape(Source::Merge(self.keep(&shapes)), false);
        let meeting = self.shape(Source::Meeting(schema, true), false);
        Some(Schema { schema, meeting, is_late: schemas.iter().any(|part| part.is_late) })
    }

    /// A schema that may have parts beyond the known ones refuses only what looks like a slip.
    /// `own_writes` is how often the use in question writes the name.
    pub(super) fn refuses(&self, schema: &'a Shape<'a>, name: Name<'a>, own_writes: u32) -> bool {
        let flat = self.flat(schema);
        let is_slip = || {
            let (word, most_edits) = (name.as_str(), name.as_str().len().min(8) / 4);
            let is_near = |known: &Name| {
                known.as_str().len().max(word.len()) <= LONGEST_SLIP
                    && strsim::osa_distance(known.as_str(), word) <= most_edits
            };
            self.times_written(name) <= own_writes && self.candidates(schema).iter().any(is_near)
        };
        !flat.is_open && !self.names(schema, name) && (!flat.is_partial || is_slip())
    }

    /// What a contract asks of a list's elements, and whether it is late.
    pub(super) fn element_contract(&self, contract: Type<'a>) -> Option<(Type<'a>, bool)> {
        match contract {
            Type::List(element) => Some((self.force(element), false)),
            Type::Late(inner) => Some((self.element_contract(*inner)?.0, true)),
            Type::Either(parts) => self.element_contract(sole(parts.types, Kinds::LIST)?),
            Type::All(parts) => {
                let each = parts.types.iter().filter_map(|part| self.element_contract(*part));
                let (elements, late): (Vec<_>, Vec<_>) = each.unzip();
                let unknown = has_unknown(contract).then_some(Type::Unknown);
                (!elements.is_empty())
                    .then(|| (self.all(elements.into_iter().chain(unknown)), late.contains(&true)))
            }
            _ => None,
        }
    }

    /// With no name, what the schema asks of every field.
    pub(super) fn declared(&self, schema: &'a Shape<'a>, name: Option<Name<'a>>) -> Declared<'a> {
        let name = name.filter(|name| self.names(schema, *name));
        if let Some(declared) = self.declared.borrow().get(&(id(schema), name)) {
            return *declared;
        }
        let writes = self.writes(schema, name, &|_, _| None);
        let is_conditional =
            writes.iter().any(|found| found.write.mode == Mode::Contract && !found.is_sure);
        let declared = Declared { contract: self.contract_among(schema, &writes), is_conditional };
        self.declared.borrow_mut().insert((id(schema), name), declared);
        declared
    }

    /// What a schema asks of a field in a record where its conditions go this way.
    pub(super) fn declared_if(
        &self,
        schema: &'a Shape<'a>,
        name: Option<Name<'a>>,
        decide: Decide<'_, 'a>,
    ) -> Type<'a> {
        match self.declared(schema, name) {
            Declared { contract, is_conditional: false } => contract,
            _ => self.contract_among(schema, &self.writes(schema, name, decide)),
        }
    }

    /// A contract that may or may not apply is an unknown part: it could name more fields.
    pub(super) fn contract_among(&self, shape: &'a Shape<'a>, writes: &Writes<'a>) -> Type<'a> {
        let flat = self.flat(shape);
        let is_lost = flat.schemas.iter().any(|schema| self.flat(schema).is_partial)
            || flat.schemas.is_empty() && flat.is_partial && !shape.is_final;
        let contracts = self.all(
            flat.maps.iter().map(|element| self.force(element)).chain([self.contract_in(writes)]),
        );
        match contracts {
            _ if is_lost && !contracts.is_any() => self.all([contracts, Type::Unknown]),
            _ => contracts,
        }
    }

    pub(super) fn contract_in(&self, writes: &Writes<'a>) -> Type<'a> {
        let contracts = writes.iter().filter(|found| found.write.mode == Mode::Contract);
        self.all(contracts.map(|found| match found.is_sure {
            true => {
                self.as_contract(self.infer(found.write.value, Context::inferring(found.scope)))
            }
            false => Type::Unknown,
        }))
    }

    /// None if some value of the type could meet the contract, as far as its own level goes.
    pub(super) fn refusal(&self, contract: Type<'a>, value: Type<'a>) -> Option<Refusal<'a>> {
        let whole = Refusal { part: contract, is_late: false };
        if let Type::Either(parts) | Type::Branches(parts) = value {
            let each = parts.types.iter().map(|part| self.refusal(contract, *part));
            return each.collect::<Option<Vec<_>>>()?.first().copied();
        }
        let accepts = match (contract, value) {
            (_, Type::Contract(_)) => true,
            (Type::Late(inner), _) => {
                return Some(Refusal { is_late: true, ..self.refusal(*inner, value)? });
            }
            (Type::All(parts), _) => {
                let refusals = parts.types.iter().filter_map(|part| self.refusal(*part, value));
                return refusals.min_by_key(|refusal| refusal.is_late);
            }
            (Type::Either(parts), _) => {
                let each = parts.types.iter().map(|part| self.refusal(*part, value));
                let refusals = each.collect::<Option<Vec<_>>>()?;
                let is_late = refusals.iter().any(|refusal| refusal.is_late);
                let is_narrow = |refusal: &&Refusal| matches!(refusal.part, Type::Bound(test, _) if test != Comparison::Matches || parts.types.iter().all(|part| !part.kinds().meets(Kinds::LIST)));
                let part = refusals.iter().find(is_narrow).map_or(contract, |near| near.part);
                return Some(Refusal { part, is_late });
            }
            (Type::Kind(kind, _), Type::Literal(value) | Type::Choice(value)) => {
                kind.accepts(value.data)
            }
            (Type::Choice(choice), Type::Literal(value) | Type::Choice(value)) => {
                self.machine.equal(*choice, *value) != Ok(false)
            }
            (Type::Bound(test, limit), Type::Literal(value)) => {
                value.is_null() || self.machine.meets_bound(test, *value, *limit) != Ok(Some(false))
            }
            // A path passes over a null that another contract allows.
            (Type::Record(_), _) => value.kinds().meets(Kinds::RECORD | Kinds::NULL),
            _ => contract.kinds().meets(value.kinds()),
        };
        (!accepts).then_some(whole)
    }
}

/// The one alternative that could take a value of this kind.
fn sole<'a>(alternatives: &[Type<'a>], kind: Kinds) -> Option<Type<'a>> {
    let mut takers = alternatives.iter().filter(|part| part.kinds().meets(kind));
    takers.next().copied().filter(|_| takers.next().is_none())
}

pub fn has_unknown(contract: Type) -> bool {
    contract.find(&|part| matches!(part, Type::Unknown).then_some(())).is_some()
}

pub fn is_for_secrets(contract: Type) -> bool {
    contract.find(&|part| matches!(part, Type::Kind(Kind::Secret, _)).then_some(())).is_some()
}
