use serde_json::{Value, json};

use super::client::edited;
use super::{Project, hcl_task, task};

pub fn items(project: &mut Project) -> Vec<Value> {
    project.answer("completion").as_array().cloned().unwrap_or_default()
}

/// The labels must include each word, and lack each that starts with `!`. No words means no labels.
#[track_caller]
pub fn check(text: &str, words: &str) {
    let items = items(&mut Project::new(text));
    let labels: Vec<&str> = items.iter().map(|item| item["label"].as_str().unwrap()).collect();
    assert_eq!(labels.is_empty(), words.is_empty(), "{labels:?}");
    for word in words.split_whitespace() {
        let label = word.trim_start_matches('!');
        assert_eq!(labels.contains(&label), label == word, "{word} in {labels:?}");
    }
}

#[test]
fn fields_of_a_schema() {
    check("$0", "job let");
    check("job.j = { $0 }", "datacenters group !driver");
    check("job.j.group.g.$0", "count network !let");
    check(&task("resources = { mem$0 }"), "memory cpu !driver");
    check(&task("if true { resources.$0 }"), "memory");
    check(&task("constraints = [{ $0 }]"), "attribute operator");
    check("let App = { port: Nat }\napp: App = { $0 }", "port !job");
    check("let f = fn(app: { port: Nat }) => app\nx = f({ $0 })", "port");
}

#[test]
fn fields_of_what_is_merged() {
    check("let base = { limits.cpu = 1 }\nx = base with { limits.$0 }", "cpu");
    check("let web = stanza.task & { $0 }", "driver");
}

#[test]
fn driver_options() {
    check("job.j.group.g.task.t.driver = \"$0\"", "docker raw_exec");
    check(&task("config.$0"), "command ports !image !jar_path");
    check(&task("config.logging = { $0 }"), "type !image");
    check("job.j.group.g.task.t = { driver = \"java\", config = { $0 } }", "jar_path !image");
}

#[test]
fn enum_values() {
    check("job.j.type = \"$0\"", "service batch !len");
    check("job.j.type = $0", "\"service\" len !\"\"");
    check("var.env: \"dev\" | \"prod\"\nx = var.env == \"$0\"", "dev prod");
}

#[test]
fn declared_ports_and_volumes() {
    let job = |items: &str| {
        format!(
            "let base = {{ network.port.admin = {{}} }}\njob.j.group.other.network.port.db = {{}}\n\
             job.j.group.g = base & {{\n  network.port.http = {{}}\n  volume.data.source = \"d\"\n  {items}\n}}"
        )
    };
    for field in [
        "service.s.port = \"$0\"",
        "service.s.check.c.port = \"$0\"",
        "service.s.connect.sidecar_service.port = \"$0\"",
        "service.s.connect.sidecar_service.proxy.expose.path.p.listener_port = \"$0\"",
        "task.t = { driver = \"docker\", config.ports = [\"$0\"] }",
        "task.t = { driver = \"podman\", config.ports = [\"$0\"] }",
    ] {
        check(&job(field), "http admin !db !data");
    }
    check(&job("task.t.volume_mount.$0"), "data !http");
    check(&job("service.s.connect.sidecar_task.volume_mount.$0"), "data !http");
    check(&job("task.t.volume_mount.m.volume = $0"), "\"data\"");
    check("let g: stanza.group = { network.port.web = {}, service.s.port = \"$0\" }", "web");
}

#[test]
fn names_in_scope() {
    check(
        "let a = 1\nf = fn(p) => { b = 1, c = $0 }\ng = fn(q) => q",
        "a p b f g len std !c !q !late",
    );
    check("x = [for key, value in {} => \"\\($0)\"]", "key value");
    check("index = 1\nx = in$0", "index");
}

#[test]
fn members() {
    check("x = std.$0", "join map !len");
    check("var.tag: String\nvar.env ?= \"a\"\nif var.$0", "tag env");
    check(
        "let lib = import \"lib.jl\"\nx = lib.d$0\n--- lib.jl\nlet hidden = 1\ndocker = 2",
        "docker !hidden",
    );
    check("x = (import \"d.json\").$0\n--- d.json\n{ \"a.b\": 1 }", "\"a.b\"");
}

#[test]
fn import_paths() {
    let others =
        "\n--- b.jl\n--- .hidden\n--- lib/c.yaml\n--- jobc.toml\nlibraries.shared = \"lib\"";
    check(&format!("x = import \"$0\"{others}"), "b.jl lib/ @shared/ !a.jl !.hidden");
    check(&format!("x = import \"lib/$0{others}"), "c.yaml !b.jl");
    check(&format!("x = import \"@shared/c$0\"{others}"), "c.yaml !b.jl");
}

