//! The public entry: a file, its policies and its inputs in; JSON or diagnostics out.

mod across;
mod check;
mod definitions;
mod deploying;
mod environments;
pub(crate) mod examine;
mod fixing;
mod format;
mod import;
mod inputs;
mod inspect;
mod job_files;
mod jobs;
mod julia;
mod kinds;
mod listing;
mod moving;
mod output;
mod parallel;
mod reading;
mod render;
mod rule_pages;
mod rules;
mod serialize;
mod settings;
mod submission;
mod testing;
mod trees;
mod types;
mod variants;
mod vendor;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use indexmap::IndexMap;

pub use across::GraphFormat;
pub use deploying::DeploymentSettings;
pub use fixing::{AppliedFix, Fixed, FixedFile};
pub use import::Imported;
pub use listing::Listing;
pub use output::{Compiled, Error, Job, Json, OutputFormat};
pub use render::Rendered;
pub use rules::rules;
pub use testing::Tested;
pub(crate) use testing::is_named_as_tests;
pub use vendor::{GitSource, LockedLibrary, Vendor};

use self::inputs::Inputs;
use self::settings::{Environment, Project};
use self::types::Purpose;
use crate::lang::diagnostic::{Code, Diagnostic, Problem};
use crate::lang::eval::{
    Data, Hashes, ImpureFunctions, Limits, Machine, Outcome, Place, Record, Runaways, Settings,
    State, Value, new_arena,
};
use crate::lang::source::{DiskLoader, Loader, Role};
use crate::lang::stack::with_room;
use crate::nomad::HOST;
use crate::nomad::version::NomadVersion;

/// Builds, checks and evaluates files.
///
/// It holds only settings: each call frees all its memory when it returns. But it hashes the copy
/// of a git library once, so only a new compiler notices a later change to that copy.
#[derive(Clone, Debug)]
pub struct Compiler<L = DiskLoader> {
    pub(crate) loader: L,
    inputs: Inputs,
    policies: Vec<PathBuf>,
    libraries: IndexMap<String, PathBuf>,
    /// The name of the chosen environment.
    chosen: Option<String>,
    lenient: bool,
    nomad: Option<NomadVersion>,
    matrix: bool,
    /// Whether one file is always checked against its project's others, and with limits on that work.
    pub(crate) is_for_an_editor: bool,
    /// Set only by the language server, whose checks share the summaries of a project's other jobs.
    pub(crate) remembered: Option<Arc<across::Remembered>>,
    allows_missing_files: bool,
    impure_functions: Option<ImpureFunctions>,
    limits: Limits,
    pub(crate) cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
    /// Set only within a call that reads many files.
    runaways: Option<Arc<Runaways>>,
    hashes: Arc<Hashes>,
}

impl Compiler {
    /// A compiler that reads files from disk.
    pub fn new() -> Compiler {
        Compiler::with_loader(DiskLoader)
    }
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler::new()
    }
}

impl<L: Loader> Compiler<L> {
    /// A compiler that reads every file through this loader.
    pub fn with_loader(loader: L) -> Compiler<L> {
        Compiler {
            loader,
            inputs: Inputs::default(),
            policies: Vec::new(),
            libraries: IndexMap::new(),
            chosen: None,
            lenient: false,
            nomad: None,
            matrix: false,
            is_for_an_editor: false,
            remembered: None,
            allows_missing_files: false,
            impure_functions: None,
            limits: Limits::default(),
            cancelled: Arc::default(),
            deadline: None,
            runaways: None,
            hashes: Arc::default(),
        }
    }

    /// The same settings, over other files.
    pub(crate) fn reading<M>(&self, loader: M) -> Compiler<M> {
        Compiler {
            loader,
            inputs: self.inputs.clone(),
            policies: self.policies.clone(),
            libraries: self.libraries.clone(),
            chosen: self.chosen.clone(),
            lenient: self.lenient,
            nomad: self.nomad,
            matrix: self.matrix,
            is_for_an_editor: self.is_for_an_editor,
            remembered: self.remembered.clone(),
            allows_missing_files: self.allows_missing_files,
            impure_functions: self.impure_functions,
            limits: self.limits,
            cancelled: self.cancelled.clone(),
            deadline: self.deadline,
            runaways: self.runaways.clone(),
            hashes: Arc::default(),
        }
    }

