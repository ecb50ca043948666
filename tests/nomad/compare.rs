//! Two ways to tell whether JSON documents are the same job.

use serde_json::Value;

/// Each place where two jobs differ. Null, `[]` and `{}` count as one, as they do for Nomad.
pub fn differences(expected: &Value, actual: &Value) -> Vec<String> {
    let mut found = Vec::new();
    walk("", Some(expected), Some(actual), &mut |path, expected, actual| {
        let (expected, actual) = (expected.unwrap_or(&Value::Null), actual.unwrap_or(&Value::Null));
        if expected != actual && !(is_empty(expected) && is_empty(actual)) {
            found.push(format!("{path} should be {expected}, but is {actual}"));
        }
    });
    found
}

/// Each place where jobc's job departs from the parser's.
///
/// The parser prints every key that it knows, and leaves defaults to the server. So jobc may state
/// a value where the parser has a zero, but may not use a key that the parser lacks.
pub fn disagreements(parsed: &Value, built: &Value) -> Vec<String> {
    let mut found = Vec::new();
    walk("", Some(parsed), Some(built), &mut |path, parsed, built| match (parsed, built) {
        (None, _) => found.push(format!("{path} is not a key of Nomad's")),
        (Some(parsed), _) if is_zero(parsed) || Some(parsed) == built => {}
        (Some(parsed), Some(built)) => {
            found.push(format!("{path} should be {parsed}, but is {built}"))
        }
        (Some(parsed), None) => found.push(format!("{path} should be {parsed}, but is missing")),
    });
    found
}

/// Calls `leaf` wherever the two values stop having the same shape, with `None` for a missing key.
fn walk(
    path: &str,
    left: Option<&Value>,
    right: Option<&Value>,
    leaf: &mut impl FnMut(&str, Option<&Value>, Option<&Value>),
) {
    match (left, right) {
        (Some(Value::Object(left)), Some(Value::Object(right))) => {
            for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                walk(&format!("{path}.{key}"), left.get(key), right.get(key), leaf);
            }
        }
        (Some(Value::Array(left)), Some(Value::Array(right))) if left.len() == right.len() => {
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                walk(&format!("{path}[{index}]"), Some(left), Some(right), leaf);
            }
        }
        _ => leaf(path, left, right),
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Array(elements) => elements.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

/// Whether Go would print this for a field that was not set. An object is a block that was.
fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_i64() == Some(0),
        Value::String(text) => text.is_empty(),
        Value::Array(elements) => elements.is_empty(),
        Value::Object(_) => false,
    }
}
