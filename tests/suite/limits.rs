//! Each limit, met on a thread with a small stack.

use std::thread;

use jobc::{Compiler, Diagnostic, Format, Limits, MemoryLoader};

const JOB: &str = "job.shop.group.web.task.app = { driver = \"docker\", config.image = \"a:1\" }\n";
const COUNT: &str = "let count = fn(n) => if n == 0 then 0 else 1 + count(n - 1)\n";

fn on_a_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = thread::Builder::new().stack_size(128 << 10);
    thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn program(text: impl Into<Vec<u8>>) -> MemoryLoader {
    MemoryLoader::new().with("main.jl", text)
}

fn limited(files: MemoryLoader, change: impl FnOnce(&mut Limits)) -> Compiler<MemoryLoader> {
    let mut limits = Limits::default();
    change(&mut limits);
    Compiler::with_loader(files).limits(limits)
}

fn eval(files: MemoryLoader, change: impl FnOnce(&mut Limits)) -> Vec<Diagnostic> {
    let compiler = limited(files, change);
    let mut found = on_a_small_stack(|| compiler.eval("main.jl", None).diagnostics);
    found.retain(|it| it.rule != "unused-name");
    found
}

#[track_caller]
fn assert_stopped(diagnostics: &[Diagnostic], words: &str) {
    let [only] = diagnostics else { panic!("expected `{words}`, found {diagnostics:#?}") };
    assert!(only.message.contains(words), "{only}");
    assert!(only.is_error() && only.location.is_some(), "{only}");
}

#[test]
fn each_limit_of_evaluation_lets_less_through_and_stops_more() {
    type Change = fn(&mut Limits);
    let cases: [(&str, Change, &str); 8] = [
        ("count(N)", |it| it.steps = 5000, "more than 5000 steps"),
        ("count(N)", |it| it.call_depth = 50, "calls nest more than 50 deep"),
        (
            "std.fold(range(N * 100), {}, fn(r, _) => r & { a = 1 }).a",
            |it| it.stack_bytes = 0,
            "deeper than 0 bytes of stack",
        ),
        ("len(range(N))", |it| it.list_length = 50, "a list grows past 50 elements"),
        (
            "std.fold(range(N), \"\", fn(s, _) => s + \"a\")",
            |it| it.string_bytes = 50,
            "a string grows past 50 bytes",
        ),
        ("range(N)", |it| it.output_bytes = 500, "the output grows past 500 bytes"),
        (
            "len([for a in range(N) => for b in range(N) => [a]])",
            |it| it.memory_bytes = 8 << 20,
            "needs more than 8 MiB",
        ),
        ("std.fold(range(N), [], fn(list, _) => [list])", |_| {}, "more than 120 deep"),
    ];
    for (text, change, words) in cases {
        let sized = |size| program(format!("{COUNT}x = {}", text.replace('N', size)));
        assert_eq!(eval(sized("5"), change), [], "{text}");
        assert_stopped(&eval(sized("3000"), change), words);
    }
}

#[test]
fn a_job_is_output_too() {
    let compiler = limited(program(JOB), |it| it.output_bytes = 50);
    assert_stopped(&compiler.build("main.jl").diagnostics, "the output grows past 50 bytes");
}

#[test]
fn the_trees_of_files_count_as_memory() {
    let list = format!("[{}0]", "0,".repeat(50_000));
    for (name, text) in [
        ("a.jl", list.clone()),
        ("a.json", list.clone()),
        ("a.toml", format!("a = {list}")),
        ("a.hcl", format!("a = {list}")),
    ] {
        let files = program(format!("len(import \"{name}\")")).with(name, text);
        assert_eq!(eval(files.clone(), |it| it.memory_bytes = 64 << 20), [], "{name}");
        assert_stopped(&eval(files, |it| it.memory_bytes = 2 << 20), "needs more than 2 MiB");
    }
}

