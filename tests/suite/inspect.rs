//! `jobc explain` and `jobc doc` against the transcripts in `tests/inspect/`, and `docs/reference/`
//! against the stdlib. `UPDATE=1` writes both anew.

use std::fs;
use std::path::Path;

use jobc::{Compiler, MemoryLoader};

use crate::binary::{Folder, project};
use crate::transcript::{self, compare};

const PAGES: [&str; 5] = ["driver", "hcl", "stanza", "std", "traefik"];

fn replay(name: &str) -> String {
    transcript::replay("tests/inspect", name)
}

#[test]
fn explain_says_why() {
    replay("explain.txt");
}

#[test]
fn explain_goes_as_far_as_errors_allow() {
    replay("errors.txt");
}

#[test]
fn doc_describes() {
    replay("doc.txt");
}

#[test]
fn no_secret_is_shown() {
    let transcript = replay("secrets.txt");
    let mut printed = transcript.lines().filter(|line| !line.starts_with("$ "));
    assert_eq!(printed.find(|line| line.contains("hunter")), None);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let text = "## a\x1b[2J\n\"k\\u009b\" = \"\\u001b\\u009b\u{202e}\" # \x1b[31m\x07\n";
    let compiler = Compiler::with_loader(MemoryLoader::new().with("a\x1b.jl", text));
    let explained = compiler.explain("a\x1b.jl", "\"k\\u009b\"").value.unwrap().to_string();
    let page = compiler.doc(Some(Path::new("a\x1b.jl")), "").into_result().unwrap();
    for text in [explained, page.to_string(), page.to_markdown()] {
        assert!(text.contains('␛'), "{text}");
        assert!(!text.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{text:?}");
    }
}

#[test]
fn endless_helpers_and_schemas_end() {
    let text = "let grow = fn(n) => { a = grow(n + 1) }\n\
                tree = grow(0)\nList = [List]\nNode = { next: Node?, all: Map(Node) }\n";
    let compiler = Compiler::with_loader(MemoryLoader::new().with("a.jl", text));
    assert!(compiler.explain("a.jl", "tree.a").value.is_some());
    let page = compiler.doc(Some(Path::new("a.jl")), "").into_result().unwrap();
    assert!(page.to_markdown().contains("next: Node?"));
}

#[test]
fn the_reference_is_current() {
    for topic in PAGES {
        let page = Compiler::new().doc(None, topic).into_result().unwrap().to_markdown();
        let notice = "<!-- Made from stdlib/ by `UPDATE=1 cargo test --test suite inspect::`. -->";
        compare(&project(&format!("docs/reference/{topic}.md")), &format!("{notice}\n\n{page}\n"));

        // An item whose line does not go on has no doc.
        let is_bare = |line: &&str| line.starts_with("- ") && !line.ends_with('\\');
        assert_eq!(page.lines().find(is_bare), None);
        assert!(!page.contains("api.") && !page.contains(" late("), "{topic}");
    }
    assert_eq!(fs::read_dir(project("docs/reference")).unwrap().count(), PAGES.len() + 1);
}

#[test]
fn the_reference_of_rules_is_current() {
    let mut page = "<!-- Made from each rule's comment by `UPDATE=1 cargo test --test suite inspect::`. -->\n\n\
        # Rules\n\n\
        Each report ends with the name of its rule, and `jobc rules NAME` prints that rule's section of this page.\n\n\
        | Level | A finding is |\n| --- | --- |\n| error | an error |\n\
        | late | an error, or a warning with `--lenient`: Nomad's server would take the job |\n\
        | warn | a warning |\n| off | not reported until `[rules]` in `jobc.toml` turns the rule on |\n\n\
        | Rule | Level | Finds |\n| --- | --- | --- |\n"
        .to_owned();
    let mut sections = String::new();
    for (row, rule) in Folder::new().run("rules").out.lines().zip(jobc::rules()) {
        let (level, summary) = row[rule.name.len()..].trim_start().split_once(' ').unwrap();
        let (name, summary) = (rule.name, summary.trim_start().replace('|', "\\|"));
        page += &format!("| [`{name}`](#{name}) | {level} | {summary} |\n");
        sections += &format!("\n## {name}\n\nLevel: {level}. {}\n", rule.to_markdown());
    }
    compare(&project("docs/reference/rules.md"), &(page + &sections));
}
