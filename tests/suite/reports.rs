//! `jobc check` as CI uses it: reports for programs, folders, `--matrix`, and the example policies.

use serde_json::{Value, json};

use crate::binary::{Folder, Run, project};

const TASK: &str = r#"task.app = { driver = "docker", config.image = "shop:1" }"#;

fn jobc(files: &[(&str, &str)], arguments: &[&str]) -> Run {
    Run::of(Folder::of(files).jobc().args(arguments))
}

fn job_with(items: &str) -> String {
    format!("job.shop.group.web = {{\n  {TASK}\n  {items}\n}}\n")
}

fn report(name: &str, text: &str, format: &str) -> Value {
    serde_json::from_str(&jobc(&[(name, text)], &["check", name, "--error-format", format]).out)
        .unwrap()
}

#[test]
fn json_has_ranges_in_characters_related_places_and_the_fix() {
    let found = report("a.jl", &job_with(r#"meta.a = "é", restart.mode = "dealy""#), "json");
    let [error] = &found.as_array().unwrap()[..] else { panic!("{found}") };
    assert_eq!((&error["severity"], &error["code"]), (&json!("error"), &json!("contract")));
    assert_eq!(error["location"]["start"], json!({ "line": 3, "column": 32 }));
    assert_eq!(error["location"]["end"], json!({ "line": 3, "column": 39 }));
    assert_eq!(error["fix"]["replacement"], r#""delay""#);
    assert_eq!(error["related"][0]["message"], "the rule");
    assert_eq!(report("a.jl", &job_with(""), "json"), json!([]));
}

#[test]
fn applying_the_fixes_mends_the_job() {
    let text = job_with(concat!(
        "cuont = 2\n  shutdown_delay = 30\n  restart.attempts = \"3\"\n  restart.delay = \"10 sec\"\n",
        "  task.app.user = 1.10\n  network.port.http = {}\n  service.shop.port = \"htpp\"",
    ));
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let found = report("a.jl", &text, "json");
    assert_eq!(found.as_array().unwrap().len(), 6, "{found:#}");
    for error in found.as_array().unwrap() {
        let at =
            |end: &str, part: &str| error["location"][end][part].as_u64().unwrap() as usize - 1;
        let fix = error["fix"]["replacement"].as_str().unwrap_or_else(|| panic!("{error:#}"));
        lines[at("start", "line")].replace_range(at("start", "column")..at("end", "column"), fix);
    }
    assert_eq!(report("a.jl", &lines.join("\n"), "json"), json!([]));
}

#[test]
fn sarif_has_the_region_and_the_replacement() {
    let log = report("my job.jl", &job_with("cuont = 2"), "sarif");
    let (run, region) = (
        &log["runs"][0],
        json!({ "startLine": 3, "startColumn": 3, "endLine": 3, "endColumn": 8 }),
    );
    let (result, place) = (
        &run["results"][0],
        json!({ "artifactLocation": { "uri": "my%20job.jl" }, "region": region }),
    );
    assert_eq!(log["version"], "2.1.0");
    let rule = jobc::rules().into_iter().find(|rule| result["ruleId"] == rule.name).unwrap();
    let described = &run["tool"]["driver"]["rules"][0];
    assert_eq!(described["id"], rule.name);
    assert_eq!(described["fullDescription"]["text"], rule.explanation);
    let short = described["shortDescription"]["text"].as_str().unwrap();
    assert!(rule.explanation.starts_with(short) && short.len() < rule.explanation.len());
    assert!(described["help"]["markdown"].as_str().unwrap().contains("Wrong, with"));
    assert_eq!(described["defaultConfiguration"]["level"], "error");
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    let replacement = json!({ "deletedRegion": region, "insertedContent": { "text": "count" } });
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"], json!([replacement]));
}

#[test]
fn sarif_describes_a_rule_of_ones_own() {
    let text =
        job_with("warn { rule = \"no-owner\", message = \"no owner\", help = \"name one\" }");
    let log = report("a.jl", &text, "sarif");
    let rule = &log["runs"][0]["tool"]["driver"]["rules"][0];
    assert_eq!((&rule["id"], &rule["help"]["text"]), (&json!("no-owner"), &json!("name one")));
    assert_eq!(rule["defaultConfiguration"]["level"], "warning");
}

#[test]
fn sarif_has_no_uri_for_what_is_no_file() {
    let text = format!("var.size: Int = 1\n{}", job_with("count = -1\ncuont = 2"));
    let folder = crate::binary::Folder::of(&[("a.jl", &text)]);
    for (arguments, place) in
        [("a.jl", "At <stdlib>/"), ("a.jl --var size=x", "At <--var size>:"), ("-", "At <stdin>:")]
    {
        let log = folder.pipe(&text, &format!("check {arguments} --error-format sarif")).out;
        assert!(log.contains(place), "{log}");
        let mut uris = log.lines().filter(|line| line.contains("\"uri\""));
        assert_eq!(uris.find(|line| !line.contains("\"a.jl\"")), None);
    }
}

#[test]
fn a_github_annotation_is_one_line_whatever_the_text() {
    let text =
        format!("{}assert false else \"50%\\n::add-mask::x\\u001b ##[error]\"\n", job_with(""));
    let run = jobc(&[("a,b.jl", &text)], &["check", "a,b.jl", "--error-format", "github"]);
    let expected = "::error file=a%2Cb.jl,line=5,endLine=5,col=8,endColumn=12,title=jobc assert::50%25%0A::add-mask::x␛ ##⁅error]\n";
    assert_eq!((run.status, &*run.out), (1, expected));
}

#[test]
fn a_report_never_spoils_a_built_job() {
    let text = job_with("warn \"careful\"");
    let run = jobc(&[("a.jl", &text)], &["build", "a.jl", "--error-format", "json"]);
    assert_eq!(serde_json::from_str::<Value>(&run.out).unwrap()["Job"]["ID"], "shop");
    assert_eq!(serde_json::from_str::<Value>(&run.errors).unwrap()[0]["severity"], "warning");

    let denied =
        jobc(&[("a.jl", &text)], &["build", "a.jl", "--error-format", "json", "--deny-warnings"]);
    assert_eq!(denied.status, 1);
    assert_eq!(serde_json::from_str::<Value>(&denied.out).unwrap()[0]["code"], "warn");
}

#[test]
fn a_folder_is_checked_in_order_without_what_is_ignored_or_no_job() {
    let bad = job_with("count = -1");
    let names: Vec<String> = (0..20).map(|number| format!("jobs/{number:02}.jl")).collect();
    let texts =
        Vec::from_iter((0..20).map(|number| bad.replace("job.", &format!("job.n{number}"))));
    let mut files: Vec<(&str, &str)> =
        names.iter().zip(&texts).map(|(name, text)| (&**name, &**text)).collect();
    files.extend([
        (".gitignore", "built/\n/jobs/1*.jl\n/jobs/draft.jl\n"),
        ("jobs/.gitignore", "\u{feff}!1*.jl\r\n"),
        ("jobs/draft.jl", &*bad),
        ("jobs/built/old.jl", &*bad),
        ("jobs/agent.hcl", "server { enabled = true }"),
        ("jobs/package.json", "{}"),
    ]);
    let run = jobc(&files, &["check", "jobs", "--error-format", "short"]);
    let mut lines: Vec<&str> = run.errors.lines().collect();
    assert_eq!(lines.pop(), Some("Checked 20 files: 20 errors, 0 warnings"));
    assert_eq!(lines.iter().map(|line| line.split(':').next().unwrap()).collect::<Vec<_>>(), names);
}

#[test]
fn the_matrix_names_the_inputs_that_bring_an_error_out() {
    let inputs = "var.env: \"dev\" | \"staging\" | \"live\" ?= \"dev\"\nvar.db.big ?= false\n";
    let text = job_with(
        "if var.env != \"dev\" { count = 1 - 2 }\n  if var.db.big { ephemeral_disk.size = 1 - 9 }",
    ) + inputs;
    assert_eq!(report("a.jl", &text, "json"), json!([]));
    let run = jobc(&[("a.jl", &text)], &["check", "a.jl", "--matrix", "--error-format", "json"]);
    let found: Vec<Value> = serde_json::from_str(&run.out).unwrap();
    let inputs: Vec<&Value> = found.iter().map(|error| &error["inputs"]).collect();
    assert_eq!(inputs, [&json!(["env=staging", "env=live"]), &json!(["db.big=true"])]);
}

const CARELESS: [(&str, &str); 3] = [
    (
        "a.jl",
        "job.a.group.g.task.t = {\n  driver = \"docker\"\n  config.image = \"redis\"\n  config.privileged = true\n  resources.memory = 2048\n}\n",
    ),
    (
        "a.nomad.hcl",
        "job \"a\" {\n  task \"t\" {\n    driver = \"docker\"\n    config {\n      image = \"redis:latest\"\n      privileged = true\n    }\n    resources { memory = 2048 }\n  }\n}\n",
    ),
    (
        "a.json",
        "{ \"ID\": \"a\", \"TaskGroups\": [{ \"Name\": \"g\", \"Tasks\": [{ \"Name\": \"t\", \"Driver\": \"docker\",\n\"Config\": { \"image\": \"localhost:5000/redis\",\n\"privileged\": true },\n\"Resources\": { \"MemoryMB\": 2048 } }] }] }\n",
    ),
];

fn policy(name: &str) -> String {
    project("examples/policy").join(name).display().to_string()
}

#[test]
fn each_policy_points_at_the_job_and_at_itself_in_every_format() {
    let lines = [
        ("pinned-images.jl", [3, 5, 2]),
        ("unprivileged.jl", [4, 6, 3]),
        ("memory-ceilings.jl", [5, 8, 4]),
        ("owner.jl", [1, 1, 1]),
    ];
    for (name, lines) in lines {
        for ((file, text), line) in CARELESS.into_iter().zip(lines) {
            let run = jobc(
                &[(file, text)],
                &["check", file, "--policy", &policy(name), "--error-format", "json"],
            );
            let found: Vec<Value> = serde_json::from_str(&run.out).unwrap();
            let [error] = &found[..] else { panic!("{name} on {file}: {}", run.out) };
            assert_eq!(
                (&error["location"]["file"], &error["location"]["start"]["line"]),
                (&json!(file), &json!(line)),
                "{name}"
            );
            assert!(
                error["related"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(|label| label["file"] == policy(name)),
                "{error:#}"
            );
        }
    }
}

#[test]
fn a_careful_job_passes_every_policy_and_gets_its_sidecar() {
    let text = job_with("task.app.resources.memory = 8192")
        + "job.shop = { namespace = \"analytics\", meta.owner = \"search\" }\n";
    let names =
        ["pinned-images.jl", "unprivileged.jl", "memory-ceilings.jl", "owner.jl", "log-sidecar.jl"];
    let flags: Vec<String> =
        names.iter().map(|name| format!("--policy={}", policy(name))).collect();
    let run = jobc(
        &[("a.jl", &text)],
        &["build", "a.jl"].into_iter().chain(flags.iter().map(String::as_str)).collect::<Vec<_>>(),
    );
    assert_eq!(run.errors, "");
    let job: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(job["Job"]["TaskGroups"][0]["Tasks"][1]["Name"], "log-shipper");
}
