//! What ten times the input costs, for each way in which a program can be large.

use std::fs;

use tempfile::TempDir;

use crate::measure::{Run, measure};
use crate::table::{at_most, cost, heading, row};
use crate::{Result, workload};

struct Shape {
    name: &'static str,
    /// Large enough that start-up is a small part of the time.
    size: usize,
    command: &'static str,
    template: &'static str,
}

const EVAL: &str = "jobc eval main.jl";
const BUILD: &str = "jobc build main.jl";
const CHECK: &str = "jobc check main.jl";
const IMPORTS: &str = "imported files";
const ERRORS: &str = "errors";

const PROJECT: &str = "jobs in a project";
const BUILT_PROJECT: &str = "jobs in a project, built";

/// One file for each job. With [`PROJECT_FILES`], they share a table that has a row for each.
const PROJECT_JOB: &str =
    "var.size: Int ?= 1\njob.@name@.group.main = (import \"lib.jl\").group(\"@name@\")\n";
const PROJECT_FILES: [(&str, &str); 4] = [
    (
        "jobc.toml",
        "policies = [\"policy.jl\"]\n[environments]\ntest.namespace = \"test\"\nprod.var_files = [\"prod.yaml\"]\n",
    ),
    ("prod.yaml", "size: 3\n"),
    ("policy.jl", "job.*.group.*.count: <= 20\n"),
    (
        "lib.jl",
        "group = fn(key) => {\n  count = var.size\n  task.app = { driver = \"docker\", config = (import \"table.yaml\")[key] }\n}\n",
    ),
];

const SHAPES: [Shape; 11] = [
    Shape { name: PROJECT, size: 300, command: "jobc check .", template: PROJECT_JOB },
    Shape {
        name: BUILT_PROJECT,
        size: 300,
        command: "jobc build . --env prod --out-dir .out",
        template: PROJECT_JOB,
    },
    Shape {
        name: "groups",
        size: 1000,
        command: BUILD,
        template: include_str!("templates/deploy/deploy.jl.in"),
    },
    Shape {
        name: "jobs in a file",
        size: 500,
        command: CHECK,
        template: r#"job.@name@.group.main.task.app = { driver = "docker", config.image = "app:@tag@" }
"#,
    },
    Shape {
        name: "fields in a record",
        size: 10_000,
        command: EVAL,
        template: "@name@: Nat = @memory@\n",
    },
    Shape {
        name: "elements of a list",
        size: 10_000,
        command: EVAL,
        template: "all: List({ name: String, count: Nat ?= 1 }) = [\n{ name = \"@name@\" }\n]\n",
    },
    Shape {
        name: "a chain of `&`",
        size: 5000,
        command: EVAL,
        template: "{}\n& { @name@ = @count@, last ?= @index@ }\n",
    },
    Shape {
        name: "a chain of `with`",
        size: 5000,
        command: EVAL,
        template: "{}\nwith { @name@ = @count@, last = @index@ }\n",
    },
    Shape { name: IMPORTS, size: 2000, command: EVAL, template: "@name@ = import \"@name@.jl\"\n" },
    Shape { name: ERRORS, size: 2000, command: EVAL, template: "@name@: String = @count@\n" },
    Shape {
        name: "lines of a template",
        size: 20_000,
        command: BUILD,
        template: r#"job.shop.group.main.task.app = {
  driver = "docker"
  config.image = "app:1"
  template."local/app.conf".data = """
    @name@ = {{ key "@name@" | toJSON }} ${NOMAD_TASK_DIR}
    """
}
"#,
    },
];

impl Shape {
    fn write(&self, size: usize) -> Result<TempDir> {
        let folder = tempfile::tempdir()?;
        if self.template == PROJECT_JOB {
            let table = workload::render("@name@: { image: \"app:@tag@\" }\n", size);
            for (name, text) in PROJECT_FILES.into_iter().chain([("table.yaml", &*table)]) {
                fs::write(folder.path().join(name), text)?;
            }
            for index in 0..size {
                let file = folder.path().join(workload::fill("@name@.jl", index));
                fs::write(file, workload::fill(PROJECT_JOB, index))?;
            }
            return Ok(folder);
        }
        fs::write(folder.path().join("main.jl"), workload::render(self.template, size))?;
        if self.name == IMPORTS {
            for index in 0..size {
                let file = folder.path().join(workload::fill("@name@.jl", index));
                fs::write(file, workload::fill("tag = \"@tag@\"\ncount = @count@\n", index))?;
            }
        }
        Ok(folder)
    }
}

pub fn growth() -> Result<()> {
    heading("Growth", &["Input", "N", "At N", "At 10 N", "Time", "Memory"]);
    for shape in SHAPES {
        let folders = [shape.write(shape.size)?, shape.write(10 * shape.size)?];
        let [small, large] = measure(folders.each_ref().map(|folder| {
            Run::new(shape.command, folder.path()).reporting_errors(shape.name == ERRORS)
        }))?;
        let time = at_most(large.milliseconds / small.milliseconds, 12.0);
        let memory = at_most(large.mebibytes / small.mebibytes, 12.0);
        let (name, size) = (shape.name.to_owned(), shape.size.to_string());
        row([name, size, cost(&small), cost(&large), time, memory]);
    }
    Ok(())
}
