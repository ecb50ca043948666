//! `[libraries]`: folders, and folders in git repositories.

use std::path::PathBuf;

use toml::de::{DeTable, DeValue};

use super::Project;
use super::table::{Node, Reader};
use crate::lang::diagnostic::words;
use crate::lang::eval::Outcome;
use crate::lang::source::Span;
use crate::project::vendor::{GitSource, Vendor, credentials_in, is_plain_name};

const KEYS: [&str; 3] = ["git", "ref", "folder"];

impl Reader<'_, '_> {
    /// Keeps the credentials of URLs out of excerpts. It goes by the text, which may not parse.
    pub(super) fn hide_credentials(&self, text: &str) {
        let mut start = 0;
        for word in text.split(['"', '\n']) {
            for part in credentials_in(word) {
                let span = Span::new(self.file, start + part.start..start + part.end);
                self.machine.hide(self.machine.sources.site(span).into());
            }
            start += word.len() + 1;
        }
    }

    pub(super) fn libraries(&self, table: &DeTable, project: &mut Project) -> Outcome<()> {
        let mut vendor = Vendor::of(self.folder);
        let libraries = table.iter().map(|(key, value)| -> Outcome<(String, PathBuf)> {
            let name = key.get_ref().to_string();
            let DeValue::Table(keys) = value.get_ref() else {
                let folder = self.path(value)?;
                vendor.local.push(folder.clone());
                return Ok((name, folder));
            };
            if !is_plain_name(&name) {
                let message = format!("{name:?} cannot be the name of a folder in `vendor/`");
                let help = "use letters, digits, `-` and `_`, and start with a letter";
                return Err(self.refuse(key.span(), message, Some(help.into())));
            }
            if let Some(twin) = vendor.declared.keys().find(|it| it.eq_ignore_ascii_case(&name)) {
                let message = format!("`{name}` and `{twin}` are one folder on macOS and Windows");
                return Err(self.refuse(key.span(), message, None));
            }
            vendor.declared.insert(name.clone(), self.git_source(value, keys)?);
            vendor.spans.insert(name.clone(), Span::new(self.file, key.span()));
            Ok((name.clone(), vendor.copy(&name)))
        });
        project.libraries = self.machine.all(libraries)?;
        project.vendors = vec![vendor];
        Ok(())
    }

    fn git_source(&self, whole: &Node, keys: &DeTable) -> Outcome<GitSource> {
        self.machine.all::<(), ()>(keys.iter().map(|(key, value)| {
            let name = &**key.get_ref();
            if !KEYS.contains(&name) {
                let help = match name {
                    "branch" | "tag" | "rev" | "commit" | "version" => Some("write `ref`".into()),
                    _ => words::suggest(name, &KEYS, "it takes"),
                };
                let message = format!("`{name}` is not a setting of a library");
                return Err(self.refuse(key.span(), message, help));
            }
            let refuse = || self.refuse(value.span(), format!("`{name}` must be in quotes"), None);
            value.get_ref().as_str().map(drop).ok_or_else(refuse)
        }))?;
        let text = |key: &str| keys.get(key).and_then(|value| value.get_ref().as_str());
        let Some(git) = text("git") else {
            let help = "write `git = \"https://…\"`, or give a local folder as a plain string";
            let message = "this library has no `git`".to_owned();
            return Err(self.refuse(whole.span(), message, Some(help.into())));
        };
        let mut source = GitSource {
            git: git.to_owned(),
            reference: text("ref").unwrap_or("HEAD").to_owned(),
            folder: text("folder").unwrap_or_default().to_owned(),
        };
        if let Some((key, why)) = source.mistake() {
            return Err(self.refuse(keys.get(key).unwrap_or(whole).span(), why.to_owned(), None));
        }
        let names = source.folder.split('/').filter(|name| !["", "."].contains(name));
        source.folder = Vec::from_iter(names).join("/");
        Ok(source)
    }
}
