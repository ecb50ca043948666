//! Diagnostics, quick fixes and formatting.

use serde_json::json;

use super::client::{covered, edited, uri};
use super::{Project, hcl_task, task};

/// For each diagnostic of the file with the cursor: the text that it marks, and a part of its message.
#[track_caller]
fn check(text: &str, expected: &[(&str, &str)]) -> Project {
    let mut project = Project::new(text);
    let (path, text) = (project.cursor.clone().unwrap().0, project.text_at_cursor());
    let found = project.client.diagnostics(path);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (diagnostic, (marked, words)) in found.iter().zip(expected) {
        assert_eq!(covered(&text, &diagnostic["range"]), *marked);
        assert!(diagnostic["message"].as_str().unwrap().contains(words), "{diagnostic:#}");
    }
    project
}

/// The first fix on the cursor's line must turn `wrong` into `right`.
#[track_caller]
fn check_fix(text: &str, wrong: &str, right: &str) {
    let mut project = Project::new(text);
    let (path, position) = project.cursor.clone().unwrap();
    project.client.diagnostics(path);
    let params = json!({ "range": { "start": position, "end": position }, "context": { "diagnostics": [] } });
    let actions = project.ask("codeAction", params).unwrap();
    assert_eq!(project.after(&actions[0]["edit"]), text.replace("$0", "").replace(wrong, right));
}

#[test]
fn mistakes_are_marked_in_utf16() {
    check(&task("$0meta.a = \"😀é\", usr = \"x\""), &[("usr", "did you mean `user`?")]);
    check(&task("$0if false { usr = \"x\" }"), &[("usr", "did you mean `user`?")]);
    check(
        &hcl_task("$0config { image = \"x\" }\n usr = \"😀\""),
        &[("usr", "did you mean `user`?")],
    );
    check("--- other.hcl\n$0client { enabled = true }", &[]);
}

#[test]
fn a_mistake_in_an_import_shows_on_the_import() {
    let text = "$0let _a = 1\nlet b = import \"b.jl\"\nx = b.y\n--- b.jl\ny = import \"c.jl\"\n--- c.jl\nz = oops";
    let mut project = check(text, &[("import \"b.jl\"", "in c.jl: unknown name `oops`")]);
    let (importer, culprit) = (project.folder.join("a.jl"), project.folder.join("c.jl"));
    assert_eq!(project.client.messages(&culprit).len(), 1);

    project
        .client
        .tell("textDocument/didClose", json!({ "textDocument": { "uri": uri(importer) } }));
    assert_eq!(project.client.messages(&culprit), [""; 0]);
}

#[test]
fn an_importer_follows_an_unsaved_buffer_until_it_is_closed() {
    let mut project = check("$0x: Nat = import \"n.json\"\n--- n.json\n1", &[]);
    let (importer, data) = (project.folder.join("a.jl"), project.folder.join("n.json"));
    project.client.open(&data, "-1");
    assert!(project.client.messages(&importer)[0].contains("it is -1"));
    project.client.tell("textDocument/didClose", json!({ "textDocument": { "uri": uri(data) } }));
    assert_eq!(project.client.messages(&importer), [""; 0]);
}

#[test]
fn settings_and_policies_are_watched_on_disk() {
    let mut project = check(
        &format!("$0{}\njob.j.priority = 60\n--- p.jl\njob.*.priority: <= 55", task("")),
        &[],
    );
    assert_eq!(project.client.asked, ["client/registerCapability"]);
    let mut write = |name: &str, text: &str| {
        std::fs::write(project.folder.join(name), text).unwrap();
        let change = json!({ "uri": uri(project.folder.join(name)), "type": 2 });
        project.client.tell("workspace/didChangeWatchedFiles", json!({ "changes": [change] }));
        project.client.messages(project.folder.join("a.jl"))
    };
    assert!(write("jobc.toml", "policies = [\"p.jl\"]")[0].contains("at most 55"));
    assert_eq!(write("p.jl", "job.*.priority: <= 60"), [""; 0]);
}

