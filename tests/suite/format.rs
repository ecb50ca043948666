//! The formatter's layout, and its laws: it is idempotent, and keeps values and comments.
//!
//! Each `tests/format/NAME.jl` must come out as `NAME.out`; `UPDATE=1` writes those anew.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use jobc::{Compiler, Diagnostic, DiskLoader, Loader, MemoryLoader};

fn programs(folder: &str) -> Vec<PathBuf> {
    let mut folders = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)];
    let mut found = Vec::new();
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "jl") {
                found.push(path);
            }
        }
    }
    assert!(!found.is_empty(), "{folder}");
    found.sort();
    found
}

fn try_format(text: &str) -> Result<String, Vec<Diagnostic>> {
    Compiler::with_loader(MemoryLoader::new().with("a.jl", text)).format("a.jl").into_result()
}

/// Also checks that formatting again changes nothing.
fn format(text: &str) -> String {
    let formatted = try_format(text).unwrap_or_else(|errors| panic!("{}\n{text}", errors[0]));
    assert_eq!(try_format(&formatted).as_ref(), Ok(&formatted), "from\n{text}");
    formatted
}

/// The disk, with other text in one file.
struct Edited<'a>(&'a Path, &'a str);

impl Loader for Edited<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        if path == self.0 { Ok(self.1.into()) } else { DiskLoader.read(path) }
    }
}

/// The file's value, and the kinds of its errors and warnings.
fn evaluate(path: &Path, text: &str) -> (Option<String>, Vec<&'static str>) {
    let compiled = Compiler::with_loader(Edited(path, text)).step_limit(200_000).eval(path, None);
    let codes = compiled.diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    (compiled.value.map(|json| json.to_string()), codes)
}

#[test]
fn pairs() {
    for path in programs("tests/format") {
        let text = fs::read_to_string(&path).unwrap();
        let formatted = format(&text);
        if std::env::var_os("UPDATE").is_some() {
            fs::write(path.with_extension("out"), &formatted).unwrap();
        }
        assert_eq!(formatted, fs::read_to_string(path.with_extension("out")).unwrap(), "{path:?}");
        assert_eq!(format(&text.replace('\n', "\r\n")), formatted, "{path:?} with CRLF");
    }
}

#[test]
fn the_ends_of_a_file() {
    assert_eq!(format(""), "");
    assert_eq!(format(" \n\n,\n"), "");
    assert_eq!(format("\n\n# only"), "# only\n");
    assert_eq!(format("\u{feff}\n\na = 1"), "a = 1\n");
}

#[test]
fn a_carriage_return_that_is_content_stays() {
    assert_eq!(format("'''\r\na\r\r\nb\r\n'''"), "'''\n  a\r\r\n  b\n  '''\n");
}

#[test]
fn the_library_and_the_examples_are_formatted() {
    let mut paths = [programs("stdlib"), programs("examples")].concat();
    paths.retain(|path| {
        let text = fs::read_to_string(path).unwrap();
        format(&text) != text
    });
    assert!(paths.is_empty(), "run `cargo run -- fmt stdlib examples` for {paths:#?}");
}

#[test]
fn every_program_keeps_its_value() {
    let mut changed = 0;
    for path in ["stdlib", "examples", "tests"].into_iter().flat_map(programs) {
        let Ok(text) = fs::read_to_string(&path) else { continue };
        if let Err(errors) = try_format(&text) {
            let codes = evaluate(&path, &text).1;
            assert!(codes.contains(&errors[0].code), "{path:?}: {}", errors[0]);
            continue;
        }
        let formatted = format(&text);
        if formatted != text {
            changed += 1;
            assert_eq!(evaluate(&path, &formatted), evaluate(&path, &text), "{path:?}");
        }
    }
    assert!(changed > 0);
}

