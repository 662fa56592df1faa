//! Which certificates HTTPS trusts.
//!
//! They are the system's, unless `SSL_CERT_FILE` or `SSL_CERT_DIR` names others, so that a company's own authority
//! works here as it does in other tools.

use std::sync::Arc;

use anyhow::{Result, bail};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::settings::env_variable;

const VARIABLES: [&str; 2] = ["SSL_CERT_FILE", "SSL_CERT_DIR"];

#[expect(deprecated, reason = "ring has no post-quantum key exchange, which we give up for a much quicker build")]
pub fn config() -> Result<TlsConfig> {
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    Ok(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).root_certs(roots()?).build())
}

fn roots() -> Result<RootCerts> {
    let found = rustls_native_certs::load_native_certs();
    // One unreadable file among the system's many is no reason to stop.
    if !found.certs.is_empty() {
        return Ok(found.certs.iter().map(|root| Certificate::from_der(root).to_owned()).into());
    }
    if let Some(variable) = VARIABLES.into_iter().find(|variable| env_variable(variable).is_some()) {
        let cause = found.errors.first().map_or("it holds none in PEM format".to_owned(), ToString::to_string);
        bail!("cannot read certificates from {variable}: {cause}");
    }
    // A bare container has no certificates, so Mozilla's are built in.
    Ok(RootCerts::WebPki)
}

/// Whether a connection failed because no authority that we trust signed the server's certificate.
pub fn is_unknown_issuer(failure: &ureq::Error) -> bool {
    let ureq::Error::Io(failure) = failure else { return false };
    let cause = failure.get_ref().and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer)))
}
