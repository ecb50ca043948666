//! Refuses a file that would cost the parser too much memory or stack.

use super::{Kind, Lexed};
use crate::lang::diagnostic::{Code, MOST_PROBLEMS, Problem};
use crate::lang::source::Span;

pub const DEEPEST_STRING: usize = 32;
const MOST_TOKENS: usize = 12_000_000;

/// Each operator of a chain is a level of the tree, and so of every later stage's stack.
const LONGEST_CHAIN: usize = 600_000;

impl Lexed<'_> {
    pub(super) fn is_full(&self) -> bool {
        self.tokens.len() > MOST_TOKENS || self.problems.len() > MOST_PROBLEMS
    }

    /// Reports a string that nests too deep, and not the strings around it that it left unclosed.
    pub(super) fn limit_strings(&mut self, too_deep: Option<Span>) {
        if let Some(span) = too_deep {
            self.problems.clear();
            self.give_up(format!("strings nest more than {DEEPEST_STRING} deep"), span);
        }
    }

    /// `end` is where the lexer stopped.
    pub(super) fn limit_size(&mut self, end: Span) {
        if self.tokens.len() > MOST_TOKENS {
            self.give_up(format!("the file has more than {MOST_TOKENS} tokens"), end);
        } else if self.is_full() {
            (self.tokens, self.is_reliable) = (Vec::new(), false);
        }
    }

    /// The brackets must balance.
    pub(super) fn limit_chains(&mut self) {
        if self.tokens.len() <= LONGEST_CHAIN {
            return;
        }
        // A chain goes on inside brackets, from the length that it had where they open.
        let (mut length, mut open) = (0, Vec::new());
        let too_far = self.tokens.iter().find(|token| {
            length += 1;
            match token.kind {
                Kind::Comma | Kind::Newline => length = open.last().copied().unwrap_or(0),
                kind if kind.closer().is_some() => open.push(length),
                kind if kind.is_closer() => length = open.pop().unwrap_or(0),
                _ => {}
            }
            length > LONGEST_CHAIN
        });
        if let Some(span) = too_far.map(|token| token.span) {
            self.give_up(format!("an expression chains more than {LONGEST_CHAIN} tokens"), span);
        }
    }

    pub(super) fn give_up(&mut self, message: String, span: Span) {
        self.problems.push(Problem::new(Code::Limit, message).at(span, "here"));
        self.tokens = Vec::new();
        self.is_reliable = false;
    }
}
