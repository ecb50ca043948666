//! The cases in `tests/nomad/` must reach every field and function. Telling that needs no Nomad.

use serde_json::{Value, json};

use crate::binary::{project, run_line};

/// Every function of Nomad 1.11.3.
const FUNCTIONS: &str = "
    abs abspath base64decode base64encode basename bcrypt can ceil chomp chunklist cidrhost
    cidrnetmask cidrsubnet cidrsubnets coalesce coalescelist compact concat contains convert
    csvdecode dirname distinct element file filebase64 fileexists fileset flatten floor format
    formatdate formatlist indent index join jsondecode jsonencode keys length log lookup lower max
    md5 merge min parseint pathexpand pow range regex_replace replace reverse rsadecrypt
    setintersection setproduct setunion sha1 sha256 sha512 signum slice sort split strlen strrev
    substr timeadd title trim trimprefix trimspace trimsuffix try upper urlencode uuidv4 uuidv5
    values yamldecode yamlencode zipmap";

fn printed_by(line: &str) -> Value {
    run_line(line, &project("tests/nomad")).unwrap().json()
}

#[test]
fn every_field_is_set_by_some_job() {
    let missing = printed_by("jobc eval coverage.jl");
    assert_eq!(missing, json!([]), "set these fields in a pair that tests/nomad/coverage.jl lists");
}

/// The tests' Nomad is older, so a JSON file stands for its parser.
#[test]
fn fields_of_nomad_2_reach_their_keys() {
    let expected = include_str!("../nomad/jobs/v2/fields.json");
    let expected: Value = serde_json::from_str(expected).unwrap();
    assert_eq!(printed_by("jobc build jobs/v2/fields.jl"), expected);
}

#[test]
fn every_hcl_function_has_a_case() {
    let cases = include_str!("../nomad/hcl_functions/cases.txt").lines();
    let calls =
        cases.filter(|line| !line.starts_with('#')).flat_map(|line| line.split_inclusive('('));
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let called: Vec<&str> = calls
        .filter_map(|call| call.strip_suffix('(')?.rsplit(|letter| !is_in_name(letter)).next())
        .collect();
    let missing =
        Vec::from_iter(FUNCTIONS.split_whitespace().filter(|name| !called.contains(name)));
    assert!(missing.is_empty(), "tests/nomad/hcl_functions/cases.txt lacks {missing:?}");
}
