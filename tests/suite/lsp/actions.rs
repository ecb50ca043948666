//! Code actions: fixes, waivers and "fix all".

use serde_json::{Value, json};

use super::{Project, hcl_task, task};

/// It does not wait for diagnostics first, as an editor that fixes on saving does not.
fn actions(project: &mut Project, only: Value) -> Vec<Value> {
    let position = project.cursor.clone().unwrap().1;
    let context = json!({ "diagnostics": [], "only": only });
    let params = json!({ "range": { "start": position, "end": position }, "context": context });
    project.ask("codeAction", params).unwrap().as_array().unwrap().clone()
}

fn titles(text: &str, only: Value) -> Vec<String> {
    let all = actions(&mut Project::new(text), only);
    all.iter().map(|it| it["title"].as_str().unwrap().to_owned()).collect()
}

/// The action whose title starts so must make these replacements.
#[track_caller]
fn check(text: &str, title: &str, changes: &[(&str, &str)]) -> Value {
    let mut project = Project::new(text);
    let all = actions(&mut project, Value::Null);
    let found = all.iter().find(|it| it["title"].as_str().unwrap().starts_with(title));
    let action = found.unwrap_or_else(|| panic!("no `{title}` in {all:#?}"));
    let replace = |text: String, (old, new): &(&str, &str)| text.replace(old, new);
    assert_eq!(
        project.after(&action["edit"]),
        changes.iter().fold(text.replace("$0", ""), replace)
    );
    action.clone()
}

const REPORT: &str = r#"--- a.nomad.hcl
job "report" {
  type = "batch"
  periodic {
    cron = "@daily" # before breakfast
  }
  group "main" {
    max_client_disconnect = "1h"
    task "run" {
      driver = "docker"
      config { image = "shop/report:1.0" }
    }
  }
}"#;

const CRON: (&str, &str) = ("cron = \"@daily\"", "crons = [\"@daily\"]");
const FIX_OF_CRON: &str = "Change `cron = \"@daily\"` to `crons = [\"@daily\"]`";

fn report(at: &str) -> String {
    REPORT.replace(at, &format!("$0{at}"))
}

#[test]
fn safe_and_unsafe_fixes_are_told_apart() {
    let safe = check(&report("cron"), FIX_OF_CRON, &[CRON]);
    assert_eq!((&safe["title"], &safe["isPreferred"]), (&json!(FIX_OF_CRON), &json!(true)));

    let block = "disconnect {\n      lost_after = \"1h\"\n    }";
    let moved = [("max_client_disconnect = \"1h\"", block)];
    let title = "Fix [ignored-disconnect-field] (unsafe: may change the job)";
    assert_eq!(check(&report("max_client"), title, &moved)["isPreferred"], Value::Null);
    let crlf = report("max_client").replace('\n', "\r\n").replacen("\r\n", "\n", 1);
    check(&crlf, title, &[(moved[0].0, &block.replace('\n', "\r\n"))]);

    check(&task("$0usr = \"x\""), "Change `usr` to `user` (unsafe", &[("usr", "user")]);
    let jl = format!("job.j = {{ type = \"batch\", $0periodic.cron = \"@daily\" }}\n{}", task(""));
    check(&jl, "Change", &[CRON]);
}

#[test]
fn fix_all_makes_the_safe_fixes_and_no_others() {
    let text =
        report("job ").replace("type = \"batch\"", "type = \"batch\" # jobc: ignore[syntax]");
    let action = check(&text, "Make all safe", &[CRON, (" # jobc: ignore[syntax]", "")]);
    assert_eq!(action["kind"], "source.fixAll");
    assert_eq!(titles(&task("$0usr = \"x\""), json!(["source.fixAll"])), [""; 0]);
}

#[test]
fn only_the_kinds_that_are_asked_for_are_given() {
    let (fix, waive) = (FIX_OF_CRON, "Waive [deprecated-cron] here");
    let (text, all) = (report("cron"), "Make all safe fixes in this file");
    assert_eq!(titles(&text, Value::Null), [fix, waive, all]);
    assert_eq!(titles(&text, json!(["quickfix"])), [fix, waive]);
    assert_eq!(titles(&text, json!(["source"])), [all]);
    assert_eq!(titles(&text, json!(["refactor", "source.fix", "source.organizeImports"])), [""; 0]);
}

#[test]
fn a_waiver_goes_on_the_line_or_into_the_one_that_is_there() {
    check(&report("cron"), "Waive", &[("breakfast", "breakfast # jobc: ignore[deprecated-cron]")]);
    let line = "service.s.port = \"elsewhere\"";
    let waived = format!("{line} # jobc: ignore[invalid-service-port]");
    check(&task(&format!("$0{line}")), "Waive [invalid-service-port]", &[(line, &waived)]);
    let listed = task(&format!("$0{line} # jobc: ignore[ignored-mbits]"));
    check(&listed, "Waive [invalid-service-port]", &[("ignore[", "ignore[invalid-service-port, ")]);
}

#[test]
fn a_waiver_for_a_template_goes_above_it_and_not_into_its_text() {
    let (call, waiver) = ("{{ plugin \"x\" }}", "# jobc: ignore[denied-template-function]");
    let above = |margin: &str, item: &str| format!("{margin}{waiver}\n{margin}{item}");
    for mark in ["'''", "\"\"\""] {
        let text =
            task(&format!("template.\"local/a\".data = {mark}\n    a\n    $0{call}\n    {mark}"));
        check(&text, "Waive", &[("  template.", &above("  ", "template."))]);
    }
    let block = format!("template {{\n destination = \"local/a\"\n data = <<E\n$0{call}\nE\n}}");
    let text = hcl_task(&format!("config {{ image = \"x\" }}\n{block}"));
    check(&text, "Waive", &[(" data =", &above(" ", "data ="))]);
}

#[test]
fn a_finding_between_jobs_can_be_waived() {
    let lookup = "template.\"local/a\".data = '{{ range nomadService \"mail\" }}{{ end }}'";
    let text = format!("{}\n--- jobc.toml\ncluster.services = []", task(&format!("$0{lookup}")));
    check(&text, "Waive", &[(lookup, &format!("{lookup} # jobc: ignore[unknown-service]"))]);
}

#[test]
fn no_waiver_is_offered_that_would_not_work() {
    let policy = "--- jobc.toml\npolicies = [\"p.jl\"]\n--- p.jl\njob.*.priority: <= 55";
    for text in [
        format!("{}\n$0job.j.priority = 60\n{policy}", task("")),
        "$0x: Nat = -1".to_owned(),
        "$0x = oops".to_owned(),
        "$0x = = 1".to_owned(),
    ] {
        let mut project = Project::new(&text);
        assert_ne!(project.client.messages(project.folder.join("a.jl")), [""; 0]);
        assert_eq!(actions(&mut project, Value::Null), [Value::Null; 0], "{text}");
    }
}
