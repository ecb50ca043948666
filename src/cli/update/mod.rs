//! `jobc update`. It fetches and compares in memory, and writes last.

mod effects;
mod git;
mod replacing;
mod tree;

use std::path::Path;

use clap::Args;
use jobc::{Compiler, GitSource, Loader, LockedLibrary, MemoryLoader, Vendor};

use self::replacing::{Content, Replacement};
use self::tree::Files;
use crate::failure::Failure;
use crate::options::Options;
use crate::output;
use crate::report::accept;
use crate::terminal::{plain, say};

#[derive(Args)]
pub struct UpdateArguments {
    /// Only this library of jobc.toml
    name: Option<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(Default)]
struct Update {
    /// What is to be written.
    after: Vec<Replacement>,
    /// What makes the project build as it did at the locked commits.
    before: Vec<Replacement>,
    /// Whether the files of a library differ between the two.
    differs: bool,
    /// What became of each library.
    lines: Vec<String>,
}

pub fn update(UpdateArguments { name, options }: &UpdateArguments) -> Result<(), Failure> {
    let disk = options.loader(&[] as &[&Path])?;
    let vendors = accept(Compiler::with_loader(&disk).vendors(""), options)?;
    let names = vendors.iter().flat_map(|it| it.declared.keys().chain(it.locked.keys()));
    let names = std::collections::BTreeSet::from_iter(names.map(String::as_str));
    if vendors.is_empty() {
        return Err(Failure::Usage("there is no jobc.toml in this folder or above".to_owned()));
    }
    if let Some(name) = name.as_deref().filter(|name| !names.contains(name)) {
        let known =
            if names.is_empty() { "none".to_owned() } else { Vec::from_iter(names).join(", ") };
        return Err(Failure::Usage(format!(
            "{name:?} is not a git library; jobc.toml has {known}"
        )));
    }
    if names.is_empty() {
        return output::write_out("jobc.toml has no git library.\n");
    }

    let (mut update, mut top) = (Update::default(), None);
    for vendor in &vendors {
        update.add(&disk, vendor, name.as_deref()).map_err(Failure::Io)?;
        top = top.or((!update.after.is_empty()).then(|| Path::new(".").join(&vendor.folder)));
    }
    let mut page = plain(&update.lines.join("\n")) + "\n";
    if let Some(top) = top {
        if update.differs {
            page += &effects::page(&disk, &top, [&update.before, &update.after], options)?;
        }
        replacing::write(&top, &update.after)?;
    }
    output::write_out(&page)
}

/// The lock's entry for a source as it is now, and its files.
fn fetch(source: &GitSource, vendor: &Vendor) -> Result<(LockedLibrary, Files), String> {
    let (commit, files) = git::fetch(source, &vendor.folder)?;
    let in_memory = files.iter().fold(MemoryLoader::new(), |all, (name, it)| all.with(name, &**it));
    let hash = Vendor::hash(&in_memory, Path::new("")).map_err(|_| "it has no files")?;
    Ok((LockedLibrary { source: source.without_credentials(), commit, hash }, files))
}

fn version(LockedLibrary { source, commit, .. }: &LockedLibrary) -> String {
    let short = commit.get(..7).unwrap_or(commit);
    match commit.starts_with(&source.reference) && source.reference.len() >= 7 {
        true => short.to_owned(),
        false => format!("{} ({short})", source.reference),
    }
}

