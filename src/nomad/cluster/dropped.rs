//! The fields of a job that the cluster's version of Nomad does not know, and so drops in silence.
//!
//! A key is known if a stored job or a plan's diff shows it. Each other key is put to the agent in
//! a plan that holds only that key, with a value of no field's type. The agent objects to the value
//! if it knows the key, and otherwise to the missing ID. So no table of versions is needed.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Client, Error, Target};
use crate::lang::diagnostic::path::Key;

/// The keys inside these are the user's or a driver's, and not Nomad's.
const FREE_FORM: [&str; 4] = ["config", "policy", "env", "meta"];

impl Client {
    /// A warning for each field of the job that this Nomad does not know, and would drop in silence.
    /// `stored` is a live version of the job and `diff` a plan's `Diff`: each saves requests, or is null.
    #[doc(hidden)]
    pub fn dropped_fields(&self, target: &Target, stored: &Value, diff: &Value) -> Vec<String> {
        let mut seen = BTreeSet::new();
        visit(stored, &mut Vec::new(), &mut |path, _| {
            seen.insert(signature(path));
            true
        });
        note_diff(diff, "", &mut seen);

        let (mut warnings, mut unknown, mut can_ask) = (Vec::new(), BTreeSet::new(), true);
        visit(&target.body, &mut Vec::new(), &mut |path, value| {
            if can_ask && is_set(value) && seen.insert(signature(path)) {
                let name = name(path, value);
                match is_known(self, target, path) {
                    Ok(true) => {}
                    Ok(false) => {
                        unknown.insert(signature(path));
                        warnings.push(format!("this Nomad does not know {name}, and drops it"));
                    }
                    Err(error) => {
                        can_ask = false;
                        warnings.push(format!("cannot tell whether Nomad knows {name}: {error}"));
                    }
                }
            }
            !unknown.contains(&signature(path))
        });
        warnings.iter().map(|warning| target.mask(warning)).collect()
    }
}

/// Calls `enters` for each field, and goes into those for which it gives true.
fn visit<'j>(
    value: &'j Value,
    path: &mut Vec<Key<&'j str>>,
    enters: &mut impl FnMut(&[Key<&str>], &Value) -> bool,
) {
    let elements = value.as_array().into_iter().flatten().map(|it| (Key::AnyIndex, it));
    let fields = value.as_object().into_iter().flatten().map(|(key, it)| (Key::Name(&**key), it));
    for (key, inner) in elements.chain(fields) {
        path.push(key);
        let is_free_form = |name: &str| FREE_FORM.contains(&&*name.to_lowercase());
        if !matches!(key, Key::Name(name) if !enters(path, inner) || is_free_form(name)) {
            visit(inner, path, enters);
        }
        path.pop();
    }
}

fn names<'j>(path: &[Key<&'j str>]) -> impl Iterator<Item = &'j str> {
    path.iter().filter_map(|key| if let Key::Name(name) = key { Some(*name) } else { None })
}

/// Nomad ignores the case of keys, and its diff names a list's blocks in the singular.
fn extended(signature: &str, key: &str) -> String {
    format!("{signature}.{}", key.to_lowercase().trim_end_matches('s'))
}

fn signature(path: &[Key<&str>]) -> String {
    names(path).fold(String::new(), |signature, name| extended(&signature, name))
}

fn note_diff(part: &Value, signature: &str, seen: &mut BTreeSet<String>) {
    for list in ["Fields", "Objects", "TaskGroups", "Tasks"] {
        for member in part[list].as_array().into_iter().flatten() {
            let name = member["Name"].as_str().and_then(|name| name.split('[').next());
            let key = name.filter(|_| matches!(list, "Fields" | "Objects")).unwrap_or(list);
            let inner = extended(signature, key);
            note_diff(member, &inner, seen);
            seen.insert(inner);
        }
    }
}

/// To Nomad, a zero is the same as no value.
fn is_set(value: &Value) -> bool {
    ![json!(null), json!(false), json!(0), json!(""), json!([])].contains(value)
}

fn is_known(client: &Client, target: &Target, path: &[Key<&str>]) -> Result<bool, Error> {
    let wrap = |inner: Value, key: &Key<&str>| match *key {
        Key::Name(name) => json!({ name: inner }),
        _ => json!([inner]),
    };
    let request = json!({ "Job": path.iter().rev().fold(json!([[[true]]]), wrap) });
    match client.plan(target, &request) {
        Err(Error::Refused { message, .. }) if message.contains("cannot unmarshal") => Ok(true),
        Err(Error::Refused { message, .. }) if message.contains("valid ID") => Ok(false),
        Err(error) => Err(error),
        Ok(_) => Err(Error::Unreachable("it took a plan for a job with no ID".to_owned())),
    }
}

/// As in `` `max_run_duration` (TaskGroups.MaxRunDuration in its API) ``.
fn name(path: &[Key<&str>], value: &Value) -> String {
    let keys: Vec<&str> = names(path).collect();
    let key = keys.last().copied().unwrap_or_default();
    let key = key.strip_suffix('s').filter(|_| value[0].is_object()).unwrap_or(key);
    let (mut field, mut follows_lowercase) = (String::new(), false);
    for letter in key.chars() {
        field.extend((follows_lowercase && letter.is_uppercase()).then_some('_'));
        field.extend(letter.to_lowercase());
        follows_lowercase = letter.is_lowercase();
    }
    format!("`{field}` ({} in its API)", keys.join("."))
}
