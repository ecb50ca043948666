//! The functions that the stdlib declares for templates.

use std::fs;

use jobc::{Compiler, MemoryLoader};
use regex::Regex;

use crate::binary::project;

#[derive(serde::Deserialize)]
struct Declaration {
    name: String,
    signature: String,
    is_lookup: bool,
    has_body: bool,
}

pub struct Function {
    pub name: String,
    /// Each name and type.
    pub parameters: Vec<(String, String)>,
    pub is_variadic: bool,
    pub result: String,
    pub is_lookup: bool,
    pub has_body: bool,
}

const LIST: &str = r#"
let running = import "running.jl"
let has = fn(it, key) => hcl.can(it[key])
[for known in running.names => for it in [running.function(known)] => {
  name = known, signature = hcl.try([it.is, it]), is_lookup = has(it, "asks"), has_body = has(it, "does")
}]"#;

/// No command lists them, so the stdlib's files are run as a user's, without what only the stdlib has.
pub fn functions() -> Vec<Function> {
    let outside = Regex::new(r#"import "\.\./\.\./std/\w+\.jl""#).unwrap();
    let mut files = MemoryLoader::new().with("list.jl", LIST);
    for entry in fs::read_dir(project("stdlib/nomad/templates")).unwrap().map(Result::unwrap) {
        let text = outside.replace_all(&fs::read_to_string(entry.path()).unwrap(), "std").replace(
            r#"import "../versions.jl""#,
            r#"{ before = fn(it) => std.starts_with(it, "2.") }"#,
        );
        let stand_ins = "let builtin = std.parse_json('{}')\nlet rule = builtin\n";
        files = files.with(entry.file_name(), stand_ins.to_owned() + &text);
    }
    let list = Compiler::with_loader(files).eval("list.jl", None).into_result().unwrap().to_value();
    let read = |Declaration { name, signature, is_lookup, has_body }| {
        let (parameters, result) = signature[1..].split_once(") ").unwrap();
        let named = parameters.split(", ").filter_map(|it| it.split_once(' '));
        Function {
            name,
            parameters: named
                .map(|(name, it)| (name.into(), it.trim_start_matches("...").into()))
                .collect(),
            is_variadic: parameters.contains("..."),
            result: result.into(),
            is_lookup,
            has_body,
        }
    };
    serde_json::from_value::<Vec<Declaration>>(list).unwrap().into_iter().map(read).collect()
}
