//! JSON over HTTP, with time-outs and retries.
//!
//! The API key goes only to the server that the user named, and is never shown: it is masked in every response, and
//! URLs are shown without their credentials.

use std::fmt;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use ureq::Agent;
use ureq::http::{Method, Request, Response, Uri, request};

use super::model::{MAX_ERROR_LENGTH, REQUEST_TIMEOUT};
use super::progress::{CANCEL_CHECK_INTERVAL, Progress};
use super::retry::{self, MAX_RETRIES, Repetition};
use crate::note::text::clip;

/// Much shorter than a request may take, so that a wrong address fails quickly.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A shorter key is a placeholder for a local server, such as `x`. Masking it would garble the response.
const SHORTEST_MASKED_KEY: usize = 8;

/// The way to one server.
pub struct Client {
    agent: Agent,
    base_url: String,
    headers: Vec<(&'static str, String)>,
    key: Option<String>,
    /// A server that asks for a longer wait is not tried again.
    pub longest_wait: Duration,
}

/// One request.
pub struct Call<'a> {
    pub method: Method,
    /// What follows the base URL.
    pub path: &'a str,
    /// The value of the `anthropic-beta` header.
    pub beta: Option<&'static str>,
    pub body: Option<Value>,
    pub repetition: Repetition,
}

impl<'a> Call<'a> {
    /// A `POST` that does no harm if it is repeated.
    pub fn post(path: &'a str, body: Value) -> Self {
        Self { method: Method::POST, path, beta: None, body: Some(body), repetition: Repetition::Harmless }
    }
}

/// A response that was not a success.
#[derive(Debug)]
pub struct HttpError {
    pub status: u16,
    message: String,
}

impl HttpError {
    fn of(response: &Response<String>) -> Self {
        let body: Value = serde_json::from_str(response.body()).unwrap_or_default();
        let message = body["error"]["message"].as_str().unwrap_or(response.body());
        Self { status: response.status().as_u16(), message: clip(message, MAX_ERROR_LENGTH) }
    }
}

impl fmt::Display for HttpError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "HTTP {}: {}", self.status, self.message)
    }
}

impl std::error::Error for HttpError {}

/// One try that failed.
struct Failure {
    cause: anyhow::Error,
    /// How long to wait before the next try, or `None` if there should be none.
    wait: Option<Duration>,
}

/// What came of sending a request: the server's response, whatever its status, or the reason why none came.
type Exchange = Result<Response<String>, ureq::Error>;

impl Client {
    /// `headers` go with every request, and so does `key`, as a bearer token.
    pub fn new(base_url: &str, key: Option<String>, mut headers: Vec<(&'static str, String)>) -> Result<Self> {
        let uri = parse_base_url(base_url)?;
        if let Some(key) = &key {
            ensure!(key.bytes().all(|byte| byte.is_ascii_graphic()), "the API key holds a character that no key has");
            headers.push(("authorization", format!("Bearer {key}")));
        }
        Ok(Self {
            agent: agent_for(&uri),
            base_url: base_url.trim_end_matches('/').to_owned(),
            headers,
            key,
            longest_wait: Duration::MAX,
        })
    }

    /// Sends the request, again if that may help, and gives the JSON of the response.
    pub fn call(&self, call: &Call, progress: &Progress) -> Result<Value> {
        let mut retries = 0;
        loop {
            let failure = match self.send(call, progress)? {
                Ok(response) if response.status().is_success() => return self.parse_body(response.body()),
                Ok(response) => Failure {
                    cause: HttpError::of(&response).into(),
                    wait: retry::wait_after_error(&response, call.repetition, retries),
                },
                Err(cause) => {
                    Failure { cause: anyhow!("{cause}"), wait: retry::wait_after_silence(call.repetition, retries) }
                }
            };
            match failure.wait {
                Some(wait) if retries < MAX_RETRIES && wait <= self.longest_wait => {
                    progress.step(&format!("{}; trying again in {wait:.0?}", failure.cause))?;
                    progress.pause(wait)?;
                    retries += 1;
                }
                _ => {
                    let server = without_credentials(&self.base_url);
                    return Err(failure.cause.context(format!("{} {server}{} failed", call.method, call.path)));
                }
            }
        }
    }

    fn parse_body(&self, body: &str) -> Result<Value> {
        if body.is_empty() {
            return Ok(Value::Null);
        }
        serde_json::from_str(body)
            .with_context(|| format!("{} did not answer in JSON", without_credentials(&self.base_url)))
    }

    /// Tries once. The request runs on a thread of its own, so that a cancelled dream need not wait for it.
    fn send(&self, call: &Call, progress: &Progress) -> Result<Exchange> {
        let agent = self.agent.clone();
        let request = self.request_for(call);
        let body = call.body.as_ref().map(Value::to_string);
        let key = self.key.clone();
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(exchange(&agent, request, body, key.as_deref())));
        loop {
            match receiver.recv_timeout(CANCEL_CHECK_INTERVAL) {
                Ok(exchange) => return Ok(exchange),
                // Even a cancelled dream waits for the id of what it created, because it has to remove that.
                Err(RecvTimeoutError::Timeout) if call.repetition == Repetition::CreatesAnother => {}
                Err(RecvTimeoutError::Timeout) => progress.ensure_not_cancelled()?,
                Err(cause @ RecvTimeoutError::Disconnected) => return Err(cause.into()),
            }
        }
    }

