//! Follows a value back through names, to the inputs, arguments and `let`s that it came from.

use super::touches::{counts, kind, site_of};
use super::values::Printer;
use super::walk::Walk;
use crate::lang::eval::{Data, Env, Fate, Instance, Machine, Place, Touch, Value};
use crate::lang::inspect::contracts;
use crate::lang::inspect::path::Path;
use crate::lang::resolve::ir::{Element, Expr, ExprKind};
use crate::lang::source::Site;

const MOST_LINKS: usize = 12;
const MOST_STEPS: usize = 400;

pub struct Link<'a> {
    pub site: Site,
    /// It only tells where some value was written, which a link on the same line tells better.
    pub is_origin: bool,
    name: Option<String>,
    role: &'static str,
    value: Option<Value<'a>>,
}

impl<'a> Link<'a> {
    pub fn words(&self, printer: &Printer<'_, 'a>) -> String {
        match (&self.name, self.value) {
            (Some(name), Some(value)) => {
                format!("`{name}` is {} ({})", printer.brief(value), self.role)
            }
            (Some(name), None) => format!("`{name}` has no value ({})", self.role),
            (None, _) => self.role.to_owned(),
        }
    }
}

struct Trail<'m, 'a> {
    machine: &'m Machine<'a>,
    links: Vec<Link<'a>>,
    steps: usize,
    /// All that a `Secret` is made from is secret too.
    is_in_secret: bool,
}

pub fn follow<'a>(
    machine: &Machine<'a>,
    walk: &Walk<'a>,
    path: &Path<'a>,
    touches: &[Touch<'a>],
) -> Vec<Link<'a>> {
    let mut trail = Trail { machine, links: Vec::new(), steps: 0, is_in_secret: false };
    trail.is_in_secret = machine.ask_for_secret(&contracts::among(machine, touches));
    // What the rest of a list comes from says nothing of one element.
    if walk.levels.last().is_some_and(|level| level.depth + 1 == walk.depth) {
        touches.iter().filter(|touch| counts(touch)).for_each(|touch| trail.write(touch));
    }
    walk.value().filter(|value| value.as_record().is_none()).inspect(|value| trail.origin(*value));
    let mut conditions = walk.conditions(machine, path);
    let decides = |touch: &&Touch| counts(touch) || touch.fate == Fate::Skipped;
    for touch in touches.iter().filter(decides).filter(|touch| !touch.write.site.is_stdlib()) {
        for (condition, env) in conditions.remove(&touch.write.site).unwrap_or_default() {
            trail.condition(condition, env);
        }
    }
    trail.links
}

/// Hides a secret's expression in quoted source. A bare name stays, since it reveals no value.
pub fn hide_expression(machine: &Machine, expression: &Expr) {
    let mut start = expression;
    while let ExprKind::Access(access) = start.kind {
        start = access.record;
    }
    if !matches!(start.kind, ExprKind::Slot { .. } | ExprKind::Field { .. } | ExprKind::Inputs) {
        machine.hide(start.site.into());
    }
}

/// Hides all that a write is made from.
pub fn hide_sources<'a>(machine: &Machine<'a>, touch: &Touch<'a>) {
    Trail { machine, links: Vec::new(), steps: 0, is_in_secret: true }.write(touch);
}

