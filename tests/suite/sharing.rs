//! Files that are checked together share their parsed libraries, and must not feel each other.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use jobc::{Compiler, Diagnostic, Diff, Effect, Loader, MemoryLoader};

const SETTINGS: &str = r#"
policies = ["policy.jl"]
[environments.prod]
var_files = ["prod.yaml"]
overlays = ["prod.jl"]
"#;
const POLICY: &str = "job.*.group.*.count: <= var.size + 5";
const LIBRARY: &str = r#"
let table = import "table.yaml"
let Row = { image: String, memory: Int & >= 10, tier: String ?= "t\(var.size)" }
count = var.size
spare: Row = { image = "spare:1" }
token: Secret = "hunter2"
row = fn(key) => table[key]
tier = fn(given) => given?.teir ?? "none"
make = fn(key, given: Row) => {
  count = var.size
  meta = { tier = given.tier, text = import "note.txt" as text }
  task.app = { driver = "docker", config.image = table[key].image, resources.memory = given.memory }
  warn "the library warns"
}
"#;

/// What a job does besides, chosen so that it leaves marks on the shared code and values.
const HABITS: [&str; 12] = [
    "",
    "job.@.meta.a = (lib.spare & { memory = 10 }).image",
    "job.@.meta.a = lib.spare.image",
    "job.@.meta.a = lib.tier({ teir = \"a\" })",
    "job.@.meta.a = lib.tier({ tier = \"a\" })",
    "job.@.meta.a = lib.token",
    "job.@.priority = lib.token",
    "job.@.meta = lib.row(\"r1\")",
    "job.@.group.main.task.app.env = (import \"table.yaml\").r1 with { imgae = \"a\" }",
    "job.@.group.more = lib.make(\"r1\", { image = \"a\", memory = 1 })",
    "job.@.priority = (import \"table.yaml\").r2.image",
    "job.@.meta.a = \"\\(lib.count)\" # jobc: ignore",
];

struct Counting(MemoryLoader, Mutex<HashMap<PathBuf, usize>>);

impl Loader for Counting {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        *self.1.lock().unwrap().entry(path.to_owned()).or_default() += 1;
        self.0.read(path)
    }
}

fn project(habits: &[&str], jobs: usize) -> (MemoryLoader, Vec<String>) {
    let table = (0..100).map(|it| format!("r{it}:\n  image: a:{it}\n  memory: {}\n", 64 + it));
    let mut files = MemoryLoader::new()
        .with("jobc.toml", SETTINGS)
        .with("policy.jl", POLICY)
        .with("lib.jl", LIBRARY)
        .with("table.yaml", String::from_iter(table))
        .with("note.txt", "a note")
        .with("prod.yaml", "zone: b")
        .with("prod.jl", "job.*.meta.zone = var.zone");
    let paths = Vec::from_iter((0..jobs).map(|it| format!("j{it}.jl")));
    for (number, path) in paths.iter().enumerate() {
        let text = format!(
            "let lib = import \"lib.jl\"\nvar.size: Int ?= {}\nvar.zone: String ?= \"a\"\n\
             job.@.group.main = lib.make(\"r{number}\", lib.row(\"r{number}\"))\n{}\n",
            1 + number % 7 * 6,
            habits[number % habits.len()]
        );
        files = files.with(path, text.replace("job.@", &format!("job.j{number}")));
    }
    (files, paths)
}

#[test]
fn each_file_has_the_results_that_it_has_alone() {
    let (files, mut paths) = project(&HABITS, 2 * HABITS.len());
    let compiler = Compiler::with_loader(&files).in_environment("prod");
    let alone = HashMap::<_, _>::from_iter(
        paths.iter().map(|it| (it.clone(), (compiler.definitions(it), compiler.check([it])))),
    );
    assert!(alone.values().filter(|it| it.0.value.is_some()).count() >= HABITS.len());
    assert!(alone.values().filter(|it| it.0.value.is_none()).count() >= 4);
    for _ in 0..2 {
        paths.reverse();
        let mut expected: Vec<Diagnostic> = Vec::new();
        for (path, together) in paths.iter().zip(compiler.definitions_of_all(&paths)) {
            let (defined, checked) = &alone[path];
            assert_eq!(together.diagnostics, defined.diagnostics, "{path}");
            for (old, new) in together.value.iter().flatten().zip(defined.value.iter().flatten()) {
                assert_eq!(Diff::between(Some(old), Some(new)).unwrap().effect, Effect::Unchanged);
            }
            let place =
                |it: &Diagnostic| (it.code, it.location.clone().map(|at| (at.path, at.bytes)));
            let is_new = |it: &&Diagnostic| expected.iter().all(|known| place(known) != place(it));
            expected.extend(Vec::from_iter(checked.iter().filter(is_new).cloned()));
        }
        assert_eq!(compiler.check(&paths), expected);
    }
}

#[test]
fn shared_files_are_read_once_on_each_thread() {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let (files, paths) = project(&["", "job.@.priorty = 1"], (6 * threads).min(100));
    let files = Counting(files, Mutex::default());
    let all = Compiler::with_loader(&files).in_environment("prod").definitions_of_all(&paths);
    assert_eq!(all.iter().filter(|it| it.value.is_none()).count(), paths.len() / 2);
    for name in ["lib.jl", "table.yaml", "note.txt", "policy.jl", "prod.yaml"] {
        let reads = files.1.lock().unwrap()[Path::new(name)];
        assert!(reads <= 2 * threads, "{name} was read {reads} times");
    }
}

#[test]
fn a_runaway_library_runs_once_and_stops_only_the_jobs_that_need_it() {
    let library = "spin = fn(n) => if n == 0 then 0 else spin(n - 1) + spin(n - 1)\n\
                   tables.slow = spin(60)\nsized = spin(var.size)\n";
    let job = |name: usize, size: usize, value: &str| {
        format!(
            "let lib = import \"lib.jl\"\nvar.size: Int ?= {size}\njob.j{name}.priority = 1 + {value}\n\
             job.j{name}.group.g.task.t = {{ driver = \"docker\", config.image = \"a:1\" }}\n"
        )
    };
    let paths = Vec::from_iter((0..60).map(|it| format!("j{it}.jl")));
    let mut files = MemoryLoader::new().with("lib.jl", library);
    for (name, path) in paths.iter().enumerate() {
        let text = match name {
            0 => job(name, 60, "lib.sized"),
            58 => job(name, 13, "lib.sized"),
            59 => job(name, 1, "lib.spin(13)"),
            _ => job(name, 1, "lib.tables.slow"),
        };
        files = files.with(path, text);
    }
    let compiler = Compiler::with_loader(files).step_limit(5_000_000);
    let start = Instant::now();
    assert_eq!(compiler.definitions("j1.jl").diagnostics[0].code, "limit");
    let (one, start) = (start.elapsed(), Instant::now());
    let all = compiler.definitions_of_all(&paths);
    assert!(start.elapsed() < 15 * one, "{:?} for all, {one:?} for one", start.elapsed());
    assert_eq!(Vec::from_iter((0..60).filter(|it| all[*it].value.is_some())), [58, 59]);
    assert_eq!(all[56].diagnostics, all[57].diagnostics);
    assert_eq!(all[57].diagnostics[0].message, "evaluation takes more than 5000000 steps");
}