#[test]
fn long_chains_need_little_stack_and_room() {
    for (link, end) in [("1+", "1"), ("a.", "a"), ("!", "a"), ("fn()=>\n", "1")] {
        let text = link.repeat(100_000) + end;
        let formatted = try_format(&text).unwrap();
        assert!(formatted.ends_with(&format!("{end}\n")) && formatted.len() < 100 * text.len());
    }
    let branches = format("if a {} else {}").replace("else {}\n", "else ").repeat(100_000);
    assert_eq!(try_format(&(branches.clone() + "{ }")).unwrap(), branches + "{}\n");
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Tokens, with `~` where a line may break, and `;` between items or elements.
const TEMPLATE: &str = r#"
    let f = ~ fn ( ~ a ~ : ~ Nat ~ , ~ b ~ ?= ~ - ~ 1 ~ ) : ~ Int => ~ a + ~ b * ~ 2 ;
    let r = { ~ x = 1 ; y . z ?= [ ~ 1 ; - 2 ; "s" ~ ] ; e = { ~ } ~ } ;
    a : ~ ( ~ >= ~ 1 ~ ) ? = f ( ~ 3 ~ , ~ b ~ = ~ r ~ . ~ x ~ ) ;
    b = r ~ & ~ { ~ w += [ ~ { ~ k = 1 ~ } ~ ] ~ } ~ with ~ { ~ unset x ; [ k ] : Any ~ } ;
    c = [ ~ for k , v in ~ r => ~ if k != ~ "x" => ~ "\( ~ k ~ )!" ; [ ~ ] ~ ] ;
    d = if a > 9 ~ then ~ 1 ~ else ~ if ! true ~ || ~ false ~ then ~ 2 ~ else ~ r [ ~ "x" ~ ] ;
    e = ~ LONG + ~ ( ~ r ~ ?. ~ q ~ ?? ~ LONG ~ ) ;
    if a == 4 { ~ g = 1 ~ } ~ else ~ if true { ~ g = 2 ; h = 3 ~ } ~ else ~ { ~ } ;
    for n in c { ~ assert n != "" ~ else ~ "empty" ~ at c ~ }
"#;

fn scramble(random: &mut Rng) -> String {
    let breaks = ["\n", "\r\n", "\n\n\n", "#@\n", " #@ \n\n  ##@\n", "\n\t#@\n\n"];
    let is_airy = random.bool();
    let mut text = String::new();
    for word in TEMPLATE.split_whitespace() {
        match word {
            "~" if is_airy || random.u8(..6) == 0 => {
                text += pick(random, &breaks);
            }
            "~" => {}
            ";" => text += pick(random, &[",", ",", "\n", ",\n\n", "\n,", ",#@\n", "#@\n,,"]),
            "LONG" => {
                let lines = "\"\"\"\n> a \\(1)\n>  \n\n>\\(2) b\n>\"\"\"";
                text += &lines.replace('>', pick(random, &["", " ", "\t", "       "]));
            }
            "-" => {
                text += "-";
                continue;
            }
            _ => text += word,
        }
        text += pick(random, &[" ", " ", "   ", "\t"]);
    }
    text += "#";
    // Numbered, so that a comment out of order shows.
    text.split('@').enumerate().map(|(number, part)| format!("{part}{number}")).collect()
}

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line[line.find('#')?..].trim_end())).collect()
}

#[test]
fn scrambled_white_space_and_comments() {
    let (path, mut random) = (Path::new("a.jl"), Rng::with_seed(1));
    let expected = evaluate(path, &scramble(&mut random));
    assert!(expected.0.is_some(), "{expected:?}");
    for _ in 0..300 {
        let text = scramble(&mut random);
        let formatted = format(&text);
        assert_eq!(evaluate(path, &formatted), expected, "{text}");
        assert_eq!(comments(&formatted), comments(&text));
        assert!(!formatted.contains(['\t', '\r']) && !formatted.contains("\n\n\n"), "{formatted}");
    }
}
