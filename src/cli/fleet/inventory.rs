//! The jobs that one project has deployed in one environment, kept in a Nomad variable.
//!
//! A mark in each job's `meta` would do as well, but adding one restarts every task.

use std::sync::Mutex;

use jobc::cluster::{Client, Error, Settings, Target};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const FOLDER: &str = "jobc";
const FORMAT: &str = "1";
const MOST_ATTEMPTS: usize = 8;
const CONFLICT: u16 = 409;

/// A job's region, namespace and ID, and the index at which it was created. One that is purged and
/// registered again by someone else has another index, and is not this project's.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Entry(pub String, pub String, pub String, pub u64);

impl Entry {
    /// From the API's `Job` object, as the cluster has it.
    pub fn of(live: &Value) -> Entry {
        let [region, namespace, id] = ["Region", "Namespace", "ID"]
            .map(|key| live[key].as_str().unwrap_or_default().to_owned());
        Entry(region, namespace, id, live["CreateIndex"].as_u64().unwrap_or(0))
    }

    fn is_in_the_place_of(&self, other: &Entry) -> bool {
        (&self.0, &self.1, &self.2) == (&other.0, &other.1, &other.2)
    }

    pub fn target(&self) -> Result<Target, Error> {
        let mut settings = Settings::default();
        (settings.region, settings.namespace) = (Some(self.0.clone()), Some(self.1.clone()));
        Target::of_id(&self.2, &settings)
    }
}

pub struct Inventory {
    /// Its namespace and region are those of the variable.
    scope: Target,
    pub path: String,
    /// What was last read or written, and its index.
    known: Mutex<Option<(Vec<Entry>, u64)>>,
}

/// A variable's path has few characters, so each other byte becomes `~` and two digits.
fn segment(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    name.bytes()
        .map(
            |byte| {
                if is_plain(byte) { char::from(byte).to_string() } else { format!("~{byte:02x}") }
            },
        )
        .collect()
}

impl Inventory {
    pub fn new(project: &str, environment: Option<&str>, settings: &Settings) -> Option<Inventory> {
        let path =
            Vec::from_iter([FOLDER, project].into_iter().chain(environment).map(segment)).join("/");
        Some(Inventory {
            scope: Target::of_id("inventory", settings).ok()?,
            path,
            known: Mutex::default(),
        })
    }

    fn read(&self, client: &Client, path: &str) -> Result<(Vec<Entry>, u64), Error> {
        let Some(variable) = client.variable(&self.scope, path)? else {
            return Ok((Vec::new(), 0));
        };
        let (items, index) = (&variable["Items"], variable["ModifyIndex"].as_u64());
        let entries = items["jobs"]
            .as_str()
            .filter(|_| items["format"] == FORMAT)
            .and_then(|it| serde_json::from_str(it).ok());
        let foreign =
            format!("the variable {path:?} is not an inventory that this release of jobc can read");
        entries.zip(index).ok_or(Error::Invalid(foreign))
    }

    /// Writes with check-and-set, and starts again from what another run wrote meanwhile.
    fn change(&self, client: &Client, edit: impl Fn(&mut Vec<Entry>)) -> Result<(), Error> {
        let mut known = self.known.lock().unwrap_or_else(|it| it.into_inner());
        for _ in 0..MOST_ATTEMPTS {
            let (old, index) = known.take().map_or_else(|| self.read(client, &self.path), Ok)?;
            let mut new = old.clone();
            edit(&mut new);
            let items = json!({ "format": FORMAT, "jobs": json!(new).to_string() });
            match if new == old {
                Ok(index)
            } else {
                client.set_variable(&self.scope, &self.path, &items, index)
            } {
                Ok(index) => {
                    *known = Some((new, index));
                    return Ok(());
                }
                Err(Error::Refused { status: CONFLICT, .. } | Error::Uncertain(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Err(Error::Invalid(format!("something else keeps changing the variable {:?}", self.path)))
    }

    pub fn add(&self, client: &Client, entry: &Entry) -> Result<(), Error> {
        self.change(client, |all| match all.iter_mut().find(|it| it.is_in_the_place_of(entry)) {
            Some(old) => old.clone_from(entry),
            None => all.push(entry.clone()),
        })
    }

    pub fn forget(&self, client: &Client, entry: &Entry) -> Result<(), Error> {
        self.change(client, |all| all.retain(|it| it != entry))
    }

    /// The entries whose place none of the `kept` has, each with whether it is this project's to stop:
    /// it still runs, is the very job that was deployed, has no parent, and is in no other inventory.
    pub fn others(
        &self,
        client: &Client,
        entries: Vec<Entry>,
        kept: &[Entry],
    ) -> Result<Vec<(Entry, bool)>, Error> {
        let gone = Vec::from_iter(
            entries.into_iter().filter(|it| !kept.iter().any(|own| own.is_in_the_place_of(it))),
        );
        let mut claimed = Vec::new();
        if !gone.is_empty() {
            let listed = client
                .list(&self.scope, &["vars"], &[("prefix", &format!("{FOLDER}/"))])
                .unwrap_or_default();
            let paths =
                listed.iter().filter_map(|it| it["Path"].as_str()).filter(|it| *it != self.path);
            claimed
                .extend(paths.filter_map(|path| self.read(client, path).ok()).flat_map(|it| it.0));
        }
        let judged = |entry: Entry| {
            let is_ours = |live: Value| {
                Entry::of(&live) == entry
                    && live["Stop"] != true
                    && live["ParentID"].as_str().is_none_or(str::is_empty)
            };
            let is_due =
                client.job(&entry.target()?, 0)?.is_some_and(is_ours) && !claimed.contains(&entry);
            Ok((entry, is_due))
        };
        gone.into_iter().map(judged).collect()
    }

    pub fn entries(&self, client: &Client) -> Result<Vec<Entry>, Error> {
        self.read(client, &self.path).map(|it| it.0)
    }
}
