//! Checks the syntax of Go's `text/template`, and the scope of its variables.
//!
//! A flaw in the syntax ends the reading, since what follows it could only be guessed at.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::go_lexer::{self, Kind, NOT_FOR_NOMAD, SPACES, Token};
use super::{Afford, Flaw, MOST_FLAWS};

const KEYWORDS: [&str; 10] =
    ["if", "else", "end", "range", "with", "define", "block", "template", "break", "continue"];

/// What a stretch of the template does to the output. Comments and assignments do nothing.
pub enum Piece {
    Text(Range<usize>),
    Output,
    Open,
    Else,
    End,
}

#[derive(Default)]
pub struct Template<'t> {
    pub flaws: Vec<Flaw>,
    /// The first call of each function.
    pub calls: IndexMap<&'t str, Range<usize>>,
    pub pieces: Vec<Piece>,
    /// The names of the templates that it defines.
    pub defined: IndexSet<&'t str>,
}

struct Block<'t> {
    keyword: &'t str,
    bytes: Range<usize>,
    has_else: bool,
    is_in_loop: bool,
    /// How many variables were in scope before the block.
    outer: usize,
    /// The index of the first variable that the block can see.
    first_visible: usize,
}

#[derive(Default)]
struct Parser<'t> {
    template: Template<'t>,
    blocks: Vec<Block<'t>>,
    /// The variables in scope, each with the index of the one that it shadows.
    variables: Vec<(&'t str, Option<usize>)>,
    /// The last place of each name in `variables`.
    places: FxHashMap<&'t str, Option<usize>>,
    included: Vec<(&'t str, Range<usize>)>,
}

pub fn parse<'t>(text: &'t str, left: &str, right: &str, afford: Afford) -> Template<'t> {
    let mut parser = Parser::default();
    if let Err(flaw) = parser.read(text, left, right, afford) {
        parser.template.flaws.push(flaw);
    }
    parser.template
}

fn misplaced(token: &Token) -> Flaw {
    let help = match token.text {
        "(" => "call a function as `name a b`, with spaces",
        "=" => "compare with `eq a b`, and assign with `$name = value`",
        "," => "separate arguments with spaces",
        _ => NOT_FOR_NOMAD,
    };
    Flaw::new("has something that cannot stand here in an action", help, token.bytes.clone())
}

fn nothing_more(tokens: &[Token]) -> Result<(), Flaw> {
    tokens.first().map_or(Ok(()), |token| Err(misplaced(token)))
}

impl<'t> Parser<'t> {
    fn read(&mut self, text: &'t str, left: &str, right: &str, afford: Afford) -> Result<(), Flaw> {
        let mut at = 0;
        while let Some(start) = text[at..].find(left).map(|offset| at + offset) {
            let (before, inside) = (&text[at..start], start + left.len());
            let is_trimmed = go_lexer::trims_before(&text[inside..]);
            let kept = if is_trimmed { before.trim_end_matches(SPACES) } else { before };
            self.template.pieces.push(Piece::Text(at..at + kept.len()));
            let action = go_lexer::action(text, start..inside, right, afford)?;
            at = action.bytes.end;
            if action.trims_after {
                at = text.len() - text[at..].trim_start_matches(SPACES).len();
            }
            if let Some(tokens) = action.tokens {
                self.action(&tokens, action.bytes)?;
            }
            if self.template.flaws.len() >= MOST_FLAWS || !afford(0) {
                return Ok(());
            }
        }
        self.template.pieces.push(Piece::Text(at..text.len()));
        if let Some(block) = self.blocks.pop() {
            return Err(Flaw::new(
                "has a block with no `end`",
                "close it with an `end` action",
                block.bytes,
            ));
        }
        let is_defined = |name: &&str| self.template.defined.contains(*name);
        match self.included.iter().find(|(name, _)| !name.is_empty() && !is_defined(name)) {
            Some((_, bytes)) => Err(Flaw::new(
                "includes a template that it does not define",
                "add a `define` for it: templates do not see each other's",
                bytes.clone(),
            )),
            None => Ok(()),
        }
    }

