//! Just enough HTTP for the extension: one POST on each connection, of a bounded size.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpStream},
    time::Duration,
};

use crate::model::Bytes;

const HEAD_LIMIT: Bytes = Bytes::kib(64);
const BODY_LIMIT: Bytes = Bytes::mib(16);
const PATIENCE: Duration = Duration::from_secs(10);

/// A status, and what it means.
pub type Reply = (u16, String);

/// The body of a request that the extension could have sent.
pub fn read(stream: &TcpStream) -> Result<Vec<u8>, Reply> {
    let refuse = |status, cause: &str| (status, cause.to_owned());
    let malformed = |cause: &dyn ToString| (400, cause.to_string());
    stream.set_read_timeout(Some(PATIENCE)).map_err(|error| malformed(&error))?;
    let (mut reader, mut head) = (BufReader::new(stream).take(HEAD_LIMIT.0), Vec::new());
    while reader.read_until(b'\n', &mut head).map_err(|error| malformed(&error))? > b"\r\n".len() {}
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    if request.parse(&head).map_err(|error| malformed(&error))?.is_partial() {
        return Err((431, format!("its headers are cut off, or larger than {HEAD_LIMIT}")));
    }

    let header = |name: &str| {
        let found = request.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value))
    };
    let is_extension = |origin: &str| {
        ["chrome-extension://", "moz-extension://", "safari-web-extension://"]
            .iter()
            .any(|it| origin.starts_with(it))
    };
    // A page that has pointed its own name at 127.0.0.1 still sends that name.
    let is_loopback = |host: &str| {
        let mut ports =
            ["localhost", "127.0.0.1", "[::1]"].iter().filter_map(|it| host.strip_prefix(it));
        ports.any(|port| port.is_empty() || port.starts_with(':'))
    };
    if !header("Origin").is_none_or(|it| is_extension(&it))
        || !header("Host").is_none_or(|it| is_loopback(&it))
    {
        return Err(refuse(403, "it came from a web page, not from the extension"));
    }
    if request.method != Some("POST") {
        return Err(refuse(405, "only POST is served"));
    }
    if !header("Content-Type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err(refuse(415, "its Content-Type is not application/json"));
    }
    let length = header("Content-Length").and_then(|it| it.trim().parse::<u64>().ok());
    let length = length.ok_or_else(|| refuse(411, "it has no Content-Length"))?;
    if length > BODY_LIMIT.0 {
        return Err((413, format!("its body is larger than {BODY_LIMIT}")));
    }
    let mut body = Vec::new();
    reader.set_limit(length);
    reader.read_to_end(&mut body).map_err(|error| malformed(&error))?;
    Ok(body)
}

pub fn reply(mut stream: &TcpStream, (status, text): &Reply) {
    let headers =
        format!("Content-Type: text/plain\r\nContent-Length: {}\r\nConnection: close", text.len());
    let _ = stream.write_all(format!("HTTP/1.1 {status} \r\n{headers}\r\n\r\n{text}").as_bytes());
    // Closing with a refused body unread would reset the connection, and could lose the reply.
    let _ = stream.shutdown(Shutdown::Write);
    let _ = io::copy(&mut stream.take(BODY_LIMIT.0 * 2), &mut io::sink());
}
