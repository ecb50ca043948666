//! Findings between jobs as files change, and how little of a project an edit evaluates.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use jobc::{Loader, MemoryLoader};
use serde_json::{Value, json};

use super::client::{Client, uri};
use super::{Project, in_memory, task};

const PROVIDER: &str = "job.db.group.g = {
  service.\"\\(import \"name.txt\" as text)\".provider = \"nomad\"
  task.t = { driver = \"docker\", config.image = \"x\" }
}";

fn user() -> String {
    task("template.\"local/a\".data = '{{ range nomadService \"postgress\" }}{{ end }}'")
}

/// The rule and the line of each of the next diagnostics of a file.
fn next(client: &mut Client, path: impl AsRef<Path>) -> Vec<String> {
    let show =
        |it: &Value| format!("{} {}", it["code"].as_str().unwrap(), it["range"]["start"]["line"]);
    client.diagnostics(path).iter().map(show).collect()
}

fn project(name: &str) -> Project {
    Project::new(&format!(
        "$0{}\n--- jobc.toml\n--- db/db.jl\n{PROVIDER}\n--- db/{name}\npostgres",
        user()
    ))
}

#[test]
fn findings_follow_what_another_job_reads_on_disk() {
    let mut project = project("name.txt");
    let (own, name) = (project.folder.join("a.jl"), project.folder.join("db/name.txt"));
    assert_eq!(next(&mut project.client, &own), ["unknown-service 3"]);

    std::fs::write(&name, "postgress").unwrap();
    let changes = json!({ "changes": [{ "uri": uri(&name), "type": 2 }] });
    project.client.tell("workspace/didChangeWatchedFiles", changes);
    assert_eq!(next(&mut project.client, &own), [""; 0]);

    // An editor that watches no files sees the change with its next edit.
    std::fs::write(&name, "postgres").unwrap();
    project.client.change(&own, json!({ "text": user() }));
    assert_eq!(next(&mut project.client, &own), [""; 0]);
    assert_eq!(next(&mut project.client, &own), ["unknown-service 3"]);
}

#[test]
fn a_file_that_another_job_lacked_counts_once_it_is_there() {
    let mut project = project("other.txt");
    let own = project.folder.join("a.jl");
    assert_eq!(next(&mut project.client, &own), [""; 0]);
    project.client.open(project.folder.join("db/name.txt"), "postgres");
    assert_eq!(next(&mut project.client, &own), ["unknown-service 3"]);
}

#[test]
fn a_files_own_findings_come_first_and_those_between_jobs_stay_in_view() {
    let mut project = project("name.txt");
    let own = project.folder.join("a.jl");
    assert_eq!(next(&mut project.client, &own), ["unknown-service 3"]);

    project.client.change(&own, json!({ "text": format!("let unused = 1\n\n{}", user()) }));
    assert_eq!(next(&mut project.client, &own), ["unused-name 0", "unknown-service 5"]);

    // A waiver for such a finding is never called unused on the way.
    let waived = user().replace("end }}'", "end }}' # jobc: ignore[unknown-service]");
    project.client.change(&own, json!({ "text": waived }));
    assert_eq!(next(&mut project.client, &own), [""; 0]);
}

#[test]
fn another_file_is_named_from_the_top_of_the_project() {
    let mut project = Project::new(&format!("$0{0}\n--- jobc.toml\n--- old/b.jl\n{0}", task("")));
    let messages = project.client.messages(project.folder.join("a.jl"));
    let said = messages.concat();
    assert!(said.contains(" in old/b.jl") || said.contains(" in a.jl"), "{messages:?}");
}

/// Counts the reads of `name.txt`.
struct Counter(MemoryLoader, Arc<AtomicUsize>);

impl Loader for Counter {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.1.fetch_add(usize::from(path.ends_with("name.txt")), Ordering::SeqCst);
        self.0.read(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.0.list(folder)
    }
}

#[test]
fn an_edit_evaluates_no_other_job() {
    // Each batch of files that is evaluated reads the name anew.
    let others = (0..40)
        .map(|it| (format!("db{it}.jl"), PROVIDER.replace("job.db", &format!("job.db{it}"))));
    let others = Vec::from_iter(others);
    let mut files = vec![("jobc.toml", ""), ("name.txt", "mail")];
    files.extend(others.iter().map(|(name, text)| (&**name, &**text)));
    let reads = Arc::<AtomicUsize>::default();
    let mut client = Client::with_loader(Counter(in_memory(&files), reads.clone()));
    client.open("a.jl", &task(""));
    client.diagnostics("a.jl");
    assert!(reads.swap(0, Ordering::SeqCst) > 1);

    client.open("a.jl", &task("user = \"x\""));
    client.diagnostics("a.jl");
    assert_eq!(reads.load(Ordering::SeqCst), 1, "it is read once, to see that it is the same");
}
