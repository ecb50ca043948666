//! `:` for `=`, `=` for `:`, and a schema without its `..`. Each shows far from where it is written.

use crate::lang::diagnostic::{Code, Fix, Problem, Safety};
use crate::lang::eval::contract::Applied;
use crate::lang::eval::record::{Found, any_write};
use crate::lang::eval::{Data, Finding, Instance, Machine, Place, Value};
use crate::lang::resolve::ir::{Braces, Expr, ExprKind, Mode, Operator, Write};
use crate::lang::source::{Role, Span};
use crate::lang::stack::with_stack;

/// Whether braces hold only values, and so are no schema that anyone would write.
pub fn is_data(braces: &Braces) -> bool {
    let is_contract = |write: &Write| match write.mode {
        Mode::Contract => !is_plain(write.value),
        mode => mode != Mode::Define && mode != Mode::Append,
    };
    (braces.is_path || braces.open.is_empty())
        && braces.patterns.is_empty()
        && braces.rules.is_empty()
        && !braces.fields.is_empty()
        && !braces.fields.iter().any(|field| any_write(field.steps, &is_contract))
}

/// Whether an expression looks like a value. The names of contracts start with a capital by custom.
fn is_plain(value: &Expr) -> bool {
    match value.kind {
        ExprKind::Braces(braces) => with_stack(|| is_data(braces)),
        ExprKind::Access(access) => {
            access.name.as_str().starts_with(char::is_lowercase)
                && !matches!(access.record.kind, ExprKind::Import(_))
        }
        ExprKind::Binary(operator, ..) => matches!(operator, Operator::Arithmetic(_)),
        ExprKind::Bool(_)
        | ExprKind::Int(_)
        | ExprKind::Float(_)
        | ExprKind::Text(_)
        | ExprKind::Template(_)
        | ExprKind::List(_) => true,
        _ => false,
    }
}

impl<'a> Machine<'a> {
    /// The user's writes of the field at a place.
    fn own_writes(&self, place: Place<'a>) -> Vec<Found<'a>> {
        let Place::Field(record, name) = place else { return Vec::new() };
        let writes =
            record.known_instance().and_then(|it| Some(self.writes_of(it, it.id_of(name)?)));
        writes.into_iter().flatten().filter(|found| !found.write.site.is_stdlib()).collect()
    }

    /// `count: 3`, as JSON has it: a plain value as the contract of a field that has no value.
    pub(super) fn colon_for_equals(
        &self,
        place: Place<'a>,
        contracts: &[Applied<'a>],
    ) -> Option<Finding> {
        let writes = self.own_writes(place);
        let colon =
            writes.iter().rfind(|it| it.write.mode == Mode::Contract && !it.write.is_pattern())?;
        // A schema or a policy may well demand one value. Among values, `:` was meant to replace a
        // default that is written elsewhere.
        let is_among_values = colon.write.site.role() != Role::Policy
            && matches!(place, Place::Field(record, _) if record.known_instance().is_some_and(|it| {
                let layer = it.layout.layers[colon.layer as usize];
                layer.braces.is_path || !layer.flags.is_schema
            }));
        let is_set = |found: &Found| match found.write.mode {
            Mode::Default => !is_among_values || found.write.site == colon.write.site,
            mode => matches!(mode, Mode::Define | Mode::Override),
        };
        let is_value = |applied: &&Applied| {
            !matches!(applied.contract.data, Data::Contract(_) | Data::Record(_))
                && !applied.contract.site().is_stdlib()
        };
        let value =
            contracts.iter().find(is_value).filter(|_| !writes.iter().any(is_set))?.contract;
        let value = self.discreet(value, contracts);
        let shown = if value.as_list().is_some() { "[…]".to_owned() } else { self.show(value) };
        Some(self.outermost_colon(place, colon.write, shown))
    }

    /// `update: { canary = 1 }`: values in braces, as the contract of the field at a place.
    pub(in crate::lang::eval) fn colon_for_equals_around(
        &self,
        place: Place<'a>,
    ) -> Option<Finding> {
        Some(self.outermost_colon(place, self.data_as_contract(place)?, "{ … }".to_owned()))
    }

    fn data_as_contract(&self, place: Place<'a>) -> Option<&'a Write<'a>> {
        let writes = self.own_writes(place);
        let is_alone =
            |write: &Write| writes.iter().filter(|it| it.write.site == write.site).count() == 1;
        writes.iter().map(|found| found.write).find(|write| {
            matches!(write.value.kind, ExprKind::Braces(braces) if !braces.is_path && is_data(braces))
                && write.mode == Mode::Contract
                && !write.is_pattern()
                && is_alone(write)
        })
    }

    /// One error for all the colons of a record that is written as in JSON.
    fn outermost_colon(&self, place: Place<'a>, write: &'a Write<'a>, shown: String) -> Finding {
        let holds_it = |outer: &&Write| {
            self.span(outer.value.site)
                .zip(self.span(write.site))
                .is_some_and(|(a, b)| a.contains(b))
        };
        let outer = |place| {
            Some((place, self.data_as_contract(place).filter(holds_it)?, "{ … }".to_owned()))
        };
        let (place, write, shown) =
            place.outwards().filter_map(outer).last().unwrap_or((place, write, shown));
        let mut edits = Vec::new();
        self.colons_in(write, &mut edits);
        let name = self.span(write.site).map_or("", |span| self.sources.text(span));
        let others = if edits.len() > 1 { ", and `=` for each `:` inside" } else { "" };
        let problem = Problem::new(
            Code::MissingField,
            format!("`{}` has a contract, but no value", place.path()),
        )
        .at(self.span(write.site), "`:` gives it a contract")
        .help(format!("to set it, write `{name} = {shown}`{others}"))
        .fix((!edits.is_empty()).then_some(Fix::Edits(edits, Safety::Unsafe)));
        Finding { meant_for: Some(place.path()), ..problem.into() }
    }

    fn colons_in(&self, write: &'a Write<'a>, edits: &mut Vec<(Span, String)>) {
        if let Some((name, value)) = self.span(write.site).zip(self.span(write.value.site))
            && let between = (Span { start: name.end, end: value.start.max(name.end), ..name })
            && self.sources.text(between).trim() == ":"
        {
            edits.push((between, " = ".to_owned()));
        }
        if let ExprKind::Braces(braces) = write.value.kind {
            let inner = std::cell::RefCell::new(edits);
            for field in braces.fields {
                any_write(field.steps, &|write| {
                    with_stack(|| self.colons_in(write, &mut inner.borrow_mut()));
                    false
                });
            }
        }
    }

    /// `team = String`: a contract as the value of a field, which is in `place` or was read from one.
    pub(in crate::lang::eval) fn equals_for_colon(
        &self,
        value: Value<'a>,
        place: Place<'a>,
    ) -> Option<Problem> {
        let Data::Contract(_) = value.data else { return None };
        let is_source = |found: &Found<'a>| {
            let Place::Field(record, name) = place else { return None };
            let instance = record.known_instance()?;
            let written = self.evaluate_write(instance, instance.id_of(name)?, found).ok()?;
            (written.origin == value.origin && found.write.mode == Mode::Define)
                .then_some(found.write.value.site)
        };
        let written = self.own_writes(place).iter().filter_map(is_source).collect::<Vec<_>>();
        [value.site()].into_iter().chain(written).find_map(|site| {
            let span = self.user_span(site)?;
            let before = &self.sources.file(span.file).text[..span.start as usize];
            let head = before.trim_end().strip_suffix('=')?.trim_end();
            let rest =
                head.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || "_-".contains(it));
            let (name, rest) = (&head[rest.len()..], rest.trim_end_matches(' '));
            let is_field = rest.is_empty() || rest.ends_with(['\n', '\t', '{', ',', '.']);
            let contract = self.sources.text(span);
            let contract =
                if contract.len() > 40 || contract.contains('\n') { "…" } else { contract };
            let equals = Span { start: head.len() as u32, end: span.start, ..span };
            (is_field && name.starts_with(char::is_lowercase)).then(|| {
                Problem::new(
                    Code::NotData,
                    format!("`{name}` is set to a contract, where a value is due"),
                )
                .at(
                    Span { start: equals.start - name.len() as u32, end: equals.start, ..span },
                    "`=` gives it a value",
                )
                .help(format!("to say what it may be, write `{name}: {contract}`"))
                .fix(Fix::guess(equals, ": "))
            })
        })
    }

