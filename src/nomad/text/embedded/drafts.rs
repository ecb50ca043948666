//! The texts that a template could write, with gaps where an action gives something unknown.
//!
//! Each block is taken or not, whatever the others do, and a loop runs up to twice. So there are
//! drafts that no node would write, which can hide a flaw and cannot make one.

use std::ops::{ControlFlow, Range};

use super::Budget;
use crate::lang::stack::with_room;
use crate::nomad::text::go_tree::{Keyword, Node, Operand, Template, Term};

const DEEPEST_NESTING: usize = 100;
const COST_PER_NODE: usize = 16;

#[derive(Clone)]
pub struct Gap<'t> {
    /// Empty, unless it covers a placeholder that is left for another program.
    pub bytes: Range<usize>,
    /// The action's own strings, which it may well write.
    pub literals: Vec<&'t str>,
}

#[derive(Default)]
pub struct Draft<'t> {
    pub text: String,
    pub gaps: Vec<Gap<'t>>,
    /// Where each piece starts in `text`, and the bytes of the template that wrote it.
    pieces: Vec<(usize, Range<usize>)>,
}

impl Draft<'_> {
    /// The bytes of the template that wrote these, up to the end of their first piece.
    pub fn source(&self, bytes: Range<usize>) -> Range<usize> {
        let next = self.pieces.partition_point(|(start, _)| *start <= bytes.start);
        let Some((start, source)) = self.pieces[..next].last() else { return 0..0 };
        let end = self.pieces.get(next).map_or(self.text.len(), |(start, _)| *start);
        if end - start != source.len() {
            return source.clone();
        }
        source.start + bytes.start - start..source.start + bytes.end.min(end) - start
    }

    fn write(&mut self, text: &str, source: &Range<usize>) {
        self.pieces.push((self.text.len(), source.clone()));
        self.text.push_str(text);
    }
}

/// Gives each draft in turn. If they cannot all be made, the last item is `None`.
pub struct Drafts<'t> {
    text: &'t str,
    template: &'t Template<'t>,
    /// The functions whose result is never empty.
    certain: &'t [&'t str],
    budget: &'t Budget<'t>,
    /// For each block that the walk meets: the way that it takes, and how many there are.
    choices: Vec<(usize, usize)>,
    met: usize,
    is_done: bool,
}

enum Stop {
    Break,
    Continue,
    TooMuch,
}

impl<'t> Iterator for Drafts<'t> {
    type Item = Option<Draft<'t>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let mut draft = Draft::default();
        self.met = 0;
        let is_whole = with_room(|| self.walk(0, 0, &mut draft)).is_continue();
        while self.choices.pop_if(|(way, ways)| *way + 1 == *ways).is_some() {}
        match self.choices.last_mut() {
            Some((way, _)) if is_whole => *way += 1,
            _ => self.is_done = true,
        }
        Some(is_whole.then_some(draft))
    }
}

impl<'t> Drafts<'t> {
    pub fn new(
        text: &'t str,
        template: &'t Template<'t>,
        certain: &'t [&'t str],
        budget: &'t Budget<'t>,
    ) -> Self {
        Drafts { text, template, certain, budget, choices: Vec::new(), met: 0, is_done: false }
    }

    fn choose(&mut self, ways: &[usize]) -> usize {
        if self.met == self.choices.len() {
            self.choices.push((0, ways.len()));
        }
        self.met += 1;
        ways[self.choices[self.met - 1].0]
    }

    fn pay(&self, cost: usize) -> ControlFlow<Stop> {
        self.budget.pay(cost).map_or(ControlFlow::Break(Stop::TooMuch), ControlFlow::Continue)
    }

    fn walk(&mut self, body: usize, depth: usize, draft: &mut Draft<'t>) -> ControlFlow<Stop> {
        if depth > DEEPEST_NESTING {
            return ControlFlow::Break(Stop::TooMuch);
        }
        let template = self.template;
        for node in &template.bodies[body] {
            self.pay(COST_PER_NODE)?;
            match node {
                Node::Text(bytes) => {
                    self.pay(bytes.len())?;
                    draft.write(&self.text[bytes.clone()], bytes);
                }
                Node::Action(pipeline) => self.action(*pipeline, draft)?,
                Node::Block { keyword, pipeline, body, otherwise } => {
                    let times = self.choose(self.ways(*keyword, *pipeline));
                    for _ in 0..times {
                        match self.walk(*body, depth + 1, draft) {
                            ControlFlow::Break(Stop::Break) if *keyword == Keyword::Range => break,
                            ControlFlow::Break(Stop::Continue) if *keyword == Keyword::Range => {}
                            flow => flow?,
                        }
                    }
                    if let (0, Some(otherwise)) = (times, otherwise) {
                        self.walk(*otherwise, depth + 1, draft)?;
                    }
                }
                Node::Include { name, .. } => match template.defined.get(name) {
                    Some(body) => self.walk(*body, depth + 1, draft)?,
                    None => return ControlFlow::Break(Stop::TooMuch),
                },
                Node::Break => return ControlFlow::Break(Stop::Break),
                Node::Continue => return ControlFlow::Break(Stop::Continue),
            }
        }
        ControlFlow::Continue(())
    }

    /// How often a block's body may run, the likeliest first.
    fn ways(&self, keyword: Keyword, pipeline: usize) -> &'static [usize] {
        let first = match &self.template.pipelines[pipeline].commands[..] {
            [only] => only.first().filter(|it| it.fields.is_empty()).map(|it| &it.term),
            _ => None,
        };
        match first {
            _ if keyword == Keyword::Range => &[1, 0, 2],
            Some(Term::Function(name)) if self.certain.contains(name) => &[1],
            Some(Term::Bool(true)) => &[1],
            Some(Term::Bool(false)) => &[0],
            _ => &[1, 0],
        }
    }

    fn action(&self, pipeline: usize, draft: &mut Draft<'t>) -> ControlFlow<Stop> {
        let pipelines = &self.template.pipelines;
        let pipeline = &pipelines[pipeline];
        if !pipeline.variables.is_empty() {
            return ControlFlow::Continue(());
        }
        self.pay(pipeline.bytes.len())?;
        let mut operands: Vec<&Operand> = pipeline.commands.iter().flatten().collect();
        match operands[..] {
            [Operand { term: Term::Text(text), .. }]
            | [
                Operand { term: Term::Function("print"), .. },
                Operand { term: Term::Text(text), .. },
            ] => {
                draft.write(text, &pipeline.bytes);
                return ControlFlow::Continue(());
            }
            // A variable may hold whatever any action gives it.
            [Operand { term: Term::Variable(name), fields, .. }] if fields.is_empty() => {
                self.pay(pipelines.len())?;
                let writes = pipelines.iter().filter(|it| it.variables == [*name]);
                operands.extend(writes.flat_map(|it| it.commands.iter().flatten()));
                self.pay(operands.len())?;
            }
            _ => {}
        }
        let literals = operands.into_iter().filter_map(|operand| match &operand.term {
            Term::Text(text) => Some(text.as_str()),
            _ => None,
        });
        let at = draft.text.len();
        draft.gaps.push(Gap { bytes: at..at, literals: literals.collect() });
        ControlFlow::Continue(())
    }
}
