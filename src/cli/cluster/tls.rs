//! Whom to trust, and which certificate to show.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{
    WebPkiSupportedAlgorithms, ring, verify_tls12_signature, verify_tls13_signature,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use super::settings::{Connection, setting};
use crate::failure::Failure;

#[derive(Debug)]
pub struct Tls {
    pub config: Arc<ClientConfig>,
    /// What the certificate must name, if not the address's host.
    pub server_name: Option<ServerName<'static>>,
}

impl Tls {
    pub fn new(connection: &Connection) -> Result<Tls, Failure> {
        #[allow(deprecated, reason = "the other provider is minutes of C to compile")]
        let provider = Arc::new(ring::default_provider());
        let algorithms = provider.signature_verification_algorithms;
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| Failure::Io(format!("cannot set up TLS: {error}")))?;
        let builder = match connection.skips_verification() {
            true => builder
                .dangerous()
                .with_custom_certificate_verifier(Arc::new(AnyCertificate(algorithms))),
            false => builder.with_root_certificates(authorities(connection)?),
        };
        let certificate = setting(&connection.client_cert, "NOMAD_CLIENT_CERT");
        let config = match (certificate, setting(&connection.client_key, "NOMAD_CLIENT_KEY")) {
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => {
                let secret = PrivateKeyDer::from_pem_slice(&read(&key)?).map_err(|_| {
                    Failure::Usage(format!(
                        "{key:?} holds no private key in PEM, or only an encrypted one"
                    ))
                })?;
                builder.with_client_auth_cert(certificates(&certificate)?, secret).map_err(
                    |error| {
                        Failure::Usage(format!(
                            "cannot use {certificate:?} with the key {key:?}: {error}"
                        ))
                    },
                )?
            }
            _ => {
                let message = "a client certificate needs both NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY, or their flags";
                return Err(Failure::Usage(message.to_owned()));
            }
        };
        let server_name =
            setting(&connection.tls_server_name, "NOMAD_TLS_SERVER_NAME").map(|name| {
                ServerName::try_from(name.clone()).map_err(|_| {
                    Failure::Usage(format!("the TLS server name {name:?} is not a host's name"))
                })
            });
        Ok(Tls { config: Arc::new(config), server_name: server_name.transpose()? })
    }
}

/// As for Nomad, a file wins over a folder, and either replaces the system's.
fn authorities(connection: &Connection) -> Result<RootCertStore, Failure> {
    let file = setting(&connection.ca_cert, "NOMAD_CACERT");
    let found = match (file, setting(&connection.ca_path, "NOMAD_CAPATH")) {
        (Some(file), _) => certificates(&file)?,
        (None, Some(folder)) => certificates_under(&folder)?,
        (None, None) => rustls_native_certs::load_native_certs().certs,
    };
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(found);
    if store.is_empty() {
        let message = "there is no certificate authority to trust; name one with NOMAD_CACERT";
        return Err(Failure::Usage(message.to_owned()));
    }
    Ok(store)
}

fn read(file: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(file).map_err(|error| Failure::Usage(format!("cannot read {file:?}: {error}")))
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>, Failure> {
    let found: Vec<_> =
        CertificateDer::pem_slice_iter(&read(file)?).map_while(Result::ok).collect();
    Some(found)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| Failure::Usage(format!("{file:?} holds no certificate in PEM")))
}

fn certificates_under(folder: &Path) -> Result<Vec<CertificateDer<'static>>, Failure> {
    let mut walk = ignore::WalkBuilder::new(folder);
    let files = walk.standard_filters(false).build().flatten().map(ignore::DirEntry::into_path);
    let files: Vec<PathBuf> = files.filter(|file| file.is_file()).collect();
    let found: Vec<_> =
        files.iter().flat_map(|file| certificates(file).unwrap_or_default()).collect();
    Some(found)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| Failure::Usage(format!("there is no certificate in PEM under {folder:?}")))
}

/// `--tls-skip-verify`
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
