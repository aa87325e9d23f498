//! `listen`: receives problems from the Competitive Companion browser extension.

mod companion;
mod http;
mod place;

use std::{
    net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use anyhow::{Result, anyhow};

pub use companion::{Posted, Saved};

pub struct Listener {
    pub port: u16,
    /// Each problem as it arrives, or why a request was refused.
    pub arrivals: Receiver<Result<Posted>>,
}

/// Listens on loopback only. Port 0 picks a free one.
pub fn listen(port: u16) -> Result<Listener> {
    let server = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}; another tool may have it, so pick one with --port"))?;
    let port = server.local_addr()?.port();
    let (sender, arrivals) = mpsc::channel();
    // A browser may take `localhost` for either address, and a machine may lack the second.
    for server in [server].into_iter().chain(TcpListener::bind((Ipv6Addr::LOCALHOST, port)).ok()) {
        let sender = sender.clone();
        thread::spawn(move || {
            for stream in server.incoming().flatten() {
                // On a thread of its own, so that a client that stalls holds up no other.
                let sender = sender.clone();
                let _ = thread::Builder::new().spawn(move || serve(&stream, &sender));
            }
        });
    }
    Ok(Listener { port, arrivals })
}

/// Replies before any work is done: the extension waits only half a second.
fn serve(stream: &TcpStream, arrivals: &Sender<Result<Posted>>) {
    let posted = http::read(stream).and_then(|body| {
        serde_json::from_slice(&body).map_err(|error| {
            (400, format!("it is not a problem from Competitive Companion: {error}"))
        })
    });
    let reply = posted.as_ref().map_or_else(Clone::clone, |_| (200, "received".to_owned()));
    let _ = arrivals.send(posted.map_err(|(_, cause)| anyhow!("refused a request: {cause}")));
    http::reply(stream, &reply);
}
