//! The jobs that `plan`, `run` and `stop` are given: built, checked, in order, and with their cluster.

pub mod inventory;
mod order;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Args;
use jobc::cluster::{Client, Target};
use jobc::{Compiled, Compiler, Definition, DeploymentSettings, Job, Loader, NomadVersion};

use self::inventory::Inventory;
use crate::build;
use crate::connection::Connection;
use crate::failure::Failure;
use crate::files::CommandLoader;
use crate::folders::{self, Selection};
use crate::options::Options;
use crate::release::{Built, build_for_servers};
use crate::report::accept;

/// How many jobs the cluster is asked about at once.
const MOST_QUESTIONS: usize = 8;

#[derive(Args)]
pub struct ClusterArguments {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub connection: Connection,
}

pub struct Member {
    pub file: PathBuf,
    pub job: Job,
    pub target: Target,
    pub definition: Definition,
    /// The members that must succeed first. Each stands before this one.
    pub waits_for: Vec<usize>,
}

pub struct Fleet {
    pub compiler: Compiler<CommandLoader>,
    /// None if neither `--nomad` nor the servers tell it.
    pub release: Option<NomadVersion>,
    pub client: Client,
    pub members: Vec<Member>,
    files: Vec<PathBuf>,
    settings: Vec<DeploymentSettings>,
}

impl ClusterArguments {
    /// Nothing is asked of a cluster before its address has passed the environment's guard.
    /// With `for_servers`, the jobs are checked for the servers' release.
    pub fn open(&self, for_servers: bool) -> Result<Fleet, Failure> {
        let ClusterArguments { selection, options, connection } = self;
        let compiler = options.builder(&selection.paths)?;
        let files = build::chosen_files(&compiler, selection, options)?;
        let settings = accept_errors(compiler.deployment_settings(&files), options)?;
        connection.guard(&settings)?;

        let build = |compiler: &Compiler<_>| compiler.build_with_definitions(&files);
        let Built { compiler, release, compiled } = match options.nomad {
            None if for_servers => build_for_servers(compiler, connection.settings(), build),
            release => Built { compiled: build(&compiler), compiler, release },
        };
        let mut jobs = accept(compiled, options)?;
        build::keep_chosen(&mut jobs, selection, |it| &it.1)?;
        let member = |(file, job, definition)| {
            Ok(Member {
                file,
                target: connection.target(Job::clone(&job))?,
                job,
                definition,
                waits_for: Vec::new(),
            })
        };
        let members = jobs.into_iter().map(member).collect::<Result<Vec<_>, Failure>>()?;
        let place = |it: &Target| {
            [it.region.clone().unwrap_or_default(), it.namespace.clone(), it.id.clone()]
        };
        build::refuse_twins(
            members.iter().map(|it| (&it.file, &it.target.name, place(&it.target))),
        )?;
        Ok(Fleet {
            members: order::arranged(members, &settings)?,
            client: connection.client()?,
            compiler,
            release,
            files,
            settings,
        })
    }
}

/// As [`accept`], but a report for programs is printed only if it fails.
pub fn accept_errors<T>(compiled: Compiled<T>, options: &Options) -> Result<T, Failure> {
    match compiled.value {
        Some(value) => Ok(value),
        None => accept(compiled, options),
    }
}

impl Fleet {
    /// The name of the one project that all the files belong to, and its folder.
    fn project(&self) -> Option<&(String, PathBuf)> {
        let first = self.settings.first()?.name.as_ref()?;
        self.settings
            .iter()
            .all(|it| it.name.as_ref().is_some_and(|it| it.0 == first.0))
            .then_some(first)
    }

    /// None unless the project has a name.
    pub fn inventory(&self, arguments: &ClusterArguments) -> Option<Inventory> {
        let mut settings = arguments.connection.settings();
        settings.namespace = self.settings[0].namespace.clone().or(settings.namespace);
        Inventory::new(&self.project()?.0, arguments.options.environment().as_deref(), &settings)
    }

    /// Why these may not be all the jobs of a named project, if that is so.
    pub fn why_not_whole(&self, arguments: &ClusterArguments) -> Option<String> {
        let Some((_, folder)) = self.project() else {
            return Some(
                "needs the project's `name` in jobc.toml, and files of that one project".to_owned(),
            );
        };
        if !arguments.selection.patterns.is_empty() || arguments.selection.lone_file().is_some() {
            return Some("needs the whole project, and not one file or `--job`".to_owned());
        }
        let (root, compiler) = (&arguments.options.root, &self.compiler);
        let folder = PathBuf::from(".").join(folder);
        let (Ok(disk), Ok(all)) =
            (root.disk(), folders::below(&folder, root, |it| compiler.is_checkable(it)))
        else {
            return Some(format!("needs the whole project, but {folder:?} cannot be read"));
        };
        let given = HashSet::<_>::from_iter(self.files.iter().map(|it| disk.canonical(it)));
        let others = all.iter().zip(compiler.in_chosen_environment(&all));
        let others = Vec::from_iter(
            others
                .filter(|(it, is_in)| *is_in && !given.contains(&disk.canonical(it)))
                .map(|it| it.0.clone()),
        );
        let mut names = others.iter().zip(compiler.job_names(&others));
        let (file, _) =
            names.find(|(_, names)| names.as_ref().is_none_or(|all| !all.is_empty()))?;
        Some(format!(
            "needs the whole project, but {file:?} was left out; give the folder {folder:?}"
        ))
    }

    /// The results of some work on each member, several at a time.
    pub fn ask_of_each<T: Send>(&self, work: impl Fn(&Member) -> T + Sync) -> Vec<T> {
        several_at_once(&self.members, work)
    }
}

/// The results are in the order of the jobs.
pub fn several_at_once<J: Sync, T: Send>(jobs: &[J], work: impl Fn(&J) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(turns.map_while(|number| Some((number, work(jobs.get(number)?)))))
    };
    let mut results = std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, take_turns).ok();
        let others = Vec::from_iter((1..MOST_QUESTIONS.min(jobs.len())).filter_map(spawn));
        let mut results = take_turns();
        results.extend(
            others
                .into_iter()
                .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        results
    });
    results.sort_by_key(|it| it.0);
    results.into_iter().map(|it| it.1).collect()
}
