//! HCL's maps and objects, which are both records here.

use super::arguments::{give_list, invalid, key_of, not_null, record_at, string};
use crate::lang::eval::{Call, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{Fields, elements, fields_of};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_keys", 1, |call| {
        let machine = call.machine;
        let key = |(name, (site, _))| machine.key(machine.names.intern(name), site);
        give_list(call, fields_of(call, call.value(0)?)?.into_iter().map(key).collect())
    }),
    Primitive::builtin("hcl_values", 1, |call| {
        let fields = fields_of(call, call.value(0)?)?;
        give_list(call, fields.into_values().map(|(_, value)| value).collect())
    }),
    Primitive::builtin("hcl_lookup", 3, |call| {
        let (record, name, fallback) = (call.record(0)?, string(call, 1)?, not_null(call, 2)?);
        Ok(call.machine.lookup(record, call.machine.names.intern(name))?.unwrap_or(fallback))
    }),
    Primitive::builtin("hcl_merge", 1, merge),
    Primitive::builtin("hcl_zipmap", 2, zip),
];

fn merge<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let mut merged = Fields::new();
    for record in elements(call, 0)?.into_iter().filter(|record| !record.is_null()) {
        merged.extend(fields_of(call, record)?);
    }
    record_at(call, merged, call.site)
}

fn zip<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (keys, values) = (elements(call, 0)?, elements(call, 1)?);
    if keys.len() != values.len() {
        let message =
            format!("each key needs one value: the counts are {} and {}", keys.len(), values.len());
        return Err(invalid(call, message, call.value(1)?));
    }
    let mut fields = Fields::new();
    for (key, value) in keys.into_iter().zip(values) {
        fields.insert(key_of(call, key)?, (key.site(), value));
    }
    record_at(call, fields, call.site)
}
