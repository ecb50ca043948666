//! Completion and definitions where one record is laid over another, and in calls.

use super::completion::check;
use super::navigation::check_definition;
use super::{Project, task};

const BASE: &str = r#"
--- base.jl
## Where it runs.
var.env: "dev" | "prod" ?= "dev"
var.tag: String
let web = fn(names) => {
  for name in names {
    task."\(name)" = {
      driver = "docker"
      config.image = "shop:\(var.tag)"
      env."\(std.upper(name))_MODE" = var.env
    }
  }
  network.port.http = {}
}
job.shop.group.web = web(["app", "cache"])
job.shop.group.web.count = 2
job.shop.constraints = [{ attribute = "${node.class}", value = "big" }]
job.shop.datacenters = ["east", "west"]"#;

fn overlay(items: &str) -> String {
    format!("import \"base.jl\" with {{\n  {items}\n}}{BASE}")
}

fn of_an_environment(items: &str) -> String {
    let other = "--- other.nomad.hcl\njob \"other\" {\n group \"g\" {}\n}";
    format!("{items}{BASE}\n{other}\n--- jobc.toml\nenvironments.prod.overlays = [\"a.jl\"]")
}

#[test]
fn keys_that_a_function_made() {
    for file in [overlay, of_an_environment] {
        check(&file("job.$0"), "shop");
        check(&file("job.shop.group.web.task.$0"), "app cache");
        check(&file("job.shop.group.web = { task = { $0 } }"), "app cache");
        check(&file("job.*.group.*.task.$0"), "app cache");
        check(&file("job.shop.group.web.task.app.env.$0"), "APP_MODE !CACHE_MODE");
    }
    check(&of_an_environment("job.$0"), "shop other");
    check(
        &format!(
            "let base = import \"base.jl\"\nlet x = base with {{ job.shop.group.web.task.$0 }}\nx{BASE}"
        ),
        "app",
    );
}

#[test]
fn the_config_of_the_base_s_driver() {
    for file in [overlay, of_an_environment] {
        check(&file("job.shop.group.web.task.app.config.$0"), "image ports !jar_path");
        check(&file("job.shop.group.web.task.app.config.logging = { $0 }"), "type !image");
        check(&file("job.shop.group.web.task.app.config.ports = [\"$0\"]"), "http");
        let hover = Project::new(&file("job.shop.group.web.task.app.config.ima$0ge = \"a\""))
            .answer("hover");
        assert!(hover.to_string().contains("The image to run."), "{hover}");
    }
    check(&overlay("job.shop.group.web.task.app = { driver = \"java\", config.$0 }"), "jar_path");
}

#[test]
fn a_file_that_only_mentions_the_job_is_passed_over() {
    let overlay = of_an_environment("job.shop.group.web.task.app.env.A = \"${$0}\"");
    check(&format!("{overlay}\n--- backup.jl\njob.backup.meta.of = \"shop\""), "NOMAD_PORT_http");
}

#[test]
fn inputs_and_their_enums() {
    for file in [overlay, of_an_environment] {
        check(&file("var.$0"), "env tag");
        check(&file("var.env = \"$0\""), "dev prod");
        check(&file("var = { env = $0 }"), "\"dev\" \"prod\"");
        check(&file("job.shop.meta.a = var.$0"), "env tag");
    }
    check(&overlay("if var.env == \"$0\" {}"), "dev prod");
}

#[test]
fn what_is_there_comes_first_and_without_its_value() {
    let text = "let plain = { a = 1, word = \"hunter2\" }\nkey: Secret = plain.word\nx = plain with { $0 }";
    assert!(!Project::new(text).answer("completion").to_string().contains("hunter2"));
    let items = Project::new(&overlay("job.shop.group.web.$0")).answer("completion");
    assert_eq!(Vec::from_iter((0..3).map(|it| &items[it]["label"])), ["count", "network", "task"]);
}

