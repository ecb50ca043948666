//! Sorts the items of a pair of braces by the field that they write, so that reading one field
//! runs only the conditions and loops that bear on it.

use bumpalo::Bump;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Name;
use super::effort::Effort;
use super::ir::*;
use crate::lang::source::Site;
use crate::lang::stack::with_stack;

#[derive(Default)]
pub struct Sorted<'a> {
    fields: IndexMap<Name<'a>, (Site, Vec<Step<'a>>), FxBuildHasher>,
    patterns: Vec<Step<'a>>,
    computed: Vec<Step<'a>>,
    rules: Vec<Step<'a>>,
    open: Vec<Step<'a>>,
}

impl<'a> Sorted<'a> {
    /// None if it takes too much.
    pub fn of(arena: &'a Bump, steps: &[Step<'a>], effort: &Effort) -> Option<Sorted<'a>> {
        let mut sorted = Sorted::default();
        for step in steps {
            match *step {
                Step::Write(write) => match write.key {
                    Key::Named(name) => sorted.field(name, write.site, effort)?.push(*step),
                    Key::Computed(_) => sorted.computed.push(*step),
                    Key::Pattern { .. } => {
                        effort.afford_sorting(sorted.fields.len())?;
                        sorted.fields.values_mut().for_each(|(_, steps)| steps.push(*step));
                        sorted.patterns.push(*step);
                    }
                },
                Step::Rule(_) => sorted.rules.push(*step),
                Step::Open => sorted.open.push(*step),
                Step::If(control, branches) => {
                    sorted.nest(arena, effort, *branches, |branches| {
                        Step::If(control, arena.alloc(branches))
                    })?;
                }
                Step::For(control, body) => {
                    sorted.nest(arena, effort, [*body], |[body]| {
                        Step::For(control, arena.alloc(body))
                    })?;
                }
            }
        }
        (!effort.is_spent()).then_some(sorted)
    }

    /// A field's steps start with the patterns above it.
    fn field(&mut self, name: Name<'a>, site: Site, effort: &Effort) -> Option<&mut Vec<Step<'a>>> {
        let copied = if self.fields.contains_key(&name) { 0 } else { self.patterns.len() };
        effort.afford_sorting(copied)?;
        Some(&mut self.fields.entry(name).or_insert_with(|| (site, self.patterns.clone())).1)
    }

    /// Sorts the bodies of an `if` or a `for`, and wraps each part in that item again.
    fn nest<const N: usize>(
        &mut self,
        arena: &'a Bump,
        effort: &Effort,
        bodies: [Steps<'a>; N],
        wrap: impl Fn([Steps<'a>; N]) -> Step<'a>,
    ) -> Option<()> {
        // After a failure the effort is spent, which fails what follows.
        let bodies =
            bodies.map(|body| with_stack(|| Sorted::of(arena, body, effort)).unwrap_or_default());
        let part = |choose: &dyn for<'s> Fn(&'s Sorted<'a>) -> &'s [Step<'a>]| {
            let is_used = bodies.iter().any(|body| !choose(body).is_empty());
            is_used
                .then(|| wrap(bodies.each_ref().map(|body| &*arena.alloc_slice_copy(choose(body)))))
        };
        let mut touched: IndexSet<Name<'a>, FxBuildHasher> = IndexSet::default();
        for (name, (site, _)) in bodies.iter().flat_map(|body| &body.fields) {
            self.field(*name, *site, effort)?;
            touched.insert(*name);
        }
        if let Some(patterns) = part(&|body| &body.patterns) {
            touched.extend(self.fields.keys());
            self.patterns.push(patterns);
        }
        let patterns: usize = bodies.iter().map(|body| body.patterns.len()).sum();
        effort.afford_sorting(touched.len() * (1 + patterns))?;
        for name in touched {
            let step =
                part(&|body| body.fields.get(&name).map_or(&body.patterns, |(_, steps)| steps));
            self.field(name, Site::NONE, effort)?.extend(step);
        }
        self.computed.extend(part(&|body| &body.computed));
        self.rules.extend(part(&|body| &body.rules));
        self.open.extend(part(&|body| &body.open));
        Some(())
    }

    /// `names` gives the order in which the resolver numbered the fields.
    pub fn into_braces(
        self,
        arena: &'a Bump,
        names: IndexSet<Name<'a>, FxBuildHasher>,
        slots: Slots<'a>,
        site: Site,
    ) -> &'a Braces<'a> {
        let keep = |steps: &[Step<'a>]| &*arena.alloc_slice_copy(steps);
        let field = |name: Name<'a>| {
            let (site, steps) = &self.fields[&name];
            Field { name, site: *site, steps: keep(steps) }
        };
        arena.alloc(Braces {
            site,
            is_path: false,
            slots,
            fields: arena.alloc_slice_fill_iter(names.into_iter().map(field)),
            patterns: keep(&self.patterns),
            computed: keep(&self.computed),
            rules: keep(&self.rules),
            open: keep(&self.open),
        })
    }
}

/// The fields of plain data, where each has one write and nothing needs sorting.
pub fn lone_writes<'a>(
    arena: &'a Bump,
    steps: &[Step<'a>],
    fields: usize,
) -> Option<&'a [Field<'a>]> {
    let named = |step: &Step<'a>| match *step {
        Step::Write(&Write { key: Key::Named(name), site, .. }) => Some((name, site)),
        _ => None,
    };
    if steps.len() != fields || !steps.iter().all(|step| named(step).is_some()) {
        return None;
    }
    let field = |step: &'a Step<'a>| {
        named(step)
            .map(|(name, site)| Field { name, site, steps: std::slice::from_ref(step) })
            .ok_or(())
    };
    let steps: Steps = arena.alloc_slice_copy(steps);
    Some(arena.alloc_slice_try_fill_iter(steps.iter().map(field)).ok()?)
}

/// One level of a path, whose steps all write the same key. As a contract it is open.
pub fn path_level<'a>(arena: &'a Bump, steps: &[Step<'a>], site: Site) -> &'a Braces<'a> {
    let steps = &*arena.alloc_slice_copy(steps);
    let mut braces = Braces { is_path: true, open: &[Step::Open], ..Braces::empty(site) };
    if let Some(Step::Write(write)) = steps.last() {
        match write.key {
            Key::Named(name) => {
                braces.fields = arena.alloc([Field { name, site: write.site, steps }])
            }
            Key::Computed(_) => braces.computed = steps,
            Key::Pattern { .. } => braces.patterns = steps,
        }
    }
    arena.alloc(braces)
}
