//! The types of a record's fields, and of a list's elements.
//!
//! Fields are late-bound. A contract holds whatever is merged in, so it can always be trusted. A
//! value can be trusted only in a final record, or if nothing in the program could override it.

use super::facts::Context;
use super::layers::{Found, Shape, Source, Writes};
use super::model::{Items, Kinds, Type};
use super::scope::Scope;
use super::{Checker, id};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Braces, Element, Mode, Reach, Step};
use crate::lang::stack::with_stack;

/// Why a record has no such field.
#[derive(Clone, Copy)]
pub struct Lack<'a> {
    /// What lists the fields that it does have.
    pub shape: &'a Shape<'a>,
    /// Whether that is a contract, and not how the value happens to be written.
    pub is_declared: bool,
}

fn gives_value(found: &&Found) -> bool {
    !matches!(found.write.mode, Mode::Contract | Mode::KeyContract)
}

impl<'a> Checker<'_, 'a> {
    /// A read is wrong only if none of the records that it may be made of has the field.
    pub(super) fn field(&self, record: Type<'a>, name: Name<'a>) -> Result<Type<'a>, Lack<'a>> {
        match record {
            Type::Record(shape) => {
                self.lack(shape, name).map_or_else(|| Ok(self.member(shape, name)), Err)
            }
            Type::Either(parts) | Type::Branches(parts) => {
                let records = parts.types.iter().filter(|part| part.kinds().meets(Kinds::RECORD));
                let fields: Vec<_> = records.map(|part| self.field(*part, name)).collect();
                match fields[..] {
                    [Err(lack), ..] if fields.iter().all(Result::is_err) => Err(lack),
                    _ => Ok(self.either(fields.into_iter().flatten())),
                }
            }
            Type::All(_) | Type::Late(_) => match self.schema_of(record) {
                Some(schema) => self.field(Type::Record(schema.meeting), name),
                None => Ok(Type::Unknown),
            },
            _ => Ok(Type::Unknown),
        }
    }

    fn lack(&self, shape: &'a Shape<'a>, name: Name<'a>) -> Option<Lack<'a>> {
        let flat = self.flat(shape);
        if self.names(shape, name) {
            return None;
        }
        if let Some(schema) = flat.schemas.iter().find(|schema| self.refuses(schema, name, 0)) {
            return Some(Lack { shape: schema, is_declared: true });
        }
        (shape.is_final && !flat.is_partial && !flat.has_computed)
            .then_some(Lack { shape, is_declared: shape.is_input })
    }

    pub(super) fn member(&self, shape: &'a Shape<'a>, name: Name<'a>) -> Type<'a> {
        let key = (id(shape), name);
        if let Some(known) = self.members.borrow().get(&key) {
            return *known;
        }
        self.members.borrow_mut().insert(key, Type::Unknown);
        let known = with_stack(|| self.find_member(shape, name));
        self.members.borrow_mut().insert(key, known);
        known
    }

    fn find_member(&self, shape: &'a Shape<'a>, name: Name<'a>) -> Type<'a> {
        let flat = self.flat(shape);
        let writes = self.writes(shape, Some(name), &|scope, slot| self.decide(scope, slot));
        let mut contract = self.contract_among(shape, &writes);
        // Braces that are joined to other schemas share a field's contract with them.
        let is_own = |found: &Found| found.write.mode == Mode::Contract && !found.is_schema;
        if !shape.is_final && writes.iter().any(is_own) || self.is_ruled(shape, name, contract) {
            contract = self.all([contract, Type::Unknown]);
        }
        let is_sole = match writes.iter().filter(gives_value).collect::<Vec<_>>()[..] {
            [Found { write, is_sure: true, .. }] => {
                write.mode == Mode::Define && self.times_written(name) <= 1
            }
            _ => false,
        };
        let is_final = shape.is_final && !flat.is_partial && !flat.has_computed;
        let is_inputs = name == self.machine.var;
        let value = match self.join_values(shape, &writes) {
            _ if contract.kinds() != Kinds::ANY && !contract.kinds().meets(Kinds::RECORD) => {
                Type::Unknown
            }
            known if is_final && !shape.is_input => known,
            Type::Literal(value) if value.is_null() => Type::Unknown,
            Type::Record(record) if is_sole && !shape.is_input && !is_inputs => {
                Type::Record(self.shape(record.source, false))
            }
            known if is_sole && !shape.is_input && !is_inputs => self.unsettled(known),
            Type::Record(record) => {
                let unknown = self.shape(Source::Unknown, false);
                Type::Record(self.shape(Source::With(record, unknown), false))
            }
            _ => Type::Unknown,
        };
        match (self.under(contract, value), value) {
            (Type::Record(_), Type::Record(own)) if is_inputs => {
                let schema = self.schema_of(contract).map(|schema| schema.schema);
                let parts: Vec<_> = schema.into_iter().chain([own]).collect();
                let all = self.shape(Source::Merge(self.keep(&parts)), false);
                Type::Record(self.as_inputs(all, is_final))
            }
            (Type::Record(record), _) if is_inputs || shape.is_input => {
                Type::Record(self.as_inputs(record, false))
            }
            (known, _) => known,
        }
    }

    /// Whether one of the user's rules reads a nullable field, and so may rule null out.
    fn is_ruled(&self, shape: &'a Shape<'a>, name: Name<'a>, contract: Type<'a>) -> bool {
        let has_rule = |braces: &Braces<'a>| {
            let reads_it = |reach: &Reach| {
                reach.whole
                    || reach.others.contains(&name)
                    || reach.fields.iter().any(|at| braces.fields[*at as usize].name == name)
            };
            !braces.site.is_stdlib()
                && braces.rules.iter().any(|step| match step {
                    Step::Rule(rule) => reads_it(&rule.reach),
                    _ => true,
                })
        };
        contract.kinds().meets(Kinds::NULL)
            && !contract.is_any()
            && self.flat(shape).layers.iter().any(|layer| layer.is_schema && has_rule(layer.braces))
    }

    /// A record among these alternatives may yet get more fields.
    fn unsettled(&self, known: Type<'a>) -> Type<'a> {
        match known {
            Type::Record(record) => Type::Record(self.shape(record.source, false)),
            Type::Branches(sides) => {
                self.branches(self.unsettled(sides.types[0]), self.unsettled(sides.types[1]))
            }
            Type::Either(_) | Type::Items(_) | Type::List(_) => match known.kinds() {
                Kinds::LIST if !matches!(known, Type::Items(_)) => self.list_of(Type::Unknown),
                Kinds::LIST => known,
                kinds if kinds.meets(Kinds::RECORD | Kinds::LIST) => Type::Unknown,
                _ => known,
            },
            _ => known,
        }
    }

    /// What the layers write for a field, before its contracts.
    pub(super) fn written(&self, shape: &'a Shape<'a>, name: Name<'a>) -> Type<'a> {
        let key = (id(shape), name);
        if let Some(known) = self.written.borrow().get(&key) {
            return *known;
        }
        let known = self.join_values(shape, &self.writes(shape, Some(name), &|_, _| None));
        self.written.borrow_mut().insert(key, known);
        known
    }

    fn join_values(&self, shape: &'a Shape<'a>, writes: &Writes<'a>) -> Type<'a> {
        let infer = |found: &Found<'a>| match found.write.mode {
            Mode::Append | Mode::Remove => self.list_of(Type::Unknown),
            Mode::Unset => Type::Unknown,
            _ => self.infer(found.write.value, Context::inferring(found.scope)),
        };
        let values: Vec<_> =
            writes.iter().filter(gives_value).map(|found| (found, infer(found))).collect();
        match values[..] {
            [(_, only)] => return only,
            _ if values.is_empty() || values.iter().any(|(_, x)| x.kinds() != Kinds::RECORD) => {
                return self.either(values.into_iter().map(|(_, known)| known));
            }
            _ => {}
        }
        let part = |(found, known): &(&Found, Type<'a>)| match self.shape_of(*known) {
            part if found.is_sure => part,
            part => self.shape(Source::Perhaps(part), part.is_final),
        };
        let parts: Vec<_> = values.iter().map(part).collect();
        let is_final = parts.iter().all(|part| part.is_final);
        Type::Record(match self.flat(shape).has_with {
            true => parts[1..]
                .iter()
                .fold(parts[0], |base, part| self.shape(Source::With(base, part), is_final)),
            false => self.shape(Source::Merge(self.keep(&parts)), is_final),
        })
    }

    /// What a value is known to be once a contract has been applied to it.
    pub(super) fn under(&self, contract: Type<'a>, value: Type<'a>) -> Type<'a> {
        match (self.schema_of(contract), value) {
            _ if contract.is_any() => value,
            (Some(schema), Type::Record(own)) if !(schema.is_late && self.is_lenient()) => {
                let parts = [self.shape(Source::Schema(schema.schema), false), own];
                Type::Record(self.shape(Source::Merge(self.keep(&parts)), own.is_final))
            }
            _ if self.is_lenient() && contract.find(&|part| part.as_late()).is_some() => {
                Type::Unknown
            }
            _ => contract,
        }
    }

    /// In a call that is followed, an argument says more than a contract that only tests it.
    pub(super) fn passed(&self, contract: Type<'a>, argument: Type<'a>) -> Type<'a> {
        let may_add = |contract: Type<'a>| {
            let adds = |part| matches!(part, Type::Record(_) | Type::Unknown).then_some(());
            contract.find(&adds).is_some()
        };
        let element = self.element_contract(contract).map(|(element, _)| element);
        let has_depth = element.is_some_and(|x| may_add(x) || self.element_contract(x).is_some());
        match argument {
            Type::Literal(_) => argument,
            Type::Unknown => self.under(contract, argument),
            _ if may_add(contract) || has_depth => self.under(contract, argument),
            _ => argument,
        }
    }

    pub(super) fn is_lenient(&self) -> bool {
        self.machine.settings.lenient
    }

    /// The type of a field whose name is not known.
    pub(super) fn any_member(&self, record: Type<'a>) -> Type<'a> {
        let shape = match self.without_null(record) {
            Type::Record(shape) => shape,
            other => match self.schema_of(other) {
                Some(schema) => schema.meeting,
                None => return Type::Unknown,
            },
        };
        let contract = self.contract_among(shape, &self.writes(shape, None, &|_, _| None));
        // A field's own contract is joined to the patterns', and may name more.
        let has_own_contracts = self
            .flat(shape)
            .layers
            .iter()
            .any(|layer| layer.is_schema && !layer.braces.fields.is_empty());
        if has_own_contracts { Type::Unknown } else { self.under(contract, Type::Unknown) }
    }

    pub(super) fn element_of(&self, list: Type<'a>) -> Type<'a> {
        match list {
            Type::Items(items) => self.element_of_items(items),
            Type::List(element) => self.force(element),
            Type::Either(parts) | Type::Branches(parts) => {
                let lists = parts.types.iter().filter(|part| part.kinds().meets(Kinds::LIST));
                self.either(lists.map(|part| self.element_of(*part)))
            }
            _ => self.element_contract(list).map_or(Type::Unknown, |(element, _)| element),
        }
    }

    fn element_of_items(&self, items: &'a Items<'a>) -> Type<'a> {
        if let Some(known) = items.element.get() {
            return *known;
        }
        let each = items.elements.iter().map(|element| self.item_type(element, items.scope));
        let known = if self.afford(1) { with_stack(|| self.either(each)) } else { Type::Unknown };
        *items.element.get_or_init(|| known)
    }

    fn item_type(&self, element: &'a Element<'a>, scope: &'a Scope<'a>) -> Type<'a> {
        let cx = Context::inferring(scope);
        with_stack(|| match *element {
            Element::Value(value) => self.infer(value, cx),
            // The condition may be what keeps some kinds out.
            Element::If(_, body) => self.without_null(self.item_type(body, scope)),
            Element::For(source, body) => {
                self.item_type(body, self.turn(source, self.infer(source, cx), scope, &[]))
            }
        })
    }
}
