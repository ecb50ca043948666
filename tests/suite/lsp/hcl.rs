//! HCL outside the job's own blocks, and its names.

use serde_json::json;

use super::completion::{check, items};
use super::hover::check_signature;
use super::navigation::{check_definition, check_references, check_rename, outline};
use super::{Project, hcl_task, hover};

fn file(text: &str) -> String {
    format!("--- a.nomad.hcl\n{text}")
}

#[test]
fn top_level_blocks_and_variables() {
    check(&file("$0"), "job variable variables locals");
    check(&file("job \"j\" {}\nlocals {}\nva$0"), "variable locals !job");
    check(&file("variable \"a\" {\n type = string\n $0"), "default description validation !type");
    check(&file("variable \"a\" {\n validation {\n $0"), "condition error_message");
    check(&file("variable \"a\" {\n type = $0"), "string list(string) !upper");
    check(&file("variable \"a\" {\n default = $0"), "");
    check(&file("variable \"a\" {\n validation {\n condition = $0"), "var.a length");
    check(&file("locals {\n $0"), "");
}

#[test]
fn a_dynamic_block_has_its_own_arguments() {
    check(&hcl_task("dyn$0"), "dynamic");
    check(
        &hcl_task("dynamic \"template\" {\n for_each = []\n $0\n}"),
        "content labels !for_each !data",
    );
    check(&hcl_task("dynamic \"template\" {\n content {\n $0\n}\n}"), "data !for_each");
}

#[test]
fn the_reader_takes_each_type_that_is_offered() {
    let types = items(&mut Project::new(&file("variable \"a\" {\n type = $0")));
    for item in types {
        let text = format!(
            "variable \"a\" {{ type = {} }}\njob \"j\" {{}}",
            item["label"].as_str().unwrap()
        );
        let found = jobc::Compiler::with_loader(super::in_memory(&[("a.hcl", &text)]))
            .check(["/work space/a.hcl"]);
        assert!(!found.is_empty() && found.iter().all(|it| it.rule != "invalid-hcl"), "{found:?}");
    }
}

#[test]
fn the_members_of_an_object() {
    let declared = |items| {
        let local = "locals { db = { host = \"a\", tls = { key = 1 }, \"no name\" = 2 } }";
        format!("{}\nvariable \"size\" {{ default = {{ cpu = 1 }} }}\n{local}", hcl_task(items))
    };
    check(&declared("user = var.size.$0"), "cpu !upper");
    check(&declared("user = local.db.h$0"), "host tls !key");
    check(&declared("user = \"a${local.db.tls.$0}\""), "key !host");
    check(&declared("user = local.db.host.$0"), "");
    check(&hcl_task("dynamic \"template\" {\n content {\n data = template.$0"), "value key");
    check(&hcl_task("user = template.$0"), "");
}

#[test]
fn the_variables_of_a_loop() {
    check(&hcl_task("user = [for i, each in list : upper($0)]"), "i each !list");
    check(&hcl_task("user = concat([for each in [] : 1], $0)"), "upper !each");
    let template = |text| hcl_task(&format!("template {{\n data = <<EOT\n{text}\nEOT\n}}"));
    check(&template("%{ for each in [] }${$0}%{ endfor }"), "each");
    check(&template("%{ for each in [] }%{ endfor }${$0}"), "upper !each");
}

#[test]
fn expressions() {
    let declared =
        |items| format!("{}\nvariable \"tag\" {{}}\nlocals {{ x = 1 }}", hcl_task(items));
    check(&declared("user = $0"), "var.tag local.x upper jsonencode uuidv4 !Value");
    check(&declared("user = lower(up$0"), "upper");
    check(&declared("env { A = \"a${tri$0}\" }"), "trimspace");
    check(&declared("template {\n data = <<EOT\n%{ if $0 }\nEOT\n}"), "var.tag");
    check(&declared("user = \"var.$0\""), "");
    check(&declared("user = 1$0"), "");
    check(&hcl_task("dynamic \"service\" {\n content {\n name = $0"), "service.value service.key");
    check(&hcl_task("dynamic \"$0"), "service template !user");
    check(&hcl_task("resources {}\n service {}\n $0"), "service !resources");
}