#[test]
fn a_flag_raises_the_limits() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.jl"), format!("{COUNT}count(30000)")).unwrap();
    let run = |flags: &[&str]| {
        let mut command = crate::binary::jobc();
        command.current_dir(folder.path()).args(["eval", "a.jl"]).args(flags).output().unwrap()
    };
    assert!(String::from_utf8_lossy(&run(&[]).stderr).contains("`--raise-limits 2`"));
    assert_eq!(run(&["--raise-limits", "2"]).stdout, b"30000\n");
}

#[test]
fn work_on_a_large_value_takes_steps_each_time() {
    let (long, fields) = ("a".repeat(100_000), "for i in list { \"k\\(i)\" = i }");
    let values = format!(
        "let text = '{long}'\nlet list = range(2000)\nlet record = {{ {fields} }}\nlet Choice = one_of(list)"
    );
    for each in [
        "text == text",
        "text in record",
        "{ \"\\(text)\" = 1 } != null && len({ \"\\(text)\" = 1 }) > 0",
        "list == list",
        "record == record",
        "list",
        "{ a: Choice = 1999 }",
    ] {
        let times = |count: usize| {
            let text = format!("{values}\nx = [for _ in range({count}) => {each}]");
            eval(program(text), |it| it.steps = 200_000)
        };
        assert_eq!(times(2), [], "{each}");
        assert_stopped(&times(500), "more than 200000 steps");
    }
}

#[test]
fn a_loop_in_a_loop_pays_only_for_what_it_adds() {
    let flat = program("len([for a in range(3000) => for b in [a] => b])");
    assert_eq!(eval(flat, |it| it.steps = 100_000), []);
}

#[test]
fn only_the_first_errors_in_a_large_record_search_it_for_a_hint() {
    let record = "{ for i in range(20000) { \"a\\(i)\" = 1 } }";
    let reads: String = (0..60).map(|n| format!("x{n} = record.b{n}0\n")).collect();
    let found = eval(program(format!("let record = {record}\n{reads}")), |_| {});
    let hints: Vec<bool> = found.iter().map(|it| it.help.is_some()).collect();
    assert_eq!((hints.len(), hints[0], hints[59]), (60, true, false));
}

#[test]
fn errors_and_output_count_as_memory() {
    let long = "a".repeat(2000);
    for element in ["1 / (a - a)".to_owned(), format!("\"{long}\"")] {
        let text = format!("x = [for a in range(10000) => {element}]");
        let found = eval(program(text), |it| it.memory_bytes = 8 << 20);
        assert!(found.iter().any(|it| it.message.contains("needs more than 8 MiB")), "{found:?}");
    }
}

#[test]
fn what_is_gathered_for_one_record_counts_as_memory() {
    for record in [
        "std.fold(range(N), { a = 1 }, fn(r, _) => r with r)",
        "{ for i in range(N * 1000) { a.\"\\(i)\" = 1 } }.a",
        "{ for i in range(N * 1000) { \"\\(i)\" = 1 } }",
    ] {
        let run = |size| {
            eval(program(format!("len({})", record.replace('N', size))), |it| {
                it.memory_bytes = 8 << 20
            })
        };
        assert_eq!(run("2"), [], "{record}");
        assert_stopped(&run("24"), "needs more than 8 MiB");
    }
}

#[test]
fn imports_nest_only_so_deep() {
    let mut files = program("x = (import \"1.jl\").x").with("4.jl", "x = 1");
    for depth in 1..4 {
        files = files.with(format!("{depth}.jl"), format!("x = (import \"{}.jl\").x", depth + 1));
    }
    assert_eq!(eval(files.clone(), |it| it.import_depth = 4), []);
    assert_stopped(&eval(files, |it| it.import_depth = 3), "imports nest more than 3 deep");
}

#[test]
fn a_file_is_only_so_large() {
    let files = program("import \"a.txt\" as text").with("a.txt", "a".repeat(51));
    assert_eq!(eval(files.clone(), |it| it.file_bytes = 51), []);
    assert_stopped(&eval(files, |it| it.file_bytes = 50), "it is larger than 50 bytes");
}

