//! Starts `gamec serve` and sends it raw HTTP requests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use super::process::{ChildGuard, READ_TIMEOUT, build_command, spawn_reader};

pub struct TestServer {
    pub address: String,
    _process: ChildGuard,
}

impl TestServer {
    pub fn start() -> Self {
        let mut command = build_command(&["serve", "examples/two-heaps.game", "--port", "0"]);
        let mut process = ChildGuard(command.spawn().unwrap());
        let lines = spawn_reader(BufReader::new(process.0.stdout.take().unwrap()).lines());
        let line = lines.recv_timeout(READ_TIMEOUT).expect("the server prints its URL").unwrap();
        Self { address: line.split('/').nth(2).unwrap().to_owned(), _process: process }
    }

    /// Returns the whole response. `ADDRESS` in `head` is replaced with the server's address.
    pub fn send_request(&self, head: &str, body: &str) -> String {
        let (mut stream, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        stream.set_read_timeout(Some(READ_TIMEOUT)).unwrap();
        let head = head.replace("ADDRESS", &self.address).replace('\n', "\r\n");
        write!(stream, "{head}\r\nConnection: close\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut response).expect("a response within READ_TIMEOUT");
        response
    }
}
