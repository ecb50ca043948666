//! Asks the stdlib about a name or a form that another tool has for one of the host's fields.

use std::path::Path;

use crate::lang::diagnostic::path::Key;
use crate::lang::eval::messages::Meant;
use crate::lang::eval::{Machine, Place, Value};
use crate::lang::source::{Role, Site, stdlib};

impl<'a> Machine<'a> {
    /// What a field that a schema of the stdlib lacks stands for. `names` are the schema's own.
    pub(in crate::lang) fn foreign_name(&self, name: &str, names: &[&'a str]) -> Option<Meant<'a>> {
        let text = |text: &str| self.text(text).at(Site::NONE);
        let listed = self.list(names.iter().map(|name| text(name))).at(Site::NONE);
        let answer = self.ask("for_name", &[text(name), listed])?.as_str()?;
        Some(if names.contains(&answer) { Meant::Misspelt(answer) } else { Meant::Told(answer) })
    }

    /// Help for a value that a contract of the stdlib refuses.
    pub(super) fn foreign_form(&self, place: Place<'a>, value: Value<'a>) -> Option<String> {
        let names = place.keys().into_iter().filter_map(|key| match key {
            Key::Name(name) => Some(self.text(name).at(Site::NONE)),
            _ => None,
        });
        let path = self.list(Vec::from_iter(names)).at(Site::NONE);
        let answer = self.ask("for_value", &[path, value]).filter(|help| !help.is_secret())?;
        Some(answer.as_str()?.to_owned())
    }

    fn ask(&self, function: &'static str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let path = Path::new(stdlib::ROOT).join(self.settings.host.foreign_advice);
        let file = self.afford_hint(1).then(|| self.load(&path, Role::Stdlib))?.ok()?;
        let function = self.lookup(file.as_record()?, self.names.intern(function)).ok()??;
        self.invoke(function, arguments, Site::NONE).ok()
    }
}
