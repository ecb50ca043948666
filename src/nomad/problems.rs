//! The rules that the readers of Nomad's formats apply. The rest are declared in `stdlib/`.

crate::lang::diagnostic::rules! {
    /// Nomad's own HCL parser would refuse the file.
    ///   wrong in shop.hcl: job {
    ///   right: job "shop" {
    ///   both:   group "web" {
    ///   both:     task "app" { driver = "custom" }
    ///   both:   }
    ///   both: }
    INVALID_HCL = "invalid-hcl", Error, code "hcl";
    /// Nomad takes this HCL, but ignores it or reads it as something else.
    ///   both in shop.hcl: job "shop" {
    ///   both:   affinity {
    ///   both:     attribute = "${meta.rack}"
    ///   both:     value     = "a"
    ///   wrong:     weight    = 300
    ///   right:     weight    = 100
    ///   both:   }
    ///   both:   group "web" {
    ///   both:     task "app" { driver = "custom" }
    ///   both:   }
    ///   both: }
    MISREAD_HCL = "misread-hcl", Warning, code "hcl";
    /// The file is a template for Jinja, Terraform's `templatefile`, Levant, Nomad Pack or the like,
    /// and is not HCL until that tool has rendered it. Check the rendered text, and list the
    /// template under `exclude` in `jobc.toml`.
    ///   both in shop.hcl: job "shop" {
    ///   both:   group "web" {
    ///   wrong:     count = [[ .copies ]]
    ///   right:     count = 2
    ///   both:     task "app" { driver = "custom" }
    ///   both:   }
    ///   both: }
    UNRENDERED_TEMPLATE = "unrendered-template", Error, code "syntax";
    /// A `.jl` string holds HCL's `${var.NAME}`, which nothing fills in. It is written `\(var.NAME)`.
    ///   both: var.tag: String ?= "1.0"
    ///   wrong in a task: env.TAG = "${var.tag}"
    ///   right: env.TAG = "\(var.tag)"
    HCL_INTERPOLATION = "hcl-interpolation", Late, code "hcl-interpolation";
    /// A file is given as a job, but holds none.
    ///   wrong: jobs.shop.group.web.task.app = { driver = "docker", config.image = "shop:1.0" }
    ///   right: job.shop.group.web.task.app = { driver = "docker", config.image = "shop:1.0" }
    ///   both in the command: jobc build example.jl
    NO_JOB = "no-job", Error, code "job";
    /// A JSON job has a key that Nomad ignores. It is likely misspelt.
    ///   wrong in shop.json: { "Job": { "ID": "shop", "Priorty": 70,
    ///   right: { "Job": { "ID": "shop", "Priority": 70,
    ///   both:   "TaskGroups": [{ "Name": "web", "Tasks": [{ "Name": "app", "Driver": "custom" }] }] } }
    UNKNOWN_KEY = "unknown-key", Warning, code "unknown-key";
}
