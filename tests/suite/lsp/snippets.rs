//! Blocks with their required fields.

use super::completion::items;
use super::{Project, hcl_task, task};

/// The snippet of the item with a label. An empty one means that the item is plain text.
#[track_caller]
fn check(text: &str, label: &str, expected: &str) {
    let item = items(&mut Project::new(text)).into_iter().find(|it| it["label"] == label).unwrap();
    let snippet = item["textEdit"]["newText"].as_str().filter(|_| item["insertTextFormat"] == 2);
    assert_eq!(snippet.unwrap_or_default().replace('\t', "  "), expected);
}

const DRIVERS: &str = "|docker,podman,exec,raw_exec,java,qemu|";

#[test]
fn blocks_in_jl() {
    let expected = format!(
        "task.${{1:name}} = {{\n  driver = \"${{2{DRIVERS}}}\"\n  config = {{\n    $3\n  }}\n}}"
    );
    check("job.j.group.g = { $0 }", "task", &expected);
    let bare = "job.j.group.g.task.t = {\n  driver = \"docker\"\n  $0\n}";
    check(bare, "config", "config = {\n  image = \"$1\"\n}");
    check(
        "job.j.group.g.service.s = { ch$0 }",
        "check",
        "check.${1:name} = {\n  type = \"${2|http,tcp,grpc,script|}\"\n  interval = \"$3\"\n  timeout = \"$4\"\n}",
    );
    check(&task("$0"), "template", "template.${1:name} = {\n  data = \"$2\"\n}");
    check(
        &task("$0"),
        "constraints",
        "constraints = [{\n  attribute = \"$1\"\n  value = \"$2\"\n}]",
    );
    check("job.j.group.g.network = { $0 }", "port", "port.${1:name} = {\n  $0\n}");
}

#[test]
fn a_user_s_schema() {
    let schema = "let Db = { size: Nat, tier: \"a\" | \"b,c\", note: String?, port: Nat ?= 1 }";
    let text = format!("{schema}\nlet f = fn(app: {{ db: Db }}) => app\nx = f({{ $0 }})");
    check(&text, "db", "db = {\n  size = $1\n  tier = \"${2|a,b\\,c|}\"\n}");
}

#[test]
fn none_where_a_path_or_a_value_is_likelier() {
    check(&task("$0"), "user", "");
    check(&task("$0"), "resources", "");
    check(&task("tem$0.a.data = \"a\""), "template", "");
    check("job.j.group.g.$0", "task", "");
    check("job.j.group.g = { task.t.driver = \"exec\" } with { $0 }", "task", "");
    check(&hcl_task("$0"), "user", "");
    check(&hcl_task("tem$0 {}"), "template", "");
}

#[test]
fn blocks_in_hcl() {
    let expected = format!(
        "task \"${{1:name}}\" {{\n  driver = \"${{2{DRIVERS}}}\"\n  config {{\n    $3\n  }}\n}}"
    );
    check("--- a.hcl\njob \"j\" {\n group \"g\" {\n $0", "task", &expected);
    check(&hcl_task("$0"), "template", "template {\n  destination = \"$1\"\n  data = \"$2\"\n}");
    check(&hcl_task("$0"), "config", "config {\n  image = \"$1\"\n}");
    check(&hcl_task("$0"), "env", "env {\n  $0\n}");
    check(&hcl_task("$0"), "constraint", "constraint {\n  attribute = \"$1\"\n  value = \"$2\"\n}");
    check("--- a.hcl\n$0", "variable", "variable \"${1:name}\" {\n  type = $2\n}");
}
