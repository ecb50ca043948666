//! Files as people save them: each way gives the same value, or an error that names the cause.

use serde_json::json;

use crate::binary::{Folder, Run};

const JL: &str = r#"# Café
job.shop.group.web.task.app = {
  driver = "docker"
  config.image = "shop:1"
  env.NOTE = """
    café
    crème
    """
}
"#;
const HCL: &str = r#"# Café
job "shop" {
  group "web" {
    task "app" {
      driver = "docker"
      config { image = "shop:1" }
      env { NOTE = "café\ncrème\n" }
    }
  }
}
"#;
const JSON: &str = r#"{"Job": {"ID": "shop", "TaskGroups": [{"Name": "web", "Tasks": [
  {"Name": "app", "Driver": "docker", "Config": {"image": "shop:1"},
  "Env": {"NOTE": "café\ncrème\n"}}
]}]}}
"#;
const JOBS: [(&str, &str); 3] = [("jl", JL), ("hcl", HCL), ("json", JSON)];
const VARS: [(&str, &str); 4] = [
    ("yaml", "# Note\nnote: |\n café\n crème\nend:  1\n"),
    ("toml", "note = \"\"\"\ncafé\ncrème\n\"\"\"\n  end = 1\n"),
    ("json", "{\n  \"note\": \"café\\ncrème\\n\", \"end\": 1\n}\n"),
    ("hcl", "end = 1\n  note = \"café\\ncrème\\n\"\n"),
];
const INPUTS: &str = "var.note: String\nvar.end: Int\n";
const NOTE: &str = "café\ncrème\n";

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn encodings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{text}");
    vec![
        ("UTF-8", text.into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("a byte-order mark", marked.into()),
    ]
}

fn ways(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = text.replace('\n', "\r\n");
    let mut ways = encodings(text);
    ways.extend([
        ("PowerShell", utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes)),
        ("CRLF", windows.into()),
        ("tabs", text.replace("  ", "\t").into()),
        ("no last newline", text.trim_end().into()),
    ]);
    ways
}

#[test]
fn a_job_is_the_same_in_a_file_in_a_folder_and_on_standard_input() {
    for (extension, text) in JOBS {
        for (way, bytes) in ways(text) {
            let name = format!("my jobs/été.{}", extension.to_uppercase());
            let folder = Folder::new().with(&name, &bytes);
            let named = Run::of(folder.jobc().args(["build", &name]));
            for job in [named.json(), folder.pipe(&bytes, "build -").json()] {
                let task = &job["Job"]["TaskGroups"][0]["Tasks"][0];
                assert_eq!(task["Env"]["NOTE"], NOTE, "{extension} with {way}");
            }
            assert!(folder.run("check .").errors.contains("1 file: 0 errors"), "{name}: {way}");
        }
    }
}

#[test]
fn data_is_the_same_as_inputs_and_as_an_import() {
    for (extension, text) in VARS {
        for (way, bytes) in ways(text) {
            let name = format!("my vars/été.{}", extension.to_uppercase());
            let program = format!("{INPUTS}imported = import \"{name}\"");
            let folder = Folder::new().with("a.jl", program).with(&name, bytes);
            let value = Run::of(folder.jobc().args(["eval", "a.jl", "--var-file", &name])).json();
            for read in [&value["var"], &value["imported"]] {
                assert_eq!(read["note"], NOTE, "{extension} with {way}");
            }
        }
    }
}

#[test]
fn a_project_file_is_the_same() {
    for (way, bytes) in ways("# Café\n  policies = [\"p.jl\"]\n") {
        let folder = Folder::of(&[("a.jl", JL), ("p.jl", "job.shop.priority = 7")]);
        let job = folder.with("jobc.toml", bytes).run("build a.jl").json();
        assert_eq!(job["Job"]["Priority"], 7, "{way}");
    }
}

#[test]
fn a_text_import_is_decoded_and_keeps_its_line_ends() {
    for (way, bytes) in encodings("é\r\n") {
        let folder = Folder::new().with("a.jl", "a = import \"t\" as text").with("t", bytes);
        assert_eq!(folder.run("eval a.jl").json(), json!({ "a": "é\r\n" }), "{way}");
    }
}

#[test]
fn a_carriage_return_stays_in_a_heredoc_and_as_an_escape_in_toml() {
    for (name, text) in [
        ("v.hcl", "end = 1\r\nnote = <<E\r\na\r\nE\r\n"),
        ("v.toml", "end = 1\r\nnote = \"\"\"\r\na\\r\r\n\"\"\"\r\n"),
    ] {
        let folder = Folder::of(&[("a.jl", INPUTS), (name, text)]);
        let value = folder.run(&format!("eval a.jl --var-file {name}")).json();
        assert_eq!(value["var"]["note"], "a\r\n", "{name}");
    }
}

#[test]
fn fmt_writes_utf8_with_lf() {
    for (way, bytes) in ways(JL) {
        let folder = Folder::new().with("A.JL", bytes);
        folder.run("fmt .").is_silent();
        assert_eq!(folder.read("A.JL"), JL, "{way}");
    }
}

