//! Functions written in Rust, and what they see of a call.

use std::cell::Cell;
use std::ops::RangeInclusive;

use super::{Data, Fault, Kind, Machine, Member, Outcome, Record, Thunk, Value};
use crate::lang::diagnostic::words::size;
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::resolve::{Name, Visibility};
use crate::lang::source::Site;

pub struct Primitive {
    pub name: &'static str,
    pub visibility: Visibility,
    pub run: Run,
    /// Whether its arguments may fail without harm, so that the checker must pass over them.
    pub catches_errors: bool,
}

type Function = for<'a> fn(&Call<'_, 'a>) -> Outcome<Value<'a>>;

pub enum Run {
    Contract(Kind),
    Function(RangeInclusive<usize>, Function),
}

impl Primitive {
    /// A function that the stdlib calls as `builtin.NAME`.
    pub const fn builtin(name: &'static str, arguments: usize, run: Function) -> Primitive {
        let visibility = Visibility::Builtin;
        Primitive { visibility, ..Primitive::prelude(name, arguments..=arguments, run) }
    }

    /// A function that every file sees.
    pub const fn prelude(
        name: &'static str,
        arguments: RangeInclusive<usize>,
        run: Function,
    ) -> Primitive {
        let run = Run::Function(arguments, run);
        Primitive { name, visibility: Visibility::Everywhere, run, catches_errors: false }
    }
}

/// The arguments are lazy. Once a secret string has been read, every string made is a secret too.
pub struct Call<'c, 'a> {
    pub machine: &'c Machine<'a>,
    pub arguments: &'a [Thunk<'a>],
    /// The user's call, even if it came through a stdlib function.
    pub site: Site,
    pub own_site: Site,
    env: super::Env<'a>,
    saw_secret: Cell<bool>,
    held_bytes: Cell<usize>,
}

impl Drop for Call<'_, '_> {
    fn drop(&mut self) {
        self.machine.release(self.held_bytes.get());
    }
}