#[test]
fn definition_goes_to_the_line_that_is_overridden() {
    for file in [overlay, of_an_environment] {
        check_definition(&file("job.shop.group.web.cou$0nt = 3"), "base.jl:15:count");
        check_definition(
            &file("job.shop.group.web.task.app.config.ima$0ge = \"a\""),
            "base.jl:8:image",
        );
        check_definition(
            &file("job.shop.group.web.task.a$0pp.user = \"a\""),
            "base.jl:6:\"\\(name)\"",
        );
        check_definition(&file("job.shop.data$0centers += [\"a\"]"), "base.jl:17:datacenters");
        check_definition(&file("var.e$0nv = \"prod\""), "base.jl:2:env");
        check_definition(&file("job.shop.prio$0rity = 3"), "job.jl:priority");
    }
    check_definition(
        "x = { n = 1 }\n  with { n = 2 }\n  with { $0n = 3 }\n  with { n = 4 }",
        "a.jl:2:n",
    );
}

#[test]
fn argument_names() {
    let labels = |call: &str| {
        let text = format!("let span = fn(low: Nat, high ?= 9, step ?= 1) => 0\nx = {call}");
        let items = super::completion::items(&mut Project::new(&text));
        let names =
            items.iter().filter(|it| it["kind"] == 5).map(|it| it["label"].as_str().unwrap());
        Vec::from_iter(names).join(" ")
    };
    assert_eq!(labels("span($0)"), "low = high = step =");
    assert_eq!(labels("span(1, $0"), "high = step =");
    assert_eq!(labels("span(1, step = 2, h$0)"), "high =");
    assert_eq!(labels("span(1, h$0 = 2)"), "high step");
    assert_eq!(labels("span(1 + $0)"), "");
    assert_eq!(labels("span(low = $0)"), "");
}

#[test]
fn the_fields_of_an_argument() {
    let web = "let web = fn(app: { port: Nat, host: String? }, name) => app";
    check(&format!("{web}\nx = web({{ $0"), "port host");
    check(&format!("{web}\nlet app = {{ port = 1, $0 }}\nx = web(app, \"a\")"), "host !port");
}

#[test]
fn no_field_that_is_already_written() {
    check(&task("$0"), "user config !driver");
    check(&task("resources = { cpu = 1 }\n  resources.$0"), "memory !cpu");
    check(&task("resources = { $0 }\n  resources.cpu = 1"), "memory !cpu");
    check(&task("if true { user = \"a\", $0 } else { leader = true }"), "leader !user !driver");
    check(&task("dri$0.a = 1"), "driver");
    check(&task("unset $0"), "driver");
    check(&overlay("job.shop.group.web = { $0 }"), "count");
    check(&overlay("job.shop.group.web = { count = 1, $0 }"), "task !count");
}

#[test]
fn unclosed_and_unindented_text() {
    let typed = |text: &str| format!("import \"base.jl\" with {{\n{text}{BASE}");
    check(&typed("$0"), "job var");
    check(&typed("job.shop.group.web.task.$0"), "app cache");
    check(&typed("job.shop.group.web = {\ncount = 1\ntask.app = {\nconfig = {\n$0"), "image");
    check(&typed("job.shop = {\ngroup.web = {\ncount = 1\n}\n$0\n}"), "priority !count");
    check(&typed("job.shop.constraints += [{\n$0"), "attribute");
    check(&typed("var.env = \"$0"), "dev prod");
    // Where there is indentation, it tells which bracket is open.
    check("job.a = {\n  group.g = {\n    count = 1\n}\n$0", "job !priority");
}

#[test]
fn removals() {
    check(&overlay("job.shop.constraints -= [{ $0 }]"), "attribute operator value");
    check(&overlay("job.shop.constraints -= [{ operator = \"$0\" }]"), "regexp");
    check(&overlay("job.shop.constraints -= [{ value = \"$0\" }]"), "big");
    check(&overlay("job.shop.datacenters -= [\"$0\"]"), "east west");
    check(
        "let key: Secret = \"hunter2\"\nx = { a = [key, \"b\"] } with { a -= [\"$0\"] }",
        "b !hunter2",
    );
}
