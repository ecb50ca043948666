//! Contracts. A record is a schema, and any other plain value accepts itself.

mod advice;
mod apply;
mod inputs;
mod phrases;
mod test;

pub use apply::{Applied, Contracts};

use super::{Data, Machine, Outcome, Record, Thunk, Value};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::resolve::ir::Comparison;
use crate::lang::source::Site;
use crate::lang::stack::with_stack;

/// What is in a cell is computed only when a value needs it: so a block that a job leaves out is
/// never loaded, and a schema can refer to itself.
pub enum Contract<'a> {
    Kind(Kind),
    Bound(Comparison, Thunk<'a>),
    Both(Value<'a>, Value<'a>),
    /// None of the alternatives is a union itself.
    Either(&'a [Value<'a>]),
    Nullable(Thunk<'a>),
    List(&'a Thunk<'a>),
    /// A description, a function, and help for a value that fails.
    Satisfies(Value<'a>, Value<'a>, Option<&'a str>),
    /// The host would take the value, so a lenient run only warns.
    Late(Value<'a>),
    /// Accepts anything, and tells something to the code that reads schemas. One that holds a
    /// function is asked about each value but null, and may object with a rule's message.
    Note(Value<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Any,
    Bool,
    String,
    Number,
    Int,
    Nat,
    Duration,
    Secret,
}

impl<'a> Machine<'a> {
    pub fn contract(&self, contract: Contract<'a>) -> Data<'a> {
        Data::Contract(self.arena.alloc(contract))
    }

    pub(in crate::lang) fn union(&self, operands: &[Value<'a>], site: Site) -> Outcome<Data<'a>> {
        let mut alternatives = Vec::new();
        for operand in operands {
            match operand.data {
                Data::Contract(Contract::Either(inner)) => alternatives.extend_from_slice(inner),
                _ => alternatives.push(*operand),
            }
        }
        self.spend_and_allocate(alternatives.len(), size_of_val(&alternatives[..]), site)?;
        for (kind, is_of_kind) in
            [("record", is_schema as fn(Value) -> bool), ("list", is_list_contract)]
        {
            let mut shapes = alternatives
                .iter()
                .filter(|alternative| self.any_conjunct(**alternative, false, &is_of_kind));
            if let (Some(first), Some(second)) = (shapes.next(), shapes.next()) {
                let problem = Problem::new(
                    Code::BadContract,
                    format!("a union may hold only one {kind} alternative"),
                );
                let help = match kind {
                    "record" => "write one schema, with `if` for the fields that vary",
                    _ => "write one `List(A | B)`",
                };
                let problem = self.locate(problem.help(help), site, "this has two", self.top);
                let label = |problem, shape: &Value| {
                    self.also_elsewhere(problem, shape.site(), "one of them")
                };
                return Err(self.fault([first, second].into_iter().fold(problem, label)));
            }
        }
        Ok(self.contract(Contract::Either(self.arena.alloc_slice_copy(&alternatives))))
    }

    /// For a `Map`, the contract of its values.
    pub(in crate::lang) fn element_of(&self, record: &'a Record<'a>) -> Option<Value<'a>> {
        self.instance(record).ok().filter(|instance| instance.ids().is_empty())?;
        self.declarations(record).ok()?.first().map(|pattern| pattern.contract)
    }

    /// The contracts that others are made of, at any depth. Schemas that name fields are not opened.
    pub(in crate::lang) fn leaves(&self, contracts: &[Value<'a>]) -> Vec<Value<'a>> {
        const MOST_PARTS: usize = 2_000;
        let mut pending: Vec<Value> = contracts.iter().rev().copied().collect();
        let mut leaves = Vec::new();
        for _ in 0..MOST_PARTS {
            let Some(contract) = pending.pop() else { break };
            self.charge(1);
            match contract.data {
                Data::Contract(Contract::Both(left, right)) => pending.extend([*right, *left]),
                Data::Contract(Contract::Either(choices)) => pending.extend(choices.iter().rev()),
                Data::Contract(Contract::Late(inner)) => pending.push(*inner),
                Data::Contract(Contract::Nullable(inner) | &Contract::List(inner)) => {
                    pending.extend(self.force(inner).ok())
                }
                Data::Record(record) if let Some(element) = self.element_of(record) => {
                    pending.push(element)
                }
                _ => leaves.push(contract),
            }
        }
        leaves
    }

    /// Whether these contracts make a value, or each of its elements, a `Secret`.
    pub(in crate::lang) fn ask_for_secret(&self, contracts: &[Value<'a>]) -> bool {
        let is_secret =
            |leaf: &Value| matches!(leaf.data, Data::Contract(Contract::Kind(Kind::Secret)));
        self.leaves(contracts).iter().any(is_secret)
    }

    /// The contract and every part that `&` joins in it.
    pub(in crate::lang) fn conjuncts(
        &self,
        contract: Value<'a>,
        through_null: bool,
    ) -> Vec<Value<'a>> {
        let parts = std::cell::RefCell::new(Vec::new());
        self.any_conjunct(contract, through_null, &|part| {
            parts.borrow_mut().push(part);
            false
        });
        parts.into_inner()
    }

    /// Whether a part that `&` joins passes the test. `through_null` looks inside `T?` too.
    pub(super) fn any_conjunct(
        &self,
        contract: Value<'a>,
        through_null: bool,
        test: &dyn Fn(Value<'a>) -> bool,
    ) -> bool {
        let inner = |part: Value<'a>| with_stack(|| self.any_conjunct(part, through_null, test));
        test(contract)
            || match contract.data {
                Data::Contract(Contract::Both(left, right)) => {
                    self.spend(1, Site::NONE).is_ok() && (inner(*left) || inner(*right))
                }
                Data::Contract(Contract::Late(part)) => inner(*part),
                Data::Contract(Contract::Nullable(part)) if through_null => {
                    self.deeper(Site::NONE, || Ok(inner(self.force(part)?))) == Ok(true)
                }
                _ => false,
            }
    }
}

fn is_schema(contract: Value) -> bool {
    matches!(contract.data, Data::Record(_))
}

fn is_list_contract(contract: Value) -> bool {
    matches!(contract.data, Data::Contract(Contract::List(_)))
}

/// `T?`, `null`, or a union with one of those.
fn is_nullable(contract: Value) -> bool {
    match contract.data {
        Data::Null | Data::Contract(Contract::Nullable(_)) => true,
        Data::Contract(Contract::Either(alternatives)) => {
            alternatives.iter().copied().any(is_nullable)
        }
        _ => false,
    }
}
