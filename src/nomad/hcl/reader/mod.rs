//! Nomad's HCL as the language's tree. It means what it means to Nomad.
//!
//! HCL converts values where jobc would refuse them. The translator works out types as far as it
//! can, and calls on `hcl` only where a conversion may be needed, so that the tree reads well.

mod attributes;
mod blocks;
mod comments;
mod conversions;
mod dynamic;
mod explain;
mod expressions;
mod free_form;
mod functions;
mod impure;
mod keyed;
mod misplaced;
mod names;
mod objects;
mod outline;
mod parse;
mod shorthands;
mod stated_types;
mod templates;
mod traversals;
mod types;
mod unrendered;
mod variables;

use hcl_edit::structure::{Block, Body, Structure};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::functions::functions;
use self::names::{Binding, Local};
use self::types::Type;
pub use self::unrendered::help_for_string;
pub use self::variables::descriptions;
use crate::lang::diagnostic::{Advice, Code, Problem, words};
use crate::lang::eval::{Machine, Outcome};
use crate::lang::source::{FileId, Site, Span};
use crate::lang::syntax::ast::{ExprKind, Item};
use crate::nomad::convert::tree::{Node, Tree};
use crate::nomad::convert::{self, Comment, Converted};
use crate::nomad::problems::{INVALID_HCL, NO_JOB};
use crate::nomad::schema::job_schema;

struct Translator<'t, 'a> {
    machine: &'t Machine<'a>,
    tree: Tree<'a>,
    file: FileId,
    source: &'a str,
    /// The whole file, for a limit that no one place is to blame for.
    site: Site,
    /// In the order of their offsets.
    comments: Vec<Comment>,
    /// The variables' descriptions, as docs.
    descriptions: Vec<Comment>,
    /// Each input's type, and whether the file states it.
    inputs: IndexMap<&'t str, (Type<'a>, bool)>,
    locals: IndexMap<&'t str, Local<'t, 'a>>,
    /// What the locals are called in the language.
    local_names: FxHashSet<&'a str>,
    /// Loop variables and iterators, innermost last.
    bindings: Vec<Binding<'t, 'a>>,
    /// Whether a name may be undeclared here, as long as its value is not needed.
    is_tolerant: bool,
    context: Context,
    /// Each name of the prelude that is used, and what it is called if a field would hide it.
    globals: IndexMap<&'static str, Option<&'a str>>,
    /// For each path that `file` is given, the text import that means the same, if there is one.
    probed_files: FxHashMap<&'a str, Option<&'a str>>,
    /// How many lists have been written out more than once, to spread them over arguments.
    copied_lists: usize,
    /// For `import`, the inputs that stand for impure calls. Otherwise None.
    made_inputs: Option<Vec<impure::MadeInput<'a>>>,
    /// The declarations that stand inside the job, and their names after `var` or `local`.
    misplaced_blocks: FxHashSet<Span>,
    misplaced_names: FxHashSet<(&'static str, &'t str)>,
    /// Each `dynamic` block and `for` expression.
    loops: Vec<Span>,
}

/// Where an expression stands, which decides what its names may be.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    Job,
    /// An imported file of plain attributes.
    Data,
    /// Nomad allows no names or calls. This holds what messages call the place.
    Constant(&'static str),
}

/// Whether a text looks like an HCL job, for files whose name does not tell.
pub fn has_job(text: &str) -> bool {
    text.lines().any(|line| {
        let label =
            line.trim_start().strip_prefix("job").filter(|rest| rest.starts_with([' ', '\t', '"']));
        label.is_some_and(|label| {
            label.trim_start().starts_with(|first: char| first == '"' || first.is_alphabetic())
        })
    })
}

pub fn parses(machine: &Machine, file: FileId) -> bool {
    parse::parse(machine, file).is_ok()
}

/// What a file is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Job,
    /// A job that will be printed as `.jl`.
    JobToImport,
    /// A job, or a file of plain attributes.
    JobOrData,
}

