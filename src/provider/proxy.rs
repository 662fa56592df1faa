//! Which proxy the environment names for a server, by curl's rules.
//!
//! A proxy that is named is either used or an error, so the notes never take a way that the user did not expect.
//! ureq's own reading of these variables ignores the scheme, and goes direct when it cannot use a proxy.

use std::net::IpAddr;

use anyhow::{Result, bail};
use ipnet::IpNet;
use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

use super::address::{host_of, is_https, is_in_domain, is_on_this_machine, plain_host};

/// In each list, the first variable that is set counts.
const FOR_HTTPS: &[&str] = &["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];
/// curl ignores `HTTP_PROXY`, which a request can set for a CGI script. That is no risk here, and users expect it.
const FOR_HTTP: &[&str] = &["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];
const EXEMPTIONS: &[&str] = &["no_proxy", "NO_PROXY"];

pub struct NamedProxy {
    pub proxy: Proxy,
    /// Messages show the variable's name, since its value may hold a password.
    pub variable: &'static str,
}

/// `None` if the server is to be reached directly.
pub fn for_server(server: &Uri) -> Result<Option<NamedProxy>> {
    let host = host_of(server);
    let is_exempt = first_set(EXEMPTIONS).is_some_and(|(_, list)| is_listed(&host, &list));
    if is_exempt || is_on_this_machine(server) {
        return Ok(None);
    }
    let variables = if is_https(server) { FOR_HTTPS } else { FOR_HTTP };
    let Some((variable, url)) = first_set(variables) else { return Ok(None) };
    let fault = match Proxy::new(&url) {
        Ok(proxy) => match proxy.protocol() {
            ProxyProtocol::Https if !cfg!(feature = "https") => "this build has no `https` feature",
            ProxyProtocol::Http | ProxyProtocol::Https => return Ok(Some(NamedProxy { proxy, variable })),
            _ => "SOCKS is not supported",
        },
        Err(_) => "it is not the URL of an HTTP proxy",
    };
    bail!(
        "cannot use the proxy in {variable}: {fault}; name an HTTP proxy in {}, or add {host} to no_proxy to go direct",
        variables[0]
    )
}

/// The name and value of the first variable that is not blank. One that is not UTF-8 still counts as set.
fn first_set(variables: &[&'static str]) -> Option<(&'static str, String)> {
    for variable in variables {
        let value = std::env::var_os(variable).unwrap_or_default().to_string_lossy().trim().to_owned();
        if !value.is_empty() {
            return Some((variable, value));
        }
    }
    None
}

fn is_listed(host: &str, list: &str) -> bool {
    let mut entries = list.split(',').flat_map(str::split_whitespace);
    entries.any(|entry| covers(&plain_host(entry), host))
}

fn covers(entry: &str, host: &str) -> bool {
    // `*` alone, and patterns such as `192.168.*`.
    if let Some(start) = entry.strip_suffix('*') {
        return host.starts_with(start);
    }
    let Ok(address) = host.parse::<IpAddr>() else {
        return is_in_domain(host, entry.trim_start_matches(['*', '.']));
    };
    match entry.parse::<IpNet>() {
        Ok(network) => network.contains(&address),
        Err(_) => entry.parse() == Ok(address),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_exemptions_covers_domains_addresses_and_networks() {
        let cases = [
            ("a.test, b.test", "b.test", true),
            ("a.test b.test", "b.test", true),
            ("B.test.", "api.b.test", true),
            (".b.test", "b.test", true),
            ("*.b.test", "api.b.test", true),
            ("*", "b.test", true),
            ("b.test", "ab.test", false),
            ("a.test,,.", "b.test", false),
            ("192.0.2.0/24", "192.0.2.7", true),
            ("192.0.2.0/30", "192.0.2.7", false),
            ("192.0.*", "192.0.2.7", true),
            ("2.7", "192.0.2.7", false),
            ("[2001:db8:0::1]", "2001:db8::1", true),
            ("2001:db8::/32", "2001:db8::1", true),
        ];
        for (list, host, expected) in cases {
            assert_eq!(is_listed(host, list), expected, "{host} in {list}");
        }
    }
}
