//! The initial position of the page, and the parsing of positions.

use gamec::{GridShape, Options};

use crate::support::compile_game;

#[test]
fn the_initial_position_is_a_start_of_the_task() {
    for (source, expected) in [
        ("heaps 4, 9; moves +1, *2; end sum >= 43", &[4, 9][..]),
        ("heap 3; moves +1, *2; end heap >= 10^15", &[3]),
        ("heaps 4, 9, 2; moves +1, *2; end sum >= 43; norepeat own", &[4, 9, 2]),
        ("heaps 7, S; moves +2, *2; end sum >= 62", &[7, 21]),
        ("heaps 7, S; moves +2, *2; end sum >= 62; given S >= 22", &[7, 24]),
        ("heaps 7, 8*S; moves +2, *2; end sum >= 62", &[7, 24]),
        ("heaps K, S; moves +2, *2; end sum >= 62; given K = 7, S % 2 = 0", &[7, 24]),
        ("heaps 4, S; moves +1, *2; end sum >= 40; ask winner from (6, 11)", &[6, 11]),
        ("heap S; moves +1, *2; end heap >= 10^15", &[499_999_999_999_997]),
    ] {
        let program = compile_game(source);
        let table = program.table(GridShape::PICTURE, &Options::default()).unwrap();
        assert_eq!(table.telling_start().as_deref(), Some(expected), "{source}");
    }
}

#[test]
fn a_position_is_parsed_by_index_or_by_name() {
    let program = compile_game("heaps 7, 2*S; moves +2, *2; end sum >= 62");
    assert_eq!(program.parse_position("S=100"), Ok(vec![7, 200]));
    for text in ["7, 24", "(7; 24)", "7 24", "S=12", " s = 12 ", "b=24, a=7", "7, b=+24"] {
        assert_eq!(program.parse_position(text), Ok(vec![7, 24]), "{text}");
    }
    let program = compile_game("numbers x = 1, y = 2; state top = 0; moves +1; end x + y >= 9");
    assert_eq!(program.parse_position("(−3, 4), top = 5"), Ok(vec![-3, 4, 5]));
}

#[test]
fn an_invalid_position_is_reported_with_its_cause() {
    let program = compile_game("heaps 7, S; moves +2, *2; end sum >= 62; given S <= 54");
    let get_error_code = |text: &str| program.parse_position(text).unwrap_err().code();
    for text in ["23", "1, 2, 3", "()", "S", "S=", "K=5", "S=1, S=2", "7, 2.5", "5-3", "7, S=3"] {
        assert_eq!(get_error_code(text), "malformed-position", "{text}");
    }
    assert_eq!(get_error_code("S=60"), "start-outside-range");
    assert_eq!(get_error_code("7, 99999999999999999999"), "number-too-large");
    let report = program.proof(Some(&[23]), &Options::default()).err().unwrap();
    assert_eq!(report.diagnostics[0].problem.code(), "malformed-position");
}