    /// The same settings over the same files, whose git libraries need no second hash.
    fn borrowed(&self) -> Compiler<&L> {
        Compiler { hashes: self.hashes.clone(), ..self.reading(&self.loader) }
    }

    /// Sets an input as `--var NAME=TEXT` does. The name may be a path, such as `db.port`.
    #[must_use]
    pub fn var(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.inputs.add_typed(name.into(), text.into());
        self
    }

    /// Sets an input to exactly this value.
    #[must_use]
    pub fn var_value(mut self, name: impl Into<String>, value: &serde_json::Value) -> Self {
        self.inputs.add_value(name.into(), value);
        self
    }

    /// Sets inputs from a JSON, YAML, TOML or HCL file. Later files win, and single inputs win over all.
    #[must_use]
    pub fn var_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.inputs.add_file(path.into());
        self
    }

    /// Takes the `NOMAD_VAR_…` among these variables as inputs that replace only defaults.
    #[must_use]
    pub fn environment(mut self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        self.inputs.add_environment(variables);
        self
    }

    /// Merges a file into the program with `&`, after the policies of `jobc.toml`.
    #[must_use]
    pub fn policy(mut self, path: impl Into<PathBuf>) -> Self {
        self.policies.push(path.into());
        self
    }

    /// Makes `import "@name/…"` look in this folder of the loader's, whatever `jobc.toml` says.
    #[must_use]
    pub fn library(mut self, name: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        self.libraries.insert(name.into(), folder.into());
        self
    }

    /// Turns into warnings the errors that Nomad's server would not raise.
    #[must_use]
    pub fn lenient(mut self, lenient: bool) -> Self {
        self.lenient = lenient;
        self
    }

    /// Checks jobs for this release of Nomad, whatever `jobc.toml` says.
    #[must_use]
    pub fn nomad(mut self, version: NomadVersion) -> Self {
        self.nomad = Some(version);
        self
    }

    /// Makes `check` also try each value of each enum and Bool input, one input at a time.
    #[must_use]
    pub fn matrix(mut self, matrix: bool) -> Self {
        self.matrix = matrix;
        self
    }

    /// Makes the content of a missing text or data file an unknown value. [`Compiler::check`] and
    /// [`Compiler::definitions`] then warn, and go on with the rest of the job.
    #[must_use]
    pub fn allow_missing_files(mut self, allow: bool) -> Self {
        self.allows_missing_files = allow;
        self
    }

    /// Computes the calls in an HCL job whose results the files do not decide. Without this they are
    /// unknown values, and such a job cannot be built.
    ///
    /// `compute` gets a function's name and arguments, and gives its result or why there is none:
    /// `uuidv4` with no argument, `bcrypt` with a text and a cost, and `pathexpand` with `~`.
    #[must_use]
    pub fn impure_functions(
        mut self,
        compute: fn(&str, &[&str]) -> Result<String, String>,
    ) -> Self {
        self.impure_functions = Some(compute);
        self
    }

    /// Stops each evaluation, with an error, after this many steps.
    #[must_use]
    pub fn step_limit(mut self, steps: u64) -> Self {
        self.limits.steps = steps;
        self
    }

    /// Sets every limit, that of [`Compiler::step_limit`] included.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Stops each evaluation, with an error, soon after any thread sets this flag.
    #[must_use]
    pub fn cancelled_by(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancelled = flag;
        self
    }

    /// Stops each evaluation, with an error, soon after this time. Nothing else reads a clock.
    #[must_use]
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.deadline = Some(deadline);
        self
    }

    /// Checks every job in a file, and gives each as Nomad's JSON. There is at least one.
    pub fn build(&self, path: impl AsRef<Path>) -> Compiled<Vec<Job>> {
        let path = path.as_ref();
        self.run(path, |machine, project| {
            jobs::build(machine, self.job_file(machine, project, path)?)
        })
    }

    /// A file's value with no Nomad schema, or that of an expression which sees the file's fields.
    ///
    /// The policies of `jobc.toml` are about jobs, and do not apply.
    pub fn eval(&self, path: impl AsRef<Path>, expression: Option<&str>) -> Compiled<Json> {
        let Compiled { value, diagnostics } = self.eval_as(path, expression, OutputFormat::Json);
        Compiled { value: value.map(Json::new), diagnostics }
    }

    /// The same value as [`Compiler::eval`] gives, as the text of a file.
    pub fn eval_as(
        &self,
        path: impl AsRef<Path>,
        expression: Option<&str>,
        format: OutputFormat,
    ) -> Compiled<String> {
        self.run(path.as_ref(), |machine, project| {
            let environment =
                self.environment_of(machine, project, path.as_ref())?.map(|it| (it, path.as_ref()));
            let load = || machine.load(path.as_ref(), Role::User);
            let root = self.root_in(machine, load, None, &self.policies, environment);
            types::check(machine, path.as_ref(), &self.policies, Purpose::Value);
            let root = root?;
            let value = expression.map_or(Ok(root), |expression| {
                let text = machine.arena.alloc_str(expression);
                let file = machine.sources.add("<expression>".into(), text, Role::User);
                machine.evaluate_within(file, root.as_record().unwrap_or(machine.merge(&[])))
            });
            machine.verify(value, Place::Nowhere);
            let text = value.and_then(|value| format.write(machine, value));
            // Last, since what this passes over can no longer be reported.
            if expression.is_some() {
                inputs::check_declared(machine, root);
            }
            text
        })
    }

    fn job_file<'a>(
        &self,
        machine: &Machine<'a>,
        project: &Project,
        path: &Path,
    ) -> Outcome<Value<'a>> {
        let root = self.unchecked_job_file(machine, project, path);
        types::check(machine, path, &self.policies_in(project), Purpose::Jobs);
        root
    }

    fn unchecked_job_file<'a>(
        &self,
        machine: &Machine<'a>,
        project: &Project,
        path: &Path,
    ) -> Outcome<Value<'a>> {
        self.as_job_file(machine, project, path, || job_files::load(machine, path))
    }

    fn as_job_file<'a>(
        &self,
        machine: &Machine<'a>,
        project: &Project,
        path: &Path,
        load: impl FnOnce() -> Outcome<Value<'a>>,
    ) -> Outcome<Value<'a>> {
        let (schema, policies) = (jobs::schema(machine)?.as_record(), self.policies_in(project));
        let environment = self.environment_of(machine, project, path)?;
        self.root_in(machine, load, schema, &policies, environment.map(|it| (it, path)))
    }

    fn policies_in(&self, project: &Project) -> Vec<PathBuf> {
        [&project.policies[..], &self.policies].concat()
    }

    /// `(schema & file & policies) with inputs`
    fn root<'a>(
        &self,
        machine: &Machine<'a>,
        load: impl FnOnce() -> Outcome<Value<'a>>,
        schema: Option<&'a Record<'a>>,
        policies: &[PathBuf],
    ) -> Outcome<Value<'a>> {
        self.root_in(machine, load, schema, policies, None)
    }

    /// The same with an environment's overlays on the file, and its vars files among the inputs.
    fn root_in<'a>(
        &self,
        machine: &Machine<'a>,
        load: impl FnOnce() -> Outcome<Value<'a>>,
        schema: Option<&'a Record<'a>>,
        policies: &[PathBuf],
        environment: Option<(&Environment, &Path)>,
    ) -> Outcome<Value<'a>> {
        machine.root.set(State::Busy);
        let root = load().and_then(|file| {
            let Some(record) = file.as_record() else { return Ok(file) };
            let policies = Vec::from_iter(policies.iter().map(|it| load_policy(machine, it)));
            let assemble = |own, shared: Option<&[Outcome<Value<'a>>]>| {
                let parts =
                    Vec::from_iter(schema.into_iter().chain([own]).chain(policies.iter().copied()));
                let bare = machine.merge(&parts);
                let root = shared.map_or(bare, |shared| self.inputs.apply(machine, bare, shared));
                root.place.set(Place::Root);
                let root = Data::Record(root).at(file.origin);
                machine.root.set(State::Done(root));
                root
            };
            match environment {
                Some((environment, path)) => {
                    environments::apply(machine, environment, path, record, assemble)
                }
                None => Ok(assemble(record, Some(&[]))),
            }
        });
        machine.root.set(root.into());
        root
    }

    fn run<T>(
        &self,
        path: &Path,
        work: impl for<'a> FnOnce(&Machine<'a>, &Project) -> Outcome<T>,
    ) -> Compiled<T> {
        self.run_as(path, self.lenient, work)
    }

    fn run_as<T>(
        &self,
        path: &Path,
        lenient: bool,
        work: impl for<'a> FnOnce(&Machine<'a>, &Project) -> Outcome<T>,
    ) -> Compiled<T> {
        self.with_machine(lenient, |machine| run_on(machine, path, work))
    }

    fn with_machine<T>(
        &self,
        lenient: bool,
        work: impl for<'a> FnOnce(&mut Machine<'a>) -> T,
    ) -> T {
        let arena = new_arena();
        let settings = Settings {
            loader: &self.loader,
            host: &HOST,
            libraries: Default::default(),
            given_libraries: &self.libraries,
            hashes: &self.hashes,
            levels: Default::default(),
            target: self.nomad.map(|version| version.0),
            project_target: None,
            lenient,
            limits: self.limits,
            cancelled: &self.cancelled,
            deadline: self.deadline,
            runaways: self.runaways.as_deref(),
            allows_missing_files: self.allows_missing_files,
            impure_functions: self.impure_functions,
        };
        with_room(|| work(&mut Machine::new(&arena, settings)))
    }
}

