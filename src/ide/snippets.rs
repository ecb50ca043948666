//! Blocks with their required fields, as snippets in the syntax of LSP and TextMate.

use std::fmt::Write;

use super::session::Session;
use crate::lang::diagnostic::words::segment;
use crate::nomad::schema::texts;

/// A user's schema may require itself.
pub const DEEPEST_SNIPPET: usize = 4;

/// A field, as far as a snippet writes it out.
pub struct Sketch {
    pub name: String,
    pub form: Form,
}

pub enum Form {
    /// A string, and its choices if it is an enum.
    Text(Vec<String>),
    Other,
    Block(Repetition, Vec<Sketch>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repetition {
    Once,
    Keyed,
    Listed,
}

/// The fields of one of Nomad's blocks that a rule asks for, where no contract does.
pub fn usual_fields<'a>(session: &Session<'_, 'a>, block: &'a str) -> Vec<&'a str> {
    let table = session.stdlib("nomad/editor/blocks.jl");
    texts(session.machine, table.and_then(|it| session.field(it, block))).unwrap_or_default()
}

impl Sketch {
    /// None for what is no block, and for a lone block that needs nothing: a path suits that better.
    pub fn in_jl(&self) -> Option<String> {
        let is_worth_it = matches!(&self.form, Form::Block(repetition, fields)
            if *repetition != Repetition::Once || !fields.is_empty());
        is_worth_it.then(|| self.written(false))
    }

    pub fn in_hcl(&self) -> Option<String> {
        matches!(self.form, Form::Block(..)).then(|| self.written(true))
    }

    fn written(&self, is_hcl: bool) -> String {
        let mut writer = Writer { text: String::new(), stops: 0, is_hcl };
        writer.field(self, 0);
        writer.text
    }
}

struct Writer {
    text: String,
    stops: usize,
    is_hcl: bool,
}

impl Writer {
    fn next_stop(&mut self) -> usize {
        self.stops += 1;
        self.stops
    }

    fn field(&mut self, Sketch { name, form }: &Sketch, depth: usize) {
        self.text += &escaped(&segment(name), "\\$}");
        let Form::Block(repetition, fields) = form else {
            let stop = self.next_stop();
            _ = match form {
                Form::Text(choices) if !choices.is_empty() => {
                    let choices = Vec::from_iter(choices.iter().map(|it| escaped(it, "\\,|")));
                    write!(self.text, " = \"${{{stop}|{}|}}\"", choices.join(","))
                }
                Form::Text(_) => write!(self.text, " = \"${stop}\""),
                _ => write!(self.text, " = ${stop}"),
            };
            return;
        };
        let (opening, closing) = match (repetition, self.is_hcl) {
            (Repetition::Keyed, true) => (format!(" \"${{{}:name}}\" {{", self.next_stop()), "}"),
            (_, true) => (" {".to_owned(), "}"),
            (Repetition::Keyed, _) => (format!(".${{{}:name}} = {{", self.next_stop()), "}"),
            (Repetition::Listed, _) => (" = [{".to_owned(), "}]"),
            (Repetition::Once, _) => (" = {".to_owned(), "}"),
        };
        self.text += &opening;
        for field in fields {
            self.new_line(depth + 1);
            self.field(field, depth + 1);
        }
        if fields.is_empty() {
            self.new_line(depth + 1);
            let stop = if depth == 0 { 0 } else { self.next_stop() };
            _ = write!(self.text, "${stop}");
        }
        self.new_line(depth);
        self.text += closing;
    }

    /// An editor turns each tab into its own indentation.
    fn new_line(&mut self, depth: usize) {
        self.text.extend(["\n", &"\t".repeat(depth)]);
    }
}

/// A snippet that is this text, and no more.
pub fn literal(text: &str) -> String {
    escaped(text, "\\$}")
}

fn escaped(text: &str, special: &str) -> String {
    text.chars()
        .flat_map(|it| special.contains(it).then_some('\\').into_iter().chain([it]))
        .collect()
}
