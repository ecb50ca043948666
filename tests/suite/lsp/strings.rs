//! Completion and hover inside strings, in both languages.

use serde_json::json;

use super::client::edited;
use super::completion::{check, items};
use super::{Project, hover};

fn jl(items: &str) -> String {
    format!(
        "job.j.group.other.network.port.db = {{}}\njob.j.meta.owner = \"me\"\njob.j.group.g = {{\n  \
         network.port.http.to = 8080\n  service.own = {{ provider = \"nomad\", port = \"http\" }}\n  \
         task.t = {{\n    driver = \"docker\"\n    config.image = \"x\"\n    env.MODE = \"live\"\n    {items}\n  }}\n}}"
    )
}

fn hcl(items: &str) -> String {
    format!(
        "--- a.nomad.hcl\nvariable \"tag\" {{ default = \"1\" }}\njob \"j\" {{\nmeta {{ owner = \"me\" }}\n\
         group \"other\" {{\nnetwork {{\nport \"db\" {{}}\n}}\n}}\ngroup \"g\" {{\n\
         network {{\nport \"http\" {{ to = 8080 }}\n}}\nservice {{\nname = \"own\"\nprovider = \"nomad\"\n}}\n\
         task \"t\" {{\ndriver = \"docker\"\nenv {{ MODE = \"live\" }}\n{items}\n}}\n}}\n}}"
    )
}

/// A job with this template, in each way of writing one.
fn templates(text: &str) -> [String; 4] {
    let quoted = text.replace('"', "\\\"").replace('\n', "\\n");
    [
        jl(&format!("template.\"local/a\".data = '''\n{text}\n'''")),
        jl(&format!("template.\"local/a\".data = \"{quoted}\"")),
        hcl(&format!("template {{\ndestination = \"local/a\"\ndata = <<EOT\n{text}\nEOT\n}}")),
        hcl(&format!("template {{\ndestination = \"local/a\"\ndata = \"{quoted}\"\n}}")),
    ]
}

#[track_caller]
fn check_template(text: &str, words: &str) {
    for file in templates(text) {
        check(&file, words);
    }
}

#[test]
fn names_that_a_node_fills_in() {
    let words = "NOMAD_PORT_http NOMAD_ADDR_http NOMAD_META_owner NOMAD_ALLOC_DIR MODE node.class \
                 attr.kernel.name !NOMAD_PORT_db !VAULT_TOKEN";
    check(&jl("config.args = [\"--port=${$0}\"]"), words);
    check(&jl("config.args = [\"\\(1) ${NOMAD_$0\"]"), words);
    check(&jl("config.args = [\"${$0]"), words);
    check(&hcl("config { args = [\"${$0}\"] }"), &format!("{words} var.tag upper"));
    check(&hcl("config { args = [\"${NOMAD_$0\"] }"), words);
    check(&hcl("config { args = [\"$${$0\"] }"), &format!("{words} !var.tag"));
    check(&hcl("config { args = [\"${var.$0\"] }"), "tag !MODE");
}

#[test]
fn each_field_has_its_own_names() {
    check(&jl("env.B = \"${$0\""), "NOMAD_PORT_http !MODE !B");
    check(&jl("constraints = [{ attribute = \"${$0}\" }]"), "node.class attr.cpu.arch !NOMAD_DC");
    check(&jl("service.s.name = \"${$0\""), "JOB TASKGROUP NOMAD_DC");
    check(&jl("vault = {}\n    env.B = \"${$0\""), "VAULT_TOKEN");
    check(&jl("user = \"${$0\""), "");
    check_template("a=$${$0", "");
}

