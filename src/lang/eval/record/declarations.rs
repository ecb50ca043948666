//! What a schema declares, for the code that works from a schema rather than from a value.

use super::Record;
use super::writes::Found;
use crate::lang::eval::{Machine, Outcome, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Expr, ExprKind, Key, Mode, Step, Write};
use crate::lang::source::Site;
use crate::lang::syntax::doc_above;

/// A field, or with no name a pattern, that has a contract outside any `if` or `for`.
pub struct Declaration<'a> {
    pub name: Option<Name<'a>>,
    pub site: Site,
    pub contract: Value<'a>,
}

impl<'a> Machine<'a> {
    /// In the order of the text. A pattern that binds its key is left out: it has no one contract.
    pub fn declarations(&self, schema: &'a Record<'a>) -> Outcome<Vec<Declaration<'a>>> {
        let instance = self.instance(schema)?;
        let layout = instance.layout;
        let named = (0..).zip(layout.fields).flat_map(|(id, field)| {
            field.sources.iter().map(move |source| (id, Some(field.name), source))
        });
        let mut declarations = Vec::new();
        for (id, name, source) in
            named.chain(layout.patterns.iter().map(|source| (0, None, source)))
        {
            for step in source.steps {
                if let Step::Write(write) = *step
                    && write.mode == Mode::Contract
                    && write.is_pattern() == name.is_none()
                    && !matches!(write.key, Key::Pattern { binds: true })
                {
                    let found = Found {
                        write,
                        env: instance.layer(source.layer).0,
                        layer: source.layer,
                        site: write.site,
                        if_fault: None,
                    };
                    declarations.push(Declaration {
                        name,
                        site: write.site,
                        contract: self.evaluate_write(instance, id, &found)?,
                    });
                }
            }
        }
        Ok(declarations)
    }

    /// The `name` of `field.[key].name ?= key`.
    pub(in crate::lang::eval) fn key_field(
        &self,
        instance: &'a super::Instance<'a>,
        field: Name<'a>,
    ) -> Option<Name<'a>> {
        let inside = |step: &Step<'a>| match step {
            Step::Write(Write { value: Expr { kind: ExprKind::Braces(braces), .. }, .. }) => {
                Some(*braces)
            }
            _ => None,
        };
        let is_the_key = |step: &Step| {
            matches!(
                step,
                Step::Write(Write { value: Expr { kind: ExprKind::Slot { up: 0, .. }, .. }, .. })
            )
        };
        let steps = instance.layout.fields[instance.id_of(field)? as usize]
            .sources
            .iter()
            .flat_map(|source| source.steps);
        let patterns = steps.filter_map(inside).flat_map(|braces| braces.patterns);
        let mut defaults = patterns.filter_map(inside).flat_map(|braces| braces.fields);
        Some(defaults.find(|default| default.steps.iter().any(is_the_key))?.name)
    }

    /// The contracts that apply to a field, conditional ones included.
    pub(in crate::lang::eval) fn contracts_of(
        &self,
        instance: &'a super::Instance<'a>,
        id: u32,
    ) -> Vec<Value<'a>> {
        let writes = self
            .writes_of(instance, id)
            .into_iter()
            .filter(|found| found.write.mode == Mode::Contract);
        writes.filter_map(|found| self.evaluate_write(instance, id, &found).ok()).collect()
    }

    /// A schema with a contract for each name, computed when it is needed.
    pub fn schema(
        &self,
        contracts: Vec<(Name<'a>, Site, crate::lang::eval::State<'a>)>,
        site: Site,
    ) -> &'a Record<'a> {
        use crate::lang::resolve::synthetic;
        let fields = contracts.iter().enumerate().map(|(index, (name, site, _))| {
            (*name, *site, synthetic::outer_slot(self.arena, index, *site))
        });
        let braces = synthetic::record(self.arena, Mode::Contract, fields, site);
        self.braces(
            braces,
            self.frame(self.top, self.thunks(contracts.iter().map(|(_, _, state)| *state))),
        )
    }

    /// The `##` comment above a site.
    pub fn doc(&self, site: Site) -> Option<String> {
        let span = self.span(site)?;
        doc_above(self.sources.file(span.file).text, span.start as usize)
    }
}
