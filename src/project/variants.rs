//! The other values of inputs that `check --matrix` tries.

use crate::lang::eval::{Machine, Record, Value};

/// Another value that an input can have.
pub struct Variant {
    pub name: String,
    pub value: serde_json::Value,
}

/// As `--var` takes it.
impl std::fmt::Display for Variant {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.value.as_str() {
            Some(text) => write!(out, "{}={text}", self.name),
            None => write!(out, "{}={}", self.name, self.value),
        }
    }
}

/// Each other value of each enum and Bool input.
pub fn of<'a>(machine: &Machine<'a>, root: Value<'a>) -> Vec<Variant> {
    const DEEPEST_INPUT: usize = 8;
    let inputs =
        root.as_record().and_then(|root| machine.lookup(root, machine.var).ok()??.as_record());
    let mut records: Vec<(String, &Record, usize)> =
        inputs.map(|inputs| (String::new(), inputs, 0)).into_iter().collect();
    let mut variants = Vec::new();
    while let Some((prefix, record, depth)) = records.pop() {
        let Ok(instance) = machine.instance(record) else { continue };
        for id in instance.ids() {
            let name = format!("{prefix}{}", instance.name(id).as_str());
            let Some(current) = machine.field(instance, id).transpose().map(Result::ok) else {
                continue;
            };
            if let Some(inner) =
                current.and_then(Value::as_record).filter(|_| depth < DEEPEST_INPUT)
            {
                records.push((format!("{name}."), inner, depth + 1));
            }
            let is_other = |choice: &Value<'a>| {
                current.is_none_or(|current| machine.equal(current, *choice) == Ok(false))
            };
            for choice in machine.choices(instance, id, current).into_iter().filter(is_other) {
                let value = machine
                    .serialize(choice, &Default::default(), |choice| serde_json::to_value(choice));
                variants.extend(
                    value
                        .ok()
                        .and_then(Result::ok)
                        .map(|value| Variant { name: name.clone(), value }),
                );
            }
        }
    }
    variants
}