#[test]
fn hovers() {
    let group = |items| file(&format!("job \"j\" {{\n group \"g\" {{\n {items}\n }}\n}}"));
    let shown = Project::new(&group("net$0work {}")).answer("hover").to_string();
    assert!(
        shown.contains("The network that the tasks share") && !shown.contains("after the first"),
        "{shown}"
    );
    hover::check(&group("count = a$0bs(-1)"), &["abs(number)", "The number without its sign."]);
    hover::check(&group("count = m$0ax(1, 2)"), &["max(numbers...)", "The greatest number."]);
    hover::check(&group("meta { a = \"a$0bs(1)\" }"), &[]);
    hover::check(
        &file("loc$0als {}"),
        &["locals: Map(Any)", "Named values, which the job reads as `local.NAME`."],
    );
    hover::check(
        &file("locals { si$0ze = 2 * 3 }\njob \"j\" { priority = local.size }"),
        &["size", "size = 6"],
    );
    hover::check(&file("variable \"$0n\" { default = 2 }\njob \"j\" {}"), &["n", "var.n = 2"]);
    let shown = Project::new(&file("variable \"n\" { def$0ault = 2 }")).answer("hover").to_string();
    assert!(shown.contains("if none is given"), "{shown}");
}

#[test]
fn signatures() {
    check_signature(&hcl_task("user = split(\",\", $0"), "split(separator, <text>)");
    check_signature(&hcl_task("user = \"${max(1, [2, 3][0], $0)}\""), "max(<numbers...>)");
    check_signature(&hcl_task("user = upper(\"a\")$0"), "");
}

#[test]
fn the_outline_nests() {
    let text =
        file("$0locals { a = 1 }\njob \"j\" {\n oops\n group \"g\" {\n count = 1\n network {");
    assert_eq!(
        outline(&Project::new(&text).answer("documentSymbol")),
        "locals(a()) job \"j\"(group \"g\"(count() network()))"
    );
}

/// `{}` stands for the name in each place that is the variable or the local.
const USES: &str = "variable \"{}\" {\n default = \"a\"\n}\nlocals {\n {} = var.{}\n}\njob \"j\" {\n\
    # var.old\n meta {\n a = \"var.old $${var.old} ${upper(\"${var.{}}\")}\"\n b = <<EOT\n\
    %{ if var.{} == \"\" }${local.{}}%{ endif }\nEOT\n }\n}";

fn uses(variable: &str, local: &str) -> String {
    let text = USES
        .replace(" {} =", &format!(" {local} ="))
        .replace("local.{}", &format!("local.{}", local.replace("$0", "")));
    file(&text.replacen("{}", variable, 1).replace("{}", &variable.replace("$0", "")))
}

#[test]
fn references_and_definitions() {
    let lines = |lines: &[u8]| {
        Vec::from_iter(lines.iter().map(|it| format!("a.nomad.hcl:{it}:old"))).join(" ")
    };
    check_references(&uses("$0old", "old"), &lines(&[1, 5, 10, 12]));
    check_references(&uses("old", "$0old"), &lines(&[5, 12]));
    check_definition(&uses("old", "old").replace("if var.old", "if var.o$0ld"), &lines(&[1]));
    check_definition(&uses("old", "old").replace("\"var.old", "\"var.o$0ld"), "");
}

#[test]
fn variables_and_locals_are_renamed() {
    check_rename(&uses("$0old", "old"), Ok(&uses("new", "old")));
    check_rename(&uses("old", "$0old"), Ok(&uses("old", "new")));
    let with_values = |name: &str| {
        let settings = "environments.prod.var_files = [\"prod.vars.hcl\"]";
        format!(
            "{}\n--- prod.vars.hcl\n{} = \"b\"\n--- jobc.toml\n{settings}",
            uses(name, "x"),
            name.replace("$0", "")
        )
    };
    check_rename(&with_values("$0old"), Ok(&with_values("new")));
    let mut project = Project::new(&uses("ol$0d", "x"));
    assert_eq!(project.answer("prepareRename")["start"], json!({ "line": 0, "character": 10 }));
}

#[test]
fn what_is_not_safe_is_refused() {
    check_rename(
        &uses("$0old", "x").replace("locals", "variable \"new\" {}\nlocals"),
        Err("already has an input"),
    );
    check_rename(&file("locals {\n $0a = 1\n new = 2\n}"), Err("already a local"));
    check_rename(
        &file("locals {\n $0a = 1\n b = local[\"a\"]\n}"),
        Err("a.nomad.hcl:3 uses `local` as a whole"),
    );
    check_rename(
        &file("variable \"$0a\" {}\nlocals { b = var[\"a\"] }"),
        Err("uses `var` as a whole"),
    );
    check_rename(&file("variable \"$0a\" {}\njob {"), Err("syntax error"));
    check_rename(&hcl_task("us$0er = \"a\""), Err("nothing here"));
}
