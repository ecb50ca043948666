//! What a change does, as `stdlib/nomad/diff/effects.jl` lists it.

use serde::Deserialize;

use super::compare::{Found, Step};
use super::{ChangeKind, Effect};

#[derive(Clone, Deserialize)]
pub struct Rules {
    effects: Vec<Rule>,
    /// Blocks that an inner block takes from the one around it.
    pub inherited: Vec<String>,
    /// The ends of the paths of fields that are sent, but that only older servers keep.
    retired: Vec<Vec<String>>,
}

#[derive(Clone, Deserialize)]
struct Rule {
    path: Vec<String>,
    effect: Outcome,
    value: Option<String>,
    block: Option<Vec<String>>,
    on_removal: bool,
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
    pub fn is_retired(&self, path: &[Step]) -> bool {
        let fields = Vec::from_iter(path.iter().filter_map(|step| step.field()));
        self.retired
            .iter()
            .any(|end| fields.ends_with(&Vec::from_iter(end.iter().map(String::as_str))))
    }

    /// Of a change, or of a `part` of the block that it adds or removes. `path` leads to the part.
    pub fn effect(&self, change: &Found, part: &Found, path: &[Step]) -> Effect {
        let [changed, fields] = [&change.path[..], path]
            .map(|path| Vec::from_iter(path.iter().filter_map(|step| step.field())));
        let values = [part.old, part.new].map(|side| side?.text());
        let applies = |rule: &&Rule| {
            fields.get(..rule.path.len()).is_some_and(|start| rule.path == start)
                && rule.block.as_ref().is_none_or(|block| *block == changed)
                && (!rule.on_removal || change.kind == ChangeKind::Removed)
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
