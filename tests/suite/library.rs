//! The public API, as a program that embeds jobc uses it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{io, thread};

use jobc::{Compiler, Diagnostic, Loader, MemoryLoader, Severity};
use serde_json::{Value, json};

const JOB: &str = "job.shop.group.web.task.app = { driver = \"docker\", config.image = \"a:1\" }\n";

fn files(program: &str) -> MemoryLoader {
    MemoryLoader::new().with("main.jl", program)
}

fn compiler(program: &str) -> Compiler<MemoryLoader> {
    Compiler::with_loader(files(program))
}

fn eval(compiler: &Compiler<impl Loader>) -> Result<Value, Vec<Diagnostic>> {
    compiler.eval("main.jl", None).into_result().map(|json| json.to_value())
}

fn codes(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn build_gives_every_job_in_order() {
    let jobs = compiler(&format!("{JOB}job.canary = job.shop with {{ priority = 70 }}"))
        .build("main.jl")
        .into_result()
        .unwrap();
    assert_eq!(jobs.iter().map(|job| &job.name).collect::<Vec<_>>(), ["shop", "canary"]);
    let canary = jobs[1].json.to_value();
    assert_eq!(canary["Job"]["ID"], "canary");
    assert_eq!(canary["Job"]["Priority"], 70);
}

struct Recorder<'a> {
    files: MemoryLoader,
    asked: &'a RefCell<Vec<PathBuf>>,
}

impl Loader for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.asked.borrow_mut().push(path.to_owned());
        self.files.read(path)
    }
}

#[test]
fn the_loader_is_asked_once_for_each_file_in_use_and_for_no_other() {
    let asked = RefCell::default();
    let files = files(&format!("{JOB}job.shop = import \"lib/a.jl\" & import \"./lib/a.jl\""))
        .with("lib/a.jl", "meta = import \"../meta.json\"")
        .with("meta.json", "{}")
        .with("policy.jl", "")
        .with("vars.toml", "")
        .with("unused.jl", "");
    let compiler = Compiler::with_loader(Recorder { files, asked: &asked });
    compiler.policy("policy.jl").var_file("vars.toml").build("main.jl").into_result().unwrap();
    let mut asked = asked.into_inner();
    asked.sort();
    let due = ["jobc.toml", "lib/a.jl", "main.jl", "meta.json", "policy.jl", "vars.toml"];
    assert_eq!(asked, due.map(PathBuf::from));
}

#[test]
fn a_file_that_the_loader_lacks_is_not_read_from_disk() {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml");
    for path in [Path::new("Cargo.toml"), &manifest] {
        assert!(path.exists());
        for compiler in [
            compiler(&format!("import {path:?}")),
            compiler(&format!("import {path:?} as text")),
            compiler("").var_file(path),
            compiler("").policy(path),
        ] {
            assert_eq!(codes(&eval(&compiler).unwrap_err()), ["read"]);
        }
    }
}