impl Update {
    fn add(
        &mut self,
        disk: &dyn Loader,
        vendor: &Vendor,
        only: Option<&str>,
    ) -> Result<(), String> {
        let is_chosen = |name: &&String| only.is_none_or(|only| only == *name);
        let (mut before, mut after) = (vendor.clone(), vendor.clone());
        for name in vendor.locked.keys().filter(is_chosen) {
            if !vendor.declared.contains_key(name) {
                self.remove(disk, vendor, name);
                after.locked.remove(name);
            }
        }
        for (name, source) in vendor.declared.iter().filter(|(name, _)| is_chosen(name)) {
            let [old, new] = self.library(disk, vendor, name, source).map_err(|why| {
                format!("cannot update `{name}` from {source}: {why}\nNothing was changed.")
            })?;
            before.locked.insert(name.clone(), old);
            after.locked.insert(name.clone(), new);
        }
        self.before.push((vendor.lock_file(), Content::File(before.lock_text())));
        if after.locked != vendor.locked {
            let is_empty = after.locked.is_empty();
            let lock = if is_empty { Content::Nothing } else { Content::File(after.lock_text()) };
            self.after.push((vendor.lock_file(), lock));
        }
        Ok(())
    }

    /// Gives the entries under which the library's old and new files pass as it is now declared.
    fn library(
        &mut self,
        disk: &dyn Loader,
        vendor: &Vendor,
        name: &str,
        source: &GitSource,
    ) -> Result<[LockedLibrary; 2], String> {
        let (copy, locked) = (vendor.copy(name), vendor.locked.get(name));
        if let Some(folder) = copy.parent().filter(|folder| folder.is_symlink()) {
            return Err(format!("{folder:?} is a link, and jobc writes only within the project"));
        }
        let (new, files) = fetch(source, vendor)?;
        let found = Vendor::hash(disk, &copy).ok();
        let is_in_place = found.as_ref() == Some(&new.hash);
        let is_free = copy.symlink_metadata().is_err()
            || copy.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        if locked.is_none() && !is_in_place && !is_free {
            return Err(format!(
                "{copy:?} exists, and jobc.lock does not say that jobc made it; move it away, or give the library another name"
            ));
        }
        self.lines.push(match locked {
            None => format!("Added {name} at {}", version(&new)),
            Some(old) if *old != new => {
                format!("Updated {name} from {} to {}", version(old), version(&new))
            }
            Some(_) if is_in_place => format!("{name} is up to date at {}", version(&new)),
            Some(_) => format!("Restored {name} at {}", version(&new)),
        });
        let files = Content::Folder(files);
        self.after.extend((!is_in_place).then(|| (copy.clone(), files.clone())));

        let Some(locked) = locked.filter(|locked| locked.hash != new.hash) else {
            self.before.push((copy, files));
            return Ok([new.clone(), new]);
        };
        let mut old = LockedLibrary { hash: locked.hash.clone(), ..new.clone() };
        // Jobs were deployed from the locked commit, and never from an edited copy.
        if found.as_ref() != Some(&locked.hash) {
            let mut earlier = source.clone();
            (earlier.reference, earlier.folder) =
                (locked.commit.clone(), locked.source.folder.clone());
            let Ok((fetched, files)) = fetch(&earlier, vendor) else {
                say(&format!(
                    "note: the locked commit of {name} is gone, so what it changes is unknown"
                ));
                self.before.push((copy, files));
                return Ok([new.clone(), new]);
            };
            old.hash = fetched.hash;
            self.before.push((copy, Content::Folder(files)));
        }
        self.differs = true;
        Ok([old, new])
    }

    /// A library that is no longer declared. Its copy goes too, unless it has become the user's own.
    fn remove(&mut self, disk: &dyn Loader, vendor: &Vendor, name: &str) {
        let copy = vendor.copy(name);
        let is_intact = Vendor::hash(disk, &copy).is_ok_and(|it| it == vendor.locked[name].hash);
        let is_linked = copy.parent().is_some_and(Path::is_symlink);
        if is_intact && !is_linked && !vendor.local.iter().any(|folder| folder.starts_with(&copy)) {
            self.lines.push(format!("Removed {name}"));
            self.after.push((copy, Content::Nothing));
        } else {
            let left = copy.exists().then(|| format!(", and left {copy:?} as it is"));
            self.lines.push(format!("Removed {name} from jobc.lock{}", left.unwrap_or_default()));
        }
    }
}
