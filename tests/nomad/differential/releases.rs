//! The keys that the server's release lacks. The server itself says which, so that it can judge the
//! `since` notes of the schema.

use serde_json::{Value, json};

use super::seeds::Key;
use crate::server::Server;

/// The steps from the job to a key. `*` stands for each element of a list or a map.
pub type Path = Vec<String>;

/// Takes the keys that the server does not know out of the schema, and gives their paths.
pub fn take_unknown(
    schema: &mut Vec<Key>,
    wrap: &dyn Fn(Value) -> Value,
    at: &[String],
) -> Vec<Path> {
    let mut unknown = Vec::new();
    schema.retain_mut(|key| {
        let mut path = [at, std::slice::from_ref(&key.name)].concat();
        // No field has this type. The server objects to it only under a key that it knows.
        let probe = json!({ "Job": wrap(json!({ &key.name: [[[true]]] })) });
        let answer = Server::shared().request("PUT", "jobs", &probe);
        if !answer.is_err_and(|complaint| complaint.contains("cannot unmarshal")) {
            unknown.push(path);
            return false;
        }
        let within = |block: Value| {
            wrap(match key.holds.as_str() {
                "blocks" => json!({ &key.name: [block] }),
                "keyed" => json!({ &key.name: { "a": block } }),
                _ => json!({ &key.name: block }),
            })
        };
        path.extend(matches!(key.holds.as_str(), "blocks" | "keyed").then(|| "*".to_owned()));
        unknown.extend(take_unknown(&mut key.inner, &within, &path));
        true
    });
    unknown
}

/// Removes a key wherever it stands, and tells whether it said anything.
pub fn remove(value: &mut Value, path: &[String]) -> bool {
    let any = |was_set: bool, inner: &mut Value| remove(inner, &path[1..]) || was_set;
    match (path, value) {
        ([last], Value::Object(fields)) => fields.shift_remove(last).is_some_and(|old| {
            ![json!(null), json!(false), json!(0), json!(""), json!([])].contains(&old)
        }),
        (_, Value::Array(elements)) => elements.iter_mut().fold(false, any),
        ([step, ..], Value::Object(fields)) if step == "*" => fields.values_mut().fold(false, any),
        ([step, ..], Value::Object(fields)) => fields.get_mut(step).into_iter().fold(false, any),
        _ => false,
    }
}
