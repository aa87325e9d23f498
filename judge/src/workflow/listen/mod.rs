//! `listen`: receives problems from the Competitive Companion browser extension.

mod companion;

use std::{
    io::Read,
    net::{Ipv4Addr, Ipv6Addr},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use anyhow::{Result, anyhow};
use tiny_http::{Method, Request, Response, Server};

pub use companion::{Posted, Saved};

use crate::model::Bytes;

const BODY_LIMIT: Bytes = Bytes::mib(16);

pub struct Listener {
    pub port: u16,
    /// Each problem as it arrives, or why a request was refused.
    pub arrivals: Receiver<Result<Posted>>,
}

/// Listens on loopback only. Port 0 picks a free one.
pub fn listen(port: u16) -> Result<Listener> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; another tool may have it, so pick one with --port"))?;
    let port = server.server_addr().to_ip().map_or(port, |address| address.port());
    let (sender, arrivals) = mpsc::channel();
    // A browser may take `localhost` for either address, and a machine may lack the second.
    for server in [server].into_iter().chain(Server::http((Ipv6Addr::LOCALHOST, port)).ok()) {
        let sender = sender.clone();
        thread::spawn(move || {
            for request in server.incoming_requests() {
                // On a thread of its own, so that a client that stalls holds up no other.
                let sender = sender.clone();
                let _ = thread::Builder::new().spawn(move || serve(request, &sender));
            }
        });
    }
    Ok(Listener { port, arrivals })
}

/// Replies before any work is done: the extension waits only half a second.
fn serve(mut request: Request, arrivals: &Sender<Result<Posted>>) {
    let posted = read(&mut request);
    let (status, reply) =
        posted.as_ref().map_or_else(Clone::clone, |_| (200, "received".to_owned()));
    let _ = arrivals.send(posted.map_err(|(_, cause)| anyhow!("refused a request: {cause}")));
    let _ = request.respond(Response::from_string(reply).with_status_code(status));
}

fn read(request: &mut Request) -> Result<Posted, (u16, String)> {
    let header = |name: &'static str| {
        request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str())
    };
    let is_extension = |origin: &str| {
        ["chrome-extension://", "moz-extension://", "safari-web-extension://"]
            .iter()
            .any(|it| origin.starts_with(it))
    };
    // A page that has pointed its own name at 127.0.0.1 still sends that name.
    let is_loopback = |host: &str| {
        ["localhost", "127.0.0.1", "[::1]"].iter().any(|it| {
            host.strip_prefix(it).is_some_and(|port| port.is_empty() || port.starts_with(':'))
        })
    };
    if !header("Origin").is_none_or(is_extension) || !header("Host").is_none_or(is_loopback) {
        return Err((403, "it came from a web page, not from the extension".to_owned()));
    }
    if *request.method() != Method::Post {
        return Err((405, "only POST is served".to_owned()));
    }
    if !header("Content-Type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err((415, "its Content-Type is not application/json".to_owned()));
    }
    let too_large = (413, format!("its body is larger than {BODY_LIMIT}"));
    if request.body_length().is_some_and(|length| length as u64 > BODY_LIMIT.0) {
        return Err(too_large);
    }
    let mut body = Vec::new();
    request
        .as_reader()
        .take(BODY_LIMIT.0 + 1)
        .read_to_end(&mut body)
        .map_err(|error| (400, error.to_string()))?;
    if body.len() as u64 > BODY_LIMIT.0 {
        return Err(too_large);
    }
    serde_json::from_slice(&body)
        .map_err(|error| (400, format!("it is not a problem from Competitive Companion: {error}")))
}
