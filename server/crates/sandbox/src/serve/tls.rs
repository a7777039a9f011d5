//! A certificate authority that lasts as long as the sandbox.

use std::sync::Arc;

use protocol::Host;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ServerConfig, crypto::ring, pki_types::PrivateKeyDer};

pub(crate) struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new() -> Result<Self, rcgen::Error> {
        let mut root = CertificateParams::default();
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        root.distinguished_name.push(DnType::CommonName, "Tributary sandbox");
        CertifiedIssuer::self_signed(root, KeyPair::generate()?).map(Self)
    }

    pub fn root(&self) -> Vec<u8> {
        self.0.der().to_vec()
    }

    /// TLS settings with a fresh certificate for `host`.
    #[allow(deprecated, reason = "a certificate for loopback needs no post-quantum secrecy")]
    pub fn server_for(&self, host: &Host) -> Option<Arc<ServerConfig>> {
        let key = KeyPair::generate().ok()?;
        let leaf = CertificateParams::new([host.name().to_owned()]).ok()?;
        let chain = vec![leaf.signed_by(&key, &self.0).ok()?.der().clone()];
        ServerConfig::builder_with_provider(Arc::new(ring::default_provider()))
            .with_safe_default_protocol_versions()
            .ok()?
            .with_no_client_auth()
            .with_single_cert(chain, PrivateKeyDer::Pkcs8(key.serialize_der().into()))
            .ok()
            .map(Arc::new)
    }
}
