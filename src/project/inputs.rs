//! Inputs become layers over the file. Each typed one is a small file of its own, for errors to show.

use std::path::{Path, PathBuf};

use crate::lang::data::{DataFormat, refuse_lookalikes};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Machine, Outcome, ReadAs, Record, Value};
use crate::lang::resolve::ir::{Braces, Expr, ExprKind, Field, Mode};
use crate::lang::resolve::{Name, Text, synthetic};
use crate::lang::source::{FileId, Role, Site, Span, extension};
use crate::lang::syntax::{self, ast};
use crate::nomad::hcl;

const ENVIRONMENT_PREFIX: &str = "NOMAD_VAR_";

#[derive(Clone, Default)]
pub struct Inputs {
    environment: Vec<Given>,
    pub files: Vec<PathBuf>,
    flags: Vec<Given>,
}

#[derive(Clone)]
struct Given {
    name: String,
    text: String,
    is_json: bool,
}

/// Inputs may be secrets.
impl std::fmt::Debug for Inputs {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list()
            .entries(&self.files)
            .entries(self.environment.iter().chain(&self.flags).map(|given| &given.name))
            .finish()
    }
}

impl Inputs {
    pub fn add_typed(&mut self, name: String, text: String) {
        self.flags.push(Given { name, text, is_json: false });
    }

    pub fn add_value(&mut self, name: String, value: &serde_json::Value) {
        self.flags.push(Given { name, text: value.to_string(), is_json: true });
    }

    pub fn add_file(&mut self, path: PathBuf) {
        self.files.push(path);
    }

    pub fn add_environment(&mut self, variables: impl IntoIterator<Item = (String, String)>) {
        self.environment.extend(variables.into_iter().filter_map(|(name, text)| {
            Some(Given {
                name: name.strip_prefix(ENVIRONMENT_PREFIX)?.to_owned(),
                text,
                is_json: false,
            })
        }));
    }

    /// The flags and the `NOMAD_VAR_…`, as flags alone. Those that a vars file overrides are left out.
    pub fn as_flags(
        &self,
        is_in_a_file: impl Fn(&str) -> bool,
    ) -> indexmap::IndexMap<String, String> {
        let given = self.environment.iter().filter(|it| !is_in_a_file(&it.name)).chain(&self.flags);
        given.map(|it| (it.name.clone(), it.text.clone())).collect()
    }

    /// `shared` are the layers of an environment's vars files, which only `NOMAD_VAR_…` are below.
    pub fn apply<'a>(
        &self,
        machine: &Machine<'a>,
        file: &'a Record<'a>,
        shared: &[Outcome<Value<'a>>],
    ) -> &'a Record<'a> {
        let environment = self
            .environment
            .iter()
            .map(|given| given.layer(machine, ENVIRONMENT_PREFIX, [Mode::Descend, Mode::Fallback]));
        let files = self.files.iter().map(|path| file_layer(machine, path, Site::NONE, |_| true));
        let flags = self
            .flags
            .iter()
            .map(|given| given.layer(machine, "--var ", [Mode::Define, Mode::Override]));
        environment.chain(shared.iter().copied()).chain(files).chain(flags).fold(
            file,
            |below, layer| {
                let layer = layer.unwrap_or_else(|fault| {
                    // Any input may have been in there, so none is reported as missing.
                    machine.report(fault);
                    let unknown =
                        crate::lang::eval::Data::Record(machine.unknown(fault)).at(Site::NONE);
                    machine.table(
                        [(machine.var, Site::NONE, crate::lang::eval::State::Done(unknown))],
                        Site::NONE,
                    )
                });
                layer.as_record().map_or(below, |layer| machine.with(below, layer))
            },
        )
    }
}

/// For a command that does not check `var` whole.
pub fn check_declared<'a>(machine: &Machine<'a>, root: Value<'a>) {
    if let Some(inputs) =
        root.as_record().and_then(|root| machine.lookup(root, machine.var).transpose())
    {
        machine.reporting_only(
            |code| code == Code::UndeclaredInput,
            || machine.verify_written(inputs, &[]),
        );
    }
}

fn virtual_file(machine: &Machine, name: String, text: &str) -> FileId {
    machine.sources.add_typed(format!("<{name}>").into(), machine.arena.alloc_str(text))
}

impl Given {
    fn layer<'a>(
        &self,
        machine: &Machine<'a>,
        prefix: &str,
        modes: [Mode; 2],
    ) -> Outcome<Value<'a>> {
        // The name and the value are apart, so that an error about the name cannot show a secret.
        let name_file = virtual_file(machine, format!("{prefix}{}", self.name), &self.name);
        let name_site = machine.sources.site(Span::new(name_file, 0..self.name.len()));
        let segments = machine
            .sources
            .file(name_file)
            .text
            .split('.')
            .map(|segment| machine.names.intern(segment));
        let path: Vec<(Name, Site)> =
            [machine.var].into_iter().chain(segments).map(|name| (name, name_site)).collect();

        let file = virtual_file(machine, format!("{prefix}{}", self.name), &self.text);
        let value = match self.is_json {
            true => machine.compile(file, Some(DataFormat::Json), Site::NONE)?.0,
            false => {
                let text = machine
                    .arena
                    .alloc(Text { text: machine.sources.file(file).text, masked: None });
                let site = machine.sources.site(Span::new(file, 0..self.text.len()));
                machine
                    .arena
                    .alloc(Expr { kind: ExprKind::Typed(text, spelled(machine, file)), site })
            }
        };
        machine.evaluate(synthetic::input(machine.arena, &path, modes, value), machine.top)
    }
}

