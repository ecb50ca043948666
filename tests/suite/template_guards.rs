//! Templates that run away, that hold secrets, or that only some nodes fail.

use std::path::Path;
use std::thread;

use jobc::{Compiled, Compiler, Diagnostic, Limits, MemoryLoader, Rendered};

const SAMPLE: &str = r#"{
  "variables": { "db": { "password": "hunter2", "json": "{\"hunter2\":1}" } },
  "secrets": { "kv/db": { "password": "hunter2", "pin": 424242 } }
}"#;

/// `\(token)` in the template is a Secret.
fn compiler(template: &str) -> Compiler<MemoryLoader> {
    let job = format!(
        r#"let token: Secret = "hunter2"
        job.shop.group.web.task.app = {{
          driver = "raw_exec", config.command = "/bin/true", vault = {{}}, env.TOKEN = token
          template."local/a".data = "{}"
        }}"#,
        template.replace('"', "\\\"")
    );
    let mut limits = Limits::default();
    (limits.steps, limits.memory_bytes, limits.stack_bytes) = (3_000_000, 96 << 20, 32 << 20);
    (limits.string_bytes, limits.list_length) = (1 << 20, 100_000);
    let files = MemoryLoader::new().with("job.jl", job).with("sample.json", SAMPLE);
    Compiler::with_loader(files).limits(limits)
}

