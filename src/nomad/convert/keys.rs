//! Keys for blocks that repeat. Each block gets one of its own, invented if need be.

use rustc_hash::{FxHashMap, FxHashSet};

/// The keys of one field's blocks.
#[derive(Default)]
pub struct Keys {
    taken: FxHashSet<String>,
    /// How many keys have been made from each hint.
    numbers: FxHashMap<String, usize>,
}

impl Keys {
    /// Takes a block's own name as its key. False if an earlier block has it.
    pub fn claim(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_owned())
    }

    /// `hint`, or `hint-2` and so on.
    pub fn invent(&mut self, hint: &str) -> String {
        let number = self.numbers.entry(hint.to_owned()).or_default();
        loop {
            *number += 1;
            let key = if *number == 1 { hint.to_owned() } else { format!("{hint}-{number}") };
            if self.taken.insert(key.clone()) {
                return key;
            }
        }
    }
}
