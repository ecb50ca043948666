//! `x in list`. A long list gets an index as it is searched, so many searches cost as much as one.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Data, Machine, Outcome, Thunk, Value};
use crate::lang::source::Site;

/// A list up to this long is searched in order.
const SHORT_LIST: usize = 32;
const BYTES_PER_KEY: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    Text(&'a str),
    Int(i64),
}

/// For each long list, how many elements have been searched, and the strings and integers among them.
pub type ListIndexes<'a> = FxHashMap<Range<*const Thunk<'a>>, (usize, FxHashSet<Key<'a>>)>;

impl<'a> Machine<'a> {
    /// No element after the first match is computed.
    pub(super) fn list_has(
        &self,
        list: &'a [Thunk<'a>],
        part: Value<'a>,
        site: Site,
    ) -> Outcome<bool> {
        if list.len() > SHORT_LIST
            && let Some(key) = self.key_of(part)
        {
            // The index is taken out, since an element may search the same list.
            let known = self.list_indexes.borrow_mut().remove(&list.as_ptr_range());
            let (mut searched, mut keys) = known.unwrap_or_default();
            let mut search = || {
                let mut is_found = keys.contains(&key);
                while !is_found && searched < list.len() {
                    self.spend(1, site)?;
                    let element = self.key_of(self.force(&list[searched])?);
                    self.hold(BYTES_PER_KEY);
                    keys.extend(element);
                    (is_found, searched) = (element == Some(key), searched + 1);
                }
                Ok(is_found)
            };
            let is_found = search();
            self.list_indexes.borrow_mut().insert(list.as_ptr_range(), (searched, keys));
            return is_found;
        }
        self.spend(list.len(), site)?;
        for element in list {
            if self.equal(self.force(element)?, part)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn key_of(&self, value: Value<'a>) -> Option<Key<'a>> {
        match value.data {
            Data::Int(number) => Some(Key::Int(number)),
            Data::Text(text) => {
                self.charge_for_reading(text.text);
                Some(Key::Text(text.text))
            }
            _ => None,
        }
    }
}
