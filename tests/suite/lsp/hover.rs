use super::{Project, hcl_task, task};

/// The hover's lines, less fences and blank ones, must be these.
#[track_caller]
pub fn check(text: &str, expected: &[&str]) {
    let hover = Project::new(text).answer("hover");
    let lines = hover["contents"]["value"].as_str().unwrap_or_default().lines();
    let lines: Vec<&str> =
        lines.filter(|line| !line.is_empty() && !line.starts_with("```")).collect();
    assert_eq!(lines, expected);
}

/// The label, with the active parameter in `<>`.
#[track_caller]
pub fn check_signature(text: &str, expected: &str) {
    let help = Project::new(text).answer("signatureHelp");
    let signature = &help["signatures"][0];
    let mut label = signature["label"].as_str().unwrap_or_default().to_owned();
    let active =
        &signature["parameters"][help["activeParameter"].as_u64().unwrap_or(0) as usize]["label"];
    if let Some((start, end)) = active[0].as_u64().zip(active[1].as_u64()) {
        label.insert(end as usize, '>');
        label.insert(start as usize, '<');
    }
    assert_eq!(label, expected);
}

const LEADER: [&str; 3] = [
    "leader: Bool ?= false",
    "Whether the group's other tasks stop when this one ends.",
    "job.j.group.g.task.t.leader = true",
];

#[test]
fn a_field_has_its_contract_default_doc_and_value() {
    check(&task("lea$0der = 1 < 2"), &LEADER);
    check(&hcl_task("lea$0der = 1 < 2"), &LEADER);
}

#[test]
fn the_private_names_of_the_stdlib_are_spelt_out() {
    let value = "job.j.group.g.task.t.config.logging.type = \"a\"";
    let doc = "Docker's logging driver, such as `journald`.";
    check(&task("config.logging.t$0ype = \"a\""), &["type: (String | Number | Bool)?", doc, value]);
}

#[test]
fn a_template_has_a_value_in_each_use() {
    let text = "let base = { size ?= 1, li$0mit = size * 2 }\na = base\nb = base & { size = 4 }";
    check(text, &["limit", "a.limit = 2", "b.limit = 8"]);
}

#[test]
fn names() {
    check(
        "## Seconds.\nlet wait: Nat = 2 * 30\nx = wa$0it",
        &["wait: Nat", "Seconds.", "wait = 60"],
    );
    check("## Twice.\nlet f = fn(n: Int): Int => n * 2\nx = $0f(1)", &["f(n: Int): Int", "Twice."]);
    check(
        "## Which.\nvar.tag: String ?= \"1\"\nx = var.t$0ag",
        &["tag: String ?= \"1\"", "Which.", "var.tag = \"1\""],
    );
    check("x = ke$0ys({})", &["keys", "`keys(record)` lists the names of the fields, in order."]);
    check("f = fn(ns: List(Nat)) => [for n in ns => $0n]", &["n", "# a number"]);
    check("let size = { m$0b = 2 * 3 }\n[size.mb]", &["mb", "size.mb = 6"]);
    check("x = 1$0", &[]);
    let variable =
        "variable \"n\" {\n type = number\n default = 2\n description = \"How many.\"\n}";
    check(
        &format!("--- a.hcl\n{variable}\njob \"j\" {{ priority = var.$0n }}"),
        &["n: number", "How many.", "var.n = 2"],
    );
}

#[test]
fn secrets_are_masked() {
    let secret = "var.key: Secret ?= \"hunter2\"\nurl = \"a:\\(var.key)\"\n";
    check(&format!("{secret}x = var.k$0ey"), &["key: Secret ?= (secret)", "var.key = (secret)"]);
    check(&format!("{secret}x = u$0rl"), &["url", "url = (secret)"]);
    for declaration in [
        "var.d$0b: { pw: Secret ?= \"hunter2\" } ?= {}",
        "let f$0 = fn(n: >= 1, p: Secret ?= \"hunter2\") => p",
    ] {
        let hover = Project::new(declaration).answer("hover").to_string();
        assert!(hover.contains("Secret ?= …") && !hover.contains("hunter2"), "{hover}");
    }
    let by_alias =
        "let Key = Secret\nlet Token = Key & != \"\"\nlet f$0 = fn(p: Token ?= \"hunter2\") => p";
    check(by_alias, &["f(p: Token ?= …)"]);
    let library = "--- b.jl\nlet Key = Secret\nkey: Key ?= \"hunter2\"";
    check(&format!("x = (import \"b.jl\").k$0ey\n{library}"), &["key: Key ?= (secret)"]);
    check("let plain = \"hunter2\"\nkey: Secret = pl$0ain", &["plain", "plain = (secret)"]);
}

#[test]
fn an_endless_helper_still_gets_an_answer() {
    check("let f = fn(n) => { a = f(n), b = f(n) }\nx$0 = 1\ny = { z = f(0) }", &["x", "x = 1"]);
}

#[test]
fn signatures() {
    let span = "let span = fn(low: Nat, high ?= 9): String => \"\"\n";
    check_signature(&format!("{span}x = span($0"), "span(<low: Nat>, high ?= 9): String");
    check_signature(&format!("{span}x = span(1, $0)"), "span(low: Nat, <high ?= 9>): String");
    check_signature(&format!("{span}x = span(high = 1$0)"), "span(low: Nat, <high ?= 9>): String");
    check_signature(&format!("{span}x = span(1)$0"), "");
    check_signature(
        &format!("{span}x = span(std.map([], $0))"),
        "map(list: List(Any), <function>)",
    );
}

#[test]
fn a_let_in_parentheses() {
    check("x = (\n  ## Seconds.\n  let wait: Nat = 60,\n  wa$0it\n)", &["wait: Nat", "Seconds."]);
    check("x = (let wa$0it = 60, wait)", &["wait", "# a number"]);
    check_signature("x = (let f = fn(a, b) => a + b, f(1, $0))", "f(a, <b>)");
}

#[test]
fn failures_removals_and_super() {
    check("x = { if false { fa$0il \"a\" } }", &[]);
    check("x = { n = 1, if false { fail \"a\" at $0n } }", &["n", "x.n = 1"]);
    check("x = { tags = [1, 2] } with { ta$0gs -= [1] }", &["tags", "x.tags = [2]"]);
    check("x = { n = 1 } with { $0n = super + 1 }", &["n", "x.n = 2"]);
    check("x = { n = 1 } with { n = su$0per + 1 }", &[]);
}

#[test]
fn inputs_are_those_of_the_first_environment_that_has_the_file() {
    let settings =
        "[environments.z]\njobs = []\n[environments.y]\nvar_files = [\"y.yaml\"]\n[environments.x]";
    let text =
        format!("var.n: Int\n$0double = var.n * 2\n--- jobc.toml\n{settings}\n--- y.yaml\nn: 21");
    let hover = Project::new(&text).answer("hover").to_string();
    assert!(hover.contains("double = 42"), "{hover}");
}
