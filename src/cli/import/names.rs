//! Names for the files of a cluster's jobs, which every disk takes and tells apart.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

const LONGEST: usize = 100;

/// Windows keeps these for devices.
const RESERVED: [&str; 4] = ["aux", "con", "nul", "prn"];

#[derive(Default)]
pub struct Names {
    folders: HashMap<String, String>,
    /// In lower case.
    taken: HashSet<String>,
}

impl Names {
    /// `ID.jl`, in a folder for any namespace but the default.
    pub fn file(&mut self, namespace: &str, id: &str) -> PathBuf {
        let folder = match self.folders.get(namespace) {
            _ if namespace == "default" => String::new(),
            Some(folder) => folder.clone(),
            None => self.take("", namespace, "/"),
        };
        let file = self.take(&folder, id, ".jl");
        self.folders.insert(namespace.to_owned(), folder);
        file.into()
    }

    fn take(&mut self, folder: &str, name: &str, ending: &str) -> String {
        // A dot could hide the file, or make it one of tests.
        let words = name.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let mut stem = Vec::from_iter(words.filter(|it| !it.is_empty())).join("-");
        stem.truncate(LONGEST);
        let lower = stem.to_lowercase();
        let is_port = matches!(
            lower.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
        if stem.is_empty() || is_port || RESERVED.contains(&&*lower) {
            stem.push('_');
        }
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut paths =
            [stem.clone()].into_iter().chain(numbered).map(|it| format!("{folder}{it}{ending}"));
        paths.find(|it| self.taken.insert(it.to_lowercase())).expect("numbers have no end")
    }
}
