//! The path of a record or a field, and the line where the user wrote it.

use crate::lang::diagnostic::path::{Key, Path};
use crate::lang::eval::frame::Computing;
use crate::lang::eval::record::Found;
use crate::lang::eval::{Addition, Instance, Machine, Place, Record};
use crate::lang::resolve::Name;
use crate::lang::resolve::ir::Mode;
use crate::lang::source::{Role, Site};

/// A record can be put inside itself, so walks up through places have an end.
const LONGEST_PATH: usize = 32;

/// The names by which a file in another format knows its fields, for the errors in it.
pub trait Notation<'a> {
    fn path(&self, machine: &Machine<'a>, place: Place<'a>) -> Vec<Key<&'a str>>;

    /// What the file calls a field. None if it cannot write it.
    fn field(
        &self,
        machine: &Machine<'a>,
        record: &'a Record<'a>,
        name: Name<'a>,
    ) -> Option<&'a str>;

    /// How the file sets a field.
    fn assignment(&self, name: &str) -> String;

    /// The lines that add these fields to the record at a path. None if the file is not edited so.
    fn lines(
        &self,
        _machine: &Machine<'a>,
        _holder: &[Key<&'a str>],
        _fields: &[Addition<'a>],
        _indent: &str,
    ) -> Option<Vec<String>> {
        None
    }
}

impl<'a> Place<'a> {
    /// This place, then each that holds it.
    pub fn outwards(self) -> impl Iterator<Item = Place<'a>> {
        let outer = |place: &Place<'a>| match *place {
            Place::Field(record, _) | Place::Key(record, _) => Some(record.place.get()),
            Place::Element(list, _) => Some(*list),
            _ => None,
        };
        std::iter::successors(Some(self), outer).take(LONGEST_PATH)
    }

    /// The last step of its path.
    pub fn key(self) -> Option<Key<&'a str>> {
        match self {
            Place::Field(_, name)
            | Place::Key(_, name)
            | Place::Variable(name, _)
            | Place::Parameter(name, _) => Some(Key::Name(name.as_str())),
            Place::Element(_, index) => Some(Key::Index(index as usize)),
            Place::Nowhere | Place::Root | Place::Result(_) => None,
        }
    }

    pub fn keys(self) -> Vec<Key<&'a str>> {
        let mut keys: Vec<_> = self.outwards().filter_map(Place::key).collect();
        keys.reverse();
        keys
    }

    /// As a program would write it: `job.shop.constraints[0].value`.
    pub fn path(self) -> String {
        Path(&self.keys()).to_string()
    }
}

impl<'a> Machine<'a> {
    /// A place's path, in the names of the file being built.
    pub(super) fn path(&self, place: Place<'a>) -> String {
        let keys = self.notation.get().map_or_else(|| place.keys(), |it| it.path(self, place));
        Path(&keys).to_string()
    }

    /// What the file being built calls a field.
    pub(super) fn spelling(&self, record: &'a Record<'a>, name: Name<'a>) -> Option<&'a str> {
        self.notation.get().map_or(Some(name.as_str()), |it| it.field(self, record, name))
    }
    /// What starts a sentence about a place.
    pub(in crate::lang::eval) fn subject(&self, place: Place<'a>) -> String {
        match (place, self.path(place)) {
            (Place::Key(..), path) => format!("the name of `{path}`"),
            (Place::Parameter(..), path) => format!("the argument `{path}`"),
            (Place::Result(_), _) => "the function's result".to_owned(),
            (Place::Root, _) => "the file".to_owned(),
            (_, path) if path.is_empty() => "the value".to_owned(),
            (_, path) => format!("`{path}`"),
        }
    }

    /// The path below `var`, if the place is an input of the file being built.
    pub(super) fn input_path(&self, place: Place<'a>) -> Option<String> {
        let is_inputs = |place: Place<'a>| match place {
            Place::Field(root, name) => name == self.var && matches!(root.place.get(), Place::Root),
            _ => false,
        };
        Some(place.path().strip_prefix("var.")?.to_owned())
            .filter(|_| place.outwards().any(is_inputs))
    }

    /// The write that says most about where a field was set: the last with a value, by name.
    pub(super) fn main_write(&self, instance: &'a Instance<'a>, id: u32) -> Option<Found<'a>> {
        let writes = self.writes_of(instance, id).into_iter().rev();
        let own = writes
            .filter(|found| !instance.flags(found.layer).is_schema && !found.site.is_stdlib());
        own.min_by_key(|found| {
            let has_value = matches!(
                found.write.mode,
                Mode::Define | Mode::Override | Mode::Append | Mode::Remove
            );
            (found.site.role(), found.write.is_pattern(), !has_value)
        })
    }

    pub(super) fn write_at(&self, place: Place<'a>) -> Option<Found<'a>> {
        let (Place::Field(record, name) | Place::Key(record, name)) = place else { return None };
        let instance = record.known_instance()?;
        self.main_write(instance, instance.id_of(name)?)
    }

    /// The last braces that the user wrote for a record, or else the first dotted path through it.
    fn own_site(&self, record: &'a Record<'a>) -> Site {
        let Ok(instance) = self.instance(record) else { return Site::NONE };
        self.charge(instance.layout.layers.len());
        let own = instance
            .layout
            .layers
            .iter()
            .enumerate()
            .filter(|(_, layer)| !layer.flags.is_schema && !layer.flags.is_from_pattern);
        let best = own.min_by_key(|(index, layer)| {
            let is_path = layer.braces.is_path;
            (
                layer.braces.site.role(),
                is_path,
                if is_path { *index as isize } else { -(*index as isize) },
            )
        });
        best.map_or(Site::NONE, |(_, layer)| layer.braces.site)
    }

    pub fn record_site(&self, record: &'a Record<'a>) -> Site {
        let own = self.own_site(record);
        if own.role() == Role::User { own } else { own.or(self.place_site(record.place.get())) }
    }

    /// Where a place was written or, if the user left it to a default, the nearest record around it.
    pub fn place_site(&self, place: Place<'a>) -> Site {
        place.outwards().fold(Site::NONE, |best, place| match place {
            _ if best.role() == Role::User => best,
            Place::Field(record, _) | Place::Key(record, _) => {
                let written = self
                    .write_at(place)
                    .filter(|found| !found.write.is_pattern() || found.write.mode != Mode::Descend);
                let best = best.or(written.map_or(Site::NONE, |found| found.site));
                if best.role() == Role::User { best } else { best.or(self.own_site(record)) }
            }
            Place::Variable(_, site) | Place::Parameter(_, site) | Place::Result(site) => {
                best.or(site)
            }
            Place::Element(..) | Place::Nowhere | Place::Root => best,
        })
    }

    /// For what fails inside the stdlib: the user's call, or else what the user was waiting for.
    pub(in crate::lang::eval) fn nearest_user_site(&self, site: Site) -> Site {
        let mut best = site.or(self.callers.get()[0]);
        for activity in self.activities.borrow().iter().rev() {
            if best.role() == Role::User {
                break;
            }
            best = best.or(match activity.what {
                Computing::Field(instance, id) => instance.key_site(id),
                Computing::Expression(expression) => expression.site,
            });
        }
        best
    }
}
