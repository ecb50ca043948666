//! Runs the examples in `README.md`, `docs/`, `stdlib/std/`, `stdlib/hcl/` and `examples/`.
//!
//! | A fenced block | Is |
//! | --- | --- |
//! | whose first line is `# NAME.ext` or `// NAME.ext` | a file, for the examples further down its page |
//! | `jl` | the program `example.jl`: built if a line starts with `job.`, and else evaluated |
//! | `json`, after a program | its value, in the same order but for white space |
//! | `text`, after a program | its diagnostics in short form; with no such block it has none |
//! | `console` | `$ jobc …` lines, run among the page's files, each with all that it prints |
//! | `rust`, in `embedding.md` | a doctest, which `src/lib.rs` includes |
//! | `sh` | `cargo` commands; `cargo run --release -- …` must succeed in the project's folder |

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use jobc::{Compiler, Diagnostic, MemoryLoader};
use serde_json::Value;

use crate::binary::{project, run_line};

const PROGRAM: &str = "example.jl";

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n\n"));
}

fn expect(expected: &str, actual: &str) -> Result<(), String> {
    match expected.trim_end() == actual.trim_end() {
        true => Ok(()),
        false => Err(format!("expected\n{expected}\nbut got\n{actual}")),
    }
}

fn short(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

fn evaluate(expression: &str) -> Result<Value, String> {
    let compiler = Compiler::with_loader(MemoryLoader::new().with(PROGRAM, expression));
    let value = compiler.eval(PROGRAM, None).into_result();
    value.map(|json| json.to_value()).map_err(|diagnostics| short(&diagnostics))
}

struct Block {
    line: usize,
    language: String,
    text: String,
}

impl Block {
    fn all_in(page: &str) -> Vec<Block> {
        let mut lines = page.lines().zip(1..);
        let mut blocks = Vec::new();
        while let Some((text, line)) = lines.next() {
            let Some(language) = text.trim_start().strip_prefix("```") else { continue };
            let body = lines.by_ref().take_while(|(text, _)| text.trim() != "```");
            let text = body.map(|(text, _)| format!("{text}\n")).collect();
            blocks.push(Block { line, language: language.to_owned(), text });
        }
        blocks
    }

    fn file_name(&self) -> Option<&str> {
        let first = self.text.lines().next()?;
        let name = first.strip_prefix("# ").or(first.strip_prefix("// "))?;
        (!name.contains(' ') && name.ends_with(&format!(".{}", self.language))).then_some(name)
    }
}

/// The files that a page has shown so far.
#[derive(Default)]
struct Files<'a>(BTreeMap<&'a str, &'a str>);

impl Files<'_> {
    fn run_program(&self, text: &str, value: Option<&str>, errors: &str) -> Result<(), String> {
        let loader = MemoryLoader::new().with(PROGRAM, text);
        let loader = self.0.iter().fold(loader, |loader, (name, text)| loader.with(name, *text));
        let compiler = Compiler::with_loader(loader);
        let (json, diagnostics) = if text.lines().any(|line| line.starts_with("job.")) {
            let built = compiler.build(PROGRAM);
            (built.value.map(|jobs| jobs[0].json.to_value()), built.diagnostics)
        } else {
            let evaluated = compiler.eval(PROGRAM, None);
            (evaluated.value.map(|json| json.to_value()), evaluated.diagnostics)
        };
        expect(errors, &short(&diagnostics))?;
        let Some(value) = value else { return Ok(()) };
        let value: Value = serde_json::from_str(value).map_err(|error| error.to_string())?;
        expect(&value.to_string(), &json.ok_or("it has no value")?.to_string())
    }

    fn run_transcript(&self, transcript: &str) -> Result<(), String> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in &self.0 {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut actual = String::new();
        for command in transcript.lines().filter_map(|line| line.strip_prefix("$ ")) {
            actual += &format!("$ {command}\n{}", run_line(command, folder.path())?.printed());
        }
        let trimmed = |text: &str| text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        expect(&trimmed(transcript), &trimmed(&actual))
    }
}

