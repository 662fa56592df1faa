//! What a server's URL tells us: whether it can be used, how to show it, and whether it is on this machine.

use std::net::IpAddr;

use anyhow::{Result, bail, ensure};
use ureq::http::Uri;
use ureq::http::uri::Scheme;

pub fn parse_base_url(base_url: &str) -> Result<Uri> {
    let shown = without_credentials(base_url);
    match base_url.parse::<Uri>() {
        Ok(uri) if uri.scheme() == Some(&Scheme::HTTP) => Ok(uri),
        Ok(uri) if is_https(&uri) => {
            ensure!(cfg!(feature = "https"), "cannot reach {shown}: this build has no `https` feature");
            Ok(uri)
        }
        _ => bail!("cannot use the base URL {shown}: it must start with http:// or https://"),
    }
}

/// A URL that is safe to show: without the user, the password and the query that it may hold.
pub fn without_credentials(url: &str) -> String {
    let without_query = url.split('?').next().unwrap_or(url);
    let after_scheme = without_query.find("://").map_or(0, |start| start + "://".len());
    let (scheme, rest) = without_query.split_at(after_scheme);
    format!("{scheme}{}", rest.rsplit('@').next().unwrap_or(rest))
}

pub fn is_https(uri: &Uri) -> bool {
    uri.scheme() == Some(&Scheme::HTTPS)
}

pub fn host_of(uri: &Uri) -> String {
    plain_host(uri.host().unwrap_or_default())
}

/// One spelling for each host: in lower case, with no final dot, and no brackets around an IPv6 address.
pub fn plain_host(host: &str) -> String {
    host.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase()
}

/// Whether `host` is `domain` or a name under it.
pub fn is_in_domain(host: &str, domain: &str) -> bool {
    host == domain || host.ends_with(&format!(".{domain}"))
}

pub fn is_on_this_machine(uri: &Uri) -> bool {
    let host = host_of(uri);
    match host.parse::<IpAddr>() {
        // A server that listens on every interface prints 0.0.0.0 as its address, and that leads here too.
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => host == "localhost",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_left_out_with_or_without_a_scheme() {
        assert_eq!(without_credentials("https://me:tulip7@gate.test/v1?key=1"), "https://gate.test/v1");
        assert_eq!(without_credentials("me:tulip7@gate.test:8080"), "gate.test:8080");
    }

    #[test]
    fn every_spelling_of_this_machine_is_known() {
        let is_here = |host: &str| is_on_this_machine(&format!("http://{host}:8080/v1").parse().unwrap());
        for host in ["localhost", "LocalHost.", "127.0.0.1", "127.0.1.1", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"] {
            assert!(is_here(host), "{host}");
        }
        for host in ["localhost.test", "127.0.0.1.test", "localhost@models.test", "192.0.2.1", "[2001:db8::1]"] {
            assert!(!is_here(host), "{host}");
        }
    }
}
