//! The values that mutants try. They come from what Nomad tells apart, not from jobc's contracts,
//! so that a value which those forget is tried too.

use serde_json::{Value, json};

use super::seeds::Key;

pub const JOB_TYPES: &[&str] = &["service", "batch", "system", "sysbatch"];

/// Keys of Nomad 2.0, which the server of these tests would ignore.
pub const UNKNOWN_TO_THE_SERVER: &[&str] = &["MaxRunDuration", "RunOnFirstRender", "ExtraClaims"];

const SECOND: i64 = 1_000_000_000;
const NUMBERS: &[i64] = &[-1, 0, 1, 2, 9, 10, 100, 101, 65_535, 65_536];
const DURATIONS: &[i64] =
    &[-SECOND, 0, 1, SECOND, 5 * SECOND, 300 * SECOND, 600 * SECOND, 86_400 * SECOND];
const TEXTS: &[&str] = &["", "x", "Not a/name"];

/// The values to try for a key of the block that stands under `block`.
pub fn of(block: &str, key: &Key) -> Vec<Value> {
    let name = key.name.as_str();
    let values = match (key.holds.as_str(), name) {
        _ if key.is_free_form => json!([{}, { "a": 1 }]),
        ("block", _) => json!([{}]),
        ("blocks", _) => json!([[], [{}]]),
        ("keyed", _) => json!([{}, { "x": {} }]),
        ("bool", _) => json!([true, false]),
        ("int" | "number", _) => json!(NUMBERS),
        ("duration", _) => json!(DURATIONS),
        ("map", "Header") => json!([{}, { "a": [] }, { "a": ["b"] }]),
        ("map", "GetterOptions") => {
            texts(block, name).map(|sum| json!({ "checksum": sum })).collect()
        }
        ("map", _) => json!([{}, { "": "b" }, { "a": "" }, { "a b": "c" }]),
        ("list", "ExcludeInboundPorts") => json!([[], ["http"], ["x"], ["80"], ["65536"]]),
        ("list", "ExcludeOutboundPorts") => NUMBERS.iter().map(|port| json!([port])).collect(),
        ("list", _) => texts(block, name).map(|text| json!([text])).chain([json!([])]).collect(),
        // The cluster decides which others there are.
        (_, "Region") => json!(["", "global"]),
        (_, "Namespace" | "NodePool") if block == "Job" => json!(["", "default"]),
        _ => texts(block, name).collect(),
    };
    serde_json::from_value(values).unwrap()
}

fn texts(block: &str, key: &str) -> impl Iterator<Item = String> {
    let long = matches!(key, "Name" | "ID").then(|| ["n".repeat(64), "n".repeat(129)]);
    let words = words(block, key).split('|').filter(|word| !word.is_empty());
    TEXTS.iter().copied().chain(words).map(str::to_owned).chain(long.into_iter().flatten())
}

/// What means something in a key, or nearly does, with `|` between.
fn words(block: &str, key: &str) -> &'static str {
    match (block, key) {
        ("Job", "Type") => "service|batch|system|sysbatch",
        ("Checks", "Type") => "http|tcp|grpc|script|HTTP",
        ("Volumes", "Type") => "host|csi",
        ("CSIPluginConfig", "Type") => "node|controller|monolith",
        (_, "Type") => "horizontal|vertical_cpu|vertical_mem",
        ("RestartPolicy", "Mode") => "fail|delay",
        ("Networks", "Mode") => "host|bridge|none|cni/mesh",
        ("MeshGateway", "Mode") => "none|local|remote",
        ("Devices", "Name") => "gpu|nvidia/gpu|a/b/c/d",
        ("Identity" | "Identities", "Name") => "default|vault_default|consul_default|a_b",
        (_, "Name") => "t|web|a_b|-a|a.b|alloc|${JOB}-a|${meta.a}",
        (_, "HealthCheck") => "checks|task_states|manual",
        (_, "DelayFunction") => "constant|exponential|fibonacci",
        (_, "Reconcile") => "best_score|keep_original|keep_replacement|longest_running",
        (_, "Operand") => {
            "=|==|is|!=|not|<|>=|regexp|version|semver|set_contains|set_contains_all|\
             set_contains_any|distinct_hosts|distinct_property|is_set|is_not_set"
        }
        (_, "LTarget" | "Attribute") => "${attr.a}|${node.class}|${node.x}|${x}|$x|${meta.a",
        (_, "RTarget") => "0|2|-1|true|(|>= 1.2|~> 1.2|1.x",
        (_, "Spec" | "Specs") => "@daily|* * * * *|* * *|61 * * * *|0 0 0 * * * 2099",
        (_, "TimeZone") => "UTC|Europe/Paris|Local|Europe/Nowhere",
        (_, "Payload") => "optional|required|forbidden",
        (_, "MetaRequired" | "MetaOptional") => "a|b",
        (_, "Hook") => "prestart|poststart|poststop",
        (_, "ChangeMode") => "noop|restart|signal|script",
        (_, "ChangeSignal" | "KillSignal") => "SIGHUP|sigint",
        (_, "Perms") => "644|0999|4755|77777",
        (_, "DestPath" | "SourcePath" | "RelativeDest" | "File" | "Filepath" | "Destination") => {
            "local/a|/a|../a|../../a|../../../a|${NOMAD_TASK_DIR}/a"
        }
        (_, "GetterMode") => "any|file|dir",
        (_, "GetterOptions") => "md5:00|md5:0123456789abcdef0123456789abcdef|file:a|crc:00|${a}",
        (_, "AccessMode") => {
            "single-node-reader-only|single-node-writer|single-node-single-writer|\
             single-node-multi-writer|multi-node-reader-only|multi-node-single-writer|\
             multi-node-multi-writer"
        }
        (_, "AttachmentMode") => "file-system|block-device",
        (_, "PropagationMode") => "private|host-to-task|bidirectional",
        (_, "SELinuxLabel") => "z|Z",
        (_, "Provider") => "consul|nomad|vault",
        (_, "AddressMode") => "auto|host|driver|alloc|alloc_ipv6",
        (_, "OnUpdate") => "require_healthy|ignore_warnings|ignore",
        (_, "InitialStatus") => "passing|warning|critical",
        (_, "Method") => "GET|POST|get",
        (_, "Protocol") => "http|https|tcp|grpc|http2",
        (_, "Path") => "/|/a?b|http://a/b|%zz",
        (_, "PortLabel" | "Port" | "ListenerPort" | "Label") => "http|admin|8080|0|${a}",
        (_, "TaskName") => "t",
        (_, "Address" | "Servers") => "10.0.0.1|${attr.a}",
        (_, "ExcludeOutboundCIDRs") => "10.0.0.0/8|10.0.0.1",
        (_, "UID" | "ExcludeUIDs") => "101|-1|65536",
        (_, "Hosts") => "*|*.a.b|a.*|a.b",
        (_, "Cluster") => "default",
        (_, "Kind") => "api-gateway|connect-proxy:web|connect-native:web",
        _ => "",
    }
}