fn run_shell_line(line: &str) -> Result<(), String> {
    let Some(arguments) = line.strip_prefix("cargo run --release -- ") else {
        let is_cargo = line.starts_with("cargo ");
        return is_cargo.then_some(()).ok_or(format!("`{line}` is not a cargo command"));
    };
    let arguments = arguments.split(['>', '#']).next().unwrap();
    let run = run_line(&format!("jobc {arguments}"), &project(""))?;
    (run.status == 0).then_some(()).ok_or(run.errors)
}

fn faults_of_page(path: &Path) -> Vec<String> {
    let blocks = Block::all_in(&read(path));
    let mut blocks = blocks.iter().peekable();
    let (mut files, mut faults) = (Files::default(), Vec::new());
    while let Some(block) = blocks.next() {
        let mut following = |language: &str| {
            blocks.next_if(|next| next.language == language).map(|next| next.text.as_str())
        };
        let outcome = match (block.file_name(), block.language.as_str()) {
            (Some(name), _) => {
                files.0.insert(name, &block.text);
                continue;
            }
            (None, "jl") => {
                files.run_program(&block.text, following("json"), following("text").unwrap_or(""))
            }
            (None, "console") => files.run_transcript(&block.text),
            (None, "sh") => block.text.lines().try_for_each(run_shell_line),
            (None, "rust") if path.ends_with("embedding.md") => Ok(()),
            (None, other) => Err(format!("nothing runs a `{other}` block here")),
        };
        faults.extend(outcome.err().map(|why| format!("{}:{}: {why}", path.display(), block.line)));
    }
    faults
}

#[test]
fn the_manual_runs() {
    let mut pages = files_under(&project("docs"), "md");
    // grammar/test/ runs this page's lines in real editors.
    pages.retain(|page| !page.ends_with("editors.md"));
    assert!(!pages.is_empty());
    pages.push(project("README.md"));
    assert_none(&pages.iter().flat_map(|page| faults_of_page(page)).collect::<Vec<_>>());
}

