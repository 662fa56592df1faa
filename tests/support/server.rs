//! A loopback HTTP server that stands in for a model service. It keeps every request, for the test to look at.
//!
//! It stands in for a proxy too: it grants a `CONNECT`, and answers what comes through the tunnel itself.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::Value;

const TOO_MANY_REQUESTS: u16 = 429;

#[derive(Clone, Debug)]
pub struct Request {
    /// Such as `POST /v1/messages`.
    pub line: String,
    /// By name, in lower case.
    pub headers: HashMap<String, String>,
    /// Null if there is none.
    pub body: Value,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// `answer` gives a status and a body. If it panics on a broken contract, the client gets no answer and fails.
    pub fn start(answer: impl FnMut(&Request) -> (u16, Value) + Send + 'static) -> Self {
        Self::listen("http", |stream| stream, answer)
    }

    /// A server that speaks HTTPS, and its self-signed certificate in PEM format.
    #[expect(deprecated, reason = "the binary uses ring too, for its quicker build")]
    pub fn start_tls(answer: impl FnMut(&Request) -> (u16, Value) + Send + 'static) -> (Self, String) {
        let signed = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::Pkcs8(signed.signing_key.serialize_der().into());
        let builder = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = Arc::new(config.with_single_cert(vec![signed.cert.der().clone()], key).unwrap());
        let encrypt = move |stream| StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
        (Self::listen("https", encrypt, answer), signed.cert.pem())
    }

    fn listen<S: Read + Write>(
        scheme: &str,
        wrap: impl Fn(TcpStream) -> S + Send + 'static,
        mut answer: impl FnMut(&Request) -> (u16, Value) + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("{scheme}://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().map(wrap) {
                while let Some(request) = read_request(&mut stream) {
                    requests.lock().unwrap().push(request.clone());
                    if request.line.starts_with("CONNECT ") {
                        let _ = write!(stream, "HTTP/1.1 200 X\r\n\r\n");
                        continue;
                    }
                    let (status, body) = answer(&request);
                    respond(&mut stream, status, &body);
                    break;
                }
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

/// `None` if the client hangs up, or starts a TLS handshake where none is expected.
fn read_request(stream: impl Read) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    if !reader.fill_buf().ok()?.first()?.is_ascii_uppercase() {
        return None;
    }
    let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let line = head.next().unwrap_or_default().trim_end_matches(" HTTP/1.1").to_owned();
    let mut headers = HashMap::new();
    for header in head {
        let (name, value) = header.split_once(':').unwrap();
        headers.insert(name.to_lowercase(), value.trim().to_owned());
    }
    let body = match headers.get("content-length").map(|length| length.parse().unwrap()) {
        None | Some(0) => Value::Null,
        Some(length) => serde_json::from_reader(reader.take(length)).unwrap(),
    };
    Some(Request { line, headers, body })
}

fn respond(mut stream: impl Write, status: u16, body: &Value) {
    // Both spellings of the wait are used, and each is as short as it can be.
    let wait = if status == TOO_MANY_REQUESTS { "retry-after: 1" } else { "retry-after-ms: 1" };
    let (kind, body) = match body.as_str().filter(|text| text.starts_with("event: ")) {
        Some(events) => ("text/event-stream", events.to_owned()),
        None => ("application/json", body.to_string()),
    };
    let length = body.len();
    // A client that has been cancelled is no longer listening.
    let _ = write!(
        stream,
        "HTTP/1.1 {status} X\r\n{wait}\r\ncontent-type: {kind}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{body}"
    );
}
