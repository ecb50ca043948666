//! The time and peak memory of whole processes.

use std::ffi::OsString;
use std::path::{self, Path};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use crate::Result;

pub const MOST_RUNS: usize = 21;
const FEWEST_RUNS: usize = 5;
/// Beside a run this long, cold caches and starting `time` count for nothing, so one is enough.
const LONG_RUN: Duration = Duration::from_secs(10);
/// Once its timed runs have taken this long, a command is run only to have the fewest runs.
const TIME_PER_COMMAND: Duration = Duration::from_millis(1500);

/// A tool's name and its arguments, and the folder to run it in.
pub struct Run<'a> {
    line: &'a str,
    folder: &'a Path,
    may_report_errors: bool,
}

pub struct Measured {
    pub milliseconds: f64,
    pub mebibytes: f64,
    pub printed: Vec<u8>,
}

fn variable(tool: &str) -> String {
    if tool == "jobc" { "JOBC".to_owned() } else { format!("{}_BIN", tool.to_uppercase()) }
}

pub fn program(tool: &str) -> Result<OsString> {
    Ok(match env::var_os(variable(tool)) {
        Some(given) if Path::new(&given).is_file() => path::absolute(given)?.into(),
        Some(given) => given,
        None if tool == "jobc" => env!("CARGO_BIN_EXE_jobc").into(),
        None => tool.into(),
    })
}

/// Nothing of the developer's cluster or job variables reaches the tools.
pub fn command(tool: &str, folder: &Path) -> Result<Command> {
    let mut command = Command::new(program(tool)?);
    let kept = ["PATH", "HOME"].map(|name| (name, env::var_os(name).unwrap_or_default()));
    command.current_dir(folder).env_clear().envs(kept);
    Ok(command)
}

/// Writes a shell script in which `./nomad` stands for Nomad's command, and gives its path.
pub fn write_loop(folder: &Path, script: &str) -> Result<String> {
    let nomad = format!("'{}'", program("nomad")?.to_string_lossy().replace('\'', r"'\''"));
    let path = folder.join("loop.sh");
    fs::write(&path, script.replace("./nomad", &nomad))?;
    Ok(path.display().to_string())
}

fn missing(tool: &str) -> String {
    format!("cannot run `{tool}`; put it on PATH, or set {}", variable(tool))
}

impl<'a> Run<'a> {
    pub fn new(line: &'a str, folder: &'a Path) -> Self {
        Run { line, folder, may_report_errors: false }
    }

    pub fn reporting_errors(self, may_report_errors: bool) -> Self {
        Run { may_report_errors, ..self }
    }

    fn tool(&self) -> &str {
        self.line.split(' ').next().unwrap_or_default()
    }

    /// Runs a command that ends in the tool's program.
    fn finish(&self, command: &mut Command, starter: &str) -> Result<Duration> {
        command.args(self.line.split(' ').skip(1));
        let start = Instant::now();
        let output = command.output().map_err(|error| format!("{} ({error})", missing(starter)))?;
        match output.status.code() {
            Some(0) => {}
            Some(1) if self.may_report_errors => {}
            Some(127) => return Err(missing(self.tool()).into()),
            _ => {
                let complaint = String::from_utf8_lossy(&output.stderr);
                return Err(format!("`{}` failed: {complaint:.2000}", self.line).into());
            }
        }
        Ok(start.elapsed())
    }

    /// Under GNU time, with the output kept in a file, where no reader can hold the tool up.
    fn first(&self) -> Result<(Duration, Measured)> {
        let scratch = tempfile::tempdir()?;
        let (report, printed) = (scratch.path().join("memory"), scratch.path().join("printed"));
        let mut time = command("time", self.folder)?;
        time.args(["--quiet", "--format=%M", "--output"]).arg(&report).arg(program(self.tool())?);
        let taken = self.finish(time.stdout(fs::File::create(&printed)?), "time")?;
        let mebibytes = fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0;
        Ok((taken, Measured { milliseconds: 0.0, mebibytes, printed: fs::read(printed)? }))
    }

    fn wall_time(&self) -> Result<Duration> {
        let mut command = command(self.tool(), self.folder)?;
        self.finish(command.stdout(Stdio::null()).stderr(Stdio::null()), self.tool())
    }
}

/// In milliseconds.
pub fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]).as_secs_f64() * 500.0
}

/// The commands take turns, so that a change in the machine's load falls on all of them.
pub fn measure<const N: usize>(runs: [Run; N]) -> Result<[Measured; N]> {
    let mut all = Vec::new();
    for run in &runs {
        let (taken, measured) = run.first()?;
        all.push((Vec::from_iter((taken > LONG_RUN).then_some(taken)), measured));
    }
    for _ in 0..MOST_RUNS {
        for (run, (times, _)) in runs.iter().zip(&mut all) {
            let spent: Duration = times.iter().sum();
            let lacks_runs = times.len() < FEWEST_RUNS && times.iter().all(|time| *time < LONG_RUN);
            if spent < TIME_PER_COMMAND || lacks_runs {
                times.push(run.wall_time()?);
            }
        }
    }
    let timed = |(times, measured)| Measured { milliseconds: median(times), ..measured };
    let all: Vec<Measured> = all.into_iter().map(timed).collect();
    all.try_into().map_err(|_| "a command was not measured".into())
}
