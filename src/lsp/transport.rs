//! Messages from bytes, and back. lsp-server's own reader gives up at the first fault, and this goes on.
//!
//! No JSON holds a line that ends in `Content-Length: N`, so such a line always starts a message.
//! That is how reading finds its place again after a length that was wrong.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Notification, Request, ResponseError};
use serde_json::{Value, from_value, json};

use super::requests::refuse;

const LARGEST_MESSAGE: u64 = 64 << 20;
const LONGEST_HEADER: usize = 1024;

pub enum Incoming {
    Request(Request),
    Notification(Notification),
    /// The server asks nothing whose answer it needs.
    Response,
    /// With the id of the request, or null if that cannot be told.
    Unreadable(Value, ResponseError),
}

pub struct Reader<R> {
    input: R,
    has_begun: bool,
    /// The length of the next message, if its header came inside the last one.
    announced: Option<u64>,
}

impl Incoming {
    pub fn is_exit(&self) -> bool {
        matches!(self, Incoming::Notification(notification) if notification.method == "exit")
    }

    fn garbled(reason: impl Into<String>) -> Incoming {
        Incoming::Unreadable(Value::Null, refuse(ErrorCode::ParseError, reason))
    }
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Self {
        Reader { input, has_begun: false, announced: None }
    }

    /// None at the end of the input.
    pub fn read(&mut self) -> io::Result<Option<Incoming>> {
        let (mut length, mut line) = (self.announced.take(), Vec::new());
        loop {
            if self.read_line(&mut line, LONGEST_HEADER as u64)? == 0 {
                return Ok(None);
            }
            if !std::mem::replace(&mut self.has_begun, true)
                && !line.to_ascii_lowercase().starts_with(b"content-")
            {
                return Err(io::Error::other(
                    "its input is not the Language Server Protocol; an editor should start it",
                ));
            }
            if !line.ends_with(b"\n") {
                line.drain(..line.len().saturating_sub(LONGEST_HEADER));
                continue;
            }
            match length {
                Some(length) if line.trim_ascii().is_empty() => return self.body(length),
                _ => length = length_in(&line).or(length),
            }
            line.clear();
        }
    }

    fn read_line(&mut self, into: &mut Vec<u8>, most: u64) -> io::Result<usize> {
        self.input.by_ref().take(most).read_until(b'\n', into)
    }

    /// A body that is too large is left where it is, to be passed over in search of the next header.
    fn body(&mut self, length: u64) -> io::Result<Option<Incoming>> {
        if length > LARGEST_MESSAGE {
            let reason = format!("a message is larger than {} MiB", LARGEST_MESSAGE >> 20);
            return Ok(Some(Incoming::garbled(reason)));
        }
        let mut body = Vec::new();
        while (body.len() as u64) < length {
            let start = body.len();
            if self.read_line(&mut body, length - start as u64)? == 0 {
                return Ok(None);
            }
            self.announced = length_in(&body[start..]);
            if self.announced.is_some() {
                return Ok(Some(Incoming::garbled("a message is shorter than its Content-Length")));
            }
        }
        replace_lone_surrogates(&mut body);
        // An error of syntax quotes nothing of the body, which may hold a secret.
        Ok(Some(match serde_json::from_str(&String::from_utf8_lossy(&body)) {
            Ok(message) => classify(message),
            Err(error) => Incoming::garbled(format!("a message is not JSON: {error}")),
        }))
    }
}

/// The number in a line that ends in a `Content-Length` header.
fn length_in(line: &[u8]) -> Option<u64> {
    let line = line.strip_suffix(b"\n")?.trim_ascii_end();
    let (before, digits) = line.split_at(line.iter().rposition(|it| !it.is_ascii_digit())? + 1);
    let name = before.trim_ascii_end().last_chunk::<15>()?;
    (name.eq_ignore_ascii_case(b"content-length:") && !digits.is_empty())
        .then(|| String::from_utf8_lossy(digits).parse().unwrap_or(u64::MAX))
}

/// Half of a surrogate pair, escaped or encoded, becomes U+FFFD. That is one column too, so the
/// editor's positions still hold.
fn replace_lone_surrogates(json: &mut [u8]) {
    let escaped = |bytes: &[u8]| {
        let digits = bytes.strip_prefix(b"\\u")?.get(..4)?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(rest) = json.get_mut(at..).filter(|rest| !rest.is_empty()) {
        let replace = |rest: &mut [u8], with: &str| {
            rest[..with.len()].copy_from_slice(with.as_bytes());
            with.len()
        };
        at += match (escaped(rest), &*rest) {
            (Some(0xd800..0xdc00), _) if matches!(escaped(&rest[6..]), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => replace(rest, "\\ufffd"),
            (_, [0xed, 0xa0..0xc0, 0x80..0xc0, ..]) => replace(rest, "\u{fffd}"),
            (_, [b'\\', ..]) => 2,
            _ => 1,
        };
    }
}

fn classify(mut message: Value) -> Incoming {
    let invalid = |id, reason| Incoming::Unreadable(id, refuse(ErrorCode::InvalidRequest, reason));
    let mut take = |key| message.get_mut(key).map(Value::take);
    let params = take("params").unwrap_or_default();
    let is_response = take("result").or(take("error")).is_some();
    match (take("id"), take("method")) {
        (None, Some(Value::String(method))) => {
            Incoming::Notification(Notification { method, params })
        }
        (Some(id), Some(Value::String(method))) => match from_value(id.clone()) {
            Ok(id) => Incoming::Request(Request { id, method, params }),
            Err(_) => invalid(id, "a request's id must be a string or an integer of 32 bits"),
        },
        (_, None) if is_response => Incoming::Response,
        (id, _) => invalid(id.unwrap_or_default(), "a message must be an object with a `method`"),
    }
}

/// `message` is an object.
pub fn write(output: &mut impl Write, mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = json!("2.0");
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}
