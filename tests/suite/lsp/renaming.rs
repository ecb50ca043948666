//! Renaming inputs and the fields of schemas, across files.

use super::navigation::check_rename;

/// Each `NAME` in the files must become the new name, and nothing else. The first has the cursor.
#[track_caller]
fn check(files: &str) {
    check_rename(
        &files.replacen("NAME", "$0old", 1).replace("NAME", "old"),
        Ok(&files.replace("NAME", "new")),
    );
}

const JOB: &str = "job.j.group.g.task.t = { driver = \"docker\", config.image = \"x\" }";

#[test]
fn an_input() {
    check("var.NAME: String ?= \"a\"\nx = \"\\(var.NAME)\"\ny = { old = 1 }.old");
    check("x = var.NAME\nvar = { NAME ?= 1, other ?= NAME }");
    check(&format!("var.NAME ?= \"a\"\njob.j.meta.old = var.NAME\n{JOB}\n--- b.jl\nvar.old ?= 1"));
}

#[test]
fn an_input_in_libraries_overlays_policies_and_vars_files() {
    check(&format!(
        "var.NAME: String\njob.j.meta = import \"lib.jl\"\n{JOB}\n--- lib.jl\na = var.NAME\n\
         --- canary.jl\nimport \"a.jl\" with {{ var.NAME = \"b\" }}\n--- prod.jl\njob.*.meta.b = var.NAME\n\
         --- p.jl\njob.*.meta.c = var.NAME\n--- v.yaml\nNAME: old\n--- v.json\n{{ \"NAME\": \"c\" }}\n--- jobc.toml\n\
         policies = [\"p.jl\"]\nenvironments.prod = {{ var_files = [\"v.yaml\", \"v.json\"], overlays = [\"prod.jl\"] }}"
    ));
}

#[test]
fn jobs_that_share_a_vars_file_share_its_inputs() {
    check(
        "var.NAME: String\n--- b.nomad.hcl\nvariable \"NAME\" {}\njob \"b\" { region = var.NAME }\n\
         --- v.toml\nNAME = \"a\"\n--- jobc.toml\nenvironments.prod.var_files = [\"v.toml\"]",
    );
}

#[test]
fn an_input_that_may_be_used_unseen_is_refused() {
    check_rename("var.$0a ?= 1\nx = keys(var)", Err("a.jl:2 uses `var` as a whole"));
    check_rename(
        "var.$0a ?= 1\nx = import \"b.jl\"\n--- b.jl\ny = var[\"a\"]",
        Err("b.jl:1 uses `var`"),
    );
    check_rename("var.$0a ?= 1\nvar = import \"b.json\"\n--- b.json\n{}", Err("a.jl:2 uses `var`"));
    check_rename("var.$0a ?= 1\nvar.new ?= 2", Err("a.jl:2 already has an input named `new`"));
    check_rename(
        "var.$0a ?= 1\n--- b.jl\nimport \"a.jl\" with { x = = 1 }",
        Err("b.jl has a syntax error"),
    );
    check_rename("let new = 1\nvar = { $0a ?= 1, b ?= new }", Err("`new` here is the `let`"));
    let settings = "--- jobc.toml\nenvironments.prod.var_files = [\"v.json\"]";
    check_rename(
        &format!("var.$0a ?= 1\n--- v.json\n{{\n{settings}"),
        Err("v.json cannot be read"),
    );
}

#[test]
fn a_field_of_a_schema() {
    check(
        "let App = { NAME: Nat, next = NAME + 1 }\na: App = { NAME = 1 }\nb = a.NAME\nc = { old = 1 }",
    );
    let library = "App = { NAME: Nat ?= 1 }\nweb = fn(app: App): stanza.group => {\n  count = app.NAME\n  \
                   task.t = { driver = \"docker\", config.image = \"x\", env.old = \"a\" }\n}";
    let user = "let lib = import \"lib.jl\"\nlet app = { NAME = 2 }\njob.j.group.a = lib.web(app)\n\
                job.j.group.b = lib.web({ NAME = app.NAME })";
    check(&format!("--- lib.jl\n{library}\n--- b.jl\n{user}"));
    check(&format!("{user}\n--- lib.jl\n{library}"));
    check("NAME: Nat\n--- b.jl\nx: import \"a.jl\" = { NAME = 1 }");
}

#[test]
fn a_field_that_may_be_used_unseen_is_refused() {
    let schema = "let App = { $0a: String }\napp: App = { a = \"1\" }";
    check_rename(
        &format!("{schema}\nf = fn(it) => it.a"),
        Err("a.jl:3 reads `a` from a record that may"),
    );
    check_rename(&format!("{schema}\nx = app[\"a\"]"), Err("a.jl:3 reads `a`"));
    check_rename(&format!("{schema}\n{JOB}\njob.j.meta = app"), Err("would change the job"));
    check_rename("let App = { $0a: Nat, new: Nat? }", Err("already has"));
    check_rename(
        "let App = { $0a: Nat }\napp: App = import \"d.yaml\"\n--- d.yaml\na: 1",
        Err("a new problem at"),
    );
    check_rename(
        "App = { $0a: Int ?= 2 }\nweb = fn(app: App) => app.a\n--- a.test.jl\n\
         let wrap = fn(it) => (import \"a.jl\").web(it)\n\
         test.t = { actual = wrap({ a = 1 }), expected = 1 }",
        Err("a test fail"),
    );
    check_rename("job.j.group.g = { $0count: Nat = 1 }", Err("standard library"));
}
