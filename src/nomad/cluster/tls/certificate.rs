//! The fields of an X.509 certificate that rustls does not give out. Versions 1 to 3 are read.

use p521::pkcs8::der::asn1::{AnyRef, GeneralizedTime, ObjectIdentifier, UtcTime};
use p521::pkcs8::der::{Decode, Encode, Tagged};
use rustls::pki_types::{SubjectPublicKeyInfoDer, UnixTime};

const EXTENDED_KEY_USAGE: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.37");
const ANY_USAGE: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.37.0");
const SERVER_USAGE: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.3.1");

pub struct Certificate {
    pub public_key: SubjectPublicKeyInfoDer<'static>,
    /// Its first and last moment. `None` if a date is before 1970, or malformed.
    pub validity: Option<(UnixTime, UnixTime)>,
    /// False if it lists its uses, and a server's is not among them.
    pub is_for_servers: bool,
}

impl Certificate {
    /// The order of the fields is that of RFC 5280, section 4.1.
    pub fn read(der: &[u8]) -> Option<Certificate> {
        let fields = parts(*parts(AnyRef::from_der(der).ok()?)?.first()?)?;
        let has_version = fields.first()?.tag().is_context_specific();
        let [_serial, _algorithm, _issuer, validity, _subject, key, optional @ ..] =
            &fields[usize::from(has_version)..]
        else {
            return None;
        };
        let [start, end] = parts(*validity)?[..] else { return None };
        let mut is_for_servers = true;
        for extensions in optional.iter().filter(|field| field.tag().number().value() == 3) {
            for extension in parts(AnyRef::from_der(extensions.value()).ok()?)? {
                let [name, .., value] = parts(extension)?[..] else { return None };
                if name.value() == EXTENDED_KEY_USAGE.as_bytes() {
                    let uses = Vec::<ObjectIdentifier>::from_der(value.value()).ok()?;
                    is_for_servers = uses.contains(&SERVER_USAGE) || uses.contains(&ANY_USAGE);
                }
            }
        }
        let public_key = key.to_der().ok()?.into();
        Some(Certificate { public_key, validity: time(start).zip(time(end)), is_for_servers })
    }
}

fn parts(sequence: AnyRef) -> Option<Vec<AnyRef>> {
    sequence.decode_as().ok()
}

fn time(field: AnyRef) -> Option<UnixTime> {
    let short = field.decode_as().map(|time: UtcTime| time.to_unix_duration());
    let long = field.decode_as().map(|time: GeneralizedTime| time.to_unix_duration());
    short.or(long).ok().map(UnixTime::since_unix_epoch)
}
