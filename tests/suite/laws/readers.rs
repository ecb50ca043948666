//! Gives any bytes to the parsers, and panics if a law breaks. The fuzzers share this file.
//!
//! Each function says whether the input was accepted.

use jobc::{Compiled, Compiler, Diagnostic, Format, MemoryLoader};

pub fn compiler(path: &str, content: impl Into<Vec<u8>>) -> Compiler<MemoryLoader> {
    Compiler::with_loader(MemoryLoader::new().with(path, content)).step_limit(300_000)
}

fn shown<T>(compiled: Compiled<T>) -> Option<T> {
    let has_error = compiled.diagnostics.iter().any(Diagnostic::is_error);
    assert_ne!(compiled.value.is_some(), has_error, "there must be a value or an error");
    for diagnostic in compiled.diagnostics.iter().take(5) {
        let text = diagnostic.render(Format::Human);
        assert!(!text.contains("a fault in jobc"), "{text}");
    }
    compiled.value
}

/// A `.jl` file: `fmt` is idempotent on it, and keeps its value.
pub fn language(input: &[u8]) -> bool {
    let original = compiler("a.jl", input);
    let value = shown(original.eval("a.jl", None));
    if let Some(json) = &value {
        json.to_value();
    }
    let Some(text) = shown(original.format("a.jl")) else { return false };
    if text.as_bytes() != input {
        let formatted = compiler("a.jl", text.as_str());
        assert_eq!(formatted.format("a.jl").value, Some(text), "`fmt` is not idempotent");
        assert_eq!(formatted.eval("a.jl", None).value, value, "`fmt` changed the value");
    }
    value.is_some()
}

/// A job in JSON if it starts with `{`, and otherwise in HCL.
pub fn import(input: &[u8]) -> bool {
    let path = if input.starts_with(b"{") { "a.json" } else { "a.nomad.hcl" };
    shown(compiler(path, input).import(path, None)).is_some()
}

/// Each parser of text: its name, and the item of a job, or else the expression, that reaches it.
const TEXT_READERS: &[(&str, &str)] = &[
    ("cron", "job.j = { type = \"batch\", periodic.crons = [text] }"),
    ("version", "job.j.constraints = [{ attribute = node, operator = \"version\", value = text }]"),
    ("semver", "job.j.constraints = [{ attribute = node, operator = \"semver\", value = text }]"),
    ("regexp", "job.j.constraints = [{ attribute = node, operator = \"regexp\", value = text }]"),
    ("template", "job.j.group.g.task.t.template.\"local/a\".data = text"),
    ("env", "job.j.group.g.task.t.template.\"local/a\" = { data = text, env = true }"),
    ("json-file", "job.j.group.g.task.t.template.\"local/a.json\".data = text"),
    ("yaml-file", "job.j.group.g.task.t.template.\"local/a.yaml\".data = text"),
    ("toml-file", "job.j.group.g.task.t.template.\"local/a.toml\".data = text"),
    ("script", "job.j.group.g.task.t.template.\"local/a\".data = \"#!/bin/sh\\n\" + text"),
    ("command", "job.j.group.g.task.t.action.a = { command = \"sh\", args = [\"-c\", text] }"),
    ("interpolation", "job.j.group.g.task.t = { config.args = [text], env.A = text }"),
    ("traefik-tags", "job.j.group.g.service.s.tags = std.split(text, \"\\n\")"),
    ("traefik-rule", "job.j.group.g.service.s.tags = [\"traefik.http.routers.r.rule=\" + text]"),
    (
        "rendering",
        "render({ id = \"j\", group.g.task.t = task & { template.\"local/a\".data = text } }, sample)",
    ),
    ("image", "job.j.group.g.task.t.config.image = text"),
    ("duration", "std.nanoseconds(text)"),
    ("csv", "hcl.csvdecode(text)"),
    ("yaml", "hcl.yamlencode(hcl.yamldecode(text))"),
    ("json", "hcl.jsonencode(hcl.jsondecode(text))"),
    ("format", "[for x in [-1.5, 42, \"é\"] => hcl.format(text, [x])]"),
    ("date-format", "hcl.formatdate(text, \"2020-02-29T23:04:05+01:00\")"),
    ("timestamp", "hcl.timeadd(text, \"1h\")"),
    ("network", "[hcl.cidrhost(text, -2), hcl.cidrsubnet(text, 2, 1)]"),
];

const TASK: &str = "let task = { driver = \"docker\", config.image ?= \"app:1\" }";
const SAMPLE: &str = "let sample = { keys.a = \"[1, 2]\", variables.v.k = \"x\", \
    services.db = [{ address = \"10.0.0.5\", port = 5432, tags = [\"a\"] }] }";

/// A text for one of [`TEXT_READERS`], or a project's `settings` or `lock` file.
pub fn text(parser: &str, input: &[u8]) -> bool {
    let project = |files: MemoryLoader| Compiler::with_loader(files).step_limit(300_000);
    if parser == "settings" {
        let job = format!("{TASK}\njob.j.group.g.task.t = task");
        let files = MemoryLoader::new().with("jobc.toml", input).with("a.jl", job);
        return !project(files).check(["a.jl"]).iter().any(Diagnostic::is_error);
    } else if parser == "lock" {
        let files = MemoryLoader::new().with("jobc.toml", "libraries.a.git = \"../a\"");
        return shown(project(files.with("jobc.lock", input)).vendors(".")).is_some();
    }
    let (_, code) = TEXT_READERS.iter().find(|(name, _)| *name == parser).expect("no such parser");
    let text = serde_json::Value::from(String::from_utf8_lossy(input));
    let head = "var.text: String\nlet text = var.text\nlet node = \"${attr.kernel.version}\"";
    let program = |rest| compiler("a.jl", format!("{head}\n{rest}")).var_value("text", &text);
    if code.starts_with("job.") {
        shown(program(format!("{TASK}\njob.j.group.g.task.t = task\n{code}")).build("a.jl"))
            .is_some()
    } else {
        shown(program(format!("{TASK}\n{SAMPLE}\nvalue = {code}")).eval("a.jl", None)).is_some()
    }
}
