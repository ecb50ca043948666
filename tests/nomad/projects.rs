//! `plan`, `run`, `stop` and `rollback` of a project, on a real node with ACLs. The scenarios share
//! one agent and run at once; `SCENARIO=prune` chooses by name.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::binary::{Folder, Run};
use crate::cluster::Cluster;
use crate::server::{Server, Setup};

const LIBRARY: &str = r#"
let work = fn(script) => { driver = "raw_exec", config = { command = "/bin/sh", args = ["-c", script] }, resources = { cpu = 10, memory = 16 } }
let main = fn(script) => { restart = { attempts = 0, mode = "fail" }, reschedule = { attempts = 0, unlimited = false }, task.work = work(script) }
batch = fn(script) => { type = "batch", group.main = main(script) }
service = fn(script ?= "exec sleep 300") => { update = { min_healthy_time = "500ms", progress_deadline = "0s" }, group.main = main(script) }
"#;

/// A project whose jobs' IDs start with its name.
struct Project<'s> {
    server: &'s Server,
    name: String,
    folder: Folder,
}

impl Project<'_> {
    fn write(&self, file: &str, text: &str) -> &Self {
        std::fs::write(self.folder.path().join(file), text).unwrap();
        self
    }

    fn settings(&self, text: &str) -> &Self {
        self.write("jobc.toml", &format!("name = {:?}\n{text}", self.name))
    }

    /// In `definition`, `HERE` is the project's folder.
    fn job(&self, name: &str, definition: &str) -> &Self {
        let definition = definition.replace("HERE", self.folder.path().to_str().unwrap());
        let id = format!("{}-{name}", self.name);
        self.write(
            &format!("{name}.jl"),
            &format!(
                "let lib = import \"lib.jl\"\njob.{name} = (lib.{definition}) & {{ id = {id:?} }}"
            ),
        )
    }

    fn remove(&self, name: &str) {
        std::fs::remove_file(self.folder.path().join(format!("{name}.jl"))).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.server.jobc();
        let limit = arguments.starts_with("run").then_some("--timeout=60s");
        command
            .current_dir(self.folder.path())
            .args(arguments.split(' '))
            .args(limit)
            .stdin(Stdio::null());
        command
    }

    #[track_caller]
    fn jobc(&self, arguments: &str, status: i32) -> Run {
        let run = Run::of(&mut self.command(arguments));
        assert_eq!(run.status, status, "{arguments}\n{}", run.printed());
        run
    }

    /// Each job's name and its `key` in the JSON, such as `db:deployed api:skipped`.
    #[track_caller]
    fn told(&self, arguments: &str, status: i32, key: &str) -> String {
        let run = self.jobc(&format!("{arguments} --format json"), status);
        let jobs = serde_json::from_str::<Value>(&run.out).unwrap()["jobs"].take();
        let word = |it: &Value| {
            format!(
                "{}:{}",
                &it["id"].as_str().unwrap()[self.name.len() + 1..],
                it[key].as_str().unwrap()
            )
        };
        Vec::from_iter(jobs.as_array().unwrap().iter().map(word)).join(" ")
    }

    #[track_caller]
    fn run(&self, flags: &str, status: i32) -> String {
        self.told(format!("run . {flags}").trim(), status, "status")
    }

    #[track_caller]
    fn plan(&self, status: i32) -> String {
        self.told("plan . --exit-code", status, "state")
    }

    fn live(&self, name: &str) -> Value {
        self.server
            .request("GET", &format!("job/{}-{name}", self.name), &Value::Null)
            .unwrap_or_default()
    }

    fn token(&self, rules: &str) -> String {
        let policy = json!({ "Name": self.name, "Rules": rules });
        self.server.request("PUT", &format!("acl/policy/{}", self.name), &policy).unwrap();
        let token = self.server.request(
            "PUT",
            "acl/token",
            &json!({ "Type": "client", "Policies": [self.name] }),
        );
        token.unwrap()["SecretID"].as_str().unwrap().to_owned()
    }
}

fn states(it: &Project) {
    for name in ["a", "b", "c", "d", "e", "f"] {
        it.job(name, "service()");
    }
    assert_eq!(it.plan(3), "a:new b:new c:new d:new e:new f:new");
    it.run("--parallel 6", 0);
    assert!(it.plan(0).split(' ').all(|word| word.ends_with(":unchanged")));

    it.job("e", "service(\"exec sleep 301\") & { update.canary = 1 }")
        .job("f", "service(\"exit 1\")");
    assert_eq!(it.run("--job e --job f --keep-going", 4), "e:awaiting_promotion f:failed");
    it.job("a", "service() & { priority = 60 }")
        .job("b", "service(\"exec sleep 301\")")
        .remove("d");
    it.jobc("stop --job states-c", 0);
    let due = "a:changed_in_place b:restarted c:stopped e:awaiting_promotion f:failed d:no_longer_in_the_project";
    assert_eq!(it.plan(3), due);
    let page = it.jobc("plan .", 0).out;
    assert!(page.starts_with("JOB ") && page.contains("job \"states-f\": failed"), "{page}");
    let comment = it.jobc("plan . --format markdown", 0).out;
    assert!(
        comment.contains("| <code>states-b</code> | <code>default</code> | restarted |"),
        "{comment}"
    );
    assert!(it.jobc("plan f.jl --exit-code", 3).out.contains("--force"));
}

