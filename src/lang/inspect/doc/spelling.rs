//! Contracts in the language's notation, with private names spelt out and the stdlib's notes left out.

use super::entries::Reader;
use crate::lang::eval::{Contract, Data, Kind, Record, Thunk, Value};

/// A contract may contain itself.
const DEEPEST_CONTRACT: usize = 12;
const MOST_ELEMENTS: usize = 8;
const LONGEST_SPELLING: usize = 2_000;

/// How loosely a spelling holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Atom,
    Bound,
    Both,
    Either,
}

#[derive(PartialEq)]
struct Spelt(String, Binding);

impl Spelt {
    fn at_most(self, binding: Binding) -> String {
        if self.1 > binding { format!("({})", self.0) } else { self.0 }
    }
}

/// None if there is no part.
fn join(parts: impl Iterator<Item = Spelt>, binding: Binding) -> Option<Spelt> {
    let (mut distinct, mut length) = (Vec::new(), 0);
    for part in parts {
        length += part.0.len();
        if length > LONGEST_SPELLING {
            distinct.push(Spelt("…".to_owned(), Binding::Atom));
            break;
        } else if !distinct.contains(&part) {
            distinct.push(part);
        }
    }
    if distinct.len() < 2 {
        return distinct.pop();
    }
    // `A & B | C` is right, but hard to read.
    let wrap = |part: Spelt| if part.1 == binding { part.0 } else { part.at_most(Binding::Bound) };
    let parts: Vec<String> = distinct.into_iter().map(wrap).collect();
    Some(Spelt(parts.join(if binding == Binding::Both { " & " } else { " | " }), binding))
}

impl<'a> Reader<'_, 'a> {
    /// What all of them ask together.
    pub fn spell(&self, contracts: &[Value<'a>]) -> String {
        let parts = contracts.iter().filter_map(|contract| self.spelt(*contract, 0));
        join(parts, Binding::Both).map_or("Any".to_owned(), |spelt| spelt.0)
    }

    /// None if it asks nothing.
    fn spelt(&self, contract: Value<'a>, depth: usize) -> Option<Spelt> {
        let machine = self.machine;
        let atom = |text: String| Some(Spelt(text, Binding::Atom));
        let inner = |part: Value<'a>| self.spelt(part, depth + 1);
        let forced = |thunk: &'a Thunk<'a>| match machine.force(thunk) {
            Ok(part) => inner(part),
            Err(_) => atom("…".to_owned()),
        };
        let any = |spelt: Option<Spelt>| spelt.map_or("Any".to_owned(), |spelt| spelt.0);
        let compound = match contract.data {
            _ if depth > DEEPEST_CONTRACT => return atom("…".to_owned()),
            Data::Contract(compound) => compound,
            Data::Record(record) => {
                return atom(match machine.element_of(record) {
                    Some(element) => format!("Map({})", any(inner(element))),
                    None => self.schema(record),
                });
            }
            Data::List(list) if list.len() > MOST_ELEMENTS || depth > 2 => {
                return atom("[…]".into());
            }
            Data::List(list) => {
                let elements: Vec<String> = list.iter().map(|it| any(forced(it))).collect();
                return atom(format!("[{}]", elements.join(", ")));
            }
            _ => return atom(machine.show(contract)),
        };
        match compound {
            Contract::Note(_) => None,
            Contract::Late(part) => inner(*part),
            Contract::Kind(kind) => atom(name(*kind).to_owned()),
            Contract::Bound(..) => Some(Spelt(self.source_at(contract.site()), Binding::Bound)),
            Contract::Satisfies(description, ..) => {
                atom(format!("<{}>", description.as_str().filter(|_| !description.is_secret())?))
            }
            Contract::List(element) => atom(format!("List({})", any(forced(element)))),
            Contract::Nullable(part) => atom(forced(part)?.at_most(Binding::Atom) + "?"),
            Contract::Both(..) => {
                let parts = machine.conjuncts(contract, false);
                let parts = parts.into_iter().filter(|part| {
                    !matches!(part.data, Data::Contract(Contract::Both(..) | Contract::Late(_)))
                });
                let mut parts: Vec<Spelt> = parts.filter_map(inner).collect();
                // An enum of strings need not say that they are strings.
                if parts.iter().any(|part| part.1 == Binding::Either && part.0.starts_with('"')) {
                    parts.retain(|part| part.0 != "String");
                }
                join(parts.into_iter(), Binding::Both)
            }
            Contract::Either(choices) => {
                // In the stdlib's enums `""` means "not set", which is no choice to offer.
                let is_blank =
                    |choice: &Value| choice.site().is_stdlib() && choice.as_str() == Some("");
                let choices = choices.iter().copied().filter(|choice| !is_blank(choice));
                join(choices.filter_map(inner), Binding::Either)
            }
        }
    }

    fn schema(&self, record: &'a Record<'a>) -> String {
        let has_fields = self.machine.instance(record).is_ok_and(|it| !it.ids().is_empty());
        let unnamed = if has_fields { "{ … }" } else { "{ .. }" };
        self.name_of(record).map_or(unnamed, String::as_str).to_owned()
    }
}

fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Any => "Any",
        Kind::Bool => "Bool",
        Kind::String => "String",
        Kind::Number => "Number",
        Kind::Int => "Int",
        Kind::Nat => "Nat",
        Kind::Duration => "Duration",
        Kind::Secret => "Secret",
    }
}
