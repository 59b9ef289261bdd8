//! How HTTPS is spoken, for every request that the program makes.

use ureq::tls::{RootCerts, TlsConfig};

/// Trusts the certificates that the system does.
pub fn tls_config() -> TlsConfig {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    #[cfg(any(target_os = "macos", windows))]
    let tls = tls.provider(ureq::tls::TlsProvider::NativeTls);
    #[cfg(not(any(target_os = "macos", windows)))]
    #[expect(deprecated, reason = "the provider that replaces ring is a large C library")]
    let tls = tls.unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    tls.build()
}
