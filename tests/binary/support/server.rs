//! A loopback HTTP server that stands in for a model service.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Request {
    /// Such as `POST /v1/messages`.
    pub line: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// `answer` gives a status and a body. If it panics on a broken contract, the client gets no answer and fails.
    pub fn start(mut answer: impl FnMut(&Request) -> (u16, Value) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut reader = BufReader::new(&stream);
                let head: Vec<_> =
                    reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let headers: HashMap<_, _> = head
                    .iter()
                    .filter_map(|line| line.split_once(": "))
                    .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
                    .collect();
                let body = serde_json::from_reader(
                    reader.take(headers.get("content-length").map_or(0, |length| length.parse().unwrap())),
                )
                .unwrap_or_default();
                let request = Request {
                    line: head.first().map_or("", |line| line.trim_end_matches(" HTTP/1.1")).to_owned(),
                    headers,
                    body,
                };
                requests.lock().unwrap().push(request.clone());
                let (status, body) = answer(&request);
                let wait = if status == 429 { "retry-after: 1" } else { "retry-after-ms: 1" };
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} X\r\n{wait}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
                    body.to_string().len()
                );
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}
