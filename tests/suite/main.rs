//! All tests, as one program. They go from source text to what a user sees.

mod answers;
mod command_line;
mod decidability;
mod docs;
mod files_as_saved;
mod fixes;
mod format_versions;
mod integer_limits;
mod language_server;
mod limits;
mod line_endings;
mod messages;
mod mutations;
mod positions;
mod random;
mod reasons;
mod reference;
mod refusals;
mod replay;
mod retelling;
mod server;
mod spreadsheets;
mod starts;
mod tasks;
mod theory;
mod variants;
mod writing;

use std::path::{Path, PathBuf};

use gamec::{Language, Options};

/// What `gamec run` prints for a game: its answers, then the code of each message in brackets.
fn run(source: &str) -> String {
    run_with(source, &Options::default())
}

fn run_with(source: &str, options: &Options) -> String {
    let report = gamec::run(source, options);
    let codes = report.diagnostics.iter().map(|it| format!("[{}]", it.problem.code()));
    let answers = report.text(Language::English);
    answers.lines().map(str::to_owned).chain(codes).collect::<Vec<_>>().join("; ")
}

/// The files with this extension in a folder of the project, in order, with their texts.
fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|it| it.extension() == Some(extension.as_ref())).collect();
    paths.sort();
    assert!(!paths.is_empty(), "no .{extension} files in {folder}");
    let text = |path: &Path| gamec::decode(&std::fs::read(path).unwrap()).into_owned();
    paths.into_iter().map(|path| (path.clone(), text(&path))).collect()
}

/// `source` with the edits of `fix` made.
fn apply_fix(source: &str, fix: &gamec::Fix) -> String {
    let mut fixed = source.to_owned();
    fix.edits.iter().rev().for_each(|edit| fixed.replace_range(edit.span.range(), &edit.text));
    fixed
}