    /// A schema that a pattern or a policy lays over the host's blocks refuses a field of theirs.
    pub(super) fn missing_dots(
        &self,
        instance: &'a Instance<'a>,
        id: u32,
        schema: u64,
    ) -> Option<Finding> {
        let (layout, place, name) =
            (instance.layout, instance.record.place.get(), instance.name(id));
        let site = layout.layers.iter().find(|layer| layer.schemas & schema != 0)?.braces.site;
        let span = self.user_span(site)?;
        let mut blocks =
            layout.layers.iter().filter(|it| it.flags.is_schema && it.braces.site.is_stdlib());
        blocks.find(|layer| layer.braces.fields.iter().any(|field| field.name == name))?;
        let is_pattern =
            |found: &Found| found.write.mode == Mode::Contract && found.write.is_pattern();
        let is_laid_over = site.role() == Role::Policy
            || place.outwards().any(|it| self.own_writes(it).iter().any(is_pattern));

        let inside = self.sources.text(span).strip_suffix('}').filter(|_| is_laid_over)?.trim_end();
        let end = span.start + inside.len() as u32;
        let last_line =
            inside.rsplit_once('\n').map(|(_, line)| &line[..line.len() - line.trim_start().len()]);
        let dots = last_line.map_or(", ..".to_owned(), |margin| format!("\n{margin}.."));
        let problem = Problem::new(
            Code::UnknownField,
            format!(
                "this schema has no `..`, so it refuses `{}`",
                Place::Field(instance.record, name).path()
            ),
        )
        .at(Span { end: span.start + 1, ..span }, "it takes only the fields that it names")
        .also(self.user_span(instance.key_site(id)), "such as this one")
        .help("add `..` before its `}`, to let it take other fields")
        .fix(Fix::guess(Span { start: end, end, ..span }, dots));
        Some(Finding { meant_for: Some(place.path()), ..problem.into() })
    }
}