/// The value that a text spells, in JSON or in the language.
fn spelled<'a>(machine: &Machine<'a>, file: FileId) -> Option<&'a Expr<'a>> {
    let text = machine.sources.file(file).text;
    let as_program = || match syntax::parse(machine.arena, file, text) {
        (ast::File { items: [], comments: [], value, .. }, problems) if problems.is_empty() => {
            value.filter(|value| is_literal(value))
        }
        _ => None,
    };
    machine.resolve_literal(
        DataFormat::Json.parse(machine.arena, file, text).ok().or_else(as_program)?,
    )
}

fn is_literal(value: &ast::Expr) -> bool {
    use ast::{Assignment, Element, ExprKind::*, Field, ItemKind, SegmentKind};
    let is_name = |segment: &ast::Segment| matches!(segment.kind, SegmentKind::Name(_));
    let is_plain_element = |element: &Element| match element {
        Element::Value(value) => is_literal(value),
        _ => false,
    };
    let is_plain_item = |item: &ast::Item| match item.kind {
        ItemKind::Field(Field {
            path,
            contract: None,
            value: Some((Assignment::Define, value)),
        }) => path.iter().all(is_name) && is_literal(value),
        _ => false,
    };
    match value.kind {
        Null | Bool(_) | Number(_) | Text(_) | Negate(ast::Expr { kind: Number(_), .. }) => true,
        List(elements) => elements.iter().all(is_plain_element),
        Record(items) => items.iter().all(is_plain_item),
        _ => false,
    }
}

/// A vars file's inputs, less those that are not `wanted`. `site` is where the file is named.
pub fn file_layer<'a>(
    machine: &Machine<'a>,
    path: &Path,
    site: Site,
    mut wanted: impl FnMut(&Field<'a>) -> bool,
) -> Outcome<Value<'a>> {
    let format = DataFormat::of(path);
    let is_hcl = matches!(&*extension(path), "" | "hcl" | "vars" | "var" | "tfvars");
    if format.is_none() && !is_hcl {
        let message = format!(
            "cannot read `{}`: a vars file must end in `.json`, `.yaml`, `.yml`, `.toml`, `.hcl` or `.vars`",
            path.display()
        );
        return Err(
            machine.fault(Problem::new(Code::Input, message).at(machine.span(site), "here"))
        );
    }
    let file = machine.read(path, Role::User, site)?;
    let text = machine.sources.file(file).text;
    let format =
        if extension(path).is_empty() { super::kinds::vars_format(machine, file) } else { format };
    // Until a file is understood, any of it may be a secret.
    let whole = machine.sources.site(Span::new(file, 0..text.len()));
    let program = machine.resolve_once(file, ReadAs::Inputs, || match format {
        Some(DataFormat::Yaml)
            if let Err(problem) = refuse_lookalikes(machine.arena, file, text) =>
        {
            Err(machine.fault(problem))
        }
        Some(_) => machine.program(file, format, Site::NONE),
        None => hcl::read_values(machine, file).map(|values| machine.resolve_value(values)),
    });
    let program = program.inspect_err(|_| machine.hide(whole.into()))?;
    let (document, env) = machine.start(program, machine.top);
    let braces = match document.kind {
        ExprKind::Braces(braces) => {
            let fields = braces.fields.iter().filter(|it| wanted(it)).map(|it| Field { ..*it });
            let fields = machine.arena.alloc_slice_fill_iter(Vec::from_iter(fields));
            synthetic::as_inputs(
                machine.arena,
                &Braces { fields, ..*braces },
                Mode::Override,
                format.is_none(),
            )
        }
        ExprKind::Null => return Ok(machine.table([], Site::NONE)),
        _ => {
            let problem =
                Problem::new(Code::Input, "a vars file must map each input's name to its value");
            return Err(
                machine.fault(problem.at(machine.span(document.site), "this is not a mapping"))
            );
        }
    };
    let inputs = machine.arena.alloc(Expr { kind: ExprKind::Braces(braces), site: document.site });
    machine.evaluate(
        synthetic::input(machine.arena, &[(machine.var, document.site)], [Mode::Define; 2], inputs),
        env,
    )
}

/// Keeps the value of a vars file's entry out of excerpts.
pub fn hide_value(machine: &Machine, entry: &Field) {
    for step in entry.steps {
        if let crate::lang::resolve::ir::Step::Write(write) = step {
            machine.hide(write.value.site.into());
        }
    }
}
