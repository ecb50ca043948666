//! The first findings after an edit. They pass over rules, but never one that the edit has broken.

use std::path::Path;

use serde_json::json;

use super::client::Client;
use super::{in_memory, task};

/// The rules of the first diagnostics that an edit brings.
fn first_found(client: &mut Client, path: &str, before: &str, after: &str) -> Vec<String> {
    client.open(path, before);
    client.diagnostics(path);
    client.change(path, json!({ "text": after }));
    let found = client.diagnostics(path);
    found.iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
}

fn found(before: &str, after: &str) -> Vec<String> {
    first_found(&mut Client::with_loader(in_memory(&[])), "a.jl", before, after)
}

#[test]
fn each_rule_between_blocks_is_found_at_once_when_its_right_example_turns_wrong() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("stdlib/nomad/rules");
    let read = |it: std::io::Result<std::fs::DirEntry>| std::fs::read_to_string(it?.path());
    let declared = String::from_iter(folder.read_dir().unwrap().map(|it| read(it).unwrap()));
    let (mut client, mut count) = (Client::with_loader(in_memory(&[])), 0);
    for rule in jobc::rules().iter().filter(|it| declared.contains(&format!("(\"{}\",", it.name))) {
        let page = rule.to_markdown();
        let examples = page.split("with `jobc check example.jl`:").skip(1);
        let file =
            |it: &str| Some(it.split("```").nth(1)?.split_once("example.jl\n")?.1.to_owned());
        let [wrong, right] = &Vec::from_iter(examples.filter_map(file))[..] else { continue };
        let found = first_found(&mut client, &format!("{}.jl", rule.name), right, wrong);
        assert!(found.iter().any(|it| it == rule.name), "{} is not in {found:?}", rule.name);
        count += 1;
    }
    assert!(count > 40, "only {count} examples were tried");
}

#[test]
fn a_waived_rule_has_not_passed() {
    let line = "config.command = \"echo hi\"";
    let waived = format!("{line} # jobc: ignore[arguments-in-command]");
    assert_eq!(found(&task(&waived), &task(line)), ["arguments-in-command"]);
}

#[test]
fn a_search_for_strings_sees_one_where_there_was_none() {
    let after = task("env.A = \"${NOMAD_PORT_web}\"\nuser = \"${NOMAD_DC}\"");
    for before in ["env.A = 1", "env.A = null\nuser = null", "env.B = \"b\"", ""] {
        let found = found(&task(before), &after);
        assert_eq!(found, ["unset-runtime-variable", "unfilled-placeholder"], "after {before}");
    }
}

#[test]
fn a_field_counts_for_each_rule_that_reads_it_through_one_helper() {
    let job = |number| {
        let ports = format!("network.port = {{ http.static = {number}, admin = {{}} }}");
        format!("{}\njob.j.group.g = {{ {ports}, service.s.port = \"http\" }}", task(""))
    };
    assert_eq!(found(&job(0), &job(80)), ["unpublished-port"]);
}

#[test]
fn values_that_change_places_count_as_changed() {
    let job = |first: &str, second: &str| {
        let group = |name, port, used| {
            format!(
                "job.j.group.{name} = {{
                  network.port.{port} = {{}}
                  task.t = {{ driver = \"docker\", config = {{ image = \"x\", ports = [\"{used}\"] }} }}
                }}\n"
            )
        };
        group("a", "http", first) + &group("b", "admin", second)
    };
    assert_eq!(found(&job("http", "admin"), &job("admin", "http")), ["unknown-port-label"; 2]);
}

#[test]
fn a_job_that_contains_itself_has_its_usual_error() {
    assert_eq!(found(&task(""), &task("extra_json.a = extra_json")), ["cycle"]);
}
