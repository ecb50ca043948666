//! `jobc lsp`, through the protocol. `$0` marks the cursor, and each feature has one `check`.
#![cfg(unix)]

mod actions;
mod client;
mod completion;
mod diagnostics;
mod edits;
mod hcl;
mod hints;
mod hover;
mod navigation;
mod overlays;
mod projects;
mod protocol;
mod renaming;
mod server;
mod snippets;
mod strings;

use std::path::{Path, PathBuf};

use jobc::MemoryLoader;
use lsp_server::ResponseError;
use serde_json::{Value, json};

use self::client::{Client, cursor};

/// A project on disk, and a server for it. In its text, `--- NAME` starts a file; the first is `a.jl`.
struct Project {
    client: Client,
    folder: PathBuf,
    files: Vec<(String, String)>,
    /// The file with the `$0`, which is open, and the position.
    cursor: Option<(PathBuf, Value)>,
    server: std::process::Child,
    _temporary: tempfile::TempDir,
}

impl Project {
    fn new(text: &str) -> Project {
        let temporary = tempfile::tempdir().unwrap();
        let root = temporary.path().canonicalize().unwrap();
        let (folder, (mut client, server)) =
            (root.join("my jobs"), Client::of_command(&root.join("cache")));
        let (mut files, mut opened, mut at) = (Vec::new(), Vec::new(), None);
        let text = if text.starts_with("--- ") {
            format!("\n{text}")
        } else {
            format!("\n--- a.jl\n{text}")
        };
        for part in text.split("\n--- ").skip(1) {
            let (name, content) = part.split_once('\n').unwrap_or((part, ""));
            let (path, mut content) = (folder.join(name), content.to_owned());
            if content.contains("$0") {
                let position;
                (content, position) = cursor(&content);
                opened.push((path.clone(), content.clone()));
                at = Some((path.clone(), position));
            }
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, &content).unwrap();
            files.push((name.to_owned(), content));
        }
        // Opening starts a check, which must find every file of the project on disk.
        opened.iter().for_each(|(path, content)| client.open(path, content));
        Project { client, folder, files, cursor: at, server, _temporary: temporary }
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Result<Value, ResponseError> {
        let (path, position) = self.cursor.clone().unwrap();
        params["position"] = position;
        self.client.ask_of(path, method, params)
    }

    fn answer(&mut self, method: &str) -> Value {
        self.ask(method, json!({})).unwrap()
    }

    fn text_at_cursor(&self) -> String {
        std::fs::read_to_string(&self.cursor.as_ref().unwrap().0).unwrap()
    }

    /// The files after a workspace edit, in the form that [`Project::new`] takes.
    fn after(&self, edit: &Value) -> String {
        let file = |(name, text): &(String, String)| {
            let text = client::edited(text, &edit["changes"][client::uri(self.folder.join(name))]);
            format!("--- {name}\n{text}")
        };
        self.files
            .iter()
            .map(file)
            .collect::<Vec<_>>()
            .join("\n")
            .trim_start_matches("--- a.jl\n")
            .to_owned()
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        let _ = (self.server.kill(), self.server.wait());
    }
}

fn path_of(uri: &Value) -> PathBuf {
    uri.as_str().unwrap().trim_start_matches("file://").replace("%20", " ").into()
}

/// The files of a server on a thread.
fn in_memory(files: &[(&str, &str)]) -> MemoryLoader {
    let add = |loader: MemoryLoader, (name, text): &(&str, &str)| {
        loader.with(Path::new("/work space").join(name), *text)
    };
    files.iter().fold(MemoryLoader::new(), add)
}

/// A job whose one task has these items too.
fn task(items: &str) -> String {
    format!(
        "job.j.group.g.task.t = {{\n  driver = \"docker\"\n  config.image = \"x\"\n  {items}\n}}"
    )
}

fn hcl_task(items: &str) -> String {
    format!(
        "--- a.nomad.hcl\njob \"j\" {{\n group \"g\" {{\n  task \"t\" {{\n   driver = \"docker\"\n   {items}\n  }}\n }}\n}}"
    )
}