#[test]
fn a_change_of_a_range_is_applied() {
    let mut project = check("$0x = [\"😀\", oops]", &[("oops", "unknown name")]);
    let at = |character| json!({ "line": 0, "character": character });
    let path = project.folder.join("a.jl");
    project
        .client
        .change(&path, json!({ "range": { "start": at(11), "end": at(15) }, "text": "1" }));
    assert_eq!(project.client.messages(&path), [""; 0]);
}

#[test]
fn quick_fixes() {
    check_fix(&task("$0meta.a = \"😀\", usr = \"x\""), "usr", "user");
    check_fix(&task("kill_timeout = $05"), "5", "\"5s\"");
    check_fix(&hcl_task("config { image = \"x\" }\n $0usr = \"x\""), "usr", "user");
    check_fix("$0x = import \"b.jl\"\n--- b.jl\nlet size = 1\ny = sizze", "sizze", "size");
}

#[test]
fn formatting_leaves_alone_what_does_not_parse() {
    for (text, expected) in [("$0a={b=\"😀\"}", "a = { b = \"😀\" }\n"), ("$0a={b=", "a={b=")] {
        let mut project = Project::new(text);
        let edits = project
            .ask("formatting", json!({ "options": { "tabSize": 8, "insertSpaces": false } }));
        assert_eq!(edited(&project.text_at_cursor(), &edits.unwrap()), expected);
    }
}

fn providing(service: &str) -> String {
    let group = format!(
        "{{ service.{service}.provider = \"nomad\", task.t = {{ driver = \"docker\", config.image = \"x\" }} }}"
    );
    format!("job.db.group.g = {group}")
}

fn looking_up(service: &str) -> String {
    task(&format!(
        "$0template.\"local/a\".data = '{{{{ range nomadService \"{service}\" }}}}{{{{ end }}}}'"
    ))
}

#[test]
fn a_job_is_checked_against_the_others_of_its_project() {
    let text = format!(
        "{}\n--- jobc.toml\n--- db/db.jl\n{}",
        looking_up("postgress"),
        providing("postgres")
    );
    let mut project = Project::new(&text);
    let (own, other) = (project.folder.join("a.jl"), project.folder.join("db/db.jl"));
    let [found] = &project.client.diagnostics(&own)[..] else { panic!("one finding") };
    assert_eq!(found["code"], "unknown-service");
    assert_eq!(found["relatedInformation"][0]["location"]["uri"], uri(&other));

    project.client.open(&other, &providing("postgress"));
    assert_eq!(project.client.messages(&own), [""; 0]);
}

#[test]
fn nothing_is_called_absent_in_a_project_that_is_too_large_to_read() {
    let libraries =
        |count| String::from_iter((0..count).map(|it| format!("\n--- lib/{it}.jl\nx = 1")));
    let text = format!("{}\n--- jobc.toml\ncluster.services = []", looking_up("mail"));
    check(&(text.clone() + &libraries(3)), &[("nomadService", "mail")]);
    check(&(text + &libraries(301)), &[]);
}

#[test]
fn a_mistake_of_one_environment_names_it() {
    let settings = "--- jobc.toml\n[environments.a]\n[environments.b]\nvar_files = [\"b.yaml\"]\n--- b.yaml\nn: 1";
    let text =
        format!("$0var.n: Int ?= 0\n{}\njob.j.priority = 50 - var.n * 100\n{settings}", task(""));
    let mut project = Project::new(&text);
    let messages = project.client.messages(project.folder.join("a.jl"));
    assert!(matches!(&messages[..], [only] if only.contains("(with --env b)")), "{messages:?}");
}

#[test]
fn a_mistake_in_the_settings_shows_on_its_line() {
    let settings = "name = \"a\"\npolices = []";
    check(&format!("--- jobc.toml\n$0{settings}"), &[("polices", "did you mean `policies`?")]);
    let mut project =
        check(&format!("$0{}\n--- jobc.toml\n{settings}", task("")), &[("", "in jobc.toml")]);
    let found = project.client.diagnostics(project.folder.join("jobc.toml"));
    assert_eq!(covered(settings, &found[0]["range"]), "polices");
}
