//! `jobc build` beside `nomad job run -output` and `cue export`, as whole processes.
//!
//! `docs/performance.md` has the method and the figures.

mod workload;

use std::error::Error;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const GROUPS: [usize; 3] = [1, 100, 1000];
const DEFAULT_RUNS: usize = 11;

struct Tool {
    name: &'static str,
    /// The environment variable that names another binary.
    variable: &'static str,
    default_program: &'static str,
    arguments: &'static [&'static str],
    file: &'static str,
    template: &'static str,
}

/// Ratios are to the first.
const TOOLS: [Tool; 3] = [
    Tool {
        name: "jobc",
        variable: "JOBC",
        default_program: env!("CARGO_BIN_EXE_jobc"),
        arguments: &["build"],
        file: "deploy.jl",
        template: include_str!("templates/deploy.jl.in"),
    },
    Tool {
        name: "nomad",
        variable: "NOMAD_BIN",
        default_program: "nomad",
        arguments: &["job", "run", "-output"],
        file: "deploy.nomad.hcl",
        template: include_str!("templates/deploy.nomad.hcl.in"),
    },
    Tool {
        name: "cue",
        variable: "CUE_BIN",
        default_program: "cue",
        arguments: &["export"],
        file: "deploy.cue",
        template: include_str!("templates/deploy.cue.in"),
    },
];

impl Tool {
    fn program(&self) -> OsString {
        env::var_os(self.variable).unwrap_or_else(|| self.default_program.into())
    }

    /// Runs `command`, which ends in this tool's program, on the tool's file.
    fn run(&self, command: &mut Command, folder: &Path, hint: &str) -> Result<Vec<u8>> {
        // Nothing of the developer's cluster or job variables reaches the tools.
        command
            .env_clear()
            .envs(["PATH", "HOME"].map(|name| (name, env::var_os(name).unwrap_or_default())));
        command.args(self.arguments).arg(folder.join(self.file));
        let program = command.get_program().display().to_string();
        let output =
            command.output().map_err(|error| format!("cannot run {program}: {error}; {hint}"))?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(format!("{program} failed ({}):\n{complaint}", output.status).into());
        }
        Ok(output.stdout)
    }

    fn hint(&self) -> String {
        format!("put `{}` on PATH, or set {}", self.name, self.variable)
    }

    /// Writes the tool's file, and makes sure that the tool builds the whole job from it.
    fn warm_up(&self, folder: &Path, groups: usize) -> Result<()> {
        fs::write(folder.join(self.file), workload::render(self.template, groups))?;
        let printed = self.run(&mut Command::new(self.program()), folder, &self.hint())?;
        let document: serde_json::Value = serde_json::from_slice(&printed)
            .map_err(|error| format!("{} printed no JSON: {error}", self.name))?;
        match document["Job"]["TaskGroups"].as_array().map_or(0, Vec::len) {
            built if built == groups => Ok(()),
            built => Err(format!("{} built {built} groups of {groups}", self.name).into()),
        }
    }

    fn wall_time(&self, folder: &Path) -> Result<Duration> {
        let start = Instant::now();
        self.run(Command::new(self.program()).stdout(Stdio::null()), folder, &self.hint())?;
        Ok(start.elapsed())
    }

    /// In KiB. This is a run of its own, so that starting `time` counts in nobody's wall time.
    fn peak_memory(&self, folder: &Path) -> Result<u32> {
        let report = folder.join("memory");
        let mut time = Command::new(env::var_os("TIME_BIN").unwrap_or_else(|| "time".into()));
        time.args(["--format=%M", "--output"]).arg(&report).arg(self.program());
        self.run(time.stdout(Stdio::null()), folder, "put GNU `time` on PATH, or set TIME_BIN")?;
        Ok(fs::read_to_string(report)?.trim().parse()?)
    }
}

#[derive(Default)]
struct Samples {
    times: Vec<Duration>,
    memories: Vec<u32>,
}

impl Samples {
    /// Milliseconds and MiB.
    fn medians(mut self) -> (f64, f64) {
        self.times.sort();
        self.memories.sort();
        let middle = self.times.len() / 2;
        (self.times[middle].as_secs_f64() * 1000.0, f64::from(self.memories[middle]) / 1024.0)
    }
}

/// The tools take turns, so that a change in the machine's load falls on all of them.
fn measure(groups: usize, runs: usize) -> Result<[Samples; TOOLS.len()]> {
    let folder = tempfile::tempdir()?;
    TOOLS.iter().try_for_each(|tool| tool.warm_up(folder.path(), groups))?;
    let mut samples: [Samples; TOOLS.len()] = Default::default();
    for _ in 0..runs {
        for (tool, samples) in TOOLS.iter().zip(&mut samples) {
            samples.times.push(tool.wall_time(folder.path())?);
            samples.memories.push(tool.peak_memory(folder.path())?);
        }
    }
    Ok(samples)
}

fn runs() -> Result<usize> {
    let Ok(text) = env::var("RUNS") else { return Ok(DEFAULT_RUNS) };
    let runs = text.parse().ok().filter(|runs| runs % 2 == 1);
    Ok(runs.ok_or("RUNS must be an odd number, so that one run is the median")?)
}

fn print_table() -> Result<()> {
    let runs = runs()?;
    println!("Medians of {runs} runs; jobc is {}\n", TOOLS[0].program().display());
    println!("| Groups | Tool  | Time (ms) | × jobc | Memory (MiB) | × jobc |");
    println!("| -----: | ----- | --------: | -----: | -----------: | -----: |");
    for groups in GROUPS {
        let medians = measure(groups, runs)?.map(Samples::medians);
        let (own_time, own_memory) = medians[0];
        for (Tool { name, .. }, (time, memory)) in TOOLS.iter().zip(medians) {
            let (slower, larger) = (time / own_time, memory / own_memory);
            println!(
                "| {groups:>6} | {name:<5} | {time:>9.1} | {slower:>6.2} | {memory:>12.1} | {larger:>6.2} |"
            );
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match print_table() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
