//! Checks the items of a pair of braces, in all of their branches.

use smallvec::SmallVec;

use super::conform::Expected;
use super::contracts::Schema;
use super::facts::{Context, Task};
use super::layers::{Layer, Shape, Source, Writes};
use super::model::{Kinds, Pending, Type};
use super::scope::{Owner, Scope};
use super::words::Subject;
use super::{Checker, id};
use crate::lang::eval::{Use, Value};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::{Braces, Control, ExprKind, Key, Mode, Rule, Step, Steps, Write};
use crate::lang::stack::with_stack;

/// A field with more writes than this in one pair of braces is a table, and not a declaration.
const MOST_OWN_STEPS: usize = 32;

/// The braces being checked.
struct Visit<'v, 'a> {
    layer: Layer<'a>,
    expected: &'v Expected<'a>,
    schemas: SmallVec<[Schema<'a>; 2]>,
    /// The way taken at each `if` item around the current one.
    route: Vec<(&'a Control<'a>, bool)>,
}

impl<'a> Visit<'_, 'a> {
    fn way(&self, scope: &'a Scope<'a>, slot: u32) -> Option<bool> {
        let is_own = id(scope) == id(self.layer.scope);
        self.route.iter().find(|(control, _)| is_own && control.slot == slot).map(|way| way.1)
    }
}