#[test]
fn other_encodings_are_refused_with_their_line() {
    let latin: Vec<u8> = "\n\n# é".chars().map(|letter| letter as u8).collect();
    for (bytes, words) in [
        (latin, "line 3 is not UTF-8 (it may be Latin-1)"),
        (utf16(JL, u16::to_le_bytes), "line 1 has a zero byte, as in UTF-16 with no byte-order"),
        (utf16("a = 1", u16::to_be_bytes), "UTF-16 with no byte-order mark"),
        (b"\xff\xfe\n\0a".to_vec(), "line 2 is not UTF-16LE"),
    ] {
        let folder = Folder::new().with("a.jl", &bytes).with("b/a.hcl", &bytes);
        for command in ["build a.jl", "fmt a.jl", "check b/a.hcl", "eval -"] {
            folder.pipe(&bytes, command).fails(1, words);
        }
        for name in ["v.json", "v.yaml", "v.toml", "v.hcl"] {
            let folder = Folder::new().with("a.jl", INPUTS).with(name, &bytes);
            folder.run(&format!("eval a.jl --var-file {name}")).fails(1, words);
        }
        Folder::new().with("a.jl", JL).with("jobc.toml", &bytes).run("build a.jl").fails(1, words);
    }
}

#[test]
fn what_only_looks_right_is_named() {
    for (name, text, words) in [
        ("a.jl", "a = “b”", "curly quote"),
        ("a.hcl", "a = “b”", "curly quote"),
        ("a.json", "{\"a\": “b”}", "curly quote"),
        ("a.toml", "a = “b”", "curly quote"),
        ("a.jl", "a = „b“", "curly quote"),
        ("a.jl", "a = [\"b”]", "curly quote"),
        ("a.hcl", "a = \"b”\n", "curly quote"),
        ("a.jl", "a =\u{a0}1", "U+00A0"),
        ("a.hcl", "a\u{a0}= 1", "U+00A0"),
        ("a.json", "{\"a\":\u{a0}1}", "U+00A0"),
        ("a.toml", "a =\u{a0}1", "U+00A0"),
        ("a.yaml", "a:\u{a0}1\nb: 2\n", "U+00A0"),
        ("a.jl", "# Note\ra = 1\r", "carriage return alone"),
        ("a.hcl", "a = 1\rb = 2\r", "carriage return alone"),
        ("a.hcl", "a {\rb = 2\r}\r", "carriage return alone"),
        ("a.hcl", "a = 1\u{a0}\n", "U+00A0"),
        ("a.hcl", "a = [1,\u{a0}2]\n", "U+00A0"),
        ("a.hcl", "a = <<E \nb\nE\n", "remove the spaces"),
        ("a.yaml", "a:\n\tb: 1\n", "tabs"),
        ("a.yaml", "```yaml\na: 1\n```\n", "Markdown fence"),
        ("a.json", "// Note\n{}", "cannot have comments"),
        ("a.json", "{\"a\": 1,\n}", "trailing comma"),
    ] {
        let folder = Folder::of(&[("main.jl", &format!("a = import \"{name}\"")), (name, text)]);
        folder.run("eval main.jl").fails(1, words);
    }
}

#[test]
fn lookalikes_are_text_in_yaml_data_but_a_mistake_in_a_vars_file() {
    for (yaml, words) in [
        ("a: “b”", "curly quotes"),
        ("“a”: b", "curly quotes"),
        ("a: [{ c: ‘b’ }]", "curly quotes"),
        ("a: „b“", "curly quotes"),
        ("a: ”b”", "curly quotes"),
        ("a: \u{a0}\"b\"", "U+00A0"),
        ("a: b\u{a0}", "U+00A0"),
        ("a:\u{a0}b", "U+00A0"),
        ("\u{a0}a: b", "U+00A0"),
        ("a:\n  b:\u{a0}c", "U+00A0"),
        ("a:\n  -\u{a0}b", "U+00A0"),
    ] {
        let folder =
            Folder::of(&[("main.jl", "var.a ?= null\nb = import \"a.yaml\""), ("a.yaml", yaml)]);
        assert_eq!(folder.run("eval main.jl").status, 0);
        folder.run("eval main.jl --var-file a.yaml").fails(1, words);
    }
    for yaml in ["a: '“b”'", "a: “b” or “c”", "a: it’s", "a: 5\u{a0}kg", "a: '\u{a0}b'"]
    {
        let folder = Folder::of(&[("main.jl", "var.a: String"), ("a.yaml", yaml)]);
        assert_eq!(folder.run("eval main.jl --var-file a.yaml").status, 0, "{yaml}");
    }
}

#[test]
fn a_folder_does_not_pass_over_a_job_that_was_saved_badly() {
    let both: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('"', "”").into(),
        |text| text.replace(' ', "\u{a0}").into(),
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| utf16(text, u16::to_le_bytes),
        |text| format!("```\n{text}```\n").into(),
    ];
    let mut files = vec![("b.hcl", HCL.replace('\n', "\r").into_bytes())];
    files.extend(both.iter().flat_map(|save| [("b.hcl", save(HCL)), ("b.json", save(JSON))]));
    for (name, bytes) in files {
        let folder = Folder::new().with("a.nomad", HCL).with(name, bytes);
        for command in ["check .", "import . --out-dir out", "diff . ."] {
            let run = folder.run(command);
            assert!(run.status != 0 && run.printed().contains(name), "{}", run.printed());
        }
    }
    for save in both {
        let data = save("{\"name\": \"é\"}");
        let folder = Folder::new().with("a.nomad", HCL).with("b.json", &data).with("b.hcl", &data);
        assert!(folder.run("check .").errors.contains("1 file: 0 errors"));
    }
}

#[test]
fn a_wrong_encoding_has_a_place_and_shows_no_text() {
    let folder = Folder::new().with("a.jl", INPUTS).with("v.toml", b"\nnote = \"hunter2\xe9\"");
    let run = folder.run("eval a.jl --var-file v.toml");
    run.fails(1, "v.toml:2:16");
    assert!(!run.printed().contains("hunter2"));
}
