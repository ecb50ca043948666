//! What a job needs and the cluster lacks. Where the token may not look, nothing is said.

use std::collections::HashSet;
use std::sync::OnceLock;

use jobc::cluster::{Client, Target};
use serde_json::Value;

/// Only a node's own record lists its host volumes, so a larger cluster is not searched.
const MOST_NODES: usize = 200;

#[derive(Default)]
pub struct Needs {
    host_volumes: OnceLock<Option<HashSet<String>>>,
}

impl Needs {
    /// `variables` are the paths that the job's templates wait for.
    pub fn unmet(&self, client: &Client, target: &Target, variables: &[String]) -> Vec<String> {
        let lacks = |path: &[&str]| matches!(client.read(target, path), Ok(None));
        let mut unmet = Vec::new();
        if target.namespace != "default" && lacks(&["namespace", &target.namespace]) {
            unmet.push(format!("the cluster has no namespace {:?}", target.namespace));
        }
        let pool =
            target.body["NodePool"].as_str().filter(|it| !["", "default", "all"].contains(it));
        unmet.extend(
            pool.filter(|it| lacks(&["node", "pool", it]))
                .map(|it| format!("the cluster has no node pool {it:?}")),
        );

        for path in variables
            .iter()
            .map(|it| it.trim().trim_matches('/'))
            .filter(|it| !it.contains('@') && !it.is_empty())
        {
            if matches!(client.variable(target, path), Ok(None)) {
                unmet.push(format!(
                    "the cluster has no variable {path:?}, for which a template would wait"
                ));
            }
        }
        let groups = target.body["TaskGroups"].as_array().into_iter().flatten();
        for volume in groups.filter_map(|it| it["Volumes"].as_object()).flat_map(|it| it.values()) {
            let Some(source) = volume["Source"].as_str().filter(|it| !it.contains("${")) else {
                continue;
            };
            let name =
                if volume["PerAlloc"] == true { format!("{source}[0]") } else { source.to_owned() };
            let on_nodes =
                || self.host_volumes.get_or_init(|| host_volumes(client, target)).as_ref();
            match volume["Type"].as_str() {
                Some("csi") if lacks(&["volume", "csi", &name]) => {
                    unmet.push(format!("the cluster has no CSI volume {name:?}"))
                }
                Some("host") if on_nodes().is_some_and(|all| !all.contains(&name)) => {
                    unmet.push(format!("no node has the host volume {name:?}"))
                }
                _ => {}
            }
        }
        unmet.iter().map(|line| target.mask(line)).collect()
    }
}

fn host_volumes(client: &Client, target: &Target) -> Option<HashSet<String>> {
    let nodes = client.list(target, &["nodes"], &[]).ok().filter(|all| all.len() <= MOST_NODES)?;
    let read = |node: &Value| client.read(target, &["node", node["ID"].as_str()?]).ok()?;
    let nodes: Vec<Value> = nodes.iter().map(read).collect::<Option<_>>()?;
    Some(
        nodes
            .iter()
            .filter_map(|it| it["HostVolumes"].as_object())
            .flat_map(|it| it.keys().cloned())
            .collect(),
    )
}
