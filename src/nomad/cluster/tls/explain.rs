//! Why a TLS handshake failed, in plain words, and what to do about it.

use rustls::{AlertDescription, CertificateError, Error};

const SIGNATURES: &str = "RSA of 2048 to 8192 bits or ECDSA on P-256, P-384 or P-521, with SHA-256, SHA-384 or SHA-512; or Ed25519";

pub fn explain(error: &Error) -> String {
    match error {
        Error::InvalidCertificate(fault) => {
            format!("the agent's certificate {}", of_certificate(fault))
        }
        Error::AlertReceived(alert) => of_alert(*alert).to_owned(),
        Error::PeerIncompatible(_) => NOTHING_IN_COMMON.to_owned(),
        Error::InvalidMessage(_) => {
            "the answer is not TLS; if the agent has no TLS, use http://".to_owned()
        }
        _ => error.to_string(),
    }
}

const NOTHING_IN_COMMON: &str = "jobc and the agent have no version or cipher in common; jobc needs TLS 1.3, or 1.2 with ECDHE and GCM or ChaCha20";

fn of_alert(alert: AlertDescription) -> &'static str {
    use AlertDescription::*;
    match alert {
        UnknownCA => "the agent does not trust the authority that signed NOMAD_CLIENT_CERT",
        CertificateExpired => {
            "the agent says that NOMAD_CLIENT_CERT has expired, or is not valid yet"
        }
        ProtocolVersion | InsufficientSecurity => NOTHING_IN_COMMON,
        HandshakeFailure => {
            "the agent gave up; it may want NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY, or a cipher or curve that jobc lacks"
        }
        _ => "the agent refused; it may want NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY, or other ones",
    }
}

/// The end of a sentence about the certificate.
fn of_certificate(fault: &CertificateError) -> String {
    use CertificateError::*;
    let other = if let Other(other) = fault { other.0.downcast_ref() } else { None };
    let words = match (fault, other) {
        (NotValidForNameContext { presented, .. }, _) if presented.is_empty() => {
            "has no subject alternative name, and a common name does not count; issue it again with one"
        }
        (NotValidForNameContext { expected, presented }, _) => {
            // rustls gives each name as `DnsName("a")` or `IpAddress(1.2.3.4)`.
            let names = presented.iter().filter_map(|name| name.split(['(', ')']).nth(1));
            let names = Vec::from_iter(names.map(|name| name.trim_matches('"'))).join(", ");
            let expected = expected.to_str();
            return format!(
                "is not for {expected}; set NOMAD_TLS_SERVER_NAME to one of its names: {names}"
            );
        }
        (UnknownIssuer, _) => {
            "is not signed by a trusted authority; set NOMAD_CACERT to the one that signed it"
        }
        (BadSignature, _) => {
            return format!(
                "has a signature that does not verify; set NOMAD_CACERT to the authority that signed it, and see that it uses {SIGNATURES}"
            );
        }
        (Expired | ExpiredContext { .. }, _) => {
            "has expired; renew it, or correct this machine's clock"
        }
        (NotValidYet | NotValidYetContext { .. }, _) => {
            "is not valid yet; see whether this machine's clock is right"
        }
        (InvalidPurpose | InvalidPurposeContext { .. }, _) => {
            "is not for servers; issue it again with the extended key usage `serverAuth`"
        }
        (
            UnsupportedSignatureAlgorithmContext { .. }
            | UnsupportedSignatureAlgorithmForPublicKeyContext { .. },
            _,
        ) => {
            return format!("is signed in a way that jobc cannot verify; it takes {SIGNATURES}");
        }
        (_, Some(webpki::Error::CaUsedAsEndEntity)) => {
            "is marked as an authority's; set NOMAD_CACERT to that very certificate, or issue it again with `CA:FALSE`"
        }
        (_, Some(webpki::Error::UnsupportedCertVersion)) => {
            "is older than X.509 version 3, so it names no host; issue it again with a subject alternative name"
        }
        (_, Some(webpki::Error::UnsupportedCriticalExtension)) => {
            "has a critical extension that jobc does not know"
        }
        (_, Some(webpki::Error::NameConstraintViolation)) => {
            "has a name that its authority may not sign"
        }
        (_, Some(other)) => return format!("or its chain breaks a rule of X.509 ({other})"),
        _ => return format!("cannot be used ({fault})"),
    };
    words.to_owned()
}