fn run_on<'a, T>(
    machine: &mut Machine<'a>,
    path: &Path,
    work: impl FnOnce(&Machine<'a>, &Project) -> Outcome<T>,
) -> Compiled<T> {
    let value = Project::find(machine, path).and_then(|project| {
        project.configure(machine);
        machine.all::<(), ()>(project.vendors.iter().map(|it| it.verify(machine)))?;
        let value = work(machine, &project);
        project.check_rule_names(machine);
        value
    });
    finish(machine, value)
}

fn finish<T>(machine: &Machine, value: Outcome<T>) -> Compiled<T> {
    let value = value.map_err(|fault| machine.report(fault)).ok();
    machine.run_deferred_checks();
    // Work that passes over errors, as `doc` does, may have been cut short without one.
    if let Some(problem) = machine.settings.interruption().filter(|_| machine.error_count() == 0) {
        machine.complain(problem);
    }
    let mut diagnostics = machine.diagnostics();
    job_files::fold_placeholders(machine, &mut diagnostics);
    Compiled { value: value.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)), diagnostics }
}

/// A policy that cannot be read is reported, and the rest is still checked.
fn load_policy<'a>(machine: &Machine<'a>, path: &Path) -> &'a Record<'a> {
    let policy = machine.load(path, Role::Policy).and_then(|policy| {
        let problem = Problem::new(
            Code::Kind,
            format!("a policy must be a record, but this is {}", policy.kind()),
        );
        policy
            .as_record()
            .ok_or_else(|| machine.fault(problem.at(machine.span(policy.site()), "here")))
    });
    policy.unwrap_or_else(|fault| {
        machine.report(fault);
        machine.merge(&[])
    })
}
