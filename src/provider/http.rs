//! JSON over HTTP, with time-outs and retries.
//!
//! The API key goes only to the server that the user named, and is never shown: it is masked in every response, and
//! URLs are shown without their credentials.

use std::fmt;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;
use ureq::http::{Method, Request, Response, Uri, request};
use ureq::{Agent, Proxy};

use super::address::{parse_base_url, without_credentials};
use super::model::{MAX_ERROR_LENGTH, REQUEST_TIMEOUT};
use super::progress::{CANCEL_CHECK_INTERVAL, Progress};
use super::proxy;
use super::retry::{self, MAX_RETRIES, Repetition};
#[cfg(feature = "https")]
use super::{address::is_https, tls};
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
    /// The variable that names the proxy, if one is used.
    proxy_variable: Option<&'static str>,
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
    pub fn get(path: &'a str) -> Self {
        Self { method: Method::GET, path, beta: None, body: None, repetition: Repetition::Harmless }
    }

    /// A `POST` that does no harm if it is repeated.
    pub fn post(path: &'a str, body: Value) -> Self {
        Self { method: Method::POST, path, beta: None, body: Some(body), repetition: Repetition::Harmless }
    }
}

/// A response that was not a success.
#[derive(Debug)]
pub struct HttpError {
    pub status: u16,
    /// The server's own name for the error, if it gives one.
    pub kind: Option<String>,
    pub message: String,
}

impl HttpError {
    fn of(response: &Response<String>) -> Self {
        let body: Value = serde_json::from_str(response.body()).unwrap_or_default();
        let message = body["error"]["message"].as_str().unwrap_or(response.body());
        let kind = body["error"]["type"].as_str().map(str::to_owned);
        Self { status: response.status().as_u16(), kind, message: clip(message, MAX_ERROR_LENGTH) }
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
        let proxy = proxy::for_server(&uri)?;
        Ok(Self {
            proxy_variable: proxy.as_ref().map(|named| named.variable),
            agent: agent_for(&uri, proxy.map(|named| named.proxy))?,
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
                #[cfg(feature = "https")]
                Err(cause) if tls::is_unknown_issuer(&cause) => Failure {
                    cause: anyhow!("{cause}; to trust its authority, name that one's certificate in SSL_CERT_FILE"),
                    wait: None,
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
                _ => return Err(failure.cause.context(format!("{} failed", self.describe(call)))),
            }
        }
    }

    fn describe(&self, call: &Call) -> String {
        let request = format!("{} {}{}", call.method, without_credentials(&self.base_url), call.path);
        match self.proxy_variable {
            Some(variable) => format!("{request} through the proxy in {variable}"),
            None => request,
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

/// Follows no redirect, which would take the key and the notes somewhere that the user did not name.
#[cfg_attr(not(feature = "https"), expect(unused_variables, reason = "only TLS depends on the server"))]
fn agent_for(server: &Uri, proxy: Option<Proxy>) -> Result<Agent> {
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(REQUEST_TIMEOUT))
        .proxy(proxy.clone());
    // Plain HTTP must work whatever state the certificates are in.
    #[cfg(feature = "https")]
    if is_https(server) || proxy.is_some_and(|proxy| is_https(proxy.uri())) {
        return Ok(config.tls_config(tls::config()?).build().into());
    }
    Ok(config.build().into())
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
