//! Decides whether the agent's certificate is to be believed.

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{verify_tls12_signature, verify_tls13_signature_with_raw_key};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use super::certificate::Certificate;
use super::ecdsa::PROVIDER;

/// Either way, the agent must prove that it has its certificate's key.
#[derive(Debug)]
pub enum Trust {
    /// `--tls-skip-verify`
    Anyone,
    /// The certificates as they were given, and the same as authorities.
    Only(Vec<CertificateDer<'static>>, RootCertStore),
}

fn read(certificate: &CertificateDer) -> Result<Certificate, CertificateError> {
    Certificate::read(certificate).ok_or(CertificateError::BadEncoding)
}

/// A certificate that is itself trusted needs no issuer, and may be an authority's. All else is checked.
fn verify_trusted(certificate: &CertificateDer, now: UnixTime) -> Result<(), CertificateError> {
    let Certificate { validity, is_for_servers, .. } = read(certificate)?;
    match validity.ok_or(CertificateError::BadEncoding)? {
        (start, _) if now < start => Err(CertificateError::NotValidYet),
        (_, end) if now > end => Err(CertificateError::Expired),
        _ if !is_for_servers => Err(CertificateError::InvalidPurpose),
        _ => Ok(()),
    }
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if let Trust::Only(trusted, authorities) = self {
            let parsed = ParsedCertificate::try_from(certificate)?;
            if trusted.iter().any(|it| it[..] == certificate[..]) {
                verify_trusted(certificate, now)?;
            } else {
                let algorithms = PROVIDER.signature_verification_algorithms.all;
                verify_server_cert_signed_by_trust_anchor(
                    &parsed,
                    authorities,
                    intermediates,
                    now,
                    algorithms,
                )?;
            }
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &PROVIDER.signature_verification_algorithms;
        verify_tls12_signature(message, certificate, signature, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let (key, algorithms) =
            (read(certificate)?.public_key, &PROVIDER.signature_verification_algorithms);
        verify_tls13_signature_with_raw_key(message, &key, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER.signature_verification_algorithms.supported_schemes()
    }
}
