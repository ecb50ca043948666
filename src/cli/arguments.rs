//! The command line.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::folders::Selection;
use crate::options::{GraphFormat, Options, Root, ValueFormat};

/// Compiles a small typed language to Nomad job JSON.
#[derive(Parser)]
#[command(name = "jobc", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print a job as JSON for `nomad job run -json`
    #[command(
        after_help = "Examples:\n  jobc build deploy.jl --var tag=1.10 > job.json\n  jobc build jobs/ --env prod --out-dir out"
    )]
    Build {
        #[command(flatten)]
        selection: Selection,
        /// Write each job to DIR/NAME.json
        #[arg(long, value_name = "DIR")]
        out_dir: Option<PathBuf>,
        #[command(flatten)]
        options: Options,
    },
    /// Report errors and warnings
    #[command(
        after_help = "Examples:\n  jobc check jobs/ --policy policy.jl\n  jobc check jobs/ --fix"
    )]
    Check(crate::check::CheckArguments),
    /// Compare two versions of a job, or two folders of jobs, and say what would restart
    #[command(
        after_help = "Examples:\n  jobc diff shop.nomad.hcl shop.jl\n  jobc diff jobs/ --rev main --exit-code\n  jobc diff jobs/ --env staging --env prod",
        mut_arg("env", crate::diff::DiffArguments::repeatable),
        mut_arg("lenient", |always_so| always_so.hide(true))
    )]
    Diff(crate::diff::DiffArguments),
    /// Print a job's templates as a node would write them
    #[command(
        after_help = "Examples:\n  jobc render deploy.jl --write-sample sample.yaml\n  jobc render deploy.jl --sample sample.yaml"
    )]
    Render(crate::render::RenderArguments),
    /// Draw which job uses which job's services and volumes
    #[command(after_help = "Example:\n  jobc graph jobs/ --format dot | dot -Tsvg > jobs.svg")]
    Graph {
        #[command(flatten)]
        selection: Selection,
        /// How the graph is written
        #[arg(long, value_name = "FORMAT", default_value = "mermaid")]
        format: GraphFormat,
        #[command(flatten)]
        options: Options,
    },
    /// Show a field's value, and each line that set or constrained it
    #[command(after_help = "Example:\n  jobc explain deploy.jl job.shop.group.web.count")]
    Explain(crate::inspect::ExplainArguments),
    /// Show the documentation of a block, a function or your own library
    #[command(
        override_usage = "jobc doc [OPTIONS] [FILE] [PATH]",
        after_help = "Examples:\n  jobc doc stanza.check\n  jobc doc driver.docker\n  jobc doc std.join\n  jobc doc lib.jl web"
    )]
    Doc(crate::inspect::DocArguments),
    /// List the rules with their levels, or explain one with examples
    #[command(after_help = "Examples:\n  jobc rules\n  jobc rules unknown-port-label")]
    Rules {
        /// The rule, as a report names it in square brackets
        name: Option<String>,
    },
    /// Lay out .jl files in the standard style
    #[command(after_help = "Example:\n  jobc fmt --check jobs/")]
    Fmt(crate::fmt::FmtArguments),
    /// Print a Nomad HCL or JSON job as .jl, after building both to compare them
    #[command(
        after_help = "Examples:\n  jobc import shop.nomad.hcl > shop.jl\n  jobc import nomad/ --out-dir jobs/\n  jobc import --from-cluster --out-dir jobs/",
        mut_arg("lenient", |always_so| always_so.hide(true)),
        mut_arg("policies", |unused| unused.hide(true)),
        mut_arg("env", |unused| unused.hide(true))
    )]
    Import(crate::import::ImportArguments),
    /// Run the tests in *.test.jl files
    #[command(
        after_help = "Example:\n  jobc test platform/",
        mut_arg("policies", |unused| unused.hide(true)),
        mut_arg("env", |unused| unused.hide(true))
    )]
    Test {
        /// Files of tests, or folders of them
        #[arg(value_name = "FILE|DIR", default_value = ".")]
        paths: Vec<PathBuf>,
        /// Write each snapshot anew, and remove those that no test has
        #[arg(long)]
        update: bool,
        #[command(flatten)]
        options: Options,
    },
    /// Print any file's value, with no Nomad schema
    #[command(after_help = "Example:\n  jobc eval deploy.jl -e 'keys(job.shop.group)'")]
    Eval {
        /// A .jl, JSON, YAML, TOML or HCL file, or - for standard input
        file: PathBuf,
        /// Print this instead; it sees the file's fields
        #[arg(short, long, allow_hyphen_values = true)]
        expression: Option<String>,
        /// How the value is printed
        #[arg(long, value_name = "FORMAT", default_value = "json")]
        format: ValueFormat,
        #[command(flatten)]
        options: Options,
    },
    /// Ask a cluster what running the jobs of a file or a project would change
    #[command(
        after_help = "Examples:\n  jobc plan deploy.jl --var tag=1.10\n  jobc plan . --env prod --format markdown"
    )]
    Plan(crate::plan::PlanArguments),
    /// Register jobs on a cluster, and watch them until they are up or have failed
    #[command(
        after_help = "Examples:\n  jobc run deploy.jl --var tag=1.10 --promote\n  jobc run . --env prod --parallel 4 --prune"
    )]
    Run(crate::run::RunArguments),
    /// Stop jobs on a cluster, by their files or by name
    #[command(
        after_help = "Examples:\n  jobc stop deploy.jl --purge\n  jobc stop --job shop",
        mut_arg("paths", |paths| paths.required(false).required_unless_present("patterns"))
    )]
    Stop(crate::stop::StopArguments),
    /// Fetch git libraries into vendor/, write jobc.lock, and say which jobs that changes
    #[command(
        after_help = "Examples:\n  jobc update\n  jobc update shared --var tag=1.10",
        mut_arg("lenient", |always_so| always_so.hide(true)),
        mut_arg("deny_warnings", |unused| unused.hide(true))
    )]
    Update(crate::update::UpdateArguments),
    /// Take a job on a cluster back to an earlier version, and watch it
    #[command(
        after_help = "Examples:\n  jobc rollback --job shop\n  jobc rollback --job shop --to 4",
        mut_args(|it| match it.get_id().as_str() {
            "vars" | "var_files" | "policies" | "nomad" | "lenient" | "allow_missing_files" | "deny_warnings" | "raise_limits" => it.hide(true),
            _ => it,
        })
    )]
    Rollback(crate::run::rollback::RollbackArguments),
    /// Write a commented deploy.jl and jobc.toml to start from
    #[command(
        after_help = "Examples:\n  jobc init jobs/\n  jobc init --from-cluster --env prod",
        mut_group("Connection", |flags| flags.requires("from_cluster"))
    )]
    Init(crate::init::InitArguments),
    /// Print a script that completes jobc's commands and flags in a shell
    #[command(
        after_help = "Example:\n  jobc completions bash > ~/.local/share/bash-completion/completions/jobc"
    )]
    Completions { shell: clap_complete::Shell },
    /// Serve an editor, with the Language Server Protocol on standard input and output
    #[command(after_help = "Example, as the command that an editor starts:\n  jobc lsp")]
    Lsp {
        /// Only warn of mistakes that Nomad's server would take
        #[arg(long)]
        lenient: bool,
        /// Some editors pass this, and it is the only transport
        #[arg(long, hide = true)]
        stdio: bool,
        /// Stop when this process, the editor's, has ended
        #[arg(long = "clientProcessId", value_name = "PID")]
        editor: Option<u32>,
        #[command(flatten)]
        root: Root,
    },
}
