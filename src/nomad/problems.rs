//! The rules that the readers of Nomad's formats apply. The rest are declared in `stdlib/`.

crate::lang::diagnostic::rules! {
    /// Nomad's own HCL parser would refuse the file.
    INVALID_HCL = "invalid-hcl", Error, code "hcl";
    /// Nomad takes this HCL, but ignores it or reads it as something else.
    MISREAD_HCL = "misread-hcl", Warning, code "hcl";
    /// A `.jl` string holds HCL's `${var.NAME}`, which nothing fills in. It is written `\(var.NAME)`.
    HCL_INTERPOLATION = "hcl-interpolation", Late, code "hcl-interpolation";
    /// A file is given as a job, but holds none.
    NO_JOB = "no-job", Error, code "job";
    /// A JSON job has a key that Nomad ignores. It is likely misspelt.
    UNKNOWN_KEY = "unknown-key", Warning, code "unknown-key";
}
