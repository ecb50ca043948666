//! The `jobc` command. It uses only the library's public API.

mod arguments;
mod build;
mod changes;
mod check;
mod commands;
mod connection;
mod counts;
mod diff;
mod drafts;
mod failure;
mod files;
mod fleet;
mod fmt;
mod folders;
mod formats;
mod help;
mod import;
mod impure;
mod init;
mod inspect;
mod markdown;
mod options;
mod output;
mod placement;
mod plan;
mod release;
mod render;
mod report;
mod rules;
mod run;
mod stop;
mod streams;
mod terminal;
mod update;
mod usage;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::failure::Failure;

fn main() -> ExitCode {
    let outcome = match Arguments::try_parse() {
        Ok(arguments) => run(arguments.command),
        Err(mistake) if mistake.use_stderr() => return usage::refuse(mistake),
        Err(help) => output::written(usage::reworded(help).print()),
    };
    outcome.map_or_else(Failure::finish, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Build { selection, out_dir, options } => {
            build::build(&selection, out_dir.as_deref(), &options)
        }
        Command::Graph { selection, format, options } => {
            commands::graph(&selection, format, &options)
        }
        Command::Check(arguments) => check::check(&arguments),
        Command::Import(arguments) => import::import(&arguments),
        Command::Lsp { lenient, editor, root, .. } => commands::lsp(lenient, editor, &root),
        Command::Explain(arguments) => inspect::explain(&arguments),
        Command::Doc(arguments) => inspect::doc(&arguments),
        Command::Rules { name } => rules::rules(name.as_deref()),
        Command::Render(arguments) => render::render(&arguments),
        Command::Plan(arguments) => plan::plan(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Rollback(arguments) => run::rollback::rollback(&arguments),
        Command::Stop(arguments) => stop::stop(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Update(arguments) => update::update(&arguments),
        Command::Init(arguments) => init::init(&arguments),
        Command::Completions { shell } => commands::completions(shell),
        Command::Fmt(arguments) => fmt::run(&arguments),
        Command::Test { paths, update, options } => commands::test(&paths, update, &options),
        Command::Eval { file, expression, format, options } => {
            commands::eval(&file, expression.as_deref(), format, &options)
        }
    }
}