fn order(it: &Project) {
    it.settings("after = { api = [\"migrate\"], migrate = [\"seed\"] }");
    it.job("api", "batch(\"test -e HERE/migrated\")")
        .job("migrate", "batch(\"test -e HERE/seeded && touch HERE/migrated\")");
    it.job("seed", "batch(\"sleep 1; touch HERE/seeded\")");
    assert_eq!(it.run("--parallel 3", 0), "seed:completed migrate:completed api:completed");
    let index = it.live("api")["ModifyIndex"].clone();
    assert_eq!(it.run("", 0), "seed:unchanged migrate:unchanged api:unchanged");
    assert_eq!(it.live("api")["ModifyIndex"], index);

    assert!(it.jobc("stop .", 2).errors.contains("--yes"));
    assert_eq!(it.told("stop . --yes", 0, "status"), "api:stopped migrate:stopped seed:stopped");
    it.settings("after = { api = [\"seed\"], seed = [\"api\"] }");
    assert!(it.jobc("run .", 1).errors.contains("has a cycle"));
    it.settings("after.api = [\"sede\"]");
    assert!(it.jobc("run .", 1).errors.contains("did you mean `seed`?"));
}

fn failure_in_the_middle(it: &Project) {
    it.settings("after.c = [\"b\"]");
    it.job("a", "batch(\"true\")")
        .job("b", "batch(\"test -e HERE/mended\")")
        .job("c", "batch(\"true\")")
        .job("d", "batch(\"true\")");
    assert_eq!(it.run("", 4), "a:completed b:failed c:skipped d:skipped");
    assert!(it.live("d").is_null());
    assert_eq!(it.run("--keep-going", 4), "a:unchanged b:failed c:skipped d:completed");
    assert!(
        it.jobc("run .", 4)
            .printed()
            .contains("it waits for \"failure-in-the-middle-b\", which failed")
    );
    it.write("mended", "");
    assert_eq!(it.run("--force", 0), "a:unchanged b:completed c:completed d:unchanged");
}

fn forced(it: &Project) {
    let script = "test -e HERE/mended && exec sleep 300";
    it.job("a", &format!("service({script:?})"));
    it.job(
        "b",
        &format!("service({script:?}) with {{ type = \"system\", unset group.main.reschedule }}"),
    );
    assert_eq!(it.run("--keep-going", 4), "a:failed b:failed");
    it.write("mended", "");
    assert_eq!(it.run("--job a", 4), "a:failed");
    // Nomad may have tried the system job again by itself, so how that ends varies.
    assert!(it.run("--force", 0).starts_with("a:deployed b:"));
    assert_eq!(it.plan(0), "a:unchanged b:unchanged");
}

fn forced_while_some_run(it: &Project) {
    let rolling = "with { group.main = { count = 2, reschedule = { attempts = 5, interval = \"1h\", delay = \"5m\", delay_function = \"constant\" } } }";
    it.job("a", &format!("service() {rolling}")).run("", 0);
    it.job("a", &format!("service(\"test -e HERE/mended && exec sleep 300\") {rolling}"));
    assert_eq!(it.run("", 4), "a:failed");
    assert_eq!(it.write("mended", "").run("--force", 0), "a:deployed");
    assert_eq!(it.live("a")["Version"], 2);
}

fn refused_before_anything_is_sent(it: &Project) {
    it.job("a", "service()").job("b", "service() & { node_pool = \"absent\" }");
    assert_eq!(it.run("", 4), "a:skipped b:error");
    assert!(it.jobc("plan .", 4).errors.contains("the cluster has no node pool \"absent\""));
    it.job("b", "service() & { priority = -1 }").jobc("run .", 1);
    it.write("b.jl", &it.folder.read("a.jl"));
    assert!(it.jobc("run .", 1).errors.contains("both hold the job"));
    assert!(it.live("a").is_null());

    let needs = "{ group.main = { volume.v = { type = \"host\", source = \"data\" }, \
        task.work.template.\"local/a\".data = '{{ with nomadVar \"absent\" }}{{ end }}' } }";
    let page = it.job("b", &format!("service() & {needs}")).jobc("plan .", 0).out;
    assert!(
        page.contains("has no variable \"absent\"")
            && page.contains("no node has the host volume \"data\""),
        "{page}"
    );
}

