//! Asks a cluster for the lists of `[cluster]`. A part of a list would cause false warnings, so each is
//! given whole or not at all.

use std::collections::{BTreeSet, HashSet};

use jobc::NomadVersion;
use jobc::cluster::{Client, Error};
use serde_json::Value;

/// Nomad leaves out of a list what the token may not read, and does not say so. A token that is not
/// refused a name which nothing has can read those of any name.
const ANY_NAME: &str = "jobc-any-name";

const FORBIDDEN: &str = "the token may not read all of it";

/// The names, or why there are none.
pub type List = Result<BTreeSet<String>, &'static str>;

pub struct Inventory<'c> {
    pub client: &'c Client,
    pub region: Option<&'c str>,
    pub release: Option<NomadVersion>,
}

fn elements(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn members(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

fn texts<'v>(all: impl Iterator<Item = &'v Value>, key: &str) -> BTreeSet<String> {
    all.filter_map(|it| it[key].as_str()).filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

fn host_networks(node: &Value) -> BTreeSet<String> {
    let networks = elements(&node["NodeResources"]["NodeNetworks"]);
    texts(networks.flat_map(|it| elements(&it["Addresses"])), "Alias")
}

fn drivers(node: &Value) -> BTreeSet<String> {
    members(&node["Drivers"])
        .filter(|(_, it)| it["Detected"] == true)
        .map(|it| it.0.clone())
        .collect()
}

fn host_volumes(node: &Value) -> BTreeSet<String> {
    members(&node["HostVolumes"]).map(|it| it.0.clone()).collect()
}

impl Inventory<'_> {
    /// Each list by its name. The services of `own_jobs` are not from outside the project.
    pub fn lists(&self, own_jobs: &HashSet<String>) -> Result<[(&'static str, List); 7], Error> {
        let nodes = self.list(&["nodes"], &[("resources", "true")])?;
        let of_nodes = |names: fn(&Value) -> BTreeSet<String>| match nodes.as_deref() {
            None => Err(FORBIDDEN),
            Some([]) => Err("the cluster has no node"),
            Some(nodes) => Ok(nodes.iter().flat_map(names).collect()),
        };
        let names =
            |list: Option<Vec<Value>>, key| list.map(|all| texts(all.iter(), key)).ok_or(FORBIDDEN);
        let namespaces = self.whole(&["namespaces"], &["namespace", ANY_NAME], &[])?;
        let pools = self.whole(&["node", "pools"], &["node", "pool", ANY_NAME], &[])?;
        let csi = names(self.whole(&["volumes"], &["volumes"], &[("type", "csi")])?, "ID");
        // A node tells of a dynamic host volume only some time after it was made.
        let dynamic = match self.release >= "1.10.0".parse().ok() {
            true => names(self.whole(&["volumes"], &["volumes"], &[("type", "host")])?, "Name"),
            false => Ok(BTreeSet::new()),
        };
        Ok([
            ("datacenters", of_nodes(|node| texts([node].into_iter(), "Datacenter"))),
            ("namespaces", names(namespaces, "Name")),
            ("node_pools", names(pools, "Name")),
            ("host_networks", of_nodes(host_networks)),
            ("volumes", of_nodes(host_volumes).and_then(|host| Ok(&(&host | &dynamic?) | &csi?))),
            ("drivers", of_nodes(drivers)),
            ("services", self.services(own_jobs)?),
        ])
    }

    fn services(&self, own_jobs: &HashSet<String>) -> Result<List, Error> {
        let with_consul =
            self.list(&["nodes"], &[("filter", "\"consul.version\" in Attributes")])?;
        let (Some(namespaces), Some(with_consul)) =
            (self.whole(&["services"], &["services"], &[])?, with_consul)
        else {
            return Ok(Err(FORBIDDEN));
        };
        if !with_consul.is_empty() {
            return Ok(Err("the nodes have Consul, whose services Nomad does not list"));
        }
        // The child of a periodic or parameterized job is `PARENT/…`.
        let is_own = |id: &String| {
            own_jobs.contains(id) || id.rsplit_once('/').is_some_and(|it| own_jobs.contains(it.0))
        };
        let mut outside = BTreeSet::new();
        for namespace in &namespaces {
            let query = [("namespace", namespace["Namespace"].as_str().unwrap_or_default())];
            for name in texts(elements(&namespace["Services"]), "ServiceName") {
                let Some(instances) = self.list(&["service", &name], &query)? else {
                    return Ok(Err(FORBIDDEN));
                };
                if !texts(instances.iter(), "JobID").iter().all(is_own) {
                    outside.insert(name);
                }
            }
        }
        Ok(Ok(outside))
    }

    /// A list over all namespaces, unless the token is refused `one`, which asks for [`ANY_NAME`].
    fn whole(
        &self,
        path: &[&str],
        one: &[&str],
        query: &[(&str, &str)],
    ) -> Result<Option<Vec<Value>>, Error> {
        let within = |namespace| [query, &[("namespace", namespace)]].concat();
        match self.read(one, &within(ANY_NAME))? {
            Some(_) => self.list(path, &within("*")),
            None => Ok(None),
        }
    }

    /// None if the token may not read it.
    fn list(&self, path: &[&str], query: &[(&str, &str)]) -> Result<Option<Vec<Value>>, Error> {
        match self.read(path, query)? {
            None => Ok(None),
            Some(Some(Value::Array(all))) => Ok(Some(all)),
            Some(Some(Value::Null)) => Ok(Some(Vec::new())),
            Some(_) => Err(Error::Unreachable(format!(
                "{} did not answer with a list at /v1/{}; is NOMAD_ADDR right?",
                self.client.address(),
                path.join("/")
            ))),
        }
    }

    /// None if the token may not read it, and `Some(None)` if it is not there.
    fn read(&self, path: &[&str], query: &[(&str, &str)]) -> Result<Option<Option<Value>>, Error> {
        let query =
            Vec::from_iter(query.iter().copied().chain(self.region.map(|it| ("region", it))));
        match self.client.read_cluster(path, &query) {
            Err(Error::Refused { status: 403, .. }) => Ok(None),
            answer => answer.map(Some),
        }
    }
}
