//! Base64, URLs and hashes.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::Digest;

use crate::lang::eval::{Call, Outcome, Primitive, Value};

pub const URL_RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub const ALL: &[Primitive] = &[
    Primitive::builtin("base64", 1, |call| {
        call.text(&BASE64_STANDARD.encode(call.scanned_string(0)?))
    }),
    Primitive::builtin("base64_decode", 1, |call| {
        let text = BASE64_STANDARD
            .decode(call.scanned_string(0)?)
            .ok()
            .and_then(|bytes| String::from_utf8(bytes).ok());
        text.map_or_else(
            || Err(call.expected("UTF-8 text in Base64", call.value(0)?)),
            |text| call.text(&text),
        )
    }),
    Primitive::builtin("url_encode", 1, |call| {
        call.text(&utf8_percent_encode(call.scanned_string(0)?, URL_RESERVED).to_string())
    }),
    Primitive::builtin("md5", 1, hash::<md5::Md5>),
    Primitive::builtin("sha1", 1, hash::<sha1::Sha1>),
    Primitive::builtin("sha256", 1, hash::<sha2::Sha256>),
    Primitive::builtin("sha512", 1, hash::<sha2::Sha512>),
];

fn hash<'a, D: Digest>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    call.spend(64)?;
    call.text(
        &D::digest(call.scanned_string(0)?)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>(),
    )
}
