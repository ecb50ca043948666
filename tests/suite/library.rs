//! The public API, as a program that embeds jobc uses it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{io, thread};

use jobc::{Compiler, Diagnostic, Loader, MemoryLoader, RecordingLoader, Severity};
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

#[test]
fn an_error_shows_each_error_and_keeps_the_warnings() {
    let program =
        format!("{JOB}if true {{ warn \"one\" }}\njob.shop = {{ tpye = 1, priority = -1 }}");
    let error = compiler(&program).build("main.jl").or_error().unwrap_err();
    assert_eq!(error.diagnostics.len(), 3, "{error}");
    let shown = Box::<dyn std::error::Error + Send + Sync>::from(error).to_string();
    assert_eq!(shown.lines().filter(|line| line.contains(": error: ")).count(), 2);
    assert_eq!(shown.lines().count(), 2);
}

#[test]
fn inputs_are_as_declared_whatever_they_are_given() {
    let program = r#"
        ## The image's version.
        var.tag: String
        var.env: "dev" | "prod" ?= "dev"
        var.debug ?= false
        var.image ?= "shop:\(var.tag)"
        var.db: { port: Nat ?= 5432, password: Secret ?= "hunter2" }
        var.labels: Map(String) ?= { a = "b" }
        job.shop.tpye = 1
    "#;
    let files = files(program).with("policy.jl", "var.owner: String");
    let compiler = Compiler::with_loader(files).policy("policy.jl").var("tag", "1").var("x", "1");
    let inputs = compiler.inputs("main.jl").or_error().unwrap();
    let row = |it: &jobc::Input| {
        json!([it.name, it.contract, it.default, it.is_required, it.is_secret, it.choices])
    };
    let expected = json!([
        ["tag", "String", null, true, false, []],
        ["env", "\"dev\" | \"prod\"", "\"dev\"", false, false, ["dev", "prod"]],
        ["debug", "Any", "false", false, false, [true, false]],
        ["image", "Any", "\"shop:\\(var.tag)\"", false, false, []],
        ["db.port", "Nat", "5432", false, false, []],
        ["db.password", "Secret", "(secret)", false, true, []],
        ["labels", "Map(String)", "{ a = \"b\" }", false, false, []],
        ["owner", "String", null, true, false, []],
    ]);
    assert_eq!(inputs.iter().map(row).collect::<Value>(), expected);
    assert_eq!(inputs[0].doc, "The image's version.");
}

#[test]
fn the_inputs_of_hcl_are_its_variables() {
    let hcl = "variable \"zones\" {\n  type = list(string)\n  description = \"Where.\"\n}\n\
        variable \"n\" { default = 2 }\njob \"a\" {}";
    let compiler = Compiler::with_loader(MemoryLoader::new().with("a.hcl", hcl));
    let [zones, count] = &compiler.inputs("a.hcl").or_error().unwrap()[..] else { panic!() };
    assert_eq!((&*zones.name, zones.is_required, &*zones.doc), ("zones", true, "Where."));
    assert_eq!(
        (&*count.name, count.is_required, count.default.as_deref()),
        ("n", false, Some("2"))
    );
}

#[test]
fn a_recording_has_the_files_read_and_sought_and_the_folders_listed() {
    let files = files("a = hcl.fileset(\"texts\", \"*\")\nb = import \"b.json\"");
    let loader = RecordingLoader::new(files.with("b.json", "1").with("texts/a", ""));
    eval(&Compiler::with_loader(&loader)).unwrap();
    let reads = loader.take();
    assert_eq!(Vec::from_iter(reads.files), ["b.json", "main.jl"].map(PathBuf::from));
    assert_eq!(Vec::from_iter(reads.missing), [PathBuf::from("jobc.toml")]);
    assert!(reads.folders.iter().any(|it| it.ends_with("texts")), "{:?}", reads.folders);
    assert_eq!(loader.take(), Default::default());
}

