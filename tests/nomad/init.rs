//! `jobc init --from-cluster`, against a server with a node and ACLs.

use serde_json::{Value, json};

use crate::binary::{Folder, Run};
use crate::server::{Server, Setup};

fn job(name: &str) -> String {
    format!(
        r#"job.{name}.group.main = {{
  network.port.http = {{}}
  service.{name}-api = {{ provider = "nomad", port = "http" }}
  update.min_healthy_time = "100ms"
  task.app = {{ driver = "raw_exec", config = {{ command = "/bin/sleep", args = ["600"] }} }}
}}
"#
    )
}

fn jobc(server: &Server, folder: &Folder, arguments: &str) -> Run {
    Run::of(server.jobc().current_dir(folder.path()).args(arguments.split(' ')))
}

fn token(server: &Server, name: &str, rules: &str) -> String {
    let policy = json!({ "Name": name, "Rules": rules });
    server.request("PUT", &format!("acl/policy/{name}"), &policy).unwrap();
    let token =
        server.request("PUT", "acl/token", &json!({ "Type": "client", "Policies": [name] }));
    token.unwrap()["SecretID"].as_str().unwrap().to_owned()
}

fn settings(folder: &Folder) -> Value {
    toml::from_str(&folder.read("jobc.toml")).unwrap()
}

#[test]
fn the_lists_come_from_the_cluster() {
    let server = Server::start_with(Setup { client: true, acl: true, ..Setup::default() });
    server.request("PUT", "namespace/shop", &json!({ "Name": "shop" })).unwrap();
    server.request("PUT", "node/pools", &json!({ "Name": "gpu" })).unwrap();
    let node = server.request("GET", "nodes", &Value::Null).unwrap()[0]["ID"].clone();
    let volume = json!({ "Name": "orders", "NodeID": node, "HostPath": server.folder() });
    server.request("PUT", "volume/host/register", &json!({ "Volume": volume })).unwrap();
    let both = Folder::of(&[("both.jl", &(job("own") + &job("billing")))]);
    let started = jobc(&server, &both, "run both.jl");

    // The jobs are stopped before anything is asserted.
    let folder = Folder::of(&[("own.jl", &job("own"))]);
    let written = jobc(&server, &folder, "init --from-cluster");
    assert_eq!(jobc(&server, &both, "stop both.jl").status, 0);
    assert_eq!((started.status, written.status), (0, 0), "{}{}", started.errors, written.errors);
    let cluster = json!({
        "datacenters": ["dc1"],
        "namespaces": ["default", "shop"],
        "node_pools": ["all", "default", "gpu"],
        "host_networks": ["default"],
        "volumes": ["orders"],
        "drivers": ["raw_exec"],
        "services": ["billing-api"],
    });
    assert_eq!(
        settings(&folder),
        json!({ "nomad": server.version().to_string(), "cluster": cluster })
    );
    assert_eq!(folder.list(""), ["jobc.toml", "own.jl"]);
    folder.run("check own.jl").is_silent();
    let folder = folder.with("own.jl", job("own") + "job.own.node_pool = \"gpus\"");
    assert!(folder.run("check own.jl").errors.contains("[not-in-cluster]"));

    the_rest_of_the_file_stays(&server);
    a_list_that_the_token_may_not_read_whole_is_left_out(&server);
}

fn the_rest_of_the_file_stays(server: &Server) {
    let old = r#"# Ours.
nomad = "1.7.0" # the oldest

[environments.prod]
namespace = "shop" # for now

[environments.prod.cluster]
namespaces = [
  "gone",
  "shop", # ours
]
services = ["mail"]

[environments.test]
address = "https://127.0.0.1:1"
"#;
    let folder = Folder::of(&[("jobc.toml", old)]);
    jobc(server, &folder, "init --from-cluster --env test").fails(2, "this environment is for");
    let run = jobc(server, &folder, "init --from-cluster --env prod");
    assert!(run.status == 0 && run.errors.contains("stays 1.7.0"), "{}", run.errors);
    let others = r#"datacenters = ["dc1"]
node_pools = ["all", "default", "gpu"]
host_networks = ["default"]
volumes = ["orders"]
drivers = ["raw_exec"]
"#;
    let new = old.replace("  \"gone\",\n", "").replace("# ours\n", "# ours\n  \"default\",\n");
    assert_eq!(
        folder.read("jobc.toml"),
        new.replace("\"mail\"]\n", &format!("\"mail\"]\n{others}"))
    );

    let inner = folder.with("team/jobc.toml", "");
    jobc(server, &inner, "init team --from-cluster --env prod").fails(1, "a jobc.toml above it");
    for old in [
        "",
        "environments.prod.jobs = []\r\n# End.\r\n",
        "environments = { prod = {} }",
        "[environments.b]",
    ] {
        let folder = Folder::of(&[("jobc.toml", old)]);
        assert_eq!(jobc(server, &folder, "init --from-cluster --env prod").status, 0);
        assert_eq!(
            settings(&folder)["environments"]["prod"]["cluster"]["drivers"],
            json!(["raw_exec"])
        );
        let first = folder.read("jobc.toml");
        assert_eq!(first.contains("# End.\r\n"), old.contains("End"));
        jobc(server, &folder, "init --from-cluster --env prod");
        assert_eq!(folder.read("jobc.toml"), first);
    }
    jobc(server, &Folder::of(&[("jobc.toml", "\n[")]), "init --from-cluster")
        .fails(1, "line 2 is not valid TOML");
    jobc(server, &Folder::new(), "init --region east").fails(2, "--from-cluster");
}

fn a_list_that_the_token_may_not_read_whole_is_left_out(server: &Server) {
    let lists = |name: &str, rules: &str| {
        let folder = Folder::new();
        let run = jobc(
            server,
            &folder,
            &format!("init --from-cluster --token {}", token(server, name, rules)),
        );
        assert_eq!(run.status, 0, "{}", run.errors);
        (settings(&folder)["cluster"].as_object().unwrap().len(), run.errors)
    };
    let nodes = "node { policy = \"read\" }\n";
    let (count, notes) =
        lists("some", &format!("{nodes}namespace \"shop\" {{ policy = \"read\" }}"));
    assert_eq!(count, 3, "{notes}");
    for list in ["namespaces", "node_pools", "volumes", "services"] {
        assert!(
            notes.contains(&format!("`{list}` is not written, since the token may not")),
            "{notes}"
        );
    }
    let all = "namespace \"*\" { policy = \"read\" }\nnode_pool \"*\" { policy = \"read\" }";
    let (count, notes) = lists("all", &format!("{nodes}{all}"));
    assert_eq!(count, 7, "{notes}");

    let folder = Folder::new();
    let mut anonymous = server.jobc();
    anonymous.env_remove("NOMAD_TOKEN").current_dir(folder.path());
    Run::of(anonymous.args(["init", "--from-cluster"])).fails(4, "nothing could be read");
    assert!(folder.list("").is_empty());
}
