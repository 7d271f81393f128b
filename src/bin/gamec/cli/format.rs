//! `gamec fmt`.

use std::io::{self, Write};
use std::process::ExitCode;

use gamec::{Problem, Report};

use super::encoding::encode_losslessly;
use super::filesystem::save_text;
use super::input::Input;
use super::request::Request;
use super::terminal::to_exit_code;

/// Formats files in place, and stdin to stdout. With `is_dry_run`, only lists the inputs that
/// would change, and fails if there is one.
pub fn format_inputs(request: &Request, is_dry_run: bool) -> io::Result<ExitCode> {
    let mut is_success = true;
    for input in &request.inputs {
        let bytes = input.read_bytes();
        let source = gamec::decode(bytes.as_deref().unwrap_or_default());
        let output = bytes.as_deref().map_err(|problem| problem.clone().into()).and_then(|bytes| {
            let formatted = gamec::editor::format(&source)?;
            let output = match input {
                _ if is_dry_run && formatted != source => {
                    is_success = false;
                    Ok(format!("{input}: {}\n", request.texts.not_formatted).into_bytes())
                }
                Input::File(path) if formatted != source => {
                    save_text(path, bytes, &formatted).map(|()| Vec::new())
                }
                Input::Stdin if !is_dry_run => encode_losslessly(bytes, &formatted),
                _ => Ok(Vec::new()),
            };
            output.map_err(|_| Report::from(Problem::CannotWrite))
        });
        match output {
            Ok(output) => io::stdout().write_all(&output)?,
            Err(report) => {
                is_success = false;
                _ = request.print_diagnostics(&report, input, &source)?;
            }
        }
    }
    Ok(to_exit_code(is_success))
}