pub fn read<'a>(machine: &Machine<'a>, file: FileId, reading: Reading) -> Outcome<Converted<'a>> {
    let body = parse::parse(machine, file)?;
    let mut translator = Translator::new(machine, file, &body);
    translator.made_inputs = (reading == Reading::JobToImport).then(Vec::new);
    let items = match reading == Reading::JobOrData && !body.has_blocks("job") {
        true => translator.data(&body, Context::Data),
        false => translator.job_file(&body)?,
    };
    translator.spend(1, Span::new(file, 0..0))?;
    Ok(translator.finish(items))
}

/// A file of values for inputs.
pub fn read_values<'a>(machine: &Machine<'a>, file: FileId) -> Outcome<Node<'a>> {
    let body = parse::parse(machine, file)?;
    let mut translator = Translator::new(machine, file, &body);
    let items = translator.data(&body, Context::Constant("a vars file"));
    translator.spend(1, Span::new(file, 0..0))?;
    Ok(translator.tree.record(&items, Span::new(file, 0..translator.source.len())))
}

impl<'t, 'a> Translator<'t, 'a> {
    fn new(machine: &'t Machine<'a>, file: FileId, body: &Body) -> Self {
        let source = machine.sources.file(file).text;
        Translator {
            machine,
            tree: Tree { arena: machine.arena },
            file,
            source,
            site: machine.sources.site(Span::new(file, 0..0)),
            comments: comments::find(source, body),
            descriptions: Vec::new(),
            local_names: FxHashSet::default(),
            probed_files: FxHashMap::default(),
            copied_lists: 0,
            made_inputs: None,
            misplaced_blocks: FxHashSet::default(),
            misplaced_names: FxHashSet::default(),
            loops: Vec::new(),
            inputs: IndexMap::new(),
            locals: IndexMap::new(),
            bindings: Vec::new(),
            is_tolerant: false,
            context: Context::Job,
            globals: IndexMap::new(),
        }
    }

    fn finish(mut self, items: Vec<Item<'a>>) -> Converted<'a> {
        let items = [self.aliases(), self.made_declarations(), items].concat();
        self.comments.append(&mut self.descriptions);
        self.comments.sort_by_key(|comment| comment.offset);
        let file = self.tree.file(&items, Span::new(self.file, 0..self.source.len()));
        Converted { file, comments: self.comments, keeps_layout: true, loops: self.loops }
    }

    fn span(&self, of: &impl hcl_edit::Span) -> Span {
        Span::new(self.file, of.span().unwrap_or(0..0))
    }

    /// Counts steps. It fails if a limit is passed, now or earlier.
    fn spend(&self, steps: usize, span: Span) -> Outcome<()> {
        match steps {
            0 | 1 => self.machine.spend(steps, self.site),
            _ => convert::spend(self.machine, steps, span),
        }
    }

    fn past_limit(&self, span: Span, message: String) -> Node<'a> {
        self.machine.complain(Problem::new(Code::Limit, message).at(span, "here"));
        self.tree.node(ExprKind::Error, span)
    }