#[test]
fn single_inputs_beat_files_which_beat_the_environment() {
    let files = files("var = { a ?= 0, b ?= 0, c ?= 0, d ?= 0 }")
        .with("vars.json", r#"{ "a": 2, "b": 2 }"#);
    let environment = ["NOMAD_VAR_a", "NOMAD_VAR_b", "NOMAD_VAR_c", "d"];
    let compiler = Compiler::with_loader(files)
        .var("a", "3")
        .var_file("vars.json")
        .environment(environment.map(|name| (name.to_owned(), "1".to_owned())));
    assert_eq!(eval(&compiler).unwrap()["var"], json!({ "a": 3, "b": 2, "c": 1, "d": 0 }));
}

#[test]
fn text_is_read_by_its_contract_but_a_value_is_taken_as_it_is() {
    let number = compiler("var.n: Int");
    assert_eq!(eval(&number.clone().var("n", "3")).unwrap()["var"]["n"], 3);
    assert_eq!(codes(&eval(&number.var_value("n", &json!("3"))).unwrap_err()), ["contract"]);

    let value = json!({ "a b": ["\\(x) \"${var.y}\"\n", 9007199254740993_i64, 0.1, null] });
    let any = compiler("var.v: Any").var_value("v", &value);
    assert_eq!(eval(&any).unwrap()["var"]["v"], value);
}

#[test]
fn a_diagnostic_points_at_the_value_and_at_the_rule() {
    let files = files(&format!("{JOB}job.shop = {{ meta.a = \"é\", region = \"erope\" }}"))
        .with("policy.jl", "job.*.region: \"europe\" | \"asia\"");
    let compiled = Compiler::with_loader(files).policy("policy.jl").build("main.jl");
    assert!(compiled.value.is_none());
    let [error] = &compiled.diagnostics[..] else { panic!("{:?}", compiled.diagnostics) };
    assert_eq!((error.severity, error.code), (Severity::Error, "contract"));
    assert_eq!(error.help.as_deref(), Some("did you mean \"europe\"?"));

    let label = error.location.as_ref().unwrap();
    assert_eq!(label.path, Path::new("main.jl"));
    assert_eq!((label.start.line, label.start.column, label.end.column), (2, 37, 44));
    assert!(error.related.iter().any(|label| label.path == Path::new("policy.jl")));
    assert!(error.to_string().starts_with("main.jl:2:37: error: `job.shop.region` must be"));
}

#[test]
fn warnings_come_with_the_value() {
    let compiled = compiler(&format!("{JOB}if true {{ warn \"one\" }}")).build("main.jl");
    assert_eq!(compiled.value.unwrap().len(), 1);
    assert_eq!(compiled.diagnostics[0].severity, Severity::Warning);
}

#[test]
fn check_goes_on_without_an_input() {
    let program = format!("{JOB}var.n: Nat\njob.shop.group.web.count = var.n\njob.shop.tpye = 1");
    let diagnostics = compiler(&program).check(["main.jl"]);
    assert_eq!(codes(&diagnostics), ["missing-input", "unknown-field"]);
    assert!(!diagnostics[0].is_error());
}

#[test]
fn files_that_are_checked_together_get_what_each_gets_alone() {
    let programs = [
        "",
        "var.n = 1\njob.shop.group.web.count = (import \"count.jl\").count",
        "var.n = -1\njob.shop.group.web.count = (import \"count.jl\").count",
        "var.n: Nat\njob.shop.group.web.count = var.n",
        "job.shop.group.web.task.app.vault.policies = [\"a\"]",
        "let f = fn(r: { n: Nat }) => 1\njob.shop.priority = f({ n = len([]) - 1 })",
        "job.shop.group.web.restart.attempts = 1",
        "job.shop.group.web.restart.attempts = -1 # jobc: ignore",
        "job.shop.group.web.task.other = {}",
    ];
    let names: Vec<String> = (0..45).map(|number| format!("{number}.jl")).collect();
    let mut loader = MemoryLoader::new().with("count.jl", "count = var.n");
    for (name, program) in names.iter().zip(programs.iter().cycle()) {
        loader = loader.with(name, format!("{JOB}{program}"));
    }
    let compiler = Compiler::with_loader(loader);
    let alone: Vec<_> = names.iter().flat_map(|name| compiler.check([name])).collect();
    assert_eq!(alone.len(), 25, "{alone:#?}");
    let mut together = compiler.check(&names);
    together.retain(|it| it.rule != "job-in-two-files");
    assert_eq!(format!("{together:#?}"), format!("{alone:#?}"));
}

#[test]
fn no_part_of_a_diagnostic_holds_a_secret() {
    let compiler = compiler("var.token: Secret & =~ '^.{20}$'").var("token", "hunter2");
    let errors = eval(&compiler).unwrap_err();
    assert!(!format!("{errors:?}").contains("hunter2"));
}

#[test]
fn the_step_limit_stops_long_work_with_one_error() {
    let doubling = "let f = fn(n) => if n == 0 then 1 else f(n - 1) + f(n - 1)\n";
    let limited = |program: &str| eval(&compiler(program).step_limit(20_000));
    assert_eq!(limited(&format!("{doubling}f(3)")).unwrap(), 8);
    for program in [
        &format!("{doubling}a = f(60)\nb = f(61)"),
        "let r = range(1000)\n[for _ in r => for _ in r => for _ in r => if false => 1]",
        "let f = fn(n) => if n == 0 then {} else { a = f(n - 1), b = f(n - 1) }\nf(60)",
        "std.fold(range(60), [], fn(list, _) => [list, list])",
    ] {
        assert_eq!(codes(&limited(program).unwrap_err()), ["limit"], "{program}");
    }
}

#[test]
fn depth_does_not_overflow_a_small_stack() {
    let work = || {
        let run = |program: &str| eval(&compiler(program));
        let count = "let f = fn(n) => if n == 0 then 0 else 1 + f(n - 1)\n";
        assert_eq!(run(&format!("{count}f(5000)")).unwrap(), 5000);
        assert_eq!(run(&format!("0{}", " + 1".repeat(5000))).unwrap(), 5000);
        assert_eq!(run(&format!("{}1{}", "(".repeat(150), ")".repeat(150))).unwrap(), 1);
        for endless in [format!("{count}f(-1)"), "[".repeat(5000), "a.".repeat(5000) + "a = 1"] {
            assert_eq!(codes(&run(&endless).unwrap_err()), ["limit"]);
        }
        assert!(compiler(JOB).build("main.jl").value.is_some());
    };
    thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn threads_that_share_a_compiler_get_the_same_bytes() {
    let program = format!("{JOB}for i in range(20) {{ job.shop.meta.\"k\\(i)\" = i }}");
    let compiler = compiler(&program);
    let build = || compiler.build("main.jl").into_result().unwrap();
    let first = build();
    thread::scope(|scope| {
        for thread in [scope.spawn(build), scope.spawn(build)] {
            assert_eq!(thread.join().unwrap(), first);
        }
    });
}
