//! Bounds the work that grows faster than a file: looking through scopes that nest by the thousand,
//! and noting each of many branches or patterns for each of many fields.

use std::cell::Cell;

use crate::lang::diagnostic::{Code, Problem};
use crate::lang::source::Span;

const MOST_STEPS: usize = 200_000_000;
/// Scopes up to this depth cost nothing. Data files nest no deeper, so they never meet the limit.
const FREE_SCOPES: usize = 130;
/// A sorted item counts as several steps, since it takes memory too.
const STEPS_PER_SORTED_ITEM: usize = 16;

#[derive(Default)]
pub struct Effort {
    steps: Cell<usize>,
    /// The last expression that was within the limit.
    reached: Cell<Option<Span>>,
}

impl Effort {
    pub fn is_spent(&self) -> bool {
        self.steps.get() > MOST_STEPS
    }

    /// False once the limit is passed.
    pub fn afford_expression(&self, scopes: usize, span: Span) -> bool {
        let is_within = self.afford(scopes.saturating_sub(FREE_SCOPES));
        self.reached.update(|reached| if is_within { Some(span) } else { reached });
        is_within
    }

    /// None once the limit is passed.
    pub fn afford_sorting(&self, items: usize) -> Option<()> {
        self.afford(items * STEPS_PER_SORTED_ITEM).then_some(())
    }

    fn afford(&self, steps: usize) -> bool {
        self.steps.update(|spent| spent.saturating_add(steps));
        !self.is_spent()
    }

    pub fn problem(&self) -> Problem {
        let message = format!("sorting out the file's names takes more than {MOST_STEPS} steps");
        Problem::new(Code::Limit, message)
            .at(self.reached.get(), "stopped here")
            .help("look for thousands of patterns, or as long a chain of `else if`, `for` or `fn`")
    }
}
