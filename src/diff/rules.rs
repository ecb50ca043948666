//! What a change does, as `stdlib/nomad/diff/effects.jl` lists it.

use serde::Deserialize;

use super::Effect;

#[derive(Clone, Deserialize)]
pub struct Rules {
    effects: Vec<Rule>,
    /// Blocks that an inner block takes from the one around it.
    pub inherited: Vec<String>,
}

#[derive(Clone, Deserialize)]
struct Rule {
    path: Vec<String>,
    effect: Outcome,
    value: Option<String>,
    whole: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    InPlace,
    MayRestart,
    Restart,
    Refused,
}

impl Rules {
    /// `fields` is the path from the job, without the names of blocks. `values` has both sides.
    pub fn effect(&self, fields: &[&str], values: [Option<&str>; 2]) -> Effect {
        let applies = |rule: &&Rule| {
            fields.get(..rule.path.len()).is_some_and(|start| rule.path == start)
                && (!rule.whole || fields.len() == rule.path.len())
                && (rule.value.is_none() || values.contains(&rule.value.as_deref()))
        };
        match self.effects.iter().rfind(applies).map(|rule| rule.effect) {
            None | Some(Outcome::InPlace) => Effect::InPlace,
            Some(Outcome::MayRestart) => Effect::MayRestart,
            Some(Outcome::Restart) => Effect::Restart,
            Some(Outcome::Refused) => Effect::Refused,
        }
    }
}