fn render(template: &str) -> Compiled<Vec<Rendered>> {
    let work =
        || compiler(template).render(&["job.jl"], Some(Path::new("sample.json")), |_, _| true);
    let thread = thread::Builder::new().stack_size(128 << 10);
    thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

#[track_caller]
fn assert_passes_check(template: &str) {
    let errors = Vec::from_iter(
        compiler(template).check(["job.jl"]).into_iter().filter(Diagnostic::is_error),
    );
    assert_eq!(errors, [], "{template}");
}

#[test]
fn a_runaway_template_meets_a_limit() {
    for template in [
        r#"{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}"#,
        r#"{{ $l := sprig_list 1 }}{{ range 60 }}{{ $l = sprig_list $l $l }}{{ end }}{{ $l }}"#,
        r#"{{ $l := sprig_list 1 }}{{ range 60 }}{{ $l = sprig_list $l $l }}{{ end }}{{ sprig_deepEqual $l $l }}"#,
        r#"{{ $l := sprig_list 1 }}{{ range 60 }}{{ $l = sprig_list $l $l }}{{ end }}{{ sprig_deepCopy $l }}"#,
    ] {
        let diagnostics = render(template).diagnostics;
        assert!(diagnostics.iter().any(|it| it.code == "limit"), "{template}: {diagnostics:#?}");
    }
}

/// A node has no limits, so the size of its work is no mistake.
#[test]
fn a_check_gives_up_on_large_work_and_rendering_meets_a_limit() {
    for template in [
        "{{ range 9223372036854775807 }}{{ end }}",
        "{{ range loop -9223372036854775807 9223372036854775807 }}{{ end }}",
        "{{ range sprig_until 200000 }}{{ end }}",
        "{{ sprig_seq 200000 }}",
        r#"{{ sprig_repeat 2000000 "a" }}"#,
        r#"{{ $s := "a" }}{{ range 30 }}{{ $s = print $s $s }}{{ end }}{{ len $s }}"#,
        "{{ $l := sprig_list 1 }}{{ range 30 }}{{ $l = sprig_concat $l $l }}{{ end }}",
        "{{ sprig_uniq (sprig_until 10000) }}",
        r#"{{ range 100000 }}{{ "a" | sprig_clean | toUpper }}{{ end }}"#,
        "{{ range 1000000 }}{{ key (print .) }}{{ end }}",
    ] {
        assert_passes_check(template);
        let diagnostics = render(template).diagnostics;
        assert!(diagnostics.iter().any(|it| it.code == "limit"), "{template}: {diagnostics:#?}");
    }
}

#[test]
fn a_map_that_holds_itself_is_not_rendered() {
    let uses = ["$d", "toJSON $d", "toYAML $d", "toTOML $d", "sprig_quote $d", "sprig_deepCopy $d"];
    for action in
        uses.iter().chain(&["sprig_deepEqual $d $d", "sprig_merge $d $d", r#"printf "%d" $d"#])
    {
        let template = format!(
            r#"{{{{ $d := sprig_dict }}}}{{{{ $_ := sprig_set $d "a" $d }}}}{{{{ {action} }}}}"#
        );
        assert_eq!(render(&template).into_result().unwrap()[0].text, "<not rendered>", "{action}");
    }
}

#[test]
fn no_secret_reaches_a_message_or_the_masked_text() {
    let uses = [
        "{{ $s }} {{ print 1 $s }} {{ slice $s 0 7 }} {{ sprig_list $s | toJSON }} {{ sprig_dict $s 1 | toTOML }}",
        r#"{{ range $k, $v := sprig_dict $s 1 }}{{ $k }}{{ end }}"#,
        r#"{{ range $k, $v := splitToMap "," "=" (print $s "=a") }}{{ $k }}{{ end }}"#,
        r#"{{ scratch.MapSet "m" $s 1 }}{{ range $k, $v := scratch.Get "m" }}{{ $k }}{{ end }}"#,
        r#"{{ scratch.MapSet "m" $s 1 }}{{ scratch.Get "m" | sprig_keys }}"#,
        r#"{{ key (print "a/" $s) }} {{ service $s }} {{ env $s }} {{ file $s }}"#,
        r#"{{ or (print $s (key "none")) "a" }}"#,
        r#"{{ range $k, $v := print $s (key "none") | parseJSON }}{{ $k }}{{ end }}"#,
        r#"{{ index (secret "kv/none").Data $s }}"#,
        r#"{{ parseInt $s }} {{ regexMatch (print $s "(") "a" }} {{ sprig_fail $s }} {{ mustEnv $s }}"#,
    ];
    let sources = [
        r#"{{ with nomadVar "db" }}{{ $s := .password.Value }}"#,
        r#"{{ with secret "kv/db" }}{{ $s := .Data.password }}"#,
        r#"{{ with 1 }}{{ $s := env "TOKEN" }}"#,
        r#"{{ with 1 }}{{ $s := "\(token)" }}"#,
    ];
    for source in sources {
        for actions in uses {
            let template = format!("{source}{actions}{{{{ end }}}}");
            let compiled = render(&template);
            let said =
                compiled.diagnostics.iter().map(|it| format!("{} {:?}", it.message, it.help));
            let said = String::from_iter(said);
            let masked = compiled.into_result().map_or(String::new(), |it| it[0].masked.clone());
            let sample = compiler(&template)
                .blank_sample(&["job.jl"], |_, _| true)
                .into_result()
                .unwrap_or_default();
            assert!(!(said.is_empty() && masked.is_empty()), "{template}");
            for shown in [said, masked, sample] {
                assert!(!shown.contains("hunter2"), "{template}: {shown}");
            }
        }
    }
}

#[test]
fn the_names_of_a_secret_s_items_are_shown() {
    let template = r#"{{ with secret "kv/db" }}{{ range $k, $v := .Data }}{{ $k }}={{ $v }} {{ end }}{{ end }}"#;
    assert_eq!(
        render(template).into_result().unwrap()[0].masked,
        "password=(secret) pin=(secret) "
    );
}

#[test]
fn what_fails_only_for_some_data_is_no_error() {
    for template in [
        r#"{{ if keyExists "a" }}{{ len 1 }}{{ end }}"#,
        r#"{{ or (env "A") (len 1) }}"#,
        r#"{{ range 2 }}{{ if env "A" }}{{ break }}{{ end }}{{ len 1 }}{{ end }}"#,
        r#"{{ $x := 1 }}{{ if env "A" }}{{ $x = "a" }}{{ end }}{{ toUpper $x }}"#,
        r#"{{ $x := "" }}{{ range service "db" }}{{ if $x }}{{ $x.Port }}{{ end }}{{ $x = . }}{{ end }}"#,
        r#"{{ $d := sprig_dict }}{{ if env "A" }}{{ $_ := sprig_set $d "a" "b" }}{{ end }}{{ toUpper $d.a }}"#,
        r#"{{ index (env "A" | split ",") 3 }} {{ 1 | divide (env "A" | parseInt) }}"#,
        r#"{{ sprig_default 1 (env "A") | toUpper }} {{ sprig_ternary "a" 1 (eq (env "A") "") | toUpper }}"#,
        r#"{{ with secret "kv/db" }}{{ .Data.a.b | toUpper }}{{ range .Data.c }}{{ .d }}{{ end }}{{ end }}"#,
        r#"{{ $l := sprig_list }}{{ range service "db" }}{{ $l = sprig_append $l . }}{{ end }}{{ with $l }}{{ (index . 0).Port }}{{ end }}"#,
        r#"{{ if eq (env "A") "a" 1 }}{{ end }}"#,
        r#"{{ define "a" }}{{ len 1 }}{{ end }}"#,
    ] {
        assert_passes_check(template);
    }
}

#[test]
fn a_guard_that_fails_on_purpose_is_no_warning() {
    let guard = r#"{{ if eq (env "node.class") "" }}{{ sprig_fail "no class" }}{{ end }}"#;
    assert_eq!(compiler(guard).check(["job.jl"]), []);
}
