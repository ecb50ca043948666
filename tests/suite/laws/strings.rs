//! Any string survives `import`, as a value and as a key.

use fastrand::Rng;
use serde_json::{Value, json};

use super::readers::compiler;
use super::{percent_of, pick};

const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n  ", " ", "\t", "\r", "\r\n", "\"", "\"\"\"", "'", "'''", "\\", "\\(",
    ")", "\\n", "$", "${", "%{", "}", "{{", "#", ".", "*", "a", "if", "é", "😀", "\0", "\x1b",
    "\x7f", "\u{85}", "\u{a0}", "\u{2028}", "\u{202e}", "\u{feff}", "“",
];

fn string(random: &mut Rng) -> String {
    // A few pieces that repeat make more long strings, and more near misses of their marks.
    let pieces = ["\n", "a", pick(random, PIECES), pick(random, PIECES), pick(random, PIECES)];
    let text: String = (0..random.u8(1..12)).map(|_| pick(random, &pieces)).collect();
    text + pick(random, &["", "\n"])
}

fn in_hcl(text: &str) -> String {
    let escape = |character| match character {
        '"' | '\\' | '$' | '%' | '\0'..' ' => format!("\\u{:04x}", character as u32),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// True if the imported file has a long string.
fn survives(path: &str, job: String, meta: &Value) -> bool {
    let imported = compiler(path, job.as_str()).step_limit(u64::MAX).import(path, None);
    let text = imported.into_result().unwrap_or_else(|errors| panic!("{job}\n{}", errors[0]));
    let built = compiler("a.jl", text.as_str()).lenient(true).build("a.jl").into_result();
    let jobs = built.unwrap_or_else(|errors| panic!("{text}\n{}", errors[0]));
    assert_eq!(&jobs[0].json.to_value()["Job"]["Meta"], meta, "{text}");
    text.contains("\"\"\"\n") || text.contains("'''\n")
}

fn entries(random: &mut Rng) -> Vec<(String, String)> {
    (0..25).map(|number| (format!("{}{number}", string(random)), string(random))).collect()
}

#[test]
fn from_json() {
    let with_long_strings = percent_of(8, |random| {
        let meta = Value::from_iter(entries(random));
        let tasks = json!([{ "Name": "t", "Driver": "docker", "Config": { "image": "a:1" } }]);
        let groups = json!([{ "Name": "g", "Tasks": tasks }]);
        let job = json!({ "Job": { "ID": "j", "Meta": meta, "TaskGroups": groups } });
        survives("a.json", job.to_string(), &meta)
    });
    assert!(with_long_strings > 50, "{with_long_strings}%");
}

#[test]
fn from_hcl() {
    percent_of(8, |random| {
        let entries = entries(random);
        let line =
            |(key, value): &(String, String)| format!("{} = {}\n", in_hcl(key), in_hcl(value));
        let meta: String = entries.iter().map(line).collect();
        let task = "task \"t\" {\ndriver = \"docker\"\nconfig { image = \"a:1\" }\n}";
        let job = format!("job \"j\" {{\nmeta = {{\n{meta}}}\ngroup \"g\" {{\n{task}\n}}\n}}\n");
        survives("a.nomad.hcl", job, &Value::from_iter(entries))
    });
}
