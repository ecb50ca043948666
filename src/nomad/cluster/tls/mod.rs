//! Whom to trust, and which certificate to show.

mod certificate;
mod ecdsa;
mod explain;
mod trust;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, RootCertStore};

use self::certificate::Certificate;
pub use self::explain::explain;
use self::trust::Trust;
use super::{Error, Settings};

#[derive(Debug)]
pub struct Tls {
    pub config: Arc<ClientConfig>,
    /// What the certificate must name, if not the address's host.
    pub server_name: Option<ServerName<'static>>,
}

impl Tls {
    pub fn new(settings: &Settings) -> Result<Tls, Error> {
        let trust = if settings.tls_skip_verify { Trust::Anyone } else { authorities(settings)? };
        let builder = ClientConfig::builder_with_provider(ecdsa::PROVIDER.clone())
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::Invalid(format!("cannot set up TLS: {error}")))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(trust));
        let config = match (&settings.client_cert, &settings.client_key) {
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => {
                builder.with_client_cert_resolver(Arc::new(identity(certificate, key)?))
            }
            _ => {
                let message = "a client certificate needs both NOMAD_CLIENT_CERT and NOMAD_CLIENT_KEY, or their flags";
                return Err(Error::Invalid(message.to_owned()));
            }
        };
        let server_name = settings.tls_server_name.as_ref().map(|name| {
            ServerName::try_from(name.clone()).map_err(|_| {
                Error::Invalid(format!("the TLS server name {name:?} is not a host's name"))
            })
        });
        Ok(Tls { config: Arc::new(config), server_name: server_name.transpose()? })
    }
}

/// The agent judges the certificate, so one of version 1, which rustls would refuse, is sent too.
fn identity(certificate: &Path, key: &Path) -> Result<SingleCertAndKey, Error> {
    let secret = PrivateKeyDer::from_pem_slice(&read(key)?).map_err(|_| {
        Error::Invalid(format!("{key:?} holds no private key in PEM, or only an encrypted one"))
    })?;
    let signer = ecdsa::signing_key(secret).ok_or_else(|| {
        let kinds = "RSA of 2048, 3072 or 4096 bits, ECDSA on P-256, P-384 or P-521, or Ed25519";
        Error::Invalid(format!("jobc cannot sign with the key {key:?}; it takes {kinds}"))
    })?;
    let chain = certificates(certificate)?;
    let fault = match chain.first().and_then(|first| Certificate::read(first)) {
        None => format!("the certificate in {certificate:?} is damaged"),
        Some(first) if signer.public_key().is_some_and(|own| own != first.public_key) => {
            format!("{key:?} is not the key of the certificate {certificate:?}")
        }
        Some(_) => return Ok(CertifiedKey::new(chain, signer).into()),
    };
    Err(Error::Invalid(fault))
}

/// The authorities to trust. As for Nomad, a file wins over a folder, and either over the system's.
fn authorities(settings: &Settings) -> Result<Trust, Error> {
    let found = match (&settings.ca_cert, &settings.ca_path) {
        (Some(file), _) => certificates(file)?,
        (None, Some(folder)) => certificates_under(folder)?,
        (None, None) => rustls_native_certs::load_native_certs().certs,
    };
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(found.iter().cloned());
    if store.is_empty() {
        let message = "there is no certificate authority to trust; name one with NOMAD_CACERT";
        return Err(Error::Invalid(message.to_owned()));
    }
    Ok(Trust::Only(found, store))
}

fn read(file: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(file).map_err(|error| Error::Invalid(format!("cannot read {file:?}: {error}")))
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>, Error> {
    let found: Vec<_> =
        CertificateDer::pem_slice_iter(&read(file)?).map_while(Result::ok).collect();
    Some(found)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| Error::Invalid(format!("{file:?} holds no certificate in PEM")))
}

fn certificates_under(folder: &Path) -> Result<Vec<CertificateDer<'static>>, Error> {
    let files = files_under(folder).into_iter().filter(|file| file.is_file());
    let found = Vec::from_iter(files.flat_map(|file| certificates(&file).unwrap_or_default()));
    Some(found)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| Error::Invalid(format!("there is no certificate in PEM under {folder:?}")))
}

/// Links to folders below `path` are not followed, as they could form a loop.
fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir(path) else { return vec![path.to_owned()] };
    let paths = entries.flatten().map(|entry| entry.path());
    paths.flat_map(|path| if path.is_symlink() { vec![path] } else { files_under(&path) }).collect()
}