fn killed_and_run_again(it: &Project) {
    it.settings("after.b = [\"a\"]")
        .job("a", "batch(\"until test -e HERE/go; do sleep 0.1; done\")")
        .job("b", "service()");
    let mut child = it.command("run .").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Registered version 0")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(it.live("b").is_null());
    it.write("go", "");
    assert!(it.run("", 0).ends_with("b:deployed"));
    assert_eq!(it.live("a")["Version"], 0);
}

fn two_runs_at_once(it: &Project) {
    for name in ["a", "b", "c"] {
        it.job(name, "service()");
    }
    std::thread::scope(|scope| {
        (0..2).for_each(|_| _ = scope.spawn(|| it.run("--parallel 3 --prune", 0)))
    });
    let inventory = it.server.request("GET", "var/jobc/two-runs-at-once", &Value::Null).unwrap();
    let jobs: Vec<Value> =
        serde_json::from_str(inventory["Items"]["jobs"].as_str().unwrap()).unwrap();
    assert_eq!((jobs.len(), &inventory["Items"]["format"]), (3, &json!("1")));
    assert_eq!(it.plan(0), "a:unchanged b:unchanged c:unchanged");
}

fn prune(it: &Project) {
    it.job("kept", "service()")
        .job("moved", "service()")
        .job("old", "service()")
        .job("taken", "service()");
    it.job("nightly", "batch(\"exec sleep 300\") & { periodic.crons = [\"0 0 1 1 *\"] }")
        .run("--parallel 5", 0);
    let forced = it.server.request("PUT", "job/prune-nightly/periodic/force", &json!({})).unwrap();
    let child = it.server.request(
        "GET",
        &format!("evaluation/{}", forced["EvalID"].as_str().unwrap()),
        &Value::Null,
    );
    let child =
        child.unwrap()["JobID"].as_str().unwrap().strip_prefix("prune-").unwrap().to_owned();
    // Someone else now has a job of this ID.
    let taken = it.live("taken");
    it.jobc("stop taken.jl --purge", 0);
    it.server.request("PUT", "jobs", &json!({ "Job": taken })).unwrap();
    std::fs::create_dir(it.folder.path().join("more")).unwrap();
    it.write("more/moved.jl", &it.folder.read("moved.jl").replace("lib.jl", "../lib.jl"));
    ["moved", "old", "taken", "nightly"].into_iter().for_each(|name| it.remove(name));

    for part in ["more", "kept.jl", ". --job kept"] {
        assert!(
            it.jobc(&format!("run {part} --prune"), 2).errors.contains("needs the whole project")
        );
    }
    it.write("broken.jl", "job.broken = {").jobc("run . --prune", 1);
    it.job("broken", "batch(\"exit 1\")");
    assert!(it.jobc("run . --prune --keep-going", 4).errors.contains("Nothing is pruned"));
    it.remove("broken");
    it.write("jobc.toml", "").jobc("run . --prune", 2);
    it.settings("exclude = [\"kept.jl\", \"more\"]").jobc("run . --prune", 1);
    assert_eq!(it.live("old")["Stop"], false);

    let told = it.settings("").run("--prune", 0);
    let mut told = Vec::from_iter(told.split(' '));
    told.sort_unstable();
    assert_eq!(
        told,
        ["broken:pruned", "kept:unchanged", "moved:unchanged", "nightly:pruned", "old:pruned"]
    );
    assert_eq!(
        ["old", "taken", &child].map(|name| it.live(name)["Stop"].clone()),
        [true, false, false]
    );
    assert_eq!(it.plan(0), "kept:unchanged moved:unchanged");
}

fn later_inventory(it: &Project) {
    let later = json!({ "Items": { "format": "2", "jobs": "[]" } });
    it.server.request("PUT", "var/jobc/later-inventory", &later).unwrap();
    assert!(it.job("a", "service()").jobc("run . --prune", 0).errors.contains("nothing is pruned"));
    assert_eq!(
        it.server.request("GET", "var/jobc/later-inventory", &Value::Null).unwrap()["Items"],
        later["Items"]
    );
}

fn rollback(it: &Project) {
    it.job("a", "service()").run("", 0);
    assert!(it.jobc("rollback --job rollback-a", 4).errors.contains("no earlier stable version"));
    it.job("a", "service(\"exit 1\")").run("", 4);
    let page = it.jobc("rollback --job rollback-a", 0).out;
    assert!(
        ["back to version 0", "exec sleep 300", "is deployed at version 2"]
            .iter()
            .all(|it| page.contains(it)),
        "{page}"
    );
    assert_eq!(it.told("rollback --job rollback-a --to 1", 4, "status"), "a:failed");
    assert!(it.jobc("rollback --job rollback-a --to 9", 4).errors.contains("`--to` takes 2, 1, 0"));
}

