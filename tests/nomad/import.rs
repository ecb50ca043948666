//! `jobc import --from-cluster`, on a server with no node.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::binary::{Folder, Run, project};
use crate::json_input::hcl_files_under;
use crate::server::{Server, Setup, parse};

fn jobc(server: &Server, folder: &Folder, arguments: &str) -> Run {
    Run::of(server.jobc().current_dir(folder.path()).args(arguments.split(' ')))
}

fn register(server: &Server, job: &Value) {
    server.prepare(job).unwrap();
    server.request("PUT", "jobs", &json!({ "Job": job })).unwrap();
}

/// How many jobs the project has. Each must be unchanged.
#[track_caller]
fn unchanged(server: &Server, folder: &Folder, project: &str) -> usize {
    let plan = jobc(server, folder, &format!("plan {project} --format json")).json();
    let jobs = plan["jobs"].as_array().unwrap();
    let changed = Vec::from_iter(jobs.iter().filter(|it| it["state"] != "unchanged"));
    assert!(changed.is_empty(), "{changed:#?}");
    jobs.len()
}

fn job(namespace: &str, id: &str) -> Value {
    let task = json!({ "Name": "app", "Driver": "docker", "Config": { "image": "app:1.0" } });
    let groups = json!([{ "Name": "main", "Tasks": [task] }]);
    json!({ "ID": id, "Namespace": namespace, "Type": "batch", "TaskGroups": groups })
}

#[test]
fn what_runs_becomes_a_project_whose_plan_is_empty() {
    let server = Server::start_with(Setup { acl: true, ..Setup::default() });
    let folder = Folder::new();
    let import = |flags: &str| jobc(&server, &folder, &format!("import --from-cluster {flags}"));
    import("--out-dir all").fails(4, "has no job to import");

    for id in ["web", "Web", "a/../b.test", ".hidden", "né\"e", "nul", "stopped"] {
        register(&server, &job("default", id));
    }
    server.request("DELETE", "job/stopped", &Value::Null).unwrap();
    for namespace in ["team", "Team", "other"] {
        register(&server, &job(namespace, "web"));
    }
    let mut faulty = job("default", "faulty");
    faulty["TaskGroups"][0]["Tasks"][0]["Config"]["ports"] = json!(["nowhere"]);
    let [mut nightly, mut asked] = ["nightly", "asked"].map(|id| job("default", id));
    nightly["Periodic"] = json!({ "Enabled": true, "SpecType": "cron", "Specs": ["0 3 * * *"] });
    asked["ParameterizedJob"] = json!({ "Payload": "optional" });
    [faulty, nightly, asked].iter().for_each(|it| register(&server, it));
    server.request("PUT", "job/nightly/periodic/force", &json!({})).unwrap();
    server.request("PUT", "job/asked/dispatch", &json!({})).unwrap();

    let run = import("--out-dir all");
    assert_eq!(run.status, 0, "{}", run.printed());
    assert_eq!(
        folder.list("all").join(" "),
        "Team Web.jl a-b-test.jl asked.jl faulty.jl hidden.jl jobc.toml n-e.jl nightly.jl nul_.jl other team-2 web-2.jl"
    );
    assert!(
        run.errors.contains("secrets") && run.errors.contains("unknown-port-label"),
        "{}",
        run.errors
    );
    assert!(folder.read("all/jobc.toml").contains(&format!("nomad = \"{}\"", server.version())));
    assert_eq!(unchanged(&server, &folder, "all"), 12);

    assert_eq!(import("--out-dir team --namespace team").status, 0);
    assert_eq!(unchanged(&server, &folder, "team"), 1);
    assert!(!folder.read("team/jobc.toml").contains("[rules]"));
    import("--out-dir none --job stopped").fails(2, "has no job \"stopped\"");

    // The token may read the jobs of one namespace, and only list those of another.
    let rules = r#"namespace "team" { policy = "read" } namespace "other" { capabilities = ["list-jobs"] }"#;
    server.request("PUT", "acl/policy/some", &json!({ "Name": "some", "Rules": rules })).unwrap();
    let token = json!({ "Type": "client", "Policies": ["some"] });
    let token = server.request("PUT", "acl/token", &token).unwrap()["SecretID"].clone();
    let run = import(&format!("--out-dir some --keep-going --token {}", token.as_str().unwrap()));
    assert!(run.status == 1 && run.errors.contains("1 of 2 jobs"), "{}", run.printed());
    assert_eq!(folder.list("some"), ["jobc.toml", "team"]);

    let mine = Folder::of(&[("asked.jl", "mine"), ("jobc.toml", "# mine")]);
    let line = "import --from-cluster --out-dir . --job a*";
    assert_eq!(jobc(&server, &mine, line).status, 1);
    assert_eq!(mine.list("."), ["asked.jl", "jobc.toml"]);
    assert_eq!(jobc(&server, &mine, &format!("{line} --keep-going")).status, 1);
    assert_eq!(mine.list("."), ["a-b-test.jl", "asked.jl", "jobc.toml"]);
    assert_eq!([mine.read("asked.jl"), mine.read("jobc.toml")], ["mine", "# mine"]);
}

#[test]
#[ignore = "needs a corpus of jobs in ../shared/corpus, or where JOBC_CORPUS says"]
fn the_corpus_imports_from_a_server_and_plans_as_unchanged() {
    let corpus = std::env::var_os("JOBC_CORPUS").map_or(project("../shared/corpus"), PathBuf::from);
    let files = hcl_files_under(&corpus.join("accepted").canonicalize().unwrap());
    let server = Server::start_with(Setup::default());
    let (queue, taken) = (Mutex::new(files.iter().enumerate()), Mutex::new(HashSet::new()));
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(2, |cores| cores.get() + 1) {
            scope.spawn(|| {
                while let Some((number, file)) = next() {
                    let mut job = parse(file).unwrap()["Job"].take();
                    let namespace = job["Namespace"].as_str().unwrap_or("default");
                    if !taken.lock().unwrap().insert(format!("{namespace} {}", job["ID"])) {
                        job["Namespace"] = format!("twin-{number}").into();
                    }
                    register(&server, &job);
                }
            });
        }
    });
    let folder = Folder::new();
    let run = jobc(&server, &folder, "import --from-cluster --out-dir all");
    assert_eq!(run.status, 0, "{}", run.printed());
    assert_eq!(unchanged(&server, &folder, "all"), files.len());
    println!("{} jobs were imported", files.len());
}