impl<'a> Trail<'_, 'a> {
    /// False if the trail has been there, or is long enough.
    fn add(&mut self, mut link: Link<'a>) -> bool {
        let is_same = |other: &Link| other.site == link.site && other.name == link.name;
        let is_new = self.links.len() < MOST_LINKS && !self.links.iter().any(is_same);
        if self.is_in_secret {
            link.value.inspect(|value| self.machine.hide(value.origin));
            link.value = link.value.map(|value| self.machine.conceal(value));
        }
        self.links.extend(is_new.then_some(link));
        is_new
    }

    fn named(
        &mut self,
        site: Site,
        name: String,
        role: &'static str,
        value: Option<Value<'a>>,
    ) -> bool {
        self.add(Link { site, is_origin: false, name: Some(name), role, value })
    }

    fn origin(&mut self, value: Value<'a>) {
        let sites = [(value.origin.at, "written here"), (value.origin.from, "computed from this")];
        for (site, role) in sites.into_iter().filter(|(site, _)| !site.is_stdlib()) {
            self.add(Link { site, is_origin: true, name: None, role, value: Some(value) });
        }
    }

    fn write(&mut self, touch: &Touch<'a>) {
        touch.env.inspect(|env| self.expression(touch.write.value, env));
    }

    fn expression(&mut self, expression: &'a Expr<'a>, env: Env<'a>) {
        let machine = self.machine;
        if self.is_in_secret {
            hide_expression(machine, expression);
        }
        self.steps += 1;
        match expression.kind {
            _ if self.steps > MOST_STEPS => {}
            ExprKind::Slot { up, index } => self.slot(expression, env.up(up), index),
            ExprKind::Field { up, index } => {
                machine.named_field(env.up(up), index).inspect(|(it, id)| self.field(it, *id));
            }
            ExprKind::Access(access) => self.member(access.record, Some(access.name.as_str()), env),
            ExprKind::Index(container, key) => {
                let name = machine.evaluate(key, env).ok().filter(|key| !key.is_secret());
                self.member(container, name.and_then(Value::as_str), env);
                self.choice(key, env);
            }
            ExprKind::If([condition, then, otherwise]) => {
                match machine.evaluate(condition, env).ok().and_then(Value::scalar_text).as_deref()
                {
                    Some("true") => self.expression(then, env),
                    Some(_) => self.expression(otherwise, env),
                    None => {}
                }
                self.choice(condition, env);
            }
            ExprKind::Lets(program) => {
                let (value, env) = machine.start(program, env);
                self.expression(value, env);
            }
            ExprKind::Template(pieces) => self.each(pieces.iter().copied(), env),
            ExprKind::Binary(_, left, right) => self.each([left, right], env),
            ExprKind::Control(operand, _) | ExprKind::Negate(operand) | ExprKind::Not(operand) => {
                self.expression(operand, env)
            }
            ExprKind::Call(call) => self.each(call.arguments.iter().map(|given| given.value), env),
            ExprKind::List(elements) => {
                let outermost = |element: &Element<'a>| match *element {
                    Element::Value(part) | Element::If(part, _) | Element::For(part, _) => part,
                };
                self.each(elements.iter().map(outermost), env);
            }
            _ => {}
        }
    }

    fn condition(&mut self, condition: &'a Expr<'a>, env: Env<'a>) {
        let role = match self.machine.evaluate(condition, env).map(|value| value.data) {
            Ok(Data::Bool(true)) => "this condition is true",
            Ok(_) => "this condition is false",
            Err(_) => "this condition has an error",
        };
        if self.add(Link { site: condition.site, is_origin: false, name: None, role, value: None })
        {
            self.choice(condition, env);
        }
    }

    /// Follows a condition or an index. It only chooses among secrets, so it is not hidden itself.
    fn choice(&mut self, expression: &'a Expr<'a>, env: Env<'a>) {
        let was_in_secret = std::mem::take(&mut self.is_in_secret);
        self.expression(expression, env);
        self.is_in_secret = was_in_secret;
    }

    fn each(&mut self, expressions: impl IntoIterator<Item = &'a Expr<'a>>, env: Env<'a>) {
        expressions.into_iter().for_each(|expression| self.expression(expression, env));
    }

    fn member(&mut self, container: &'a Expr<'a>, name: Option<&'a str>, env: Env<'a>) {
        let machine = self.machine;
        let field = name.and_then(|name| {
            let record = machine.evaluate(container, env).ok()?.as_record()?;
            let instance = machine.instance(record).ok()?;
            Some((instance, instance.id_of(machine.names.intern(name))?))
        });
        match field {
            Some((instance, id)) => self.field(instance, id),
            None => self.expression(container, env),
        }
    }

    fn field(&mut self, instance: &'a Instance<'a>, id: u32) {
        let machine = self.machine;
        let (touches, was_in_secret) = (machine.history(instance, id), self.is_in_secret);
        self.is_in_secret |= machine.ask_for_secret(&contracts::among(machine, &touches));
        let value = machine.field(instance, id).ok().flatten();
        let name = Place::Field(instance.record, instance.name(id)).path();
        // With nothing to give it a value, its declaration is the place to look.
        let declaration = touches.last().filter(|_| value.is_none() && !touches.iter().any(counts));
        for touch in touches.iter().filter(|touch| counts(touch)).chain(declaration) {
            if self.named(site_of(machine, touch), name.clone(), kind(machine, touch), value)
                && counts(touch)
            {
                self.write(touch);
            }
        }
        self.is_in_secret = was_in_secret;
    }

    fn slot(&mut self, name: &'a Expr<'a>, frame: Env<'a>, index: u32) {
        let machine = self.machine;
        let value = machine.force(&frame.slots[index as usize]).ok();
        if let Some(Expr { kind: ExprKind::Let(binding), .. }) =
            machine.slot_expression(frame, index)
        {
            let was_in_secret = self.is_in_secret;
            let contract = binding.contract.and_then(|it| machine.evaluate(it, frame).ok());
            self.is_in_secret |= machine.ask_for_secret(contract.as_slice());
            if self.named(binding.name_site, binding.name.to_string(), "let", value) {
                self.expression(binding.value, frame);
            }
            self.is_in_secret = was_in_secret;
            return;
        }
        let Some(value) = value else { return };
        let name = machine.span(name.site).map(|span| machine.sources.text(span).to_owned());
        match (name, machine.call_of(frame).filter(|call| !call.is_stdlib())) {
            (Some(name), Some(call)) => _ = self.named(call, name, "in this call", Some(value)),
            (Some(name), None) if !value.site().is_stdlib() => {
                self.named(value.site(), name, "written here", Some(value));
            }
            _ => {}
        }
        self.origin(value);
    }
}