fn kept_resources(it: &Project) {
    it.job("a", "service()").run("", 0);
    it.job("a", "service() with { group.main.task.work.resources.memory = 32 }");
    assert_eq!(it.told("plan . --preserve-resources", 0, "state"), "a:unchanged");
    it.job("a", "service() with { priority = 60, group.main.task.work.resources.memory = 32 }")
        .run("--preserve-resources", 0);
    assert_eq!(
        (
            &it.live("a")["TaskGroups"][0]["Tasks"][0]["Resources"]["MemoryMB"],
            &it.live("a")["Priority"]
        ),
        (&json!(16), &json!(60))
    );
}

fn least_rights(it: &Project) {
    let namespace = |more: &str| {
        format!(
            "namespace \"default\" {{\n capabilities = [\"submit-job\", \"read-job\"]\n {more}\n}}"
        )
    };
    let token = it.token(&namespace(""));
    it.job("a", "service()").job("b", "service()");
    assert_eq!(it.told(&format!("plan . --token {token}"), 0, "state"), "a:new b:new");
    let run = it.jobc(&format!("run . --prune --token {token}"), 0);
    assert!(
        run.errors.contains("cannot be kept") && !run.printed().contains(&token),
        "{}",
        run.errors
    );

    let token = it.token(&namespace(
        "variables { path \"jobc/*\" { capabilities = [\"read\", \"write\"] } }",
    ));
    assert!(!it.jobc(&format!("run . --token {token}"), 0).errors.contains("warning"));
    it.remove("b");
    it.job("a", "service(\"exec sleep 301\")");
    assert_eq!(it.run(&format!("--prune --token {token}"), 0), "a:deployed b:pruned");
    it.jobc(&format!("rollback --job least-rights-a --token {token}"), 0);
}

fn guarded_address(it: &Project) {
    it.job("a", "service()").settings(&format!(
        "environments.here.address = {:?}\nenvironments.there.address = \"http://127.0.0.1:1\"",
        it.server.address
    ));
    for command in [
        "plan .",
        "run .",
        "run a.jl",
        "stop . --yes",
        "stop --job guarded-address-a",
        "rollback --job guarded-address-a",
    ] {
        assert!(
            it.jobc(&format!("{command} --env there"), 2)
                .errors
                .contains("this environment is for http://127.0.0.1:1")
        );
    }
    assert!(it.live("a").is_null());
    assert_eq!(it.run("--env here", 0), "a:deployed");
}

/// Runs each `jobc` line of the manual's workflow, in its order.
fn manuals_workflow(it: &Project) {
    it.job("a", "service()").settings("[environments.prod]");
    let manual = std::fs::read_to_string(crate::binary::project("docs/deploying.md")).unwrap();
    let lines =
        Vec::from_iter(manual.lines().filter_map(|line| line.strip_prefix("      - run: jobc ")));
    assert_eq!(lines.len(), 4);
    for line in lines {
        let mut command = it.server.jobc();
        command.current_dir(it.folder.path()).env("JOBC_ENV", "prod");
        let run = Run::of(command.args(line.split(' ').take_while(|word| *word != ">")));
        assert_eq!(run.status, 0, "{line}\n{}", run.printed());
    }
}

#[test]
fn projects_are_deployed_on_a_real_node() {
    macro_rules! named {
        ($($scenario:ident),* $(,)?) => { [$((stringify!($scenario), $scenario as fn(&Project))),*] };
    }
    let scenarios = named![
        states,
        order,
        failure_in_the_middle,
        forced,
        forced_while_some_run,
        refused_before_anything_is_sent,
        killed_and_run_again,
        two_runs_at_once,
        prune,
        later_inventory,
        rollback,
        kept_resources,
        least_rights,
        guarded_address,
        manuals_workflow,
    ];
    let chosen = std::env::var("SCENARIO").unwrap_or_default();
    let cluster =
        Cluster(Server::start_with(Setup { client: true, acl: true, ..Setup::default() }));
    let server = &cluster.0;
    let failed: Vec<_> = std::thread::scope(|scope| {
        let start = |(name, scenario): (&'static str, fn(&Project))| {
            let work = move || {
                let project = Project {
                    server,
                    name: name.replace('_', "-"),
                    folder: Folder::of(&[("lib.jl", LIBRARY)]),
                };
                scenario(project.settings(""));
            };
            (name, std::thread::Builder::new().name(name.into()).spawn_scoped(scope, work).unwrap())
        };
        let threads =
            Vec::from_iter(scenarios.into_iter().filter(|it| it.0.contains(&chosen)).map(start));
        assert!(!threads.is_empty(), "no scenario's name has {chosen:?}");
        threads.into_iter().filter_map(|(name, thread)| thread.join().err().map(|_| name)).collect()
    });
    assert!(failed.is_empty(), "{failed:?}");
}