impl<'a> Checker<'_, 'a> {
    pub(super) fn visit_braces(
        &self,
        braces: &'a Braces<'a>,
        cx: Context<'a>,
        expected: &Expected<'a>,
    ) {
        let is_due = match cx.task {
            Task::Infer => false,
            Task::Check => true,
            Task::Fit { .. } => !expected.is_nothing() && self.afford(1 + braces.fields.len()),
        };
        if !is_due {
            return;
        }
        let schemas: SmallVec<_> =
            expected.contracts.iter().filter_map(|contract| self.schema_of(*contract)).collect();
        let mut cx = cx;
        if !braces.is_path {
            let owner = Owner::Record(braces, self.own_record(braces, cx, expected, &schemas));
            cx = cx.within(self.scope(Some(cx.scope), owner, &[], braces.slots));
            self.visited.borrow_mut().extend(Some(cx.scope).filter(|_| cx.is_checking()));
        }
        let layer = Layer { braces, scope: cx.scope, is_schema: false, is_sure: true };
        let mut visit = Visit { layer, expected, schemas, route: Vec::new() };

        // A rule that holds is as good as a test, for the fields and for the rules after it.
        for step in if cx.is_checking() { braces.rules } else { &[] }.chunks(1) {
            self.visit_steps(step, None, cx, &mut visit);
            cx = match step {
                [Step::Rule(Rule { condition: Some(test), .. })] => {
                    self.knowing(test, Some(true), cx)
                }
                [Step::If(control, _)] => cx.scope.slots[control.slot as usize]
                    .expression
                    .map_or(cx, |test| self.knowing(test, None, cx)),
                _ => cx,
            };
        }
        for field in braces.fields {
            self.visit_steps(field.steps, Some(field.steps), cx, &mut visit);
        }
        self.visit_steps(braces.patterns, None, cx, &mut visit);
        self.visit_steps(braces.computed, None, cx, &mut visit);
    }

    /// What `self` is known to be. Only the file being built is never merged into anything else.
    fn own_record(
        &self,
        braces: &'a Braces<'a>,
        cx: Context<'a>,
        expected: &Expected<'a>,
        schemas: &[Schema<'a>],
    ) -> &'a Shape<'a> {
        if let Some(root) = self.root.get().filter(|_| expected.is_root()) {
            return root;
        }
        let own = self.shape(Source::Braces(braces, cx.scope), false);
        // What the left of a `with` has beyond its schema may yet be unset.
        let applied = schemas
            .iter()
            .filter(|schema| {
                expected.overrides.is_empty() && !(schema.is_late && self.is_lenient())
            })
            .map(|schema| self.shape(Source::Schema(schema.schema), false));
        let parts: SmallVec<[_; 4]> = applied.chain([own]).collect();
        if parts.len() == 1 { own } else { self.shape(Source::Merge(self.keep(&parts)), false) }
    }

    /// `field` is all the steps of the named field that these are among.
    fn visit_steps(
        &self,
        steps: Steps<'a>,
        field: Option<Steps<'a>>,
        cx: Context<'a>,
        visit: &mut Visit<'_, 'a>,
    ) {
        for (position, step) in steps.iter().enumerate() {
            match *step {
                Step::Write(write) if field.is_some() && write.is_pattern() => {}
                Step::Write(write) => {
                    // Without a name, only the contract on the same line is known to be the value's own.
                    let own = field.unwrap_or(&steps[position.saturating_sub(1)..position]);
                    self.visit_write(write, own, cx, visit);
                }
                Step::Rule(rule) => self.visit_rule(rule, cx),
                Step::Open => {}
                Step::If(control, sides) => {
                    self.read_slot(cx.scope, control.slot, cx);
                    let Some(test) = cx.scope.slots[control.slot as usize].expression else {
                        continue;
                    };
                    let decided = self.decide_in_call(test, cx.scope);
                    for (holds, side) in [true, false].into_iter().zip(sides) {
                        let inside = match decided {
                            _ if side.is_empty() => continue,
                            Some(way) if way == holds => cx,
                            None if !cx.skips_branches() => self.assuming(test, holds, cx),
                            _ => continue,
                        };
                        visit.route.push((control, holds));
                        with_stack(|| self.visit_steps(side, field, inside, visit));
                        visit.route.pop();
                    }
                }
                Step::For(control, body) => {
                    self.read_slot(cx.scope, control.slot, cx);
                    let source = cx.scope.slots[control.slot as usize].expression;
                    let cx = source.map_or(cx, |source| self.looping(source, cx));
                    let turn = self.turn_of_item(control, cx.scope);
                    self.visited.borrow_mut().extend(Some(turn).filter(|_| cx.is_checking()));
                    with_stack(|| self.visit_steps(body, field, cx.within(turn), visit));
                }
            }
        }
    }

    fn visit_rule(&self, rule: &'a Rule<'a>, cx: Context<'a>) {
        rule.condition.inspect(|test| _ = self.require_bool(test, cx));
        // The message is computed only when the rule fails, which may take a value to be there.
        let failed = rule.condition.map_or(cx, |test| self.assuming(test, false, cx));
        self.infer(rule.message, failed.under_unknown_tests());
    }

    fn visit_write(
        &self,
        write: &'a Write<'a>,
        own: Steps<'a>,
        cx: Context<'a>,
        visit: &Visit<'_, 'a>,
    ) {
        let name = match write.key {
            Key::Named(name) => Some(name),
            Key::Computed(key) if cx.is_checking() => {
                self.require(key, Use::FieldName, cx);
                None
            }
            _ => None,
        };
        let expected = match write.mode {
            Mode::Unset => return,
            Mode::KeyContract => Expected::NOTHING,
            // What is removed need not suit the field, but the field must be known.
            // An editor still offers what would.
            Mode::Remove if self.notes.is_none() => {
                self.for_field(write, name, own, cx, visit);
                Expected::NOTHING
            }
            _ => self.for_field(write, name, own, cx, visit),
        };
        self.note_types(write.site, Type::Unknown, cx, &expected);
        if !cx.is_checking() && expected.is_nothing() {
            return;
        }
        let cx = cx.within(self.scope_of_value(write, cx.scope));
        // A null default is how a template says that someone else gives the value.
        let is_placeholder = write.mode == Mode::Default
            && matches!(write.value.kind, ExprKind::Null)
            && self.own_contract(write, own, cx, visit).is_any();
        let whole = expected.whole.or_else(|| {
            (!expected.is_nothing()).then(|| self.lazy(Pending::Expression(write.value, cx.scope)))
        });
        let expected =
            if is_placeholder { Expected::NOTHING } else { Expected { whole, ..expected } };
        let known = self.check(write.value, cx, &expected);
        if write.mode.edits_list() && cx.is_checking() && !known.kinds().meets(Kinds::LIST) {
            self.wrong_kind(Use::Edit(write.mode), known, write.value.site);
        }
    }

    fn for_field(
        &self,
        write: &'a Write<'a>,
        name: Option<Name<'a>>,
        own: Steps<'a>,
        cx: Context<'a>,
        visit: &Visit<'_, 'a>,
    ) -> Expected<'a> {
        let outer = visit.expected;
        let Some(overrides) = self.overrides_within(outer, name) else { return Expected::NOTHING };
        let refuses = |schema: &&Schema<'a>| {
            name.is_some_and(|name| !outer.is_root() && self.refuses(schema.schema, name, 1))
        };
        if let Some((schema, name)) = visit.schemas.iter().find(refuses).zip(name) {
            self.unknown_field(name, write.site, *schema, outer);
            return Expected::NOTHING;
        }

        // Under a test of that same field, this may be the branch for another of its values.
        let sibling = |name| (!cx.has_tested(name)).then(|| self.literal_field(name, visit))?;
        let decide = |scope, slot| self.decide_for(scope, slot, &sibling);
        let declared = visit.schemas.iter().filter_map(|schema| {
            // A field whose name is computed may be one that has a contract of its own as well.
            let has_names =
                || self.flat(schema.schema).layers.iter().any(|x| !x.braces.fields.is_empty());
            (name.is_some() || !has_names())
                .then(|| (self.declared_if(schema.schema, name, &decide), schema.is_late))
        });
        let own = (write.mode != Mode::Contract && cx.is_checking())
            .then(|| (self.own_contract(write, own, cx, visit), false));
        let subject = Subject::Field(outer.subject, name, write.site);
        let inner = self.one_level_down(outer, declared.chain(own), subject);
        if inner.is_nothing() {
            return inner;
        }
        let whole = outer.whole.zip(name).map(|(all, name)| self.lazy(Pending::Written(all, name)));
        Expected { whole, overrides, ..inner }
    }

    /// The contracts that the same braces put on a field.
    fn own_contract(
        &self,
        write: &'a Write<'a>,
        own: Steps<'a>,
        cx: Context<'a>,
        visit: &Visit<'_, 'a>,
    ) -> Type<'a> {
        let is_named = matches!(write.key, Key::Named(_));
        let is_on_the_line = matches!(own, [Step::Write(other)] if other.site == write.site);
        if own.len() > MOST_OWN_STEPS || is_named && own.len() == 1 || !is_named && !is_on_the_line
        {
            return Type::ANY;
        }
        let layer = if is_named { visit.layer } else { Layer { scope: cx.scope, ..visit.layer } };
        let mut writes = Writes::new();
        self.gather(own, layer, &|scope, slot| visit.way(scope, slot), &mut writes);
        let contract = self.contract_in(&writes);
        // Braces that are joined to other schemas share a field's contract with them.
        if visit.expected.is_root() || contract.is_any() {
            contract
        } else {
            self.all([contract, Type::Unknown])
        }
    }

    /// The literal that a field of the record is sure to have, on the route taken.
    fn literal_field(&self, name: Name<'a>, visit: &Visit<'_, 'a>) -> Option<Value<'a>> {
        let is_overridden = |shape: &&'a Shape<'a>| self.names(shape, name);
        if visit.expected.overrides.iter().any(is_overridden) {
            return None;
        }
        let mut writes = Writes::new();
        if let Some(field) = visit.layer.braces.fields.iter().find(|field| field.name == name) {
            self.gather(field.steps, visit.layer, &|at, slot| visit.way(at, slot), &mut writes);
        } else if let Type::Record(whole) = self.force(visit.expected.whole?) {
            let flat = self.flat(whole);
            let is_known = !flat.has_with || !flat.is_partial && !flat.has_computed;
            writes = is_known.then(|| self.writes(whole, Some(name), &|_, _| None))?;
        }
        writes.retain(|found| !found.is_schema && found.write.mode != Mode::Contract);
        let [found] = writes[..] else { return None };
        let is_written_out = matches!(
            found.write.value.kind,
            ExprKind::Text(_) | ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::Null
        );
        let is_sure = found.is_sure && found.write.mode == Mode::Define && is_written_out;
        is_sure.then(|| self.machine.evaluate(found.write.value, self.machine.top).ok())?
    }
}