    fn request_for(&self, call: &Call) -> request::Builder {
        let mut request = Request::builder()
            .method(call.method.clone())
            .uri(format!("{}{}", self.base_url, call.path))
            .header("content-type", "application/json");
        for (name, value) in &self.headers {
            request = request.header(*name, value.as_str());
        }
        if let Some(beta) = call.beta {
            request = request.header("anthropic-beta", beta);
        }
        request
    }
}

/// A URL that is safe to show: without the user, the password and the query that it may hold.
pub fn without_credentials(url: &str) -> String {
    let without_query = url.split('?').next().unwrap_or(url);
    let Some((scheme, rest)) = without_query.split_once("://") else {
        return without_query.to_owned();
    };
    let without_user = rest.rsplit('@').next().unwrap_or(rest);
    format!("{scheme}://{without_user}")
}

fn parse_base_url(base_url: &str) -> Result<Uri> {
    let shown = without_credentials(base_url);
    match base_url.parse::<Uri>() {
        Ok(uri) if uri.scheme_str() == Some("http") => Ok(uri),
        Ok(uri) if uri.scheme_str() == Some("https") => {
            ensure!(cfg!(feature = "https"), "cannot reach {shown}: this build has no `https` feature");
            Ok(uri)
        }
        _ => bail!("cannot use the base URL {shown}: it must start with http:// or https://"),
    }
}

/// Follows no redirect, and uses no proxy for a server on this machine. Either would take the key and the notes
/// somewhere that the user did not name.
fn agent_for(server: &Uri) -> Agent {
    let mut config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(REQUEST_TIMEOUT));
    #[cfg(feature = "https")]
    {
        config = config.tls_config(tls_config());
    }
    let is_local = matches!(server.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
    if is_local {
        config = config.proxy(None);
    }
    config.build().into()
}

#[cfg(feature = "https")]
#[expect(deprecated, reason = "ring has no post-quantum key exchange, which we give up for a much quicker build")]
fn tls_config() -> ureq::tls::TlsConfig {
    let ring = std::sync::Arc::new(rustls::crypto::ring::default_provider());
    ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build()
}

/// Sends a request and reads the whole response. A server may echo the key, so the key is masked in it.
fn exchange(agent: &Agent, request: request::Builder, body: Option<String>, key: Option<&str>) -> Exchange {
    let response = match body {
        Some(body) => agent.run(request.body(body)?)?,
        None => agent.run(request.body(())?)?,
    };
    let (head, mut body) = response.into_parts();
    let mut text = body.read_to_string()?;
    if let Some(key) = key
        && key.len() >= SHORTEST_MASKED_KEY
    {
        text = text.replace(key, "[key]");
    }
    Ok(Response::from_parts(head, text))
}
