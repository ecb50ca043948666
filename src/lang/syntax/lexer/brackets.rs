//! Makes brackets balance, using indentation to find the one that is at fault.

use super::{Kind, Lexed, Token};
use crate::lang::diagnostic::{Code, Problem, add_problem};
use crate::lang::source::Span;

const DEEPEST_NESTING: usize = 200;

pub fn balance(lexed: &mut Lexed, text: &str) {
    let mut open = Vec::new();
    let mut is_balanced = true;
    for token in &lexed.tokens {
        if let Some(closer) = token.kind.closer() {
            open.push(closer);
            if open.len() > DEEPEST_NESTING {
                let message = format!("brackets nest more than {DEEPEST_NESTING} deep");
                return lexed.give_up(message, token.span);
            }
        } else if token.kind.is_closer() {
            is_balanced &= open.pop() == Some(token.kind);
        }
    }
    if !is_balanced || !open.is_empty() {
        let (tokens, problems) = repair(&lexed.tokens, text);
        lexed.tokens = tokens;
        // A string that never ends swallows brackets, and is the only mistake.
        lexed.problems.extend(problems.into_iter().filter(|_| lexed.is_reliable));
        lexed.is_reliable = false;
    }
}

struct Repair<'a> {
    tokens: Vec<Token<'a>>,
    problems: Vec<Problem>,
    /// Each open bracket, its closer, and the indentation of its line.
    open: Vec<(Token<'a>, Kind, usize)>,
    /// For each kind of closer, how many more are needed than the file has.
    lacking: [isize; Kind::Error as usize],
}

fn repair<'a>(tokens: &[Token<'a>], text: &str) -> (Vec<Token<'a>>, Vec<Problem>) {
    let lacking = [0; Kind::Error as usize];
    let mut repair = Repair { tokens: Vec::new(), problems: Vec::new(), open: Vec::new(), lacking };
    for token in tokens {
        match token.kind.closer() {
            Some(closer) => repair.lacking[closer as usize] += 1,
            None if token.kind.is_closer() => repair.lacking[token.kind as usize] -= 1,
            None => {}
        }
    }

    let mut indentation = 0;
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == Kind::Newline
            && let Some(next) = tokens.get(index + 1).filter(|next| next.kind != Kind::Newline)
        {
            indentation = text[token.span.end as usize..next.span.start as usize].len();
            repair.close_outdented(*next, indentation);
        }
        if let Some(closer) = token.kind.closer() {
            repair.open.push((*token, closer, indentation));
        }
        if !token.kind.is_closer() || repair.close(*token, indentation) {
            repair.tokens.push(*token);
        }
    }
    while !repair.open.is_empty() {
        repair.close_innermost();
    }
    (repair.tokens, repair.problems)
}

impl<'a> Repair<'a> {
    /// A line that is not indented past an open bracket's line is outside that bracket.
    fn close_outdented(&mut self, first: Token, indentation: usize) {
        while let Some(&(_, closer, opened_at)) = self.open.last() {
            let is_inside =
                indentation > opened_at || indentation == opened_at && first.kind == closer;
            if is_inside || self.lacking[closer as usize] <= 0 {
                break;
            }
            self.close_innermost();
        }
    }

    /// False if the token closes nothing.
    fn close(&mut self, token: Token<'a>, indentation: usize) -> bool {
        let is_spare = self.lacking[token.kind as usize] < 0;
        while let Some(&(opener, closer, opened_at)) = self.open.last() {
            if closer == token.kind && !(is_spare && indentation > opened_at) {
                self.open.pop();
                return true;
            }
            if is_spare && closer != token.kind && self.lacking[closer as usize] > 0 {
                let message = format!("expected `{}`, found `{}`", spelling(closer), token.text);
                let problem = Problem::new(Code::Syntax, message).at(token.span, "here");
                add_problem(&mut self.problems, problem.also(opener.span, "to close this"));
                self.lacking[token.kind as usize] += 1;
                self.insert_closer();
                return false;
            }
            if is_spare {
                break;
            }
            self.close_innermost();
        }
        self.lacking[token.kind as usize] += 1;
        let problem = Problem::new(Code::Syntax, format!("this `{}` closes nothing", token.text));
        add_problem(&mut self.problems, problem.at(token.span, "here").help("remove it"));
        false
    }

    fn close_innermost(&mut self) {
        if let Some(&(opener, closer, _)) = self.open.last() {
            let problem =
                Problem::new(Code::Syntax, format!("this `{}` is never closed", opener.text));
            let help = format!("add `{}` where it ends", spelling(closer));
            add_problem(&mut self.problems, problem.at(opener.span, "opened here").help(help));
            self.insert_closer();
        }
    }

    fn insert_closer(&mut self) {
        if let (Some((_, kind, _)), Some(last)) = (self.open.pop(), self.tokens.last()) {
            let span = Span { start: last.span.end, ..last.span };
            self.lacking[kind as usize] -= 1;
            self.tokens.push(Token { kind, text: spelling(kind), span });
        }
    }
}

fn spelling(closer: Kind) -> &'static str {
    match closer {
        Kind::CloseParen => ")",
        Kind::CloseBracket => "]",
        Kind::CloseBrace => "}",
        _ => "\"",
    }
}