#[test]
fn the_last_error_says_that_there_are_more() {
    let compiler =
        |errors| limited(program("a = 01\nb = 02\nc = 03\nd = 04\n"), |it| it.errors = errors);
    assert!(compiler(4).check(["main.jl"]).iter().all(|it| it.code == "syntax"));
    for found in [compiler(2).check(["main.jl"]), compiler(2).format("main.jl").diagnostics] {
        assert_stopped(&found[2..], "there are more than 2 errors");
    }
}

#[test]
fn a_file_that_no_memory_would_hold_is_not_parsed() {
    let compiler = limited(program(",".repeat(12_000_000)), |_| {});
    for found in [compiler.check(["main.jl"]), compiler.format("main.jl").diagnostics] {
        assert_stopped(&found, "reading the file needs more than 1536 MiB");
    }
}

#[test]
fn a_file_has_only_so_many_tokens() {
    let found = eval(program("a ".repeat(12_000_001)), |_| {});
    assert_stopped(&found, "more than 12000000 tokens");
}

#[test]
fn each_stage_gives_up_on_a_file_that_is_all_mistakes() {
    for mistake in ["01\n", "/* a\n", ")\n", "a b, ", "nope, "] {
        let text = format!("[{}]", mistake.repeat(101_000));
        let found = eval(program(text), |it| it.errors = usize::MAX);
        assert_eq!(found.len(), 100_001, "{mistake}");
        assert_stopped(&found[100_000..], "more than 100000 mistakes");
    }
}

/// Were it read again for each operator around it, the time would double at each level.
#[test]
fn a_syntax_error_deep_in_operators_is_found_once() {
    for (open, close) in [
        ("1 || 1 + (", ")"),
        ("-len(", ")"),
        ("-[][", "]"),
        ("1 || 1 + if ", ""),
        ("-\"\\(-len(", "))\""),
    ] {
        let text = format!("x = {}1 1{}", open.repeat(30), close.repeat(30));
        assert_stopped(&eval(program(text), |_| {}), "found a number");
    }
}

#[test]
fn names_and_branches_multiply_only_so_far() {
    let patterns = |count| (0..count).map(|n| format!("a{n} = 1\n*: Int\n")).collect::<String>();
    assert_eq!(eval(program(patterns(100)), |_| {}), []);
    for text in [patterns(4000), format!("x = {}1", "fn() => ".repeat(21_000))] {
        assert_stopped(&eval(program(text), |_| {}), "takes more than 200000000 steps");
    }
}

#[test]
fn oversized_programs_end_in_every_command() {
    let doubled: String = (0..60).map(|n| format!("let s{} = s{n} + s{n}\n", n + 1)).collect();
    for (text, words) in [
        (format!("x = {}{}", "[".repeat(100_000), "]".repeat(100_000)), "more than 200 deep"),
        (format!("x = {}", "[".repeat(100_000)), "more than 200 deep"),
        (format!("x = {}1", "-".repeat(600_000)), "chains more than 600000 tokens"),
        (
            format!("x = {}1{}", "\"\\(".repeat(33), ")\"".repeat(33)),
            "strings nest more than 32 deep",
        ),
        (format!("{}a = 1", "a.".repeat(2000)), "more than 1000 names"),
        (format!("let s0 = \"a\"\n{doubled}job.shop.meta.x = s60"), "a string grows past"),
    ] {
        let compiler = limited(program(format!("{JOB}{text}")), |it| it.string_bytes = 1000);
        on_a_small_stack(|| {
            assert_stopped(&compiler.eval("main.jl", None).diagnostics, words);
            let checked = compiler.check(["main.jl"]);
            for found in [checked, compiler.definitions("main.jl").diagnostics] {
                assert!(found.iter().any(|it| it.message.contains(words)), "{words}: {found:?}");
            }
            assert!(compiler.format("main.jl").diagnostics.iter().all(|it| it.code == "limit"));
        });
    }
    let endless = program("let f = fn(n) => { next = f(n + 1) }\nx = f(0)");
    assert_stopped(&eval(endless, |_| {}), "more than 120 deep");
}

