//! The names that Nomad adds to every file. The build script reads this too.

use crate::lang::diagnostic::Advice;
use crate::lang::resolve::Prelude;

pub const TO_JSON: &str = "nomad/to_json.jl";

pub static PRELUDE: Prelude = Prelude {
    modules: &[
        ("hcl", "hcl.jl"),
        ("stanza", "nomad/stanza.jl"),
        ("json", "nomad/json.jl"),
        ("toJson", TO_JSON),
        ("traefik", "traefik.jl"),
        ("render", "nomad/render.jl"),
    ],
    placeholders: &["attr", "device", "env", "meta", "node", "secret"],
    hint,
};

/// Help for a name that means something in HCL.
fn hint(name: &str, next: Option<char>, near_miss: Option<Advice>) -> Option<Advice> {
    let help = match (name, next) {
        ("local", Some('.')) => {
            "name a value with `let name = …`, and read it as `name`".to_owned()
        }
        ("attr" | "meta" | "node", Some('.')) => {
            format!("for Nomad to fill it in, write \"${{{name}.…}}\"")
        }
        (_, Some('(')) if near_miss.is_none() => {
            format!("if it is one of HCL's functions, write `hcl.{name}`")
        }
        _ => return near_miss,
    };
    Some(help.into())
}
