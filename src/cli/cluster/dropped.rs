//! The fields of a job that the cluster's version of Nomad does not know, and so drops in silence.
//!
//! A key is known if a stored job or a plan's diff shows it. Each other key is put to the agent in
//! a plan that holds only that key, with a value of no field's type. The agent objects to the value
//! if it knows the key, and otherwise to the missing ID. So no table of versions is needed.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Cluster, Target, Trouble};

/// The keys inside these are the user's or a driver's, and not Nomad's.
const FREE_FORM: [&str; 4] = ["config", "policy", "env", "meta"];

/// A key on the way from the job to a field.
#[derive(Clone, Copy)]
struct Step<'j> {
    key: &'j str,
    is_list: bool,
}

/// A warning for each such field. `stored` is a version of the job and `diff` a plan's `Diff`.
/// They only save requests, so either may be null.
pub fn warnings(cluster: &Cluster, target: &Target, stored: &Value, diff: &Value) -> Vec<String> {
    let mut seen = BTreeSet::new();
    visit(stored, &mut Vec::new(), &mut |path, _| {
        seen.insert(signature(path));
        true
    });
    note_diff(diff, "", &mut seen);

    let (mut warnings, mut unknown, mut can_ask) = (Vec::new(), BTreeSet::new(), true);
    visit(&target.body, &mut Vec::new(), &mut |path, value| {
        if can_ask && says_something(value) && seen.insert(signature(path)) {
            let name = name(path, value);
            match is_known(cluster, target, path) {
                Ok(true) => {}
                Ok(false) => {
                    unknown.insert(signature(path));
                    warnings.push(format!("this Nomad does not know {name}, and drops it"));
                }
                Err(trouble) => {
                    can_ask = false;
                    warnings.push(format!("cannot tell whether Nomad knows {name}: {trouble}"));
                }
            }
        }
        !unknown.contains(&signature(path))
    });
    warnings.iter().map(|warning| target.job.mask(warning)).collect()
}

/// Calls `enters` for each field, and goes into those for which it gives true.
fn visit<'j>(
    value: &'j Value,
    path: &mut Vec<Step<'j>>,
    enters: &mut impl FnMut(&[Step], &Value) -> bool,
) {
    for element in value.as_array().into_iter().flatten() {
        visit(element, path, enters);
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        path.push(Step { key, is_list: inner.is_array() });
        if enters(path, inner) && !FREE_FORM.contains(&&*key.to_lowercase()) {
            visit(inner, path, enters);
        }
        path.pop();
    }
}

/// Nomad ignores the case of keys, and its diff names a list's blocks in the singular.
fn extended(signature: &str, key: &str) -> String {
    format!("{signature}.{}", key.to_lowercase().trim_end_matches('s'))
}

fn signature(path: &[Step]) -> String {
    path.iter().fold(String::new(), |signature, step| extended(&signature, step.key))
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
fn says_something(value: &Value) -> bool {
    ![json!(null), json!(false), json!(0), json!(""), json!([])].contains(value)
}

fn is_known(cluster: &Cluster, target: &Target, path: &[Step]) -> Result<bool, Trouble> {
    let wrap = |inner: Value, step: &Step| match step.is_list {
        true => json!({ step.key: [inner] }),
        false => json!({ step.key: inner }),
    };
    let request = json!({ "Job": path.iter().rev().fold(json!([[[true]]]), wrap) });
    match cluster.ask(target, &["job", &target.id, "plan"], &request) {
        Err(Trouble::Refused { message, .. }) if message.contains("cannot unmarshal") => Ok(true),
        Err(Trouble::Refused { message, .. }) if message.contains("valid ID") => Ok(false),
        Err(trouble) => Err(trouble),
        Ok(_) => Err(Trouble::Unreachable("it took a plan for a job with no ID".to_owned())),
    }
}

/// As in `` `max_run_duration` (TaskGroups.MaxRunDuration in its API) ``.
fn name(path: &[Step], value: &Value) -> String {
    let keys: Vec<&str> = path.iter().map(|step| step.key).collect();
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
