//! The primitives and the readers of other formats keep to the limits, whatever they are given.

use jobc::{Compiler, Diagnostic, Limits, MemoryLoader};

type Change = fn(&mut Limits);

fn compiler(path: &str, text: &str, change: Change) -> Compiler<MemoryLoader> {
    let mut limits = Limits::default();
    change(&mut limits);
    let files = MemoryLoader::new().with(path, text).with("a.txt", "a".repeat(200));
    Compiler::with_loader(files).limits(limits)
}

fn errors(path: &str, text: &str, change: Change) -> Vec<Diagnostic> {
    let mut found = compiler(path, text, change).eval(path, None).diagnostics;
    found.retain(|it| it.rule != "unused-name");
    found
}

#[track_caller]
fn assert_stopped(diagnostics: &[Diagnostic], words: &str, case: &str) {
    let is_it = |error: &Diagnostic| error.message.contains(words) && error.location.is_some();
    let messages: Vec<_> = diagnostics.iter().take(3).map(|error| &error.message).collect();
    assert!(diagnostics.iter().any(is_it), "{case}: expected `{words}`, found {messages:?}");
}

/// Each expression has a value where `n` is 3, and is stopped where it is `large`.
/// `s` is so many letters, and `xs` so many numbers.
fn stops(change: Change, words: &str, large: usize, expressions: &[&str]) {
    for expression in expressions {
        let head = "let r = std.repeat\nlet s = r(\"a\", n)\nlet xs = range(n)";
        let run =
            |n| errors("a.jl", &format!("let n = {n}\n{head}\nx = ({expression}) == null"), change);
        assert_eq!(run(3), [], "{expression}");
        assert_stopped(&run(large), words, expression);
    }
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn hcl_job(top: &str, task: &str) -> String {
    format!(
        "{top}\njob \"j\" {{\ngroup \"g\" {{\ntask \"t\" {{\ndriver = \"other\"\n{task}\n}}\n}}\n}}\n"
    )
}

#[test]
fn lists_are_only_so_long() {
    let expressions = [
        "std.chars(s)",
        "std.split(s, \"a\")",
        "std.lines(r(\"\\n\", n))",
        "std.find_all(s, \"a\")",
        "std.parse_json(\"[\" + r(\"0,\", n) + \"0]\")",
        "hcl.split(\"\", s)",
        "hcl.csvdecode(r(\"a\\n\", n))",
        "hcl.yamldecode(r(\"- a\\n\", n))",
        "hcl.setproduct([[1, 2], range(std.min([n, 40]))])",
    ];
    stops(|it| it.list_length = 50, "a list grows past 50 elements", 60, &expressions);
}

/// Each would take more memory than there is, were it made before it is measured.
#[test]
fn strings_are_measured_before_they_are_made() {
    let expressions = [
        "r(s, n * n)",
        "std.replace(s, \"a\", s)",
        "std.pad_start(1, n * n * n)",
        "std.join(xs, s)",
        "std.to_toml({ \"\\(s)\" = [for x in range(std.min([n, 2000])) => { a = x }] })",
        "hcl.indent(n, r(\"\\n\", n))",
        "hcl.format(\"%\\(n * n)s\", [1])",
        "hcl.format(\"%.\\(n * n)f\", [1])",
        "hcl.jsonencode([for _ in range(20) => s])",
        "hcl.yamlencode([for _ in range(20) => r(\"a\\n\", n)])",
    ];
    stops(|it| it.string_bytes = 1 << 20, "a string grows past 1 MiB", 200_000, &expressions);
    let change: Change = |it| (it.string_bytes, it.output_bytes) = (1000, 10_000);
    let shared = ["std.to_json([for _ in xs => s])", "std.to_yaml([for _ in xs => s])"];
    stops(change, "a string grows past 1000 bytes", 200, &shared);
}

#[test]
fn work_on_text_counts_as_steps() {
    let expressions = [
        "std.any(range(20), fn(_) => std.sha256(s) == s)",
        "std.any(range(20), fn(_) => std.contains(s, \"b\"))",
        "hcl.strlen(s)",
        "std.parse_json(r(\" \", n) + \"1\")",
        "hcl.yamldecode(s)",
        "hcl.yamlencode(s)",
        "std.sort([for _ in range(100) => s])",
        "std.unique([for _ in range(100) => s])",
        "std.nearest(r(\"b\", 90), [for _ in range(std.min([n, 100])) => r(\"a\", 90)])",
    ];
    stops(|it| it.steps = 100_000, "more than 100000 steps", 100_000, &expressions);
}

#[test]
fn a_search_counts_the_steps_that_it_takes() {
    let change: Change = |it| it.steps = 200_000;
    let expressions = [
        "s =~ '[ab]{300}c'",
        "std.captures(s, '[ab]{300}c')",
        // Each search runs to the end before it settles for one letter.
        "std.find_all(s, '.*b|a')",
        "std.regex_split(s, '.*b|a')",
        "std.regex_replace(s, '.*b|a', \"\")",
        "hcl.regex_replace(s, '.*b|a', \"\")",
        "std.captures(\"\", r(\"(a)\", std.min([n, 200])))",
    ];
    stops(change, "more than 200000 steps", 2000, &expressions);
    for frugal in ["std.find_all(s, 'a+ ')", "s =~ '^[ab]{1,300}c'"] {
        assert_eq!(
            errors("a.jl", &format!("let s = std.repeat(\"a \", 2000)\n{frugal}"), change),
            []
        );
    }
}

#[test]
fn memory_outside_the_arena_counts() {
    let expressions = [
        "hcl.can(hcl.jsondecode(\"[\" + r(\"[[0]],\", n)))",
        "hcl.can(std.parse_toml(r(\"a.a.a=\", n)))",
        "hcl.flatten([for _ in range(20) => xs])",
    ];
    stops(|it| it.memory_bytes = 8 << 20, "needs more than 8 MiB", 20_000, &expressions);
    let endless = "let all = [all] + range(20000)\nx = hcl.can(all)";
    let found = errors("a.jl", endless, |it| (it.memory_bytes, it.steps) = (8 << 20, 1_000_000));
    assert_stopped(&found, "needs more than 8 MiB", endless);
}

#[test]
fn what_a_node_reads_counts_too() {
    for item in [
        "template.a.data = std.repeat(\"{{1}}\", N)",
        "config.args = [std.repeat(\"${1}\", N / 100)]",
    ] {
        let check = |count: &str| {
            let task = format!("{{ driver = \"docker\", config.image = \"a:1\", {item} }}");
            let text = format!("job.j.group.g.task.t = {}", task.replace('N', count));
            compiler("a.jl", &text, |it| it.steps = 200_000).check(["a.jl"])
        };
        assert!(!check("100").iter().any(|found| found.code == "limit"), "{item}");
        assert_stopped(&check("50000"), "more than 200000 steps", item);
    }
}

#[test]
fn a_slice_costs_only_what_it_holds() {
    assert_eq!(
        errors("a.jl", "std.all(std.chunks(range(2000), 2), std.is_list)", |it| it.steps = 200_000),
        []
    );
}

#[test]
fn only_so_many_holes_are_reported() {
    let template = numbered(500, |number| format!("\\(hole{number})"));
    assert_eq!(errors("a.jl", &format!("std.fill('''\n{template}''', {{}})"), |_| {}).len(), 100);
}

#[test]
fn a_computed_path_is_held_to_the_size_of_a_file() {
    for text in ["a = file(lower(\"A.txt\"))", "a = filebase64(\"a.txt\")"] {
        assert_eq!(errors("a.hcl", text, |it| it.file_bytes = 200), []);
        assert_stopped(
            &errors("a.hcl", text, |it| it.file_bytes = 199),
            "larger than 199 bytes",
            text,
        );
    }
}

#[test]
fn readers_refuse_too_many_entries_without_commas() {
    for (path, text, words) in [
        ("a.json", "[".repeat(5_000_000), "reading the file needs more than"),
        ("a.toml", "a.".repeat(2_000_000), "reading the file needs more than"),
        ("a.hcl", "(".repeat(3_000_000), "reading the file needs more than"),
        ("a.hcl", "+".repeat(8_000_000), "reading the file needs more than"),
        ("a.hcl", format!("a = [1]{}", "[*]".repeat(1001)), "more than 1000 names"),
    ] {
        assert_stopped(&errors(path, &text, |_| {}), words, path);
    }
    let job = hcl_job("", &format!("config {{\n{} {{}}\n}}", "a ".repeat(66)));
    assert_stopped(&errors("a.hcl", &job, |_| {}), "more than 64 labels", "labels");
}

#[test]
fn translating_counts_steps_and_memory() {
    let braces = format!("a = \"${{node.id}}{}\"", "}".repeat(100));
    assert_stopped(
        &errors("a.hcl", &braces, |it| it.string_bytes = 1000),
        "grows past 1000 bytes",
        "braces",
    );

    let locals = numbered(200, |number| format!("a{number} = try(local.b, 0)"));
    let job = hcl_job(&format!("locals {{\n{locals}}}"), "");
    assert_stopped(&errors("a.hcl", &job, |it| it.steps = 500_000), "500000 steps", "near misses");

    let groups = "{},".repeat(20_000);
    let job = format!("{{\"ID\": \"j\", \"TaskGroups\": [{groups} {{}}]}}");
    let found = compiler("a.json", &job, |it| (it.memory_bytes, it.steps) = (8 << 20, 1_000_000))
        .check(["a.json"]);
    assert_stopped(&found, "needs more than 8 MiB", "empty blocks");
}

#[test]
fn a_translation_grows_in_step_with_its_file() {
    let doubled = numbered(60, |n| format!("a{} = {{ x = local.a{n}, y = local.a{n} }}", n + 1));
    let spread = "replace([".repeat(20) + "\"a\"" + &", \"a\", \"b\"]...)".repeat(20);
    for (top, task) in [
        (format!("locals {{\na0 = 1\n{doubled}b = [local.a60, local.a60]\n}}"), String::new()),
        (String::new(), format!("user = {spread}")),
        (String::new(), format!("config {{\n{}}}", "mount {}\n".repeat(2000))),
    ] {
        let job = hcl_job(&top, &task);
        let imported =
            compiler("a.hcl", &job, |it| it.memory_bytes = 16 << 20).import("a.hcl", None);
        let text = imported.into_result().unwrap_or_else(|errors| panic!("{}", errors[0]));
        assert!(text.len() < 20 * job.len(), "{text}");
    }
}
