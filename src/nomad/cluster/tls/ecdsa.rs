//! The ECDSA that Nomad takes and ring lacks: the curve P-521, and SHA-512 on any curve.

use std::sync::{Arc, LazyLock};

use p521::ecdsa::signature::Signer as _;
use p521::ecdsa::signature::hazmat::PrehashVerifier;
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, ring};
use rustls::pki_types::{
    AlgorithmIdentifier, InvalidSignature, PrivateKeyDer, SignatureVerificationAlgorithm,
    SubjectPublicKeyInfoDer, alg_id,
};
use rustls::sign::{Signer, SigningKey, public_key_to_spki};
use rustls::{Error, SignatureAlgorithm, SignatureScheme};
use sha2::{Digest, Sha256, Sha384, Sha512};

type Algorithm = &'static dyn SignatureVerificationAlgorithm;

/// P-521 comes first, because TLS 1.3 tries only the first of a scheme's algorithms.
static WITH_SHA512: [Algorithm; 3] =
    [&Ecdsa(P521, SHA512), &Ecdsa(P384, SHA512), &Ecdsa(P256, SHA512)];
static WITH_SHORTER_HASHES: [Algorithm; 2] = [&Ecdsa(P521, SHA256), &Ecdsa(P521, SHA384)];

/// ring's cryptography, with these signatures added.
pub static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    #[allow(deprecated, reason = "the other provider is minutes of C to compile")]
    let mut provider = ring::default_provider();
    let WebPkiSupportedAlgorithms { all, mapping } = provider.signature_verification_algorithms;
    let scheme = (SignatureScheme::ECDSA_NISTP521_SHA512, &WITH_SHA512[..]);
    provider.signature_verification_algorithms = WebPkiSupportedAlgorithms {
        all: [all, &WITH_SHA512, &WITH_SHORTER_HASHES].concat().leak(),
        mapping: [mapping, &[scheme]].concat().leak(),
    };
    Arc::new(provider)
});

/// Checks that a key made a signature of a digest.
type Verify = fn(key: &[u8], digest: &[u8], signature: &[u8]) -> Result<(), p521::ecdsa::Error>;

#[derive(Debug)]
struct Curve(AlgorithmIdentifier, Verify);

macro_rules! curve {
    ($curve:ident, $id:ident) => {
        Curve(alg_id::$id, |key, digest, signature| {
            let signature = $curve::ecdsa::Signature::from_der(signature)?;
            $curve::ecdsa::VerifyingKey::from_sec1_bytes(key)?.verify_prehash(digest, &signature)
        })
    };
}

const P256: Curve = curve!(p256, ECDSA_P256);
const P384: Curve = curve!(p384, ECDSA_P384);
const P521: Curve = curve!(p521, ECDSA_P521);

/// A kind of signature, and the digest of the message that it signs.
#[derive(Debug)]
struct Hash(AlgorithmIdentifier, fn(&[u8]) -> Vec<u8>);

const SHA256: Hash = Hash(alg_id::ECDSA_SHA256, |message| Sha256::digest(message).to_vec());
const SHA384: Hash = Hash(alg_id::ECDSA_SHA384, |message| Sha384::digest(message).to_vec());
const SHA512: Hash = Hash(alg_id::ECDSA_SHA512, |message| Sha512::digest(message).to_vec());

#[derive(Debug)]
struct Ecdsa(Curve, Hash);

impl SignatureVerificationAlgorithm for Ecdsa {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let Ecdsa(Curve(_, verify), Hash(_, digest)) = self;
        verify(key, &digest(message), signature).map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        self.0.0
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.1.0
    }
}

/// `None` if jobc cannot sign with a key of this kind.
pub fn signing_key(key: PrivateKeyDer<'static>) -> Option<Arc<dyn SigningKey>> {
    PROVIDER.key_provider.load_private_key(key.clone_key()).ok().or_else(|| {
        let key = p521::SecretKey::from_der(key.secret_der()).ok()?;
        Some(Arc::new(P521Key(key.into())))
    })
}

#[derive(Clone, Debug)]
struct P521Key(p521::ecdsa::SigningKey);

impl SigningKey for P521Key {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&self.scheme()).then(|| Box::new(self.clone()) as _)
    }

    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        Some(public_key_to_spki(&alg_id::ECDSA_P521, self.0.verifying_key().to_sec1_point(false)))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl Signer for P521Key {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let signature: p521::ecdsa::DerSignature =
            self.0.try_sign(message).map_err(|error| Error::General(error.to_string()))?;
        Ok(signature.as_bytes().to_vec())
    }

    fn scheme(&self) -> SignatureScheme {
        SignatureScheme::ECDSA_NISTP521_SHA512
    }
}
