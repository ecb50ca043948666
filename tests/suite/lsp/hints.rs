//! Inlay hints and folds.

use serde_json::{Value, json};

use super::client::{Client, edited};
use super::{Project, in_memory, task};

fn hints(project: &mut Project, lines: std::ops::Range<u32>) -> Value {
    let at = |line| json!({ "line": line, "character": 0 });
    let range = json!({ "start": at(lines.start), "end": at(lines.end) });
    project.ask("inlayHint", json!({ "range": range })).unwrap()
}

/// The file with the `$0` has each of its hints between `«` and `»`.
#[track_caller]
fn check(marked: &str) {
    let text: String = marked.split(['«', '»']).step_by(2).collect();
    let mut project = Project::new(&text);
    let insertion = |hint: &Value| {
        let range = json!({ "start": hint["position"], "end": hint["position"] });
        json!({ "range": range, "newText": format!("«{}»", hint["label"].as_str().unwrap()) })
    };
    let edits = hints(&mut project, 0..1000).as_array().unwrap().iter().map(insertion).collect();
    let file = marked.split("\n--- ").find(|it| it.contains("$0")).unwrap().replace("$0", "");
    let file = if file.starts_with("--- ") { file.split_once('\n').unwrap().1 } else { &file };
    assert_eq!(edited(&project.text_at_cursor(), &edits), file);
}

#[test]
fn a_computed_value_is_shown_and_a_written_one_is_not() {
    check(
        "$0var.tag: String ?= \"1.2\"\nlet base = 128\nlet twice = base * 2«= 256»\n\
         a = { image = \"😀:\\(var.tag)\"«= \"😀:1.2\"», memory = twice«= 256», low = -1 }\n\
         list = [1, 'b',]\nmore = [base, 1]«= [128, 1]»\nf = fn(x) => x\ncopy = a\nbad = oops",
    );
    check("$0a = { tags = [1] } with { tags += [2]«= [1, 2]» }");
}

#[test]
fn a_template_has_a_value_for_each_use() {
    check(
        "$0let f = fn(n) => { size = n * 2«= 2 | 4» }\na = [f(1), f(2), f(1)]«= [{ size = 2 }, { size = 4 }, { size = 2 }]»",
    );
    check("$0for n in range(9) { \"k\\(n)\" = { size = n«= 0 | 1 | 2 | 6 more» } }");
}

#[test]
fn inputs_are_those_of_the_first_environment() {
    let settings = "--- jobc.toml\n[environments.b]\nvar_files = [\"b.yaml\"]\n--- b.yaml\nn: 7";
    check(&format!("$0var.n: Int ?= 0\n{}\njob.j.priority = var.n«= 7»\n{settings}", task("")));
}

#[test]
fn secrets_are_masked() {
    check(
        "$0var.key: Secret ?= \"hunter2\"\nurl = \"a:\\(var.key)\"«= (secret)»\nall = [url]«= [(secret)]»",
    );
    check(
        "$0let plain = \"hunter\" + \"2\"«= (secret)»\ncopy = plain«= (secret)»\nkey: Secret = plain«= (secret)»",
    );
}

#[test]
fn groups_and_tasks_show_what_they_inherit() {
    check(
        r#"$0job.j = {
  update = { canary = 1, stagger = "9s" }
  group.g = {«inherits update.canary = 1»
    update.stagger = "8s"
    restart.attempts = 7
    task.t = {«inherits restart.attempts = 7»
      driver = "docker", config.image = "x"
    }
    task.u = { driver = "docker", config.image = "x", restart.attempts = 1 }
  }
}"#,
    );
}

#[test]
fn hcl_has_both_kinds() {
    check(
        r#"--- a.nomad.hcl
$0variable "tag" { default = "1.2" }
locals {
  copies = 1 + 2«= 3»
}
job "j" {
  datacenters = ["a", "b"]
  update { stagger = "9s" }
  group "g" {«inherits update.stagger = "9s"»
    count = local.copies«= 3»
    task "t" {
      driver = "docker"
      config { image = "shop:${var.tag}"«= "shop:1.2"» }
      env = { A = "${NOMAD_TASK_DIR}", B = upper("b")«= "B"», C = 1 }
    }
  }
}"#,
    );
}

#[test]
fn only_the_lines_that_are_asked_for_have_hints() {
    let found = hints(&mut Project::new("$0a = 1 + 1\nb = a\nc = a + b"), 1..2);
    let position = json!({ "line": 1, "character": 5 });
    assert_eq!(found, json!([{ "position": position, "label": "= 2", "paddingLeft": true }]));
}

#[test]
fn the_editor_is_told_when_another_file_changes_the_hints() {
    let mut client = Client::with_loader(in_memory(&[("b.jl", "n = 1")]));
    client.open("a.jl", "x = (import \"b.jl\").n");
    client.diagnostics("a.jl");
    client.open("b.jl", "n = 2");
    while !client.asked.iter().any(|it| it == "workspace/inlayHint/refresh") {
        client.read();
    }
    let range =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1, "character": 0 } });
    let found = client.ask_of("a.jl", "inlayHint", json!({ "range": range })).unwrap();
    assert_eq!(found[0]["label"], "= 2");
}

/// Each fold's first and last line, from 0.
#[track_caller]
fn check_folds(text: &str, expected: &str) {
    let show = |fold: &Value| {
        format!(
            "{}-{}{}",
            fold["startLine"],
            fold["endLine"],
            if fold["kind"] == "comment" { "#" } else { "" }
        )
    };
    for text in [text.to_owned(), text.replace('\n', "\r\n").replacen("hcl\r", "hcl", 1)] {
        let found = Project::new(&text).answer("foldingRange");
        assert_eq!(Vec::from_iter(found.as_array().unwrap().iter().map(show)).join(" "), expected);
    }
}

#[test]
fn brackets_long_strings_and_comments_fold() {
    check_folds(
        "$0# a\n# b\nx = f({\n  y = [\n    1\n  ] # c\n  # d\n})\nz = {\n}",
        "0-1# 2-6 3-4",
    );
    check_folds("$0if true {\n  a = 1\n} else {\n  a = 2\n}", "0-1 2-3");
    check_folds("$0a = \"\"\"\n  {\n  \\(1)\n  }\n  \"\"\"\nb = '''\n  c\n  '''", "0-3 5-6");
    check_folds("$0a = {\n  b = = 1\n  c = 2\n}", "0-2");
    check_folds(
        "--- a.nomad.hcl\n$0/* a\n b */\njob \"j\" {\n  x = [\n    1,\n  ]\n  d = <<E\n{\nE\n}",
        "0-1# 2-8 3-4 6-7",
    );
}
