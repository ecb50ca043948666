//! Parses Go's `text/template`, and checks the scope of its variables.
//!
//! A flaw in the syntax ends the reading, since what follows it could only be guessed at.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::go_lexer::{self, Kind, NOT_FOR_NOMAD, SPACES, Token};
use super::go_tree::{Keyword, Node, Operand, Pipeline, Template, Term};
use super::{Afford, Flaw, MOST_FLAWS, go_literals};
use crate::lang::stack::with_room;

pub const KEYWORDS: [&str; 10] =
    ["if", "else", "end", "range", "with", "define", "block", "template", "break", "continue"];

/// An `if`, `with`, `range`, `define` or `block` that is still open.
struct Block<'t> {
    keyword: &'t str,
    bytes: Range<usize>,
    /// The body that holds its node, and the one that is being read.
    holder: usize,
    body: usize,
    /// The template that it defines.
    name: Option<String>,
    has_else: bool,
    is_in_loop: bool,
    /// How many variables were in scope before the block.
    outer: usize,
    /// The index of the first variable that the block can see.
    first_visible: usize,
}

#[derive(Default)]
struct Parser<'t> {
    text: &'t str,
    template: Template<'t>,
    blocks: Vec<Block<'t>>,
    /// The variables in scope, each with the index of the one that it shadows.
    variables: Vec<(&'t str, Option<usize>)>,
    /// The last place of each name in `variables`.
    places: FxHashMap<&'t str, Option<usize>>,
}

