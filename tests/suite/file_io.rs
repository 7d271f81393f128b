//! Every supported encoding gives the same answers, and rewriting a file preserves its encoding
//! and metadata.

use std::fs;

use crate::support::{run_gamec, run_raw, run_with_stdin};

const GAME: &str =
    "# Две кучи\nheaps 7, S\nmoves +2, *2\nend sum >= 62 # конец\nask smallest 2 S where L2\n";

/// Encodes `text` in each supported combination of encoding and line ending.
fn encode_all_ways(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let with_bom = format!("\u{FEFF}{crlf}");
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        encoding_rs::WINDOWS_1251.encode(&crlf).0.into(),
        encoding_rs::IBM866.encode(&crlf).0.into(),
        with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        with_bom.into(),
    ]
}

#[test]
fn encoding_case_and_whitespace_do_not_affect_the_answer() {
    let typographic = GAME.replace(' ', "\u{A0}").replace('*', "×").replace(">=", "≥");
    let respelled =
        [GAME.to_uppercase(), GAME.replace(' ', "\t"), typographic].map(String::into_bytes);
    for bytes in encode_all_ways(GAME).into_iter().chain(respelled) {
        let output = run_with_stdin(&["run", "-"], &bytes);
        assert_eq!((&*output.stdout, &*output.stderr), ("1: 21 24\n", ""));
    }
}

#[test]
fn fix_preserves_the_encoding_and_line_endings() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("task.game");
    let invalid = GAME.replace(">=", "=>").replace("where", "whre");
    for (invalid, expected) in encode_all_ways(&invalid).into_iter().zip(encode_all_ways(GAME)) {
        assert_eq!(run_raw(&["check", "--fix", "-"], &invalid).stdout, expected);
        fs::write(&path, invalid).unwrap();
        let output = run_gamec(&["check", "--fix", path.to_str().unwrap()]);
        assert_eq!(output.exit_code, 0, "{}", output.stderr);
        assert_eq!(fs::read(&path).unwrap(), expected);
    }
    assert_eq!(directory.path().read_dir().unwrap().count(), 1);
}

#[test]
fn fix_skips_uncertain_fixes_and_read_only_files() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("task.game");
    for (invalid, code) in
        [(GAME.replace("+2,", "+2"), "ambiguous-move"), (GAME.replace(">=", "=>"), "cannot-write")]
    {
        fs::write(&path, &invalid).unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(code == "cannot-write");
        fs::set_permissions(&path, permissions).unwrap();
        let output = run_gamec(&["check", "--fix", path.to_str().unwrap()]);
        assert!(output.exit_code == 1 && output.stderr.contains(code), "{}", output.stderr);
        assert_eq!(fs::read_to_string(&path).unwrap(), invalid);
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::path::Path;
    use std::process::{Command, Output};

    use super::GAME;
    use crate::support::run_gamec;

    /// The user and group id of `nobody`.
    const OTHER_ID: u32 = 65534;

    fn list_file_names(directory: &Path) -> Vec<String> {
        let entries = directory.read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn fmt_and_fix_keep_links_owner_mode_and_attributes() {
        let expected = gamec::editor::format(GAME).unwrap();
        let commands = [
            (&["fmt"][..], expected.replace(", ", " ,  ")),
            (&["check", "--fix"], expected.replace("where", "whre")),
        ];
        for ((command, source), has_hard_link) in itertools::iproduct!(commands, [false, true]) {
            let directory = tempfile::tempdir().unwrap();
            let [path, hard_link, symbolic_link] =
                ["task.game", "hard.game", "symbolic.game"].map(|name| directory.path().join(name));
            fs::write(&path, source).unwrap();
            fs::set_permissions(&path, Permissions::from_mode(0o664)).unwrap();
            // These need root and file system support. Without them, the defaults are compared.
            _ = chown(&path, Some(OTHER_ID), Some(OTHER_ID));
            _ = xattr::set(&path, "user.comment", b"lesson 3");
            symlink(&path, &symbolic_link).unwrap();
            if has_hard_link {
                fs::hard_link(&path, &hard_link).unwrap();
            }
            let read_metadata = || {
                let metadata = fs::metadata(&path).unwrap();
                let attribute = xattr::get(&path, "user.comment").ok();
                let names = list_file_names(directory.path());
                let owner = (metadata.uid(), metadata.gid());
                (owner, metadata.mode(), metadata.nlink(), attribute, names)
            };
            let original_metadata = read_metadata();
            let output = run_gamec(&[command, &[symbolic_link.to_str().unwrap()]].concat());
            assert_eq!(output.exit_code, 0, "{}", output.stderr);
            assert_eq!(read_metadata(), original_metadata);
            assert!(symbolic_link.is_symlink());
            let observed_path = if has_hard_link { &hard_link } else { &path };
            assert_eq!(fs::read_to_string(observed_path).unwrap(), expected);
        }
    }

    /// A game of under 512 bytes whose formatted text is over 512 bytes.
    fn build_growing_source() -> String {
        let moves = itertools::join((1..=110).map(|step| format!("+{step}")), ",");
        format!("heap S;moves {moves};end heap>999")
    }

    /// Runs `gamec fmt` with a file size limit of 512 bytes, after the shell commands in `setup`.
    fn format_with_size_limit(path: &Path, setup: &str) -> Output {
        let script = format!(r#"{setup} ulimit -c 0; ulimit -f 1; exec "$0" fmt --lang en "$1""#);
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_gamec")]).arg(path).output().unwrap()
    }

    #[test]
    fn a_failed_write_leaves_the_old_contents() {
        for has_hard_link in [false, true] {
            let directory = tempfile::tempdir().unwrap();
            let (path, source) = (directory.path().join("task.game"), build_growing_source());
            fs::write(&path, &source).unwrap();
            if has_hard_link {
                fs::hard_link(&path, directory.path().join("hard.game")).unwrap();
            }
            let original_names = list_file_names(directory.path());
            let output = format_with_size_limit(&path, "trap '' XFSZ;");
            assert!(String::from_utf8_lossy(&output.stderr).contains("cannot-write"));
            assert_eq!(fs::read_to_string(&path).unwrap(), source);
            assert_eq!(list_file_names(directory.path()), original_names);
        }
    }

    #[test]
    fn a_process_killed_during_an_in_place_write_leaves_a_backup() {
        let directory = tempfile::tempdir().unwrap();
        let (path, source) = (directory.path().join("task.game"), build_growing_source());
        fs::write(&path, &source).unwrap();
        fs::hard_link(&path, directory.path().join("hard.game")).unwrap();
        assert_eq!(format_with_size_limit(&path, "").status.code(), None);
        let backup_name = list_file_names(directory.path()).pop().unwrap();
        assert!(backup_name.starts_with("task.game.") && backup_name.ends_with(".bak"));
        assert_eq!(fs::read_to_string(directory.path().join(backup_name)).unwrap(), source);
    }
}
