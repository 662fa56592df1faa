//! JSON over HTTP, with time-outs, retries and a key that is never shown.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;
use serde_json::Value;
use ureq::http::{Method, Request, Response, Uri};

use super::{Progress, REQUEST_TIMEOUT};
use crate::note::text::clip;

const RETRIES: u32 = 2;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Client {
    agent: ureq::Agent,
    base: String,
    headers: Vec<(&'static str, String)>,
    key: Option<String>,
    /// A server that asks for a longer wait is not tried again.
    pub longest_wait: Duration,
}

/// An answer that was not a success.
#[derive(Debug)]
pub struct Status(pub u16, String);

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "HTTP {}: {}", self.0, self.1)
    }
}

impl std::error::Error for Status {}

pub struct Call<'a> {
    pub method: Method,
    pub path: &'a str,
    pub beta: Option<&'static str>,
    pub body: Option<Value>,
    /// It makes something, so it is tried again only when it surely did not get through.
    pub creates: bool,
}

impl<'a> Call<'a> {
    pub fn post(path: &'a str, body: Value) -> Self {
        Self { method: Method::POST, path, beta: None, body: Some(body), creates: false }
    }
}

/// A URL without the credentials or the query that it may hold.
pub fn shown(url: &str) -> String {
    let url = url.split('?').next().unwrap_or(url);
    url.split_once("://")
        .map_or(url.to_owned(), |(scheme, rest)| format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or(rest)))
}

impl Client {
    pub fn new(base: &str, key: Option<String>, mut headers: Vec<(&'static str, String)>) -> Result<Self> {
        let uri = base.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri = uri.with_context(|| {
            format!("cannot use the base URL {}: it must start with http:// or https://", shown(base))
        })?;
        ensure!(
            cfg!(feature = "https") || uri.scheme_str() == Some("http"),
            "cannot reach {}: this build has no `https` feature",
            shown(base)
        );
        ensure!(
            key.iter().all(|key| key.bytes().all(|byte| byte.is_ascii_graphic())),
            "the API key holds a character that no key has"
        );
        headers.extend(key.iter().map(|key| ("authorization", format!("Bearer {key}"))));
        // A redirect or a proxy would take the key and the notes somewhere that the user did not name.
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(REQUEST_TIMEOUT));
        #[cfg(feature = "https")]
        let config = config.tls_config(tls_config());
        let is_local = matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let agent = if is_local { config.proxy(None) } else { config }.build().into();
        Ok(Self { agent, base: base.trim_end_matches('/').to_owned(), headers, key, longest_wait: Duration::MAX })
    }

    pub fn call(&self, call: &Call, progress: &Progress) -> Result<Value> {
        let mut retries = 0;
        loop {
            let backoff = Duration::from_millis(500 << retries);
            let (failure, wait) = match self.send(call, progress)? {
                Ok(response) if response.status().is_success() => {
                    let text = if response.body().is_empty() { "null" } else { response.body() };
                    return serde_json::from_str(text)
                        .with_context(|| format!("{} did not answer in JSON", shown(&self.base)));
                }
                Ok(response) => {
                    let body: Value = serde_json::from_str(response.body()).unwrap_or_default();
                    let message = body["error"]["message"].as_str().unwrap_or(response.body());
                    let wait = is_worth_retrying(&response, call).then(|| asked_wait(&response).unwrap_or(backoff));
                    (anyhow!(Status(response.status().as_u16(), clip(message, 300))), wait)
                }
                Err(cause) => (anyhow!("{cause}"), (!call.creates).then_some(backoff)),
            };
            match wait.filter(|wait| retries < RETRIES && *wait <= self.longest_wait) {
                Some(wait) => progress
                    .step(&format!("{failure}; trying again in {:.0?}", wait))
                    .and_then(|()| progress.pause(wait))?,
                None => {
                    return Err(failure.context(format!("{} {}{} failed", call.method, shown(&self.base), call.path)));
                }
            }
            retries += 1;
        }
    }

    /// The request runs on a thread of its own, so that a cancelled dream need not wait for it.
    fn send(&self, call: &Call, progress: &Progress) -> Result<Result<Response<String>, ureq::Error>> {
        let mut request = Request::builder()
            .method(call.method.clone())
            .uri(format!("{}{}", self.base, call.path))
            .header("content-type", "application/json");
        for (name, value) in self
            .headers
            .iter()
            .map(|(name, value)| (*name, value.as_str()))
            .chain(call.beta.map(|beta| ("anthropic-beta", beta)))
        {
            request = request.header(name, value);
        }
        let (agent, body, key) = (self.agent.clone(), call.body.as_ref().map(Value::to_string), self.key.clone());
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let run = || {
                let (head, mut body) = match body {
                    Some(body) => agent.run(request.body(body)?)?.into_parts(),
                    None => agent.run(request.body(())?)?.into_parts(),
                };
                // A server may echo the key.
                let text = body.read_to_string()?;
                Ok(Response::from_parts(
                    head,
                    key.filter(|key| key.len() >= 8).map_or(text.clone(), |key| text.replace(&key, "[key]")),
                ))
            };
            sender.send(run())
        });
        loop {
            match receiver.recv_timeout(Duration::from_millis(20)) {
                Err(mpsc::RecvTimeoutError::Timeout) if call.creates => {}
                Err(mpsc::RecvTimeoutError::Timeout) => progress.pause(Duration::ZERO)?,
                sent => return Ok(sent?),
            }
        }
    }
}

#[cfg(feature = "https")]
#[expect(deprecated, reason = "ring has no post-quantum key exchange, which we give up for a much quicker build")]
fn tls_config() -> ureq::tls::TlsConfig {
    let ring = std::sync::Arc::new(rustls::crypto::ring::default_provider());
    ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build()
}

fn header<'a>(response: &'a Response<String>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn is_worth_retrying(response: &Response<String>, call: &Call) -> bool {
    match (header(response, "x-should-retry"), response.status().as_u16()) {
        (Some(advice), _) => advice == "true",
        (_, 429 | 503 | 529) => true,
        (_, 409) => !response.body().contains("memory_"),
        (_, 408 | 500..) => !call.creates,
        _ => false,
    }
}

fn asked_wait(response: &Response<String>) -> Option<Duration> {
    let seconds = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(response, name)?.parse::<f64>().ok()? / per_second).ok()
    };
    seconds("retry-after-ms", 1000.0).or_else(|| seconds("retry-after", 1.0)).or_else(|| {
        let until = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header(response, "retry-after")?).ok()?;
        until.duration_since(Timestamp::now()).try_into().ok()
    })
}