pub fn parse<'t>(text: &'t str, left: &str, right: &str, afford: Afford) -> Template<'t> {
    let mut parser = Parser { text, ..Parser::default() };
    parser.new_body();
    if let Err(flaw) = parser.read(left, right, afford) {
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

fn constant<'t>(token: &Token) -> Result<Term<'t>, Flaw> {
    let start = token.bytes.start;
    match token.text {
        "." => Ok(Term::Dot),
        "nil" => Ok(Term::Nil),
        "true" | "false" => Ok(Term::Bool(token.text == "true")),
        text if text.starts_with(['"', '`', '\'']) => go_literals::quoted(text)
            .map_err(|it| Flaw { bytes: start + it.bytes.start..start + it.bytes.end, ..it }),
        text => go_literals::number(text).ok_or_else(|| {
            let help = "if it is text, put it in quotes";
            Flaw::new("has a number that Go cannot read", help, token.bytes.clone())
        }),
    }
}

impl<'t> Parser<'t> {
    fn read(&mut self, left: &str, right: &str, afford: Afford) -> Result<(), Flaw> {
        let (text, mut at) = (self.text, 0);
        while let Some(start) = text[at..].find(left).map(|offset| at + offset) {
            let (before, inside) = (&text[at..start], start + left.len());
            let is_trimmed = go_lexer::trims_before(&text[inside..]);
            let kept = if is_trimmed { before.trim_end_matches(SPACES) } else { before };
            self.add(Node::Text(at..at + kept.len()));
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
        self.add(Node::Text(at..text.len()));
        self.blocks.pop().map_or(Ok(()), |block| {
            Err(Flaw::new(
                "has a block with no `end`",
                "close it with an `end` action",
                block.bytes,
            ))
        })
    }

    fn new_body(&mut self) -> usize {
        self.template.bodies.push(Vec::new());
        self.template.bodies.len() - 1
    }

    fn current_body(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.body)
    }

    fn add(&mut self, node: Node) {
        let body = self.current_body();
        if !matches!(&node, Node::Text(bytes) if bytes.is_empty()) {
            self.template.bodies[body].push(node);
        }
    }

    fn action(&mut self, tokens: &[Token<'t>], bytes: Range<usize>) -> Result<(), Flaw> {
        let (keyword, rest) =
            tokens.split_first().map_or(("", tokens), |(first, rest)| (first.text, rest));
        let flaw = |message, help| Err(Flaw::new(message, help, bytes.clone()));
        match keyword {
            "if" | "with" | "range" => {
                self.open(keyword, &bytes);
                self.start_branch(rest, &bytes)
            }
            "else" => self.otherwise(rest, bytes),
            "end" => nothing_more(rest).and_then(|()| self.close(bytes)),
            "break" | "continue" if self.blocks.last().is_some_and(|block| block.is_in_loop) => {
                self.add(if keyword == "break" { Node::Break } else { Node::Continue });
                nothing_more(rest)
            }
            "break" | "continue" => {
                flaw("has a `break` or `continue` outside a `range`", "remove it")
            }
            "define" if !self.blocks.is_empty() => {
                flaw("has a `define` inside a block", "move it to the top level")
            }
            "define" | "block" | "template" => self.named(keyword, rest, bytes),
            _ => self.whole_pipeline(tokens, &bytes, false).map(|it| self.add(Node::Action(it))),
        }
    }

    fn open(&mut self, keyword: &'t str, bytes: &Range<usize>) -> &mut Block<'t> {
        let (outer, holder) = (self.variables.len(), self.current_body());
        let around = self.blocks.last().map_or((0, false), |it| (it.first_visible, it.is_in_loop));
        let (first_visible, is_in_loop) = match keyword {
            "define" | "block" => (outer, false),
            _ => (around.0, around.1 || keyword == "range"),
        };
        let (bytes, body, name, has_else) = (bytes.clone(), holder, None, false);
        self.blocks.push_mut(Block {
            keyword,
            bytes,
            holder,
            body,
            name,
            has_else,
            is_in_loop,
            outer,
            first_visible,
        })
    }

    /// Adds the node of the innermost block, or of its `else if`, and goes on in that node's body.
    fn start_branch(&mut self, tokens: &[Token<'t>], bytes: &Range<usize>) -> Result<(), Flaw> {
        let last = self.blocks.len() - 1;
        let keyword = match self.blocks[last].keyword {
            "if" => Keyword::If,
            "with" => Keyword::With,
            _ => Keyword::Range,
        };
        let pipeline = self.whole_pipeline(tokens, bytes, keyword == Keyword::Range)?;
        let body = self.new_body();
        self.add(Node::Block { keyword, pipeline, body, otherwise: None });
        let block = &mut self.blocks[last];
        (block.holder, block.body) = (block.body, body);
        Ok(())
    }

    fn otherwise(&mut self, rest: &[Token<'t>], bytes: Range<usize>) -> Result<(), Flaw> {
        let is_in_loop = self.blocks.iter().rev().nth(1).is_some_and(|outer| outer.is_in_loop);
        let body = self.new_body();
        let takes_else = |block: &&mut Block| !block.has_else && block.name.is_none();
        let Some(block) = self.blocks.last_mut().filter(takes_else) else {
            let help = "each `if`, `with` or `range` takes one, before its `end`";
            return Err(Flaw::new("has an `else` that belongs to nothing", help, bytes));
        };
        if let Some(Node::Block { otherwise, .. }) = self.template.bodies[block.holder].last_mut() {
            *otherwise = Some(body);
        }
        (block.is_in_loop, block.body) = (is_in_loop, body);
        match rest.first().map(|token| token.text) {
            Some(word @ ("if" | "with")) if word == block.keyword => {
                self.start_branch(&rest[1..], &bytes)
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

    fn close(&mut self, bytes: Range<usize>) -> Result<(), Flaw> {
        let stray = Flaw::new("has an `end` with nothing to close", "remove it", bytes);
        let block = self.blocks.pop().ok_or(stray)?;
        self.places.extend(self.variables.drain(block.outer..).rev());
        let Some(name) = block.name else { return Ok(()) };
        // A definition that is only blank gives way to any other.
        let is_blank = |body: usize| {
            self.template.bodies[body]
                .iter()
                .all(|it| matches!(it, Node::Text(at) if self.text[at.clone()].trim().is_empty()))
        };
        match self.template.defined.get(&name) {
            Some(&earlier) if !is_blank(earlier) && !is_blank(block.body) => {
                let help = "give each `define` a name of its own";
                return Err(Flaw::new("defines one template twice", help, block.bytes));
            }
            Some(&earlier) if !is_blank(earlier) => {}
            _ => _ = self.template.defined.insert(name, block.body),
        }
        Ok(())
    }

    /// `define`, `block` and `template`, which start with a template's name.
    fn named(
        &mut self,
        keyword: &'t str,
        tokens: &[Token<'t>],
        bytes: Range<usize>,
    ) -> Result<(), Flaw> {
        let first = tokens.first().filter(|token| token.kind == Kind::Text);
        let Some(Term::Text(name)) = first.map(constant).transpose()? else {
            let help = "give one, in quotes";
            return Err(Flaw::new("lacks the name of a template here", help, bytes));
        };
        let argument = match (keyword, &tokens[1..]) {
            ("define", rest) | ("template", rest @ []) => nothing_more(rest).map(|()| None)?,
            (_, rest) => Some(self.whole_pipeline(rest, &bytes, false)?),
        };
        if keyword != "define" {
            self.add(Node::Include {
                name: name.clone(),
                argument,
                bytes: tokens[0].bytes.clone(),
            });
        }
        if keyword != "template" {
            let body = self.new_body();
            let block = self.open(keyword, &bytes);
            (block.body, block.name) = (body, Some(name));
        }
        Ok(())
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
    fn declare(&mut self, rest: &mut &[Token<'t>], is_loop: bool) -> Pipeline<'t> {
        let (tokens, mut pipeline) = (*rest, Pipeline::default());
        let mark = if is_loop && tokens.get(1).is_some_and(|it| it.text == ",") { 3 } else { 1 };
        let names = tokens.iter().take(mark).step_by(2);
        let sign = tokens.get(mark).map(|token| token.text).filter(|it| matches!(*it, ":=" | "="));
        if sign.is_none() || names.clone().any(|name| name.kind != Kind::Variable) {
            return pipeline;
        }
        (pipeline.declares, *rest) = (sign == Some(":="), &tokens[mark + 1..]);
        for name in names {
            if !pipeline.declares {
                self.read_variable(name);
                self.template.reassigned.insert(name.text);
            }
            let hidden = self.places.insert(name.text, Some(self.variables.len())).flatten();
            self.variables.push((name.text, hidden));
            pipeline.variables.push(name.text);
        }
        pipeline
    }

    fn whole_pipeline(
        &mut self,
        mut tokens: &[Token<'t>],
        action: &Range<usize>,
        is_loop: bool,
    ) -> Result<usize, Flaw> {
        let pipeline = self.pipeline(&mut tokens, action, is_loop)?;
        nothing_more(tokens).map(|()| pipeline)
    }

    /// Reads up to a `)`, or the end of the action.
    fn pipeline(
        &mut self,
        rest: &mut &[Token<'t>],
        action: &Range<usize>,
        is_loop: bool,
    ) -> Result<usize, Flaw> {
        let (mut pipeline, mut command) = (self.declare(rest, is_loop), Vec::new());
        while let [token, after @ ..] = *rest
            && (token.text != ")" || command.is_empty() && pipeline.commands.is_empty())
        {
            *rest = after;
            let is_literal = matches!(token.kind, Kind::Text | Kind::Constant);
            match (token.text, command.is_empty()) {
                ("|", false) => pipeline.commands.push(std::mem::take(&mut command)),
                (_, false) if !token.follows_space => return Err(misplaced(token)),
                (_, true) if is_literal && !pipeline.commands.is_empty() => {
                    return Err(misplaced(token));
                }
                _ => command.push(self.operand(token, rest, action)?),
            }
        }
        pipeline.commands.extend((!command.is_empty()).then_some(command));
        let mut all = pipeline.commands.iter().flatten().map(|operand| &operand.bytes);
        let lack = || Flaw::new("has an action that lacks a value", NOT_FOR_NOMAD, action.clone());
        let first = all.next().ok_or_else(lack)?;
        pipeline.bytes = first.start..all.next_back().unwrap_or(first).end;
        self.template.pipelines.push(pipeline);
        Ok(self.template.pipelines.len() - 1)
    }

    fn operand(
        &mut self,
        first: &Token<'t>,
        rest: &mut &[Token<'t>],
        action: &Range<usize>,
    ) -> Result<Operand<'t>, Flaw> {
        let (mut bytes, mut fields) = (first.bytes.clone(), Vec::new());
        let term = match (first.kind, first.text) {
            (Kind::Text | Kind::Constant, _) => {
                return constant(first).map(|term| Operand { term, fields, bytes });
            }
            (Kind::Field, name) => {
                fields.push((&name[1..], bytes.clone()));
                Term::Dot
            }
            (Kind::Variable, name) => {
                self.read_variable(first);
                Term::Variable(name)
            }
            (Kind::Word, name) if !KEYWORDS.contains(&name) => {
                self.template.calls.entry(name).or_insert(bytes.clone());
                Term::Function(name)
            }
            (Kind::Mark, "(") => {
                let inner = with_room(|| self.pipeline(rest, action, false))?;
                let unclosed =
                    Flaw::new("has a `(` that is not closed", "add the `)`", action.clone());
                bytes.end = rest.split_off_first().ok_or(unclosed)?.bytes.end;
                Term::Group(inner)
            }
            _ => return Err(misplaced(first)),
        };
        while let [token @ Token { kind: Kind::Field, follows_space: false, .. }, after @ ..] =
            *rest
        {
            fields.push((&token.text[1..], token.bytes.clone()));
            (bytes.end, *rest) = (token.bytes.end, after);
        }
        Ok(Operand { term, fields, bytes })
    }
}
