//! A loopback HTTP server that stands in for a model service. It keeps every request, for the test to look at.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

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
    pub fn start(mut answer: impl FnMut(&Request) -> (u16, Value) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let request = read_request(&stream);
                requests.lock().unwrap().push(request.clone());
                let (status, body) = answer(&request);
                respond(stream, status, &body);
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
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
    Request { line, headers, body }
}

fn respond(mut stream: TcpStream, status: u16, body: &Value) {
    // Both spellings of the wait are used, and each is as short as it can be.
    let wait = if status == TOO_MANY_REQUESTS { "retry-after: 1" } else { "retry-after-ms: 1" };
    let body = body.to_string();
    let length = body.len();
    // A client that has been cancelled is no longer listening.
    let _ =
        write!(stream, "HTTP/1.1 {status} X\r\n{wait}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{body}");
}