impl<'c, 'a> Call<'c, 'a> {
    #[inline]
    pub(super) fn new(
        machine: &'c Machine<'a>,
        arguments: &'a [Thunk<'a>],
        own_site: Site,
        env: super::Env<'a>,
    ) -> Self {
        let site = own_site.or(machine.callers.get()[0]);
        Call {
            machine,
            arguments,
            site,
            own_site,
            env,
            saw_secret: Cell::new(false),
            held_bytes: Cell::new(0),
        }
    }

    /// Fails unless the code that calls the stdlib's wrapper of this primitive may read the path.
    pub fn confine(&self, path: &str) -> Outcome<()> {
        if self.env.calls().next().is_some_and(Site::is_stdlib) {
            self.machine.refuse_unknown_reader(self.site)?;
        }
        self.machine.confine(self.site, path, true)
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> Outcome<()> {
        self.machine.spend(steps, self.site)
    }

    /// Call this before taking memory outside the arena. It counts until the primitive returns.
    pub fn hold(&self, bytes: usize) -> Outcome<()> {
        self.machine.hold(bytes);
        self.held_bytes.update(|held| held.saturating_add(bytes));
        self.spend(bytes / 64)
    }

    /// Adds to a list, within the limit on its length.
    pub fn push<T>(&self, list: &mut Vec<T>, element: T) -> Outcome<()> {
        self.machine.afford_list_growth(list.len(), 1, self.site)?;
        self.hold(size_of::<T>())?;
        list.push(element);
        Ok(())
    }

    /// Why a file of so many bytes is refused, if it is.
    pub fn refusal_of_file(&self, bytes: usize) -> Option<String> {
        let largest = self.machine.settings.limits.file_bytes;
        (bytes > largest).then(|| format!("it is larger than {}", size(largest)))
    }

    #[inline]
    pub fn value(&self, index: usize) -> Outcome<Value<'a>> {
        self.machine.force(&self.arguments[index])
    }

    /// For a string that is at most copied or compared.
    #[inline]
    pub fn string(&self, index: usize) -> Outcome<&'a str> {
        self.read_string(self.value(index)?)
    }

    /// For a string that is searched, or gone through by the character.
    #[inline]
    pub fn scanned_string(&self, index: usize) -> Outcome<&'a str> {
        let text = self.string(index)?;
        self.spend(text.len() / 8).map(|()| text)
    }

    /// For a string that is taken apart.
    pub fn parsed_string(&self, index: usize) -> Outcome<&'a str> {
        let text = self.string(index)?;
        self.spend(text.len() * 2).map(|()| text)
    }

    #[inline]
    pub fn read_string(&self, value: Value<'a>) -> Outcome<&'a str> {
        self.note_secret(value.is_secret());
        let text = value.as_str().ok_or_else(|| self.expected("a string", value))?;
        self.machine.spend(text.len() / 64, self.site)?;
        Ok(text)
    }

    pub fn note_secret(&self, is_secret: bool) {
        self.saw_secret.set(self.saw_secret.get() || is_secret);
    }

    pub fn int(&self, index: usize) -> Outcome<i64> {
        let value = self.value(index)?;
        if let Data::Int(number) = value.data {
            Ok(number)
        } else {
            Err(self.expected("a whole number", value))
        }
    }

    pub fn list(&self, index: usize) -> Outcome<&'a [Thunk<'a>]> {
        self.read_list(self.value(index)?)
    }

    pub fn read_list(&self, value: Value<'a>) -> Outcome<&'a [Thunk<'a>]> {
        let elements = value.as_list().ok_or_else(|| self.expected("a list", value))?;
        self.spend(elements.len()).map(|()| elements)
    }

    pub fn record(&self, index: usize) -> Outcome<&'a Record<'a>> {
        let value = self.value(index)?;
        value.as_record().ok_or_else(|| self.expected("a record", value))
    }

    pub fn members(&self, index: usize) -> Outcome<&'a [Member<'a>]> {
        let record = self.record(index)?;
        self.machine.note_read(record);
        let members = self.machine.members(record)?;
        self.spend(members.len()).map(|()| members)
    }

    pub fn name(&self, key: Value<'a>) -> Outcome<Name<'a>> {
        self.spend(key.as_str().map_or(0, str::len) / 64)?;
        self.machine.field_name(key, self.site, self.machine.top)
    }

    pub fn invoke(&self, function: Value<'a>, arguments: &[Value<'a>]) -> Outcome<Value<'a>> {
        self.machine.invoke(function, arguments, self.site)
    }

    /// A new string.
    pub fn text(&self, text: &str) -> Outcome<Value<'a>> {
        self.machine.afford_text(text.len(), self.site)?;
        self.spend(1)?;
        let value = self.machine.text(text).at(self.site);
        Ok(if self.saw_secret.get() { self.machine.conceal(value) } else { value })
    }

    #[inline]
    pub fn give(&self, data: Data<'a>) -> Outcome<Value<'a>> {
        Ok(data.at(self.site))
    }

    /// An error about an argument, on the line where that value was written.
    #[cold]
    pub fn expected(&self, what: &str, value: Value<'a>) -> Fault {
        let message = format!("expected {what}, but this is {}", self.machine.show(value));
        self.refuse(Problem::new(Code::Argument, message), value)
    }

    pub fn refuse(&self, problem: Problem, value: Value<'a>) -> Fault {
        let machine = self.machine;
        let problem = machine.locate(problem, value.site().or(self.site), "here", machine.top);
        machine.fault(machine.also_elsewhere(problem, self.site, "in this call"))
    }

    /// An error about the call as a whole.
    pub fn fail(&self, problem: Problem) -> Fault {
        let machine = self.machine;
        let problem = machine.locate(problem, self.site, "here", machine.top);
        machine.fault(machine.also_elsewhere(problem, machine.callers.get()[1], "in this call"))
    }
}
