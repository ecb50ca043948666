//! The tables in `stdlib/nomad/` that name fields must name only fields that the schema has.

use jobc::{Compiler, MemoryLoader};

const FIELD_PATHS: &str = "
let below = fn(schema, outer) => std.flat_map(std.describe(schema), fn(field) =>
  [outer + [field.name]] + (if field.block == null then [] else below(field.block, outer + [field.name]))
)
below(stanza.job, [])";

fn evaluate(program: &str) -> serde_json::Value {
    let compiler = Compiler::with_loader(MemoryLoader::new().with("table.jl", program));
    compiler.eval("table.jl", None).into_result().unwrap().to_value()
}

/// The path of every field in a job, without the names of blocks.
fn field_paths() -> Vec<Vec<String>> {
    serde_json::from_value(evaluate(FIELD_PATHS)).unwrap()
}

fn table(name: &str) -> String {
    std::fs::read_to_string(format!("stdlib/nomad/{name}")).unwrap()
}

#[test]
fn tables_by_block_name_fields_that_hold_blocks() {
    let paths = field_paths();
    let mut holders = vec!["job", "request"];
    holders.extend(paths.iter().filter_map(|path| path.iter().nth_back(1)).map(String::as_str));
    for name in ["diff/settled.jl", "reading/state.jl"] {
        let text = table(name);
        let starts = text.lines().filter_map(|line| Some(line.split_once(" = ")?.0));
        let rows = Vec::from_iter(starts.filter(|start| !start.contains(' ')));
        assert!(rows.len() >= 5, "{name} has lost its rows");
        for row in rows {
            assert!(holders.contains(&row), "{name}: no field `{row}` holds a block");
        }
    }
}

#[test]
fn exceptions_to_the_restart_notes_name_fields() {
    let paths = field_paths();
    let program = table("diff/exceptions.jl")
        .replace(r#"import "../../std/lists.jl""#, "std")
        .replace(r#"import "../../std/strings.jl""#, "std");
    let rules = evaluate(&program);
    let named = rules.as_array().unwrap().iter().flat_map(|rule| [&rule["path"], &rule["block"]]);
    for path in named.filter(|path| !path.is_null()) {
        let mut path: Vec<String> = serde_json::from_value(path.clone()).unwrap();
        // What a block's tasks receive goes by the names of the block's own fields.
        path.retain(|name| name != "received");
        assert!(paths.contains(&path), "a job has no `{}`", path.join("."));
    }
}

#[test]
fn each_driver_has_its_options_checked() {
    let text = table("drivers.jl");
    let drivers = Vec::from_iter(text.lines().filter_map(|line| Some(line.split_once(" = ")?.0)));
    assert!(!drivers.is_empty());
    for driver in drivers {
        let program =
            format!(r#"job.a.group.a.task.a = {{ driver = "{driver}", config.unheard_of = 1 }}"#);
        let compiler = Compiler::with_loader(MemoryLoader::new().with("job.jl", program));
        let errors = compiler.build("job.jl").into_result().err().unwrap_or_default();
        assert!(errors.iter().any(|it| it.message.contains("unheard_of")), "{driver}: {errors:?}");
    }
}
