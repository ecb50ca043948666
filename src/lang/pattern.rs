//! Regular expressions whose searches are paid for before they run.
//!
//! The `regex` crate cannot be stopped midway. A search takes up to the pattern's size times the
//! text's, and finding every match up to the square of that, though most take far less. So a
//! search that could be long is first rehearsed on the same automaton, a step at a time.

use std::cell::{OnceCell, RefCell};

use regex::Regex;
use regex_automata::nfa::thompson::{NFA, State, Transition};
use regex_automata::util::primitives::StateID;

use crate::lang::stack::with_room;

/// Up to this many states visited, paying for the worst case is as good as counting.
const SHORT_SEARCH: usize = 2048;
const FEW_GROUPS: usize = 8;
/// The engine keeps both ends of each group in each state, for this byte and the next.
const BYTES_PER_GROUP_AND_STATE: usize = 32;

pub struct Pattern {
    regex: Regex,
    /// No more states than this are live at once.
    width: usize,
    rehearsal: OnceCell<Option<RefCell<Rehearsal>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Matches {
    First,
    All,
}

impl Pattern {
    pub fn new(regex: Regex) -> Pattern {
        Pattern { width: width(regex.as_str()), regex, rehearsal: OnceCell::new() }
    }

    /// The expression, once `spend` has taken the steps for finding those matches in the text.
    pub fn paid_for<E>(
        &self,
        text: &str,
        matches: Matches,
        spend: impl Fn(usize) -> Result<(), E>,
    ) -> Result<&Regex, E> {
        let (positions, groups) = (text.len() + 1, self.regex.captures_len());
        let searches = if matches == Matches::All { positions } else { 1 };
        let most = self.width.saturating_mul(positions).saturating_mul(searches);
        if most <= SHORT_SEARCH && groups <= FEW_GROUPS {
            return spend(most / 4).map(|()| &self.regex);
        }
        let is_first = self.rehearsal.get().is_none();
        let Some(rehearsal) = self.rehearsal.get_or_init(|| Rehearsal::of(&self.regex)) else {
            return spend(most).map(|()| &self.regex);
        };
        let rehearsal = &mut *rehearsal.borrow_mut();
        if is_first {
            // A step for each byte, so that the limit on steps bounds this memory too.
            spend(rehearsal.visited.len().saturating_mul(groups * BYTES_PER_GROUP_AND_STATE))?;
        }
        let spend = |visits: usize| spend(visits.saturating_mul(1 + groups / FEW_GROUPS));
        let mut from = 0;
        while let Some(end) = rehearsal.search(text.as_bytes(), from, &spend)? {
            from = end.max(from + 1);
            if matches == Matches::First || from > text.len() {
                break;
            }
        }
        Ok(&self.regex)
    }
}

/// The pattern's length, times each number that could be the count of a repetition.
fn width(pattern: &str) -> usize {
    let count = |after_brace: &str| {
        let numbers = after_brace.split(|letter: char| !letter.is_ascii_digit());
        numbers.filter_map(|digits| digits.parse().ok()).fold(1, usize::max)
    };
    let counts = pattern.split('{').skip(1).map(count);
    counts.fold(pattern.len() + 1, usize::saturating_mul)
}

struct Rehearsal {
    automaton: NFA,
    /// For each state, the last round in which it was reached.
    visited: Vec<u64>,
    round: u64,
    /// The states that wait for the next byte, the most preferred first.
    live: Vec<StateID>,
    /// The states that the last byte led to, the most preferred last.
    reached: Vec<StateID>,
}

impl Rehearsal {
    fn of(regex: &Regex) -> Option<RefCell<Rehearsal>> {
        let automaton = with_room(|| NFA::new(regex.as_str()).ok())?;
        let (visited, live, reached) = (vec![0; automaton.states().len()], Vec::new(), Vec::new());
        Some(RefCell::new(Rehearsal { automaton, visited, round: 0, live, reached }))
    }

    /// The end of the first match from an offset on.
    fn search<E>(
        &mut self,
        text: &[u8],
        from: usize,
        spend: &impl Fn(usize) -> Result<(), E>,
    ) -> Result<Option<usize>, E> {
        self.reached.clear();
        self.reached.push(self.automaton.start_unanchored());
        let (mut at, mut end) = (from, None);
        while !self.reached.is_empty() {
            let (visits, is_match) = self.spread(text, at);
            spend(visits)?;
            end = is_match.then_some(at).or(end);
            let Some(&byte) = text.get(at) else { break };
            let next = |id: &StateID| match self.automaton.state(*id) {
                State::ByteRange { trans: way @ Transition { next, .. } } => {
                    way.matches_byte(byte).then_some(*next)
                }
                State::Sparse(ways) => ways.matches_byte(byte),
                State::Dense(ways) => ways.matches_byte(byte),
                _ => None,
            };
            self.reached.extend(self.live.iter().rev().filter_map(next));
            at += 1;
        }
        Ok(end)
    }

    /// Follows the ways that take no byte. Tells how many states that visits, and whether one is a
    /// match, which ends all that are less preferred.
    fn spread(&mut self, text: &[u8], at: usize) -> (usize, bool) {
        self.round += 1;
        self.live.clear();
        let (mut visits, mut is_match) = (0, false);
        while let Some(id) = self.reached.pop() {
            visits += 1;
            if std::mem::replace(&mut self.visited[id.as_usize()], self.round) == self.round {
                continue;
            }
            match self.automaton.state(id) {
                State::Match { .. } => is_match = true,
                State::Capture { next, .. } => self.reached.push(*next),
                State::BinaryUnion { alt1, alt2 } => self.reached.extend([*alt2, *alt1]),
                State::Union { alternates } => self.reached.extend(alternates.iter().rev()),
                State::Look { look, next } => {
                    let holds = self.automaton.look_matcher().matches(*look, text, at);
                    self.reached.extend(holds.then_some(*next));
                }
                _ => self.live.extend((!is_match).then_some(id)),
            }
        }
        (visits, is_match)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rehearsal_ends_where_the_search_does() {
        for pattern in ["a+?b|a", r"\b\w+\b", "(?m)^.$", ".*z|a", "^b", "(a|ab)(c|bcd)?", "é{2,}"]
        {
            let regex = Regex::new(pattern).unwrap();
            let mut rehearsal = Rehearsal::of(&regex).unwrap().into_inner();
            for text in ["", "aaab", "abcd az", "b\néé\na"] {
                let end = rehearsal.search(text.as_bytes(), 0, &|_| Ok::<(), ()>(()));
                assert_eq!(end, Ok(regex.find(text).map(|it| it.end())), "{pattern} in {text:?}");
            }
        }
    }
}