#[test]
fn files_that_do_not_parse() {
    check("job.j = {\n  group.g = {\n    count = = 3\n    $0", "network");
    check("job.j = { type = \"b$0 }", "batch");
    check("oops oops\nlet a = 1\nx = len($0", "a");
}

#[test]
fn nothing_in_comments_and_plain_text() {
    for text in ["# job.$0", "x = \"a$0\"", "x = 1$0", "let $0", "x = \"\"\"\n  $0\n  \"\"\""] {
        check(text, "");
    }
}

#[test]
fn hcl() {
    check(&hcl_task("$0"), "resources constraint !constraints !name !driver");
    check(&hcl_task("resources {\n mem$0"), "memory !config");
    check(&hcl_task("config {\n $0\n}"), "image ports");
    check(&hcl_task("config {\n logging { $0 }\n}"), "type !image");
    check(&hcl_task("dynamic \"service\" {\n content {\n $0\n }\n}"), "port tags");
    check(
        &hcl_task("template {\n data = <<EOT\n{{ }} }\nEOT\n change_mode = \"$0\"\n}"),
        "restart noop",
    );
    check(&hcl_task("user = \"${lookup({}, \"}\")}\" # {\n leader = $0"), "true false");
    check("--- a.nomad\njob \"j\" {\n task \"t\" {\n $0", "driver");
    check(
        "--- a.hcl\nvariable \"tag\" {}\nlocals { x = 1 }\njob \"j\" { name = \"${var.$0}\" }",
        "tag !x",
    );
    check(&hcl_task("# $0"), "");
    let ports = "group \"a\" {\n network {\n port \"db\" {}\n}\n}\ngroup \"b\" {\n network {\n port \"http\" {}\n}\n";
    check(
        &format!("--- a.hcl\njob \"j\" {{\n{ports} service {{\n port = \"$0\n}}\n}}\n}}"),
        "http !db",
    );
}

#[test]
fn an_item_has_its_doc_and_replaces_what_is_typed() {
    let mut project = Project::new("job.\"😀\".group.g = { cou$0 }");
    let item = items(&mut project).into_iter().find(|item| item["label"] == "count").unwrap();
    assert!(item["documentation"]["value"].as_str().unwrap().contains("copies"), "{item}");
    assert!(item["detail"].is_string());
    let text = edited(&project.text_at_cursor(), &json!([item["textEdit"]]));
    assert_eq!(text, "job.\"😀\".group.g = { count }");
}

#[test]
fn lets_in_parentheses() {
    check("x = (let first = 1, let second = 2, $0)", "first second let");
    check("x = (let first = 1, let second = fi$0)", "first !let");
    check("x = (\n  let first = { port = 1 },\n  first.$0\n)", "port");
    check("x = (let first = 1, first) + $0", "len !first !let");
    check("x = ($0)", "let");
    check("x = len($0)", "len !let");
    check(&task("resources = (let n = 1, { $0 })"), "memory");
}

#[test]
fn super_in_a_value_on_the_right_of_with() {
    check("x = { n = 1 } with { n = $0 }", "super");
    check("x = { a.n = [1] } with { a = { n = [for i in su$0 => i] } }", "super");
    check("x = { n = $0 } with { n = 1 }", "self !super");
    check("x = { n = 1 } with $0", "self !super");
    check("x = { n = 1 } with { n: $0 }", "Int !super");
}

#[test]
fn failures_and_removals() {
    check("x = { $0 }", "fail assert warn");
    check("let why = \"a\"\nx = { fail $0 }", "why");
    check("x = { n = 1, fail \"a\" at $0 }", "n !len !true");
    check("x = { for item in [1] { warn \"a\" at it$0 } }", "item");
    check("let old = [1]\nx = { tags = [1], tags -= $0 }", "old");
}

#[test]
fn traefik_keys() {
    check("x = traefik.$0", "tags read Config");
    check("x = traefik.tags({ $0 })", "http tcp enable !routers");
    check("x = traefik.tags({ http.routers.web.$0 })", "rule entrypoints tls !loadbalancer");
    check("x = traefik.tags({ tcp.routers.db = { tls.$0 } })", "passthrough certresolver");
    check("x = traefik.tags({ http.middlewares.a.headers.$0 })", "stsseconds");
}