    /// Reports a mistake, and gives the node that stands in for it.
    fn refuse(&self, span: Span, message: impl Into<String>, help: Option<String>) -> Node<'a> {
        self.advise(span, message, help.map(Advice::from))
    }

    /// As [`Self::refuse`], with advice that may hold a fix.
    fn advise(&self, span: Span, message: impl Into<String>, help: Option<Advice>) -> Node<'a> {
        self.machine.complain(Problem::new(INVALID_HCL, message).at(span, "here").maybe_help(help));
        self.tree.node(ExprKind::Error, span)
    }

    fn data(&mut self, body: &'t Body, context: Context) -> Vec<Item<'a>> {
        self.context = context;
        for block in body.blocks() {
            let help =
                "write `name = value`; variables are declared in the job's own file".to_owned();
            self.refuse(
                self.span(&block.ident),
                "a file of values cannot hold a block",
                Some(help),
            );
        }
        let field = |attribute: &'t hcl_edit::structure::Attribute| {
            let value = self.expression(&attribute.value).node;
            self.tree.field(&attribute.key, self.span(&attribute.key), value)
        };
        body.attributes().map(field).collect()
    }

    fn job_file(&mut self, body: &'t Body) -> Outcome<Vec<Item<'a>>> {
        self.refuse_misplaced(body);
        self.declare_locals(body);
        let mut declarations = self.declare_inputs(body);
        let mut items = Vec::new();
        let mut first_job = None;
        for structure in body {
            let (name, span) = self.name_of(structure);
            match (structure, name) {
                (Structure::Block(_), "variable" | "variables") => {
                    items.extend(declarations.pop_front().unwrap_or_default())
                }
                (Structure::Block(block), "locals") => items.extend(self.locals_block(block)),
                (Structure::Block(block), "job") => match first_job.replace(span) {
                    None => items.push(self.job(block)?),
                    Some(first) => self.repeated("job", span, first),
                },
                (Structure::Block(_), _) => {
                    let help = words::suggest(
                        name,
                        &["job", "variable", "variables", "locals"],
                        "a job file holds",
                    );
                    self.advise(
                        span,
                        format!("a `{name}` block cannot stand at the top of a job file"),
                        help,
                    );
                }
                (Structure::Attribute(_), _) => {
                    let help = format!("put it in a block, such as `locals {{ {name} = … }}`");
                    self.refuse(
                        span,
                        format!("`{name}` cannot be set outside a block"),
                        Some(help),
                    );
                }
            }
        }
        let missing = || {
            let problem = Problem::new(NO_JOB, "this file has no `job` block");
            self.machine
                .fault(problem.at(Span::new(self.file, 0..0), "a job is `job \"NAME\" { … }`"))
        };
        first_job.map(|_| items).ok_or_else(missing)
    }

    fn job(&mut self, block: &'t Block) -> Outcome<Item<'a>> {
        let (name, span) = self.label(block).unwrap_or(("job", self.span(&block.ident)));
        let items =
            self.body(&block.body, job_schema(self.machine)?, blocks::Heading::default())?;
        let path =
            [self.tree.segment("job", self.span(&block.ident)), self.tree.segment(name, span)];
        Ok(self.tree.block(&path, &items, self.span(block)))
    }

    fn name_of(&self, structure: &'t Structure) -> (&'t str, Span) {
        let name = match structure {
            Structure::Attribute(attribute) => &attribute.key,
            Structure::Block(block) => &block.ident,
        };
        (name.as_str(), self.span(name))
    }

    /// The one label of a block that must have one.
    fn label(&self, block: &'t Block) -> Option<(&'t str, Span)> {
        if block.labels.len() != 1 {
            let name = block.ident.as_str();
            let help = format!("write `{name} \"NAME\" {{`");
            self.refuse(
                self.span(&block.ident),
                format!("a `{name}` block takes one label"),
                Some(help),
            );
        }
        block.labels.first().map(|label| (label.as_str(), self.span(label)))
    }

    fn no_label(&self, block: &Block, help: Option<String>) {
        if let Some(label) = block.labels.first() {
            let message = format!("a `{}` block takes no label", block.ident.as_str());
            self.refuse(self.span(label), message, help.or(Some("remove it".to_owned())));
        }
    }

    /// Refuses what a block has besides these attributes and blocks.
    fn only(&self, body: &'t Body, owner: &str, attributes: &[&str], blocks: &[&str]) {
        for structure in body {
            let (name, span) = self.name_of(structure);
            if !(if matches!(structure, Structure::Block(_)) { blocks } else { attributes })
                .contains(&name)
            {
                let help = words::suggest(name, &[attributes, blocks].concat(), "it takes");
                self.advise(span, format!("a `{owner}` block has no `{name}` of this kind"), help);
            }
        }
    }

    fn repeated(&self, name: &str, span: Span, first: Span) {
        let problem = Problem::new(INVALID_HCL, format!("`{name}` may be written only once here"));
        self.machine.complain(
            problem
                .at(span, "again here")
                .also(first, "first here")
                .help("keep one, with the content of both"),
        );
    }
}
