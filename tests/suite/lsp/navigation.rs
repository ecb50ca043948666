//! Definitions, references, renaming and the outline.

use serde_json::{Value, json};

use super::client::covered;
use super::{Project, hcl_task, path_of, task};

/// `FILE:LINE:TEXT`, with no line for the stdlib.
fn shown(project: &Project, location: &Value) -> String {
    let path = path_of(&location["uri"]);
    let text = std::fs::read_to_string(&path).unwrap();
    let line = location["range"]["start"]["line"].as_u64().unwrap() + 1;
    let line = if path.starts_with(&project.folder) { format!(":{line}") } else { String::new() };
    format!("{}{line}:{}", path.file_name().unwrap().display(), covered(&text, &location["range"]))
}

#[track_caller]
pub fn check_definition(text: &str, expected: &str) {
    let mut project = Project::new(text);
    let location = project.answer("definition");
    assert_eq!(
        if location.is_null() { String::new() } else { shown(&project, &location) },
        expected
    );
}

#[track_caller]
pub fn check_references(text: &str, expected: &str) {
    let mut project = Project::new(text);
    let found =
        project.ask("references", json!({ "context": { "includeDeclaration": true } })).unwrap();
    let found: Vec<String> =
        found.as_array().unwrap().iter().map(|it| shown(&project, it)).collect();
    assert_eq!(found.join(" "), expected);
}

/// The files after renaming to `new`, or a part of the refusal.
#[track_caller]
pub fn check_rename(text: &str, expected: Result<&str, &str>) {
    let mut project = Project::new(text);
    match (project.ask("rename", json!({ "newName": "new" })), expected) {
        (Err(error), Err(reason)) => assert!(error.message.contains(reason), "{}", error.message),
        (edit, _) => assert_eq!(Ok(&*project.after(&edit.unwrap())), expected),
    }
}

#[test]
fn definitions_follow_the_scope_rules() {
    check_definition("a = 1\nx = {\n  a = $0a\n}", "a.jl:1:a");
    check_definition("let a = 1\nx = {\n  a = 2\n  b = $0a\n}", "a.jl:1:a");
    check_definition("a = 1\nf = fn(\na) => a$0", "a.jl:3:a");
    check_definition("var.tag: String\nx = {\n  y = var.t$0ag", "a.jl:1:tag");
    check_definition("x = no$0thing", "");
}

#[test]
fn definitions_in_other_files() {
    let lib = "\n--- lib/l.jl\n\nf = fn(\nn) => n\n--- jobc.toml\nlibraries.my = \"lib\"";
    check_definition(&format!("x = import \"@my/l$0.jl\"{lib}"), "l.jl:1:");
    check_definition(&format!("let l = import \"lib/l.jl\"\nx = l.$0f(1){lib}"), "l.jl:2:f");
    check_definition(&format!("let l = import \"lib/l.jl\"\nx = l.f($0n = 1){lib}"), "l.jl:3:n");
    check_definition("x = std.jo$0in", "strings.jl:join");
    check_definition(&task("resources.c$0pu = 1"), "resources.jl:cpu");
    check_definition(&hcl_task("config { ima$0ge = \"x\" }"), "images.jl:image");
}

#[test]
fn the_stdlib_is_a_read_only_file_that_can_be_explored() {
    let mut project = Project::new(&task("lo$0gs = {}"));
    let location = project.answer("definition");
    let path = path_of(&location["uri"]);
    assert!(path.metadata().unwrap().permissions().readonly());

    project.client.open(&path, &std::fs::read_to_string(&path).unwrap());
    assert_eq!(project.client.messages(&path), [""; 0]);
    let mut position = location["range"]["end"].clone();
    position["character"] = (position["character"].as_u64().unwrap() + 3).into();
    let next = project.client.ask_of(&path, "definition", json!({ "position": position })).unwrap();
    assert_eq!(shown(&project, &next), "task.jl:Logs");
}

#[test]
fn references() {
    check_references(
        "let $0a = 1\nb = a\nc = fn(a) => a\nd = \"\\(a)\"",
        "a.jl:1:a a.jl:2:a a.jl:4:a",
    );
    check_references("var.$0n ?= 1\nb = var.n\nc = { n = 1 }", "a.jl:1:n a.jl:2:n");
    let user = "\n--- jobs/b.jl\nlet lib = import \"../a.jl\"\nx = lib.f\ny = { f = 1 }.f";
    check_references(&format!("$0f = 1\ng = f{user}"), "a.jl:1:f a.jl:2:f b.jl:2:f");
}