#[test]
fn every_reader_refuses_too_much_even_deep_in_an_evaluation() {
    let nested = "[".repeat(10_000) + &"]".repeat(10_000);
    let aliases: String = (0..40).map(|n| format!("a{0}: &a{0} [*a{n}, *a{n}]\n", n + 1)).collect();
    for (name, text, words) in [
        ("a.json", nested.clone(), "more than 128 deep"),
        ("a.yaml", format!("a: {nested}"), "the YAML nests more than 64 deep"),
        ("a.yaml", "- ".repeat(65), "the YAML nests more than 64 deep"),
        ("a.yaml", format!("a0: &a0 x\n{aliases}"), "more than 1000000 keys and values"),
        (
            "a.yaml",
            format!("a0: &a0 {}\n{aliases}", "x".repeat(100_000)),
            "more than 64 MiB of text, with its aliases written out",
        ),
        ("a.toml", format!("a = {nested}"), "the TOML nests more than 80 deep"),
        ("a.toml", format!("{}a = 1", "a.".repeat(81)), "the TOML nests more than 80 deep"),
        ("a.hcl", format!("a = {nested}"), "at most 64 nested levels"),
    ] {
        let main =
            format!("let f = fn(n) => if n == 0 then import \"{name}\" else f(n - 1)\nf(999)");
        assert_stopped(&eval(program(main).with(name, text), |_| {}), words);
    }
}

#[test]
fn regular_expressions_are_bounded() {
    let search = |pattern: &str| program(format!("std.find_all(\"a\", \"{pattern}\")"));
    let nested = "(".repeat(1000) + &")".repeat(1000);
    assert_stopped(&eval(search(&nested), |_| {}), "nested");
    assert_stopped(&eval(search("((a{999}){999}){999}"), |_| {}), "size limit");
    assert_stopped(&eval(search("(a{999}){99}"), |it| it.steps = 100_000), "100000 steps");
}

#[test]
fn a_deep_go_template_needs_no_stack() {
    let data = "{{ if 1 }}".repeat(20_000) + &"{{ end }}".repeat(19_999);
    let template = format!("template.a = {{ destination = \"local/a\", data = \"{data}\" }}");
    let compiler = limited(program(format!("{JOB}job.shop.group.web.task.app.{template}")), |_| {});
    let found = on_a_small_stack(|| compiler.check(["main.jl"]));
    assert!(found.iter().any(|it| it.to_string().contains("end")), "{found:?}");
}

#[test]
fn a_long_line_is_shown_as_an_excerpt() {
    let found = eval(program(format!("x = \"{}\" + nope", "a".repeat(1 << 20))), |_| {});
    assert_stopped(&found, "unknown name `nope`");
    for format in [Format::Human, Format::HumanColored] {
        let shown = found[0].render(format);
        assert!(shown.len() < 4000 && shown.contains("main.jl:1:1048586"), "{shown}");
    }
}

#[test]
fn a_long_name_is_abridged() {
    let found = eval(program(format!("x = {}", "a".repeat(1 << 20))), |_| {});
    assert_stopped(&found, "unknown name `aaa");
    assert!(found[0].render(Format::Human).len() < 20_000);
}

#[test]
fn fmt_makes_no_file_too_large_to_read() {
    let text = format!("x = {}{}{}", "[\n".repeat(50), "1\n".repeat(100), "]\n".repeat(50));
    let format = |most| limited(program(&*text), |it| it.file_bytes = most).format("main.jl");
    assert_eq!(format(20_000).diagnostics, []);
    assert_stopped(&format(10_000).diagnostics, "larger than 10000 bytes");
}

#[test]
fn one_yaml_anchor_may_serve_many_rows() {
    let rows = "  - { <<: *base, b: 2 }\n".repeat(10_001);
    let files = program("len((import \"a.yaml\").rows)")
        .with("a.yaml", format!("base: &base {{ a: 1 }}\nrows:\n{rows}"));
    let value = Compiler::with_loader(files).eval("main.jl", None).into_result().unwrap();
    assert_eq!(value.as_str(), "10001");
}

