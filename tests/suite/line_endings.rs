//! Only LF, CRLF and CR terminate a line.

use gamec::editor::format;
use gamec::{Language, Options};
use itertools::iproduct;

use crate::support::{parse_json, run_game, run_raw, run_with_defaults, run_with_stdin};

const LINE_ENDINGS: [&str; 3] = ["\n", "\r\n", "\r"];
const NONSTANDARD_BREAKS: [char; 5] = ['\u{B}', '\u{C}', '\u{85}', '\u{2028}', '\u{2029}'];
const GAME: &str = "heap S\nmoves +1, *2\nend heap >= 22\nask S where L1\n";

#[test]
fn a_nonstandard_break_does_not_end_a_comment() {
    for character in NONSTANDARD_BREAKS {
        let source = format!("{GAME}# old:{character}moves *3{character}\n");
        let warning = if character == '\u{85}' { "" } else { "; [statement-in-comment]" };
        assert_eq!(run_game(&source), format!("1: 10{warning}"));
        assert_eq!(run_game(&source.replace("moves *3", "more text")), "1: 10");
        assert_eq!(format(&source).unwrap(), source);
    }
}

#[test]
fn a_windows_1251_comment_is_neither_run_nor_trimmed() {
    // "В…" and "В" before a no-break space are the UTF-8 encodings of U+0085 and U+00A0.
    let text = format!("{GAME}# В…moves *3\n# В…\n# В\u{A0}\n");
    let bytes = encoding_rs::WINDOWS_1251.encode(&text).0;
    assert_eq!(run_with_stdin(&["run", "-"], &bytes).stdout, "1: 10\n");
    assert_eq!(run_raw(&["fmt", "-"], &bytes).stdout, *bytes);
}

#[test]
fn a_nonstandard_break_between_tokens_is_an_error_with_a_certain_fix_only_before_a_statement() {
    for character in NONSTANDARD_BREAKS {
        let joined = GAME.trim_end().replace('\n', &character.to_string());
        let ambiguous = GAME.replace("22", &format!("22{character}-3"));
        for (source, fixed) in [(&joined, GAME.trim_end()), (&ambiguous, &ambiguous)] {
            assert_eq!(run_game(source), "[nonstandard-line-break]");
            assert_eq!(gamec::fix(source, &Options::default()), fixed);
        }
    }
}

#[test]
fn a_nonstandard_break_next_to_a_separator_is_ignored() {
    for (character, separator) in iproduct!(NONSTANDARD_BREAKS, ["\n", ";", "# note\n"]) {
        let source = GAME.replace('\n', &format!("{character}{separator}{character}"));
        assert_eq!(run_game(&source), "1: 10");
    }
}

#[test]
fn text_and_json_diagnostics_agree_on_line_and_column() {
    for (ending, character) in iproduct!(LINE_ENDINGS, NONSTANDARD_BREAKS) {
        let game = GAME.replace("ask S where", "ask я: S whre");
        let source = format!("# a{character}b\n{game}").replace('\n', ending);
        let report = run_with_defaults(&source);
        let text = report.messages("task", &source, Language::English, false);
        assert!(text.contains("task:5:10"), "{text}");
        let json = parse_json(&report, &source);
        let diagnostic = &json["diagnostics"][0];
        assert_eq!([&diagnostic["line"], &diagnostic["column"]], [5, 10]);
    }
}

#[test]
fn fmt_and_fix_keep_the_line_ending() {
    for ending in LINE_ENDINGS {
        let expected = GAME.replace('\n', ending);
        assert_eq!(format(&expected.replace(", ", ",")).unwrap(), expected);
        let misspelled = expected.trim_end().replace("where", "whre");
        let output = run_with_stdin(&["check", "--fix", "-"], misspelled.as_bytes());
        assert_eq!(output.stdout, expected);
        assert!(output.stderr.starts_with("-:4: "), "{}", output.stderr);
    }
}