    fn action(&mut self, tokens: &[Token<'t>], bytes: Range<usize>) -> Result<(), Flaw> {
        let (keyword, rest) =
            tokens.split_first().map_or(("", tokens), |(first, rest)| (first.text, rest));
        let piece = match keyword {
            "if" | "with" | "range" => {
                self.open(keyword, &bytes);
                self.pipeline(rest, &bytes, keyword == "range")?;
                Piece::Open
            }
            "else" => {
                self.otherwise(rest, bytes)?;
                Piece::Else
            }
            "end" => {
                nothing_more(rest)?;
                let stray = Flaw::new("has an `end` with nothing to close", "remove it", bytes);
                let block = self.blocks.pop().ok_or(stray)?;
                self.places.extend(self.variables.drain(block.outer..).rev());
                Piece::End
            }
            "break" | "continue" if self.blocks.last().is_some_and(|block| block.is_in_loop) => {
                nothing_more(rest)?;
                Piece::Output
            }
            "break" | "continue" => {
                return Err(Flaw::new(
                    "has a `break` or `continue` outside a `range`",
                    "remove it",
                    bytes,
                ));
            }
            "define" if !self.blocks.is_empty() => {
                return Err(Flaw::new(
                    "has a `define` inside a block",
                    "move it to the top level",
                    bytes,
                ));
            }
            "define" | "block" | "template" => self.named(keyword, rest, bytes)?,
            _ => {
                self.pipeline(tokens, &bytes, false)?;
                if rest.first().is_some_and(|mark| matches!(mark.text, ":=" | "=")) {
                    return Ok(());
                }
                Piece::Output
            }
        };
        self.template.pieces.push(piece);
        Ok(())
    }

    fn open(&mut self, keyword: &'t str, bytes: &Range<usize>) {
        let outer = self.variables.len();
        let around = self.blocks.last().map_or((0, false), |it| (it.first_visible, it.is_in_loop));
        let (first_visible, is_in_loop) = match keyword {
            "define" | "block" => (outer, false),
            _ => (around.0, around.1 || keyword == "range"),
        };
        let bytes = bytes.clone();
        self.blocks.push(Block {
            keyword,
            bytes,
            has_else: false,
            is_in_loop,
            outer,
            first_visible,
        });
    }

    fn otherwise(&mut self, rest: &[Token<'t>], bytes: Range<usize>) -> Result<(), Flaw> {
        let is_in_loop = self.blocks.iter().rev().nth(1).is_some_and(|outer| outer.is_in_loop);
        let takes_else =
            |block: &&mut Block| !block.has_else && !matches!(block.keyword, "define" | "block");
        let Some(block) = self.blocks.last_mut().filter(takes_else) else {
            let help = "each `if`, `with` or `range` takes one, before its `end`";
            return Err(Flaw::new("has an `else` that belongs to nothing", help, bytes));
        };
        block.is_in_loop = is_in_loop;
        match rest.first().map(|token| token.text) {
            Some(word @ ("if" | "with")) if word == block.keyword => {
                self.pipeline(&rest[1..], &bytes, false)
            }
            Some("if" | "with") => Err(Flaw::new(
                "has an `else` that goes on with another kind of block",
                "write a plain `else`, and then a block with an `end` of its own",
                bytes,
            )),
            _ => {
                block.has_else = true;
                nothing_more(rest)
            }
        }
    }

    /// `define`, `block` and `template`, which start with a template's name.
    fn named(
        &mut self,
        keyword: &'t str,
        tokens: &[Token<'t>],
        bytes: Range<usize>,
    ) -> Result<Piece, Flaw> {
        let Some((quoted, rest)) = tokens.split_first().filter(|(name, _)| name.kind == Kind::Text)
        else {
            return Err(Flaw::new(
                "lacks the name of a template here",
                "give one, in quotes",
                bytes,
            ));
        };
        let name = &quoted.text[1..quoted.text.len() - 1];
        match keyword {
            "define" => nothing_more(rest)?,
            "template" if rest.is_empty() => {}
            _ => self.pipeline(rest, &bytes, false)?,
        }
        if keyword == "template" {
            self.included.push((name, quoted.bytes.clone()));
            return Ok(Piece::Output);
        }
        self.template.defined.insert(name);
        self.open(keyword, &bytes);
        Ok(Piece::Open)
    }

    fn add_variable(&mut self, name: &'t str) {
        let hidden = self.places.insert(name, Some(self.variables.len())).flatten();
        self.variables.push((name, hidden));
    }

    fn read_variable(&mut self, variable: &Token) {
        let first_visible = self.blocks.last().map_or(0, |block| block.first_visible);
        let place = self.places.get(variable.text).copied().flatten();
        if variable.text != "$" && place.is_none_or(|place| place < first_visible) {
            self.template.flaws.push(Flaw::new(
                "uses a variable that is not declared here",
                "declare it with `:=`; it lasts until the `end` of the block that it is declared in",
                variable.bytes.clone(),
            ));
        }
    }

    /// Takes `$a :=`, `$a =` or a loop's `$a, $b :=` off the start of a pipeline.
    fn declare<'s>(&mut self, tokens: &'s [Token<'t>], is_loop: bool) -> &'s [Token<'t>] {
        let mark =
            if is_loop && tokens.get(1).is_some_and(|token| token.text == ",") { 3 } else { 1 };
        let names = tokens.iter().take(mark).step_by(2);
        match tokens.get(mark).map(|token| token.text) {
            _ if names.clone().any(|name| name.kind != Kind::Variable) => return tokens,
            Some(":=") => names.for_each(|name| self.add_variable(name.text)),
            Some("=") => names.for_each(|name| {
                self.read_variable(name);
                self.add_variable(name.text);
            }),
            _ => return tokens,
        }
        &tokens[mark + 1..]
    }

    fn pipeline(
        &mut self,
        tokens: &[Token<'t>],
        action: &Range<usize>,
        is_loop: bool,
    ) -> Result<(), Flaw> {
        let flaw = |message, help| Err(Flaw::new(message, help, action.clone()));
        let (mut rest, mut depth) = (self.declare(tokens, is_loop), 0_usize);
        let mut previous: Option<&Token> = None;
        while let Some((token, after)) = rest.split_first() {
            rest = after;
            let is_piped = previous.is_some_and(|last| last.text == "|");
            let follows_value =
                previous.is_some_and(|last| last.kind != Kind::Mark || last.text == ")");
            let is_literal = |token: &Token| matches!(token.kind, Kind::Text | Kind::Constant);
            let is_attached = follows_value && !token.follows_space;
            match (token.kind, token.text) {
                (Kind::Mark, "|") if follows_value => {}
                (Kind::Mark, ")") if depth > 0 && (follows_value || is_piped) => depth -= 1,
                (Kind::Field, _) if !is_attached || !previous.is_some_and(is_literal) => {}
                _ if is_attached || is_piped && is_literal(token) => return Err(misplaced(token)),
                (Kind::Mark, "(") => (rest, depth) = (self.declare(rest, false), depth + 1),
                (Kind::Mark, _) => return Err(misplaced(token)),
                (Kind::Word, word) if KEYWORDS.contains(&word) => return Err(misplaced(token)),
                (Kind::Word, name) => {
                    self.template.calls.entry(name).or_insert(token.bytes.clone());
                }
                (Kind::Variable, _) => self.read_variable(token),
                _ => {}
            }
            previous = Some(token);
        }
        match previous {
            None => flaw("has an action that lacks a value", NOT_FOR_NOMAD),
            _ if depth > 0 => flaw("has a `(` that is not closed", "add the `)`"),
            _ => Ok(()),
        }
    }
}
