//! Turns the value that would mend a field into an edit.

use crate::lang::diagnostic::Fix;
use crate::lang::eval::{Data, Machine, Place, Value};
use crate::lang::source::Site;
use crate::lang::source::{Span, is_program};

impl<'a> Machine<'a> {
    /// The span of the expression that is written for a place, or for the list that holds it.
    pub fn written_for(&self, place: Place<'a>) -> Option<Span> {
        let field = place.outwards().find(|place| !matches!(place, Place::Element(..)))?;
        match field {
            Place::Parameter(_, call) => self.span(call),
            _ => self.span(self.write_at(field)?.write.value.site),
        }
    }

    /// An edit of the literal that gave a value, if it stands in `within`. A literal that came
    /// through a name may have other uses, which the edit would break.
    pub(in crate::lang) fn replace_literal(
        &self,
        old: Value<'a>,
        new: Data<'a>,
        within: Option<Span>,
    ) -> Option<Fix> {
        let span = self
            .user_span(old.site())
            .filter(|span| within.is_some_and(|it| it.contains(*span)))?;
        let (file, written) = (self.sources.file(span.file), self.sources.text(span));
        let is_literal = self.literal(old.data).is_some_and(|literal| literal == written)
            || old.as_f64().is_some() && written.parse().ok() == old.as_f64();
        let text = self.literal(new).filter(|_| is_literal && !file.is_typed)?;
        // In some formats, these start an interpolation.
        let is_plain = is_program(&file.path) || !text.contains("${") && !text.contains("%{");
        is_plain.then(|| Fix::guess(span, text))
    }

    /// A string, a number, a Bool or a list of those, as JSON. Every format that jobc reads takes that.
    pub(super) fn literal(&self, data: Data<'a>) -> Option<String> {
        let scalar = |value: Value| match value.as_str() {
            Some(text) => (!value.is_secret()).then(|| serde_json::Value::from(text).to_string()),
            None => value.scalar_text(),
        };
        let Data::List(elements) = data else {
            return scalar(data.at(Site::NONE));
        };
        let elements: Option<Vec<String>> =
            self.elements(elements).ok()?.into_iter().map(scalar).collect();
        Some(format!("[{}]", elements?.join(", ")))
    }
}
