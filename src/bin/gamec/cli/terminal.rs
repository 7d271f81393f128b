//! Error messages, exit codes and color detection.

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use super::texts::Texts;

/// Prints `message` and `help` to stderr, and returns exit code 1.
pub fn report_error(message: &str, help: &str, texts: &Texts) -> ExitCode {
    _ = writeln!(io::stderr(), "{}: {message}\n  = {help}", texts.error);
    ExitCode::FAILURE
}

/// Prints `message` and `help` to stderr, and returns exit code 2.
pub fn report_usage_error(message: &str, help: &str, texts: &Texts) -> ExitCode {
    _ = report_error(message, help, texts);
    ExitCode::from(2)
}

pub fn supports_color(stream: &impl RawStream) -> bool {
    stream.is_terminal() && AutoStream::choice(stream) != ColorChoice::Never
}

pub fn to_exit_code(is_success: bool) -> ExitCode {
    ExitCode::from(u8::from(!is_success))
}
