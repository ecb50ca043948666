//! Edits `nomad` and a `cluster` in a `jobc.toml`. Its comments, its layout and all else stay.

use std::collections::BTreeSet;

use jobc::NomadVersion;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike};

pub struct Document<'e> {
    toml: DocumentMut,
    /// The keys that lead to the table which holds `cluster`.
    holder: Vec<&'e str>,
    /// `toml_edit` writes plain line feeds.
    has_crlf: bool,
}

impl<'e> Document<'e> {
    pub fn parse(text: &str, environment: Option<&'e str>) -> Result<Self, String> {
        // The error's own text quotes the line, which may hold a password in a URL.
        let toml = text.parse().map_err(|error: toml_edit::TomlError| {
            let line = text
                .bytes()
                .take(error.span().map_or(0, |it| it.start))
                .filter(|it| *it == b'\n')
                .count()
                + 1;
            format!("line {line} is not valid TOML: {}", error.message())
        })?;
        let holder = environment.map(|name| vec!["environments", name]).unwrap_or_default();
        Ok(Document { toml, holder, has_crlf: text.contains("\r\n") })
    }

    pub fn text(&self) -> String {
        let text = self.toml.to_string();
        if self.has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    fn get(&self, keys: &[&str]) -> Option<&Item> {
        self.holder.iter().chain(keys).try_fold(self.toml.as_item(), |item, key| item.get(key))
    }

    pub fn has_environment(&self) -> bool {
        self.get(&[]).is_some()
    }

    pub fn address(&self) -> Option<&str> {
        self.get(&["address"])?.as_str()
    }

    pub fn release(&self) -> Option<NomadVersion> {
        self.toml.get("nomad")?.as_str()?.parse().ok()
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let all = self.get(&["cluster", name]).and_then(Item::as_array).into_iter().flatten();
        all.filter_map(|it| it.as_str()).map(str::to_owned).collect()
    }

    pub fn set_release(&mut self, release: NomadVersion) {
        let mut new = toml_edit::Value::from(release.to_string());
        if let Some(old) = self.toml.get("nomad").and_then(Item::as_value) {
            *new.decor_mut() = old.decor().clone();
        }
        self.toml["nomad"] = Item::Value(new);
    }

    /// The names that stay keep their order and their comments.
    pub fn set_list(&mut self, name: &str, names: &BTreeSet<String>) -> Result<(), String> {
        let old = self.list(name);
        let item = self.cluster()?.entry(name).or_insert(toml_edit::value(Array::new()));
        let list = item.as_array_mut().ok_or_else(|| format!("its `{name}` is not a list"))?;
        // In a list with a name on each line, a new name gets a line too.
        let indent = list.iter().find_map(|it| it.decor().prefix()?.as_str()?.rsplit_once('\n'));
        let indent = indent.map(|(_, indent)| format!("\n{indent}"));
        list.retain(|it| it.as_str().is_some_and(|it| names.contains(it)));
        for new in names.iter().filter(|it| !old.contains(it)) {
            let Some(indent) = &indent else {
                list.push(new);
                continue;
            };
            // A comment on the last line stays on that line.
            let end = list.trailing().as_str().unwrap_or_default().to_owned();
            let (comment, rest) = end.split_at(end.rfind('\n').unwrap_or(0));
            list.push_formatted(
                toml_edit::Value::from(new).decorated(format!("{comment}{indent}"), ""),
            );
            list.set_trailing(rest);
        }
        Ok(())
    }

    /// A table that is not there yet goes at the end of the file, below the last comments.
    fn cluster(&mut self) -> Result<&mut dyn TableLike, String> {
        let is_inline = (1..=self.holder.len()).any(|end| {
            self.holder[..end]
                .iter()
                .try_fold(self.toml.as_item(), |item, key| item.get(key))
                .is_some_and(Item::is_value)
        });
        let mut new = Table::new();
        if self.get(&["cluster"]).is_none() && !is_inline {
            let comments = self.toml.trailing().as_str().unwrap_or_default().trim_end();
            new.decor_mut().set_prefix(if comments.is_empty() {
                "\n".to_owned()
            } else {
                format!("{comments}\n\n")
            });
            new.set_position(Some(isize::MAX));
            self.toml.set_trailing("");
        }
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let steps =
            self.holder.iter().map(|key| (*key, implicit.clone())).chain([("cluster", new)]);
        let mut table: &mut dyn TableLike = self.toml.as_table_mut();
        for (key, new) in steps {
            let new =
                if is_inline { toml_edit::value(InlineTable::new()) } else { Item::Table(new) };
            table = table
                .entry(key)
                .or_insert(new)
                .as_table_like_mut()
                .ok_or_else(|| format!("its `{key}` is not a table"))?;
        }
        Ok(table)
    }
}
