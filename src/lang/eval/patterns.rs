//! Compiles regular expressions, and keeps them.

use std::rc::Rc;

use regex::RegexBuilder;

use super::{Machine, Outcome, Value};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::pattern::{Matches, Pattern};
use crate::lang::stack::with_room;

const SMALL_REGEX: usize = 256 << 10;
const LARGEST_REGEX: usize = 10 << 20;
const MOST_KEPT_REGEX_BYTES: usize = 128 << 20;
const STEPS_PER_PATTERN_BYTE: usize = 100;

impl<'a> Machine<'a> {
    pub(super) fn is_match(&self, text: &str, pattern: Value<'a>) -> Outcome<bool> {
        let spend = |steps| self.spend(steps, pattern.site());
        Ok(self.regex(pattern)?.paid_for(text, Matches::First, spend)?.is_match(text))
    }

    /// The value must be a string. Each pattern is compiled once.
    pub fn regex(&self, pattern: Value<'a>) -> Outcome<Rc<Pattern>> {
        let text = pattern.as_str().unwrap_or_default();
        self.spend(text.len() / 64, pattern.site())?;
        if let Some((regex, _)) = self.regexes.borrow().get(text) {
            return Ok(regex.clone());
        }
        self.spend(1000, pattern.site())?;
        // A regex does not tell its size, so ever larger limits are tried, and each is paid for.
        let build = |room| with_room(|| RegexBuilder::new(text).size_limit(room).build());
        self.spend(text.len().saturating_mul(STEPS_PER_PATTERN_BYTE), pattern.site())?;
        let (mut room, mut built) = (SMALL_REGEX, build(SMALL_REGEX));
        while room < LARGEST_REGEX && matches!(built, Err(regex::Error::CompiledTooBig(_))) {
            room = LARGEST_REGEX.min(room * 4);
            self.spend(room / 4, pattern.site())?;
            built = build(room);
        }
        let regex = Rc::new(built.map(Pattern::new).map_err(|error| {
            let details = error.to_string();
            let reason = details.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let problem = Problem::new(
                Code::Argument,
                format!("{} is not a regular expression: {reason}", self.show(pattern)),
            );
            self.fail(problem, pattern.site(), "here", self.top)
        })?);
        let mut kept = self.regexes.borrow_mut();
        if kept.values().map(|(_, room)| room).sum::<usize>() > MOST_KEPT_REGEX_BYTES {
            kept.clear();
        }
        kept.insert(text, (regex.clone(), room));
        Ok(regex)
    }
}