#[test]
fn bindings_are_renamed() {
    check_rename(
        "let a = 1\nb = \"😀\\($0a)\"\nc = fn(a) => a",
        Ok("let new = 1\nb = \"😀\\(new)\"\nc = fn(a) => a"),
    );
    check_rename(
        "for $0x in [] { assert x else \"\" at x.y }",
        Ok("for new in [] { assert new else \"\" at new.y }"),
    );
    check_rename("m.[$0k].n = k", Ok("m.[new].n = new"));
    let calls = |name: &str| {
        format!(
            "f = fn({name}) => 1\n--- b.jl\nlet g = fn(n) => n\nx = (import \"a.jl\").f({} = g(n = 1))",
            name.replace("$0", "")
        )
    };
    check_rename(&calls("$0n"), Ok(&calls("new")));
}

#[test]
fn a_field_of_a_library_is_renamed_in_its_importers() {
    let files = |name: &str, cursor: &str| {
        format!(
            "let lib = import \"lib.jl\"\nx = lib.{cursor}{name}\n--- lib.jl\n{name}.a = 1\n{name}.b = 2\ny = {name}"
        )
    };
    check_rename(&files("old", "$0"), Ok(&files("new", "")));
}

#[test]
fn what_is_not_safe_is_refused() {
    check_rename("let $0a = 1\nf = fn(new) => a", Err("already has a meaning"));
    check_rename("new = 1\nlet $0a = 1\nb = new", Err("already has a meaning"));
    check_rename("let $0a = 1\nlet new = 2", Err("already has a meaning"));
    check_rename("$0a = 1\nnew = 1", Err("already has a meaning"));
    check_rename("let $0a = 1\nb = a a", Err("syntax error"));
    check_rename("x = { $0a = 1 }", Err("would change what the file gives"));
    check_rename("$0job.j = {}", Err("a meaning of its own"));
    check_rename("$0a = 1\nb = self.a", Err("a.jl:2 may read"));
    check_rename(
        "$0a = 1\n--- b.jl\nx = import \"a.jl\" & {}",
        Err("b.jl:1 uses the file as a whole"),
    );
    check_rename("$0a = 1\n--- p.jl\na: Nat\n--- jobc.toml\npolicies = [\"p.jl\"]", Err("policy"));
    check_rename("f = fn($0n) => n\ng = fn(h) => h(n = 1)", Err("a.jl:2 passes `n`"));
    check_rename("x = std.j$0oin", Err("standard library"));

    let mut project = Project::new("let ab$0c = 1");
    for name in ["if", "1a", "a b", "", "null"] {
        assert!(project.ask("rename", json!({ "newName": name })).is_err(), "{name}");
    }
    assert_eq!(covered("let abc = 1", &project.answer("prepareRename")), "abc");
}

/// An outline on one line, with each symbol's children in brackets.
pub fn outline(symbols: &Value) -> String {
    let name =
        |it: &Value| format!("{}({})", it["name"].as_str().unwrap(), outline(&it["children"]));
    symbols.as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_outline_nests() {
    let text = "$0let f = fn() => 1\njob.j = f() & {\n  if true { a = 1 }\n  oops oops\n  b.c: Nat";
    assert_eq!(outline(&Project::new(text).answer("documentSymbol")), "f() job.j(a() b.c())");
}

#[test]
fn a_let_in_parentheses() {
    check_definition("let a = 1\nx = (\n  let a = 2,\n  $0a\n)", "a.jl:3:a");
    check_definition("let a = 1\nx = (let a = 2, a) + $0a", "a.jl:1:a");
    check_references("x = (let $0a = 1,\nlet b = a,\na + b)", "a.jl:1:a a.jl:2:a a.jl:3:a");
    check_rename(
        "a = 1\nx = (let a = 2, let b = a, $0a + b) + a",
        Ok("a = 1\nx = (let new = 2, let b = new, new + b) + a"),
    );
    check_rename("x = (let $0a = 1, let new = 2, a + new)", Err("already has a meaning"));
}

#[test]
fn failures_removals_and_super() {
    check_definition("fa$0il \"a\"", "");
    check_definition("x = { n = 1 } with { n = su$0per }", "");
    check_rename("x = { n = 1 } with { n = su$0per }", Err(""));
    check_rename(
        "let $0a = [1]\nb -= a\nfail \"\\(a)\" at b",
        Ok("let new = [1]\nb -= new\nfail \"\\(new)\" at b"),
    );
}