#[test]
fn a_string_is_followed_to_its_field() {
    check(
        &format!("let flag = \"${{$0\"\n{}", jl("config.args = [flag]")),
        "NOMAD_PORT_http !NOMAD_PORT_db",
    );
    check(
        &format!("{}\nlocals {{ flag = \"${{$0}}\" }}", hcl("config { args = [local.flag] }")),
        "NOMAD_PORT_http",
    );
    let library = "web = fn(a) => { network.port.web = {}, task.t.env.A = \"${$0\" }";
    check(library, "NOMAD_PORT_web NOMAD_TASK_DIR");
    check(
        "file = fn(name) => { data = \"{{ range service \\\"\\(name)\\\" }}{{ .$0\" }",
        "Address",
    );
    let (item, base) = ("job.j.group.g.task.t.env.A = \"${$0\"", jl(""));
    check(&format!("import \"b.jl\" with {{\n{item}\n--- b.jl\n{base}"), "NOMAD_PORT_http");
    let settings = "--- jobc.toml\nenvironments.prod.overlays = [\"a.jl\"]";
    check(&format!("{item}\n--- b.jl\n{base}\n{settings}"), "NOMAD_PORT_http");
}

#[test]
fn functions_of_templates() {
    check_template("{{ $0", "range env nomadService sprig_upper !writeToFile");
    check_template("{{ env \"A\" | to$0 }}", "toUpper !range");
    check_template("{{ 1 }} $0", "");
    check_template("{{/* $0", "");
    check(&jl("template.a = { left_delimiter = \"[[\", data = '{{ [[ $0' }"), "env");
    check(&jl("template.a = { left_delimiter = \"[[\", data = '{{ $0' }"), "");
    check(&jl("env.A = '{{ $0'"), "");
}

#[test]
fn fields_and_variables_of_templates() {
    check_template(
        "{{ range nomadService \"db\" }}\n{{ .$0 }}\n{{ end }}",
        "Address Port !NodeMeta",
    );
    check_template("{{ range service \"db\" }}{{ if eq .Weights.$0", "Passing !Address");
    check_template("{{ range $i, $s := service \"db\" }}{{ with key \"a\" }}{{ $s.Ad$0", "Address");
    check_template("{{ range $i, $s := service \"db\" }}{{ $$0", "$i $s");
    check_template("{{ range $s := service \"db\" }}{{ end }}{{ $$0", "$ !$s");
    check_template("{{ with secret \"kv/a\" }}{{ .$0", "Data LeaseID");
    check_template("{{ (nomadVar \"a\").$0", "Keys Tuples");
    check_template("{{ range service \"db\" }}{{ if false }}{{ else if .$0", "Port");
    check_template("{{ range service \"db\" }}{{ end }}{{ .$0", "");
}

#[test]
fn an_item_has_its_type_and_replaces_its_word() {
    let chosen = |text: &str, label: &str| {
        let mut project = Project::new(text);
        let item = items(&mut project).into_iter().find(|it| it["label"] == label).unwrap();
        (item["detail"].clone(), edited(&project.text_at_cursor(), &json!([item["textEdit"]])))
    };
    let data = |text: &str| jl(&format!("template.a.data = '{text}'"));
    let looped = |field: &str| data(&format!("{{{{ range service \"a\" }}}}{{{{ .{field} }}}}"));
    assert_eq!(chosen(&looped("Po$0"), "Port"), (json!("int"), looped("Port")));
    assert_eq!(chosen(&data("{{ ke$0"), "key"), (json!("(path string) string"), data("{{ key")));
    let value = |name: &str| jl(&format!("env.A = \"é${{{name}}}\""));
    assert_eq!(
        chosen(&value("NOMAD_P$0"), "NOMAD_PORT_http"),
        (json!("= \"8080\""), value("NOMAD_PORT_http"))
    );
    assert_eq!(chosen(&value("node.c$0"), "node.class").1, value("node.class"));
}

#[test]
fn what_a_template_s_env_reads() {
    check_template("{{ env \"$0", "NOMAD_PORT_http MODE attr.unique.hostname !NOMAD_PORT_db");
    check_template("{{ if (mustEnv \"NOMAD_$0\") }}", "NOMAD_DC");
    check_template("{{ envOrDefault \"A\" \"$0", "");
    check_template("{{ print \"$0", "");
}