/// The lines of a page that are outside fenced blocks.
fn prose(page: &Path) -> Vec<String> {
    let mut is_fenced = false;
    let is_prose = |line: &&str| {
        is_fenced ^= line.trim_start().starts_with("```");
        !is_fenced
    };
    read(page).lines().filter(is_prose).map(str::to_owned).collect()
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let anchor = |line: &String| {
        let title = line.strip_prefix('#')?.trim_start_matches(['#', ' ']).to_lowercase();
        Some(
            title
                .replace(|it: char| !it.is_alphanumeric() && !" -_".contains(it), "")
                .replace(' ', "-"),
        )
    };
    let mut faults = Vec::new();
    let readmes = ["README.md", "examples/README.md", "examples/playground/README.md"];
    for page in files_under(&project("docs"), "md").into_iter().chain(readmes.map(project)) {
        let text = prose(&page).join("\n");
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|it| !it.starts_with("http") && !it.contains(' ')) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || prose(&target).iter().filter_map(anchor).any(|it| it == heading);
            if !target.exists() || !heading.is_empty() && !has_heading() {
                faults.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn the_readme_shows_the_job_that_it_builds() {
    assert!(read(&project("README.md")).contains(&read(&project("examples/deploy.jl"))));
}

/// The indented lines of the `##` comments in the folder of `std` or `hcl`.
fn examples_in(module: &str) -> Vec<String> {
    let text: String =
        files_under(&project("stdlib").join(module), "jl").iter().map(|file| read(file)).collect();
    text.lines().filter_map(|line| line.strip_prefix("##     ")).map(str::to_owned).collect()
}

fn names_in(module: &str) -> Vec<String> {
    let names: Vec<String> =
        serde_json::from_value(evaluate(&format!("keys({module})")).unwrap()).unwrap();
    assert!(!names.is_empty());
    names
}

#[test]
fn each_example_in_std_and_hcl_is_true() {
    let fault = |example: &String| match evaluate(example) {
        Ok(Value::Bool(true)) => None,
        Ok(other) => Some(format!("{example}\nis {other}")),
        Err(errors) => Some(format!("{example}\n{errors}")),
    };
    let examples = [examples_in("std"), examples_in("hcl")].concat();
    assert_none(&examples.iter().filter_map(fault).collect::<Vec<_>>());
}

#[test]
fn each_function_of_std_and_hcl_has_an_example() {
    for module in ["std", "hcl"] {
        let (examples, mut names) = (examples_in(module).concat(), names_in(module));
        let is_shown = |name: &str, next| examples.contains(&format!("{module}.{name}{next}"));
        names.retain(|name| !['(', ',', ' '].iter().any(|next| is_shown(name, *next)));
        assert_none(&names);
    }
}

/// A file with an HCL twin must build, and any other must check. A project's HCL files are no twins.
#[test]
fn each_file_in_examples_builds() {
    let mut twins = files_under(&project("examples"), "hcl");
    twins.retain(|file| !file.starts_with(project("examples/platform")));
    assert!(!twins.is_empty());
    for twin in twins {
        let name = twin.file_name().unwrap().to_str().unwrap().split('.').next().unwrap();
        let built = Compiler::new().build(twin.with_file_name(format!("{name}.jl")));
        assert_eq!(short(&built.diagnostics), "");
    }
    assert_eq!(short(&Compiler::new().check(files_under(&project("examples"), "jl"))), "");
}

#[test]
fn the_example_project_is_clean_and_its_readme_has_its_graph() {
    let folder = project("examples/platform");
    let checked = run_line("jobc check . --deny-warnings", &folder).unwrap();
    assert_eq!(checked.status, 0, "{}", checked.printed());
    let graph = run_line("jobc graph . --env prod", &folder).unwrap().printed();
    assert!(
        read(&folder.join("README.md")).contains(&format!("```mermaid\n{graph}```")),
        "{graph}"
    );
}

#[test]
fn the_recipe_for_renovate_finds_the_images() {
    let page = read(&project("docs/projects.md"));
    let recipe = page.split_once("// renovate.json5\n").unwrap().1;
    let recipe: Value = serde_json::from_str(recipe.split("```").next().unwrap()).unwrap();
    let regex = |text: &Value| regex::Regex::new(text.as_str().unwrap().trim_matches('/')).unwrap();
    let manager = &recipe["customManagers"][0];
    let images = |text: &str| {
        let patterns =
            Vec::from_iter(manager["matchStrings"].as_array().unwrap().iter().map(regex));
        let found = patterns.iter().flat_map(|it| it.captures_iter(text));
        Vec::from_iter(found.map(|it| format!("{} {}", &it["depName"], &it["currentValue"])))
    };
    let mut files =
        ["hcl", "jl", "yaml"].map(|it| files_under(&project("examples/platform"), it)).concat();
    let names = regex(&manager["managerFilePatterns"][0]);
    files.retain(|it| names.is_match(it.to_str().unwrap()) && !it.ends_with("lib.test.jl"));
    let expected = [
        "postgres 17.2",
        "shop/backup 1.3.0",
        "traefik v3.3.2",
        "timberio/vector 0.43.0-alpine",
        "shop/cart 2.4.0",
        "shop/storefront 2.4.0",
        "shop/cart 2.5.0",
        "shop/storefront 2.5.0",
    ];
    assert_eq!(images(&String::from_iter(files.iter().map(|it| read(it)))), expected);
    let pinned = format!("image: host:5000/a/b:1.2@sha256:{}\n", "0".repeat(64));
    assert_eq!(images(&pinned), ["host:5000/a/b 1.2"]);
    assert_eq!(images("var.image: String ?= \"a:1\""), ["a 1"]);
    assert_eq!(
        images("image = \"a:v${var.tag}\" image = \"a:1.\\(n)\" image = \"host:5000/a\""),
        [""; 0]
    );
}

#[test]
fn the_tests_in_examples_pass() {
    let run = run_line("jobc test examples --deny-warnings", &project("")).unwrap();
    assert_eq!(run.status, 0, "{}", run.printed());
}

#[test]
fn the_example_policies_refuse_other_spellings_too() {
    for (policy, field) in [
        ("unprivileged.jl", "config.privileged = \"1\""),
        ("memory-ceilings.jl", "resources.memory_max = -1"),
    ] {
        let task = format!("{{ driver = \"docker\", config.image = \"a:1\", {field} }}");
        let files = MemoryLoader::new()
            .with(PROGRAM, format!("job.a.group.b.task.c = {task}"))
            .with(policy, read(&project("examples/policy").join(policy)));
        let compiler = Compiler::with_loader(files);
        assert_eq!(short(&compiler.check([PROGRAM])), "");
        assert_eq!(compiler.policy(policy).check([PROGRAM]).len(), 1, "{field}");
    }
}
