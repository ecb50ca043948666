//! Embeds `stdlib/**/*.jl`, and resolves each file with the crate's own front end, so that no run has to.

#[allow(dead_code, unused_imports)]
mod lang {
    pub mod stack;

    pub mod source {
        mod extensions;
        mod files;
        mod loader;
        mod span;

        pub use self::{extensions::*, files::*, loader::*, span::*};
    }

    pub mod diagnostic {
        mod advice;
        mod lookalikes;
        mod problem;
        mod report;
        mod rules;
        pub mod words;

        pub use self::{advice::*, lookalikes::*, problem::*, report::*, rules::*};
    }

    pub mod syntax;

    pub mod resolve;
}

mod nomad {
    pub mod prelude;
}

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use bumpalo::Bump;
use indexmap::IndexMap;

use crate::lang::diagnostic::Rule;
use crate::lang::resolve::packed::Writer;
use crate::lang::resolve::{Global, Globals, Meaning, Names, Resolver, Visibility};
use crate::lang::source::{FileId, Role, Sources, Span};
use crate::lang::syntax;
use crate::nomad::prelude::PRELUDE;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=stdlib");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("stdlib");
    let mut files = IndexMap::new();
    for file in files_below(&root)? {
        files.insert(file.strip_prefix(&root)?.to_string_lossy().replace('\\', "/"), file);
    }
    files.sort_keys();

    let mut stdlib = Stdlib::default();
    let (mut texts, mut starts) = (String::new(), Vec::new());
    for (name, file) in &files {
        texts += &format!("({name:?}, include_str!({file:?})),\n");
        starts.push([stdlib.writer.code.len(), stdlib.spans.len()]);
        stdlib.add(name, fs::read_to_string(file)?.leak());
    }
    starts.push([stdlib.writer.code.len(), stdlib.spans.len()]);

    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("stdlib.rs"), format!("&[\n{texts}]"))?;
    fs::write(folder.join("starts.rs"), format!("&{starts:?}"))?;
    fs::write(folder.join("library.rs"), stdlib.library())?;
    fs::write(
        folder.join("rules.rs"),
        format!("&[\n{}]", stdlib.rules.into_values().collect::<String>()),
    )?;
    fs::write(folder.join("strings"), stdlib.writer.strings)?;
    fs::write(folder.join("code"), stdlib.writer.code)?;
    fs::write(folder.join("spans"), stdlib.spans)?;
    Ok(())
}

fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_below(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "jl") {
            files.push(path);
        }
    }
    Ok(files)
}

#[derive(Default)]
struct Stdlib {
    writer: Writer,
    spans: Vec<u8>,
    /// Each name that may be a primitive's, whether it follows `builtin.`, and a file that uses it.
    candidates: IndexMap<(&'static str, bool), String>,
    /// Each rule by its name, as Rust.
    rules: IndexMap<&'static str, String>,
}

impl Stdlib {
    fn add(&mut self, name: &str, text: &'static str) {
        let (arena, sources) = (Bump::new(), Sources::default());
        let file = sources.add(name.into(), text, Role::Stdlib);
        let (tree, problems) = syntax::parse(&arena, file, text);
        let (names, globals) = (Names::new(&arena), self.globals(&arena, file, text));
        let (program, found) = Resolver::new(&arena, &sources, &names, &globals).file(&tree, None);
        for problem in problems.iter().chain(&found.problems) {
            let line = problem.span().map_or(1, |span| line_of(span, text));
            println!("cargo::error=stdlib/{name}:{line}: {}", problem.message);
        }

        let known = self.writer.primitives.len();
        self.writer.program(&program, Path::new(name).with_file_name(""));
        for number in &self.writer.primitives[known..] {
            self.candidates[*number] = name.to_owned();
        }
        self.spans.extend(sources.packed_spans());
        for (at, _) in text.match_indices("= rule(\"") {
            if let Err(mistake) = self.add_rule(text, at) {
                let line = line_of(Span::new(file, at..at), text);
                println!("cargo::error=stdlib/{name}:{line}: {mistake}");
            }
        }
    }

    /// Lists the rule whose `= rule("name", "level")` is at an offset.
    fn add_rule(&mut self, text: &'static str, at: usize) -> Result<(), &'static str> {
        let quoted: Vec<&str> = text[at..].split('"').skip(1).step_by(2).take(2).collect();
        let (name, level, code) = match quoted[..] {
            [name, "error"] => (name, "Error", "assert"),
            [name, "late"] => (name, "Late", "assert"),
            [name, "warn"] => (name, "Warning", "warn"),
            [name, "off"] => (name, "Off", "warn"),
            _ => return Err("a rule's level is \"error\", \"late\", \"warn\" or \"off\""),
        };
        let line = text[..at].rfind('\n').map_or(0, |end| end + 1);
        let comment = syntax::doc_above(text, line).ok_or("a rule needs a `##` comment")?;
        let explanation = Rule::explanation_in(comment.replace('\n', " ").leak());
        let rule = format!(
            "&Rule {{ name: {name:?}, level: crate::Level::{level}, code: {code:?}, \
         explanation: {explanation:?}, comment: {comment:?} }},\n"
        );
        self.rules.insert(name, rule).map_or(Ok(()), |_| Err("this rule is declared twice"))
    }

    /// The primitives are out of reach here, so any name that a file does not define is taken for one.
    fn globals(&mut self, arena: &Bump, file: FileId, text: &'static str) -> Globals {
        let mut globals = Vec::from_iter(PRELUDE.globals());
        let tokens = syntax::lex(arena, file, text).tokens;
        let words = tokens.iter().filter(|token| token.kind == syntax::Kind::Name);
        let words: indexmap::IndexSet<_> = words.map(|token| &text[token.span.range()]).collect();
        for name in words {
            for visibility in [Visibility::Stdlib, Visibility::Builtin] {
                let entry = self.candidates.entry((name, visibility == Visibility::Builtin));
                globals.push(Global {
                    name,
                    meaning: Meaning::Primitive(entry.index()),
                    visibility,
                });
                entry.or_default();
            }
        }
        Globals { names: globals, prelude: Some(&PRELUDE) }
    }

    /// A `Library` as Rust. rustc finds each primitive's number, or refuses its name.
    fn library(&self) -> String {
        let Writer { names, primitives, .. } = &self.writer;
        let mut starts = vec![0];
        for name in names {
            starts.push(starts[starts.len() - 1] + name.len());
        }
        let names: String = names.iter().map(String::as_str).collect();
        let used = primitives.iter().filter_map(|number| self.candidates.get_index(*number));
        let links = used.map(|((name, is_builtin), file)| {
            let prefix = if *is_builtin { "builtin." } else { "" };
            let error = format!("stdlib/{file}: unknown name `{prefix}{name}`");
            format!("number_of({name:?}, {is_builtin}).expect({error:?}),\n")
        });
        let links: String = links.collect();
        format!(
            "Library {{ strings: include_str!(\"strings\"),\nnames: {names:?},\nname_starts: &{starts:?},\n\
             primitives: &[\n{links}] }}"
        )
    }
}

fn line_of(span: Span, text: &str) -> usize {
    1 + text[..span.start as usize].matches('\n').count()
}
