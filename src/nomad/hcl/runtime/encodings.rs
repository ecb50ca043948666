//! Base64, URLs, UUIDs, and the functions that jobc refuses because they are not pure.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::utf8_percent_encode;
use sha1::{Digest, Sha1};
use uuid::{Builder, Uuid};

use super::arguments::{give_text, parsed_string, required, string};
use crate::lang::diagnostic::{Code, Problem};
use crate::lang::eval::{Call, Fault, Outcome, Primitive, Value};
use crate::lang::primitives::encodings::URL_RESERVED;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_text", 1, |call| give_text(call, string(call, 0)?)),
    Primitive::builtin("hcl_base64decode", 1, |call| {
        let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
        let encoded = string(call, 0)?.replace(['\r', '\n'], "");
        let bytes = GeneralPurpose::new(&STANDARD, config).decode(encoded).ok();
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        give_text(call, &required(call, 0, "UTF-8 text in Base64", text)?)
    }),
    Primitive::builtin("hcl_urlencode", 1, |call| {
        let encoded = utf8_percent_encode(parsed_string(call, 0)?, URL_RESERVED).to_string();
        call.text(&encoded.replace("%20", "+"))
    }),
    Primitive::builtin("hcl_uuidv5", 2, name_based_uuid),
    Primitive::builtin("hcl_unsupported", 1, |call| Err(unsupported(call, call.string(0)?))),
];

/// The error for what Nomad can compute and jobc will not. It is reported at once: were `try` to
/// catch it, the job would quietly differ from Nomad's.
pub fn unsupported(call: &Call, reason: &str) -> Fault {
    let help = "compute the value outside jobc, and pass it in as a variable";
    let fault = call.fail(Problem::new(Code::Failed, reason).help(help));
    call.machine.report(fault);
    fault
}

fn name_based_uuid<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let namespace = match string(call, 0)? {
        "dns" => Some(Uuid::NAMESPACE_DNS),
        "url" => Some(Uuid::NAMESPACE_URL),
        "oid" => Some(Uuid::NAMESPACE_OID),
        "x500" => Some(Uuid::NAMESPACE_X500),
        other => Uuid::try_parse(other).ok(),
    };
    let namespace = required(call, 0, "\"dns\", \"url\", \"oid\", \"x500\" or a UUID", namespace)?;
    let hash = Sha1::new().chain_update(namespace).chain_update(string(call, 1)?).finalize();
    let uuid = Builder::from_sha1_bytes(std::array::from_fn(|index| hash[index])).into_uuid();
    call.text(&uuid.to_string())
}