#[cfg(unix)]
mod on_disk {
    use std::fs;
    use std::os::unix::fs::symlink;
    use std::path::Path;
    use std::process::Command;

    use super::JOB;

    /// Standard error, if the command failed.
    fn failure(folder: &Path, arguments: &str) -> Option<String> {
        let mut command = crate::binary::jobc();
        let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
        (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
    }

    #[test]
    fn an_import_must_be_a_regular_file() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        assert!(Command::new("mkfifo").arg(folder.join("pipe")).status().unwrap().success());
        fs::write(folder.join("a.jl"), "import \"pipe\" as text").unwrap();
        assert!(failure(folder, "eval a.jl").unwrap().contains("not a regular file"));
    }

    #[test]
    fn a_folder_is_searched_only_within_the_root() {
        let top = tempfile::tempdir().unwrap();
        let (top, root) = (top.path(), top.path().join("jobs"));
        fs::create_dir(&root).unwrap();
        fs::write(top.join(".gitignore"), "bad.jl").unwrap();
        fs::write(root.join("bad.jl"), "a = nope").unwrap();
        fs::write(root.join("good.jl"), JOB).unwrap();
        assert!(Command::new("mkfifo").arg(root.join(".gitignore")).status().unwrap().success());
        assert_eq!(failure(&root, "check ."), None);
        assert!(failure(&root, "check . --root .").unwrap().contains("nope"));
        let refusal = failure(&root, "check .. --root .").unwrap();
        assert!(refusal.contains("outside the root") && !refusal.contains(".jl"), "{refusal}");
    }

    #[test]
    fn nothing_outside_the_root_is_read() {
        let top = tempfile::tempdir().unwrap();
        let (top, root) = (top.path(), top.path().join("jobs"));
        fs::create_dir(&root).unwrap();
        fs::write(top.join("out.jl"), JOB).unwrap();
        fs::write(root.join("in.jl"), JOB).unwrap();
        symlink("../out.jl", root.join("link.jl")).unwrap();
        symlink("..", root.join("up")).unwrap();
        let is_refused = |arguments: &str| {
            assert_eq!(failure(&root, arguments), None, "{arguments}");
            failure(&root, &format!("{arguments} --root ."))
                .inspect(|error| assert!(error.contains("outside the root folder"), "{error}"))
                .is_some()
        };

        let absolute = top.join("out.jl").display().to_string();
        for path in ["in.jl", "up/jobs/in.jl", "../out.jl", "link.jl", "up/out.jl", &absolute] {
            fs::write(root.join("a.jl"), format!("import \"{path}\"")).unwrap();
            fs::write(root.join("b.jl"), format!("import \"{path}\" as text")).unwrap();
            fs::write(root.join("c.hcl"), format!("a = filebase64(\"{path}\")")).unwrap();
            fs::write(root.join("d.hcl"), format!("a = file(\"{path}\")")).unwrap();
            for file in ["a.jl", "b.jl", "c.hcl", "d.hcl"] {
                assert_eq!(is_refused(&format!("eval {file}")), !path.ends_with("in.jl"), "{path}");
            }
        }
        fs::write(root.join("e.hcl"), "a = fileset(\"up\", \"*.jl\")").unwrap();
        assert!(is_refused("eval e.hcl"));
        for command in ["build", "check", "fmt", "doc", "diff in.jl"] {
            assert!(is_refused(&format!("{command} link.jl")), "{command}");
        }
        assert!(failure(&root, "eval ../none.jl --root .").unwrap().contains("outside the root"));
        assert!(failure(&root, "eval none.jl --root .").unwrap().contains("no such file"));
        assert!(failure(&root, "eval in.jl --root none").unwrap().contains("cannot be the root"));

        fs::write(top.join("jobc.toml"), "unknown = 1").unwrap();
        assert!(failure(&root, "build in.jl").is_some());
        assert_eq!(failure(&root, "build in.jl --root ."), None);
        symlink("../jobc.toml", root.join("jobc.toml")).unwrap();
        assert!(failure(&root, "build in.jl --root .").unwrap().contains("outside the root"));
    }
}