#[test]
fn the_project_s_services() {
    let others = "\n--- jobc.toml\ncluster.services = [\"billing\"]\n--- db.jl\n\
        job.db.group.g.service = { postgres.provider = \"nomad\", redis = {} }\n\
        job.far = { namespace = \"far\", group.g.service.distant.provider = \"nomad\" }";
    for file in templates("{{ range nomadService \"$0\" }}") {
        check(&format!("{file}{others}"), "own postgres billing !redis !distant");
    }
    for file in templates("{{ range service \"primary.$0") {
        check(&format!("{file}{others}"), "redis billing !postgres !own");
    }
    let proxy = "job.j.group.g.service.s.connect.sidecar_service.proxy";
    check(&format!("{proxy}.upstreams.$0{others}"), "redis billing !postgres");
    check(&format!("{proxy}.upstreams.a.destination_name = \"$0\"{others}"), "redis");
    check_template("{{ nomadService \"$0", "own");
}

#[track_caller]
fn hovered(text: &str) -> String {
    Project::new(text).answer("hover")["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn hover_renders_a_template() {
    let text =
        "port={{ env \"NOMAD_PORT_http\" }}\n{{ range service \"db\" }}db={{ .Address }}{{ end }}";
    let rendered = ["# local/a renders as", "'''", "port=8080", "db=<db.Address>", "'''"];
    for file in templates(&text.replace("port=", "port=$0")) {
        hover::check(&file, &rendered);
    }
    for file in templates(text) {
        for word in ["data", "template"]
            .into_iter()
            .filter(|it| file.contains(&format!("\n{it} ")) || *it == "data")
        {
            let shown = hovered(&file.replace(word, &format!("$0{word}")));
            assert!(shown.contains(&rendered.join("\n")), "{shown}");
        }
    }
    let shown = hovered(&jl("temp$0late = { b.data = \"one\", c.data = \"two\" }"));
    assert!(shown.contains("# b renders as\n'''\none\n'''\n# c renders as"), "{shown}");
    let by_name =
        format!("let text = 'a$0={{{{ env \"MODE\" }}}}'\n{}", jl("template.b.data = text"));
    hover::check(&by_name, &["# b renders as", "'''", "a=live", "'''"]);
    hover::check(
        &jl("template.b.data = 'a$0={{ end }}'"),
        &["# b does not render: see its errors"],
    );
    hover::check(&jl("user = \"a$0b\""), &[]);
}

#[test]
fn hover_tells_what_a_word_in_a_string_is() {
    for file in templates("{{ range serv$0ice \"db\" }}{{ end }}") {
        assert!(hovered(&file).contains("service(query ...string) []Service"), "{file}");
    }
    for file in templates("{{ range service \"db\" }}{{ .Wei$0ghts.Passing }}{{ end }}") {
        assert!(hovered(&file).contains("Weights: Weights"), "{file}");
    }
    hover::check(&jl("env.A = \"${NOMAD_PO$0RT_http}\""), &["NOMAD_PORT_http = \"8080\""]);
    hover::check(
        &hcl("meta { a = \"${attr.ker$0nel.name}\" }"),
        &["attr.kernel.name", "The node's kernel, such as `linux`."],
    );
}

#[test]
fn secrets_are_masked() {
    let with_secret = |items| format!("var.key: Secret ?= \"hunter2\"\n{}", jl(items));
    let text = with_secret(
        "env.KEY = var.key\n    template.b.data = \"a$0=\\(var.key) b={{ env \\\"KEY\\\" }}\"",
    );
    hover::check(&text, &["# b renders as", "'''", "a=(secret) b=(secret)", "'''"]);
    for items in [
        "env.KEY = var.key\n    config.args = [\"${$0\"]",
        "service.s.name = var.key\n    template.b.data = '{{ service \"$0'",
        "template.b.da$0ta = \"{{ \\\"\\(var.key)\\\" | toUpper }}\"",
    ] {
        let mut project = Project::new(&with_secret(items));
        let answers = json!([project.answer("completion"), project.answer("hover")]).to_string();
        assert!(answers.len() > 20 && !answers.to_lowercase().contains("hunter2"), "{answers}");
    }
}
