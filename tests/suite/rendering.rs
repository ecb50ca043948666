//! `jobc render`, and `Compiler::render`.

use std::path::Path;

use jobc::{Compiler, MemoryLoader};

use crate::binary::{Folder, project};
use crate::transcript;

fn shop() -> Folder {
    let read = |name| std::fs::read(project("tests/rendering").join(name)).unwrap();
    Folder::new().with("a.nomad.hcl", read("shop.nomad.hcl")).with("s.yaml", read("sample.yaml"))
}

fn with_template(destination: &str, data: &str) -> String {
    format!(
        "var.key: Secret ?= \"hunter2\"\njob.a.group.g.task.t = {{ driver = \"exec\", config.command = \"a\"\n\
         template.x = {{ destination = \"{destination}\", data = {data} }} }}"
    )
}

#[test]
fn templates_are_printed() {
    transcript::replay("tests/rendering", "render.txt");
}

#[test]
fn files_go_where_the_node_puts_them() {
    let folder = shop();
    assert_eq!(folder.run("render a.nomad.hcl --sample s.yaml --out-dir out").status, 0);
    assert_eq!(
        folder.read("out/shop/web/app/secrets/env"),
        "USER=shop\nPASSWORD=\"p\\\"w\"\nTOKEN=abc\n"
    );
    assert_eq!(folder.list("out/shop/web/alloc"), ["started"]);
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let job = with_template("local/a", "\"a\"") + "\njob.a.id = \"../up\"";
    let folder = Folder::of(&[("a.jl", &job)]);
    folder.run("render a.jl --out-dir out").fails(1, "cannot name a file");
    assert_eq!(folder.list("."), ["a.jl"]);
}

#[test]
fn a_written_sample_has_every_lookup_and_can_be_used() {
    let folder = shop();
    folder.run("render a.nomad.hcl --write-sample new.yaml").is_silent();
    let sample = folder.read("new.yaml");
    for part in
        ["password", "token", "NOMAD_PORT_http", "node.datacenter", "db", "shop/beta", "shop/limit"]
    {
        assert!(sample.contains(&format!("{part}:")), "{part} is not in {sample}");
    }
    assert_eq!(folder.run("render a.nomad.hcl --sample new.yaml").status, 0);
    assert_eq!(folder.run("render a.nomad.hcl --write-sample s.yaml").status, 1);
}

#[test]
fn secrets_have_a_masked_form() {
    for (data, text, masked) in [
        (r#""a \(var.key) {{ 1 }}""#, "a hunter2 1", "a (secret) 1"),
        (
            r#"'{{ with nomadVar "v" }}{{ $p := .p.Value | toUpper }}p={{ sprig_list $p }}{{ end }}'"#,
            "p=[PW]",
            "p=(secret)",
        ),
    ] {
        let files = MemoryLoader::new()
            .with("a.jl", with_template("local/a", data))
            .with("s.yaml", "variables: { v: { p: pw } }");
        let compiled =
            Compiler::with_loader(files).render(&["a.jl"], Some(Path::new("s.yaml")), |_, _| true);
        let rendered = &compiled.into_result().unwrap()[0];
        assert_eq!([&*rendered.text, &rendered.masked], [text, masked]);
        assert!(!format!("{rendered:?}").contains(text));
    }
}
