//! A server with a node, on which jobs really run.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::server::{Server, Setup};

/// Dropping it stops the jobs first, as their processes outlive an agent.
pub struct Cluster(pub Server);

impl Cluster {
    pub fn start() -> Cluster {
        Cluster(Server::start_with(Setup { client: true, ..Setup::default() }))
    }

    fn list(&self, path: &str) -> Vec<Value> {
        let list = self.0.request("GET", path, &Value::Null).unwrap_or_default();
        list.as_array().cloned().unwrap_or_default()
    }

    /// Registers jobs, and waits until they are scheduled.
    pub fn register<'j>(&self, jobs: impl IntoIterator<Item = &'j Value>) {
        for job in jobs {
            self.0.request("PUT", "jobs", &json!({ "Job": job })).unwrap();
        }
        assert!(self.settles("evaluations", "Status", &["pending"]), "the jobs were not scheduled");
    }

    /// Waits until no member of a list has one of these states.
    fn settles(&self, path: &str, key: &str, busy: &[&str]) -> bool {
        let deadline = Instant::now() + Duration::from_secs(60);
        while self.list(path).iter().any(|it| busy.iter().any(|state| it[key] == *state)) {
            if Instant::now() > deadline {
                return false;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        true
    }

    pub fn stop(&self, id: &str) {
        _ = self.0.request("DELETE", &format!("job/{id}"), &Value::Null);
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.list("jobs").iter().filter_map(|job| job["ID"].as_str()).for_each(|id| self.stop(id));
        self.settles("allocations", "ClientStatus", &["pending", "running"]);
        // A node that runs as root has mounts in each task's folder, until it collects the task.
        for id in self.list("allocations").iter().filter_map(|one| one["ID"].as_str()) {
            _ = self.0.request("GET", &format!("client/allocation/{id}/gc"), &Value::Null);
        }
    }
}