#[test]
fn a_library_in_code_wins_over_the_project() {
    let files = files("[import \"@a/n.jl\", import \"@b/n.jl\"]")
        .with("jobc.toml", "libraries = { a = \"one\", b = \"one\" }")
        .with("one/n.jl", "1")
        .with("two/n.jl", "2");
    let shared: Arc<dyn Loader + Send + Sync> = Arc::new(files);
    let compiler = Compiler::with_loader(Box::new(shared)).library("b", "two");
    assert_eq!(eval(&compiler).unwrap(), json!([1, 2]));
}

/// Cancels when the program, which is by then running, imports a file.
struct Cancelling(Arc<AtomicBool>);

impl Loader for Cancelling {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.fetch_or(path.ends_with("n.txt"), Ordering::Relaxed);
        let endless = "let f = fn(n) => if n == 0 then 1 else f(n - 1) + f(n - 1)\n\
            f(len(hcl.file(\"n\" + \".txt\")))";
        files(endless).with("n.txt", [b'x'; 60]).read(path)
    }
}

#[test]
fn a_flag_or_a_deadline_stops_the_work_with_one_error() {
    let messages = |found: Vec<Diagnostic>| Vec::from_iter(found.into_iter().map(|it| it.message));
    let flag = Arc::new(AtomicBool::new(false));
    let cancelled = Compiler::with_loader(Cancelling(flag.clone())).cancelled_by(flag);
    assert_eq!(messages(eval(&cancelled).unwrap_err()), ["evaluation was cancelled"]);

    let late = Compiler::with_loader(files(JOB).with("b.jl", JOB)).deadline(Instant::now());
    for found in [
        late.build("main.jl").diagnostics,
        late.check(["main.jl", "b.jl"]),
        late.inputs("main.jl").diagnostics,
        late.doc(None, "stanza").diagnostics,
    ] {
        assert_eq!(messages(found), ["evaluation passed its deadline"]);
    }
}

#[test]
fn an_editor_answers_each_question() {
    let text = "## Twice.\nlet double = fn(n: Int) => n * 2\njob.shop.priority = double(21) # é";
    let compiler = compiler(text);
    let (editor, call) = (compiler.editor("./main.jl"), text.rfind("double").unwrap());
    let declared = text.find("double").unwrap();

    let hover = editor.hover(call).unwrap();
    assert_eq!((hover.bytes, &*hover.about.doc), (call..call + 6, "Twice."));
    let found = editor.complete(text.find("priority").unwrap() + 2);
    assert!(found.iter().any(|it| it.about.name == "datacenters" && it.kind == "field"));
    assert_eq!(&text[found[0].bytes.clone()], "pr");
    assert_eq!(editor.signature(call + 7).unwrap().parameters[0].name, "n");
    let place = editor.definition(call).unwrap();
    assert_eq!((place.path, place.bytes.start), ("main.jl".into(), declared));
    assert_eq!(editor.references(call).len(), 2);
    let edits = editor.rename(call, "twice").unwrap();
    assert_eq!(Vec::from_iter(edits.iter().map(|it| it.0.bytes.start)), [declared, call]);
    assert!(editor.rename(call, "two words").is_err());
    assert_eq!(editor.outline()[0].kind, "function");

    for offset in [text.len() - 1, usize::MAX] {
        assert_eq!((editor.hover(offset), editor.complete(offset)), (None, Vec::new()));
    }
}

#[test]
fn an_editor_answers_in_hcl() {
    let text = "job \"a\" {\n  priority = 1\n  \n}";
    let compiler = Compiler::with_loader(MemoryLoader::new().with("a.nomad.hcl", text));
    let editor = compiler.editor("a.nomad.hcl");
    assert_eq!(editor.hover(text.find("priority").unwrap()).unwrap().about.name, "priority");
    assert!(editor.complete(text.len() - 2).iter().any(|it| it.about.name == "datacenters"));
}
