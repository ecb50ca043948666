//! Works out, once something has failed, what to call it and which line to point at.

mod cycles;
mod entries;
mod fields;
mod fixes;
mod foreign;
mod objections;
mod parts;
mod places;
mod restructure;
mod slips;
mod summary;
mod unknown;
mod values;

pub use self::places::Notation;
pub use self::restructure::Addition;
pub use self::slips::is_data;

use super::{Data, Env, Fault, Machine, Value};
use crate::lang::diagnostic::{Problem, words};
use crate::lang::source::{Site, Span};

impl<'a> Machine<'a> {
    /// A value as a message shows it. Secrets are masked, and records and lists only named.
    pub fn show(&self, value: Value<'a>) -> String {
        match value.data {
            Data::Text(_) if value.is_secret() => "(secret)".to_owned(),
            Data::Text(text) => words::quoted(text.text),
            _ => value.scalar_text().unwrap_or_else(|| value.kind()),
        }
    }

    pub(super) fn user_span(&self, site: Site) -> Option<Span> {
        self.span(site).filter(|_| !site.is_stdlib())
    }

    /// Where a part of a string is in its file, if it is written there letter for letter.
    pub(in crate::lang) fn span_of_part(&self, string: Value<'a>, part: &str) -> Option<Span> {
        let span = self.user_span(string.site())?;
        let written = self.sources.text(span);
        let offset = written
            .as_bytes()
            .element_offset(part.as_bytes().first()?)
            .or_else(|| written.find(part))?;
        let start = span.start as usize + offset;
        Some(Span::new(span.file, start..start + part.len()))
    }

    /// Puts the main label on an expression or, if that is in the stdlib, on what led there.
    pub fn locate(&self, problem: Problem, site: Site, label: &str, env: Env<'a>) -> Problem {
        let call = self.users_call(env.calls());
        if site.is_stdlib() {
            let outside = self.nearest_user_site(call.unwrap_or(site));
            return problem.at(self.span(outside), "here").also(self.span(site), label);
        }
        self.also_elsewhere(
            problem.at(self.span(site), label),
            call.unwrap_or(Site::NONE),
            "in this call",
        )
    }

    pub fn fail(&self, problem: Problem, site: Site, label: &str, env: Env<'a>) -> Fault {
        self.fault(self.locate(problem, site, label, env))
    }

    /// Adds a label in the user's files, unless it would only surround another.
    pub(super) fn also_elsewhere(&self, problem: Problem, site: Site, label: &str) -> Problem {
        // An argument that a git library stumbles on is shown within its call, to take the blame.
        let may_nest = self.is_sealed(problem.span()) && !self.is_sealed(self.span(site));
        let is_apart =
            |span: &Span| {
                problem.main.iter().chain(&problem.related).all(|(other, _)| {
                    !span.contains(*other) && (may_nest || !other.contains(*span))
                })
            };
        let span = self.user_span(site).filter(is_apart);
        problem.also(span, label)
    }
}
